//! A `%` that was meant as a remainder, in a clause that still parses.

use crate::analysis::{Clause, Found, Meta, Part, Program, expressions};
use crate::diagnostic::Diagnostic;
use crate::machine::Machine;
use crate::syntax::{Span, looks_like_remainder};
use crate::term::Cell;

/// Finding a column's text takes time, and a line this long was not written by hand.
const MAX_COLUMN: u32 = 500;

pub fn check(m: &Machine, program: &Program, meta: &Meta, found: &mut Vec<Diagnostic>) {
    for (clause, goals) in program.bodies() {
        let warning = |(part, what): (Part, Found)| match what {
            Found::Variable => percent_for_remainder(clause, part.place),
            Found::Call(goal)
                if !program.defines(goal) && m.heap.functor(part.place) == Some(goal) =>
            {
                let mut variables = expressions(m, part.place).filter(|&it| m.heap.is_variable(it));
                variables.find_map(|variable| percent_for_remainder(clause, variable))
            }
            _ => None,
        };
        found.extend(
            meta.walk(goals)
                .filter_map(warning)
                .take(Clause::MAX_WARNINGS),
        );
    }
}

/// Warns of `N % 2 =:= 0`, where the comment leaves `N` alone as a goal or an expression.
fn percent_for_remainder(clause: &Clause, variable: Cell) -> Option<Diagnostic> {
    let end = clause
        .read
        .positions
        .get(variable)
        .filter(|it| it.end.column < MAX_COLUMN)?
        .end;
    let rest = clause
        .source
        .rest_of_line(end)
        .filter(|it| looks_like_remainder(it))?;
    let message = "`%` starts a comment, so the rest of this line is ignored".into();
    let warning = clause.written().warn(
        "percent_for_remainder",
        variable,
        message,
        "for a remainder, write `mod`",
    );
    let length = rest.len() - rest.trim_start()[1..].trim_start().len();
    let percent = Span {
        start: end,
        end: end.after(&rest.as_bytes()[..length]),
    };
    Some(warning.with_fixes([(percent, " mod ".into())]))
}
