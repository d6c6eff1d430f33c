//! Turns the parsers' trees into [`Expr`]s that know where their entries are written.

use std::sync::Arc;

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ForExpr, FuncCall, ObjectKey, TraversalOperator};
use hcl_edit::{Decorated, Ident};
use serde_json::Value;

use super::SourceFile;
use super::expression::{Access, Call, Expr, For, Item, Loop, Written, exact_number, normalised};
use crate::inputs::text::Span;
use crate::inputs::text::attribute::Step;
use crate::inputs::text::tree::{Kind, Node};

#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    /// What the parser was given. Its spans count from here.
    pub text: &'a str,
    /// The file, and where `text` starts in it.
    place: Option<(&'a Arc<SourceFile>, usize)>,
    parent: Option<&'a Arc<Written>>,
}

impl<'a> Lowering<'a> {
    pub fn new(file: &'a Arc<SourceFile>, part: Span) -> Self {
        Self { text: &file.text[part.clone()], place: Some((file, part.start)), parent: None }
    }

    pub fn unplaced(text: &'a str) -> Self {
        Self { text, place: None, parent: None }
    }

    /// A span of the parser's as a span of the file.
    pub fn span(self, span: Option<Span>) -> Span {
        let base = self.place.map_or(0, |(_, base)| base);
        span.map_or(base..base, |span| base + span.start..base + span.end)
    }

    fn placed(self, step: Step, name: Option<Span>, value: Span, lower: impl FnOnce(Lowering) -> Expr) -> Item {
        let name_span = name.unwrap_or(value.start..value.start);
        let written = self.place.map(|(file, _)| {
            let (file, span, parent) = (Arc::clone(file), name_span.start..value.end, self.parent.cloned());
            Arc::new(Written { file, step: step.into_owned(), name_span, span, parent })
        });
        Item { value: lower(Lowering { parent: written.as_ref(), ..self }), written }
    }

    pub fn item(self, step: Step, name: Option<Span>, value: &Expression) -> Item {
        let name = name.map(|name| self.span(Some(name)));
        self.placed(step, name, self.span(value.span()), |within| within.expression(value))
    }

    pub fn expression(self, expression: &Expression) -> Expr {
        let lower = |inner| self.expression(inner);
        match expression {
            Expression::Null(_) => Expr::Null,
            Expression::Bool(flag) => Expr::Bool(*flag.value()),
            Expression::Number(number) => number.as_repr().map_or(Expr::Inexact, |written| number_of(written)),
            Expression::String(text) => Expr::String(normalised(text)),
            Expression::Array(items) => {
                Expr::List(items.iter().enumerate().map(|(at, item)| self.item(Step::Index(at), None, item)).collect())
            }
            Expression::Object(entries) => {
                Expr::Object(entries.iter().map(|(key, value)| self.entry(key, value.expr())).collect())
            }
            Expression::StringTemplate(template) => self.quoted_template(template),
            Expression::HeredocTemplate(heredoc) => self.heredoc(heredoc.span()).unwrap_or(Expr::Inexact),
            Expression::Parenthesis(inner) => lower(inner.inner()),
            Expression::Variable(name) => Expr::Name(name.as_str().into()),
            Expression::Conditional(choice) => {
                Expr::Conditional(Box::new([&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(lower)))
            }
            Expression::FuncCall(call) => self.call(call),
            Expression::Traversal(traversal) if traversal.operators.len() > MAX_ACCESSES => Expr::Inexact,
            Expression::Traversal(traversal) => {
                Expr::Traversal(Box::new(lower(&traversal.expr)), self.accesses(&traversal.operators))
            }
            Expression::UnaryOp(operation) => {
                Expr::Unary(*operation.operator.value(), Box::new(lower(&operation.expr)))
            }
            Expression::BinaryOp(operation) => Expr::Binary(
                *operation.operator.value(),
                Box::new([&operation.lhs_expr, &operation.rhs_expr].map(lower)),
            ),
            Expression::ForExpr(each) => self.for_expression(each),
        }
    }

    fn entry(self, key: &ObjectKey, value: &Expression) -> (Expr, Item) {
        let name = match key {
            ObjectKey::Ident(name) => Expr::String(normalised(name)),
            ObjectKey::Expression(Expression::Null(_)) => Expr::String("null".into()),
            ObjectKey::Expression(other) => self.expression(other),
        };
        let item = self.item(Step::Key(name.as_text().map_or("", |name| &**name).into()), key.span(), value);
        (name, item)
    }

    fn call(self, call: &FuncCall) -> Expr {
        let namespace = call.name.namespace.iter().filter(|part| part.as_str() != "core");
        let name: Vec<_> = namespace.chain([&call.name.name]).map(|part| part.as_str()).collect();
        Expr::Call(Box::new(Call {
            name: name.join("::").into(),
            arguments: call.args.iter().map(|argument| self.expression(argument)).collect(),
            expands_last: call.args.expand_final(),
        }))
    }

    fn accesses(self, mut operators: &[Decorated<TraversalOperator>]) -> Vec<Access> {
        let mut accesses = Vec::new();
        while let Some((operator, rest)) = operators.split_first() {
            let is_dotted = |next: &&Decorated<TraversalOperator>| {
                matches!(next.value(), TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_))
            };
            // `[*]` takes all that follows, and `.*` only what follows with a dot.
            let (taken, left) = rest.split_at(match operator.value() {
                TraversalOperator::FullSplat(_) => rest.len(),
                TraversalOperator::AttrSplat(_) => rest.iter().take_while(is_dotted).count(),
                _ => 0,
            });
            accesses.push(match operator.value() {
                TraversalOperator::GetAttr(name) => Access::Attribute(name.as_str().into()),
                TraversalOperator::LegacyIndex(index) => Access::Index(Expr::Number(*index.value() as f64)),
                TraversalOperator::Index(index) => Access::Index(self.expression(index)),
                _ => Access::Splat(self.accesses(taken)),
            });
            operators = left;
        }
        accesses
    }

    pub fn over(self, key: Option<&Decorated<Ident>>, value: &Ident, collection: &Expression) -> Loop {
        Loop {
            key: key.map(|key| key.as_str().into()),
            value: value.as_str().into(),
            collection: self.expression(collection),
        }
    }

    fn for_expression(self, each: &ForExpr) -> Expr {
        let repeated = Self::unplaced(self.text);
        Expr::For(Box::new(For {
            over: self.over(each.intro.key_var.as_ref(), &each.intro.value_var, &each.intro.collection_expr),
            key: each.key_expr.as_ref().map(|key| repeated.expression(key)),
            value: repeated.expression(&each.value_expr),
            is_grouped: each.grouping,
            condition: each.cond.as_ref().map(|condition| repeated.expression(&condition.expr)),
        }))
    }

    /// A node's spans count from the start of its file. In a `.tfvars.json` file, strings are no templates.
    pub fn json_item(self, step: Step, name: Option<Span>, node: &Node, has_templates: bool) -> Item {
        let string = |text: &str| match has_templates {
            true => Expr::parse_template(text).unwrap_or(Expr::Inexact),
            false => Expr::String(normalised(text)),
        };
        self.placed(step, name, node.span.clone(), |within| match &node.kind {
            Kind::String(text) => string(text),
            Kind::Literal(Value::Bool(flag)) => Expr::Bool(*flag),
            Kind::Literal(Value::Null) => Expr::Null,
            Kind::Literal(number) => number_of(&number.to_string()),
            Kind::List(items) => {
                let item = |(at, item)| within.json_item(Step::Index(at), None, item, has_templates);
                Expr::List(items.iter().enumerate().map(item).collect())
            }
            Kind::Map(fields) => {
                let entries = fields.iter().map(|field| {
                    let (step, name) = (Step::Key(field.key.clone()), Some(field.key_span.clone()));
                    (string(&field.key), within.json_item(step, name, &field.value, has_templates))
                });
                Expr::Object(entries.collect())
            }
        })
    }
}

/// Splats nest, and the parser does not limit how many follow each other.
const MAX_ACCESSES: usize = 32;

fn number_of(written: &str) -> Expr {
    exact_number(written).map_or(Expr::Inexact, Expr::Number)
}
