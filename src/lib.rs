//! An embeddable ISO Prolog that compiles hot predicates to machine code.

#![deny(missing_docs)]

// The layers, lowest first. Each imports only those above it in this list.
mod collections;

mod atom;

mod term;

mod error;

mod syntax;

mod arith;

mod stream;

mod code;

mod compile;

mod program;

mod machine;

#[cfg(feature = "native")]
mod native;

mod builtins;

mod load;

mod check;

mod engine;

#[cfg(test)]
mod reference;

pub use engine::{
    Answer, Answers, Binding, Builder, Engine, Error, FromTerm, InterruptHandle, Query, Term, View,
};
pub use load::{Diagnostic, Report, Severity};
pub use machine::{Native, Pause, Resume};
