//! Places in YAML and JSON documents.

use rustc_hash::FxHashMap;

use super::{Place, location, waivers_within, with_comments};
use crate::attribute::Step;
use crate::input::{Documents, Home};
use crate::tree::{self, Node};

/// Keys under which a Secret, or a copy of one, holds its values.
const SECRET_KEYS: [&str; 3] = ["data", "stringData", "kubectl.kubernetes.io/last-applied-configuration"];

/// The documents of one file that have been parsed again, by where they start.
#[derive(Default)]
pub struct Trees<'a>(FxHashMap<usize, Option<Node<'a>>>);

impl<'a> Trees<'a> {
    pub fn root(&mut self, documents: &'a Documents, home: &Home) -> Option<&Node<'a>> {
        let parse = || tree::parse_one(&documents.text, documents.is_json, home.document.clone()).ok();
        self.0.entry(home.document.start).or_insert_with(parse).as_ref()
    }

    /// The deepest value that is written on `path` within the object at `home`.
    pub fn place(&mut self, documents: &'a Documents, home: &Home, address: &str, path: &[Step]) -> Option<Place> {
        let text = &documents.text;
        let object = self.root(documents, home)?.at(&home.path)?;
        let (mut node, mut entry, mut siblings) = (object, object.entry("kind"), Vec::new());
        for step in path {
            let Some(child) = node.child(step) else { break };
            if !documents.waivers.is_empty() && !documents.is_json {
                siblings.extend(node.items().iter().filter(|item| !std::ptr::eq(*item, child)).map(Node::written));
            }
            entry = node.entry(&step.as_key()).or(child.entries().first());
            node = child;
        }
        let location = match entry {
            None => location(text, node.written().start, []),
            Some(entry) => {
                let whole = entry.key_span.start..entry.value.written().end.max(entry.key_span.end);
                let is_secret = path.iter().any(|step| SECRET_KEYS.contains(&step.as_key().as_ref()))
                    || SECRET_KEYS.contains(&entry.key.as_ref())
                    || entry.value.as_str().is_some_and(|value| documents.secrets.is_in(value));
                let whole = (entry.value.is_scalar() && !is_secret).then_some(whole);
                location(text, entry.key_span.start, whole.into_iter().chain([entry.key_span.clone()]))
            }
        };
        let mut waivers = Vec::new();
        if !documents.waivers.is_empty() {
            siblings.sort_by_key(|span| span.start);
            let extent = match object.written() {
                // JSON has no comments, and a minified file's one line holds every object.
                written if documents.is_json => written,
                written if home.path.is_empty() => home.document.start..with_comments(text, &written).end,
                written => with_comments(text, &written),
            };
            waivers = waivers_within(text, &documents.waivers, extent, &siblings);
            waivers.retain(|waiver| waiver.annotates.as_ref().is_none_or(|annotated| annotated == address));
        }
        Some(Place { location: Some(location), waivers })
    }
}
