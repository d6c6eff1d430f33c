//! Argo CD Applications that leave a pool's count alone when they sync, or that make its object again.

use poolguard_sdk::path::{self, Step};
use poolguard_sdk::{Attr, Outcome, Pool, Resource};
use wildmatch::WildMatch;

use super::applier;

pub const APPLICATION: &str = "argoproj.io/Application";
pub const APPLICATION_SET: &str = "argoproj.io/ApplicationSet";
pub const SYNC_OPTIONS: &str = "spec.syncPolicy.syncOptions";

/// The Application that deletes `object` and makes it again when it syncs.
pub fn replaced_by(object: &Resource) -> Option<Resource> {
    const TRACKING_ID: &str = r#"metadata.annotations["argocd.argoproj.io/tracking-id"]"#;
    // Few Applications force, so this filter spares reading the others.
    object.rings_of_files(APPLICATION, Some(("spec.syncPolicy.syncOptions[*]", "Force=true"))).next()?;
    let id = object.after().get(TRACKING_ID).text().or(object.live().get(TRACKING_ID).text());
    let name = id.and_then(|id| id.split(':').next());
    if name.is_none() && object.rings_of_files(APPLICATION_SET, None).next().is_some() {
        return None;
    }
    applier::with_setting(object, APPLICATION, name, |application| {
        let has = |wanted| texts(application.after().get(SYNC_OPTIONS)).any(|option| option == wanted);
        has("Force=true") && has("Replace=true")
    })
}

/// Whether an Application of the run keeps the count of `pool`, as `object` declares it, from being applied.
pub fn ignores_count(object: &Resource, pool: &Pool) -> bool {
    if object.is_held() || !could_be_reported(object, pool) {
        return false;
    }
    let (group, own_kind) = object.kind.split_once('/').unwrap_or_default();
    [(APPLICATION, "spec"), (APPLICATION_SET, "spec.template.spec")].into_iter().any(|(kind, spec)| {
        let ignores = |application: &Resource| ignores(application.after().get(spec), object, &pool.count.path);
        // A filter takes no pattern, so an entry such as `kind: Machine*` is found by its group.
        [("kind", own_kind), ("kind", "*"), ("group", group), ("group", "*")].into_iter().any(|(field, named)| {
            let path = format!("{spec}.ignoreDifferences[*].{field}");
            !object.nearest(kind, Some((&path, named)), ignores).is_empty()
        })
    })
}

/// Many Applications may name one kind, so they are read only where the answer matters.
fn could_be_reported(object: &Resource, pool: &Pool) -> bool {
    let count = &pool.count;
    // A count that is refused is refused when the object is first made, whatever later syncs ignore.
    if count.configured.is_no() || count.exempt.is_yes() || pool.behaviour.count_pinned == Outcome::Refused {
        return false;
    }
    let differs = |old: Attr| old.is_set().is_yes() && old.get(&count.path).number() != count.after;
    !pool.autoscaled().is_no() || differs(object.earlier()) || differs(object.live())
}

fn ignores(spec: Attr, object: &Resource, count: &str) -> bool {
    // Without this option the field is only left out of the diff, and each sync still sends it.
    if !texts(spec.get("syncPolicy.syncOptions")).any(|option| option == "RespectIgnoreDifferences=true") {
        return false;
    }
    spec.get("ignoreDifferences").items().filter(|entry| selects(*entry, object)).any(|entry| {
        texts(entry.get("jsonPointers")).any(|pointer| covers(pointer.split('/').skip(1), count))
            || texts(entry.get("jqPathExpressions")).any(|expression| jq_covers(expression, object.after(), count))
            || texts(entry.get("managedFieldsManagers")).any(|manager| manager.contains("autoscaler"))
    })
}

fn texts(list: Attr<'_>) -> impl Iterator<Item = &str> {
    list.items().filter_map(Attr::text)
}

fn selects(entry: Attr, object: &Resource) -> bool {
    let (group, kind) = object.kind.split_once('/').unwrap_or_default();
    let matches = |field, value| WildMatch::new(entry.get(field).text().unwrap_or_default()).matches(value);
    let may_be = |field, value: Option<&str>| entry.get(field).text().zip(value).is_none_or(|(a, b)| a == b);
    matches("group", group)
        && matches("kind", kind)
        && may_be("name", object.name())
        && may_be("namespace", object.namespace())
}

/// Stands for every item of a list.
const ANY: &str = "[]";

/// Whether a plain jq path such as `.spec.pools[]? | .size` leads to the count of `object`.
fn jq_covers(expression: &str, object: Attr, count: &str) -> bool {
    let mut steps = Vec::new();
    for stage in expression.split('|').map(str::trim) {
        if let Some(condition) = stage.strip_prefix("select") {
            if is_ruled_out(condition, on_the_way(object, count, steps.len())) {
                return false;
            }
            continue;
        }
        for step in stage.split(['.', '[', '?']).filter(|step| !step.is_empty()) {
            steps.push(if step == "]" { ANY } else { step.trim_matches([']', '"']) });
        }
    }
    covers(steps.into_iter(), count)
}

/// The place in `object` after the first `depth` steps to the count.
fn on_the_way<'a>(object: Attr<'a>, count: &str, depth: usize) -> Attr<'a> {
    path::steps(count).take(depth).fold(object, |place, step| match step {
        Step::Field(name) | Step::Key(name) => place.get(&path::key(name)),
        Step::Index(index) => place.get(&format!("[{index}]")),
    })
}

/// Whether a condition such as `(.name == "web")` fails at `place`. One of any other form is taken to hold.
fn is_ruled_out(condition: &str, place: Attr) -> bool {
    let Some((field, wanted)) = condition.trim_matches([' ', '(', ')']).split_once("==") else { return false };
    let Some(field) = field.trim().strip_prefix('.') else { return false };
    let Ok(wanted) = serde_json::from_str::<String>(wanted) else { return false };
    let value = place.get(field);
    !value.is_template() && value.text().is_some_and(|text| text != wanted)
}

/// Whether these steps lead to the count, or to a block that holds it.
fn covers<'a>(ignored: impl Iterator<Item = &'a str>, count: &str) -> bool {
    let (mut steps, mut ignored) = (path::steps(count), ignored.peekable());
    ignored.peek().is_some()
        && ignored.all(|wanted| match steps.next() {
            Some(Step::Field(name) | Step::Key(name)) => name == wanted,
            Some(Step::Index(index)) => wanted == ANY || wanted.parse() == Ok(index),
            None => false,
        })
}

#[cfg(test)]
mod tests {
    use poolguard_sdk::{Value, json};

    use super::*;

    #[test]
    fn a_jq_path_covers_the_count_or_a_block_around_it() {
        let table = [
            (".spec.pools[1].size", true),
            (".spec.pools[]?.size", true),
            (r#".spec["pools"][] | select(.name == "web") | .size"#, true),
            (r#".spec.pools[] | select(.name == "db") | .size"#, false),
            (r#".spec.pools[] | select(.name == "db" or .name == "web") | .size"#, true),
            (".spec", true),
            (".spec.pools[0].size", false),
            (".spec.pools[].size.more", false),
            (".status", false),
            (r#"select(.kind == "Cluster")"#, false),
        ];
        let object = json!({"spec": {"pools": [{"name": "db"}, {"name": "web"}]}});
        for (expression, expected) in table {
            assert_eq!(
                jq_covers(expression, Attr::new(&object, &Value::Null), "spec.pools[1].size"),
                expected,
                "{expression}"
            );
        }
    }
}
