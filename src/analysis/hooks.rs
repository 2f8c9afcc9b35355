//! The program's `term_expansion/2` and `goal_expansion/2`, and what can be told about their work
//! without running them.

use foldhash::HashSet;

use crate::atom::{Atom, Functor};
use crate::code::PredicateId;
use crate::machine::Machine;
use crate::program::{Name, Space};
use crate::term::{Cell, Heap};

pub const TERM_EXPANSION: Atom = Atom::known("term_expansion");
pub const GOAL_EXPANSION: Atom = Atom::known("goal_expansion");

/// The hooks of this name that apply to a module and have clauses, its own first. One with four
/// arguments is also given positions.
pub fn hooks(m: &Machine, space: Space, name: Atom) -> impl Iterator<Item = PredicateId> {
    let names = move |space| [4, 2].map(|arity| Name::new(Functor::new(name, arity), space));
    let all = m.program.modules.ancestry(space).flat_map(names);
    let defined = all.filter_map(|name| m.own_predicate(m.origin(name)));
    defined.filter(|&slot| m.program[slot].clauses().is_some_and(|it| !it.is_empty()))
}

/// What the hooks of all the modules may do.
#[derive(Default)]
pub struct Expansions {
    /// Whether there is a `term_expansion/2`, which may give any predicate clauses.
    pub adds_clauses: bool,
    /// Whether one of its clauses takes a term of any shape.
    rewrites_anything: bool,
    rewritten: HashSet<Functor>,
    /// The names in the hooks' clauses, which they may remove or define.
    pub mentioned: HashSet<Atom>,
}

impl Expansions {
    pub fn of(m: &Machine) -> Self {
        let mut found = Self::default();
        for (functor, predicate) in m.program.user_predicates() {
            if !matches!(
                (functor.name, functor.arity()),
                (TERM_EXPANSION | GOAL_EXPANSION, 2 | 4)
            ) {
                continue;
            }
            for clause in predicate.clauses().into_iter().flat_map(|it| it.iter()) {
                found.mentioned.extend(clause.term.atoms());
                if functor.name == TERM_EXPANSION {
                    found.adds_clauses = true;
                    match clause.term.terms().key(clause.arguments()[0]) {
                        Some(key) => found
                            .rewritten
                            .extend(key.as_atom().map(|_| key.to_functor())),
                        None => found.rewrites_anything = true,
                    }
                }
            }
        }
        found
    }

    /// Whether a term of the source may be replaced by something else.
    pub fn may_rewrite(&self, heap: &Heap, term: Cell) -> bool {
        self.rewrites_anything
            || heap
                .functor(term)
                .is_some_and(|it| self.rewritten.contains(&it))
    }
}
