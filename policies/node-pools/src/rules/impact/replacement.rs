//! Pools whose nodes all go together: deleted, replaced, or lost with their cluster.

use poolguard_sdk::{Action, Drain, Draining, HazardKind, Impact, ImpactKind, Number, Pool, path};

use super::{NO_NODES, lost, planned_size, refusal, size_before, smaller, succeeded};
use crate::rules::Context;
use crate::rules::facts::is_drift_alone;
use crate::rules::wording::replacement_cause;

pub fn deleted(pool: &Pool) -> Impact {
    match pool.hazard(HazardKind::Protected) {
        Some(protection) => refusal::unchanged(pool, &protection.detail),
        None => all_go(pool, ImpactKind::Deleted, "deleted", NO_NODES),
    }
}

pub fn replaced(pool: &Pool, context: &Context) -> Impact {
    let (refused, after) = (refusal::refused(pool, context), planned_size(pool));
    if pool.action == Action::CreateThenDelete {
        let lowest = smaller(size_before(pool), after);
        let impact = all_go(pool, ImpactKind::Replaced, "replaced, with its successor created first", after);
        return refused.unwrap_or_else(|| Impact { lowest, ..impact }.because(cause(pool)));
    }
    let is_forbidden = pool.hazards.iter().any(|hazard| hazard.path == "lifecycle.prevent_destroy");
    match refused {
        Some(refused) if is_forbidden => refused,
        // The refusal may come only once the old pool is gone.
        Some(_) => {
            let summary = "deleted first, in an apply that then fails";
            let impact = all_go(pool, ImpactKind::Replaced, summary, Number::Unknown).because(cause(pool));
            Impact { certain: pool.hazard(HazardKind::Protected).is_none(), ..impact }
        }
        None => deleted_first(pool, after).because(cause(pool)),
    }
}

pub fn deleted_first(pool: &Pool, after: Number) -> Impact {
    all_go(pool, ImpactKind::Replaced, "deleted, and then created again", after)
}

/// A pool goes with its cluster, whatever the plan shows for the pool itself.
pub fn with_cluster(pool: &Pool, context: &Context) -> Option<Impact> {
    let cluster = context.cluster_of(pool)?;
    let cause = match cluster.action {
        Action::Delete => "the cluster is deleted".into(),
        action if action.replaces() => {
            let cause = replacement_cause(&cluster.replace_paths, cluster.reason.as_deref());
            format!("the cluster is replaced because {cause}")
        }
        _ => return None,
    };
    let is_inline = pool.resource_id == cluster.resource_id;
    let is_made_again = pool.action.replaces() || is_inline && pool.after.is_some();
    let mut impact = if is_made_again {
        all_go(pool, ImpactKind::Replaced, "replaced with its cluster", planned_size(pool))
    } else {
        all_go(pool, ImpactKind::Deleted, "deleted with its cluster", NO_NODES)
    };
    if is_made_again && cluster.action == Action::CreateThenDelete && pool.action != Action::DeleteThenCreate {
        impact.lowest = smaller(impact.before, impact.after);
    }
    // Terraform deletes the pools that have resources of their own before the protection stops it.
    let goes_by_itself = !is_inline && matches!(pool.action, Action::Delete | Action::DeleteThenCreate);
    if cluster.protected && !goes_by_itself {
        return Some(refusal::unchanged(pool, &format!("{cause}, which its protection forbids")));
    }
    Some(impact.because(cause))
}

fn all_go(pool: &Pool, kind: ImpactKind, summary: &str, after: Number) -> Impact {
    let before = size_before(pool);
    let recycled = succeeded(before, after);
    Impact {
        lowest: NO_NODES,
        after,
        recycled,
        removed: lost(before, after),
        at_once: recycled,
        waves: Number::Known(1),
        drain: Some(Draining::from(pool.details().removal.map_or(Drain::Unknown, |removal| removal.drain))),
        ..Impact::new(kind, summary, before)
    }
}

fn cause(pool: &Pool) -> String {
    match &pool.initial_count {
        Some(count) if count.forces_replacement && is_drift_alone(count) && pool.replace_paths.len() == 1 => {
            format!("`{}` drifted from {} to {}", path::leaf(&count.path), count.stored, count.before)
        }
        _ => replacement_cause(&pool.replace_paths, pool.reason.as_deref()),
    }
}
