//! Terms as a host sees them: immutable, independent of any engine, and cheap to clone.
//!
//! A [`Term`] is a finite tree. Nothing here recurses on its depth, not even dropping it.

mod arguments;
mod convert;
mod display;
mod export;
mod import;
mod order;
#[cfg(feature = "serde")]
mod serde;

use std::sync::Arc;

use dashu_int::IBig;

#[cfg(feature = "serde")]
pub(super) use self::serde::from_bindings;
#[cfg(feature = "serde")]
pub use self::serde::{from_term, to_term};
pub use arguments::Arguments;
pub use convert::FromTerm;
pub(super) use display::{Notation, NotationCache};
pub(super) use export::{Export, Unfit};
pub(super) use import::Import;

/// A Prolog term that owns its text, so it outlives its engine and can go to another.
///
/// Make one with `into`, [`Term::compound`] or [`Term::var`]. Read one with [`Term::get`] or
/// [`Term::view`]. Terms are equal when `==/2` would say so, are in the standard order, and display as `writeq/1` writes them
/// with the standard operators.
///
/// ```
/// use hornlet::Term;
///
/// let order = Term::compound("order", ["Green tea".into(), Term::from(vec![2, 3])]);
/// assert_eq!(order.to_string(), "order('Green tea',[2,3])");
/// ```
#[derive(Clone)]
pub struct Term(Node);

#[derive(Clone)]
enum Node {
    /// The allocation is the variable's identity.
    Variable(Arc<Variable>),
    Integer(i64),
    /// Only for what does not fit `Integer`.
    BigInteger(Arc<IBig>),
    Float(f64),
    Atom(Arc<str>),
    String(Arc<str>),
    Compound(Arc<Compound>),
}

struct Variable {
    /// The variable's name in the answer that it came from.
    name: Option<Box<str>>,
}

struct Compound {
    name: Arc<str>,
    /// Never empty.
    arguments: Box<[Term]>,
    summary: Summary,
}

/// What is known of a whole term without walking it.
#[derive(Clone, Copy)]
struct Summary {
    /// Roughly how many cells it takes as a tree, as far as this can count.
    size: u32,
    has_variable: bool,
    has_string: bool,
}

/// The outermost layer of a [`Term`].
///
/// ```
/// use hornlet::{Term, View};
///
/// let point = Term::compound("point", [3, 4]);
/// let View::Compound("point", [x, _]) = point.view() else { panic!("not a point") };
/// assert_eq!(x.view(), View::Integer(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum View<'term> {
    /// An unbound variable, with the name that its [`Answer`](crate::Answer) displays: the query's
    /// own, `_A` and so on, or `_` if it needs none. To tell variables apart, compare the terms.
    Variable(&'term str),
    /// An integer that fits an `i64`.
    Integer(i64),
    /// Any other integer. Displaying the term gives its decimal digits.
    BigInteger,
    /// A float.
    Float(f64),
    /// An atom. The empty list is the atom `[]`.
    Atom(&'term str),
    /// A string, which only [SWI-Prolog's dialect](crate::Dialect::Swi) has.
    String(&'term str),
    /// A name and at least one argument. Any other list is `'.'(Head, Tail)`, in either dialect.
    Compound(&'term str, &'term [Term]),
}

impl Term {
    /// `name(arguments...)`, or the atom `name` if there are no arguments.
    ///
    /// ```
    /// # use hornlet::Term;
    /// assert_eq!(Term::compound("-", ["tea", "milk"]).to_string(), "tea-milk");
    /// ```
    pub fn compound(name: &str, arguments: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::from_parts(name.into(), arguments.into_iter().map(Into::into).collect())
    }

    /// A string. An engine in the default dialect takes it as a list of codes.
    ///
    /// ```
    /// # use hornlet::Term;
    /// assert_eq!(Term::string("tea").to_string(), r#""tea""#);
    /// ```
    pub fn string(text: &str) -> Self {
        Self(Node::String(text.into()))
    }

    /// A new variable, distinct from every other. Its clones are the same variable.
    ///
    /// ```
    /// # use hornlet::Term;
    /// let shared = Term::var();
    /// let term = Term::compound("f", [shared.clone(), shared, Term::var()]);
    /// assert_eq!(term.to_string(), "f(_A,_A,_)");
    /// ```
    pub fn var() -> Self {
        Self::variable(None)
    }

    /// The outermost layer, to match on.
    pub fn view(&self) -> View<'_> {
        match &self.0 {
            Node::Variable(variable) => View::Variable(variable.name.as_deref().unwrap_or("_")),
            Node::Integer(value) => View::Integer(*value),
            Node::BigInteger(_) => View::BigInteger,
            Node::Float(value) => View::Float(*value),
            Node::Atom(text) => View::Atom(text),
            Node::String(text) => View::String(text),
            Node::Compound(compound) => View::Compound(&compound.name, &compound.arguments),
        }
    }

    fn variable(name: Option<Box<str>>) -> Self {
        Self(Node::Variable(Arc::new(Variable { name })))
    }

    fn integer(value: IBig) -> Self {
        Self(i64::try_from(&value).map_or_else(|_| Node::BigInteger(value.into()), Node::Integer))
    }

    fn from_parts(name: Arc<str>, arguments: Box<[Self]>) -> Self {
        let summary = arguments
            .iter()
            .map(Self::summary)
            .reduce(|one, other| Summary {
                size: one.size.saturating_add(other.size),
                has_variable: one.has_variable || other.has_variable,
                has_string: one.has_string || other.has_string,
            });
        let Some(mut summary) = summary else {
            return Self(Node::Atom(name));
        };
        summary.size = summary.size.saturating_add(1);
        Self(Node::Compound(Arc::new(Compound {
            name,
            arguments,
            summary,
        })))
    }

    fn summary(&self) -> Summary {
        let words = match &self.0 {
            Node::Compound(compound) => return compound.summary,
            Node::BigInteger(value) => value.as_sign_words().1.len(),
            Node::String(text) => text.len() / size_of::<u64>(),
            _ => 0,
        };
        Summary {
            size: (1 + words).try_into().unwrap_or(u32::MAX),
            has_variable: matches!(self.0, Node::Variable(_)),
            has_string: matches!(self.0, Node::String(_)),
        }
    }

    /// The term itself, unless it is too large for one line. Then each argument is cut short with `...`.
    pub(super) fn abridged(&self) -> Self {
        const WHOLE: u32 = 400;
        const FOR_EACH_ARGUMENT: usize = 20;
        match &self.0 {
            Node::Compound(compound) if compound.summary.size > WHOLE => {
                let arguments = compound.arguments.iter();
                let short = arguments.map(|term| term.beginning(&mut { FOR_EACH_ARGUMENT }));
                Self::from_parts(compound.name.clone(), short.collect())
            }
            _ => self.clone(),
        }
    }

    /// No more than `allowance` compound terms, which also bounds the recursion.
    fn beginning(&self, allowance: &mut usize) -> Self {
        let Node::Compound(compound) = &self.0 else {
            return self.clone();
        };
        let Some(left) = allowance.checked_sub(compound.arguments.len().div_ceil(2)) else {
            return "...".into();
        };
        *allowance = left;
        let arguments = compound.arguments.iter();
        let short = arguments.map(|term| term.beginning(allowance));
        Self::from_parts(compound.name.clone(), short.collect())
    }

    pub(super) fn is_ground(&self) -> bool {
        !self.summary().has_variable
    }
}

impl Drop for Compound {
    /// Empties each subterm that has no other owner before it is dropped in turn.
    fn drop(&mut self) {
        let mut pending = Vec::new();
        let mut next = Some(std::mem::take(&mut self.arguments));
        while let Some(arguments) = next {
            for argument in arguments {
                if let Node::Compound(compound) = argument.0
                    && let Some(mut compound) = Arc::into_inner(compound)
                {
                    pending.push(std::mem::take(&mut compound.arguments));
                }
            }
            next = pending.pop();
        }
    }
}
