//! The two puzzle programs, and the subcommands that run them.
#![cfg(feature = "cli")]

mod crossnum;
mod forms;
mod sudoku;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;

use serde_json::Value;

struct Run {
    status: i32,
    output: String,
    errors: String,
}

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn read(relative: &str) -> String {
    fs::read_to_string(path(relative)).unwrap()
}

fn cases(relative: &str) -> Vec<Value> {
    read(relative)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn hornlet(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hornlet"));
    command.args(arguments).current_dir(path(""));
    command
}

fn piped(command: &mut Command) -> Child {
    let command = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = piped(command);
    let (mut pipe, input) = (child.stdin.take().unwrap(), input.as_ref());
    let finished = thread::scope(|scope| {
        // The write fails if the child refuses its input before reading all of it.
        scope.spawn(move || pipe.write_all(input));
        child.wait_with_output().unwrap()
    });
    Run {
        status: finished.status.code().unwrap(),
        output: String::from_utf8_lossy(&finished.stdout).into(),
        errors: String::from_utf8_lossy(&finished.stderr).into(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Prolog {
    Hornlet,
    Gnu,
    Swi,
}

impl Prolog {
    /// What `goal` writes once `program` is loaded, which must cause no warning.
    fn output(self, program: &str, goal: &str) -> String {
        const MARK: &str = "loaded\n";
        let goal = format!("write(loaded), nl, ({goal})");
        let mut command = match self {
            Self::Hornlet => hornlet(&[program, "-g", &goal]),
            Self::Swi => {
                let mut command = Command::new("swipl");
                command.args(["-O", "-g", &goal, "-t", "halt", program]);
                command
            }
            Self::Gnu => {
                let mut command = Command::new("gprolog");
                command.args([
                    "--consult-file",
                    program,
                    "--entry-goal",
                    &goal,
                    "--entry-goal",
                    "halt",
                ]);
                command
            }
        };
        let Run {
            status,
            output,
            errors,
        } = run(command.current_dir(path("")), "");
        assert_eq!((status, errors.as_str()), (0, ""), "{self:?}: {goal}");
        assert!(
            !output.contains("warning") && !output.contains("error"),
            "{self:?}: {output}"
        );
        output.split_once(MARK).unwrap().1.into()
    }
}

#[test]
fn the_programs_pass_their_own_tests() {
    for name in ["prolog/hess", "prolog/sudoku"] {
        let tests = run(
            &mut hornlet(&["test", &format!("{name}.pl"), &format!("{name}.plt")]),
            "",
        );
        assert_eq!(tests.status, 0, "{}{}", tests.output, tests.errors);
    }
}

/// Runs each `$ hornlet ...` and `$ cat ...` line of the pages.
#[test]
fn the_manual_shows_real_output() {
    let page = read("docs/puzzles.md") + &read("README.md");
    let blocks = page
        .split("```console\n")
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0);
    let examples: Vec<_> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (line, expected) = example.split_once('\n').unwrap();
        let (unquoted, quoted) = line.split_once(" '").unwrap_or((line, ""));
        let mut words: Vec<_> = unquoted.split(' ').collect();
        words.extend(quoted.strip_suffix('\''));
        let shown = match words[..] {
            ["cat", file] => read(file),
            ["hornlet", ref arguments @ ..] => {
                let Run { output, errors, .. } = run(&mut hornlet(arguments), "");
                output + &errors
            }
            _ => panic!("cannot run {line}"),
        };
        assert_eq!(shown, expected, "{line}");
    }
}
