//! A resource's values beside those of its earlier version.

use serde_json::{Value as Json, json};

use super::Stack;
use super::walk::Resource;
use crate::inputs::terraform::evaluate::{Data, Value};
use crate::inputs::terraform::source::Expr;
use crate::inputs::text::secrets::{CHANGED_PLACEHOLDER, PLACEHOLDER};
use crate::model::input::View;

const UNKNOWN: &str = "(unknown)";

impl Stack {
    /// The `before` and `after` of `resource`, which was `old` in the `earlier` version.
    pub(super) fn sides(&self, resource: &Resource, earlier: &Self, old: &Resource, view: View) -> [String; 2] {
        [(old, old), (resource, old)].map(|(side, old)| {
            let mut json = beside(&side.values, Some(&old.values), view);
            if !side.is_stand_in() {
                json["lifecycle"] = json!([{
                    "create_before_destroy": side.lifecycle_flag("create_before_destroy"),
                    "prevent_destroy": side.lifecycle_flag("prevent_destroy"),
                }]);
            }
            let json = json.to_string();
            if view == View::Masked { earlier.secrets.scrub(&self.secrets.scrub(&json)).into() } else { json }
        })
    }
}

impl Resource {
    fn lifecycle_flag(&self, name: &str) -> bool {
        let layers = self.declaration.resource.iter().flat_map(|block| block.layers.iter().rev());
        let written = layers.filter_map(|layer| layer.lifecycle()?.body.as_ref()?.attribute(name)).next();
        matches!(written, Some(Expr::Bool(true)))
    }
}

/// `value` as JSON that says, of what is hidden or unknown, whether it is still what it was.
fn beside(value: &Value, old: Option<&Value>, view: View) -> Json {
    if value.is_unknown() {
        return if old.is_some_and(|old| is_same_unknown(value, old)) { UNKNOWN.into() } else { Json::Null };
    }
    if value.marks.is_sensitive && view != View::Unmasked && !value.is_null() {
        let is_same = old.is_some_and(|old| old.to_json() == value.to_json());
        return if is_same { PLACEHOLDER } else { CHANGED_PLACEHOLDER }.into();
    }
    match &value.data {
        Data::List(list) => {
            let old_item = |index: usize| match &old?.data {
                Data::List(old) => old.items.get(index),
                _ => None,
            };
            list.items.iter().enumerate().map(|(index, item)| beside(item, old_item(index), view)).collect()
        }
        Data::Map(map) => {
            let old_entry = |key: &str| match &old?.data {
                Data::Map(old) => old.items.get(key),
                _ => None,
            };
            map.items.iter().map(|(key, item)| (&**key, beside(item, old_entry(key), view))).collect()
        }
        _ => value.to_json(),
    }
}

/// Whether both come from the same expression. Where a value is only handed on, through variables,
/// locals and modules, that is the expression that it started from.
fn is_same_unknown(value: &Value, old: &Value) -> bool {
    let expression = |value: &Value| {
        let written = value.origin.as_ref()?;
        let text = &written.file.text[written.name_span.end.max(written.span.start)..written.span.end];
        Some(text.split(|c: char| c.is_whitespace() || c == ',').collect::<String>())
    };
    old.is_unknown() && expression(value) == expression(old)
}
