//! Goals that raise no error in the default dialect, but do what was meant only in SWI-Prolog's.

use crate::analysis::{Clause, Found, Meta, Program, signature};
use crate::diagnostic::Diagnostic;
use crate::machine::Machine;
use crate::term::Cell;

pub fn check(m: &Machine, program: &Program, meta: &Meta, found: &mut Vec<Diagnostic>) {
    if m.is_swi() {
        return;
    }
    for (clause, goals) in program
        .bodies()
        .filter(|(clause, _)| !clause.is_conditional)
    {
        let calls = meta.walk(goals).filter_map(|(part, what)| match what {
            Found::Call(goal)
                if !program.defines(goal) && m.heap.functor(part.place) == Some(goal) =>
            {
                Some(part.place)
            }
            _ => None,
        });
        found.extend(
            calls
                .filter_map(|goal| written_as_codes(m, clause, goal))
                .take(1),
        );
    }
}

/// `write("text")`.
fn written_as_codes(m: &Machine, clause: &Clause, goal: Cell) -> Option<Diagnostic> {
    let ("write" | "writeln", 1 | 2) = signature(m, goal)? else {
        return None;
    };
    let (text, written) = (m.heap.places(goal).last()?, clause.written());
    let (first, _) = m.heap.split_list(text)?;
    let start = written.source.bookmark(written.locate(text).span.start)?;
    (m.heap.number(first).is_some() && written.source.text[start.offset..].starts_with('"')).then(
        || {
            let message =
                "text in double quotes is a list of character codes, so this prints numbers";
            let help =
                "use single quotes; or, if this is written for SWI-Prolog, use `--dialect swi`";
            written.warn("text_as_codes", text, message.into(), help)
        },
    )
}
