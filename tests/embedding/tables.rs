//! Tables across queries, limits, clones and consults.

use std::time::{Duration, Instant};

use hornlet::{Engine, Pause, Resume};

use crate::{ask, each_tier, loaded};

const COUNTING: &str = "
    :- table upto/1.
    :- dynamic bound/1.
    upto(0).
    upto(Y) :- upto(X), \\+ bound(X), Y is X + 1.";

const COUNT: &str = "aggregate_all(count, upto(_), N)";

#[test]
fn a_limit_leaves_no_half_filled_table() {
    each_tier(|builder| {
        for (builder, expected) in [
            (builder.clone().inference_limit(5000), "InferenceLimit"),
            (builder.memory_limit(1 << 20), "MemoryLimit"),
        ] {
            let mut engine = loaded(builder, COUNTING);
            assert_eq!(ask(&mut engine, COUNT), expected);
            let deadline = Instant::now() + Duration::from_millis(1);
            assert!(engine.query(COUNT).deadline(deadline).holds().is_err());
            assert_eq!(
                ask(&mut engine, &format!("assertz(bound(9)), {COUNT}")),
                "N = 10"
            );
        }
    });
}

#[test]
fn complete_tables_count_towards_the_memory_limit_until_they_are_abolished() {
    let program = ":- table square/2. square(X, Y) :- Y is X * X.";
    let mut engine = loaded(Engine::builder().memory_limit(1 << 20), program);
    assert_eq!(
        ask(&mut engine, "between(1, inf, X), square(X, _), fail"),
        "MemoryLimit"
    );
    assert_eq!(ask(&mut engine, "abolish_all_tables"), "true");
    assert_eq!(
        ask(&mut engine, "forall(between(1, 1000, X), square(X, _))"),
        "true"
    );
}

#[test]
fn clones_share_complete_tables_and_drop_them_apart() {
    each_tier(|builder| {
        let program = "
            :- table allowed/1 as incremental.
            :- dynamic member_of/1 as incremental.
            allowed(X) :- write(work), member_of(X).
            member_of(ann).";
        let all = "findall(_X, allowed(_X), All)";
        let mut engine = loaded(builder.sandbox(), program);
        assert_eq!(ask(&mut engine, all), "All = [ann]");
        assert_eq!(engine.take_output(), "work");

        let mut clone = engine.clone();
        assert_eq!(ask(&mut clone, all), "All = [ann]");
        assert_eq!(clone.take_output(), "");
        assert!(
            clone
                .query("assertz(member_of(X))")
                .bind("X", "bob")
                .holds()
                .unwrap()
        );
        assert_eq!(ask(&mut clone.clone(), all), "All = [ann,bob]");
        assert_eq!(ask(&mut engine, all), "All = [ann]");
        assert_eq!(engine.take_output(), "");
    });
}

#[test]
fn consulting_drops_tables_and_may_take_the_declaration_back() {
    let all = "findall(_X, p(_X), All)";
    let mut engine = loaded(
        Engine::builder(),
        ":- table p/1. p(X) :- q(X). p(X) :- q(X).",
    );
    for (facts, expected) in [
        ("q(1).", "All = [1]"),
        ("q(2). q(3).", "All = [2,3]"),
        (":- dynamic q/1.", "All = []"),
        ("q(4).", "All = [4]"),
    ] {
        engine.consult_str("facts", facts).unwrap();
        assert_eq!(ask(&mut engine, all), expected);
    }
    engine
        .consult_str("program", "p(X) :- q(X). p(X) :- q(X).")
        .unwrap();
    assert_eq!(ask(&mut engine, all), "All = [4,4]");
}

#[test]
fn the_tracer_goes_through_a_left_recursion() {
    let program =
        ":- table path/1. path(Y) :- path(X), edge(X, Y). path(a). edge(a, b). edge(b, a).";
    let lines = std::sync::Arc::new(std::sync::Mutex::new(String::new()));
    let seen = lines.clone();
    let builder = Engine::builder()
        .inference_limit(100_000)
        .on_pause(move |pause| {
            if let Pause::Port(line) = pause {
                *seen.lock().unwrap() += line;
            }
            Resume::Creep
        });
    let mut engine = loaded(builder, program);
    assert_eq!(
        ask(&mut engine, "trace, findall(_X, path(_X), All)"),
        "All = [a,b]"
    );
    assert!(
        lines.lock().unwrap().contains("Exit: edge(b,a)"),
        "{lines:?}"
    );
}

#[test]
fn a_loop_through_negation_is_explained() {
    let mut engine = loaded(
        Engine::builder(),
        ":- table p/0, q/0.\np :- \\+ q.\nq :- \\+ p.",
    );
    assert_eq!(
        ask(&mut engine, "p"),
        "permission_error(prune,incomplete_table,p/0)"
    );
    let diagnosis = engine.diagnosis().unwrap();
    assert_eq!(diagnosis.line(), 3);
    assert!(diagnosis.message().contains("negation"), "{diagnosis}");
}

#[test]
fn a_program_keeps_its_own_table_predicate() {
    let mut engine = loaded(
        Engine::builder().capture_output(),
        "table(X) :- write(X). :- table(oak).",
    );
    assert_eq!(engine.take_output(), "oak");
}
