//! The other resources of the run, such as the template that a pool names.
//!
//! A policy lists the types that it looks for in [`Policy::relations`](crate::Policy::relations).

use serde_json::Value;

use crate::bindings::poolguard::policy::related;
use crate::{Resource, path};

/// The answer to a search for one resource.
#[derive(Debug)]
pub enum Related {
    /// The run has none.
    Missing,
    /// The nearest one.
    One(Box<Resource>),
    /// Several are equally near.
    Undecided,
}

impl Related {
    /// The resource, if there is exactly one.
    pub fn one(self) -> Option<Resource> {
        match self {
            Self::One(resource) => Some(*resource),
            Self::Missing | Self::Undecided => None,
        }
    }
}

impl Resource {
    /// The nearest object of type `kind` with this name, in this object's namespace or in none.
    pub fn related(&self, kind: &str, name: &str) -> Related {
        self.related_in(kind, self.namespace(), name)
    }

    /// Like [`related`](Self::related), in another namespace.
    pub fn related_in(&self, kind: &str, namespace: Option<&str>, name: &str) -> Related {
        let mut nearest = self.nearest(kind, Some(("metadata.name", name)), |other| other.may_be_in(namespace));
        if nearest.len() > 1 {
            return Related::Undecided;
        }
        nearest.pop().map_or(Related::Missing, |resource| Related::One(Box::new(resource)))
    }

    /// The nearest resources of type `kind` that are `wanted`, all equally near. `filter` is a path and the
    /// text that they must have there; give one where you can, since it saves reading the others.
    ///
    /// Those that the change deletes are left out. Asked of an [earlier version](Self::earlier_version)
    /// or a [live object](Self::live_object), it gives that version of the others.
    pub fn nearest(&self, kind: &str, filter: Option<(&str, &str)>, wanted: impl Fn(&Self) -> bool) -> Vec<Self> {
        for ring in self.rings(kind, filter) {
            let found: Vec<_> =
                ring.into_iter().filter_map(|other| other.in_version_of(self)).filter(&wanted).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Every resource of type `kind` that has this object's name at `path`, and may be in its namespace.
    /// Those that the change deletes are among them.
    pub fn referrers(&self, kind: &str, path: &str) -> Vec<Self> {
        let Some(name) = self.name() else { return Vec::new() };
        self.rings(kind, Some((path, name))).flatten().filter(|other| other.may_be_in(self.namespace())).collect()
    }

    /// `path` in this resource, as a finding or a hazard on another resource points at it.
    pub fn path_from_outside(&self, path: &str) -> String {
        path::join(&format!("@{}", self.id), &self.path_in_holder(path))
    }

    /// Whether it is in this namespace, or leaves that to the tool that applies it.
    pub fn may_be_in(&self, namespace: Option<&str>) -> bool {
        self.namespace().zip(namespace).is_none_or(|(own, wanted)| own == wanted)
    }

    /// The resources of type `kind` in groups that are equally near, the nearest first, deleted ones included.
    pub fn rings(&self, kind: &str, filter: Option<(&str, &str)>) -> impl Iterator<Item = Vec<Self>> {
        let held = self.holder.map(|holder| (holder.neighbours)(self, kind, filter));
        held.into_iter().filter(|held| !held.is_empty()).chain(self.rings_of_files(kind, filter))
    }

    /// Like [`rings`](Self::rings), without the objects that other resources hold.
    pub fn rings_of_files(&self, kind: &str, filter: Option<(&str, &str)>) -> impl Iterator<Item = Vec<Self>> {
        let filter = filter.map(|(path, value)| related::Filter { path: path.into(), value: value.into() });
        (0..).map_while(move |ring| {
            // A native unit test has no host to ask.
            if !cfg!(target_arch = "wasm32") {
                return None;
            }
            let found = related::find(self.id, kind, filter.as_ref(), ring);
            if found.is_empty() {
                return None;
            }
            Some(found.into_iter().map(|raw| Self::parse(raw).expect("the host sends JSON")).collect())
        })
    }
}

/// The documents in a string of YAML or JSON, if it parses.
pub fn documents_in(text: &str) -> Option<Vec<Value>> {
    if !cfg!(target_arch = "wasm32") {
        return serde_json::from_str(text).ok().map(|document| vec![document]);
    }
    serde_json::from_str(&related::documents_in(text)?).ok()
}
