//! What a predicate of `=>` rules needs beyond its clauses: the error for a goal that none matches.

use std::sync::Arc;

use super::{Machine, Next};
use crate::atom::{Atom, Functor};
use crate::code::{Code, PredicateId, SourceId};
use crate::compile::Source;
use crate::error::Result;
use crate::program::Space;
use crate::syntax::{Position, Positions, single_sided};
use crate::term::Cell;

const NO_RULE_MATCHES: Atom = Atom::known("no_rule_matches");

impl Machine {
    /// The clause for the term, if it is a `=>` rule. In the default dialect `=>/2` is any name.
    #[inline]
    pub fn single_sided_clause(&mut self, term: Cell, positions: &mut Positions) -> Option<Cell> {
        self.is_swi()
            .then(|| single_sided::translate(&mut self.heap, term, positions))?
    }

    /// A predicate's first clause decides whether all of them are `=>` rules.
    #[inline]
    pub fn settle_kind_of_rule(&mut self, slot: PredicateId, is_single_sided: bool) -> Result<()> {
        let predicate = &mut self.program[slot];
        if predicate.single_sided != is_single_sided {
            if predicate
                .clauses()
                .is_some_and(|clauses| !clauses.is_empty())
            {
                return Err(self.protected(
                    "mix_rules_in",
                    "procedure",
                    self.program.full_name(slot),
                ));
            }
            predicate.single_sided = is_single_sided;
            // Clones share the code that `last_resort` makes, so the predicate that it calls must
            // get its slot now, while they would all agree on the number.
            self.program
                .slot(Functor::new(NO_RULE_MATCHES, 1), Space::Library);
        }
        Ok(())
    }

    pub fn has_single_sided_rules(&self, slot: PredicateId) -> bool {
        let predicate = &self.program[slot];
        predicate.single_sided
            && predicate
                .clauses()
                .is_some_and(|clauses| !clauses.is_empty())
    }

    /// The extra last clause of a procedure of `=>` rules, which raises the error that no rule
    /// matches. `None` for any other predicate.
    pub(super) fn last_resort(&mut self, slot: PredicateId) -> Option<Arc<Code>> {
        if !self.has_single_sided_rules(slot) {
            return None;
        }
        let top = self.heap.top();
        let head = self.heap.new_skeleton(self.program.name(slot).0);
        let body = self.heap.new_compound(NO_RULE_MATCHES, &[head]);
        let rule = self.heap.new_compound(Atom::NECK, &[head, body]);
        let term = self.heap.store(rule);
        let source = Source {
            head,
            body,
            term,
            origin: SourceId::LIBRARY,
            is_single_sided: false,
            is_dynamic: false,
        };
        let code = self.compile(slot, Space::Library, source, &mut |_, _| {
            Position::default()
        });
        self.heap.cells.truncate(top);
        Some(code)
    }

    /// Rules that have no procedure, being dynamic or very many, are matched by the library.
    #[cold]
    pub(super) fn match_rules(&mut self, slot: PredicateId) -> Next {
        const MATCH_RULES: Functor = Functor::known("match_rules", 2);
        let (functor, space) = self.program.name(slot);
        let goal = self
            .heap
            .new_compound(functor.name, &self.arguments[..functor.arity()]);
        self.arguments[..2].copy_from_slice(&[space.module().into(), goal]);
        self.library_call(MATCH_RULES)
    }
}
