//! Random programs must behave alike however they are run: the same answers, errors, reports, choice
//! points and counts of inferences.
//!
//! Each program comes from a seed, and every run tries the same ones. `FIRST_SEED` chooses others, and
//! `PROGRAMS` how many. This is a long run, which uses every core and prints how many agreed:
//!
//! ```text
//! PROGRAMS=20000 cargo test --release --test random hot_programs
//! ```
//!
//! A failure prints its seed and the smallest program found that shows it. Each program is saved before
//! it runs, so a crash leaves it behind. To have programs use a new feature, add a row to the table in
//! `constructs.rs`, or to the one in `loops.rs` for something that happens once to hot code.

mod author;
mod constraints;
mod constructs;
mod datalog;
mod dice;
mod draft;
mod generations;
mod gnu;
mod loops;
mod predicates;
mod program;
mod transcript;
mod trial;
mod waking;

use std::ops::Range;

use transcript::Mode;
use trial::{Course, compare_modes};

fn seeds(usual_count: u64) -> Range<u64> {
    let setting = |name| Some(std::env::var(name).ok()?.parse::<u64>().expect(name));
    let first = setting("FIRST_SEED").unwrap_or(0);
    first..first + setting("PROGRAMS").unwrap_or(usual_count)
}

#[test]
fn hot_programs_agree() {
    // Stress mode compiles after a few calls.
    let courses = [
        Course {
            rounds: 32,
            inferences: 600,
            modes: &[Mode::Stressed],
        },
        Course {
            rounds: 1800,
            inferences: 18_000,
            modes: &[Mode::Default],
        },
    ];
    compare_modes("hot", seeds(64), &courses);
}

#[test]
fn compiling_and_collecting_change_nothing() {
    let course = Course {
        rounds: 12,
        inferences: 500,
        modes: &[
            Mode::Compiled,
            Mode::CompiledAndCollecting,
            Mode::Collecting,
        ],
    };
    compare_modes("cold", seeds(40), &[course]);
}

#[test]
fn tabling_agrees_with_bottom_up_evaluation() {
    datalog::compare(seeds(30));
}

#[test]
fn constraints_have_exactly_their_solutions() {
    constraints::compare_with_trying_every_value(seeds(800));
}

#[test]
#[ignore = "needs GNU Prolog"]
fn gnu_prolog_agrees() {
    gnu::compare(seeds(400));
}
