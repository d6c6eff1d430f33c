//! Advice on changing a running pool's size. Done as written, it loses no node, or says what it costs.

use poolguard_sdk::{Answer, Number, Outcome, Pool, dump, path};

use super::facts::is_enforced;
use super::wording::{in_its_entry, per_zone, size};

/// What to do about a new minimum of `min`, which is above the count.
pub fn reach_minimum(pool: &Pool, min: u32, outcome: Outcome) -> Option<String> {
    let (target, call) = (size(pool, min), in_its_entry(pool));
    let is_over_max = pool.before.as_ref().is_some_and(|old| old.max.is_below(Number::Known(min)));
    let room = if is_over_max { "Apply only the higher maximum. Then" } else { "First" };
    if outcome == Outcome::Resized {
        return None;
    }
    if pool.details().bounds_go_first && pool.size_before().is_below(pool.min()) {
        return Some(format!(
            "{room} apply a count of at least {target}{call} under the old minimum, and raise the minimum afterwards."
        ));
    }
    if is_enforced(pool) {
        let takes_count = pool.behaviour.count_differs == Outcome::Resized || !pool.autoscaled().is_yes();
        return if takes_count { Some(format!("Raise the count to at least {target}{call}.")) } else { None };
    }
    // A saved plan would send the old count.
    let again = if pool.is_terraform() && outcome == Outcome::Refused { ", and plan again" } else { "" };
    let Some(command) = &pool.resize_command else {
        // Not every provider lets an autoscaled pool be scaled by hand, so this is asked only where it is needed.
        if outcome != Outcome::Refused {
            return None;
        }
        return Some(format!("{room} scale the pool up to {target} by hand{again}."));
    };
    let when = if outcome != Outcome::Refused {
        "To have the nodes at once, apply, and then"
    } else if command.contains("MAX") {
        "First"
    } else {
        room
    };
    Some(format!(
        "{}{when} grow the pool to {target}, unless it has passed that by now{again}:\n\n{}",
        protect_initial_count(pool),
        fill_in(pool, command, min)
    ))
}

/// A resize by hand rewrites the initial count, and putting that back replaces the pool.
fn protect_initial_count(pool: &Pool) -> String {
    match &pool.initial_count {
        Some(initial) if initial.configured != Answer::No && !initial.exempt.is_yes() => {
            format!("A resize by hand rewrites `{}`, so stop enforcing that first. ", path::leaf(&initial.path))
        }
        _ => String::new(),
    }
}

/// What to do about a new maximum of `max`, which is below the `kept` count.
pub fn reach_maximum(pool: &Pool, max: u32, kept: u32) -> String {
    let zones = pool.latest().and_then(|state| state.zones.known()).unwrap_or(1).max(1);
    let (target, call) = (size(pool, max - max % zones), in_its_entry(pool));
    let live = pool.size_before().known().unwrap_or(kept);
    if is_enforced(pool) && live <= max {
        return format!("Lower the count to at most {target}{call}, or keep a higher maximum.");
    }
    let keep = format!("Keep the maximum at {} or more{call}.", size(pool, live.max(kept)));
    let lowered = if is_enforced(pool) { "it and the count" } else { "it" };
    if let Some(steps) = remove_nodes(pool, max) {
        return format!("{keep} Lower {lowered} once the pool is down to {target}. {steps}");
    }
    if pool.before.as_ref().is_some_and(|before| before.autoscaled.is_yes()) {
        return format!("{keep} Lower {lowered} once the autoscaler has brought the pool down to {target}.");
    }
    format!(
        "{keep} To get to {target}, check that the pods fit on that many, and lower the size a node at a time. \
         The provider picks the nodes, and may not drain them."
    )
}

/// How to bring a pool down to `total` with each node drained, where its provider has a command for that.
pub fn remove_nodes(pool: &Pool, total: u32) -> Option<String> {
    let command = fill_in(pool, &pool.details().remove_node_command?, total);
    let is_below_min = Number::Known(total).is_below(pool.before.as_ref()?.min);
    let room = if is_below_min { "apply only a lower minimum, and then " } else { "" };
    Some(format!(
        "A lower size takes nodes away undrained. If their pods fit elsewhere, {room}take them out one at a time:\n\n\
         kubectl drain NODE --ignore-daemonsets\n{command}"
    ))
}

/// The command that cordons all of a pool's nodes, and then drains one after the other. A dump tells which they are.
pub fn drain_all(pool: &Pool) -> String {
    let nodes = selector(pool).map_or("NODE...".into(), |selector| format!("--selector {selector}"));
    format!("kubectl drain {nodes} --ignore-daemonsets")
}

/// A label that this pool's nodes have, and no others.
fn selector(pool: &Pool) -> Option<String> {
    let (in_dump, name) = (pool.in_dump()?, shell_word(pool.name(), ""));
    let (key, _) = in_dump.marks.iter().find(|(key, _)| {
        let nodes = dump::nodes_with(key, &name);
        let are_its_own = nodes.iter().all(|node| in_dump.nodes.contains(&node.id) && node.label(key).is_some());
        !nodes.is_empty() && nodes.len() == in_dump.nodes.len() && are_its_own
    })?;
    Some(format!("{key}={name}"))
}

/// The command for this pool at `total` nodes. What is not known stays in capitals, for the user to fill in.
fn fill_in(pool: &Pool, command: &str, total: u32) -> String {
    let states = || pool.before.iter().chain(&pool.after);
    let max = states().filter_map(|state| state.max.known()).next_back().unwrap_or(total).max(total);
    let fill = |word: &str| match word {
        "CLUSTER" => shell_word(pool.cluster_name(), word),
        "POOL" => shell_word(pool.name(), word),
        "REGION" => shell_word(states().find_map(|state| state.cluster.region.as_deref()), word),
        "ACCOUNT" => shell_word(states().find_map(|state| state.cluster.account.as_deref()), word),
        _ => word.replace("COUNT", &per_zone(pool, total).to_string()).replace("MAX", &per_zone(pool, max).to_string()),
    };
    command.split(' ').map(fill).collect::<Vec<_>>().join(" ")
}

/// A name goes into a command only if a shell would read it as plain text.
fn shell_word(name: Option<&str>, placeholder: &str) -> String {
    let is_plain = |name: &&str| {
        !name.is_empty()
            && !name.starts_with('-')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.filter(is_plain).unwrap_or(placeholder).into()
}
