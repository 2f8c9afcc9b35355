//! `--dialect`, and the messages that point to it.

use crate::sandpit::{Sandpit, run, run_program};

#[test]
fn the_option_overrides_the_environment() {
    let sandpit = Sandpit::with(&[]);
    let ask = |variable: &str, option: &str| {
        sandpit.shell(&format!(
            "HORNLET_DIALECT={variable} hornlet {option} --query 'X = \"a\"'"
        ))
    };
    ask("swi", "").gives(0, "X = \"a\"\n");
    ask("swi", "--dialect iso").gives(0, "X = [97]\n");
    ask("", "").gives(0, "X = [97]\n");
    ask("gnu", "").gives(2, "").mentioning("HORNLET_DIALECT");
}

#[test]
fn the_directive_switches_only_before_the_first_clause() {
    let early = ":- module(m, [p/1, op(200, xfy, ~)]).\n:- expects_dialect(swi).\np(\"a\" ~ 1e3).";
    run_program(early, &["--query", "p(X), Y = \"b\""])
        .gives(0, "X = \"a\"~1000.0, Y = \"b\"\n")
        .quietly();
    run_program("p.\n:- expects_dialect(swi).", &["-g", "p"])
        .gives(2, "")
        .mentioning("before any clause");
}

#[test]
fn an_error_that_the_switch_would_cure_says_so() {
    let program = "p(1).";
    for goal in [
        "atom_length(123, _)",
        "atom_codes(\"ab\", _)",
        "atom_chars(_, \"ab\")",
        "N is 4 / 2, length(_, N)",
        "_ is 2 ^ -1",
        "_ is inf",
        "arg(_, f(a), _)",
        "clause(p(_), _)",
        "_ = 1e3",
    ] {
        run_program(program, &["-g", goal])
            .gives(2, "")
            .mentioning("`--dialect swi`");
        run_program(program, &["--dialect", "swi", "-g", goal])
            .gives(0, "")
            .quietly();
    }
    let hopeless = run(&["-g", "atom_length(f(x), _)"]);
    assert!(!hopeless.stderr.contains("--dialect"), "{hopeless:?}");
    let checked = Sandpit::with(&[("t.pl", "p :- write(\"hi\").")]).run(&["check", "t.pl"]);
    assert!(checked.stderr.contains("`--dialect swi`"), "{checked:?}");
}

#[test]
fn what_is_not_done_is_not_accepted_in_silence() {
    for directive in [
        "set_prolog_flag(prefer_rationals, true)",
        "set_prolog_flag(stack_limit, 5)",
        "det(p/0)",
    ] {
        let program = format!(":- {directive}.\np.");
        run_program(&program, &["-g", "p"])
            .gives(0, "")
            .mentioning("hornlet does not")
            .mentioning("t.pl:1");
    }
}

#[test]
fn json_tells_a_string_from_an_atom() {
    let query = "X = [a, \"a\"], Y is -inf";
    let found = run(&["--dialect", "swi", "--json", "--query", query]);
    let bindings = r#"{"X":["a",{"string":"a"}],"Y":{"float":"-inf"}}"#;
    assert!(found.stdout.contains(bindings), "{found:?}");
}

#[test]
fn a_builtin_that_only_other_systems_have_is_named_as_such() {
    for (goal, feature) in [
        ("thread_create(true, _, [])", "no threads"),
        ("get_dict(a, _, _)", "no dicts"),
        ("re_match(a, a)", "no regular expressions"),
    ] {
        run(&["-g", goal]).gives(2, "").mentioning(feature);
    }
}

#[test]
fn a_library_is_imported_under_each_of_its_names() {
    let program = ":- module(m, [p/1]).
        :- use_module(library(clp/clpfd)), use_module(library(dif)).
        :- use_module(library(record), [(record)/1, op(_, _, record)]).
        :- record point(x = 2).
        p(Y) :- default_point(P), point_x(P, X), X #= Y + 1.";
    for dialect in ["iso", "swi"] {
        run_program(program, &["--dialect", dialect, "--query", "p(Y)"])
            .gives(0, "Y = 1\n")
            .quietly();
    }
}

#[test]
fn the_answers_in_the_manual_are_true() {
    let page = include_str!("../../docs/compatibility.md");
    let (_, table) = page.split_once("|---|---|---|---|---|\n").unwrap();
    for row in table.lines().take_while(|line| line.starts_with('|')) {
        let cells = Vec::from_iter(row.split('|').map(|cell| cell.trim().trim_matches('`')));
        for (dialect, answer) in [("iso", cells[2]), ("swi", cells[3])] {
            let found = run(&["--dialect", dialect, "--query", cells[1]]);
            match answer {
                "error" => found.gives(2, ""),
                "fails" => found.gives(1, ""),
                _ => found.gives(0, &format!("X = {answer}\n")),
            };
        }
    }
}

#[test]
fn a_file_is_found_as_swi_prolog_finds_it() {
    let main = ":- consult(a), consult(dynamic/b), use_module(library(\"lists\")).";
    let sandpit = Sandpit::with(&[("main.pl", main), ("a.prolog", "a.")]);
    let command = "mkdir dynamic; echo 'b.' > dynamic/b.pl; hornlet main.pl -g 'a, b'";
    sandpit.shell(command).gives(0, "").quietly();
}

#[test]
fn the_tracer_matches_the_head_of_a_rule_and_does_not_unify_it() {
    let program = "kind(a, K) => K = letter.\nkind(_, K) => K = other.";
    let query = "leash(none), trace, kind(_X, K)";
    run_program(program, &["--dialect", "swi", "--query", query]).gives(0, "...K = other\n");
}

#[test]
fn the_goals_of_at_halt_run_once_however_the_program_ends() {
    let program = ":- at_halt(write(c)).\n:- at_halt(write(d)).
        go :- at_halt(write(b)), at_halt(write(a)).";
    run_program(program, &["-g", "go"]).gives(0, "abcd");
    run_program(program, &["-g", "go, halt(7)"]).gives(7, "abcd");
    run_program(program, &["-g", "go, throw(oops)"]).gives(2, "abcd");
    run_program(program, &["-g", "at_halt(halt(5)), go"]).gives(5, "abcd");
    (run_program(program, &["-g", "at_halt(fail), halt"]).gives(0, "cd")).mentioning("failed");
}

#[test]
fn the_switch_breaks_a_long_goal_and_shifts_overrun_columns() {
    let long = "a".repeat(70);
    let goal = format!("portray_clause((h :- f({long}, b))), format('~w~3|~w~6|.', [abcde, x])");
    run(&["-g", &goal]).gives(0, &format!("h :-\n    f({long}, b).\nabcdex."));
    run(&["--dialect", "swi", "-g", &goal])
        .gives(0, &format!("h :-\n    f({long},\n      b).\nabcdex  ."));
}

#[test]
fn an_exercise_is_tested_as_its_instructions_say() {
    let tests = "pending :- current_prolog_flag(argv, ['--all'|_]).
        :- begin_tests(one).
        test(value, condition(pending)) :- one(1).
        :- end_tests(one).";
    let sandpit = Sandpit::with(&[("one.pl", "one(1)."), ("one.plt", tests)]);
    (sandpit.shell("hornlet test one.pl -- --all")).gives(0, "...1 passed, 0 failed, 0 skipped\n");
    let command = "hornlet -f one.pl -s one.plt -g run_tests,halt -t 'halt(1)' -- --all 2>&1";
    sandpit.shell(command).gives(0, "1 passed, 0 failed\n");
}

#[test]
fn a_message_ends_with_one_line_break() {
    run(&["-g", "print_message_lines(user_output, '> ', [a, nl])"]).gives(0, "> a\n");
}

#[test]
fn only_the_debug_topics_that_are_on_can_be_listed() {
    let goal = "debug(a), debug(b), nodebug(a), list_debug_topics([active(true)])";
    let command = format!("hornlet -g '{goal}' 2>&1");
    (Sandpit::with(&[]).shell(&command)).gives(0, &format!("{:40} true\n", "% b"));
}
