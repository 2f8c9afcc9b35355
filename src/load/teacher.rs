//! Where a grader keeps a teacher's code, apart from a student's in the same engine.
//!
//! It is in concealed modules. A unit inherits from the module of the helpers, that from the module of
//! the given code, and only after the library comes `user`, where the submission is.

use std::io;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::file::File;
use super::sources;
use super::state::Loader;
use super::test_notes::{NotedTest, TestNotes};
use crate::atom::Functor;
use crate::code::PredicateId;
use crate::diagnostic::Loaded;
use crate::error::Result;
use crate::machine::{Machine, Meaning};
use crate::program::{Concealed, Name, Space};

/// The modules for a teacher's clauses outside units.
#[derive(Clone, Copy)]
pub struct Teacher {
    given: Space,
    helpers: Space,
}

impl Teacher {
    pub fn new(m: &mut Machine) -> Self {
        // A `trace` that a student has left in would show the tests, and slow them down.
        m.tracer.is_disabled = true;
        let given = m.declare_concealed_module("given", Concealed::Given, Space::User);
        let helpers = m.declare_concealed_module("tests", Concealed::Tests, given);
        Self { given, helpers }
    }

    /// Opens one of the teacher's files, which the rules do not bind.
    pub(super) fn open(self, m: &mut Machine, path: &Path) -> io::Result<()> {
        let file = File::find(path, None)?;
        let id = sources::source_of(m, &file);
        m.policy.exempt.push(id);
        let is_given = file
            .path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("pl"));
        sources::open_file(m, file, if is_given { self.given } else { self.helpers })
    }

    /// Readies the engine for submissions, once the teacher's files are loaded. Gives the tests.
    pub fn finish(self, m: &mut Machine) -> Result<Vec<NotedTest>> {
        self.share_declarations(m)?;
        self.give(m)?;
        let operators = m.program.modules.make(self.given).operators.clone();
        for (name, priority, specifier) in operators.iter() {
            m.define_operator(Space::User, name, priority, specifier);
        }
        pin_library_imports(m);
        self.choose_lendable_names(m);
        // Messages quote the sources that are kept here, and they are for students to read.
        let records = m.state::<Loader>().records.clone();
        let is_given = |id: &_| records.get(id).is_some_and(|it| it.importer == self.given);
        let tests = std::mem::take(&mut m.state::<TestNotes>().tests);
        let has_tests = |name: &str| tests.iter().any(|test| test.place.source.name == name);
        m.state::<Loaded>()
            .sources
            .retain(|id, source| is_given(id) && !has_tests(&source.name));

        let runner = Functor::new(m.atoms.intern("graded_outcome"), 3);
        m.program.slot(runner, Space::Library);
        m.link_all_from(0);
        Ok(tests)
    }

    /// Undoes what loading a submission has done to the syntax and to the given predicates.
    pub fn restore(self, m: &mut Machine, before: &Machine) {
        m.dialect = before.dialect.clone();
        // If the memory is full, the tests will say so.
        let _ = self.give(m);
        m.link_all();
    }

    /// Puts the given predicates in `user`, in place of any that it has.
    fn give(self, m: &mut Machine) -> Result<()> {
        for slot in defined_in(m, self.given) {
            let given = m.program.full_name(slot);
            if let Some(own) = m.own_predicate(given.functor.into()) {
                m.undefine(own);
            }
            m.import(given.functor.into(), given)?;
        }
        Ok(())
    }

    /// A predicate that the given code only declares is for the submission or the tests to fill.
    fn share_declarations(self, m: &mut Machine) -> Result<()> {
        for slot in defined_in(m, self.given) {
            let (predicate, (functor, _)) = (&m.program[slot], m.program.name(slot));
            if predicate.clauses().is_some_and(|it| it.is_empty()) {
                let (is_dynamic, is_incremental) = (predicate.dynamic, predicate.is_incremental);
                m.undefine(slot);
                let shared = m.declare(functor)?;
                m.program[shared].dynamic |= is_dynamic;
                m.program[shared].is_incremental |= is_incremental;
            }
        }
        Ok(())
    }

    /// Keeps the names that a submission could not call unless they were lent.
    fn choose_lendable_names(self, m: &mut Machine) {
        let is_helper = |it: &Name| {
            m.program.modules.concealed(it.space) == Some(Concealed::Tests)
                && m.own_predicate(*it).is_some()
        };
        let helpers = m
            .program
            .slots()
            .map(|slot| m.program.full_name(slot))
            .filter(is_helper);
        let is_forbidden = |&(name, arity): &_| {
            m.policy
                .rules
                .as_ref()
                .is_some_and(|it| !it.allows(name, arity))
        };
        let forbidden = m
            .library()
            .public_names()
            .filter(is_forbidden)
            .map(|(name, _)| -> &str { name });
        let names = helpers.map(|it| m.text(it.functor.name)).chain(forbidden);
        let lendable = names.filter(|&name| m.policy.lending.lendable.contains(name));
        let lendable = HashSet::from_iter(lendable.map(String::from));

        let given = defined_in(m, self.given)
            .into_iter()
            .filter_map(|slot| m.program[slot].clauses());
        let rules = given
            .flat_map(|clauses| clauses.iter())
            .filter(|clause| clause.code.is_some());
        let names = rules
            .flat_map(|clause| clause.term.atoms())
            .map(|atom| m.text(atom).to_owned());
        m.policy.lending.in_given_code = Arc::new(names.collect());
        m.policy.lending.lendable = Arc::new(lendable);
    }
}

fn defined_in(m: &Machine, space: Space) -> Vec<PredicateId> {
    let is_defined = |&slot: &PredicateId| {
        m.program.name(slot).1 == space && m.program[slot].clauses().is_some()
    };
    m.program.slots().filter(is_defined).collect()
}

/// An import from a bundled library leads through that library's module, to which a submission could
/// add clauses. So the teacher's imports go straight to the predicate.
fn pin_library_imports(m: &mut Machine) {
    for slot in m.program.slots() {
        let name = m.program.full_name(slot);
        if m.program[slot].import.is_some()
            && m.program.modules.is_concealed(name.space)
            && let Some(Meaning::Library { functor, .. }) = m.meaning(name)
        {
            m.program[slot].import = Some(m.program.slot(functor, Space::Library));
        }
    }
}
