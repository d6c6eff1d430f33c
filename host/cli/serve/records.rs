//! Metrics and the decision log. Neither holds a value from an input, not even a name.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result};
use poolguard::{Report, Severity, Status, escape};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use serde_json::json;

use super::service::Failure;

pub struct Decision {
    path: String,
    outcome: &'static str,
    findings: Vec<(String, Severity)>,
}

impl Decision {
    pub fn of_report(path: &str, report: &Report) -> Self {
        let outcome = match report.status {
            Status::Passed => "allowed",
            Status::Failed => "denied",
            Status::Incomplete => "error",
        };
        let findings = report.findings.iter().map(|finding| (finding.rule.clone(), finding.severity)).collect();
        Self { path: path.into(), outcome, findings }
    }

    pub fn of_query(path: &str) -> Self {
        Self { path: path.into(), outcome: "evaluated", findings: Vec::new() }
    }

    pub fn unchecked(path: &str) -> Self {
        Self { outcome: "unchecked", ..Self::of_query(path) }
    }
}

type Counters<Value, const LABELS: usize> = Family<[(&'static str, Value); LABELS], Counter>;

pub struct Records {
    registry: Registry,
    decisions: Counters<&'static str, 2>,
    findings: Counters<String, 2>,
    reloads: Counters<&'static str, 1>,
    seconds: Histogram,
    log: Option<Mutex<Box<dyn Write + Send>>>,
}

fn open(log: &Path) -> Result<Box<dyn Write + Send>> {
    if log == "-" {
        return Ok(Box::new(io::stdout()));
    }
    Ok(Box::new(File::options().create(true).append(true).open(log).with_context(|| log.display().to_string())?))
}

impl Records {
    pub fn new(log: Option<&Path>) -> Result<Self> {
        let (decisions, findings, reloads) = (Counters::default(), Counters::default(), Counters::default());
        let seconds = Histogram::new(exponential_buckets(0.00025, 4.0, 10));
        let mut registry = Registry::with_prefix("poolguard");
        registry.register("decisions", "Requests for a decision", decisions.clone());
        registry.register("findings", "Findings that stood", findings.clone());
        registry.register("reloads", "Reloads of the policies", reloads.clone());
        registry.register("decision_seconds", "Time from a request's head to its decision", seconds.clone());
        Ok(Self { registry, decisions, findings, reloads, seconds, log: log.map(open).transpose()?.map(Mutex::new) })
    }

    pub fn metrics(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).ok();
        text
    }

    pub fn reloaded(&self, succeeded: bool) {
        self.reloads.get_or_create(&[("outcome", if succeeded { "loaded" } else { "failed" })]).inc();
    }

    /// A decision that cannot be logged is not given.
    pub fn decided(
        &self,
        api: &'static str,
        start: Instant,
        decision: Result<&Decision, &Failure>,
    ) -> Result<(), Failure> {
        let (seconds, outcome) = (start.elapsed().as_secs_f64(), decision.map_or("error", |decision| decision.outcome));
        let findings = decision.map_or(&[][..], |decision| &decision.findings);
        self.seconds.observe(seconds);
        self.decisions.get_or_create(&[("api", api), ("outcome", outcome)]).inc();
        for (rule, severity) in findings {
            // The encoder leaves label values as they are.
            let rule = rule.replace(|c: char| c.is_control() || "\"\\".contains(c), "_");
            self.findings.get_or_create(&[("rule", rule), ("severity", severity.to_string())]).inc();
        }
        let Some(log) = &self.log else { return Ok(()) };
        let entry = json!({
            "time": chrono::Utc::now(),
            "api": api,
            "path": decision.ok().map(|decision| &decision.path),
            "status": decision.map_or_else(|failure| failure.0.as_u16(), |_| 200),
            "outcome": outcome,
            "findings": findings.iter().map(|(rule, severity)| json!({"rule": rule, "severity": severity})).collect::<Vec<_>>(),
            "seconds": seconds,
        });
        let line = format!("{}\n", escape::json(&entry.to_string()));
        let written = log.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes());
        written.map_err(|error| Failure::internal(format!("the decision log cannot be written: {error}")))
    }
}
