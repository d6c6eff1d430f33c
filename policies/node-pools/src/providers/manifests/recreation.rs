//! What has Helm, Argo CD or Flux delete an object and make it again.

use poolguard_sdk::{Concern, ConcernKind, Resource, path};

use super::{argo_cd, flux};

pub fn is_recreated(object: &Resource) -> Option<Concern> {
    let root = object.after();
    let annotation = |key: &str| path::join("metadata.annotations", &path::key(key));
    let holds = |path: &str, word: &str| {
        root.get(path).text().is_some_and(|list| list.split(',').any(|item| item.trim().eq_ignore_ascii_case(word)))
    };
    let hook = annotation("helm.sh/hook");
    // With no other policy, Helm deletes a hook before it makes it again.
    let is_kept = root.get(&annotation("helm.sh/hook-delete-policy")).text() == Some("hook-failed");
    if (holds(&hook, "pre-upgrade") || holds(&hook, "post-upgrade")) && !is_kept {
        let detail = "`helm.sh/hook` has every upgrade delete the pool and make it again";
        let help = "Make it an ordinary resource of the chart. So that Helm adopts the running object, first give that \
                    the label `app.kubernetes.io/managed-by: Helm` and the annotations `meta.helm.sh/release-name` \
                    and `meta.helm.sh/release-namespace`. Then remove the hook annotations.";
        return Some(Concern::new(ConcernKind::RecreatedAlways, hook, detail, help));
    }
    let options = annotation("argocd.argoproj.io/sync-options");
    let is_opted_out = holds(&options, "Force=false") || holds(&options, "Replace=false");
    let forced = if holds(&options, "Force=true") && holds(&options, "Replace=true") {
        Some(options)
    } else if is_opted_out {
        None
    } else {
        argo_cd::replaced_by(object).map(|application| application.path_from_outside(argo_cd::SYNC_OPTIONS))
    };
    if let Some(path) = forced {
        let detail = "`Force=true,Replace=true` has Argo CD delete the pool and make it again when it syncs";
        return Some(Concern::new(ConcernKind::RecreatedOnEdit, path, detail, "Remove both options."));
    }
    let force = flux::switch(root, "force", "enabled")
        .or_else(|| Some(flux::forced_by(object)?.path_from_outside("spec.force")))?;
    let detail = "`force` has Flux answer an edit of an immutable field by deleting the pool and making it again";
    Some(Concern::new(ConcernKind::RecreatedOnEdit, force, detail, "Remove it, so that such an edit fails."))
}
