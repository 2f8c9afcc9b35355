//! A temporary folder to run `hornlet` in, and what a run came to.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_hornlet");

pub struct Sandpit(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandpit {
    /// With these files, each a name and a text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandpit = Self(TempDir::new().unwrap());
        for (name, text) in files {
            sandpit.write(name, text);
        }
        sandpit
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn hornlet(&self, arguments: &[&str]) -> Command {
        self.command(BINARY, arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], input: &str) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).unwrap();
        file.rewind().unwrap();
        self.hornlet(arguments).stdin(file).output().unwrap().into()
    }

    /// Runs a line of POSIX sh, with `hornlet` on the path.
    pub fn shell(&self, line: &str) -> Run {
        self.command("sh", &["-c", line]).output().unwrap().into()
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let folder = Path::new(BINARY).parent().unwrap().display();
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("PATH", format!("{folder}:{}", env::var("PATH").unwrap()))
            .env("XDG_STATE_HOME", self.path("state"))
            .env_remove("HORNLET_DIALECT")
            .env_remove("NO_COLOR");
        command
    }
}

/// Runs `hornlet` where there are no files.
pub fn run(arguments: &[&str]) -> Run {
    Sandpit::with(&[]).run(arguments)
}

/// Runs `hornlet t.pl ARGUMENT...`.
pub fn run_program(program: &str, arguments: &[&str]) -> Run {
    Sandpit::with(&[("t.pl", program)]).run(&[&["t.pl"], arguments].concat())
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("no signal ends it"),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl Run {
    /// Checks the status and all of standard output, as by [`assert_fits`].
    #[track_caller]
    pub fn gives(self, status: i32, stdout: &str) -> Self {
        assert!(
            self.status == status && fits(&self.stdout, stdout),
            "expected {status} and {stdout:?}: {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn mentioning(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "expected {words:?}: {self:#?}");
        self
    }

    #[track_caller]
    pub fn quietly(self) {
        assert_eq!(self.stderr, "");
    }
}

/// In the pattern, `...` stands for any text.
#[track_caller]
pub fn assert_fits(text: &str, pattern: &str) {
    assert!(fits(text, pattern), "expected:\n{pattern}\nfound:\n{text}");
}

fn fits(text: &str, pattern: &str) -> bool {
    let Some((start, later)) = pattern.split_once("...") else {
        return text == pattern;
    };
    text.strip_prefix(start).is_some_and(|rest| {
        (0..=rest.len()).any(|skipped| rest.get(skipped..).is_some_and(|rest| fits(rest, later)))
    })
}
