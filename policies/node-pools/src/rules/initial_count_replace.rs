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
    let mut findings = Vec::new();
    for pool in &context.inventory.pools {
        if let Some(count) = &pool.initial_count
            && count.forces_replacement
        {
            let replaced = if pool.path.is_empty() { "pool" } else { "cluster" };
            findings.push(pool.finding(message(count, replaced)).at(&count.path).remedy(&remedy(count)));
        }
    }
    for cluster in &context.inventory.clusters {
        if let Some(count) = &cluster.initial_count
            && count.forces_replacement
        {
            let finding = Finding::new(cluster.resource_id, message(count, "cluster"));
            findings.push(finding.at(&count.path).remedy(&remedy(count)));
        }
    }
    findings
}

/// Whether the count was changed outside Terraform, and the configuration was not.
fn is_drift_alone(count: &CountAttribute) -> bool {
    count.drifted() && count.stored == count.after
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

/// Ignoring the count would swallow an edit of it, so then there is only advice.
fn remedy(count: &CountAttribute) -> Remedy {
    if is_drift_alone(count) { count.remedy.clone() } else { Remedy::advice(&count.remedy.help) }
}
