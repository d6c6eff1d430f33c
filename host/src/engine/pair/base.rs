//! Pairs resources with their earlier versions, wherever each has moved.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{At, Held, Named, Outside, Pair, Paired, Role, wanted_resources};
use crate::model::input::{Fate, Reach, Wanted};

/// The resources that have one type and address, in two versions.
#[derive(Default)]
struct Namesakes {
    current: Vec<At>,
    earlier: Vec<At>,
}

/// `all` starts with one for each of `current`, and gains those that are gone.
pub fn pair(all: &mut Vec<Paired>, current: &[Named], base: &[Named], outside: &Outside, wanted: &Wanted) {
    let (all_current, all_base) = (with_others(current, &outside.current), with_others(base, &outside.earlier));
    all.extend(all_current[current.len()..].iter().map(|named| Paired::new(named, Role::Current)));
    pair_all(all, &all_current, &all_base, base.len(), wanted);
    all.drain(current.len()..all_current.len());
}

fn with_others(inputs: &[Named], others: &[Named]) -> Vec<Named> {
    let names: FxHashSet<_> = inputs.iter().map(|named| &named.name).collect();
    inputs.iter().chain(others.iter().filter(|other| !names.contains(&other.name))).cloned().collect()
}

/// Only the first `in_run` of `base` are of the run.
fn pair_all(all: &mut Vec<Paired>, current: &[Named], base: &[Named], in_run: usize, wanted: &Wanted) {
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
        holder.pairs.insert(holder.removed.end, Pair { base: held(old), ..Pair::default() });
        holder.removed.end += 1;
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
