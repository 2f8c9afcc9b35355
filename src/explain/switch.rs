//! The errors that SWI-Prolog's dialect would not have raised.

use super::cause::Fault;
use crate::machine::Machine;
use crate::term::{Cell, Number};

/// A line of help, if the program may only need `--dialect swi`.
pub fn cure(m: &Machine, fault: &Fault) -> Option<String> {
    let goal = fault.context.map(|goal| (m.text(goal.name), goal.arity()));
    let culprit = fault.culprit();
    let number = m.heap.number(culprit);
    let first = m
        .heap
        .split_list(culprit)
        .and_then(|(first, _)| m.heap.deref(first).as_small());
    let is_codes = matches!(first, Some(32..127));
    let is_about_text = matches!(
        goal,
        Some(
            (
                "atom_length" | "atom_chars" | "atom_codes" | "number_chars" | "number_codes",
                2
            ) | ("atom_concat", 3)
                | ("sub_atom", 5)
        )
    );
    let there = match (&*fault.class, fault.word(m), goal) {
        _ if m.is_swi() => return None,
        ("type_error", "atom", _) if is_about_text && number.is_some() => "this takes a number too",
        ("type_error", "atom", _) if is_about_text && is_codes => {
            "text in double quotes is a string, and this takes one"
        }
        ("type_error", "atomic", _) if is_codes => {
            "text in double quotes is a string, which is atomic"
        }
        ("type_error", "character" | "integer", _)
            if is_about_text && is_character_or_code(m, culprit) =>
        {
            "this takes characters, codes or a string alike"
        }
        ("type_error", "character", Some(("put_char", _))) if number.is_some() || is_codes => {
            "this takes a code or a string too"
        }
        ("type_error", "list" | "text", _) if m.heap.deref(culprit).as_small() == Some(-1) => {
            "`read_line_to_codes/2` gives `end_of_file` at the end, and not -1"
        }
        ("type_error", "integer", _) if matches!(number, Some(Number::Float(value)) if value.fract() == 0.0) => {
            "`4 / 2` and `2 ** 3` are integers"
        }
        ("type_error", "float", _)
            if matches!(number, Some(Number::Integer(_) | Number::Big(_)))
                && fault.is_arithmetic(m) =>
        {
            "`2 ^ -1` is 0.5"
        }
        ("type_error", "evaluable", _) => {
            let functor = fault.indicated(m)?;
            match (m.text(functor.name), functor.arity()) {
                ("inf" | "infinite" | "nan", 0) => "`inf` and `nan` are floats",
                _ => return None,
            }
        }
        ("instantiation_error", _, Some(("arg", 3))) => "`arg/3` can give each position in turn",
        ("permission_error", "access", Some(("clause", 2))) => {
            m.user_predicate(fault.indicated(m)?)
                .filter(|&slot| !m.program[slot].is_foreign())?;
            "`clause/2` can read a static predicate"
        }
        _ => return None,
    };
    Some(format!(
        "if this is written for SWI-Prolog, use `--dialect swi`, where {there}"
    ))
}

fn is_character_or_code(m: &Machine, term: Cell) -> bool {
    m.character(term).is_some() || matches!(m.heap.deref(term).as_small(), Some(32..127))
}
