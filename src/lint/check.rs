//! The checker: mistakes that show only in a whole program. It runs nothing.
//!
//! The loader first makes a dry run of the program, and reports all that it would when consulting.
//! The clauses are then read again from its transcript, so that all are on the heap at once.

use std::sync::Arc;

use super::{arithmetic, calls, goals, recursion, slips};
use crate::analysis::{Meta, Passage, Program};
use crate::diagnostic::{Diagnostic, Source};
use crate::error::Result;
use crate::machine::Machine;

/// A program that has been checked, while its clauses are still on the heap.
pub struct Checked<'a> {
    pub m: &'a Machine,
    pub program: &'a Program,
    pub meta: &'a Meta<'a>,
    /// In the order in which they were first read.
    pub sources: Vec<Arc<Source>>,
    /// In the order of the text.
    pub found: Vec<Diagnostic>,
}

/// Adds to what the dry run has `found`, and passes it all to `finish`. Only the limits on time and
/// memory can make it fail.
pub fn check<T>(
    m: &mut Machine,
    transcript: Vec<Passage>,
    mut found: Vec<Diagnostic>,
    finish: impl FnOnce(Checked) -> T,
) -> Result<T> {
    let mut sources: Vec<Arc<Source>> = Vec::new();
    for Passage { source, .. } in &transcript {
        if !sources.iter().rev().any(|known| known.name == source.name) {
            sources.push(source.clone());
        }
    }
    let program = Program::read(m, transcript)?;
    let operators = program.unseen_operators(m);
    found.retain(|it| {
        let mut words = it.source_line().unwrap_or_default().split_whitespace();
        it.kind() != "syntax_error" || !words.any(|word| operators.contains(word))
    });
    let meta = Meta::infer(m, &program);
    calls::check(m, &program, &meta, &mut found);
    arithmetic::check(m, &program, &mut found);
    recursion::check(m, &program, &meta, &mut found);
    goals::check(m, &program, &meta, &mut found);
    slips::check(m, &program, &mut found);
    // At the deadline the checks only stop looking, so this is what tells that they are incomplete.
    m.poll()?;

    let rank = |name: &str| sources.iter().position(|source| source.name == name);
    let place = |it: &Diagnostic| (rank(it.source_name()), it.line(), it.column());
    found.sort_by_cached_key(|it| (place(it), it.message().to_owned()));
    found.dedup_by(|one, other| one.to_string() == other.to_string());
    let (program, meta) = (&program, &meta);
    Ok(finish(Checked {
        m,
        program,
        meta,
        sources,
        found,
    }))
}
