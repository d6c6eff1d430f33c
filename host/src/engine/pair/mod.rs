//! Gives each resource its earlier version and its live object, so that a rule about a change holds for any input.

mod base;
mod live;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::cluster::Cluster;
use crate::model::input::{Parsed, RESERVED_TYPES, Unchecked, View, Wanted};
use crate::model::{Cause, Severity, wit};

/// An input that has been read. An earlier version has the name that it would have today.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub input: Arc<dyn Parsed>,
}

/// What the inputs of a run are compared with.
#[derive(Default)]
pub struct Earlier {
    /// With none, no resource is known to be new.
    pub base: Option<Vec<Named>>,
    pub live: Vec<Named>,
    pub cluster: Option<Arc<dyn Cluster>>,
    pub outside: Outside,
}

/// Files that changed, and are not in the run. What moved between them and the run is neither new nor removed.
#[derive(Default)]
pub struct Outside {
    pub current: Vec<Named>,
    pub earlier: Vec<Named>,
}

/// A resource of an earlier version, or a live object.
#[derive(Clone)]
struct Held(Arc<dyn Parsed>, u32);

#[derive(Default)]
struct Pair {
    base: Option<Held>,
    live: Option<Held>,
    is_new: bool,
}

/// An input with what is known of its resources' past.
pub struct Paired {
    pub name: String,
    pub input: Arc<dyn Parsed>,
    pub role: Role,
    /// In bytes, with the earlier versions that a policy is given too.
    pub size: usize,
    /// By id.
    pairs: FxHashMap<u32, Pair>,
    /// The ids of the removed resources, which follow the input's own.
    removed: Range<u32>,
    /// Live objects that another input describes.
    described: FxHashSet<u32>,
    pub notices: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Current,
    /// It is only there to hold what was removed with its file.
    Gone,
    Live,
}

/// A resource by the position of its input, and its id there.
type At = (usize, u32);

/// Returns the `current` inputs in their order, then those that are gone, then the live ones.
pub fn pair(current: Vec<Named>, earlier: &Earlier, wanted: &Wanted) -> Vec<Paired> {
    let mut all: Vec<_> = current.iter().map(|named| Paired::new(named, Role::Current)).collect();
    if let Some(base) = &earlier.base {
        base::pair(&mut all, &current, base, &earlier.outside, wanted);
    }
    let mut live: Vec<_> = earlier.live.iter().map(|named| Paired::new(named, Role::Live)).collect();
    if !live.is_empty() {
        live::pair(&mut all, &mut live, &earlier.live, wanted);
    }
    all.iter_mut().for_each(|paired| paired.notices.sort());
    all.append(&mut live);
    all
}

fn wanted_resources<'a>(inputs: &'a [Named], wanted: &'a Wanted) -> impl Iterator<Item = (At, &'a str, &'a str)> {
    let mut is_kept = FxHashMap::default();
    let all =
        inputs.iter().enumerate().flat_map(|(at, named)| named.input.types().map(move |(id, kind)| (at, id, kind)));
    all.filter(move |(_, _, kind)| *is_kept.entry(*kind).or_insert_with(|| wanted.keeps(kind)))
        .filter_map(|(at, id, kind)| Some(((at, id), kind, inputs[at].input.address(id)?)))
}

impl Held {
    fn json(&self, view: View) -> Result<String, Cause> {
        Ok(self.0.resource(self.1, view)?.after)
    }
}

impl Paired {
    pub fn new(Named { name, input }: &Named, role: Role) -> Self {
        let own = input.types().last().map_or(0, |(id, _)| id + 1);
        Self {
            name: name.clone(),
            input: Arc::clone(input),
            role,
            size: input.size(),
            pairs: FxHashMap::default(),
            removed: own..own,
            described: FxHashSet::default(),
            notices: Vec::new(),
        }
    }

    /// Whether the input itself holds this resource.
    pub fn holds(&self, id: u32) -> bool {
        self.role != Role::Gone && self.removed(id).is_none()
    }

    fn removed(&self, id: u32) -> Option<&Held> {
        if id < self.removed.start { None } else { self.pairs.get(&id)?.base.as_ref() }
    }

    pub fn id_limit(&self) -> u32 {
        self.removed.end
    }

    pub fn types(&self) -> impl Iterator<Item = (u32, &str)> {
        let own = self.input.types().filter(|(id, _)| self.role != Role::Gone && !self.described.contains(id));
        let removed = self.removed.clone().filter_map(|id| {
            let Held(input, old) = self.removed(id)?;
            Some((id, input.type_of(*old)?))
        });
        own.chain(removed)
    }

    pub fn address(&self, id: u32) -> Option<&str> {
        match self.removed(id) {
            Some(Held(input, old)) => input.address(*old),
            None => self.input.address(id),
        }
    }

    /// Stand-ins of the earlier version, for what this one has resources in. Those would all seem new.
    pub fn uncompared(&self) -> Vec<u32> {
        if self.removed.is_empty() {
            return Vec::new();
        }
        let (stand_ins, others): (Vec<_>, Vec<_>) =
            self.types().partition(|(_, kind)| kind.starts_with(RESERVED_TYPES));
        let removed = stand_ins.into_iter().filter(|(id, _)| !self.holds(*id));
        let mut removed: FxHashMap<_, _> = removed.filter_map(|(id, _)| Some((self.address(id)?, id))).collect();
        let addresses = others.into_iter().filter_map(|(id, _)| self.address(id));
        let within = addresses.flat_map(|address| address.match_indices('.').map(|(end, _)| &address[..end]));
        within.filter_map(|address| removed.remove(address)).collect()
    }

    pub fn unchecked(&self, id: u32) -> Option<Unchecked> {
        match self.removed(id) {
            Some(Held(input, old)) => {
                let gap = input.unchecked(*old).filter(|gap| gap.severity > Severity::Note)?;
                let message = format!("in the earlier version, {}", gap.message);
                Some(Unchecked { message, help: "`--render` downloads what that version needs", ..gap })
            }
            None => self.input.unchecked(id),
        }
    }

    pub fn resource(&self, id: u32, view: View) -> Result<wit::Resource, Cause> {
        let Some(pair) = self.pairs.get(&id) else { return self.input.resource(id, view) };
        let mut resource = match (&pair.base, self.removed(id).is_some()) {
            (Some(Held(input, old)), true) => {
                let unchanged = input.compare(*old, &**input, *old, view)?;
                let (after, after_unknown) = ("null".into(), "{}".into());
                wit::Resource { id, action: wit::Action::Delete, after, after_unknown, ..unchanged }
            }
            (Some(Held(input, old)), false) => {
                wit::Resource { action: wit::Action::Update, ..self.input.compare(id, &**input, *old, view)? }
            }
            (None, _) => self.input.resource(id, view)?,
        };
        if let Some(live) = &pair.live {
            let drift = resource.drift.insert(wit::Drift { before: resource.before.clone(), after: live.json(view)? });
            if pair.base.is_none() {
                (resource.before, resource.action) = (drift.after.clone(), wit::Action::Update);
            }
        } else if pair.is_new {
            resource.action = wit::Action::Create;
        }
        Ok(resource)
    }

    pub fn hides_from(&self, view: View, resources: &[u32]) -> bool {
        let own: Vec<_> = resources.iter().copied().filter(|id| self.holds(*id)).collect();
        let pairs = resources.iter().filter_map(|id| self.pairs.get(id));
        let mut others = pairs.flat_map(|pair| pair.base.iter().chain(&pair.live));
        self.input.hides_from(view, &own) || others.any(|Held(input, id)| input.hides_from(view, &[*id]))
    }
}
