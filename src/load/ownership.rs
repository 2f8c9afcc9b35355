//! Which source a predicate belongs to, and what loading does to the clauses that it already has.
//!
//! A predicate belongs to the source that first declares it or gives it a clause. Loading that source
//! again starts the predicate afresh. Another source takes it over, unless it is `multifile`.

use super::modules::overriding;
use crate::atom::Functor;
use crate::code::{PredicateId, SourceId};
use crate::diagnostic::{Location, diagnose, indicator, loaded_source};
use crate::error::{Result, Throw};
use crate::machine::Machine;
use crate::program::Name;

/// Removes what an earlier load of `owner` read from `parts`, which are itself and what it included.
pub fn forget(m: &mut Machine, owner: SourceId, parts: &[SourceId]) {
    if parts.is_empty() {
        return;
    }
    for slot in m.program.slots() {
        let predicate = &m.program[slot];
        let Some(clauses) = predicate.clauses() else {
            continue;
        };
        if predicate.source == Some(owner) && !predicate.multifile {
            m.undefine(slot);
        } else if clauses.iter().any(|clause| parts.contains(&clause.source)) {
            m.remove_clauses(slot, |clause| parts.contains(&clause.source));
        }
    }
}

/// Makes the predicate its module's own, with a warning if that hides an import.
pub fn declare(m: &mut Machine, name: Name, place: &Location) -> Result<PredicateId> {
    let origin = m.origin(name);
    let slot = m.declare(name)?;
    m.publish(slot);
    if origin != name && m.own_predicate(origin).is_some() {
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
    let is_written = |source| source != SourceId::ASSERTED;
    let has_written_clauses = predicate
        .clauses()
        .is_some_and(|all| all.iter().any(|clause| is_written(clause.source)));
    match predicate.source {
        _ if predicate.is_foreign() => {
            return Err(Throw::permission_error("modify", "host_procedure", functor));
        }
        Some(other) if other != owner && has_written_clauses && !predicate.multifile => {
            m.remove_clauses(slot, |_| true);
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
