//! Directives as they are written for SWI-Prolog and GNU Prolog.

use crate::atom::Atom;
use crate::machine::Machine;
use crate::syntax::{Bookmark, ReadTerm, Reader, Specifier};
use crate::term::Cell;

/// Prefix operators elsewhere. Here they are not, so that programs can use them as plain atoms.
const DECLARATIONS: [&str; 6] = [
    "meta_predicate",
    "mode",
    "module_transparent",
    "public",
    "table",
    "thread_local",
];

/// Reads a clause with a syntax error again, in case it is a directive like `:- public run/0.`
pub fn read_declaration(m: &mut Machine, text: &str, at: Bookmark) -> Option<(ReadTerm, Bookmark)> {
    let mut dialect = m.dialect.clone();
    let names = DECLARATIONS.map(|name| m.atoms.intern(name));
    for name in names {
        dialect.operators.define(name, 1150, Specifier::Fx);
    }
    let mut reader = Reader::resume(text, at);
    let read = reader.read(&mut m.heap, &mut m.atoms, &dialect).ok()??;
    let [goal] = m.heap.unpack(read.term, Atom::NECK)?;
    let is_declaration = names.contains(&m.heap.functor(goal)?.name);
    is_declaration.then(|| (read, reader.bookmark()))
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
