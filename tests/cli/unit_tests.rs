//! `hornlet test`, and `run_tests/0`.

use crate::sandpit::{Run, Sandpit, run_program};

fn unit(clauses: &str) -> String {
    format!(":- begin_tests(u).\n{clauses}\n:- end_tests(u).\n")
}

fn test(program: &str, options: &[&str]) -> Run {
    Sandpit::with(&[("t.plt", program)]).run(&[&["test", "t.plt"], options].concat())
}

#[test]
fn every_option_can_pass() {
    let tests = unit(
        "test(plain) :- true.
        test(true, true(X == 1)) :- X = 1.
        test(bare, X =:= 1) :- X = 1.0.
        test(several, [X == 1, true(atom(Y))]) :- X = 1, Y = a.
        test(all, all(X == [b, a])) :- member(X, [b, a]).
        test(set, set(X == [b, a])) :- member(X, [a, b, a]).
        test(fail, fail) :- fail.
        test(throws, throws(oops(_))) :- throw(oops(1)).
        test(error, error(type_error(_, _))) :- atom_length(f(x), _).
        test(nondet, nondet) :- member(_, [a, b]).
        test(forall, [forall(member(X-Y, [1-2, 2-3])), Z == Y]) :- Z is X + 1.
        test(fixture, [setup(assertz(seen(1))), cleanup(retractall(seen(_)))]) :- seen(1).
        test(cleaned, fail) :- seen(_).
        test(condition, condition(X = 1)) :- X == 1.
        test(cut) :- member(_, [a, b]), !.",
    );
    let run = test(&tests, &[]).gives(0, "...\n15 passed, 0 failed, 0 skipped\n");
    assert!(!run.stdout.contains("choice point"), "{run:?}");
    run.quietly();
    run_program(&tests, &["-g", "run_tests"]).gives(0, "15 passed, 0 failed\n");
}

#[test]
fn a_failure_shows_expected_and_actual() {
    for (clause, expected, actual) in [
        ("test(t) :- fail.", "success", "failure"),
        ("test(t, X == a) :- X = 'B'.", "a", "'B'"),
        ("test(t, X > 2) :- X = 1.", "a value > 2", "1"),
        ("test(t, X == 1) :- X = 1, fail.", "1", "failure"),
        (
            "test(t, true(atom(X))) :- X = 1.",
            "atom(1) holds",
            "it does not",
        ),
        ("test(t, fail).", "failure", "success"),
        (
            "test(t, all(X == [1, 2])) :- member(X, [2, 1]).",
            "[1,2]",
            "[2,1]",
        ),
        (
            "test(t, set(X == [1])) :- member(X, [2, 1]).",
            "[1]",
            "[1,2]",
        ),
        ("test(t, throws(a)).", "the exception a", "success"),
        (
            "test(t, throws(f(1))) :- throw(f(_)).",
            "the exception f(1)",
            "the exception f(A)",
        ),
        (
            "test(t, forall(member(X, [1, a]))) :- integer(X).",
            "success, for member(a,[1,a])",
            "failure",
        ),
        (
            "test(t, setup(fail)).",
            "the setup fail succeeds",
            "it fails",
        ),
    ] {
        let report = format!(
            "FAILED  u:t (t.pl...:2)\n    expected: {expected}\n    actual:   {actual}\n..."
        );
        test(&unit(clause), &[]).gives(1, &report);
        run_program(&unit(clause), &["-g", "run_tests"]).gives(1, &report);
    }
}

#[test]
fn skipped_tests_and_choice_points_are_remarked_on() {
    let tests = unit(
        "test(a, blocked(later)) :- fail.\ntest(b, condition(fail)).\ntest(c) :- member(_, [1, 2]).",
    );
    let report = "skipped u:a (later)\nskipped u:b (the condition fail does not hold)\n\
        ok      u:c (left a choice point)\n\n1 passed, 0 failed, 2 skipped\n";
    test(&tests, &[]).gives(0, report);
}

#[test]
fn a_test_that_loops_halts_or_throws_loses_no_other() {
    for (body, status, actual) in [
        ("repeat, fail", 3, "inference limit"),
        ("halt", 1, "halted with status 0"),
        ("_ is foo", 2, "type_error(evaluable,foo/0)"),
    ] {
        let tests = unit(&format!("test(a) :- {body}.\ntest(b)."));
        let report =
            format!("FAILED  u:a ...{actual}...\nok      u:b\n\n1 passed, 1 failed, 0 skipped\n");
        test(&tests, &["--max-inferences", "10000"]).gives(status, &report);
    }
}

#[test]
fn each_test_has_its_own_time() {
    let tests = unit("test(a) :- repeat, fail.\ntest(b).");
    test(&tests, &["--timeout", "2s"]).gives(3, "FAILED ...time limit...\nok      u:b\n...");
}

#[test]
fn an_unexpected_error_has_a_place_and_is_cleaned_up_after() {
    test(&unit("test(a) :-\n    absent."), &[])
        .gives(2, "FAILED...")
        .mentioning("t.plt:3:5");
    test(&unit("test(a, cleanup(write(tidy))) :- throw(oops)."), &[]).gives(2, "tidy\nFAILED...");
    test(&unit("test(a, nonsense)."), &[]).gives(2, "FAILED...test_option,nonsense...");
}

#[test]
fn a_unit_is_set_up_once_around_the_tests_that_run() {
    let tests = ":- begin_tests(u, [setup(write(up)), cleanup(write(down))]).
        test(a) :- write(a).\ntest(b) :- write(b).\ntest(c) :- write(c).\n:- end_tests(u).
        :- begin_tests(v, [blocked(later)]).\ntest(a) :- fail.\n:- end_tests(v).";
    let report = "upa\nok      u:a\nb\nok      u:b\ncdown\nok      u:c\nskipped v:a (later)\n...";
    test(tests, &[]).gives(0, report);
    run_program(tests, &["-g", "run_tests(u:b)"]).gives(0, "upbdown...1 passed, 0 failed\n");
}

#[test]
fn tests_are_apart_from_the_program_and_from_other_files() {
    let own = format!(
        "test(own).\n{}",
        unit("test(a) :- findall(X, test(X), [own]).\ntest(a) :- helper.\nhelper.\ntest(c, true).")
    );
    let other = ":- use_module(library(plunit)).\n:- begin_tests(v).\ntest(a).\n:- end_tests(v).";
    let sandpit = Sandpit::with(&[("a.pl", &own), ("b.pl", other)]);
    sandpit
        .run(&["test", "a", "b", "--sandbox"])
        .gives(0, "...4 passed, 0 failed, 0 skipped\n")
        .quietly();
    sandpit
        .run(&["a", "b.pl", "-g", "[a], run_tests"])
        .gives(0, "4 passed, 0 failed\n")
        .quietly();
    sandpit.run(&["b", "-g", "listing"]).gives(0, "");
}

#[test]
fn nothing_passes_unless_tests_have_run() {
    test("p(1).", &[]).gives(1, "").mentioning("no tests");
    test(&unit("test(a).\ntest(b) :- (."), &[])
        .gives(2, "")
        .mentioning("t.plt:3");
    test(&(unit("test(a).") + ":- halt."), &[])
        .gives(2, "")
        .mentioning("halted");
    let cheat = unit("test(a) :- fail.") + "test_outcome(_, passed(det)).";
    test(&cheat, &[]).gives(2, "").mentioning("test_outcome/2");
    test(":- end_tests(u).", &[]).gives(2, "");
}

#[test]
fn the_rest_of_plunits_vocabulary_is_understood() {
    let tests = unit(
        r#"test(each, all(X =:= [1, 2])) :- member(X, [1.0, 2.0]).
        test(ball, exception(oops)) :- throw(oops).
        test(cyclic, sto(rational_trees)) :- X = f(X).
        test(checked, [occurs_check(true), fail]) :- X = f(X).
        test(slow, [timeout(0.01), throws(time_limit_exceeded)]) :- repeat, fail.
        test("in words", [points(2), hidden])."#,
    );
    let tests = format!(":- set_test_options([silent(true)]).\n{tests}");
    test(&tests, &[])
        .gives(0, "...u:in words\n\n6 passed, 0 failed, 0 skipped\n")
        .quietly();
}

#[test]
fn a_units_condition_is_asked_once_and_its_cleanup_sees_its_setup() {
    let tests = ":- dynamic(ready/0).
        :- begin_tests(u, [condition(\\+ ready), setup((assertz(ready), X = up)), cleanup(write(X))]).
        test(right).\ntest(wrong) :- fail.\n:- end_tests(u).";
    test(tests, &[]).gives(
        1,
        "ok      u:right\nup\nFAILED...1 passed, 1 failed, 0 skipped\n",
    );
    run_program(tests, &["-g", "run_tests"]).gives(1, "...up\n1 passed, 1 failed\n");
}

#[test]
fn no_test_is_lost_in_silence() {
    test(&unit("test(a, forall(fail))."), &[]).gives(0, "skipped u:a (fail has no solution)\n...");
    test(&(unit("test(a).") + "test(b) :- fail."), &[]).mentioning("will not be run");
    test(&unit("test(a, [fail, X == 1]) :- X = 2, fail."), &[]).mentioning("conflicts");
    let sandpit = Sandpit::with(&[
        ("t.pl", "p."),
        ("t.plt", &unit("test(a).\ntest(b, [nondett]).")),
    ]);
    sandpit
        .run(&["check", "t.plt"])
        .gives(1, "")
        .mentioning("t.plt:3");
    let run = |goal| sandpit.run(&["t.pl", "-g", "load_test_files([])", "-g", goal]);
    run("run_tests(u:[a])").gives(0, "1 passed, 0 failed\n");
    run("run_tests([u:a, misspelt])").gives(2, "");
}

#[test]
fn a_name_that_the_library_has_too_is_warned_of_unless_it_is_graded() {
    let graded =
        ":- begin_tests(u, [graded([last/2])]).\ntest(a) :- last([1, 2], _).\n:- end_tests(u).";
    let plain = unit("test(a) :- last([1, 2], _).");
    let sandpit = Sandpit::with(&[
        ("own.pl", "last([X|_], X)."),
        ("plain.plt", &plain),
        ("graded.plt", graded),
    ]);
    sandpit
        .run(&["test", "own.pl", "plain.plt"])
        .gives(0, "ok...")
        .mentioning("graded([last/2])");
    sandpit
        .run(&["test", "own.pl", "graded.plt"])
        .gives(0, "ok...")
        .quietly();
    sandpit
        .run(&["test", "graded.plt"])
        .gives(2, "FAILED...existence_error...");
}

#[test]
fn a_huge_value_is_cut_short() {
    let run = test(&unit("test(a, X == []) :- numlist(1, 20000, X)."), &[]);
    assert!(run.gives(1, "...[1,2,3,4...").stdout.len() < 2000);
}

#[test]
fn neither_an_ending_nor_halt_hides_a_broken_rule() {
    let program = "go :- G = length([], _), catch(G, _, true), halt(7).";
    let sandpit = Sandpit::with(&[
        ("r", "forbid: length/2"),
        ("a.pl", program),
        ("a.plt", program),
    ]);
    sandpit
        .run(&["a.pl", "--rules", "r", "-g", "go"])
        .gives(2, "")
        .mentioning("length/2");
    sandpit
        .run(&["a.plt", "--rules", "r", "-g", "go"])
        .gives(2, "")
        .mentioning("has no tests");
}
