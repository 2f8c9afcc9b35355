//! A body as a tree of goals, and what can be told from its shape.

use super::Target;
use crate::atom::Functor;
use crate::code::{Comparison, Site, TypeTest};
use crate::term::Cell;

pub enum Goal {
    Simple(Simple),
    Cut,
    Fail,
    /// With no goals, it is `true`. None of them is itself a conjunction.
    And(Vec<Goal>),
    Or(Box<[Goal; 2]>),
    /// Condition, then, else.
    If(Box<[Goal; 3]>),
    /// A goal whose cuts are local to it.
    Opaque(Box<Goal>),
    /// Gives a new variable the level of the clause's cut.
    CutLevel(Cell),
}

pub struct Simple {
    pub action: Action,
    pub functor: Functor,
    pub arguments: Vec<Cell>,
    pub site: Site,
}

#[derive(Clone, Copy)]
pub enum Action {
    Unify,
    Is,
    Compare(Comparison),
    Call(Target),
}

pub const CHOICE_LEVEL: Functor = Functor::known("choice_level", 1);
pub const ENTER_CATCH: Functor = Functor::known("enter_catch", 1);
pub const TRUE: Goal = Goal::And(Vec::new());

impl Goal {
    pub(super) fn and(goals: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for goal in goals {
            match goal {
                Self::And(inner) => flat.extend(inner),
                _ => flat.push(goal),
            }
        }
        Self::And(flat)
    }

    pub(super) fn or(left: Self, right: Self) -> Self {
        Self::Or(Box::new([left, right]))
    }

    pub(super) fn if_then_else(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([condition, then, otherwise]))
    }

    pub(super) fn not(goal: Self) -> Self {
        Self::if_then_else(goal, Self::Fail, TRUE)
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::And(goals) => goals,
            Self::Or(goals) => &goals[..],
            Self::If(goals) => &goals[..],
            Self::Opaque(goal) => std::slice::from_ref(goal),
            Self::Simple(_) | Self::Cut | Self::Fail | Self::CutLevel(_) => &[],
        }
    }

    /// How many simple goals it has.
    pub fn size(&self) -> usize {
        let inner: usize = self.children().iter().map(Self::size).sum();
        inner + usize::from(matches!(self, Self::Simple(_)))
    }

    /// The goals of a conjunction, or else this one.
    pub fn conjuncts(&self) -> &[Self] {
        if let Self::And(goals) = self {
            goals
        } else {
            std::slice::from_ref(self)
        }
    }

    /// Whether the goal runs on registers alone: no call, no choice point and no cut.
    pub fn is_inline(&self) -> bool {
        match self {
            Self::Simple(simple) => !matches!(simple.action, Action::Call(Target::Predicate(_))),
            Self::Fail => true,
            Self::And(_) | Self::If(_) | Self::Opaque(_) => {
                self.children().iter().all(Self::is_inline)
            }
            Self::Cut | Self::Or(_) | Self::CutLevel(_) => false,
        }
    }

    /// Whether the goal is sure to bind nothing.
    pub fn is_test(&self) -> bool {
        match self {
            Self::Simple(Simple {
                action: Action::Compare(_),
                ..
            }) => true,
            Self::Simple(Simple {
                action: Action::Call(Target::Builtin { .. }),
                functor,
                ..
            }) => TypeTest::of(*functor).is_some() || Comparison::of_terms(*functor).is_some(),
            Self::Simple(_) => false,
            _ => self.children().iter().all(Self::is_test),
        }
    }

    /// Whether the goal has a cut that reaches outside it.
    pub fn cuts(&self) -> bool {
        match self {
            Self::Cut => true,
            Self::Opaque(_) => false,
            Self::If(parts) => parts[1..].iter().any(Self::cuts),
            _ => self.children().iter().any(Self::cuts),
        }
    }

    /// See [`Code::commits`](crate::code::Code::commits).
    pub fn commits(&self) -> bool {
        let decisive = self
            .conjuncts()
            .iter()
            .find(|goal| matches!(goal, Self::Fail) || !goal.is_inline());
        matches!(decisive, Some(Self::Cut | Self::Fail))
    }

    /// Whether this left side of a disjunction begins by noting the disjunction's choice point, as
    /// a soft cut and `catch/3` do. That choice point must then really be pushed.
    pub(super) fn uses_its_choice_point(&self) -> bool {
        matches!(
            self.conjuncts(),
            [
                Self::Simple(Simple {
                    functor: CHOICE_LEVEL | ENTER_CATCH,
                    ..
                }),
                ..
            ]
        )
    }

    /// The same goal for a caller that wants only its first solution. A disjunction at its end can
    /// then be an if-then-else, which may need no choice point.
    pub(super) fn first_solution(self) -> Self {
        match self {
            Self::Or(sides) if !sides[0].cuts() && !sides[0].uses_its_choice_point() => {
                let [left, right] = sides.map(Self::first_solution);
                Self::if_then_else(left, TRUE, right)
            }
            Self::And(mut goals) => {
                let last = goals.pop().map(Self::first_solution);
                Self::and(goals.into_iter().chain(last))
            }
            _ => self,
        }
    }
}
