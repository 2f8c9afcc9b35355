//! `hornlet FILE...`: loads the files, and then runs the goals, the program's main goal or the top
//! level.

use std::fs;
use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use hornlet::{Builder, Engine, Error, Query, Report, Severity};

use crate::goals::RunArguments;
use crate::options::EngineOptions;
use crate::status::{self, FAILURE, SUCCESS};
use crate::{json, keyboard, report, rescue, screen, top_level};

/// An engine on the process's standard streams, which reports as it loads.
pub fn connected(builder: Builder) -> Builder {
    let builder = builder.input(keyboard::ProgramInput).on_report(|event| {
        top_level::follow_loading(&event);
        if let Report::Diagnostic(diagnostic) = event {
            report::diagnostic(diagnostic);
        }
    });
    let builder = if json::is_enabled() {
        builder
            .output(json::ProgramOutput("user_output"))
            .error_output(json::ProgramOutput("user_error"))
    } else {
        builder
            .output(screen::ProgramOutput)
            .error_output(io::stderr())
    };
    if io::stdout().is_terminal() && !json::is_enabled() {
        builder.unbuffered_output()
    } else {
        builder
    }
}

/// Gives the exit status.
pub fn run(arguments: &RunArguments, options: &EngineOptions) -> Result<u8, Error> {
    let words = arguments.program_arguments.iter();
    let builder = connected(options.builder()?)
        .on_pause(top_level::decide)
        .arguments(words.map(|word| word.to_string_lossy()));
    // The process is about to end, so freeing a large program piece by piece would be wasted time.
    let mut engine = ManuallyDrop::new(builder.build()?);
    rescue::protect(&mut engine);
    let mut session = Session {
        engine: &mut engine,
        arguments,
        timeout: options.timeout,
        deadline: options.timeout.map(|time| Instant::now() + time),
    };
    let ended = session.run();
    let met_limit = matches!(
        ended,
        Err(Error::TimeLimit | Error::InferenceLimit | Error::OutputLimit)
    );
    let status = ended.unwrap_or_else(|error| report::error(&error, engine.diagnosis()));
    if !met_limit && let Err(error) = engine.run_halt_goals() {
        return Ok(report::error(&error, engine.diagnosis()));
    }
    Ok(status)
}

struct Session<'a> {
    engine: &'a mut Engine,
    arguments: &'a RunArguments,
    timeout: Option<Duration>,
    /// When `--timeout` ends the loading and the goals. The top level times each query separately.
    deadline: Option<Instant>,
}

impl Session<'_> {
    fn run(&mut self) -> Result<u8, Error> {
        let arguments = self.arguments;
        let is_script = arguments.is_script() || json::is_enabled();
        keyboard::set_timeout(self.timeout);
        keyboard::set_shared(!is_script);
        if is_script {
            self.enforce_deadline();
        }
        self.attempt_all(&arguments.init_goal)?;
        let greets_first = !is_script && !arguments.files().any(may_be_script);
        if greets_first {
            top_level::greet(arguments.quiet);
        }
        for file in arguments.files() {
            self.check_deadline()?;
            load(self.engine, file)?;
        }
        self.attempt_all(&arguments.entry_goal)?;

        let main_goal = self.engine.main_goal();
        if !is_script && main_goal.is_none() {
            if !greets_first {
                top_level::greet(arguments.quiet);
            }
            return top_level::run(self.engine, &arguments.query_goal, self.timeout);
        } else if status::so_far() != SUCCESS {
            return Ok(status::so_far());
        } else if !is_script {
            keyboard::set_shared(false);
            self.enforce_deadline();
        }
        let succeeded = match main_goal {
            Some(goal) if arguments.goals.is_empty() && arguments.query.is_none() => {
                let query = self.engine.main_query().map(|it| until(self.deadline, it));
                let holds = query.map_or(Ok(false), Query::holds)?;
                explain_failure(holds, &goal.to_string())
            }
            _ => self.run_goals()?,
        };
        Ok(status::raise(if succeeded { SUCCESS } else { FAILURE }))
    }

    /// `-g`, `--query` and `-t`, up to the first that fails.
    fn run_goals(&mut self) -> Result<bool, Error> {
        let arguments = self.arguments;
        for goal in &arguments.goals {
            if !explain_failure(self.query(goal).holds()?, goal) {
                return Ok(false);
            }
        }
        if let Some(query) = &arguments.query
            && !self.print_answers(query)?
        {
            return Ok(false);
        }
        match arguments.top_level.as_deref() {
            // This `halt` comes from the command line, so the sandbox must not refuse it.
            None | Some("halt" | "halt.") => Ok(true),
            Some(goal) => Ok(explain_failure(self.query(goal).holds()?, goal)),
        }
    }

    fn print_answers(&mut self, query: &str) -> Result<bool, Error> {
        let wanted = self.arguments.answers.map_or(usize::MAX, NonZeroUsize::get);
        let mut has_answer = false;
        for answer in self.query(query).into_iter().take(wanted) {
            let answer = answer?;
            has_answer = true;
            screen::end_line()?;
            screen::print(&if json::is_enabled() {
                json::answer(&answer)
            } else {
                format!("{answer}\n")
            })?;
        }
        Ok(has_answer)
    }

    /// Runs the goals of GNU Prolog's options. The session continues even if one fails or throws.
    fn attempt_all(&mut self, goals: &[String]) -> Result<(), Error> {
        for goal in goals {
            match self.query(goal).holds() {
                Ok(true) => {}
                Ok(false) => warn_of_failure(goal),
                Err(error) => carry_on(self.engine, error)?,
            }
        }
        Ok(())
    }

    fn query(&mut self, text: &str) -> Query<'_> {
        until(self.deadline, self.engine.query(text))
    }

    fn check_deadline(&self) -> Result<(), Error> {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Error::TimeLimit),
            _ => Ok(()),
        }
    }

    fn enforce_deadline(&self) {
        if let Some(deadline) = self.deadline {
            rescue::enforce(deadline);
        }
    }
}

fn until(deadline: Option<Instant>, query: Query<'_>) -> Query<'_> {
    deadline.into_iter().fold(query, Query::deadline)
}

/// Consults a file. What goes wrong is reported, and shows in the exit status.
pub fn load(engine: &mut Engine, file: &Path) -> Result<(), Error> {
    engine
        .consult_file(file)
        .map(drop)
        .or_else(|error| carry_on(engine, error))
}

/// Reports an error, unless it is one that ends the process.
fn carry_on(engine: &Engine, error: Error) -> Result<(), Error> {
    match error {
        Error::Halt(_) | Error::TimeLimit | Error::InferenceLimit | Error::OutputLimit => {
            return Err(error);
        }
        Error::Io(ref cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Err(error),
        _ => status::raise(report::error(&error, engine.diagnosis())),
    };
    Ok(())
}

/// A script must print no banner, but only loading it shows that it is one. So the banner waits for
/// any file that mentions `initialization`, and for a pipe, which cannot be read twice.
fn may_be_script(file: &Path) -> bool {
    let names = [file.to_owned(), file.with_added_extension("pl")];
    names.iter().any(|name| match fs::metadata(name) {
        Ok(found) if found.is_file() => fs::read(name)
            .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("initialization")),
        found => found.is_ok_and(|found| !found.is_dir()),
    })
}

/// Says that a goal failed, if standard error is a terminal. A script learns it from the exit status.
fn explain_failure(holds: bool, goal: &str) -> bool {
    if !holds && io::stderr().is_terminal() && !json::is_enabled() {
        warn_of_failure(goal);
    }
    holds
}

fn warn_of_failure(goal: &str) {
    report::message(
        Severity::Warning,
        "goal_failed",
        &format!("the goal `{goal}` failed"),
    );
}
