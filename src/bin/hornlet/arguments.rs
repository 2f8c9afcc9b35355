//! The command line's options and subcommands.
//!
//! clap parses the options. Only the point where a script's own arguments begin is found here.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::check::CheckArguments;
use crate::goals::RunArguments;
use crate::grade::GradeArguments;
pub use crate::options::EngineOptions;
use crate::puzzles::{CrossnumArguments, HESS_PROGRAM, SUDOKU_PROGRAM, SudokuArguments};
use crate::testing::TestArguments;

const EXAMPLES: &str = "\
Examples:
  hornlet family.pl                             load a file, and ask it questions
  hornlet family.pl --query 'parent(ann, C)'    print every answer
  hornlet report.pl -g main -- data.csv         run a goal, with arguments
  hornlet answer.pl -g main --sandbox --timeout 2s
  hornlet check family.pl                       look for mistakes, and run nothing
  hornlet test family.pl family.plt             run unit tests
  hornlet grade hw.plt --submissions class/     mark a folder of submissions
  hornlet --bundled hess.pl > hess.pl           get a copy of a bundled program

Exit status: 0 success, 1 failure, 2 error, 3 a limit was reached.";

/// A Prolog system. It loads the files, then runs the goals, or else starts the top level.
#[derive(Parser)]
#[command(name = "hornlet", version, after_help = EXAMPLES, disable_help_subcommand = true)]
#[command(override_usage = "hornlet [FILE]... [OPTION]... [-- ARG...]\n       hornlet COMMAND ...")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub run: RunArguments,

    /// Print JSON Lines: answers, diagnostics, test results and the program's output
    #[arg(long, global = true)]
    pub json: bool,

    /// Print one of the programs that come with hornlet
    #[arg(long, value_name = "NAME", exclusive = true)]
    pub bundled: Option<Bundled>,

    /// Print a script that completes hornlet's options in a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,

    #[command(flatten)]
    pub engine: EngineOptions,
}

#[derive(Subcommand)]
pub enum Command {
    Check(CheckArguments),
    Test(TestArguments),
    Grade(GradeArguments),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors add this, and there is no other way to connect
        #[arg(long, hide = true)]
        stdio: bool,
    },
    Sudoku(SudokuArguments),
    Crossnum(CrossnumArguments),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Bundled {
    #[value(name = "hess.pl", alias = "hess")]
    Hess,
    #[value(name = "hess.rules")]
    HessRules,
    #[value(name = "sudoku.pl", alias = "sudoku")]
    Sudoku,
}

impl Bundled {
    pub fn text(self) -> &'static str {
        match self {
            Self::Hess => HESS_PROGRAM,
            Self::HessRules => include_str!("../../../prolog/hess.rules"),
            Self::Sudoku => SUDOKU_PROGRAM,
        }
    }
}

impl Arguments {
    /// The files that are to be loaded as one program.
    pub fn program_files(&self) -> Vec<&Path> {
        match &self.command {
            Some(
                Command::Check(CheckArguments { files, .. })
                | Command::Test(TestArguments { files, .. }),
            ) => files.iter().map(|it| &**it).collect(),
            _ => self.run.files().collect(),
        }
    }

    /// Exits on a mistake, `--help` or `--version`.
    pub fn from_command_line() -> Self {
        let command = Self::command();
        let mut words: Vec<OsString> = std::env::args_os().collect();
        if let Some(start) = start_of_program_arguments(&command, &words) {
            words.insert(start, "--".into());
        }
        let mut matches = command.get_matches_from(words);
        if let Some(subcommand) = matches.subcommand_name()
            && matches.contains_id("RunArguments")
        {
            let text = format!("`{subcommand}` takes no goals, and its own options go after it");
            Self::command()
                .error(ErrorKind::ArgumentConflict, text)
                .exit();
        }
        Self::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit())
    }
}

/// The position of the first word that is the program's, unless a `--` already marks it.
fn start_of_program_arguments(command: &clap::Command, words: &[OsString]) -> Option<usize> {
    let mut has_file = false;
    let mut words = words.iter().enumerate().skip(1);
    while let Some((position, word)) = words.next() {
        let text = word.to_string_lossy();
        if text == "--" || (!has_file && command.find_subcommand(word).is_some()) {
            break;
        } else if text.starts_with('-') && text != "-" {
            has_file |= text.starts_with("--consult-file");
            if needs_value(command, &text) {
                words.next();
            }
        } else if position == 1 && is_executable_script(word) {
            return Some(2);
        } else if has_file
            && ![".pl", ".pro", ".plt"]
                .iter()
                .any(|end| text.ends_with(end))
        {
            return Some(position);
        } else {
            has_file = true;
        }
    }
    None
}

/// Whether the next word belongs to this option, or to the last of this run of short ones.
fn needs_value(command: &clap::Command, option: &str) -> bool {
    let with_values = || {
        command
            .get_arguments()
            .filter(|it| it.get_action().takes_values())
    };
    if let Some(long) = option.strip_prefix("--") {
        return with_values().any(|it| it.get_long() == Some(long));
    }
    let first = option.find(|letter| with_values().any(|it| it.get_short() == Some(letter)));
    first == Some(option.len() - 1)
}

fn is_executable_script(path: &OsStr) -> bool {
    let mut start = [0; 2];
    // Only a regular file is opened, since reading from a pipe would lose its first bytes.
    std::fs::metadata(path).is_ok_and(|file| file.is_file() && is_executable(&file))
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == *b"#!"
}

#[cfg(unix)]
fn is_executable(file: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_are_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn a_plain_word_after_a_file_starts_the_programs_arguments() {
        let start = |line: &str| {
            let words: Vec<OsString> = line.split(' ').map(OsString::from).collect();
            start_of_program_arguments(&Arguments::command(), &words)
        };
        assert_eq!(start("hornlet first second.pl third"), Some(3));
        assert_eq!(
            start("hornlet first -qg main --timeout 1s test -g"),
            Some(6)
        );
        assert_eq!(start("hornlet first -gmain word"), Some(3));
        assert_eq!(start("hornlet first -- word"), None);
        assert_eq!(start("hornlet --timeout 1s test first second"), None);
    }
}
