//! An input, the policies that are to run on it, and which of them is given which resource.

use rustc_hash::FxHashMap;

use super::groups::Groups;
use super::policy::{self, CheckError, Policy};
use super::related::Focus;

pub struct Job<'a> {
    pub focus: &'a Focus,
    pub policies: &'a [Policy],
    /// For each policy, the ids of the resources that it finds pools in.
    pub claimed: Vec<Vec<u32>>,
    /// For each policy, the ids of the resources that its rules read.
    pub inspected: Vec<Vec<u32>>,
    /// One for each type that no policy is given, since several claim it.
    pub clashes: Vec<CheckError>,
    /// Whether to work out all that can be known of each pool.
    pub is_whole: bool,
    pub groups: Groups,
}

impl<'a> Job<'a> {
    pub fn new(focus: &'a Focus, policies: &'a [Policy], groups: Groups) -> Self {
        let mut by_type = FxHashMap::<&str, Vec<u32>>::default();
        for (id, kind) in focus.types() {
            by_type.entry(kind).or_default().push(id);
        }
        let mut claimed = vec![Vec::new(); policies.len()];
        let mut inspected = claimed.clone();
        let mut clashes = Vec::new();
        for (kind, ids) in by_type {
            match policy::discoverer(policies, kind) {
                Ok(Some(at)) => claimed[at].extend(&ids),
                Ok(None) => {}
                Err(clash) => clashes.push(clash),
            }
            for (policy, given) in policies.iter().zip(&mut inspected) {
                if policy.inspects(kind) {
                    given.extend(&ids);
                }
            }
        }
        for ids in claimed.iter_mut().chain(&mut inspected) {
            ids.sort_unstable();
        }
        let is_whole = policies.iter().any(Policy::reads_whole_pools);
        Self { focus, policies, claimed, inspected, clashes, is_whole, groups }
    }

    /// The resources that any policy asked for by type, in order.
    pub fn resources(&self) -> Vec<u32> {
        let mut ids: Vec<_> = self.claimed.iter().chain(&self.inspected).flatten().copied().collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
