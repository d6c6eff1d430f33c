//! What keeps a NodePool from launching nodes, the successors of its own among them.

use poolguard_sdk::{Attr, Concern, ConcernKind, Resource, path};

use super::node_class;
use super::units::quantity;

pub fn no_headroom(pool: &Resource) -> Option<Concern> {
    for (name, limit) in pool.after().get("spec.limits").entries() {
        if let Some((detail, help)) = exhausted(pool, name, limit) {
            return Some(Concern::new(
                ConcernKind::NoHeadroom,
                path::join("spec.limits", &path::key(name)),
                detail,
                help,
            ));
        }
    }
    let class = node_class::removed_class(pool)?;
    let detail = format!("its node class, {}, is removed", class.address);
    let help = "Keep the class until no pool names it.";
    // Another source may take the class over.
    Some(Concern { certain: false, ..Concern::new(ConcernKind::NoHeadroom, node_class::NAME, detail, help) })
}

/// Why this limit leaves no room, and what to do about it.
fn exhausted(pool: &Resource, name: &str, limit: Attr) -> Option<(String, String)> {
    let amount = quantity(limit)?;
    let key = path::key(name);
    let live = if pool.live().is_set().is_yes() { pool.live() } else { pool.after() };
    let usage = live.get("status.resources").get(&key);
    let replicas = pool.after().get("spec.replicas");
    let leaves_no_room = |used: Attr| quantity(used).is_some_and(|used| used > 0 && amount <= used);
    let limit = shown(limit);
    if name == "nodes" && leaves_no_room(replicas) {
        let detail = format!("a limit of {limit} nodes leaves {} replicas no spare node", shown(replicas));
        return Some((detail, format!("Raise `limits.nodes` above {}.", shown(replicas))));
    }
    if leaves_no_room(usage) {
        let detail = format!("the `{name}` limit is {limit}, and {} are in use", shown(usage));
        return Some((detail, format!("Raise it above {} by at least one node.", shown(usage))));
    }
    let old = pool.before().get("spec.limits").get(&key);
    let was_open = pool.before().is_set().is_yes() && (old.is_set().is_no() || quantity(old) > Some(0));
    if amount == 0 && was_open {
        let help = "Do this only to retire the pool, once another one can take its pods.";
        return Some((format!("the `{name}` limit is lowered to 0"), help.into()));
    }
    None
}

fn shown(value: Attr) -> String {
    value.text().map_or_else(|| value.json().to_string(), String::from)
}
