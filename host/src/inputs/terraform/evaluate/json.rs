//! Values from JSON, and as the three JSON trees that a plan has for each resource.

use serde_json::Value as Json;

use super::types::Type;
use super::value::{Data, Value};
use super::{Failure, Result};

impl Value {
    pub(super) fn parse_json(text: &str) -> Result<Self> {
        Ok(Self::from_json(&serde_json::from_str(text).map_err(|_| Failure::Unsure)?))
    }

    pub fn from_json(json: &Json) -> Self {
        match json {
            Json::Null => Self::null(),
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => {
                Self::from(number.to_string()).convert(&Type::Number).unwrap_or_else(|_| Self::unknown())
            }
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::tuple(items.iter().map(Self::from_json).collect()),
            Json::Object(entries) => {
                Self::object(entries.iter().map(|(key, item)| (key.as_str().into(), Self::from_json(item))).collect())
            }
        }
    }

    /// As in a plan's `after`: an unknown item is null, and an unknown attribute is left out.
    pub fn to_json(&self) -> Json {
        match &self.data {
            Data::Unknown { .. } | Data::Rough(_) | Data::Partial(_) | Data::Null(_) => Json::Null,
            Data::Bool(flag) => (*flag).into(),
            Data::Number(number) if number.fract() == 0.0 => (*number as i64).into(),
            Data::Number(number) => (*number).into(),
            Data::String(text) => (**text).into(),
            Data::List(list) => list.items.iter().map(Self::to_json).collect(),
            Data::Map(map) => {
                let known = map.items.iter().filter(|(_, item)| !item.is_unknown());
                known.map(|(key, item)| (&**key, item.to_json())).collect()
            }
        }
    }

    /// As in a plan's `after_unknown` and `after_sensitive`: `true` wherever `test` holds.
    pub fn mirror(&self, test: fn(&Self) -> bool) -> Json {
        match &self.data {
            _ if test(self) => true.into(),
            // Not even the keys of a sensitive map may show.
            _ if self.marks.is_sensitive => false.into(),
            Data::List(list) => list.items.iter().map(|item| item.mirror(test)).collect(),
            Data::Map(map) => {
                let mirrored = map.items.iter().map(|(key, item)| (&**key, item.mirror(test)));
                mirrored.filter(|(_, mirror)| *mirror != false).collect()
            }
            _ => false.into(),
        }
    }
}
