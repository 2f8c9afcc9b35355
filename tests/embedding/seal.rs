//! What untrusted text and goals cannot do to a sealed policy.

use hornlet::{Dialect, Engine, Error, Term};

use crate::{Log, ask, loaded};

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

/// Each policy allows nobody, unless the text after it gets its way.
#[test]
fn nothing_that_a_sealed_clause_reaches_through_the_library_can_be_changed() {
    for (policy, text) in [
        (
            "allow :- format(atom(yes), '~p', [no]).",
            "portray(_) :- write(yes).",
        ),
        (
            "allow :- message_to_string(no, S), atom_string(yes, S).",
            "prolog:message(no) --> [yes].",
        ),
        (
            "allow :- print_message(silent, no), fail.",
            "message_hook(_, _, _) :- throw(up).",
        ),
        ("allow :- expand_term(no, yes).", "term_expansion(no, yes)."),
        (
            "allow :- put_attr(X, guard, 1), X = 2. attr_unify_hook(N, N).",
            "guard:attr_unify_hook(_, _).",
        ),
        ("allow :- recorded(door, open).", ":- recordz(door, open)."),
        (
            "allow :- clause(door(open), true).",
            ":- dynamic(door/1). door(open).",
        ),
        (
            "allow :- check(C), call(C, a, []). check(lists:member).",
            "lists:member(_, _).",
        ),
        (
            "allow :- Goal = (X #< 0), call(Goal), X = -1.",
            ":- use_module(library(clpfd), []).",
        ),
        (
            "allow :- catch(clause(secret, _), _, fail). secret.",
            ":- public(secret/0).",
        ),
        (
            "allow :- \\+ X = f(X).",
            ":- set_prolog_flag(occurs_check, true).",
        ),
    ] {
        let dialect = if text.contains("portray") {
            Dialect::Swi
        } else {
            Dialect::default()
        };
        let mut open = loaded(Engine::builder().dialect(dialect), policy);
        let mut engine = open.clone();
        engine.seal();
        let outcome = engine.consult_str("tenant", text);
        assert!(
            matches!(outcome, Err(Error::Load(_))),
            "{text}: {outcome:?}"
        );
        assert_eq!(ask(&mut engine, "allow"), "no", "{text}");
        // Without the seal it does.
        open.consult_str("tenant", text).unwrap();
        assert_ne!(ask(&mut open, "allow"), "no", "{text}");
    }
}

#[test]
fn a_sealed_engine_keeps_its_dialect_and_its_main_goal() {
    let mut engine = loaded(Engine::builder(), ":- initialization(true, main).");
    engine.seal();
    assert!(
        engine
            .consult_str("tenant", ":- expects_dialect(swi).")
            .is_err()
    );
    engine
        .consult_str("tenant", ":- initialization(fail, main).")
        .unwrap();
    assert_eq!(engine.main_goal(), Some("true".into()));
}

#[test]
fn what_a_sealed_clause_reads_is_put_back_with_the_tables_that_saw_it() {
    for (policy, change) in [
        (
            ":- nb_setval(door, shut). allow :- nb_getval(door, open).",
            "nb_setval(door, open)",
        ),
        (
            ":- nb_setval(door, d(shut)). allow :- nb_getval(door, d(open)).",
            "nb_getval(door, D), nb_setarg(1, D, open)",
        ),
        ("allow :- nb_current(door, _).", "nb_setval(door, open)"),
        ("allow :- flag(door, 1, 1).", "flag(door, _, 1)"),
        ("allow :- g_read(door, 1).", "g_assign(door, 1)"),
        ("allow :- term_to_atom(f(a), 'f a').", "op(200, fy, f)"),
    ] {
        let mut engine = loaded(Engine::builder(), &format!(":- table(allow/0). {policy}"));
        engine.seal();
        let attempt = format!("{change}, abolish_all_tables, allow");
        assert!(engine.query(&attempt).holds().unwrap(), "{change}");
        assert!(
            !engine.query("catch(allow, _, fail)").holds().unwrap(),
            "{change}"
        );
        let warnings = engine.consult_str("tenant", &format!(":- {attempt}."));
        assert!(warnings.unwrap().is_empty(), "{change}");
        assert!(
            !engine.query("catch(allow, _, fail)").holds().unwrap(),
            "{change}"
        );
    }
    let mut engine = sealed(Dialect::default());
    ask(&mut engine, "nb_setval(unrelated, 1)");
    assert_eq!(ask(&mut engine, "nb_getval(unrelated, X)"), "X = 1");
}

#[test]
fn no_query_leaves_a_sealed_engine_tracing() {
    let log = Log::default();
    let mut engine = loaded(Engine::builder().error_output(log.clone()), "hello.");
    engine.seal();
    ask(&mut engine, "trace, hello");
    assert!(log.take().contains("Call: hello"));
    ask(&mut engine, "hello");
    assert_eq!(log.take(), "");
}
