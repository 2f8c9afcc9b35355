//! The top level: reads a query, shows its answers, and asks for the next, as GNU Prolog does.

mod editor;
mod keys;
mod queries;
mod typeahead;

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use hornlet::{Answer, Diagnostic, Engine, Error, Report, Severity};

use crate::{draw, keyboard, report, screen, status};
pub use keys::decide;
use keys::{HAS_GREETED, More};
use queries::{PROMPT, Queries, Typed};

const BANNER: &str = concat!(
    "hornlet ",
    env!("CARGO_PKG_VERSION"),
    ". End a query with a full stop. Type `help.` for help, and `halt.` to leave.\n"
);

const NO_FULL_STOP: &str = "syntax error: the input ended before the query's full stop";

/// Prints the banner. From now on, files are announced as they load.
pub fn greet(is_quiet: bool) {
    if !is_quiet {
        screen::remark_on_new_line(BANNER);
    }
    HAS_GREETED.store(true, Relaxed);
}

pub fn follow_loading(event: &Report) {
    if HAS_GREETED.load(Relaxed) {
        // If the output has failed, the next prompt will find that out too.
        let _ = match event {
            Report::Loading(name) => screen::print(&format!("compiling {name} for byte code...\n")),
            Report::Loaded(name) => {
                screen::end_line().and_then(|()| screen::print(&format!("{name} compiled\n")))
            }
            _ => Ok(()),
        };
    }
}

/// Answers `first_queries` as if they had been typed, and then the user's. Gives the exit status.
pub fn run(
    engine: &mut Engine,
    first_queries: &[String],
    timeout: Option<Duration>,
) -> Result<u8, Error> {
    let is_typed = io::stdin().is_terminal();
    let interrupt = engine.interrupt_handle();
    if is_typed {
        let interrupt = interrupt.clone();
        // If this fails, Ctrl-C ends the process, as it does when the queries come from a pipe.
        let _ = ctrlc::set_handler(move || {
            keyboard::set_interrupted(true);
            interrupt.interrupt();
        });
    }
    let engine = RefCell::new(engine);
    let mut queries = Queries::new(&engine);
    let mut first_queries = first_queries.iter();
    while !keys::wants_to_exit() {
        status::reset();
        keyboard::set_interrupted(false);
        screen::end_line()?;
        let typed = if let Some(query) = first_queries.next() {
            screen::print(&format!(
                "{PROMPT}{}.\n",
                query.trim_end().trim_end_matches('.')
            ))?;
            Typed::Query(query.clone())
        } else {
            // `--timeout` limits a wait for piped input, but not a wait for someone to type.
            keyboard::set_timeout(timeout.filter(|_| !is_typed));
            queries.next()?
        };
        let engine = &mut **engine.borrow_mut();
        let outcome = match typed {
            // The user must be able to leave, so the sandbox does not refuse these.
            Typed::Query(query) if query.trim_end() == "halt." => return Ok(status::SUCCESS),
            Typed::Query(query) if query.trim_end() == "end_of_file." => break,
            Typed::Query(query) => {
                interrupt.reset();
                keyboard::set_timeout(timeout);
                answer(engine, &query, timeout)
            }
            Typed::Unfinished => {
                screen::end_line()?;
                screen::print(
                    "uncaught exception: error(syntax_error(end_of_file),read_term/3)\n",
                )?;
                report::message(Severity::Error, "syntax_error", NO_FULL_STOP);
                Ok(())
            }
            Typed::Dropped => Ok(()),
            Typed::TimedOut => return Ok(report::error(&Error::TimeLimit, None)),
            Typed::End => break,
        };
        match outcome {
            Ok(()) => {}
            Err(Error::Halt(status)) => return Ok(status as u8),
            Err(error @ Error::Io(_)) => return Err(error),
            Err(error) => {
                engine.reset_streams();
                explain(&error, engine.diagnosis())?;
            }
        }
    }
    screen::end_line()?;
    Ok(status::SUCCESS)
}

fn answer(engine: &mut Engine, query: &str, timeout: Option<Duration>) -> Result<(), Error> {
    let mut answers = engine.query(query).into_iter();
    let mut more = More::Next;
    let verdict = loop {
        let Some(answer) = answers.next().transpose()? else {
            break "no";
        };
        let may_have_more = answers.may_have_more();
        show(&answer, may_have_more, timeout)?;
        if !may_have_more {
            break "yes";
        } else if more == More::Next {
            more = keys::ask_for_more()?;
        }
        match more {
            More::Next | More::All => screen::end_line()?,
            More::Enough => break "yes",
            More::Drop => return answers.close(),
        }
    };
    // Cleanup goals may still have something to write.
    answers.close()?;
    screen::end_line()?;
    Ok(screen::print(&format!("\n{verdict}\n"))?)
}

/// Leaves the last line unfinished, for a question to follow.
fn show(answer: &Answer, may_have_more: bool, timeout: Option<Duration>) -> Result<(), Error> {
    let mut lines = TimedText {
        text: String::new(),
        deadline: timeout.map(|time| Instant::now() + time),
    };
    for binding in answer.bindings() {
        write!(lines, "\n{binding}").map_err(|_| Error::TimeLimit)?;
    }
    for goal in answer.pending_goals() {
        write!(lines, "\n{goal}").map_err(|_| Error::TimeLimit)?;
    }
    let mut lines = lines.text;
    if lines.is_empty() && may_have_more {
        lines += "\ntrue";
    }
    screen::end_line()?;
    Ok(screen::print(&lines)?)
}

/// Text that can be added to until a deadline. A list of huge integers can take hours to spell out.
struct TimedText {
    text: String,
    deadline: Option<Instant>,
}

impl Write for TimedText {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(fmt::Error),
            _ => self.text.write_str(more),
        }
    }
}

/// GNU Prolog's line, and below it the cause in words.
fn explain(error: &Error, diagnosis: Option<&Diagnostic>) -> io::Result<()> {
    screen::end_line()?;
    let (ball, diagnosis) = match error {
        Error::Interrupted if keys::wants_to_exit() => return Ok(()),
        Error::Interrupted => return screen::print("execution aborted\n"),
        Error::Syntax(mistake) => {
            let place = format!("query:{}:{}", mistake.line(), mistake.column());
            (
                Some(format!("error(syntax_error('{place}'),read_term/3)")),
                Some(mistake),
            )
        }
        _ => (
            diagnosis.and_then(Diagnostic::ball).map(String::from),
            diagnosis,
        ),
    };
    if let Some(ball) = ball {
        screen::print(&format!("uncaught exception: {ball}\n"))?;
    }
    match diagnosis {
        Some(diagnosis) => screen::remark(&draw::diagnostic(diagnosis, draw::Ball::Omitted)),
        None => drop(report::error(error, None)),
    }
    Ok(())
}
