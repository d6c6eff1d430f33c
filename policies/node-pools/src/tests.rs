//! Which findings come with an edit for `poolguard fix`. The cases cannot show that.

use poolguard_sdk::{Action, Answer, Finding, Inventory, Number, Pool, Reader, Value, json, testing};

use crate::settings::Settings;
use crate::{providers, rules};

fn read(manifest: Value) -> Pool {
    let object = testing::resource("holder", &Value::Null).embedded(manifest).unwrap();
    let provider = providers::ALL.iter().find(|provider| provider.claims(&object)).unwrap();
    let mut found = Inventory::EMPTY;
    (provider.read)(&object, &mut Reader { settings: &Settings::default(), siblings: &[], found: &mut found });
    found.pools.remove(0)
}

/// Whether `rule`, which must fire on the pool, offers an edit.
fn is_fixed(rule: &str, pool: Pool) -> bool {
    let findings = rules::ALL.iter().flat_map(|rule| rule.check_pool(pool.clone(), &Settings::default()));
    let findings: Vec<Finding> = findings.collect();
    let finding = findings.iter().find(|finding| finding.rule == rule).expect("the rule fires");
    !finding.fix.is_empty()
}

/// An autoscaled pool of each controller that `fix` edits. `live` is null for one with no status.
fn manifests(count: &Value, live: &Value) -> [Value; 4] {
    let scaling = |count| json!({"scalingConfig": {"desiredSize": count, "minSize": 1, "maxSize": 9}});
    let gke = |count| json!({"nodeCount": count, "autoscaling": {"minNodeCount": 1, "maxNodeCount": 9}});
    let annotations = json!({
        "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size": "1",
        "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size": "9",
    });
    [
        json!({"apiVersion": "eks.aws.upbound.io/v1beta2", "kind": "NodeGroup",
            "spec": {"forProvider": scaling(count)}, "status": {"atProvider": scaling(live)}}),
        json!({"apiVersion": "container.gcp.upbound.io/v1beta2", "kind": "NodePool",
            "spec": {"forProvider": gke(count)}, "status": {"atProvider": gke(live)}}),
        json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "MachineDeployment",
            "metadata": {"annotations": annotations}, "spec": {"replicas": count}, "status": {"replicas": live}}),
        json!({"apiVersion": "eks.services.k8s.aws/v1alpha1", "kind": "Nodegroup",
            "spec": scaling(count), "status": {"desiredSize": live}}),
    ]
}

#[test]
fn a_manifests_count_is_unpinned_only_below_the_live_one() {
    for (count, expected) in [(2, true), (8, false)] {
        for manifest in manifests(&json!(count), &json!(5)) {
            for rule in ["autoscaler-reverted", "count-not-ignored"] {
                assert_eq!(is_fixed(rule, read(manifest.clone())), expected, "{rule}: {manifest}");
            }
        }
    }
}

#[test]
fn a_plans_count_is_unpinned_only_where_drift_explains_the_change() {
    let (none, known) = (Number::Unset, Number::Known);
    for (stored, planned, expected) in
        [(known(2), 2, true), (known(8), 8, true), (none, 2, false), (none, 8, false), (known(3), 2, false)]
    {
        let mut pool = testing::pool("prod", 1, 9);
        pool.action = Action::Update;
        pool.before = pool.after.clone();
        pool.before.as_mut().unwrap().count = known(5);
        pool.after.as_mut().unwrap().count = known(planned);
        (pool.count.stored, pool.count.before, pool.count.after) = (stored, known(5), known(planned));
        pool.count.changes = Answer::Yes;
        assert_eq!(is_fixed("autoscaler-reverted", pool), expected, "stored {stored}, planned {planned}");
    }
}

#[test]
fn a_count_that_is_no_plain_number_is_never_moved_or_removed() {
    for (count, expected) in
        [(json!(3), true), (json!("${DESIRED}"), false), (json!("$DESIRED"), false), (json!("(sensitive)"), false)]
    {
        let [eks, gke, cluster_api, _] = manifests(&count, &Value::Null);
        for manifest in [eks, gke, cluster_api] {
            assert_eq!(is_fixed("count-not-ignored", read(manifest.clone())), expected, "{manifest}");
        }
    }
}

#[test]
fn no_edit_overrides_a_placeholder_in_another_field() {
    let [_, mut gke, _, mut ack] = manifests(&json!(3), &Value::Null);
    gke["spec"]["deletionPolicy"] = json!("${DELETION}");
    ack["metadata"] = json!({"annotations": {"eks.services.k8s.aws/desired-size-managed-by": "${OWNER}"}});
    assert!(!is_fixed("count-not-ignored", read(gke)));
    assert!(!is_fixed("count-not-ignored", read(ack)));
}
