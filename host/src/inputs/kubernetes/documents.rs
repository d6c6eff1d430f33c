//! Reads a file of YAML or JSON documents, and finds the Kubernetes objects in them.
//!
//! Trees are dropped as they are read, since they take ten times the text's memory. The few that
//! findings point into are parsed again.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::mask::{self, Json};
use crate::inputs::text::secrets::Secrets;
use crate::inputs::text::tree::{self, Kind, Node, Syntax, SyntaxError};
use crate::inputs::text::{Span, Text, waivers};
use crate::model::attribute::Step;
use crate::model::input::Wanted;
use crate::model::parallel;
use crate::model::waiver::Comment;

/// YAML is parsed side by side in parts of about this size.
const PART_BYTES: usize = 256 << 10;
/// It holds one waiver on each line.
const WAIVER_ANNOTATION: &str = "poolguard/ignore";

/// Where a value is written: the text of the document that holds it, and the path within that.
#[derive(Clone)]
pub struct Site {
    pub document: Span,
    pub path: Vec<Step<'static>>,
}

pub struct Object {
    pub site: Site,
    /// `group/Kind`, or `Kind` in the core group.
    pub kind: String,
    pub address: String,
    /// Present if a policy wants this type.
    pub content: Option<Box<Content>>,
    /// The waivers in its annotation.
    pub waivers: Box<[Arc<Comment>]>,
}

pub struct Content {
    pub api: String,
    pub json: Json,
    /// It was read back from a cluster.
    pub is_live: bool,
}

/// What a policy is given as one document. As in conftest, each item of a top-level list is one.
pub struct Document {
    pub site: Site,
    pub json: Json,
    pub objects: Range<usize>,
}

/// Why a document cannot be checked, though it parses.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Flaw {
    #[error("the document at line {line} has no `{key}`, so it was not checked")]
    Missing { line: usize, key: &'static str },
    #[error("the document at line {line} has `{key}` twice; is a `---` missing?")]
    Repeated { line: usize, key: &'static str },
    #[error("the document at line {line} has no `apiVersion` and `kind`, so it was not checked")]
    NoManifest { line: usize },
    #[error("a query takes one document, not a list of them")]
    SeveralForQuery,
}

#[derive(Default)]
pub struct Documents {
    pub syntax: Syntax,
    pub count: usize,
    pub objects: Vec<Object>,
    /// Empty unless a policy wants documents.
    pub whole: Vec<Document>,
    pub secrets: Secrets,
    /// The waivers in comments, in order.
    pub comments: Vec<Arc<Comment>>,
    /// Where the first document that is no manifest starts.
    pub first_other: Option<usize>,
    /// Each with the text of its document.
    pub flaws: Vec<(Span, Flaw)>,
    /// Some document is more than a bare string or number, which any plain text is to YAML.
    pub holds_collection: bool,
}

impl Documents {
    pub fn read(text: &Text, syntax: Syntax, wanted: &Wanted) -> Result<Self, SyntaxError> {
        let read_part = |part: Span| {
            let mut reader = Reader { text, wanted, is_wanted: FxHashMap::default(), found: Self::default() };
            let comments = tree::parse(text, syntax, part, |document| reader.root(&document.root, document.span))?;
            reader.found.comments = waivers::in_comments(text, &comments);
            Ok::<_, SyntaxError>(reader.found)
        };
        let mut all = Self { syntax, ..Self::default() };
        for part in parallel::map(tree::split(text, syntax, PART_BYTES), read_part) {
            all.append(part?);
        }
        if !all.secrets.is_empty() {
            for object in &all.objects {
                all.secrets.exempt(object.kind.rsplit('/').chain(object.address.split('/')));
            }
        }
        Ok(all)
    }

    fn append(&mut self, mut next: Self) {
        let earlier = self.objects.len();
        for document in &mut next.whole {
            document.objects = earlier + document.objects.start..earlier + document.objects.end;
        }
        self.count += next.count;
        self.objects.append(&mut next.objects);
        self.whole.append(&mut next.whole);
        self.secrets.absorb(next.secrets);
        self.comments.append(&mut next.comments);
        self.first_other = self.first_other.or(next.first_other);
        self.flaws.append(&mut next.flaws);
        self.holds_collection |= next.holds_collection;
    }
}

struct Reader<'a> {
    text: &'a Text,
    wanted: &'a Wanted,
    is_wanted: FxHashMap<String, bool>,
    found: Documents,
}

impl Reader<'_> {
    fn root(&mut self, root: &Node, span: Span) {
        let Kind::List(items) = &root.kind else {
            return self.document(root, Site { document: span, path: Vec::new() });
        };
        for (index, item) in items.iter().enumerate() {
            self.document(item, Site { document: span.clone(), path: vec![Step::Index(index)] });
        }
    }

    fn document(&mut self, node: &Node, site: Site) {
        if node.is_null() {
            return;
        }
        self.found.count += 1;
        self.found.holds_collection |= !node.is_scalar();
        let first = self.found.objects.len();
        self.objects(node, &site, None);
        if self.wanted.documents {
            let json = Json::of(node, "", &mut self.found.secrets);
            self.found.whole.push(Document { site, json, objects: first..self.found.objects.len() });
        }
    }

    /// `list` is the `apiVersion` and item kind of the typed list, such as `NodeGroupList`, that holds `node`.
    fn objects(&mut self, node: &Node, site: &Site, list: Option<(&str, &str)>) {
        let field = |key| node.get(key).and_then(Node::as_str);
        let line = || self.text.position(node.span.start).line;
        let Some((api, kind)) = field("apiVersion").zip(field("kind")).or(list) else {
            if let Some(key) = missing_key(node) {
                self.found.flaws.push((node.span.clone(), Flaw::Missing { line: line(), key }));
            }
            self.found.first_other.get_or_insert(node.span.start);
            return self.learn_secrets(node, "");
        };
        if let Some(key) = repeated_key(node) {
            self.found.flaws.push((node.span.clone(), Flaw::Repeated { line: line(), key }));
        }
        match (kind.strip_suffix("List"), node.get("items")) {
            (Some(item_kind), Some(items)) if items.is_null() || matches!(items.kind, Kind::List(_)) => {
                let typed = if item_kind.is_empty() { None } else { Some((api, item_kind)) };
                for (index, item) in items.items().iter().enumerate() {
                    let path = [&site.path[..], &[Step::Key("items".into()), Step::Index(index)]].concat();
                    self.objects(item, &Site { document: site.document.clone(), path }, typed);
                }
            }
            _ => self.object(node, site, api, kind),
        }
    }

    fn object(&mut self, node: &Node, site: &Site, api: &str, kind: &str) {
        let metadata = |key| node.get("metadata")?.get(key);
        let name = metadata("name").or(metadata("generateName")).and_then(Node::as_text).unwrap_or_default();
        let address = match metadata("namespace").and_then(Node::as_text) {
            Some(namespace) if !namespace.is_empty() => [kind, &namespace, &name].join("/"),
            _ => [kind, &name].join("/"),
        };
        let typed = match api.split_once('/') {
            Some((group, _)) => [group, kind].join("/"),
            None => kind.into(),
        };
        let mut content = None;
        if self.is_wanted(&typed) {
            let is_live = [node.get("status"), metadata("resourceVersion")].into_iter().flatten().any(says_something);
            let json = Json::of(node, kind, &mut self.found.secrets);
            content = Some(Box::new(Content { api: api.into(), json, is_live }));
        } else {
            self.learn_secrets(node, kind);
        }
        let waivers = match metadata("annotations").and_then(|annotations| annotations.entry(WAIVER_ANNOTATION)) {
            Some(annotation) => self.waivers(annotation.value.as_str().unwrap_or_default(), annotation.key_span.start),
            None => Box::default(),
        };
        self.found.objects.push(Object { site: site.clone(), kind: typed, address, content, waivers });
    }

    fn is_wanted(&mut self, typed: &str) -> bool {
        match self.is_wanted.get(typed) {
            Some(is_wanted) => *is_wanted,
            None => *self.is_wanted.entry(typed.into()).or_insert(self.wanted.keeps(typed)),
        }
    }

    fn waivers(&self, annotation: &str, offset: usize) -> Box<[Arc<Comment>]> {
        let mut lines: Vec<_> = annotation.lines().filter(|line| !line.trim().is_empty()).collect();
        // An empty annotation is a waiver with its words missing, and is reported as one.
        lines.resize(lines.len().max(1), "");
        lines.into_iter().map(|line| waivers::comment(self.text, offset, line)).collect()
    }

    fn learn_secrets(&mut self, node: &Node, kind: &str) {
        if kind == mask::SECRET || self.text[node.span.clone()].contains(mask::SECRET) {
            Json::of(node, kind, &mut self.found.secrets);
        }
    }
}

/// The key that keeps a document with `metadata` and `spec` from being a manifest.
fn missing_key(document: &Node) -> Option<&'static str> {
    let has = |key| document.get(key).is_some();
    let has_group = document.get("apiVersion").and_then(Node::as_str).is_some_and(|api| api.contains('/'));
    if !has("metadata") || !has("spec") {
        None
    } else if has_group {
        Some("kind")
    } else if has("kind") {
        Some("apiVersion")
    } else {
        None
    }
}

/// Of two objects that run together, only the second would be seen.
fn repeated_key(object: &Node) -> Option<&'static str> {
    let count = |key| object.entries().iter().filter(|entry| entry.key == key && !entry.value.is_shared).count();
    ["kind", "spec"].into_iter().find(|key| count(*key) > 1)
}

/// Generators write a `status` of empty maps and zeros into files that no cluster has seen.
fn says_something(node: &Node) -> bool {
    match &node.kind {
        Kind::String(text) => !text.is_empty(),
        Kind::Literal(value) => !matches!(value, Value::Null | Value::Bool(false)) && *value != 0,
        Kind::List(items) => items.iter().any(says_something),
        Kind::Map(entries) => entries.iter().any(|entry| says_something(&entry.value)),
    }
}
