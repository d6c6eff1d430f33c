use poolguard_sdk::{Finding, Pool, Severity, path};

use super::facts::unpin_initial;
use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("initial-count-not-ignored", Severity::Warning, check)
    .replaced_by(&["initial-count-replace"])
    .summary("A GKE pool sets its initial count, and nothing exempts it.")
    .docs(
        r#"After one resize in the console or with `gcloud`, the unchanged configuration plans a replacement.
Ignore the attribute in Terraform, or move it to `initProvider` in Crossplane, whose GCP provider
stops enforcing it in v1.8.0. On Config Connector this is a note.

The cluster's own `initial_node_count`, which sizes a default pool that is then removed, is fine."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    let count = pool.initial_count.as_ref()?;
    if pool.after.is_none() || count.configured.is_no() || count.exempt.is_yes() {
        return None;
    }
    if !count.configured.is_yes() || !count.exempt.is_no() {
        return Some(wording::undecided(pool, count));
    }
    let consequence = match (pool.is_terraform(), pool.path.is_empty()) {
        (true, true) => "replace the pool",
        (true, false) => "replace the cluster",
        _ => "stop it from reconciling",
    };
    let caveat = count.doubt.as_ref().map_or(String::new(), |doubt| format!("; {doubt}"));
    let message = format!("`{}` is enforced, so a resize by hand will {consequence}{caveat}", path::leaf(&count.path));
    Some(pool.finding(message).at(&count.path).remedy(&unpin_initial(count)))
}
