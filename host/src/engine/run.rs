//! Runs a set of policies on one input: discovery, then checking.

use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::policy::{Policies, Policy};
use crate::input::Loaded;
use crate::sandbox::{Instance, wit};
use crate::{Limits, parallel};

/// A plan's resources are discovered side by side, in batches of this many.
const BATCH: usize = 16;
/// Below this many bytes of input, handing a policy to another thread costs more than it saves.
const PARALLEL_FROM: usize = 256 << 10;

/// What a call gave, and its debug lines.
type Called<T> = (Result<T, String>, Vec<String>);

pub struct Run<'a> {
    policies: &'a [Policy],
    input: &'a Loaded,
    limits: &'a Limits,
    /// For each policy, the resources that it claims and those that it inspects.
    claimed: Vec<Vec<u32>>,
    inspected: Vec<Vec<u32>>,
    /// For each policy, the instances that have served this input and are free for its next call.
    idle: Vec<Mutex<Vec<Instance>>>,
    /// What every checker is given.
    pub common: wit::Input,
    pub errors: Vec<String>,
    pub debug: Vec<String>,
}

impl<'a> Run<'a> {
    /// Routes the resources and discovers their pools.
    pub fn start(set: &'a Policies, input: &'a Loaded, name: &str, limits: &'a Limits) -> Self {
        let inventory = wit::Inventory { pools: Vec::new(), clusters: Vec::new(), unrecognised: Vec::new() };
        let mut run = Self {
            policies: &set.all,
            input,
            limits,
            claimed: vec![Vec::new(); set.all.len()],
            inspected: vec![Vec::new(); set.all.len()],
            idle: set.all.iter().map(|_| Mutex::default()).collect(),
            common: wit::Input { name: name.into(), inventory, resources: Vec::new(), documents: Vec::new() },
            errors: Vec::new(),
            debug: Vec::new(),
        };
        let mut routes = FxHashMap::default();
        for (id, kind) in input.types() {
            let route = match routes.entry(kind) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(set.route(kind).map_err(|clash| run.errors.push(clash))),
            };
            let Ok(route) = route else { continue };
            route.discoverer.iter().for_each(|at| run.claimed[*at].push(id));
            route.inspectors.iter().for_each(|at| run.inspected[*at].push(id));
        }
        run.discover();
        run
    }

    /// The resources that any policy asked for by type.
    pub fn routed(&self) -> impl Iterator<Item = u32> {
        self.claimed.iter().chain(&self.inspected).flatten().copied()
    }

    fn resources(&self, ids: &[u32]) -> Result<Vec<wit::Resource>, String> {
        ids.iter().map(|id| self.input.resource(*id)).collect()
    }

    fn idle(&self, at: usize) -> MutexGuard<'_, Vec<Instance>> {
        self.idle[at].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes one call into an instance of a policy, and also returns the debug lines.
    fn call<T>(&self, at: usize, call: impl FnOnce(&mut Instance) -> Result<T, String>) -> Called<T> {
        let policy = &self.policies[at];
        let free = self.idle(at).pop();
        let mut debug = Vec::new();
        let result = free.map_or_else(|| policy.start(self.limits, Some(self.input)), Ok).and_then(|mut instance| {
            let result = call(&mut instance);
            debug = instance.take_debug_lines();
            self.idle(at).extend(result.is_ok().then_some(instance));
            result
        });
        (result.map_err(|cause| policy.failed(&cause)), debug)
    }

    fn keep_debug_lines(&mut self, at: usize, lines: Vec<String>) {
        let name = &self.policies[at].name;
        self.debug.extend(lines.iter().map(|line| format!("{name}: {line}")));
    }

    fn discover(&mut self) {
        let size = if self.input.plan().is_some() { BATCH } else { usize::MAX };
        let batches = self.claimed.iter().enumerate().flat_map(|(at, ids)| ids.chunks(size).map(move |ids| (at, ids)));
        let has_failed: Vec<_> = self.policies.iter().map(|_| AtomicBool::new(false)).collect();
        let results = parallel::map_if(self.input.size() >= PARALLEL_FROM, batches.collect(), |(at, ids)| {
            // A policy that spins would take its whole deadline again for each batch.
            let resources = (!has_failed[at].load(Ordering::Relaxed)).then(|| self.resources(ids))?;
            let called = resources.map(|given| self.call(at, |instance| only_about(instance.discover(&given)?, ids)));
            let (found, debug) = called.unwrap_or_else(|error| (Err(error), Vec::new()));
            has_failed[at].fetch_or(found.is_err(), Ordering::Relaxed);
            Some((at, found, debug))
        });
        // A pool's record is large, so growing the list step by step shows in the peak memory.
        let found = results.iter().flatten().flat_map(|(_, found, _)| found);
        self.common.inventory.pools.reserve_exact(found.map(|found| found.pools.len()).sum());
        for (at, found, debug) in results.into_iter().flatten() {
            self.keep_debug_lines(at, debug);
            match found {
                Ok(mut found) => {
                    self.common.inventory.pools.append(&mut found.pools);
                    self.common.inventory.clusters.append(&mut found.clusters);
                    self.common.inventory.unrecognised.append(&mut found.unrecognised);
                }
                Err(error) => self.errors.push(error),
            }
        }
        self.common.inventory.pools.sort_by_cached_key(|pool| pool.resource_id);
        drop_mirrors(&mut self.common.inventory.pools);
    }

    /// Calls a policy with all that it wants of the input.
    pub fn call_with_input<T>(
        &self,
        at: usize,
        call: impl FnOnce(&mut Instance, &wit::Input) -> Result<T, String>,
    ) -> Called<T> {
        let wants_documents = self.policies[at].description.wants_documents;
        if !wants_documents && self.inspected[at].is_empty() {
            return self.call(at, |instance| call(instance, &self.common));
        }
        let gather = || {
            let documents = if wants_documents { self.input.documents()? } else { Vec::new() };
            Ok(wit::Input { resources: self.resources(&self.inspected[at])?, documents, ..self.common.clone() })
        };
        gather().map_or_else(|error| (Err(error), Vec::new()), |input| self.call(at, |instance| call(instance, &input)))
    }

    pub fn check(&mut self) -> Vec<(&'a Policy, Vec<wit::Finding>)> {
        let checkers = (0..self.policies.len()).filter(|at| self.policies[*at].checks()).collect();
        let results = parallel::map_if(self.input.size() >= PARALLEL_FROM, checkers, |at| {
            let (findings, debug) = self.call_with_input(at, |instance, input| instance.check(input));
            self.idle(at).clear();
            (at, findings, debug)
        });
        let mut all = Vec::new();
        for (at, findings, debug) in results {
            self.keep_debug_lines(at, debug);
            match findings {
                Ok(findings) => all.push((&self.policies[at], findings)),
                Err(error) => self.errors.push(error),
            }
        }
        all
    }
}

/// `given` is sorted.
fn only_about(found: wit::Inventory, given: &[u32]) -> Result<wit::Inventory, String> {
    let ids =
        found.pools.iter().map(|pool| pool.resource_id).chain(found.clusters.iter().map(|cluster| cluster.resource_id));
    let mut ids = ids.chain(found.unrecognised.iter().map(|other| other.resource_id));
    let is_sound = ids.all(|id| given.binary_search(&id).is_ok());
    if is_sound { Ok(found) } else { Err("it found a pool in a resource that it was not given".into()) }
}

/// A cluster's resource also lists the running pools that have resources of their own.
fn drop_mirrors(pools: &mut Vec<wit::Pool>) {
    fn running(pool: &wit::Pool) -> Option<(String, &wit::ClusterRef)> {
        let state = pool.before.as_ref().filter(|_| pool.origin == wit::Origin::Plan)?;
        Some(([pool.provider.as_str(), state.cluster.name.as_ref()?, state.name.as_ref()?].join("\0"), &state.cluster))
    }
    if pools.iter().all(|pool| pool.path.is_empty()) {
        return;
    }
    let mut standalone = FxHashMap::<_, Vec<wit::ClusterRef>>::default();
    for (identity, cluster) in pools.iter().filter(|pool| pool.path.is_empty()).filter_map(running) {
        standalone.entry(identity).or_default().push(cluster.clone());
    }
    let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
    let is_mirror = |(identity, ours): (String, &wit::ClusterRef)| {
        let is_same =
            |theirs: &wit::ClusterRef| agree(&ours.region, &theirs.region) && agree(&ours.account, &theirs.account);
        standalone.get(&identity).is_some_and(|clusters| clusters.iter().any(is_same))
    };
    pools.retain(|pool| pool.path.is_empty() || !running(pool).is_some_and(is_mirror));
}
