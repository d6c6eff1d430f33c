//! Expressions, in one shape for HCL and for Terraform's JSON syntax.

use std::sync::Arc;

use hcl_edit::expr::{BinaryOperator, UnaryOperator};
use unicode_normalization::UnicodeNormalization;

use super::SourceFile;
use super::lower::Lowering;
use crate::inputs::text::Span;
use crate::inputs::text::attribute::Step;

pub enum Expr {
    Null,
    Bool(bool),
    Number(f64),
    String(Arc<str>),
    /// A number or a string that cannot be read here exactly as Terraform reads it.
    Inexact,
    List(Vec<Item>),
    Object(Vec<(Expr, Item)>),
    Template(Vec<Part>),
    Name(Arc<str>),
    Traversal(Box<Expr>, Vec<Access>),
    Call(Box<Call>),
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    /// The condition, and the two results.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
}

/// The value of an attribute, or of an entry of a collection.
pub struct Item {
    pub value: Expr,
    /// Absent inside a loop or a template, where one text stands for many values.
    pub written: Option<Arc<Written>>,
}

/// Where an attribute or an entry is written.
pub struct Written {
    pub file: Arc<SourceFile>,
    /// Its name or its position.
    pub step: Step<'static>,
    /// Empty for an item of a list.
    pub name_span: Span,
    /// From the name to the end of the value.
    pub span: Span,
    /// The attribute or entry that holds it.
    pub parent: Option<Arc<Written>>,
}

pub enum Access {
    Attribute(Arc<str>),
    Index(Expr),
    /// Applies these to each item.
    Splat(Vec<Access>),
}

pub struct Call {
    pub name: Box<str>,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

/// `for KEY, VALUE in COLLECTION`
pub struct Loop {
    pub key: Option<Box<str>>,
    pub value: Box<str>,
    pub collection: Expr,
}

pub struct For {
    pub over: Loop,
    /// Set if the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub is_grouped: bool,
    pub condition: Option<Expr>,
}

pub enum Part {
    Literal(String),
    Value(Expr),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

impl Written {
    /// Whether it is inside a collection, and not an attribute of a block.
    pub fn is_entry(&self) -> bool {
        self.parent.is_some()
    }

    /// Itself, and all that holds it.
    pub fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |written| written.parent.as_deref())
    }
}

impl Expr {
    pub fn parse(text: &str) -> Option<Self> {
        Some(Lowering::unplaced(text).expression(&hcl_edit::parser::parse_expr(text).ok()?))
    }

    /// A template file, or a string of the JSON syntax.
    pub fn parse_template(text: &str) -> Option<Self> {
        if !text.contains("${") && !text.contains("%{") {
            return Some(Self::String(normalised(text)));
        }
        Some(Lowering::unplaced(text).bare_template(&hcl_edit::parser::parse_template(text).ok()?))
    }

    /// The expression inside a string, as the JSON syntax writes types and references.
    pub fn unquoted(&self) -> Option<Self> {
        Self::parse(self.as_text()?).filter(|inner| inner.as_text().is_none())
    }

    pub fn as_text(&self) -> Option<&Arc<str>> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Item]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn as_call(&self) -> Option<(&str, &[Self])> {
        if let Self::Call(call) = self { Some((&call.name, &call.arguments)) } else { None }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Object(_))
    }

    /// Whether it only picks from a value that has a name.
    pub fn is_plain_reference(&self) -> bool {
        match self {
            Self::Name(_) => true,
            Self::Traversal(start, accesses) => {
                start.is_plain_reference() && !accesses.iter().any(|access| matches!(access, Access::Splat(_)))
            }
            _ => false,
        }
    }

    /// The steps of a static reference such as `a[0].b` or `a.0.b`, also when it is written in quotes.
    pub fn steps(&self) -> Option<Vec<Step<'static>>> {
        let key = |key: &str| Step::Key(key.to_owned().into());
        match self {
            Self::Name(name) => Some(vec![key(name)]),
            Self::String(_) => self.unquoted()?.steps(),
            Self::Traversal(start, accesses) => {
                let mut steps = start.steps()?;
                for access in accesses {
                    steps.push(match access {
                        Access::Attribute(name) | Access::Index(Self::String(name)) => key(name),
                        Access::Index(Self::Number(index)) if *index >= 0.0 => Step::Index(*index as usize),
                        _ => return None,
                    });
                }
                Some(steps)
            }
            _ => None,
        }
    }
}

/// Terraform keeps every string in Unicode's composed form.
pub fn normalised(text: &str) -> Arc<str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// The number that `text` spells, if an `f64` keeps all its digits.
pub fn exact_number(text: &str) -> Option<f64> {
    let digits = text.split(['e', 'E']).next()?.trim_start_matches(['-', '+', '0', '.']);
    let number: f64 = text.parse().ok()?;
    let is_in_range = digits.is_empty() || (1e-100..1e15).contains(&number.abs());
    (is_in_range && digits.bytes().filter(u8::is_ascii_digit).count() <= 15).then_some(number)
}
