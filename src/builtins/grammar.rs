//! What `phrase/3` and `expand_term/2` need of the translation of grammar rules.

use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::syntax::{Positions, grammar};
use crate::term::{Cell, Tag};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("grammar_body_goal", Access::Pure, &Det(grammar_body_goal)),
    Builtin::internal(
        "grammar_rule_clause",
        Access::Pure,
        &Det(grammar_rule_clause),
    ),
];

/// `grammar_body_goal(+Body, ?List, ?Rest, -Goal)`.
fn grammar_body_goal(m: &mut Machine, [body, list, rest, goal]: [Cell; 4]) -> Result<bool> {
    let stripped = m.strip_module(body);
    let body = m.heap.deref(stripped.term);
    if body.is_variable() {
        return Err(Throw::instantiation_error());
    }
    let room = m.memory_left();
    let rules = m.policy.rules.as_ref();
    let unify = rules.map_or(Atom::EQUAL, |rules| {
        m.atoms.intern(&rules.grammar_unification)
    });
    let translated = grammar::translate_body(&mut m.heap, body, [list, rest], unify, room)?;
    // Only the first cell is checked, or a rule that calls `phrase/3` at each step would be quadratic.
    for end in [list, rest] {
        if !end.is_variable() && end != Cell::NIL && end.tag() != Tag::List {
            return Err(Throw::type_error("list", end));
        }
    }
    let translated = m.qualify(stripped.space, translated);
    m.unify(goal, translated)
}

/// `grammar_rule_clause(+Rule, ?Clause)`.
fn grammar_rule_clause(m: &mut Machine, [rule, clause]: [Cell; 2]) -> Result<bool> {
    let room = m.memory_left();
    let translated = grammar::translate_rule(&mut m.heap, rule, &mut Positions::default(), room)?;
    m.unify(clause, translated)
}
