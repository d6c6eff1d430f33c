//! One pass of a set of policies over one view of an input: discovery, then checking.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::impact::Described;
use super::job::Job;
use super::pair::Role;
use super::policy::{CheckError, Fault};
use super::related::Asking;
use crate::model::bindings::exports::poolguard::policy::ranking::Assessment;
use crate::model::input::{EditedAs, Reach, View};
use crate::model::{WholePool, parallel, wit};
use crate::sandbox::{Failure, Instance};

/// The position of the built-in policy in any set.
const BUILTIN: usize = 0;
/// Where an input allows it, resources are discovered side by side, in batches of this many.
const BATCH: usize = 16;
/// An instance never gives memory back, so one that has had more bytes of input than this is not used again.
const KEPT_BELOW: usize = 1 << 20;
/// Below this many bytes of input, handing work to another thread costs more than it saves.
pub const PARALLEL_FROM: usize = 256 << 10;

/// What a call into the policy at a position gave, and its debug lines.
pub struct Called<T> {
    at: usize,
    pub result: Result<T, CheckError>,
    debug: Vec<String>,
}

pub struct Pass<'a> {
    job: &'a Job<'a>,
    view: View,
    /// For each policy, the instances that have seen only this view of this input, and are free.
    idle: Vec<Mutex<Vec<Instance>>>,
    /// What every policy with rules is given.
    pub common: wit::Input,
    /// One for each of those pools, if the job asks for that.
    pub whole: Vec<WholePool>,
    /// By the position of the policy.
    pub findings: FxHashMap<usize, Assessment>,
    pub errors: Vec<CheckError>,
    pub debug: Vec<String>,
}

impl<'a> Pass<'a> {
    /// Finds the pools, and then runs the rules of the policies at these positions.
    pub fn run(job: &'a Job, view: View, checkers: Vec<usize>) -> Self {
        let inventory = wit::Inventory { pools: Vec::new(), clusters: Vec::new(), unrecognised: Vec::new() };
        let mut pass = Self {
            job,
            view,
            idle: job.policies.iter().map(|_| Mutex::default()).collect(),
            common: wit::Input {
                name: job.focus.name.clone(),
                inventory,
                resources: Vec::new(),
                documents: Vec::new(),
            },
            whole: Vec::new(),
            findings: FxHashMap::default(),
            errors: Vec::new(),
            debug: Vec::new(),
        };
        pass.discover();
        pass.check(checkers);
        pass
    }

    fn discover(&mut self) {
        let batches = self.discover_in_batches();
        // A pool's record is large, so growing the list step by step shows in the peak memory.
        let found = batches.iter().flat_map(|batch| &batch.result);
        self.common.inventory.pools.reserve_exact(found.map(|found| found.pools.len()).sum());
        for batch in batches {
            if let Some(mut found) = self.record(batch) {
                self.common.inventory.pools.append(&mut found.pools);
                self.common.inventory.clusters.append(&mut found.clusters);
                self.common.inventory.unrecognised.append(&mut found.unrecognised);
            }
        }
        let (focus, pools) = (self.job.focus, &mut self.common.inventory.pools);
        pools.sort_by_cached_key(|pool| pool.resource_id);
        drop_mirrors(pools);
        for pool in pools.iter_mut().filter(|pool| focus.holds(pool.resource_id)) {
            let EditedAs { name, entry } = focus.input.edited_as(pool.resource_id, &pool.paths.start, &pool.paths.min);
            if let Some(name) = name {
                pool.start_input = name;
            }
            pool.properties.extend(entry.map(|entry| ("entry".into(), entry)));
        }
    }

    fn discover_in_batches(&self) -> Vec<Called<wit::Inventory>> {
        let size = if self.job.focus.input.reach() == Reach::SomeObjects { usize::MAX } else { BATCH };
        let claimed = self.job.claimed.iter().enumerate();
        let batches = claimed.flat_map(|(at, ids)| ids.chunks(size).map(move |ids| (at, ids))).collect();
        let has_failed: Vec<_> = self.job.policies.iter().map(|_| AtomicBool::new(false)).collect();
        let called = parallel::map_if(self.job.focus.size >= PARALLEL_FROM, batches, |(at, ids)| {
            // A policy that spins would take its whole deadline again for each batch.
            if has_failed[at].load(Ordering::Relaxed) {
                return None;
            }
            let mut called = self.call(at, self.resources(ids), |instance, resources| instance.discover(&resources));
            if called.result.as_ref().is_ok_and(|found| !is_only_about(found, ids)) {
                called.result = Err(self.job.policies[at].failed(Fault::InventedPool));
            }
            has_failed[at].fetch_or(called.result.is_err(), Ordering::Relaxed);
            Some(called)
        });
        called.into_iter().flatten().collect()
    }

    fn check(&mut self, mut positions: Vec<usize>) {
        if self.job.is_whole {
            let assessment = self.complete_pools();
            if positions.first() == Some(&BUILTIN) {
                self.findings.extend(assessment.map(|assessment| (BUILTIN, assessment)));
                positions.remove(0);
            }
        }
        let called = parallel::map_if(self.job.focus.size >= PARALLEL_FROM, positions, |at| self.run_rules(at));
        for called in called {
            let at = called.at;
            if let Some(findings) = self.record(called) {
                self.findings.insert(at, findings);
            }
        }
    }

    /// This is a policy's last call of the pass, so its instances are let go.
    fn run_rules(&self, at: usize) -> Called<Assessment> {
        let called = self.call_with_input(at, Instance::check);
        let latest = std::mem::take(&mut *self.idle(at)).pop();
        // The built-in policy forgets its input when `check` returns. No other component is trusted to.
        let has_forgotten = at == BUILTIN && called.result.is_ok() && self.view == View::Masked;
        if let Some(instance) = latest.filter(|_| has_forgotten && self.job.focus.size < KEPT_BELOW) {
            self.job.policies[at].keep(instance, self.job.is_whole);
        }
        called
    }

    /// Makes the pools whole. That takes the built-in policy's check, which says what the change does to them.
    fn complete_pools(&mut self) -> Option<Assessment> {
        let mut assessment = None;
        if !self.common.inventory.pools.is_empty() || self.job.policies[BUILTIN].has_rules_to_run() {
            let called = self.run_rules(BUILTIN);
            assessment = self.record(called);
        }
        let (name, pools) = (&self.common.name, &mut self.common.inventory.pools);
        self.whole = pools.iter().map(|pool| WholePool::new(name, pool)).collect();
        for said in assessment.iter().flat_map(|assessment| &assessment.impact) {
            let at = said.pool as usize;
            if let Some(pool) = pools.get(at) {
                self.whole[at].impact = Some((&Described::new(name, pool, said.clone(), Vec::new()).impact).into());
            }
        }
        for (pool, whole) in pools.iter_mut().zip(&self.whole) {
            whole.add_to(pool);
        }
        self.job.groups.add_to(pools, self.view);
        assessment
    }

    /// Calls a policy with all that it wants of the input.
    pub fn call_with_input<T>(
        &self,
        at: usize,
        call: impl FnOnce(&mut Instance, &wit::Input) -> Result<T, Failure>,
    ) -> Called<T> {
        self.call(at, self.own_input(at), |instance, own| call(instance, own.as_ref().unwrap_or(&self.common)))
    }

    /// What a policy is given, if that is more than all are.
    fn own_input(&self, at: usize) -> Result<Option<wit::Input>, CheckError> {
        let resources = self.resources(&self.job.inspected[at])?;
        let mut documents = Vec::new();
        if self.job.policies[at].description.wants_documents && self.job.focus.role != Role::Gone {
            documents = self.job.focus.input.documents(self.view).map_err(CheckError::Input)?;
        }
        if resources.is_empty() && documents.is_empty() {
            return Ok(None);
        }
        Ok(Some(wit::Input { resources, documents, ..self.common.clone() }))
    }

    fn resources(&self, ids: &[u32]) -> Result<Vec<wit::Resource>, CheckError> {
        ids.iter().map(|id| self.job.focus.resource(*id, self.view).map_err(CheckError::Input)).collect()
    }

    fn idle(&self, at: usize) -> MutexGuard<'_, Vec<Instance>> {
        self.idle[at].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes one call into an instance of a policy, if its argument could be read.
    fn call<A, T>(
        &self,
        at: usize,
        argument: Result<A, CheckError>,
        call: impl FnOnce(&mut Instance, A) -> Result<T, Failure>,
    ) -> Called<T> {
        let (policy, mut debug) = (&self.job.policies[at], Vec::new());
        let result = argument.and_then(|argument| {
            let free = self.idle(at).pop();
            let mut instance = match free {
                Some(instance) => instance,
                None => {
                    let asking = Asking { focus: self.job.focus.clone(), view: self.view };
                    policy.start(Some(asking), self.job.is_whole).map_err(|failure| policy.failed(failure))?
                }
            };
            let result = call(&mut instance, argument);
            debug = instance.take_debug_lines();
            // An instance that has failed may be in any state.
            if result.is_ok() && policy.is_interpreter && self.job.focus.size < KEPT_BELOW {
                policy.keep(instance, self.job.is_whole);
            } else if result.is_ok() {
                self.idle(at).push(instance);
            }
            result.map_err(|failure| policy.failed(failure))
        });
        Called { at, result, debug }
    }

    fn record<T>(&mut self, called: Called<T>) -> Option<T> {
        let name = &self.job.policies[called.at].name;
        self.debug.extend(called.debug.iter().map(|line| format!("{name}: {line}")));
        called.result.map_err(|error| self.errors.push(error)).ok()
    }
}

/// `given` is sorted.
fn is_only_about(found: &wit::Inventory, given: &[u32]) -> bool {
    let pools = found.pools.iter().map(|pool| pool.resource_id);
    let clusters = found.clusters.iter().map(|cluster| cluster.resource_id);
    let others = found.unrecognised.iter().map(|other| other.resource_id);
    pools.chain(clusters).chain(others).all(|id| given.binary_search(&id).is_ok())
}

/// A cluster's resource also lists the running pools that have resources of their own.
fn drop_mirrors(pools: &mut Vec<wit::Pool>) {
    if pools.iter().all(|pool| pool.path.is_empty()) {
        return;
    }
    let mut standalone = FxHashMap::<_, Vec<wit::ClusterRef>>::default();
    for (names, cluster) in pools.iter().filter(|pool| pool.path.is_empty()).filter_map(running_as) {
        standalone.entry(names).or_default().push(cluster.clone());
    }
    let may_agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
    let is_mirror = |pool: &wit::Pool| {
        let Some((names, ours)) = running_as(pool) else { return false };
        let mut namesakes = standalone.get(&names).into_iter().flatten();
        namesakes.any(|theirs| may_agree(&ours.region, &theirs.region) && may_agree(&ours.account, &theirs.account))
    };
    pools.retain(|pool| pool.path.is_empty() || !is_mirror(pool));
}

/// The names of a running pool's provider, cluster and self, and its cluster in full.
fn running_as(pool: &wit::Pool) -> Option<([String; 3], &wit::ClusterRef)> {
    if pool.origin != wit::Origin::Plan {
        return None;
    }
    let state = pool.before.as_ref()?;
    Some(([pool.provider.clone(), state.cluster.name.clone()?, state.name.clone()?], &state.cluster))
}
