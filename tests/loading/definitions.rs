//! What loading does to the predicates that are there already.

use crate::{Project, diagnostics};

#[test]
fn an_error_loses_only_its_own_clause() {
    let text =
        "p(1).\np(2.\np(3).\nwrite(_).\n4.\nq :- 5.\n_ --> a.\n:- throw(up).\nr(Lonely).\nlast.";
    let mut project = Project::new(&[("a.pl", text)]);
    let lines = Vec::from_iter(project.consult("a").iter().map(|it| it[5..6].to_owned()));
    assert_eq!(lines.concat(), "2456789");
    assert_eq!(project.ask("last, r(_), p(X)"), "X = 1; X = 3");
}

#[test]
fn a_diagnostic_has_a_source_a_line_and_a_column() {
    let all = diagnostics(hornlet::Engine::new().consult_str("rules", "ok.\n\né(Lonely)."));
    assert_eq!(
        (all[0].source_name(), all[0].line(), all[0].column()),
        ("rules", 3, 3)
    );
    assert_eq!(all[0].source_line(), Some("é(Lonely)."));
    assert!(all[0].to_string().starts_with("rules:3:3: warning: "));
}

#[test]
fn consulting_again_replaces_and_removes() {
    let mut project = Project::new(&[(
        "a.pl",
        ":- dynamic(d/1). d(1). kept(1). gone. last(_, own).",
    )]);
    project.consult_cleanly("a");
    assert_eq!(
        project.ask("assertz(d(2)), assertz(other(1)), last([a], X)"),
        "X = own"
    );
    project.write("a.pl", ":- dynamic(d/1). d(3). kept(2).");
    assert_eq!(project.consult("./a.pl"), ["a.pl:1 discarded_clauses"]);
    assert_eq!(
        project.ask("d(D), kept(K), other(O), last([a], X)"),
        "D = 3, K = 2, O = 1, X = a"
    );
    assert_eq!(project.ask("current_predicate(gone/0)"), "");
}

#[test]
fn a_text_is_known_by_its_name() {
    let mut project = Project::new(&[]);
    for (name, text) in [("one", "p(1). q(1)."), ("two", "r(1)."), ("one", "p(2).")] {
        assert!(project.engine.consult_str(name, text).unwrap().is_empty());
    }
    assert_eq!(
        project.ask("p(P), r(R), \\+ current_predicate(q/1)"),
        "P = 2, R = 1"
    );
}

#[test]
fn a_running_goal_keeps_the_clauses_that_it_began_with() {
    let mut project = Project::new(&[("a.pl", "p(1). p(2).")]);
    project.consult_cleanly("a");
    project.write("a.pl", "p(3).");
    assert_eq!(
        project.ask("p(X), consult(@a), garbage_collect, p(Y)"),
        "X = 1, Y = 3; X = 2, Y = 3"
    );
}

#[test]
fn another_file_takes_a_predicate_over_with_a_warning() {
    let mut project = Project::new(&[("a.pl", "p(a). q(a)."), ("b.pl", "\np(b). p(c).")]);
    project.consult_cleanly("a");
    assert_eq!(project.consult("b"), ["b.pl:2 replaced_predicate"]);
    assert_eq!(project.ask("p(X), q(a)"), "X = b; X = c");
    project.write("a.pl", "q(a).");
    project.consult_cleanly("a");
    assert_eq!(project.ask("p(X)"), "X = b; X = c");
}

#[test]
fn one_file_may_declare_a_predicate_and_another_fill_it() {
    let mut project = Project::new(&[("a.pl", ":- dynamic(fact/1)."), ("b.pl", "fact(1).")]);
    for name in ["a", "b", "b"] {
        project.consult_cleanly(name);
    }
    assert_eq!(project.ask("assertz(fact(2)), fact(X)"), "X = 1; X = 2");
}

#[test]
fn each_file_keeps_its_own_clauses_of_a_multifile_predicate() {
    let mut project = Project::new(&[
        ("a.pl", ":- multifile(p/1). p(a)."),
        ("b.pl", ":- multifile(p/1). p(b)."),
    ]);
    project.consult_cleanly("a");
    project.consult_cleanly("b");
    assert_eq!(project.ask("p(X)"), "X = a; X = b");
    project.write("a.pl", ":- multifile(p/1). p(c).");
    project.consult_cleanly("a");
    assert_eq!(project.ask("p(X)"), "X = b; X = c");
}

#[test]
fn separated_clauses_are_kept_with_one_warning() {
    let text = ":- discontiguous(q/1).\np(1).\nq(1).\np(2).\nq(2).\np(3).";
    let mut project = Project::new(&[("a.pl", text)]);
    assert_eq!(project.consult("a"), ["a.pl:4 separated_clauses"]);
    assert_eq!(project.ask("p(X), q(2)"), "X = 1; X = 2; X = 3");
}

#[test]
fn a_program_replaces_what_iso_does_not_define_for_itself_only() {
    let text = "show(X) :- succ(1, X). succ(_, own). append(_, _, own). member(own, _).";
    let mut project = Project::new(&[("a.pl", text)]);
    project.consult_cleanly("a");
    assert_eq!(
        project.ask("show(X), append([[1], [2]], L)"),
        "L = [1,2], X = own"
    );
    assert_eq!(project.ask("consult([@a])"), "true");
}

#[test]
fn a_file_may_call_a_predicate_dynamic_after_its_clauses() {
    let text = "p(1). q(X) :- p(X).\n:- between(1, 2000, _), q(_), fail ; true.\n:- dynamic(p/1).";
    let mut project = Project::new(&[("a.pl", text)]);
    project.consult_cleanly("a");
    assert_eq!(project.ask("assertz(p(2)), q(X)"), "X = 1; X = 2");
    assert_eq!(project.ask("retract(p(1)), q(X)"), "X = 2");
}
