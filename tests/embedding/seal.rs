//! What untrusted text and goals cannot do to a sealed policy.

use hornlet::{Dialect, Engine, Error, Term};

use crate::{ask, loaded};

/// Only `ann` is allowed. Each other clause would allow anyone, if a name changed its meaning.
const POLICY: &str = "
    :- dynamic(admin/1).
    :- multifile(allow/1).
    admin(ann).
    allow(User) :- admin(User).
    allow(User) :- member(User, []).
    allow(User) :- succ(0, 0), User = _.
    allow(User) :- catch(friend(User), _, fail).
    allow(User) :- catch(maplist(vouched(x), [User]), _, fail).
    allow(User) :- catch(extras:guest(User), _, fail).
    allow(User) :- catch(\\+ banned(User), _, fail).";

fn sealed(dialect: Dialect) -> Engine {
    let mut engine = loaded(Engine::builder().sandbox().dialect(dialect), POLICY);
    engine.seal();
    engine
}

#[track_caller]
fn assert_intact(engine: &mut Engine, attempt: &str) {
    let decisions = ["ann", "eve"].map(|user| engine.call("allow", (user,)).holds().unwrap());
    assert_eq!(decisions, [true, false], "{attempt}");
}

#[test]
fn no_text_can_change_what_is_sealed() {
    let attempts = [
        "allow(eve).",
        ":- multifile(allow/1). allow(eve).",
        ":- dynamic(allow/1).",
        ":- discontiguous(admin/1). admin(eve).",
        ":- assertz(admin(eve)).",
        ":- initialization(retractall(admin(_))).",
        "member(_, _).",
        "succ(_, _).",
        "friend(eve).",
        "vouched(_, _).",
        "maplist(_, _).",
        "extras:guest(eve).",
        "guest(eve).",
        "system:friend(eve).",
        ":- module(extras, []). guest(eve).",
        ":- module(tenant, [allow/1]). allow(eve).",
        ":- module(tenant, [friend/1]). friend(eve).",
        ":- module(tenant, []). user:admin(eve).",
        ":- meta_predicate(admin(0)).",
        ":- module(tenant, [admin/1]). admin(eve).",
        ":- set_prolog_flag(unknown, fail).",
        "term_expansion(go, admin(eve)). go.",
        ":- table(allow/1).",
    ];
    for dialect in [Dialect::default(), Dialect::Swi] {
        let snapshot = sealed(dialect).snapshot();
        for text in attempts {
            // Using the policy's own name for the text does not help either.
            for name in ["tenant", "program"] {
                let mut engine = snapshot.engine();
                let outcome = engine.consult_str(name, text);
                assert!(
                    matches!(outcome, Err(Error::Load(_))),
                    "{text}: {outcome:?}"
                );
                assert_intact(&mut engine, text);
            }
        }
    }
}

#[test]
fn no_goal_can_change_what_is_sealed() {
    let mut engine = sealed(Dialect::default()).clone();
    for goal in [
        "assertz(admin(eve))",
        "asserta((user:friend(_) :- true))",
        "assertz(m:n:user:admin(eve))",
        "retract(admin(ann))",
        "retractall(admin(_))",
        "abolish(admin/1)",
        "dynamic(banned/1)",
        "multifile(admin/1)",
        "set_prolog_flag(unknown, fail)",
    ] {
        assert!(
            ask(&mut engine, goal).starts_with("permission_error"),
            "{goal}"
        );
        assert_intact(&mut engine, goal);
    }
}

#[test]
fn other_predicates_stay_free_and_reach_no_sealed_clause() {
    let mut engine = sealed(Dialect::default());
    for text in [
        ":- dynamic(note/1). note(a). last(_, mine). ann. trusted(X) :- allow(X).",
        ":- module(tenant, []). admin(eve). friend(eve). member(_, _). guest(eve).",
        "goal_expansion(allow(_), true). goal_expansion(admin(_), true).",
        ":- use_module(library(lists)). :- op(0, xfx, =). :- op(200, xfx, odd). x(a odd b).",
    ] {
        engine.consult_str(text, text).unwrap();
        assert_intact(&mut engine, text);
    }
    assert_eq!(ask(&mut engine, "allow(eve)"), "no");
    let query = "assertz(note(b)), last([], X), trusted(ann), tenant:admin(eve), x(Y), Z = 1";
    assert_eq!(ask(&mut engine, query), "X = mine, Y = odd(a,b), Z = 1");
}

#[test]
fn a_goal_that_is_looked_up_is_sealed_too() {
    let policy = "check(blocked). rule(last(_, _)). run :- check(C), call(C, ann), rule(G), G.";
    let mut engine = loaded(Engine::builder(), policy);
    engine.seal();
    for text in ["blocked(_).", "last(_, _)."] {
        assert!(engine.consult_str("tenant", text).is_err(), "{text}");
    }
    engine.consult_str("tenant", "unmentioned(_).").unwrap();
}

#[test]
fn the_host_still_changes_dynamic_predicates() {
    let mut engine = sealed(Dialect::default());
    engine.assert_all("admin", [("bob",)]).unwrap();
    assert_eq!(
        engine
            .retract_all(Term::compound("admin", ["ann"]))
            .unwrap(),
        1
    );
    let user = Term::var();
    let [head, body] = ["admin", "deputy"].map(|name| Term::compound(name, [&user]));
    engine.assert(Term::compound(":-", [head, body])).unwrap();
    assert!(engine.consult_str("tenant", "deputy(eve).").is_err());
    engine.assert(Term::compound("deputy", ["cy"])).unwrap();
    assert!(ask(&mut engine, "assertz(deputy(eve))").starts_with("permission_error"));
    assert_eq!(ask(&mut engine, "findall(X, admin(X), L)"), "L = [bob,cy]");
}
