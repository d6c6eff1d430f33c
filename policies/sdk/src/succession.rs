//! Which new pool takes over from a deleted one under another name.

use std::collections::BTreeMap;

use crate::{Action, ClusterRef, Pool};

/// The pools that a change deletes and creates, by their cluster.
pub struct Successions<'a>(BTreeMap<Home<'a>, Turnover<'a>>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Home<'a> {
    Named {
        provider: &'a str,
        cluster: &'a str,
    },
    /// The resource that lists the pool, where the cluster's name is not known.
    Resource(u32),
}

#[derive(Default)]
struct Turnover<'a> {
    deleted: Vec<&'a Pool>,
    created: Vec<&'a Pool>,
}

impl<'a> Successions<'a> {
    pub fn new(pools: &'a [Pool]) -> Self {
        let mut by_home = BTreeMap::<_, Turnover>::new();
        for pool in pools {
            match (pool.action, home(pool)) {
                (Action::Delete, Some(home)) => by_home.entry(home).or_default().deleted.push(pool),
                (Action::Create, Some(home)) => by_home.entry(home).or_default().created.push(pool),
                _ => {}
            }
        }
        Self(by_home)
    }

    pub fn predecessor(&self, pool: &Pool) -> Option<&'a Pool> {
        let turnover = self.0.get(&home(pool)?)?;
        let cluster = &pool.after.as_ref()?.cluster;
        let deleted = only_one_in(cluster, &turnover.deleted)?;
        only_one_in(cluster, &turnover.created).map(|_| deleted)
    }
}

fn home(pool: &Pool) -> Option<Home<'_>> {
    match pool.cluster_name() {
        Some(cluster) => Some(Home::Named { provider: &pool.provider, cluster }),
        None if pool.path.is_empty() => None,
        None => Some(Home::Resource(pool.resource_id)),
    }
}

fn only_one_in<'a>(cluster: &ClusterRef, pools: &[&'a Pool]) -> Option<&'a Pool> {
    let mut found = pools.iter().filter(|pool| pool.latest().is_some_and(|state| state.cluster.matches(cluster)));
    let first = found.next()?;
    if found.next().is_some() { None } else { Some(first) }
}
