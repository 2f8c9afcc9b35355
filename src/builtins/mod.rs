//! The predicates that every program can call: a file for each family in Rust, and the [library]
//! in Prolog.
//!
//! A builtin is one row in its family's table and one function beside it.

mod arithmetic;
mod atoms;
mod characters;
mod compare;
mod control;
mod database;
mod expect;
mod flags;
mod globals;
mod library;
mod slices;
mod solutions;
mod sort;
mod strings;
mod system;
mod terms;
mod text;
mod types;

use crate::machine::Builtin;

pub use flags::Arguments;
pub use library::SOURCES;

pub const FAMILIES: &[&[Builtin]] = &[
    // One to a line.
    control::TABLE,
    database::TABLE,
    globals::TABLE,
    arithmetic::TABLE,
    atoms::TABLE,
    characters::TABLE,
    compare::TABLE,
    flags::TABLE,
    slices::TABLE,
    solutions::TABLE,
    sort::TABLE,
    strings::TABLE,
    system::TABLE,
    terms::TABLE,
    types::TABLE,
];
