//! The top level with piped input, byte for byte.

use crate::sandpit::{Run, Sandpit};

const PROGRAM: &str = "p(1). p(2). p(3). r(1). r(2) :- fail. q(a). deep :- deep, deep.";

/// The session from its first prompt on.
fn session(input: &str) -> Run {
    let mut run =
        Sandpit::with(&[("t.pl", PROGRAM)]).pipe(&["-q", "t.pl", "--max-memory", "8M"], input);
    run.stdout.drain(..run.stdout.find("| ?- ").unwrap());
    run
}

/// `output` is what comes between the first prompt and the last.
#[track_caller]
fn check(input: &str, output: &str) -> Run {
    session(input).gives(0, &format!("| ?- {output}| ?- \n"))
}

#[test]
fn verdicts() {
    check("p(2).\n", "\n\nyes\n").quietly();
    check("q(b).\n", "\n\nno\n").quietly();
    check("write(hi).\n", "hi\n\nyes\n");
    check("write(hi), nl.\n", "hi\n\nyes\n");
    check("write(hi), fail.\n", "hi\n\nno\n");
    check("write(hi), X = 1.\n", "hi\n\nX = 1\n\nyes\n");
}

#[test]
fn bindings() {
    for (query, lines) in [
        (
            "B = 1, Aa = 2, A2 = 3, A10 = 4, A = 5",
            "A = 5\nA10 = 4\nA2 = 3\nAa = 2\nB = 1",
        ),
        (
            "A = 'a b', B = [a|T], C = 1-2, D = (a,b)",
            "A = 'a b'\nB = [a|T]\nC = 1-2\nD = (a,b)",
        ),
        (
            "A = (a=b), B = (a:-b,c), C = (+)",
            "A = (a=b)\nB = (a:-b,c)\nC = (+)",
        ),
        ("A = '$VAR'(1), B = \"ab\"", "A = '$VAR'(1)\nB = [97,98]"),
        ("X = f(Y,_,_Z,W,W)", "X = f(Y,_,_Z,W,W)"),
        ("X = Y, Y = Z", "Y = X\nZ = X"),
        ("length(L,2)", "L = [_,_]"),
        ("length(L,1), M = L", "L = [_A]\nM = [_A]"),
        ("_X = 1, Y = 2", "Y = 2"),
        ("X = f(X)", "cannot display cyclic term for X"),
    ] {
        check(&format!("{query}.\n"), &format!("\n\n{lines}\n\nyes\n"));
    }
    check("X = X.\n", "\n\nyes\n");
}

#[test]
fn a_query_may_span_lines_or_share_one() {
    check(
        "\n% a remark.\nX = 1,\n\nY = '. '. % more.\n\n",
        "\n\nX = 1\nY = '. '\n\nyes\n",
    );
    check("true. fail.\r\n", "\n\nyes\n| ?- \n\nno\n");
    check("X = 0'. .", "\n\nX = 46\n\nyes\n");
}

#[test]
fn a_line_may_hold_many_queries_but_a_query_has_a_limit() {
    assert_eq!(
        session(&"true. ".repeat(2000))
            .stdout
            .matches("yes")
            .count(),
        2000
    );
    let endless = Sandpit::with(&[]).shell("hornlet -q < /dev/zero");
    endless.gives(2, "| ?- ").mentioning("longer than 64 MiB");
}

#[test]
fn a_line_stands_for_a_key() {
    check(
        "p(X).\n;\n \n",
        "\n\nX = 1 ? ;\n\nX = 2 ? ;\n\nX = 3\n\nyes\n",
    );
    check("r(X).\n;\n", "\n\nX = 1 ? ;\n\nno\n");
    check("p(_).\n\n", "\n\ntrue ? \n\nyes\n");
    check("p(X).\na\n", "\n\nX = 1 ? a\n\nX = 2\n\nX = 3\n\nyes\n");
    check("r(X).\na\n", "\n\nX = 1 ? a\n\nno\n");
    check("p(_).\na\n", "\n\ntrue ? a\n\ntrue\n\nyes\n");
}

#[test]
fn any_other_line_is_the_next_query() {
    check("p(X).\n", "\n\nX = 1 ? \n\nyes\n");
    check("p(X).\nq(b).\n", "\n\nX = 1 ? \n\nyes\n| ?- \n\nno\n");
    check("p(X). q(b).\n", "\n\nX = 1 ? \n\nyes\n| ?- \n\nno\n");
}

#[test]
fn an_uncaught_ball_has_a_line_and_then_an_explanation() {
    let uncaught = |ball: &str| format!("\nuncaught exception: {ball}\n");
    check("throw(oops).\n", &uncaught("oops"));
    check(
        "X is Y+1.\n",
        &uncaught("error(instantiation_error,(is)/2)"),
    )
    .mentioning("unbound");
    check(
        "p(1,2).\n",
        &uncaught("error(existence_error(procedure,p/2),top_level/0)"),
    );
    check(
        "a :- b.\n",
        &uncaught("error(existence_error(procedure,(:-)/2),top_level/0)"),
    );
    check(
        "[nofile].\n",
        &uncaught("error(existence_error(source_sink,'nofile.pl'),...)"),
    );
    let after = uncaught("error(resource_error(memory),...)") + "| ?- \n\nyes\n";
    check("deep.\np(1).\n", &after).mentioning("deep/0");
}

#[test]
fn a_syntax_error_has_a_caret_and_costs_only_its_query() {
    let error = "\nuncaught exception: error(syntax_error(...),read_term/3)\n";
    check("X = f(a b).\ntrue.\n", &format!("{error}| ?- \n\nyes\n"))
        .mentioning("X = f(a b).")
        .mentioning("^");
    check("X = 'open.\ntrue.\n", &format!("{error}..."));
    check("write(ran)", error).mentioning("full stop");
}

#[test]
fn only_halt_gives_a_status() {
    session("halt(4).\ntrue.\n").gives(4, "| ?- ").quietly();
    session("end_of_file.\ntrue.\n")
        .gives(0, "| ?- \n")
        .quietly();
    Sandpit::with(&[])
        .pipe(&["-q", "--sandbox"], "halt.\ntrue.\n")
        .gives(0, "| ?- ")
        .quietly();
    session("throw(oops).\nhalt.\n").gives(0, "...");
    let sandpit = Sandpit::with(&[("bad.pl", "good.\np(.")]);
    sandpit
        .pipe(&["bad", "absent"], "good.\n")
        .gives(0, "...yes\n| ?- \n")
        .mentioning("bad.pl:2");
    sandpit
        .pipe(&["-q"], "[bad].\n")
        .gives(0, "| ?- compiling ...\n\nno\n| ?- \n");
}

#[test]
fn the_banner_goes_to_standard_error() {
    Sandpit::with(&[])
        .run(&[])
        .gives(0, "| ?- \n")
        .mentioning("hornlet ");
}

#[test]
fn the_program_shares_the_input() {
    check(
        "read(X).\nfoo.\ntrue.\n",
        "\n\nX = foo\n\nyes\n| ?- \n\nyes\n",
    );
    check("get_char(C).\nxtrue.\n", "\n\nC = x\n\nyes\n| ?- \n\nyes\n");
    let output = "compiling user for byte code...\nuser compiled\n\nyes\n| ?- \n\nX = 1\n\nyes\n";
    check("[user].\nnew(1).\nend_of_file.\nnew(X).\n", output);
}

#[test]
fn limits_apply_to_each_query() {
    let sandpit = Sandpit::with(&[]);
    let run = sandpit.pipe(
        &["-q", "--max-inferences", "1000"],
        "repeat, fail.\nmember(a, [a]), !.\n",
    );
    run.gives(0, "| ?- \n| ?- \n\nyes\n| ?- \n")
        .mentioning("inference limit");
}

#[test]
fn a_stopped_query_cleans_up_before_its_verdict() {
    check(
        "call_cleanup(p(_), write(done)).\n",
        "\n\ntrue ? \ndone\n\nyes\n",
    );
}

#[test]
fn listing_shows_clauses_that_read_back() {
    check("listing(r).\n", "r(1).\nr(2) :-\n    fail.\n\n\nyes\n");
    let dynamic = "assertz(d('A b', X, X)), listing(d/3), fail.\n";
    check(dynamic, ":- dynamic(d/3).\n\nd('A b', A, A).\n\n\nno\n");
    check("listing.\n", "...p(3).\n...deep :-\n...yes\n");
    check("listing(absent).\n", "\n\nyes\n").mentioning("does not define absent");
}

#[test]
fn time_counts_only_the_goal_and_keeps_its_answers() {
    check("time(q(X)).\n", "\n\nX = a\n\nyes\n").mentioning("% 1 inferences, ");
    check("time(r(X)).\n;\n", "\n\nX = 1 ? ;\n\nno\n");
    check("time(throw(oops)).\n", "\nuncaught exception: oops\n").mentioning("seconds");
}

#[test]
fn help_quotes_the_reference() {
    check("help(append/3).\n", "append(...)\n    ...\n\nyes\n");
    check("help(sqrt).\n", "...sqrt/1...yes\n");
    check("help(priority).\n", "...heap...yes\n");
    check(
        "help(xyzzy).\n",
        "The reference does not mention xyzzy.\n\nyes\n",
    );
    check("help.\n", "...halt...yes\n");
}

#[test]
fn abort_passes_every_catch_and_runs_every_cleanup() {
    let goal = "catch(call_cleanup(call_cleanup(abort, write(a)), write(b)), _, write(caught))";
    check(
        &format!("assertz(kept), {goal}.\nkept.\n"),
        "ab\nexecution aborted\n| ?- \n\nyes\n",
    );
}
