//! What is said of an error while a program runs: the goal, its callers, the cause and the fix.

use hornlet::{Diagnostic, Engine, Error, Native};

use crate::in_full;

const PROGRAM: &str = "\
parent(ann, bob).
ratio(A, B, R) :- R is A / B.
report(A, B) :- ratio(A, B, R), write(R).
main :- report(1, 0), nl.
deep(N) :- M is N + 1, deep(M), nl.
twice(0) :- ratio(1, 1, _), ratio(1, 1, _).
twice(N) :- ratio(1, 1, _), ratio(1, N, _), ratio(1, 1, _).
size([], 0).
size([_|Rest], N) :- size(Rest, M), N is M + 1.
grow(List) :- size(List, _), grow([x|List]).
";

fn diagnosis(query: &str, native: Native) -> Diagnostic {
    let mut engine = Engine::builder()
        .native(native)
        .memory_limit(4 << 20)
        .inference_limit(300_000)
        .error_output(std::io::sink())
        .capture_output()
        .build()
        .unwrap();
    engine.consult_str("program", PROGRAM).unwrap();
    assert!(engine.query(query).holds().is_err(), "{query}");
    engine.diagnosis().unwrap().clone()
}

fn place(diagnostic: &Diagnostic) -> (&str, usize, usize) {
    (
        diagnostic.source_name(),
        diagnostic.line(),
        diagnostic.column(),
    )
}

#[test]
fn an_error_shows_its_goal_and_the_callers() {
    for native in [Native::Off, Native::Always] {
        let found = diagnosis("main", native);
        assert_eq!((place(&found), found.end()), (("program", 2, 19), (2, 29)));
        assert_eq!(found.predicate(), Some("ratio/3"));
        let callers: Vec<_> = found.notes().iter().map(place).collect();
        assert_eq!(callers, [("program", 3, 17), ("program", 4, 9)]);
    }
}

#[test]
fn runaway_recursion_is_named_once() {
    for native in [Native::Off, Native::Always] {
        let found = diagnosis("deep(0)", native);
        assert_eq!(place(&found), ("program", 5, 24));
        assert!(
            found.message().contains("`deep/1`") && found.notes().is_empty(),
            "{}",
            in_full(&found)
        );
    }
}

/// A query with `§` before the goal that is to blame, and words from the message.
#[rustfmt::skip]
const QUERIES: &[(&str, &str)] = &[
    ("X = 1, §parnet(X, Y)", "did you mean `parent/2`?"),
    ("true, §parent(ann)", "there is `parent/2`"),
    ("findall(X, §parnt(X, _), Xs)", "did you mean `parent/2`?"),
    ("§parent(X, Y) :- true", "[user]."),
    ("§likes(ann, tea)", "[user]."),
    ("§1 + 2", "X is Expression"),
    ("§quit", "halt."),
    ("X is 1, §Z is Y + X", "`Y` is still unbound"),
    ("X is 1, §Y is X / 0", "division by zero"),
    ("X is 1, §Y is two * X", "`two` is an atom"),
    ("§X is length([a])", "`length/2` is a predicate"),
    ("nl, §atom_length(_, _)", "unbound"),
    ("atom_length(a, _), §atom_length(f(x), _)", "f(x)"),
    ("nl, §length(_, a)", "an integer"),
    ("nl, §assertz(parent(bob, cy))", ":- dynamic(parent/2)"),
    ("nl, §throw(oops)", "nothing caught it"),
    ("nl, §format(\"~w and ~w\", [a])", "format"),
    ("nl, §consult(nowhere)", "nowhere"),
];

#[test]
fn the_goal_to_blame_is_found_inside_a_query() {
    for (marked, words) in QUERIES {
        let found = diagnosis(&marked.replace('§', ""), Native::Auto);
        let said = in_full(&found);
        assert_eq!(
            place(&found),
            ("query", 1, marked.find('§').unwrap() + 1),
            "{marked}: {said}"
        );
        assert!(said.contains(words), "{marked}: {said}");
    }
}

#[test]
fn the_goal_to_blame_is_found_inside_a_directive() {
    for text in [
        "small(1).\n:- small(X),\n   smal(X).",
        "small(1).\n:- initialization((small(X),\n   smal(X))).",
    ] {
        let Err(Error::Load(found)) = Engine::new().consult_str("program", text) else {
            panic!("{text} loaded");
        };
        assert_eq!((found.len(), place(&found[0])), (1, ("program", 3, 4)));
        assert_eq!(found[0].help(), Some("did you mean `small/1`?"));
    }
}

#[test]
fn a_directive_above_its_clauses_is_told_to_wait() {
    let (mut engine, text) = (Engine::new(), ":- greet.\ngreet :- nl.\n");
    let checked = engine.check_str("program", text).unwrap();
    let Err(Error::Load(loaded)) = engine.consult_str("program", text) else {
        panic!("it loaded");
    };
    assert!(loaded[0].help().unwrap().contains("initialization"));
    assert_eq!(
        (place(&checked[0]), checked[0].help()),
        (place(&loaded[0]), loaded[0].help())
    );
}

#[test]
fn an_error_in_a_unit_test_is_explained_like_any_other() {
    let mut engine = Engine::new();
    let text = ":- begin_tests(unit).\ntest(early) :- X is Y + 1, Y = X.\n:- end_tests(unit).\n";
    engine.consult_str("tests", text).unwrap();
    assert!(
        engine
            .query("current_test(_, _, Place), test_outcome(Place, _)")
            .holds()
            .is_err()
    );
    let found = engine.diagnosis().unwrap();
    assert_eq!(
        (place(found), found.predicate()),
        (("tests", 2, 16), Some("test/2"))
    );
    assert!(found.message().contains("`Y` is still unbound"));
}

#[test]
fn the_tracer_keeps_the_place_of_an_error() {
    let places = |found: &Diagnostic| {
        let all = [found].into_iter().chain(found.notes());
        Vec::from_iter(all.map(|it| (it.line(), it.column())))
    };
    let (plain, traced) = (
        diagnosis("main", Native::Off),
        diagnosis("trace, main", Native::Off),
    );
    assert_eq!(
        (places(&traced), traced.help()),
        (places(&plain), plain.help())
    );
    assert_eq!(
        places(&diagnosis("trace, twice(a)", Native::Off)),
        [(2, 19), (7, 29)]
    );
}

#[test]
fn a_limit_names_the_loop_around_a_helper() {
    let found = diagnosis("grow([])", Native::Off);
    assert!(found.message().contains("`grow/1`"), "{}", in_full(&found));
}

#[test]
fn an_error_in_a_directive_names_the_directive() {
    let text = "half(N, H) :- H is N / 2.\n:- half(4, _).\n:- half(_, _).\n";
    let Err(Error::Load(found)) = Engine::new().consult_str("program", text) else {
        panic!("it loaded");
    };
    assert_eq!(
        (found[0].line(), found[0].notes().last().unwrap().line()),
        (1, 3)
    );
}

#[test]
fn a_missing_predicate_points_at_the_syntax_error_that_lost_it() {
    let mut engine = Engine::new();
    assert!(
        engine
            .consult_str("program", "a(1).\nb(X) :- a(X) a(X).\n")
            .is_err()
    );
    assert!(engine.query("b(_)").holds().is_err());
    let found = engine.diagnosis().unwrap();
    assert_eq!(
        (found.notes()[0].kind(), found.notes()[0].line()),
        ("syntax_error", 2)
    );
}

#[test]
fn a_script_without_main_is_blamed_at_its_directive() {
    let mut engine = Engine::new();
    engine
        .consult_str("script", "a.\n:- initialization(main, main).")
        .unwrap();
    assert!(engine.main_query().unwrap().holds().is_err());
    let found = engine.diagnosis().unwrap();
    assert_eq!(
        (place(found), found.message()),
        (("script", 2, 19), "the predicate `main/0` is not defined")
    );
}
