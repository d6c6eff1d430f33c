//! conftest's conventions: `deny`, `violation`, `warn`, `exception` and `test_` rules.

use anyhow::{Result, anyhow};
use regorus::Value;

use crate::exports::poolguard::policy::evaluation::TestResult;
use crate::program::{Program, RuleName};
use crate::types::{Finding, Rule, Severity, Subject};

/// A rule's severity, and the suffix by which an `exception` mutes it.
fn classify(name: &str) -> Option<(Severity, &str)> {
    let (prefix, suffix) = name.split_once('_').unwrap_or((name, ""));
    match prefix {
        "deny" | "violation" => Some((Severity::Error, suffix)),
        "warn" => Some((Severity::Warning, suffix)),
        _ => None,
    }
}

fn checks(program: &Program) -> impl Iterator<Item = (&RuleName, Severity, &str)> {
    let running = program.rules.iter().filter(|rule| program.runs(&rule.package));
    running.filter_map(|rule| classify(&rule.name).map(|(severity, suffix)| (rule, severity, suffix)))
}

pub fn describe(program: &Program) -> Vec<Rule> {
    let describe = |(rule, severity, _): (&RuleName, Severity, &str)| Rule {
        id: rule.id(),
        severity,
        summary: format!("The Rego rule `{}` of package `{}`.", rule.name, rule.package),
        docs: String::new(),
        one_off: false,
    };
    checks(program).map(describe).collect()
}

pub fn check(program: &mut Program, document: u32) -> Result<Vec<Finding>> {
    let rules: Vec<_> = checks(program).map(|(rule, _, suffix)| (rule.clone(), Value::from(suffix))).collect();
    let mut findings = Vec::new();
    for (rule, suffix) in rules {
        let exception = RuleName { package: rule.package.clone(), name: "exception".into() };
        if program.rules.contains(&exception)
            && members(&program.eval(&exception)?).iter().any(|muted| members(muted).contains(&suffix))
        {
            continue;
        }
        for result in members(&program.eval(&rule)?) {
            findings.push(finding(&rule, &result, document)?);
        }
    }
    Ok(findings)
}

/// The results of a rule. A rule that gives one value, where a set was meant, has that one result,
/// so that the mistake does not read as a pass.
fn members(value: &Value) -> Vec<Value> {
    match value {
        Value::Undefined | Value::Bool(false) => Vec::new(),
        Value::Set(items) => items.iter().cloned().collect(),
        Value::Array(items) => items.iter().cloned().collect(),
        Value::Object(entries) if value["msg"] == Value::Undefined => {
            entries.iter().map(|(key, _)| key.clone()).collect()
        }
        single => vec![single.clone()],
    }
}

fn finding(rule: &RuleName, result: &Value, document: u32) -> Result<Finding> {
    let text = |value: &Value| value.as_string().ok().map(|text| text.to_string());
    let message = match result {
        Value::Bool(true) => Some(format!("`{}` is true", rule.name)),
        _ => text(result).or_else(|| text(&result["msg"])),
    };
    let message =
        message.ok_or_else(|| anyhow!("a result of `{}` is neither a string nor an object with `msg`", rule.id()))?;
    Ok(Finding {
        rule: rule.id(),
        severity: None,
        subject: text(&result["address"]).map_or(Subject::DocumentId(document), Subject::Address),
        key: Some(message.clone()),
        path: text(&result["path"]),
        message,
        help: text(&result["help"]),
        fix: Vec::new(),
        needs_source: false,
    })
}

pub fn run_tests(program: &mut Program) -> Vec<TestResult> {
    let tests: Vec<_> = program.rules.iter().filter(|rule| rule.name.starts_with("test_")).cloned().collect();
    let run = |test: RuleName| TestResult {
        name: test.id(),
        failure: match program.eval(&test) {
            Ok(Value::Bool(true)) => None,
            Ok(_) => Some("it is not true".into()),
            Err(error) => Some(crate::explain(error)),
        },
    };
    tests.into_iter().map(run).collect()
}
