//! Finds the pools that one address deletes and another creates.

use std::collections::{BTreeMap, VecDeque};

use poolguard_sdk::{Action, Pool, PoolState};

use super::Context;

/// One pool, at its two addresses.
pub struct Move<'a> {
    pub old: &'a Pool,
    pub new: &'a Pool,
    /// The name or the name prefix that both have.
    pub name: String,
}

/// What a pool is known by, before and after the change.
type Naming = fn(&Pool) -> [Option<String>; 2];

/// The name is tried before the name prefix.
const NAMINGS: [Naming; 2] =
    [|pool| [&pool.before, &pool.after].map(|state| state.as_ref()?.name.clone()), |pool| pool.details().name_prefixes];

pub fn moves<'a>(context: &Context<'a>) -> Vec<Move<'a>> {
    let (mut leaving, mut arriving) = (Vec::new(), Vec::new());
    for pool in &context.inventory.pools {
        let becomes_another = becomes_another(pool);
        if pool.action == Action::Delete || becomes_another {
            leaving.push(pool);
        }
        if pool.action == Action::Create || becomes_another {
            arriving.push(pool);
        }
    }
    let mut moves = Vec::new();
    if leaving.is_empty() {
        return moves;
    }
    for names in NAMINGS {
        let mut waiting = BTreeMap::<_, VecDeque<&Pool>>::new();
        for new in arriving.drain(..) {
            let [_, name] = names(new);
            waiting.entry(identity(new, &new.after, name)).or_default().push_back(new);
        }
        leaving.retain(|&old| {
            let [Some(name), _] = names(old) else { return true };
            let Some(namesakes) = waiting.get_mut(&identity(old, &old.before, Some(name.clone()))) else { return true };
            let position = namesakes.iter().position(|new| is_same_pool(old, new));
            let Some(new) = position.and_then(|position| namesakes.remove(position)) else { return true };
            moves.push(Move { old, new, name });
            false
        });
        arriving = waiting.into_values().flatten().collect();
    }
    moves
}

/// Whether a replacement gives the address another pool than it has now.
fn becomes_another(pool: &Pool) -> bool {
    let (Some(before), Some(after)) = (&pool.before, &pool.after) else { return false };
    if !pool.action.replaces() || !pool.path.is_empty() {
        return false;
    }
    let keeps_name = NAMINGS.iter().any(|names| matches!(names(pool), [Some(old), Some(new)] if old == new));
    let keeps_cluster = after.cluster.name.is_none() || after.cluster.matches(&before.cluster);
    !(keeps_name && keeps_cluster)
}

/// An inline pool moves with its cluster. No `moved` block takes one out of it, or into it.
fn identity<'a>(
    pool: &'a Pool,
    state: &'a Option<PoolState>,
    name: Option<String>,
) -> (&'a str, bool, Option<&'a str>, Option<String>) {
    (&pool.provider, pool.path.is_empty(), state.as_ref().and_then(|state| state.cluster.name.as_deref()), name)
}

fn is_same_pool(old: &Pool, new: &Pool) -> bool {
    let (Some(before), Some(after)) = (&old.before, &new.after) else { return false };
    old.resource_id != new.resource_id && before.cluster.matches(&after.cluster)
}
