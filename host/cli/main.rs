//! The `poolguard` command: a thin layer over the library's public API.

mod author;
mod base;
mod bundle;
mod check;
mod fix;
mod options;
mod output;
mod pools;
mod render;
mod rules;
#[cfg(feature = "serve")]
mod serve;

use clap::{CommandFactory, Parser, ValueEnum};
use poolguard::{Config, Report, Status};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tells what a change to Terraform or Kubernetes manifests does to your node pools.
#[derive(Parser)]
#[command(name = "poolguard", version, defer = true)]
#[command(after_help = "Exit codes: 0 passed, 1 a finding reaches --fail-on, 2 something could not be checked.")]
enum Command {
    /// Check plans, Terraform source and manifests
    Check(check::Check),
    /// Edit Terraform source and manifests, where that is safe
    Fix(fix::Fix),
    /// Record today's findings, so that only new ones fail
    Baseline(check::Baseline),
    /// List the node pools, and what a change does to them
    Pools(pools::Pools),
    /// List the rules
    Rules(rules::Rules),
    /// Show a rule's documentation
    Explain(rules::Explain),
    /// Start a policy of your own
    New(author::New),
    /// Compile a Rust or JavaScript policy to a component
    Build(author::Build),
    /// Run a policy's test cases
    Test(author::Test),
    /// Pack, sign and publish policies
    #[command(subcommand)]
    Bundle(bundle::Command),
    /// Answer OPA's Data API and Kubernetes admission requests
    #[cfg(feature = "serve")]
    Serve(serve::Serve),
    /// Print the JSON Schema of poolguard.toml, or of the JSON report
    Schema {
        #[arg(default_value = "config")]
        of: Schema,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, ValueEnum)]
enum Schema {
    /// poolguard.toml
    Config,
    /// What `check --format json` prints
    Report,
}

fn run(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Check(check) => return check.run(),
        Command::Fix(fix) => return fix.run(),
        Command::Baseline(baseline) => return baseline.run(),
        Command::Pools(pools) => return pools.run(),
        Command::Test(test) => return test.run(),
        Command::Rules(rules) => rules.run()?,
        Command::Explain(explain) => explain.run()?,
        Command::New(new) => new.run()?,
        Command::Build(build) => build.run()?,
        Command::Bundle(command) => command.run()?,
        #[cfg(feature = "serve")]
        Command::Serve(serve) => serve.run()?,
        Command::Schema { of: Schema::Config } => output::json(&Config::schema())?,
        Command::Schema { of: Schema::Report } => output::json(&Report::schema())?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "poolguard", &mut script);
            output::stdout(|out| out.write_all(&script))?;
        }
    }
    Ok(Status::Passed)
}

fn main() {
    // A panic has printed its message. It must not exit with a code that callers do not expect.
    let result = std::panic::catch_unwind(|| run(Command::parse())).unwrap_or(Ok(Status::Incomplete));
    let status = result.unwrap_or_else(|error| {
        output::error(format!("{error:#}"));
        Status::Incomplete
    });
    // The allocator's exit handler would hand its memory back piece by piece, which a small check feels.
    // SAFETY: it only ends the process, and all output has been flushed.
    unsafe { libc::_exit(status as i32) }
}
