//! Reads a type out of a tree, which is quicker than a copy of the whole tree as a `Value`.

use serde::Deserializer;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{IntoDeserializer, Visitor};
use serde_json::Error;

use super::{Kind, Node};

impl<'de> IntoDeserializer<'de, Error> for &'de Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &'de Node<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.kind {
            Kind::String(text) => visitor.visit_borrowed_str(text),
            Kind::Literal(value) => value.deserialize_any(visitor),
            Kind::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Kind::Map(entries) => {
                visitor.visit_map(MapDeserializer::new(entries.iter().map(|it| (&*it.key, &it.value))))
            }
        }
    }

    /// Looking the fields up makes the last of repeated keys count.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Kind::Map(_) = self.kind else { return self.deserialize_any(visitor) };
        visitor.visit_map(MapDeserializer::new(fields.iter().filter_map(|field| Some((*field, self.get(field)?)))))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple tuple_struct map enum identifier ignored_any
    }
}
