//! Giving code to the program's clauses and predicates.

use std::sync::Arc;

use super::Machine;
use super::linker::Link;
use crate::atom::Functor;
use crate::code::{Code, PredicateId, Procedure, Site, SourceId};
use crate::compile::{self, Source};
use crate::program::{Clause, ClauseList, Definition, Space};
use crate::syntax::Position;
use crate::term::Cell;

impl Machine {
    /// Compiles a clause of the predicate in `slot`, whose goals are looked up in `space`.
    pub(super) fn compile(
        &mut self,
        slot: PredicateId,
        space: Space,
        clause: Source,
        locate: &mut dyn FnMut(Cell, Functor) -> Position,
    ) -> Arc<Code> {
        let direct = self.direct_callee(slot, &clause.term);
        let mut link = Link {
            program: &mut self.program,
            library: self.library.all,
            policy: &self.policy,
            space,
            direct,
            source: clause.origin,
            locate,
        };
        let code = compile::compile(&mut self.heap, &self.atoms, &mut link, clause);
        self.tiers.cover(self.program.slots().len());
        code
    }

    /// Compiles a clause from its stored term. Goals take their positions from `sites`, by name.
    pub(super) fn compile_stored(
        &mut self,
        slot: PredicateId,
        clause: &Clause,
        mut sites: Vec<Site>,
    ) -> Arc<Code> {
        let top = self.heap.top();
        let (head, body) = clause.load(&mut self.heap);
        let mut locate = |_, goal| match sites.iter().position(|site| site.goal == goal) {
            Some(found) => sites.remove(found).position,
            None => Position {
                line: clause.line,
                column: 1,
            },
        };
        let code = self.compile(
            slot,
            self.program.name(slot).1,
            Source {
                head,
                body,
                term: clause.term.clone(),
                origin: clause.source,
                is_single_sided: self.program[slot].single_sided,
                is_dynamic: self.program[slot].dynamic,
            },
            &mut locate,
        );
        self.heap.cells.truncate(top);
        code
    }

    /// Compiles again the clauses that inlined a builtin, now that the program has defined that name
    /// itself.
    pub(super) fn recompile_callers_of(&mut self, functor: Functor) {
        let is_affected = |clause: &Clause| {
            clause.code.is_some()
                && clause.source != SourceId::LIBRARY
                && clause.term.cells().contains(&Cell::functor(functor))
        };
        for slot in self.program.slots() {
            let Definition::Clauses(clauses) = &self.program[slot].definition else {
                continue;
            };
            if !clauses.iter().any(is_affected) {
                continue;
            }
            let recompiled = clauses.clone().filter_map(|clause| {
                let Some(code) = clause.code.as_ref().filter(|_| is_affected(clause)) else {
                    return Some(clause.clone());
                };
                let mut sites: Vec<Site> = code.steps.iter().map(|step| step.site).collect();
                sites.dedup();
                let mut recompiled = clause.clone();
                recompiled.code = Some(self.compile_stored(slot, clause, sites));
                Some(recompiled)
            });
            self.redefine(slot, Definition::Clauses(Arc::new(recompiled)));
        }
    }

    /// Builds the `Procedure` that runs a small predicate. Its facts are compiled only at this
    /// point.
    #[cold]
    pub(super) fn make_procedure(&mut self, slot: PredicateId, clauses: &ClauseList) {
        // Clones may share the list and so the procedure, but each numbers new predicates in its
        // own way. So compiling here must add no slot.
        let slots = self.program.slots().len();
        clauses.set_procedure(|| {
            let code_of = |clause: &Clause| {
                debug_assert!(clause.code.is_some() || !clause.is_rule());
                clause
                    .code
                    .clone()
                    .unwrap_or_else(|| self.compile_stored(slot, clause, Vec::new()))
            };
            let mut codes = Vec::from_iter(clauses.iter().map(code_of));
            codes.extend(self.last_resort(slot));
            let (functor, space) = self.program.name(slot);
            let keeps_order = self.program.constraints.wakes_effects && space != Space::Library;
            Procedure::new(slot, functor.arity(), codes.into(), keeps_order)
        });
        debug_assert_eq!(
            slots,
            self.program.slots().len(),
            "shared code names a new predicate"
        );
    }
}
