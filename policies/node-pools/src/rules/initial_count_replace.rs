use poolguard_sdk::{CountAttribute, Finding, Remedy, Severity, path};

use super::{Context, Rule};

pub const RULE: Rule = Rule::for_inputs("initial-count-replace", Severity::Error, &[], check)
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

fn check(context: &Context) -> Vec<Finding> {
    let pools = context.inventory.pools.iter().filter_map(|pool| {
        let replaced = if pool.path.is_empty() { "pool" } else { "cluster" };
        report(pool.initial_count.as_ref()?, replaced, |message| pool.finding(message))
    });
    let clusters = context.inventory.clusters.iter().filter_map(|cluster| {
        report(cluster.initial_count.as_ref()?, "cluster", |message| Finding::new(cluster.resource_id, message))
    });
    pools.chain(clusters).collect()
}

fn report(count: &CountAttribute, replaced: &str, finding: impl Fn(String) -> Finding) -> Option<Finding> {
    if !count.forces_replacement {
        return None;
    }
    let CountAttribute { stored, before, after, .. } = count;
    let name = path::leaf(&count.path);
    let is_drift = count.drifted() && stored == after;
    let cause = match count.drifted() {
        true if is_drift => {
            format!("`{name}` drifted from {stored} to {before} outside Terraform, and putting it back")
        }
        true => format!("`{name}` drifted from {stored} to {before} and is edited to {after}, which"),
        false => format!("an edit of `{name}` from {before} to {after}, or drift that an earlier refresh stored,"),
    };
    let remedy = if is_drift { count.remedy.clone() } else { Remedy::advice(&count.remedy.help) };
    Some(finding(format!("{cause} replaces the {replaced}")).at(&count.path).remedy(&remedy))
}
