//! conftest's conventions: `deny`, `violation`, `warn`, `exception` and `test_` rules.

use anyhow::{Result, anyhow, ensure};
use regorus::Value;

use crate::exports::poolguard::policy::evaluation::TestResult;
use crate::passes::test_rules::Test;
use crate::policy::Policy;
use crate::program::{Evaluation, NamedRule};
use crate::syntax::dotted;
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

/// A rule that gives findings.
pub struct Check<'a> {
    id: &'a str,
    rule: &'a NamedRule,
    severity: Severity,
    suffix: &'a str,
    /// The `exception` of its package.
    exception: Option<&'a NamedRule>,
}

/// Those that run.
pub fn checks(policy: &Policy) -> Vec<Check<'_>> {
    all_checks(policy).into_iter().filter(|check| policy.runs(&check.rule.package)).collect()
}

fn all_checks(policy: &Policy) -> Vec<Check<'_>> {
    let rules = &policy.program.rules;
    let mut checks = Vec::new();
    for (id, rule) in rules {
        if let Some((severity, suffix)) = classify(&rule.name) {
            let exception = rules.get(&format!("{}.exception", rule.package));
            checks.push(Check { id, rule, severity, suffix, exception });
        }
    }
    checks
}

/// All that could run, so that the host can say which packages were left out.
pub fn describe(policy: &Policy) -> Vec<Rule> {
    let describe = |Check { id, rule, severity, .. }| {
        let annotation = |key: &str| rule.annotations.get(key)?.as_str().map(|text| text.trim().to_owned());
        let plain = || format!("The Rego rule `{}` of package `{}`.", rule.name, rule.package);
        let summary = annotation("title").map_or_else(plain, |title| title.replace('\n', " "));
        Rule { id: id.into(), severity, summary, docs: annotation("description").unwrap_or_default(), one_off: false }
    };
    all_checks(policy).into_iter().map(describe).collect()
}

pub fn check(checks: &[Check], evaluation: &Evaluation, document: u32) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for check in checks {
        if let Some(exception) = check.exception {
            let lists = evaluation.document(&exception.path)?;
            if items(&lists).into_iter().flat_map(items).any(|suffix| *suffix == check.suffix.into()) {
                continue;
            }
        }
        for result in members(&evaluation.document(&check.rule.path)?) {
            findings.push(finding(check, &result, document)?);
        }
    }
    Ok(findings)
}

/// What `value[_]` gives.
fn items(value: &Value) -> Vec<&Value> {
    match value {
        Value::Set(items) => items.iter().collect(),
        Value::Array(items) => items.iter().collect(),
        Value::Object(entries) => entries.values().collect(),
        _ => Vec::new(),
    }
}

/// The results of a rule. A rule that gives one value, where a set was meant, has that one result,
/// so that the mistake does not read as a pass.
fn members(value: &Value) -> Vec<Value> {
    match value {
        Value::Undefined | Value::Bool(false) => Vec::new(),
        Value::Set(_) | Value::Array(_) => items(value).into_iter().cloned().collect(),
        Value::Object(entries) if value["msg"] == Value::Undefined => {
            entries.iter().map(|(key, _)| key.clone()).collect()
        }
        single => vec![single.clone()],
    }
}

fn finding(Check { id, rule, .. }: &Check, result: &Value, document: u32) -> Result<Finding> {
    let text = |value: &Value| value.as_string().ok().map(|text| text.to_string());
    let message = match result {
        Value::Bool(true) => Some(format!("`{}` is true", rule.name)),
        _ => text(result).or_else(|| text(&result["msg"])),
    };
    let message = message.ok_or_else(|| anyhow!("a result of `{id}` is neither a string nor an object with `msg`"))?;
    Ok(Finding {
        rule: id.to_string(),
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

pub fn run_tests(policy: &Policy) -> Result<Vec<TestResult>> {
    let (program, tests) = policy.program.for_tests()?;
    let evaluation = program.evaluation(Value::Undefined, policy.data_alone()?);
    let run = |test: &Test| TestResult {
        name: dotted(&test.path),
        failure: run_test(&evaluation, test).err().map(|error| error.to_string()),
    };
    Ok(tests.iter().map(run).collect())
}

fn run_test(evaluation: &Evaluation, test: &Test) -> Result<()> {
    let result = evaluation.document(&test.path)?;
    let Some(Value::Object(cases)) = test.cases.as_ref().map(|path| evaluation.document(path)).transpose()? else {
        ensure!(result == Value::Bool(true), "it is not true");
        return Ok(());
    };
    ensure!(!cases.is_empty(), "it has no case");
    let failed: Vec<_> =
        cases.iter().filter(|(name, case)| result[*name] != **case).map(|it| it.0.to_string()).collect();
    ensure!(failed.is_empty(), "it is not true for {}", failed.join(", "));
    Ok(())
}
