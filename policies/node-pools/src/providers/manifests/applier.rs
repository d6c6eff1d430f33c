//! The Argo CD Application or Flux Kustomization that applies an object.

use poolguard_sdk::{Origin, Resource};

/// The resource of type `kind` that applies `object`, if it has a setting.
///
/// A policy sees no file paths. So where the object does not give its applier's `name`, every one
/// in the run must have the setting.
pub fn with_setting(
    object: &Resource,
    kind: &str,
    name: Option<&str>,
    has_setting: impl Fn(&Resource) -> bool,
) -> Option<Resource> {
    if object.is_held() || object.origin == Origin::Admission {
        return None;
    }
    let mut candidates = object.rings(kind, name.map(|name| ("metadata.name", name))).flatten();
    let nearest = candidates.next()?;
    if has_setting(&nearest) && candidates.all(|other| has_setting(&other)) { Some(nearest) } else { None }
}
