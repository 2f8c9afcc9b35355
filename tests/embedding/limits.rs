//! Limits on inferences and time, and interrupts.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use hornlet::{Builder, Engine, Error, Term};

use crate::{ask, assert_usable, each_tier, loaded};

const PROGRAM: &str = "
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
    spin :- spin.
    stubborn :- catch(spin, _, stubborn).
    coin(0). coin(1).
    flips([]). flips([Coin|Coins]) :- coin(Coin), flips(Coins).
    doubled(0, _, Leaf, Leaf) :- !.
    doubled(N, Name, Leaf, Tree) :- M is N - 1, Node =.. [Name, Leaf, Leaf], doubled(M, Name, Node, Tree).";

/// Each makes inferences for ever.
const ENDLESS: &[&str] = &[
    "spin",
    "stubborn",
    "count(-1)",
    "repeat, fail",
    "length(L, 60), flips(L), fail",
    "between(1, inf, _), fail",
    "L = [a|L], memberchk(b, L)",
    "setup_call_cleanup(true, spin, spin)",
    "Goal = call(Goal), Goal",
];

/// Each runs for ever with few inferences, or none.
const QUIET: &[&str] = &[
    "sleep(1000000)",
    "assertz((run(G) :- call(G))), forall(between(1, 5000, _), run(call(call(true)))), \
     Goal = call(Goal), run(Goal)",
    "assertz(coins(0)), assertz(coins(1)), \
     length(L, 50), foldl([C, G, (coins(C), G)]>>true, L, fail, Goal), assertz((search :- Goal)), search",
    "X is 3 ^ 20000, doubled(18, gcd, X * X, Tree), repeat, _ is Tree, fail",
    "doubled(24, f, leaf, Tree), repeat, term_to_atom(Tree, _), fail",
];

fn engine(builder: Builder) -> Engine {
    loaded(builder, PROGRAM)
}

#[test]
fn an_inference_is_a_call_of_a_predicate_with_clauses() {
    each_tier(|builder| {
        let mut engine = engine(builder.inference_limit(5000));
        for _ in 0..3 {
            assert_eq!(ask(&mut engine, "count(4999)"), "true");
            assert_eq!(ask(&mut engine, "count(5000)"), "InferenceLimit");
        }
        assert_eq!(engine.diagnosis().unwrap().kind(), "inference_limit");
    });
}

#[test]
fn counts_are_the_same_in_every_tier() {
    let mut stops = Vec::new();
    each_tier(|builder| {
        let mut engine = engine(builder.inference_limit(30_000));
        let query = "length(L, 20), flips(L), sum_list(L, S), write(S), fail";
        assert_eq!(ask(&mut engine, query), "InferenceLimit");
        stops.push(engine.take_output());
    });
    assert!(stops[0].len() > 100 && stops.iter().all(|stop| *stop == stops[0]));
}

#[test]
fn all_the_answers_of_a_query_share_its_inferences() {
    each_tier(|builder| {
        let mut engine = engine(builder.inference_limit(250));
        let items = Vec::from_iter(engine.query("repeat, count(100)"));
        assert!(matches!(
            items[..],
            [Ok(_), Ok(_), Err(Error::InferenceLimit)]
        ));
    });
}

#[test]
fn the_inference_limit_stops_any_loop() {
    each_tier(|builder| {
        let mut engine = engine(builder.inference_limit(10_000));
        for goal in ENDLESS {
            assert_eq!(ask(&mut engine, goal), "InferenceLimit", "{goal}");
        }
        assert_usable(&mut engine);
    });
}

#[test]
fn a_deadline_stops_any_loop() {
    each_tier(|builder| {
        let mut engine = engine(builder.time_limit(Duration::MAX));
        for goal in ENDLESS.iter().chain(QUIET) {
            let due = Instant::now() + Duration::from_millis(20);
            let outcome = engine.query(goal).deadline(due).holds();
            assert!(
                matches!(outcome, Err(Error::TimeLimit)),
                "{goal}: {outcome:?}"
            );
        }
        let overdue = engine.query("write(late)").deadline(Instant::now()).holds();
        assert!(matches!(overdue, Err(Error::TimeLimit)) && engine.take_output().is_empty());
        assert_usable(&mut engine);
    });
}

/// Each goal would take minutes or hours, were its builtin neither quick nor able to stop.
#[test]
fn no_single_builtin_keeps_a_query_from_being_stopped() {
    let program = "
        copies(X, List) :- length(List, 100000), maplist(=(X), List).
        equal_integers(As, Bs) :- A is 1 << 8000000, B is A - 1 + 1, copies(A, As), copies(B, Bs).
        nest([], _, []).
        nest([X|Xs], Before, [f(Before)|Terms]) :- nest(Xs, X, Terms).
        link([_]).
        link([X, Y|Rest]) :- link([Y|Rest]), X = Y.
        chained(Xs) :- length(Xs, 100000), link(Xs).
        long_atoms(A, B) :- format(atom(A), '~1000000|a', []), format(atom(B), '~1000000|b', []).";
    let goals = [
        ("equal_integers(A, B)", "A == B"),
        ("equal_integers(A, B)", "A = B"),
        ("equal_integers(A, B)", "A =@= B"),
        ("equal_integers(A, B)", "msort([A, B, A], _)"),
        ("equal_integers(A, B)", "msort(A, _)"),
        (
            "equal_integers([A|_], B), C is A + 1",
            "is_of_type(oneof(B), C)",
        ),
        (
            "length(A, 100000), nest(A, a, B)",
            "unify_with_occurs_check(A, B)",
        ),
        ("chained(A), A = [97|_]", "atom_codes(_, A), _ =.. [f|A]"),
        ("chained(A)", "copy_term(A, B), A = B"),
        (
            "chained(A)",
            "term_variables(A, _), acyclic_term(A), sort(A, _)",
        ),
        (
            "long_atoms(A, B), copies(A-B, L)",
            "forall(member(X-Y, L), X @< Y)",
        ),
    ];
    let mut engine = loaded(Engine::builder(), program);
    let (sender, started) = mpsc::channel();
    let start = move |[]: [Term; 0]| Ok(sender.send(()).ok().map(|()| []));
    engine.define("start", start).unwrap();
    let stop = engine.interrupt_handle();
    let stopper = thread::spawn(move || {
        for () in started {
            thread::sleep(Duration::from_millis(50));
            stop.interrupt();
        }
    });
    for (setup, goal) in goals {
        let query = format!("{setup}, start, repeat, {goal}, fail");
        assert_eq!(ask(&mut engine, &query), "Interrupted", "{query}");
    }
    drop(engine);
    stopper.join().unwrap();
}

#[test]
fn an_occurs_check_that_pauses_for_the_limits_goes_on_to_the_right_answer() {
    let program = "
        nest([], _, []).
        nest([X|Xs], Before, [f(Before)|Terms]) :- nest(Xs, X, Terms).";
    let mut engine = loaded(Engine::builder(), program);
    let query = "length(_Xs, 500), nest(_Xs, First, _Terms), unify_with_occurs_check(_Xs, _Terms), \
                 First = a, ground(_Xs)";
    assert_eq!(ask(&mut engine, query), "First = a");
    let query = "length(Xs, 500), last(Xs, X), nest(Xs, X, Ts), unify_with_occurs_check(Xs, Ts)";
    assert_eq!(ask(&mut engine, query), "no");
}

#[test]
fn an_interrupt_from_another_thread_stops_any_loop() {
    each_tier(|builder| {
        let mut engine = engine(builder);
        let (sender, started) = mpsc::channel();
        let start = move |[]: [Term; 0]| Ok(sender.send(()).ok().map(|()| []));
        engine.define("start", start).unwrap();
        let stop = engine.interrupt_handle();
        let stopper = thread::spawn(move || {
            for () in started {
                thread::sleep(Duration::from_millis(10));
                stop.interrupt();
            }
        });
        for goal in ENDLESS.iter().chain(QUIET) {
            assert_eq!(
                ask(&mut engine, &format!("start, {goal}")),
                "Interrupted",
                "{goal}"
            );
        }
        assert_usable(&mut engine);
        drop(engine);
        stopper.join().unwrap();
    });
}

#[test]
fn an_interrupt_of_an_idle_engine_ends_the_next_call_unless_it_is_reset() {
    each_tier(|builder| {
        let mut engine = engine(builder);
        let stop = engine.interrupt_handle();
        stop.interrupt();
        stop.clone().interrupt();
        assert_eq!(ask(&mut engine, "true"), "Interrupted");
        assert_usable(&mut engine);
        stop.interrupt();
        assert!(matches!(
            engine.consult_str("late", "late."),
            Err(Error::Interrupted)
        ));
        stop.interrupt();
        stop.reset();
        let mut answers = engine.query("coin(_)").into_iter();
        assert!(matches!(answers.next(), Some(Ok(_))));
        stop.interrupt();
        assert!(matches!(answers.next(), Some(Err(Error::Interrupted))));
    });
}

#[test]
fn the_time_limit_is_afresh_for_each_query_and_spares_the_hosts_time() {
    const LIMIT: Duration = Duration::from_millis(500);
    let mut engine = engine(Engine::builder().time_limit(LIMIT));
    let later = Instant::now() + Duration::from_secs(3600);
    let all = engine
        .query("repeat, sleep(0.05)")
        .deadline(later)
        .into_iter();
    let items = Vec::from_iter(all.take(12));
    assert!(matches!(items.last(), Some(Err(Error::TimeLimit))));
    let dawdle = |_: &_| thread::sleep(LIMIT);
    let answers = engine.query("coin(_)").into_iter().inspect(dawdle);
    assert_eq!(answers.flatten().count(), 2);
}

#[test]
fn limits_hold_for_a_consult_and_for_the_cleanup_after_a_cut() {
    each_tier(|builder| {
        let mut engine = engine(builder.inference_limit(1000));
        for directive in [":- spin.", ":- initialization(stubborn).", ":- if(spin)."] {
            let outcome = engine.consult_str("endless", &format!("before.\n{directive}"));
            assert!(matches!(outcome, Err(Error::InferenceLimit)));
            assert_eq!(ask(&mut engine, "before"), "true");
        }
        assert!(engine.consult_str("ending", ":- count(800).").is_ok());
        assert_eq!(
            ask(&mut engine, "setup_call_cleanup(true, coin(X), spin)"),
            "X = 0"
        );
    });
}
