use std::cmp::Reverse;
use std::collections::BTreeMap;

use poolguard_sdk::dump::Pod;
use poolguard_sdk::{Drain, PoolsFinding, Severity};

use super::on_pods::{DUMP_BUDGETS, KEEP_NODES, is_only_cause};
use super::{Context, Rule};
use crate::pods::budgets::Budgets;
use crate::pods::departure::{self, Cause, Departure};
use crate::pods::{some_of, tenants, workload_name};

pub const RULE: Rule = Rule::across_pools("workload-outage", Severity::Error, check)
    .one_off()
    .caused_by(KEEP_NODES, is_only_cause)
    .summary("Nodes that go together hold all of a workload, or more of it than its budget allows.")
    .docs(
        r#"It needs Nodes, Pods and PodDisruptionBudgets in `--live`. It fires where:

- the nodes hold every ready pod of a workload that has two or more, and no budget in the dump;
- they go with no regard for budgets, as when an EKS group is deleted, and hold more of a budget's pods
  than it allows.

Pools that go in one change are counted together. Where it is not known which nodes go together, as when a
count is lowered or a roll takes several at a time, it is a warning, and only if the worst choice would do
it. It is a note where a roll takes one node at a time, and one node holds the whole workload."#,
    );

const HELP: &str = "Move these pods first. Give each workload a PodDisruptionBudget that lets one pod go, run \
                    `kubectl cordon` on the nodes that are to go, and `kubectl drain` on one at a time. Then make this \
                    change.";
const ROLL_HELP: &str = "First spread these pods over more nodes, and give each workload a PodDisruptionBudget that \
                         lets one pod go. Where nodes are not drained, have fewer go at a time.";

/// What can lose too many pods, by its id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Victim {
    Workload(u32),
    Budget(u32),
}

/// A victim's ready pods on the nodes that may go.
struct Exposure<'a> {
    example: &'a Pod,
    /// How many, by the departure's position and then by node.
    pods: BTreeMap<usize, BTreeMap<u32, u32>>,
}

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    let departures = departure::all(context);
    let mut budgets = Budgets::default();
    let mut clauses = BTreeMap::<_, Vec<String>>::new();
    for (victim, exposure) in exposures(&departures, context, &mut budgets) {
        let Some((severity, lost)) = judge(victim, &exposure, &departures, &mut budgets) else { continue };
        let name = workload_name(exposure.example);
        let clause = match victim {
            Victim::Workload(_) => format!("all {lost} ready pods of {name}, which has no budget in the dump"),
            Victim::Budget(id) => {
                let Some(budget) = budgets.get(id) else { continue };
                let allowed = budget.status.disruptions_allowed;
                format!("{lost} of the ready pods of {name}, whose budget {} lets {allowed} go", budget.name)
            }
        };
        for &index in exposure.pods.keys() {
            clauses.entry((index, severity)).or_default().push(clause.clone());
        }
    }
    let mut findings = Vec::new();
    for ((index, severity), clauses) in clauses {
        let going = &departures[index];
        let manner = if going.ignores_budgets() { " with no regard for budgets" } else { "" };
        let verb = if severity == Severity::Error { "hold" } else { "may hold" };
        let message = format!("nodes that go together{manner} {verb} {}", some_of(clauses, "; "));
        findings.push(going.finding(severity, message, if going.cause == Cause::Rolled { ROLL_HELP } else { HELP }));
    }
    for going in departures.iter().filter(|going| going.ignores_budgets()) {
        if going.may_lack_budgets(&context.dump) {
            let message = "the dump has no PodDisruptionBudgets; if the cluster has any, this change may break one";
            findings.push(going.finding(Severity::Note, message.into(), DUMP_BUDGETS));
        }
    }
    departure::once_per_pool(context, findings)
}

fn exposures<'a>(going: &[Departure], context: &'a Context, budgets: &mut Budgets) -> BTreeMap<Victim, Exposure<'a>> {
    let mut exposures = BTreeMap::new();
    for (index, going) in going.iter().enumerate() {
        // A forced roll waits for a while first, so a pod that blocks it is for `drain-blocked`.
        let waits = going.cause == Cause::Rolled && going.drain == Drain::Forced;
        for node in &going.nodes {
            for pod in tenants(&context.dump, node).filter(|pod| pod.ready) {
                let mut victims = Vec::new();
                if pod.budgets.is_empty() && pod.workload.ready_pods >= 2 {
                    victims.push(Victim::Workload(pod.workload.id));
                } else if going.ignores_budgets() && !(waits && budgets.block(pod).is_some()) {
                    victims.extend(pod.budgets.iter().copied().map(Victim::Budget));
                }
                for victim in victims {
                    let exposure = exposures.entry(victim).or_insert(Exposure { example: pod, pods: BTreeMap::new() });
                    *exposure.pods.entry(index).or_default().entry(node.id).or_default() += 1;
                }
            }
        }
    }
    exposures
}

/// How sure it is that the victim loses too many pods, and how many it then loses.
fn judge(victim: Victim, exposure: &Exposure, going: &[Departure], budgets: &mut Budgets) -> Option<(Severity, u32)> {
    let bearable = match victim {
        Victim::Workload(_) => exposure.example.workload.ready_pods - 1,
        Victim::Budget(id) => budgets.get(id)?.status.disruptions_allowed,
    };
    // By pool, since one that both shrinks and rolls does not lose a pod twice.
    let (mut certain, mut possible) = (BTreeMap::new(), BTreeMap::new());
    let mut on_one_node = 0;
    for (&index, by_node) in &exposure.pods {
        let going = &going[index];
        let mut counts: Vec<u32> = by_node.values().copied().collect();
        counts.sort_unstable_by_key(|&count| Reverse(count));
        on_one_node = on_one_node.max(counts[0]);
        let at_once = going.at_once.unwrap_or(if going.drain == Drain::Skipped { going.count } else { 1 });
        if going.cause == Cause::Rolled && at_once == 1 && !going.ignores_budgets() {
            continue;
        }
        let worst: u32 = counts.iter().take(at_once).sum();
        let is_certain = going.certain && going.is_all_at_once;
        for (losses, lost) in [(&mut certain, if is_certain { worst } else { 0 }), (&mut possible, worst)] {
            let most = losses.entry(going.position).or_insert(0);
            *most = lost.max(*most);
        }
    }
    let losses = [
        (Severity::Error, certain.values().sum()),
        (Severity::Warning, possible.values().sum()),
        (Severity::Note, on_one_node),
    ];
    losses.into_iter().find(|&(_, lost)| lost > bearable)
}
