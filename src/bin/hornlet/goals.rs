//! The arguments of `hornlet FILE...`: what to load, and which goals to run.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;

const OTHER_SYSTEMS: &str = "As in SWI-Prolog and GNU Prolog";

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
    #[arg(short = 's', short_aliases = ['f', 'l'])]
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
