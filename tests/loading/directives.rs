//! Directives: when they run, and how far their effects reach.

use hornlet::Error;

use crate::Project;

#[test]
fn a_directive_runs_at_once_and_initialization_after_the_file() {
    let main = ":- initialization((later, write(4))).
        :- member(X, [1, 9]), write(X).
        :- [inner].
        :- initialization(write(3), now).
        :- initialization(write(5), after_load).
        later.";
    let mut project = Project::new(&[
        ("main.pl", main),
        ("inner.pl", ":- initialization(write(2))."),
    ]);
    project.consult_cleanly("main");
    assert_eq!(project.engine.take_output(), "12345");
}

#[test]
fn failure_is_a_warning_and_an_exception_is_an_error() {
    let text = ":- initialization(fail).\n:- initialization(missing).\n?- fail.\n:- X.\n:- initialization(true, never).\nend.";
    let mut project = Project::new(&[("a.pl", text)]);
    let expected = [
        "a.pl:3 failed_directive",
        "a.pl:4 instantiation_error",
        "a.pl:5 domain_error",
        "a.pl:1 failed_directive",
        "a.pl:2 existence_error",
    ];
    assert_eq!(project.consult("a"), expected);
    assert_eq!(project.ask("end"), "true");
}

#[test]
fn halt_ends_every_load_in_progress() {
    let inner = ":- set_prolog_flag(double_quotes, atom). :- halt(3). lost.";
    let mut project = Project::new(&[("a.pl", "kept. :- [b]. lost."), ("b.pl", inner)]);
    for _ in 0..2 {
        let path = project.path("a");
        assert!(matches!(
            project.engine.consult_file(path),
            Err(Error::Halt(3))
        ));
        assert_eq!(
            project.ask("kept, \\+ current_predicate(lost/0), X = \"a\""),
            "X = [97]"
        );
    }
}

#[test]
fn the_main_goal_is_left_to_the_host() {
    let mut project = Project::new(&[("a.pl", ":- initialization(write(run), main).")]);
    assert!(project.engine.main_goal().is_none());
    project.consult_cleanly("a");
    assert_eq!(
        project.engine.main_goal().unwrap().to_string(),
        "write(run)"
    );
    assert_eq!(project.engine.take_output(), "");
}

#[test]
fn end_of_file_ends_the_file() {
    let mut project = Project::new(&[("a.pl", "p(1).\nend_of_file.\nanything at all")]);
    project.consult_cleanly("a");
    assert_eq!(project.ask("p(X)"), "X = 1");
}

#[test]
fn double_quotes_holds_for_one_file_and_operators_for_all() {
    let mut project = Project::new(&[
        (
            "a.pl",
            r#"a("a"). :- set_prolog_flag(double_quotes, chars). :- [b]. a("a" is_in b). :- include(part)."#,
        ),
        (
            "b.pl",
            r#":- module(b, [b/1, op(700, xfx, is_in)]). b("b"). :- set_prolog_flag(double_quotes, atom). b("b")."#,
        ),
        ("part.pl", r#"part("p")."#),
    ]);
    project.consult_cleanly("a");
    assert_eq!(
        project.ask("a(X) ; b(X) ; part(X)"),
        "X = [97]; X = ([a]is_in b); X = [98]; X = b; X = [p]"
    );
    assert_eq!(project.ask(r#"X = "q""#), "X = [113]");
    assert_eq!(
        project.ask("set_prolog_flag(double_quotes, atom), [@b], b(X)"),
        "X = b; X = b"
    );
    assert_eq!(project.ask(r#"X = "q""#), "X = q");
}

#[test]
fn conditions_choose_one_branch() {
    let text = "
        :- if(fail).
            p(no). this is ( not read.
            :- write(no).
            :- if(write(no)). p(no). :- else. p(no). :- endif.
        :- elif(current_prolog_flag(dialect, hornlet)).
            p(1).
            :- if(p(2)). p(no). :- else. p(2). :- endif.
        :- elif(write(no)).
            p(no).
        :- else.
            p(no).
        :- endif.
        p(3).";
    let mut project = Project::new(&[("a.pl", text)]);
    project.consult_cleanly("a");
    assert_eq!(project.ask("p(X)"), "X = 1; X = 2; X = 3");
    assert_eq!(project.engine.take_output(), "");
}

#[test]
fn a_condition_that_throws_is_an_error_and_false() {
    let mut project =
        Project::new(&[("a.pl", ":- if(missing). p(no). :- else. p(yes). :- endif.")]);
    assert_eq!(project.consult("a"), ["a.pl:1 existence_error"]);
    assert_eq!(project.ask("p(X)"), "X = yes");
}

#[test]
fn conditions_must_be_balanced() {
    let text = ":- endif.\n:- else.\n:- if(true).\n:- else.\n:- elif(true).";
    let expected = [1, 2, 5, 3].map(|line| format!("a.pl:{line} conditional_compilation"));
    assert_eq!(Project::new(&[("a.pl", text)]).consult("a"), expected);
}
