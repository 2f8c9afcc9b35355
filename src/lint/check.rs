//! The checker: mistakes that show only in a whole program. It runs nothing.
//!
//! The loader first makes a dry run of the program, and reports all that it would when consulting.
//! The clauses are then read again from its transcript, so that all are on the heap at once.

use super::{arithmetic, calls, comments, dialect, recursion, slips};
use crate::analysis::{Meta, Passage, Program};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::machine::Machine;

/// Adds to what the dry run has `found`, and puts it all in the order of the text. Only the limits
/// on time and memory can make it fail.
pub fn check(m: &mut Machine, transcript: Vec<Passage>, found: &mut Vec<Diagnostic>) -> Result<()> {
    let mut sources: Vec<String> = Vec::new();
    for passage in &transcript {
        if !sources
            .iter()
            .rev()
            .any(|name| *name == passage.source.name)
        {
            sources.push(passage.source.name.clone());
        }
    }
    let program = Program::read(m, transcript)?;
    let meta = Meta::infer(m, &program);
    calls::check(m, &program, &meta, found);
    arithmetic::check(m, &program, &meta, found);
    recursion::check(m, &program, found);
    dialect::check(m, &program, &meta, found);
    slips::check(m, &program, &meta, found);
    comments::check(m, &program, &meta, found);
    // At the deadline the checks only stop looking, so this is what tells that they are incomplete.
    m.poll()?;

    let rank = |name: &str| sources.iter().position(|source| source == name);
    found.sort_by_cached_key(|it| {
        (
            rank(it.source_name()),
            it.line(),
            it.column(),
            it.message().to_owned(),
        )
    });
    found.dedup_by(|one, other| one.to_string() == other.to_string());
    Ok(())
}
