//! Where one resource instance comes from: its block, the calls that lead to it, and the user's entries.

use std::sync::Arc;

use super::evaluate::{Data, Evaluator, Instance, Scope, Value};
use super::source::{Merged, Written};
use crate::inputs::text::attribute::{self, Step};
use crate::model::input::EditedAs;
use crate::model::wit;

#[derive(Default)]
pub struct Declaration {
    /// Its block, if that is on disk and can be trusted.
    pub resource: Option<Merged>,
    /// The calls that lead to it, outermost first, as far as the user can edit them.
    pub calls: Vec<Merged>,
    pub remote_module: Option<wit::ModuleCall>,
    /// A block of its name is on disk, but is not the one that was planned.
    pub disagrees: bool,
    /// The instances of those calls that are on disk, outermost first, and then of `resource`.
    pub levels: Vec<(Arc<Scope>, Instance)>,
    /// The keys in its address that come after the last of `calls`.
    pub inner_keys: Vec<String>,
}

/// A module source may be a URL with a token in its user part or its query.
pub fn without_credentials(source: &str) -> String {
    let source = source.split('?').next().unwrap_or_default();
    match source.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, rest)) => format!("{scheme}://{rest}"),
        None => source.into(),
    }
}

/// Where a value is written, unless even that would give a secret away.
pub fn origin_of(value: &Value) -> Option<Arc<Written>> {
    value.origin.clone().filter(|_| !value.marks.is_sensitive)
}

impl Declaration {
    /// Its block, unless that is in a module that the user cannot edit.
    pub fn editable(&self) -> Option<&Merged> {
        self.resource.as_ref().filter(|_| self.remote_module.is_none())
    }

    /// What its block has at `path`.
    pub fn value(&self, evaluator: &Evaluator, path: &[Step]) -> Value {
        let level = self.levels.last().filter(|_| self.resource.is_some());
        level
            .and_then(|(scope, instance)| evaluator.argument(scope, instance, path).ok())
            .unwrap_or_else(Value::unknown)
    }

    /// The entries of the user's maps and lists that this instance, or the block that `path` is in,
    /// is made from, outermost first.
    pub fn entries(&self, evaluator: &Evaluator, path: &[Step]) -> Vec<Value> {
        let mut entries = Vec::new();
        for (scope, instance) in &self.levels {
            match instance.key {
                Some(Step::Key(_)) => entries.extend(evaluator.each_value(scope, instance).ok()),
                Some(Step::Index(index)) => entries.extend(evaluator.counted_item(scope, instance, index).ok()),
                None => {}
            }
        }
        if let (Some(resource), [Step::Key(name), Step::Index(_), ..]) = (&self.resource, path)
            && resource.named(name).last().is_some_and(|entry| entry.dynamic.is_some())
        {
            entries.push(self.value(evaluator, &path[..2]));
        }
        if self.resource.is_none() {
            entries.extend(self.entry_by_key(evaluator));
        }
        entries.retain(|entry| origin_of(entry).is_some_and(|origin| origin.is_entry()));
        entries
    }

    /// With the module's source absent, the entry is the one input that has the instance's key as its key or name.
    fn entry_by_key(&self, evaluator: &Evaluator) -> Option<Value> {
        let (key, (scope, call)) = (self.inner_keys.first()?, self.levels.get(self.calls.len().checked_sub(1)?)?);
        let inputs = evaluator.call_inputs(scope, call).ok()?;
        let mut found = Vec::new();
        for input in inputs.fields().filter(|input| !input.marks.is_sensitive) {
            let is_named = |item: &&Value| matches!(item.at(&[Step::Key("name".into())]).data, Data::String(name) if *name == **key);
            match &input.data {
                Data::Map(map) => found.extend(map.items.get(key.as_str()).filter(|item| item.form().is_some())),
                Data::List(list) => found.extend(list.items.iter().filter(is_named)),
                _ => {}
            }
        }
        if let [only] = found[..] { Some(only.clone()) } else { None }
    }

    /// What the user knows the value at `path` as, where that is not the attribute itself. An input
    /// that also sets `other` is no name for it.
    pub fn edited_as(&self, evaluator: &Evaluator, path: &str, other: &str) -> EditedAs {
        if self.remote_module.is_none() && self.levels.iter().all(|(_, instance)| instance.key.is_none()) {
            return EditedAs::default();
        }
        let path = attribute::parse(path);
        let entry = self.entries(evaluator, &path).last().and_then(origin_of);
        let other = origin_of(&self.value(evaluator, &attribute::parse(other)));
        let origin = origin_of(&self.value(evaluator, &path)).filter(|origin| {
            let is_in_entry =
                entry.as_ref().is_some_and(|entry| origin.outwards().any(|outer| std::ptr::eq(outer, &**entry)));
            let is_shared = other.as_ref().is_some_and(|other| Arc::ptr_eq(origin, other));
            (is_in_entry || entry.is_none() && self.remote_module.is_some()) && !is_shared
        });
        if let Some(Written { step: Step::Key(name), parent, .. }) = origin.as_deref()
            && hcl_edit::Ident::try_new(name.as_ref()).is_ok()
        {
            return EditedAs { name: Some(name.to_string()), entry: parent.as_deref().map(spelled) };
        }
        // Where the entry is not at hand, its key still says that the value belongs in one.
        let entry = entry.as_deref().map(spelled).or_else(|| self.inner_keys.first().cloned());
        EditedAs { name: None, entry: entry.filter(|_| self.remote_module.is_some()) }
    }
}

fn spelled(written: &Written) -> String {
    let mut steps: Vec<_> = written.outwards().map(|outer| outer.step.clone()).collect();
    steps.reverse();
    attribute::format(&steps)
}
