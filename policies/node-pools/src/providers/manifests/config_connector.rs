use poolguard_sdk::layout::{Edits, Layout};
use poolguard_sdk::{
    Answer, CountAttribute, EditedAttribute, Effect, Hazard, HazardKind, Number, Origin, Pool, Remedy, Resource,
};

use super::declared::{self, last_applied};
use super::paired::Controller;
use crate::providers::control_plane::VersionPaths;
use crate::providers::terraform::gke;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "Config Connector",
    types: &["container.cnrm.cloud.google.com/ContainerNodePool"],
    summary: "Enforces a count that came in through a client-side apply.",
    read,
};

const LAYOUT: Layout = Layout { name: &["resourceID"], cluster: "clusterRef.name", ..gke::LAYOUT };
pub const CLUSTER: &str = "container.cnrm.cloud.google.com/ContainerCluster";
const MASTER: VersionPaths =
    VersionPaths { written: "spec.minMasterVersion", running: "status.masterVersion", is_minimum: true };
const STATE_INTO_SPEC: &str = r#"metadata.annotations["cnrm.cloud.google.com/state-into-spec"]"#;
const RESOURCE_ID: &str = "spec.resourceID";
const INITIAL_COUNT: &str = "spec.initialNodeCount";

const CONTROLLER: Controller = Controller {
    edits: &Edits {
        rolls: &[
            "version",
            "node_config[0].image_type",
            "node_config[0].kubelet_config",
            "node_config[0].linux_node_config",
            "node_config[0].logging_variant",
            "node_config[0].workload_metadata_config",
        ],
        refused: &[
            "cluster_ref",
            "initial_node_count",
            "node_config[0].machine_type",
            "node_config[0].disk_size_gb",
            "node_config[0].disk_type",
            "node_config[0].gvnic",
            "node_config[0].confidential_nodes",
            "node_config[0].ephemeral_storage_config",
            "node_config[0].service_account_ref",
        ],
        ..gke::EDITS
    },
    spec: "spec",
    camel_case: true,
    survives: |object| {
        let policy = object.get(r#"metadata.annotations["cnrm.cloud.google.com/deletion-policy"]"#);
        if policy.text() == Some("abandon") { Some("its deletion policy is `abandon`") } else { None }
    },
    ..Controller::DEFAULT
};

fn read(object: &Resource, reader: &mut Reader) {
    // With `merge` the controller writes to the spec, and its own webhook knows those writes from edits.
    let is_merged = object.origin == Origin::Admission && object.after().get(STATE_INTO_SPEC).text() == Some("merge");
    let pools = if is_merged { vec![declare(object)] } else { compared_pools(object) };
    for mut pool in pools {
        let [before, after] = [object.before(), object.after()].map(|side| side.camel_case().get("spec"));
        LAYOUT.note_lost_zones("spec", before, after, &mut pool);
        MASTER.join_named(&mut pool, object, CLUSTER);
        add(reader, pool);
    }
}

fn compared_pools(object: &Resource) -> Vec<Pool> {
    let mut pools = CONTROLLER.pools(object, |version| vec![declare(version)]);
    for pool in &mut pools {
        // Left out, `resourceID` is the object's name, so writing that out is no edit.
        if let Some(old) = pool.before.as_ref().and_then(|before| before.name.as_deref())
            && let Some(new) = object.after().get(RESOURCE_ID).text()
            && old != new
        {
            let summary = format!("`resourceID` goes from {old} to {new}");
            let certain = !object.after().get(RESOURCE_ID).is_template();
            let edit = EditedAttribute { path: RESOURCE_ID.into(), summary, effect: Effect::Refused, certain };
            pool.record_edits(vec![edit], Default::default);
        }
    }
    pools
}

fn declare(object: &Resource) -> Pool {
    let spec = object.after().camel_case().get("spec");
    let mut pool = declared::pool(&LAYOUT, object, "spec", spec);
    pool.count.exempt = (last_applied(object, &pool.count.path) == Number::Unset).into();
    let shows_writers = declared::shows_writers(object);
    if !shows_writers {
        declared::doubt_writer(&mut pool);
    }
    pool.count.remedy = Remedy::advice(
        "Remove `spec.nodeCount`. Only a pool that does not exist yet can take `spec.initialNodeCount` in its \
         place, and starts empty without it.",
    );
    let initial = object.after().get(INITIAL_COUNT);
    if let Some(after) = &mut pool.after {
        after.count = initial.number().times(after.zones).or(after.count);
    }
    pool.initial_count = Some(CountAttribute {
        configured: initial.is_set(),
        exempt: if shows_writers && last_applied(object, INITIAL_COUNT) == Number::Unset {
            Answer::Yes
        } else {
            Answer::Unknown
        },
        doubt: Some("after a client-side apply, a resize by hand stops Config Connector from reconciling".into()),
        after: initial.number(),
        remedy: Remedy::advice("Remove `spec.initialNodeCount` once the pool exists."),
        ..CountAttribute::unset(INITIAL_COUNT)
    });
    if object.after().get(STATE_INTO_SPEC).text() == Some("merge") {
        let detail = "Config Connector copies the live count into the spec, and enforces it if the \
                      object is exported and applied again";
        let help = "Create pools with:\n\ncnrm.cloud.google.com/state-into-spec: absent";
        let copied = Hazard::new(HazardKind::LateInitialised, STATE_INTO_SPEC, detail, help);
        pool.hazards.push(Hazard { certain: false, ..copied });
    }
    // In an object from a cluster, the controller may have written the version.
    if object.origin == Origin::File {
        let version =
            CountAttribute { configured: spec.get("version").is_set(), ..CountAttribute::unset("spec.version") };
        let help = "Remove `spec.version`, which leaves the nodes as they are.";
        gke::note_pinned_version(&mut pool, spec, &version, help);
    }
    if let Some(hazard) = gke::mixed_limits(spec, &pool) {
        pool.hazards.push(hazard);
    }
    pool
}
