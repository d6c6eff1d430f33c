//! Kubernetes objects that a Terraform resource holds.

use crate::{Pool, Resource};

/// A path, and the text that a resource must have there.
type Filter<'a> = Option<(&'a str, &'a str)>;

/// How the resource that holds an object stands in for it.
#[derive(Clone, Copy, Debug)]
pub struct Holder {
    /// Where a path of the object is in that resource.
    pub path: fn(&str) -> String,
    /// The objects of a type that are held like this one. They are nearer to it than any file's.
    pub neighbours: fn(&Resource, &str, Filter) -> Vec<Resource>,
}

impl Resource {
    /// Marks an [embedded object](Self::embedded_change) as one that its Terraform resource applies.
    pub fn held_by(mut self, holder: Holder) -> Self {
        self.holder = Some(holder);
        self
    }

    /// Whether a Terraform resource applies this object.
    pub fn is_held(&self) -> bool {
        self.holder.is_some()
    }

    /// Where `path` of this object is in the resource that has its id.
    pub fn path_in_holder(&self, path: &str) -> String {
        match self.holder {
            Some(holder) if !path.starts_with('@') => (holder.path)(path),
            _ => path.into(),
        }
    }
}

impl Pool {
    /// Points a pool of `object` at the resource that holds it. Edits for a manifest do not fit there, and are dropped.
    pub fn point_at_holder(&mut self, object: &Resource) {
        let relocate = |path: &mut String| *path = object.path_in_holder(path);
        if !self.path.is_empty() {
            relocate(&mut self.path);
        }
        let paths = &mut self.paths;
        for path in [&mut paths.min, &mut paths.max, &mut paths.name, &mut paths.version, &mut paths.start] {
            relocate(path);
        }
        for count in self.initial_count.iter_mut().chain([&mut self.count]) {
            relocate(&mut count.path);
            count.remedy.fix.clear();
        }
        for hazard in &mut self.hazards {
            relocate(&mut hazard.path);
            hazard.remedy.fix.clear();
        }
        self.update_details(|details| {
            details.edits.iter_mut().for_each(|edit| relocate(&mut edit.path));
            details.concerns.iter_mut().for_each(|concern| relocate(&mut concern.path));
            details.control_plane.iter_mut().for_each(|plane| relocate(&mut plane.path));
            if !details.zones_path.is_empty() {
                relocate(&mut details.zones_path);
            }
        });
    }
}
