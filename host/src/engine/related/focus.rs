//! The run as one of its inputs sees it, and the answers that its policies get.

use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;

use super::{Candidate, Index};
use crate::engine::pair::{Paired, Role};
use crate::model::bindings::poolguard::policy::related::Filter;
use crate::model::cluster::Cluster;
use crate::model::input::{Imports, Place, Question, Spot, Subject, View};
use crate::model::{Cause, wit};

/// The ids of other inputs' resources start here.
const FOREIGN: u32 = 1 << 31;

/// One input of a run, and the others as it sees them.
#[derive(Clone)]
pub struct Focus {
    pub index: Arc<Index>,
    pub at: usize,
}

impl std::ops::Deref for Focus {
    type Target = Paired;

    fn deref(&self) -> &Paired {
        &self.index.inputs[self.at]
    }
}

impl Focus {
    /// The input that has the resource which this input's policies know as `id`, and its id there.
    fn resolve(&self, id: u32) -> Option<(usize, u32)> {
        let Some(in_run) = id.checked_sub(FOREIGN) else { return Some((self.at, id)) };
        let input = self.index.offsets.partition_point(|offset| *offset <= in_run) - 1;
        self.index.inputs.get(input).map(|_| (input, in_run - self.index.offsets[input]))
    }

    pub fn hides_from(&self, view: View, resources: &[u32]) -> bool {
        (**self).hides_from(view, resources)
            || !resources.is_empty() && self.index.inputs.len() > 1 && self.index.has_copies()
    }

    /// Splits a path such as `@7.spec.tags` into the related resource and the path within that.
    pub fn split_related<'p>(&self, path: &'p str) -> Option<(usize, u32, &'p str)> {
        let (id, within) = path.strip_prefix('@')?.split_once('.').unwrap_or((&path[1..], ""));
        let (input, id) = self.resolve(id.parse().ok()?)?;
        self.index.inputs[input].address(id).map(|_| (input, id, within))
    }

    /// A finding that points into a related resource is covered by the waivers of both.
    pub fn locate(&self, spots: &[Spot]) -> Vec<Place> {
        let mut by_input = FxHashMap::<usize, (Vec<usize>, Vec<Spot>)>::default();
        for (position, spot) in spots.iter().enumerate() {
            let mut add = |input: usize, spot| {
                let (positions, spots) = by_input.entry(input).or_default();
                positions.push(position);
                spots.push(spot);
            };
            if self.role != Role::Gone && spot.subject.resource.is_none_or(|id| self.holds(id)) {
                add(self.at, *spot);
            }
            if let Some((input, id, path)) = self.split_related(spot.path)
                && self.index.inputs[input].role == Role::Current
                && self.index.inputs[input].holds(id)
            {
                add(input, Spot { subject: Subject { resource: Some(id), document: None }, path, is_part: false });
            }
        }
        let mut groups: Vec<_> = by_input.into_iter().collect();
        // The related resource's place comes later, and so wins.
        groups.sort_by_key(|(input, _)| (*input != self.at, *input));
        let mut places: Vec<_> = spots.iter().map(|_| Place::default()).collect();
        for (input, (positions, spots)) in groups {
            for (position, mut found) in positions.into_iter().zip(self.index.inputs[input].input.locate(&spots)) {
                places[position].comments.append(&mut found.comments);
                if found.location.is_some() {
                    (places[position].location, places[position].is_editable) = (found.location, found.is_editable);
                }
            }
        }
        places
    }
}

/// What the instances of one pass can ask.
pub struct Asking {
    pub focus: Focus,
    pub view: View,
}

impl Imports for Asking {
    fn answer(&self, question: Question, id: u32, path: &str) -> wit::Answer {
        match self.focus.resolve(id).map(|(input, id)| (&self.focus.index.inputs[input], id)) {
            Some((paired, id)) if paired.holds(id) => paired.input.answer(question, id, path),
            _ => wit::Answer::Unknown,
        }
    }

    fn related(&self, origin: u32, kind: &str, filter: Option<Filter>, ring: u32) -> Result<Vec<wit::Resource>, Cause> {
        let index = &self.focus.index;
        let Some(origin) = self.focus.resolve(origin).filter(|_| index.wanted.keeps(kind)) else {
            return Ok(Vec::new());
        };
        let (path, value) = filter.map_or((None, String::new()), |filter| (Some(filter.path), filter.value));
        let lookup = {
            let mut lookups = index.lookups.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(lookups.entry((kind.into(), path.clone())).or_default())
        };
        let Some(candidates) = lookup.get_or_init(|| index.lookup(kind, path.as_deref())).get(&value) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for Candidate { input, id, .. } in index.ring(candidates, origin, ring) {
            let known_as = if input == self.focus.at { id } else { FOREIGN + index.offsets[input] + id };
            found.push(wit::Resource { id: known_as, ..index.inputs[input].resource(id, self.view)? });
        }
        Ok(found)
    }

    fn documents_in(&self, text: &str) -> Option<String> {
        (self.focus.index.parsers.documents_in)(text)
    }

    fn cluster(&self) -> Option<&dyn Cluster> {
        self.focus.index.cluster.as_deref()
    }
}
