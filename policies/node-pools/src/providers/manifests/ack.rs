use poolguard_sdk::layout::{Edits, Layout};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{Drain, Edit, HazardKind, Pool, Remedy, Resource, json};

use super::declared;
use super::paired::Controller;
use crate::providers::control_plane::VersionPaths;
use crate::providers::terraform::eks;
use crate::providers::{Provider, Reader, add, node_template_tags};

pub const PROVIDER: Provider = Provider {
    name: "ACK",
    types: &["eks.services.k8s.aws/Nodegroup"],
    summary: "Enforces `desiredSize` unless an annotation hands it to the autoscaler.",
    read,
};

const LAYOUT: Layout = Layout { name: &["name"], ..eks::LAYOUT };
pub const CLUSTER: &str = "eks.services.k8s.aws/Cluster";
const CLUSTER_VERSION: VersionPaths = VersionPaths { written: "spec.version", running: "", is_minimum: false };
const MANAGED_BY: &str = "eks.services.k8s.aws/desired-size-managed-by";
const FORCED: &str = r#"metadata.annotations["eks.services.k8s.aws/force-update-version"]"#;
const AUTOSCALER: &str = "external-autoscaler";

const CONTROLLER: Controller = Controller {
    edits: &Edits {
        rolls: &["version", "release_version", "launch_template"],
        refused: &[
            "name",
            "cluster_name",
            "node_role",
            "subnets",
            "instance_types",
            "ami_type",
            "disk_size",
            "remote_access",
        ],
        never_sent: &["capacity_type"],
        taints: "taints",
        replaces: &[],
        ..eks::EDITS
    },
    spec: "spec",
    camel_case: true,
    survives: |object| {
        let policy = object.get(r#"metadata.annotations["services.k8s.aws/deletion-policy"]"#);
        if policy.text() == Some("retain") { Some("its deletion policy is `retain`") } else { None }
    },
    ..Controller::DEFAULT
};

fn read(object: &Resource, reader: &mut Reader) {
    for mut pool in CONTROLLER.pools(object, |version| vec![declare(version)]) {
        if pool.hazard(HazardKind::RollsNodes).is_some() && object.after().get(FORCED).text() == Some("true") {
            pool.update_details(|details| details.roll.get_or_insert_default().drain = Drain::Forced);
        }
        let spec = object.after().camel_case().get("spec");
        CLUSTER_VERSION.join_named(&mut pool, object, CLUSTER);
        eks::note_release_mismatch(&mut pool, "spec", spec, |path| spec.get(path).is_set().is_yes());
        node_template_tags::check_managed_group(&mut pool, object, spec, CONTROLLER.edits.taints);
        add(reader, pool);
    }
}

fn declare(object: &Resource) -> Pool {
    let annotation = format!("metadata.annotations[\"{MANAGED_BY}\"]");
    let mut pool = declared::pool(&LAYOUT, object, "spec", object.after().camel_case().get("spec"));
    pool.update_profile(Moment::After, |profile| {
        if object.after().get(FORCED).text() == Some("true") {
            profile.drain.on_roll = Drain::Forced.into();
        }
    });
    let owner = object.after().get(&annotation);
    pool.count.exempt = (owner.text() == Some(AUTOSCALER)).into();
    pool.count.remedy = Remedy {
        help: format!(
            "Keep `desiredSize`, which EKS needs on create, and add:\n\n\
             metadata:\n  annotations:\n    {MANAGED_BY}: {AUTOSCALER}"
        ),
        fix: vec![Edit::set(annotation, &json!(AUTOSCALER))],
    };
    if owner.is_unknown() || owner.is_template() {
        pool.count.remedy.fix.clear();
    }
    declared::compare_count(&mut pool, object.after().get("status.desiredSize").number());
    pool
}
