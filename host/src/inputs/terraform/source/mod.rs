//! A plan's Terraform source, read as far as it is asked about.

mod agree;
mod body;
mod evaluate;
mod merged;
mod module;
pub mod scan;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use serde::Deserialize;

pub use agree::same_scalar;
pub use body::{Entry, steps_of};
pub use evaluate::{Evaluated, Evaluator, Scope};
pub use merged::Merged;
use module::SourceFile;
pub use module::{Block, Module};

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

pub struct Source {
    root: Option<PathBuf>,
    data_dir: PathBuf,
    is_tofu: bool,
    installed: OnceLock<BTreeMap<String, Installed>>,
    modules: Mutex<BTreeMap<PathBuf, LazyModule>>,
    problems: Mutex<Vec<String>>,
}

impl Source {
    pub fn new(root: Option<&Path>, data_dir: Option<&Path>) -> Self {
        Self {
            root: root.map(PathBuf::from),
            data_dir: data_dir.unwrap_or(Path::new(".terraform")).into(),
            is_tofu: false,
            installed: OnceLock::new(),
            modules: Mutex::default(),
            problems: Mutex::default(),
        }
    }

    pub fn for_tofu(self, is_tofu: bool) -> Self {
        Self { is_tofu, ..self }
    }

    pub fn root_module(&self) -> Option<Arc<Module>> {
        self.module(self.root.as_ref()?)
    }

    /// The module that `caller` calls: where `init` installed it, or at its local path.
    pub fn called_module(&self, caller: &Module, key: &str, source: &str, is_local: bool) -> Option<Arc<Module>> {
        let root = self.root.as_ref()?;
        let installed = self.installed.get_or_init(|| self.read_modules_json(root)).get(key);
        let installed = installed.filter(|installed| !is_local || installed.source == source);
        let local = || is_local.then(|| self.module(&caller.directory.join(source))).flatten();
        installed.and_then(|installed| self.module(&root.join(&installed.dir))).or_else(local)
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

    fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        let lazy = Arc::clone(lock(&self.modules).entry(files::tidy(directory)).or_default());
        lazy.get_or_init(|| Module::read(directory).map(Arc::new)).clone()
    }

    /// The block with this key, such as `resource.TYPE.NAME`, and its overrides.
    pub fn block(&self, module: &Module, key: &str) -> Option<Merged> {
        let layers = self.blocks(module, key)?;
        let declarations = layers.iter().filter(|block| !block.file.is_override).count();
        (declarations == 1).then(|| Merged::new(layers))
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
