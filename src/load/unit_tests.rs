//! The loader's part in unit tests. The rest is in `plunit.pl`.
//!
//! Between `begin_tests/1` and `end_tests/1`, a clause of `test/1` or `test/2` is kept as one of
//! `'$test'(Key, File:Line:Column, Unit, Name, Options)`, with the same body. So tests do not clash
//! with each other or with the program's own `test/1`. The key is the place again, as an atom, so
//! that indexing leaves no choice point among the tests.
//!
//! The other clauses of a unit go into a module of its own, which inherits from the file's.

use super::state::Loader;
use crate::atom::Atom;
use crate::diagnostic::{KEPT_TEST, Location};
use crate::error::{Result, Throw};
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Det, Machine};
use crate::program::Space;
use crate::syntax::Positions;
use crate::term::Cell;

pub const TABLE: &[Builtin] = &[Builtin::internal(
    "swap_test_unit",
    Pure,
    &Det(swap_test_unit),
)];

/// `swap_test_unit(-Old, +New)`: `[]` stands for none. Fails unless a source is being loaded.
fn swap_test_unit(m: &mut Machine, [old, new]: [Cell; 2]) -> Result<bool> {
    let name = m.text(m.expect_atom(new)?).to_owned();
    let Some(load) = m.state::<Loader>().open.last_mut() else {
        return Ok(false);
    };
    let (id, is_opening) = (load.id, new != Cell::NIL);
    let before = std::mem::replace(&mut load.test_unit, is_opening.then(|| name.clone()));
    let mut module = m.source_module();
    if before.is_some() {
        let unit = m.program.modules.get(module);
        module = unit.and_then(|unit| unit.parent).unwrap_or_default();
    }
    if is_opening {
        let unit = Space::named(m.atoms.intern(&format!("plunit_{name}")));
        m.declare_module(unit, id);
        m.set_parent(unit, module);
        module = unit;
    }
    m.set_source_module(module);
    m.unify_atom(old, before.as_deref().unwrap_or("[]"))
}

/// Refuses a clause of `'$test'/5`, with which a program could pass its own test off as the teacher's.
pub fn refuse_forgery(m: &Machine, clause: Cell) -> Result<()> {
    let clause = m.strip_module(clause).term;
    let [head, _] = m.heap.unpack(clause, Atom::NECK).unwrap_or([clause; 2]);
    match m.heap.functor(m.strip_module(head).term) {
        Some(KEPT_TEST) => Err(Throw::permission_error(
            "modify",
            "reserved_procedure",
            KEPT_TEST,
        )),
        _ => Ok(()),
    }
}

/// What to add for a clause inside a unit.
pub fn kept_clause(
    m: &mut Machine,
    clause: Cell,
    positions: &mut Positions,
    unit: &str,
    place: &Location,
) -> Result<Cell> {
    let [head, body] = m
        .heap
        .unpack_places(clause, Atom::NECK)
        .unwrap_or([clause, Cell::TRUE]);
    let test = m.atoms.intern("test");
    let plain = m.heap.unpack(head, test).map(|[name]| [name, Cell::NIL]);
    let Some([name, options]) = plain.or(m.heap.unpack(head, test)) else {
        return Ok(clause);
    };
    let slot = m.declare(KEPT_TEST)?;
    m.program[slot].multifile = true;

    let (file, line, column) = (
        &place.source.name,
        place.span.start.line,
        place.span.start.column,
    );
    let span = place.span;
    let key = m.atom(&format!("{file}:{line}:{column}"));
    let (file, unit) = (m.atom(file), m.atom(unit));
    let position = m.heap.new_compound(
        Atom::COLON,
        &[line, column].map(|it| Cell::count(it as usize)),
    );
    let place = m.heap.new_compound(Atom::COLON, &[file, position]);
    let options = m.qualify(m.source_module(), options);
    let head = m
        .heap
        .new_compound(KEPT_TEST.name, &[key, place, unit, name, options]);
    let head = m.heap.new_compound(Atom::COLON, &[Atom::USER.into(), head]);
    let kept = m.heap.new_compound(Atom::NECK, &[head, body]);
    let kept = m.heap.new_place(kept);
    positions.set(kept, span);
    if let (Some([_, moved]), Some(span)) =
        (m.heap.unpack_places(kept, Atom::NECK), positions.get(body))
    {
        positions.set(moved, span);
    }
    Ok(kept)
}
