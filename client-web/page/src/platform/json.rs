//! JSON, parsed and written by the browser.
//!
//! `serde_wasm_bindgen` could read it too, but the page never shows why a value is unreadable,
//! and the code that says why is a tenth of the download.
//!
//! Names are looked up here, once, and serde is given fields and variants by position. That leaves
//! out the code that it makes for each type to match them. So the types that the page reads cannot
//! use `alias` or `flatten`.

use js_sys::{Array, ArrayIntoIter, JSON, Object, Reflect};
use serde::de::value::U64Deserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::{Serialize, forward_to_deserialize_any};
use wasm_bindgen::{JsCast, JsValue};

/// Writes a value as JSON.
pub fn write(value: &impl Serialize) -> Option<String> {
    JSON::stringify(&serde_wasm_bindgen::to_value(value).ok()?)
        .ok()?
        .as_string()
}

/// Reads a value, or gives nothing if the text is not one.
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

impl Parsed {
    /// `undefined` if there is no such property.
    fn property(&self, name: &JsValue) -> JsValue {
        Reflect::get(&self.0, name).unwrap_or_default()
    }

    fn items(self) -> Result<Items, Unreadable> {
        Ok(Items(
            self.0
                .dyn_into::<Array>()
                .map_err(|_| Unreadable)?
                .into_iter(),
        ))
    }

    /// An object's fields, in the order of `names`.
    fn fields(self, names: &[&str]) -> Result<Items, Unreadable> {
        if !self.0.is_object() {
            return Err(Unreadable);
        }
        Ok(Items(
            names
                .iter()
                .map(|&name| self.property(&name.into()))
                .collect::<Array>()
                .into_iter(),
        ))
    }

    /// Reads a bare name, or an object with one name in it. An unknown name is numbered after all
    /// of `names`.
    fn variant(self, names: &[&str]) -> Result<Variant, Unreadable> {
        let (name, content) = if self.0.is_string() {
            (self.0, JsValue::NULL)
        } else {
            let name = Object::keys(self.0.dyn_ref::<Object>().ok_or(Unreadable)?).get(0);
            let content = self.property(&name);
            (name, content)
        };
        let name = name.as_string().ok_or(Unreadable)?;
        Ok(Variant {
            index: names.iter().take_while(|&&known| known != name).count(),
            content: Self(content),
        })
    }
}

type Read<'de, V> = Result<<V as Visitor<'de>>::Value, Unreadable>;

impl<'de> Deserializer<'de> for Parsed {
    type Error = Unreadable;

    /// Whatever has no method of its own here is a whole number.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        let number = self.0.as_f64().ok_or(Unreadable)?;
        if number.fract() != 0.0 {
            return Err(Unreadable);
        }
        visitor.visit_i64(number as i64)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_f64(self.0.as_f64().ok_or(Unreadable)?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_bool(self.0.as_bool().ok_or(Unreadable)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_string(self.0.as_string().ok_or(Unreadable)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        if self.0.is_null_or_undefined() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<'de, V> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_seq(self.items()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &[&str],
        visitor: V,
    ) -> Read<'de, V> {
        visitor.visit_seq(self.fields(names)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &[&str],
        visitor: V,
    ) -> Read<'de, V> {
        visitor.visit_enum(self.variant(names)?)
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 char str bytes byte_buf
        unit unit_struct tuple tuple_struct map identifier ignored_any
    }
}

/// The items of an array, or the fields of a struct.
struct Items(ArrayIntoIter);

impl<'de> SeqAccess<'de> for Items {
    type Error = Unreadable;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Unreadable> {
        let Some(item) = self.0.next() else {
            return Ok(None);
        };
        let is_missing = item.is_undefined();
        match seed.deserialize(Parsed(item)) {
            // Serde then takes the field's default, or fails if it has none.
            Err(Unreadable) if is_missing => Ok(None),
            value => value.map(Some),
        }
    }
}

struct Variant {
    index: usize,
    content: Parsed,
}

impl<'de> EnumAccess<'de> for Variant {
    type Error = Unreadable;
    type Variant = Parsed;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Parsed), Unreadable> {
        Ok((
            seed.deserialize(U64Deserializer::new(self.index as u64))?,
            self.content,
        ))
    }
}

impl<'de> VariantAccess<'de> for Parsed {
    type Error = Unreadable;

    fn unit_variant(self) -> Result<(), Unreadable> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, Unreadable> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<'de, V> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: &[&str], visitor: V) -> Read<'de, V> {
        visitor.visit_seq(self.fields(names)?)
    }
}
