//! A ball's meaning in plain words. The ISO errors (7.12.2) each have a sentence.

use super::unit_tests::KEPT_TEST;
use super::variable_names;
use crate::atom::{Atom, Functor};
use crate::machine::Machine;
use crate::syntax::{WriteOptions, Writer, quoted_atom};
use crate::term::Cell;

pub struct Cause {
    /// See [`Diagnostic::kind`](super::Diagnostic::kind).
    pub kind: String,
    pub message: String,
}

/// The term as `writeq/1` would write it, cut short if it is very large.
pub fn shown(m: &Machine, term: Cell) -> String {
    let options = WriteOptions {
        variable_names: variable_names(&m.heap, &[term], &[]).into_iter().collect(),
        ..WriteOptions::quoted()
    };
    Writer::new(&m.heap, &m.atoms, &m.dialect).abbreviated(term, &options)
}

/// `name/arity`, as `writeq/1` would write it.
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

impl Cause {
    pub fn of(m: &Machine, ball: Cell) -> Self {
        Self::of_error(m, ball).unwrap_or_else(|| Self {
            kind: "exception".into(),
            message: format!("`{}` was thrown, and nothing caught it", shown(m, ball)),
        })
    }

    fn of_error(m: &Machine, ball: Cell) -> Option<Self> {
        let [formal, context] = m.heap.unpack(ball, Atom::ERROR)?;
        let class = m.text(m.heap.functor(formal)?.name);
        let goal = match m.heap.unpack::<2>(context, Atom::SLASH) {
            Some(_) => format!("`{}`", shown(m, context)),
            None => "this goal".into(),
        };
        let show = |term| shown(m, term);
        let words = |term| {
            m.heap
                .atom(term)
                .map_or_else(|| show(term), |word| m.text(word).replace('_', " "))
        };
        let message = match (class, m.heap.arguments(formal)) {
            ("instantiation_error", []) => {
                format!("{goal} needs a value where there is an unbound variable")
            }
            ("uninstantiation_error", &[found]) => format!(
                "{goal} needs an unbound variable, but found `{}`",
                show(found)
            ),
            ("type_error", &[expected, found]) if words(expected) == "evaluable" => {
                format!(
                    "`{}` is not a number or an arithmetic function",
                    show(found)
                )
            }
            ("type_error" | "domain_error", &[expected, found]) => {
                format!(
                    "{goal} expected {}, but found `{}`",
                    words(expected),
                    show(found)
                )
            }
            ("existence_error", &[kind, culprit]) => match &*words(kind) {
                "procedure" => format!("the predicate `{}` is not defined", show(culprit)),
                "source sink" => format!("there is no file `{}`", show(culprit)),
                "library" => format!("hornlet has no library `{}`", show(culprit)),
                kind => format!("there is no {kind} `{}`", show(culprit)),
            },
            ("permission_error", &[action, kind, culprit]) => {
                format!(
                    "no permission to {} {} `{}`",
                    words(action),
                    words(kind),
                    show(culprit)
                )
            }
            ("representation_error", &[limit]) => format!(
                "{goal} met a value that it cannot represent ({})",
                words(limit)
            ),
            ("evaluation_error", &[fault]) => match &*words(fault) {
                "zero divisor" => "division by zero".into(),
                "undefined" => "the result of this arithmetic is undefined".into(),
                fault => format!("this arithmetic ended in {fault}"),
            },
            ("resource_error", &[resource]) => {
                format!("the program ran out of {}", words(resource))
            }
            ("syntax_error", &[fault]) => format!("{goal} met a syntax error: {}", words(fault)),
            ("system_error", &[fault]) => m.text(m.heap.atom(fault)?).into(),
            _ => return None,
        };
        Some(Self {
            kind: class.into(),
            message,
        })
    }
}
