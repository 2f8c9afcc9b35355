//! Which source a predicate belongs to, and what loading does to the clauses that it already has.
//!
//! A predicate belongs to the source that first declares it or gives it a clause. Loading that source
//! again starts the predicate afresh. Another source takes it over, unless it is `multifile`.
//! The clauses that the host has asserted belong to no source, and stay where they are.

use super::modules::overriding;
use crate::atom::Functor;
use crate::code::{PredicateId, SourceId};
use crate::diagnostic::{Location, diagnose, indicator, loaded_source};
use crate::error::{Result, Throw};
use crate::machine::Machine;
use crate::program::{Clause, Name};

/// A predicate that keeps some of the host's clauses, and how many of the clauses that it keeps came
/// before those of the source.
pub type Kept = (PredicateId, usize);

/// Removes what an earlier load of `owner` read from `parts`, which are itself and what it included.
/// Warnings point at `place`.
pub fn forget(m: &mut Machine, owner: SourceId, parts: &[SourceId], place: &Location) -> Vec<Kept> {
    let mut kept = Vec::new();
    for slot in m.program.slots().filter(|_| !parts.is_empty()) {
        let (predicate, name) = (&m.program[slot], m.program.full_name(slot));
        let Some(clauses) = predicate.clauses().filter(|_| !m.is_sealed(name)) else {
            continue;
        };
        let is_owned = predicate.source == Some(owner) && !predicate.multifile;
        let is_written = |clause: &Clause| parts.contains(&clause.source);
        let first_written = clauses.iter().position(is_written);
        if !is_owned && first_written.is_none() {
            continue;
        }
        let stays = |clause: &Clause| is_hosts(clause) || !is_owned && !is_written(clause);
        if clauses.iter().any(is_hosts) {
            let before = clauses.iter().take(first_written.unwrap_or(0));
            kept.push((slot, before.filter(|clause| stays(clause)).count()));
        } else if is_owned {
            warn_of_loss(m, slot, place);
            m.undefine(slot);
            continue;
        }
        if !clauses.iter().all(stays) {
            if is_owned {
                warn_of_loss(m, slot, place);
            }
            m.remove_clauses(slot, |clause| !stays(clause));
        }
        if is_owned {
            (m.program[slot].source, m.program[slot].discontiguous) = (None, false);
        }
    }
    kept
}

/// Moves the clauses that were read from `parts` to where those of the earlier load stood.
pub fn restore_order(m: &mut Machine, kept: &[Kept], parts: &[SourceId]) {
    let is_written = |clause: &Clause| parts.contains(&clause.source);
    for &(slot, leading) in kept {
        let clauses = m.program[slot].clauses();
        let Some(clauses) = clauses.filter(|clauses| clauses.iter().any(is_written)) else {
            continue;
        };
        let (written, mut all): (Vec<_>, Vec<_>) = clauses.iter().cloned().partition(is_written);
        let position = leading.min(all.len());
        all.splice(position..position, written);
        m.remove_clauses(slot, |_| true);
        m.add_clauses(slot, all);
    }
}

fn is_hosts(clause: &Clause) -> bool {
    clause.source == SourceId::HOST
}

/// Warns if the predicate, which is about to start afresh, has clauses that the program asserted.
fn warn_of_loss(m: &mut Machine, slot: PredicateId, place: &Location) {
    let clauses = m.program[slot]
        .clauses()
        .into_iter()
        .flat_map(|it| it.iter());
    let count = clauses.filter(|it| it.source == SourceId::ASSERTED).count();
    if count == 0 {
        return;
    }
    let predicate = indicator(m, m.program.name(slot).0);
    let clauses = if count == 1 { "clause" } else { "clauses" };
    let message =
        format!("loading this again discards {count} asserted {clauses} of `{predicate}`");
    let help = format!("to keep them, declare `:- multifile({predicate}).` as well");
    diagnose(
        m,
        place
            .clone()
            .warning("discarded_clauses", message)
            .with_help(help),
    );
}

/// Makes the predicate its module's own, with a warning if that hides an import.
pub fn declare(m: &mut Machine, name: Name, place: &Location) -> Result<PredicateId> {
    let origin = m.origin(name);
    let slot = m.declare(name)?;
    m.publish(slot);
    if origin != name
        && m.own_predicate(origin).is_some()
        && !m.program.modules.is_concealed(origin.space)
    {
        diagnose(m, overriding(m, name, origin.space, place.clone()));
    }
    Ok(slot)
}

/// Readies a predicate for the first clause or declaration that `owner` has for it, at `place`.
pub fn claim(
    m: &mut Machine,
    name: Name,
    owner: SourceId,
    place: &Location,
) -> Result<PredicateId> {
    let (slot, functor) = (declare(m, name, place)?, name.functor);
    let predicate = &m.program[slot];
    let is_written = |source| source != SourceId::ASSERTED && source != SourceId::HOST;
    let has_written_clauses = predicate
        .clauses()
        .is_some_and(|all| all.iter().any(|clause| is_written(clause.source)));
    match predicate.source {
        _ if predicate.is_foreign() => {
            return Err(Throw::permission_error("modify", "host_procedure", functor));
        }
        Some(other) if other != owner && has_written_clauses && !predicate.multifile => {
            m.remove_clauses(slot, |clause| !is_hosts(clause));
            warn_of_replacement(m, functor, other, place);
        }
        Some(_) => return Ok(slot),
        None => {}
    }
    m.program[slot].source = Some(owner);
    Ok(slot)
}

fn warn_of_replacement(m: &mut Machine, functor: Functor, other: SourceId, place: &Location) {
    let predicate = indicator(m, functor);
    let other = loaded_source(m, other);
    let other = other
        .as_ref()
        .map_or("another source", |source| &source.name);
    let message = format!("this replaces the definition of `{predicate}` in {other}");
    let help = format!("to keep the clauses of both, declare `:- multifile({predicate}).` in each");
    let warning = place.clone().warning("replaced_predicate", message);
    diagnose(m, warning.with_help(help));
}
