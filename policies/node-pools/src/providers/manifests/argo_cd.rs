//! Argo CD Applications that leave a pool's count alone when they sync.

use poolguard_sdk::path::{self, Step};
use poolguard_sdk::{Attr, Outcome, Pool, Resource};
use wildmatch::WildMatch;

pub const APPLICATION: &str = "argoproj.io/Application";
pub const APPLICATION_SET: &str = "argoproj.io/ApplicationSet";

/// Whether an Application of the run keeps the count of `pool`, as `object` declares it, from being applied.
pub fn ignores_count(object: &Resource, pool: &Pool) -> bool {
    if object.is_held() || !could_be_reported(object, pool) {
        return false;
    }
    let own_kind = object.kind.rsplit('/').next().unwrap_or_default();
    [(APPLICATION, "spec"), (APPLICATION_SET, "spec.template.spec")].into_iter().any(|(kind, spec)| {
        let ignores = |application: &Resource| ignores(application.after().get(spec), object, &pool.count.path);
        let path = format!("{spec}.ignoreDifferences[*].kind");
        [own_kind, "*"].into_iter().any(|named| !object.nearest(kind, Some((&path, named)), ignores).is_empty())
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
            || texts(entry.get("jqPathExpressions")).any(|expression| covers(jq_steps(expression).into_iter(), count))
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

/// The steps of a plain jq path such as `.spec.pools[]? | .size`. A `select` is taken to hold.
fn jq_steps(expression: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for stage in expression.split('|').map(str::trim).filter(|stage| !stage.starts_with("select")) {
        for step in stage.split(['.', '[', '?']).filter(|step| !step.is_empty()) {
            steps.push(if step == "]" { ANY } else { step.trim_matches([']', '"']) });
        }
    }
    steps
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
    use super::*;

    #[test]
    fn a_jq_path_covers_the_count_or_a_block_around_it() {
        let table = [
            (".spec.pools[1].size", true),
            (".spec.pools[]?.size", true),
            (r#".spec["pools"][] | select(.name == "web") | .size"#, true),
            (".spec", true),
            (".spec.pools[0].size", false),
            (".spec.pools[].size.more", false),
            (".status", false),
            (r#"select(.kind == "Cluster")"#, false),
        ];
        for (expression, expected) in table {
            assert_eq!(covers(jq_steps(expression).into_iter(), "spec.pools[1].size"), expected, "{expression}");
        }
    }
}
