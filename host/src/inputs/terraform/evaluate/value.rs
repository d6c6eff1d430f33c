//! Terraform's values. Any part of one may be unknown or sensitive, and remembers where it was written.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::types::Type;
use super::{Failure, Result};
use crate::inputs::terraform::source::Written;

/// A string weighs one for each of this many bytes.
pub const BYTES_PER_WEIGHT: usize = 16;
/// From here on, an `f64` cannot hold every whole number. Terraform's numbers can.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

pub type Entries = BTreeMap<Arc<str>, Value>;

#[derive(Clone)]
pub struct Value {
    pub data: Data,
    pub marks: Marks,
    /// Where the user can edit it.
    pub origin: Option<Arc<Written>>,
    /// A string that was a number or a boolean until it shared a collection with strings.
    pub was_unified: bool,
}

#[derive(Clone)]
pub enum Data {
    Unknown {
        kind: Type,
        /// It is certainly not null.
        is_present: bool,
    },
    /// A number that is known only roughly, such as a third. Only rounding makes it known.
    Rough(f64),
    /// An unknown string, with the parts of it that are known. Nothing is computed from those.
    Partial(Arc<str>),
    Null(Type),
    Bool(bool),
    Number(f64),
    String(Arc<str>),
    List(Arc<Collection<Vec<Value>>>),
    Map(Arc<Collection<Entries>>),
}

/// What a value passes on to all that is computed from it.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub is_sensitive: bool,
    /// It depends on a variable of the root module that was left at its default.
    pub is_default: bool,
}

pub struct Collection<T> {
    pub items: T,
    pub form: Form,
    summary: Summary,
}

#[derive(Clone)]
pub enum Form {
    /// A tuple or an object.
    Mixed,
    /// A list or a map of this type.
    Uniform(Type),
    Set(Type),
}

/// What holds for a value with all that is in it. It is kept so that asking costs nothing.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub weight: usize,
    pub depth: usize,
    pub has_unknown: bool,
    pub marks: Marks,
}

impl Marks {
    pub const SENSITIVE: Self = Self { is_sensitive: true, is_default: false };
    pub const DEFAULT: Self = Self { is_sensitive: false, is_default: true };

    pub fn and(self, other: Self) -> Self {
        Self { is_sensitive: self.is_sensitive || other.is_sensitive, is_default: self.is_default || other.is_default }
    }
}

impl Summary {
    fn of<'a>(items: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut all = Self { weight: 1, ..Self::default() };
        for item in items.into_iter().map(Value::summary) {
            all.weight = all.weight.saturating_add(item.weight);
            all.depth = all.depth.max(item.depth + 1);
            all.has_unknown |= item.has_unknown;
            all.marks = all.marks.and(item.marks);
        }
        all
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, marks: Marks::default(), origin: None, was_unified: false }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Data::Bool(flag).into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.abs() < MAX_EXACT { Data::Number(number).into() } else { Self::present(Type::Number) }
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        (number as f64).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::String(crate::inputs::terraform::source::normalised(text)).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&Arc<str>> for Value {
    fn from(text: &Arc<str>) -> Self {
        Data::String(Arc::clone(text)).into()
    }
}

impl Value {
    pub fn unknown() -> Self {
        Data::Unknown { kind: Type::Any, is_present: false }.into()
    }

    /// Not null, but not known further.
    pub fn present(kind: Type) -> Self {
        Data::Unknown { kind, is_present: true }.into()
    }

    pub fn null() -> Self {
        Data::Null(Type::Any).into()
    }

    pub fn sequence(form: Form, items: Vec<Self>) -> Self {
        Data::List(Arc::new(Collection { summary: Summary::of(&items), items, form })).into()
    }

    pub fn mapping(form: Form, items: Entries) -> Self {
        let mut summary = Summary::of(items.values());
        let keys: usize = items.keys().map(|key| key.len() / BYTES_PER_WEIGHT).sum();
        summary.weight = summary.weight.saturating_add(keys);
        Data::Map(Arc::new(Collection { summary, items, form })).into()
    }

    pub fn tuple(items: Vec<Self>) -> Self {
        Self::sequence(Form::Mixed, items)
    }

    pub fn object(items: Entries) -> Self {
        Self::mapping(Form::Mixed, items)
    }

    pub fn strings<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::sequence(Form::Uniform(Type::String), items.into_iter().map(T::into).collect())
    }

    pub fn marked(mut self, marks: Marks) -> Self {
        self.marks = self.marks.and(marks);
        self
    }

    pub fn summary(&self) -> Summary {
        let within = match &self.data {
            Data::List(list) => list.summary,
            Data::Map(map) => map.summary,
            Data::String(text) => Summary { weight: 1 + text.len() / BYTES_PER_WEIGHT, ..Summary::default() },
            _ => Summary { weight: 1, has_unknown: self.is_unknown(), ..Summary::default() },
        };
        Summary { marks: within.marks.and(self.marks), ..within }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown { .. } | Data::Rough(_) | Data::Partial(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    /// Whether it is certainly not null.
    pub fn is_present(&self) -> bool {
        !matches!(self.data, Data::Null(_) | Data::Unknown { is_present: false, .. })
    }

    /// Whether it is other than null, where that is known.
    pub fn is_given(&self) -> Option<bool> {
        (self.is_null() || self.is_present()).then(|| self.is_present())
    }

    /// What it holds, if it is a collection.
    pub fn fields(&self) -> impl Iterator<Item = &Self> {
        self.items().into_iter().flatten().chain(self.entries().into_iter().flat_map(BTreeMap::values))
    }

    pub fn form(&self) -> Option<&Form> {
        match &self.data {
            Data::List(list) => Some(&list.form),
            Data::Map(map) => Some(&map.form),
            _ => None,
        }
    }

    pub fn is_set(&self) -> bool {
        matches!(self.form(), Some(Form::Set(_)))
    }

    /// Why it cannot serve as what was asked for.
    fn mismatch(&self) -> Failure {
        if self.is_unknown() { Failure::Unsure } else { Failure::Invalid }
    }

    pub fn text(&self) -> Result<Arc<str>> {
        match &self.data {
            Data::String(text) => Ok(Arc::clone(text)),
            Data::Bool(flag) => Ok(flag.to_string().into()),
            Data::Number(number) => Ok(number.to_string().into()),
            _ => Err(self.mismatch()),
        }
    }

    pub fn number(&self) -> Result<f64> {
        match &self.data {
            Data::Number(number) => Ok(*number),
            Data::String(text) => parse_number(text),
            _ => Err(self.mismatch()),
        }
    }

    pub fn whole(&self) -> Result<i64> {
        let number = self.number()?;
        if number.fract() == 0.0 { Ok(number as i64) } else { Err(Failure::Invalid) }
    }

    /// A whole number that is not negative.
    pub fn count(&self) -> Result<usize> {
        usize::try_from(self.whole()?).map_err(|_| Failure::Invalid)
    }

    pub fn truth(&self) -> Result<bool> {
        match &self.data {
            Data::Bool(flag) => Ok(*flag),
            Data::String(text) if matches!(&**text, "true" | "1") => Ok(true),
            Data::String(text) if matches!(&**text, "false" | "0") => Ok(false),
            _ => Err(self.mismatch()),
        }
    }

    /// The items of a tuple, a list or a set.
    pub fn items(&self) -> Result<&[Self]> {
        if let Data::List(list) = &self.data { Ok(&list.items) } else { Err(self.mismatch()) }
    }

    pub fn entries(&self) -> Result<&Entries> {
        if let Data::Map(map) = &self.data { Ok(&map.items) } else { Err(self.mismatch()) }
    }

    /// The keys and values that `for` goes through.
    pub fn pairs(&self) -> Result<Vec<(Self, Self)>> {
        let pair = |key: Self, item: &Self| (key.marked(self.marks), item.clone().marked(self.marks));
        if let Data::Map(map) = &self.data {
            return Ok(map.items.iter().map(|(key, item)| pair(key.into(), item)).collect());
        }
        let items = self.items()?.iter().enumerate();
        Ok(items.map(|(index, item)| pair(if self.is_set() { item.clone() } else { index.into() }, item)).collect())
    }

    /// `self.name`
    pub fn attribute(&self, name: &str) -> Result<Self> {
        Ok(self.entries()?.get(name).ok_or(Failure::Invalid)?.clone().marked(self.marks))
    }

    /// `self[key]`
    pub fn index(&self, key: &Self) -> Result<Self> {
        let item = match &self.data {
            Data::Map(map) => map.items.get(&key.text()?),
            Data::List(list) if !self.is_set() => list.items.get(key.count()?),
            _ => return Err(self.mismatch()),
        };
        Ok(item.ok_or(Failure::Invalid)?.clone().marked(self.marks).marked(key.marks))
    }

    /// `self == other`, where that is certain.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        let are_alike = self.is_alike(other)?;
        // Collections with equal items are equal only if their types are, which may be known only in part.
        let is_in_doubt = are_alike && self.form().is_some() && Type::of(self) != Type::of(other);
        (!is_in_doubt).then_some(are_alike)
    }

    fn is_alike(&self, other: &Self) -> Option<bool> {
        match (&self.data, &other.data) {
            (Data::Null(_), Data::Null(_)) => Some(true),
            (Data::Null(_), _) => other.is_present().then_some(false),
            (_, Data::Null(_)) => self.is_present().then_some(false),
            _ if self.is_unknown() || other.is_unknown() => None,
            (Data::Bool(a), Data::Bool(b)) => Some(a == b),
            (Data::Number(a), Data::Number(b)) => Some(a == b),
            (Data::String(a), Data::String(b)) => Some(a == b),
            (Data::List(a), Data::List(b)) if a.items.len() == b.items.len() => all_alike(a.items.iter().zip(&b.items)),
            (Data::Map(a), Data::Map(b)) if a.items.keys().eq(b.items.keys()) => {
                all_alike(a.items.values().zip(b.items.values()))
            }
            _ => Some(false),
        }
    }
}

fn all_alike<'a>(pairs: impl Iterator<Item = (&'a Value, &'a Value)>) -> Option<bool> {
    let mut verdict = Some(true);
    for (a, b) in pairs {
        match a.is_alike(b) {
            Some(true) => {}
            Some(false) => return Some(false),
            None => verdict = None,
        }
    }
    verdict
}

pub fn parse_number(text: &str) -> Result<f64> {
    if let Some(number) = crate::inputs::terraform::source::exact_number(text) {
        return Ok(number);
    }
    // Terraform also reads spellings such as `Inf` and `1p4`, and more digits than fit here.
    let may_be_number = !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || "+-._eEpPiInf".contains(c));
    let is_version = text.matches('.').count() > 1;
    Err(if may_be_number && !is_version { Failure::Unsure } else { Failure::Invalid })
}
