//! The checker: mistakes that show only when a program is looked at whole. It runs nothing.
//!
//! The loader first [rehearses](crate::load::rehearse) the program, and says all that it would say
//! when consulting. The clauses are then read again from its transcript, to be held side by side.
//!
//! A false alarm is a fault. Whatever might be meant is let pass.

mod arithmetic;
mod calls;
mod meta;
mod program;
mod recursion;
mod slips;

use crate::load::{Diagnostic, take_transcript};
use crate::machine::Machine;
use meta::Meta;
use program::Program;

/// Of warnings of one kind. Wording one takes time in proportion to the size of its clause.
const MAX_PER_CLAUSE: usize = 20;

/// Adds to what the rehearsal has `found`, and puts it all in the order of the text.
pub fn check(m: &mut Machine, found: &mut Vec<Diagnostic>) {
    let transcript = take_transcript(m);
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
    let program = Program::read(m, transcript);
    let meta = Meta::infer(m, &program);
    calls::check(m, &program, &meta, found);
    arithmetic::check(m, &program, &meta, found);
    recursion::check(m, &program, found);
    slips::check(m, &program, &meta, found);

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
}
