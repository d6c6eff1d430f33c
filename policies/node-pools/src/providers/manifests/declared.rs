//! What every controller's manifest has in common: a declared pool, and perhaps a live one.

use poolguard_sdk::layout::{Autoscaling, Layout};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{Action, Answer, Attr, Edit, Number, Origin, Pool, PoolState, Remedy, Resource, Value};

/// The pool that `spec`, found at `prefix`, declares. Its count is taken to be enforced.
pub fn pool(layout: &Layout, object: &Resource, prefix: &str, spec: Attr) -> Pool {
    let mut pool = layout.outline(object, prefix, spec);
    let mut state = layout.state(spec, Number::Unknown);
    state.name = state.name.or_else(|| object.after().get("metadata.name").text().map(String::from));
    if matches!(layout.autoscaling, Autoscaling::RoomBetweenBounds) {
        state.autoscaled = state.autoscaled.unless_unknown(Answer::Yes);
    }
    state.count = layout.starting_size(state.count, state.min, state.max);
    pool.after = Some(state);
    layout.describe(&mut pool, Moment::After, spec);
    pool.count.configured = spec.optional(layout.count).is_set();
    pool.count.after = spec.optional(layout.count).number();
    if let Some(hazard) = layout.inert_bounds(prefix, spec, |path| spec.get(path).is_set()) {
        pool.hazards.push(hazard);
    }
    pool
}

/// The pools in the list at `list` of a cluster's object, whose attributes are `root`.
pub fn listed_pools(layout: &Layout, cluster: &Resource, root: Attr, list: &str) -> Vec<Pool> {
    let mut pools = Vec::new();
    for (index, entry) in root.get(list).items().enumerate() {
        let path = format!("{list}[{index}]");
        let mut pool = Pool { path: path.clone(), ..pool(layout, cluster, &path, entry) };
        if let Some(state) = &mut pool.after {
            state.cluster.name = cluster.name().or(root.get("name").text()).map(String::from);
        }
        pools.push(pool);
    }
    pools
}

/// Says that the tool which applies a pool leaves its count alone once it runs.
pub fn exempt_count(pool: &mut Pool) {
    (pool.count.exempt, pool.count.changes) = (Answer::Yes, Answer::No);
    if let (Some(before), Some(after)) = (&pool.before, &mut pool.after) {
        after.count = before.count;
    }
}

/// Turns a declared pool into an update of the `live` one, whose count attribute holds `count`.
pub fn compare(pool: &mut Pool, live: PoolState, count: Number) {
    let is_enforced = pool.count.configured.is_yes() && pool.count.exempt.is_no();
    pool.count.before = count;
    let differs = match (count, pool.count.after) {
        (Number::Known(live), Number::Known(wanted)) => (live != wanted).into(),
        _ => Answer::Unknown,
    };
    pool.count.changes = if is_enforced { differs } else { Answer::No };
    if let Some(after) = &mut pool.after {
        after.count = if is_enforced { pool.count.after.times(after.zones) } else { live.count };
    }
    pool.action = Action::Update;
    pool.before = Some(live);
}

/// Like [`compare`], for a status that shows the count and nothing else.
pub fn compare_count(pool: &mut Pool, count: Number) {
    if let (Some(after), Number::Known(_)) = (pool.after.clone(), count) {
        let unknown = Number::Unknown;
        compare(pool, PoolState { count, min: unknown, max: unknown, version: None, ..after }, count);
    }
}

/// The count that someone's file gives `path`. In an object from a cluster, others may have written it.
pub fn last_applied(object: &Resource, path: &str) -> Number {
    if object.origin == Origin::File {
        return object.after().get(path).number();
    }
    Attr::new(&last_applied_file(object), &Value::Null).get(path).number()
}

/// What `kubectl apply` recorded, or null.
fn last_applied_file(object: &Resource) -> Value {
    const ANNOTATION: &str = r#"metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]"#;
    serde_json::from_str(object.after().get(ANNOTATION).text().unwrap_or_default()).unwrap_or_default()
}

/// Whether the object shows who wrote its fields. A file does, since its author wrote them all.
pub fn shows_writers(object: &Resource) -> bool {
    object.origin == Origin::File
        || object.after().get("metadata.managedFields").items().len() > 0
        || last_applied_file(object).is_object()
}

/// Leaves it undecided whether the count is enforced, for an object that does not [show who wrote it](shows_writers).
pub fn doubt_writer(pool: &mut Pool) {
    // An object under admission has no file that could be checked in its place.
    if pool.origin == Origin::Live && !pool.autoscaled().is_no() {
        pool.update_details(|details| details.needs_source = true);
    }
    pool.count.exempt = Answer::Unknown;
    pool.count.doubt = Some(
        "this live object has no last-applied annotation or `managedFields` to show who set it; \
             check its source file, or get it with `--show-managed-fields`"
            .into(),
    );
}

/// A remedy that removes the count at `path`. A count that is no plain number, such as `${DESIRED}`,
/// is filled in by some other tool, so it gets advice and no edit.
pub fn remove_count(path: &str, count: Attr, help: impl Into<String>) -> Remedy {
    if count.number() == Number::Unknown {
        return Remedy::advice(help);
    }
    Remedy { help: help.into(), fix: vec![Edit::RemoveField(path.into())] }
}

/// `over` laid on `base`. Blocks are merged, whether they are objects or lists of one.
pub fn overlay(base: &Value, over: &Value) -> Value {
    match (base, over) {
        (_, Value::Null) => base.clone(),
        (Value::Object(base), Value::Object(over)) => {
            let mut merged = base.clone();
            for (key, value) in over {
                merged.insert(key.clone(), overlay(base.get(key).unwrap_or(&Value::Null), value));
            }
            merged.into()
        }
        (Value::Array(base), Value::Array(over)) if base.len() == 1 && over.len() == 1 => {
            vec![overlay(&base[0], &over[0])].into()
        }
        _ => over.clone(),
    }
}
