//! The predicates that every program can call: a file for each family in Rust, and the [library]
//! in Prolog.
//!
//! A builtin is one row in its family's table and one function beside it.

mod arithmetic;
mod atoms;
mod attributes;
mod budgets;
mod capture;
mod characters;
mod compare;
mod control;
mod database;
mod expect;
mod files;
mod flags;
mod format;
mod globals;
mod grammar;
mod help;
mod indicators;
mod library;
mod manual;
mod modules;
mod operators;
mod options;
mod predicates;
mod process;
mod read;
mod references;
mod slices;
mod solutions;
mod sort;
mod stream_settings;
mod streams;
mod strings;
#[cfg(test)]
mod syntax_manual;
mod system;
mod tabling;
mod terms;
mod text;
mod tracer;
mod transfer;
mod types;
mod write;

use crate::machine::Builtin;

pub use flags::{Arguments, unheeded_flag};
pub use help::{predicate_entries, usage};
pub use indicators::declare_incremental;
pub use indicators::{all_indicated, all_named};
pub use library::SOURCES;
#[cfg(test)]
pub use manual::reference_lines;
pub use system::HALT_GOALS;
pub use tabling::TableDeclaration;

pub const FAMILIES: &[&[Builtin]] = &[
    // One to a line.
    control::TABLE,
    database::TABLE,
    references::TABLE,
    predicates::TABLE,
    modules::TABLE,
    globals::TABLE,
    capture::TABLE,
    format::TABLE,
    grammar::TABLE,
    operators::TABLE,
    read::TABLE,
    streams::TABLE,
    transfer::TABLE,
    write::TABLE,
    arithmetic::TABLE,
    atoms::TABLE,
    attributes::TABLE,
    characters::TABLE,
    compare::TABLE,
    flags::TABLE,
    slices::TABLE,
    solutions::TABLE,
    sort::TABLE,
    strings::TABLE,
    system::TABLE,
    tabling::TABLE,
    terms::TABLE,
    types::TABLE,
    help::TABLE,
    tracer::TABLE,
    budgets::TABLE,
    files::TABLE,
    process::TABLE,
    stream_settings::TABLE,
];
