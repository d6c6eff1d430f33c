use poolguard_sdk::{Finding, HazardKind, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("update-rolls-nodes", Severity::Note, check)
    .one_off()
    .replaced_by(&["version-downgrade"])
    .summary("An in-place update recycles every node.")
    .docs(
        r#"The plan says "update", and every pod on the pool is restarted elsewhere.

| Provider | Attributes |
|---|---|
| EKS | `version`, `release_version`, `launch_template[0].version` |
| GKE | `version`, the machine type, the disk type or size, the image type |
| AKS | `orchestrator_version`, and anything that rotates the pool |
| Linode | an inline pool's `type` or `disk_encryption` |"#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    pool.hazard(HazardKind::RollsNodes)?;
    let consequence = format!(", so the update recycles {}", wording::nodes(pool, pool.live()));
    wording::hazard(pool, HazardKind::RollsNodes, &consequence)
}
