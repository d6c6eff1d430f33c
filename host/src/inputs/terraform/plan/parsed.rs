//! A plan as the engine sees it. A resource's id is its position in `resource_changes`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Plan, PlanFault, undecided};
use crate::inputs::terraform::locate;
use crate::inputs::text::attribute;
use crate::model::input::{EditedAs, Offer, Parsed, Place, Question, Reach, Remarks, Spot, Subject, View};
use crate::model::waiver::Comment;
use crate::model::{Cause, wit};

impl Parsed for Plan {
    fn answer(&self, question: Question, id: u32, path: &str) -> wit::Answer {
        let answer = match question {
            Question::Set => self.is_set(id, path),
            Question::Ignored => self.is_ignored(id, path),
            Question::PlannedAsSet => self.is_planned_as_set(id, path),
        };
        match answer {
            Some(true) => wit::Answer::Yes,
            Some(false) => wit::Answer::No,
            None => wit::Answer::Unknown,
        }
    }

    fn size(&self) -> usize {
        self.size
    }

    fn reach(&self) -> Reach {
        Reach::WholeChange
    }

    fn types(&self) -> Box<dyn Iterator<Item = (u32, &str)> + '_> {
        let entries = (0..).zip(&self.skim().resource_changes);
        Box::new(entries.filter(|(_, entry)| entry.mode == "managed").map(|(id, entry)| (id, entry.kind.as_ref())))
    }

    fn type_of(&self, resource: u32) -> Option<&str> {
        Some(&self.entry(resource)?.kind)
    }

    fn address(&self, resource: u32) -> Option<&str> {
        Some(&self.entry(resource)?.address)
    }

    fn resource(&self, id: u32, view: View) -> Result<wit::Resource, Cause> {
        let entry = &self.skim().resource_changes[id as usize];
        let sides = |change| match self.mask.change(&entry.address, change, view) {
            Ok(sides) => Ok(sides.map(String::from)),
            Err(cause) => Err(PlanFault::Values(entry.address.to_string(), cause)),
        };
        let [before, after] = sides(&entry.change)?;
        let drift = self.drift_of(entry).map(sides).transpose()?;
        Ok(wit::Resource {
            id,
            address: entry.address.to_string(),
            type_: entry.kind.to_string(),
            api: entry.provider_name.to_string(),
            origin: wit::Origin::Plan,
            action: entry.action().ok_or_else(|| PlanFault::Actions(entry.address.to_string()))?,
            before,
            after,
            after_unknown: self.mask.unknowns(&entry.address, &entry.change, view),
            drift: drift.map(|[before, after]| wit::Drift { before, after }),
            replace_paths: entry
                .replace_paths()
                .iter()
                .map(|path| attribute::format(self.mask.visible(&entry.address, path, view)))
                .collect(),
            reason: entry.action_reason.as_deref().map(String::from),
            deposed: entry.deposed.is_some(),
            previous_address: entry.previous_address.as_deref().map(String::from),
            importing: entry.change.importing.0 != "null",
            remote_module: self.declaration(id).and_then(|declaration| declaration.remote_module.clone()),
        })
    }

    fn documents(&self, view: View) -> Result<Vec<wit::Document>, Cause> {
        let json = match view {
            View::Unmasked => self.text().to_string(),
            _ => self.mask.document(self.text(), self.skim())?,
        };
        let resource_count = self.skim().resource_changes.len() as u32;
        Ok(vec![wit::Document { id: 0, json, first_resource: 0, resource_count }])
    }

    fn subject_of(&self, document: u32) -> Option<Subject> {
        (document == 0).then(Subject::default)
    }

    fn hides_from(&self, view: View, resources: &[u32]) -> bool {
        if view == View::Unmasked {
            return self.mask.hides_anything;
        }
        let entries = resources.iter().filter_map(|id| self.entry(*id));
        entries.filter(|_| !self.mask.secrets.is_empty()).any(|entry| {
            let mut changes = [&entry.change].into_iter().chain(self.drift_of(entry));
            changes.any(|change| self.mask.has_copy(&entry.address, change))
        })
    }

    fn locate(&self, spots: &[Spot]) -> Vec<Place> {
        let place = |spot: &Spot| {
            let (id, path) = (spot.subject.resource?, attribute::parse(spot.path));
            let is_marked = self.mask.is_marked(&self.entry(id)?.address, &path);
            let may_quote = |text: &str| !is_marked && self.mask.secrets.allow_quoting(text);
            locate::in_source(&self.evaluator, self.declaration(id)?, &path, may_quote)
        };
        spots.iter().map(|spot| place(spot).unwrap_or_default()).collect()
    }

    fn edited_as(&self, resource: u32, path: &str, other: &str) -> EditedAs {
        self.declaration(resource).map(|found| found.edited_as(&self.evaluator, path, other)).unwrap_or_default()
    }

    fn remarks(&self, resources: &[u32]) -> Remarks {
        let disagrees = resources.iter().filter_map(|id| self.declaration(*id)).any(|found| found.disagrees);
        Remarks {
            comments: self.comments(resources),
            shows_no_change: false,
            notices: self.partial_notice().into_iter().collect(),
            errors: self.source().problems().into_iter().map(Into::into).collect(),
            sum_up_undecided: Some(if disagrees { undecided::with_other_source } else { undecided::with_no_source }),
        }
    }

    fn offer_edits(&self, offers: &[Offer], resources: &[u32]) {
        self.offers.add(self, offers, resources);
    }
}

impl Plan {
    /// The waivers in the files that declare these resources, and in the rest of the root module.
    fn comments(&self, resources: &[u32]) -> Vec<Arc<Comment>> {
        let declarations = resources.iter().filter_map(|id| self.declaration(*id));
        let blocks = declarations.flat_map(|declaration| declaration.editable().into_iter().chain(&declaration.calls));
        let mut files: Vec<_> = blocks.flat_map(|block| block.layers.iter()).map(|layer| &layer.file).collect();
        let root = if files.is_empty() { None } else { self.source().root_module() };
        files.extend(root.iter().flat_map(|root| self.source().files(root)));
        let mut seen = FxHashSet::default();
        files.retain(|file| seen.insert(Arc::as_ptr(file)));
        files.iter().flat_map(|file| file.waivers.iter().cloned()).collect()
    }

    /// Says so if the plan leaves resources out.
    fn partial_notice(&self) -> Option<String> {
        let deferred = &self.skim().deferred_changes;
        if let Some(first) = deferred.first() {
            let (count, address) = (deferred.len(), &first.resource_change.address);
            return Some(format!(
                "this plan is partial: {count} deferred change(s), such as `{address}`, were not checked"
            ));
        }
        if self.skim().complete == Some(false) {
            return Some("this plan is partial (made with `-target`?); what it leaves out was not checked".into());
        }
        None
    }
}
