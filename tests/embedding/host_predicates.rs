//! Predicates written in Rust.

use std::sync::Arc;

use hornlet::{Builder, Engine, Error, Term};

use crate::{Log, ask, each_tier, loaded};

fn with_predicates(builder: Builder, program: &str) -> Engine {
    let mut engine = loaded(builder, program);
    let half = |[number, _]: [Term; 2]| {
        let value = number.get::<i64>()?;
        Ok((value % 2 == 0).then(|| [number, (value / 2).into()]))
    };
    engine.define("half", half).unwrap();
    let below =
        |[end, _]: [Term; 2]| Ok((0..end.get::<i64>()?).map(move |n| Ok([end.clone(), n.into()])));
    engine.define_iter("below", below).unwrap();
    engine
}

/// `token(N)` counts for ever. The result has one more owner for each iterator that is alive.
fn define_token(engine: &mut Engine) -> impl Fn() -> usize + use<> {
    let token = Arc::new(());
    let observer = Arc::downgrade(&token);
    let rows = move |[_]: [Term; 1]| {
        let held = std::iter::repeat(token.clone());
        Ok((0..).zip(held).map(|(number, _)| Ok([number.into()])))
    };
    engine.define_iter("token", rows).unwrap();
    move || observer.strong_count() - 1
}

#[test]
fn a_row_is_unified_with_the_arguments() {
    each_tier(|builder| {
        let mut engine = with_predicates(builder, "");
        assert_eq!(ask(&mut engine, "half(8, X)"), "X = 4");
        assert_eq!(ask(&mut engine, "half(8, 5)"), "no");
        assert_eq!(ask(&mut engine, "half(7, _)"), "no");
        assert_eq!(ask(&mut engine, "maplist(half, [2, 4], L)"), "L = [1,2]");
        assert_eq!(ask(&mut engine, "below(5, 3)"), "true");
        let pairs = "findall(X-Y, (below(3, X), below(X, Y)), L)";
        assert_eq!(ask(&mut engine, pairs), "L = [1-0,2-0,2-1]");
    });
}

#[test]
fn a_row_shares_variables_with_the_arguments() {
    each_tier(|builder| {
        let mut engine = builder.collect_constantly().build().unwrap();
        let wrap = |[term, _]: [Term; 2]| Ok(Some([Term::var(), Term::compound("f", [term])]));
        engine.define("wrap", wrap).unwrap();
        let each = |[list, _]: [Term; 2]| {
            let elements = list.get::<Vec<Term>>()?;
            Ok(elements
                .into_iter()
                .map(|element| Ok([Term::var(), element])))
        };
        engine.define_iter("each", each).unwrap();
        assert_eq!(ask(&mut engine, "wrap(g(A, B, A), X)"), "X = f(g(A,B,A))");
        assert_eq!(
            ask(&mut engine, "each([A, B, C], X), X == C, X = 1"),
            "C = 1, X = 1"
        );
    });
}

#[test]
fn a_hot_loop_can_call_the_host() {
    each_tier(|builder| {
        let program = "sum(0, S, S) :- !.
            sum(N, S0, S) :- ( half(N, H) -> true ; below(2, H), H > 0, ! ), S1 is S0 + H, M is N - 1, sum(M, S1, S).";
        let mut engine = with_predicates(builder, program);
        assert_eq!(ask(&mut engine, "sum(4000, 0, S)"), "S = 2003000");
    });
}

#[test]
fn an_error_is_thrown_into_the_program() {
    each_tier(|builder| {
        let mut engine = with_predicates(builder, "");
        assert_eq!(
            ask(&mut engine, "catch(half(a, _), E, true)"),
            "E = error(type_error(integer,a),half/2)"
        );
        assert_eq!(
            ask(&mut engine, "catch(below(_, _), E, true)"),
            "E = error(instantiation_error,below/2)"
        );
        let endings: [(fn() -> _, _); 5] = [
            (|| Error::Exception("ball".into()), "E = ball"),
            (
                || Error::Usage("no".into()),
                "E = error(system_error(no),end/0)",
            ),
            (
                || Error::MemoryLimit,
                "E = error(resource_error(memory),end/0)",
            ),
            (|| Error::TimeLimit, "TimeLimit"),
            (|| Error::Halt(4), "Halt(4)"),
        ];
        for (error, outcome) in endings {
            engine.define("end", move |[]| Err(error())).unwrap();
            assert_eq!(ask(&mut engine, "catch(end, E, true)"), outcome);
            engine
                .define_iter("end", move |[]| Ok([Ok([]), Err(error())]))
                .unwrap();
            assert_eq!(ask(&mut engine, "catch((end, fail), E, true)"), outcome);
        }
    });
}

#[test]
fn an_iterator_is_dropped_as_soon_as_it_cannot_be_asked_again() {
    each_tier(|builder| {
        let mut engine = loaded(
            builder.inference_limit(1000),
            "third(N) :- token(N), N > 1, !.",
        );
        let alive = Arc::new(define_token(&mut engine));
        let count = alive.clone();
        engine
            .define("alive", move |[_]| Ok(Some([count().into()])))
            .unwrap();
        for (query, outcome) in [
            ("token(_), token(_), alive(N)", "N = 2"),
            ("token(_), once(token(_)), alive(N)", "N = 1"),
            ("third(_), alive(N)", "N = 0"),
            ("\\+ \\+ token(_), alive(N)", "N = 0"),
            ("( token(_) *-> alive(N) ; true )", "N = 1"),
            ("catch((token(_), throw(up)), up, alive(N))", "N = 0"),
            ("token(A), once(token(_)), A > 2", "A = 3"),
            ("token(_), throw(up)", "Exception(up)"),
            ("token(none)", "InferenceLimit"),
        ] {
            assert_eq!(ask(&mut engine, query), outcome, "{query}");
            assert_eq!(alive(), 0, "{query}");
        }
    });
}

#[test]
fn the_host_replaces_anything_but_a_builtin() {
    each_tier(|builder| {
        let mut engine = loaded(
            builder,
            "own(old). ask(X) :- own(X). end(X) :- last([old], X).",
        );
        assert_eq!(ask(&mut engine, "ask(X), end(Y)"), "X = old, Y = old");
        engine
            .define("own", |[_]| Ok(Some(["new".into()])))
            .unwrap();
        engine
            .define("last", |[list, _]| Ok(Some([list, "new".into()])))
            .unwrap();
        assert_eq!(ask(&mut engine, "ask(X), end(Y)"), "X = new, Y = new");
        for name in ["write", "call", "\\+", "writeln"] {
            assert!(matches!(
                engine.define(name, |[_]| Ok(None)),
                Err(Error::Usage(_))
            ));
        }
        assert!(matches!(
            engine.define(",", |[_, _]| Ok(None)),
            Err(Error::Usage(_))
        ));
        assert!(matches!(
            engine.define::<5000>("wide", |_| Ok(None)),
            Err(Error::Usage(_))
        ));
    });
}

#[test]
fn the_program_cannot_replace_or_read_the_hosts() {
    each_tier(|builder| {
        let mut engine = with_predicates(builder, "half(replaced, already).");
        for goal in [
            "assertz(half(a, b))",
            "abolish(half/2)",
            "retractall(half(_, _))",
            "clause(half(_, _), _)",
            "dynamic(half/2)",
        ] {
            assert!(
                ask(&mut engine, goal).starts_with("permission_error"),
                "{goal}"
            );
        }
        for text in [
            "half(a, b).",
            ":- dynamic(half/2).",
            ":- multifile(half/2). half(a, b).",
        ] {
            assert!(
                matches!(engine.consult_str("program", text), Err(Error::Load(_))),
                "{text}"
            );
        }
        assert_eq!(ask(&mut engine, "findall(X, half(2, X), L)"), "L = [1]");
    });
}

#[test]
fn the_tools_show_a_host_predicate_as_a_single_step() {
    each_tier(|builder| {
        let trace = Log::default();
        let mut engine = with_predicates(
            builder.error_output(trace.clone()),
            "go :- below(3, 2), half(2, 1).",
        );
        let properties = "findall(P, predicate_property(half(_, _), P), L)";
        assert_eq!(ask(&mut engine, properties), "L = [defined,foreign,static]");
        assert_eq!(
            ask(&mut engine, "current_predicate(below/N), listing(half)"),
            "N = 2"
        );
        assert_eq!(
            engine.take_output(),
            "% half/2 is defined by the host program.\n\n"
        );
        assert_eq!(ask(&mut engine, "trace, go, notrace"), "true");
        let trace = trace.take();
        let ports = Vec::from_iter(trace.lines().filter_map(|line| line.rsplit("  ").next()));
        let expected = [
            "Call: go",
            "Call: below(3,2)",
            "Exit: below(3,2)",
            "Call: half(2,1)",
            "Exit: half(2,1)",
            "Exit: go",
        ];
        assert_eq!(ports, expected);
    });
}

#[test]
fn an_error_points_at_the_goal_that_called_the_host() {
    let mut engine = with_predicates(Engine::builder(), "go :-\n    half(a, X),\n    write(X).");
    assert_eq!(ask(&mut engine, "go"), "type_error(integer,a)");
    let diagnosis = engine.diagnosis().unwrap();
    assert_eq!((diagnosis.line(), diagnosis.predicate()), (2, Some("go/0")));
}
