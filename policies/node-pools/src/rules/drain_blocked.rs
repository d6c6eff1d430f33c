use std::collections::BTreeSet;

use poolguard_sdk::dump::Pod;
use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::{Drain, Finding, PoolsFinding, Severity};

use super::on_pods::{DUMP_BUDGETS, KEEP_NODES, is_only_cause};
use super::{Context, Rule};
use crate::pods::budgets::{Block, Budgets};
use crate::pods::departure::{self, Cause, Departure};
use crate::pods::{some_of, tenants, workload_name};

pub const RULE: Rule = Rule::across_pools("drain-blocked", Severity::Error, check)
    .one_off()
    .caused_by(KEEP_NODES, is_only_cause)
    .summary("A pod cannot be evicted from a node that the change drains.")
    .docs(
        r#"It needs Nodes, Pods and PodDisruptionBudgets in `--live`. A pod is held by a budget that allows no
disruption, by two budgets at once, or on Karpenter by `karpenter.sh/do-not-disrupt`.

| Severity | When |
|---|---|
| error | The block holds even with every pod ready, and the provider then fails or waits for ever |
| warning | The provider forces the pod out, or it is not established what it does. Or the block may pass, or the node may not be among those that go |
| note | The dump has no budgets, which may mean that they were left out |

Where nodes go with no regard for budgets, see `workload-outage`."#,
    );

const HELP: &str = "First let these pods be evicted. Give each one budget at most, with fewer pods required than there \
                    are replicas, get them ready, and lift any hold once their work is done. Then make this change.";

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    let (mut budgets, mut findings) = (Budgets::default(), Vec::new());
    for going in departure::all(context).iter().filter(|going| going.count > 0 && evicts(going)) {
        findings.extend(blocked(going, context, &mut budgets));
        if going.may_lack_budgets(&context.dump) {
            let message = "the dump has no PodDisruptionBudgets; if the cluster has any, one may block the drain";
            findings.push(going.finding(Severity::Note, message.into(), DUMP_BUDGETS));
        }
    }
    departure::once_per_pool(context, findings)
}

/// Whether a pod can hold up the nodes at all, if only for a while.
fn evicts(going: &Departure) -> bool {
    !going.ignores_budgets() || going.drain == Drain::Forced && going.cause == Cause::Rolled
}

fn blocked(going: &Departure, context: &Context, budgets: &mut Budgets) -> Option<(usize, Finding)> {
    let (hold, skip) = (&going.in_dump.hold_annotation, &going.in_dump.skip_label);
    let (mut lasting, mut passing) = (BTreeSet::new(), BTreeSet::new());
    let mut stuck_nodes = 0;
    for node in &going.nodes {
        let mut is_stuck = going.cause == Cause::Rolled && node.annotation(hold) == Some("true");
        if is_stuck {
            lasting.insert(format!("the node `{}` has `{hold}`", node.name));
        }
        for pod in tenants(&context.dump, node).filter(|pod| pod.label(skip) != Some("skip")) {
            let blocks = held(pod, hold).into_iter().chain(budgets.block(pod));
            let Some(block) = blocks.max_by_key(|block| block.lasting) else { continue };
            is_stuck |= block.lasting;
            let clauses = if block.lasting { &mut lasting } else { &mut passing };
            clauses.insert(format!("{} {}", workload_name(pod), block.reason));
        }
        stuck_nodes += usize::from(is_stuck);
    }
    if lasting.is_empty() && passing.is_empty() {
        return None;
    }
    let outcome = match going.drain {
        Drain::Proper => going.in_dump.blocked_drain,
        Drain::Forced => BlockedDrain::Forces,
        Drain::Skipped | Drain::Unknown => BlockedDrain::Unknown,
    };
    let consequence = match outcome {
        BlockedDrain::Fails => ", which fails the change",
        BlockedDrain::Waits => ", and has no time limit",
        BlockedDrain::Forces => " until the pods are forced out",
        BlockedDrain::Unknown => "",
    };
    let is_certain = stuck_nodes > going.nodes.len() - going.count && going.drain != Drain::Unknown;
    let is_error = is_certain && matches!(outcome, BlockedDrain::Fails | BlockedDrain::Waits);
    let causes = some_of(if lasting.is_empty() { passing } else { lasting }, "; ");
    let message = format!("the drain {} blocked{consequence}: {causes}", if is_certain { "is" } else { "may be" });
    Some(going.finding(if is_error { Severity::Error } else { Severity::Warning }, message, HELP))
}

/// The annotation holds `true`, or for how long after its start the pod is held.
fn held(pod: &Pod, annotation: &str) -> Option<Block> {
    match pod.switch(annotation)? {
        "false" => None,
        "true" => Some(Block { reason: format!("has `{annotation}`"), lasting: true }),
        duration => Some(Block { reason: format!("has `{annotation}` for {duration}"), lasting: false }),
    }
}
