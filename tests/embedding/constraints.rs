//! Constraints under limits, across queries and clones, and in answers.

use std::time::{Duration, Instant};

use hornlet::{Engine, Error, Term, View};

use crate::{ask, assert_usable, each_tier, loaded};

const PROGRAM: &str = "
    :- use_module(library(clpfd)).
    climb :- [X,Y] ins 0..100000000000000, X #< Y, Y #< X.
    pigeons :- length(Holes, 40), Holes ins 1..39, apart(Holes), label(Holes).
    apart([]).
    apart([X|Xs]) :- maplist(#\\=(X), Xs), apart(Xs).
    best :- X in 0..100000000000000, Y #= X * 2, labeling([max(Y)], [X]).
    pile(X) :- X #> Y, pile(Y).
    square(X, Y) :- X in 1..9, Y #= X * X.";

const ENDLESS: [&str; 3] = ["climb", "pigeons", "best"];

#[test]
fn propagation_and_labeling_stop_at_a_limit() {
    each_tier(|builder| {
        let mut counted = loaded(builder.clone().inference_limit(10_000), PROGRAM);
        let mut timed = loaded(builder, PROGRAM);
        for goal in ENDLESS {
            assert_eq!(ask(&mut counted, goal), "InferenceLimit");
            let deadline = Instant::now() + Duration::from_millis(5);
            let stopped = timed.query(goal).deadline(deadline).holds();
            assert!(matches!(stopped, Err(Error::TimeLimit)), "{stopped:?}");
            for engine in [&mut counted, &mut timed] {
                assert_eq!(ask(engine, "square(X, 49)"), "X = 7");
            }
        }
    });
}

#[test]
fn an_interrupt_stops_them_too() {
    let mut engine = loaded(Engine::builder(), PROGRAM);
    let handle = engine.interrupt_handle();
    let interrupt = move |[]: [Term; 0]| {
        handle.interrupt();
        Ok(Some([]))
    };
    engine.define("interrupt", interrupt).unwrap();
    for goal in ENDLESS {
        let stopped = ask(&mut engine, &format!("interrupt, {goal}"));
        assert_eq!(stopped, "Interrupted");
    }
}

#[test]
fn constraints_count_towards_the_memory_limit() {
    let mut engine = loaded(Engine::builder().memory_limit(2 << 20), PROGRAM);
    for goal in [
        "pile(X), fd_var(X)",
        "X in 1..100000000000, fd_set(X, Set), fdset_to_list(Set, _)",
        "length(L, 3000), L ins 1..3000, all_distinct(L), maplist(#\\=(7), L)",
    ] {
        assert_eq!(ask(&mut engine, goal), "MemoryLimit", "{goal}");
        assert_usable(&mut engine);
    }
}

#[test]
fn a_long_propagation_runs_in_constant_space() {
    let mut engine = loaded(Engine::builder().memory_limit(4 << 20), PROGRAM);
    let query = "[X,Y] ins 0..1000000, ( X #< Y, Y #< X ; X = 1, Y = 2 )";
    assert_eq!(ask(&mut engine, query), "X = 1, Y = 2");
}

#[test]
fn a_constrained_global_variable_outlasts_its_query_and_is_cloned() {
    each_tier(|builder| {
        let mut engine = loaded(builder.sandbox(), PROGRAM);
        let stored = ask(&mut engine, "\\+ \\+ (square(X, Y), nb_setval(pair, X-Y))");
        assert_eq!(stored, "true");
        let mut clone = engine.clone();
        assert_eq!(ask(&mut clone, "nb_getval(pair, X-16)"), "X = 4");
        let all = "nb_getval(pair, _X-_Y), findall(_Y, (_X #> 7, label([_X])), All)";
        assert!(ask(&mut engine, all).starts_with("All = [64,81]"));
    });
}

#[test]
fn pending_goals_share_their_variables_with_the_values() {
    let mut engine = loaded(Engine::builder(), PROGRAM);
    let answer = engine.query("square(X, Y), Y #< 20, Z = f(X)").first();
    let answer = answer.unwrap().unwrap();
    assert_eq!(
        answer.to_string(),
        "Z = f(X), X in 1..4, Y in 1..16, Y#=X*X"
    );
    let goal = answer.pending_goals().next().unwrap();
    let View::Compound("in", [variable, _]) = goal.term().view() else {
        panic!("{goal} gives no domain");
    };
    assert_eq!(*variable, answer.get::<Term>("X").unwrap());
    let pasted = format!("{answer}, Y = 9");
    assert_eq!(ask(&mut engine, &pasted), "X = 3, Y = 9, Z = f(3)");
}
