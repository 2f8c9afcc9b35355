//! The examples in the pages about the binary.
//!
//! A `prolog` block is a file, named by its first line. A `console` block has commands and their
//! output. A page's `session` blocks are typed in turn at one top level.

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
