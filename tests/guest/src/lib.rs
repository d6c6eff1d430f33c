//! A policy that does the wrong thing that its settings name.
//!
//! `guest.wasm` is committed, so that `cargo test` needs no WebAssembly target. After a change here, run
//! `poolguard build tests/guest --output tests/guest/guest.wasm`. `tests/run` also tests a fresh build.

use std::hint::black_box;

use poolguard_sdk::{Context, Finding, Policy, Rule, Severity, debug};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Act {
    Spin,
    HogMemory,
    HogStack,
    FloodFindings,
    FloodText,
    FloodDebug,
    Panic,
    Trap,
    InventResource,
    Echo,
}

#[derive(Deserialize)]
struct Settings {
    act: Act,
}

const MISBEHAVE: Rule<Settings> = Rule::for_inputs("misbehave", Severity::Error, &["*"], misbehave);

fn misbehave(context: &Context<Settings>) -> Vec<Finding> {
    match context.settings.act {
        Act::Spin => while black_box(true) {},
        Act::HogMemory => (0..usize::MAX).for_each(|_| std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 24)))),
        Act::HogStack => debug!("{}", recurse(0)),
        Act::FloodFindings => return vec![Finding::new(0, "again"); 100_001],
        Act::FloodText => return vec![Finding::new(0, "a".repeat(100 << 20))],
        Act::FloodDebug => (0..100_000).for_each(|line| debug!("line {line} {:100}", "")),
        Act::Panic => panic!("the policy gave up"),
        Act::Trap => std::process::abort(),
        Act::InventResource => return vec![Finding::new(u32::MAX, "nowhere")],
        Act::Echo => {
            let everything = format!("{:?} {:?}", context.resources, context.inventory);
            debug!("{everything}");
            let keys = context
                .resources
                .iter()
                .flat_map(|resource| resource.after().entries().map(|(key, _)| resource.finding(key).at(key)));
            return keys.chain([Finding::new(0, everything)]).collect();
        }
    }
    Vec::new()
}

fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(depth + 1)) } else { depth }
}

poolguard_sdk::export!(Policy::new("misbehaving").rules(&[MISBEHAVE]));
