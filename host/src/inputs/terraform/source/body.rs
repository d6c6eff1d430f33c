//! A block's contents, in one shape for HCL and for Terraform's JSON syntax.

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl_edit::Span as _;
use hcl_edit::structure::Structure;

use super::expression::{Expr, Item};
use super::lower::Lowering;
use crate::inputs::text::Span;
use crate::inputs::text::attribute::Step;
use crate::inputs::text::tree::{Kind, Node};

/// Entries are sorted by name. Blocks of one name keep their order.
pub struct Body {
    pub entries: Vec<Entry>,
}

/// An attribute or a nested block. In JSON, which has no schema, an object is both.
pub struct Entry {
    pub name: Arc<str>,
    pub name_span: Span,
    pub span: Span,
    pub value: Option<Item>,
    /// For a `dynamic` block, its `content`.
    pub body: Option<Body>,
    pub dynamic: Option<Box<Dynamic>>,
}

pub struct Dynamic {
    pub for_each: Expr,
    pub iterator: Arc<str>,
}

impl Body {
    fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { entries }
    }

    pub fn named(&self, name: &str) -> &[Entry] {
        let start = self.entries.partition_point(|entry| &*entry.name < name);
        let count = self.entries[start..].partition_point(|entry| &*entry.name == name);
        &self.entries[start..start + count]
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.named(name).first()?.value.as_ref()
    }

    pub fn attribute(&self, name: &str) -> Option<&Expr> {
        self.item(name).map(|item| &item.value)
    }

    pub(super) fn from_hcl(lowering: Lowering, body: &hcl_edit::structure::Body) -> Self {
        let entry = |structure: &Structure| match structure {
            Structure::Attribute(attribute) => Entry {
                name: attribute.key.as_str().into(),
                name_span: lowering.span(attribute.key.span()),
                span: lowering.span(attribute.key.span()).start..lowering.span(attribute.value.span()).end,
                value: Some(lowering.item(
                    Step::Key(attribute.key.as_str().into()),
                    attribute.key.span(),
                    &attribute.value,
                )),
                body: None,
                dynamic: None,
            },
            Structure::Block(block) => {
                let entry = Entry {
                    name: block.ident.as_str().into(),
                    name_span: lowering.span(block.ident.span()),
                    span: lowering.span(block.span()),
                    value: None,
                    body: Some(Self::from_hcl(lowering, &block.body)),
                    dynamic: None,
                };
                match block.labels.first().filter(|_| block.has_ident("dynamic")) {
                    Some(label) => Entry { name: label.as_str().into(), ..entry }.into_dynamic(),
                    None => entry,
                }
            }
        };
        Self::new(body.iter().map(entry).collect())
    }

    pub(super) fn from_json(lowering: Lowering, object: &Node, has_templates: bool) -> Self {
        let (mut entries, body) = (Vec::new(), |node: &Node| Self::from_json(lowering, node, has_templates));
        for field in object.entries().iter().filter(|field| field.key != "//") {
            let objects =
                field.value.items().iter().chain([&field.value]).filter(|node| matches!(node.kind, Kind::Map(_)));
            if field.key == "dynamic" && has_templates {
                entries.extend(objects.flat_map(|labels| body(labels).entries).map(Entry::into_dynamic));
                continue;
            }
            let entry = |value, body| Entry {
                name: field.key.as_ref().into(),
                name_span: field.key_span.clone(),
                span: field.key_span.start..field.value.span.end,
                value,
                body,
                dynamic: None,
            };
            // Where there are no templates, there are no blocks either.
            let mut bodies = objects.filter(|_| has_templates).map(body);
            let step = Step::Key(field.key.clone());
            let value = lowering.json_item(step, Some(field.key_span.clone()), &field.value, has_templates);
            entries.push(entry(Some(value), bodies.next()));
            entries.extend(bodies.map(|body| entry(None, Some(body))));
        }
        Self::new(entries)
    }

    fn has_dynamic(&self) -> bool {
        self.entries.iter().any(|entry| entry.dynamic.is_some() || entry.body.as_ref().is_some_and(Self::has_dynamic))
    }
}

impl Entry {
    /// Its value, unless it is certainly a block.
    pub fn as_attribute(&self) -> Option<&Item> {
        self.value.as_ref().filter(|_| !self.body.as_ref().is_some_and(Body::has_dynamic))
    }

    fn into_dynamic(self) -> Self {
        let parts = self.body.into_iter().flat_map(|body| body.entries);
        let mut parts: BTreeMap<_, _> = parts.map(|part| (part.name, (part.value, part.body))).collect();
        let mut attribute = |name| parts.remove(name).and_then(|(item, _)| Some(item?.value));
        let for_each = attribute("for_each").unwrap_or(Expr::Null);
        let iterator = match attribute("iterator") {
            Some(Expr::Name(name) | Expr::String(name)) => name,
            _ => Arc::clone(&self.name),
        };
        let body = parts.remove("content").and_then(|(_, body)| body).unwrap_or(Body::new(Vec::new()));
        Self { value: None, body: Some(body), dynamic: Some(Box::new(Dynamic { for_each, iterator })), ..self }
    }
}
