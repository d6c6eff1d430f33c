//! The rules that read a cluster dump, against the real scheduler and the Eviction API.
//!
//! `POOLGUARD_TEST_SEEDS` is the number of clusters. `POOLGUARD_TEST_CLUSTERS` names a folder that keeps each one's
//! plan, dump and outcome. A later run uses those again, and needs no control plane.

mod api;
mod cluster;
mod pools;
mod trial;
mod workloads;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use serde_json::{Value, json};

use self::api::Api;
use self::pools::Change;
use self::trial::Outcome;
use crate::support::Dir;

const CLUSTERS_AT_ONCE: usize = 8;

/// Runs the trial of each seed that has no outcome in `kept` yet.
fn record(seeds: u64, kept: &Path) {
    let missing: Vec<_> = (0..seeds).filter(|seed| !kept.join(format!("{seed}/outcome.json")).exists()).collect();
    if missing.is_empty() {
        return;
    }
    let api = &Api::start();
    let overhead = json!({"podFixed": {"cpu": "350m", "memory": "600Mi"}});
    let class = json!({"metadata": {"name": workloads::SANDBOX}, "handler": "sandbox", "overhead": overhead});
    api.create("apis/node.k8s.io/v1/runtimeclasses", &class);
    thread::scope(|scope| {
        for seeds in missing.chunks(missing.len().div_ceil(CLUSTERS_AT_ONCE)) {
            scope.spawn(move || {
                for seed in seeds {
                    let (trial, folder) = (trial::run(api, *seed), kept.join(seed.to_string()));
                    fs::create_dir_all(&folder).unwrap();
                    for (file, value) in [("plan", trial.plan), ("live", trial.dump), ("outcome", json!(trial.outcome))]
                    {
                        fs::write(folder.join(format!("{file}.json")), format!("{value:#}")).unwrap();
                    }
                }
            });
        }
    });
}

/// That of the rule's worst finding.
fn severity(report: &Value, rule: &str) -> &'static str {
    let findings = report["findings"].as_array().unwrap();
    let is_found = |severity: &&str| findings.iter().any(|it| it["rule"] == rule && it["severity"] == *severity);
    ["error", "warning", "note"].into_iter().find(is_found).unwrap_or("nothing")
}

/// A rule, and the severities that agree with the outcome.
fn expectations(outcome: &Outcome) -> [(&'static str, &'static [&'static str]); 3] {
    const QUIET: &[&str] = &["nothing", "note"];
    const NO_ERROR: &[&str] = &["nothing", "note", "warning"];
    const ANY: &[&str] = &["nothing", "note", "warning", "error"];
    // The scheduler takes pods one at a time, so it can leave one pending although a placement exists.
    let fit = if outcome.pending.is_empty() { QUIET } else { ANY };
    // EKS waits for budgets only in a roll.
    let drain = match outcome.change {
        Change::Roll if !outcome.refused_for_good.is_empty() => &["error"],
        Change::Roll if !outcome.refused.is_empty() => &["warning"],
        _ => QUIET,
    };
    let is_hurt = !outcome.refused.is_empty() || !outcome.wiped_out.is_empty();
    let outage = match outcome.change {
        Change::Remove | Change::Replace if is_hurt => &["error"],
        Change::Shrink if is_hurt => &["warning"],
        // Other nodes might have gone.
        Change::Shrink => NO_ERROR,
        _ => QUIET,
    };
    [("pods-do-not-fit", fit), ("drain-blocked", drain), ("workload-outage", outage)]
}

#[test]
fn findings_agree_with_the_scheduler_and_the_eviction_api() {
    let dir = Dir::new();
    let seeds = env::var("POOLGUARD_TEST_SEEDS").map_or(16, |seeds| seeds.parse().unwrap());
    let kept = env::var_os("POOLGUARD_TEST_CLUSTERS").map_or(dir.path("clusters"), PathBuf::from);
    record(seeds, &kept);

    let (mut faults, mut tally) = (Vec::new(), BTreeMap::<_, u32>::new());
    for seed in 0..seeds {
        dir.copy(&kept.join(seed.to_string()), ".");
        let outcome: Outcome = serde_json::from_value(dir.read_json("outcome.json")).unwrap();
        let report = dir.report("plan.json --live live.json");
        assert_ne!(report["status"], "incomplete", "seed {seed}: {report}");
        for (rule, expected) in expectations(&outcome) {
            let found = severity(&report, rule);
            if !expected.contains(&found) {
                faults.push(format!("seed {seed}: {rule} gives {found}, not one of {expected:?}: {outcome:?}"));
            }
            let (what, pods) = match rule {
                "pods-do-not-fit" => ("pods left pending", &outcome.pending),
                _ => ("evictions refused", &outcome.refused),
            };
            *tally.entry((rule, found, what, !pods.is_empty())).or_default() += 1;
        }
    }
    for ((rule, found, what, happened), clusters) in &tally {
        println!("{clusters:5}  {rule} gives {found}, with {} {what}", if *happened { "some" } else { "no" });
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(tally.keys().any(|&(rule, found, ..)| (rule, found) == ("pods-do-not-fit", "error")));
}
