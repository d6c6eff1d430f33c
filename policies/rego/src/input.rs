//! Reads JSON into values. regorus's own reader refuses more than 32 levels, and keeps a copy of every key.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use regorus::Value;
use regorus::value::Object;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Leaves out the keys of the outermost object that are not wanted.
pub fn read(json: &str, is_wanted: &dyn Fn(&Value) -> bool) -> serde_json::Result<Value> {
    let mut reader = Reader { is_wanted: Some(is_wanted), ..Reader::default() };
    reader.deserialize(&mut serde_json::Deserializer::from_str(json))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    Reader::default().deserialize(deserializer)
}

/// Longer strings are seldom repeated.
const SHARED_UP_TO: usize = 48;

#[derive(Default)]
struct Reader<'a> {
    /// The outermost collection takes it.
    is_wanted: Option<&'a dyn Fn(&Value) -> bool>,
    strings: HashSet<Arc<str>, rustc_hash::FxBuildHasher>,
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        if text.len() > SHARED_UP_TO {
            return Ok(Value::String(text.into()));
        }
        if let Some(known) = self.strings.get(text) {
            return Ok(Value::String(known.clone()));
        }
        let new: Arc<str> = text.into();
        self.strings.insert(new.clone());
        Ok(Value::String(new))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        self.is_wanted = None;
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(&mut *self)? {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (mut entries, is_wanted) = (Vec::new(), self.is_wanted.take());
        while let Some(key) = map.next_key_seed(&mut *self)? {
            if is_wanted.is_none_or(|is_wanted| is_wanted(&key)) {
                entries.push((key, map.next_value_seed(&mut *self)?));
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(Object::from(BTreeMap::from_iter(entries)).into())
    }
}
