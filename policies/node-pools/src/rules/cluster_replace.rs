use std::collections::BTreeMap;

use poolguard_sdk::{Cluster, Finding, Pool, Severity};

use super::wording::{nodes, replacement_cause};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_inputs("cluster-replace", Severity::Error, &[], check)
    .one_off()
    .summary("A cluster is replaced, and its pools go with it.")
    .docs(
        r#"A pool that refers to its cluster by name shows as unchanged in the plan, and is destroyed all the
same. The message names the cause and the pools.

Revert the change that forces this, or build the new cluster at another address and move the
workloads first."#,
    );

fn check(context: &Context) -> Vec<Finding> {
    let mut pools = BTreeMap::<u32, Vec<String>>::new();
    for pool in &context.inventory.pools {
        if let Some(cluster) = context.cluster_of(pool)
            && cluster.action.replaces()
        {
            pools.entry(cluster.resource_id).or_default().push(describe(pool));
        }
    }
    let replaced = context.inventory.clusters.iter().filter(|cluster| cluster.action.replaces());
    replaced.map(|cluster| report(cluster, pools.remove(&cluster.resource_id).unwrap_or_default())).collect()
}

fn describe(pool: &Pool) -> String {
    format!("`{}` ({})", pool.name().unwrap_or(&pool.address), nodes(pool, pool.live()))
}

fn report(cluster: &Cluster, mut pools: Vec<String>) -> Finding {
    let cause = replacement_cause(&cluster.replace_paths, cluster.reason.as_deref());
    let mut message = format!("the cluster is replaced because {cause}");
    if !pools.is_empty() {
        pools.sort();
        message += &format!(", and takes with it {}", pools.join(", "));
    }
    if cluster.protected {
        message += "; its deletion protection will fail the apply";
    }
    Finding::new(cluster.resource_id, message)
        .at(cluster.replace_paths.first().map_or("", String::as_str))
        .help("Revert that change, or build the new cluster at another address and move the workloads first.")
}
