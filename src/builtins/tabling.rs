//! Reading `table/1` declarations, and the steps of the driver in `library/tabling.pl`.

use std::sync::Arc;

use super::indicators::{Options, indicated, items_with_options, named_by};
use crate::atom::{Atom, Functor};
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine, Next, Stripped, Transfer};
use crate::program::{Mode, Name, Space};
use crate::table::{HOLDER, TableId};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("declare_tables", Access::Pure, &Det(declare_tables)),
    Builtin::internal("undo_tabling", Access::Pure, &Det(undo_tabling)),
    Builtin::internal("drop_module_tables", Access::Pure, &Det(drop_module_tables)),
    Builtin::internal("drop_all_tables", Access::Pure, &Det(drop_all_tables)),
    Builtin::internal("drop_tables_of", Access::Pure, &Det(drop_tables_of)),
    Builtin::internal("call_tabled", Access::Pure, &Transfer(call_tabled)),
    Builtin::internal("run_tabled_clauses", Access::Pure, &Transfer(run_clauses)),
    Builtin::internal("settle_table", Access::Pure, &Transfer(settle_table)),
    Builtin::internal("resume_consumer", Access::Pure, &Transfer(resume_consumer)),
    Builtin::internal("add_table_answer", Access::Pure, &Det(add_answer)),
    Builtin::internal("rival_table_answer", Access::Pure, &Det(rival_answer)),
    Builtin::internal("set_table_answer", Access::Pure, &Det(set_answer)),
    Builtin::internal("skip_other_proofs", Access::Pure, &Transfer(skip_proofs)),
    Builtin::internal("next_answers", Access::Pure, &Det(next_answers)),
    Builtin::internal("table_declaration", Access::Pure, &Det(table_declaration)),
];

/// The modes that are written as an atom. The first name of each is the usual one.
const PLAIN_MODES: [(&str, Mode); 8] = [
    ("index", Mode::Index),
    ("+", Mode::Index),
    ("first", Mode::First),
    ("-", Mode::First),
    ("last", Mode::Last),
    ("min", Mode::Min),
    ("max", Mode::Max),
    ("sum", Mode::Sum),
];
const LATTICE: Atom = Atom::known("lattice");
const PARTIAL_ORDER: Atom = Atom::known("po");

/// What `table/1` says about one predicate.
pub struct TableDeclaration {
    pub name: Name,
    modes: Option<Arc<[Mode]>>,
    options: Options,
}

impl TableDeclaration {
    /// Those in the argument of `table/1`.
    pub fn read_all(m: &mut Machine, predicates: Stripped) -> Result<Vec<Self>> {
        let items = items_with_options(m, predicates)?.into_iter();
        items
            .map(|(item, options)| Self::read(m, item, options))
            .collect()
    }

    fn read(m: &mut Machine, item: Stripped, options: Options) -> Result<Self> {
        let is_indicator = |it: &Functor| it.arity() == 2 && matches!(m.text(it.name), "/" | "//");
        let head = m
            .heap
            .functor(item.term)
            .filter(|it| it.arity() > 0 && !is_indicator(it));
        let functor = head.map_or_else(|| named_by(m, item.term), Ok)?;
        let written = m
            .heap
            .places(item.term)
            .take(head.map_or(0, Functor::arity));
        let modes = written.map(|mode| read_mode(m, item.part(mode)));
        let modes = modes.collect::<Result<Arc<[Mode]>>>()?;
        Ok(Self {
            name: m.predicate_to_declare(Name::new(functor, item.space)),
            modes: modes
                .iter()
                .any(|&mode| mode != Mode::Index)
                .then_some(modes),
            options,
        })
    }

    pub fn apply(self, m: &mut Machine) -> Result<()> {
        let slot = m.declare(self.name)?;
        if m.program[slot].is_foreign() {
            return Err(m.protected("modify", "host_procedure", self.name));
        }
        if self.options.is_dynamic {
            m.declare_dynamic(self.name)?;
        }
        m.declare_tabled(slot, self.modes)?;
        if self.options.is_incremental {
            m.declare_incremental(slot);
        }
        Ok(())
    }
}

fn read_mode(m: &mut Machine, mode: Stripped) -> Result<Mode> {
    if let Some([join]) = m.heap.unpack(mode.term, LATTICE) {
        return read_callee(m, mode.part(join), 3).map(Mode::Lattice);
    }
    if let Some([order]) = m.heap.unpack(mode.term, PARTIAL_ORDER) {
        return read_callee(m, mode.part(order), 2).map(Mode::PartialOrder);
    }
    let name = m.heap.atom(mode.term).map(|name| m.text(name));
    match PLAIN_MODES.iter().find(|plain| Some(plain.0) == name) {
        Some(&(_, mode)) => Ok(mode),
        None if m.heap.is_variable(mode.term) => Ok(Mode::Index),
        None => Err(Throw::domain_error("tabled_mode", mode.term)),
    }
}

/// A predicate that is given by its indicator, its name or a head.
fn read_callee(m: &mut Machine, callee: Stripped, arity: usize) -> Result<PredicateId> {
    let Stripped { space, term, .. } = m.strip_further(callee);
    let functor = match m.callable_functor(term)? {
        named if named.arity() == 0 => Functor::new(named.name, arity),
        indicator if indicator == Functor::new(Atom::SLASH, 2) => indicated(m, term)?,
        head => head,
    };
    if functor.arity() != arity {
        let expected = if arity == 3 {
            "predicate_of_arity_3"
        } else {
            "predicate_of_arity_2"
        };
        return Err(Throw::domain_error(expected, term));
    }
    Ok(m.program.slot(functor, space))
}

/// `callee` makes the term for the predicate of a lattice or a partial order.
fn mode_term(m: &mut Machine, mode: Mode, callee: fn(&mut Machine, Name) -> Cell) -> Cell {
    let (kind, slot) = match mode {
        Mode::Lattice(slot) => (LATTICE, slot),
        Mode::PartialOrder(slot) => (PARTIAL_ORDER, slot),
        _ => {
            let plain = PLAIN_MODES.iter().find(|plain| plain.1 == mode);
            return m.atom(plain.expect("the other modes have names").0);
        }
    };
    let callee = callee(m, m.program.full_name(slot));
    m.heap.new_compound(kind, &[callee])
}

fn declare_tables(m: &mut Machine, [predicates]: [Cell; 1]) -> Result<bool> {
    for declaration in TableDeclaration::read_all(m, m.strip_module(predicates))? {
        declaration.apply(m)?;
    }
    Ok(true)
}

fn undo_tabling(m: &mut Machine, [predicates]: [Cell; 1]) -> Result<bool> {
    for declaration in TableDeclaration::read_all(m, m.strip_module(predicates))? {
        let slot = m.visible_predicate(declaration.name);
        if let Some(slot) = slot.filter(|&slot| m.program[slot].is_tabled) {
            // This refuses a predicate that has been sealed.
            m.declare(m.program.full_name(slot))?;
            m.undo_tabling(slot)?;
        }
    }
    Ok(true)
}

/// The tabled predicate that a goal calls, if it is one, and the goal without its module.
fn tabled_predicate(m: &Machine, goal: Cell) -> Result<Option<(PredicateId, Cell)>> {
    let Stripped { space, term, .. } = m.strip_module(goal);
    let slot = m.visible_predicate(Name::new(m.callable_functor(term)?, space));
    Ok(slot
        .filter(|&slot| m.program[slot].is_tabled)
        .map(|slot| (slot, term)))
}

/// `table_declaration(+Head, -Declared)`: how the predicate is tabled, as `table/1` would be told.
fn table_declaration(m: &mut Machine, [head, declared]: [Cell; 2]) -> Result<bool> {
    let Some((slot, _)) = tabled_predicate(m, head)? else {
        return Ok(false);
    };
    let (functor, _) = m.program.name(slot);
    let Some(modes) = m.program[slot].modes.clone() else {
        let indicator = m.heap.new_indicator(functor);
        return m.unify(declared, indicator);
    };
    let modes = Vec::from_iter(modes.iter().map(|&mode| match mode {
        Mode::Index => m.heap.new_variable(),
        _ => mode_term(m, mode, |m, name| m.heap.new_indicator(name.functor)),
    }));
    let head = m.heap.new_compound(functor.name, &modes);
    m.unify(declared, head)
}

fn drop_all_tables(m: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    m.tables.drop_all();
    Ok(true)
}

fn drop_module_tables(m: &mut Machine, [module]: [Cell; 1]) -> Result<bool> {
    let space = Space::named(m.expect_atom(module)?);
    for slot in m.program.slots() {
        if m.program[slot].is_tabled && m.program.name(slot).1 == space {
            m.tables.drop_affected_by(slot);
        }
    }
    Ok(true)
}

fn drop_tables_of(m: &mut Machine, [goal]: [Cell; 1]) -> Result<bool> {
    if let Some((slot, goal)) = tabled_predicate(m, goal)? {
        m.abolish_tables(slot, goal)?;
    }
    Ok(true)
}

/// `call_tabled(+Goal)`: for the tracer, which any other call would come back to.
fn call_tabled(m: &mut Machine, [goal]: [Cell; 1]) -> Result<Next> {
    let Some((slot, goal)) = tabled_predicate(m, goal)? else {
        return Ok(Next::Backtrack);
    };
    let arguments = m.heap.arguments(goal);
    m.arguments[..arguments.len()].copy_from_slice(arguments);
    m.call_tabled(slot)
}

fn run_clauses(m: &mut Machine, [table, goal]: [Cell; 2]) -> Result<Next> {
    Ok(m.run_tabled_clauses(TableId::from_term(table), goal))
}

fn settle_table(m: &mut Machine, [wanted]: [Cell; 1]) -> Result<Next> {
    m.settle_table(wanted)
}

fn resume_consumer(m: &mut Machine, [table, consumer]: [Cell; 2]) -> Result<Next> {
    Ok(m.resume_consumer(TableId::from_term(table), consumer.position()))
}

/// `add_table_answer(+Table, +Found)`: succeeds only if the driver has more to do.
fn add_answer(m: &mut Machine, [table, found]: [Cell; 2]) -> Result<bool> {
    m.add_answer(TableId::from_term(table), found)
}

/// `rival_table_answer(+Table, +Found, -Key, -Joins, -Joined)`: Joins has `join(Mode, Old, New, Value)`
/// for each argument with a mode. Joined is like Found, but holds each Value.
fn rival_answer(m: &mut Machine, [table, found, key, joins, joined]: [Cell; 5]) -> Result<bool> {
    const JOIN: Atom = Atom::known("join");
    let table = TableId::from_term(table);
    let (number, rival) = m.rival_answer(table, found)?;
    let modes = Vec::from_iter(m.value_modes(table));
    let mut terms = m.heap.arguments(found).to_vec();
    let (key_width, mut each) = (terms.len() - modes.len(), Cell::NIL);
    for (index, term) in terms.iter_mut().enumerate().rev() {
        let old = m.heap.arguments(rival)[index];
        let Some(&mode) = index.checked_sub(key_width).map(|index| &modes[index]) else {
            // The keys are variants. The old values may share their variables.
            m.heap.unify(old, *term);
            continue;
        };
        let mode = mode_term(m, mode, |m, name| {
            m.qualify(name.space, name.functor.name.into())
        });
        let value = m.heap.new_variable();
        let new = std::mem::replace(term, value);
        let join = m.heap.new_compound(JOIN, &[mode, old, new, value]);
        each = m.heap.new_partial_list([join], each);
    }
    let values = m.heap.new_compound(HOLDER, &terms);
    Ok(m.unify_count(key, number)? && m.unify(joins, each)? && m.unify(joined, values)?)
}

fn set_answer(m: &mut Machine, [table, key, joined]: [Cell; 3]) -> Result<bool> {
    m.set_answer(TableId::from_term(table), key.position(), joined)
        .map(|()| true)
}

fn skip_proofs(m: &mut Machine, []: [Cell; 0]) -> Result<Next> {
    Ok(m.skip_other_proofs())
}

/// `next_answers(+Source, ?Answers)`.
fn next_answers(m: &mut Machine, [source, answers]: [Cell; 2]) -> Result<bool> {
    let batch = m.next_answers(source);
    m.unify(answers, batch)
}
