//! Running one of the steps in `load/grading.pl`.

use crate::engine::Error;
use crate::engine::run::Run;
use crate::program::Space;
use crate::term::Cell;

/// Calls a private predicate of the library with one more argument, and gives what that becomes.
pub fn solve(run: &mut Run, name: &str, arguments: &[Cell]) -> Result<Option<Cell>, Error> {
    let m = run.machine();
    let (name, result) = (m.atoms.intern(name), m.heap.new_variable());
    let goal = m.heap.new_compound(name, &[arguments, &[result]].concat());
    m.start(goal, goal, Space::Library);
    let has_answer = run.step()?;
    let m = run.machine();
    Ok(has_answer.then(|| m.heap.deref(m.heap.arguments(m.kept())[arguments.len()])))
}
