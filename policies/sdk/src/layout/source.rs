//! Works out, from two versions of Terraform source, what a plan would show.

use serde_json::Value;

use super::{Edits, Versions};
use crate::{Action, Attr, Effect, Origin, Resource, path};

impl Resource {
    /// Whether this is Terraform source that has an earlier version.
    pub fn is_paired_source(&self) -> bool {
        self.origin == Origin::File && !self.kind.contains('/') && self.before().is_set().is_yes()
    }
}

impl Edits {
    /// For paired source, the resource as a plan would show it: unchanged, replaced, or updated in all that
    /// `ignore_changes` does not cover. `inline` names a cluster's list of pools, and gives their table.
    pub fn predict(&self, resource: &Resource, inline: Option<(&str, &Edits)>) -> Option<Resource> {
        if resource.action != Action::Update || !resource.is_paired_source() || resource.is_predicted() {
            return None;
        }
        if resource.is_unchanged() {
            return Some(resource.predicted(Action::NoOp, None));
        }
        let (mut after, mut unknown) = (resource.after().json().clone(), resource.unknown().clone());
        restore_ignored(resource, "", resource.before().json(), &mut after, &mut unknown);
        let (old, new) = (resource.before(), Attr::new(&after, &unknown));
        let mut causes = self.replacing("", old, new);
        if let Some((list, table)) = inline {
            let (old, new) = (old.get(list), new.get(list));
            if old.items().len() != new.items().len() && !old.is_unknown() && !new.is_unknown() {
                causes.push(list.into());
            } else {
                for (index, (old, new)) in old.items().zip(new.items()).enumerate() {
                    causes.extend(table.replacing(&format!("{list}[{index}]"), old, new));
                }
            }
        }
        if causes.is_empty() {
            let action = if after == *old.json() && !new.has_unknown_part() { Action::NoOp } else { Action::Update };
            return Some(resource.predicted(action, Some((after, unknown))));
        }
        // A successor is made from the configuration as it is written, ignored values included.
        let creates_first = new.get("lifecycle[0].create_before_destroy").flag().is_yes();
        let action = if creates_first { Action::CreateThenDelete } else { Action::DeleteThenCreate };
        let mut replaced = resource.predicted(action, None);
        replaced.replace_paths = causes;
        Some(replaced)
    }

    /// The paths that certainly force a replacement.
    fn replacing(&self, prefix: &str, earlier: Attr, new: Attr) -> Vec<String> {
        let edits = self.find(prefix, Versions { earlier, live: Attr::ABSENT, new }).into_iter();
        edits.filter(|edit| edit.effect == Effect::Replaces && edit.certain).map(|edit| edit.path).collect()
    }
}

/// Puts the old value back wherever `ignore_changes` covers a difference at or below `path`.
fn restore_ignored(resource: &Resource, path: &str, old: &Value, new: &mut Value, unknown: &mut Value) {
    if old == new && !Attr::new(new, unknown).has_unknown_part() {
        return;
    }
    if resource.is_ignored(path).is_yes() {
        (*new, *unknown) = (old.clone(), Value::Null);
        return;
    }
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys() {
                new.entry(key).or_insert(Value::Null);
            }
            for (key, value) in new {
                let below = path::join(path, &path::key(key));
                let old = old.get(key).unwrap_or(&Value::Null);
                restore_ignored(resource, &below, old, value, unknown.get_mut(key).unwrap_or(&mut Value::Null));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for (index, (old, value)) in old.iter().zip(new).enumerate() {
                let below = format!("{path}[{index}]");
                restore_ignored(resource, &below, old, value, unknown.get_mut(index).unwrap_or(&mut Value::Null));
            }
        }
        _ => {}
    }
}
