//! Which parts of a clause are goals, as far as that can be seen without running it.
//!
//! A [`Walk`] visits them in the order in which they are written, going into control constructs,
//! grammar bodies, asserted clauses and the goal arguments of the library. It never recurses.

use crate::atom::{Atom, Functor};
use crate::code::MAX_ARGUMENTS;
use crate::compile::is_control;
use crate::machine::Machine;
use crate::syntax::grammar;
use crate::term::{Cell, Heap};

const QUALIFIED: Atom = Atom::known(":");

/// What is done with a term.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Role {
    /// It is called, with this many more arguments.
    Goal(usize),
    /// It is a list, and each element is called with this many more arguments.
    Goals(usize),
    /// It is called, less any `Variable^` in front.
    Quantified,
    Grammar,
    /// It is asserted.
    Clause,
}

/// A term that has a role.
#[derive(Clone, Copy)]
pub struct Part {
    pub place: Cell,
    pub role: Role,
    /// Whether it is a whole body or stands in a control construct, where a variable means `call/1`.
    pub is_bare: bool,
    /// Whether the clause catches its errors.
    pub is_caught: bool,
}

impl Part {
    pub fn body(place: Cell, role: Role) -> Self {
        Self {
            place,
            role,
            is_bare: true,
            is_caught: false,
        }
    }

    /// The body of a rule, a grammar rule or a directive.
    pub fn body_of(heap: &Heap, term: Cell) -> Option<Self> {
        const QUERY: Atom = Atom::known("?-");
        let functor = heap.functor(term)?;
        let role = match (functor.name, functor.arity()) {
            (Atom::NECK, 1 | 2) | (QUERY, 1) => Role::Goal(0),
            _ if functor == grammar::RULE => Role::Grammar,
            (QUALIFIED, 2)
                if heap
                    .unpack::<2>(heap.arguments(term)[1], QUALIFIED)
                    .is_none() =>
            {
                return Self::body_of(heap, heap.arguments(term)[1]);
            }
            _ => return None,
        };
        Some(Self::body(heap.places(term).next_back()?, role))
    }

    fn inner(self, place: Cell, role: Role) -> Self {
        Self {
            place,
            role,
            is_bare: false,
            ..self
        }
    }
}

/// What a part turns out to be.
#[derive(Clone, Copy)]
pub enum Found {
    /// A call. It may have more arguments than the term shows.
    Call(Functor),
    /// The head of a clause that is asserted.
    Asserted(Functor),
    /// Only running the clause can tell.
    Variable,
}

/// For a predicate of the program's own, the arguments that it calls.
pub type OwnRoles<'a> = &'a dyn Fn(Functor) -> Option<Vec<(usize, Role)>>;

pub struct Walk(Vec<Part>);

impl Walk {
    pub fn new(start: Part) -> Self {
        Self(vec![start])
    }

    pub fn next(&mut self, m: &Machine, own: OwnRoles) -> Option<(Part, Found)> {
        loop {
            let part = self.0.pop()?;
            let first_new = self.0.len();
            let found = match m.heap.functor(part.place) {
                Some(functor) => self.open(m, part, functor, own),
                None if m.heap.is_variable(part.place) => Some(self.open_variable(part)),
                None => None,
            };
            self.0[first_new..].reverse();
            if let Some(found) = found {
                return Some((part, found));
            }
        }
    }

    fn open_variable(&mut self, part: Part) -> Found {
        if !part.is_bare {
            return Found::Variable;
        }
        self.0.push(part.inner(part.place, part.role));
        Found::Call(match part.role {
            Role::Grammar => Functor::known("phrase", 3),
            _ => Functor::known("call", 1),
        })
    }

    fn open(&mut self, m: &Machine, part: Part, functor: Functor, own: OwnRoles) -> Option<Found> {
        let first = m.heap.argument_positions(part.place).start;
        let argument = |index: usize, role| part.inner(Cell::reference(first + index), role);
        let bare = |index, role| Part {
            is_bare: true,
            ..argument(index, role)
        };
        let extra = match (part.role, m.text(functor.name), functor.arity()) {
            (Role::Goals(extra), ".", 2) => {
                self.0
                    .extend([argument(0, Role::Goal(extra)), argument(1, part.role)]);
                return None;
            }
            (Role::Goals(_), ..) | (Role::Grammar, ".", 2) | (Role::Grammar, "[]" | "{}", 0) => {
                return None;
            }
            (Role::Quantified, "^", 2) | (Role::Clause, ":", 2) => {
                self.0.push(argument(1, part.role));
                return None;
            }
            (Role::Clause, ":-", 2) => {
                self.0
                    .extend([argument(0, Role::Clause), bare(1, Role::Goal(0))]);
                return None;
            }
            (Role::Clause, ..) => return Some(Found::Asserted(functor)),
            (Role::Grammar, "{}", 1) => {
                self.0.push(bare(0, Role::Goal(0)));
                return None;
            }
            (Role::Grammar, "," | ";" | "|" | "->" | "*->", 2)
            | (Role::Grammar, "\\+", 1)
            | (Role::Grammar, "!", 0) => {
                self.0
                    .extend((0..functor.arity()).map(|index| bare(index, Role::Grammar)));
                let name = if functor.name == Atom::BAR {
                    Atom::SEMICOLON
                } else {
                    functor.name
                };
                return Some(Found::Call(Functor::new(name, functor.arity())));
            }
            (Role::Grammar, ..) => 2,
            (Role::Quantified, ..) => 0,
            (Role::Goal(extra), ..) => extra,
        };
        let called = Functor::new(
            functor.name,
            (functor.arity() + extra).min(MAX_ARGUMENTS + 1),
        );
        let (name, arity) = (m.text(called.name), called.arity());
        let own = own(called);
        if is_control(functor) && extra == 0 {
            self.0
                .extend([bare(0, Role::Goal(0)), bare(1, Role::Goal(0))]);
        } else if name == ">>" && functor.arity() >= 2 && own.is_none() {
            let parameters = Cell::reference(first);
            let parameters = m
                .heap
                .unpack(parameters, Atom::SLASH)
                .map_or(parameters, |[_, list]| list);
            let left_over = arity.saturating_sub(2 + m.heap.measure_list(parameters).0);
            self.0.push(argument(1, Role::Goal(left_over)));
        } else {
            let written = own
                .unwrap_or_else(|| roles(name, arity))
                .into_iter()
                .filter(|role| role.0 < functor.arity());
            for (index, role) in written {
                let mut inner = argument(index, role);
                inner.is_caught |= (name, index) == ("catch", 0);
                self.0.push(inner);
            }
        }
        Some(Found::Call(called))
    }
}

/// The arguments that a builtin or library predicate calls or asserts, in order.
pub fn roles(name: &str, arity: usize) -> Vec<(usize, Role)> {
    let goals = |indices: &[usize]| {
        indices
            .iter()
            .map(|&index| (index, Role::Goal(0)))
            .collect()
    };
    let closure = |extra| vec![(0, Role::Goal(extra))];
    match (name, arity) {
        ("\\+" | "not" | "once" | "ignore" | "assertion" | "time" | "distinct", 1)
        | ("call_nth", 2)
        | ("if" | "elif", 1)
        | ("initialization", 1 | 2) => goals(&[0]),
        ("findall", 3 | 4)
        | ("aggregate_all", 3)
        | ("^" | "limit" | "offset" | "with_output_to" | "distinct" | "order_by", 2) => goals(&[1]),
        ("," | ";" | "->" | "*->" | "forall" | "foreach" | "call_cleanup", 2) => goals(&[0, 1]),
        ("aggregate_all", 4) => goals(&[2]),
        ("catch", 3) => goals(&[0, 2]),
        ("setup_call_cleanup", 3) => goals(&[0, 1, 2]),
        ("bagof" | "setof" | "aggregate", 3) => vec![(1, Role::Quantified)],
        ("aggregate", 4) => vec![(2, Role::Quantified)],
        ("call", 1..) | ("maplist", 2..) | ("foldl", 4..) | ("scanl", 4) | ("map_assoc", 2 | 3) => {
            closure(arity - 1)
        }
        ("include" | "exclude", 3) | ("partition", 4) => closure(1),
        ("convlist" | "max_member" | "min_member" | "map_list_to_pairs", 3) | ("partition", 5) => {
            closure(2)
        }
        ("predsort", 3) => closure(3),
        (":" | ">>", 2..) => vec![(1, Role::Goal(arity - 2))],
        ("phrase", 2 | 3) | ("phrase_from_file", 2) => vec![(0, Role::Grammar)],
        ("sequence", 4) => closure(3),
        ("sequence", 5) => vec![(0, Role::Goal(3)), (1, Role::Grammar)],
        ("optional", 4) => vec![(0, Role::Grammar), (1, Role::Grammar)],
        ("assert" | "asserta" | "assertz", 1) => vec![(0, Role::Clause)],
        _ => Vec::new(),
    }
}

/// The places of the goals that a body joins with commas.
pub fn conjuncts(heap: &Heap, body: Cell) -> Vec<Cell> {
    joined_by(heap, body, Atom::COMMA)
}

/// Likewise, with semicolons.
pub fn branches(heap: &Heap, body: Cell) -> Vec<Cell> {
    joined_by(heap, body, Atom::SEMICOLON)
}

fn joined_by(heap: &Heap, body: Cell, operator: Atom) -> Vec<Cell> {
    let (mut goals, mut pending) = (Vec::new(), vec![body]);
    while let Some(place) = pending.pop() {
        match heap.unpack_places(place, operator) {
            Some([first, rest]) => pending.extend([rest, first]),
            None => goals.push(place),
        }
    }
    goals
}

#[cfg(test)]
mod tests {
    use super::roles;
    use crate::machine::declared_predicate;

    #[test]
    fn every_argument_that_the_reference_marks_as_a_goal_has_a_role() {
        let lines = include_str!("../../docs/reference.md").lines();
        let entries = lines.filter_map(|line| Some(line.strip_prefix("- `")?.split_once("`: ")?.0));
        for modes in entries.filter(|modes| modes.contains("(:") || modes.contains(", :")) {
            let (name, arity) = declared_predicate(modes).unwrap();
            let marked = modes.matches("(:").count() + modes.matches(", :").count();
            // What `apply/2` calls depends on the length of a list.
            assert!(
                roles(name, arity).len() == marked || name == "apply",
                "{modes}"
            );
        }
    }
}
