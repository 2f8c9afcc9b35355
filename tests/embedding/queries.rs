//! Asking, answering, and the errors that end a query.

use std::io::{self, Write};

use hornlet::{Engine, Error, Term};

use crate::{Log, ask, assert_usable, each_tier, loaded};

const NOISY: &str = "number_(N) :- between(1, inf, N), write(N).
    guarded(N) :- setup_call_cleanup(true, number_(N), write(cleaned)).";

#[test]
fn answers_are_found_when_they_are_asked_for() {
    each_tier(|builder| {
        let mut engine = loaded(builder, NOISY);
        drop(engine.query("number_(N)"));
        drop(engine.query("number_(N)").into_iter());
        assert_eq!(engine.take_output(), "");
        assert_eq!(engine.query("number_(N)").into_iter().take(3).count(), 3);
        assert_eq!(engine.take_output(), "123");
        assert_eq!(engine.take_output(), "");
    });
}

#[test]
fn dropping_the_answers_cuts_the_query() {
    each_tier(|builder| {
        let mut engine = loaded(builder, NOISY);
        assert!(
            engine
                .query("guarded(N)")
                .into_iter()
                .nth(1)
                .unwrap()
                .is_ok()
        );
        assert!(engine.query("guarded(N)").holds().unwrap());
        assert_eq!(engine.take_output(), "12cleaned1cleaned");
    });
}

#[test]
fn leaked_answers_are_cut_by_whatever_comes_next() {
    each_tier(|builder| {
        let mut engine = loaded(builder, NOISY);
        let leak = |engine: &mut Engine| {
            let mut answers = engine
                .query("nb_setval(kept, f(x)), guarded(N)")
                .into_iter();
            assert!(answers.next().unwrap().is_ok());
            std::mem::forget(answers);
        };
        leak(&mut engine);
        assert_eq!(ask(&mut engine.clone(), "nb_getval(kept, X)"), "X = f(x)");
        assert_usable(&mut engine);
        leak(&mut engine);
        engine.consult_str("more", "more.").unwrap();
        leak(&mut engine);
        engine.define("native", |[]| Ok(Some([]))).unwrap();
        assert_eq!(engine.take_output(), "1cleaned".repeat(3));
        assert_eq!(ask(&mut engine, "more, native"), "true");
        leak(&mut engine);
    });
}

#[test]
fn an_error_is_the_last_item() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        let items = Vec::from_iter(engine.query("member(X, [1, 0, 2]), Y is 1 // X"));
        assert!(matches!(items[..], [Ok(_), Err(Error::Exception(_))]));
        let items = Vec::from_iter(engine.query("member(X, ]"));
        assert!(matches!(items[..], [Err(Error::Syntax(_))]));
        let items = Vec::from_iter(engine.query("X = 1").bind("Y", 1));
        assert!(matches!(&items[..], [Err(Error::Usage(message))] if message.contains("`Y`")));
        assert_usable(&mut engine);
    });
}

#[test]
fn a_query_is_one_term() {
    let mut engine = Engine::new();
    assert_eq!(ask(&mut engine, "X = 1. % and a comment"), "X = 1");
    for (text, is_incomplete) in [
        ("", true),
        ("f(a,", true),
        ("f(a))", false),
        ("true. halt.", false),
    ] {
        let Err(Error::Syntax(diagnostic)) = engine.query(text).holds() else {
            panic!("{text} was read");
        };
        assert_eq!(diagnostic.is_incomplete(), is_incomplete, "{text}");
        assert_eq!((diagnostic.source_name(), diagnostic.line()), ("query", 1));
    }
}

#[test]
fn parameters_are_terms_and_never_text() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        for text in ["x). halt. %", "X", "_", "1", "", "'", "a\0b\n", "日本"] {
            let answer = engine.query("atom(X), Y = X").bind("X", text).first();
            assert_eq!(answer.unwrap().unwrap().get::<String>("Y").unwrap(), text);
        }
        assert!(
            engine
                .query("X == 2")
                .bind("X", 1)
                .bind("X", 2)
                .holds()
                .unwrap()
        );
        let shared = Term::var();
        let same = engine.query("X == Y").bind("X", &shared).bind("Y", &shared);
        assert!(same.holds().unwrap());
        let apart = engine
            .query("X \\== Y")
            .bind("X", Term::var())
            .bind("Y", Term::var());
        assert!(apart.holds().unwrap());
    });
}

#[test]
fn an_answer_outlives_its_engine_and_keeps_its_operators() {
    each_tier(|builder| {
        let mut engine = loaded(builder, ":- op(700, xfx, likes).");
        let answer = engine
            .query("X = (a likes B), _Y = 1")
            .first()
            .unwrap()
            .unwrap();
        assert_eq!(ask(&mut engine, "op(0, xfx, likes)"), "true");
        drop(engine);
        assert_eq!(answer.to_string(), "X = (a likes B)");
        assert_eq!(answer.get::<u8>("_Y").unwrap(), 1);
        assert!(matches!(answer.get::<Term>("Z"), Err(Error::Usage(_))));
    });
}

#[test]
fn the_last_clause_leaves_nothing_to_try() {
    each_tier(|builder| {
        let mut engine = loaded(builder, "p(1). p(2). r(1). r(2) :- fail.");
        let mut more_after_each = |query| {
            let mut answers = engine.query(query).into_iter();
            Vec::from_iter(std::iter::from_fn(|| {
                answers.next().map(|_| answers.may_have_more())
            }))
        };
        assert_eq!(more_after_each("p(X)"), [true, false]);
        assert_eq!(more_after_each("p(1)"), [false]);
        assert_eq!(more_after_each("r(X)"), [true]);
    });
}

#[test]
fn errors_leave_the_engine_usable_and_undo_no_assert() {
    each_tier(|builder| {
        let mut engine = builder.inference_limit(10_000).build().unwrap();
        let endings = [
            ("throw(ball)", "Exception(ball)"),
            ("unknown", "existence_error(procedure,unknown/0)"),
            ("halt", "Halt(0)"),
            ("catch(halt(3), _, true)", "Halt(3)"),
            ("repeat, fail", "InferenceLimit"),
            ("with_output_to(atom(_), (write(lost), halt))", "Halt(0)"),
            ("findall(_, halt, _)", "Halt(0)"),
        ];
        for (goal, outcome) in endings {
            assert_eq!(
                ask(&mut engine, &format!("assertz(seen(1)), {goal}")),
                outcome
            );
            assert_eq!(ask(&mut engine, "retract(seen(X)), write(X)"), "X = 1");
            assert_eq!(engine.take_output(), "1");
        }
    });
}

#[test]
fn a_diagnosis_belongs_to_the_latest_query() {
    each_tier(|builder| {
        let mut engine = loaded(
            builder,
            "outer :- inner(a), true.\ninner(X) :-\n    _ is X + 1.",
        );
        assert_eq!(ask(&mut engine, "outer"), "type_error(evaluable,a/0)");
        let diagnosis = engine.diagnosis().unwrap();
        assert_eq!(
            (diagnosis.line(), diagnosis.predicate()),
            (3, Some("inner/1"))
        );
        assert_usable(&mut engine);
        assert!(engine.diagnosis().is_none());
    });
}

#[test]
fn the_hosts_streams_are_flushed_when_a_call_returns() {
    each_tier(|builder| {
        let (output, errors) = (Log::default(), Log::default());
        let builder = builder.input(&b"first. second."[..]).arguments(["-v"]);
        let mut engine = builder
            .output(output.clone())
            .error_output(errors.clone())
            .build()
            .unwrap();
        let query = "read(X), write(X), write(user_error, oops), current_prolog_flag(argv, A)";
        assert_eq!(ask(&mut engine, query), "A = ['-v'], X = first");
        assert_eq!((&*output.take(), &*errors.take()), ("first", "oops"));
        assert_eq!(ask(&mut engine, "read(X), write(X), halt"), "Halt(0)");
        assert_eq!((&*output.take(), &*engine.take_output()), ("second", ""));
    });
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    struct Broken(io::ErrorKind);
    impl Write for Broken {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(self.0.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    each_tier(|builder| {
        for (kind, query) in [
            (io::ErrorKind::StorageFull, "write(short)"),
            (
                io::ErrorKind::BrokenPipe,
                "repeat, catch(write(long), _, true), fail",
            ),
        ] {
            let mut engine = builder.clone().output(Broken(kind)).build().unwrap();
            let outcome = engine.query(query).holds();
            assert!(matches!(outcome, Err(Error::Io(error)) if error.kind() == kind));
            assert_usable(&mut engine);
        }
    });
}
