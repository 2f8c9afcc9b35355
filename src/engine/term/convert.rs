//! Conversions between terms and Rust values. Each Rust type has one Prolog type.

use std::sync::Arc;

use dashu_int::IBig;

use super::{Node, Term, View};
use crate::engine::Error;

/// A type that [`Term::get`] and [`Answer::get`](crate::Answer::get) can give. `Into<Term>` is the
/// way back.
///
/// | Rust | Prolog |
/// |---|---|
/// | `i8` to `i128`, `u8` to `u128`, `isize`, `usize` | an integer in that range |
/// | `f64` | a float |
/// | `bool` | `true` or `false` |
/// | `char` | an atom of one character |
/// | `String` | an atom; a string can be read as one too |
/// | `Vec<T>` | a list |
/// | [`Term`] | anything |
///
/// ```
/// use hornlet::{Error, FromTerm, Term, View};
///
/// struct Point(i32, i32);
///
/// impl FromTerm for Point {
///     fn from_term(term: &Term) -> Result<Self, Error> {
///         match term.view() {
///             View::Compound("point", [x, y]) => Ok(Point(x.get()?, y.get()?)),
///             _ => Err(Error::expected("point", term)),
///         }
///     }
/// }
///
/// let Point(x, y) = Term::compound("point", [3, 4]).get()?;
/// assert_eq!((x, y), (3, 4));
/// # Ok::<(), Error>(())
/// ```
pub trait FromTerm: Sized {
    /// Reads the value, or says why the term is not one, usually with [`Error::expected`].
    fn from_term(term: &Term) -> Result<Self, Error>;
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        impl From<$integer> for Term {
            fn from(value: $integer) -> Self {
                Self::integer(IBig::from(value))
            }
        }

        impl FromTerm for $integer {
            fn from_term(term: &Term) -> Result<Self, Error> {
                let value = match &term.0 {
                    Node::Integer(value) => Self::try_from(IBig::from(*value)),
                    Node::BigInteger(value) => Self::try_from(&**value),
                    _ => return Err(Error::expected("integer", term)),
                };
                value.map_err(|_| Error::out_of_range(stringify!($integer), term))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// NaN or an infinity is an error when it reaches an engine in the default dialect.
impl From<f64> for Term {
    fn from(value: f64) -> Self {
        Self(Node::Float(value))
    }
}

impl FromTerm for f64 {
    fn from_term(term: &Term) -> Result<Self, Error> {
        match term.view() {
            View::Float(value) => Ok(value),
            _ => Err(Error::expected("float", term)),
        }
    }
}

impl From<bool> for Term {
    fn from(value: bool) -> Self {
        Self::from(if value { "true" } else { "false" })
    }
}

impl FromTerm for bool {
    fn from_term(term: &Term) -> Result<Self, Error> {
        match term.view() {
            View::Atom("true") => Ok(true),
            View::Atom("false") => Ok(false),
            _ => Err(Error::expected("boolean", term)),
        }
    }
}

impl From<char> for Term {
    fn from(character: char) -> Self {
        Self::from(&*character.encode_utf8(&mut [0; 4]))
    }
}

impl FromTerm for char {
    fn from_term(term: &Term) -> Result<Self, Error> {
        match term.view() {
            View::Atom(text) if let Ok(character) = text.parse() => Ok(character),
            _ => Err(Error::expected("character", term)),
        }
    }
}

/// An atom with exactly this text, which is never read as Prolog.
impl From<&str> for Term {
    fn from(text: &str) -> Self {
        Self(Node::Atom(text.into()))
    }
}

impl From<&String> for Term {
    fn from(text: &String) -> Self {
        Self::from(text.as_str())
    }
}

impl From<String> for Term {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl FromTerm for String {
    fn from_term(term: &Term) -> Result<Self, Error> {
        match term.view() {
            View::Atom(text) | View::String(text) => Ok(text.to_owned()),
            _ => Err(Error::expected("atom", term)),
        }
    }
}

/// A list.
impl<T: Into<Term>> FromIterator<T> for Term {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let elements: Vec<Self> = elements.into_iter().map(Into::into).collect();
        let dot: Arc<str> = ".".into();
        elements.into_iter().rfold("[]".into(), |tail, head| {
            Self::from_parts(dot.clone(), [head, tail].into())
        })
    }
}

impl<T: Into<Term>> From<Vec<T>> for Term {
    fn from(elements: Vec<T>) -> Self {
        Self::from_iter(elements)
    }
}

impl<T: Into<Term>, const N: usize> From<[T; N]> for Term {
    fn from(elements: [T; N]) -> Self {
        Self::from_iter(elements)
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        let mut elements = Self::new();
        let mut rest = term;
        loop {
            match rest.view() {
                View::Compound(".", [head, tail]) => {
                    elements.push(head.get()?);
                    rest = tail;
                }
                View::Atom("[]") => return Ok(elements),
                View::Variable(_) => return Err(Error::expected("list", rest)),
                _ => return Err(Error::expected("list", term)),
            }
        }
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

impl Term {
    /// The term as a Rust value.
    ///
    /// # Errors
    /// [`Error::Conversion`] if the term is of another type, or out of range. Nothing is coerced.
    ///
    /// ```
    /// # use hornlet::Term;
    /// assert_eq!(Term::from(300).get::<u16>()?, 300);
    /// assert!(Term::from(300).get::<u8>().is_err());
    /// assert!(Term::from(300).get::<f64>().is_err());
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn get<T: FromTerm>(&self) -> Result<T, Error> {
        T::from_term(self)
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Self, Error> {
        Ok(term.clone())
    }
}
