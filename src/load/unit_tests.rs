//! The loader's part in unit tests. The rest is in `plunit.pl`.
//!
//! A unit is a module, which inherits from that of its file, so its helpers are its own. There, a
//! clause of `test/1` or `test/2` is kept as one of `'$test'(Key, File:Line:Column, Unit, Name,
//! Options)`, with the same body. The key is the place again, as an atom, so that indexing leaves no
//! choice point among the tests. The unit's own options are kept as `'$unit'(Unit, Options)`.

use super::state::Loader;
use super::test_notes::{NotedTest, TestNotes, note_calls};
use super::test_options::{Options, Owner, compound, warn};
use crate::atom::{Atom, Functor};
use crate::code::SourceId;
use crate::diagnostic::{KEPT_TEST, Location, running_directive, shown};
use crate::error::{Result, Throw};
use crate::machine::Access::{Outside, Pure};
use crate::machine::{Builtin, Det, Machine, Next, Transfer};
use crate::program::{Concealed, Name, Space};
use crate::syntax::{Positions, Span, WriteOptions, Writer};
use crate::term::Cell;

pub const TABLE: &[Builtin] = &[
    Builtin::internal("open_test_unit", Pure, &Transfer(open_test_unit)),
    Builtin::internal("close_test_unit", Pure, &Det(close_test_unit)),
    Builtin::internal("test_modules", Pure, &Det(test_modules)),
    Builtin::internal("test_files", Outside, &Det(test_files)),
    Builtin::internal("test_text", Pure, &Det(test_text)),
];

fn unit_functor(m: &mut Machine) -> Functor {
    Functor::new(m.atoms.intern("$unit"), 2)
}

/// `open_test_unit(+Unit, +Options)`: fails unless a source is being loaded.
fn open_test_unit(m: &mut Machine, [name, options]: [Cell; 2]) -> Result<Next> {
    let text = m.text(m.expect_atom(name)?).to_owned();
    leave_unit(m);
    let Some(load) = m.state::<Loader>().open.last_mut() else {
        return Ok(Next::Backtrack);
    };
    let (id, module_name) = (load.id, format!("plunit_{text}"));
    load.test_unit = Some(text);
    let parent = m.source_module();
    let unit = if m.program.modules.is_concealed(parent) {
        m.declare_concealed_module(&module_name, Concealed::Tests, parent)
    } else {
        let unit = Space::named(m.atoms.intern(&module_name));
        m.declare_module(unit, id);
        m.set_parent(unit, parent);
        unit
    };
    m.set_source_module(unit);

    let place = running_directive(m).unwrap_or_default();
    let options = Options::read(m, options, Owner::Unit, &place);
    m.state::<TestNotes>().is_unit_blocked = options.is_blocked;
    for functor in options.graded {
        let slot = m.program.slot(functor, unit);
        m.program.modules.make(unit).graded.insert(functor);
        m.undefine(slot);
    }
    let (functor, options) = (unit_functor(m), m.heap.new_list(options.terms));
    let fact = m.heap.new_compound(functor.name, &[name, options]);
    let parts = m.split_clause_in(fact, unit)?;
    let slot = m.declare(Name::new(functor, unit))?;
    m.remove_clauses(slot, |_| true);
    m.add_clause(&parts, &Positions::default(), id)?;
    Ok(Next::Return)
}

/// `close_test_unit(?Unit)`: fails unless it is the one that is open.
fn close_test_unit(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    leave_unit(m).map_or(Ok(false), |open| m.unify_atom(name, &open))
}

/// Gives the name of the unit that was open, if any.
fn leave_unit(m: &mut Machine) -> Option<String> {
    let name = m.state::<Loader>().open.last_mut()?.test_unit.take()?;
    let unit = m.program.modules.get(m.source_module());
    m.set_source_module(unit.and_then(|unit| unit.parent).unwrap_or_default());
    Some(name)
}

/// `test_modules(-Modules)`: those of the units that have been loaded, except a grader's.
fn test_modules(m: &mut Machine, [list]: [Cell; 1]) -> Result<bool> {
    let functor = unit_functor(m);
    let modules = m
        .program
        .modules
        .iter()
        .filter(|it| it.1.concealed.is_none())
        .map(|(space, _)| space);
    let units = modules.filter(|&space| m.own_predicate(Name::new(functor, space)).is_some());
    m.unify_list(list, Vec::from_iter(units.map(|it| it.module().into())))
}

/// `test_files(-Files)`: the `.plt` files that lie beside the files that have been loaded.
fn test_files(m: &mut Machine, [list]: [Cell; 1]) -> Result<bool> {
    let records = m.state::<Loader>().records.values();
    let files = records.filter_map(|record| Some(record.file.as_ref()?.path.with_extension("plt")));
    let files = Vec::from_iter(files.filter(|file| file.is_file()));
    let names = Vec::from_iter(files.iter().map(|file| m.atom(&file.to_string_lossy())));
    m.unify_list(list, names)
}

/// `test_text(@Term, -Text)`: as `writeq/1` writes it, but cut short, and with letters for its
/// variables so that a report is the same on every run.
fn test_text(m: &mut Machine, [term, text]: [Cell; 2]) -> Result<bool> {
    let letters = ('A'..='Z')
        .map(String::from)
        .chain(std::iter::repeat("_".into()));
    let variables = m.heap.variables(term).into_iter().take(1000);
    let options = WriteOptions {
        variable_names: variables.zip(letters).collect(),
        max_bytes: 1000,
        ..WriteOptions::quoted()
    };
    let written = Writer::new(&m.heap, &m.atoms, &m.dialect).abbreviated(term, &options);
    m.unify_atom(text, &written)
}

/// What to add for a clause that was read at `place`, inside `unit` if there is one.
pub fn kept_clause(
    m: &mut Machine,
    clause: Cell,
    positions: &mut Positions,
    (id, unit): (SourceId, Option<&str>),
    place: &Location,
) -> Result<Cell> {
    let stripped = m.strip_module(clause);
    let parts = m.heap.unpack_places(stripped.term, Atom::NECK);
    let [head, body] = parts.unwrap_or([stripped.term, Cell::TRUE]);
    let Some(functor) = m.heap.functor(m.strip_module(head).term) else {
        return Ok(clause);
    };
    if functor == KEPT_TEST {
        // With such a clause, a program could pass its own test off as the teacher's.
        return Err(Throw::permission_error(
            "modify",
            "reserved_procedure",
            KEPT_TEST,
        ));
    }
    let is_concealed = m.program.modules.is_concealed(m.source_module());
    if unit.is_none() && !is_concealed && !place.source.name.ends_with(".plt") {
        return Ok(clause);
    }
    let is_named_test = m.text(functor.name) == "test"
        && m.heap.functor(head) == Some(functor)
        && stripped.qualifiers == 0;
    let arguments = m.heap.arguments(head).to_vec();
    let (name, options, unit) = match (&*arguments, unit.filter(|_| is_named_test)) {
        (&[name], Some(unit)) => (name, Cell::NIL, unit),
        (&[name, options], Some(unit)) => (name, options, unit),
        _ => {
            if is_named_test
                && (unit.is_some() && arguments.len() > 2 || matches!(arguments.len(), 1 | 2))
            {
                let help = "a test is `test(Name)` or `test(Name, Options)`, between `begin_tests/1` and `end_tests/1`";
                warn(
                    m,
                    place,
                    "this is not a test, and will not be run".into(),
                    help,
                );
            }
            note_calls(m, id, &[body], &arguments);
            return Ok(clause);
        }
    };
    let options = Options::read(m, options, Owner::Test, place);
    let is_goal = |&&option: &&Cell| {
        let name = m.heap.functor(option).map(|it| m.text(it.name));
        matches!(
            name,
            Some("true" | "setup" | "cleanup" | "condition" | "forall")
        )
    };
    let goals = options.terms.iter().filter(is_goal);
    let goals = Vec::from_iter(
        goals
            .flat_map(|&option| m.heap.places(option))
            .chain([body]),
    );
    note_calls(m, id, &goals, &[]);

    let (name, start) = (readable_name(m, name), place.span.start);
    let key = format!("{}:{}:{}", place.source.name, start.line, start.column);
    if is_concealed {
        let test = NotedTest {
            unit: unit.into(),
            name: m
                .heap
                .atom(name)
                .map_or_else(|| shown(m, name), |name| m.text(name).into()),
            points: options.points.unwrap_or(1.0),
            is_hidden: options.is_hidden,
            is_blocked: options.is_blocked || m.state::<TestNotes>().is_unit_blocked,
            goal: positions
                .get(body)
                .and_then(|span| excerpt(place, span))
                .unwrap_or_else(|| shown(m, body)),
            module: m.source_module(),
            key: key.clone(),
            place: place.clone(),
        };
        m.state::<TestNotes>().tests.push(test);
    }

    let slot = m.declare(Name::new(KEPT_TEST, m.source_module()))?;
    m.program[slot].multifile = true;
    let [key, file, unit] = [&*key, &place.source.name, unit].map(|text| m.atom(text));
    let position = [start.line, start.column].map(|it| Cell::count(it as usize));
    let position = m.heap.new_compound(Atom::COLON, &position);
    let position = m.heap.new_compound(Atom::COLON, &[file, position]);
    let options = m.heap.new_list(options.terms);
    let head = compound(m, "$test", &[key, position, unit, name, options]);
    let kept = m.heap.new_compound(Atom::NECK, &[head, body]);
    let kept = m.heap.new_place(kept);
    positions.set(kept, place.span);
    if let (Some([_, moved]), Some(span)) =
        (m.heap.unpack_places(kept, Atom::NECK), positions.get(body))
    {
        positions.set(moved, span);
    }
    Ok(kept)
}

/// A name in double quotes becomes an atom, however the flag `double_quotes` has read it.
fn readable_name(m: &mut Machine, name: Cell) -> Cell {
    let is_text = m.heap.split_list(name).is_some() || m.heap.is_string(name);
    match m.expect_text(name) {
        Ok(text) if is_text && !text.contains(char::is_control) => m.atom(&text),
        _ => name,
    }
}

fn excerpt(place: &Location, span: Span) -> Option<String> {
    let [start, end] = [span.start, span.end].map(|it| place.source.bookmark(it));
    Some(place.source.text.get(start?.offset..end?.offset)?.into())
}
