//! The files that a grader loads together: a teacher's, or those of one submission.
//!
//! Each is loaded once. The sandbox refuses to load anything, so a directive that names one of them
//! only brings its turn forward. The rest is in `grading.pl`.

use std::fs;
use std::path::{Path, PathBuf};

use super::file::File;
use super::sources;
use super::state::Loader;
use super::submission::{Faults, Submission, broken_clause_entered, enter_broken_clause};
use super::teacher::Teacher;
use super::test_notes::warn_of_shared_names;
use crate::diagnostic::{Diagnostic, Location, diagnose, running_directive};
use crate::error::Result;
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Det, Machine, Next, Transfer};
use crate::program::Space;
use crate::rules;
use crate::term::Cell;

pub const TABLE: &[Builtin] = &[
    Builtin::internal("file_is_waiting", Pure, &Det(file_is_waiting)),
    Builtin::internal("open_waiting_file", Pure, &Transfer(open_waiting_file)),
    Builtin::internal(
        "module_of_batch_file",
        Pure,
        &Transfer(module_of_batch_file),
    ),
    Builtin::internal("admit_directive", Pure, &Transfer(admit_directive)),
    Builtin::internal("enter_broken_clause", Pure, &Det(enter_broken_clause)),
    Builtin::internal("lend_names", Pure, &Det(lend_names)),
];

#[derive(Clone, Default)]
pub struct Batch {
    /// The next is last.
    waiting: Vec<PathBuf>,
    teacher: Option<Teacher>,
    is_in_directive: bool,
}

impl Batch {
    /// Without a teacher, the files are a submission.
    pub fn begin(m: &mut Machine, files: &[PathBuf], teacher: Option<Teacher>, faults: Faults) {
        let mut waiting = files.to_vec();
        if teacher.is_none() {
            put_main_files_first(&mut waiting);
        }
        waiting.reverse();
        *m.state() = Self {
            waiting,
            teacher,
            is_in_directive: false,
        };
        m.state::<Submission>().faults = faults;
        m.state::<Loader>().is_submission = teacher.is_none();
        // Inside this empty source, no file's end is taken for that of the whole program.
        sources::open_text(m, "", "");
    }

    /// Whether a file is open. If none is, this opens the next.
    pub fn has_more(m: &mut Machine) -> bool {
        while m.state::<Loader>().open.len() == 1 {
            let Some(path) = m.state::<Self>().waiting.pop() else {
                return false;
            };
            open(m, &path);
        }
        true
    }

    /// `limit` is the message about the limit that the latest step has reached, if any.
    pub fn end_directive(m: &mut Machine, limit: Option<Diagnostic>) {
        let limit = limit.or(broken_clause_entered(m));
        if std::mem::take(&mut m.state::<Self>().is_in_directive) {
            let runaway = running_directive(m).zip(limit);
            m.state::<Submission>().faults.runaways.extend(runaway);
        }
    }

    pub fn close_file(m: &mut Machine) {
        sources::close(m);
    }

    /// Makes the checks that need the whole program.
    pub fn end(m: &mut Machine) -> Faults {
        let broken_rules = rules::report_pending(m).into();
        warn_of_shared_names(m);
        sources::close(m);
        let runaways = std::mem::take(&mut m.state::<Submission>().faults.runaways);
        Faults {
            broken_rules,
            runaways,
        }
    }
}

/// A file that another loads may need that one's operators, so it waits to be asked for.
fn put_main_files_first(files: &mut [PathBuf]) {
    const MAX_FILES: usize = 100;
    const MAX_BYTES: u64 = 1 << 20;
    if !(2..=MAX_FILES).contains(&files.len()) {
        return;
    }
    let is_small = |path: &&PathBuf| path.metadata().is_ok_and(|it| it.len() <= MAX_BYTES);
    let mut directives = Vec::new();
    for path in files.iter().filter(is_small) {
        let text = crate::syntax::decode(&fs::read(path).unwrap_or_default()).unwrap_or_default();
        let lines = text.lines().filter(|line| line.starts_with(":-"));
        directives.extend(lines.map(|line| (path.clone(), line.to_owned())));
    }
    files.sort_by_cached_key(|path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        directives
            .iter()
            .any(|(other, line)| other != path && line.contains(&*stem))
    });
}

fn open(m: &mut Machine, path: &Path) {
    let opened = match m.state::<Batch>().teacher {
        Some(teacher) => teacher.open(m, path),
        None => File::find(path, None).and_then(|file| sources::open_file(m, file, Space::User)),
    };
    if let Err(error) = opened {
        let message = format!("cannot read {}: {error}", path.display());
        diagnose(m, Location::of_file(path).error("io_error", message));
    }
}

/// Folders are passed over, since students write those of their own computers.
fn is_named(path: &Path, written: &str) -> bool {
    let name = written.rsplit(['/', '\\']).next().unwrap_or_default();
    let spellings = [path.file_name(), path.file_stem()];
    spellings
        .into_iter()
        .flatten()
        .any(|it| it.eq_ignore_ascii_case(name))
}

fn waiting_position(m: &mut Machine, name: Cell) -> Result<Option<usize>> {
    let name = m.expect_text(name)?;
    Ok(m.state::<Batch>()
        .waiting
        .iter()
        .rposition(|path| is_named(path, &name)))
}

/// `file_is_waiting(+Name)`.
fn file_is_waiting(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    Ok(waiting_position(m, name)?.is_some())
}

/// `open_waiting_file(+Name)`.
fn open_waiting_file(m: &mut Machine, [name]: [Cell; 1]) -> Result<Next> {
    if let Some(position) = waiting_position(m, name)? {
        let path = m.state::<Batch>().waiting.remove(position);
        m.state::<Batch>().is_in_directive = false;
        open(m, &path);
    }
    Ok(Next::Return)
}

/// `module_of_batch_file(+Name, -Module)`: fails if the file has no header, and also, with a message, if
/// there is no such file.
fn module_of_batch_file(m: &mut Machine, [name, module]: [Cell; 2]) -> Result<Next> {
    let name = m.expect_text(name)?;
    let mut records = m.state::<Loader>().records.values();
    let found = records.find(|it| {
        it.file
            .as_ref()
            .is_some_and(|file| is_named(Path::new(&file.name), &name))
    });
    match found.map(|record| record.module) {
        Some(Some(space)) => return Ok(m.unify(module, space.module().into())?.into()),
        Some(None) => {}
        None => {
            let place = running_directive(m).unwrap_or_default();
            // Tests often name the program that they test, whose place each submission takes.
            if m.state::<Batch>().teacher.is_some() {
                diagnose(
                    m,
                    place.warning(
                        "existence_error",
                        format!("`{name}` is not among the tests' files, so it is not loaded"),
                    ),
                );
            } else {
                diagnose(
                    m,
                    place.error(
                        "existence_error",
                        format!("there is no file `{name}` in the submission"),
                    ),
                );
            }
        }
    }
    Ok(Next::Backtrack)
}

/// `admit_directive`: fails, with the same message again, if it has reached a limit in an earlier load.
fn admit_directive(m: &mut Machine, []: [Cell; 0]) -> Result<Next> {
    let here = running_directive(m).unwrap_or_default();
    let is_here =
        |it: &Location| it.span.start == here.span.start && it.source.name == here.source.name;
    let runaways = &m.state::<Submission>().faults.runaways;
    let earlier = runaways
        .iter()
        .find(|it| is_here(&it.0))
        .map(|it| it.1.clone());
    m.state::<Batch>().is_in_directive = earlier.is_none();
    Ok(earlier.map(|message| diagnose(m, message)).is_none().into())
}

/// `lend_names(+Call)`: a bridge calls this on the way from a test to the submission.
fn lend_names(m: &mut Machine, [call]: [Cell; 1]) -> Result<bool> {
    m.lend_names(call);
    Ok(true)
}
