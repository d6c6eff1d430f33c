//! A block's contents, in one shape for HCL and for Terraform's JSON syntax.

use std::collections::BTreeMap;

use hcl_edit::Span as _;
use hcl_edit::expr::{Array, Expression, Object, ObjectKey, TraversalOperator};
use hcl_edit::structure::Structure;
use hcl_edit::template::{Element, StringTemplate};
use serde_json::Value;

use crate::inputs::text::Span;
use crate::inputs::text::tree::{Kind, Node};
use crate::model::attribute::Step;

/// Entries are sorted by name. Blocks of one name keep their order.
pub struct Body {
    pub entries: Vec<Entry>,
}

/// An attribute or a nested block. In JSON, which has no schema, an object is both.
pub struct Entry {
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    pub value: Option<Expression>,
    pub body: Option<Body>,
    /// Set for a `dynamic` block, whose `content` is the body.
    pub for_each: Option<Box<Expression>>,
}

impl Body {
    fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        // The list may have taken over the far larger buffer of the parser.
        entries.shrink_to_fit();
        Self { entries }
    }

    pub fn named(&self, name: &str) -> &[Entry] {
        let start = self.entries.partition_point(|entry| entry.name.as_str() < name);
        let count = self.entries[start..].partition_point(|entry| entry.name == name);
        &self.entries[start..start + count]
    }

    pub fn attribute(&self, name: &str) -> Option<&Expression> {
        self.named(name).first()?.value.as_ref()
    }

    /// Parses the one block at `span`. On failure, gives the offset of the fault.
    pub fn from_hcl(text: &str, span: Span) -> Result<Self, usize> {
        let parsed = hcl_edit::parser::parse_body(&text[span.clone()])
            .map_err(|error| span.start + error.location().offset())?;
        let block = parsed.into_blocks().next().ok_or(span.start)?;
        Ok(Self::convert(block.body, span.start))
    }

    fn convert(body: hcl_edit::structure::Body, base: usize) -> Self {
        let shift = |span: Option<Span>| span.map_or(base..base, |span| base + span.start..base + span.end);
        let entry = |structure| match structure {
            Structure::Attribute(attribute) => Entry {
                name: attribute.key.as_str().into(),
                name_span: shift(attribute.key.span()),
                span: shift(attribute.key.span()).start..shift(attribute.value.span()).end,
                value: Some(attribute.value),
                body: None,
                for_each: None,
            },
            Structure::Block(block) => {
                let label =
                    block.labels.first().filter(|_| block.has_ident("dynamic")).map(|label| label.as_str().to_owned());
                let entry = Entry {
                    name: block.ident.as_str().into(),
                    name_span: shift(block.ident.span()),
                    span: shift(block.span()),
                    value: None,
                    body: Some(Self::convert(block.body, base)),
                    for_each: None,
                };
                match label {
                    Some(name) => Entry { name, ..entry }.into_dynamic(),
                    None => entry,
                }
            }
        };
        Self::new(body.into_iter().map(entry).collect())
    }

    pub fn from_json(object: &Node) -> Self {
        let mut entries = Vec::new();
        for field in object.entries().iter().filter(|field| field.key != "//") {
            if field.key == "dynamic" {
                let labelled =
                    field.value.items().iter().chain([&field.value]).flat_map(|labels| Self::from_json(labels).entries);
                entries.extend(labelled.map(Entry::into_dynamic));
                continue;
            }
            let is_object = |node: &&Node| matches!(node.kind, Kind::Map(_));
            let mut bodies = field.value.items().iter().chain([&field.value]).filter(is_object).map(Self::from_json);
            let entry = |value, body| Entry {
                name: field.key.to_string(),
                name_span: field.key_span.clone(),
                span: field.key_span.start..field.value.span.end,
                value,
                body,
                for_each: None,
            };
            entries.push(entry(Some(expression(&field.value)), bodies.next()));
            entries.extend(bodies.map(|body| entry(None, Some(body))));
        }
        Self::new(entries)
    }
}

impl Entry {
    fn into_dynamic(self) -> Self {
        let parts = self.body.into_iter().flat_map(|body| body.entries);
        let mut parts: BTreeMap<_, _> = parts.map(|part| (part.name, (part.value, part.body))).collect();
        let for_each = parts.remove("for_each").and_then(|(value, _)| value).unwrap_or_else(Expression::null);
        let body = parts.remove("content").and_then(|(_, body)| body).unwrap_or(Body::new(Vec::new()));
        Self { value: None, body: Some(body), for_each: Some(Box::new(for_each)), ..self }
    }
}

fn expression(node: &Node) -> Expression {
    match &node.kind {
        Kind::String(text) => template(text),
        Kind::Literal(Value::Bool(flag)) => (*flag).into(),
        Kind::Literal(Value::Null) => Expression::null(),
        Kind::Literal(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Expression::from)
        }
        Kind::List(items) => items.iter().map(expression).collect::<Array>().into(),
        Kind::Map(entries) => {
            let key = |key: &str| ObjectKey::Expression(template(key));
            entries.iter().map(|entry| (key(&entry.key), expression(&entry.value))).collect::<Object>().into()
        }
    }
}

/// A JSON string is a template, and one that is a single `${...}` is that expression.
fn template(text: &str) -> Expression {
    let parsed =
        (text.contains("${") || text.contains("%{")).then(|| hcl_edit::parser::parse_template(text).ok()).flatten();
    parsed.map_or_else(|| text.into(), |template| template.into_iter().collect::<StringTemplate>().into())
}

/// The expression that a template of one `${...}` stands for.
pub fn sole_interpolation(template: &StringTemplate) -> Option<&Expression> {
    template.as_single_element().and_then(Element::as_interpolation).map(|interpolation| &interpolation.expr)
}

/// The steps of a static reference such as `a[0].b` or `a.0.b`, also when it is written in quotes.
pub fn steps_of(reference: &Expression) -> Option<Vec<Step<'static>>> {
    let key = |key: &str| Step::Key(key.to_owned().into());
    match reference {
        Expression::Variable(name) => Some(vec![key(name)]),
        Expression::String(text) => {
            steps_of(&hcl_edit::parser::parse_expr(text).ok().filter(|inner| inner.as_str().is_none())?)
        }
        Expression::StringTemplate(template) => steps_of(sole_interpolation(template)?),
        Expression::Traversal(traversal) => {
            let rest = traversal.operators.iter().map(|operator| match operator.value() {
                TraversalOperator::GetAttr(name) => Some(key(name)),
                TraversalOperator::LegacyIndex(index) => Some(Step::Index(*index.value() as usize)),
                TraversalOperator::Index(Expression::String(text)) => Some(key(text)),
                TraversalOperator::Index(Expression::Number(index)) => Some(Step::Index(index.as_u64()? as usize)),
                _ => None,
            });
            steps_of(&traversal.expr)?.into_iter().map(Some).chain(rest).collect()
        }
        _ => None,
    }
}
