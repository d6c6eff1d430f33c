//! Whether the displaced pods can be placed. It asks twice: with what is sure, and then with all that may be so.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use poolguard_sdk::Action;
use poolguard_sdk::dump::{self, Cache, Node, Pod};

use super::departure::{Cause, Departure};
use super::packing::{self, Bin, Group, Packing};
use super::shape::{Configured, Shape};
use super::supply::{self, Outlook, Source, Supplier, Supply};
use super::{Context, tenants};

/// Where it is not known which nodes go, at most this many choices of them are tried.
const MOST_CHOICES: usize = 256;
/// Each try goes through all the nodes of the dump, so a large one gets fewer.
const MOST_NODE_VISITS: usize = 25_000;

/// The nodes that go, for each departure.
type Choice<'a> = Vec<Vec<&'a Node>>;

/// What becomes of a displaced pod. The worst is last.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Placed,
    /// With a clause that says what is not known.
    Undecided(String),
    /// Each would fit, and not all together.
    Crowded,
    /// It is too large for every node that it may run on.
    TooLarge,
    /// It may run on no node.
    Unmatched,
}

/// A displaced pod.
pub struct Displaced<'a> {
    pub pod: &'a Pod,
    /// A position in the list of departures.
    pub departure: usize,
    pub fate: Fate,
}

/// The pods that lose their node, with what becomes of each.
pub fn displaced<'a>(context: &'a Context, departures: &[Departure<'a>]) -> Vec<Displaced<'a>> {
    let pools = &context.inventory.pools;
    let in_dump: Vec<_> = pools.iter().map(|pool| pool.in_dump().unwrap_or_default()).collect();
    let keys = supply::label_keys(pools);
    let configured: Vec<_> = pools.iter().zip(&in_dump).map(|(pool, it)| Configured::new(pool, it, &keys)).collect();
    let clusters: BTreeSet<_> = departures.iter().filter(|it| it.count > 0).map(|it| it.pool.cluster_name()).collect();
    let providers: BTreeSet<_> = departures.iter().map(|it| &it.pool.provider).collect();
    let mut sources = BTreeMap::new();
    for (position, pool) in pools.iter().enumerate() {
        let (in_dump, configured) = (&in_dump[position], &configured[position]);
        // A pool that is left running is no longer this input's.
        let is_left = matches!(pool.action, Action::Forget | Action::CreateAndForget);
        let nodes: Vec<_> =
            in_dump.nodes.iter().filter_map(|&id| context.dump.nodes().get(id as usize)).filter(|_| !is_left).collect();
        let is_elsewhere = providers.contains(&pool.provider)
            && pool.cluster_name().is_some()
            && !clusters.contains(&None)
            && !clusters.contains(&pool.cluster_name());
        if !is_elsewhere || !nodes.is_empty() {
            sources.insert(position, Source { position, pool, in_dump, configured, nodes });
        }
    }
    let change = Change { dump: &context.dump, departures, sources };
    let mut choices = change.choices();
    let sure = change.place(&choices.next().unwrap_or_default(), Outlook::Sure);
    if all_placed(&sure) {
        return change.try_others(choices);
    }
    // Emptying every node that may go, and giving the pool its nodes back empty, covers any choice among them.
    let every_node = departures.iter().map(|going| going.nodes.clone()).collect();
    combine(sure, change.place(&every_node, Outlook::Hopeful))
}

fn all_placed(pods: &[Displaced]) -> bool {
    pods.iter().all(|it| it.fate == Fate::Placed)
}

/// A pod has no place only if it has none with the hopeful outlook. Otherwise that outlook says what is in doubt.
fn combine<'a>(sure: Vec<Displaced<'a>>, hopeful: Vec<Displaced<'a>>) -> Vec<Displaced<'a>> {
    let displacing: BTreeSet<_> = sure.iter().map(|it| it.departure).collect();
    let mut doubts = BTreeMap::new();
    let mut combined = Vec::new();
    for it in hopeful {
        if let Fate::Undecided(doubt) = it.fate {
            doubts.insert(std::ptr::from_ref(it.pod), doubt);
        } else if it.fate != Fate::Placed && displacing.contains(&it.departure) {
            combined.push(it);
        }
    }
    for mut it in sure {
        if it.fate != Fate::Placed {
            let doubt = doubts.remove(&std::ptr::from_ref(it.pod));
            it.fate = Fate::Undecided(doubt.unwrap_or("that depends on which nodes go, or how pods are packed".into()));
        }
        combined.push(it);
    }
    combined
}

struct Change<'a, 'b> {
    dump: &'a Cache,
    departures: &'b [Departure<'a>],
    /// By the pool's position.
    sources: BTreeMap<usize, Source<'b>>,
}

impl<'a> Change<'a, '_> {
    /// Every choice of the nodes that go. The first takes the busiest, which is the likeliest to leave no room.
    fn choices(&self) -> impl Iterator<Item = Choice<'a>> {
        let of_one = |going: &Departure<'a>| {
            let mut nodes = self.at_stake(going);
            if !going.takes_all() {
                let load = |node: &Node| ["cpu", "memory"].map(|name| dump::amount(&node.requested, name));
                nodes.sort_by_cached_key(|node| Reverse(load(node)));
            }
            let count = going.count.min(nodes.len());
            nodes.into_iter().combinations(count)
        };
        self.departures.iter().map(of_one).multi_cartesian_product()
    }

    /// There is room if the busiest nodes go. But a quiet node may hold a pod that can run on no other.
    fn try_others(&self, others: impl Iterator<Item = Choice<'a>>) -> Vec<Displaced<'a>> {
        let most = MOST_CHOICES.min(MOST_NODE_VISITS / self.dump.nodes().len().max(1));
        let others: Vec<_> = others.take(most + 1).collect();
        let at_stake = self.departures.iter().map(|going| self.at_stake(going)).collect();
        let (_, mut pods) = self.evict(&at_stake);
        if others.len() > most {
            let doubt = "there is room if the busiest nodes go, and there are too many other choices to try";
            for it in pods.iter_mut().filter(|it| !self.departures[it.departure].takes_all()) {
                it.fate = Fate::Undecided(doubt.into());
            }
            return pods;
        }
        for choice in others {
            let mut tried = self.place(&choice, Outlook::Sure);
            if !all_placed(&tried) {
                for it in tried.iter_mut().filter(|it| it.fate != Fate::Placed) {
                    it.fate = Fate::Undecided("that depends on which nodes go".into());
                }
                return tried;
            }
        }
        pods
    }

    /// The ids of the chosen nodes, and their pods.
    fn evict(&self, choice: &Choice<'a>) -> (BTreeSet<u32>, Vec<Displaced<'a>>) {
        let (mut vacated, mut displaced) = (BTreeSet::new(), Vec::new());
        for (departure, nodes) in choice.iter().enumerate() {
            if !self.sources.contains_key(&self.departures[departure].position) {
                continue;
            }
            for node in nodes {
                if vacated.insert(node.id) {
                    let pods = tenants(self.dump, node);
                    displaced.extend(pods.map(|pod| Displaced { pod, departure, fate: Fate::Placed }));
                }
            }
        }
        (vacated, displaced)
    }

    fn place(&self, choice: &Choice<'a>, outlook: Outlook) -> Vec<Displaced<'a>> {
        let (vacated, mut displaced) = self.evict(choice);
        if displaced.is_empty() {
            return displaced;
        }
        let requested = displaced.iter().flat_map(|it| &it.pod.requests).map(|request| request.name.as_str());
        let resources = Vec::from_iter(requested.collect::<BTreeSet<_>>());
        let unconfigured = Configured::default();
        let supplier = Supplier { dump: self.dump, outlook, resources: &resources, unconfigured: &unconfigured };
        let supplies = self.supplies(&supplier, &vacated);
        let (groups, group_of) = self.groups(&displaced, &supplier, &supplies);
        let fates = fates(&groups, &supplies, outlook);
        for (it, group) in displaced.iter_mut().zip(group_of) {
            it.fate = fates[group].clone();
        }
        displaced
    }

    /// The nodes that may go, and whose pods then need a place.
    fn at_stake(&self, going: &Departure<'a>) -> Vec<&'a Node> {
        let mut nodes = going.nodes.clone();
        let Some(source) = self.sources.get(&going.position) else { return Vec::new() };
        if !going.takes_all() {
            return nodes;
        }
        // A node's pods fit on a successor that is like it.
        let is_renewed = match going.cause {
            Cause::Rolled => going.in_dump.mismatched.is_none(),
            Cause::Deleted => source.reach().0 as usize >= nodes.len(),
            Cause::Shrunk => false,
        };
        if !is_renewed || !source.keeps_machine() {
            return nodes;
        }
        if going.cause == Cause::Rolled && !source.configured.is_edited {
            return Vec::new();
        }
        let suits = |node: &Node, pod| Shape::Like(node, source.configured).admits(pod).is_yes();
        nodes.retain(|node| !tenants(self.dump, node).all(|pod| suits(node, pod)));
        nodes
    }

    fn supplies<'s>(&'s self, supplier: &Supplier<'s>, vacated: &BTreeSet<u32>) -> Vec<Supply<'s>> {
        let mut owners = BTreeMap::new();
        for source in self.sources.values() {
            owners.extend(source.nodes.iter().map(|node| (node.id, source)));
        }
        let staying = self.dump.nodes().iter().filter(|node| !vacated.contains(&node.id));
        let mut supplies: Vec<_> =
            staying.clone().map(|node| supplier.remaining(node, owners.get(&node.id).copied())).collect();
        for source in self.sources.values() {
            let staying = source.nodes.iter().filter(|node| !vacated.contains(&node.id)).count();
            supplies.push(supplier.new_nodes(source, staying as u32));
        }
        if supplier.outlook == Outlook::Hopeful {
            supplies.extend(staying.filter(|node| !owners.contains_key(&node.id)).map(|node| supplier.more_like(node)));
        }
        supplies.retain(|supply| supply.bin.nodes > 0);
        supplies
    }

    /// The groups of pods that are alike, and the group of each pod.
    fn groups(&self, displaced: &[Displaced], supplier: &Supplier, supplies: &[Supply]) -> (Vec<Group>, Vec<usize>) {
        let (mut groups, mut group_of) = (Vec::<Group>::new(), Vec::new());
        let mut allowed_by_wish = BTreeMap::<_, Rc<[bool]>>::new();
        let mut known = BTreeMap::new();
        for it in displaced {
            let going = &self.departures[it.departure];
            let may_stay = supplier.outlook == Outlook::Hopeful && (going.cause == Cause::Rolled || !going.takes_all());
            let home = may_stay.then_some(going.position);
            let allows =
                |supply: &Supply| home.is_some() && supply.home_of == home || supply.admits(it.pod, supplier.outlook);
            let allowed =
                allowed_by_wish.entry((home, wishes(it.pod))).or_insert_with(|| supplies.iter().map(allows).collect());
            let needs: Vec<_> = supplier.resources.iter().map(|name| dump::amount(&it.pod.requests, name)).collect();
            let group = *known.entry((allowed.as_ptr(), needs.clone())).or_insert(groups.len());
            if group == groups.len() {
                groups.push(Group { needs, pods: 0, allowed: allowed.clone() });
            }
            groups[group].pods += 1;
            group_of.push(group);
        }
        (groups, group_of)
    }
}

/// All that decides which nodes a pod may run on, in a form that can be compared.
fn wishes(pod: &Pod) -> Vec<&str> {
    let mut words = Vec::new();
    for label in &pod.node_selector {
        words.extend(["(selector)", &label.key, &label.value]);
    }
    for it in &pod.tolerations {
        words.extend(["(toleration)", &it.key, &it.operator, &it.value, &it.effect]);
    }
    words.extend(pod.node_affinity.as_ref().map(|_| "(affinity)"));
    for term in pod.node_affinity.iter().flatten() {
        for (kind, requirements) in [("(labels)", &term.labels), ("(fields)", &term.fields)] {
            words.push(kind);
            for requirement in requirements {
                words.extend(["(requirement)", &requirement.key, &requirement.operator]);
                words.extend(requirement.values.iter().map(String::as_str));
            }
        }
    }
    words
}

fn fates(groups: &[Group], supplies: &[Supply], outlook: Outlook) -> Vec<Fate> {
    let bins: Vec<Bin> = supplies.iter().map(|supply| supply.bin.clone()).collect();
    let doubts = supplies.iter().enumerate().filter_map(|(bin, supply)| Some((bin, supply.doubt.as_ref()?)));
    let doubts: Vec<_> = doubts.filter(|_| outlook == Outlook::Hopeful).collect();
    let (mut fates, mut competing) = (Vec::new(), Vec::new());
    for (position, group) in groups.iter().enumerate() {
        fates.push(if !group.allowed.contains(&true) {
            Fate::Unmatched
        } else if group.homes(&bins).next().is_none() {
            Fate::TooLarge
        } else {
            competing.push(position);
            let mut doubtful = doubts.iter().filter(|(bin, _)| group.allowed[*bin] && group.fits_in(&bins[*bin].free));
            doubtful.next().map_or(Fate::Placed, |(_, doubt)| Fate::Undecided(doubt.to_string()))
        });
    }
    match packing::pack(groups, competing, &bins) {
        Packing::Fits => {}
        Packing::Impossible(groups) => groups.into_iter().for_each(|group| fates[group] = Fate::Crowded),
        Packing::Undecided(groups) => {
            let doubt = "no placement was found, though one may exist";
            groups.into_iter().for_each(|group| fates[group] = Fate::Undecided(doubt.into()));
        }
    }
    fates
}
