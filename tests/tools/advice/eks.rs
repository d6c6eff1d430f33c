use serde_json::{Value, json};

use super::Step::{Apply, Edit, Paste, Run};
use super::{Cloud, RUNNING, Situation, State, follow, option};

/// The group runs 7 nodes.
const EKS: Cloud = Cloud {
    case: "plans/eks-desired-size-reverted",
    pool_type: "aws_eks_node_group",
    cluster: "cluster_name",
    source: r#"node_group_name = "workers"
node_role_arn = "arn:aws:iam::111122223333:role/falcon-nodes"
subnet_ids = ["subnet-0a11", "subnet-0b22"]
labels = { tier = "web" }
instance_types = ["t3.medium"]
version = "1.33"
scaling_config {
desired_size = 2
min_size = 2
max_size = 10
}
lifecycle {
ignore_changes = [scaling_config[0].desired_size]
}
"#,
    run,
};

fn run(command: &[&str], group: &mut Value) {
    assert_eq!(option(command, "--region"), group["region"]);
    if command.contains(&"--should-decrement-desired-capacity") {
        let scaling = &mut group["scaling_config"][0];
        scaling["desired_size"] = json!(scaling["desired_size"].as_u64().unwrap() - 1);
    } else {
        assert_eq!(option(command, "--cluster-name"), group["cluster_name"]);
        assert_eq!(option(command, "--nodegroup-name"), group["node_group_name"]);
        let scaling = &mut group["scaling_config"][0];
        let running = scaling["desired_size"].as_u64();
        for setting in option(command, "--scaling-config").split(',') {
            let (name, size) = setting.split_once("Size=").unwrap();
            scaling[format!("{name}_size")] = size.parse().unwrap();
        }
        assert!(scaling["desired_size"].as_u64() >= running, "this takes nodes away undrained: {command:?}");
    }
    let sizes = ["min_size", "desired_size", "max_size"].map(|name| group["scaling_config"][0][name].as_u64());
    assert!(sizes.is_sorted(), "AWS refuses {command:?}");
}

const ENFORCED: (&str, &str) = ("ignore_changes = [scaling_config[0].desired_size]", "");
const NEW_TYPE: (&str, &str) = ("t3.medium", "m6i.large");
const NEW_NAME: (&str, &str) = (r#""workers""#, r#""workers-2""#);
const AT_LIVE_SIZE: (&str, &str) = ("desired_size = 2", "desired_size = 7");

const SITUATIONS: &[Situation] = &[
    Situation { edits: &[ENFORCED], steps: &[("autoscaler-reverted", Paste)], ..RUNNING },
    Situation { edits: &[ENFORCED, AT_LIVE_SIZE], steps: &[("count-not-ignored", Paste)], ..RUNNING },
    Situation { edits: &[("[0].desired_size]", "]")], steps: &[("ignore-too-broad", Paste)], ..RUNNING },
    Situation { edits: &[("min_size = 2", "min_size = 8")], steps: &[("min-above-live", Run(1))], ..RUNNING },
    Situation {
        edits: &[("min_size = 2", "min_size = 12"), ("max_size = 10", "max_size = 20")],
        steps: &[("min-above-live", Run(1))],
        ..RUNNING
    },
    Situation {
        edits: &[ENFORCED, AT_LIVE_SIZE, ("min_size = 2", "min_size = 8")],
        steps: &[(
            "min-above-live",
            Edit("Raise the count to at least 8", &[("desired_size = 7", "desired_size = 8")]),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[("max_size = 10", "max_size = 5")],
        steps: &[("max-below-live", Edit("Keep the maximum at 7", &[("max_size = 5", "max_size = 7")]))],
        ..RUNNING
    },
    Situation { edits: &[("max_size = 10", "max_size = 5")], steps: &[("max-below-live", Run(2))], ..RUNNING },
    Situation {
        edits: &[ENFORCED, ("max_size = 10", "max_size = 2")],
        steps: &[(
            "autoscaling-off-shrinks",
            Edit(
                "Fix the size and both bounds at 7",
                &[AT_LIVE_SIZE, ("min_size = 2", "min_size = 7"), ("max_size = 2", "max_size = 7")],
            ),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[ENFORCED, ("max_size = 10", "max_size = 2")],
        running: &[("/scaling_config/0", r#"{"min_size": 7, "desired_size": 7, "max_size": 7}"#)],
        steps: &[
            ("pool-shrinks", Apply("apply only a lower minimum", &[("/scaling_config/0/min_size", "2")])),
            ("pool-shrinks", Run(5)),
        ],
        ..RUNNING
    },
    Situation {
        edits: &[("min_size = 2", "min_size = 11")],
        steps: &[("invalid-bounds", Edit("Lower the minimum", &[("min_size = 11", "min_size = 2")]))],
        ..RUNNING
    },
    Situation {
        edits: &[("desired_size = 2", "desired_size = 1")],
        state: State::NotCreated,
        steps: &[("invalid-bounds", Edit("Set `desired_size` within", &[("desired_size = 1", "desired_size = 2")]))],
        ..RUNNING
    },
    Situation {
        edits: &[NEW_TYPE],
        steps: &[
            ("replace-destroys-first", Paste),
            ("replace-destroys-first", Edit("under a new `node_group_name`, starting at 7", &[NEW_NAME, AT_LIVE_SIZE])),
        ],
        ..RUNNING
    },
    Situation {
        edits: &[NEW_TYPE, NEW_NAME, ("lifecycle {", "lifecycle {\ncreate_before_destroy = true")],
        steps: &[("replace-capacity-gap", Paste)],
        ..RUNNING
    },
    Situation {
        edits: &[NEW_TYPE, AT_LIVE_SIZE, ("lifecycle {", "lifecycle {\ncreate_before_destroy = true")],
        steps: &[("replace-name-collision", Edit("Give it a new name", &[NEW_NAME]))],
        ..RUNNING
    },
    Situation { state: State::AtAnotherAddress, steps: &[("pool-address-moved", Paste)], ..RUNNING },
    Situation {
        edits: &[("1.33", "1.32")],
        steps: &[("version-downgrade", Edit("ask for 1.33", &[("1.32", "1.33")]))],
        ..RUNNING
    },
    Situation {
        edits: &[("1.33", "1.34"), ("lifecycle {", "update_config {\nmax_unavailable = 7\n}\nlifecycle {")],
        running: &[("/update_config/0/max_unavailable", "7")],
        steps: &[(
            "update-rolls-nodes",
            Edit("in an apply of its own", &[("1.34", "1.33"), ("max_unavailable = 7", "max_unavailable = 1")]),
        )],
        ..RUNNING
    },
    Situation {
        edits: &[("lifecycle {", "launch_template {\nid = \"lt-0a\"\nversion = \"$Latest\"\n}\nlifecycle {")],
        running: &[("/launch_template", r#"[{"id": "lt-0a", "name": "nodes", "version": "3"}]"#)],
        steps: &[("floating-launch-template", Edit("Give the number", &[("$Latest", "3")]))],
        ..RUNNING
    },
    Situation {
        edits: &[("lifecycle {", "taint {\nkey = \"lane\"\neffect = \"NO_EXECUTE\"\n}\nlifecycle {")],
        steps: &[("taint-evicts-pods", Edit("only stops scheduling", &[("NO_EXECUTE", "NO_SCHEDULE")]))],
        ..RUNNING
    },
    Situation {
        edits: &[("lifecycle {", "release_version = \"1.34.1-20251007\"\nlifecycle {")],
        steps: &[("version-skew", Edit("or remove it", &[("release_version = \"1.34.1-20251007\"", "")]))],
        ..RUNNING
    },
];

#[test]
fn every_remedy_works() {
    follow(&EKS, SITUATIONS);
}
