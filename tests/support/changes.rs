//! Fixtures for comparing two versions.

use serde_json::{Value, json};

use super::Dir;

pub const NINE_TO_NONE: &str = "9 nodes as configured → 0";

/// A fixed pool, with `replicas` at line 7.
pub fn pool(name: &str, replicas: u32) -> String {
    format!(
        "---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: MachineDeployment\nmetadata:\n  name: {name}\nspec:\n  \
         replicas: {replicas}\n  clusterName: east\n"
    )
}

/// The same pool as a cluster holds it.
pub fn live_pool(name: &str, replicas: u32) -> Value {
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta1",
        "kind": "MachineDeployment",
        "metadata": {"name": name, "namespace": "fleet", "resourceVersion": "1"},
        "spec": {"replicas": replicas, "clusterName": "east"},
        "status": {"replicas": replicas},
    })
}

pub fn dump(pools: &[(&str, u32)]) -> String {
    let items: Vec<_> = pools.iter().map(|(name, replicas)| live_pool(name, *replicas)).collect();
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

/// A fixed EKS node group in Terraform, whose size is the expression `size`.
pub fn node_group(name: &str, size: &str) -> String {
    format!(
        r#"resource "aws_eks_node_group" "{name}" {{
  cluster_name    = "east"
  node_group_name = "{name}"
  scaling_config {{
    min_size     = {size}
    max_size     = {size}
    desired_size = {size}
  }}
}}
"#
    )
}

impl Dir {
    /// Each pool as `INPUT NAME ACTION`, in order. The run must be complete.
    #[track_caller]
    pub fn pools(&self, arguments: &str) -> Vec<String> {
        self.pools_of(&format!("poolguard pools --format json {arguments}"))
    }

    #[track_caller]
    pub fn pools_of(&self, script: &str) -> Vec<String> {
        let listed = self.sh(script).succeeds().json();
        let line = |pool: &Value| {
            let [input, address, action] = ["input", "address", "action"].map(|key| pool[key].as_str().unwrap());
            format!("{input} {} {action}", address.rsplit(['/', '.']).next().unwrap())
        };
        let mut pools: Vec<_> = listed["pools"].as_array().unwrap().iter().map(line).collect();
        pools.sort();
        pools
    }
}
