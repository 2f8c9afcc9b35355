//! Goals that wait: coroutines, and one solver of constraints over the integers that reads both
//! GNU Prolog's dialect and that of `library(clpfd)`.
//!
//! | Step | Where |
//! |---|---|
//! | A library predicate checks its options, or breaks a constraint into simpler ones | `library/` |
//! | A goal becomes linear sums, functions and truth values | [`goal`], [`formula`], [`comparison`], [`expression`] |
//! | Each of those gets the cheapest propagator that suits it | [`propagators`] |
//! | Propagators prune domains, and so wake each other | [`narrow`], [`wide`], [`propagate`] |
//! | Labeling tries the values that are left | [`search`] |
//! | A unification reaches the solver, and an answer shows what is left | [`attribute`] |
//!
//! All state is in ordinary terms on the heap: see [`store`].

mod agenda;
mod attribute;
mod bound;
mod comparison;
mod coroutines;
mod domain;
mod expression;
mod formula;
mod goal;
mod narrow;
mod predicates;
mod propagate;
mod propagators;
mod search;
mod store;
mod wide;

use crate::machine::Builtin;

pub const FAMILIES: &[&[Builtin]] = &[coroutines::TABLE, predicates::TABLE];

pub const SOURCES: &[&str] = &[
    include_str!("library/coroutines.pl"),
    include_str!("library/residue.pl"),
    include_str!("library/operators.pl"),
    include_str!("library/optimum.pl"),
    include_str!("library/gnu.pl"),
    include_str!("library/gnu_labeling.pl"),
    include_str!("library/clpfd_exports.pl"),
    include_str!("library/clpfd.pl"),
    include_str!("library/clpfd_labeling.pl"),
    include_str!("library/clpfd_global.pl"),
    include_str!("library/clpfd_sets.pl"),
];
