//! The builtins that `library/coroutines.pl` needs.

use crate::atom::Atom;
use crate::error::Result;
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::{Cell, Heap};

pub const TABLE: &[Builtin] = &[
    Builtin::public("unifiable", Pure, &Det(unifiable)),
    Builtin::internal("begin_residue", Pure, &Det(begin_residue)),
    Builtin::internal("residue_since", Pure, &Det(residue_since)),
];

/// `unifiable(@Left, @Right, -Bindings)`: the latest binding comes first, as in SWI-Prolog.
fn unifiable(m: &mut Machine, [left, right, bindings]: [Cell; 3]) -> Result<bool> {
    let start = m.heap.trail.len();
    let made = m.heap.tentatively(|heap| {
        heap.unify(left, right).then(|| {
            let (mut entries, mut made) = (heap.trail[start..].iter().rev(), Vec::new());
            while let Some(entry) = entries.next() {
                let variable = Cell::reference(entry.position());
                let old = (entry.tag() == Heap::ASSIGNMENT).then(|| entries.next());
                // An assignment to anything but an unbound variable has only shortened a chain.
                if old
                    .flatten()
                    .is_none_or(|old| old.position() == entry.position())
                {
                    made.push([variable, heap.cells[entry.position()]]);
                }
            }
            made
        })
    });
    let Some(made) = made else {
        return Ok(false);
    };
    m.reserve_cells(5 * made.len())?;
    let equations = Vec::from_iter(
        made.iter()
            .map(|sides| m.heap.new_compound(Atom::EQUAL, sides)),
    );
    m.unify_list(bindings, equations)
}

/// `begin_residue(-Mark)`: a term that is older than whatever comes after it. From now on the
/// collector keeps attributed variables that nothing refers to.
fn begin_residue(m: &mut Machine, [mark]: [Cell; 1]) -> Result<bool> {
    m.memory.keeps_attributed = true;
    let term = m.heap.new_list([Cell::NIL]);
    m.unify(mark, term)
}

/// `residue_since(+Mark, -Variables)`: those whose attributes are newer than the mark.
fn residue_since(m: &mut Machine, [mark, variables]: [Cell; 2]) -> Result<bool> {
    let is_changed = |&it: &Cell| m.heap.attributes(it).position() > mark.position();
    let found = m.heap.all_attributed().filter(is_changed).collect();
    m.unify_list(variables, found)
}
