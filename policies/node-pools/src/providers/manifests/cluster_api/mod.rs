mod infrastructure;
mod machine_pool;
mod refusals;
mod topology;

use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Pace, Start};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{
    Action, Amount, Answer, Attr, Behaviour, Drain, Edit, Hazard, HazardKind, Number, Origin, Outcome, Pool, Related,
    Resource, json, path,
};
pub use topology::CLASS;

use super::declared::{self, last_applied};
use super::paired::Controller;
use crate::providers::control_plane::VersionPaths;
use crate::providers::{Provider, Reader, add, add_cluster_if_deleted};
use infrastructure::{GROUP, POOL_KINDS, TEMPLATE_EDITS, template_machines};

pub const PROVIDER: Provider = Provider {
    name: "Cluster API",
    types: &[
        "cluster.x-k8s.io/MachineDeployment",
        "cluster.x-k8s.io/MachineSet",
        "cluster.x-k8s.io/MachinePool",
        "cluster.x-k8s.io/Cluster",
        // Each of these stands for the pool where the run has none that names it.
        "infrastructure.cluster.x-k8s.io/AWSManagedMachinePool",
        "infrastructure.cluster.x-k8s.io/AWSMachinePool",
        "infrastructure.cluster.x-k8s.io/AzureManagedMachinePool",
        "infrastructure.cluster.x-k8s.io/GCPManagedMachinePool",
        "infrastructure.cluster.x-k8s.io/AWSMachineTemplate",
        "infrastructure.cluster.x-k8s.io/AzureMachineTemplate",
        "infrastructure.cluster.x-k8s.io/GCPMachineTemplate",
    ],
    summary: "Autoscaled when it has the maximum annotation. A topology with `replicas` beside that is refused.",
    read,
};

pub const CONTROL_PLANES: &str = "controlplane.cluster.x-k8s.io/*";
const MAX: &str = r#"metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]"#;
const MANAGED_BY: &str = r#"metadata.annotations["cluster.x-k8s.io/replicas-managed-by"]"#;
const INFRASTRUCTURE: &str = "spec.template.spec.infrastructureRef";

pub const OWNER: &str = "cluster.x-k8s.io/owner-name";

/// A node's owner is a MachinePool, or a MachineSet that is named after its MachineDeployment.
pub const NODES: Nodes = Nodes {
    cluster_mark: "cluster.x-k8s.io/cluster-name",
    taints: "spec.template.spec.taints",
    blocked_drain: BlockedDrain::Waits,
    drain_timeouts: &["spec.template.spec.nodeDrainTimeout", "spec.template.spec.deletion.nodeDrainTimeoutSeconds"],
    skip_label: "cluster.x-k8s.io/drain",
    ..Nodes::marked(&[(OWNER, "POOL"), (OWNER, "POOL-*")])
};

const LAYOUT: Layout = Layout {
    provider: "cluster-api",
    nodes: NODES,
    count: "spec.replicas",
    min: r#"metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"]"#,
    max: MAX,
    autoscaling: Autoscaling::Custom(|object| has(object, MAX).into()),
    start: Start::Unknown,
    cluster: "spec.clusterName",
    labels: "spec.template.metadata.labels",
    machines: &Machines {
        zones: &["spec.template.spec.failureDomain", "spec.failureDomains"],
        taints: &["spec.template.spec.taints"],
        // The bootstrap configuration may add taints.
        refine: |_, profile| profile.doubt_taints(),
        ..Machines::UNKNOWN
    },
    version: "spec.template.spec.version",
    behaviour: Behaviour {
        count_outside_bounds: Outcome::Accepted,
        min_above_live: Outcome::Accepted,
        max_below_live: Outcome::Accepted,
        ..Behaviour::DEFAULT
    },
    ..Layout::DEFAULT
};

/// `v1beta2` moved the strategy below `rollout`.
const PACE: Pace = Pace {
    unavailable: &["rollout.strategy.rollingUpdate.maxUnavailable", "strategy.rollingUpdate.maxUnavailable"],
    default_unavailable: Some(Amount::Nodes(0)),
    surge: &["rollout.strategy.rollingUpdate.maxSurge", "strategy.rollingUpdate.maxSurge"],
    default_surge: Some(Amount::Nodes(1)),
    drain: Drain::Proper,
    ..Pace::UNKNOWN
};

/// For a pool whose template reaches only future machines.
const CONTROLLER: Controller = Controller {
    edits: &Edits {
        refused: &["clusterName"],
        taints: "template.spec.taints",
        resize_drain: Drain::Proper,
        delete_drain: Drain::Proper,
        ..Edits::NONE
    },
    spec: "spec",
    dropped_count: Some(1),
    ..Controller::DEFAULT
};

const ROLLING: Controller = Controller {
    edits: &Edits {
        rolls: &[
            "template.spec.version",
            "template.spec.infrastructureRef.name",
            "template.spec.infrastructureRef.kind",
            "template.spec.bootstrap.configRef.name",
            "template.spec.bootstrap.configRef.kind",
            "template.spec.bootstrap.dataSecretName",
            "template.spec.failureDomain",
            "rolloutAfter",
            "rollout.after",
        ],
        defaults: &[("template.spec.version", "null"), ("template.spec.failureDomain", "null")],
        pace: PACE,
        ..*CONTROLLER.edits
    },
    ..CONTROLLER
};

fn has(object: Attr, path: &str) -> bool {
    object.get(path).is_set().is_yes()
}

fn read(object: &Resource, reader: &mut Reader) {
    let latest = if object.action == Action::Delete { object.before() } else { object.after() };
    let plain = |version: &Resource| vec![declare(version, |_| {})];
    let pool_kind = |name: Option<&str>| POOL_KINDS.iter().find(|kind| Some(kind.kind) == name);
    let pools = match object.kind.rsplit('/').next() {
        Some("Cluster") => topology::pools(object),
        Some("MachineSet") if latest.get("metadata.ownerReferences").items().any(is_deployment) => return,
        Some("MachineSet") => with_template(object, CONTROLLER.pools(object, plain)),
        Some("MachineDeployment") => {
            let is_held = object.action == Action::Update && holds_rolls_back(latest.get("spec"));
            // It takes both annotations to keep a count that is no longer written.
            let drops_autoscaled_count = has(latest, MAX) && !has(latest, LAYOUT.min);
            let controller = Controller { drops_autoscaled_count, ..if is_held { CONTROLLER } else { ROLLING } };
            let mut pools = controller.pools(object, plain);
            for pool in &mut pools {
                pool.hazards.extend(refusals::stalled_strategy(object.after()));
            }
            with_template(object, pools)
        }
        Some("MachinePool") => match pool_kind(latest.get(INFRASTRUCTURE).get("kind").text()) {
            Some(kind) => machine_pool::pools(object, kind),
            None => Controller { edits: &Edits::NONE, ..CONTROLLER }.pools(object, plain),
        },
        name => match pool_kind(name) {
            Some(_) if is_named_by(object, "cluster.x-k8s.io/MachinePool") => return,
            Some(kind) => machine_pool::alone(object, kind),
            None => template_alone(object).into_iter().collect(),
        },
    };
    for mut pool in pools {
        if pool.path.is_empty()
            && pool.after.as_ref().is_some_and(|after| after.version.is_some())
            && let Some(control_plane) = control_plane_of(object)
        {
            VersionPaths { written: "spec.version", running: "", is_minimum: false }.join(&mut pool, &control_plane);
        }
        add(reader, pool);
    }
    add_cluster_if_deleted(reader, object);
}

fn control_plane_of(pool: &Resource) -> Option<Resource> {
    let cluster = pool.related("cluster.x-k8s.io/Cluster", pool.after().get(LAYOUT.cluster).text()?).one()?;
    let reference = cluster.after().get("spec.controlPlaneRef");
    let kind = CONTROL_PLANES.replace('*', reference.get("kind").text()?);
    cluster.related(&kind, reference.get("name").text()?).one()
}

fn holds_rolls_back(spec: Attr) -> bool {
    let strategy = spec.get("rollout.strategy.type").text().or(spec.get("strategy.type").text());
    strategy == Some("OnDelete") || spec.get("paused").flag().is_yes()
}

/// The object that a pool names in its `infrastructureRef`.
fn infrastructure_of(pool: &Resource) -> Related {
    let reference = pool.after().get(INFRASTRUCTURE);
    match (reference.get("kind").text(), reference.get("name").text()) {
        (Some(kind), Some(name)) => pool.related(&format!("{GROUP}/{kind}"), name),
        _ => Related::Missing,
    }
}

/// Whether a pool of type `kind` reports on this infrastructure object.
fn is_named_by(object: &Resource, kind: &str) -> bool {
    let path = path::join(INFRASTRUCTURE, "name");
    if object.action == Action::Delete {
        return !object.referrers(kind, &path).is_empty();
    }
    let Some(name) = object.name() else { return false };
    let names_it = |pool: &Resource| infrastructure_of(pool).one().is_some_and(|named| named.id == object.id);
    !object.nearest(kind, Some((&path, name)), names_it).is_empty()
}

/// Adds the edits of the machine template that `object` names.
fn with_template(object: &Resource, mut pools: Vec<Pool>) -> Vec<Pool> {
    let kind = object.after().get(INFRASTRUCTURE).get("kind");
    if matches!(object.action, Action::Update | Action::Create)
        && template_machines(kind).is_some()
        && let Some(template) = infrastructure_of(object).one()
    {
        let edits: Vec<_> = TEMPLATE_EDITS.iter().flat_map(|table| table.find_in_related(&template, "spec")).collect();
        for pool in &mut pools {
            pool.record_edits(edits.clone(), Default::default);
        }
    }
    pools
}

/// An edited machine template stands for the machines that use it, where no compared pool names it.
fn template_alone(template: &Resource) -> Option<Pool> {
    // The topology controller tries out edits in dry runs, which admission must let through.
    if template.action != Action::Update || template.origin == Origin::Admission || template.is_unchanged() {
        return None;
    }
    let edits: Vec<_> = TEMPLATE_EDITS.iter().flat_map(|table| table.find("spec", template.versions("spec"))).collect();
    let users = ["cluster.x-k8s.io/MachineDeployment", "cluster.x-k8s.io/MachineSet"];
    if edits.is_empty() || users.iter().any(|kind| is_named_by(template, kind)) {
        return None;
    }
    let mut pool = declared::pool(&LAYOUT, template, "", template.after());
    pool.record_edits(edits, Default::default);
    Some(pool)
}

/// The pool that one version of an object declares. `join` adds what other objects hold.
fn declare(object: &Resource, join: impl FnOnce(&mut Pool)) -> Pool {
    let root = object.after();
    let mut pool = pool(&LAYOUT, object, "", root, object.kind.ends_with("/MachinePool"));
    pool.update_profile(Moment::After, |profile| {
        if let Some(machines) = template_machines(root.get(INFRASTRUCTURE).get("kind"))
            && let Some(template) = infrastructure_of(object).one()
        {
            machines.read(template.after().get("spec.template.spec"), profile);
        }
    });
    join(&mut pool);
    // A cluster fills in `replicas`, so there it is pinned only if an applier owns it.
    let applied = last_applied(object, LAYOUT.count);
    if !declared::shows_writers(object) {
        if !pool.count.exempt.is_yes() {
            declared::doubt_writer(&mut pool);
        }
    } else if applied == Number::Unset && !root.get("metadata.managedFields").items().any(applies_replicas) {
        pool.count.configured = Answer::No;
    }
    declared::compare_count(&mut pool, root.get("status.replicas").number());
    // A spec that has moved on from the applied count is the autoscaler's own work.
    if applied.known().is_some() && applied != pool.count.after {
        (pool.count.after, pool.count.changes) = (applied, Answer::No);
    }
    pool
}

fn is_deployment(owner: Attr) -> bool {
    owner.get("kind").text() == Some("MachineDeployment")
}

fn applies_replicas(entry: Attr) -> bool {
    const CLIENT_SIDE_APPLIERS: [&str; 6] =
        ["kubectl-client-side-apply", "helm", "argocd", "kustomize", "terraform", "pulumi"];
    let manager = entry.get("manager").text().unwrap_or_default().to_ascii_lowercase();
    let is_controller = manager.contains("autoscaler") || manager.starts_with("capi") || manager == "manager";
    let applies = entry.get("operation").text() == Some("Apply")
        || CLIENT_SIDE_APPLIERS.iter().any(|applier| manager.starts_with(applier));
    applies && !is_controller && entry.get("subresource").text().is_none() && has(entry, "fieldsV1.f:spec.f:replicas")
}

fn pool(layout: &Layout, object: &Resource, prefix: &str, attributes: Attr, is_machine_pool: bool) -> Pool {
    let mut pool = declared::pool(layout, object, prefix, attributes);
    let owner = attributes.get(MANAGED_BY);
    let is_managed_outside = is_machine_pool && owner.is_set().is_yes() && owner.text() != Some("false");
    pool.count.exempt = is_managed_outside.into();
    let help = "Remove `replicas`. A new pool then starts at its minimum, and a running one keeps its count.";
    pool.count.remedy = declared::remove_count(&pool.count.path, attributes.get(layout.count), help);
    if let Some(hazard) = unusable_annotations(&pool, attributes) {
        pool.hazards.push(hazard);
    }
    let Some(after) = &mut pool.after else { return pool };
    after.autoscaled = after.autoscaled.or(is_managed_outside.into());
    if after.max == Number::Unset {
        after.min = Number::Unset;
    }
    if pool.count.configured.is_no() {
        after.count = after.min.or(Number::Known(1));
    }
    if after.max != Number::Unset && after.min == Number::Unset {
        after.min = Number::Known(0);
        let remedy = &mut pool.count.remedy;
        remedy.help += " That takes both annotations, or else the count goes to 1, so add:\n\n\
                        cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: \"0\"";
        if !remedy.fix.is_empty() {
            remedy.fix.push(Edit::set(&pool.paths.min, &json!("0")));
        }
    }
    pool
}

fn unusable_annotations(pool: &Pool, attributes: Attr) -> Option<Hazard> {
    let malformed = |path: &str, detail, help| Some(Hazard::new(HazardKind::MalformedBounds, path, detail, help));
    for (annotation, path) in [(LAYOUT.min, &pool.paths.min), (LAYOUT.max, &pool.paths.max)] {
        let value = attributes.get(annotation).json();
        if value.is_number() || value == "" {
            return malformed(
                path,
                "a size annotation must be a number in quotes",
                "Write it as a string, such as \"3\".",
            );
        }
    }
    if has(attributes, LAYOUT.min) && !has(attributes, LAYOUT.max) {
        let help = "Add the maximum:\n\ncluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: \"COUNT\"";
        return malformed(&pool.paths.min, "the minimum annotation has no maximum beside it", help);
    }
    None
}
