//! A policy that does the wrong thing that its settings name.
//!
//! `guest.wasm` is committed, so that `cargo test` needs no WebAssembly target. After a change here, run
//! `poolguard build tests/guest --output tests/guest/guest.wasm`. `tests/run` also tests a fresh build.

use std::hint::black_box;

use poolguard_sdk::{Context, Finding, Policy, Rule, Severity, Value, debug, dump, json};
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
    EchoCluster,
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
        Act::EchoCluster => return vec![Finding::new(0, cluster(context).to_string())],
    }
    Vec::new()
}

/// All that the dumps let a policy see.
fn cluster(context: &Context<Settings>) -> Value {
    let (contents, nodes) = (dump::contents(), dump::nodes());
    let amounts = |all: &[dump::Quantity]| all.iter().map(|it| (it.name.clone(), it.amount)).collect::<Value>();
    let names = |pods: Vec<dump::Pod>| pods.into_iter().map(|pod| pod.name).collect::<Value>();
    let node = |node: &dump::Node| {
        let [free, all, daemons] =
            [&node.allocatable, &node.requested, &node.requested_by_daemons].map(|it| amounts(it));
        let shown = json!({"allocatable": free, "requested": all, "daemons": daemons, "all": format!("{node:?}")});
        (node.name.clone(), shown)
    };
    let pod = |pod: dump::Pod| {
        let workload =
            format!("{}/{} {}/{}", pod.workload.kind, pod.workload.name, pod.workload.ready_pods, pod.workload.pods);
        let shown = json!({"requests": amounts(&pod.requests), "workload": workload,
            "peers": names(pod.workload.members()), "budgets": pod.budgets, "all": format!("{pod:?}")});
        (pod.name, shown)
    };
    let budget = |it: dump::Budget| (it.name.clone(), json!({"pods": names(it.members()), "all": format!("{it:?}")}));
    let pool = |it: dump::Tally| {
        let nodes = dump::nodes_with("pool", &it.value).into_iter().map(|node| node.name);
        (it.value, json!([it.nodes, nodes.collect::<Value>()]))
    };
    let related = ["Pod", "apps/Deployment"].iter().flat_map(|kind| context.resources[0].rings(kind, None));
    json!({
        "counts": [contents.nodes, contents.pods, contents.budgets, contents.pods_on_other_nodes],
        "namespaces": contents.namespaces,
        "nodes": nodes.iter().map(node).collect::<Value>(),
        "pods": nodes.iter().flat_map(dump::Node::pods).map(pod).collect::<Value>(),
        "budgets": (0..).map_while(dump::budget).map(budget).collect::<Value>(),
        "pools": dump::node_values("pool").into_iter().map(pool).collect::<Value>(),
        "resources": format!("{:?} {:?}", context.resources, related.collect::<Vec<_>>()),
    })
}

fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(depth + 1)) } else { depth }
}

poolguard_sdk::export!(Policy::new("misbehaving").rules(&[MISBEHAVE]));
