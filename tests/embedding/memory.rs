//! The memory limit, held against what the allocator really gives out.

use allocation_counter::measure;
use hornlet::{Engine, Error, Native, Term};

use crate::{ask, assert_usable, each_tier, loaded};

const LIMIT: usize = 2 << 20;
/// Vectors double, and a collection needs room to work in.
const MOST_ALLOCATED: u64 = 5 * LIMIT as u64;

const PROGRAM: &str = "
    deep(N) :- M is N + 1, deep(M), nonvar(M).
    long(L) :- long([x|L]).
    choices :- ( choices ; true ).
    name_(N, Atom) :- format(atom(Atom), '~d~2000|', [N]).
    names(N, L) :- name_(N, Atom), M is N + 1, names(M, [Atom|L]).
    doubled(0, Leaf, Leaf) :- !.
    doubled(N, Leaf, Tree) :- M is N - 1, doubled(M, f(Leaf, Leaf), Tree).
    captures :- with_output_to(atom(_), (tab(2000), captures)).
    iterators(Term) :- keep(Term), iterators(Term).";

#[test]
fn the_limit_covers_everything_that_a_program_can_grow() {
    let goals = [
        "deep(0)",
        "long([])",
        "choices",
        "names(0, [])",
        "length(_, 100000000)",
        "numlist(1, 100, L), findall(L, repeat, _)",
        "numlist(1, 100, L), repeat, assertz(fact(L)), fail",
        "between(1, inf, N), name_(N, Name), op(200, xfy, Name), fail",
        "between(1, inf, N), name_(N, Name), nb_setval(Name, 1), fail",
        "between(1, inf, N), name_(N, Name), gensym(Name, _), fail",
        "between(1, inf, N), name_(N, Name), spy(Name/0), notrace, fail",
        "between(1, inf, N), name_(N, Name), catch(Name, error(existence_error(_, _), _), fail)",
        "findall(X, (repeat, X is 1 << 100000), _)",
        "repeat, tab(1000), fail",
        "captures",
        "doubled(60, a, Tree), write(Tree)",
        "doubled(60, a, Tree), keep(Tree)",
        "numlist(1, 1000, L), iterators(L)",
        "between(1, inf, N), atomic_list_concat([p, N], Name), \
         forall(between(1, 20, I), ( findall(I, between(1, 100, _), Is), Fact =.. [Name|Is], assertz(Fact) )), \
         functor(Goal, Name, 100), arg(1, Goal, 1), forall(between(1, 260, _), Goal), fail",
    ];
    each_tier(|builder| {
        let mut original = loaded(builder.memory_limit(LIMIT), PROGRAM);
        let keep = |row: [Term; 1]| Ok(std::iter::repeat(row).map(Ok));
        original.define_iter("keep", keep).unwrap();
        for goal in goals {
            let mut engine = original.clone();
            let caught =
                format!("catch(\\+ ({goal}), error(resource_error(memory), _), throw(caught))");
            let mut outcome = String::new();
            let used = measure(|| outcome = ask(&mut engine, &caught));
            // What is still held may leave the handler no room.
            assert!(
                matches!(&*outcome, "Exception(caught)" | "MemoryLimit"),
                "{goal}: {outcome}"
            );
            assert!(used.bytes_max < MOST_ALLOCATED, "{goal}: {used:?}");
            engine.take_output();
            assert_usable(&mut engine);
        }
    });
}

#[test]
fn a_run_of_builtins_with_no_call_between_them_is_held_to_the_limit() {
    let steps = |step: fn(usize, usize) -> String| {
        Vec::from_iter((0..400).map(|number| step(number, number + 1))).join(", ")
    };
    let program = format!(
        "copies(X0) :- {}, nonvar(X400).  sums(X0) :- {}, nonvar(X400).",
        steps(|from, to| format!("copy_term(X{from}, X{to})")),
        steps(|from, to| format!("X{to} is X{from} + 1")),
    );
    each_tier(|builder| {
        let mut engine = loaded(builder.memory_limit(LIMIT), &program);
        // Compiling takes room too, and is not what is measured here.
        assert_eq!(ask(&mut engine, "copies(a), sums(1)"), "true");
        for goal in [
            "length(_L, 10000), copies(_L)",
            "_X is 1 << 1000000, sums(_X)",
        ] {
            let used = measure(|| assert_eq!(ask(&mut engine, goal), "MemoryLimit", "{goal}"));
            assert!(used.bytes_max < 2 * MOST_ALLOCATED, "{goal}: {used:?}");
        }
    });
}

#[test]
fn what_the_parts_of_a_clause_share_is_not_copied_for_each() {
    let program = "
        use(_).
        body(0, _, true) :- !.
        body(N, Term, (use(f(N, Term)), Rest)) :- M is N - 1, body(M, Term, Rest).
        in_body(Term) :- body(500, Term, Body), assertz((rule(1) :- Body, !)), assertz(rule(2)),
            findall(X, rule(X), [1]).
        in_head(Term) :- length(Terms, 500), maplist(=(Term), Terms), Head =.. [wide, X|Terms],
            assertz((Head :- X = 1)), functor(Goal, wide, 501), Goal, arg(1, Goal, 1),
            arg(501, Goal, Last), Last == Term.
        ring(N, Ring) :- length(List, N), maplist(=(a), List), append(List, Ring, Ring).";
    each_tier(|builder| {
        let original = loaded(builder.memory_limit(LIMIT), program);
        for goal in [
            "numlist(1, 5000, _T), in_body(_T)",
            "numlist(1, 5000, _T), in_head(_T)",
            "_T is 1 << 800000, in_body(_T)",
            "_T is 1 << 800000, in_head(_T)",
            // There are nine million pairs of their cells.
            "ring(3001, _A), ring(3011, _B), _A == _B, _A = _B, compare(=, _A, _B)",
        ] {
            let mut engine = original.clone();
            let used = measure(|| assert_eq!(ask(&mut engine, goal), "true", "{goal}"));
            assert!(used.bytes_max < MOST_ALLOCATED, "{goal}: {used:?}");
        }
    });
}

#[test]
fn the_error_can_be_caught_and_the_memory_comes_back() {
    each_tier(|builder| {
        let mut engine = loaded(builder.memory_limit(LIMIT), PROGRAM);
        for goal in ["deep(0)", "names(0, [])", "findall(x, repeat, _)"] {
            let query = format!("catch({goal}, error(E, _), true), length(_L, 50000)");
            assert_eq!(ask(&mut engine, &query), "E = resource_error(memory)");
            assert_eq!(ask(&mut engine, goal), "MemoryLimit");
        }
    });
}

#[test]
fn a_full_engine_can_be_asked_and_emptied() {
    each_tier(|builder| {
        let mut engine = builder.memory_limit(LIMIT).build().unwrap();
        let fill = "between(1, inf, N), assertz(fact(N)), fail";
        for _ in 0..2 {
            assert_eq!(ask(&mut engine, fill), "MemoryLimit");
            let answer = engine.query("fact(N)").bind("N", 7).first();
            assert_eq!(answer.unwrap().unwrap().to_string(), "N = 7");
            assert_eq!(ask(&mut engine, "retractall(fact(_))"), "true");
            assert_eq!(ask(&mut engine, "length(_L, 50000)"), "true");
        }
    });
}

#[test]
fn captured_output_counts_until_it_is_taken() {
    each_tier(|builder| {
        let mut engine = builder.memory_limit(LIMIT).build().unwrap();
        let outcomes = (0..30).map(|_| ask(&mut engine, "tab(100000)"));
        assert_eq!(outcomes.last().unwrap(), "MemoryLimit");
        assert!((LIMIT / 4..=LIMIT).contains(&engine.take_output().len()));
        for _ in 0..30 {
            assert_eq!(ask(&mut engine, "tab(100000)"), "true");
            assert_eq!(engine.take_output().len(), 100_000);
        }
    });
}

#[test]
fn an_answer_counts_as_the_tree_and_text_that_it_stands_for() {
    each_tier(|builder| {
        let mut engine = loaded(builder.memory_limit(LIMIT), PROGRAM);
        for query in [
            "doubled(60, a, Tree)",
            "name_(0, Name), doubled(11, Name, Tree)",
            "length(L, 50000)",
        ] {
            assert_eq!(ask(&mut engine, query), "MemoryLimit");
            assert!(engine.query(query).holds().unwrap());
        }
        let answer = engine
            .query("length(_List, 50000), last(_List, X), X = 1")
            .first();
        let answer = answer.unwrap().unwrap();
        assert_eq!(answer.to_string(), "X = 1");
        assert!(matches!(
            answer.get::<Term>("_List"),
            Err(Error::MemoryLimit)
        ));
        let ball = ask(&mut engine, "doubled(60, a, Tree), throw(Tree)");
        assert!(ball.starts_with("Exception(f(f(") && ball.len() < 1000);
    });
}

#[test]
fn a_parameter_or_a_row_that_is_too_large_is_refused() {
    each_tier(|builder| {
        let mut engine = builder.memory_limit(LIMIT).build().unwrap();
        let tree = (0..60).fold(Term::from(0), |half, _| Term::compound("f", [&half, &half]));
        for term in [tree, "x".repeat(2 * LIMIT).into()] {
            let outcome = engine.query("nonvar(X)").bind("X", &term).holds();
            assert!(matches!(outcome, Err(Error::MemoryLimit)));
            engine
                .define("huge", move |[_]| Ok(Some([term.clone()])))
                .unwrap();
            assert_eq!(ask(&mut engine, "huge(_)"), "MemoryLimit");
        }
        for letter in ["a", "b", "c"] {
            let large = letter.repeat(LIMIT * 2 / 3);
            assert!(engine.query("atom(X)").bind("X", large).holds().unwrap());
        }
    });
}

#[test]
fn an_integer_that_is_too_large_is_refused_before_it_is_computed() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        for expression in ["7 ^ (10 ^ 12)", "1 << (1 << 40)", "2 ^ 2 ^ 2 ^ 2 ^ 2 ^ 2"] {
            assert_eq!(
                ask(&mut engine, &format!("_ is {expression}")),
                "MemoryLimit"
            );
        }
    });
}

#[test]
fn a_long_life_leaves_nothing_behind() {
    let mut engine = Engine::builder().memory_limit(LIMIT).build().unwrap();
    let padding = "x".repeat(10_000);
    let used = measure(|| {
        for round in 0..1000 {
            assert!(
                engine
                    .query(&format!("a{round}{padding}("))
                    .holds()
                    .is_err()
            );
            assert!(
                engine
                    .query(&format!("f(b{round}{padding})"))
                    .bind("X", 1)
                    .holds()
                    .is_err()
            );
        }
        for round in 0..1000 {
            assert!(
                engine
                    .query("atom(X)")
                    .bind("X", format!("c{round}{padding}"))
                    .holds()
                    .unwrap()
            );
            engine
                .consult_str("rules", &format!("rule(d{round}{padding})."))
                .unwrap();
        }
    });
    assert!(used.bytes_max < 2 * LIMIT as u64, "{used:?}");
}

#[test]
fn a_dropped_engine_gives_everything_back() {
    let live_and_die = || {
        let builder = Engine::builder().native(Native::Always);
        let mut engine = loaded(builder, "next(N, M) :- M is N + 1. next(N, N).");
        engine
            .define_iter("rows", |[]| Ok([Ok([]), Ok([])]))
            .unwrap();
        let mut copy = engine.clone();
        assert_eq!(
            ask(
                &mut copy,
                "rows, next(1, 1), assertz((p :- q)), retract((p :- _))"
            ),
            "true"
        );
    };
    // The first builds what all engines share.
    live_and_die();
    let used = measure(|| (0..3).for_each(|_| live_and_die()));
    assert_eq!(used.count_current, 0, "{used:?}");
}
