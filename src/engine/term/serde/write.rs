//! From a Rust value to a term.

use serde::ser::{self, Serialize};

use super::fault::{Fault, snake_case};
use crate::engine::Term;

type Written<T = Term> = Result<T, Fault>;

pub struct Writer;

/// The arguments of a compound term, or the elements of a list, so far.
pub struct Parts {
    /// A list has none.
    name: Option<&'static str>,
    terms: Vec<Term>,
}

impl Parts {
    fn of(name: Option<&'static str>) -> Written<Self> {
        let terms = Vec::new();
        Ok(Self { name, terms })
    }

    fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Written<()> {
        self.terms.push(value.serialize(Writer)?);
        Ok(())
    }

    fn finish(self) -> Written {
        Ok(match self.name {
            Some(name) => Term::compound(&snake_case(name), self.terms),
            None => self.terms.into(),
        })
    }
}

macro_rules! write_plainly {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Written {
            Ok(value.into())
        }
    )*};
}

impl ser::Serializer for Writer {
    type Ok = Term;
    type Error = Fault;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    write_plainly! {
        serialize_bool bool, serialize_char char, serialize_str &str, serialize_f64 f64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128
    }

    fn serialize_f32(self, value: f32) -> Written {
        Ok(f64::from(value).into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        Ok(bytes.iter().copied().collect())
    }

    fn serialize_none(self) -> Written {
        Ok("none".into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.serialize_newtype_struct("some", value)
    }

    fn serialize_unit(self) -> Written {
        Ok("[]".into())
    }

    fn serialize_unit_struct(self, name: &'static str) -> Written {
        Ok(snake_case(name).into())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.serialize_unit_struct(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Written {
        Ok(Term::compound(&snake_case(name), [value.serialize(Self)?]))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        self.serialize_newtype_struct(variant, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Written<Parts> {
        Parts::of(None)
    }

    fn serialize_tuple(self, _: usize) -> Written<Parts> {
        Parts::of(None)
    }

    fn serialize_map(self, _: Option<usize>) -> Written<Parts> {
        Parts::of(None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Written<Parts> {
        Parts::of(Some(name))
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Written<Parts> {
        Parts::of(Some(name))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Written<Parts> {
        Parts::of(Some(variant))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Written<Parts> {
        Parts::of(Some(variant))
    }
}

macro_rules! write_in_order {
    ($($kind:ident $method:ident),*) => {$(
        impl ser::$kind for Parts {
            type Ok = Term;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Written<()> {
                self.add(value)
            }

            fn end(self) -> Written {
                self.finish()
            }
        }
    )*};
}

write_in_order! {
    SerializeSeq serialize_element, SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field
}

macro_rules! write_named_fields {
    ($($kind:ident),*) => {$(
        impl ser::$kind for Parts {
            type Ok = Term;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, field: &'static str, value: &T) -> Written<()> {
                self.add(value).map_err(|fault| fault.in_field(field))
            }

            /// A field is known by its position, so one that is skipped must still take up its own.
            fn skip_field(&mut self, _: &'static str) -> Written<()> {
                self.add(&None::<()>)
            }

            fn end(self) -> Written {
                self.finish()
            }
        }
    )*};
}

write_named_fields!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Parts {
    type Ok = Term;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written<()> {
        self.add(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written<()> {
        self.add(value)
    }

    fn end(self) -> Written {
        let pair = |key_and_value| Term::compound("-", key_and_value);
        Ok(self.terms.chunks(2).map(pair).collect())
    }
}
