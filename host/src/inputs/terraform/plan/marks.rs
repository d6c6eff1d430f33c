//! Which places in a resource the plan marks as sensitive.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::inputs::terraform::mistakes::is_state_file;
use crate::inputs::text::attribute::Step;
use crate::inputs::text::secrets::{CHANGED_PLACEHOLDER, PLACEHOLDER, Secrets};
use crate::inputs::text::{mentions, raw_json};

/// The union of Terraform's masks for one resource. List positions are keys too.
#[derive(Default)]
pub struct Marks {
    is_sensitive: bool,
    below: BTreeMap<String, Marks>,
}

pub static UNMARKED: Marks = Marks { is_sensitive: false, below: BTreeMap::new() };
pub static WHOLE: Marks = Marks { is_sensitive: true, below: BTreeMap::new() };

/// Each key that holds a mask, with a key beside it that the mask is for.
const MASKS: [(&str, &str); 7] = [
    ("after_sensitive", "after"),
    ("after_sensitive", "before"),
    ("before_sensitive", "after"),
    ("before_sensitive", "before"),
    ("sensitive", "default"),
    ("sensitive", "value"),
    ("sensitive_values", "values"),
];

const LAST_APPLIED: &str = r#"{"annotations": {"kubectl.kubernetes.io/last-applied-configuration": true}}"#;

/// Whether a mask may mark anything. Most do not, and need no parsing.
pub fn may_mark(mask: &str) -> bool {
    mask.contains("true")
}

fn children(json: &str) -> impl Iterator<Item = (String, &str)> {
    let fields = raw_json::entries(json).filter_map(|(key, value)| Some((raw_json::string(key)?.into_owned(), value)));
    fields.chain(raw_json::items(json).enumerate().map(|(index, item)| (index.to_string(), item)))
}

impl Marks {
    pub fn add(&mut self, mask: &str) {
        self.add_within(mask, 128);
    }

    fn add_within(&mut self, mask: &str, levels: usize) {
        // A mask too deep to follow hides all that is below it.
        self.is_sensitive |= mask == "true" || levels == 0;
        if !self.is_sensitive {
            for (key, mask) in children(mask).filter(|(_, mask)| may_mark(mask)) {
                self.below.entry(key).or_default().add_within(mask, levels - 1);
            }
        }
    }

    /// Marks what any JSON itself calls secret, wherever in it that stands.
    pub fn found_in(json: &str) -> Self {
        Self::found_within(json, 128)
    }

    fn found_within(json: &str, levels: usize) -> Self {
        let mut marks = Self::default();
        if !["sensitive", "\"lineage\"", "\"Secret"].iter().any(|word| mentions(json, word)) {
            return marks;
        }
        let parts: Vec<_> = children(json).collect();
        let field = |name: &str| parts.iter().find(|(key, _)| key == name).map(|(_, value)| *value);
        // A `.tfstate` file does not mark every secret, and a plan in a string cannot be masked in part.
        let is_plan_in_string = json.starts_with('"') && mentions(json, "sensitive\\\"");
        if is_state_file(json) || is_plan_in_string || levels == 0 {
            marks.is_sensitive = true;
            return marks;
        }
        for (key, part) in &parts {
            marks.mark(key, Self::found_within(part, levels - 1));
        }
        let mut beside: Vec<_> = MASKS.iter().filter_map(|(mask, values)| Some((field(mask)?, *values))).collect();
        match field("kind") {
            Some("\"Secret\"") => beside.extend([("true", "data"), ("true", "stringData"), (LAST_APPLIED, "metadata")]),
            Some("\"SecretList\"") => beside.push(("true", "items")),
            _ => {}
        }
        for (mask, values) in beside.into_iter().filter(|(_, values)| field(values).is_some()) {
            let mut of_values = Self::default();
            of_values.add(mask);
            marks.mark(values, of_values);
        }
        marks
    }

    fn mark(&mut self, key: &str, marks: Self) {
        if !marks.is_empty() {
            self.below.entry(key.into()).or_default().absorb(&marks);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.is_sensitive |= other.is_sensitive;
        for (key, marks) in &other.below {
            self.below.entry(key.clone()).or_default().absorb(marks);
        }
    }

    fn at(&self, key: &str) -> &Self {
        if self.is_sensitive { self } else { self.below.get(key).unwrap_or(&UNMARKED) }
    }

    pub fn is_empty(&self) -> bool {
        !self.is_sensitive && self.below.is_empty()
    }

    /// Whether `path`, or anything within it, is marked.
    pub fn touch(&self, path: &[Step]) -> bool {
        !path.iter().fold(self, |marks, step| marks.at(&step.as_key())).is_empty()
    }

    /// Visits each marked value of `json` that is not null.
    pub fn visit<'a>(&self, json: &'a str, visit: &mut impl FnMut(&'a str)) {
        if self.is_sensitive && json != "null" {
            visit(json);
        } else if !self.below.is_empty() {
            children(json).for_each(|(key, child)| self.at(&key).visit(child, visit));
        }
    }

    /// How many steps of `path` may be shown. The keys within a marked value are part of the secret.
    pub fn public_steps(&self, path: &[Step]) -> usize {
        let mut marks = self;
        for (count, step) in path.iter().enumerate() {
            if marks.is_sensitive {
                return count;
            }
            marks = marks.at(&step.as_key());
        }
        path.len()
    }

    /// Visits each marked constant among a configuration's `expressions`.
    pub fn visit_constants<'a>(&self, expressions: &'a str, levels: usize, visit: &mut impl FnMut(&'a str)) {
        if self.is_empty() {
            return;
        }
        for (key, child) in children(expressions) {
            match key.as_str() {
                "constant_value" => self.visit(child, visit),
                _ if levels == 0 => visit(child),
                _ => self.at(&key).visit_constants(child, levels - 1, visit),
            }
        }
    }

    /// Masks both sides of a change, so that they tell only whether a hidden value changes.
    pub fn mask_pair(&self, before: &mut Value, after: &mut Value, secrets: &Secrets) {
        let is_copy = |value: &Value| value.as_str().is_some_and(|text| secrets.is_in(text));
        if self.is_sensitive || is_copy(before) || is_copy(after) {
            let changes = !before.is_null() && before != after;
            for (side, placeholder) in
                [(before, PLACEHOLDER), (after, if changes { CHANGED_PLACEHOLDER } else { PLACEHOLDER })]
            {
                if !side.is_null() {
                    *side = placeholder.into();
                }
            }
            return;
        }
        let keys: BTreeSet<_> = keys(before).chain(keys(after)).collect();
        for key in keys {
            let (mut no_before, mut no_after) = (Value::Null, Value::Null);
            let (before, after) =
                (child(before, &key).unwrap_or(&mut no_before), child(after, &key).unwrap_or(&mut no_after));
            self.at(&key).mask_pair(before, after, secrets);
        }
    }
}

fn keys(value: &Value) -> impl Iterator<Item = String> {
    let positions = 0..value.as_array().map_or(0, Vec::len);
    value
        .as_object()
        .into_iter()
        .flat_map(|entries| entries.keys().cloned())
        .chain(positions.map(|index| index.to_string()))
}

fn child<'v>(value: &'v mut Value, key: &str) -> Option<&'v mut Value> {
    match value {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        other => other.get_mut(key),
    }
}
