//! Pools that are updated: resized, rolled, both, or neither.

use poolguard_sdk::{
    Action, Answer, ConcernKind, Details, Drain, Effect, Hazard, HazardKind, Impact, ImpactKind, Number, Origin,
    Outcome, Pool, PoolState, Reach, Roll, path,
};

use super::{NO_NODES, lost, planned_size, refusal, replacement, size_before, smaller, succeeded};
use crate::rules::facts::has_live_nodes;
use crate::rules::wording::each_zone;
use crate::rules::{Context, pace, update_rolls_nodes, version_downgrade, version_skew};

pub fn updated(pool: &Pool, context: &Context) -> Option<Impact> {
    let (old, new) = (pool.before.as_ref()?, pool.after.as_ref()?);
    let details = pool.details();
    if !is_known_to_change(pool, old, new, &details) {
        return None;
    }
    if let Some(recreated) = recreated(pool, &details) {
        return Some(recreated);
    }
    let roll = pool.hazard(HazardKind::RollsNodes).filter(|_| !has_live_nodes(pool).is_no());
    if let Some(refused) = refusal::refused(pool, context) {
        let Some(roll) = roll.filter(|_| !update_rolls_nodes::is_stopped_by(pool, "apply-will-fail")) else {
            return Some(refused);
        };
        // An update may be sent in parts, and the one that recycles the nodes may go through.
        let rolled = rolled(pool, Impact::new(ImpactKind::Updated, "", refused.before), roll, &details);
        let summary = "the change is refused, perhaps after nodes are recycled".into();
        return Some(Impact { kind: ImpactKind::Refused, summary, cause: refused.cause, certain: false, ..rolled });
    }
    if (roll.is_some() || old.version != new.version)
        && [version_downgrade::check, version_skew::check].iter().any(|check| refusal::is_error(check(pool, context)))
    {
        let impact = Impact::new(ImpactKind::Refused, "the change may be refused", size_before(pool));
        let impact = Impact { certain: false, lowest: Number::Unknown, recycled: Number::Unknown, ..impact };
        let (at_once, waves, drain) = (Number::Unknown, Number::Unknown, Some(Drain::Unknown.into()));
        return Some(Impact { at_once, waves, drain, ..impact }.because("the pool cannot go to that version"));
    }
    let impact = resized(pool, old, &details).unwrap_or_else(|| in_place(pool, old, new, &details));
    Some(match roll {
        Some(roll) => rolled(pool, impact, roll, &details),
        None => impact,
    })
}

/// An object that is compared with its live one is an update whether or not anything differs.
fn is_known_to_change(pool: &Pool, old: &PoolState, new: &PoolState, details: &Details) -> bool {
    if pool.action == Action::Update && (pool.origin == Origin::Plan || details.from_file) {
        return true;
    }
    let differs = |a: Number, b: Number| a.is_below(b) || b.is_below(a);
    !details.edits.is_empty()
        || pool.hazards.iter().any(|hazard| matches!(hazard.kind, HazardKind::RollsNodes | HazardKind::Refused))
        || differs(old.count, new.count) && (!pool.count.changes.is_no() || details.removal.is_some())
        || differs(old.min, new.min)
        || differs(old.max, new.max)
}

/// An update that comes to a replacement, or may.
fn recreated(pool: &Pool, details: &Details) -> Option<Impact> {
    let mut concerns = details.concerns.iter();
    if let Some(always) = concerns.find(|concern| concern.kind == ConcernKind::RecreatedAlways && concern.certain) {
        return Some(replacement::deleted_first(pool, Number::Unknown).because(&always.detail));
    }
    let edit = details.edits.iter().find(|edit| edit.effect == Effect::Replaces);
    let on_edit = details.concerns.iter().find(|concern| concern.kind == ConcernKind::RecreatedOnEdit);
    let cause = edit.map(|edit| &edit.summary).or(on_edit.map(|concern| &concern.detail))?;
    let impact = replacement::deleted_first(pool, Number::Unknown).because(cause);
    Some(Impact { summary: "may be replaced".into(), certain: false, lowest: Number::Unknown, ..impact })
}

fn in_place(pool: &Pool, old: &PoolState, new: &PoolState, details: &Details) -> Impact {
    let stays = |summary| Impact::new(ImpactKind::Updated, summary, size_before(pool));
    let edit = |effect| details.edits.iter().find(|edit| edit.effect == effect);
    if let Some(taint) = edit(Effect::EvictsPods).filter(|_| !has_live_nodes(pool).is_no()) {
        let impact = stays("the nodes stay, and pods with no toleration are evicted").because(&taint.summary);
        return Impact { certain: taint.certain, ..impact };
    }
    if let Some(unsent) = edit(Effect::NeverSent) {
        return stays("the edit never reaches the nodes").because(&unsent.summary);
    }
    let cause = moved_bound("minimum", old.min, new.min).or_else(|| moved_bound("maximum", old.max, new.max));
    Impact { cause, ..stays("updated in place") }
}

fn moved_bound(name: &str, old: Number, new: Number) -> Option<String> {
    let (old, new) = (old.known()?, new.known()?);
    if old == new { None } else { Some(format!("the {name} goes from {old} to {new}")) }
}

struct Resize {
    to: Number,
    cause: String,
    /// False where it is not established that the provider acts on it.
    is_certain: bool,
}

impl Resize {
    fn certain(to: Number, cause: impl Into<String>) -> Self {
        Self { to, cause: cause.into(), is_certain: true }
    }
}

fn resize(pool: &Pool, old: &PoolState, details: &Details) -> Option<Resize> {
    let (before, planned) = (size_before(pool), planned_size(pool));
    let count = path::leaf(&pool.count.path);
    if details.lost_zones > 0 {
        return Some(Resize::certain(planned, format!("it loses {} of its {} zones", details.lost_zones, old.zones)));
    }
    if old.zones.is_below(pool.after.as_ref()?.zones) {
        return Some(Resize::certain(planned, "it spreads over more zones"));
    }
    if details.removal.as_ref().is_some_and(|removal| removal.count_dropped) {
        return Some(Resize::certain(planned, format!("`{count}` is no longer written")));
    }
    let stays = before.known().is_some() && before == planned;
    if old.autoscaled.is_yes() && pool.autoscaled().is_no() && !stays {
        // A provider that sends the count only when it is edited leaves the nodes until the next apply.
        let is_put_off = pool.count.changes.is_no() && !details.from_file;
        return if is_put_off { None } else { Some(Resize::certain(planned, "autoscaling is turned off")) };
    }
    if pool.count.changes != Answer::No && !stays {
        let is_unverified = pool.autoscaled().is_yes() && pool.behaviour.count_differs == Outcome::Unverified;
        let cause = match (pool.count.before, pool.count.after) {
            (Number::Known(old), Number::Known(new)) => {
                format!("`{count}` goes from {old} to {new}{}", each_zone(pool))
            }
            _ if pool.count.changes.is_yes() => format!("`{count}` changes"),
            _ => format!("`{count}` may change"),
        };
        return Some(Resize { to: planned, cause, is_certain: !is_unverified });
    }
    into_bounds(pool, old, before)
}

fn into_bounds(pool: &Pool, old: &PoolState, before: Number) -> Option<Resize> {
    let (min, max) = (pool.min(), pool.max());
    let is_unknown = before.known().is_none();
    let (bound, outcome, cause) = if max != old.max && max.is_below(before) || is_unknown && max.is_below(old.max) {
        (max, pool.behaviour.max_below_live, format!("the maximum falls to {max}"))
    } else if min != old.min && before.is_below(min) || is_unknown && old.min.is_below(min) {
        (min, pool.behaviour.min_above_live, format!("the minimum rises to {min}"))
    } else {
        return None;
    };
    if matches!(outcome, Outcome::Accepted | Outcome::Refused) {
        return None;
    }
    let to = if is_unknown { Number::Unknown } else { bound };
    Some(Resize { to, cause, is_certain: outcome == Outcome::Resized })
}

fn resized(pool: &Pool, old: &PoolState, details: &Details) -> Option<Impact> {
    let (before, Resize { to: after, cause, is_certain }) = (size_before(pool), resize(pool, old, details)?);
    let mut impact = Impact {
        certain: is_certain,
        lowest: smaller(before, after),
        after,
        removed: lost(before, after),
        drain: Some(details.removal.as_ref().map_or(Drain::Unknown, |removal| removal.drain).into()),
        ..Impact::new(ImpactKind::Resized, if is_certain { "grows" } else { "may grow" }, before).because(cause)
    };
    if after.is_below(before) || after == NO_NODES && before != NO_NODES && has_live_nodes(pool).is_yes() {
        impact.kind = ImpactKind::Shrunk;
        impact.summary = if is_certain { "shrinks" } else { "may shrink" }.into();
    } else if details.lost_zones > 0 && before != NO_NODES {
        // Other zones may make up for it, and nothing shows whether their nodes come first.
        (impact.kind, impact.summary) = (ImpactKind::Shrunk, "loses every node in a zone".into());
        let unknown = Number::Unknown;
        (impact.lowest, impact.recycled, impact.at_once, impact.waves) = (unknown, unknown, unknown, unknown);
    } else if before.known().is_some() && before == after {
        return None;
    } else if !before.is_below(after) {
        (impact.summary, impact.certain) = ("may be resized".into(), false);
    }
    Some(impact)
}

/// Adds a roll to what the update does otherwise.
fn rolled(pool: &Pool, mut impact: Impact, hazard: &Hazard, details: &Details) -> Impact {
    let roll = details.roll.clone().unwrap_or_default();
    let what = match (roll.reach, hazard.certain) {
        (Reach::All, true) => "every node is recycled",
        (Reach::All, false) => "every node may be recycled",
        (Reach::Mismatched, true) => "the nodes that no longer match are recycled",
        (Reach::Mismatched, false) => "the nodes that no longer match may be recycled",
    };
    let cause = if roll.cause.is_empty() { &hazard.detail } else { &roll.cause };
    if impact.kind == ImpactKind::Updated {
        (impact.summary, impact.cause, impact.certain) = (what.into(), Some(cause.clone()), hazard.certain);
    } else {
        impact.summary += &format!(", and {what}");
        impact.cause = impact.cause.map(|resize| format!("{resize}, and {cause}"));
        impact.certain &= hazard.certain;
    }
    if impact.kind != ImpactKind::Shrunk {
        impact.kind = ImpactKind::Rolled;
    }
    impact.drain = if impact.removed == NO_NODES {
        Some(roll.drain.into())
    } else {
        Some(harsher(roll.drain, details.removal.as_ref().map_or(Drain::Unknown, |removal| removal.drain)).into())
    };
    add_pace(pool, impact, &roll)
}

fn add_pace(pool: &Pool, mut impact: Impact, roll: &Roll) -> Impact {
    let size = succeeded(impact.before, impact.after);
    let mismatched = || pool.in_dump()?.mismatched.map(|nodes| Number::Known(nodes.len() as u32));
    impact.recycled = if roll.reach == Reach::All { size } else { mismatched().unwrap_or(Number::Unknown) };
    let most = impact.recycled.known().unwrap_or(u32::MAX).max(1);
    if size == Number::Unknown && pace::takes_all_at_once(pool, roll) {
        return Impact { lowest: NO_NODES, at_once: size, waves: Number::Known(1), ..impact };
    }
    let at_once = size.known().and_then(|size| pace::at_once(roll, size)).map(|nodes| nodes.min(most));
    let waves = impact.recycled.known().zip(at_once).map(|(recycled, at_once)| recycled.div_ceil(at_once));
    let lowest =
        impact.lowest.known().and_then(|kept| Some(kept.saturating_sub(pace::out_of_service(roll, kept)?.min(most))));
    let at_once = if size == Number::Unknown { pace::at_once_in_any_pool(roll) } else { at_once };
    [impact.at_once, impact.waves, impact.lowest] =
        [at_once, waves, lowest].map(|number| number.map_or(Number::Unknown, Number::Known));
    impact
}

fn harsher(a: Drain, b: Drain) -> Drain {
    let harsh = [Drain::Skipped, Drain::Forced, Drain::Unknown].into_iter().find(|drain| [a, b].contains(drain));
    harsh.unwrap_or(Drain::Proper)
}
