//! Manifests in strings that are known only in part. No policy can read them, which must not read as a pass.

use super::walk::Resource;
use crate::inputs::terraform::evaluate::Data;
use crate::model::Severity;
use crate::model::input::{Unchecked, Wanted};

/// An attribute whose known text names a type that a policy checks.
pub struct PartialManifest {
    resource: u32,
    attribute: String,
}

impl PartialManifest {
    pub fn among(resources: &[Resource], wanted: &Wanted) -> Vec<Self> {
        let mut found = Vec::new();
        for (id, resource) in (0..).zip(resources) {
            for (attribute, value) in resource.values.entries().into_iter().flatten() {
                if let Data::Partial(text) = &value.data
                    && wanted.includes(&resource.kind)
                    && type_in(text).is_some_and(|typed| wanted.includes(&typed))
                {
                    found.push(Self { resource: id, attribute: attribute.to_string() });
                }
            }
        }
        found
    }

    /// It quotes nothing of the text, which may be sensitive.
    pub fn note(&self) -> (u32, Unchecked) {
        let message = format!("a part of `{}` is unknown, so the object in it was not checked", self.attribute);
        let help = "Give the unknown values with `--var-file`, or check a plan in which they are known.";
        (self.resource, Unchecked { severity: Severity::Note, message, help })
    }
}

/// `group/Kind`, by the keys that are least indented. Others belong to references.
fn type_in(text: &str) -> Option<String> {
    let field = |key: &str| {
        let entries = text.lines().filter_map(|line| line.split_once(':'));
        let named = entries.filter(|(name, _)| name.trim().trim_matches('"') == key);
        let (_, value) = named.min_by_key(|(name, _)| name.len())?;
        Some(value.split_whitespace().next()?.trim_matches(['"', '\'', ',']))
    };
    let (group, _) = field("apiVersion")?.split_once('/')?;
    Some(format!("{group}/{}", field("kind")?))
}
