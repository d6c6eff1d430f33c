//! The files of one module directory, and an index of their blocks.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::body::Body;
use super::lower::Lowering;
use super::scan;
use crate::inputs::text::raw_json::{self, JsonError};
use crate::inputs::text::{Span, Text, span_of, tree, waivers};
use crate::model::files;
use crate::model::waiver::Comment;

/// The kinds of top-level block that are asked about, and how many labels each has.
const KINDS: [(&str, usize); 9] = [
    ("resource", 2),
    ("data", 2),
    ("output", 1),
    ("module", 1),
    ("variable", 1),
    ("locals", 0),
    ("moved", 0),
    ("removed", 0),
    ("terraform", 0),
];

pub struct SourceFile {
    pub text: Arc<Text>,
    pub is_json: bool,
    pub is_override: bool,
    pub waivers: Vec<Arc<Comment>>,
    is_tofu: bool,
    /// A `.tf` file beside a `.tofu` file of the same name.
    is_shadowed: bool,
}

impl SourceFile {
    pub(super) fn new(text: Text, is_json: bool) -> Self {
        let text = Arc::new(text);
        Self { text, is_json, is_override: false, waivers: Vec::new(), is_tofu: false, is_shadowed: false }
    }

    pub(super) fn is_read_by(&self, tofu: bool) -> bool {
        if tofu { !self.is_shadowed } else { !self.is_tofu }
    }

    pub(super) fn invalid_hcl(&self, offset: usize) -> String {
        if self.text.contains('\r') && !self.text.contains('\n') {
            return self.problem(offset, "not valid HCL: its lines end in a carriage return alone");
        }
        self.problem(offset, "not valid HCL")
    }

    pub(super) fn problem(&self, offset: usize, cause: &str) -> String {
        format!("{}:{}: {cause}", files::display(&self.text.path), self.text.position(offset).line)
    }
}

/// A top-level block. It is parsed when it is first asked for.
pub struct Block {
    /// Such as `resource`.
    pub kind: &'static str,
    pub file: Arc<SourceFile>,
    pub header: Span,
    /// In HCL from the header on; in JSON, the object.
    pub span: Span,
    body: OnceLock<Result<Body, String>>,
    /// Each plan reads its own copy of the source.
    pub(super) is_as_planned: OnceLock<bool>,
}

impl Block {
    fn parse(&self) -> Result<&Body, String> {
        self.body.get_or_init(|| self.read()).as_ref().map_err(String::clone)
    }

    fn read(&self) -> Result<Body, String> {
        let (lowering, start) = (Lowering::new(&self.file, self.span.clone()), self.span.start);
        if self.file.is_json {
            let node = tree::parse_json(&self.file.text, lowering.text);
            let node = node.map_err(|cause| self.file.problem(start, &cause.to_string()))?;
            // A variable's default is no template.
            return Ok(Body::from_json(lowering, &node, self.kind != "variable"));
        }
        let invalid = |offset| self.file.invalid_hcl(start + offset);
        let parsed = hcl_edit::parser::parse_body(lowering.text).map_err(|error| invalid(error.location().offset()))?;
        Ok(Body::from_hcl(lowering, &parsed.blocks().next().ok_or_else(|| invalid(0))?.body))
    }

    /// Its file and line.
    pub fn place(&self) -> String {
        format!("{}:{}", files::display(&self.file.text.path), self.file.text.position(self.header.start).line)
    }

    /// [`Module::blocks`] hands out only blocks that parse.
    pub fn body(&self) -> &Body {
        static EMPTY: Body = Body { entries: Vec::new() };
        self.parse().unwrap_or(&EMPTY)
    }
}

type Locals = FxHashMap<Arc<str>, Arc<Block>>;

pub struct Module {
    pub directory: PathBuf,
    pub real_path: PathBuf,
    pub(super) files: Vec<Arc<SourceFile>>,
    blocks: BTreeMap<String, Vec<Arc<Block>>>,
    /// By name, as Terraform and as OpenTofu read them.
    locals: [OnceLock<Result<Locals, String>>; 2],
    pub(super) broken: Vec<(Arc<SourceFile>, String)>,
}

/// A source file's name without its extension, whether it is OpenTofu's, and whether it is JSON.
fn classify(name: &str) -> Option<(&str, bool, bool)> {
    let native = name.strip_suffix(".json").unwrap_or(name);
    let (stem, extension) = native.rsplit_once('.').filter(|_| !name.starts_with('.'))?;
    matches!(extension, "tf" | "tofu").then_some((stem, extension == "tofu", native != name))
}

pub fn is_source_name(name: &str) -> bool {
    classify(name).is_some()
}

/// Whether `text` has a block of Terraform's, in either syntax.
pub fn has_blocks(text: &str) -> bool {
    let is_json = text.trim_start().starts_with('{');
    KINDS.iter().any(|(kind, _)| match is_json {
        true => *kind != "data" && raw_json::field(text.trim(), kind).is_some(),
        false => {
            text.lines().any(|line| line.trim_start().strip_prefix(kind).is_some_and(|rest| rest.starts_with(' ')))
        }
    })
}

impl Module {
    pub(super) fn read(directory: &Path, real_path: PathBuf) -> Option<Self> {
        let listed = fs::read_dir(directory).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = listed.filter(|name| classify(name).is_some()).collect();
        names.sort();
        let mut module = Self {
            directory: directory.into(),
            real_path,
            files: Vec::new(),
            blocks: BTreeMap::new(),
            locals: Default::default(),
            broken: Vec::new(),
        };
        for (name, (stem, is_tofu, is_json)) in names.iter().filter_map(|name| Some((name, classify(name)?))) {
            let path = directory.join(name);
            // Reading a pipe would never end.
            if path.exists() && !path.is_file() {
                continue;
            }
            let twin = format!("{stem}.tofu{}", if is_json { ".json" } else { "" });
            let (text, problem) = match Text::read(&path) {
                Ok(text) => (text, None),
                Err(error) => (Text::new(&path, Vec::new()), Some(format!("{}: {error}", files::display(&path)))),
            };
            let file = SourceFile {
                is_override: stem == "override" || stem.ends_with("_override"),
                is_tofu,
                is_shadowed: !is_tofu && names.binary_search(&twin).is_ok(),
                ..SourceFile::new(text, is_json)
            };
            let (file, indexed) = if is_json { module.index_json(file) } else { module.index_hcl(file) };
            module.broken.extend(problem.or(indexed.err()).map(|problem| (Arc::clone(&file), problem)));
            module.files.push(file);
        }
        (!module.files.is_empty()).then_some(module)
    }

    fn add(&mut self, key: String, file: &Arc<SourceFile>, header: Span, span: Span) {
        let kind = KINDS.iter().map(|(kind, _)| *kind).find(|kind| key.starts_with(kind)).unwrap_or_default();
        let block =
            Block { kind, file: Arc::clone(file), header, span, body: OnceLock::new(), is_as_planned: OnceLock::new() };
        self.blocks.entry(key).or_insert_with(|| Vec::with_capacity(1)).push(Arc::new(block));
    }

    fn index_hcl(&mut self, mut file: SourceFile) -> (Arc<SourceFile>, Result<(), String>) {
        let outline = match scan::outline(&file.text) {
            Ok(outline @ scan::Outline { stray: None, .. }) => outline,
            Ok(scan::Outline { stray: Some(offset), .. }) | Err(offset) => {
                let problem = file.problem(offset, "not valid HCL: this is not closed, or was never opened");
                return (Arc::new(file), Err(problem));
            }
        };
        file.waivers = waivers::in_comments(&file.text, &outline.comments);
        let file = Arc::new(file);
        for block in outline.blocks {
            let header = file.text[block.header.clone()].trim_end();
            let bare = header
                .split("/*")
                .enumerate()
                .map(|(at, part)| if at == 0 { part } else { part.split_once("*/").unwrap_or_default().1 });
            let words: Vec<_> = bare
                .flat_map(|part| part.split(|c: char| c == '"' || c.is_ascii_whitespace()))
                .filter(|word| !word.is_empty())
                .collect();
            let known = KINDS.iter().find(|(kind, _)| words.first() == Some(kind));
            // Stray text before a block would hide what kind it is.
            let hides_kind = known.is_none() && header.contains(['\n', '=', '\0']) && !header.contains("/*");
            if hides_kind || known.is_some_and(|(_, labels)| words.len() != labels + 1) {
                let problem = file.problem(block.header.start, "not valid HCL: this does not start a block");
                return (file, Err(problem));
            }
            if let Some((_, labels)) = known {
                self.add(
                    words[..=*labels].join("."),
                    &file,
                    span_of(&file.text, header),
                    block.header.start..block.end,
                );
            }
        }
        (file, Ok(()))
    }

    fn index_json(&mut self, file: SourceFile) -> (Arc<SourceFile>, Result<(), String>) {
        let file = Arc::new(file);
        let root = match serde_json::from_str::<&RawValue>(&file.text) {
            Ok(root) => root.get(),
            Err(error) => {
                let problem = format!("{}: {}", files::display(&file.text.path), JsonError::from(error));
                return (file, Err(problem));
            }
        };
        for (key, value) in objects(root).flat_map(raw_json::entries) {
            if let Some((kind, labels)) =
                KINDS.iter().find(|(kind, _)| raw_json::string(key).is_some_and(|key| key == *kind))
            {
                self.index_labelled(&file, (*kind).into(), key, value, *labels);
            }
        }
        (file, Ok(()))
    }

    fn index_labelled(&mut self, file: &Arc<SourceFile>, key: String, label: &str, json: &str, labels_left: usize) {
        for object in objects(json) {
            if labels_left == 0 {
                self.add(key.clone(), file, span_of(&file.text, label), span_of(&file.text, object));
                continue;
            }
            for (label, inner) in raw_json::entries(object) {
                let key = format!("{key}.{}", raw_json::string(label).unwrap_or_default());
                self.index_labelled(file, key, label, inner, labels_left - 1);
            }
        }
    }

    /// The keys of its blocks that start with `prefix`, such as `resource.`, in order.
    pub fn keys<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let from = self.blocks.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.map(|(key, _)| key.as_str()).take_while(move |key| key.starts_with(prefix))
    }

    /// Whether the text of the blocks with this key has `word`. That is known without parsing them.
    pub fn block_mentions(&self, key: &str, word: &str) -> bool {
        self.blocks.get(key).into_iter().flatten().any(|block| block.file.text[block.span.clone()].contains(word))
    }

    /// Whether it says where its state is kept, as only a root module does.
    pub fn has_backend(&self) -> bool {
        ["backend", "cloud ", "\"cloud\""].iter().any(|word| self.block_mentions("terraform", word))
    }

    pub(super) fn locals_with(&self, name: &str, tofu: bool) -> Result<Option<Arc<Block>>, String> {
        let index = || {
            let mut locals = Locals::default();
            for block in self.blocks("locals", tofu)? {
                locals.extend(block.body().entries.iter().map(|entry| (entry.name.clone(), Arc::clone(&block))));
            }
            Ok(locals)
        };
        Ok(self.locals[usize::from(tofu)].get_or_init(index).as_ref().map_err(String::clone)?.get(name).cloned())
    }

    pub(super) fn blocks(&self, key: &str, tofu: bool) -> Result<Vec<Arc<Block>>, String> {
        if let Some((_, problem)) = self.broken.iter().find(|(file, _)| file.is_read_by(tofu)) {
            return Err(problem.clone());
        }
        let read = self.blocks.get(key).into_iter().flatten().filter(|block| block.file.is_read_by(tofu));
        let mut blocks: Vec<_> = read.cloned().collect();
        blocks.iter().try_for_each(|block| block.parse().map(drop))?;
        blocks.sort_by_key(|block| block.file.is_override);
        Ok(blocks)
    }
}

/// In Terraform's JSON syntax, any object may be written as a list of objects.
fn objects(json: &str) -> impl Iterator<Item = &str> {
    raw_json::items(json).chain([json]).filter(|json| json.starts_with('{'))
}
