//! A pool's taints, in the spellings that providers use.

use super::Versions;
use crate::{Attr, EditedAttribute, Effect, path};

/// One taint of a pool's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Taint<'a> {
    /// Its key.
    pub key: &'a str,
    /// Empty if it has none.
    pub value: &'a str,
    /// Its effect is `NoExecute`.
    pub evicts: bool,
}

impl<'a> Taint<'a> {
    /// Reads `key=value:Effect`, or a block of `key`, `value` and `effect`. `None` if a part is not known.
    pub fn read(entry: Attr<'a>) -> Option<Self> {
        let [key, value, effect] = parts(entry)?;
        Some(Self { key, value, evicts: is_no_execute(effect) })
    }
}

/// The key, the value and the effect of a taint, as they are written.
pub(super) fn parts(entry: Attr<'_>) -> Option<[&str; 3]> {
    if let Some(text) = entry.text() {
        let (pair, effect) = text.rsplit_once(':')?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        return Some([key, value, effect]);
    }
    if entry.get("value").is_unknown() {
        return None;
    }
    let effect = entry.get("effect").text().or(entry.get("schedule_type").text())?;
    Some([entry.get("key").text()?, entry.get("value").text().unwrap_or_default(), effect])
}

fn is_no_execute(effect: &str) -> bool {
    ["NoExecute", "NO_EXECUTE", "no-execute"].contains(&effect)
}

/// The `NoExecute` taints that the list at `list` gains. A new value counts, since a toleration may name the old one.
pub(super) fn added(prefix: &str, list: &str, Versions { earlier, live, new }: Versions) -> Option<EditedAttribute> {
    let mut added: Vec<_> = new.optional(list).items().filter_map(Taint::read).filter(|taint| taint.evicts).collect();
    let old = if live.is_set().is_yes() { live } else { earlier };
    if added.is_empty() || !old.is_set().is_yes() {
        return None;
    }
    let old = old.get(list);
    let mut known: Vec<_> = old.items().filter_map(Taint::read).collect();
    known.sort_unstable();
    added.retain(|taint| known.binary_search(taint).is_err());
    let keys: Vec<_> = added.iter().map(|taint| taint.key).collect();
    let summary = match keys[..] {
        [] => return None,
        [key] => format!("the `NoExecute` taint `{key}` is added"),
        _ => format!("the `NoExecute` taints `{}` are added", keys.join("`, `")),
    };
    Some(EditedAttribute {
        path: path::join(prefix, &new.written_path(list)),
        summary,
        effect: Effect::EvictsPods,
        certain: !old.is_unknown() && known.len() == old.items().len(),
    })
}
