use std::collections::BTreeMap;

use poolguard_sdk::dump::{self, Constraints, Contents};
use poolguard_sdk::{Finding, PoolsFinding, Severity};

use super::on_pods::{DUMP_AGAIN, KEEP_NODES, is_only_cause};
use super::{Context, Rule};
use crate::pods::departure::{self, Departure};
use crate::pods::fit::{self, Displaced, Fate};
use crate::pods::{some_of, workload_name};

pub const RULE: Rule = Rule::across_pools("pods-do-not-fit", Severity::Error, check)
    .one_off()
    .caused_by(KEEP_NODES, is_only_cause)
    .summary("The pods that lose their node cannot all be placed once the change is done.")
    .docs(
        r#"It needs Nodes and Pods in `--live`. Pods are placed by their requests, node selector, required node
affinity and tolerations, on the nodes that remain, the new ones, and those that an autoscaled pool could
add. A new node looks like its pool's present ones, less their DaemonSet pods, and has the labels and taints
that the change gives it. DaemonSet, mirror and finished pods need no place.

It is an error only where no placement exists. It is a note where the answer depends on what is not known:

- a machine size, a pool's bounds, or which nodes a lower count takes away;
- a pool that has nodes in the dump and is not in the same input;
- pod affinity, topology spread, host ports, volumes, devices or another scheduler;
- a dump that lacks pods or nodes, or has no node of the pool, as that of another cluster would.

For a lower count, every choice of the nodes that go is tried. Where there are over 256, or fewer in a
cluster of over 100 nodes, only the busiest nodes are, and it is a note at least.

Pools that have no node and are not in the input are not counted, nor are those that GKE would create
by itself. Only pods with a negative priority are taken to make way for others."#,
    );

const MAKE_ROOM: &str = "First add nodes that these pods can run on, or raise the maximum of a pool that has such \
                         nodes, in an apply of its own. Then make this change.";
const CHECK_ROOM: &str = "Check that these pods have somewhere to go before you apply.";

const UNCHECKED: [(Constraints, &str); 7] = [
    (Constraints::POD_AFFINITY, "pod affinity"),
    (Constraints::POD_ANTI_AFFINITY, "pod anti-affinity"),
    (Constraints::TOPOLOGY_SPREAD, "topology spread"),
    (Constraints::HOST_PORT, "host ports"),
    (Constraints::VOLUME_CLAIM, "volumes"),
    (Constraints::RESOURCE_CLAIM, "devices"),
    (Constraints::OTHER_SCHEDULER, "another scheduler"),
];

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    let departures = departure::all(context);
    if departures.is_empty() {
        return Vec::new();
    }
    let contents = dump::contents();
    let mut by_departure = BTreeMap::<_, Vec<_>>::new();
    for displaced in fit::displaced(context, &departures) {
        by_departure.entry(displaced.departure).or_default().push(displaced);
    }
    let mut findings = Vec::new();
    for (index, going) in departures.iter().enumerate() {
        let pods = by_departure.remove(&index).unwrap_or_default();
        // Nodes that the dump lacks may have room.
        if contents.pods_on_other_nodes == 0 {
            findings.extend(shortfall(going, &pods));
        }
        findings.extend(gap(going, &contents).map(|gap| going.finding(Severity::Note, gap, DUMP_AGAIN)));
        findings.extend(doubt(&pods).map(|doubt| going.finding(Severity::Note, doubt, CHECK_ROOM)));
    }
    departure::once_per_pool(context, findings)
}

fn workloads<'a>(pods: impl Iterator<Item = &'a Displaced<'a>>) -> String {
    let one_of_each: BTreeMap<_, _> = pods.map(|it| (it.pod.workload.id, it.pod)).collect();
    some_of(one_of_each.into_values().map(workload_name), ", ")
}

fn shortfall(going: &Departure, pods: &[Displaced]) -> Option<(usize, Finding)> {
    let reasons = [
        (Fate::Unmatched, "none suits the selector, affinity and tolerations of"),
        (Fate::TooLarge, "none has room for a pod of"),
        (Fate::Crowded, "there is not room for all the pods of"),
    ];
    let mut clauses = Vec::new();
    for (fate, reason) in reasons {
        let names = workloads(pods.iter().filter(|it| it.fate == fate));
        if !names.is_empty() {
            clauses.push(format!("{reason} {names}"));
        }
    }
    if clauses.is_empty() {
        return None;
    }
    let message =
        format!("pods are left with no node: of the nodes that remain or can be added, {}", clauses.join("; "));
    Some(going.finding(Severity::Error, message, MAKE_ROOM))
}

/// What the dump lacks.
fn gap(going: &Departure, contents: &Contents) -> Option<String> {
    let (found, live) = (going.in_dump.nodes.len() as u32, going.pool.live().known().unwrap_or(0));
    let gap = if contents.nodes.is_none() {
        "the dump has no Nodes".into()
    } else if going.in_dump.marks.is_empty() {
        "nothing tells which of the dump's nodes are this pool's".into()
    } else if found == 0 {
        "the dump has no node of this pool, and may be of another cluster".into()
    } else if going.nodes.is_empty() {
        "pools of several clusters have this name, and the dump may be of another cluster".into()
    } else if contents.pods.unwrap_or(0) == 0 {
        "the dump has no Pods".into()
    } else if contents.pods_on_other_nodes > 0 {
        "the dump has pods on nodes that it lacks".into()
    } else if let [namespace] = &contents.namespaces[..] {
        format!("the dump has pods only of the namespace `{namespace}`")
    } else if found < live {
        format!("the dump has {found} of the pool's {live} nodes")
    } else {
        return None;
    };
    Some(format!("what becomes of the pods is not settled: {gap}"))
}

fn doubt(pods: &[Displaced]) -> Option<String> {
    let undecided = || pods.iter().filter(|it| matches!(it.fate, Fate::Undecided(_)));
    if let Some(Fate::Undecided(doubt)) = undecided().next().map(|it| &it.fate) {
        return Some(format!("the pods of {} may be left with no node: {doubt}", workloads(undecided())));
    }
    let constrained = || pods.iter().filter(|it| it.pod.constraints.bits() != 0);
    let constraints = constrained().map(|it| it.pod.constraints).reduce(|left, right| left | right)?;
    let kinds: Vec<_> =
        UNCHECKED.iter().filter(|(kind, _)| (constraints & *kind).bits() != 0).map(|(_, it)| *it).collect();
    let (names, kinds) = (workloads(constrained()), kinds.join(", "));
    Some(format!("there is room for the pods of {names}, but what else binds them was not checked: {kinds}"))
}
