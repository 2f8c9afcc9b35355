//! What the command line can say.
//!
//! clap parses the options. Only the point where a script's own arguments begin is found here.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use hornlet::{Builder, Dialect, Engine, Error, Native};

use crate::check::{CheckArguments, with_rules};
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
  hornlet --bundled hess.pl > hess.pl           get a copy of a bundled program

Exit status: 0 success, 1 failure, 2 error, 3 a limit was reached.";

const OTHER_SYSTEMS: &str = "As in SWI-Prolog and GNU Prolog";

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
    Sudoku(SudokuArguments),
    Crossnum(CrossnumArguments),
}

#[derive(Args)]
pub struct RunArguments {
    /// Programs to load; `.pl` may be left off
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The program's own arguments: its flag `argv`
    #[arg(value_name = "ARG", last = true)]
    pub program_arguments: Vec<OsString>,

    /// Run the goal once, then exit; may be repeated
    #[arg(short, value_name = "GOAL", allow_hyphen_values = true)]
    pub goals: Vec<String>,

    /// Print every answer, one a line, then exit
    #[arg(long, allow_hyphen_values = true)]
    pub query: Option<String>,

    /// Stop after N answers
    #[arg(long, value_name = "N")]
    pub answers: Option<NonZeroUsize>,

    /// Print no banner
    #[arg(short, long, help_heading = OTHER_SYSTEMS, overrides_with = "quiet")]
    pub quiet: bool,

    /// Run the goal in place of the top level; `-t halt` exits after loading
    #[arg(short, value_name = "GOAL", allow_hyphen_values = true, help_heading = OTHER_SYSTEMS)]
    pub top_level: Option<String>,

    /// Load the file
    #[arg(long, value_name = "FILE", help_heading = OTHER_SYSTEMS)]
    consult_file: Vec<PathBuf>,

    /// Run the goal before any file is loaded
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true, help_heading = OTHER_SYSTEMS)]
    pub init_goal: Vec<String>,

    /// Run the goal after the files are loaded
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true, help_heading = OTHER_SYSTEMS)]
    pub entry_goal: Vec<String>,

    /// Type the goal at the top level
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true, help_heading = OTHER_SYSTEMS)]
    #[arg(conflicts_with_all = ["goals", "query", "top_level", "json"])]
    pub query_goal: Vec<String>,
}

impl RunArguments {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.consult_file
            .iter()
            .chain(&self.files)
            .map(PathBuf::as_path)
    }

    /// Whether there is something to do in place of the top level.
    pub fn is_script(&self) -> bool {
        !self.goals.is_empty() || self.query.is_some() || self.top_level.is_some()
    }
}

/// The options that shape the engine, whatever it is then used for.
#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct EngineOptions {
    /// Stop after this long, such as 2.5s, 300ms or 1m
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,

    /// Stop after N calls of predicates
    #[arg(long, global = true, value_name = "N")]
    max_inferences: Option<u64>,

    /// Throw a resource error past this size, such as 256M [default: 1G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    max_memory: Option<usize>,

    /// Give the program no files, environment or halt
    #[arg(long, global = true)]
    sandbox: bool,

    /// Let the program call only the builtins that the file lists
    #[arg(long, global = true, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// When to compile predicates to machine code
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    native: When,

    /// Which Prolog the program is written in [default: $HORNLET_DIALECT, or else iso]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Language")]
    dialect: Option<DialectName>,
}

impl EngineOptions {
    pub fn builder(&self) -> Result<Builder, Error> {
        let mut builder = Engine::builder().native(match self.native {
            When::Auto => Native::Auto,
            When::Always => Native::Always,
            When::Off => Native::Off,
        });
        builder = builder.dialect(
            match self.dialect.map_or_else(dialect_of_environment, Ok)? {
                DialectName::Iso => Dialect::Iso,
                DialectName::Swi => Dialect::Swi,
            },
        );
        if let Some(time) = self.timeout {
            builder = builder.time_limit(time);
        }
        if let Some(inferences) = self.max_inferences {
            builder = builder.inference_limit(inferences);
        }
        if let Some(bytes) = self.max_memory.or_else(memory_under_ulimit) {
            builder = builder.memory_limit(bytes);
        }
        if self.sandbox {
            builder = builder.sandbox();
        }
        match &self.rules {
            Some(path) => {
                crate::status::watch_rules();
                with_rules(builder, path)
            }
            None => Ok(builder),
        }
    }
}

/// A lower default, if `ulimit -v` leaves too little room for the usual one. Rust aborts when the
/// system refuses a small allocation, so the engine's own limit must come first.
fn memory_under_ulimit() -> Option<usize> {
    const USUAL: usize = 1 << 30;
    const FOR_THE_PROCESS: usize = 32 << 20;
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let (_, row) = limits.split_once("Max address space")?;
    let bytes: usize = row.split_whitespace().next()?.parse().ok()?;
    let share = bytes.saturating_sub(FOR_THE_PROCESS).max(bytes / 4) / 3;
    (share < USUAL).then_some(share)
}

/// Not left to clap, which would take the variable for an option that conflicts with `--bundled`.
fn dialect_of_environment() -> Result<DialectName, Error> {
    let name = std::env::var_os("HORNLET_DIALECT").unwrap_or_default();
    match name.to_string_lossy().trim() {
        "" => Ok(DialectName::Iso),
        name => DialectName::from_str(name, true).map_err(|_| {
            Error::Usage(format!(
                "HORNLET_DIALECT is `{name}`, but can only be `iso` or `swi`"
            ))
        }),
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    Iso,
    Swi,
}

#[derive(Clone, Copy, ValueEnum)]
enum When {
    Auto,
    Always,
    Off,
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

/// A positive number, times the value of the unit that follows it.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, value) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number.trim_end().parse::<f64>().ok()? * value).filter(|&product| product > 0.0)
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    // As good as no limit, and safe to add to any clock.
    const CENTURY: f64 = 100.0 * 365.0 * 86400.0;
    let units = [
        ("", 1.0),
        ("ms", 1e-3),
        ("s", 1.0),
        ("m", 60.0),
        ("min", 60.0),
        ("h", 3600.0),
    ];
    let seconds = quantity(text, &units).ok_or("expected a time, such as 2.5s, 300ms or 1m")?;
    Ok(Duration::from_secs_f64(seconds.min(CENTURY)))
}

fn size(text: &str) -> Result<usize, &'static str> {
    const K: f64 = 1024.0;
    let units = [
        ("", 1.0),
        ("K", K),
        ("M", K * K),
        ("G", K * K * K),
        ("T", K * K * K * K),
    ];
    let short = text
        .strip_suffix("iB")
        .or(text.strip_suffix(['B', 'b']))
        .unwrap_or(text);
    let bytes = quantity(short, &units).ok_or("expected a size, such as 256M or 2G")?;
    Ok(bytes as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_are_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn times_and_sizes_have_units() {
        let times = ["2.5s", "2.5", "2500ms"].map(duration);
        assert_eq!(times, [Ok(Duration::from_millis(2500)); 3]);
        assert_eq!(
            ["1048576", "1024k", "1M", "1MB", "1MiB"].map(size),
            [Ok(1 << 20); 5]
        );
        for text in ["", "s", "-1", "0", "inf", "NaN", "1e9", "5 parsecs"] {
            assert!(duration(text).is_err() && size(text).is_err(), "{text}");
        }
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
