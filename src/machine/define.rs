//! Adding clauses and predicates to the program.

use std::sync::Arc;

use super::{Machine, Stripped};
use crate::atom::{Atom, Functor};
use crate::code::{MAX_ARGUMENTS, PredicateId, SourceId};
use crate::compile::{self, Source};
use crate::error::{Result, Throw};
use crate::program::{Clause, Concealed, Definition, End, Name, Space};
use crate::syntax::Positions;
use crate::term::{Cell, Heap};

/// A term that has been checked to be a valid clause.
pub struct ClauseParts {
    pub functor: Functor,
    whole: Cell,
    pub head: Stripped,
    /// The body as written, and after its conversion to a goal (ISO 7.6.2). A fact has `None`.
    body: Option<(Cell, Cell)>,
    /// The module of the body, which a qualifier on the head alone does not change.
    context: Stripped,
    /// Whether it was written as a `=>` rule.
    pub is_single_sided: bool,
}

impl ClauseParts {
    /// Makes a rule fail before its first goal. The goals are dropped, unless they are to be `kept` for reading.
    pub fn disable_body(&mut self, heap: &mut Heap, kept: bool) {
        let fail = Cell::from(Atom::FAIL);
        self.body = self
            .body
            .map(|(_, goals)| match kept {
                true => heap.new_compound(Atom::COMMA, &[fail, goals]),
                false => fail,
            })
            .map(|body| (body, body));
    }
}

impl Machine {
    /// Checks that the term is a clause (ISO 8.9.1.3). It is in `user`, unless it is qualified.
    pub fn split_clause(&mut self, whole: Cell) -> Result<ClauseParts> {
        self.split_clause_in(whole, Space::User)
    }

    #[inline]
    pub fn split_clause_in(&mut self, whole: Cell, space: Space) -> Result<ClauseParts> {
        let mut context = self.strip_module_in(whole, space);
        let rule = self.single_sided_clause(context.term, &mut Positions::default());
        context.term = rule.unwrap_or(context.term);
        let [head, body] = self
            .heap
            .unpack_places(context.term, Atom::NECK)
            .unwrap_or([context.term, Cell::TRUE]);
        let head = self.strip_further(context.part(head));
        let functor = self.callable_functor(head.term)?;
        let is_fact = self.heap.deref(body) == Cell::TRUE;
        let body = if is_fact {
            None
        } else {
            Some((body, compile::to_body(&mut self.heap, body)?))
        };
        Ok(ClauseParts {
            functor,
            whole,
            head,
            body,
            context,
            is_single_sided: rule.is_some(),
        })
    }

    /// The module in which the body runs, for a clause of a predicate that lives in `home`. It is
    /// where the clause was written, with one exception: in the default dialect, a clause whose
    /// head has no qualifier of its own runs in `home`.
    pub fn body_module(&self, context: Stripped, head: Stripped, home: Space) -> Space {
        if self.is_swi() || head.qualifiers > context.qualifiers {
            // A stored body names its module, which would give away the secret name of the given
            // code's module. `user` will do instead, since it sees all the same predicates.
            let is_given = self.program.modules.concealed(context.space) == Some(Concealed::Given);
            if is_given && home != context.space {
                Space::User
            } else {
                context.space
            }
        } else {
            home
        }
    }

    /// The predicate that a goal or a head names.
    #[inline(always)]
    pub fn callable_functor(&self, term: Cell) -> Result<Functor> {
        match self.heap.functor(term) {
            Some(functor) if functor.arity() <= MAX_ARGUMENTS => Ok(functor),
            Some(_) => Err(Throw::representation_error("max_procedure_arity")),
            None if self.heap.is_variable(term) => Err(Throw::instantiation_error()),
            None => Err(Throw::type_error("callable", term)),
        }
    }

    /// Adds a clause from a source text, after the predicate's others. If the source is
    /// [`SourceId::LIBRARY`], the body's goals are looked up in the library's name space.
    pub fn add_clause(
        &mut self,
        parts: &ClauseParts,
        positions: &Positions,
        source: SourceId,
    ) -> Result<PredicateId> {
        self.add_clause_to(
            Name::new(parts.functor, parts.head.space),
            parts,
            positions,
            source,
        )
    }

    /// As [`Self::add_clause`], where the head stands for another module's predicate.
    pub fn add_clause_to(
        &mut self,
        name: Name,
        parts: &ClauseParts,
        positions: &Positions,
        source: SourceId,
    ) -> Result<PredicateId> {
        let slot = self.declare(name)?;
        self.tables.drop_all();
        self.settle_kind_of_rule(slot, parts.is_single_sided)?;
        self.reserve(0)?;
        self.insert_clause(slot, parts, positions, source, End::Back);
        Ok(slot)
    }

    /// `asserta/1` and `assertz/1`.
    pub fn assert(&mut self, term: Cell, end: End) -> Result<PredicateId> {
        let parts = self.split_clause(term)?;
        if self.policy.rules.is_some()
            && let Some((_, body)) = parts.body
        {
            self.check_asserted(body)?;
        }
        let slot = self.declare_dynamic(self.predicate_to_change(parts.head, parts.functor))?;
        self.settle_kind_of_rule(slot, parts.is_single_sided)?;
        self.reserve(0)?;
        self.insert_clause(slot, &parts, &Positions::default(), SourceId::ASSERTED, end);
        Ok(slot)
    }

    /// As `assertz/1`, for the host, whom neither the rules nor the seal bind.
    pub fn assert_for_host(&mut self, term: Cell) -> Result<()> {
        let parts = self.split_clause(term)?;
        let name = self.predicate_to_change(parts.head, parts.functor);
        self.reserve(0)?;
        let slot = self.unsealed(|m| m.declare_dynamic(name))?;
        self.settle_kind_of_rule(slot, parts.is_single_sided)?;
        self.insert_clause(
            slot,
            &parts,
            &Positions::default(),
            SourceId::HOST,
            End::Back,
        );
        if let Some((body, _)) = parts.body
            && self.is_sealed(name)
        {
            let rule = self.heap.new_compound(Atom::NECK, &[parts.head.term, body]);
            self.seal_calls(
                rule,
                self.body_module(parts.context, parts.head, name.space),
            );
        }
        Ok(())
    }

    /// Adds clauses that are ready to run after the others of a predicate that has been declared.
    pub fn add_clauses(&mut self, slot: PredicateId, clauses: Vec<Clause>) {
        self.forget_entries(slot);
        for clause in clauses {
            self.program.add(slot, clause, End::Back);
        }
    }

    /// Makes the predicate the module's own, with no clauses unless it has some already.
    #[inline(always)]
    pub fn declare(&mut self, name: impl Into<Name>) -> Result<PredicateId> {
        let name = name.into();
        self.check_unsealed(name)?;
        self.own_predicate(name)
            .map_or_else(|| self.declare_new(name), Ok)
    }

    fn declare_new(&mut self, name: Name) -> Result<PredicateId> {
        let Name { functor, space } = name;
        if self.is_iso(functor) {
            return Err(Throw::permission_error(
                "modify",
                "static_procedure",
                functor,
            ));
        }
        if functor.arity() > MAX_ARGUMENTS {
            return Err(Throw::representation_error("max_procedure_arity"));
        }
        let slot = self.program.slot(functor, space);
        self.program[slot].import = None;
        self.open_for_clauses(slot);
        if space != Space::User && self.program.modules.make(space).source.is_some() {
            self.note_definition(slot);
        }
        if functor == Functor::QUALIFIED {
            self.tiers.forget_callees();
        }
        self.relink(functor);
        Ok(slot)
    }

    /// Like [`Self::declare`], for a predicate that is dynamic or can still become so.
    #[inline]
    pub fn declare_dynamic(&mut self, name: impl Into<Name>) -> Result<PredicateId> {
        let slot = self.declare(name)?;
        let predicate = &mut self.program[slot];
        if !predicate.dynamic {
            if predicate
                .clauses()
                .is_some_and(|clauses| !clauses.is_empty())
            {
                let name = self.program.full_name(slot);
                return Err(self.protected("modify", "static_procedure", name));
            }
            predicate.dynamic = true;
            self.forget_entries(slot);
        }
        Ok(slot)
    }

    /// Makes the predicate undefined again, and forgets what was declared about it.
    pub fn undefine(&mut self, slot: PredicateId) {
        self.redefine(slot, Definition::Unknown);
        let predicate = &mut self.program[slot];
        (
            predicate.dynamic,
            predicate.discontiguous,
            predicate.multifile,
        ) = (false, false, false);
        predicate.source = None;
        predicate.transparent = false;
        (
            predicate.is_tabled,
            predicate.is_incremental,
            predicate.modes,
        ) = (false, false, None);
        self.tables.drop_all();
        predicate.public = false;
        predicate.meta = None;
        let was_bridged = std::mem::take(&mut predicate.is_bridged);
        let (functor, _) = self.program.name(slot);
        self.program.modules.forget_definition(functor, slot);
        self.relink(functor);
        if was_bridged {
            self.tiers.forget_callees();
        }
        if self.policy.rules.is_some()
            && self
                .library()
                .provides(self.text(functor.name), functor.arity())
        {
            self.recompile_callers_of(functor);
        }
    }

    /// Removes the clauses that `unwanted` picks. The predicate stays defined.
    pub fn remove_clauses(&mut self, slot: PredicateId, unwanted: impl Fn(&Clause) -> bool) {
        if let Some(clauses) = self.program[slot].clauses() {
            let kept = clauses.filter_map(|clause| (!unwanted(clause)).then(|| clause.clone()));
            self.tables.drop_all();
            self.redefine(slot, Definition::Clauses(Arc::new(kept)));
        }
    }

    pub(super) fn redefine(&mut self, slot: PredicateId, definition: Definition) {
        self.program.replace(slot, definition);
        self.forget_entries(slot);
    }

    pub(super) fn open_for_clauses(&mut self, slot: PredicateId) {
        if self.program[slot].clauses().is_none() {
            self.redefine(slot, Definition::Clauses(Arc::default()));
        }
    }

    pub(super) fn insert_clause(
        &mut self,
        slot: PredicateId,
        parts: &ClauseParts,
        positions: &Positions,
        source: SourceId,
        end: End,
    ) {
        let start_of = |place| positions.get(place).map(|span| span.start);
        let start = start_of(parts.whole)
            .or(start_of(parts.head.term))
            .unwrap_or_default();
        let head = parts.head.term;
        if self.is_swi()
            && !parts.is_single_sided
            && let Some(&first) = self.heap.arguments(head).first()
        {
            self.program[slot].has_string_keys |= self.heap.string(first).is_some();
        }
        let (term, code) = match parts.body {
            None => (self.heap.store(head), None),
            Some((body, mut converted)) => {
                let home = self.program.name(slot).1;
                let space = match source {
                    SourceId::LIBRARY => Space::Library,
                    _ => self.body_module(parts.context, parts.head, home),
                };
                if space != home && space.is_module() {
                    let qualified = [space.module().into(), converted];
                    converted = self.heap.new_compound(Atom::COLON, &qualified);
                }
                let rule = self.heap.new_compound(Atom::NECK, &[head, converted]);
                let term = self.heap.store(rule);
                // An assignment's rules must see a rule as it is asserted.
                if source == SourceId::ASSERTED
                    && self.policy.rules.is_none()
                    && !parts.is_single_sided
                {
                    self.before_change(slot);
                    return self
                        .program
                        .add(slot, Clause::without_code(term, true, source), end);
                }
                let clause = Source {
                    head,
                    body,
                    term: term.clone(),
                    origin: source,
                    is_single_sided: parts.is_single_sided,
                    is_dynamic: self.program[slot].dynamic,
                };
                let mut locate = |place, _| start_of(place).unwrap_or(start);
                (term, Some(self.compile(slot, space, clause, &mut locate)))
            }
        };
        self.before_change(slot);
        self.program
            .add(slot, Clause::new(term, code, source, start.line), end);
    }
}
