//! What a predicate written in Rust looks like.

use super::Machine;
use crate::catalogue::Properties;
use crate::code::{PointAddress, PredicateId};
use crate::error::{Result, Stop};
use crate::term::Cell;

/// A transfer of control.
#[derive(Clone, Copy)]
pub enum Next {
    /// With the arguments in [`Machine::arguments`].
    Call(PredicateId),
    /// Into a clause that a search has chosen, with the same arguments.
    Start(PointAddress),
    /// To the continuation: the goal has succeeded.
    Return,
    Backtrack,
}

/// How one attempt at an answer ended.
#[derive(Debug)]
pub enum Outcome {
    /// [`Machine::kept`] shows the bindings.
    Answer,
    NoMore,
    /// The ball is on the heap until the query is finished. See also [`Machine::backtrace`].
    Uncaught(Cell),
    Stopped(Stop),
}

/// The run loop goes on with the `Ok`, and ends with the `Err`. The box lets it fit two registers.
pub(super) type Flow = Result<Next, Box<Outcome>>;

impl From<bool> for Next {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded {
            Self::Return
        } else {
            Self::Backtrack
        }
    }
}

/// What a builtin can reach.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Access {
    /// Only the engine, and the streams that it already has.
    Pure,
    /// Files, the environment or the process. The sandbox refuses it.
    Outside,
}

/// A row in a family's table.
pub struct Builtin {
    pub name: &'static str,
    pub access: Access,
    /// Whether only the library may call it.
    pub internal: bool,
    pub function: &'static dyn Function,
    pub properties: Properties,
}

impl Builtin {
    pub const fn public(
        name: &'static str,
        access: Access,
        function: &'static dyn Function,
    ) -> Self {
        Self {
            name,
            access,
            internal: false,
            function,
            properties: Properties::new(""),
        }
    }

    pub const fn internal(
        name: &'static str,
        access: Access,
        function: &'static dyn Function,
    ) -> Self {
        Self {
            internal: true,
            ..Self::public(name, access, function)
        }
    }

    /// Gives the row its properties, in the notation of [`catalogue`](crate::catalogue).
    pub const fn is(self, properties: &'static str) -> Self {
        Self {
            properties: Properties::new(properties),
            ..self
        }
    }

    pub fn arity(&self) -> usize {
        self.function.arity()
    }
}

/// A builtin that succeeds at most once. It is called from the middle of a clause, in either tier,
/// so nothing is collected while it runs, and it may not look at frames. Its arguments have been
/// dereferenced.
pub struct Det<const ARITY: usize>(pub fn(&mut Machine, [Cell; ARITY]) -> Result<bool>);

/// A builtin that is called from the run loop, like a predicate. It may push or remove choice
/// points, hand over to another predicate, or run the host's code.
pub struct Transfer<const ARITY: usize>(pub fn(&mut Machine, [Cell; ARITY]) -> Result<Next>);

/// A [`Det`] or a [`Transfer`] of any arity.
pub trait Function: Sync {
    fn arity(&self) -> usize;
    fn is_inline(&self) -> bool;
    /// Calls the builtin on the leading cells of [`Machine::arguments`].
    fn call(&self, m: &mut Machine) -> Result<Next>;
}

impl<const ARITY: usize> Function for Det<ARITY> {
    fn arity(&self) -> usize {
        ARITY
    }

    fn is_inline(&self) -> bool {
        true
    }

    fn call(&self, m: &mut Machine) -> Result<Next> {
        let arguments = std::array::from_fn(|index| m.heap.deref(m.arguments[index]));
        if cfg!(debug_assertions) {
            m.stack.is_stale = true;
        }
        let outcome = self.0(m, arguments);
        if cfg!(debug_assertions) {
            m.stack.is_stale = false;
        }
        outcome.map(Next::from)
    }
}

impl<const ARITY: usize> Function for Transfer<ARITY> {
    fn arity(&self) -> usize {
        ARITY
    }

    fn is_inline(&self) -> bool {
        false
    }

    fn call(&self, m: &mut Machine) -> Result<Next> {
        self.0(
            m,
            std::array::from_fn(|index| m.heap.deref(m.arguments[index])),
        )
    }
}
