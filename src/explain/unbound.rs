//! The message and the help for a variable that arithmetic finds unbound.

use crate::analysis::{Unbound, Written, conjuncts, expressions, is_output, signature, subterms};
use crate::atom::Functor;
use crate::diagnostic::title;
use crate::machine::Machine;
use crate::term::Cell;

impl Unbound {
    pub fn message(self, m: &Machine, written: Written) -> String {
        let goal = m.heap.functor(self.goal).map(|goal| title(m, goal));
        let goal = goal.unwrap_or("this goal".into());
        let name = written.show(m, self.variable);
        format!("`{name}` is still unbound here, and {goal} needs its value")
    }

    /// How to give the variable its value in time, if a later goal may give it one.
    pub fn reordering(self, m: &Machine, written: Written, body: Cell) -> Option<String> {
        let later = *self.binders(m, body).1.first()?;
        let (name, later) = (written.show(m, self.variable), written.show(m, later));
        Some(format!(
            "goals run from left to right: move this one after `{later}`, which gives `{name}` its value"
        ))
    }

    /// The goals before this one, and those after it, that look as if they bind the variable.
    fn binders(self, m: &Machine, body: Cell) -> (Vec<Cell>, Vec<Cell>) {
        let variable = m.heap.deref(self.variable);
        let mentions = |goal: &Cell| m.heap.occurs(variable, *goal);
        let has_it = |goal: &Cell| subterms(&m.heap, *goal).any(|place| place == self.goal);
        let goals = conjuncts(&m.heap, body);
        let own = goals.iter().position(has_it).unwrap_or_default();
        let may_bind = |goal: &&Cell| {
            let functor = m.heap.functor(**goal).unwrap_or(Functor::LIST);
            mentions(goal)
                && !expressions(m, **goal).any(|input| mentions(&input))
                && !is_output(m, functor)
        };
        let among = |goals: &[Cell]| goals.iter().filter(may_bind).copied().collect();
        (among(&goals[..own]), among(&goals[own + 1..]))
    }

    /// What to do, for a variable that is sure to be unbound.
    pub fn help(self, m: &Machine, written: Written, body: Cell) -> String {
        let (name, variable) = (written.show(m, self.variable), m.heap.deref(self.variable));
        if let Some(help) = self.reordering(m, written, body) {
            return help;
        }
        if !self.binders(m, body).0.is_empty() {
            return "`\\+`, `findall/3` and `forall/2` undo what their goals bind, so bind it outside them".into();
        }
        let show = |term| written.show(m, term);
        match (signature(m, self.goal), m.heap.arguments(self.goal)) {
            (Some(("is", _)), &[left, right])
                if m.heap.is_variable(right) && !m.heap.is_variable(left) =>
            {
                format!(
                    "`is` puts its result on the left: write `{name} is {}`",
                    show(left)
                )
            }
            (Some(("=:=", _)), &[left, right]) if m.heap.deref(left) == variable => {
                format!(
                    "`=:=` only compares; to calculate, write `{name} is {}`",
                    show(right)
                )
            }
            _ => format!(
                "arithmetic does not solve for a variable: an earlier goal must give `{name}` a value; a constraint such as `#=` works without one"
            ),
        }
    }
}
