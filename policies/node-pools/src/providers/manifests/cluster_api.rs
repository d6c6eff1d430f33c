use poolguard_sdk::layout::{Autoscaling, Layout, Start};
use poolguard_sdk::{Answer, Attr, Behaviour, Hazard, HazardKind, Number, Outcome, Pool, Resource, Value, json};

use super::declared::{self, last_applied};
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "Cluster API",
    types: &[
        "cluster.x-k8s.io/MachineDeployment",
        "cluster.x-k8s.io/MachineSet",
        "cluster.x-k8s.io/MachinePool",
        "cluster.x-k8s.io/Cluster",
        "cluster.x-k8s.io/ClusterClass",
    ],
    summary: "Autoscaled when it has both size annotations. A topology with `replicas` beside them is refused.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "cluster-api",
    count: "spec.replicas",
    min: r#"metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"]"#,
    max: r#"metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]"#,
    autoscaling: Autoscaling::Custom(is_autoscaled),
    start: Start::Unknown,
    cluster: "spec.clusterName",
    labels: "spec.template.metadata.labels",
    behaviour: Behaviour {
        count_outside_bounds: Outcome::Accepted,
        min_above_live: Outcome::Accepted,
        max_below_live: Outcome::Accepted,
        ..Behaviour::DEFAULT
    },
    ..Layout::DEFAULT
};

const TOPOLOGY: Layout = Layout { count: "replicas", labels: "metadata.labels", ..LAYOUT };

fn has(object: Attr, path: &str) -> bool {
    object.get(path).is_set().is_yes()
}

fn is_managed_outside(object: Attr) -> bool {
    let owner = object.get(r#"metadata.annotations["cluster.x-k8s.io/replicas-managed-by"]"#);
    owner.is_set().is_yes() && owner.text() != Some("false")
}

fn is_autoscaled(object: Attr) -> Answer {
    (has(object, LAYOUT.min) && has(object, LAYOUT.max) || is_managed_outside(object)).into()
}

fn read(object: &Resource, reader: &mut Reader) {
    let root = object.after();
    match object.kind.rsplit('/').next() {
        Some("Cluster") => read_topology(object, reader),
        Some("ClusterClass") => {}
        Some("MachineSet") if root.get("metadata.ownerReferences").items().any(is_deployment) => {}
        _ => {
            let mut pool = pool(&LAYOUT, object, "", root);
            // A cluster fills in `replicas`, so there it is pinned only if an applier owns it.
            let applied = last_applied(object, LAYOUT.count);
            if !declared::shows_writers(object) {
                if !pool.count.exempt.is_yes() {
                    declared::doubt_writer(&mut pool.count);
                }
            } else if applied == Number::Unset && !root.get("metadata.managedFields").items().any(applies_replicas) {
                pool.count.configured = Answer::No;
            }
            declared::compare_count(&mut pool, root.get("status.replicas").number());
            // A spec that has moved on from the applied count is the autoscaler's own work.
            if applied.known().is_some() && applied != pool.count.after {
                (pool.count.after, pool.count.changes) = (applied, Answer::No);
            }
            add(reader, pool);
        }
    }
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

fn read_topology(cluster: &Resource, reader: &mut Reader) {
    for list in ["machineDeployments", "machinePools"] {
        let list_path = format!("spec.topology.workers.{list}");
        for (index, entry) in cluster.after().get(&list_path).items().enumerate() {
            let inherited = class_annotations(cluster, reader.siblings, list, entry).unwrap_or(Attr::ABSENT);
            let entry = declared::overlay(&json!({"metadata": {"annotations": inherited.json()}}), entry.json());
            let entry = Attr::new(&entry, &Value::Null);
            let path = format!("{list_path}[{index}]");
            let mut pool = pool(&TOPOLOGY, cluster, &path, entry);
            pool.path = path;
            if let Some(after) = &mut pool.after {
                after.cluster.name = cluster.after().get("metadata.name").text().map(String::from);
            }
            if list == "machineDeployments" && (has(entry, LAYOUT.min) || has(entry, LAYOUT.max)) {
                pool.behaviour.count_pinned = Outcome::Refused;
            }
            add(reader, pool);
        }
    }
}

fn class_annotations<'a>(cluster: &Resource, objects: &'a [Resource], list: &str, entry: Attr) -> Option<Attr<'a>> {
    let topology = cluster.after().get("spec.topology");
    let name = topology.get("class").text().or(topology.get("classRef.name").text())?;
    let namespace = ["classNamespace", "classRef.namespace"].iter().find_map(|path| topology.get(path).text());
    let namespace = namespace.or(cluster.after().get("metadata.namespace").text());
    let mut classes = objects.iter().filter(|object| object.kind.ends_with("/ClusterClass")).map(Resource::after);
    let class = classes.find(|class| {
        let is_elsewhere = class.get("metadata.namespace").text().zip(namespace).is_some_and(|(a, b)| a != b);
        class.get("metadata.name").text() == Some(name) && !is_elsewhere
    })?;
    let mut workers = class.get("spec.workers").get(list).items();
    let worker = workers.find(|worker| worker.get("class").text() == entry.get("class").text())?;
    let places = ["metadata.annotations", "template.metadata.annotations"].map(|path| worker.get(path));
    places.into_iter().find(|annotations| annotations.is_set().is_yes())
}

fn pool(layout: &Layout, object: &Resource, prefix: &str, attributes: Attr) -> Pool {
    let mut pool = declared::pool(layout, object, prefix, attributes);
    pool.count.exempt = is_managed_outside(attributes).into();
    let help = "Remove `replicas`. A new pool then starts at its minimum, and a running one keeps its count.";
    pool.count.remedy = declared::remove_count(&pool.count.path, attributes.get(layout.count), help);
    if let Some(hazard) = unusable_annotations(&pool, attributes) {
        pool.hazards.push(hazard);
    }
    if let Some(after) = &mut pool.after {
        if after.min == Number::Unset || after.max == Number::Unset {
            (after.min, after.max) = (Number::Unset, Number::Unset);
        }
        if pool.count.configured.is_no() {
            after.count = after.min.or(Number::Known(1));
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
