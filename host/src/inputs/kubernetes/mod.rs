//! Kubernetes manifests and dumps, and any other JSON or YAML that a policy wants whole.

pub mod admission;
mod documents;
mod dump;
mod fix;
mod kustomize;
mod locate;
mod manifests;
mod mask;
mod misspelt;
mod render;
mod rewrite;
mod unparsed;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use documents::{Documents, Flaw, Purpose};
use manifests::Manifests;
use render::Renderings;
use unparsed::Unrendered;

use crate::inputs::reader::{Asked, File, Opinion, Origin, Reader, Reading, broken};
use crate::inputs::text::change::Resolution;
use crate::inputs::text::tree::{Syntax, SyntaxError};
use crate::inputs::text::{Text, lock, mentions, raw_json};
use crate::model::cluster::Cluster;
use crate::model::input::{Entry, Ticket, Verdict};
use crate::model::{Cause, Report, files};

const YAML: [&str; 2] = ["yaml", "yml"];

struct Kubernetes<'a> {
    run: Reading<'a>,
    renderings: Renderings,
    /// The files that kustomizations apply as patches.
    patches: FxHashSet<PathBuf>,
    offers: fix::Offers,
    /// The nodes, pods and budgets of each dump, with its name.
    facts: Mutex<Vec<(String, dump::Found)>>,
}

pub fn reader<'a>(run: &Reading<'a>) -> Box<dyn Reader + 'a> {
    Box::new(Kubernetes {
        run: *run,
        renderings: Renderings::default(),
        patches: FxHashSet::default(),
        offers: fix::Offers::default(),
        facts: Mutex::default(),
    })
}

impl Reader for Kubernetes<'_> {
    fn opens(&self, path: &Path) -> bool {
        files::has_extension(path, &["json", "yaml", "yml"])
            || unparsed::is_named_like_a_template(path)
            || kustomize::is_kustomization(path)
    }

    fn gathers(&self, file: &File) -> bool {
        self.renderings.covers(file)
    }

    fn survey(&mut self, files: &[&File]) {
        self.renderings = Renderings::make(files, &self.run, &self.offers);
        self.patches = kustomize::patches_near(files);
    }

    fn read(&self, file: &File, text: &Arc<Text>) -> Opinion {
        if let Some(verdict) = self.renderings.verdict(file, text, &self.run) {
            return Opinion::Certain(verdict);
        }
        if file.asked != Asked::ByName {
            let is_patch = !self.patches.is_empty() && self.patches.contains(&files::tidy(&file.path));
            if is_patch && !unparsed::may_hold_wanted_type(text, self.run.wanted) {
                return Opinion::Certain(Verdict::Unrelated(None));
            }
            if is_patch || kustomize::patches_wanted_type(text, self.run.wanted) {
                return Opinion::Certain(Unrendered::Patch.verdict(text));
            }
            // Most files of a repository are neither, and need no parsing. An escape could spell the key.
            if !self.run.wanted.documents
                && !mentions(text, "apiVersion")
                && !mentions(text, "kind")
                && !text.contains('\\')
            {
                return Opinion::None;
            }
        }
        // The earlier object of a request is that object's alone, and says nothing of the cluster.
        let is_dump = self.run.are_dumps && file.origin != Origin::Admission;
        let purpose = if is_dump { Purpose::Dump } else { Purpose::Manifests };
        match Documents::read(text, syntax_of(file, text), self.run.wanted, purpose) {
            Ok(documents) => self.judge(file, text, documents),
            Err(error) => self.judge_unparsed(file, text, error),
        }
    }

    fn conclude(&self) -> Vec<Entry> {
        self.renderings.take_entries()
    }

    fn cluster(&self, dumps: &[&str]) -> Result<Option<Arc<dyn Cluster>>, Cause> {
        let mut read = std::mem::take(&mut *lock(&self.facts));
        read.retain(|(name, _)| dumps.contains(&name.as_str()));
        read.sort_by_key(|(name, _)| dumps.iter().rposition(|dump| dump == name));
        let mut all = dump::Found::default();
        for (_, facts) in read {
            all.append(facts);
        }
        Ok(all.into_cluster()?)
    }

    fn fix(&self, standing: &FxHashMap<Ticket, usize>, _: &Report, resolution: &mut Resolution) {
        self.offers.resolve(standing, resolution);
    }
}

fn syntax_of(file: &File, text: &str) -> Syntax {
    let opens_like_json = text.trim_start().starts_with(['{', '[']);
    let is_json = if file.has_extension(&YAML) {
        opens_like_json && raw_json::values(text).all(|value| value.is_ok())
    } else {
        opens_like_json || file.has_extension(&["json"])
    };
    if is_json { Syntax::Json } else { Syntax::Yaml }
}

impl Kubernetes<'_> {
    fn judge(&self, file: &File, text: &Arc<Text>, mut documents: Documents) -> Opinion {
        if documents.count == 0 {
            return if file.asked == Asked::ByName {
                Opinion::Guess(broken(SyntaxError::Empty))
            } else {
                Opinion::None
            };
        }
        if file.origin == Origin::Query && (documents.count > 1 || text.trim_start().starts_with('[')) {
            return Opinion::Certain(broken(Flaw::SeveralForQuery));
        }
        let is_all_manifests = documents.first_other.is_none();
        let flaw = self.flaw(file, text, &mut documents);
        let is_template = unparsed::is_named_like_a_template(&file.path);
        let is_read_whole = self.run.wanted.documents && documents.holds_collection && !is_template;
        if documents.objects.is_empty() && !is_all_manifests && !is_read_whole {
            return match flaw {
                _ if is_template && unparsed::names_wanted_type(text, self.run.wanted) => {
                    Opinion::Guess(Unrendered::of(file).verdict(text))
                }
                None | Some(Flaw::NoManifest { .. }) => Opinion::None,
                Some(flaw) => Opinion::Guess(broken(flaw)),
            };
        }
        if self.run.wanted.documents && !matches!(file.origin, Origin::Query | Origin::Rendered) {
            documents.add_empty_ones(text);
        }
        if self.run.has_locks {
            documents.count_only_stamped_as_live();
        }
        if self.run.are_dumps {
            lock(&self.facts).push((file.name(), std::mem::take(&mut documents.facts)));
        }
        // No finding points into a dump, so its text is freed before any policy runs.
        let text = if self.run.are_dumps { &Arc::new(Text::new(&file.path, Vec::new())) } else { text };
        let input = Verdict::Input(Arc::new(Manifests::new(file, text, documents, flaw, &self.offers)));
        if is_all_manifests { Opinion::Certain(input) } else { Opinion::Guess(input) }
    }

    /// What keeps a document that was meant to be checked from being so.
    fn flaw(&self, file: &File, text: &Text, documents: &mut Documents) -> Option<Flaw> {
        for (span, flaw) in std::mem::take(&mut documents.flaws) {
            let is_of_dump = matches!(flaw, Flaw::Dump(_));
            if file.asked == Asked::ByName || is_of_dump || unparsed::names_wanted_type(&text[span], self.run.wanted) {
                return Some(flaw);
            }
        }
        if file.asked == Asked::ByName && !self.run.wanted.documents {
            return Some(Flaw::NoManifest { line: text.position(documents.first_other?).line });
        }
        None
    }

    fn judge_unparsed(&self, file: &File, text: &Text, error: SyntaxError) -> Opinion {
        if file.asked != Asked::ByName && !unparsed::may_hold_wanted_type(text, self.run.wanted) {
            // A policy that reads any document might have cared for this one.
            let is_of_interest = self.run.wanted.documents && !unparsed::is_named_like_a_template(&file.path);
            return if is_of_interest { Opinion::Guess(Verdict::Unrelated(Some(error.into()))) } else { Opinion::None };
        }
        let verdict =
            if unparsed::is_template(file, text) { Unrendered::of(file).verdict(text) } else { broken(error) };
        // Whatever its name, it is then no prose or program that only quotes a manifest.
        if file.asked == Asked::Unlikely && unparsed::opens_with_manifests(text, self.run.wanted) {
            return Opinion::Certain(verdict);
        }
        Opinion::Guess(verdict)
    }
}
