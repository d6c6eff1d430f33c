//! JSON that holds plans or state, and is no plan itself: the output of `terraform show -json` for a state, and
//! the mocks that policies are tested on. Only policies that read whole documents are given it.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::marks::Marks;
use super::mask::PlanMask;
use super::skim::{Change, ResourceChange, Skim};
use crate::inputs::terraform::mistakes::{Mistake, is_state_file};
use crate::inputs::text::secrets::{CHANGED_PLACEHOLDER, PLACEHOLDER, QUOTED_PLACEHOLDER, Secrets};
use crate::inputs::text::{Span, Text, mentions, raw_json, span_of, splice};
use crate::model::input::{Offer, Parsed, Place, Reach, Remarks, Spot, Subject, View};
use crate::model::{Cause, wit};

const SECTIONS: [&str; 5] = ["resource_changes", "resource_drift", "output_changes", "planned_values", "prior_state"];
const MAX_DEPTH: usize = 16;

pub struct Held {
    text: Arc<Text>,
    /// Each document, masked. As in conftest, each item of a top-level list is one.
    masked: Vec<String>,
    /// It holds resources that other policies check, which only a plan gives them.
    hides_resources: bool,
}

impl Held {
    /// `None` unless `text` is one JSON value that holds a plan, a state, or a part of one.
    pub fn read(text: &Arc<Text>, hides_resources: bool) -> Option<Self> {
        let json = text.trim();
        if !json.starts_with(['{', '[']) || !may_hold_one(json) && !mentions(json, "sensitive") || is_state_file(json) {
            return None;
        }
        let (documents, mut masked, mut holds_one) = (documents(json), Vec::new(), false);
        if documents.iter().any(|document| raw_json::field(document, "apiVersion").is_some()) {
            return None;
        }
        let mut secrets = Secrets::default();
        for document in documents {
            let mut masking = Masking { document, edits: Vec::new(), holds_one: false, secrets: &mut secrets };
            masking.search(document, MAX_DEPTH);
            holds_one |= masking.holds_one;
            let sections_masked = splice(document, masking.edits);
            let all_masked = hide_what_is_marked(&sections_masked, &mut secrets);
            holds_one |= all_masked != sections_masked;
            masked.push(all_masked);
        }
        let masked = masked.iter().map(|document| secrets.scrub(document).into()).collect();
        holds_one.then(|| Self { text: Arc::clone(text), masked, hides_resources })
    }
}

/// Where the plan is in what HCP Terraform or Scalr gives a policy: one plan, beside facts about the run.
pub fn plan_in_envelope(text: &str) -> Option<Span> {
    if !mentions(text, "\"format_version\"") {
        return None;
    }
    let (plans, others): (Vec<_>, Vec<_>) =
        raw_json::entries(text.trim()).partition(|(key, _)| ["\"plan\"", "\"tfplan\""].contains(key));
    let is_plain = |(key, value): &(&str, &str)| {
        *key != "\"apiVersion\"" && !is_section(key, value) && !may_hold_one(value) && Marks::found_in(value).is_empty()
    };
    let holds_another =
        |plan| raw_json::entries(plan).any(|(key, value)| !is_section(key, value) && may_hold_one(value));
    match plans[..] {
        [(_, plan)] if others.iter().all(is_plain) && !holds_another(plan) => Some(span_of(text, plan)),
        _ => None,
    }
}

/// Whether all that keeps `json` from being a plan is that keys were left out.
pub fn is_trimmed(json: &str) -> bool {
    let json = json.trim();
    raw_json::entries(json).next().is_some() && skim(json).is_some() && raw_json::field(json, "errored") != Some("true")
}

/// For what stands outside the sections that are known, such as a change by itself or a Secret.
fn hide_what_is_marked(json: &str, secrets: &mut Secrets) -> String {
    let mut edits = Vec::new();
    Marks::found_in(json).visit(json, &mut |value| {
        if !raw_json::string(value).is_some_and(|text| text == PLACEHOLDER || text == CHANGED_PLACEHOLDER) {
            secrets.learn(value);
            edits.push((span_of(json, value), QUOTED_PLACEHOLDER));
        }
    });
    splice(json, edits)
}

fn documents(json: &str) -> Vec<&str> {
    if json.starts_with('[') { raw_json::items(json).collect() } else { vec![json] }
}

fn may_hold_one(json: &str) -> bool {
    let mut keys = SECTIONS.into_iter().chain(["root_module", "provider_config", "outputs"]);
    keys.any(|key| mentions(json, &format!("\"{key}\"")))
}

/// What has been found in one document, with the text that takes its place.
struct Masking<'a, 's> {
    document: &'a str,
    edits: Vec<(Span, String)>,
    holds_one: bool,
    secrets: &'s mut Secrets,
}

impl<'a> Masking<'a, '_> {
    /// Masks each outermost object that has a section of a plan or of a state.
    fn search(&mut self, json: &'a str, levels: usize) {
        if !json.starts_with(['{', '[']) || !may_hold_one(json) {
            return;
        }
        let entries: Vec<_> = raw_json::entries(json).collect();
        if entries.iter().any(|(key, value)| is_section(key, value)) {
            self.holds_one = true;
            return self.plan(json);
        }
        if levels == 0 {
            return self.hide(json);
        }
        for child in entries.into_iter().map(|(_, value)| value).chain(raw_json::items(json)) {
            self.search(child, levels - 1);
        }
    }

    fn hide(&mut self, json: &'a str) {
        self.secrets.learn(json);
        self.edits.push((span_of(self.document, json), QUOTED_PLACEHOLDER.into()));
    }

    /// A plan that cannot be read may hold any secret, so all of it is hidden.
    fn plan(&mut self, json: &'a str) {
        let Some(plan) = skim(json) else { return self.hide(json) };
        let mask = PlanMask::new(&plan);
        let Ok(masked) = mask.document(json, &plan) else { return self.hide(json) };
        self.edits.push((span_of(self.document, json), masked));
        self.secrets.absorb(mask.secrets);
    }
}

fn is_section(key: &str, value: &str) -> bool {
    let has = |keys: [&str; 2]| keys.iter().any(|key| raw_json::field(value, key).is_some());
    match &*raw_json::string(key).unwrap_or_default() {
        "values" => has(["root_module", "outputs"]),
        "configuration" => has(["root_module", "provider_config"]),
        key => SECTIONS.contains(&key) && value.starts_with(['{', '[']),
    }
}

/// A mock may leave out any key of a change.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct TrimmedChange<'a> {
    address: String,
    change: Change<'a>,
}

/// The sections that masking needs. `None` if one has another shape, or occurs twice.
fn skim(json: &str) -> Option<Skim<'_>> {
    let (mut plan, mut seen) = (Skim::default(), FxHashSet::default());
    for (key, section) in raw_json::entries(json).filter(|(_, section)| *section != "null") {
        let key = raw_json::string(key)?;
        match &*key {
            "resource_changes" => plan.resource_changes = changes(section)?,
            "resource_drift" => plan.resource_drift = changes(section)?,
            "deferred_changes" => plan.deferred_changes = raw_json::skim(section).ok()?,
            "output_changes" => plan.output_changes = raw_json::skim(section).ok()?,
            "planned_values" | "values" => plan.planned_values = raw_json::skim(section).ok()?,
            "prior_state" => plan.prior_state = raw_json::skim(section).ok()?,
            "configuration" => plan.configuration = raw_json::skim(section).ok()?,
            "variables" => plan.variables = raw_json::skim(section).ok()?,
            // Another plan within this one would not be masked.
            _ if section.starts_with(['{', '[']) && may_hold_one(section) => return None,
            _ => {}
        }
        if !seen.insert(if key == "values" { "planned_values".into() } else { key }) {
            return None;
        }
    }
    Some(plan)
}

fn changes(json: &str) -> Option<Vec<ResourceChange<'_>>> {
    let whole =
        |TrimmedChange { address, change }| ResourceChange { address: address.into(), change, ..Default::default() };
    Some(raw_json::skim::<Vec<_>>(json).ok()?.into_iter().map(whole).collect())
}

impl Parsed for Held {
    fn size(&self) -> usize {
        self.text.len()
    }

    fn reach(&self) -> Reach {
        Reach::WholeChange
    }

    fn types(&self) -> Box<dyn Iterator<Item = (u32, &str)> + '_> {
        Box::new(std::iter::empty())
    }

    fn type_of(&self, _: u32) -> Option<&str> {
        None
    }

    fn address(&self, _: u32) -> Option<&str> {
        None
    }

    fn resource(&self, _: u32, _: View) -> Result<wit::Resource, Cause> {
        Err("a document has no resources".into())
    }

    fn documents(&self, view: View) -> Result<Vec<wit::Document>, Cause> {
        let all = match view {
            View::Unmasked => documents(self.text.trim()).into_iter().map(String::from).collect(),
            _ => self.masked.clone(),
        };
        Ok((0..).zip(all).map(|(id, json)| wit::Document { id, json, first_resource: 0, resource_count: 0 }).collect())
    }

    fn subject_of(&self, document: u32) -> Option<Subject> {
        ((document as usize) < self.masked.len()).then_some(Subject { resource: None, document: Some(document) })
    }

    fn hides_from(&self, view: View, _: &[u32]) -> bool {
        view == View::Unmasked && documents(self.text.trim()) != self.masked
    }

    fn locate(&self, spots: &[Spot]) -> Vec<Place> {
        spots.iter().map(|_| Place::default()).collect()
    }

    fn remarks(&self, _: &[u32]) -> Remarks {
        let unchecked = self.hides_resources.then(|| Mistake::Wrapped { is_wanted: true }.into());
        Remarks { errors: unchecked.into_iter().collect(), ..Remarks::default() }
    }

    fn offer_edits(&self, _: &[Offer], _: &[u32]) {}
}
