//! SWI-Prolog's `=>` rules as clauses.
//!
//! `Head, Guard => Body` becomes `Head :- Guard, !, Body`, which is what `clause/2` and the checker see.
//! The rest of its meaning is kept on the predicate: a head is [matched](crate::compile) rather than
//! unified, and it is an error if no rule commits.

use super::Positions;
use crate::atom::Atom;
use crate::term::{Cell, Heap};

pub const ARROW: Atom = Atom::known("=>");

/// The clause, as a [place](Heap::places), if the term is such a rule.
pub fn translate(heap: &mut Heap, rule: Cell, positions: &mut Positions) -> Option<Cell> {
    let [left, body] = heap.unpack_places(rule, ARROW)?;
    let guarded = heap.unpack_places(left, Atom::COMMA);
    let whole = positions.get(rule);
    let mut join = |name, parts: [Cell; 2]| {
        let term = heap.new_compound(name, &parts.map(|part| heap.deref(part)));
        let place = heap.new_place(term);
        for (part, place) in parts
            .into_iter()
            .zip(heap.places(term))
            .chain([(rule, place)])
        {
            if let Some(span) = part
                .is_variable()
                .then(|| positions.get(part))
                .flatten()
                .or(whole)
            {
                positions.set(place, span);
            }
        }
        place
    };
    let commit = join(Atom::COMMA, [Atom::CUT.into(), body]);
    Some(match guarded {
        Some([head, guard]) => {
            let body = join(Atom::COMMA, [guard, commit]);
            join(Atom::NECK, [head, body])
        }
        None => join(Atom::NECK, [left, commit]),
    })
}
