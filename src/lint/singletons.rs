//! Variables that appear only once in a clause, and what each was probably meant to be.

use crate::analysis::{Part, Written, subterms};
use crate::diagnostic::{Diagnostic, Location};
use crate::explain::advice::{capitalised, slips};
use crate::machine::Machine;
use crate::syntax::NamedVariable;

/// In a clause with more variables than this, no guess is made at what was meant, and only this
/// many are reported.
const MAX_VARIABLES: usize = 100;

pub fn is_singleton(variable: &NamedVariable) -> bool {
    variable.occurrences == 1 && !variable.name.starts_with('_')
}

pub fn warnings(m: &Machine, written: Written, is_fact: bool) -> Vec<Diagnostic> {
    let all = &written.read.variables[..];
    let others = if all.len() <= MAX_VARIABLES { all } else { &[] };
    let body =
        Part::body_of(&m.heap, written.read.term).map(|body| written.locate(body.place).span.start);
    let is_in_head = |variable: &NamedVariable| body.is_none_or(|body| variable.span.start < body);
    let singletons = all
        .iter()
        .enumerate()
        .filter(|(_, variable)| is_singleton(variable))
        .take(MAX_VARIABLES);
    let warning = |(index, variable): (usize, &NamedVariable)| {
        let name = &variable.name;
        let is_near = |other: &&NamedVariable| {
            // A value that comes in under one name and is used under another.
            let is_pair = is_singleton(other) && is_in_head(other) != is_in_head(variable);
            is_misspelling(name, &other.name) || is_pair && slips(name, &other.name).is_some()
        };
        // Two spellings of one name are one mistake, which is shown at the second.
        let later = others.iter().skip(index + 1);
        if later.filter(is_near).any(is_singleton) {
            return None;
        }
        let meant = others.iter().find(is_near);
        let guess = match meant {
            Some(other) => Some(format!("did you mean `{}`?", other.name)),
            None if !others.is_empty() => mistaken_case(m, written, name, is_fact),
            None => None,
        };
        let help = guess.unwrap_or_else(|| {
            format!("look for a typo; if its value does not matter, write `_` or `_{name}`")
        });
        let location = Location::new(written.source, variable.span);
        let message = format!("singleton variable `{name}`: it appears only once in this clause");
        Some(
            location
                .warning("singleton_variable", message)
                .with_help(help)
                .with_fixes(meant.map(|meant| (variable.span, meant.name.clone()))),
        )
    };
    singletons.filter_map(warning).collect()
}

/// `Row1` and `Rows` are names of their own beside `Row`, and so is `NewY` beside `NewX`.
fn is_misspelling(name: &str, other: &str) -> bool {
    let stem = |name: &str| {
        name.trim_end_matches(|letter: char| letter.is_numeric() || letter == 's')
            .to_owned()
    };
    let capitals = |name: &str| name.matches(char::is_uppercase).collect::<String>();
    stem(name) != stem(other)
        && !other.starts_with('_')
        && slips(name, other).is_some_and(|slips| slips == 0 || capitals(name) == capitals(other))
}

fn mistaken_case(m: &Machine, written: Written, name: &str, is_fact: bool) -> Option<String> {
    let atoms = subterms(&m.heap, written.read.term).filter_map(|place| m.heap.atom(place));
    if let Some(atom) = atoms
        .map(|atom| m.text(atom))
        .find(|&atom| atom != name && capitalised(atom) == name)
    {
        return Some(format!(
            "`{atom}` is an atom, not this variable: a variable starts with a capital letter"
        ));
    }
    let is_datum = |&argument| {
        m.heap.atom(argument).is_some()
            || m.heap.deref(argument).as_small().is_some()
            || written
                .variable(&m.heap, argument)
                .is_some_and(is_singleton)
    };
    let is_data = is_fact
        && m.heap.arguments(written.read.term).iter().all(|argument| {
            is_datum(argument) && m.heap.deref(*argument) != crate::term::Cell::NIL
        });
    (is_data && name.len() > 2).then(|| {
        format!("a capital letter starts a variable, which matches anything: for a name write `{}` or `'{name}'`, and for anything write `_`", name.to_lowercase())
    })
}
