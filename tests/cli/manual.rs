//! The examples in the pages about the binary.
//!
//! A `prolog` block is a file, named by its first line. A `console` block has commands and their
//! output. A page's `session` blocks are typed in turn at one top level.

use std::path::Path;

use crate::pseudo_terminal::Terminal;
use crate::sandpit::{Sandpit, assert_fits, run};

const COMMAND_LINE: &str = include_str!("../../docs/command-line.md");

fn follow(page: &str) {
    let (sandpit, mut terminal) = (Sandpit::with(&[]), None);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("prolog", text) => {
                let (name, text) = text.split_once('\n').unwrap();
                sandpit.write(name.strip_prefix("% ").unwrap(), text);
            }
            ("console", text) => {
                for example in text
                    .strip_prefix("$ ")
                    .unwrap()
                    .trim_end_matches('\n')
                    .split("\n$ ")
                {
                    let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                    let run = sandpit
                        .shell(&format!("exec 2>&1; {command}"))
                        .gives(0, "...");
                    assert_fits(run.stdout.trim_end_matches('\n'), expected);
                }
            }
            ("session", text) => {
                terminal
                    .get_or_insert_with(|| Terminal::plain(&sandpit, &[]))
                    .play(text);
            }
            (kind, _) => panic!("no test runs a block of the kind `{kind}`"),
        }
    }
}

/// Its `console` blocks are run with the puzzles' tests, and its Rust is a doctest.
#[test]
fn the_readme() {
    let (_, rest) = include_str!("../../README.md")
        .split_once("```session\n")
        .unwrap();
    let sandpit = Sandpit::with(&[("hess.pl", include_str!("../../prolog/hess.pl"))]);
    Terminal::plain(&sandpit, &["hess.pl"]).play(rest.split_once("```").unwrap().0);
}

#[test]
fn the_architecture() {
    let page = include_str!("../../docs/architecture.md");
    let (tour, recipe) = page.split_once("## Adding a builtin").unwrap();
    follow(tour.split_once("## Frames").unwrap().0);
    let quoted = concat!(
        include_str!("../../src/builtins/atoms.rs"),
        include_str!("../../src/builtins/library/pairs.pl"),
    );
    for block in recipe.split("```").skip(1).step_by(2) {
        assert!(
            quoted.contains(block.split_once('\n').unwrap().1),
            "{block}"
        );
    }
    let is_source =
        |name: &&str| name.contains('/') && (name.ends_with(".rs") || name.ends_with(".pl"));
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for name in page.split('`').filter(is_source) {
        assert!(sources.join(name).is_file(), "{name}");
    }
}

#[test]
fn the_limits() {
    follow(include_str!("../../docs/limits.md"));
}

#[test]
fn the_command_line() {
    follow(COMMAND_LINE);
}

#[test]
fn the_top_level() {
    follow(include_str!("../../docs/top-level.md"));
}

#[test]
fn the_first_hour() {
    follow(include_str!("../../docs/first-hour.md"));
}

#[test]
fn checking() {
    follow(include_str!("../../docs/checking.md"));
}

#[test]
fn tabling() {
    follow(include_str!("../../docs/tabling.md"));
}

#[test]
fn constraints() {
    follow(include_str!("../../docs/constraints.md"));
}

#[test]
fn grading() {
    follow(include_str!("../../docs/grading.md"));
}

#[test]
fn unit_tests() {
    follow(include_str!("../../docs/unit-tests.md"));
}

#[test]
fn terms_have_the_json_in_the_table() {
    let (_, table) = COMMAND_LINE
        .split_once("| Term | JSON | |\n|---|---|---|\n")
        .unwrap();
    for row in table.lines().take_while(|line| line.starts_with('|')) {
        let cells = Vec::from_iter(row.split('`'));
        let query = format!("X = {}", cells[1].replace("\\|", "|"));
        let record = format!(
            r#"{{"type":"answer","bindings":{{"X":{}}},"text":..."#,
            cells[3]
        );
        run(&["--json", "--query", &query]).gives(0, &record);
    }
}

#[test]
fn every_option_is_described() {
    let help = run(&["--help"]).gives(0, "...Examples:...").stdout;
    let options = help
        .split_whitespace()
        .filter(|word| word.starts_with("--") && word.len() > 2);
    for option in options {
        assert!(COMMAND_LINE.contains(&format!("`{option}")), "{option}");
    }
}
