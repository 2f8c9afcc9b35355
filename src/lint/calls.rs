//! Calls to undefined predicates, and calls that an assignment's rules forbid.

use foldhash::{HashMap, HashSet};

use super::exports;
use crate::analysis::{Clause, Found, Keyword, Meta, Part, Program, conjuncts};
use crate::atom::{Atom, Functor};
use crate::catalogue::{Property, Role};
use crate::diagnostic::{Diagnostic, Location};
use crate::explain::advice;
use crate::machine::Machine;
use crate::program::Space;
use crate::rules;

pub fn check(m: &Machine, program: &Program, meta: &Meta, found: &mut Vec<Diagnostic>) {
    let own = program.predicates.keys().copied().collect();
    let mut calls = Calls {
        m,
        program,
        meta,
        own,
        expected: HashSet::default(),
        asserted: HashSet::default(),
        // A file that could not be loaded may have defined anything.
        is_open: program.is_open || found.iter().any(|it| it.kind() == "existence_error"),
        suggestions: HashMap::default(),
    };
    for (clause, _) in program.bodies() {
        for &(part, found) in meta.goals(clause) {
            calls.note_definition(clause, part, found);
        }
    }
    for header in program.in_time(program.directives.iter()) {
        found.extend(calls.undefined_exports(header).into_iter().flatten());
    }
    for (clause, _) in program.bodies() {
        let (mut refused, goals) = (HashSet::default(), meta.goals(clause).iter());
        let mistakes = goals.filter_map(|&(part, what)| match what {
            Found::Call(goal) if calls.is_forbidden(clause, part, goal) => refused
                .insert(goal)
                .then(|| rules::forbidden(m, goal, clause.written().locate(part.place))),
            Found::Call(goal) if calls.is_out_of_sight(clause, part, goal) => {
                let (message, help) = advice::out_of_sight(m, clause.callee(part, goal))?;
                let written = clause.written();
                Some(written.warn("undefined_predicate", part.place, message, help))
            }
            Found::Call(goal) if calls.is_undefined(clause, part, goal) => {
                calls.undefined(clause, part, goal)
            }
            _ if m.policy.rules.is_some() && clause.is_bound_by_rules => {
                calls.untraced(clause, part, what)
            }
            _ => None,
        });
        found.extend(mistakes.take(Clause::MAX_WARNINGS));
    }
}

struct Calls<'a> {
    m: &'a Machine,
    program: &'a Program,
    meta: &'a Meta<'a>,
    own: Vec<Functor>,
    /// The predicates that the program asserts, or whose existence it tests.
    expected: HashSet<Functor>,
    /// Those that it asserts, which become its own even if the library has the name.
    asserted: HashSet<Functor>,
    is_open: bool,
    suggestions: HashMap<(Functor, Option<Functor>), Option<advice::Suggestion>>,
}

impl Calls<'_> {
    /// The most suggestions to work out. Each compares a name with every name in the program.
    const MAX_SUGGESTIONS: usize = 200;

    /// Notes what a goal may add to the program as it runs.
    fn note_definition(&mut self, clause: &Clause, part: Part, found: Found) {
        let heap = &self.m.heap;
        match found {
            Found::Asserted(head) => {
                self.expected.insert(head);
                self.asserted.insert(head);
            }
            Found::Variable if part.role == Role::Clause => {
                self.is_open |= !self.meta.traces(clause, part)
            }
            Found::Call(goal) if !self.program.defines(goal) => {
                match (self.m.text(goal.name), heap.arguments(part.place)) {
                    ("retractall", &[head])
                    | ("predicate_property", &[head, _])
                    | ("current_predicate", &[_, head]) => {
                        self.expected
                            .extend(heap.functor(self.m.strip_module(head).term));
                    }
                    ("dynamic" | "current_predicate", &[names]) => {
                        self.expected.extend(
                            crate::builtins::all_indicated(self.m, names).unwrap_or_default(),
                        );
                    }
                    // It defines a family of predicates, named after the record and its fields.
                    ("record", [_]) if self.m.meaning(clause.callee(part, goal)).is_some() => {
                        self.is_open = true;
                    }
                    _ if self.m.properties(goal).has(Property::Loads) => {
                        // The dry run has followed those that are whole directives.
                        self.is_open |= clause.predicate.is_some()
                            || !conjuncts(heap, clause.body).contains(&part.place)
                            || part.place != clause.body && !heap.is_ground(part.place);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn is_defined(&self, goal: Functor) -> bool {
        self.program.defines(goal) || self.program.damaged.contains(self.m.text(goal.name))
    }

    /// The warnings for a directive, if it is a module's header.
    fn undefined_exports(&self, header: &Clause) -> Option<Vec<Diagnostic>> {
        let (m, place) = (self.m, Location::new(&header.source, header.span));
        let [name, _] = m.heap.unpack(header.body, m.atoms.find("module")?)?;
        let exports = exports::undefined(m, Space::named(m.heap.atom(name)?)).into_iter();
        let is_missing = |&it: &Functor| {
            let is_damaged = self.program.damaged.contains(m.text(it.name));
            !(self.is_open || self.is_expected(it) || is_damaged)
        };
        let warning = |it| exports::warning(m, it, place.clone());
        Some(exports.filter(is_missing).map(warning).collect())
    }

    fn is_forbidden(&self, clause: &Clause, part: Part, goal: Functor) -> bool {
        if !clause.is_bound_by_rules || self.m.policy.rules.is_none() {
            return false;
        }
        // Another module's predicate of the same name is no excuse.
        let means_library = self.m.is_iso(goal)
            || self.m.any_predicate(goal).is_some()
                && self
                    .m
                    .visible_predicate(clause.callee(part, goal))
                    .is_none();
        (means_library || !self.is_defined(goal) && !self.asserted.contains(&goal))
            && rules::is_refused(self.m, goal, clause.predicate.is_none())
    }

    fn is_undefined(&self, clause: &Clause, part: Part, goal: Functor) -> bool {
        let is_provided = match (self.m.text(goal.name), goal.arity()) {
            // The library's `main/0` only calls the program's `main/1`.
            ("main", 0) => self.is_defined(Functor::new(goal.name, 1)),
            // The loader obeys `:- if(...)` and its kin without a predicate.
            (name, arity) if Keyword::of(name, arity).is_some() => clause.predicate.is_none(),
            _ => self.m.meaning(clause.callee(part, goal)).is_some(),
        };
        !(is_provided || self.is_defined(goal) || self.is_expected(goal))
    }

    fn is_expected(&self, goal: Functor) -> bool {
        self.expected.contains(&goal) || self.program.may_expand(goal)
    }

    /// Whether some module has the predicate, but the one that calls it cannot see it.
    fn is_out_of_sight(&self, clause: &Clause, part: Part, goal: Functor) -> bool {
        let is_certain =
            !(self.is_open || clause.is_conditional || part.is_caught || part.is_handed_on);
        is_certain
            && self.program.defines(goal)
            && self.m.any_predicate(goal).is_some()
            && !self.is_expected(goal)
            && self.m.meaning(clause.callee(part, goal)).is_none()
    }

    fn undefined(&mut self, clause: &Clause, part: Part, goal: Functor) -> Option<Diagnostic> {
        let key = (goal, clause.predicate);
        if self.suggestions.len() < Self::MAX_SUGGESTIONS && !self.suggestions.contains_key(&key) {
            let suggestion = advice::for_undefined(self.m, goal, clause.predicate, &self.own);
            self.suggestions.insert(key, suggestion);
        }
        let suggestion = self.suggestions.get(&key).and_then(Option::as_ref);
        let meant = suggestion.and_then(|suggestion| suggestion.own);
        // A module that calls `user:Goal` expects the program that loads it to define that.
        let is_hook = part.is_in_any_module
            || part.module == Some(Space::User) && clause.module != Space::User;
        // If the program may define the predicate later or catch the error, only a likely misspelling
        // is reported.
        let is_doubtful = (self.is_open || part.is_caught) && meant.is_none();
        if clause.is_conditional || is_hook || is_doubtful {
            return None;
        }
        let help = suggestion.map_or(advice::DEFINE_IT, |it| &it.help);
        let help = advice::with_added_arguments(help.into(), part.role);
        let (written, message) = (clause.written(), advice::undefined(self.m, goal));
        let respelling = suggestion.and_then(|it| it.respelling.as_deref());
        let warning = written.warn("undefined_predicate", part.place, message, help);
        let fix = respelling.and_then(|name| written.renaming(self.m, part.place, name));
        let origin = meant.and_then(|it| self.program.predicates[&it].origin.clone());
        let note = (meant.zip(origin)).map(|(it, place)| advice::defined_here(self.m, it, place));
        Some(warning.with_fixes(fix).with_note(note))
    }

    /// A warning if the rules cannot be checked here, because the goal is not known.
    fn untraced(&self, clause: &Clause, part: Part, found: Found) -> Option<Diagnostic> {
        let is_hidden = match found {
            Found::Variable => !self.meta.traces(clause, part),
            Found::Call(goal) => {
                let (name, written) =
                    (self.m.text(goal.name), self.m.heap.places(part.place).len());
                let roles = self.meta.all_roles(goal);
                let is_implied = self.m.heap.is_variable(part.place) || goal.name == Atom::BAR;
                !is_implied
                    && (roles.iter().any(|role| role.0 >= written)
                        || name == "apply" && !self.program.defines(goal))
            }
            Found::Asserted(_) => false,
        };
        let written = is_hidden.then(|| clause.written())?;
        let goal = written.show(self.m, part.place);
        let message =
            format!("cannot tell what `{goal}` will call, so the rules cannot be checked here");
        let help = "the goal is put together as the program runs; run it with `--rules` to have that checked too";
        Some(written.warn("untraced_call", part.place, message, help))
    }
}
