//! The inputs of a run side by side, so that a policy can find the resources that one refers to.

mod focus;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

pub use focus::{Asking, Focus};

use super::pair::{Paired, Role};
use crate::model::cluster::Cluster;
use crate::model::input::{View, Wanted};
use crate::model::{files, wit};

/// A resource, in the order in which those near each other are neighbours.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    is_live: bool,
    directory: Arc<Path>,
    input: usize,
    id: u32,
}

/// The resources of one type, by their value at one path. With no path, all have the empty value.
type Lookup = FxHashMap<String, Vec<Candidate>>;

type TypeAndPath = (String, Option<String>);

/// What policies ask about text, which the engine does not parse.
#[derive(Clone, Copy)]
pub struct Parsers {
    /// Turns text into a JSON list of the documents in it.
    pub documents_in: fn(text: &str) -> Option<String>,
    pub strings_at: fn(json: &str, path: &str) -> BTreeSet<String>,
}

pub struct Index {
    pub inputs: Vec<Paired>,
    cluster: Option<Arc<dyn Cluster>>,
    /// How many ids the inputs before each one take.
    offsets: Vec<u32>,
    wanted: Arc<Wanted>,
    parsers: Parsers,
    /// Each is built when it is first asked for.
    lookups: Mutex<FxHashMap<TypeAndPath, Arc<OnceLock<Lookup>>>>,
    has_copies: OnceLock<bool>,
}

impl Index {
    pub fn new(
        inputs: Vec<Paired>,
        cluster: Option<Arc<dyn Cluster>>,
        wanted: &Arc<Wanted>,
        parsers: Parsers,
    ) -> Arc<Self> {
        let mut offsets = vec![0];
        for input in &inputs {
            offsets.push(offsets[offsets.len() - 1] + input.id_limit());
        }
        Arc::new(Self {
            inputs,
            cluster,
            offsets,
            wanted: Arc::clone(wanted),
            parsers,
            lookups: Mutex::default(),
            has_copies: OnceLock::new(),
        })
    }

    fn directory(&self, input: usize) -> Arc<Path> {
        let path =
            std::path::absolute(&self.inputs[input].name).unwrap_or_else(|_| PathBuf::from(&self.inputs[input].name));
        files::tidy(path.parent().unwrap_or(&path)).into()
    }

    fn lookup(&self, kind: &str, path: Option<&str>) -> Lookup {
        let mut lookup = Lookup::default();
        for (input, paired) in self.inputs.iter().enumerate() {
            let mut directory = None;
            for (id, _) in paired.types().filter(|(_, found)| *found == kind) {
                let values = match path {
                    Some(path) => (self.parsers.strings_at)(&latest_version(paired, id), path),
                    None => BTreeSet::from([String::new()]),
                };
                for value in values {
                    let directory = Arc::clone(directory.get_or_insert_with(|| self.directory(input)));
                    lookup.entry(value).or_default().push(Candidate {
                        is_live: paired.role == Role::Live,
                        directory,
                        input,
                        id,
                    });
                }
            }
        }
        lookup.values_mut().for_each(|candidates| candidates.sort_unstable());
        lookup
    }

    /// The `number`th ring of `candidates` around a resource that is not empty.
    fn ring(&self, candidates: &[Candidate], (input, id): (usize, u32), number: u32) -> Vec<Candidate> {
        let here = self.directory(input);
        let in_files = &candidates[..candidates.partition_point(|candidate| !candidate.is_live)];
        let start_of = |directory: &Path| in_files.partition_point(|candidate| *candidate.directory < *directory);
        let until =
            |start: usize, holds: &dyn Fn(&Candidate) -> bool| start..start + in_files[start..].partition_point(holds);
        let own_start = in_files.partition_point(|candidate| (&candidate.directory, candidate.input) < (&here, input));
        // Each circle holds the one before it.
        let mut circles = vec![
            until(own_start, &|candidate| candidate.input == input),
            until(start_of(&here), &|candidate| candidate.directory == here),
        ];
        for directory in here.ancestors() {
            circles.push(until(start_of(directory), &|candidate| candidate.directory.starts_with(directory)));
        }
        circles.push(0..candidates.len());
        let (mut inner, mut rings) = (own_start..own_start, 0);
        for circle in circles {
            let sides = candidates[circle.start..inner.start].iter().chain(&candidates[inner.end..circle.end]);
            let mut ring = sides.filter(|candidate| (candidate.input, candidate.id) != (input, id)).peekable();
            if ring.peek().is_some() {
                if rings == number {
                    return ring.cloned().collect();
                }
                rings += 1;
            }
            inner = circle;
        }
        Vec::new()
    }

    /// Whether masking could change what a policy finds through the index.
    fn has_copies(&self) -> bool {
        *self.has_copies.get_or_init(|| {
            self.inputs.iter().any(|paired| {
                let kept = paired.types().filter(|(_, kind)| self.wanted.keeps(kind));
                paired.hides_from(View::WithCopies, &kept.map(|(id, _)| id).collect::<Vec<_>>())
            })
        })
    }
}

/// Copies of secrets are matched as they are, so that masking cannot part what belongs together.
fn latest_version(paired: &Paired, id: u32) -> String {
    let Ok(resource) = paired.resource(id, View::WithCopies) else { return String::new() };
    if resource.action == wit::Action::Delete { resource.before } else { resource.after }
}

#[cfg(test)]
mod tests;
