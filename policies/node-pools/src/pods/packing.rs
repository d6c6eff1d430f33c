//! Packs pods onto nodes. It says that they do not fit only where it has proved that no placement exists.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Room without a known end.
pub const PLENTY: u64 = u64::MAX;

/// The search for a placement is exponential, so it gives up past these.
const MOST_PODS_SEARCHED: usize = 256;
const MOST_STEPS: u32 = 500_000;
/// How many of the groups that are left over are tried as the cause.
const MOST_SUSPECTS: usize = 16;

/// Nodes that are alike.
#[derive(Clone)]
pub struct Bin {
    /// What each has free, by resource.
    pub free: Vec<u64>,
    pub nodes: u32,
}

/// Pods that are alike.
pub struct Group {
    /// What each requests, by resource.
    pub needs: Vec<u64>,
    pub pods: u32,
    /// For each bin, whether they may run there.
    pub allowed: Rc<[bool]>,
}

/// The numbers are positions in the list of groups.
#[derive(Debug, PartialEq)]
pub enum Packing {
    Fits,
    /// No placement exists. These groups compete for what room there is.
    Impossible(Vec<usize>),
    /// No placement was found for these, and one may exist.
    Undecided(Vec<usize>),
}

impl Group {
    /// How many of its pods would fit in `free`.
    fn times_in(&self, free: &[u64]) -> u64 {
        let limits = self.needs.iter().zip(free).filter(|(need, free)| **need > 0 && **free != PLENTY);
        limits.map(|(need, free)| free / need).min().unwrap_or(PLENTY)
    }

    pub fn fits_in(&self, free: &[u64]) -> bool {
        self.needs.iter().zip(free).all(|(need, free)| need <= free)
    }

    /// The bins that could take one of its pods, if they took no other.
    pub fn homes<'a>(&'a self, bins: &'a [Bin]) -> impl Iterator<Item = usize> + 'a {
        (0..bins.len()).filter(|&bin| self.allowed[bin] && bins[bin].nodes > 0 && self.fits_in(&bins[bin].free))
    }

    fn take(&self, pods: u64, free: &mut [u64]) {
        for (need, free) in self.needs.iter().zip(free).filter(|(_, free)| **free != PLENTY) {
            *free -= need * pods;
        }
    }
}

/// Packs the groups at the positions `chosen`.
pub fn pack(groups: &[Group], mut chosen: Vec<usize>, bins: &[Bin]) -> Packing {
    let total: u32 = chosen.iter().map(|&group| groups[group].pods).sum();
    // Pods that can have a node each compete with no other.
    let endless: Vec<_> = (0..bins.len()).filter(|&bin| bins[bin].nodes >= total).collect();
    chosen.retain(|&it| !endless.iter().any(|&bin| groups[it].allowed[bin] && groups[it].fits_in(&bins[bin].free)));
    chosen.sort_by_cached_key(|&group| (groups[group].homes(bins).count(), Reverse(groups[group].needs.clone())));
    let ordered: Vec<_> = chosen.iter().map(|&group| &groups[group]).collect();
    let left = first_fit(&ordered, bins);
    if left.is_empty() {
        return Packing::Fits;
    }
    let positions = |found: Vec<usize>| found.into_iter().map(|index| chosen[index]).collect();
    let mut crowded = BTreeSet::new();
    for &suspect in left.iter().take(MOST_SUSPECTS) {
        if !crowded.contains(&suspect) {
            crowded.extend(crowd(ordered[suspect], &ordered, bins));
        }
    }
    if !crowded.is_empty() {
        return Packing::Impossible(positions(Vec::from_iter(crowded)));
    }
    match Search::run(&ordered, bins) {
        Some(true) => Packing::Fits,
        Some(false) => Packing::Impossible(positions(left)),
        None => Packing::Undecided(positions(left)),
    }
}

/// Puts each pod on the first node that has room, and gives the groups with pods left over.
fn first_fit(groups: &[&Group], bins: &[Bin]) -> Vec<usize> {
    let mut unused: Vec<_> = bins.iter().map(|bin| bin.nodes).collect();
    let mut used = Vec::<(usize, Vec<u64>)>::new();
    let mut left = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let mut pods = u64::from(group.pods);
        let mut fill = |free: &mut [u64]| {
            let placed = group.times_in(free).min(pods);
            group.take(placed, free);
            pods -= placed;
            pods == 0
        };
        let mut with_room = used.iter_mut().filter(|(bin, free)| group.allowed[*bin] && group.fits_in(free));
        let mut is_placed = with_room.any(|(_, free)| fill(free));
        let mut homes = group.homes(bins);
        while !is_placed && let Some(bin) = homes.next() {
            while !is_placed && unused[bin] > 0 {
                let mut free = bins[bin].free.clone();
                is_placed = fill(&mut free);
                unused[bin] -= 1;
                used.push((bin, free));
            }
        }
        if !is_placed {
            left.push(index);
        }
    }
    left
}

/// Groups that, with `suspect`, provably need more than the nodes which they can use have. It may find none.
fn crowd(suspect: &Group, groups: &[&Group], bins: &[Bin]) -> Vec<usize> {
    let confined_to = |room: &[bool]| -> Vec<usize> {
        (0..groups.len()).filter(|&group| groups[group].homes(bins).all(|bin| room[bin])).collect()
    };
    let total = |room: &[bool], each: &dyn Fn(&Bin) -> u64| {
        let usable = bins.iter().zip(room).filter(|(_, is_usable)| **is_usable);
        usable.fold(0u64, |sum, (bin, _)| sum.saturating_add(each(bin).saturating_mul(bin.nodes.into())))
    };
    let mut homes = vec![false; bins.len()];
    suspect.homes(bins).for_each(|bin| homes[bin] = true);

    // Each pod that is at least as large takes one of the places that there are for the suspect's.
    let mut larger = confined_to(&homes);
    larger.retain(|&group| suspect.fits_in(&groups[group].needs));
    let pods: u64 = larger.iter().map(|&group| u64::from(groups[group].pods)).sum();
    if pods > total(&homes, &|bin| suspect.times_in(&bin.free)) {
        return larger;
    }
    for room in [&homes[..], &suspect.allowed[..]] {
        let mut confined = confined_to(room);
        for resource in 0..suspect.needs.len() {
            let need = |&group: &usize| groups[group].needs[resource].saturating_mul(groups[group].pods.into());
            if confined.iter().map(need).fold(0, u64::saturating_add) > total(room, &|bin| bin.free[resource]) {
                confined.retain(|group| need(group) > 0);
                return confined;
            }
        }
    }
    Vec::new()
}

/// Tries every placement.
struct Search<'a> {
    pods: Vec<&'a Group>,
    /// Each node's bin, and what it has free.
    nodes: Vec<(usize, Vec<u64>)>,
    /// For each bin, the first one that allows the same groups.
    kinds: Vec<usize>,
    steps: u32,
}

impl<'a> Search<'a> {
    /// Whether a placement exists, unless finding out takes too long.
    fn run(groups: &[&'a Group], bins: &[Bin]) -> Option<bool> {
        let each_pod = groups.iter().flat_map(|&group| (0..group.pods).map(move |_| group));
        let pods: Vec<_> = each_pod.take(MOST_PODS_SEARCHED + 1).collect();
        if pods.len() > MOST_PODS_SEARCHED {
            return None;
        }
        let (mut nodes, mut kinds) = (Vec::new(), Vec::new());
        let mut first_alike = BTreeMap::new();
        for (index, bin) in bins.iter().enumerate() {
            let takes: Vec<_> = groups.iter().map(|group| group.allowed[index] && group.fits_in(&bin.free)).collect();
            if takes.contains(&true) {
                nodes.extend((0..pods.len().min(bin.nodes as usize)).map(|_| (index, bin.free.clone())));
            }
            kinds.push(*first_alike.entry(takes).or_insert(index));
        }
        Self { pods, nodes, kinds, steps: 0 }.place(0, 0)
    }

    /// Places the pods from `next` on, the first of them on no node before `start`.
    fn place(&mut self, next: usize, start: usize) -> Option<bool> {
        let Some(&pod) = self.pods.get(next) else { return Some(true) };
        let has_twin = self.pods.get(next + 1).is_some_and(|&other| std::ptr::eq(other, pod));
        let mut tried = Vec::new();
        for node in start..self.nodes.len() {
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return None;
            }
            let (bin, free) = &self.nodes[node];
            if !pod.allowed[*bin] || !pod.fits_in(free) {
                continue;
            }
            // Nodes that are alike, and pods that are, can swap places. So only one order of them is tried.
            let state = (self.kinds[*bin], free.clone());
            if tried.contains(&state) {
                continue;
            }
            pod.take(1, &mut self.nodes[node].1);
            if self.place(next + 1, if has_twin { node } else { 0 })? {
                return Some(true);
            }
            self.nodes[node].1.copy_from_slice(&state.1);
            tried.push(state);
        }
        Some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every assignment, with no shortcut.
    fn has_placement(pods: &[&Group], nodes: &mut [(usize, Vec<u64>)]) -> bool {
        let Some((pod, rest)) = pods.split_first() else { return true };
        for node in 0..nodes.len() {
            let (bin, free) = nodes[node].clone();
            if pod.allowed[bin] && pod.fits_in(&free) {
                pod.take(1, &mut nodes[node].1);
                if has_placement(rest, nodes) {
                    return true;
                }
                nodes[node].1 = free;
            }
        }
        false
    }

    #[test]
    fn it_agrees_with_trying_every_assignment() {
        let mut seed = 1u64;
        let mut below = |limit: u64| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (seed >> 33) % limit
        };
        let mut fitting = 0;
        for round in 0..5000 {
            let bins: Vec<_> =
                (0..3).map(|_| Bin { free: vec![4 + below(7), 4 + below(7)], nodes: below(3) as u32 }).collect();
            let mut group = |_| Group {
                needs: vec![1 + below(5), below(5)],
                pods: 1 + below(2) as u32,
                allowed: (0..3).map(|_| below(5) > 0).collect(),
            };
            let groups: Vec<_> = (0..4).map(&mut group).collect();
            let pods: Vec<_> = groups.iter().flat_map(|group| (0..group.pods).map(move |_| group)).collect();
            let each_node = |bin: usize| vec![(bin, bins[bin].free.clone()); bins[bin].nodes as usize];
            let exists = has_placement(&pods, &mut (0..3).flat_map(each_node).collect::<Vec<_>>());
            match pack(&groups, (0..4).collect(), &bins) {
                Packing::Fits => assert!(exists, "round {round}"),
                Packing::Impossible(groups) => assert!(!exists && !groups.is_empty(), "round {round}"),
                Packing::Undecided(_) => panic!("round {round} is small enough to decide"),
            }
            fitting += u32::from(exists);
        }
        assert!((1000..4000).contains(&fitting), "{fitting}");
    }

    #[test]
    fn a_shortfall_among_many_pods_is_proved_without_a_search() {
        let bins = vec![Bin { free: vec![10], nodes: 1000 }];
        let packing = |need, pods| pack(&[Group { needs: vec![need], pods, allowed: [true].into() }], vec![0], &bins);
        assert_eq!(packing(4, 2000), Packing::Fits);
        assert_eq!(packing(4, 2001), Packing::Impossible(vec![0]));
    }
}
