//! Seeded properties, over every case of the built-in policy.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use poolguard::{Config, Count, Engine, Input, Report, Severity, Status};
use serde_json::{Value, json};

use crate::support::{case_inputs, project};

fn engine() -> Engine {
    Engine::new(Config::default()).unwrap()
}

fn plans() -> impl Iterator<Item = (PathBuf, Value)> {
    let files = case_inputs().into_iter().filter(|input| input.ends_with("plan.json"));
    files.map(|file| (file.parent().unwrap().into(), serde_json::from_slice(&fs::read(file).unwrap()).unwrap()))
}

fn verdicts(report: &Report) -> Vec<(String, String, Severity)> {
    assert_eq!(report.errors, []);
    let serious = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
    let mut verdicts: Vec<_> =
        serious.map(|finding| (finding.address.clone(), finding.rule.clone(), finding.severity)).collect();
    verdicts.sort();
    verdicts
}

fn with_shuffled_keys(value: &Value, rng: &mut Rng) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| with_shuffled_keys(item, rng)).collect::<Vec<_>>().join(","))
        }
        Value::Object(entries) => {
            let mut members: Vec<_> = entries
                .iter()
                .map(|(key, value)| format!("{}:{}", json!(key), with_shuffled_keys(value, rng)))
                .collect();
            rng.shuffle(&mut members);
            format!("{{{}}}", members.join(","))
        }
        scalar => scalar.to_string(),
    }
}

#[test]
fn the_order_of_resources_and_keys_changes_no_finding() {
    let (engine, mut rng) = (engine(), Rng::with_seed(1));
    for (source, mut plan) in plans() {
        let expected = engine.check(vec![Input::bytes("plan.json", plan.to_string()).source(&source)]).findings;
        for _ in 0..3 {
            rng.shuffle(plan["resource_changes"].as_array_mut().unwrap());
            let shuffled = Input::bytes("plan.json", with_shuffled_keys(&plan, &mut rng)).source(&source);
            assert_eq!(engine.check(vec![shuffled]).findings, expected, "{source:?}");
        }
    }
}

#[test]
fn the_order_of_documents_changes_no_finding() {
    let (engine, mut rng) = (engine(), Rng::with_seed(2));
    for file in case_inputs().into_iter().filter(|input| input.ends_with("manifest.yaml")) {
        let (expected, text) = (verdicts(&engine.check(vec![Input::path(&file)])), fs::read_to_string(&file).unwrap());
        let mut documents: Vec<_> = text.split("\n---\n").collect();
        for _ in 0..3 {
            rng.shuffle(&mut documents);
            assert_eq!(
                verdicts(&engine.check(vec![Input::bytes("m.yaml", documents.join("\n---\n"))])),
                expected,
                "{file:?}"
            );
        }
    }
}

/// Makes some of the numbers in `after` unknown, and returns the mask for them.
fn hide_numbers(after: &mut Value, mask: &Value, rng: &mut Rng) -> Value {
    match after {
        Value::Array(items) => {
            items.iter_mut().enumerate().map(|(at, item)| hide_numbers(item, &mask[at], rng)).collect()
        }
        Value::Object(entries) => {
            let mut merged = mask.as_object().cloned().unwrap_or_default();
            merged.extend(entries.iter_mut().map(|(key, value)| (key.clone(), hide_numbers(value, &mask[key], rng))));
            merged.into()
        }
        Value::Number(_) if rng.bool() => {
            *after = Value::Null;
            true.into()
        }
        _ => (*mask == true).into(),
    }
}

#[test]
fn an_unknown_value_never_becomes_a_number() {
    let (engine, mut rng) = (engine(), Rng::with_seed(3));
    let check =
        |plan: &Value, source: PathBuf| engine.check(vec![Input::bytes("plan.json", plan.to_string()).source(source)]);
    for (source, plan) in plans() {
        let whole = check(&plan, source.clone());
        for _ in 0..5 {
            let mut plan = plan.clone();
            for change in plan["resource_changes"].as_array_mut().unwrap().iter_mut().map(|entry| &mut entry["change"])
            {
                let mask = change["after_unknown"].take();
                change["after_unknown"] = hide_numbers(&mut change["after"], &mask, &mut rng);
            }
            let report = check(&plan, source.clone());
            assert_eq!(report.errors, [], "{source:?}");
            for hidden in &report.pools {
                let known = whole.pools.iter().filter(|known| known.label() == hidden.label());
                let mut held: Vec<_> =
                    known.flat_map(|known| [known.live, known.planned, known.min, known.max]).collect();
                // With the initial count unknown, a new GKE pool starts at its other count.
                let mut entries = plan["resource_changes"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|entry| entry["address"] == hidden.address);
                let other = entries
                    .find_map(|entry| entry["change"]["after"]["node_count"].as_u64())
                    .filter(|count| *count > 0);
                held.extend(other.map(|count| Count::Known(count as u32)));
                let invented = [hidden.planned, hidden.min, hidden.max]
                    .into_iter()
                    .find(|count| matches!(count, Count::Known(_)) && !held.contains(count));
                assert_eq!(invented, None, "{source:?}: {hidden:?} from {held:?}");
            }
        }
    }
}

#[test]
fn taking_the_source_away_adds_no_warning_or_error() {
    let engine = engine();
    for (source, plan) in plans() {
        let bare = Input::bytes("plan.json", plan.to_string());
        let [with, without] = [bare.clone().source(&source), bare].map(|input| {
            // Waiver comments go with the source.
            let mut report = engine.check(vec![input]);
            report.findings.extend(report.waived.drain(..).map(|waived| waived.finding));
            BTreeSet::from_iter(verdicts(&report))
        });
        for (address, rule, severity) in without.difference(&with) {
            // With the source, a rule that knows the cause reports the same refusal.
            let is_explained = with.iter().any(|other| other.0 == *address && other.2 == *severity);
            assert!(rule == "apply-will-fail" && is_explained, "{source:?}: {rule} on {address}");
        }
    }
}

#[test]
fn a_plan_cut_anywhere_is_never_a_verdict() {
    let (engine, mut rng) = (engine(), Rng::with_seed(4));
    let plan = fs::read(project("docs/example/plan.json")).unwrap();
    for _ in 0..1000 {
        let length = rng.usize(..plan.trim_ascii_end().len());
        assert_eq!(
            engine.check(vec![Input::bytes("<stdin>", &plan[..length])]).status,
            Status::Incomplete,
            "cut at {length}"
        );
    }
}
