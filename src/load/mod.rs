//! Consulting: sources, directives, dry runs, unit tests, and loading for a grader.
//!
//! Rust reads a source and adds its clauses, until it meets a goal to run. It hands that *loader goal*
//! to `directives.pl`, which runs it and asks for the next. So a directive can load another file
//! without the machine ever calling itself.

mod batch;
mod conditional;
mod context;
mod dry_run;
mod expansion;
mod file;
mod foreign;
mod modules;
mod ownership;
mod predicates;
mod reading;
mod sources;
mod state;
mod submission;
mod teacher;
mod test_notes;
mod test_options;
mod unit_tests;

pub use batch::{Batch, TABLE as GRADING};
pub use dry_run::{begin_dry_run, take_transcript};
pub use file::{File, Unsaved};
pub use predicates::{SOURCES, TABLE};
pub use sources::{abandon, open_path, open_text};
pub use submission::{Faults, broken_clause_entered};
pub use teacher::Teacher;
pub use test_notes::NotedTest;
pub use test_options::TEST_MISTAKE;
pub use unit_tests::TABLE as UNIT_TESTS;
