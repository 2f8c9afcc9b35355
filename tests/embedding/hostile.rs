//! Every public predicate, with ill-typed, huge, deep, shared and cyclic arguments.
//!
//! Any answer or error will do. A panic, a stack overflow, a hang or a large allocation will not.

use std::thread;
use std::time::Duration;

use allocation_counter::measure;
use hornlet::{Engine, Native, Term};

use crate::{assert_usable, loaded, public_predicates};

const LIMIT: usize = 4 << 20;
/// With the small stack below, this is too deep for any recursion.
const SIZE: usize = 20_000;
const STACK_BYTES: usize = 1 << 20;

fn all(engine: &mut Engine, query: &str) -> Vec<Term> {
    let answers = engine.query(query).into_iter();
    answers
        .map(|answer| answer.unwrap().get("X").unwrap())
        .collect()
}

/// Each awkward term goes in each of the first four positions, beside `tries` choices of plain ones.
/// With `stride` above 1, a predicate gets only that share of these calls.
fn sweep(tries: usize, stride: usize) {
    let builder = Engine::builder()
        .sandbox()
        .capture_output()
        .input(&b"f(X). text"[..]);
    let builder = builder.native(Native::Off).error_output(std::io::sink());
    let builder = builder
        .memory_limit(LIMIT)
        .time_limit(Duration::from_secs(60));
    let mut original = loaded(
        builder.inference_limit(2 * SIZE as u64 + 500),
        include_str!("hostile.pl"),
    );
    let awkward = all(&mut original, "awkward(X, 1, _)");
    let plain = all(&mut original, "plain(X)");
    let mut turn = 0usize;
    for (name, arity) in public_predicates() {
        let calls =
            (0..arity.min(4)).flat_map(|position| awkward.iter().map(move |kind| (position, kind)));
        for (position, kind) in calls.flat_map(|call| vec![call; tries]) {
            turn += 1;
            let mut dice = turn.wrapping_mul(0x9E37_79B9) >> 8;
            if !turn.is_multiple_of(stride) {
                continue;
            }
            let term = Term::var();
            let argument = |at| {
                // Half of the others are unbound, and some are the awkward term again.
                let choice = dice % (2 * plain.len());
                dice /= 7;
                match plain.get(choice) {
                    _ if at == position || choice == plain.len() => term.clone(),
                    Some(plain) => plain.clone(),
                    None => Term::var(),
                }
            };
            let goal = Term::compound(&name, (0..arity).map(argument));
            let mut engine = original.clone();
            // The harness shows this line only if the test fails.
            println!("{goal} with {kind}");
            let used = measure(|| {
                let query = engine.query("once(awkward(Kind, Size, Term)), Goal");
                let query = query
                    .bind("Kind", kind)
                    .bind("Size", SIZE)
                    .bind("Term", &term);
                query.bind("Goal", &goal).into_iter().take(2).for_each(drop);
            });
            assert!(
                used.bytes_max < 8 * LIMIT as u64,
                "{goal} with {kind}: {used:?}"
            );
            assert_usable(&mut engine);
        }
    }
}

fn on_a_small_stack(work: fn()) {
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    thread.unwrap().join().unwrap();
}

#[test]
fn a_sample_of_the_calls() {
    on_a_small_stack(|| sweep(1, 13));
}

#[test]
#[ignore = "takes minutes"]
fn all_the_calls() {
    on_a_small_stack(|| sweep(4, 1));
}
