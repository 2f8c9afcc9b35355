//! The limits hold in every command, spare what comes next, and lose no output.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::sandpit::{Sandpit, assert_fits, run};

/// With a named pipe, `pipe`, whose other end nobody opens.
fn with_pipe(files: &[(&str, &str)]) -> Sandpit {
    let sandpit = Sandpit::with(files);
    sandpit.shell("mkfifo pipe").gives(0, "");
    sandpit
}

fn unit(tests: &str) -> String {
    format!(":- begin_tests(u).\n{tests}\ntest(after) :- length(_, 50000).\n:- end_tests(u).")
}

#[test]
fn the_time_limit_ends_the_wait_for_a_file_to_open_in_every_command() {
    let sandpit = with_pipe(&[("t.pl", ":- include(pipe).")]);
    for command in [
        &["pipe", "-g", "true"][..],
        &["t.pl", "-g", "true"],
        &["-g", "consult(pipe)"],
        &["-g", "true", "--rules", "pipe"],
        &["check", "pipe"],
        &["test", "pipe"],
        &["sudoku", "pipe"],
        &["crossnum", "pipe"],
    ] {
        let run = sandpit.run(&[command, &["--timeout", "100ms"]].concat());
        run.gives(3, "").mentioning("the time limit was reached");
    }
}

#[test]
fn a_test_or_a_query_that_waits_for_a_pipe_does_not_take_the_next_with_it() {
    let goals = [
        "open(pipe, read, _)",
        "open(pipe, write, _)",
        "open(idle, read, In), read(In, _)",
        "open(idle, write, Out), repeat, tab(Out, 10000), fail",
    ];
    let tests = goals.map(|goal| format!("test(waits) :- catch(({goal}), _, true)."));
    for test in tests {
        let sandpit = with_pipe(&[("t.pl", &unit(&test))]);
        // The shell holds both ends of `idle`, and uses neither.
        let line = "mkfifo idle; exec 3<>idle; hornlet test t.pl --timeout 1s";
        let report = "FAILED  u:waits...the time limit was reached\nok      u:after\n...";
        sandpit.shell(line).gives(3, report);
    }
    let queries = "open(pipe, read, _).\nX is 6 * 7.\n";
    let run = with_pipe(&[]).pipe(&["-q", "--timeout", "1s"], queries);
    run.gives(0, "...X = 42...").mentioning("the time limit");
}

#[test]
fn pipes_still_carry_programs_and_data() {
    let line = "echo 'p(1).' > pipe & hornlet pipe --query 'p(X)'
        echo 'p(2).' > pipe & hornlet --query 'open(pipe, read, _In), read(_In, X)'
        cat pipe & hornlet -g 'open(pipe, write, Out), write(Out, three), nl(Out)'; wait";
    with_pipe(&[])
        .shell(line)
        .gives(0, "X = 1\nX = p(2)\nthree\n");
}

#[test]
fn the_time_limit_covers_the_showing_of_an_answer() {
    let queries = "_X is 1 << 400000, length(L, 2000), maplist(=(_X), L).\nX is 6 * 7.\n";
    let run = Sandpit::with(&[]).pipe(&["-q", "--timeout", "1s", "--max-memory", "200M"], queries);
    run.gives(0, "...X = 42...").mentioning("the time limit");
}

#[test]
fn a_test_that_fills_the_memory_with_clauses_is_undone() {
    let tests = "test(fills) :- numlist(1, 1000, L), repeat, assertz(fact(L)), fail.";
    let run = Sandpit::with(&[("t.pl", &unit(tests))]).run(&["test", "t.pl", "--max-memory", "4M"]);
    run.gives(3, "FAILED  u:fills...\nok      u:after\n...");
}

#[test]
fn the_output_limit_cannot_be_caught_and_keeps_what_fits() {
    let goal = "catch((repeat, write(né), fail), _, true)";
    let limited = run(&["-g", goal, "--max-output", "8"]).gives(3, "nénén");
    limited.mentioning("error[output_limit]");
    let json = run(&["-g", goal, "--max-output", "8", "--json"]);
    json.gives(3, r#"..."text":"nénén"..."kind":"output_limit"..."#);
    let goal = "with_output_to(atom(_), tab(100)), write(12345678)";
    run(&["-g", goal, "--max-output", "8"]).gives(0, "12345678");

    let sandpit = Sandpit::with(&[]);
    let goal = "open(out, write, Out), repeat, nl(Out), fail";
    sandpit
        .run(&["-g", goal, "--max-output", "1K"])
        .gives(3, "");
    assert_eq!(fs::read(sandpit.path("out")).unwrap().len(), 1024);
}

#[test]
fn each_test_may_write_a_mebibyte() {
    let tests = "test(floods) :- repeat, tab(1000), fail.\ntest(writes) :- write(hello).";
    let run = Sandpit::with(&[("t.pl", &unit(tests))]).run(&["test", "t.pl"]);
    let (flood, report) = run.stdout.split_at(1 << 20);
    assert_eq!((run.status, flood.trim()), (3, ""));
    assert_fits(
        report,
        "\nFAILED  u:floods...output limit...hello\nok      u:writes\n...",
    );
}

#[test]
fn output_is_kept_when_the_time_limit_ends_a_wait() {
    let goal = "write(started), open(log, write, Log), write(Log, noted), open(pipe, read, _)";
    let sandpit = with_pipe(&[]);
    sandpit
        .run(&["-g", goal, "--timeout", "1s"])
        .gives(3, "started");
    assert_eq!(fs::read_to_string(sandpit.path("log")).unwrap(), "noted");
}

#[test]
fn output_is_kept_when_a_signal_ends_the_process() {
    let goal = "open(log, write, Log), write(Log, noted), \
                write(progress), open(pipe, write, _), repeat, fail";
    for (name, number) in [("HUP", 1), ("TERM", 15)] {
        for options in [&[][..], &["--json"]] {
            let sandpit = with_pipe(&[]);
            let mut command = sandpit.hornlet(&[&["-g", goal], options].concat());
            let child = command
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            // This returns once the program has got as far as its own end of the pipe.
            fs::File::open(sandpit.path("pipe")).unwrap();
            let kill = format!("kill -{name} {}", child.id());
            assert!(
                Command::new("sh")
                    .args(["-c", &kill])
                    .status()
                    .unwrap()
                    .success()
            );
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.signal(), Some(number));
            assert_fits(&String::from_utf8_lossy(&output.stdout), "...progress...");
            assert_eq!(fs::read_to_string(sandpit.path("log")).unwrap(), "noted");
        }
    }
}

#[test]
fn output_appears_while_the_program_runs_so_that_no_kill_can_lose_it() {
    let mut command = Sandpit::with(&[]).hornlet(&["-g", "writeln(progress), sleep(100)"]);
    let mut child = command
        .current_dir(".")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut line)
        .unwrap();
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((&*line, is_running), ("progress\n", true));
}

#[test]
fn a_signal_that_is_ignored_stays_so() {
    let line = "trap '' HUP; hornlet -g 'open(pipe, write, _), sleep(0.2), write(alive)' &
        exec 3<pipe; kill -HUP $!; wait $!";
    with_pipe(&[]).shell(line).gives(0, "alive");
}

#[test]
fn check_keeps_to_the_limits() {
    let rows = String::from_iter((0..20_000).map(|n| format!(":- row({n}, _).\n")));
    let sandpit = Sandpit::with(&[("t.pl", &format!("row(1, a).\n{rows}"))]);
    let run = sandpit.run(&["check", "t.pl", "--max-memory", "2M"]);
    run.gives(3, "").mentioning("the memory limit");
    let run = sandpit.run(&["check", "t.pl", "--timeout", "10ms"]);
    run.gives(3, "").mentioning("the time limit");
}
