//! Random programs must behave alike however they are run.
//!
//! The seed is fixed, so every run tries the same programs. `PROPTEST_RNG_SEED` chooses others, and
//! `PROPTEST_CASES` how many. A failure prints the smallest program found that shows it.

mod dice;
mod gnu;
mod goals;
mod program;
mod terms;
mod transcript;

use std::cmp::Reverse;

use hornlet::Native;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use program::{Dialect, program};
use transcript::{Mode, Subject};

/// Enough calls for a predicate to be compiled, betting on what it has met so far.
const UNTIL_HOT: usize = 1600;
/// Enough lost bets for it to be compiled again.
const UNTIL_RECOMPILED: usize = 220;

fn configuration(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    ProptestConfig {
        cases: std::env::var_os("PROPTEST_CASES").map_or(cases, |_| default.cases),
        rng_seed: match default.rng_seed {
            RngSeed::Random => RngSeed::Fixed(1972),
            chosen => chosen,
        },
        failure_persistence: None,
        max_shrink_iters: 4000,
        ..default
    }
}

proptest! {
    #![proptest_config(configuration(100))]

    #[test]
    fn compiling_and_collecting_change_nothing(program in program(Dialect::Full)) {
        let expected = transcript::expected(&program);
        for mode in [
            Mode { native: Native::Always, collects: false },
            Mode { native: Native::Always, collects: true },
            Mode { native: Native::Off, collects: true },
        ] {
            let mut subject = Subject::new(mode, &program);
            for transcript in &expected {
                subject.check(transcript, 1)?;
            }
        }
    }
}

proptest! {
    #![proptest_config(configuration(24))]

    #[test]
    fn lost_bets_change_nothing(
        program in program(Dialect::Full),
        collects in prop::bool::weighted(0.15),
        first in prop_oneof![Just(UNTIL_HOT), 1..UNTIL_HOT],
    ) {
        let expected = transcript::expected(&program);
        let mut subject = Subject::new(Mode { native: Native::Auto, collects }, &program);
        let mut repeatable = Vec::from_iter(expected.iter().filter(|it| it.repeatable_effort().is_some()));
        repeatable.sort_by_key(|it| Reverse(it.repeatable_effort()));
        let rounds = [first, UNTIL_HOT - first + UNTIL_RECOMPILED, UNTIL_RECOMPILED];
        for (repeated, times) in repeatable.into_iter().zip(rounds) {
            subject.check(repeated, times)?;
            for transcript in &expected {
                subject.check(transcript, 1)?;
            }
        }
    }
}

proptest! {
    #![proptest_config(configuration(300))]

    #[test]
    #[ignore = "needs GNU Prolog"]
    fn gnu_prolog_agrees(program in program(Dialect::Portable)) {
        gnu::compare(&program)?;
    }
}
