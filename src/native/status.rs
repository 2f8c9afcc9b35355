//! What generated code returns to Rust: one of the constants, or the address of a [`SideExit`].

use crate::code::{Label, PointAddress};

pub const CALL: usize = 0;
pub const RETURN: usize = 1;
pub const BACKTRACK: usize = 2;
/// Added to one of the above: there is code for the transfer, but too little fuel or room.
pub const DECLINED: usize = 4;

/// A place where the code for `origin` hands over to the interpreter.
pub struct SideExit {
    pub origin: PointAddress,
    pub reason: Reason,
}

/// A clause is given by its start.
pub enum Reason {
    /// The call is not like those that the code was made for.
    Call,
    /// The interpreter is to go on from this step.
    Step {
        clause: PointAddress,
        step: Label,
        is_marked: bool,
        cause: Cause,
    },
    /// This step's helper has thrown or panicked.
    Throw { clause: PointAddress, step: Label },
    /// This clause has been chosen, but has no code yet.
    Clause(PointAddress),
    /// There was too little room to start the origin's clause.
    Start,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The step has met a case that it has no code for.
    Speculation,
    /// Stress mode has forced the exit.
    Forced,
    /// The builtin before the step has bound an attributed variable.
    Woken,
}
