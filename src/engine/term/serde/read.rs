//! From a term, or the bindings of an answer, to a Rust value.

use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use super::fault::{Fault, snake_case};
use crate::engine::{Error, Term, View};

/// A type's `Deserialize` recurses on the value, so the depth must be bounded. Lists are not deep.
const MAX_DEPTH: usize = 128;

type Read<T> = Result<T, Fault>;
type Fields = &'static [&'static str];

/// Fills a struct. `lookup` gives the value for a field's name, if there is one.
pub fn from_bindings<T: DeserializeOwned>(
    lookup: impl Fn(&str) -> Option<Result<Term, Error>>,
) -> Result<T, Error> {
    Ok(T::deserialize(Bindings(lookup))?)
}

#[derive(Clone, Copy)]
pub struct Reader<'term> {
    term: &'term Term,
    depth: usize,
}

impl<'term> Reader<'term> {
    pub fn new(term: &'term Term) -> Self {
        Self { term, depth: 0 }
    }

    fn inner<'part>(self, term: &'part Term) -> Read<Reader<'part>> {
        if self.depth == MAX_DEPTH {
            let fault = Term::compound("representation_error", ["max_depth"]);
            return Err(Error::Conversion(fault).into());
        }
        let depth = self.depth + 1;
        Ok(Reader { term, depth })
    }

    fn mismatch<T>(self, expected: &str) -> Read<T> {
        Err(Error::expected(expected, self.term).into())
    }

    fn name_and_arguments(self) -> Option<(&'term str, &'term [Term])> {
        match self.term.view() {
            View::Atom(name) => Some((name, &[])),
            View::Compound(name, arguments) => Some((name, arguments)),
            _ => None,
        }
    }

    /// The arguments, if the term is what a struct or a variant of this name and arity becomes.
    fn arguments(self, name: &str, arity: usize) -> Read<&'term [Term]> {
        let name = snake_case(name);
        match self.name_and_arguments() {
            Some((found, arguments)) if found == name && arguments.len() == arity => Ok(arguments),
            _ => self.mismatch(&format!("{name}/{arity}")),
        }
    }

    fn in_order<'de, V: Visitor<'de>>(self, terms: &[Term], visitor: V) -> Read<V::Value> {
        let readers = terms.iter().map(|term| self.inner(term));
        let mut sequence = SeqDeserializer::new(readers.collect::<Read<Vec<_>>>()?.into_iter());
        let value = visitor.visit_seq(&mut sequence)?;
        sequence.end().map(|()| value)
    }
}

macro_rules! read_plainly {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            visitor.$visit(self.term.get()?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    read_plainly! {
        deserialize_bool visit_bool, deserialize_char visit_char,
        deserialize_f32 visit_f64, deserialize_f64 visit_f64,
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_i128 visit_i128,
        deserialize_u8 visit_u8, deserialize_u16 visit_u16, deserialize_u32 visit_u32,
        deserialize_u64 visit_u64, deserialize_u128 visit_u128,
        deserialize_str visit_string, deserialize_string visit_string,
        deserialize_identifier visit_string,
        deserialize_bytes visit_byte_buf, deserialize_byte_buf visit_byte_buf
    }

    /// For a type that takes whatever it finds. A compound term is the sequence of its arguments.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.term.view() {
            View::Integer(_) => self.deserialize_i64(visitor),
            View::BigInteger if let Ok(value) = self.term.get() => visitor.visit_u64(value),
            View::BigInteger => self.deserialize_i128(visitor),
            View::Float(_) => self.deserialize_f64(visitor),
            View::Atom("true" | "false") => self.deserialize_bool(visitor),
            View::Atom("[]") | View::Compound(".", [_, _]) => self.deserialize_seq(visitor),
            View::Atom(_) | View::String(_) => self.deserialize_string(visitor),
            View::Compound(_, arguments) => self.in_order(arguments, visitor),
            View::Variable(_) => self.mismatch("nonvar"),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.name_and_arguments() {
            Some(("none", [])) => visitor.visit_none(),
            Some(("some", [value])) => visitor.visit_some(self.inner(value)?),
            _ => self.mismatch("option"),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_unit_struct("[]", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Read<V::Value> {
        self.arguments(name, 0)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_newtype_struct(self.inner(&self.arguments(name, 1)?[0])?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.in_order(&self.term.get::<Vec<Term>>()?, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        arity: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.in_order(self.arguments(name, arity)?, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let pairs: Vec<Term> = self.term.get()?;
        let entries = pairs.iter().map(|pair| match pair.view() {
            View::Compound("-", [key, value]) => Ok((self.inner(key)?, self.inner(value)?)),
            _ => Reader::new(pair).mismatch("pair"),
        });
        let entries = entries.collect::<Read<Vec<_>>>()?;
        visitor.visit_map(de::value::MapDeserializer::new(entries.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Fields,
        visitor: V,
    ) -> Read<V::Value> {
        let arguments = self.arguments(name, fields.len())?;
        let readers = arguments.iter().map(|argument| self.inner(argument));
        let readers = readers.collect::<Read<Vec<_>>>()?;
        visitor.visit_map(Struct::new(fields.iter().copied().zip(readers)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Fields,
        visitor: V,
    ) -> Read<V::Value> {
        let found = self.name_and_arguments().map(|(found, _)| found);
        match variants
            .iter()
            .find(|name| Some(&*snake_case(name)) == found)
        {
            Some(name) => visitor.visit_enum(Variant { name, reader: self }),
            None => self.mismatch(&snake_case(name)),
        }
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A struct's fields with their values. A fault in a value is told the field's name.
struct Struct<'term> {
    /// The next one last.
    fields: Vec<(&'static str, Reader<'term>)>,
}

impl<'term> Struct<'term> {
    fn new(fields: impl DoubleEndedIterator<Item = (&'static str, Reader<'term>)>) -> Self {
        let fields = fields.rev().collect();
        Self { fields }
    }
}

impl<'de> de::MapAccess<'de> for Struct<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let next = self.fields.last();
        next.map(|(field, _)| seed.deserialize(StrDeserializer::new(field)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        let (field, reader) = self.fields.pop().expect("serde asks for a key first");
        seed.deserialize(reader)
            .map_err(|fault| fault.in_field(field))
    }
}

/// A variant is read as a struct of its name would be.
struct Variant<'term> {
    name: &'static str,
    reader: Reader<'term>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        let name = StrDeserializer::<Fault>::new(self.name);
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Read<()> {
        self.reader.arguments(self.name, 0).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        seed.deserialize(
            self.reader
                .inner(&self.reader.arguments(self.name, 1)?[0])?,
        )
    }

    fn tuple_variant<V: Visitor<'de>>(self, arity: usize, visitor: V) -> Read<V::Value> {
        de::Deserializer::deserialize_tuple_struct(self.reader, self.name, arity, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Fields, visitor: V) -> Read<V::Value> {
        de::Deserializer::deserialize_struct(self.reader, self.name, fields, visitor)
    }
}

struct Bindings<F>(F);

impl<'de, F: Fn(&str) -> Option<Result<Term, Error>>> de::Deserializer<'de> for Bindings<F> {
    type Error = Fault;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Fields,
        visitor: V,
    ) -> Read<V::Value> {
        let bound = fields.iter().filter_map(|&field| {
            let value = self.0(field)?.map_err(|error| Fault::from(error).in_field(field));
            Some(value.map(|value| (field, value)))
        });
        let bound = bound.collect::<Read<Vec<_>>>()?;
        let readers = bound
            .iter()
            .map(|(field, value)| (*field, Reader::new(value)));
        visitor.visit_map(Struct::new(readers))
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Read<V::Value> {
        Err(Error::Usage("an answer can fill only a struct with named fields".into()).into())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
