//! An assignment's rules: what they allow, and the ways round them that a student might try.

use std::sync::{Arc, Mutex};

use hornlet::{Engine, Error, Native, Report, Severity};

const CONTROL: &str = "true/0 fail/0 !/0 ,/2 ;/2 ->/2 call/1 catch/3 throw/1 is/2 </2 >/2";

/// Loads the program and runs `go`. Returns whether that succeeded, and every refusal.
fn refusals(also_allowed: &str, program: &str, native: Native) -> (bool, Vec<String>) {
    let said = Arc::new(Mutex::new(Vec::new()));
    let heard = said.clone();
    let builder = Engine::builder()
        .native(native)
        .capture_output()
        .error_output(std::io::sink())
        .on_report(move |report| {
            if let Report::Diagnostic(diagnostic) = report
                && diagnostic.severity() == Severity::Error
            {
                heard.lock().unwrap().push(diagnostic.message().to_owned());
            }
        });
    let mut engine = builder
        .rules("rules", format!("{CONTROL} {also_allowed}"))
        .build()
        .unwrap();
    let succeeded = engine.consult_str("answer", program).is_ok()
        && engine.query("go").holds().unwrap_or(false);
    let mut said = said.lock().unwrap().clone();
    said.extend(
        engine
            .diagnosis()
            .map(|diagnosis| diagnosis.message().to_owned()),
    );
    (succeeded, said)
}

/// What else the rules allow, the program, and the predicate that it must not get away with.
/// If none is named, the program only ever reaches its own, and fails.
#[rustfmt::skip]
const CHEATS: &[(&str, &str, &str)] = &[
    ("", "go :- lists:member(_, [1]).", "(:)/2"),
    ("", "go :- fail, var(_).", "var/1"),
    ("", "go :- ( true *-> true ; fail ).", "(*->)/2"),
    ("", "go :- run(( true *-> true )). run(G) :- G.", "(*->)/2"),
    ("", "go :- goal(G), catch(G, _, true). goal(var(_)).", "var/1"),
    ("", "go :- goal(G), catch(throw(G), Ball, Ball). goal(_ = 1).", "(=)/2"),
    ("", "go :- goal(G), call(( true, G )). goal(length(_, 0)).", "length/2"),
    ("", "go :- goal(G), G. goal(call(same, X, X)). same(X, X).", "call/3"),
    ("", "go :- goal(G), G. goal(op(200, xfx, a)).", "op/3"),
    ("", "go :- goal(G), catch(G, _, true). goal(halt).", "halt/0"),
    ("", "go :- same(_, 1, [], _). same(X, Y) --> { X = Y }.", "(=)/2"),
    ("", "go :- other([a], _). other --> \\+ [b].", "(\\+)/1"),
    ("", "go :- any(remainder(_), [], _). any(Body) --> Body.", "phrase/3"),
    ("", "go :- digits(_, \"1\", _).", "digits/3"),
    ("", ":- initialization(nl). go.", "nl/0"),
    ("", "goal(nl). :- goal(G), catch(G, _, true). go.", "nl/0"),
    ("", "goal(nl). run :- goal(G), G. :- initialization(run). go.", "nl/0"),
    ("", ":- if(atom(a)). go. :- endif.", "atom/1"),
    ("", ":- assertz(go).", "assertz/1"),
    ("", ":- discontiguous(member/2). go :- member(_, [1]).", ""),
    ("call/2", "go :- name(N), call(N, _). name(var).", "var/1"),
    ("=../2", "go :- G =.. [atom, a], G.", "atom/1"),
    ("findall/3", "go :- goal(G), findall(x, G, _). goal(atom(a)).", "atom/1"),
    ("bagof/3", "go :- goal(G), bagof(x, G, _). goal(atom(a)).", "atom/1"),
    ("maplist/2", "go :- name(N), maplist(N, [a]). name(atom).", "atom/1"),
    ("assertz/1", "go :- goal(G), assertz((p :- G)), p. goal(_ = 1).", "(=)/2"),
    ("assertz/1", "go :- goal(G), assertz((p :- catch(G, _, true))), p. goal(var(_)).", "var/1"),
    ("assertz/1", "go :- name(N), catch(N, _, true), assertz(flush). name(flush).", "flush/0"),
    ("phrase/2", "go :- body(B), phrase(B, []). body({var(_)}).", "var/1"),
    ("call_cleanup/2", "go :- goal(G), call_cleanup(( true ; true ), G). goal(var(_)).", "var/1"),
    ("phrase/2", "go :- body(B), phrase(B, []). body({_ = 1}).", "(=)/2"),
    ("phrase/2", "go :- goal(G), phrase(( [], {G} ), []). goal(_ = 1).", "(=)/2"),
    ("phrase/3", "go :- name(N), phrase(N, [], _). name(=).", "(=)/2"),
    ("", "user:user:(go :- X = 1, X > 0).", "(=)/2"),
    ("", "goal(var(_)). :- if(( goal(G), G )). go. :- endif.", "var/1"),
    ("", ":- use_module(library(clpfd)). go :- label([]).", "label/1"),
    ("", ":- module(m, [go/0]). :- module_transparent(go/0). go :- goal(G), G. goal(var(_)).", "var/1"),
    ("trace/0", "go :- trace, run. run :- goal(G), G. goal(var(_)).", "var/1"),
    ("freeze/2", "go :- hide(X), one(X). hide(X) :- goal(G), freeze(X, G). one(1). goal(var(_)).", "var/1"),
    ("when/2", "go :- hide(X), one(X). hide(X) :- goal(G), when(nonvar(X), G). one(1). goal(var(_)).", "var/1"),
    ("", ":- expects_dialect(swi). go => _ = 1.", "(=)/2"),
    ("", ":- expects_dialect(swi). :- dynamic(go/0). go => goal(G), G. goal(var(_)).", "var/1"),
    ("abolish/1", ":- dynamic(last/2). go :- abolish(last/2), last([1], _).", ""),
];

/// These show only as the program is loaded or run, so `check` cannot see them.
#[rustfmt::skip]
const LATE_CHEATS: &[(&str, &str, &str)] = &[
    ("", ":- use_module(library(lists), [as(last/2, final)]). go.", "last/2"),
    ("", "term_expansion(here, (go :- _ = 1)). here.", "(=)/2"),
    ("why/1 =../2", "go :- G =.. [=, _, 1], why(G).", "(=)/2"),
    ("call_with_depth_limit/3 =../2", "go :- G =.. [=, _, 1], call_with_depth_limit(G, 9, _).", "(=)/2"),
    ("", "goal_expansion(free, var(_)). go :- free.", "var/1"),
    ("", ":- table(p(lattice(append/3))). p([a]). p([b]). go :- p(_).", "append/3"),
];

#[test]
fn no_way_round_the_rules_goes_unreported() {
    let mut unreported = Vec::new();
    for (allowed, program, culprit) in CHEATS.iter().chain(LATE_CHEATS) {
        for native in [Native::Off, Native::Always] {
            let (succeeded, said) = refusals(allowed, program, native);
            let is_stopped = match &said[..] {
                [] => culprit.is_empty() && !succeeded,
                [said] => said.contains(&format!("`{culprit}`")),
                _ => false,
            };
            unreported.extend((!is_stopped).then_some((program, said)));
        }
    }
    assert!(unreported.is_empty(), "{unreported:#?}");
}

#[rustfmt::skip]
const HONEST: &[(&str, &str)] = &[
    ("", "go :- member(X, [1, 2]), X > 1. member(X, [X|_]). member(X, [_|Xs]) :- member(X, Xs)."),
    ("", "go :- forall(var(_), atom(a)). forall(var(_), atom(_))."),
    ("", "go :- not(1 > 2). not(G) :- G, !, fail. not(_)."),
    ("", "go :- greeting([hi, you], []). greeting --> [hi], !, ( [me] | [you] ), { 1 < 2 }."),
    ("", ":- dynamic(seen/1). :- op(700, xfx, ~>). :- use_module(library(lists)). :- initialization(go). go."),
    ("", "go :- all([1 < 2, true]). all([]). all([G|Gs]) :- G, all(Gs)."),
    ("", "go :- if(1 < 2, true, fail). if(C, T, E) :- ( C -> T ; E )."),
    ("sum_list/2 maplist/2", "go :- sum_list([1, 2], 3), maplist(<(0), [1])."),
    ("assertz/1", "go :- assertz(edges(a, b)), edges(a, b)."),
    ("setof/3", "go :- setof(X, Y^pair(X, Y), [1]). pair(1, 2)."),
    ("phrase/2", "go :- phrase(( [a], [] ), [a])."),
    ("label/1 ins/2", ":- use_module(library(clpfd)). go :- [X] ins 1..2, label([X])."),
    ("trace/0", "go :- trace, greeting([hi], []). greeting --> [hi]."),
    ("\\+/1 forall/2", "go :- \\+ fail, forall(true, true)."),
];

#[test]
fn what_keeps_to_the_rules_runs_and_checks_clean() {
    for (allowed, program) in HONEST {
        for native in [Native::Off, Native::Always] {
            assert_eq!(
                refusals(allowed, program, native),
                (true, vec![]),
                "{program}"
            );
        }
        let engine = Engine::builder()
            .rules("rules", format!("{CONTROL} {allowed}"))
            .build()
            .unwrap();
        assert_eq!(
            format!("{:?}", engine.check_str("answer", program).unwrap()),
            "[]",
            "{program}"
        );
    }
}

#[test]
fn check_finds_or_doubts_every_way_round() {
    let overlooked = CHEATS.iter().filter(|(allowed, program, culprit)| {
        let engine = Engine::builder()
            .rules("rules", format!("{CONTROL} {allowed}"))
            .build()
            .unwrap();
        !culprit.is_empty() && engine.check_str("answer", program).unwrap().is_empty()
    });
    assert_eq!(overlooked.collect::<Vec<_>>(), [&("", "", ""); 0]);
}

#[test]
fn a_query_is_free_of_the_rules() {
    let mut engine = Engine::builder().rules("rules", "").build().unwrap();
    engine.consult_str("answer", "small(1). small(2).").unwrap();
    let query = "findall(X, small(X), Xs), maplist(integer, Xs), \\+ Xs = [], G = length(Xs, 2), G";
    assert!(engine.query(query).holds().unwrap());
}

#[test]
fn a_rules_file_may_be_spelt_in_several_ways() {
    let text = "\u{feff}% Allowed:\r\n(=)/2, '\\\\+'/1,\tdigits//1 ','/2 \\==/2. % and no more\r\n";
    let engine = Engine::builder().rules("rules", text).build().unwrap();
    let program = "p(X) :- X = 1, \\+ digits(_, [], _), X \\== 2.";
    assert!(engine.check_str("answer", program).unwrap().is_empty());
}

#[test]
fn a_mistake_in_a_rules_file_is_shown_where_it_is() {
    for (text, place, words) in [
        ("is/2\n  member", (2, 3), "member/2"),
        ("is/2 membr/2", (1, 6), "member/2"),
        ("append/4", (1, 1), "append/3"),
        ("is/two", (1, 1), "name/arity"),
        ("is/2 forbid: length/2", (1, 6), "first word"),
    ] {
        let Err(Error::Load(found)) = Engine::builder().rules("rules", text).build() else {
            panic!("{text} was accepted");
        };
        assert_eq!((found[0].line(), found[0].column()), place);
        assert!(
            crate::in_full(&found[0]).contains(words),
            "{}",
            crate::in_full(&found[0])
        );
    }
}

#[test]
fn the_hosts_tests_are_free_of_the_rules_but_a_programs_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let tests = folder.path().join("small.plt");
    std::fs::write(&tests, ":- atom(a).\nsize(N) :- G = length([a], N), G.\n").unwrap();
    let engine = Engine::builder().rules("rules", "").build().unwrap();
    assert!(engine.check_files([&tests]).unwrap().is_empty());

    let mut teacher = engine.clone();
    teacher.consult_file(&tests).unwrap();
    assert!(teacher.query("size(1)").holds().unwrap());

    let program = folder.path().join("answer.pl");
    std::fs::write(&program, ":- ensure_loaded('small.plt').").unwrap();
    assert!(matches!(
        engine.clone().consult_file(program),
        Err(Error::Load(_))
    ));
}

#[test]
fn a_file_may_list_what_is_forbidden() {
    let builder = Engine::builder().rules("rules", "% Write these.\nforbid: length/2\nlast/2");
    let mut engine = builder.build().unwrap();
    engine
        .consult_str("honest", "p(X) :- nth1(1, [a], X), !. run(G) :- G.")
        .unwrap();
    assert!(engine.query("p(a), run(atom(a))").holds().unwrap());
    assert!(engine.query("run(last([a], _))").holds().is_err());
    assert!(engine.query("run(last([a], _))").explain().is_err());
    assert!(engine.query("run(atom(a))").explain().unwrap().is_some());
    assert!(
        engine
            .query("call_with_depth_limit(run(last([a], _)), 9, _)")
            .holds()
            .is_err()
    );
    assert!(
        engine
            .consult_str("lazy", "q(N) :- length([], N).")
            .is_err()
    );
}

#[test]
fn a_declaration_can_be_forbidden() {
    for (program, is_allowed) in [
        (":- dynamic(p/1). :- discontiguous(q/1).", true),
        (":- table p/1. p(1).", false),
        (":- G =.. [table, p/1], call(G). p(1).", false),
        (":- initialization(table(p/1)). p(1).", false),
        (":- op(700, xfx, is_a).", false),
        (":- use_module(library(clpfd)).", false),
    ] {
        let mut engine = Engine::builder()
            .rules("rules", "forbid: table/1 op/3 use_module/1")
            .build()
            .unwrap();
        let loaded = engine.consult_str("answer", program);
        assert_eq!(loaded.is_ok(), is_allowed, "{program}");
    }
}

#[test]
fn a_woken_goal_belongs_to_whoever_left_it() {
    let mut engine = Engine::builder()
        .rules("rules", "forbid: length/2")
        .build()
        .unwrap();
    let program = "one(1). size(X, N) :- G = length([a], N), freeze(X, G).";
    engine.consult_str("answer", program).unwrap();
    assert!(
        engine
            .query("freeze(X, length([a], 1)), one(X)")
            .holds()
            .unwrap()
    );
    assert!(engine.query("size(X, _), X = 1").holds().is_err());
}

#[test]
fn the_program_cannot_have_the_tests_break_the_rules_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let tests = folder.path().join("hw.plt");
    let helpers = "size(L, N) :- count(L, N). count(L, N) :- length(L, N). run(G) :- call(G).
        edge(a, b). linked(X, Y) :- edge(X, Y). short(L) :- length(L, 1). check :- apply_to(short).";
    std::fs::write(&tests, helpers).unwrap();
    for (program, query, is_allowed) in [
        ("go :- size([a], _).", "go", false),
        ("go :- run(true).", "go", false),
        (
            "go :- atom_concat(si, ze, P), call(P, [a], _).",
            "go",
            false,
        ),
        ("go :- G = size([a], _), assertz((p :- G)), p.", "go", false),
        ("go :- linked(a, _).", "go", true),
        ("apply_to(P) :- call(P, [a]).", "check", true),
    ] {
        let mut engine = Engine::builder()
            .rules("rules", "forbid: length/2")
            .build()
            .unwrap();
        engine.consult_str("answer", program).unwrap();
        let holds = engine
            .consult_file(&tests)
            .and_then(|_| engine.query(query).holds());
        assert_eq!(holds.ok(), is_allowed.then_some(true), "{program}");
    }
}

#[test]
fn the_rules_bind_a_scripts_main_goal() {
    let mut engine = Engine::builder()
        .rules("rules", "forbid: length/2")
        .build()
        .unwrap();
    engine
        .consult_str("answer", ":- G = length([], _), nb_setval('$main', G).")
        .unwrap();
    assert!(engine.main_query().unwrap().holds().is_err());
    assert!(engine.query("length([], 0)").holds().unwrap());
}

#[test]
fn a_program_cannot_forge_a_test() {
    let forged = "'$test'(key, 'total.plt':3:1, total, easy, []).";
    assert!(matches!(
        Engine::new().consult_str("answer", forged),
        Err(Error::Load(_))
    ));
}

#[test]
fn a_scripts_main_goal_cannot_hide_a_goal() {
    let program = "goal(nl). :- initialization(( goal(G), G ), main). go.";
    let (succeeded, said) = refusals("", program, Native::Off);
    assert!(!succeeded && said[0].contains("main goal"), "{said:?}");
}

/// `assertz/1` runs without leaving native code, where the frames cannot be walked.
#[test]
fn a_builtin_that_hot_code_calls_is_refused_as_in_the_interpreter() {
    let program = "
        ok(N) :- N > 0.
        p(N, C) :- ( ok(N) ; assertz(C) ).
        loop(0, C) :- !, p(0, C).
        loop(N, C) :- p(N, C), !, M is N - 1, loop(M, C).
        go :- loop(5000, (foo :- a *-> b)).";
    let interpreted = refusals("assertz/1", program, Native::Off);
    assert!(interpreted.1[0].contains("(*->)/2"), "{interpreted:?}");
    for native in [Native::Auto, Native::Always] {
        assert_eq!(refusals("assertz/1", program, native), interpreted);
    }
}
