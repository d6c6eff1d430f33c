//! Karpenter's NodePools. They have no count, so what matters is which edits drift their nodes, and how fast.

mod budgets;
mod drift;
mod image;
mod limits;
mod node_class;
mod profile;
mod requirements;
mod schedule;
mod spelling;
mod units;

use poolguard_sdk::dump::Node;
use poolguard_sdk::in_dump::{BlockedDrain, InDump};
use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Start};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{
    Action, Answer, Attr, Behaviour, Concern, ConcernKind, Drain, Hazard, HazardKind, Number, Pool, Resource,
};

use self::budgets::{Budgets, DRIFTED, UNDERUTILIZED};
pub use self::image::floating_image;
use super::declared;
use super::paired::Controller;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "Karpenter",
    types: &[NODE_POOL, EC2_CLASS, AKS_CLASS, AUTO_MODE_CLASS],
    summary: "An edit of the template or the node class drifts nodes, as fast as the budgets allow. \
              Deleting a pool drains all its nodes at once.",
    read,
};

const NODE_POOL: &str = "karpenter.sh/NodePool";
pub const EC2_CLASS: &str = "karpenter.k8s.aws/EC2NodeClass";
const AKS_CLASS: &str = "karpenter.azure.com/AKSNodeClass";
const AUTO_MODE_CLASS: &str = "eks.amazonaws.com/NodeClass";

const BUDGETS: &str = "spec.disruption.budgets";

const POOL_LABEL: &str = "karpenter.sh/nodepool";

pub const NODES: Nodes = Nodes {
    taints: "spec.template.spec.taints",
    chooses_machines: true,
    blocked_drain: BlockedDrain::Waits,
    hold_annotation: "karpenter.sh/do-not-disrupt",
    ..Nodes::marked(&[(POOL_LABEL, "POOL")])
};

/// For a class that stands for its pools, whose grace periods are not known.
const CLASS_NODES: Nodes =
    Nodes { marks: &[("karpenter.k8s.aws/ec2nodeclass", "POOL")], blocked_drain: BlockedDrain::Unknown, ..NODES };

const LAYOUT: Layout = Layout {
    provider: "karpenter",
    nodes: NODES,
    // Only a static pool has one.
    count: "spec.replicas",
    autoscaling: Autoscaling::Custom(|pool| !pool.get("spec.replicas").is_set()),
    start: Start::Unknown,
    name: &["metadata.name"],
    labels: "spec.template.metadata.labels",
    machines: &profile::MACHINES,
    behaviour: Behaviour { unique_names: true, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

const CONTROLLER: Controller = Controller {
    // The tables of edits are in `drift` and `node_class`, since values are respelled before they are compared.
    edits: &Edits {
        resize_drain: Drain::Proper,
        delete_drain: Drain::Proper,
        deletes_all_at_once: true,
        ..Edits::NONE
    },
    reads_related: true,
    ..Controller::DEFAULT
};

fn read(object: &Resource, reader: &mut Reader) {
    if object.kind != NODE_POOL {
        if let Some(pool) = unseen_pools(object) {
            add(reader, pool);
        }
        return;
    }
    if object.action == Action::Delete && only_changes_namespace(object) {
        return;
    }
    for mut pool in CONTROLLER.pools(object, |version| vec![declare(version)]) {
        pool.join_dump();
        pool.update_in_dump(|in_dump| describe_nodes(in_dump, object));
        if pool.before.is_some() {
            pool.update_details(|details| details.assumed_nodes = true);
        }
        if pool.after.is_some() {
            drift::of_pool(object, &mut pool).record(&mut pool, object.after().get(BUDGETS));
            refuse_switching_kind(&mut pool, object);
            pool.hazards.extend(refusal(object.after()));
            for concern in [uncapped(object.after()), limits::no_headroom(object)].into_iter().flatten() {
                pool.add_concern(concern);
            }
        }
        add(reader, pool);
    }
}

/// Whether Karpenter made this node, so that the next one of its pool may be of any size.
pub fn is_chosen_machine(node: &Node) -> bool {
    node.label(POOL_LABEL).is_some()
}

fn describe_nodes(in_dump: &mut InDump, pool: &Resource) {
    let new = pool.after();
    in_dump.unlimited = new.get("spec.limits").is_set().is_no() && new.get(LAYOUT.count).is_set().is_no();
    match requirements::listed_values(new.get(drift::REQUIREMENTS)) {
        Some(values) => in_dump.varying_labels = values,
        None => in_dump.hides_labels = true,
    }
    // A node keeps the grace period that it was launched with. EKS is said to fill one in.
    let grace_period = pool.before().get("spec.template.spec.terminationGracePeriod");
    if grace_period.text().is_some() {
        in_dump.blocked_drain = BlockedDrain::Forces;
    } else if grace_period.is_unknown() || node_class::kind(pool) == Some(AUTO_MODE_CLASS) {
        in_dump.blocked_drain = BlockedDrain::Unknown;
    }
}

fn declare(object: &Resource) -> Pool {
    let root = object.after();
    let mut pool = declared::pool(&LAYOUT, object, "", root);
    pool.update_profile(Moment::After, |described| profile::describe(object, described));
    declared::compare_count(
        &mut pool,
        root.get("status.nodes").number().or(root.get("status.resources.nodes").number()),
    );
    pool
}

/// An edited class that no pool of the run names stands for the pools that do so elsewhere.
fn unseen_pools(class: &Resource) -> Option<Pool> {
    let drift = node_class::drift(class);
    if drift.is_empty() || node_class::has_pool(class) {
        return None;
    }
    let mut pool = declared::pool(
        &Layout { nodes: CLASS_NODES, machines: &Machines::UNKNOWN, ..LAYOUT },
        class,
        "",
        class.after(),
    );
    pool.before = pool.after.clone();
    pool.update_details(|details| details.assumed_nodes = true);
    drift.record_at_unknown_pace(&mut pool);
    Some(pool)
}

/// A NodePool is cluster-scoped, so the API server ignores a namespace that its file gains or loses.
fn only_changes_namespace(removed: &Resource) -> bool {
    let Some(name) = removed.name() else { return false };
    let is_same_pool = |other: &Resource| other.action == Action::Create && other.namespace() != removed.namespace();
    !removed.is_held() && !removed.nearest(NODE_POOL, Some(("metadata.name", name)), is_same_pool).is_empty()
}

fn refuse_switching_kind(pool: &mut Pool, object: &Resource) {
    let [was_static, is_static] = [object.before(), object.after()].map(|root| root.get(LAYOUT.count).is_set());
    if object.before().is_set().is_no() || was_static == Answer::Unknown || is_static != !was_static {
        return;
    }
    let detail = "`replicas` cannot be added to a running pool, or removed from one";
    let help = "Revert it. Add a pool under a new name, and move over to it.";
    pool.hazards.push(Hazard::new(HazardKind::Refused, LAYOUT.count, detail, help));
    // Since the edit is refused, it resizes nothing.
    pool.count.changes = Answer::No;
    if let Some(after) = &mut pool.after {
        after.count = Number::Unknown;
    }
}

/// What the API server refuses in any NodePool.
fn refusal(root: Attr) -> Option<Hazard> {
    let refused = |path: &str, detail: &str, help: &str| Some(Hazard::new(HazardKind::Refused, path, detail, help));
    for (index, budget) in root.get(BUDGETS).items().enumerate() {
        let [schedule, duration] = ["schedule", "duration"].map(|field| budget.get(field).is_set());
        if schedule != Answer::Unknown && duration == !schedule {
            let detail = "a budget with only one of `schedule` and `duration` is refused";
            return refused(&format!("{BUDGETS}[{index}]"), detail, "Give it both, or neither.");
        }
    }
    // An unknown `replicas` may come to null.
    root.get(LAYOUT.count).number().known()?;
    if root.get("spec.weight").number().known().is_some() {
        return refused("spec.weight", "`weight` beside `replicas` is refused", "Remove `weight`.");
    }
    if root.get("spec.limits").entries().any(|(name, limit)| name != "nodes" && units::quantity(limit).is_some()) {
        return refused("spec.limits", "a limit other than `nodes` is refused beside `replicas`", "Remove it.");
    }
    None
}

fn uncapped(root: Attr) -> Option<Concern> {
    let budgets = Budgets::read(root.get(BUDGETS))?;
    let (policy, delay) =
        (root.get("spec.disruption.consolidationPolicy"), root.get("spec.disruption.consolidateAfter"));
    let may_be = |value: Attr, text| value.is_unknown() || value.is_template() || value.text() == Some(text);
    let consolidates =
        !may_be(policy, "WhenEmpty") && !may_be(delay, "Never") && root.get(LAYOUT.count).is_set().is_no();
    let drifted = budgets.gap(DRIFTED);
    let underutilized = if consolidates { budgets.gap(UNDERUTILIZED) } else { None };
    let (reasons, when) = match (drifted, underutilized) {
        (Some(when), Some(other)) if when == other => (format!("`{DRIFTED}` or `{UNDERUTILIZED}`"), when),
        (Some(when), _) => (format!("`{DRIFTED}`"), when),
        (None, when) => (format!("`{UNDERUTILIZED}`"), when?),
    };
    let detail = format!("the budgets do not limit {reasons} to less than 100% {when}");
    let help = "Written budgets replace the default. The smallest that applies wins, so add one that always does:\n\n\
                - nodes: \"10%\"";
    Some(Concern::new(ConcernKind::UncappedDisruption, BUDGETS, detail, help))
}
