use poolguard_sdk::{CountAttribute, Finding, PoolsFinding, Severity, path};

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
    for cluster in &context.inventory.clusters {
        if let Some(count) = &cluster.initial_count
            && count.forces_replacement
        {
            let finding = Finding::new(cluster.resource_id, message(count, "cluster"));
            let finding = finding.at(&count.path).remedy(&unpin_initial(count));
            findings.push(PoolsFinding { finding, pools: Vec::new() });
        }
    }
    findings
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
