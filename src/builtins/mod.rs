//! The predicates that every program can call: a file for each family in Rust, and the [library]
//! in Prolog.
//!
//! A builtin is one row in its family's table and one function beside it.

mod control;
mod database;
mod globals;
mod library;

use crate::machine::Builtin;

pub use library::SOURCES;

pub const FAMILIES: &[&[Builtin]] = &[
    // One to a line.
    control::TABLE,
    database::TABLE,
    globals::TABLE,
];
