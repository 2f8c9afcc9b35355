//! Goals, queries and scripts: their output, their limits and their exit statuses.

use std::process::Stdio;

use crate::sandpit::{Run, Sandpit, run, run_program};

const FACTS: &str = "p(1). p(2). p(3).";
const LOOP: &str = "loop :- loop.";

#[test]
fn goals_run_in_turn_up_to_the_first_that_fails() {
    run_program(FACTS, &["-g", "p(X), write(X)", "-g", "write(b)."])
        .gives(0, "1b")
        .quietly();
    run(&["-g", "write(a)", "-g", "fail", "-g", "write(c)"])
        .gives(1, "a")
        .quietly();
}

#[test]
fn a_query_prints_an_answer_to_a_line() {
    run_program(FACTS, &["--query", "Y = 'a b', p(X)", "--answers", "2"])
        .gives(0, "X = 1, Y = 'a b'\nX = 2, Y = 'a b'\n")
        .quietly();
    run_program(FACTS, &["--query", "p(_X)"]).gives(0, "true\ntrue\ntrue\n");
    run_program(FACTS, &["--query", "p(4)"])
        .gives(1, "")
        .quietly();
    run(&["--query", "write(hi), X = 1"]).gives(0, "hi\nX = 1\n");
    run(&["--query", "X = 1 ; throw(oops)"])
        .gives(2, "X = 1\n")
        .mentioning("oops");
}

#[test]
fn an_error_has_status_2_and_a_place() {
    run_program("\nmain :- X is foo + 1, write(X).", &["-g", "main"])
        .gives(2, "")
        .mentioning("t.pl:2:9")
        .mentioning("type_error(evaluable,foo/0)");
    run(&["-g", "foo("]).gives(2, "").mentioning("syntax");
    run(&["absent.pl", "-g", "write(ran)"])
        .gives(2, "")
        .mentioning("absent.pl");
}

#[test]
fn an_error_while_loading_stops_the_goal_but_a_warning_does_not() {
    for error in [
        "p(.",
        "atom(_).",
        ":- throw(oops).",
        ":- initialization(throw(oops)).",
    ] {
        run_program(error, &["-g", "write(ran)"])
            .gives(2, "")
            .mentioning("t.pl:1:");
        run_program(error, &["-t", "halt"]).gives(2, "");
    }
    for warning in ["p(Single).", "p(1). q. p(2).", ":- fail."] {
        run_program(warning, &["-g", "write(ran)"])
            .gives(0, "ran")
            .mentioning("warning");
    }
}

#[test]
fn halt_gives_its_status_but_does_not_hide_an_error() {
    run(&["-g", "write(a), halt(7)", "-g", "write(b)"])
        .gives(7, "a")
        .quietly();
    run_program(":- write(a), halt.\n:- write(b).", &[]).gives(0, "...a");
    run_program("p(.\n:- initialization(halt).", &[]).gives(2, "");
}

#[test]
fn the_highest_status_wins() {
    let sandpit = Sandpit::with(&[("bad.pl", "p(."), ("loop.pl", "loop :- loop.\n:- loop.")]);
    sandpit.run(&["-g", "consult(bad)"]).gives(2, "");
    sandpit
        .run(&[
            "bad.pl",
            "loop.pl",
            "-g",
            "true",
            "--max-inferences",
            "1000",
        ])
        .gives(3, "");
    sandpit
        .run(&[
            "loop.pl",
            "bad.pl",
            "-g",
            "true",
            "--max-inferences",
            "1000",
        ])
        .gives(3, "");
}

#[test]
fn a_limit_reached_while_loading_ends_the_run() {
    let program = "loop :- loop.\n:- initialization(loop).";
    run_program(program, &["--max-inferences", "1000"])
        .gives(3, "")
        .mentioning("loop/0");
}

#[test]
fn limits_have_status_3_and_only_memory_can_be_caught() {
    let goal = "catch(loop, _, true)";
    run_program(LOOP, &["-g", goal, "--timeout", "100ms"])
        .gives(3, "")
        .mentioning("time limit");
    run_program(LOOP, &["-g", goal, "--max-inferences", "1000"])
        .gives(3, "")
        .mentioning("loop/0");
    let runaway = "deep :- deep, deep.";
    run_program(runaway, &["-g", "deep", "--max-memory", "8M"])
        .gives(3, "")
        .mentioning("deep/0");
    let caught = "catch(deep, error(resource_error(R), _), write(R))";
    run_program(runaway, &["-g", caught, "--max-memory", "8M"]).gives(0, "memory");
    run(&["-g", "throw(error(resource_error(luck), _))"]).gives(3, "");
}

#[test]
fn the_timeout_ends_a_wait_for_input() {
    for arguments in [&["-g", "catch(read(_), _, true)"][..], &["-q"]] {
        let mut command = Sandpit::with(&[]).hornlet(arguments);
        command.current_dir("/").args(["--timeout", "200ms"]);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let _silent_pipe = child.stdin.take();
        Run::from(child.wait_with_output().unwrap())
            .gives(3, "...")
            .mentioning("time limit");
    }
}

#[test]
fn the_timeout_ends_a_write_that_nobody_reads() {
    let sandpit = Sandpit::with(&[]);
    let mut command = sandpit.hornlet(&[
        "-g",
        "repeat, format('~t~9999|~n'), fail",
        "--timeout",
        "500ms",
    ]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn the_sandbox_leaves_only_the_standard_streams() {
    let sandpit = Sandpit::with(&[("t.pl", FACTS)]);
    let echo = [
        "t.pl",
        "--sandbox",
        "-g",
        "read(X), p(X), write(X)",
        "-t",
        "halt",
    ];
    sandpit.pipe(&echo, "2.").gives(0, "2").quietly();
    for goal in [
        "open('t.pl', read, _)",
        "consult(t)",
        "getenv('PATH', _)",
        "halt",
    ] {
        sandpit
            .run(&["--sandbox", "-g", goal])
            .gives(2, "")
            .mentioning("permission");
    }
}

#[test]
fn a_script_gets_its_arguments_and_prints_nothing_else() {
    let script = "#!/usr/bin/env hornlet\n:- initialization(main, main).\nmain(Words) :- writeq(Words), Words \\= [no].";
    let sandpit = Sandpit::with(&[("echo", script), ("more.pl", FACTS)]);
    sandpit
        .run(&["echo", "more.pl", "a", "b.pl", "-g"])
        .gives(0, "[a,'b.pl','-g']")
        .quietly();
    sandpit
        .run(&["echo", "--", "more.pl"])
        .gives(0, "['more.pl']");
    sandpit.run(&["echo", "no"]).gives(1, "[no]");
    sandpit
        .run(&["echo", "-g", "write(instead)"])
        .gives(0, "instead");
    sandpit
        .shell("chmod +x echo && ./echo --help x.pl -- 1")
        .gives(0, "['--help','x.pl',--,'1']");
}

#[test]
fn a_script_may_have_its_own_main_and_read_its_input() {
    let script = ":- initialization(main, main).\nmain :- read(X), read(Y), write(X-Y).";
    Sandpit::with(&[("t.pl", script)])
        .pipe(&["t"], "a. b.")
        .gives(0, "a-b")
        .quietly();
    run_program(":- initialization(main, main).\nmain :- throw(oops).", &[]).gives(2, "");
    run_program(
        ":- initialization(main, main).\nmain :- write(ran).\np(.",
        &[],
    )
    .gives(2, "");
}

#[test]
fn gnu_prologs_options_run_in_its_order() {
    let sandpit = Sandpit::with(&[("t.pl", ":- write(loading), nl.")]);
    let arguments = [
        ["--query-goal", "X = 1"],
        ["--entry-goal", "write(entry), nl, fail"],
        ["--consult-file", "t.pl"],
        ["--init-goal", "write(init), nl"],
    ];
    let expected = "init\ncompiling ...loading\n...entry\n| ?- X = 1.\n\nX = 1\n\nyes\n| ?- \n";
    sandpit
        .run(arguments.as_flattened())
        .gives(0, expected)
        .mentioning("failed");
    run(&["--init-goal", "halt"]).gives(0, "").quietly();
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let sandpit = Sandpit::with(&[]);
    sandpit
        .shell("hornlet -g 'repeat, write(y), nl, fail' | head -n 1")
        .gives(0, "y\n")
        .quietly();
    sandpit
        .shell("hornlet --query repeat | head -n 1")
        .gives(0, "true\n")
        .quietly();
    sandpit
        .shell("hornlet --json --query 'repeat, write(y)' | head -n 1")
        .quietly();
    if cfg!(target_os = "linux") {
        for arguments in [
            "-g 'write(a)'",
            "-g 'write(a), halt'",
            "-g 'write(a), catch(flush_output, _, true)'",
            "--json --query true",
            "--query true",
            "--bundled hess",
        ] {
            let run = sandpit.shell(&format!("hornlet {arguments} > /dev/full"));
            run.gives(2, "").mentioning("No space left");
        }
    }
}

#[test]
fn output_and_diagnostics_keep_their_order() {
    let sandpit = Sandpit::with(&[("t.pl", ":- write(one), nl.\n:- fail.\n:- write(two), nl.")]);
    let run = sandpit.shell("hornlet t -g 'write(three), nl, throw(four)' 2>&1");
    run.gives(2, "one\nwarning...two\nthree\nerror...four...");
}

#[test]
fn bad_usage_has_status_2() {
    for line in [
        "--no-such",
        "-g",
        "--timeout soon",
        "--answers 0",
        "--max-memory lots",
        "-g true sudoku",
        "test",
    ] {
        run(&Vec::from_iter(line.split(' ')))
            .gives(2, "")
            .mentioning("error");
    }
}

#[test]
fn it_describes_itself() {
    run(&["--version"]).gives(0, concat!("hornlet ", env!("CARGO_PKG_VERSION"), "\n"));
    run(&["--completions", "bash"]).gives(0, "...--max-inferences...");
    assert_eq!(
        run(&["--bundled", "sudoku.pl"]).stdout,
        include_str!("../../prolog/sudoku.pl")
    );
}
