//! What Flux is told about an object, on the object itself or on its Kustomization.

use poolguard_sdk::{Action, Attr, Origin, Resource, path};

use super::applier;

pub const KUSTOMIZATION: &str = "kustomize.toolkit.fluxcd.io/Kustomization";

/// Where `object` gives one of Flux's switches this value. It may be an annotation or a label.
pub fn switch(object: Attr, name: &str, value: &str) -> Option<String> {
    let key = format!("kustomize.toolkit.fluxcd.io/{name}");
    for place in ["metadata.annotations", "metadata.labels"] {
        let mut entries = object.get(place).entries();
        if entries.any(|(own, entry)| own == key && entry.text().is_some_and(|text| text.eq_ignore_ascii_case(value))) {
            return Some(path::join(place, &path::key(&key)));
        }
    }
    None
}

/// Whether Flux leaves the object as it is once it exists.
pub fn applies_once(object: Attr) -> bool {
    switch(object, "ssa", "IfNotPresent").is_some() || switch(object, "ssa", "Ignore").is_some()
}

/// Whether the edits of this file never reach the cluster.
pub fn keeps_edits_out(object: &Resource) -> bool {
    object.origin == Origin::File && !object.is_held() && applies_once(object.before()) && applies_once(object.after())
}

/// The Kustomization whose `spec.force` holds for `object`.
pub fn forced_by(object: &Resource) -> Option<Resource> {
    let name = kustomization_name(object);
    // Without a name every Kustomization is read, which is too slow to do for every pool.
    if name.is_none() && (object.action != Action::Update || object.earlier().json() == object.after().json()) {
        return None;
    }
    applier::with_setting(object, KUSTOMIZATION, name, |own| own.after().get("spec.force").flag().is_yes())
}

/// Whether the Kustomization of a removed object does not prune, before the change or after it.
pub fn never_prunes(object: &Resource) -> bool {
    let never_prunes = |own: &Resource| {
        let mut versions = [own.before(), own.after()].into_iter().filter(|version| version.is_set().is_yes());
        versions.all(|version| version.get("spec.prune").json() == false)
    };
    applier::with_setting(object, KUSTOMIZATION, kustomization_name(object), never_prunes).is_some()
}

/// Flux adds this label to what it applies, and so does `flux build`.
fn kustomization_name(object: &Resource) -> Option<&str> {
    const LABEL: &str = r#"metadata.labels["kustomize.toolkit.fluxcd.io/name"]"#;
    [object.after(), object.live(), object.before()].into_iter().find_map(|version| version.get(LABEL).text())
}
