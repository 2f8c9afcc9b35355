//! An error in one line, for `print_message/2`.

use super::cause::Cause;
use crate::error::Result;
use crate::machine::{Access, Builtin, Det, Machine};
use crate::term::Cell;

pub const TABLE: &[Builtin] = &[Builtin::internal(
    "error_summary",
    Access::Pure,
    &Det(error_summary),
)];

/// `error_summary(+Ball, -Atom)`.
fn error_summary(m: &mut Machine, [ball, summary]: [Cell; 2]) -> Result<bool> {
    let message = Cause::of(m, ball).message;
    m.unify_atom(summary, &message)
}
