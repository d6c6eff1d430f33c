//! What keeps Argo CD and Flux from deleting an object that has left their files.

use poolguard_sdk::Attr;

use super::flux;

/// Why the object, as it stood before its removal, is not pruned.
pub fn is_not_pruned(object: Attr) -> Option<&'static str> {
    let options = object.get(r#"metadata.annotations["argocd.argoproj.io/sync-options"]"#).text().unwrap_or_default();
    if options.split(',').any(|option| option.trim() == "Prune=false") {
        return Some("Argo CD's sync options hold `Prune=false`");
    }
    flux::switch(object, "prune", "disabled").map(|_| "Flux's pruning is disabled for it")
}
