//! Terraform's types, and the one type that several values can all be converted to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::value::{Data, Form, Value};

#[derive(Clone, PartialEq)]
pub enum Type {
    /// `any`, or a type that is not known.
    Any,
    String,
    Number,
    Bool,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<Vec<Type>>),
    Object(Arc<BTreeMap<Arc<str>, Type>>),
}

impl Type {
    pub fn of(value: &Value) -> Self {
        match &value.data {
            Data::Unknown { kind, .. } | Data::Null(kind) => kind.clone(),
            Data::Bool(_) => Self::Bool,
            Data::Number(_) | Data::Rough(_) => Self::Number,
            Data::String(_) | Data::Partial(_) => Self::String,
            Data::List(list) => match &list.form {
                Form::Mixed => Self::Tuple(Arc::new(list.items.iter().map(Self::of).collect())),
                Form::Uniform(item) => Self::list(item.clone()),
                Form::Set(item) => Self::set(item.clone()),
            },
            Data::Map(map) => match &map.form {
                Form::Uniform(item) => Self::map(item.clone()),
                _ => {
                    Self::Object(Arc::new(map.items.iter().map(|(key, item)| (key.clone(), Self::of(item))).collect()))
                }
            },
        }
    }

    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn set(item: Self) -> Self {
        Self::Set(Arc::new(item))
    }

    pub fn map(item: Self) -> Self {
        Self::Map(Arc::new(item))
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }

    pub fn has_any(&self) -> bool {
        *self == Self::Any || self.parts().into_iter().any(Self::has_any)
    }

    /// The types of what it holds.
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(item) | Self::Set(item) | Self::Map(item) => vec![item],
            Self::Tuple(items) => items.iter().collect(),
            Self::Object(fields) => fields.values().collect(),
            _ => Vec::new(),
        }
    }

    /// What `wanted` comes to for a null or an empty collection of this type, if it certainly converts.
    pub fn converted(&self, wanted: &Self) -> Option<Self> {
        let item = |wanted: &Self| match self {
            Self::List(own) | Self::Set(own) | Self::Map(own) => own.converted(wanted),
            _ => Self::unify(&self.parts())?.converted(wanted),
        };
        match (self, wanted) {
            (Self::Any, other) | (other, Self::Any) => Some(other.clone()),
            (Self::List(_) | Self::Set(_) | Self::Tuple(_), Self::List(wanted)) => item(wanted).map(Self::list),
            (Self::List(_) | Self::Set(_) | Self::Tuple(_), Self::Set(wanted)) => item(wanted).map(Self::set),
            (Self::Map(_) | Self::Object(_), Self::Map(wanted)) => item(wanted).map(Self::map),
            (Self::Object(_), Self::Object(_)) | (Self::Tuple(_), Self::Tuple(_)) => Some(wanted.clone()),
            (Self::String, other) | (other, Self::String) if other.is_primitive() => Some(wanted.clone()),
            _ => (self == wanted).then(|| wanted.clone()),
        }
    }

    /// The type that all of `types` convert to, if there certainly is one.
    pub fn unify(types: &[&Self]) -> Option<Self> {
        let known: Vec<_> = types.iter().copied().filter(|kind| **kind != Self::Any).collect();
        let Some(&first) = known.first() else {
            return Some(Self::Any);
        };
        let all = |test: fn(&Self) -> bool| known.iter().all(|kind| test(kind));
        let any = |test: fn(&Self) -> bool| known.iter().any(|kind| test(kind));
        let are_same = known.iter().all(|kind| *kind == first);
        if all(Self::is_primitive) {
            let has_string = any(|kind| *kind == Self::String);
            return if are_same { Some(first.clone()) } else { has_string.then_some(Self::String) };
        }
        if any(Self::is_primitive) {
            return None;
        }
        if known.len() < types.len() {
            return Some(Self::Any);
        }
        if are_same {
            return Some(first.clone());
        }
        let parts: Vec<_> = known.iter().map(|kind| kind.parts()).collect();
        let column = |index: usize| Self::unify(&parts.iter().map(|parts| parts[index]).collect::<Vec<_>>());
        let item = || Self::unify(&parts.concat());
        match first {
            Self::Tuple(items)
                if known.iter().all(|kind| matches!(kind, Self::Tuple(other) if other.len() == items.len())) =>
            {
                Some(Self::Tuple(Arc::new((0..items.len()).map(column).collect::<Option<_>>()?)))
            }
            Self::Object(fields)
                if known.iter().all(|kind| matches!(kind, Self::Object(other) if other.keys().eq(fields.keys()))) =>
            {
                let fields = fields.keys().enumerate().map(|(index, name)| Some((name.clone(), column(index)?)));
                Some(Self::Object(Arc::new(fields.collect::<Option<_>>()?)))
            }
            _ if all(|kind| matches!(kind, Self::Object(_) | Self::Map(_))) => item().map(Self::map),
            _ if all(|kind| matches!(kind, Self::Tuple(_) | Self::List(_))) => item().map(Self::list),
            _ if all(|kind| matches!(kind, Self::Set(_))) => item().map(Self::set),
            // Beside a set, Terraform picks one of the given types, so only equal item types are certain.
            _ if all(|kind| matches!(kind, Self::Tuple(_) | Self::List(_) | Self::Set(_))) => {
                let item = item().filter(|item| parts.concat().iter().all(|part| *part == item))?;
                Some(if any(|kind| matches!(kind, Self::List(_))) { Self::list(item) } else { Self::set(item) })
            }
            _ => None,
        }
    }

    pub fn unify_values<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Self> {
        let types: Vec<_> = values.into_iter().map(Self::of).collect();
        Self::unify(&types.iter().collect::<Vec<_>>())
    }
}
