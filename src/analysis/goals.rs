//! Which parts of a clause are goals, as far as that can be seen without running it.
//!
//! A [`Walk`] visits them in the order in which they are written, going into control constructs,
//! grammar bodies, asserted clauses and the goal arguments of the library. It never recurses.

use super::Keyword;
use crate::atom::{Atom, Functor};
use crate::catalogue::{Control, Role};
use crate::code::MAX_ARGUMENTS;
use crate::machine::Machine;
use crate::program::Space;
use crate::syntax::grammar;
use crate::term::{Cell, Heap};

const QUALIFIED: Atom = Atom::known(":");

/// A subterm of a clause that is run or asserted, such as a goal or a grammar body.
#[derive(Clone, Copy)]
pub struct Part {
    pub place: Cell,
    pub role: Role,
    /// Whether it is a whole body or stands in a control construct, where a variable means `call/1`.
    pub is_bare: bool,
    /// Whether the clause catches its errors.
    pub is_caught: bool,
    /// The module that a qualifier around it names.
    pub module: Option<Space>,
    /// Whether it is handed to a predicate of the program's, which may look it up in another module.
    pub is_handed_on: bool,
    /// Whether a variable qualifies it.
    pub is_in_any_module: bool,
}

impl Part {
    pub fn body(place: Cell, role: Role) -> Self {
        Self {
            place,
            role,
            is_bare: true,
            is_caught: false,
            module: None,
            is_handed_on: false,
            is_in_any_module: false,
        }
    }

    /// The body of a rule, a grammar rule or a directive.
    pub fn body_of(heap: &Heap, mut term: Cell) -> Option<Self> {
        const QUERY: Atom = Atom::known("?-");
        while let Some([_, plain]) = heap.unpack(term, QUALIFIED) {
            term = plain;
        }
        let functor = heap.functor(term)?;
        let role = match (functor.name, functor.arity()) {
            (Atom::NECK, 1 | 2) | (QUERY, 1) => Role::Goal(0),
            _ if functor == grammar::RULE => Role::Grammar,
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
    /// A variable, whose goal is known only at run time.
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
        if let Some([module, _]) = m.heap.unpack(part.place, QUALIFIED)
            && own(functor).is_none()
        {
            let module = m.heap.atom(module).map(Space::named);
            self.0.push(Part {
                module,
                is_handed_on: module.is_none(),
                is_in_any_module: module.is_none(),
                ..argument(1, part.role)
            });
            return (part.role != Role::Clause).then_some(Found::Call(functor));
        }
        let extra = match (part.role, m.text(functor.name), functor.arity()) {
            (Role::Goals(extra), ..) if functor == Functor::LIST => {
                self.0
                    .extend([argument(0, Role::Goal(extra)), argument(1, part.role)]);
                return None;
            }
            (Role::Goals(_), ..) | (Role::Grammar, "[]" | "{}", 0) => return None,
            (Role::Grammar, ..) if functor == Functor::LIST => return None,
            (Role::Quantified, "^", 2) => {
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
            (Role::Grammar, name, arity)
                if Control::of(functor).is_some()
                    || matches!((name, arity), ("|", 2) | ("\\+", 1) | ("!", 0)) =>
            {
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
        if Control::of(functor).is_some() && extra == 0 {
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
            let is_own = own.is_some();
            let written = own
                .unwrap_or_else(|| roles(m, called))
                .into_iter()
                .filter(|role| role.0 < functor.arity());
            for (index, role) in written {
                let mut inner = argument(index, role);
                inner.is_caught |= (name, index) == ("catch", 0);
                inner.is_handed_on |= is_own;
                self.0.push(inner);
            }
        }
        Some(Found::Call(called))
    }
}

/// The arguments that a builtin, a library predicate or a directive calls or asserts, in order.
pub fn roles(m: &Machine, goal: Functor) -> Vec<(usize, Role)> {
    match Keyword::of(m.text(goal.name), goal.arity()) {
        Some(Keyword::If | Keyword::Elif) => vec![(0, Role::Goal(0))],
        _ => m.properties(goal).roles(),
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
