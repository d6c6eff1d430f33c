//! Terraform and OpenTofu: plans with the source that they were made from, and source alone.

mod address;
mod declaration;
mod evaluate;
mod fix;
mod locate;
mod mistakes;
mod plan;
mod source;
mod stack;
mod unconverted;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use mistakes::Mistake;
use plan::held::{self, Held};
use plan::{Plan, PlanFault};
use source::{Modules, Source};
use stack::Roots;
use unconverted::Unconverted;

use crate::inputs::reader::{Asked, File, Opinion, Origin, Reader, Reading, broken};
use crate::inputs::text::Text;
use crate::inputs::text::change::Resolution;
use crate::model::input::{Entry, Parsed, Ticket, Verdict};
use crate::model::{Report, files};

struct Terraform<'a> {
    run: Reading<'a>,
    unconverted: Unconverted,
    roots: Roots,
    offers: fix::Offers,
}

pub fn reader<'a>(run: &Reading<'a>) -> Box<dyn Reader + 'a> {
    Box::new(Terraform {
        run: *run,
        unconverted: Unconverted::default(),
        roots: Roots::default(),
        offers: fix::Offers::default(),
    })
}

/// The root module that a plan in this file was made from.
fn root_of(file: &File) -> Option<&Path> {
    match file.origin {
        Origin::Disk => file.source.as_deref().or(Some(files::directory_of(&file.path))),
        _ => file.source.as_deref(),
    }
}

impl Terraform<'_> {
    /// However often it is asked, each module is read once.
    fn source_of(&self, file: &File) -> impl Fn() -> Source {
        let modules = Modules::default();
        move || Source::new(root_of(file), self.run.config.terraform_data_dir.as_deref(), modules.clone())
    }

    fn verdict(&self, file: &File, plan: Result<Plan, PlanFault>) -> Verdict {
        self.unconverted.add_plan(file);
        // A plan of nothing says nothing about the source beside it.
        let is_empty = plan.as_ref().is_ok_and(|plan| plan.types().next().is_none());
        if !is_empty && let Some(root) = root_of(file) {
            self.roots.add_plan(root);
        }
        match plan {
            Ok(plan) => Verdict::Input(Arc::new(plan)),
            Err(fault) => broken(fault),
        }
    }

    /// State and mocks are input only for policies that read whole documents.
    fn as_document(&self, file: &File, text: &Arc<Text>, may_be_real_plan: bool) -> Option<Opinion> {
        let is_list_for_query = file.origin == Origin::Query && text.trim_start().starts_with('[');
        if !self.run.wanted.documents || self.run.are_dumps || file.asked == Asked::Unlikely || is_list_for_query {
            return None;
        }
        let wanted = self.run.wanted;
        let hides_resources = may_be_real_plan && !wanted.only_documents && mistakes::names_wanted_type(text, wanted);
        Some(Opinion::Certain(Verdict::Input(Arc::new(Held::read(text, hides_resources)?))))
    }
}

impl Reader for Terraform<'_> {
    fn opens(&self, path: &Path) -> bool {
        files::has_extension(path, &["json"]) || mistakes::is_named_like_a_saved_plan(path) || Roots::opens(path)
    }

    fn gathers(&self, file: &File) -> bool {
        Roots::gathers(file)
    }

    fn survey(&mut self, files: &[&File]) {
        if !self.run.has_locks {
            self.roots.leave_out(files);
        }
    }

    fn read_in_passing(&self, file: &File) -> Option<Verdict> {
        if self.run.wanted.documents {
            return None;
        }
        let plan = Plan::read_abridged(&file.path, self.run.wanted, &self.source_of(file), &self.offers)?;
        Some(self.verdict(file, Ok(plan)))
    }

    fn read(&self, file: &File, text: &Arc<Text>) -> Opinion {
        if file.origin == Origin::Admission {
            return Opinion::None;
        }
        let source = self.source_of(file);
        let mut plan = Plan::read(text, &source, &self.offers);
        if plan.is_none() && self.run.wanted.documents {
            plan = held::plan_in_envelope(text).and_then(|part| Plan::read_part(text, part, &source, &self.offers));
        }
        if let Some(plan) = plan {
            if matches!(plan, Err(PlanFault::Shape(_) | PlanFault::NoVersion))
                && held::is_trimmed(text)
                && let Some(opinion) = self.as_document(file, text, true)
            {
                return opinion;
            }
            return Opinion::Certain(self.verdict(file, plan));
        }
        if self.roots.add(file, text) {
            return Opinion::Certain(Verdict::Unrelated(None));
        }
        let mistake = mistakes::find(file, text, self.run.wanted);
        if matches!(mistake, None | Some(Mistake::State | Mistake::Wrapped { .. } | Mistake::Misnamed))
            && let Some(opinion) = self.as_document(file, text, matches!(mistake, Some(Mistake::Wrapped { .. })))
        {
            return opinion;
        }
        let Some(mistake) = mistake else { return Opinion::None };
        Opinion::Guess(match mistake {
            _ if file.asked == Asked::ByName || mistakes::is_named_like_plan_json(&file.path) => broken(mistake),
            Mistake::Binary(_) | Mistake::AsText if mistakes::is_named_like_a_saved_plan(&file.path) => {
                self.unconverted.add_saved(file, mistake);
                Verdict::Unrelated(None)
            }
            Mistake::Source | Mistake::AsText => return Opinion::None,
            Mistake::State | Mistake::Wrapped { is_wanted: false } => Verdict::Unrelated(Some(mistake.into())),
            _ => broken(mistake),
        })
    }

    fn conclude(&self) -> Vec<Entry> {
        let mut entries = self.unconverted.verdicts();
        entries.extend(self.roots.stacks(&self.run, &self.offers));
        entries
    }

    fn fix(&self, standing: &FxHashMap<Ticket, usize>, report: &Report, resolution: &mut Resolution) {
        self.offers.resolve(standing, report, resolution);
    }
}
