//! A dry run: a load that obeys only declarations, and keeps a transcript for the checker.

use super::state::Loader;
use crate::analysis::{Found, Part, Passage, Role, Walk, conjuncts, subterms};
use crate::diagnostic::Reporter;
use crate::machine::{Machine, is_declaration};
use crate::term::Cell;

/// Later loads run only declarations, and report nothing to the host's hook.
pub fn begin_dry_run(m: &mut Machine) {
    m.state::<Reporter>().hook = None;
    m.state::<Loader>().transcript = Some(Vec::new());
}

pub fn take_transcript(m: &mut Machine) -> Vec<Passage> {
    m.state::<Loader>().transcript.take().unwrap_or_default()
}

/// As much of a loader goal as only declares something, or looks at what has been declared.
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
    let goals = conjuncts(&m.heap, goal).into_iter();
    let declarations: Vec<Cell> = goals
        .filter(|&goal| kind == "directive" && declares(m, goal))
        .collect();
    (!declarations.is_empty()).then(|| ("declarations", m.heap.new_list(declarations)))
}

fn is_enquiry(m: &Machine, found: Found) -> bool {
    let Found::Call(goal) = found else {
        return false;
    };
    m.user_predicate(goal).is_none()
        && matches!(
            m.text(goal.name),
            "true"
                | "fail"
                | "false"
                | ","
                | ";"
                | "\\+"
                | "=="
                | "current_prolog_flag"
                | "current_predicate"
                | "current_op"
        )
}

fn declares(m: &Machine, goal: Cell) -> bool {
    let Some(functor) = m.heap.functor(goal) else {
        return false;
    };
    let reads_keyboard = || {
        let atoms = subterms(&m.heap, goal).filter_map(|place| m.heap.atom(place));
        atoms.map(|atom| m.text(atom)).any(|name| name == "user")
    };
    m.heap.is_ground(goal)
        && match (m.text(functor.name), functor.arity()) {
            ("initialization", _) => false,
            ("consult" | "ensure_loaded" | "use_module", 1) | ("." | "use_module", 2) => {
                !reads_keyboard()
            }
            (name, arity) => is_declaration(name, arity),
        }
}
