//! Terraform source with no plan. A stack is a root module with one set of variable values.

mod compare;
mod document;
mod listed;
mod moves;
mod parsed;
mod partial;
mod roots;
mod walk;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use moves::Moves;
pub use roots::Roots;
use walk::{MISSING_MODULE, Resource, Walk};

use super::evaluate::{Evaluator, Given, Inputs, Limit, Scope};
use super::fix::Offers;
use super::source::{Modules, Source, VarFile, is_local, loaded_by_themselves};
use crate::inputs::reader::{Reading, Renderer, broken};
use crate::inputs::text::secrets::Secrets;
use crate::model::input::Verdict;
use crate::model::waiver::Comment;

pub struct Stack {
    name: String,
    evaluator: Evaluator,
    root: Arc<Scope>,
    moves: OnceLock<Moves>,
    /// A resource's id is its position here.
    resources: Vec<Resource>,
    partial: Vec<partial::PartialManifest>,
    secrets: Secrets,
    comments: Vec<Arc<Comment>>,
    errors: Vec<String>,
    size: usize,
    offers: Offers,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{place}: `{address}` was not checked: {limit}")]
    Limit { place: String, address: String, limit: Limit },
    #[error("{0}: modules call each other more than {MAX_CALLS} deep")]
    Calls(String),
    #[error("it has no Terraform source that can be read")]
    NoSource,
}

const MAX_CALLS: usize = 32;

/// What one stack is made of.
struct Recipe<'a> {
    name: String,
    root: &'a Path,
    /// Those that Terraform has to be told about. Later ones win.
    var_files: Vec<PathBuf>,
    /// Real paths of source files that are excluded.
    left_out: &'a BTreeSet<PathBuf>,
    installer: Option<Arc<Installer>>,
}

/// Installs the modules of one root, once for all its stacks.
struct Installer {
    renderer: Arc<dyn Renderer>,
    data_dir: OnceLock<Result<PathBuf, String>>,
}

impl Installer {
    fn new(renderer: Arc<dyn Renderer>) -> Self {
        Self { renderer, data_dir: OnceLock::new() }
    }

    fn install(&self, root: &Path) -> Result<PathBuf, String> {
        self.data_dir.get_or_init(|| self.renderer.modules(root).map_err(|cause| cause.to_string())).clone()
    }
}

impl Stack {
    fn read(recipe: Recipe, run: &Reading, modules: &Modules, offers: &Offers) -> Verdict {
        let read = |data_dir: Option<&Path>| Self::evaluate(&recipe, data_dir, run, modules, offers);
        let mut stack = read(run.config.terraform_data_dir.as_deref());
        if let Some(installer) = recipe.installer.as_ref().filter(|_| stack.as_ref().is_ok_and(Self::lacks_a_download))
        {
            stack = installer.install(recipe.root).and_then(|data_dir| {
                // The directory is gone by the time a message is read.
                let lasting = |message: &String| message.replace(&*data_dir.to_string_lossy(), ".terraform");
                let stack = read(Some(&data_dir)).map_err(|message| lasting(&message))?;
                Ok(Self { errors: stack.errors.iter().map(lasting).collect(), ..stack })
            });
        }
        stack.map_or_else(broken, |stack| Verdict::Input(Arc::new(stack)))
    }

    fn lacks_a_download(&self) -> bool {
        let calls = self.resources.iter().filter(|resource| resource.kind == MISSING_MODULE);
        calls.filter_map(|call| call.declaration.resource.as_ref()?.literal("source")).any(|source| !is_local(source))
    }

    fn evaluate(
        recipe: &Recipe,
        data_dir: Option<&Path>,
        run: &Reading,
        modules: &Modules,
        offers: &Offers,
    ) -> Result<Self, String> {
        // Only a team that uses OpenTofu has `.tofu` files.
        let source = Source::new(Some(recipe.root), data_dir, modules.clone()).for_tofu(true);
        let Some(module) = source.root_module() else { return Err(Fault::NoSource.to_string()) };
        let (mut inputs, mut comments, mut unreadable) = (Inputs::default(), Vec::new(), Vec::new());
        for path in loaded_by_themselves(recipe.root).iter().chain(&recipe.var_files) {
            match VarFile::read(path) {
                Ok(VarFile { file, values }) => {
                    comments.extend_from_slice(&file.waivers);
                    inputs
                        .given
                        .extend(values.into_iter().map(|(name, item)| (name.to_string(), Given::Written(item))));
                }
                Err(problem) if recipe.var_files.contains(path) => return Err(problem.to_string()),
                Err(problem) => unreadable.push(problem),
            }
        }
        let (evaluator, root) = (Evaluator::new(source, inputs), Scope::root(module));
        let mut walk = Walk::new(&evaluator, run.wanted, recipe.left_out);
        if let Err(fault) = walk.module(&root, false) {
            return Err(fault.to_string());
        }
        let Walk { mut resources, mut errors, files, .. } = walk;
        // Without those values, the defaults would stand in for them.
        if let Some(problem) = unreadable.pop().filter(|_| !resources.is_empty()) {
            return Err(problem.to_string());
        }
        // A document's resources must have ids in a row.
        resources.sort_by_key(|resource| resource.is_stand_in());
        let mut secrets = Secrets::default();
        if !resources.is_empty() {
            let variables = evaluator.sensitive_variables(&root);
            for value in resources.iter().map(|resource| &resource.values).chain(&variables) {
                document::learn(value, &mut secrets);
            }
        }
        errors.extend(evaluator.source.problems());
        comments.extend(files.iter().flat_map(|file| file.waivers.iter().cloned()));
        let size = resources.iter().map(|resource| resource.values.summary().weight * BYTES_PER_ITEM).sum();
        let (name, offers) = (recipe.name.clone(), offers.clone());
        let partial = partial::PartialManifest::among(&resources, run.wanted);
        Ok(Self {
            name,
            evaluator,
            root,
            moves: OnceLock::new(),
            resources,
            partial,
            secrets,
            comments,
            errors,
            size,
            offers,
        })
    }
}

/// About what an item of a value comes to as JSON.
const BYTES_PER_ITEM: usize = 64;
