//! What a clone has of its own, and what it shares.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use allocation_counter::measure;
use hornlet::{Engine, Term};

use crate::{ask, assert_usable, each_tier, loaded};

#[test]
fn neither_side_sees_the_others_changes() {
    let changes = [
        ("assertz(fact(3))", "fact(3)"),
        ("retract(fact(1))", "\\+ fact(1)"),
        ("abolish(fact/1)", "\\+ current_predicate(fact/1)"),
        ("op(700, xfx, likes)", "current_op(_, _, likes)"),
        (
            "set_prolog_flag(unknown, fail)",
            "current_prolog_flag(unknown, fail)",
        ),
        ("nb_setval(global, new)", "nb_getval(global, new)"),
        ("assertz(last(_, own))", "end(own)"),
    ];
    each_tier(|builder| {
        let program = ":- dynamic(fact/1). fact(1). fact(2). :- nb_setval(global, old). end(X) :- last([a], X).";
        for (change, sign) in changes {
            for changed in 0..2 {
                let mut original = loaded(builder.clone(), program);
                assert_eq!(ask(&mut original, sign), "no");
                let mut engines = [original.clone(), original];
                assert_eq!(ask(&mut engines[changed], change), "true");
                assert_eq!(ask(&mut engines[changed], sign), "true");
                assert_eq!(ask(&mut engines[1 - changed], sign), "no", "{change}");
            }
        }
    });
}

#[test]
fn compiled_callers_follow_their_own_engines_definitions() {
    each_tier(|builder| {
        let mut original = loaded(
            builder,
            "sum(0, S, S) :- !. sum(N, S0, S) :- step(X), S1 is S0 + X, M is N - 1, sum(M, S1, S).",
        );
        original.consult_str("step", "step(1).").unwrap();
        assert_eq!(ask(&mut original, "sum(5000, 0, S)"), "S = 5000");
        let mut copy = original.clone();
        copy.consult_str("step", "step(2).").unwrap();
        assert_eq!(ask(&mut copy, "sum(5000, 0, S)"), "S = 10000");
        assert_eq!(ask(&mut original, "sum(5000, 0, S)"), "S = 5000");
        drop(original);
        assert_eq!(ask(&mut copy, "sum(5000, 0, S)"), "S = 10000");
    });
}

#[test]
fn a_clone_has_its_own_output_and_interrupts_and_no_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    each_tier(|builder| {
        let mut original = builder.build().unwrap();
        let open = "write(before), open(Path, write, _, [alias(log)]), set_output(log)";
        assert!(
            original
                .query(open)
                .bind("Path", path.to_str().unwrap())
                .holds()
                .unwrap()
        );
        original.interrupt_handle().interrupt();
        let mut copy = original.clone();
        assert_eq!(
            ask(&mut copy, "write(after), nl(log)"),
            "existence_error(stream,log)"
        );
        assert_eq!(
            (&*original.take_output(), &*copy.take_output()),
            ("before", "after")
        );
        assert_eq!(ask(&mut original, "true"), "Interrupted");
        copy.interrupt_handle().interrupt();
        assert_eq!(ask(&mut original, "nl(log)"), "true");
    });
}

#[test]
fn a_clone_keeps_the_limits_and_the_policy() {
    each_tier(|builder| {
        let builder = builder.sandbox().inference_limit(100).memory_limit(1 << 20);
        let builder = builder.allow_only(["halt/0", "repeat/0", "functor/3", "is/2"]);
        let mut copy = builder.build().unwrap().clone();
        assert_eq!(
            ask(&mut copy, "halt"),
            "permission_error(call,sandboxed,halt/0)"
        );
        assert_eq!(
            ask(&mut copy, "nl"),
            "permission_error(call,disallowed,nl/0)"
        );
        assert_eq!(ask(&mut copy, "repeat, fail"), "InferenceLimit");
        assert_eq!(ask(&mut copy, "functor(_, f, 1000000)"), "MemoryLimit");
        assert_usable(&mut copy);
    });
}

#[test]
fn clones_run_on_threads_and_share_their_closures() {
    const PROGRAM: &str = ":- dynamic(step/1).
        sum(0, S, S) :- !.
        sum(N, S0, S) :- step(X), S1 is S0 + X, M is N - 1, sum(M, S1, S).
        job(X, Square, Sum) :- assertz(step(X)), square(Square, X), sum(3000, 0, Sum), retract(step(X)), done.";
    each_tier(|builder| {
        let mut original = loaded(builder, PROGRAM);
        let squares = (0..200).map(|n| format!("square({}, {n}).\n", n * n));
        original
            .consult_str("squares", &String::from_iter(squares))
            .unwrap();
        let jobs = Arc::new(AtomicUsize::new(0));
        let tally = jobs.clone();
        let done = move |[]: [Term; 0]| {
            tally.fetch_add(1, Relaxed);
            Ok(Some([]))
        };
        original.define("done", done).unwrap();
        thread::scope(|scope| {
            for (mut engine, number) in vec![original; 4].into_iter().zip(1..) {
                scope.spawn(move || {
                    // A float makes the shared code take a path that the other threads do not.
                    assert_eq!(
                        ask(
                            &mut engine,
                            &format!(
                                "assertz(step(0.5)), sum({number}000, 0, _), retract(step(_))"
                            )
                        ),
                        "true"
                    );
                    for x in 10 * number..10 * number + 3 {
                        let expected = format!("A = {}, B = {}", x * x, 3000 * x);
                        assert_eq!(ask(&mut engine, &format!("job({x}, A, B)")), expected);
                    }
                });
            }
        });
        assert_eq!(jobs.load(Relaxed), 12);
    });
}

#[test]
fn changing_a_clone_copies_little_of_a_large_database() {
    let mut original = Engine::new();
    let fill = "between(1, 50000, N), assertz(item(N, x)), fail";
    let filling = measure(|| assert_eq!(ask(&mut original, fill), "no"));
    let change = "assertz(item(0, y)), retract(item(777, _)), \\+ item(777, _)";
    let changing = measure(|| assert_eq!(ask(&mut original.clone(), change), "true"));
    assert!(
        changing.bytes_total < filling.bytes_current as u64 / 20,
        "{changing:?} {filling:?}"
    );
    assert_eq!(ask(&mut original, "item(777, X), \\+ item(0, _)"), "X = x");
}

#[test]
fn clones_agree_on_the_error_of_single_sided_rules() {
    let builder = Engine::builder().dialect(hornlet::Dialect::Swi);
    let mut engine = builder.build().unwrap();
    engine.consult_str("rules", "p(1) => true.").unwrap();
    let unmatched = "catch(p(2), error(existence_error(matching_rule, _), _), true)";
    // The first clone numbers some predicates that the second will not have.
    for before in ["numlist(1, 3, L), sumlist(L, _), assertz(q(1))", "true"] {
        let query = format!("{before}, {unmatched}");
        assert!(engine.clone().query(&query).holds().unwrap());
    }
}
