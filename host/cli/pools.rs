//! `poolguard pools`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use poolguard::{Impact, Pool, Status};
use serde_json::json;

use crate::options::{EngineOptions, InputOptions};
use crate::{check, output};

#[derive(Args)]
pub struct Pools {
    #[command(flatten)]
    inputs: InputOptions,
    #[arg(long, short, default_value = "text")]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Pools {
    pub fn run(self) -> Result<Status> {
        let (engine, inputs) = (self.engine.engine()?, self.inputs.inputs()?);
        let mut report = match self.format {
            Format::Json => check::with_progress(|progress| engine.pools(inputs, progress)),
            Format::Text => check::check(&engine, inputs),
        };
        // This command prints no findings that the positions could refer to.
        for impact in &mut report.impact.pools {
            impact.findings.clear();
        }
        let row = |pool: &Pool| {
            let [live, planned] = [pool.live, pool.planned].map(|count| count.to_string());
            let (provider, owner) = (pool.provider.clone(), pool.owner.to_string());
            [pool.label(), provider, pool.action.into(), live, planned, pool.bounds(), owner, pool.input.clone()]
        };
        let header = ["POOL", "PROVIDER", "ACTION", "LIVE", "PLANNED", "BOUNDS", "COUNT SET BY", "INPUT"];
        match self.format {
            Format::Json => output::json(&json!({
                "version": 1,
                "pools": report.whole_pools,
                "impact": report.impact,
                "unrecognised": report.unrecognised,
                "errors": report.errors,
            }))?,
            Format::Text if report.pools.is_empty() => {
                output::say(format!("no pools in {} input(s)", report.inputs.len()))?
            }
            Format::Text => output::table(header, report.pools.iter().map(row))?,
        }
        if matches!(self.format, Format::Text) && !report.impact.pools.is_empty() {
            output::say("")?;
            output::table(IMPACT_HEADER, report.impact.pools.iter().map(impact_row))?;
        }
        report.unrecognised.iter().for_each(|note| output::remark("note", note));
        output::gaps(&report);
        Ok(if report.errors.is_empty() { Status::Passed } else { Status::Incomplete })
    }
}

const IMPACT_HEADER: [&str; 8] = ["CHANGES", "BEFORE", "LOWEST", "AFTER", "RECYCLED", "WAVES", "DRAIN", "WHAT HAPPENS"];

fn impact_row(impact: &Impact) -> [String; 8] {
    let counts = [impact.before, impact.lowest, impact.after, impact.recycled, impact.waves];
    let [mut before, lowest, after, recycled, waves] = counts.map(|count| count.to_string());
    if impact.from_file {
        before += " (file)";
    }
    let drain = impact.drain.map_or("-".into(), |drain| drain.to_string());
    let what = match &impact.cause {
        Some(cause) => format!("{}: {cause}", impact.summary),
        None => impact.summary.clone(),
    };
    [impact.name.clone(), before, lowest, after, recycled, waves, drain, what]
}
