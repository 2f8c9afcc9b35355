//! An assignment's rules, which list the builtins that a program may call.
//!
//! The machine refuses a forbidden call. This layer reads the list, and reports the refusals.

mod file;
mod violations;

pub use file::read_rules;
pub use violations::{check, forbidden, is_refused, report_pending, report_violations, reset};
