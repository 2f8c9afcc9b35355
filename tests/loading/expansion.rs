//! Term and goal expansion, as `docs/expansion.md` describes them.

use hornlet::Engine;

use crate::Project;
use crate::modules::{checked, swi};

#[test]
fn the_example_of_the_manual_works_and_is_clean() {
    let text = include_str!("../../docs/expansion.md")
        .split("```")
        .nth(1)
        .unwrap();
    let mut project = Project::new(&[("a.pl", text.strip_prefix("prolog").unwrap())]);
    project.consult_cleanly("a");
    assert_eq!(project.ask("near(leeds, Town)"), "Town = york");
    assert_eq!(checked(&project, "a.pl"), [""; 0]);
}

#[test]
fn a_hook_can_make_directives_and_grammar_rules_and_see_the_end() {
    let text = "
        :- dynamic(word/1).
        term_expansion(keyword(Word), [(:- assertz(word(Word))), (token(Word) --> [Word])]).
        term_expansion(named(Variable), name(Name)) :-
            prolog_load_context(variable_names, [Name = Named]), Named == Variable.
        term_expansion(end_of_file, [count(N), end_of_file, never]) :- aggregate_all(count, word(_), N).
        keyword(if).
        keyword(else).
        named(_Here).";
    let mut project = Project::new(&[("a.pl", text)]);
    project.consult_cleanly("a");
    let goal = "phrase(token(T), [else]), count(N), name(V), \\+ current_predicate(never/0)";
    assert_eq!(project.ask(goal), "N = 2, T = else, V = '_Here'");
}

#[test]
fn goals_are_expanded_inside_goals_and_closures() {
    let text = "
        goal_expansion(twice(X, Y), Y is 2 * X).
        goal_expansion(old(X), integer(X)).
        goal_expansion(noted(X), ( X > 0, noted(X) )).
        noted(_).
        go(L, Data) :- \\+ old(a), maplist(old, [1]), maplist(twice, [1, 2], L), \\+ noted(0), Data = old(1).";
    let mut project = Project::new(&[("a.pl", text)]);
    project.consult_cleanly("a");
    assert_eq!(project.ask("go(L, Data)"), "Data = old(1), L = [2,4]");
}

#[test]
fn a_modules_hooks_are_its_own() {
    let module = ":- module(m, []). term_expansion(tag(X), tag(m(X))). tag(a).";
    let main = "term_expansion(tag(X), tag(user(X))). :- use_module(m). tag(b).";
    let mut project = swi(&[("m.pl", module), ("main.pl", main)]);
    project.consult_cleanly("main");
    assert_eq!(
        project.ask("m:tag(A), tag(B)"),
        "A = user(m(a)), B = user(b)"
    );
}

#[test]
fn errors_point_at_the_source_term_and_lose_nothing_else() {
    let text = "term_expansion(bad, (3 :- true)).
        term_expansion(loud, _) :- throw(oops).
        term_expansion(late, (late :- atom_length(_, _))).
        goal_expansion(climb(N), climb(s(N))).
        bad.
        loud.
        endless :- climb(0).
        late.
        kept(Unused) :-
            atom_length(_, _).";
    let mut project = Project::new(&[("a.pl", text)]);
    let found = project.consult("a");
    let lines = Vec::from_iter(found.iter().map(|it| it.split(' ').next().unwrap()));
    assert_eq!(lines, ["a.pl:5", "a.pl:2", "a.pl:7", "a.pl:9"], "{found:?}");
    for (goal, line) in [("late", 8), ("kept(_)", 10)] {
        project.ask(goal);
        assert_eq!(project.engine.diagnosis().unwrap().line(), line);
    }
}

#[test]
fn the_rules_bind_what_a_hook_makes() {
    let text = "term_expansion(go, (go :- msort([], _))).\ngo.";
    let mut project = Project::with(
        Engine::builder().rules("rules", "true/0"),
        &[("a.pl", text)],
    );
    assert_eq!(project.consult("a"), ["a.pl:2 permission_error"]);
}

#[test]
fn a_source_knows_where_it_is() {
    let part = "\n:- prolog_load_context(source, S), prolog_load_context(directory, D), source_location(F, L), assertz(at(S, D, F, L)).";
    let mut project = Project::new(&[
        ("a.pl", "fact.\n:- include(sub/part)."),
        ("sub/part.pl", part),
    ]);
    project.consult_cleanly("a");
    let goal = "at(_S, _D, _F, Line), source_file(_S), source_file(fact, _S), sub_atom(_F, 0, _, Rest, _D), \\+ prolog_load_context(_, _)";
    assert_eq!(project.ask(goal), "Line = 2, Rest = 8");
}

#[test]
fn a_declaration_without_its_neck_gets_a_warning() {
    let mut project = Project::new(&[("a.pl", "dynamic(seen/1).\ntable(oak).")]);
    assert_eq!(project.consult("a"), ["a.pl:1 missing_neck"]);
}
