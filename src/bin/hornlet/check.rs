//! `hornlet check`: reports a program's mistakes, and runs nothing.

use std::io::Read;
use std::path::{Path, PathBuf};

use hornlet::{Diagnostic, Engine, Error};

use crate::{keyboard, report, screen, status};

/// Report mistakes in a program, without running it
#[derive(clap::Args)]
pub struct CheckArguments {
    /// The files that make up the program; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    /// How to show each finding
    #[arg(long, default_value = "full", conflicts_with = "json")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// With the line of the program, and how to mend it
    Full,
    /// On one line, as `file:line:column: severity: message`
    Short,
}

/// Runs the subcommand, and gives its exit status.
pub fn check(arguments: &CheckArguments, engine: &Engine) -> Result<u8, Error> {
    for finding in findings(&arguments.files, engine)? {
        match arguments.format {
            Format::Full => report::diagnostic(&finding),
            Format::Short => {
                screen::remark(&(finding.to_string().replace('\n', " ") + "\n"));
                status::raise(status::of_diagnostic(&finding));
            }
        }
        status::raise(status::FAILURE);
    }
    Ok(status::so_far())
}

fn findings(files: &[PathBuf], engine: &Engine) -> Result<Vec<Diagnostic>, Error> {
    const STDIN: &str = "<stdin>";
    const MAX_BYTES: u64 = 256 << 20;
    if files.iter().all(|file| file != "-") {
        return engine.check_files(files);
    }
    let mut text = Vec::new();
    if keyboard::ProgramInput
        .take(MAX_BYTES + 1)
        .read_to_end(&mut text)? as u64
        > MAX_BYTES
    {
        return Err(Error::Usage(
            "standard input is too long to check: the limit is 256 MiB".into(),
        ));
    }
    let paths = files
        .iter()
        .map(|it| if it == "-" { Path::new(STDIN) } else { it });
    Ok(engine.survey(paths, [(STDIN, text)])?.diagnostics().into())
}
