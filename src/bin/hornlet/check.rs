//! `hornlet check`: reports a program's mistakes, and runs nothing.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hornlet::{Builder, Error};

use crate::arguments::EngineOptions;
use crate::{pipe, report, status};

/// Report mistakes in a program, without running it
#[derive(clap::Args)]
pub struct CheckArguments {
    /// The files that make up the program
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// Runs the subcommand, and gives its exit status.
pub fn check(arguments: &CheckArguments, options: &EngineOptions) -> Result<u8, Error> {
    let engine = options.builder()?.build()?;
    for finding in engine.check_files(&arguments.files)? {
        report::diagnostic(&finding);
        status::raise(status::FAILURE);
    }
    Ok(status::so_far())
}

/// `--rules`. Mistakes in the file are reported here, before any program is loaded.
pub fn with_rules(builder: Builder, path: &Path) -> Result<Builder, Error> {
    const MAX_BYTES: u64 = 1 << 20;
    let (name, mut text) = (path.to_string_lossy(), Vec::new());
    let read = pipe::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut text));
    let length = read.map_err(|error| match error.kind() {
        io::ErrorKind::TimedOut => Error::TimeLimit,
        kind => io::Error::new(kind, format!("cannot read {name}: {error}")).into(),
    })?;
    if length as u64 > MAX_BYTES {
        return Err(Error::Usage(format!(
            "{name} is too long for a rules file: the limit is 1 MiB"
        )));
    }
    let builder = builder.rules(&name, text);
    if let Err(Error::Load(mistakes)) = builder.clone().build() {
        mistakes.iter().for_each(report::diagnostic);
        return Err(Error::Load(mistakes));
    }
    Ok(builder)
}
