//! Rewrites the versions of an object so that what Karpenter reads alike is written alike.

use poolguard_sdk::layout::{Edits, Versions};
use poolguard_sdk::{Attr, EditedAttribute, Resource, Value};

use super::units;

/// The earlier, the live and the new version of an object. Any may be null.
pub struct Respelled([Value; 3]);

impl Respelled {
    pub fn new(object: &Resource) -> Self {
        let mut versions = [object.earlier(), object.live(), object.after()].map(Attr::to_json);
        for spec in versions.iter_mut().filter_map(|version| version.get_mut("spec")) {
            respell(spec);
        }
        Self(versions)
    }

    pub fn each(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.iter_mut().filter(|version| version.is_object())
    }

    /// Whether some are `v1beta1` and some are `v1`.
    pub fn is_migration(&mut self) -> bool {
        self.each().any(|version| is_beta(version)) && self.each().any(|version| !is_beta(version))
    }

    /// Whether any version leaves out what is at this JSON pointer.
    pub fn any_lacks(&mut self, pointer: &str) -> bool {
        self.each().any(|version| version.pointer(pointer).is_none_or(|value| value.is_null() || value == ""))
    }

    /// Leaves what is at this JSON pointer out of the comparison.
    pub fn ignore(&mut self, pointer: &str) {
        for value in self.each().filter_map(|version| version.pointer_mut(pointer)) {
            value.take();
        }
    }

    /// What is at `path` in the running version, and in the new one.
    pub fn old_and_new(&self, path: &str) -> [Attr<'_>; 2] {
        let [earlier, live, new] = &self.0;
        [if live.is_null() { earlier } else { live }, new].map(|version| Attr::new(version, &Value::Null).get(path))
    }

    pub fn edits(&self, table: &Edits) -> Vec<EditedAttribute> {
        let [earlier, live, new] = self.0.each_ref().map(|version| Attr::new(version, &Value::Null));
        table.find("", Versions { earlier, live, new })
    }
}

pub fn is_beta(version: &Value) -> bool {
    version["apiVersion"].as_str().is_some_and(|api| api.ends_with("/v1beta1"))
}

/// Gives durations and disk sizes one spelling each.
fn respell(value: &mut Value) {
    const GIB: u128 = 1000 << 30;
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell),
        Value::Object(entries) => {
            for (key, entry) in entries {
                let attr = Attr::new(entry, &Value::Null);
                if matches!(key.as_str(), "expireAfter" | "terminationGracePeriod") {
                    respell_duration(entry);
                } else if key == "volumeSize"
                    && let Some(size) = units::quantity(attr)
                    && size.is_multiple_of(GIB)
                {
                    *entry = format!("{}Gi", size / GIB).into();
                } else if key == "evictionSoftGracePeriod"
                    && let Value::Object(periods) = entry
                {
                    periods.values_mut().for_each(respell_duration);
                } else {
                    respell(entry);
                }
            }
        }
        _ => {}
    }
}

fn respell_duration(value: &mut Value) {
    let Some(seconds) = value.as_str().and_then(units::seconds) else { return };
    let text = if seconds.is_multiple_of(3600) {
        format!("{}h", seconds / 3600)
    } else if seconds.is_multiple_of(60) {
        format!("{}m", seconds / 60)
    } else {
        format!("{seconds}s")
    };
    *value = text.into();
}
