//! Tables: the answers of tabled calls, and the work that remains before they are complete.
//!
//! A call and each of its answers are kept as flat [variants](variant), and found by hashing. A table
//! is [incomplete] while the [schedule] may still add to it, and then becomes [complete] and
//! immutable. This layer only keeps the data. `machine/tabling.rs` runs the calls.

mod batch;
mod complete;
mod incomplete;
mod readers;
mod rows;
mod schedule;
mod tables;
mod variant;

pub use batch::Batch;
pub use complete::CompleteTable;
pub use incomplete::{Continuation, IncompleteTable};
pub use schedule::{Progress, TableId};
pub use tables::Tables;
pub use variant::{HOLDER, unify_row};
