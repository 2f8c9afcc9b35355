//! A dry run: a load that obeys only declarations, and keeps a transcript for the checker.
//!
//! The program's rules are stored with bodies that fail at once, so none of its goals can run.

use super::state::Loader;
use crate::analysis::{Found, Part, Passage, Walk, conjuncts, subterms};
use crate::catalogue::{Property, Role};
use crate::diagnostic::Reporter;
use crate::machine::Machine;
use crate::term::Cell;

/// Later loads run only declarations, and report nothing to the host's hook.
pub fn begin_dry_run(m: &mut Machine) {
    m.state::<Reporter>().hook = None;
    m.state::<Loader>().transcript = Some(Vec::new());
}

pub fn take_transcript(m: &mut Machine) -> Vec<Passage> {
    m.state::<Loader>().transcript.take().unwrap_or_default()
}

/// The part of a loader goal that a dry run may run: its declarations, or a condition that only makes
/// enquiries.
pub fn harmless_part(
    m: &mut Machine,
    kind: &'static str,
    goal: Cell,
) -> Option<(&'static str, Cell)> {
    if kind == "condition" {
        let mut walk = Walk::new(Part::body(goal, Role::Goal(0)));
        let mut parts = std::iter::from_fn(|| walk.next(m, &|_| None));
        return parts
            .all(|(_, found)| is_enquiry(m, found))
            .then_some((kind, goal));
    }
    let mut declarations = conjuncts(&m.heap, goal);
    // Among several goals, one that is left out might have bound a variable of another.
    let is_alone = declarations.len() == 1;
    declarations.retain(|&goal| {
        kind == "directive" && declares(m, goal) && (is_alone || m.heap.is_ground(goal))
    });
    (!declarations.is_empty()).then(|| ("declarations", m.heap.new_list(declarations)))
}

fn is_enquiry(m: &Machine, found: Found) -> bool {
    matches!(found, Found::Call(goal) if m.user_predicate(goal).is_none() && m.properties(goal).has(Property::Enquiry))
}

fn declares(m: &Machine, goal: Cell) -> bool {
    let Some(functor) = m.heap.functor(goal) else {
        return false;
    };
    let reads_keyboard = || {
        let atoms = subterms(&m.heap, goal).filter_map(|place| m.heap.atom(place));
        atoms.map(|atom| m.text(atom)).any(|name| name == "user")
    };
    let properties = m.properties(functor);
    if properties.has(Property::Loads) {
        !reads_keyboard()
    } else {
        // `initialization/1` is a declaration too, but it runs a goal.
        properties.has(Property::Declaration) && properties.roles().is_empty()
    }
}
