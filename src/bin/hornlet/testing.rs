//! `hornlet test`: runs each plunit test as a query of its own, so that each has its own limits and
//! none can end the others.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use hornlet::{Diagnostic, Engine, Error, FromTerm, Severity, Term, View};
use serde_json::json;

use crate::arguments::EngineOptions;
use crate::status::{self, FAILURE, SUCCESS};
use crate::{json, keyboard, report, rescue, screen, session};

/// For each test, unless `--timeout` says otherwise.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// Likewise, unless `--max-output` does.
const DEFAULT_MAX_OUTPUT: usize = 1 << 20;

pub const NO_TESTS: &str =
    "there are no tests; they go between `:- begin_tests(Unit).` and `:- end_tests(Unit).`";

/// Run the unit tests, between `:- begin_tests(Unit).` and `:- end_tests(Unit).`
#[derive(clap::Args)]
pub struct TestArguments {
    /// Programs and their tests. If these hold no tests, `NAME.plt` is loaded for `NAME.pl`
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    /// The program's own arguments: its flag `argv`
    #[arg(value_name = "ARG", last = true)]
    program_arguments: Vec<String>,
}

struct Test {
    unit: String,
    name: Term,
    /// `File:Line:Column`.
    place: Term,
    file: String,
    line: usize,
}

enum Outcome {
    Passed { left_choice: bool },
    Skipped { reason: String },
    Failed { expected: String, actual: String },
}

/// Runs the subcommand, and gives its exit status.
pub fn test(arguments: &TestArguments, options: &EngineOptions) -> Result<u8, Error> {
    let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let max_output = options.max_output.unwrap_or(DEFAULT_MAX_OUTPUT);
    let builder = options
        .builder()?
        .arguments(arguments.program_arguments.iter().cloned())
        .time_limit(timeout)
        .output_limit(max_output);
    let mut engine = session::connected(builder).build()?;
    rescue::protect(&mut engine);
    keyboard::set_timeout(Some(timeout));
    let tests = load(&mut engine, &arguments.files)?;
    if status::so_far() != SUCCESS {
        return Ok(status::so_far());
    } else if tests.is_empty() {
        report::message(Severity::Warning, "no_tests", NO_TESTS);
        return Ok(FAILURE);
    }
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for test in &tests {
        keyboard::set_timeout(Some(timeout));
        let (outcome, diagnosis) = test.run(&mut engine)?;
        match outcome {
            Outcome::Passed { .. } => passed += 1,
            Outcome::Skipped { .. } => skipped += 1,
            Outcome::Failed { .. } => failed += 1,
        }
        status::raise(if failed > 0 { FAILURE } else { SUCCESS });
        test.print(&outcome)?;
        diagnosis.inspect(report::diagnostic);
    }
    if json::is_enabled() {
        json::print(
            &json!({"type": "summary", "passed": passed, "failed": failed, "skipped": skipped}),
        )?;
    } else {
        screen::print(&format!(
            "\n{passed} passed, {failed} failed, {skipped} skipped\n"
        ))?;
    }
    Ok(status::so_far())
}

fn load(engine: &mut Engine, files: &[PathBuf]) -> Result<Vec<Test>, Error> {
    for file in files {
        load_one(engine, file)?;
    }
    if find_tests(engine)?.is_empty() {
        let companions = files.iter().map(|file| file.with_extension("plt"));
        for file in companions.filter(|file| file.is_file() && !files.contains(file)) {
            load_one(engine, &file)?;
        }
    }
    find_tests(engine)
}

/// A program that halts while it loads must not pass for one whose tests have succeeded.
fn load_one(engine: &mut Engine, file: &Path) -> Result<(), Error> {
    session::load(engine, file).map_err(|error| match error {
        Error::Halt(_) => Error::Usage(format!("{} halted while it was loading", file.display())),
        other => other,
    })
}

/// A program may redefine library predicates, but if it redefined the test runner it could fake its
/// results.
fn check_runner(engine: &mut Engine) -> Result<(), Error> {
    let query =
        engine.query("current_predicate(current_test/3) ; current_predicate(test_outcome/2)");
    if query.holds()? {
        let text = "the program defines current_test/3 or test_outcome/2, which run the tests";
        return Err(Error::Usage(text.into()));
    }
    Ok(())
}

/// Whether clauses or global variables take most of the memory. A test that runs away can leave it
/// so, and would then make the later tests fail. Undoing it is a last resort, as that closes files.
fn is_nearly_full(engine: &mut Engine) -> bool {
    let query = engine.query("statistics(memory, [Used, Free]), Used < Free");
    !query.holds().unwrap_or(false)
}

fn find_tests(engine: &mut Engine) -> Result<Vec<Test>, Error> {
    check_runner(engine)?;
    let answers = engine.query("current_test(Unit, Name, Place), Place = File:Line:_");
    let tests = answers.into_iter().map(|answer| {
        let answer = answer?;
        Ok(Test {
            unit: answer.get("Unit")?,
            name: answer.get("Name")?,
            place: answer.get("Place")?,
            file: answer.get("File")?,
            line: answer.get("Line")?,
        })
    });
    tests.collect()
}

impl Test {
    /// The outcome, and where the test was if it ended early.
    fn run(&self, engine: &mut Engine) -> Result<(Outcome, Option<Diagnostic>), Error> {
        check_runner(engine)?;
        let before = engine.clone();
        let query = engine.query("test_outcome(Place, Outcome)");
        let error = match query.bind("Place", self.place.clone()).first() {
            Ok(Some(answer)) => return Ok((answer.get("Outcome")?, None)),
            Ok(None) => Error::Usage("an earlier test has removed this one".into()),
            Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {
                return Err(error.into());
            }
            Err(error) => error,
        };
        if !matches!(error, Error::Halt(_)) {
            status::raise(status::of_error(&error));
        }
        let expected = if matches!(error, Error::Exception(_)) {
            "no exception"
        } else {
            "the test finishes"
        };
        let outcome = Outcome::Failed {
            expected: expected.into(),
            actual: error.to_string(),
        };
        // A diagnosis that points into the query above is dropped, since the user did not write that
        // query.
        let diagnosis = engine
            .diagnosis()
            .filter(|found| found.source_name() != "query");
        let diagnosis = diagnosis.cloned();
        if status::of_error(&error) == status::LIMIT && is_nearly_full(engine) {
            *engine = before;
            rescue::protect(engine);
        }
        Ok((outcome, diagnosis))
    }

    fn print(&self, outcome: &Outcome) -> io::Result<()> {
        let Self {
            unit,
            name,
            file,
            line,
            ..
        } = self;
        let name = name.get().unwrap_or_else(|_| name.to_string());
        if json::is_enabled() {
            let mut record =
                json!({"type": "test", "unit": unit, "name": name, "file": file, "line": line});
            match outcome {
                Outcome::Passed { left_choice } => {
                    record["result"] = json!("passed");
                    record["choice_point"] = json!(left_choice);
                }
                Outcome::Skipped { reason } => {
                    record["result"] = json!("skipped");
                    record["reason"] = json!(reason);
                }
                Outcome::Failed { expected, actual } => {
                    record["result"] = json!("failed");
                    record["expected"] = json!(expected);
                    record["actual"] = json!(actual);
                }
            }
            return json::print(&record);
        }
        screen::end_line()?;
        screen::print(&match outcome {
            Outcome::Passed { left_choice: false } => format!("ok      {unit}:{name}\n"),
            Outcome::Passed { .. } => format!("ok      {unit}:{name} (left a choice point)\n"),
            Outcome::Skipped { reason } => format!("skipped {unit}:{name} ({reason})\n"),
            Outcome::Failed { expected, actual } => format!(
                "FAILED  {unit}:{name} ({file}:{line})\n    expected: {expected}\n    actual:   {actual}\n"
            ),
        })
    }
}

impl FromTerm for Outcome {
    fn from_term(term: &Term) -> Result<Self, Error> {
        Ok(match term.view() {
            View::Compound("passed", [how]) => Self::Passed {
                left_choice: how.view() == View::Atom("nondet"),
            },
            View::Compound("skipped", [reason]) => Self::Skipped {
                reason: reason.get()?,
            },
            View::Compound("failed", [expected, actual]) => Self::Failed {
                expected: expected.get()?,
                actual: actual.get()?,
            },
            _ => return Err(Error::expected("test_outcome", term)),
        })
    }
}
