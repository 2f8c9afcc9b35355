//! `hornlet grade`: marks a folder of submissions on all cores, and reports them in order.

mod folder;
mod formats;
mod marks;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use hornlet::grading::Assignment;
use hornlet::{Engine, Error};
use indicatif::{ProgressBar, ProgressFinish};

use crate::arguments::EngineOptions;
use crate::ordered::{self, Emit};
use crate::status::{ERROR, SUCCESS};
use crate::{draw, json, screen};
use folder::Submission;
use formats::{Format, Report};
use marks::Marks;

/// Mark a folder of submissions against unit tests
#[derive(clap::Args)]
#[command(
    after_help = "Each test and directive has, by default, --timeout 10s --max-memory 256M --max-output 1M."
)]
pub struct GradeArguments {
    /// The tests, and any `.pl` file of code that students are given
    #[arg(value_name = "TESTS", required = true)]
    tests: Vec<PathBuf>,

    /// A folder with a `.pl` file or a subfolder for each student
    #[arg(long, value_name = "FOLDER")]
    submissions: PathBuf,

    /// The report. With `gradescope`, the folder is one submission [default: table]
    #[arg(long)]
    format: Option<Format>,

    /// Write each student's feedback to NAME.txt in this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,

    /// How many submissions to mark at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

/// Runs the subcommand, and gives its exit status.
pub fn grade(arguments: &GradeArguments, options: &EngineOptions) -> Result<u8, Error> {
    let usual = if json::is_enabled() {
        Format::Json
    } else {
        Format::Table
    };
    let format = arguments.format.unwrap_or(usual);
    let Some(assignment) = load(&arguments.tests, options)? else {
        return Ok(ERROR);
    };
    let class = find_class(arguments, format)?;
    if let Some(folder) = &arguments.feedback {
        fs::create_dir_all(folder).map_err(|error| failure("create", folder, &error))?;
    }

    let (mut report, header) = Report::begin(format, assignment.tests(), &class);
    screen::print(&header)?;
    let progress = ProgressBar::new(class.len() as u64).with_finish(ProgressFinish::AndClear);
    let mut deliver = |marks: Marks| -> io::Result<()> {
        if let Some(folder) = &arguments.feedback {
            let file = folder.join(format!("{}.txt", marks.name));
            // One student's odd name must not stop the others from being marked.
            if let Err(error) = fs::write(&file, marks.feedback()) {
                progress.suspend(|| {
                    crate::report::error(&failure("write", &file, &error).into(), None)
                });
                crate::status::raise(ERROR);
            }
        }
        let part = report.part(&marks);
        progress.inc(1);
        progress.suspend(|| screen::print(&part))
    };
    let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let jobs = arguments.jobs.map_or_else(cores, usize::from);
    let mark = move |Submission { name, path, files }, _: Emit<_>| {
        Marks::new(
            name,
            assignment.tests().clone(),
            assignment.mark(&path, &files),
        )
    };
    let mut written = Ok(());
    let _ = ordered::for_each(class.into_iter(), jobs, mark, |marks| {
        written = deliver(marks);
        if written.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    written?;
    screen::print(report.footer())?;
    Ok(crate::status::raise(SUCCESS))
}

/// `None` if the tests have a mistake, which has been reported.
fn load(files: &[PathBuf], options: &EngineOptions) -> Result<Option<Assignment>, Error> {
    let defaults = Engine::builder()
        .time_limit(Duration::from_secs(10))
        .memory_limit(256 << 20)
        .output_limit(1 << 20);
    let (assignment, diagnostics) = match Assignment::load(options.builder_from(defaults)?, files) {
        Ok((assignment, warnings)) => (Some(assignment), warnings),
        Err(Error::Load(diagnostics)) => (None, diagnostics),
        Err(error) => return Err(error),
    };
    // Standard output holds only the report, even under `--json`.
    for diagnostic in &diagnostics {
        screen::remark(&draw::diagnostic(diagnostic, draw::Ball::Shown));
    }
    if assignment.as_ref().is_some_and(|it| it.tests().is_empty()) {
        return Err(Error::Usage(crate::testing::NO_TESTS.into()));
    }
    Ok(assignment)
}

fn find_class(arguments: &GradeArguments, format: Format) -> Result<Vec<Submission>, Error> {
    let folder = &arguments.submissions;
    let class = match format {
        Format::Gradescope => folder::whole(folder).map(|only| vec![only]),
        _ => folder::submissions(folder),
    };
    let mut class = class.map_err(|error| failure("read", folder, &error))?;
    // The teacher's own files may lie among the students'.
    let own = arguments.tests.iter().chain(&arguments.feedback);
    let own = Vec::from_iter(own.filter_map(|path| path.canonicalize().ok()));
    let is_students = |path: &PathBuf| !path.canonicalize().is_ok_and(|it| own.contains(&it));
    class.retain(|submission| format == Format::Gradescope || is_students(&submission.path));
    class
        .iter_mut()
        .for_each(|submission| submission.files.retain(is_students));
    if class.is_empty() {
        let folder = folder.display();
        return Err(Error::Usage(format!(
            "{folder} has no submissions: each is a `.pl` file or a subfolder"
        )));
    }
    Ok(class)
}

fn failure(action: &str, path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("cannot {action} {}: {error}", path.display()),
    )
}
