//! Finds and masks everything that a plan calls sensitive.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::marks::{Marks, UNMARKED, WHOLE, may_mark};
use super::skim::{Change, ConfigModule, Skim};
use crate::inputs::terraform::address;
use crate::inputs::text::attribute::Step;
use crate::inputs::text::raw_json::{self, JsonError};
use crate::inputs::text::secrets::{QUOTED_PLACEHOLDER, Secrets};
use crate::inputs::text::{self as text, Span, span_of};
use crate::model::input::View;

const MAX_BLOCK_DEPTH: usize = 64;

pub struct PlanMask {
    /// By address. A value that is marked in any section is hidden in all of them.
    marks: FxHashMap<String, Marks>,
    pub secrets: Secrets,
    /// False only if the masked plan is the plan itself.
    pub hides_anything: bool,
}

impl PlanMask {
    pub fn new(plan: &Skim) -> Self {
        let mut marks = FxHashMap::<String, Marks>::default();
        let of_changes = plan.all_changes().flat_map(|entry| entry.change.masks().map(|mask| (&entry.address, mask)));
        let of_state = plan
            .state_resources()
            .filter_map(|resource| Some((&resource.address, resource.sensitive_values.marking()?)));
        for (address, mask) in of_changes.chain(of_state) {
            marks.entry(address.to_string()).or_default().add(mask);
        }
        // The provider does not mark the data of a Secret that is written as a manifest.
        for entry in plan.all_changes().filter(|entry| entry.kind == "kubernetes_manifest") {
            let found = [entry.change.before.0, entry.change.after.0].map(Marks::found_in);
            for found in found.iter().filter(|found| !found.is_empty()) {
                marks.entry(entry.address.to_string()).or_default().absorb(found);
            }
        }
        let mut mask = Self { marks, secrets: Secrets::default(), hides_anything: false };
        let (mut secrets, mut hides_anything) = (Secrets::default(), !mask.marks.is_empty());
        let mut learn = |json| {
            hides_anything = true;
            secrets.learn(json);
        };
        for entry in plan.all_changes() {
            for side in [entry.change.before.0, entry.change.after.0] {
                mask.of(&entry.address).visit(side, &mut learn);
            }
        }
        for change in plan.output_changes.values() {
            [change.before.0, change.after.0].into_iter().for_each(|side| output_marks(change).visit(side, &mut learn));
        }
        mask.visit_single_values(plan, &mut learn);
        visit_provider_settings(plan, &mut |_| hides_anything = true);
        if !secrets.is_empty() {
            for entry in &plan.resource_changes {
                secrets.exempt(names_in(&entry.address).chain([&*entry.provider_name]));
            }
        }
        (mask.secrets, mask.hides_anything) = (secrets, hides_anything);
        mask
    }

    fn of(&self, address: &str) -> &Marks {
        if self.marks.is_empty() { &UNMARKED } else { self.marks.get(address).unwrap_or(&UNMARKED) }
    }

    /// Whether the entries at an address bear on what is masked: by their marks, or by a name that equals a secret.
    pub fn depends_on(&self, address: &str) -> bool {
        !self.of(address).is_empty()
            || !self.secrets.is_empty() && names_in(address).any(|name| self.secrets.is_in(name))
    }

    pub fn is_marked(&self, address: &str, path: &[Step]) -> bool {
        self.of(address).touch(path)
    }

    /// Visits the sensitive values outside changes: in state, outputs and variables.
    fn visit_single_values<'a>(&self, plan: &Skim<'a>, visit: &mut impl FnMut(&'a str)) {
        for resource in plan.state_resources() {
            self.of(&resource.address).visit(resource.values.0, visit);
        }
        for output in plan.states().flat_map(|state| state.outputs.values()).filter(|output| output.sensitive) {
            WHOLE.visit(output.value.0, visit);
        }
        let root = &plan.configuration.root_module;
        for (name, variable) in &plan.variables {
            if root.variables.get(name).is_some_and(|declared| declared.sensitive) {
                WHOLE.visit(variable.value.0, visit);
            }
        }
        visit_sensitive_declarations(root, visit);
    }

    /// The `before` and `after` of a resource's change or drift.
    pub fn change<'a>(&self, address: &str, change: &Change<'a>, view: View) -> Result<[Cow<'a, str>; 2], JsonError> {
        match view {
            View::Masked => mask_pair(change, self.of(address), &self.secrets),
            View::WithCopies => mask_pair(change, self.of(address), &Secrets::default()),
            View::Unmasked => mask_pair(change, &UNMARKED, &Secrets::default()),
        }
    }

    /// The `after_unknown` of a change.
    pub fn unknowns(&self, address: &str, change: &Change, view: View) -> String {
        let (json, marks) = (change.after_unknown.0, if view == View::Unmasked { &UNMARKED } else { self.of(address) });
        let mut edits = Vec::new();
        visit_unknowns(change, marks, &mut |part, flag| edits.push((span_of(json, part), flag)));
        text::splice(json, edits)
    }

    /// The part of an attribute's path that `view` shows.
    pub fn visible<'p>(&self, address: &str, path: &'p [Step<'p>], view: View) -> &'p [Step<'p>] {
        if view == View::Unmasked { path } else { &path[..self.of(address).public_steps(path)] }
    }

    /// Whether a change holds a secret at a place that is not marked.
    pub fn has_copy(&self, address: &str, change: &Change) -> bool {
        let sides = self.change(address, change, View::WithCopies);
        sides.iter().flatten().any(|side| self.secrets.has_copy_in(side))
    }

    /// The whole plan, masked. `plan` is the skim of `json`.
    pub fn document(&self, json: &str, plan: &Skim) -> Result<String, JsonError> {
        let mut edits = Vec::<(Span, Cow<str>)>::new();
        let of_outputs: Vec<_> = plan.output_changes.values().map(|change| (output_marks(change), change)).collect();
        let of_resources = plan.all_changes().map(|entry| (self.of(&entry.address), &entry.change));
        for (marks, change) in of_resources.chain(of_outputs.iter().map(|(marks, change)| (marks, *change))) {
            for (side, masked) in
                [change.before.0, change.after.0].into_iter().zip(mask_pair(change, marks, &self.secrets)?)
            {
                if side != "null" && matches!(masked, Cow::Owned(_)) {
                    edits.push((span_of(json, side), masked));
                }
            }
            visit_keys(change, marks, &mut |part, keyless| edits.push((span_of(json, part), keyless)));
        }
        for resource in plan.state_resources() {
            let mut collapse = |part| edits.push((span_of(json, part), "true".into()));
            self.of(&resource.address).visit(resource.sensitive_values.json.0, &mut collapse);
        }
        let mut hide = |value| edits.push((span_of(json, value), QUOTED_PLACEHOLDER.into()));
        self.visit_single_values(plan, &mut hide);
        visit_provider_settings(plan, &mut hide);
        let mut by_block = FxHashMap::<String, Marks>::default();
        for (address, marks) in &self.marks {
            by_block.entry(address::without_keys(address)).or_default().absorb(marks);
        }
        visit_marked_constants(&plan.configuration.root_module, "", &by_block, &mut hide);
        let masked = text::splice(json, edits);
        Ok(match self.secrets.scrub(&masked) {
            Cow::Owned(scrubbed) => scrubbed,
            Cow::Borrowed(_) => masked,
        })
    }
}

fn names_in(address: &str) -> impl Iterator<Item = &str> {
    address.split(['.', '[', ']', '"']).chain([address])
}

fn mask_pair<'a>(change: &Change<'a>, marks: &Marks, secrets: &Secrets) -> Result<[Cow<'a, str>; 2], JsonError> {
    let sides = [change.before.0, change.after.0];
    if marks.is_empty() && !sides.iter().any(|side| secrets.has_copy_in(side)) {
        return Ok(sides.map(Cow::Borrowed));
    }
    let (mut before, mut after) = (raw_json::parse(sides[0])?, raw_json::parse(sides[1])?);
    marks.mask_pair(&mut before, &mut after, secrets);
    Ok([before, after].map(|side| side.to_string().into()))
}

/// A change repeats the keys of a marked map beside its values. Visits each such part, with what replaces it.
fn visit_keys<'a>(change: &Change<'a>, marks: &Marks, visit: &mut impl FnMut(&'a str, Cow<'a, str>)) {
    if marks.is_empty() {
        return;
    }
    visit_unknowns(change, marks, &mut |part, flag| visit(part, flag.into()));
    for mask in [change.before_sensitive, change.after_sensitive] {
        marks.visit(mask.json.0, &mut |part| {
            if is_collection(part) {
                visit(part, "true".into());
            }
        });
    }
    for path in raw_json::items(change.replace_paths.0) {
        let written: Vec<Value> = serde_json::from_str(path).unwrap_or_default();
        let steps: Vec<_> = written.iter().map_while(Step::from_json).collect();
        visit(path, Value::from(&written[..marks.public_steps(&steps)]).to_string().into());
    }
}

/// Visits each marked collection in `after_unknown`, with whether anything in it is unknown.
fn visit_unknowns<'a>(change: &Change<'a>, marks: &Marks, visit: &mut impl FnMut(&'a str, &'static str)) {
    marks.visit(change.after_unknown.0, &mut |part| {
        if is_collection(part) {
            visit(part, if may_mark(part) { "true" } else { "false" });
        }
    });
}

fn is_collection(json: &str) -> bool {
    json.starts_with(['{', '['])
}

/// Visits the constants that providers are configured with. A plan does not mark which of them are
/// credentials, so all are hidden but those that say where the provider works. Their copies are not.
fn visit_provider_settings<'a>(plan: &Skim<'a>, visit: &mut impl FnMut(&'a str)) {
    const PLACES: [&str; 3] = ["\"region\"", "\"zone\"", "\"location\""];
    for (_, provider) in raw_json::entries(plan.configuration.provider_config.0) {
        for (name, setting) in raw_json::entries(raw_json::field(provider, "expressions").unwrap_or_default()) {
            if !PLACES.contains(&name) {
                WHOLE.visit_constants(setting, MAX_BLOCK_DEPTH, visit);
            }
        }
    }
}

fn output_marks(change: &Change) -> Marks {
    let mut marks = Marks::default();
    change.masks().for_each(|mask| marks.add(mask));
    marks
}

/// Visits the defaults and constant inputs of sensitive variables, and constant sensitive outputs.
fn visit_sensitive_declarations<'a>(module: &ConfigModule<'a>, visit: &mut impl FnMut(&'a str)) {
    for variable in module.variables.values().filter(|variable| variable.sensitive) {
        WHOLE.visit(variable.default.0, visit);
    }
    for output in module.outputs.values().filter(|output| output.sensitive) {
        WHOLE.visit_constants(output.expression.0, 1, visit);
    }
    for call in module.module_calls.values() {
        for (name, _) in call.module.variables.iter().filter(|(_, variable)| variable.sensitive) {
            WHOLE.visit_constants(raw_json::field(call.expressions.0, name).unwrap_or("null"), 1, visit);
        }
        visit_sensitive_declarations(&call.module, visit);
    }
}

/// Visits the constants that the configuration gives to attributes that the plan marks.
fn visit_marked_constants<'a>(
    module: &ConfigModule<'a>,
    prefix: &str,
    marks: &FxHashMap<String, Marks>,
    visit: &mut impl FnMut(&'a str),
) {
    for resource in module.resources.iter().filter(|_| !marks.is_empty()) {
        if let Some(marks) = marks.get(&format!("{prefix}{}", resource.address)) {
            marks.visit_constants(resource.expressions.0, MAX_BLOCK_DEPTH, visit);
        }
    }
    for (name, call) in &module.module_calls {
        visit_marked_constants(&call.module, &format!("{prefix}module.{name}."), marks, visit);
    }
}
