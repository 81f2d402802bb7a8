//! JSON, parsed and written by the browser.
//!
//! `serde_wasm_bindgen` could read it too, but the page never shows why a value is unreadable,
//! and the code that says why is a tenth of the download.

use js_sys::{Array, JSON, Object};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::{Serialize, forward_to_deserialize_any};
use wasm_bindgen::{JsCast, JsValue};

pub fn write(value: &impl Serialize) -> Option<String> {
    JSON::stringify(&serde_wasm_bindgen::to_value(value).ok()?).ok()?.as_string()
}

pub fn read<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(Parsed(JSON::parse(text).ok()?)).ok()
}

#[derive(Debug, thiserror::Error)]
#[error("unreadable")]
struct Unreadable;

impl serde::de::Error for Unreadable {
    #[inline]
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Parsed(JsValue);

type Fields<'de> = MapDeserializer<'de, std::vec::IntoIter<(Parsed, Parsed)>, Unreadable>;

impl Parsed {
    fn fields<'de>(self) -> Result<Fields<'de>, Unreadable> {
        let object = self.0.dyn_into::<Object>().map_err(|_| Unreadable)?;
        let fields = Object::keys(&object).into_iter().zip(Object::values(&object));
        Ok(MapDeserializer::new(fields.map(|(name, value)| (Self(name), Self(value))).collect::<Vec<_>>().into_iter()))
    }
}

impl IntoDeserializer<'_, Unreadable> for Parsed {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

type Read<'de, V> = Result<<V as Visitor<'de>>::Value, Unreadable>;

impl<'de> Deserializer<'de> for Parsed {
    type Error = Unreadable;

    /// Every number that the page reads is whole.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_i64(self.0.as_f64().ok_or(Unreadable)? as i64)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_bool(self.0.as_bool().ok_or(Unreadable)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_string(self.0.as_string().ok_or(Unreadable)?)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        self.deserialize_string(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<'de, V> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor
            .visit_seq(SeqDeserializer::new(self.0.dyn_into::<Array>().map_err(|_| Unreadable)?.into_iter().map(Self)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_map(self.fields()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<'de, V> {
        self.deserialize_map(visitor)
    }

    /// A bare name is read as that name with nothing under it.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<'de, V> {
        let variant = if self.0.is_string() {
            MapDeserializer::new(vec![(self, Self(JsValue::NULL))].into_iter())
        } else {
            self.fields()?
        };
        visitor.visit_enum(MapAccessDeserializer::new(variant))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit_struct tuple tuple_struct
    }
}
