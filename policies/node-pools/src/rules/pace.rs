//! How many nodes a roll takes at once.

use poolguard_sdk::{Amount, Pool, Reach, Roll};

/// Whether a pool of two or more nodes may have none left in service.
pub fn takes_all_at_once(pool: &Pool, roll: &Roll) -> bool {
    let (Some(unavailable), Reach::All) = (roll.unavailable, roll.reach) else { return false };
    // Where the size is not known, the pace has to cover the largest that the pool can be.
    let most = pool.size_before().known().or(pool.before.as_ref().and_then(|before| before.max.known()));
    match (most, unavailable) {
        // The size is that of one zone, and there may be more.
        (_, Amount::Nodes(_)) if pool.before.as_ref().is_some_and(|before| before.zones.known().is_none()) => false,
        (Some(size), _) => size >= 2 && unavailable.of(size) >= size,
        (None, Amount::PercentUp(percent) | Amount::PercentDown(percent)) => percent >= 100,
        (None, Amount::Nodes(_)) => false,
    }
}

pub fn is_zero(amount: Amount) -> bool {
    matches!(amount, Amount::Nodes(0) | Amount::PercentUp(0) | Amount::PercentDown(0))
}

/// What an amount other than zero comes to in a pool of `size`. A share that rounds to no node still takes one.
pub fn nodes_of(amount: Amount, size: u32) -> u32 {
    amount.of(size).clamp(1, size.max(1))
}

/// How many of `size` nodes may be out of service at once.
pub fn out_of_service(roll: &Roll, size: u32) -> Option<u32> {
    match roll.unavailable? {
        Amount::Nodes(0) | Amount::PercentUp(0) => Some(0),
        Amount::PercentDown(0) if roll.surge.is_some() => Some(0),
        unavailable => Some(nodes_of(unavailable, size)),
    }
}

/// How many of `size` nodes are recycled together: those out of service, and those whose successors start first.
pub fn at_once(roll: &Roll, size: u32) -> Option<u32> {
    let surge = roll.surge.filter(|surge| !is_zero(*surge)).map_or(0, |surge| nodes_of(surge, size));
    // Beside a surge, a share that rounds down to no node is none.
    let unavailable = if surge > 0 { roll.unavailable?.of(size) } else { out_of_service(roll, size)? };
    Some(unavailable.saturating_add(surge).min(size)).filter(|nodes| *nodes > 0)
}

/// Like [`at_once`], for a pool of unknown size. A share of that is not known either.
pub fn at_once_in_any_pool(roll: &Roll) -> Option<u32> {
    let is_share = |amount: &Amount| !matches!(amount, Amount::Nodes(_)) && !is_zero(*amount);
    if roll.unavailable.iter().chain(&roll.surge).any(is_share) { None } else { at_once(roll, u32::MAX) }
}
