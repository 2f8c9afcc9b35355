//! Directives as they are written for SWI-Prolog and GNU Prolog.

use super::state::Loader;
use crate::atom::Atom;
use crate::machine::Machine;
use crate::syntax::DoubleQuotes;
use crate::term::Cell;

/// `:- expects_dialect(swi).` Says whether it has switched, which it can until a file adds a clause.
pub fn adopt_dialect(m: &mut Machine, dialect: Cell) -> bool {
    let is_for_swi = m
        .heap
        .atom(dialect)
        .is_some_and(|name| m.text(name) == "swi");
    let has_clauses = |slot| {
        let predicate = &m.program[slot];
        m.program.name(slot).1.is_module()
            && !predicate.is_foreign()
            && predicate
                .clauses()
                .is_some_and(|clauses| !clauses.is_empty())
    };
    if !is_for_swi || m.is_swi() || m.program.seal.is_some() || m.program.slots().any(has_clauses) {
        return false;
    }
    m.adopt_swi();
    for load in &mut m.state::<Loader>().open {
        load.double_quotes = DoubleQuotes::String;
    }
    true
}

/// For a directive that switches a kind of warning: that kind, and whether it is wanted.
pub fn warning_switch(m: &Machine, name: &str, arguments: &[Cell]) -> Option<(&'static str, bool)> {
    let word = |term| Some(m.text(m.heap.atom(term)?));
    let (style, is_wanted) = match (name, arguments) {
        ("style_check", &[style]) => match m.heap.unpack(style, Atom::MINUS) {
            Some([style]) => (word(style)?, false),
            None => (word(m.heap.unpack::<1>(style, Atom::PLUS)?[0])?, true),
        },
        ("set_prolog_flag", &[flag, value]) if word(flag)? == "singleton_warning" => {
            ("singleton", word(value)? != "off")
        }
        _ => return None,
    };
    match style {
        "singleton" => Some(("singleton_variable", is_wanted)),
        "discontiguous" => Some(("separated_clauses", is_wanted)),
        _ => None,
    }
}
