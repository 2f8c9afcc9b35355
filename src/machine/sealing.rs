//! Making the [`Seal`], and holding the program to it.
//!
//! A seal covers the predicates that are defined, and the names that their clauses call. A clause may
//! also call a goal that it builds or looks up. Then any name that the sealed clauses mention could be
//! that goal's, so all of those are covered too. So are the [hooks](HOOKS) that the library would call
//! on their behalf.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Machine, Meaning};
use crate::atom::Functor;
use crate::catalogue::{Control, Role};
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::program::{Clause, Name, Seal, SealedNames, Space};
use crate::term::{Cell, ListEnd, Stored};

/// A predicate of the program's that the library calls: its module, its name and its arity.
type Hook = (&'static str, &'static str, usize);

/// The names of library predicates, with the hooks that those may call.
#[rustfmt::skip]
const HOOKS: &[(&[&str], &[Hook])] = &[
    (
        &["print", "format", "write_term", "print_message", "print_message_lines", "message_to_string", "debug"],
        &[("user", "portray", 1)],
    ),
    (
        &["print_message", "message_to_string", "debug"],
        &[("user", "message_hook", 3), ("prolog", "message", 3)],
    ),
    (
        &["expand_term", "expand_goal", "arithmetic_expression_value"],
        &[
            ("user", "term_expansion", 2), ("user", "term_expansion", 4),
            ("user", "goal_expansion", 2), ("user", "goal_expansion", 4),
        ],
    ),
    (&["put_attr", "put_attrs"], &[("user", "attr_unify_hook", 2), ("user", "attribute_goals", 3)]),
    (&["recorded", "current_key", "instance"], &[("user", "$record", 3)]),
    (
        &["absolute_file_name", "exists_source", "consult", "ensure_loaded", "use_module", "load_files"],
        &[("user", "file_search_path", 2), ("user", "library_directory", 1)],
    ),
];

/// A term that is called in this module, with this many more arguments.
type Call = (Cell, Space, usize);

/// A seal that is being made or widened.
struct Sealing {
    /// What it covered before.
    earlier: Seal,
    added: SealedNames,
    /// For each meta-call whose goal is known only at run time, how many arguments it adds.
    unseen_calls: HashSet<usize>,
}

impl Machine {
    /// Seals every predicate that there is now. No query is running.
    pub fn seal(&mut self) {
        let mut sealing = self.sealing();
        sealing.earlier.syntax = self.dialect.clone();
        sealing.earlier.globals = self.globals.idle().clone();
        // A definition of `(:)/2` would change the meaning of every qualified goal.
        sealing.add(self, Functor::QUALIFIED.into());
        let slots = self.program.slots();
        let slots = Vec::from_iter(slots.filter(|&slot| self.program.name(slot).1.is_module()));
        for &slot in &slots {
            let predicate = &self.program[slot];
            if predicate.clauses().is_some() || predicate.import.is_some() {
                for slot in predicate.import.into_iter().chain([slot]) {
                    sealing.add(self, self.program.full_name(slot));
                }
            }
            let rules = self.written_clauses(slot).filter(|it| it.is_rule());
            for rule in Vec::from_iter(rules.cloned()) {
                let (_, body) = rule.load(&mut self.heap);
                sealing.add_calls(self, body, self.program.name(slot).1);
                self.heap.cells.truncate(0);
            }
        }
        for &slot in &slots {
            for clause in self.written_clauses(slot) {
                sealing.add_mentions(&clause.term);
            }
        }
        sealing.finish(self);
    }

    /// Widens the seal to what a rule calls, which the host has just added to a sealed predicate. Its
    /// body runs in this module.
    pub(super) fn seal_calls(&mut self, rule: Cell, space: Space) {
        let mut sealing = self.sealing();
        sealing.add_calls(self, self.heap.arguments(rule)[1], space);
        sealing.add_mentions(&self.heap.store(rule));
        sealing.finish(self);
    }

    fn sealing(&mut self) -> Sealing {
        let earlier = self.program.seal.take().map(Arc::unwrap_or_clone);
        Sealing {
            earlier: earlier.unwrap_or_default(),
            added: SealedNames::default(),
            unseen_calls: HashSet::default(),
        }
    }

    /// After a query, undoes what it did to the syntax and the global variables that sealed clauses
    /// rely on. Tables that were filled meanwhile may have seen the changes, so they go too.
    pub fn restore_sealed_state(&mut self) {
        let Some(seal) = self.program.seal.as_deref() else {
            return;
        };
        let (syntax, sealed) = (&mut self.dialect, &seal.syntax);
        let is_same_syntax = syntax.operators.is_shared_with(&sealed.operators)
            && syntax.double_quotes == sealed.double_quotes
            && syntax.conversions == sealed.conversions;
        if !is_same_syntax {
            *syntax = sealed.clone();
        }
        let globals = self.globals.idle();
        globals.retain(|&(name, _)| {
            let is_librarys = self.atoms.text(name).starts_with('$');
            !seal.reads_globals && !is_librarys && seal.globals.iter().all(|it| it.0 != name)
        });
        globals.extend_from_slice(&seal.globals);
        if seal.reads_globals || !is_same_syntax {
            self.tables.drop_all();
        }
    }

    /// Gives the seal a reference count of its own, and the syntax that the machine has now.
    pub(super) fn freeze_seal(&mut self) {
        if let Some(seal) = &mut self.program.seal {
            let syntax = self.dialect.clone();
            *seal = Arc::new(Seal {
                syntax,
                ..Seal::clone(seal)
            });
        }
    }

    /// Comes before `#=/2` and its kin go over from one dialect of constraints to the other.
    pub fn check_constraints_unsealed(&mut self) -> Result<()> {
        let mut sealed = self
            .program
            .seal
            .iter()
            .flat_map(|seal| &seal.names.functors);
        match sealed.find(|functor| self.text(functor.name).starts_with('#')) {
            Some(&functor) => self.check_unsealed(functor.into()),
            None => Ok(()),
        }
    }

    fn written_clauses(&self, slot: PredicateId) -> impl Iterator<Item = &Clause> {
        let predicate = &self.program[slot];
        let clauses = predicate.clauses().filter(|_| !predicate.is_foreign());
        clauses.into_iter().flat_map(|clauses| clauses.iter())
    }

    /// For the host, which the seal does not bind. `change` must not run any of the program's code.
    pub fn unsealed<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let seal = self.program.seal.take();
        let result = change(self);
        self.program.seal = seal;
        result
    }

    #[inline]
    pub fn is_sealed(&self, name: Name) -> bool {
        self.program
            .seal
            .as_ref()
            .is_some_and(|seal| seal.covers(name))
    }

    /// Comes before anything that changes a predicate, or what its name means.
    #[inline]
    pub fn check_unsealed(&mut self, name: Name) -> Result<()> {
        if self.is_sealed(name) {
            return Err(self.protected("modify", "sealed_procedure", name));
        }
        Ok(())
    }

    /// Lets other modules fall back on a definition, unless a sealed clause would then reach it.
    /// Returns true if they could not before.
    pub(super) fn note_definition(&mut self, slot: PredicateId) -> bool {
        let (functor, _) = self.program.name(slot);
        !self.is_sealed(functor.into()) && self.program.modules.note_definition(functor, slot)
    }

    /// Comes before anything that changes where a module looks for its names.
    pub fn check_module_unsealed(&self, space: Space) -> Result<()> {
        match &self.program.seal {
            Some(seal) if seal.names.modules.contains(&space.module()) => Err(
                Throw::permission_error("modify", "sealed_module", space.module()),
            ),
            _ => Ok(()),
        }
    }
}

impl Sealing {
    /// Adds what the library reaches on behalf of the new names, and puts the seal in force.
    fn finish(mut self, m: &mut Machine) {
        let mut hooks = HashSet::<&Hook>::default();
        for functor in &self.added.functors {
            let name = m.text(functor.name);
            let rows = HOOKS.iter().filter(|(callers, _)| callers.contains(&name));
            hooks.extend(rows.flat_map(|(_, hooks)| *hooks));
            self.earlier.reads_globals |= reads_globals(m, *functor);
        }
        for &(module, name, arity) in hooks {
            let functor = Functor::new(m.atoms.intern(name), arity);
            let space = Space::named(m.atoms.intern(module));
            self.add(m, Name::new(functor, space));
        }
        let names = Arc::make_mut(&mut self.earlier.names);
        names.functors.extend(self.added.functors);
        names.modules.extend(self.added.modules);
        m.program.seal = Some(Arc::new(self.earlier));
    }
    fn add(&mut self, m: &Machine, name: Name) {
        self.added.functors.insert(name.functor);
        let ancestry = m.program.modules.ancestry(name.space);
        self.added.modules.extend(ancestry.map(Space::module));
    }

    fn add_calls(&mut self, m: &Machine, body: Cell, space: Space) {
        let mut pending = vec![(body, space, 0)];
        let mut seen = HashSet::default();
        while let Some((goal, space, extra)) = pending.pop() {
            if seen.insert((m.heap.deref(goal), space, extra)) {
                self.add_call(m, (goal, space, extra), &mut pending);
            }
        }
    }

    fn add_call(&mut self, m: &Machine, (goal, space, extra): Call, inner: &mut Vec<Call>) {
        let stripped = m.strip_module_in(goal, space);
        let (goal, space) = (stripped.term, stripped.space);
        let Some(written) = m.heap.functor(goal).filter(|&it| it != Functor::QUALIFIED) else {
            self.unseen_calls.insert(extra);
            return;
        };
        let functor = Functor::new(written.name, written.arity() + extra);
        self.add(m, Name::new(functor, space));
        let roles = match Control::of(functor) {
            Some(_) => vec![(0, Role::Goal(0)), (1, Role::Goal(0))],
            None => m.properties(functor).roles(),
        };
        if extra > 0 && (!roles.is_empty() || is_construct(m, written)) {
            self.unseen_calls.insert(extra);
        }
        let arguments = m.heap.arguments(goal);
        for (index, role) in roles {
            let Some(&argument) = arguments.get(index) else {
                self.unseen_calls.insert(added_by(role));
                continue;
            };
            match (role, m.heap.list_elements(argument)) {
                (Role::Clause, _) => {}
                (Role::Goals(extra), (goals, ListEnd::Nil)) => {
                    inner.extend(goals.into_iter().map(|goal| (goal, space, extra)));
                }
                (Role::Goals(extra), _) => drop(self.unseen_calls.insert(extra)),
                _ => inner.push((argument, space, added_by(role))),
            }
        }
        match (m.text(written.name), arguments) {
            ("^", &[_, goal]) => inner.push((goal, space, extra)),
            ("clause", &[head, _]) => inner.push((head, space, 0)),
            // The hooks of an attribute are in the module of its name.
            ("put_attr", &[_, module, _]) => self.added.modules.extend(m.heap.atom(module)),
            _ => {}
        }
    }

    /// Seals every name that the clause mentions, since any of them could be the goal of a
    /// meta-call. Each is sealed at every arity that those calls could give it. If the clause has a
    /// qualified term, each of its atoms may also name a module.
    fn add_mentions(&mut self, clause: &Stored) {
        if self.unseen_calls.is_empty() {
            return;
        }
        if clause.functors().any(|it| it == Functor::QUALIFIED) {
            self.added.modules.extend(clause.atoms());
        }
        for mentioned in clause.functors() {
            for extra in self.unseen_calls.iter().chain([&0]) {
                let arity = (mentioned.arity() + extra).min(Functor::MAX_ARITY);
                self.added
                    .functors
                    .insert(Functor::new(mentioned.name, arity));
            }
        }
    }
}

fn added_by(role: Role) -> usize {
    match role {
        Role::Goal(extra) | Role::Goals(extra) => extra,
        Role::Grammar => 2,
        Role::Quantified | Role::Clause => 0,
    }
}

/// Whether a closure or a grammar body with this functor has goals inside it.
fn is_construct(m: &Machine, functor: Functor) -> bool {
    Control::of(functor).is_some()
        || matches!(m.text(functor.name), ">>" | "\\" | "^" | "{}" | "\\+" | "|")
}

/// GNU Prolog's predicates for global variables all start with `g_`.
fn reads_globals(m: &Machine, functor: Functor) -> bool {
    let name = m.text(functor.name);
    let is_reader = matches!(
        name,
        "b_getval" | "nb_getval" | "nb_current" | "flag" | "get_flag"
    );
    (is_reader || name.starts_with("g_"))
        && matches!(m.meaning(functor.into()), Some(Meaning::Library { .. }))
}
