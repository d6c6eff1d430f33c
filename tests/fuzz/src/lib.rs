//! What the fuzz targets share. They go through the public API and the real components.

use std::path::PathBuf;
use std::sync::LazyLock;

use poolguard::{Config, Engine, Format, Input, Report, Style};
use tempfile::TempDir;

pub const PLAN: &str = include_str!("../../../docs/example/plan.json");
pub const SOURCE: &str = include_str!("../../../docs/example/main.tf");

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Config::default()).unwrap());
static SCRATCH: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

pub fn write(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let file = SCRATCH.path().join(name);
    std::fs::write(&file, content).unwrap();
    file
}

/// No input may crash the built-in policy or a report.
pub fn check(input: Input) -> Report {
    let report = ENGINE.check(vec![input]);
    let is_crash = |message: &str| message.contains("panicked at") || message.contains("it trapped");
    assert!(!report.errors.iter().any(|error| is_crash(&error.message)), "{:?}", report.errors);
    for format in [Format::Text, Format::Markdown, Format::Junit] {
        report.write(format, &Style::default(), &mut std::io::sink()).unwrap();
    }
    report
}

/// A fix leaves its input readable, and nothing for a second run to do.
pub fn fix(input: Input) {
    let errors = check(input.clone()).errors.len();
    let changes = ENGINE.fix(vec![input.clone()]).changes;
    changes.iter().for_each(|change| change.write().unwrap());
    if !changes.is_empty() {
        let again = ENGINE.fix(vec![input]);
        assert!(again.changes.is_empty() && again.report.errors.len() <= errors, "{again:?}");
    }
}
