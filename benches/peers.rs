//! Times hornlet beside whichever other Prologs are installed, and prints a Markdown table.
//!
//! `cargo bench --bench peers [-- [--tabling | --constraints [--clpfd]] PROGRAM...]`
//!
//! Each file in `programs/` defines `result/1`. A system runs it a number of times in one process, and
//! must print what hornlet prints. A figure is the whole process's processor time, the best of a few
//! rounds in which the systems take turns, so that drift in the machine's speed hits them alike.
//! With `--tabling`, the programs are those in `tabling/`, and SWI-Prolog is the only peer. With
//! `--constraints` they are those in `constraints/`, and GNU Prolog is; `--clpfd` has hornlet read them
//! through `library(clpfd)`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const ROUNDS: usize = 3;
/// The count of repetitions is chosen to take hornlet about this many seconds.
const SECONDS: f64 = 0.4;
/// A system that takes longer than this many seconds is stopped.
const PATIENCE: u32 = 30;
/// GNU Prolog's stacks do not grow. These are in KiB.
const GNU_STACKS: [(&str, &str); 4] = [
    ("CSTRSZ", "500000"),
    ("GLOBALSZ", "1000000"),
    ("LOCALSZ", "500000"),
    ("TRAILSZ", "200000"),
];

#[derive(Clone, Copy, PartialEq)]
enum System {
    Hornlet,
    GnuCompiled,
    Swi,
    Scryer,
    Trealla,
}

/// What one process took, and what it printed.
struct Run {
    seconds: f64,
    output: String,
}

impl System {
    const ALL: [Self; 5] = [
        Self::Hornlet,
        Self::GnuCompiled,
        Self::Swi,
        Self::Scryer,
        Self::Trealla,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Hornlet => "hornlet",
            Self::GnuCompiled => "gplc",
            Self::Swi => "swipl",
            Self::Scryer => "scryer-prolog",
            Self::Trealla => "tpl",
        }
    }

    fn is_installed(self) -> bool {
        let folders = env::var_os("PATH").unwrap_or_default();
        self == Self::Hornlet
            || env::split_paths(&folders).any(|folder| folder.join(self.name()).is_file())
    }

    fn takes_part(self) -> bool {
        match self {
            Self::Hornlet => true,
            _ if has_option("--tabling") => self == Self::Swi,
            _ if has_option("--constraints") => self == Self::GnuCompiled,
            _ => true,
        }
    }

    /// What lets one model serve both dialects of constraints.
    fn prelude(self) -> String {
        let own = match self {
            _ if !has_option("--constraints") => return String::new(),
            Self::Hornlet if has_option("--clpfd") => include_str!("constraints/dialects/clpfd.pl"),
            _ => include_str!("constraints/dialects/gnu.pl"),
        };
        [own, include_str!("constraints/dialects/both.pl")].concat()
    }

    /// Writes the program as this system needs it, and gives the command that runs it.
    fn prepare(self, program: &str, count: u64, folder: &Path) -> io::Result<Vec<String>> {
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
        let prelude = self.prelude();
        let driver = format!(
            "bench :- ( between(2, {count}, _), once(result(_)), fail ; result(R), write(R), nl, halt )."
        );
        fs::write(
            &path,
            format!("{before}{CODES}{prelude}{program}\n{driver}\n{after}\n"),
        )?;
        let executable = folder.join("compiled").display().to_string();
        let words = match self {
            Self::Hornlet => vec![env!("CARGO_BIN_EXE_hornlet"), &path, "-g", "bench"],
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
fn run(command: &[String]) -> Option<Run> {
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
        output: output.into(),
    })
}

/// A count of repetitions, and the right output.
fn calibrate(program: &str, folder: &Path) -> io::Result<(u64, String)> {
    let mut count = 1;
    loop {
        let command = System::Hornlet.prepare(program, count, folder)?;
        let Run { seconds, output } = run(&command).ok_or(io::Error::other("hornlet failed"))?;
        if seconds > SECONDS / 3.0 {
            return Ok(((count as f64 * SECONDS / seconds).ceil() as u64, output));
        }
        count *= 3;
    }
}

/// Each system's best time, or `None` if it failed or was wrong.
fn measure(program: &str, systems: &[System], folder: &Path) -> io::Result<Vec<Option<f64>>> {
    let (count, expected) = calibrate(program, folder)?;
    let commands = systems
        .iter()
        .map(|system| system.prepare(program, count, folder));
    let commands = commands.collect::<io::Result<Vec<_>>>()?;
    let mut best = vec![Some(f64::INFINITY); systems.len()];
    for _ in 0..ROUNDS {
        for (best, command) in best.iter_mut().zip(&commands) {
            *best = best.and_then(|best| {
                let run = run(command).filter(|run| run.output == expected)?;
                Some(best.min(run.seconds))
            });
        }
    }
    Ok(best)
}

fn has_option(name: &str) -> bool {
    env::args().any(|word| word == name)
}

fn programs() -> io::Result<Vec<PathBuf>> {
    let wanted: Vec<String> = env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let folder = if has_option("--tabling") {
        "benches/tabling"
    } else if has_option("--constraints") {
        "benches/constraints"
    } else {
        "benches/programs"
    };
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        wanted.is_empty()
            || wanted
                .iter()
                .any(|name| path.ends_with(format!("{name}.pl")))
    });
    paths.retain(|path| path.is_file());
    paths.sort();
    Ok(paths)
}

fn main() -> io::Result<()> {
    let systems: Vec<System> = System::ALL
        .into_iter()
        .filter(|system| system.is_installed())
        .filter(|system| system.takes_part())
        .collect();
    let names: Vec<&str> = systems.iter().map(|system| system.name()).collect();
    println!("| Seconds | {} | Best peer ÷ hornlet |", names.join(" | "));
    println!("|---|{}", "--:|".repeat(systems.len() + 1));
    let mut ratios = Vec::new();
    for path in programs()? {
        let times = measure(
            &fs::read_to_string(&path)?,
            &systems,
            tempfile::tempdir()?.path(),
        )?;
        let best_peer = times[1..].iter().flatten().copied().reduce(f64::min);
        let ratio = best_peer.zip(times[0]).map(|(peer, own)| peer / own);
        ratios.extend(ratio);
        let cell =
            |figure: &Option<f64>| figure.map_or("none".into(), |figure| format!("{figure:.2}"));
        let cells: Vec<String> = times.iter().chain([&ratio]).map(cell).collect();
        println!(
            "| {} | {} |",
            path.file_stem().unwrap_or_default().display(),
            cells.join(" | ")
        );
    }
    if !ratios.is_empty() {
        let mean = ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
        println!(
            "| geometric mean |{} {:.2} |",
            " |".repeat(systems.len()),
            mean.exp()
        );
    }
    Ok(())
}
