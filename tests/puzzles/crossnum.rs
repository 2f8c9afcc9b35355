//! `prolog/hess.pl` and `hornlet crossnum`.

use std::collections::{HashMap, HashSet};

use super::{Prolog, Run, cases, hornlet, run};

const CASES: &str = "tests/puzzles/crossnum/cases.jsonl";

fn crossnum(options: &[&str], layout: &str) -> Run {
    run(hornlet(&["crossnum", "-"]).args(options), layout)
}

/// The words of each entry in `[[A,1],[B,C]]`.
fn entries(text: &str) -> Vec<Vec<&str>> {
    let entries = text
        .split(['[', ']'])
        .filter(|entry| !matches!(*entry, "" | ","));
    entries.map(|entry| entry.split(',').collect()).collect()
}

/// Checks `solution` against the puzzle's rules, without the help of any Prolog.
fn check_solution(base: u128, puzzle: &str, solution: &str) {
    let (asked, found) = (entries(puzzle), entries(solution));
    assert!(
        asked.iter().map(Vec::len).eq(found.iter().map(Vec::len)),
        "{solution}"
    );
    let mut variables = HashMap::new();
    for (&word, &digit) in asked.iter().flatten().zip(found.iter().flatten()) {
        let is_given = word.parse::<u128>().is_ok();
        assert_eq!(
            digit,
            if is_given {
                word
            } else {
                variables.entry(word).or_insert(digit)
            }
        );
    }
    let mut squares = HashSet::new();
    for entry in found {
        let digits: Vec<u128> = entry.iter().map(|digit| digit.parse().unwrap()).collect();
        let number = digits.iter().fold(0, |number, digit| number * base + digit);
        assert!(
            digits[0] > 0 && digits.iter().all(|&digit| digit < base),
            "{solution}"
        );
        assert!(
            number.isqrt().pow(2) == number && squares.insert(number),
            "{solution}"
        );
    }
}

fn check_program(prolog: Prolog) {
    for case in cases(CASES) {
        let Some(puzzle) = case["entries"].as_str() else {
            continue;
        };
        if prolog == Prolog::Gnu && case["bigint"] == true {
            continue;
        }
        let (base, count) = (case["base"].as_u64().unwrap(), case["count"].as_u64());
        let first =
            format!("Puzzle = {puzzle}, crossnum_puzzle({base}, Puzzle), write(Puzzle), nl");
        let goal = if count.is_some() {
            format!("{first}, fail ; true")
        } else {
            first
        };
        let output = prolog.output("prolog/hess.pl", &goal);
        output
            .lines()
            .for_each(|solution| check_solution(base.into(), puzzle, solution));
        let different = output.lines().collect::<HashSet<_>>().len();
        let expected = count.unwrap_or(1) as usize;
        assert_eq!(
            (output.lines().count(), different),
            (expected, expected),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn the_program_finds_each_solution_once() {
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
fn hess_s_layout_is_solved_in_large_bases() {
    let layout = ".#...#...#.\n...#...#...\n.#...#...#.\n";
    for base in ["57", "87", "129"] {
        let solved = crossnum(&["--base", base, "--max-inferences", "50000000"], layout);
        assert_eq!(solved.status, 0, "{}", solved.errors);
    }
}

#[test]
fn a_long_entry_is_found_from_its_repeated_digits() {
    for (layout, count) in [
        ("abcdefghgfedcba", "13\n"),
        ("aaaaaaaaaaaaaaabbbbbbbbbbbbbbb", "0\n"),
    ] {
        let options = ["--count", "--max-inferences", "15000000"];
        assert_eq!(crossnum(&options, layout).output, count, "{layout}");
    }
}

#[test]
fn the_subcommand_keeps_to_the_rule() {
    let counted = crossnum(&["--count", "--rules", "prolog/hess.rules"], "aba");
    assert_eq!((counted.status, counted.output.as_str()), (0, "3\n"));
}

#[test]
fn layouts_have_the_right_counts() {
    for case in cases(CASES) {
        let Some(layout) = case["layout"].as_str() else {
            continue;
        };
        let (layout, base) = (
            format!("tests/puzzles/crossnum/{layout}"),
            case["base"].to_string(),
        );
        let counted = run(
            &mut hornlet(&["crossnum", &layout, "--base", &base, "--count"]),
            "",
        );
        assert_eq!(
            counted.output,
            format!("{}\n", case["count"]),
            "{}",
            case["name"]
        );
        assert_eq!(
            counted.status,
            i32::from(case["count"] == 0),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn a_layout_is_drawn_as_it_came() {
    assert_eq!(crossnum(&[], "aabb\n").output, "7744\n");
    assert_eq!(
        crossnum(&[], "\u{feff}2. 6.#8.  \r\n\r\n").output,
        "25 64#81\r\n"
    );
    assert_eq!(
        crossnum(&["--base", "16"], "3.#9.").output,
        " 3  1 ##  9  0\n"
    );
}

#[test]
fn more_solutions_can_be_asked_for() {
    let all = crossnum(&["--all"], "aba").output;
    assert_eq!(
        all.trim().split("\n\n").collect::<HashSet<_>>(),
        HashSet::from(["121", "484", "676"])
    );
    assert_eq!(
        crossnum(&["--answers", "2"], "aba")
            .output
            .split("\n\n")
            .count(),
        2
    );
    assert_eq!(
        crossnum(&["--answers", "2", "--count"], "aba").output,
        "2\n"
    );
}

#[test]
fn comments_are_passed_over_and_rows_of_letters_are_not() {
    for (layout, count) in [
        ("# my puzzle\n...\n.#.\n...\n", "22\n"),
        ("\u{feff}% RING\n\n...\n.#.\n...\n// 22 ways\n", "22\n"),
        ("abc\n.#.\n...\n", "22\n"),
        ("Abc#\n.#.\n...\n", "22\n"),
        ("#A\nBCD\n#E\n", "56\n"),
        ("abc\n\nde\n", "132\n"),
    ] {
        assert_eq!(crossnum(&["--count"], layout).output, count, "{layout}");
    }
}

#[test]
fn a_bad_layout_is_refused_with_its_line() {
    let wide = ".".repeat(201);
    for (layout, status, message) in [
        ("..\n.?\n", 2, "input:2: `?` has no meaning"),
        (
            "..\n##.\n",
            2,
            "input:2: the cell in column 3 is in no entry",
        ),
        ("..\n.9\n", 2, "input:2: 9 is not a digit in base 9"),
        (
            "Ring\n....\n.##.\n....\n",
            2,
            "input:1: this looks like a title",
        ),
        (
            "my ring\n...\n.#.\n...\n",
            2,
            "input:1: this looks like a title",
        ),
        (
            "RING\n\nABC\nD#E\nFGH\n",
            2,
            "input:1: this looks like a title",
        ),
        (
            "...\n.#.\n...\n\n2010\n",
            2,
            "input:5: this looks like a title",
        ),
        (
            "数字表\nABC\nD#E\nFGH\n",
            2,
            "input:1: this looks like a title",
        ),
        ("\n. . .\n. # .\n. . .\n", 2, "input:2: a space is a block"),
        ("##\n", 2, "the layout is empty"),
        (&wide, 2, "input:1: the layout is too large"),
        ("0.\n", 1, "no solution"),
    ] {
        let refused = crossnum(&["--base", "9"], layout);
        assert_eq!(
            (refused.status, refused.output.as_str()),
            (status, ""),
            "{layout}"
        );
        assert!(refused.errors.contains(message), "{}", refused.errors);
    }
}
