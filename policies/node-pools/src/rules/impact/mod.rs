//! What the change does to the nodes of each pool. It asks the questions that the rules ask, so the two agree.

mod refusal;
mod replacement;
mod update;

use std::collections::HashMap;
use std::ptr;

use poolguard_sdk::{Action, Answer, Impact, ImpactKind, Number, Pool, PoolState};

use super::Context;
use super::facts::has_live_nodes;
use super::moves::moves;

const NO_NODES: Number = Number::Known(0);

pub fn impact<'a>(context: &Context<'a>) -> Vec<(&'a Pool, Impact)> {
    let mut moved = HashMap::new();
    for found in moves(context) {
        moved.insert(ptr::from_ref(found.new), format!("it moves here from `{}`", found.old.address));
        moved.insert(ptr::from_ref(found.old), format!("it moves to `{}`", found.new.address));
    }
    let mut impacts = Vec::new();
    for pool in &context.inventory.pools {
        let Some(mut impact) = of_pool(pool, context) else { continue };
        if let Some(cause) = moved.remove(&ptr::from_ref(pool)) {
            impact.cause = Some(cause);
        }
        impacts.push((pool, finish(impact, pool)));
    }
    impacts
}

/// Whether the change is refused before any node goes.
pub fn is_refused(pool: &Pool, context: &Context) -> bool {
    of_pool(pool, context).is_some_and(|impact| impact.kind == ImpactKind::Refused)
}

fn of_pool(pool: &Pool, context: &Context) -> Option<Impact> {
    if let Some(lost) = replacement::with_cluster(pool, context) {
        return Some(lost);
    }
    match pool.action {
        Action::NoOp => None,
        Action::Apply | Action::Update => update::updated(pool, context),
        Action::Delete => Some(replacement::deleted(pool)),
        // A pool that is added to a cluster can be what replaces it.
        action if action.replaces() && pool.before.is_none() => Some(created(pool, context)),
        Action::DeleteThenCreate | Action::CreateThenDelete => Some(replacement::replaced(pool, context)),
        Action::Create | Action::CreateAndForget => Some(created(pool, context)),
        Action::Forget => {
            let left = Impact::new(ImpactKind::Abandoned, "left running, and no longer managed", size_before(pool));
            Some(Impact { cause: pool.details().survives_because, ..left })
        }
    }
}

fn created(pool: &Pool, context: &Context) -> Impact {
    if let Some(refused) = refusal::refused(pool, context) {
        return refused;
    }
    let (before, start) = (size_before(pool), planned_size(pool));
    if pool.action == Action::CreateAndForget {
        let after = before.known().zip(start.known()).map(|(old, new)| Number::Known(old.saturating_add(new)));
        let both = Impact::new(ImpactKind::Created, "created again, and the old pool is left running", before);
        return Impact { after: after.unwrap_or(Number::Unknown), ..both };
    }
    let cause = context.predecessor_of(pool).map(|old| format!("it takes over from `{}`", short_name(old)));
    Impact { after: start, cause, ..Impact::new(ImpactKind::Created, "created", NO_NODES) }
}

/// The size before the change. A count of 0 that may hide nodes is not known.
fn size_before(pool: &Pool) -> Number {
    match (has_live_nodes(pool), pool.size_before()) {
        (Answer::No, _) => NO_NODES,
        (_, Number::Known(size @ 1..)) if is_comparable(&pool.before, &pool.after) => Number::Known(size),
        _ => Number::Unknown,
    }
}

fn planned_size(pool: &Pool) -> Number {
    if is_comparable(&pool.after, &pool.before) { pool.planned().or(Number::Unknown) } else { Number::Unknown }
}

/// The count for one zone of several cannot be set beside a total.
fn is_comparable(state: &Option<PoolState>, other: &Option<PoolState>) -> bool {
    !is_for_one_zone(state) || other.is_none() || is_for_one_zone(other)
}

fn is_for_one_zone(state: &Option<PoolState>) -> bool {
    state.as_ref().is_some_and(|state| state.zones == Number::Unknown)
}

fn smaller(a: Number, b: Number) -> Number {
    match (a, b) {
        (NO_NODES, _) | (_, NO_NODES) => NO_NODES,
        (Number::Known(a), Number::Known(b)) => Number::Known(a.min(b)),
        _ => Number::Unknown,
    }
}

/// The nodes that go with no successor.
fn lost(before: Number, after: Number) -> Number {
    match (before, after) {
        (NO_NODES, _) => NO_NODES,
        (Number::Known(before), Number::Known(after)) => Number::Known(before.saturating_sub(after)),
        _ => Number::Unknown,
    }
}

/// The nodes that get a successor, when all go.
fn succeeded(before: Number, after: Number) -> Number {
    if after == Number::Unknown { before } else { smaller(before, after) }
}

fn finish(mut impact: Impact, pool: &Pool) -> Impact {
    impact.name = short_name(pool);
    if impact.recycled == NO_NODES {
        (impact.at_once, impact.waves) = (Number::Unset, Number::Unset);
        if impact.removed == NO_NODES {
            impact.drain = None;
        }
    }
    // Such numbers show which way the size goes, and are no count of the pool's nodes.
    if !pool.behaviour.counts_nodes
        || [&pool.before, &pool.after].iter().all(|state| state.is_none() || is_for_one_zone(state))
    {
        let Impact { before, lowest, after, recycled, removed, at_once, waves, .. } = &mut impact;
        for number in [before, lowest, after, recycled, removed, at_once, waves] {
            if number.known() > Some(0) {
                *number = Number::Unknown;
            }
        }
    }
    impact.from_file = impact.before.known().is_some() && pool.live() == Number::Unknown;
    impact
}

/// The pool's name less what Terraform adds to a prefix, or else what the user wrote for it.
fn short_name(pool: &Pool) -> String {
    const GENERATED: usize = 26;
    if let Some(name) = pool.name() {
        let is_generated = |rest: &str| rest.len() == GENERATED && rest.chars().all(|c| c.is_ascii_hexdigit());
        return name.rsplit_once('-').filter(|(_, rest)| is_generated(rest)).map_or(name, |(prefix, _)| prefix).into();
    }
    if let [_, Some(prefix)] = pool.details().name_prefixes
        && prefix.len() > 1
    {
        return prefix.trim_end_matches('-').into();
    }
    if !pool.path.is_empty() {
        return pool.path.clone();
    }
    let key = pool.address.rsplit_once("[\"").and_then(|(_, rest)| rest.split_once("\"]"));
    key.map_or(pool.address.as_str(), |(key, _)| key).into()
}
