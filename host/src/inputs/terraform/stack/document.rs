//! A stack's values as JSON, masked, and as the plan that would create everything.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::Stack;
use super::walk::Resource;
use crate::inputs::terraform::evaluate::{Data, Value};
use crate::inputs::text::attribute::Step;
use crate::inputs::text::secrets::{PLACEHOLDER, Secrets};
use crate::model::input::View;

/// Notes the sensitive strings in `value`, so that copies of them are masked too.
pub fn learn(value: &Value, secrets: &mut Secrets) {
    if value.marks.is_sensitive {
        secrets.learn(&value.to_json().to_string());
    } else if value.summary().marks.is_sensitive {
        value.fields().for_each(|inner| learn(inner, secrets));
    }
}

fn masked(value: &Value) -> Json {
    match &value.data {
        _ if !value.summary().marks.is_sensitive || value.is_null() || value.is_unknown() => value.to_json(),
        Data::List(list) if !value.marks.is_sensitive => list.items.iter().map(masked).collect(),
        Data::Map(map) if !value.marks.is_sensitive => {
            map.items.iter().filter(|(_, item)| !item.is_unknown()).map(|(key, item)| (&**key, masked(item))).collect()
        }
        _ => PLACEHOLDER.into(),
    }
}

impl Resource {
    /// As Terraform guesses it where `required_providers` says nothing.
    pub fn provider(&self) -> String {
        format!("registry.terraform.io/hashicorp/{}", self.kind.split('_').next().unwrap_or_default())
    }
}

impl Stack {
    pub(super) fn after(&self, resource: &Resource, view: View) -> String {
        match view {
            View::Unmasked => resource.values.to_json().to_string(),
            View::WithCopies => masked(&resource.values).to_string(),
            View::Masked => self.secrets.scrub(&masked(&resource.values).to_string()).into(),
        }
    }

    pub(super) fn as_plan(&self, view: View) -> serde_json::Result<String> {
        let (mut changes, mut modules) = (Vec::new(), Modules::default());
        for resource in self.resources.iter().filter(|resource| !resource.is_stand_in()) {
            let Some((scope, instance)) = resource.declaration.levels.last() else { continue };
            let after: Json = serde_json::from_str(&self.after(resource, view))?;
            let sensitive = resource.values.mirror(|value| value.marks.is_sensitive);
            let mut planned = json!({
                "address": resource.address,
                "mode": "managed",
                "type": resource.kind,
                "name": instance.name.split_once('.').unwrap_or_default().1,
                "provider_name": resource.provider(),
            });
            match &instance.key {
                Some(Step::Index(index)) => planned["index"] = json!(index),
                Some(Step::Key(key)) => planned["index"] = json!(key),
                None => {}
            }
            let mut change = planned.clone();
            if !scope.address.is_empty() {
                change["module_address"] = json!(scope.address);
            }
            change["change"] = json!({
                "actions": ["create"],
                "before": null,
                "after": after,
                "after_unknown": resource.values.mirror(Value::is_unknown),
                "before_sensitive": false,
                "after_sensitive": sensitive,
            });
            changes.push(change);
            (planned["values"], planned["sensitive_values"]) = (after, sensitive);
            let mut module = &mut modules;
            for (scope, _) in &resource.declaration.levels[1..] {
                module = module.children.entry(&scope.address).or_default();
            }
            module.resources.push(planned);
        }
        let planned_values = json!({ "root_module": modules.into_json("") });
        Ok(json!({ "format_version": "1.2", "planned_values": planned_values, "resource_changes": changes })
            .to_string())
    }
}

/// The tree of `planned_values`.
#[derive(Default)]
struct Modules<'a> {
    resources: Vec<Json>,
    children: BTreeMap<&'a str, Modules<'a>>,
}

impl Modules<'_> {
    fn into_json(self, address: &str) -> Json {
        let mut module = json!({});
        if !address.is_empty() {
            module["address"] = address.into();
        }
        if !self.resources.is_empty() {
            module["resources"] = self.resources.into();
        }
        if !self.children.is_empty() {
            module["child_modules"] =
                self.children.into_iter().map(|(address, child)| child.into_json(address)).collect();
        }
        module
    }
}
