//! A root module's source and the modules that it calls, read as far as they are asked about.

mod agree;
mod body;
mod expression;
mod lower;
mod merged;
mod module;
mod scan;
mod template;
mod var_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

pub use agree::same_scalar;
pub use body::{Body, Entry};
pub use expression::{Access, Call, Expr, For, Item, Loop, Part, Written, exact_number, normalised};
pub use merged::Merged;
pub use module::{Block, Module, SourceFile, has_blocks, is_source_name};
pub use var_file::{VarFile, is_loaded_by_itself, is_var_file_name, loaded_by_themselves};

use crate::inputs::text::raw_json::JsonError;
use crate::inputs::text::{Text, lock};
use crate::model::files;

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ModulesJson {
    modules: Vec<Installed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Installed {
    key: String,
    source: String,
    dir: PathBuf,
}

type LazyModule = Arc<OnceLock<Option<Arc<Module>>>>;

/// The modules that have been read, by their real path and by each spelling of it. Root modules that call the same ones share this.
#[derive(Clone, Default)]
pub struct Modules(Arc<Mutex<FxHashMap<PathBuf, LazyModule>>>);

impl Modules {
    pub fn get(&self, directory: &Path) -> Option<Arc<Module>> {
        // Resolving a path takes a system call for each of its parts.
        if let Some(known) = lock(&self.0).get(directory).and_then(|lazy| lazy.get()) {
            return known.clone();
        }
        let real = directory.canonicalize().ok()?;
        let lazy = Arc::clone(lock(&self.0).entry(real.clone()).or_default());
        lock(&self.0).insert(directory.into(), Arc::clone(&lazy));
        lazy.get_or_init(|| Module::read(directory, real).map(Arc::new)).clone()
    }
}

pub struct Source {
    root: Option<PathBuf>,
    data_dir: PathBuf,
    is_tofu: bool,
    modules: Modules,
    root_module: OnceLock<Option<Arc<Module>>>,
    repository: OnceLock<Option<PathBuf>>,
    installed: OnceLock<BTreeMap<String, Installed>>,
    in_var_files: OnceLock<BTreeMap<Arc<str>, Item>>,
    /// By the names of the calls that lead to them.
    called: Mutex<FxHashMap<String, Option<Arc<Module>>>>,
    problems: Mutex<Vec<String>>,
}

/// Whether a module's `source` is a path, and nothing that is downloaded.
pub fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix)) || matches!(source, "." | "..")
}

/// The checkout that `directory` is in, as a real path.
pub fn checkout_of(directory: &Path) -> Option<PathBuf> {
    directory.canonicalize().ok()?.ancestors().find(|above| above.join(".git").exists()).map(PathBuf::from)
}

impl Source {
    pub fn new(root: Option<&Path>, data_dir: Option<&Path>, modules: Modules) -> Self {
        Self {
            root: root.map(PathBuf::from),
            data_dir: data_dir.unwrap_or(Path::new(".terraform")).into(),
            is_tofu: false,
            modules,
            root_module: OnceLock::new(),
            repository: OnceLock::new(),
            installed: OnceLock::new(),
            in_var_files: OnceLock::new(),
            called: Mutex::default(),
            problems: Mutex::default(),
        }
    }

    pub fn for_tofu(self, is_tofu: bool) -> Self {
        Self { is_tofu, ..self }
    }

    /// Where Terraform runs.
    pub fn directory(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// The real path below which the source may read files. Outside a checkout that is the working
    /// directory if it holds the root module, and otherwise the root module.
    pub fn repository(&self) -> Option<&Path> {
        let find = || {
            let root = self.root.as_ref()?.canonicalize().ok()?;
            let working = Path::new(".").canonicalize().ok().filter(|it| root.starts_with(it) && it.parent().is_some());
            checkout_of(&root).or(working).or(Some(root))
        };
        self.repository.get_or_init(find).as_deref()
    }

    pub fn root_module(&self) -> Option<Arc<Module>> {
        self.root_module.get_or_init(|| self.modules.get(self.root.as_ref()?)).clone()
    }

    /// What the variable files that Terraform loads by itself say about `name`. A plan may have been given another value.
    pub fn in_var_files(&self, name: &str) -> Option<&Item> {
        let read = || {
            let paths = self.root.iter().flat_map(|root| loaded_by_themselves(root));
            paths.filter_map(|path| VarFile::read(&path).ok()).flat_map(|file| file.values).collect()
        };
        self.in_var_files.get_or_init(read).get(name)
    }

    /// The module that `caller` calls: where `init` installed it, or at its local path.
    pub fn called_module(&self, caller: &Module, key: &str, source: &str) -> Option<Arc<Module>> {
        if let Some(known) = lock(&self.called).get(key) {
            return known.clone();
        }
        let root = self.root.as_ref()?;
        let installed = self.installed.get_or_init(|| self.read_modules_json(root)).get(key);
        let installed = installed.filter(|installed| !is_local(source) || installed.source == source);
        let mut module = installed.and_then(|installed| self.modules.get(&root.join(&installed.dir)));
        if module.is_none() && is_local(source) {
            module = self.modules.get(&caller.directory.join(source.replace('\\', "/")));
        }
        lock(&self.called).insert(key.into(), module.clone());
        module
    }

    fn read_modules_json(&self, root: &Path) -> BTreeMap<String, Installed> {
        let path = root.join(&self.data_dir).join("modules/modules.json");
        let Some(Ok(text)) = path.is_file().then(|| Text::read(&path)) else {
            return BTreeMap::new();
        };
        let listed: ModulesJson = serde_json::from_str(&text).unwrap_or_else(|error| {
            self.report(format!("{}: {}", files::display(&path), JsonError::from(error)));
            ModulesJson::default()
        });
        listed.modules.into_iter().map(|module| (module.key.clone(), module)).collect()
    }

    /// The block with this key, such as `resource.TYPE.NAME`, and its overrides.
    pub fn block(&self, module: &Module, key: &str) -> Option<Merged> {
        let layers = self.blocks(module, key)?;
        let declarations = layers.iter().filter(|block| !block.file.is_override).count();
        (declarations == 1).then(|| Merged { layers: layers.into() })
    }

    /// Like [`block`](Self::block), for a key that the module has. Terraform refuses one that is
    /// declared twice, or only overridden.
    pub fn declared(&self, module: &Module, key: &str) -> Option<Merged> {
        let block = self.block(module, key);
        if block.is_none()
            && let Some(last) = self.blocks(module, key)?.last()
        {
            self.report(format!("{}: this block is declared twice, or overrides nothing", last.place()));
        }
        block
    }

    /// The `locals` block that has the last word on `name`.
    pub fn locals_with(&self, module: &Module, name: &str) -> Option<Arc<Block>> {
        module.locals_with(name, self.is_tofu).map_err(|problem| self.report(problem)).ok()?
    }

    pub fn broken_files<'m>(
        &self,
        module: &'m Module,
    ) -> impl Iterator<Item = &'m (Arc<SourceFile>, String)> + use<'m> {
        let is_tofu = self.is_tofu;
        module.broken.iter().filter(move |(file, _)| file.is_read_by(is_tofu))
    }

    /// Every block with this key, override files last. A module with a broken file has none.
    pub fn blocks(&self, module: &Module, key: &str) -> Option<Vec<Arc<Block>>> {
        let blocks = module.blocks(key, self.is_tofu).map_err(|problem| self.report(problem)).ok()?;
        if blocks.is_empty() && !self.is_tofu {
            // What only a `.tofu` file declares shows that OpenTofu made the plan after all.
            return Some(module.blocks(key, true).unwrap_or_default());
        }
        Some(blocks)
    }

    fn report(&self, problem: String) {
        let mut problems = lock(&self.problems);
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    /// The files that were needed and could not be read.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = lock(&self.problems).clone();
        problems.sort();
        problems
    }

    /// The files of `module` that the plan's tool reads.
    pub fn files<'m>(&self, module: &'m Module) -> impl Iterator<Item = &'m Arc<SourceFile>> + use<'m> {
        let is_tofu = self.is_tofu;
        module.files.iter().filter(move |file| file.is_read_by(is_tofu))
    }
}
