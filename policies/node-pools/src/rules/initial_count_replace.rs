use std::collections::BTreeMap;

use poolguard_sdk::{CountAttribute, Finding, Pool, PoolsFinding, Severity, path};

use super::facts::{is_drift_alone, unpin_initial};
use super::{Context, Rule};

pub const RULE: Rule = Rule::across_pools("initial-count-replace", Severity::Error, check)
    .one_off()
    .summary("`initial_node_count` forces a replacement.")
    .docs(
        r#"GKE overwrites `initial_node_count` whenever the pool is resized by hand, and any difference in it
replaces the pool. For an inline pool it replaces the whole cluster. The message says whether drift
or an edit caused it.

```hcl
lifecycle {
  ignore_changes = [initial_node_count]
}
```"#,
    );

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    let mut findings = Vec::new();
    for pool in &context.inventory.pools {
        if let Some(count) = &pool.initial_count
            && count.forces_replacement
        {
            let replaced = if pool.path.is_empty() { "pool" } else { "cluster" };
            let finding = pool.finding(message(count, replaced)).at(&count.path).remedy(&unpin_initial(count));
            findings.push(PoolsFinding { finding, pools: vec![pool] });
        }
    }
    let mut lost = None;
    for cluster in &context.inventory.clusters {
        if let Some(count) = &cluster.initial_count
            && count.forces_replacement
        {
            let finding = Finding::new(cluster.resource_id, message(count, "cluster"));
            let finding = finding.at(&count.path).remedy(&unpin_initial(count));
            let pools = lost.get_or_insert_with(|| pools_by_cluster(context)).remove(&cluster.resource_id);
            findings.push(PoolsFinding { finding, pools: pools.unwrap_or_default() });
        }
    }
    findings
}

fn pools_by_cluster<'a>(context: &Context<'a>) -> BTreeMap<u32, Vec<&'a Pool>> {
    let mut pools = BTreeMap::<_, Vec<_>>::new();
    for pool in &context.inventory.pools {
        if let Some(cluster) = context.cluster_of(pool) {
            pools.entry(cluster.resource_id).or_default().push(pool);
        }
    }
    pools
}

/// Whether nothing but one initial count replaces the pool or its cluster, so that this rule's help keeps it running.
pub fn is_only_cause(pool: &Pool, context: &Context, _: &str) -> bool {
    let is_only = |count: &Option<CountAttribute>, paths: &[String], reason: &Option<String>| {
        let is_asked_for = reason.as_deref().is_some_and(|reason| reason != "replace_because_cannot_update");
        !is_asked_for && count.as_ref().is_some_and(|count| paths == std::slice::from_ref(&count.path))
    };
    let Some(cluster) = context.cluster_of(pool).filter(|cluster| cluster.action.replaces()) else {
        return is_only(&pool.initial_count, &pool.replace_paths, &pool.reason);
    };
    let is_inline = pool.resource_id == cluster.resource_id;
    let is_only_for_cluster = |count| is_only(count, &cluster.replace_paths, &cluster.reason);
    (is_inline || !pool.action.replaces()) && is_only_for_cluster(&cluster.initial_count)
        || is_inline && is_only_for_cluster(&pool.initial_count)
}

fn message(count: &CountAttribute, replaced: &str) -> String {
    let CountAttribute { stored, before, after, .. } = count;
    let name = path::leaf(&count.path);
    let cause = if is_drift_alone(count) {
        format!("`{name}` drifted from {stored} to {before} outside Terraform, and putting it back")
    } else if count.drifted() {
        format!("`{name}` drifted from {stored} to {before} and is edited to {after}, which")
    } else {
        format!("an edit of `{name}` from {before} to {after}, or drift that an earlier refresh stored,")
    };
    format!("{cause} replaces the {replaced}")
}
