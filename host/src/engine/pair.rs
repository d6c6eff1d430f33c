//! Gives each resource its earlier version and its live object, so that a rule about a change holds for any input.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::cluster::Cluster;
use crate::model::input::{Fate, Parsed, RESERVED_TYPES, Reach, Unchecked, View, Wanted};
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
    /// By id. The removed resources follow the input's own, from `first_removed` on.
    pairs: FxHashMap<u32, Pair>,
    first_removed: u32,
    removed: u32,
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

/// The resources that have one type and address, in two versions.
#[derive(Default)]
struct Namesakes {
    current: Vec<At>,
    earlier: Vec<At>,
}

/// Returns the `current` inputs in their order, then those that are gone, then the live ones.
pub fn pair(current: Vec<Named>, earlier: &Earlier, wanted: &Wanted) -> Vec<Paired> {
    let mut all: Vec<_> = current.iter().map(|named| Paired::new(named, Role::Current)).collect();
    if let Some(base) = &earlier.base {
        let (in_run, outside) = (current.len(), &earlier.outside);
        let (current, whole_base) = (with_others(&current, &outside.current), with_others(base, &outside.earlier));
        all.extend(current[in_run..].iter().map(|named| Paired::new(named, Role::Current)));
        pair_with_base(&mut all, &current, &whole_base, base.len(), wanted);
        all.drain(in_run..current.len());
    }
    let mut live: Vec<_> = earlier.live.iter().map(|named| Paired::new(named, Role::Live)).collect();
    if !live.is_empty() {
        pair_with_live(&mut all, &mut live, &earlier.live, wanted);
    }
    all.iter_mut().for_each(|paired| paired.notices.sort());
    all.append(&mut live);
    all
}

fn with_others(inputs: &[Named], others: &[Named]) -> Vec<Named> {
    let names: FxHashSet<_> = inputs.iter().map(|named| &named.name).collect();
    inputs.iter().chain(others.iter().filter(|other| !names.contains(&other.name))).cloned().collect()
}

fn wanted_resources<'a>(inputs: &'a [Named], wanted: &'a Wanted) -> impl Iterator<Item = (At, &'a str, &'a str)> {
    let mut is_kept = FxHashMap::default();
    let all =
        inputs.iter().enumerate().flat_map(|(at, named)| named.input.types().map(move |(id, kind)| (at, id, kind)));
    all.filter(move |(_, _, kind)| *is_kept.entry(*kind).or_insert_with(|| wanted.keeps(kind)))
        .filter_map(|(at, id, kind)| Some(((at, id), kind, inputs[at].input.address(id)?)))
}

/// Only the first `in_run` of `base` are of the run.
fn pair_with_base(all: &mut Vec<Paired>, current: &[Named], base: &[Named], in_run: usize, wanted: &Wanted) {
    let mut positions: FxHashMap<_, _> =
        current.iter().enumerate().map(|(at, named)| (named.name.as_str(), at)).collect();
    let mut by_identity = FxHashMap::<(&str, String), Namesakes>::default();
    for (at, kind, address) in wanted_resources(current, wanted) {
        by_identity.entry((kind, address.into())).or_default().current.push(at);
    }
    for (at, kind, address) in wanted_resources(base, wanted) {
        let successor = positions.get(base[at.0].name.as_str()).map(|at| &current[*at].input);
        let fate = successor.map_or_else(|| Fate::At(address.into()), |input| input.fate(address));
        let Fate::At(address) = fate else { continue };
        by_identity.entry((kind, address)).or_default().earlier.push(at);
    }
    join_short_addresses(&mut by_identity, current, base);
    let held = |(at, id): At| Some(Held(Arc::clone(&base[at].input), id));
    let (mut removed, mut successors) = (Vec::new(), BTreeSet::new());
    for ((_, address), mut namesakes) in by_identity {
        for (new, old) in namesakes.take_pairs(current, base) {
            all[new.0].pairs.entry(new.1).or_default().base = held(old);
            successors.insert((old.0, new.0));
        }
        if namesakes.current.is_empty() {
            removed.append(&mut namesakes.earlier);
        }
        for (at, id) in namesakes.current {
            if namesakes.earlier.is_empty() {
                all[at].pairs.entry(id).or_default().is_new = true;
            } else {
                all[at]
                    .notices
                    .push(format!("{address} was not compared, since several earlier versions could be its own"));
            }
        }
    }
    // What a renamed file lost was removed from the file that took over the rest.
    for (old, new) in successors {
        positions.entry(&base[old].name).or_insert(new);
        all[new].size += base[old].input.size();
    }
    removed.sort_unstable();
    for old in removed {
        let name = base[old.0].name.as_str();
        if !positions.contains_key(name) && old.0 < in_run && base[old.0].input.reach() == Reach::SomeObjects {
            positions.insert(name, all.len());
            all.push(Paired::new(&base[old.0], Role::Gone));
        }
        let Some(holder) = positions.get(name).map(|at| &mut all[*at]) else { continue };
        holder.pairs.insert(holder.first_removed + holder.removed, Pair { base: held(old), ..Pair::default() });
        holder.removed += 1;
    }
}

/// A version that only writes out, or leaves out, what the cluster fills in has the same resource.
fn join_short_addresses(by_identity: &mut FxHashMap<(&str, String), Namesakes>, current: &[Named], base: &[Named]) {
    let mut longer = FxHashMap::<_, Vec<_>>::default();
    for (identity, namesakes) in &*by_identity {
        let short = match (&namesakes.current[..], &namesakes.earlier[..]) {
            ([(at, id), ..], []) => current[*at].input.short_address(*id),
            ([], [(at, id), ..]) => base[*at].input.short_address(*id),
            _ => None,
        };
        if let Some(short) = short {
            longer.entry((identity.0, short)).or_default().push(identity.clone());
        }
    }
    for (short, longer) in longer {
        let [long] = &longer[..] else { continue };
        let [Some(short), Some(long)] = by_identity.get_disjoint_mut([&short, long]) else { continue };
        if short.current.is_empty() && long.earlier.is_empty() || short.earlier.is_empty() && long.current.is_empty() {
            short.current.append(&mut long.current);
            short.earlier.append(&mut long.earlier);
        }
    }
}

impl Namesakes {
    /// Pairs within a file, then within a directory, then anywhere, each time only where there is no choice.
    fn take_pairs(&mut self, current: &[Named], base: &[Named]) -> Vec<(At, At)> {
        let places: [fn(&str) -> Option<&Path>; 3] =
            [|name| Some(Path::new(name)), |name| Path::new(name).parent(), |_| None];
        let mut pairs = Vec::new();
        for (round, place) in places.into_iter().enumerate() {
            let mut by_place = FxHashMap::<_, Self>::default();
            for at in self.current.drain(..) {
                by_place.entry(place(&current[at.0].name)).or_default().current.push(at);
            }
            for at in self.earlier.drain(..) {
                by_place.entry(place(&base[at.0].name)).or_default().earlier.push(at);
            }
            for mut group in by_place.into_values() {
                // What one file repeats equally often in both versions is paired in order.
                if group.current.len() == group.earlier.len() && (group.current.len() == 1 || round == 0) {
                    pairs.extend(group.current.into_iter().zip(group.earlier));
                } else {
                    self.current.append(&mut group.current);
                    self.earlier.append(&mut group.earlier);
                }
            }
        }
        pairs
    }
}

fn pair_with_live(all: &mut [Paired], paired_live: &mut [Paired], live: &[Named], wanted: &Wanted) {
    // By each address that a file may know the object by.
    let mut objects = FxHashMap::<(&str, String), Vec<At>>::default();
    let json = |(at, id): At| Held(Arc::clone(&live[at].input), id).json(View::Unmasked).ok();
    for (at, kind, address) in wanted_resources(live, wanted) {
        // Two dumps may hold the same object.
        if objects.get(&(kind, address.into())).is_some_and(|known| json(known[0]) == json(at)) {
            paired_live[at.0].described.insert(at.1);
            continue;
        }
        for address in live[at.0].input.short_address(at.1).into_iter().chain([address.into()]) {
            objects.entry((kind, address)).or_default().push(at);
        }
    }
    let mut claims = FxHashMap::<At, Vec<At>>::default();
    for (at, paired) in all.iter_mut().enumerate() {
        let mut notices = Vec::new();
        for (id, kind) in paired.types() {
            let address = paired.address(id).unwrap_or_default();
            match objects.get(&(kind, address.into())).map(Vec::as_slice) {
                Some([object]) => claims.entry(*object).or_default().push((at, id)),
                Some(_) => notices.push(format!("{address} was not compared, since several live objects could be it")),
                None => {}
            }
        }
        paired.notices.append(&mut notices);
    }
    for (object, claimants) in claims {
        paired_live[object.0].described.insert(object.1);
        for (at, id) in &claimants {
            if claimants.len() == 1 {
                all[*at].pairs.entry(*id).or_default().live = Some(Held(Arc::clone(&live[object.0].input), object.1));
            } else {
                let address = all[*at].address(*id).unwrap_or_default();
                let notice = format!("{address} was not compared with the dump, since several files describe it");
                all[*at].notices.push(notice);
            }
        }
    }
}

impl Held {
    fn json(&self, view: View) -> Result<String, Cause> {
        Ok(self.0.resource(self.1, view)?.after)
    }
}

impl Paired {
    pub fn new(Named { name, input }: &Named, role: Role) -> Self {
        Self {
            name: name.clone(),
            input: Arc::clone(input),
            role,
            size: input.size(),
            pairs: FxHashMap::default(),
            first_removed: input.types().last().map_or(0, |(id, _)| id + 1),
            removed: 0,
            described: FxHashSet::default(),
            notices: Vec::new(),
        }
    }

    /// Whether the input itself holds this resource.
    pub fn holds(&self, id: u32) -> bool {
        self.role != Role::Gone && self.removed(id).is_none()
    }

    fn removed(&self, id: u32) -> Option<&Held> {
        if id < self.first_removed { None } else { self.pairs.get(&id)?.base.as_ref() }
    }

    pub fn id_limit(&self) -> u32 {
        self.first_removed + self.removed
    }

    pub fn types(&self) -> impl Iterator<Item = (u32, &str)> {
        let own = self.input.types().filter(|(id, _)| self.role != Role::Gone && !self.described.contains(id));
        let removed = (self.first_removed..self.id_limit()).filter_map(|id| {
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
        if self.removed == 0 {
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
