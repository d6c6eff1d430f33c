use std::collections::BTreeMap;

use poolguard_sdk::{Action, Cluster, Finding, Pool, PoolsFinding, Severity};

use super::wording::{nodes_before, replacement_cause};
use super::{Context, Rule, initial_count_replace};

pub const RULE: Rule = Rule::across_pools("cluster-replace", Severity::Error, check)
    .one_off()
    .replaces_pool_rules()
    .caused_by(&["initial-count-replace"], initial_count_replace::is_only_cause)
    .summary("A cluster is replaced, and its pools go with it.")
    .docs(
        r#"A pool that refers to its cluster by name shows as unchanged in the plan, and is destroyed all the
same. The message names the cause and the pools.

Revert the change that forces this, or build the new cluster at another address and move the
workloads first."#,
    );

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    // Both by the cluster's resource id. A pool with a change of its own is lost too, but keeps its findings.
    let mut lost = BTreeMap::<u32, Vec<String>>::new();
    let mut covered = BTreeMap::<u32, Vec<&Pool>>::new();
    for pool in &context.inventory.pools {
        let is_replaced_inline = !pool.path.is_empty() && pool.action.replaces();
        if is_replaced_inline {
            covered.entry(pool.resource_id).or_default().push(pool);
        }
        if let Some(cluster) = context.cluster_of(pool)
            && cluster.action.replaces()
        {
            lost.entry(cluster.resource_id).or_default().push(describe(pool));
            if !is_replaced_inline && (pool.action == Action::NoOp || pool.resource_id == cluster.resource_id) {
                covered.entry(cluster.resource_id).or_default().push(pool);
            }
        }
    }
    let mut findings = Vec::new();
    for cluster in &context.inventory.clusters {
        if cluster.action.replaces() {
            let finding = report(cluster, lost.remove(&cluster.resource_id).unwrap_or_default());
            findings.push(PoolsFinding { finding, pools: covered.remove(&cluster.resource_id).unwrap_or_default() });
        }
    }
    findings
}

fn describe(pool: &Pool) -> String {
    format!("`{}` ({})", pool.name().unwrap_or(&pool.address), nodes_before(pool))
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
