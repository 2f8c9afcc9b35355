//! Marking submissions against a teacher's tests. This is for the `hornlet grade` command, and is no
//! part of the crate's promise.
//!
//! The tests are loaded once. A submission is loaded into a clone of that engine, so nothing that it
//! declares changes how they are read, and each test runs in a clone of the result.

mod loading;
mod step;
mod test;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

pub use test::{Outcome, Test, Verdict};

use super::{Builder, Engine, Error};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::load::{Faults, NotedTest, TEST_MISTAKE, Teacher};
use loading::load_files;

/// A teacher's tests, ready to be run on any number of submissions.
#[derive(Clone)]
pub struct Assignment {
    engine: Engine,
    teacher: Teacher,
    tests: Arc<[Test]>,
}

/// What came of a submission.
pub struct Marked {
    /// The diagnostics from loading it.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each test, in order.
    pub outcomes: Vec<Outcome>,
}

impl Assignment {
    /// Loads the teacher's files into a sandboxed engine, and gives their warnings too.
    ///
    /// # Errors
    /// [`Error::Load`] if there is a mistake in them.
    pub fn load(builder: Builder, files: &[PathBuf]) -> Result<(Self, Vec<Diagnostic>), Error> {
        let builder = builder.sandbox().capture_output();
        let mut engine = builder
            .input(io::empty())
            .error_output(io::sink())
            .build()?;
        let teacher = Teacher::new(&mut engine.machine);
        let (mut diagnostics, _) = load_files(&mut engine, files, Some(teacher), Faults::default());
        let noted = teacher
            .finish(&mut engine.machine)
            .map_err(|_| Error::MemoryLimit)?;
        let mut names = HashSet::default();
        for NotedTest {
            unit, name, place, ..
        } in &noted
        {
            if !names.insert((unit, name)) {
                let message = format!("there is already a test named `{unit}:{name}`");
                diagnostics.push(place.clone().error(TEST_MISTAKE, message));
            }
        }
        let is_mistake =
            |it: &Diagnostic| it.severity() == Severity::Error || it.kind() == TEST_MISTAKE;
        if diagnostics.iter().any(is_mistake) {
            return Err(Error::Load(diagnostics));
        }
        let tests = noted.into_iter().map(Test::from).collect();
        Ok((
            Self {
                engine,
                teacher,
                tests,
            },
            diagnostics,
        ))
    }

    /// In the order in which they were written.
    pub fn tests(&self) -> &Arc<[Test]> {
        &self.tests
    }

    /// Loads the files of the submission at `path`, and runs every test on it.
    pub fn mark(&self, path: &Path, files: &[PathBuf]) -> Marked {
        let unloaded = |kind, message| {
            (
                self.engine.clone(),
                vec![Location::of_file(path).error(kind, message)],
            )
        };
        // A fault of hornlet's own must not cost the rest of the class their marks.
        let (engine, diagnostics) = match files {
            [] => unloaded("io_error", "this folder has no `.pl` file"),
            _ => catch_unwind(AssertUnwindSafe(|| self.submit(files)))
                .unwrap_or_else(|_| unloaded("system_error", test::INTERNAL_FAULT)),
        };
        let outcomes = self.tests.iter().map(|test| test.run(&engine)).collect();
        Marked {
            diagnostics,
            outcomes,
        }
    }

    /// Loads a submission. Some faults, such as a directive that fills the memory, are found only
    /// after they have damaged the engine. The files are then loaded again into a fresh clone,
    /// without those faults. That may uncover more, so it is repeated a few times.
    fn submit(&self, files: &[PathBuf]) -> (Engine, Vec<Diagnostic>) {
        const MAX_RELOADS: usize = 3;
        let (mut known, mut reloads) = (Faults::default(), 0);
        loop {
            let (mut engine, count) = (self.engine.clone(), known.count());
            let (diagnostics, found) = load_files(&mut engine, files, None, known);
            if found.count() <= count || reloads == MAX_RELOADS {
                self.teacher
                    .restore(&mut engine.machine, &self.engine.machine);
                return (engine, diagnostics);
            }
            (known, reloads) = (found, reloads + 1);
        }
    }
}
