//! Modules, as `docs/modules.md` describes them.

use hornlet::{Dialect, Engine};

use crate::Project;

const STACK: &str = "
    :- module(stack, [put/3, take/3, op(700, xfx, on)]).
    :- op(200, xf, deep).
    put(X, Stack, [X|Stack]) :- fits(X).
    take(X, [X|Stack], Stack).
    fits(_).";

const QUEUE: &str = "
    :- module(queue, [put/3, take/3]).
    put(X, Queue, Longer) :- append(Queue, [X], Longer).
    take(X, [X|Queue], Queue).";

const STORE: &str = "
    :- module(store, [items/1]).
    :- dynamic item/1.
    items(Items) :- findall(Item, item(Item), Items).
    broken :- missing.";

pub fn swi(files: &[(&str, &str)]) -> Project {
    Project::with(Engine::builder().dialect(Dialect::Swi), files)
}

/// Each warning of the checker as `line: message`.
pub fn checked(project: &Project, name: &str) -> Vec<String> {
    let found = project.engine.check_files([project.path(name)]).unwrap();
    Vec::from_iter(
        found
            .iter()
            .map(|it| format!("{}: {}", it.line(), it.message())),
    )
}

fn error(project: &mut Project, goal: &str) -> String {
    project.ask(&format!("catch(({goal}), error(E, _), true)"))
}

#[test]
fn the_example_of_the_manual_works_in_both_dialects() {
    let mut blocks = include_str!("../../docs/modules.md")
        .split("```")
        .skip(1)
        .step_by(2);
    let mut next = || blocks.next().unwrap().strip_prefix("prolog").unwrap();
    let files = [("counter.pl", next()), ("main.pl", next())];
    for mut project in [Project::new(&files), swi(&files)] {
        project.consult_cleanly("main");
        assert_eq!(project.ask("short_words(N)"), "N = 2");
    }
}

#[test]
fn names_and_operators_are_private_in_the_swi_dialect() {
    let mut project = swi(&[("stack.pl", STACK), ("store.pl", STORE)]);
    project.consult_cleanly("stack");
    project.consult_cleanly("store");
    assert_eq!(project.ask("put(a on b, [], S)"), "S = [a on b]");
    assert_eq!(
        error(&mut project, "fits(a)"),
        "E = existence_error(procedure,fits/1)"
    );
    assert_eq!(
        error(&mut project, "store:broken"),
        "E = existence_error(procedure,store:missing/0)"
    );
    assert_eq!(project.ask("stack:fits(a)"), "true");
    assert_eq!(project.ask("current_op(_, _, deep)"), "");
    assert_eq!(project.ask("current_op(P, _, stack:deep)"), "P = 200");
    assert_eq!(
        project.ask("assertz(item(mine)), assertz(store:item(its)), items(L)"),
        "L = [its]"
    );
}

#[test]
fn nothing_is_private_in_the_default_dialect() {
    let main = ":- use_module(stack, []). :- use_module(store). item(written).";
    let mut project = Project::new(&[("stack.pl", STACK), ("store.pl", STORE), ("main.pl", main)]);
    project.consult_cleanly("main");
    assert_eq!(
        project.ask("fits(a), put(a, [], S), current_op(200, xf, deep)"),
        "S = [a]"
    );
    assert_eq!(
        project.ask("assertz(item(a)), assertz(item(b)), retract(item(a)), items(L)"),
        "L = [written,b]"
    );
    assert_eq!(project.ask("assertz((item(X) :- fits(X))), clause(item(c), Body), retract((item(_Y) :- fits(_Y))), X = c"), "Body = fits(c), X = c");
    assert_eq!(project.ask("current_predicate(fits/N)"), "N = 1");
    assert_eq!(
        error(&mut project, "broken"),
        "E = existence_error(procedure,missing/0)"
    );
}

#[test]
fn a_program_without_modules_keeps_its_meaning() {
    let text = "
        :- meta_predicate(show(0)).
        show(Goal) :- functor(Goal, foo, 0).
        export(mine).
        Name : Value :- Name = size, Value = 3.";
    let mut project = Project::new(&[("a.pl", text)]);
    project.consult_cleanly("a");
    assert_eq!(
        project.ask("show(foo), export(X), size:N, call(size:M)"),
        "M = 3, N = 3, X = mine"
    );
}

#[test]
fn modules_that_are_made_by_asserting_stay_apart() {
    let mut project = Project::new(&[]);
    let goal = "assertz(a:cell(1)), retractall(b:cell(_)), assertz(cell(2)), a:cell(A), cell(U), \\+ b:cell(_)";
    assert_eq!(project.ask(goal), "A = 1, U = 2");
}

#[test]
fn imports_can_be_chosen_renamed_and_passed_on() {
    let both = "
        :- module(both, []).
        :- reexport(stack, [put/3 as push]).
        :- reexport(queue, except([put/3 as join, take/3])).
        :- reexport(library(lists), [last/2 as final]).";
    let mut project = swi(&[("stack.pl", STACK), ("queue.pl", QUEUE), ("both.pl", both)]);
    project.consult_cleanly("both");
    assert_eq!(
        project.ask("foldl(push, [a, b], [], _S), join(c, _S, Q), final(Q, X)"),
        "Q = [b,a,c], X = c"
    );
    assert_eq!(
        project.ask("current_predicate(take/3) ; current_op(_, _, on)"),
        ""
    );
    assert_eq!(
        project.ask("predicate_property(push(_, _, _), imported_from(M))"),
        "M = stack"
    );
}

#[test]
fn collisions_are_reported_at_the_import() {
    let main = ":- use_module(stack).\n:- use_module(queue, [put/3]).\ntake(mine, _, _).";
    let files = [("stack.pl", STACK), ("queue.pl", QUEUE), ("main.pl", main)];
    for (mut project, winner) in [
        (swi(&files), "S = [b,a]"),
        (Project::new(&files), "S = [a,b]"),
    ] {
        assert_eq!(
            project.consult("main"),
            ["main.pl:2 import_clash", "main.pl:3 overridden_import"]
        );
        assert_eq!(project.ask("put(b, [a], S), take(mine, _, _)"), winner);
    }
    let mut project = swi(&[
        ("a.pl", ":- module(m, [absent/0])."),
        ("b.pl", ":- module(m, [])."),
    ]);
    assert_eq!(project.consult("a"), ["a.pl:1 undefined_export"]);
    assert_eq!(project.consult("b"), ["b.pl:1 permission_error"]);
    assert_eq!(
        error(&mut project, "absent"),
        "E = existence_error(procedure,absent/0)"
    );
}

#[test]
fn loading_a_module_again_reaches_its_importers_and_not_a_clone() {
    let client = ":- module(client, [hot/1]). :- use_module(data). hot(X) :- ( between(1, 3000, _), one(_), fail ; one(X) ).";
    let mut project = swi(&[
        ("data.pl", ":- module(data, [one/1]). one(old)."),
        ("client.pl", client),
    ]);
    project.consult_cleanly("client");
    assert_eq!(project.ask("hot(X)"), "X = old");
    let mut clone = project.engine.clone();
    project.write(
        "data.pl",
        ":- module(data, [one/1, two/1]). one(newer). two(2).",
    );
    assert_eq!(
        project.ask("make, hot(X), client:two(Y), \\+ current_predicate(two/1)"),
        "X = newer, Y = 2"
    );
    assert!(clone.query("hot(old)").holds().unwrap());
}

#[test]
fn a_transparent_predicate_works_in_its_callers_module() {
    let tools = "
        :- module(tools, [note/1, whose/1]).
        :- module_transparent note/1, whose/1.
        note(Fact) :- ( is_new(Fact) -> assertz(Fact) ; true ).
        whose(Module) :- context_module(Module).
        is_new(_).";
    let client =
        ":- module(client, [go/1]). :- use_module(tools). go(M) :- note(seen), seen, whose(M).";
    let mut project = swi(&[("tools.pl", tools), ("client.pl", client)]);
    project.consult_cleanly("client");
    assert_eq!(
        project.ask("go(M), tools:whose(N), \\+ current_predicate(tools:seen/0)"),
        "M = client, N = tools"
    );
}

#[test]
fn files_are_found_through_aliases() {
    let mut project = swi(&[("lib/deep/stack.pl", STACK), ("lib/queue.pl", QUEUE)]);
    let paths =
        "assertz(file_search_path(library, @lib)), assertz(file_search_path(mine, library(deep)))";
    assert_eq!(project.ask(paths), "true");
    assert_eq!(
        project
            .ask("use_module(mine(stack)), use_module(library(queue), []), queue:take(X, [a], _)"),
        "X = a"
    );
    assert_eq!(
        project.ask("autoload(library(absent), [gone/1]), \\+ exists_source(mine(absent))"),
        "true"
    );
    assert_eq!(
        error(&mut project, "consult(mine(absent))"),
        "E = existence_error(source_sink,mine(absent))"
    );
}

#[test]
fn the_checker_and_errors_say_why_a_name_is_out_of_sight() {
    let main = ":- use_module(stack, [take/3 as pop]).\na :- fits(1).\nb :- put(_, _, _).\nc :- stack:fits(1), pop(_, _, _).";
    let mut project = swi(&[("stack.pl", STACK), ("main.pl", main)]);
    let expected = [
        "2: `fits/1` is private to the module `stack`",
        "3: `put/3` has not been imported",
    ];
    assert_eq!(checked(&project, "main.pl"), expected);
    project.consult_cleanly("main");
    project.ask("a");
    let diagnosis = project.engine.diagnosis().unwrap();
    assert_eq!(
        format!("{}: {}", diagnosis.line(), diagnosis.message()),
        expected[0]
    );
}

#[test]
fn listing_shows_the_module() {
    let mut project = swi(&[("stack.pl", STACK)]);
    project.consult_cleanly("stack");
    let listed = project.ask("with_output_to(atom(A), listing(fits/1))");
    assert!(listed.starts_with("A = 'stack:fits("), "{listed}");
}

#[test]
fn a_module_is_no_way_round_a_policy() {
    let renaming = ":- module(m, [go/0]). :- use_module(library(lists), [msort/2 as order]). go :- order([], _).";
    let private = ":- module(n, [go/0]). go :- lists:msort([], _). msort(_, _).";
    for text in [renaming, private] {
        let mut project = Project::with(
            Engine::builder().rules("rules", "true/0"),
            &[("a.pl", text)],
        );
        // An import is refused as it loads, and a call when it is made.
        let loaded = project.consult("a");
        let answer = project.ask("go");
        assert!(
            answer.contains("forbidden")
                || loaded == ["a.pl:1 permission_error"] && answer.contains("existence_error"),
            "{text}: {loaded:?}, {answer}"
        );
    }
    let mut project = Project::with(Engine::builder().sandbox(), &[]);
    for goal in [
        "m:halt",
        "system:consult(a)",
        "use_module(library(lists), [as(halt/0, stop)]), stop",
    ] {
        assert!(
            error(&mut project, goal).starts_with("E = permission_error"),
            "{goal}"
        );
    }
    assert!(error(&mut project, "system:cut_to(0)").starts_with("E = existence_error"));
    let renamed = "use_module(library(lists), [as(cut_to/1, chop)]), chop(0)";
    assert!(error(&mut project, renamed).starts_with("E = existence_error"));
}
