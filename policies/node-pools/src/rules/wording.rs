//! Phrases that several rules use.

use poolguard_sdk::{Answer, ConcernKind, CountAttribute, Finding, Hazard, HazardKind, Number, Pool, Severity, path};

use super::facts::fewest_before;

/// Ends a note that only the live count could decide.
pub const SETTLED_BY_LIVE: &str = "`--live` settles it";

/// "7 nodes".
pub fn nodes(pool: &Pool, count: Number) -> String {
    let unit = if pool.behaviour.counts_nodes { "node" } else { "capacity unit" };
    match count {
        Number::Known(1) => format!("1 {unit}"),
        Number::Known(count) => format!("{count} {unit}s"),
        _ => format!("an unknown number of {unit}s"),
    }
}

/// The nodes before the change: "7 nodes", or from a file "7 nodes as configured" or "at least 2 nodes".
pub fn nodes_before(pool: &Pool) -> String {
    if !pool.details().from_file {
        return nodes(pool, pool.live());
    }
    match (pool.size_before(), fewest_before(pool)) {
        (size @ Number::Known(_), _) => format!("{} as configured", nodes(pool, size)),
        (_, Some(fewest @ 1..)) => format!("at least {}", nodes(pool, Number::Known(fewest))),
        _ => nodes(pool, Number::Unknown),
    }
}

/// "7 nodes → 2".
pub fn live_to_planned(pool: &Pool) -> String {
    format!("{} → {}{}", nodes_before(pool), pool.planned(), over_zones(pool))
}

/// Why something is replaced, as a clause.
pub fn replacement_cause(paths: &[String], reason: Option<&str>) -> String {
    if paths.len() > 1 {
        return format!("`{}` change", paths.join("`, `"));
    }
    if let [path] = paths {
        return format!("`{path}` changes");
    }
    match reason {
        Some("replace_because_tainted") => "it is tainted".into(),
        Some("replace_by_request") => "`-replace` asks for it".into(),
        Some("replace_by_triggers") => "`replace_triggered_by` fires".into(),
        _ => "the plan asks for it".into(),
    }
}

/// " on `module.eks` (source)" for a pool that users can change only through a module call.
pub fn on_module_call(pool: &Pool) -> String {
    let call = pool.remote_module.as_ref();
    call.map_or(String::new(), |call| format!(" on `{}` ({})", call.address, call.source))
}

/// Where the user sets this pool's values, if that is not its own block.
pub fn in_its_entry(pool: &Pool) -> String {
    pool.entry().map_or(String::new(), |entry| format!(" in `{entry}`")) + &on_module_call(pool)
}

/// What to give a per-zone attribute so that the pool has at least `total` nodes.
pub fn per_zone(pool: &Pool, total: u32) -> u32 {
    total.div_ceil(pool.latest().and_then(|state| state.zones.known()).unwrap_or(1).max(1))
}

/// A size to write or to ask for: "12", or where counts are per zone "4 per zone (12 in all)".
pub fn size(pool: &Pool, total: u32) -> String {
    let each = per_zone(pool, total);
    match pool.latest().map(|state| state.zones) {
        Some(Number::Known(zones @ 2..)) => format!("{each} per zone ({} in all)", each.saturating_mul(zones)),
        _ => format!("{each}{}", each_zone(pool)),
    }
}

/// " per zone" where the count is per zone, and there may be several.
pub fn each_zone(pool: &Pool) -> &'static str {
    match pool.latest().map(|state| state.zones) {
        Some(Number::Known(2..) | Number::Unknown) => " per zone",
        _ => "",
    }
}

/// ", over 3 zones" after totals, where there are several.
pub fn over_zones(pool: &Pool) -> String {
    let zones = pool.after.as_ref().and_then(|after| after.zones.known()).filter(|zones| *zones > 1);
    zones.map_or(String::new(), |zones| format!(", over {zones} zones"))
}

/// The finding for a hazard that the provider found, with `consequence` after its detail.
pub fn hazard(pool: &Pool, kind: HazardKind, consequence: &str) -> Option<Finding> {
    Some(report(pool, pool.hazard(kind)?, consequence))
}

/// Like [`hazard`], for one that the rule has picked.
pub fn report(pool: &Pool, hazard: &Hazard, consequence: &str) -> Finding {
    let finding = pool.finding(format!("{}{consequence}", hazard.detail)).at(&hazard.path);
    match &pool.remote_module {
        Some(_) => finding.help(format!("Change the inputs{}. {}", on_module_call(pool), hazard.remedy.help)),
        None => finding.remedy(&hazard.remedy),
    }
}

/// The finding for a concern that the provider found, with `consequence` after its detail.
pub fn concern(pool: &Pool, kind: ConcernKind, consequence: &str) -> Option<Finding> {
    let concern = pool.concern(kind)?;
    let finding = pool.finding(format!("{}{consequence}", concern.detail)).at(&concern.path).help(concern.help);
    Some(if concern.certain { finding } else { finding.severity(Severity::Note) })
}

/// The note for a count that may or may not be enforced.
pub fn undecided(pool: &Pool, count: &CountAttribute) -> Finding {
    let name = path::leaf(&count.path);
    let note = |message: String| pool.finding(message).at(&count.path).severity(Severity::Note);
    match (&count.doubt, count.exempt) {
        (Some(doubt), Answer::Unknown) => {
            let finding = note(format!("`{name}` is set, and {doubt}")).help(&count.remedy.help);
            if count.path == pool.count.path && pool.details().needs_source { finding.needs_source() } else { finding }
        }
        (None, Answer::Unknown) => note(format!("`{name}` may be enforced")).needs_source(),
        _ => note(format!("`{name}` is enforced unless it comes to null, which could not be decided"))
            .help(&count.remedy.help),
    }
}
