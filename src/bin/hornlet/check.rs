//! `hornlet check`: reports a program's mistakes, and runs nothing.

use std::path::PathBuf;

use hornlet::{Engine, Error};

use crate::{report, status};

/// Report mistakes in a program, without running it
#[derive(clap::Args)]
pub struct CheckArguments {
    /// The files that make up the program
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// Runs the subcommand, and gives its exit status.
pub fn check(arguments: &CheckArguments, engine: &Engine) -> Result<u8, Error> {
    for finding in engine.check_files(&arguments.files)? {
        report::diagnostic(&finding);
        status::raise(status::FAILURE);
    }
    Ok(status::so_far())
}
