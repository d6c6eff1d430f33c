use serde_json::Value;

use super::Step::{Edit, Paste, Run};
use super::{Cloud, RUNNING, Situation, State, follow, option};

/// The pool runs 2 nodes in each of 3 zones.
const GKE: Cloud = Cloud {
    case: "plans/report-002-node-count-variant",
    pool_type: "google_container_node_pool",
    cluster: "cluster",
    source: r#"name = "quarry-general"
location = "us-west1"
initial_node_count = 1
autoscaling {
min_node_count = 1
max_node_count = 3
}
node_config {
machine_type = "e2-standard-2"
}
lifecycle {
ignore_changes = [initial_node_count]
}
"#,
    run,
};

fn run(command: &[&str], pool: &mut Value) {
    assert_eq!(option(command, "resize"), pool["cluster"]);
    assert_eq!(option(command, "--project"), pool["project"]);
    assert_eq!(option(command, "--location"), pool["location"]);
    assert_eq!(option(command, "--node-pool"), pool["name"]);
    // A resize sets the size of each zone, and rewrites the initial count.
    let size: Value = option(command, "--num-nodes").parse().unwrap();
    assert_eq!(size, 3);
    (pool["node_count"], pool["initial_node_count"]) = (size.clone(), size);
}

const ENFORCED: (&str, &str) = ("ignore_changes = [initial_node_count]", "");
const PINNED: (&str, &str) = ("initial_node_count = 1", "node_count = 1");
const AT_LIVE_SIZE: (&str, &str) = ("initial_node_count = 1", "initial_node_count = 2");
const VERSION: (&str, &str) = ("location", "version = \"1.33.5-gke.1201000\"\nlocation");
const SPOT: (&str, &str) = ("node_config {", "node_config {\nspot = true");
const NEW_NAME: (&str, &str) = ("quarry-general", "quarry-spot");
const CREATE_FIRST: (&str, &str) = ("lifecycle {", "lifecycle {\ncreate_before_destroy = true");

const SITUATIONS: &[Situation] = &[
    Situation { edits: &[ENFORCED, PINNED], steps: &[("autoscaler-reverted", Paste)], ..RUNNING },
    Situation {
        edits: &[ENFORCED, PINNED],
        steps: &[(
            "autoscaler-reverted",
            Edit(
                "drop `node_count`, set `initial_node_count`, and ignore that",
                &[
                    ("\nnode_count", "\ninitial_node_count"),
                    ("lifecycle {", "lifecycle {\nignore_changes = [initial_node_count]"),
                ],
            ),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[ENFORCED, ("initial_node_count = 1", "node_count = 2")],
        steps: &[("count-not-ignored", Paste)],
        ..RUNNING
    },
    Situation { edits: &[ENFORCED], steps: &[("initial-count-replace", Paste)], ..RUNNING },
    Situation { edits: &[ENFORCED, AT_LIVE_SIZE], steps: &[("initial-count-not-ignored", Paste)], ..RUNNING },
    Situation { edits: &[("[initial_node_count]", "all")], steps: &[("ignore-too-broad", Paste)], ..RUNNING },
    Situation {
        edits: &[("min_node_count = 1", "min_node_count = 3"), ("max_node_count = 3", "max_node_count = 5")],
        steps: &[("min-above-live", Run(1))],
        ..RUNNING
    },
    Situation {
        edits: &[("max_node_count = 3", "max_node_count = 1")],
        steps: &[(
            "max-below-live",
            Edit("Keep the maximum at 2 per zone (6 in all)", &[("max_node_count = 1", "max_node_count = 2")]),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[ENFORCED, PINNED, ("autoscaling {\nmin_node_count = 1\nmax_node_count = 3\n}", "")],
        steps: &[(
            "autoscaling-off-shrinks",
            Edit("Fix the size at 2 per zone (6 in all)", &[("node_count = 1", "node_count = 2")]),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[("min_node_count = 1", "min_node_count = 4")],
        steps: &[("invalid-bounds", Edit("raise the maximum", &[("max_node_count = 3", "max_node_count = 4")]))],
        ..RUNNING
    },
    Situation {
        edits: &[SPOT],
        steps: &[
            ("replace-destroys-first", Paste),
            ("replace-destroys-first", Edit("under a new `name`, starting at 2 per zone", &[NEW_NAME, AT_LIVE_SIZE])),
        ],
        ..RUNNING
    },
    Situation { edits: &[SPOT, NEW_NAME, CREATE_FIRST], steps: &[("replace-capacity-gap", Paste)], ..RUNNING },
    Situation {
        edits: &[SPOT, NEW_NAME, CREATE_FIRST, ENFORCED, ("initial_node_count = 1", "")],
        steps: &[
            ("replace-capacity-gap", Paste),
            (
                "replace-capacity-gap",
                Edit(
                    "list it in `ignore_changes`",
                    &[("lifecycle {", "lifecycle {\nignore_changes = [initial_node_count]")],
                ),
            ),
        ],
        ..RUNNING
    },
    Situation {
        edits: &[SPOT, AT_LIVE_SIZE, CREATE_FIRST],
        steps: &[("replace-name-collision", Edit("Give it a new name", &[NEW_NAME]))],
        ..RUNNING
    },
    Situation { state: State::AtAnotherAddress, steps: &[("pool-address-moved", Paste)], ..RUNNING },
    Situation {
        edits: &[("location", "version = \"1.32.9-gke.1000\"\nlocation")],
        steps: &[("version-downgrade", Edit("leave the version out", &[("version = \"1.32.9-gke.1000\"", "")]))],
        ..RUNNING
    },
    Situation {
        edits: &[ENFORCED, ("location", "node_count = 1\nlocation")],
        state: State::NotCreated,
        steps: &[(
            "apply-will-fail",
            Edit(
                "remove `node_count` and list `initial_node_count` in `ignore_changes`",
                &[("\nnode_count = 1", ""), ("lifecycle {", "lifecycle {\nignore_changes = [initial_node_count]")],
            ),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[("autoscaling {", "autoscaling {\ntotal_max_node_count = 9")],
        steps: &[("apply-will-fail", Edit("Keep one pair", &[("total_max_node_count = 9", "")]))],
        ..RUNNING
    },
    Situation {
        edits: &[VERSION],
        steps: &[("version-fights-auto-upgrade", Edit("Remove `version`", &[(VERSION.1, VERSION.0)]))],
        ..RUNNING
    },
    Situation {
        edits: &[VERSION],
        steps: &[(
            "version-fights-auto-upgrade",
            Edit("list it in `ignore_changes`", &[("[initial_node_count]", "[initial_node_count, version]")]),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[(
            "node_config {",
            "node_config {\ntaint {\nkey = \"lane\"\nvalue = \"a\"\neffect = \"NO_EXECUTE\"\n}",
        )],
        steps: &[("taint-evicts-pods", Edit("only stops scheduling", &[("NO_EXECUTE", "NO_SCHEDULE")]))],
        ..RUNNING
    },
];

#[test]
fn every_remedy_works() {
    follow(&GKE, SITUATIONS);
}
