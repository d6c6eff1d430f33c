//! Decides which kustomizations and charts to render, and which files their output stands for.

mod chart;
mod overlay;
mod package;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use package::Package;

use super::documents::{Documents, Purpose};
use super::manifests::Manifests;
use super::{fix, unparsed};
use crate::inputs::reader::{File, Origin, Reading, Renderer, broken};
use crate::inputs::text::tree::Syntax;
use crate::inputs::text::{Text, lock};
use crate::model::input::{Entry, Place, Scope, Spot, Verdict};
use crate::model::waiver::Comment;
use crate::model::{Cause, Location, files, parallel};

/// The files that rendered objects were made from.
pub trait Sources: Send + Sync {
    /// Moves each place from the rendered text to those files.
    fn relocate(&self, rendered: &Manifests, spots: &[Spot], places: &mut [Place]);

    fn comments(&self) -> Vec<Arc<Comment>>;

    /// The files that the output shows to be applied.
    fn applied(&self) -> Vec<PathBuf>;
}

#[derive(Debug, thiserror::Error)]
enum Unused {
    #[error("with its chart's default values, this template renders nothing")]
    Template,
}

#[derive(Default)]
pub struct Renderings {
    entries: Mutex<Vec<Entry>>,
    /// The files that a rendering stands for, and whether each is a template that gave nothing.
    covered: FxHashMap<PathBuf, bool>,
}

/// A package, and a file of the run that led to it.
struct Job<'a> {
    package: Package,
    file: File,
    renderer: &'a dyn Renderer,
}

impl Renderings {
    pub fn make(files: &[&File], run: &Reading, offers: &fix::Offers) -> Self {
        let jobs = jobs(files, run);
        if jobs.is_empty() {
            return Self::default();
        }
        let scopes: FxHashMap<_, _> = files.iter().map(|file| (files::tidy(&file.path), file.scope)).collect();
        let mut all = Self::default();
        for (job, rendered) in parallel::map(jobs, |job| {
            let rendered = job.render(run, offers);
            (job, rendered)
        }) {
            let sources = rendered.as_ref().ok().and_then(|rendered| rendered.sources.as_ref());
            let applied: Option<FxHashSet<_>> = sources.map(|sources| sources.applied().into_iter().collect());
            let resources: FxHashSet<_> = job.package.resources.iter().collect();
            for path in job.package.files() {
                let is_unused = resources.contains(path) && applied.as_ref().is_some_and(|it| !it.contains(path));
                // Such a file could still be applied in another way, and so escape a locked rule.
                let escapes_lock = run.has_locks && is_unused;
                let escapes_rules = job.file.scope == Scope::LockedRules && scopes.get(path) == Some(&Scope::AllRules);
                if !escapes_lock && !escapes_rules {
                    all.covered.insert(path.clone(), is_unused && job.package.is_chart());
                }
            }
            let verdict = rendered.map_or_else(broken, |rendered| Verdict::Input(Arc::new(rendered)));
            lock(&all.entries).push(job.file.entry(verdict));
        }
        all
    }

    /// The verdict on a file that a rendering stands for.
    pub fn verdict(&self, file: &File, text: &str, run: &Reading) -> Option<Verdict> {
        if self.covered.is_empty() || file.origin != Origin::Disk {
            return None;
        }
        let is_unused = *self.covered.get(&files::tidy(&file.path))?;
        let is_worth_a_word = is_unused && unparsed::names_wanted_type(text, run.wanted);
        Some(Verdict::Unrelated(is_worth_a_word.then(|| Unused::Template.into())))
    }

    pub fn covers(&self, file: &File) -> bool {
        !self.covered.is_empty() && self.covered.contains_key(&files::tidy(&file.path))
    }

    pub fn take_entries(&self) -> Vec<Entry> {
        std::mem::take(&mut *lock(&self.entries))
    }
}

/// The packages that hold files of the run, that no other one uses, and that a policy may care for.
fn jobs<'a>(files: &[&'a File], run: &Reading) -> Vec<Job<'a>> {
    let mut in_directory = FxHashMap::<&Path, Option<PathBuf>>::default();
    let mut members = BTreeMap::<PathBuf, Vec<&File>>::new();
    for file in files.iter().filter(|file| file.renderer.is_some() && file.origin == Origin::Disk) {
        let mut above = file.path.ancestors().skip(1);
        let nearest = above.find_map(|it| in_directory.entry(it).or_insert_with(|| package::file_in(it)).clone());
        if let Some(nearest) = nearest {
            members.entry(nearest).or_default().push(file);
        }
    }
    let excluded = run.config.exclusions();
    let jobs = parallel::map(members.into_iter().collect(), |(path, members)| {
        let package = Package::read(&path);
        let own: FxHashSet<_> = package.files().collect();
        let mut members: Vec<&'a File> =
            members.into_iter().filter(|it| own.contains(&files::tidy(&it.path))).collect();
        members.sort_by_key(|member| (files::tidy(&member.path) != path, member.scope != Scope::AllRules));
        let member = *members.first()?;
        let mut file = File { path, ..member.clone() };
        if member.is_in_directory && excluded.matches(&files::relative(&file.path, run.config.directory())) {
            file.scope = Scope::LockedRules;
        }
        let is_heeded = file.scope == Scope::AllRules || run.has_locks;
        let renderer = member.renderer.as_deref()?;
        (is_heeded && !package.is_part).then_some(Job { package, file, renderer })
    });
    let mut jobs: Vec<_> = jobs.into_iter().flatten().collect();
    let users = jobs.iter().filter(|job| job.file.scope == Scope::AllRules);
    let used: FxHashSet<_> =
        users.flat_map(|job| job.package.uses.iter().filter_map(|it| it.canonicalize().ok())).collect();
    jobs.retain(|job| !job.package.file.canonicalize().is_ok_and(|file| used.contains(&file)));
    parallel::map(jobs, |job| job.package.may_hold(run.wanted).then_some(job)).into_iter().flatten().collect()
}

impl Job<'_> {
    fn render(&self, run: &Reading, offers: &fix::Offers) -> Result<Manifests, Cause> {
        let Self { package, renderer, .. } = self;
        let directory = package.directory();
        let output = if package.is_chart() { renderer.chart(directory)? } else { renderer.kustomization(directory)? };
        let text = Arc::new(Text::new(&package.file, output));
        let mut documents = Documents::read(&text, Syntax::Yaml, run.wanted, Purpose::Manifests)
            .map_err(|error| format!("what it renders to cannot be read: {error}"))?;
        let flaws = std::mem::take(&mut documents.flaws).into_iter();
        let mut flaws = flaws.filter(|(span, _)| unparsed::names_wanted_type(&text[span.clone()], run.wanted));
        let file = File { origin: Origin::Rendered, ..self.file.clone() };
        let mut rendered = Manifests::new(&file, &text, documents, flaws.next().map(|(_, flaw)| flaw), offers);
        rendered.sources = Some(if package.is_chart() {
            Box::new(chart::Templates::of(package, &rendered))
        } else {
            Box::new(overlay::Layers::of(package, &rendered, &file, run.wanted))
        });
        Ok(rendered)
    }
}

/// For what no file of a package can be told to have written.
fn start_of(package_file: &Path) -> Location {
    Location { file: files::display(package_file), line: 1, column: 1, quote: None }
}
