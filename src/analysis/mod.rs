//! Clauses as they were written: their goals, their variables and the program that they make up.
//!
//! This layer finds facts. The layers after it turn them into messages.

mod flow;
mod goals;
mod hooks;
mod keyword;
mod mentions;
mod meta;
mod program;
mod written;

pub use flow::{Unbound, expressions, find_unbound, is_output};
pub use goals::{Found, Part, Walk, branches, conjuncts};
pub use hooks::{GOAL_EXPANSION, TERM_EXPANSION, hooks};
pub use keyword::Keyword;
pub use mentions::{Mention, MentionKind, Mentions};
pub use meta::Meta;
pub use program::{Clause, Passage, Predicate, Program, clash};
pub use written::{Written, signature, subterms};
