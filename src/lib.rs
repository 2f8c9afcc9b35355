//! An embeddable ISO Prolog that compiles hot predicates to machine code.
//!
//! ```
//! use hornlet::Engine;
//!
//! let mut engine = Engine::new();
//! engine.consult_str("family", "parent(ann, bob). parent(ann, cy).")?;
//! for answer in engine.query("parent(P, C)").bind("P", "ann") {
//!     println!("{}", answer?.get::<String>("C")?);
//! }
//! # Ok::<(), hornlet::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Load a program | [`Engine::consult_str`], [`Engine::consult_file`], [`Diagnostic`] |
//! | Ask it questions | [`Engine::query`], [`Query`], [`Answer`] |
//! | Pass values in and out | [`Term`], [`FromTerm`] |
//! | Write predicates in Rust | [`Engine::define`], [`Engine::define_iter`] |
//! | Run rules that you do not trust | [`Builder`], [`InterruptHandle`] |
//! | Serve rules from several threads | [`Engine::seal`], [`Snapshot`], [`Query::context`] |
//! | Give it facts | [`Engine::assert`], [`Engine::assert_all`] |
//! | Ask why | [`Query::explain`], [`Proof`] |
//!
//! Nothing that a program does ends the process, and after any [`Error`] the engine is still usable.
//! `docs/embedding.md`, in the crate's source, is the guide.
//!
//! # Features
//!
//! The first two are on by default. A host needs neither, and gets the same answers without them.
//!
//! - `native` compiles hot predicates to machine code, with Cranelift.
//! - `cli` builds the `hornlet` binary.
//! - `serde` adds `to_term`, `from_term` and `Answer::to`, for types that `serde` knows.

#![deny(missing_docs)]

// The layers, lowest first. Each imports only those above it in this list.
mod platform;

mod collections;

mod atom;

mod term;

mod error;

mod catalogue;

mod syntax;

mod arith;

mod stream;

// This and `machine` hold some things that only the native tier reads.
#[cfg_attr(not(feature = "native"), allow(dead_code, unused_imports))]
mod code;

mod compile;

mod program;

mod table;

#[cfg_attr(not(feature = "native"), allow(dead_code, unused_imports))]
mod machine;

#[cfg(feature = "native")]
mod native;

mod builtins;

mod constraint;

mod diagnostic;

mod analysis;

mod explain;

mod rules;

mod lint;

mod load;

mod engine;

#[cfg(test)]
mod reference;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod guide {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

pub use analysis::{Mention, MentionKind};
pub use diagnostic::{Diagnostic, Fix, Report, Severity};
#[doc(hidden)]
pub use engine::grading;
pub use engine::{
    Answer, Answers, Arguments, Binding, Builder, Dialect, Engine, Error, FlushHandle, FromTerm,
    InterruptHandle, PendingGoal, Proof, Query, ReferenceEntry, Snapshot, Survey, Term, View,
};
#[cfg(feature = "serde")]
pub use engine::{from_term, to_term};
pub use machine::{Native, Pause, Resume};
