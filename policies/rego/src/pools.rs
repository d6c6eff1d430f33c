//! A neutral pool as `data.poolguard.pools` holds it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::types::{Action, Answer, Number, Pool};

fn number(number: Option<Number>) -> Value {
    match number {
        Some(Number::Known(value)) => value.into(),
        Some(Number::Unknown) => "unknown".into(),
        Some(Number::Unset) | None => Value::Null,
    }
}

pub fn to_json(pool: &Pool) -> Value {
    let (before, after) = (pool.before.as_ref(), pool.after.as_ref());
    let states = || after.into_iter().chain(before);
    let latest = after.or(before);
    let labels: BTreeMap<_, _> = latest.into_iter().flat_map(|state| state.labels.iter().cloned()).collect();
    json!({
        "address": pool.address,
        "provider": pool.provider,
        "name": states().find_map(|state| state.name.as_ref()),
        "cluster": states().find_map(|state| state.cluster.name.as_ref()),
        "action": match pool.action {
            Action::NoOp => "no-op",
            Action::Create => "create",
            Action::Update => "update",
            Action::Delete => "delete",
            Action::DeleteThenCreate => "delete-then-create",
            Action::CreateThenDelete => "create-then-delete",
            Action::Forget => "forget",
            Action::CreateAndForget => "create-and-forget",
            Action::Apply => "apply",
        },
        "live": number(before.map(|state| state.count)),
        "planned": number(after.map(|state| state.count)),
        "min": number(after.map(|state| state.min)),
        "max": number(after.map(|state| state.max)),
        "zones": number(latest.map(|state| state.zones)),
        "autoscaled": match latest.map(|state| state.autoscaled) {
            Some(Answer::Unknown) => json!("unknown"),
            answer => json!(answer == Some(Answer::Yes)),
        },
        "machine_type": latest.and_then(|state| state.machine_type.as_ref()),
        "version": latest.and_then(|state| state.version.as_ref()),
        "labels": labels,
        "paths": {"count": pool.count.path, "min": pool.paths.min, "max": pool.paths.max},
    })
}
