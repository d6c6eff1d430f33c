//! Edits that replace a separate AKS pool only for some values.

use poolguard_sdk::layout::{Edits, LeftOut};
use poolguard_sdk::{Attr, Resource};

const OS: &[&str] = &["os_sku"];

/// These can be set and changed, but AKS cannot unset them.
const NEVER_UNSET: [&[&str]; 2] =
    [&["upgrade_settings[0].drain_timeout_in_minutes"], &["upgrade_settings[0].undrainable_node_behavior"]];

/// A table with the row that replaces the pool, if these two versions have such an edit.
pub fn table(before: Attr, after: Attr) -> Option<Edits> {
    let row = |replaces| Some(Edits { replaces, left_out: LeftOut::Empty, ..Edits::NONE });
    let is_migrated = |os: &str| os.starts_with("Ubuntu") || os.starts_with("AzureLinux");
    if let (Some(old), Some(new)) = (before.get(OS[0]).text(), after.get(OS[0]).text())
        && old != new
        && !(is_migrated(old) && is_migrated(new))
    {
        return row(OS);
    }
    let is_unset = |path: &str| {
        let old = before.get(path);
        old.is_set().is_yes() && old.json() != 0 && after.get(path).is_set().is_no()
    };
    row(NEVER_UNSET.into_iter().find(|paths| is_unset(paths[0]))?)
}

/// Paired source as a plan would show it, if such an edit replaces it.
pub fn predict(resource: &Resource) -> Option<Resource> {
    let predicted = table(resource.before(), resource.after())?.predict(resource, None)?;
    if predicted.action.replaces() { Some(predicted) } else { None }
}
