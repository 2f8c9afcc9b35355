//! A false alarm is a fault: `check` has nothing to say about correct programs.

use hornlet::Engine;

use crate::{in_full, in_project, programs};

fn assert_silent(engine: &Engine, files: &[std::path::PathBuf]) {
    let said: Vec<_> = engine
        .check_files(files)
        .unwrap()
        .iter()
        .map(in_full)
        .collect();
    assert!(said.is_empty(), "{}", said.join("\n\n"));
}

#[test]
fn correct_programs_raise_no_alarm() {
    let engine = Engine::new();
    for folder in [
        "prolog",
        "tests/classroom/correct",
        "tests/classroom/submissions",
    ] {
        for path in programs(folder) {
            let tests = Some(path.with_extension("plt")).filter(|tests| tests.exists());
            assert_silent(&engine, &Vec::from_iter([path].into_iter().chain(tests)));
        }
    }
}

#[test]
fn the_cross_number_solver_keeps_to_its_rules() {
    let rules = include_str!("../../prolog/hess.rules");
    let mut engine = Engine::builder()
        .rules("hess.rules", rules)
        .build()
        .unwrap();
    let program = in_project("prolog/hess.pl");
    assert_silent(&engine, std::slice::from_ref(&program));

    assert!(engine.consult_file(program).unwrap().is_empty());
    let puzzle = "crossnum_puzzle(16, [[A,B,C,D], [E,F,G,H], [A,E], [B,F], [C,G], [D,H]])";
    assert_eq!(
        engine.query(puzzle).into_iter().map(Result::unwrap).count(),
        2
    );
}

#[test]
fn checking_runs_nothing_and_changes_nothing() {
    let mut engine = Engine::builder().capture_output().build().unwrap();
    let text = ":- op(700, xfx, likes).\n:- write(ran), halt(3).\n:- initialization(halt).\nann likes tea.\n";
    assert!(engine.check_str("program", text).unwrap().is_empty());
    assert_eq!(engine.take_output(), "");
    assert!(
        !engine
            .query("current_op(_, _, likes) ; current_predicate(likes/2)")
            .holds()
            .unwrap()
    );
}

#[test]
fn checking_runs_no_hook_that_a_declaration_would_call() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("ran");
    let text = format!(
        "touch :- open({trace:?}, write, S), close(S).
         file_search_path(app, '.') :- touch.
         library_directory('.') :- touch.
         message_hook(_, _, _) :- touch.
         :- use_module(app(missing)).
         :- use_module(library(missing)).
         :- if(exists_source(app(missing))).
         :- endif."
    );
    let text = text.replace('"', "'");
    assert_eq!(Engine::new().check_str("program", &text).unwrap().len(), 2);
    assert!(!trace.exists());
    assert!(Engine::new().consult_str("program", &text).is_err() && trace.exists());
}

#[test]
fn large_and_deep_clauses_are_checked_without_harm() {
    let count = 20_000;
    let chain = |joint: &str| {
        (0..count)
            .map(|n| format!("X{} is X{n} + 1", n + 1))
            .collect::<Vec<_>>()
            .join(joint)
    };
    for text in [
        format!("p(X0, X{count}) :- {}.", chain(", ")),
        format!("p(X) :- {}X > 0.", "\\+ ".repeat(count)),
        format!("p(X) :- X = 0{}.", " ; X = 1".repeat(count)),
        format!("p(X) :- X is 1{}.", " + 1".repeat(count)),
        format!("p(G) :- G{}.", ", G".repeat(count)),
        (0..count)
            .map(|n| format!("p{n}(G) :- p{}(G).\n", n + 1))
            .collect::<String>()
            + &format!("p{count}(G) :- call(G)."),
    ] {
        assert!(
            Engine::new().check_str("large", &text).unwrap().is_empty(),
            "{}",
            &text[..40]
        );
    }
}
