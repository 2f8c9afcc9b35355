//! The Prologs, and how each runs a program.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use crate::suite::Suite;

/// A system that takes longer than this many seconds is stopped.
const PATIENCE: u32 = 30;
/// GNU Prolog's stacks do not grow. These are in KiB, and together must stay under 2 GiB.
const GNU_STACKS: [(&str, &str); 4] = [
    ("CSTRSZ", "300000"),
    ("GLOBALSZ", "1000000"),
    ("LOCALSZ", "500000"),
    ("TRAILSZ", "200000"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Hornlet,
    /// hornlet without machine code.
    Interpreter,
    GnuCompiled,
    Swi,
    Scryer,
    Trealla,
}

/// What one process took, and what it printed.
pub struct Run {
    pub seconds: f64,
    pub output: String,
}

impl System {
    /// Those that are installed and can run the suite, with hornlet first.
    pub fn all_for(suite: Suite) -> Vec<Self> {
        use System::{GnuCompiled, Hornlet, Interpreter, Scryer, Swi, Trealla};
        let mut systems = match suite {
            Suite::Tabling => vec![Hornlet, Swi],
            Suite::Constraints { .. } => vec![Hornlet, GnuCompiled],
            _ => vec![Hornlet, Interpreter, GnuCompiled, Swi, Scryer, Trealla],
        };
        let folders = env::var_os("PATH").unwrap_or_default();
        systems.retain(|system| {
            !system.is_peer()
                || env::split_paths(&folders).any(|folder| folder.join(system.name()).is_file())
        });
        systems
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hornlet => "hornlet",
            Self::Interpreter => "interpreted",
            Self::GnuCompiled => "gplc",
            Self::Swi => "swipl",
            Self::Scryer => "scryer-prolog",
            Self::Trealla => "tpl",
        }
    }

    pub fn is_peer(self) -> bool {
        !matches!(self, Self::Hornlet | Self::Interpreter)
    }

    /// What lets one model serve both dialects of constraints.
    fn prelude(self, suite: Suite) -> String {
        let own = match (suite, self) {
            (Suite::Constraints { clpfd: true }, Self::Hornlet) => {
                include_str!("../constraints/dialects/clpfd.pl")
            }
            (Suite::Constraints { .. }, _) => include_str!("../constraints/dialects/gnu.pl"),
            _ => return String::new(),
        };
        [own, include_str!("../constraints/dialects/both.pl")].concat()
    }

    /// Writes the program as this system needs it, and gives the command that runs it `count` times.
    pub fn prepare(
        self,
        suite: Suite,
        program: &str,
        count: u64,
        folder: &Path,
    ) -> io::Result<Vec<String>> {
        const CODES: &str = ":- set_prolog_flag(double_quotes, codes).\n";
        const IMPORTS: &str = ":- use_module(library(lists)).\n:- use_module(library(between)).\n\
                               :- use_module(library(dcgs)).\n:- use_module(library(iso_ext)).\n";
        let path = folder
            .join(format!("{}.pl", self.name()))
            .display()
            .to_string();
        let (before, after) = match self {
            Self::GnuCompiled => ("", ":- initialization(bench)."),
            Self::Scryer => (IMPORTS, ""),
            _ => ("", ""),
        };
        let prelude = self.prelude(suite);
        let driver =
            format!("bench :- ( between(2, {count}, _), once(silently), fail ; nl, show, halt ).");
        fs::write(
            &path,
            format!("{before}{CODES}{prelude}{program}\n{driver}\n{after}\n"),
        )?;
        let (hornlet, executable) = (
            env!("CARGO_BIN_EXE_hornlet"),
            folder.join("compiled").display().to_string(),
        );
        let words = match self {
            // These programs are written for SWI-Prolog.
            Self::Hornlet if suite == Suite::Tabling => {
                vec![hornlet, &path, "--dialect", "swi", "-g", "bench"]
            }
            Self::Hornlet => vec![hornlet, &path, "-g", "bench"],
            Self::Interpreter => vec![hornlet, &path, "--native", "off", "-g", "bench"],
            Self::Swi => vec!["swipl", "-O", "-q", "-g", "bench", "-t", "halt", &path],
            Self::Scryer | Self::Trealla => vec![self.name(), &path, "-g", "bench"],
            Self::GnuCompiled => {
                Command::new("gplc")
                    .args(["--no-top-level", "-o", &executable, &path])
                    .output()?;
                vec![&*executable]
            }
        };
        Ok(words.into_iter().map(String::from).collect())
    }
}

/// `None` if the process fails. A shell runs it, because `times` is the portable way to its time.
pub fn run(command: &[String]) -> Option<Run> {
    let script = format!(r#"ulimit -t {PATIENCE}; "$@" && times"#);
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, "sh"])
        .args(command)
        .envs(GNU_STACKS)
        .stdin(Stdio::null());
    let finished = shell
        .output()
        .ok()
        .filter(|finished| finished.status.success())?;
    let text = String::from_utf8(finished.stdout).ok()?;
    // The last line has the children's user and system time, each like `0m1.25s`.
    let [children, _shell, output] = text.trim_end().rsplitn(3, '\n').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let time = |word: &str| {
        let (minutes, seconds) = word.strip_suffix('s')?.split_once('m')?;
        Some(60.0 * minutes.parse::<f64>().ok()? + seconds.replace(',', ".").parse::<f64>().ok()?)
    };
    let seconds = children.split_whitespace().map(time).sum::<Option<f64>>()?;
    Some(Run {
        seconds,
        output: without_variable_names(output),
    })
}

/// Each system has its own names for variables.
fn without_variable_names(output: &str) -> String {
    let pieces = output.split('_').map(|piece| {
        piece
            .trim_start_matches('G')
            .trim_start_matches(char::is_numeric)
    });
    let first = output.split('_').take(1);
    Vec::from_iter(first.chain(pieces.skip(1))).join("_")
}
