//! What a goal can do other than succeed or fail: raise an error, throw a ball, or stop the query.
//!
//! A builtin says only what is wrong. The machine adds the context and builds the `error/2` term before
//! the next collection, so the culprit can be held as a plain cell.

use std::{fmt, io};

use crate::atom::{Atom, Atoms, Functor};
use crate::term::{Cell, Heap, Number};

pub type Result<T, E = Throw> = std::result::Result<T, E>;

/// In SWI-Prolog's dialect, an error's context is `context(system:Name/Arity, Message)`.
pub const CONTEXT: Atom = Atom::known("context");

/// Boxed, so that a `Result` fits in registers.
#[derive(Debug)]
pub struct Throw(pub Box<Thrown>);

#[derive(Debug)]
pub enum Thrown {
    /// `error(Name(Words..., Culprit), Context)`, the shape of every ISO error (7.12.2).
    Error {
        name: &'static str,
        words: Vec<&'static str>,
        culprit: Option<Culprit>,
    },
    /// The argument of `throw/1`.
    Ball(Cell),
    /// Throws the machine's current ball again, because a catcher did not unify with it.
    Again,
    Stop(Stop),
}

/// Why a query ends at once. `catch/3` sees none of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Halt(i32),
    Interrupted,
    TimeLimit,
    InferenceLimit,
    OutputLimit,
    /// One of the host's predicates has an error for the host.
    Host,
    /// Standard output is a pipe that nobody reads any more.
    OutputClosed,
}

impl Stop {
    /// The stop that ended a wait for a pipe, if that is what the error holds.
    pub fn inside(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the query was stopped")
    }
}

impl std::error::Error for Stop {}

/// What an error is about.
#[derive(Debug)]
pub enum Culprit {
    Term(Cell),
    Number(Number),
    /// Written `Name/Arity`.
    Indicator(Functor),
    /// Written as an atom.
    Text(String),
}

impl Throw {
    #[cold]
    fn error(name: &'static str, words: &[&'static str], culprit: Option<Culprit>) -> Self {
        Self(Box::new(Thrown::Error {
            name,
            words: words.to_vec(),
            culprit,
        }))
    }

    pub fn instantiation_error() -> Self {
        Self::error("instantiation_error", &[], None)
    }

    pub fn uninstantiation_error(culprit: Cell) -> Self {
        Self::error("uninstantiation_error", &[], Some(culprit.into()))
    }

    pub fn type_error(expected: &'static str, culprit: impl Into<Culprit>) -> Self {
        Self::error("type_error", &[expected], Some(culprit.into()))
    }

    pub fn domain_error(domain: &'static str, culprit: impl Into<Culprit>) -> Self {
        Self::error("domain_error", &[domain], Some(culprit.into()))
    }

    pub fn existence_error(kind: &'static str, culprit: impl Into<Culprit>) -> Self {
        Self::error("existence_error", &[kind], Some(culprit.into()))
    }

    pub fn permission_error(
        action: &'static str,
        kind: &'static str,
        culprit: impl Into<Culprit>,
    ) -> Self {
        Self::error("permission_error", &[action, kind], Some(culprit.into()))
    }

    pub fn representation_error(limit: &'static str) -> Self {
        Self::error("representation_error", &[limit], None)
    }

    pub fn evaluation_error(fault: &'static str) -> Self {
        Self::error("evaluation_error", &[fault], None)
    }

    pub fn resource_error(resource: &'static str) -> Self {
        Self::error("resource_error", &[resource], None)
    }

    pub fn out_of_memory() -> Self {
        Self::resource_error("memory")
    }

    pub fn syntax_error(message: impl Into<String>) -> Self {
        Self::error("syntax_error", &[], Some(Culprit::Text(message.into())))
    }

    /// A template of `format/2` is faulty, or does not fit its arguments.
    pub fn format_error(message: impl Into<String>) -> Self {
        Self::error("format", &[], Some(Culprit::Text(message.into())))
    }

    /// The operating system refused, for a reason that ISO has no term for.
    pub fn system_error(message: impl Into<String>) -> Self {
        Self::error("system_error", &[], Some(Culprit::Text(message.into())))
    }

    pub fn ball(ball: Cell) -> Self {
        Self(Box::new(Thrown::Ball(ball)))
    }

    pub fn again() -> Self {
        Self(Box::new(Thrown::Again))
    }

    pub fn is_resource_error(&self) -> bool {
        matches!(
            *self.0,
            Thrown::Error {
                name: "resource_error",
                ..
            }
        )
    }

    /// The term that `catch/3` sees. `context` is the predicate to blame for an error.
    pub fn into_ball(
        self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        context: Option<Functor>,
    ) -> Result<Cell, Stop> {
        let (name, words, culprit) = match *self.0 {
            Thrown::Error {
                name,
                words,
                culprit,
            } => (name, words, culprit),
            Thrown::Ball(ball) => return Ok(ball),
            Thrown::Again => return Ok(heap.new_variable()),
            Thrown::Stop(stop) => return Err(stop),
        };
        let mut arguments: Vec<Cell> = words.iter().map(|word| atoms.intern(word).into()).collect();
        arguments.extend(culprit.map(|culprit| match culprit {
            Culprit::Term(term) => term,
            Culprit::Number(number) => heap.new_number(&number),
            Culprit::Indicator(functor) => heap.new_indicator(functor),
            Culprit::Text(text) => atoms.intern(&text).into(),
        }));
        let formal = heap.new_compound(atoms.intern(name), &arguments);
        let context = match context {
            Some(predicate) if atoms.is_swi() => {
                let mut blamed = heap.new_indicator(predicate);
                // An unknown procedure is blamed on its caller, which is the program's own.
                if (name, &words[..]) != ("existence_error", &["procedure"]) {
                    let parts = [atoms.intern("system").into(), blamed];
                    blamed = heap.new_compound(Atom::COLON, &parts);
                }
                let parts = [blamed, heap.new_variable()];
                heap.new_compound(CONTEXT, &parts)
            }
            Some(predicate) => heap.new_indicator(predicate),
            None => heap.new_variable(),
        };
        Ok(heap.new_compound(Atom::ERROR, &[formal, context]))
    }
}

impl From<Stop> for Throw {
    fn from(stop: Stop) -> Self {
        Self(Box::new(Thrown::Stop(stop)))
    }
}

impl From<Cell> for Culprit {
    fn from(term: Cell) -> Self {
        Self::Term(term)
    }
}

impl From<Atom> for Culprit {
    fn from(atom: Atom) -> Self {
        Self::Term(atom.into())
    }
}

impl From<Number> for Culprit {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<Functor> for Culprit {
    fn from(functor: Functor) -> Self {
        Self::Indicator(functor)
    }
}
