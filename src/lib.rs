//! An embeddable ISO Prolog that compiles hot predicates to machine code.

#![deny(missing_docs)]
#![allow(dead_code, unused_imports)]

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

#[cfg(test)]
mod reference;
