//! Run-time errors in plain words.
//!
//! [`errors`] builds the message from the ball's [`cause`] and the [`culprit`] goal. Reading that
//! goal again allows a [`refinement`] of the cause. The checker shares the [`advice`].

pub mod advice;
mod cause;
mod culprit;
mod errors;
mod lacking;
mod refinement;
mod runaway;
mod summary;
mod switch;
mod unbound;

pub use cause::Cause;
pub use errors::{explain_ball, explain_stop, explain_syntax, explain_violation};
pub use summary::TABLE;
