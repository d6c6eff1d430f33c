//! Checks the files that are named: `cargo run --release --example embed -- docs/example/plan.json`.

use std::process::ExitCode;

use poolguard::escape::printable;
use poolguard::{Config, Engine, Error, Input};

fn main() -> Result<ExitCode, Error> {
    let engine = Engine::new(Config::default())?;
    let report = engine.check(std::env::args_os().skip(1).map(Input::path).collect());
    for finding in &report.findings {
        println!("{}[{}] {}", finding.severity, finding.rule, printable(&finding.headline()));
    }
    for error in &report.errors {
        eprintln!("not checked: {}", printable(&error.to_string()));
    }
    Ok(ExitCode::from(report.status as u8))
}
