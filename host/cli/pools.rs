//! `poolguard pools`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use poolguard::{Pool, Status};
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
        let report = check::check(&self.engine.engine()?, self.inputs.inputs()?);
        let row = |pool: &Pool| {
            let [live, planned] = [pool.live, pool.planned].map(|count| count.to_string());
            let (provider, owner) = (pool.provider.clone(), pool.owner.to_string());
            [pool.label(), provider, pool.action.into(), live, planned, pool.bounds(), owner, pool.input.clone()]
        };
        let header = ["POOL", "PROVIDER", "ACTION", "LIVE", "PLANNED", "BOUNDS", "COUNT SET BY", "INPUT"];
        match self.format {
            Format::Json => output::json(&json!({
                "version": 1,
                "pools": report.pools,
                "unrecognised": report.unrecognised,
                "errors": report.errors,
            }))?,
            Format::Text if report.pools.is_empty() => {
                output::say(format!("no pools in {} input(s)", report.inputs.len()))?
            }
            Format::Text => output::table(header, report.pools.iter().map(row))?,
        }
        report.unrecognised.iter().for_each(|note| output::remark("note", note));
        output::gaps(&report);
        Ok(if report.errors.is_empty() { Status::Passed } else { Status::Incomplete })
    }
}
