//! What a bundle holds, and its manifest.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Files, MANIFEST, data, digest};
use crate::config::{is_reference, parse_toml};
use crate::inputs::text::Text;
use crate::model::files::{self, has_extension};
use crate::model::{Error, Level, wit};

const FORMAT: u32 = 1;
/// How WebAssembly that is not a component starts.
const CORE_MODULE: &[u8] = b"\0asm\x01\0\0\0";
/// The manifest of an OPA bundle.
pub const OPA_MANIFEST: &str = ".manifest";

/// `poolguard-bundle.toml`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of the bundle format.
    pub format: u32,
    /// What findings call the bundle.
    pub name: String,
    /// The bundle's own version.
    pub version: String,
    /// The Rego packages whose rules run.
    #[serde(default)]
    pub namespaces: Vec<String>,
    /// The ids of rules that users cannot silence.
    #[serde(default)]
    pub locked: Vec<String>,
    /// Default severities, by rule id.
    #[serde(default)]
    pub rules: BTreeMap<String, Level>,
    /// Default settings, by policy name.
    #[serde(default)]
    pub settings: BTreeMap<String, Map<String, Value>>,
}

impl Manifest {
    fn parse(text: &Text) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let fault = |message| Err(Error::config(files::display(&text.path), message));
        let Versioned { format } = parse_toml(text)?;
        if format != FORMAT {
            return fault(format!(
                "the bundle has format {format}, and this poolguard reads {FORMAT}; upgrade poolguard"
            ));
        }
        let manifest: Self = parse_toml(text)?;
        match manifest.locked.iter().find(|id| manifest.rules.get(*id) == Some(&Level::Off)) {
            Some(id) => fault(format!("`{id}` is both locked and off")),
            None => Ok(manifest),
        }
    }
}

/// A policy's files, in memory. A lone file or a plain directory is a bundle with no manifest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bundle {
    /// Its path or reference.
    pub origin: String,
    /// Its `poolguard-bundle.toml`.
    pub manifest: Option<Manifest>,
    /// The digest of its archive or file.
    pub digest: Option<String>,
    /// The id of the key that its signature names.
    pub signed_by: Option<String>,
    /// Whether the signature was checked against a configured key.
    pub is_verified: bool,
    pub(super) files: Files,
    /// What stands before a file's path in messages.
    pub(super) prefix: String,
    /// It is no unit: neither an archive, nor a directory with a manifest.
    pub(super) is_loose: bool,
    /// The data of the loose directories that it unites.
    pub(super) united_data: Map<String, Value>,
}

impl Bundle {
    fn bare(origin: String, prefix: String, files: Files) -> Self {
        let (digest, signed_by, united_data) = (None, None, Map::new());
        Self {
            origin,
            manifest: None,
            digest,
            signed_by,
            is_verified: false,
            files,
            prefix,
            is_loose: true,
            united_data,
        }
    }

    pub(super) fn of_one_file(origin: String, is_rego: bool, bytes: Vec<u8>) -> Self {
        let extension = if is_rego { "rego" } else { "wasm" };
        let name = if has_extension(Path::new(&origin), &[extension]) {
            origin.clone()
        } else {
            format!("{origin}.{extension}")
        };
        let is_loose = !is_reference(&origin);
        Self { is_loose, ..Self::bare(origin, String::new(), [(name, bytes)].into()) }
    }

    pub(super) fn new(origin: String, directory: Option<&Path>, files: Files) -> Result<Self, Error> {
        let prefix = if origin == "." { String::new() } else { format!("{origin}/") };
        if let Some(inner) = files.keys().find_map(|path| path.strip_suffix(MANIFEST)?.strip_suffix('/')) {
            let remedy = "a manifest counts only at the top, so load or pack that folder by itself";
            return Err(Error::bundle(origin, format!("it holds another bundle in `{inner}`; {remedy}")));
        }
        let text = files.get(MANIFEST).map(|bytes| Text::new(Path::new(&format!("{prefix}{MANIFEST}")), bytes.clone()));
        let manifest = text.as_ref().map(Manifest::parse).transpose()?;
        let is_opa = manifest.is_none() && (directory.is_none() || files.contains_key(OPA_MANIFEST));
        // OPA takes the rules that it compiles out of the Rego, so what is left would pass.
        if is_opa && files.get("policy.wasm").is_some_and(|bytes| bytes.starts_with(CORE_MODULE)) {
            let remedy = "build it as Rego, with `opa build` and no `-t wasm`";
            return Err(Error::bundle(origin, format!("its `policy.wasm` is one that only OPA can run; {remedy}")));
        }
        let has_policy = files.keys().any(|path| is_rego(path) || is_component(path));
        if !has_policy
            && manifest.as_ref().is_none_or(|manifest| manifest.locked.is_empty() && manifest.rules.is_empty())
        {
            let remedy = "it holds no `.wasm` or `.rego` file; `poolguard build` makes one from Rust or JavaScript";
            return Err(Error::policy(origin, format!("no rule would run: {remedy}")));
        }
        Ok(Self { is_loose: manifest.is_none() && !is_opa, manifest, ..Self::bare(origin, prefix, files) })
    }

    pub(super) fn unite(loose: Vec<Self>) -> Result<Option<Self>, Error> {
        let mut origins: Vec<_> = loose.iter().map(|bundle| bundle.origin.as_str()).collect();
        origins.dedup();
        let mut united = Self::bare(origins.join(", "), String::new(), Files::new());
        for bundle in loose {
            data::merge(&mut united.united_data, bundle.data()?);
            for (path, bytes) in bundle.files.into_iter().filter(|(path, _)| is_rego(path) || is_component(path)) {
                if !is_component(&path) || !united.files.values().any(|known| *known == bytes) {
                    united.files.insert(format!("{}{path}", bundle.prefix), bytes);
                }
            }
        }
        Ok((!united.files.is_empty()).then_some(united))
    }

    /// The path, size and digest of each file.
    pub fn listing(&self) -> impl Iterator<Item = (&str, usize, String)> {
        self.files.iter().map(|(path, bytes)| (path.as_str(), bytes.len(), digest(bytes)))
    }

    pub(super) fn label(&self) -> Option<String> {
        let named = self.manifest.as_ref().map(|manifest| format!("{}@{}", manifest.name, manifest.version));
        named.or_else(|| (!self.is_loose).then(|| self.origin.clone()))
    }

    pub(super) fn components(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.files
            .iter()
            .filter(|(path, _)| is_component(path))
            .map(|(path, bytes)| (format!("{}{path}", self.prefix), &bytes[..]))
    }

    fn texts(&self, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = (&String, Text)> {
        let wanted = self.files.iter().filter(move |(path, _)| is_wanted(path));
        wanted.map(|(path, bytes)| (path, Text::new(Path::new(&format!("{}{path}", self.prefix)), bytes.clone())))
    }

    pub(super) fn rego_files(&self) -> Vec<wit::File> {
        let file = |(_, text): (_, Text)| wit::File {
            path: text.path.to_string_lossy().into(),
            text: text.replace("\r\n", "\n"),
        };
        self.texts(is_rego).map(file).collect()
    }

    /// Its data as components get it.
    pub(super) fn data_files(&self) -> Result<Vec<wit::File>, Error> {
        self.texts(is_data)
            .map(|(path, text)| Ok(wit::File { path: path.clone(), text: data::parse(&text)?.to_string() }))
            .collect()
    }

    /// Its data as Rego gets it.
    pub(super) fn data(&self) -> Result<Map<String, Value>, Error> {
        let mut all = self.united_data.clone();
        self.texts(is_data).try_for_each(|(path, text)| data::mount(&mut all, Path::new(path), &text))?;
        Ok(all)
    }
}

fn is_rego(path: &str) -> bool {
    has_extension(Path::new(path), &["rego"])
}

fn is_component(path: &str) -> bool {
    has_extension(Path::new(path), &["wasm"])
}

fn is_data(path: &str) -> bool {
    matches!(path.rsplit('/').next(), Some("data.json" | "data.yaml" | "data.yml"))
}

/// Whether a file of a directory or an archive belongs to the bundle.
pub fn is_part(path: &str) -> bool {
    is_rego(path) || is_component(path) || is_data(path) || path == OPA_MANIFEST || Path::new(path).ends_with(MANIFEST)
}
