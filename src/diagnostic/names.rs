//! How messages write terms, variables and predicates.

use foldhash::{HashMap, HashSet};

use crate::atom::Functor;
use crate::collections::IndexMap;
use crate::machine::Machine;
use crate::syntax::{Fixity, WriteOptions, Writer, quoted_atom};
use crate::term::{Cell, Heap};

/// The predicate that the loader stores unit tests under.
pub const KEPT_TEST: Functor = Functor::known("$test", 5);

/// The term as `writeq/1` would write it, cut short if it is very large.
pub fn shown(m: &Machine, term: Cell) -> String {
    let options = WriteOptions {
        variable_names: variable_names(&m.heap, &[term], &[]).into_iter().collect(),
        ..WriteOptions::quoted()
    };
    Writer::new(&m.heap, &m.atoms, &m.dialect).abbreviated(term, &options)
}

/// `name/arity`, as `writeq/1` would write it. A unit test goes by the name that it was written with.
pub fn indicator(m: &Machine, predicate: Functor) -> String {
    if predicate == KEPT_TEST {
        return "test/2".into();
    }
    let (name, arity) = (quoted_atom(m.text(predicate.name)), predicate.arity());
    if m.dialect.operators.contains(predicate.name) {
        format!("({name})/{arity}")
    } else {
        format!("{name}/{arity}")
    }
}

/// A predicate as a sentence names it: an infix operator needs no arity.
pub fn title(m: &Machine, predicate: Functor) -> String {
    match m.dialect.operators.get(predicate.name, Fixity::Infix) {
        Some(_) if predicate.arity() == 2 => format!("`{}`", m.text(predicate.name)),
        _ => format!("`{}`", indicator(m, predicate)),
    }
}

/// A name for each unbound variable that is `named` or occurs in `terms`: the first name that it was
/// given, else `_` if it occurs once, else the first of `_A`, `_B`... that is free.
pub fn variable_names(heap: &Heap, terms: &[Cell], named: &[(Cell, &str)]) -> Vec<(Cell, String)> {
    let mut names = IndexMap::default();
    let mut taken = HashSet::default();
    for &(term, name) in named {
        if taken.insert(name) && heap.is_variable(term) {
            names.entry(heap.deref(term)).or_insert_with(|| name.into());
        }
    }
    let mut free = (0..).map(letter).filter(|name| !taken.contains(&**name));
    for (variable, repeated) in occurrences(heap, terms) {
        names.entry(variable).or_insert_with(|| {
            let name = if repeated { free.next() } else { None };
            name.unwrap_or_else(|| "_".into())
        });
    }
    names.into_iter().collect()
}

/// `_A` to `_Z`, then `_A1` and so on.
fn letter(number: usize) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    match number / 26 {
        0 => format!("_{letter}"),
        round => format!("_{letter}{round}"),
    }
}

/// The variables in order of appearance, each with whether it appears again.
fn occurrences(heap: &Heap, terms: &[Cell]) -> IndexMap<Cell, bool> {
    let mut variables = IndexMap::default();
    // A shared subterm is visited at most twice. That shows that its variables repeat, and it ends the
    // walk on a cyclic term.
    let mut visits = HashMap::<Cell, u8>::default();
    let with_variables = terms.iter().filter(|&&term| !heap.is_ground(term));
    let mut pending: Vec<Cell> = with_variables.rev().copied().collect();
    while let Some(term) = pending.pop() {
        let term = heap.deref(term);
        if term.is_variable() {
            let entry = variables.entry(term);
            entry.and_modify(|again| *again = true).or_insert(false);
        } else if term.is_compound()
            && let count @ ..2 = visits.entry(term).or_default()
        {
            *count += 1;
            pending.extend(heap.arguments(term).iter().rev());
        }
    }
    variables
}
