//! Reads a file of YAML or JSON documents, and finds the Kubernetes objects in them.
//!
//! Trees are dropped as they are read, since they take ten times the text's memory. The few that
//! findings point into are parsed again. Of JSON, only an outline is built, for one item of a list at a time.

mod dumps;
mod lists;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::dump;
use super::mask::{self, Json};
use super::misspelt::Misspelt;
use crate::inputs::text::attribute::Step;
use crate::inputs::text::raw_json::{self, Token};
use crate::inputs::text::secrets::Secrets;
use crate::inputs::text::tree::{self, Kind, Node, Paths, Syntax, SyntaxError};
use crate::inputs::text::{Span, Text, waivers};
use crate::model::input::Wanted;
use crate::model::parallel;
use crate::model::waiver::Comment;

/// A file is read side by side in parts of about this size.
const PART_BYTES: usize = 256 << 10;
/// It holds one waiver on each line.
const WAIVER_ANNOTATION: &str = "poolguard/ignore";

/// The maps whose entries identify an object and hold its waivers.
static OUTLINE: LazyLock<Paths> = LazyLock::new(|| {
    let mut paths = Paths::default();
    paths.add(&[Step::Key("metadata".into()), Step::Key("annotations".into())]);
    paths
});

/// The `apiVersion` and item kind of a typed list, such as `NodeGroupList`.
type ItemType<'a> = Option<(&'a str, &'a str)>;

/// Where a value is written: the text of the document that holds it, and the path within that.
/// In JSON, an item of a list can be parsed by itself, so it is its own document.
#[derive(Clone, PartialEq)]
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
    /// It has the `uid` and `resourceVersion` that an API server gives. With made-up ones it cannot be applied.
    pub is_stamped: bool,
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
    #[error(transparent)]
    Dump(dump::Fault),
}

/// What a file is read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Manifests,
    /// Its nodes, pods and budgets are facts about the cluster, and no objects.
    Dump,
}

#[derive(Default)]
pub struct Documents {
    pub syntax: Syntax,
    pub count: usize,
    pub objects: Vec<Object>,
    pub misspelt: Vec<Misspelt>,
    pub facts: dump::Found,
    /// Empty unless a policy wants documents.
    pub whole: Vec<Document>,
    /// The documents that hold nothing, on the same condition.
    empty: Vec<Site>,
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
    pub fn read(text: &Text, syntax: Syntax, wanted: &Wanted, purpose: Purpose) -> Result<Self, SyntaxError> {
        let mut reader = Reader::new(text, syntax, wanted, purpose);
        // To a policy that reads documents, a list is one.
        let as_list = match syntax {
            _ if wanted.documents => None,
            Syntax::Yaml => reader.yaml_list(),
            Syntax::Json => reader.json_list(),
        };
        as_list.unwrap_or_else(|| match syntax {
            Syntax::Yaml => reader.yaml(tree::split_yaml(text, PART_BYTES), Reader::document),
            Syntax::Json => reader.json(),
        })?;
        let mut all = reader.found;
        all.misspelt = Misspelt::among(&all.objects, wanted);
        if !all.secrets.is_empty() {
            for object in &all.objects {
                all.secrets.exempt(object.kind.rsplit('/').chain(object.address.split('/')));
            }
        }
        Ok(all)
    }

    /// Anyone can write a `status`, and an apply ignores it, so it must not take a file from a locked rule.
    pub fn count_only_stamped_as_live(&mut self) {
        for content in self.objects.iter_mut().filter_map(|object| object.content.as_mut()) {
            content.is_live = content.is_stamped;
        }
    }

    /// conftest checks an empty document as `null`, and takes the comments before a first `---` for one.
    pub fn add_empty_ones(&mut self, text: &str) {
        let is_blank = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let heading: usize = text.split_inclusive('\n').take_while(is_blank).map(str::len).sum();
        if heading > 0 && text[heading..].lines().next() == Some("---") {
            self.empty.push(Site { document: 0..heading, path: Vec::new() });
        }
        for site in std::mem::take(&mut self.empty) {
            let json = Json::of(Value::Null, "", &mut self.secrets);
            self.whole.push(Document { site, json, objects: 0..0 });
        }
    }

    fn append(&mut self, mut next: Self) {
        let earlier = self.objects.len();
        for document in &mut next.whole {
            document.objects = earlier + document.objects.start..earlier + document.objects.end;
        }
        self.count += next.count;
        self.objects.append(&mut next.objects);
        self.facts.append(next.facts);
        self.whole.append(&mut next.whole);
        self.empty.append(&mut next.empty);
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
    purpose: Purpose,
    is_wanted: FxHashMap<String, bool>,
    found: Documents,
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text, syntax: Syntax, wanted: &'a Wanted, purpose: Purpose) -> Self {
        let found = Documents { syntax, ..Documents::default() };
        Self { text, wanted, purpose, is_wanted: FxHashMap::default(), found }
    }

    fn is_json(&self) -> bool {
        self.found.syntax == Syntax::Json
    }

    /// Gives each part to a reader of its own, and takes what they find in order.
    fn side_by_side<T: Send>(
        &mut self,
        parts: Vec<T>,
        read: impl Fn(&mut Self, T) -> Result<(), SyntaxError> + Sync,
    ) -> Result<(), SyntaxError> {
        let (text, syntax, wanted, purpose) = (self.text, self.found.syntax, self.wanted, self.purpose);
        let read_part = |part| {
            let mut reader = Self::new(text, syntax, wanted, purpose);
            read(&mut reader, part).map(|()| reader.found)
        };
        for found in parallel::map(parts, read_part) {
            self.found.append(found?);
        }
        Ok(())
    }

    /// Gives each document of the parts to `read`, or each of its items if it is a list.
    fn yaml(
        &mut self,
        parts: Vec<Span>,
        read: impl Fn(&mut Self, &Node, Site) -> Result<(), SyntaxError> + Sync,
    ) -> Result<(), SyntaxError> {
        let read_root = |reader: &mut Self, tree::Document { root, span }| {
            let Kind::List(items) = &root.kind else {
                return read(reader, &root, Site { document: span, path: Vec::new() });
            };
            for (index, item) in items.iter().enumerate() {
                read(reader, item, Site { document: span.clone(), path: vec![Step::Index(index)] })?;
            }
            Ok(())
        };
        self.side_by_side(parts, |reader, part| {
            let mut outcome = Ok(());
            let comments = tree::parse(reader.text, Syntax::Yaml, part, |document| {
                if outcome.is_ok() {
                    outcome = read_root(reader, document);
                }
            })?;
            reader.found.comments = waivers::in_comments(reader.text, &comments);
            outcome
        })
    }

    fn json(&mut self) -> Result<(), SyntaxError> {
        let mut documents = Vec::new();
        for value in raw_json::values(self.text) {
            let value = value?;
            tree::check_json(value)?;
            if value.starts_with('[') {
                documents.extend(raw_json::items(value));
            } else {
                documents.push(value);
            }
        }
        self.each_outline(&documents, Self::document)
    }

    /// Gives the outline of each JSON value to `read`.
    fn each_outline(
        &mut self,
        values: &[&str],
        read: impl Fn(&mut Self, &Node, Site) -> Result<(), SyntaxError> + Sync,
    ) -> Result<(), SyntaxError> {
        if values.len() > tree::MAX_ITEMS {
            return Err(SyntaxError::TooManyItems);
        }
        let bytes: usize = values.iter().map(|value| value.len()).sum();
        let per_part = values.len() / (bytes / PART_BYTES + 1) + 1;
        self.side_by_side(values.chunks(per_part).collect(), |reader, part| {
            for value in part {
                let node = tree::outline_json(reader.text, value, &OUTLINE)?;
                read(reader, &node, Site { document: node.span.clone(), path: Vec::new() })?;
            }
            Ok(())
        })
    }

    fn document(&mut self, node: &Node, site: Site) -> Result<(), SyntaxError> {
        if node.is_null() {
            if self.wanted.documents {
                self.found.empty.push(site);
            }
            return Ok(());
        }
        self.found.count += 1;
        self.found.holds_collection |= !node.is_scalar();
        let first = self.found.objects.len();
        self.objects(node, &site, None)?;
        if self.wanted.documents {
            let json = self.json_of(node, "")?;
            self.found.whole.push(Document { site, json, objects: first..self.found.objects.len() });
        }
        Ok(())
    }

    fn objects(&mut self, node: &Node, site: &Site, list: ItemType) -> Result<(), SyntaxError> {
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
        // kubectl takes any object with `items` for a list, however its kind is spelt.
        let item_kind = match kind.strip_suffix("List") {
            None if api == "v1" => Some(""),
            named => named,
        };
        match (item_kind, node.get("items")) {
            (Some(item_kind), Some(items)) if items.is_null() || matches!(items.kind, Kind::List(_)) => {
                let typed = if item_kind.is_empty() { None } else { Some((api, item_kind)) };
                if self.purpose == Purpose::Dump {
                    self.note_list(node, dump::Kind::of(api, item_kind));
                }
                self.items(items, site, typed)
            }
            _ => match dump::Kind::of(api, kind) {
                Some(kind) if self.purpose == Purpose::Dump => {
                    self.fact(node, api, kind);
                    Ok(())
                }
                _ => self.object(node, site, api, kind),
            },
        }
    }

    fn items(&mut self, items: &Node, list: &Site, typed: ItemType) -> Result<(), SyntaxError> {
        if self.is_json() {
            let text = self.text;
            let items: Vec<_> = raw_json::items(&text[items.span.clone()]).collect();
            return self.each_outline(&items, |reader, item, site| reader.objects(item, &site, typed));
        }
        for (index, item) in items.items().iter().enumerate() {
            let path = [&list.path[..], &[Step::Key("items".into()), Step::Index(index)]].concat();
            self.objects(item, &Site { document: list.document.clone(), path }, typed)?;
        }
        Ok(())
    }

    fn object(&mut self, node: &Node, site: &Site, api: &str, kind: &str) -> Result<(), SyntaxError> {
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
            let from_cluster = [node.get("status"), metadata("resourceVersion")];
            let is_live = from_cluster.into_iter().flatten().any(|node| self.says_something(node));
            let has = |key| metadata(key).is_some_and(|node| self.says_something(node));
            let is_stamped = has("uid") && has("resourceVersion");
            let json = self.json_of(node, kind)?;
            content = Some(Box::new(Content { api: api.into(), json, is_live, is_stamped }));
        } else {
            self.learn_secrets(node, kind)?;
        }
        let waivers = match metadata("annotations").and_then(|annotations| annotations.entry(WAIVER_ANNOTATION)) {
            Some(annotation) => self.waivers(annotation.value.as_str().unwrap_or_default(), annotation.key_span.start),
            None => Box::default(),
        };
        self.found.objects.push(Object { site: site.clone(), kind: typed, address, content, waivers });
        Ok(())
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

    fn json_of(&mut self, node: &Node, kind: &str) -> Result<Json, SyntaxError> {
        let written = &self.text[node.span.clone()];
        if self.is_json()
            && self.purpose == Purpose::Manifests
            && let Some(json) = Json::as_written(written, kind)
        {
            return Ok(json);
        }
        let mut value = if self.is_json() { raw_json::parse(written)? } else { node.to_value() };
        if self.purpose == Purpose::Dump {
            dump::hide_environments(&mut value);
        }
        Ok(Json::of(value, kind, &mut self.found.secrets))
    }

    fn learn_secrets(&mut self, node: &Node, kind: &str) -> Result<(), SyntaxError> {
        let written = &self.text[node.span.clone()];
        let may_hold_one =
            if self.is_json() { mask::json_may_hold_secret(written) } else { written.contains(mask::SECRET) };
        if kind == mask::SECRET || may_hold_one {
            self.json_of(node, kind)?;
        }
        Ok(())
    }

    /// Generators write a `status` of empty maps and zeros into files that no cluster has seen.
    fn says_something(&self, node: &Node) -> bool {
        let is_set = |value: &Value| !matches!(value, Value::Null | Value::Bool(false)) && *value != 0;
        if self.is_json() {
            return raw_json::tokens(&self.text[node.span.clone()]).any(|token| match token {
                Token::String(text) => text != r#""""#,
                Token::Literal(text) => raw_json::parse(text).is_ok_and(|value| is_set(&value)),
                _ => false,
            });
        }
        match &node.kind {
            Kind::String(text) => !text.is_empty(),
            Kind::Literal(value) => is_set(value),
            Kind::List(items) => items.iter().any(|item| self.says_something(item)),
            Kind::Map(entries) => entries.iter().any(|entry| self.says_something(&entry.value)),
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
