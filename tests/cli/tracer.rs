//! The tracer, in both tiers.

use crate::sandpit::{Sandpit, assert_fits, run_program};

const PROGRAM: &str = "
    p(1). p(2).
    big(X) :- p(X), X > 1.
    first(X) :- p(X), !.
    sign(X, S) :- ( X < 0 -> S = minus ; S = plus ).
    risky :- throw(oops).
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
";

/// Checks the ports, which come without their indentation, and then the rest of the last answer.
#[track_caller]
fn check(input: &str, expected: &str) {
    let sandpit = Sandpit::with(&[("t.pl", PROGRAM)]);
    for native in ["off", "always"] {
        let output = sandpit.pipe(&["-q", "t", "--native", native], input).stdout;
        let last_query = output.rsplit("| ?- ").nth(1).unwrap();
        let lines = last_query.lines().filter(|line| !line.is_empty());
        let lines = lines.map(|line| {
            Vec::from_iter(line.split_whitespace())
                .join(" ")
                .replace(" ?", "")
        });
        assert_fits(&Vec::from_iter(lines).join("; "), expected);
    }
}

#[test]
fn creeping_shows_all_four_ports() {
    let expected = "1 1 Call: big(_...); 2 2 Call: p(_...); 2 2 Exit: p(1); 3 2 Call: 1>1; 3 2 Fail: 1>1; \
        2 2 Redo: p(1); 2 2 Exit: p(2); 4 2 Call: 2>1; 4 2 Exit: 2>1; 1 1 Exit: big(2); X = 2; yes";
    check("trace.\nbig(X).\n", expected);
    check("big(_), fail.\ntrace, big(X).\n", expected);
}

#[test]
fn control_constructs_keep_their_meaning() {
    check(
        "trace.\nfirst(X).\n",
        "...2 2 Exit: p(1); 1 1 Exit: first(1); X = 1; yes",
    );
    check(
        "trace.\nsign(1, S).\n",
        "...2 2 Fail: 1<0; 3 2 Call: _...=plus...S = plus; yes",
    );
    check(
        "trace.\nfindall(X, p(X), L).\n",
        "1 1 Call: findall...2 2 Redo: p(1)...L = [1,2]; yes",
    );
    let unwinding =
        "...3 3 Exception: throw(oops); 2 2 Exception: risky; 1 1 Exit: catch...E = oops; yes";
    check("trace.\ncatch(risky, E, true).\n", unwinding);
}

#[test]
fn skip_leap_and_abort() {
    check(
        "trace.\ncount(100000).\ns\n",
        "1 1 Call: count(100000) s; 1 1 Exit: count(100000); yes",
    );
    check("trace.\nbig(X).\nl\n", "1 1 Call: big(_...) l; X = 2; yes");
    check(
        "trace.\nbig(X).\na\n",
        "1 1 Call: big(_...) a; execution aborted",
    );
    check("trace.\nnotrace.\nbig(X).\n", "X = 2; yes");
}

#[test]
fn a_spy_point_stops_only_at_its_predicate() {
    let expected = "+ 2 2 Call: p(_...) l; + 2 2 Exit: p(1) l; + 2 2 Redo: p(1) l; + 2 2 Exit: p(2) c; \
        4 2 Call: 2>1 l; X = 2; yes";
    check("spy(p).\nbig(X).\nl\nl\nl\nc\nl\n", expected);
    check("spy(p/1).\nnospy(p/1).\nbig(X).\n", "X = 2; yes");
    check(
        "spy(absent).\n",
        "uncaught exception: error(existence_error(procedure,absent)...",
    );
}

#[test]
fn a_script_traces_to_standard_error() {
    let run = run_program(
        PROGRAM,
        &["-g", "count(5000), trace, count(1), notrace, count(2)"],
    )
    .gives(0, "");
    assert_fits(
        &run.stderr,
        "      1    1  Call: count(1)\n...      1    1  Exit: count(1)\n",
    );
}

#[test]
fn a_program_may_have_its_own_spy() {
    run_program("spy(bond).", &["--query", "trace, spy(X)"])
        .gives(0, "X = bond\n")
        .mentioning("Exit: spy(bond)");
}

#[test]
fn retry_goes_back_to_the_call_from_any_port() {
    check(
        "trace.\nfirst(X).\ns\nr\ns\n",
        "1 1 Call: first(_...) s; 1 1 Exit: first(1) r; 1 1 Call: first(_...) s; 1 1 Exit: first(1); X = 1; yes",
    );
    check(
        "trace.\np(3).\nc\nr\n",
        "...Fail: p(3) r; 1 1 Call: p(3); 1 1 Fail: p(3); no",
    );
    check(
        "trace.\np(X), X > 1.\nc\nc\nc\nc\nr\n",
        "...Redo: p(1) r; 1 1 Call: p(_...); 1 1 Exit: p(1)...X = 2; yes",
    );
    check(
        "trace.\nrisky.\ns\nr\n",
        "...Exception: risky r; 1 1 Call: risky...",
    );
}

#[test]
fn spy_points_can_be_suspended_and_removed() {
    check("spy(p/1).\nnodebug.\nfirst(X).\n", "X = 1; yes");
    check(
        "spy(p/1).\nnodebug.\ndebug.\nfirst(X).\n",
        "+ 2 2 Call: p(...",
    );
    check("spy(p/1).\nnospyall.\ndebug.\nfirst(X).\n", "X = 1; yes");
}

#[test]
fn an_unleashed_port_takes_no_key() {
    check(
        "leash([exit]).\ntrace.\nfirst(X).\nl\n",
        "1 1 Call: first(_...); 2 2 Call: p(_...); 2 2 Exit: p(1) l; X = 1; yes",
    );
}

#[test]
fn a_single_sided_rule_binds_nothing_of_a_traced_goal() {
    let program = "kind(a, K) => K = known.\nkind(_, K) => K = other.";
    let arguments = [
        "--dialect",
        "swi",
        "-g",
        "trace, kind(_, K), notrace, write(K)",
    ];
    crate::sandpit::run_program(program, &arguments).gives(0, "other");
}
