//! A file of YAML or JSON documents, and the Kubernetes objects in them.
//!
//! Trees are dropped as they are read, since they take ten times the text's memory. The few that
//! findings point into are parsed again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Needs, mistakes};
use crate::attribute::Step;
use crate::decide::inline::{self, Comment};
use crate::mask::{Secrets, mask_secret_object};
use crate::parallel;
use crate::sandbox::wit;
use crate::text::{Span, Text, span_of};
use crate::tree::{self, Kind, Node};

/// YAML is parsed side by side in parts of about this size.
const PART_BYTES: usize = 256 << 10;

/// Where a value is: the text of the document that holds it, and the path within that.
#[derive(Clone)]
pub struct Home {
    pub document: Span,
    pub path: Vec<Step<'static>>,
}

pub struct Object {
    pub home: Home,
    /// `group/Kind`, or `Kind` in the core group.
    pub kind: String,
    pub address: String,
    /// Present if a policy wants this type.
    content: Option<Box<Content>>,
}

struct Content {
    api: String,
    json: String,
    is_live: bool,
}

/// What conftest gives a policy as one `input`: a document, or an item of a top-level list.
pub struct Whole {
    pub home: Home,
    json: String,
    pub objects: std::ops::Range<usize>,
}

pub struct Documents {
    pub text: Arc<Text>,
    pub is_json: bool,
    pub secrets: Arc<Secrets>,
    is_admission: bool,
    found: Found,
}

#[derive(Default)]
pub struct Found {
    pub objects: Vec<Object>,
    pub wholes: Vec<Whole>,
    learned: Secrets,
    /// Inline waivers, as comments and as annotations, in order.
    pub waivers: Vec<Arc<Comment>>,
    /// Where the first document that is no manifest starts.
    pub first_stray: Option<usize>,
    /// Why it is one of Terraform's other files.
    pub mistake: Option<String>,
    /// Why a document that was meant to be checked cannot be.
    pub defect: Option<String>,
    /// Some document is more than a bare string or number, which any plain text is to YAML.
    pub holds_collection: bool,
    documents: usize,
}

impl std::ops::Deref for Documents {
    type Target = Found;

    fn deref(&self) -> &Found {
        &self.found
    }
}

impl Documents {
    pub fn read(text: Arc<Text>, is_json: bool, is_admission: bool, needs: &Needs) -> Result<Self, String> {
        let read_part = |part: Span| {
            let mut reader = Reader { text: &text, needs, wanted: FxHashMap::default(), found: Found::default() };
            let comments =
                tree::parse(&text, is_json, part, |document| reader.document(&document.root, document.span))?;
            reader.found.waivers.extend(inline::in_comments(&text, &comments));
            Ok::<_, String>(reader.found)
        };
        let parts = if is_json { vec![span_of(&text, &text)] } else { tree::split_yaml(&text, PART_BYTES) };
        let mut found = Found::default();
        for part in parallel::map(parts, read_part) {
            found.append(part?);
        }
        found.waivers.sort_by_key(|waiver| waiver.offset);
        Ok(Self { text, is_json, secrets: Arc::new(std::mem::take(&mut found.learned)), is_admission, found })
    }

    pub fn is_empty(&self) -> bool {
        self.found.documents == 0
    }

    pub fn resource(&self, id: u32) -> Option<wit::Resource> {
        let object = self.objects.get(id as usize)?;
        let content = object.content.as_ref()?;
        Some(wit::Resource {
            id,
            address: object.address.clone(),
            type_: object.kind.clone(),
            api: content.api.clone(),
            origin: match (self.is_admission, content.is_live) {
                (true, _) => wit::Origin::Admission,
                (_, true) => wit::Origin::Live,
                _ => wit::Origin::File,
            },
            action: wit::Action::Apply,
            before: "null".into(),
            after: self.secrets.scrub(&content.json).into(),
            after_unknown: "{}".into(),
            drift: None,
            replace_paths: Vec::new(),
            reason: None,
            deposed: false,
            previous_address: None,
            importing: false,
            remote_module: None,
        })
    }

    pub fn whole(&self) -> Vec<wit::Document> {
        let document = |(id, whole): (u32, &Whole)| wit::Document {
            id,
            json: self.secrets.scrub(&whole.json).into(),
            first_resource: whole.objects.start as u32,
            resource_count: whole.objects.len() as u32,
        };
        (0..).zip(&self.wholes).map(document).collect()
    }
}

impl Found {
    fn append(&mut self, mut next: Self) {
        let earlier = self.objects.len();
        for whole in &mut next.wholes {
            whole.objects = earlier + whole.objects.start..earlier + whole.objects.end;
        }
        self.objects.append(&mut next.objects);
        self.wholes.append(&mut next.wholes);
        self.waivers.append(&mut next.waivers);
        self.learned.absorb(next.learned);
        self.first_stray = self.first_stray.or(next.first_stray);
        self.mistake = self.mistake.take().or(next.mistake);
        self.defect = self.defect.take().or(next.defect);
        self.holds_collection |= next.holds_collection;
        self.documents += next.documents;
    }
}

struct Reader<'a> {
    text: &'a Text,
    needs: &'a Needs<'a>,
    wanted: FxHashMap<String, bool>,
    found: Found,
}

impl Reader<'_> {
    fn document(&mut self, root: &Node, span: Span) {
        let home = |path| Home { document: span.clone(), path };
        match &root.kind {
            Kind::List(items) => {
                for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.is_null()) {
                    self.whole(item, home(vec![Step::Index(index)]));
                }
            }
            _ if root.is_null() => {}
            _ => self.whole(root, home(Vec::new())),
        }
    }

    fn whole(&mut self, node: &Node, home: Home) {
        self.found.documents += 1;
        self.found.holds_collection |= !node.is_scalar();
        let first = self.found.objects.len();
        self.objects(node, &home, None);
        if self.needs.documents {
            let json = self.masked(node, "");
            self.found.wholes.push(Whole { home, json, objects: first..self.found.objects.len() });
        }
    }

    /// `list` is the `apiVersion` and item kind of the typed list, such as `NodeGroupList`, that holds `node`.
    fn objects(&mut self, node: &Node, home: &Home, list: Option<(&str, &str)>) {
        let field = |key| node.get(key).and_then(Node::as_str);
        let Some((api, kind)) = field("apiVersion").zip(field("kind")).or(list) else {
            self.found.first_stray.get_or_insert(node.span.start);
            self.note_defect(node, mistakes::in_stray(node));
            self.found.mistake = self.found.mistake.take().or_else(|| mistakes::in_document(node));
            return self.learn_secrets(node, "");
        };
        self.note_defect(node, mistakes::in_object(node));
        match (kind.strip_suffix("List"), node.get("items")) {
            (Some(item_kind), Some(items)) if items.is_null() || matches!(items.kind, Kind::List(_)) => {
                for (index, item) in items.items().iter().enumerate() {
                    let path = [&home.path[..], &[Step::Key("items".into()), Step::Index(index)]].concat();
                    let typed = (!item_kind.is_empty()).then_some((api, item_kind));
                    self.objects(item, &Home { document: home.document.clone(), path }, typed);
                }
            }
            _ => self.object(node, home, api, kind),
        }
    }

    fn note_defect(&mut self, node: &Node, defect: Option<String>) {
        if let Some(defect) = defect.filter(|_| self.found.defect.is_none()) {
            self.found.defect =
                Some(format!("the document at line {} {defect}", self.text.position(node.span.start).line));
        }
    }

    fn object(&mut self, node: &Node, home: &Home, api: &str, kind: &str) {
        let metadata = |key| node.get("metadata").and_then(|metadata| metadata.get(key));
        let name = metadata("name").or(metadata("generateName")).and_then(Node::as_text).unwrap_or_default();
        let address = match metadata("namespace").and_then(Node::as_text).filter(|namespace| !namespace.is_empty()) {
            Some(namespace) => [kind, &namespace, &name].join("/"),
            None => [kind, &name].join("/"),
        };
        let typed = api.split_once('/').map_or_else(|| kind.into(), |(group, _)| [group, kind].join("/"));
        let is_wanted = self
            .wanted
            .get(&typed)
            .copied()
            .unwrap_or_else(|| *self.wanted.entry(typed.clone()).or_insert((self.needs.resource_type)(&typed)));
        let content = is_wanted.then(|| Content {
            api: api.into(),
            json: self.masked(node, kind),
            is_live: [node.get("status"), metadata("resourceVersion")]
                .into_iter()
                .flatten()
                .any(|value| !value.is_null()),
        });
        if !is_wanted {
            self.learn_secrets(node, kind);
        }
        if let Some(annotation) = metadata("annotations").and_then(|annotations| annotations.entry(inline::ANNOTATION))
        {
            let lines = annotation.value.as_str().unwrap_or_default();
            self.found.waivers.extend(inline::in_annotation(self.text, lines, annotation.key_span.start, &address));
        }
        self.found.objects.push(Object { home: home.clone(), kind: typed, address, content: content.map(Box::new) });
    }

    /// `kind` is the one that the node has, or inherits from its list.
    fn masked(&mut self, node: &Node, kind: &str) -> String {
        let mut value = node.to_value();
        mask_secret_object(&mut value, kind == "Secret", &mut self.found.learned);
        value.to_string()
    }

    fn learn_secrets(&mut self, node: &Node, kind: &str) {
        if kind == "Secret" || self.text[node.span.clone()].contains("Secret") {
            self.masked(node, kind);
        }
    }
}
