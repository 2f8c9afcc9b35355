//! `prolog/sudoku.pl` and `hornlet sudoku`.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use super::{Prolog, Run, cases, hornlet, path, piped, read, run};

const SETS: [&str; 8] = [
    "4x4",
    "6x6",
    "9x9-minimal",
    "9x9-hard",
    "12x12",
    "16x16-newspaper",
    "16x16-hard",
    "25x25",
];

pub fn sudoku(options: &[&str], input: impl AsRef<[u8]>) -> Run {
    run(hornlet(&["sudoku"]).args(options), input)
}

fn spawn(options: &[&str]) -> Child {
    piped(hornlet(&["sudoku"]).args(options))
}

/// A set's puzzles and their solutions, one to a line.
fn set(name: &str) -> [String; 2] {
    ["txt", "solved"].map(|extension| read(&format!("tests/puzzles/sets/{name}.{extension}")))
}

/// The first puzzle of a set, and its solution.
pub fn first_of(name: &str) -> [String; 2] {
    set(name).map(|text| text.lines().next().unwrap().into())
}

/// Draws a puzzle that is given on one line, a row at a time.
pub fn drawn(puzzle: &str, draw_row: impl Fn(usize, Vec<String>) -> String) -> String {
    let cells: Vec<String> = puzzle.chars().map(String::from).collect();
    let rows = cells.chunks(cells.len().isqrt()).enumerate();
    rows.map(|(index, row)| draw_row(index, row.to_vec()) + "\n")
        .collect()
}

pub fn plain(puzzle: &str) -> String {
    drawn(puzzle, |_, row| row.concat())
}

#[test]
fn cases_are_solved_or_refused() {
    for case in cases("tests/puzzles/sudoku/cases.jsonl") {
        let name = case["name"].as_str().unwrap();
        let arguments = case["args"]
            .as_array()
            .unwrap()
            .iter()
            .map(|word| word.as_str().unwrap());
        let Run {
            status,
            output,
            errors,
        } = run(
            hornlet(&["sudoku"])
                .args(arguments)
                .current_dir(path("tests/puzzles/sudoku")),
            "",
        );
        let exit = &case["exit"];
        assert!(
            *exit == status
                || exit
                    .as_array()
                    .is_some_and(|any| any.contains(&status.into())),
            "{name}"
        );
        let Some(words) = case["words"].as_array() else {
            assert_eq!(
                output,
                read(&format!("tests/puzzles/sudoku/{name}.out")),
                "{name}"
            );
            continue;
        };
        // A match is used up, so that the name of a file cannot pass for the cause.
        let mut rest = errors.clone();
        for choices in words {
            let found = choices
                .as_str()
                .unwrap()
                .split('|')
                .find(|word| rest.contains(word));
            rest = rest.replacen(
                found.unwrap_or_else(|| panic!("no {choices} in {errors}")),
                "",
                1,
            );
        }
    }
}

#[test]
fn sets_are_solved_in_order() {
    for name in SETS {
        let [puzzles, solutions] = set(name);
        assert!(
            sudoku(&["--jobs", "3"], puzzles).output == solutions,
            "{name}"
        );
    }
}

fn check_program(prolog: Prolog) {
    for name in SETS {
        let [puzzle, solution] = first_of(name);
        let mut symbols: Vec<char> = solution.chars().collect();
        symbols.sort_unstable();
        symbols.dedup();
        let as_term = |grid: &str| {
            let digit = |cell: &String| symbols.iter().position(|&symbol| cell.starts_with(symbol));
            let cell = |cell| digit(&cell).map_or("_".into(), |index| (index + 1).to_string());
            let rows = drawn(grid, |_, row| {
                format!(
                    "[{}]",
                    row.into_iter().map(cell).collect::<Vec<_>>().join(",")
                )
            });
            format!("[{}]", rows.trim().replace('\n', ","))
        };
        let goal = format!(
            "Rows = {}, sudoku(Rows), write(Rows), nl, fail ; true",
            as_term(&puzzle)
        );
        assert_eq!(
            prolog.output("prolog/sudoku.pl", &goal),
            as_term(&solution) + "\n",
            "{name}"
        );
    }
    let goal =
        "length(Rows, 4), findall(x, sudoku(Rows, [diagonals]), All), length(All, N), write(N), nl";
    assert_eq!(prolog.output("prolog/sudoku.pl", goal), "48\n");
}

#[test]
fn the_program_proves_each_solution_unique() {
    check_program(Prolog::Hornlet);
}

#[test]
#[ignore = "needs gprolog"]
fn the_program_runs_on_gnu_prolog() {
    check_program(Prolog::Gnu);
}

#[test]
#[ignore = "needs swipl"]
fn the_program_runs_on_swi_prolog() {
    check_program(Prolog::Swi);
}

#[test]
fn a_bad_puzzle_does_not_lose_the_others() {
    let [line, solved_line] = first_of("9x9-minimal");
    let (grid, solved_grid) = (plain(&line), plain(&solved_line));
    for (good, solved, bad, message) in [
        (
            &grid,
            &solved_grid,
            grid[1..].to_string(),
            "input:11: this row has 8 cells",
        ),
        (
            &grid,
            &solved_grid,
            grid[10..].to_string(),
            "input:11: the grid that starts here has 8 rows",
        ),
        (
            &line,
            &solved_line,
            line[1..].to_string(),
            "input:2: this line has 80 cells",
        ),
        (
            &line,
            &solved_line,
            format!("ZY{}", &line[2..]),
            "input:2: `Z` in row 1, column 1",
        ),
    ] {
        let batch = sudoku(&[], format!("{good}\n{bad}\n{good}\n"));
        assert_eq!(
            (batch.status, batch.output),
            (2, format!("{solved}\n{bad}\n{solved}\n"))
        );
        assert!(
            batch.errors.contains(message) && batch.errors.lines().count() == 1,
            "{}",
            batch.errors
        );
    }
}

#[test]
fn counts_line_up_with_their_puzzles() {
    let batch = "Title\n----------------\n11--------------\n12----3-------4-\n";
    let counted = sudoku(&["--count"], batch);
    assert_eq!(
        (counted.status, counted.output.as_str()),
        (2, "288\n?\n0\n")
    );
    assert_eq!(
        sudoku(&["--count", "--answers", "2"], ".".repeat(81)).output,
        "2\n"
    );
}

#[test]
fn more_solutions_can_be_asked_for() {
    let solved = sudoku(&["--answers", "5"], "-2-4\n-4-2\n2143\n4321");
    assert_eq!(
        solved.output,
        "1234\n3412\n2143\n4321\n\n3214\n1432\n2143\n4321"
    );
}

#[test]
fn an_empty_grid_may_start_a_batch() {
    let batch = format!("{}\n{}", ".".repeat(81), set("9x9-hard")[0]);
    assert_eq!(
        sudoku(&["--count", "--answers", "1"], batch).output,
        "1\n".repeat(101)
    );
}

#[test]
fn unusable_input_gets_one_clear_refusal() {
    let numbers = (1..=144)
        .map(|number| format!("{number} "))
        .collect::<String>()
        + "\n";
    for (input, message) in [
        (
            ("-".repeat(100) + "\n").repeat(100).into_bytes(),
            "input:1: a grid of 100x100 is too large",
        ),
        (
            numbers.repeat(144).into(),
            "input:1: a grid of 144x144 is too large",
        ),
        (
            format!("1{}", "-".repeat(9999)).into(),
            "input:1: a grid of 100x100 is too large",
        ),
        (vec![b'-'; 1 << 20], "input:1: the line is too long"),
        (
            "1--\n-2-\n---\n".into(),
            "input:1: a grid of 3x3 is too small",
        ),
        (
            format!("1----\n{}", "-----\n".repeat(4)).into(),
            "give --regions MAP",
        ),
        ("Only a title\n".into(), "no puzzle found"),
    ] {
        let refused = sudoku(&[], input);
        assert_eq!(refused.status, 2, "{message}");
        assert!(
            refused.errors.contains(message) && refused.errors.lines().count() == 1,
            "{}",
            refused.errors
        );
    }
}

#[test]
fn a_bad_map_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("map");
    for (option, text, message) in [
        (
            "--regions",
            "AABB\nAAB\nCCDD\nCCDD\n",
            "map:2: this row has 3 cells",
        ),
        (
            "--regions",
            "AABB\nAABB\nCC-D\nCCDD\n",
            "map:3: `-` cannot name a region",
        ),
        (
            "--regions",
            "AABB\nAABB\nCCED\nCCDD\n",
            "map:3: region E has 1 cell, but needs 4",
        ),
        (
            "--extra",
            "AAAA\nA---\n----\n----\n",
            "map:2: region A has 5 cells",
        ),
        (
            "--extra",
            "A-\n-A\n",
            "input:1: the grid is 4x4, but the map",
        ),
        (
            "--extra",
            "A---\n----\n----\n---A\n",
            "input:4: `1` in row 4, column 4 is already in region A",
        ),
    ] {
        fs::write(&map, text).unwrap();
        let refused = sudoku(&[option, map.to_str().unwrap()], "1---\n----\n----\n---1\n");
        assert!(
            refused.status == 2 && refused.errors.contains(message),
            "{}",
            refused.errors
        );
    }
}

#[test]
fn a_limit_ends_one_puzzle_only() {
    let [easy, solved] = first_of("4x4");
    let [hard, _] = first_of("16x16-hard");
    let batch = sudoku(&["--max-inferences", "20000"], format!("{hard}\n{easy}\n"));
    assert_eq!(
        (batch.status, batch.output),
        (3, format!("{hard}\n{solved}\n"))
    );
}

#[test]
fn solutions_stream_until_the_pipe_closes() {
    let [puzzle, solution] = first_of("9x9-minimal");
    for jobs in ["1", "2"] {
        let mut child = spawn(&["--jobs", jobs]);
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "{puzzle}").unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), solution);
        while writeln!(input, "{puzzle}").is_ok() {}
        assert_eq!(child.wait_with_output().unwrap().stderr, b"");
    }
}

#[test]
fn endless_solutions_of_one_puzzle_stream_too() {
    for jobs in ["1", "2"] {
        let mut child = spawn(&["--jobs", jobs, "--answers", "1000000000000"]);
        writeln!(child.stdin.take().unwrap(), "1{}", ".".repeat(80)).unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let solutions: HashSet<_> = lines.take(100).map(Result::unwrap).collect();
        assert_eq!(solutions.len(), 100);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_timeout_ends_the_wait_for_input() {
    let mut child = spawn(&["--timeout", "10ms"]);
    let _open_pipe = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}
