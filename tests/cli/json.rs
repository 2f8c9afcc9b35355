//! `--json`.

use serde_json::{Value, json};

use crate::sandpit::{Run, Sandpit, run, run_program};

fn records(run: Run, status: i32) -> Vec<Value> {
    assert_eq!((run.status, &*run.stderr), (status, ""), "{run:?}");
    Vec::from_iter(
        run.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap()),
    )
}

#[test]
fn records_come_in_the_order_of_events() {
    let program =
        "p(Single).\nmain(X) :- write('\"hi\"\\n'), write(user_error, oh), ( X = 1 ; X is a ).";
    let all = records(run_program(program, &["--json", "--query", "main(X)"]), 2);
    let [warning, output, error_output, answer, error] = &all[..] else {
        panic!("{all:#?}")
    };
    let place = |record: &Value| {
        json!(["severity", "kind", "file", "line", "column"].map(|field| &record[field]))
    };
    assert_eq!(
        place(warning),
        json!(["warning", "singleton_variable", "t.pl", 1, 3])
    );
    assert_eq!(
        *output,
        json!({"type": "output", "stream": "user_output", "text": "\"hi\"\n"})
    );
    assert_eq!(
        *error_output,
        json!({"type": "output", "stream": "user_error", "text": "oh"})
    );
    assert_eq!(
        *answer,
        json!({"type": "answer", "bindings": {"X": 1}, "text": "X = 1"})
    );
    assert_eq!(place(error), json!(["error", "type_error", "t.pl", 2, 62]));
    assert_eq!(
        error["exception"],
        "error(type_error(evaluable,a/0),(is)/2)"
    );
}

#[test]
fn a_problem_without_a_place_is_a_record_too() {
    assert_eq!(
        records(run(&["--json", "absent.pl"]), 2)[0]["type"],
        "diagnostic"
    );
    let stopped = run(&["--json", "-g", "repeat, fail", "--max-inferences", "100"]);
    assert_eq!(records(stopped, 3)[0]["kind"], "inference_limit");
}

#[test]
fn long_output_is_not_cut_inside_a_character() {
    let all = records(
        run(&["--json", "-g", "forall(between(1, 9000, _), write('→a'))"]),
        0,
    );
    let text = String::from_iter(all.iter().map(|record| record["text"].as_str().unwrap()));
    assert_eq!(text, "→a".repeat(9000));
}

#[test]
fn a_deep_term_does_not_overflow_the_stack() {
    let program = "nest(0, z) :- !.\nnest(N, s(T)) :- M is N - 1, nest(M, T).";
    let run = run_program(program, &["--json", "--query", "nest(100000, T)"]);
    assert_eq!(
        (run.status, run.stdout.matches("functor").count()),
        (0, 100_000)
    );
}

#[test]
fn tests_have_results_and_a_summary() {
    let tests = ":- begin_tests(u).\ntest(a).\ntest(b, X == 1) :- X = 2.\ntest(c, blocked(later)).\n:- end_tests(u).";
    let all = records(
        Sandpit::with(&[("t.plt", tests)]).run(&["test", "t.plt", "--json"]),
        1,
    );
    let expected = json!([
        {"type": "test", "unit": "u", "name": "a", "file": "t.plt", "line": 2, "result": "passed", "choice_point": false},
        {"type": "test", "unit": "u", "name": "b", "file": "t.plt", "line": 3, "result": "failed", "expected": "1", "actual": "2"},
        {"type": "test", "unit": "u", "name": "c", "file": "t.plt", "line": 4, "result": "skipped", "reason": "later"},
        {"type": "summary", "passed": 1, "failed": 1, "skipped": 1},
    ]);
    assert_eq!(json!(all), expected);
}

#[test]
fn a_puzzle_gives_output_and_diagnostics() {
    let grids = "12-4\n34-2\n2143\n4321\n\n11--\n----\n----\n----\n";
    let run = Sandpit::with(&[]).pipe(&["sudoku", "--json"], grids);
    let status = run.status;
    let all = records(run, status);
    assert!(status > 0 && all[0]["text"].as_str().unwrap().starts_with("1234\n3412\n"));
    assert!(all.iter().any(|record| record["type"] == "diagnostic"));
}
