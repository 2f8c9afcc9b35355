//! `explain` and `why/1`.

use hornlet::{Dialect, Engine, Error, Term};

use crate::{ask, each_tier, loaded};

const PROGRAM: &str = "\
parent(ann, bob).
parent(bob, cy).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Z) :- parent(X, Y), ancestor(Y, Z).
eldest(X) :- ( parent(X, _), \\+ parent(_, X) ), memberchk(X, [ann]).
sign(N, Sign) :- ( N < 0 -> Sign = minus ; N > 0 *-> Sign = plus ; Sign = none ).
first(X) :- parent(X, _), !.
first(nobody).
size([], 0).
size([_|Rest], N) :- size(Rest, M), N is M + 1.
shapes:side(4).
shapes:(square(X) :- side(X)).";

fn drawn(engine: &mut Engine, query: &str) -> String {
    match engine.query(query).explain() {
        Ok(proof) => proof.map_or("no".into(), |proof| proof.to_string()),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_proof_shows_the_clauses_and_branches_that_were_used() {
    let cases = [
        (
            "ancestor(ann, cy)",
            "ancestor(ann,cy)  % program:4\n  parent(ann,bob)  % program:1\n  \
             ancestor(bob,cy)  % program:3\n    parent(bob,cy)  % program:2",
        ),
        (
            "eldest(_)",
            "eldest(ann)  % program:5\n  parent(ann,bob)  % program:1\n  \\+parent(_,ann)\n  \
             memberchk(ann,[ann])",
        ),
        (
            "sign(1, _)",
            "sign(1,plus)  % program:6\n  1>0\n  plus=plus",
        ),
        ("sign(0, _)", "sign(0,none)  % program:6\n  none=none"),
        ("first(X), X == nobody", "no"),
        (
            "X = true, X, var(Y)",
            "true=true,true,var(Y)\n  true=true\n  call(true)\n  var(Y)",
        ),
        (
            "shapes:square(_)",
            "shapes:square(4)  % program:12\n  side(4)  % program:11",
        ),
        ("true", "true"),
        ("X = f(X)", "the term is cyclic"),
        ("throw(up)", "uncaught exception: up"),
    ];
    each_tier(|builder| {
        let mut engine = loaded(builder, PROGRAM);
        for (query, proof) in cases {
            assert_eq!(drawn(&mut engine, query), proof);
        }
        assert_eq!(ask(&mut engine, &format!("why({})", cases[0].0)), "true");
        assert_eq!(engine.take_output(), format!("{}\n", cases[0].1));
        assert_eq!(ask(&mut engine, "why(parent(cy, _))"), "no");
    });
}

#[test]
fn a_proof_can_be_walked() {
    let mut engine = loaded(Engine::builder().allow_only(["is/2"]), PROGRAM);
    let proof = engine
        .call("size", (vec!["a"], Term::var()))
        .explain()
        .unwrap()
        .unwrap();
    assert_eq!(
        (proof.goal().to_string(), proof.place()),
        ("size([a],1)".into(), Some(("program", 10)))
    );
    let [rest, sum] = proof.children() else {
        panic!("{proof}")
    };
    assert_eq!(
        (rest.place(), rest.children().len()),
        (Some(("program", 9)), 0)
    );
    assert_eq!(
        (sum.goal().to_string(), sum.place()),
        ("1 is 0+1".into(), None)
    );
    assert!(drawn(&mut engine, "eldest(_)").contains("permission_error"));
}

#[test]
fn a_deep_proof_takes_room_for_its_length_and_obeys_the_limits() {
    const LENGTH: usize = 20_000;
    let mut engine = loaded(Engine::builder().memory_limit(64 << 20), PROGRAM);
    let query = format!("numlist(1, {LENGTH}, L), size(L, _)");
    let proof = engine.query(&query).explain().unwrap().unwrap();
    let spine = std::iter::successors(proof.children().last(), |it| it.children().first());
    assert_eq!(spine.clone().count(), LENGTH + 1);
    let text = spine.clone().nth(LENGTH - 300).unwrap().to_string();
    assert!(text.lines().all(|line| line.len() < 2000) && text.contains("[300] size([],0)"));
    assert!(
        text.lines()
            .next()
            .unwrap()
            .ends_with("|...],300)  % program:10")
    );

    let outcome = engine.query(&query).inference_limit(1000).explain();
    assert!(matches!(outcome, Err(Error::InferenceLimit)));
    let outcome = engine.query("L = [a|L], size(L, _)").explain();
    assert!(matches!(outcome, Err(Error::MemoryLimit)));
}

#[test]
fn a_proof_goes_through_modules_tables_constraints_and_single_sided_rules() {
    const SHAPES: &str = "\
:- module(shapes, [twice/1, corners/2]).
:- meta_predicate twice(0).
twice(Goal) :- Goal, Goal.
corners(Shape, N) :- sides(Shape, N).
sides(square, 4).";
    const MIXED: &str = "\
:- use_module(library(clpfd)).
:- table path/2.
path(X, Z) :- path(X, Y), edge(Y, Z).
path(X, Y) :- edge(X, Y).
edge(a, b).
edge(b, a).
loop(X) :- path(X, X), \\+ path(X, c).
small(X) :- X #< 3, X #> 0, dif(X, 1), digit(X).
digit(1).
digit(2).
kind([], Kind) => Kind = empty.
kind([X], Kind), integer(X) => Kind = number.
kind([_], Kind) => Kind = other.
same(X, X).";
    let cases = [
        (
            "corners(square, _)",
            "corners(square,4)  % shapes:4\n  sides(square,4)  % shapes:5",
        ),
        (
            "twice(digit(2))",
            "twice(digit(2))  % shapes:3\n  call(user:digit(2))\n  call(user:digit(2))",
        ),
        (
            "loop(a)",
            "loop(a)  % program:7\n  path(a,a)\n  \\+path(a,c)",
        ),
        (
            "small(_)",
            "small(2)  % program:8\n  2#<3\n  2#>0\n  dif(2,1)\n  digit(2)  % program:10",
        ),
        (
            "freeze(X, X > 1), digit(X)",
            "freeze(2,2>1),digit(2)\n  freeze(2,2>1)\n  digit(2)  % program:10",
        ),
        (
            "kind([1], _)",
            "kind([1],number)  % program:12\n  integer(1)\n  number=number",
        ),
        (
            "kind([a], _)",
            "kind([a],other)  % program:13\n  other=other",
        ),
        ("kind([1], other)", "no"),
    ];
    each_tier(|builder| {
        let mut engine = builder.dialect(Dialect::Swi).build().unwrap();
        engine.consult_str("shapes", SHAPES).unwrap();
        engine.consult_str("program", MIXED).unwrap();
        for (query, proof) in cases {
            assert_eq!(drawn(&mut engine, query), proof);
        }
        assert!(drawn(&mut engine, "kind(_, _)").contains("existence_error(matching_rule"));
        assert_eq!(ask(&mut engine, "shapes:why(sides(_, N))"), "N = 4");
        assert!(
            engine
                .take_output()
                .ends_with("sides(square,4)  % shapes:5\n")
        );
        ask(&mut engine, "set_prolog_flag(occurs_check, true)");
        assert_eq!(drawn(&mut engine, "same(X, f(X))"), "no");
        assert_eq!(drawn(&mut engine, "same(a, _)"), "same(a,a)  % program:14");
    });
}
