//! Objects whose `kind` is nearly one that a policy checks. No rule runs on them, which must not read as a pass.

use rustc_hash::FxHashMap;

use super::documents::Object;
use crate::model::Severity;
use crate::model::input::{Unchecked, Wanted};
use crate::model::pattern::Pattern;

pub struct Misspelt {
    object: u32,
    message: String,
}

impl Misspelt {
    pub fn among(objects: &[Object], wanted: &Wanted) -> Vec<Self> {
        let (mut found, mut meant_by_type) = (Vec::new(), FxHashMap::default());
        for (object, Object { kind: typed, .. }) in (0..).zip(objects) {
            let Some((group, kind)) = typed.split_once('/') else { continue };
            if let Some(meant) = meant_by_type.entry(typed).or_insert_with(|| meant(group, kind, wanted)) {
                let message =
                    format!("no policy reads the kind `{kind}`, so it was not checked; did you mean `{meant}`?");
                found.push(Self { object, message });
            }
        }
        found
    }

    pub fn note(&self) -> (u32, Unchecked) {
        let help = "Correct its `kind`. A cluster refuses one that it does not know.";
        (self.object, Unchecked { severity: Severity::Note, message: self.message.clone(), help })
    }
}

/// The checked kind of this group that differs only in case, or by one slip. Any more may well be another kind.
fn meant<'a>(group: &str, kind: &str, wanted: &'a Wanted) -> Option<&'a str> {
    let mut of_group = wanted.types.iter().filter_map(|read| read.strip_prefix(group)?.strip_prefix('/'));
    if of_group.clone().any(|read| Pattern::new(read).matches(kind)) {
        return None;
    }
    let is_near = |read: &&str| {
        read.len().abs_diff(kind.len()) <= 1 && strsim::osa_distance(&read.to_lowercase(), &kind.to_lowercase()) <= 1
    };
    of_group.find(is_near)
}
