//! Terms on the host's side, and their way into and out of an engine.

use std::fmt::Debug;

use hornlet::{Engine, Error, FromTerm, Term, View};

use crate::{ask, assert_usable, each_tier};

fn value_of(text: &str) -> Term {
    let answer = Engine::new().query(&format!("X = ({text})")).first();
    answer.unwrap().unwrap().get("X").unwrap()
}

#[track_caller]
fn assert_is<T: Into<Term> + FromTerm + Clone + PartialEq + Debug>(value: T, text: &str) {
    assert_eq!(value_of(text).get::<T>().unwrap(), value);
    let query = format!("X == ({text})");
    assert!(
        Engine::new()
            .query(&query)
            .bind("X", value)
            .holds()
            .unwrap()
    );
}

#[track_caller]
fn refusal<T: FromTerm + Debug>(text: &str) -> String {
    match value_of(text).get::<T>() {
        Err(error @ Error::Conversion(_)) => error.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn values_go_there_and_back() {
    assert_is(-128i8, "-128");
    assert_is(i64::MIN, "-9223372036854775808");
    assert_is(u64::MAX, "18446744073709551615");
    assert_is(i128::MIN, "-170141183460469231731687303715884105728");
    assert_is(u128::MAX, "340282366920938463463374607431768211455");
    assert_is(0.1, "0.1");
    assert_is(true, "true");
    assert_is('é', "é");
    assert_is(String::from("two words"), "'two words'");
    assert_is(vec![vec![1u8], vec![]], "[[1], []]");
    assert_is(Term::compound("f", [1.5]), "f(1.5)");
}

#[test]
fn nothing_is_coerced() {
    assert_eq!(refusal::<u8>("256"), "256 is out of range for u8");
    assert_eq!(refusal::<usize>("-1"), "-1 is out of range for usize");
    assert_eq!(refusal::<i32>("1.0"), "expected integer, found 1.0");
    assert_eq!(refusal::<f64>("1"), "expected float, found 1");
    assert_eq!(refusal::<bool>("yes"), "expected boolean, found yes");
    assert_eq!(refusal::<char>("ab"), "expected character, found ab");
    assert_eq!(refusal::<char>("0'a"), "expected character, found 97");
    assert_eq!(refusal::<String>("1"), "expected atom, found 1");
    assert_eq!(refusal::<String>("\"a\""), "expected atom, found [97]");
    assert_eq!(refusal::<Vec<u8>>("[1|a]"), "expected list, found [1|a]");
    assert_eq!(refusal::<Vec<u8>>("[1, a]"), "expected integer, found a");
    assert_eq!(
        refusal::<Vec<u8>>("[1|_]"),
        "expected a value, found an unbound variable"
    );
}

#[test]
fn a_view_shows_the_outermost_layer() {
    let term = value_of("f(Y, 1, 99999999999999999999, 1.5, [], [a])");
    let View::Compound("f", arguments) = term.view() else {
        panic!("{term}");
    };
    let list = ["a".into(), "[]".into()];
    let expected = [
        View::Variable("Y"),
        View::Integer(1),
        View::BigInteger,
        View::Float(1.5),
        View::Atom("[]"),
        View::Compound(".", &list),
    ];
    assert_eq!(Vec::from_iter(arguments.iter().map(Term::view)), expected);
    assert_eq!(arguments[2].to_string(), "99999999999999999999");
    assert_eq!(Term::compound("alone", [0; 0]), "alone".into());
    assert_ne!(Term::var(), Term::var());
}

#[test]
fn a_float_that_prolog_lacks_is_an_error_when_it_reaches_the_engine() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        for float in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            let outcome = engine.query("nonvar(X)").bind("X", vec![float]).holds();
            assert!(matches!(outcome, Err(Error::Conversion(_))));
        }
        engine
            .define("nan", |[_]| Ok(Some([f64::NAN.into()])))
            .unwrap();
        assert_eq!(
            ask(&mut engine, "nan(_)"),
            "representation_error(finite_float)"
        );
    });
}

#[test]
fn a_cyclic_binding_spoils_only_itself() {
    each_tier(|builder| {
        let mut engine = builder.build().unwrap();
        let answers = Vec::from_iter(engine.query("X = f(X, _), member(Y, [1, 2])"));
        assert_eq!(answers.len(), 2);
        for (answer, number) in answers.into_iter().flatten().zip(1..) {
            assert!(matches!(answer.get::<Term>("X"), Err(Error::Conversion(_))));
            assert_eq!(answer.get::<u8>("Y").unwrap(), number);
            assert_eq!(
                answer.to_string(),
                format!("cannot display cyclic term for X, Y = {number}")
            );
        }
        assert_eq!(ask(&mut engine, "X = f(X), throw(X)"), "Exception(f(...))");
        engine.define("look", |[term]| Ok(Some([term]))).unwrap();
        assert_eq!(
            ask(&mut engine, "X = f(X), look(X)"),
            "representation_error(acyclic_term)"
        );
    });
}

#[test]
fn nothing_recurses_on_a_deep_term() {
    const DEPTH: usize = 100_000;
    let nested = |wrap: fn(Term) -> Term| (0..DEPTH).fold(Term::from(0), |inner, _| wrap(inner));
    let left = nested(|inner| Term::compound("-", [inner, 1.into()]));
    let lists = nested(|inner| [inner].into());
    let mut engine = Engine::new();
    engine
        .define("echo", |[term, _]| Ok(Some([term.clone(), term])))
        .unwrap();
    for term in [left, lists, Term::from_iter(std::iter::repeat_n(0, DEPTH))] {
        let answer = engine.query("echo(_X, Y)").bind("_X", &term).first();
        let answer = answer.unwrap().unwrap();
        assert!(answer.get::<Term>("Y").unwrap() == term);
        assert!(answer.to_string().len() > 2 * DEPTH);
        let thrown = engine.query("throw(X)").bind("X", &term).holds();
        assert!(matches!(thrown, Err(Error::Exception(ball)) if ball == term));
    }
    assert_usable(&mut engine);
}

#[test]
fn a_string_crosses_to_either_dialect() {
    use hornlet::Dialect::{Iso, Swi};
    let echo = |dialect| {
        let mut engine = Engine::builder().dialect(dialect).build().unwrap();
        let list = Term::from(vec![Term::string("é")]);
        let answer = engine
            .query("List = [_], Back = List")
            .bind("List", list)
            .first();
        answer
            .unwrap()
            .unwrap()
            .get::<Vec<Term>>("Back")
            .unwrap()
            .remove(0)
    };
    assert_eq!(echo(Swi).view(), View::String("é"));
    assert_eq!(echo(Swi).get::<String>().unwrap(), "é");
    assert_ne!(echo(Swi), Term::from("é"));
    assert_eq!(echo(Iso), Term::from(vec![233]));
}
