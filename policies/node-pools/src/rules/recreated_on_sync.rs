use poolguard_sdk::{ConcernKind, Finding, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("recreated-on-sync", Severity::Warning, check)
    .summary("A pool's object is deleted and made again when it is applied or edited.")
    .docs(
        r#"Deleting the object deletes the pool and its nodes, although the same object is back a moment later.

| Tool | Setting | Severity |
|---|---|---|
| Helm | `helm.sh/hook` with `pre-upgrade` or `post-upgrade` | error, since it needs no edit |
| Argo CD | `Force=true,Replace=true` in the sync options of the object or its Application | warning |
| Flux | `kustomize.toolkit.fluxcd.io/force: enabled` on the object, or `spec.force` on its Kustomization | warning |
| Terraform | `force_new` on `kubectl_manifest` | warning |

An object whose controller is told to keep the pool is not reported.

An object's Application or Kustomization is the one that its tracking annotation or Flux's label names.
Without those, every one in the run must have the setting, and `spec.force` is reported only for an edit."#,
    );

const CONSEQUENCE: &str = ", and its nodes go with it";

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if let Some(finding) = wording::concern(pool, ConcernKind::RecreatedAlways, CONSEQUENCE) {
        return Some(finding.severity(Severity::Error));
    }
    wording::concern(pool, ConcernKind::RecreatedOnEdit, CONSEQUENCE)
}
