use poolguard_sdk::{ConcernKind, Finding, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("recreated-on-sync", Severity::Warning, check)
    .summary("A pool's object is deleted and made again when it is applied or edited.")
    .docs(
        r#"Deleting the object deletes the pool and its nodes, although the same object is back a moment later.

| Tool | Setting | Severity |
|---|---|---|
| Helm | `helm.sh/hook` with `pre-upgrade` or `post-upgrade` | error, since it needs no edit |
| Argo CD | `Force=true,Replace=true` in the object's sync options | warning |
| Flux | `kustomize.toolkit.fluxcd.io/force: enabled` on the object | warning |
| Terraform | `force_new` on `kubectl_manifest` | warning |

An object whose controller is told to keep the pool is not reported."#,
    );

const CONSEQUENCE: &str = ", and its nodes go with it";

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if let Some(finding) = wording::concern(pool, ConcernKind::RecreatedAlways, CONSEQUENCE) {
        return Some(finding.severity(Severity::Error));
    }
    wording::concern(pool, ConcernKind::RecreatedOnEdit, CONSEQUENCE)
}
