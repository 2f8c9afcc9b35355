//! The questions that one key answers: after a solution, on Ctrl-C, and at the tracer's ports.
//!
//! From a pipe, a line stands for a key. A line that is no answer is left to be the next query.

use std::io::{self, IsTerminal};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hornlet::{Pause, Resume};

use crate::terminal::{self, CONTROL_C, CONTROL_D};
use crate::{keyboard, screen};

const ACTIONS: &str = "\nAction (; for next solution, a for all solutions, RET to stop) ? ";
const INTERRUPTION: &str = "Prolog interruption (h for help) ? ";
const INTERRUPTION_HELP: &str =
    "   a  abort      c  continue      e  exit      t  trace      h  help\n";
const PORT_HELP: &str =
    "   Enter or c  creep      s  skip      l  leap      r  retry      a  abort      h  help\n";

/// Whether the top level has begun, so that there is someone to answer a question.
pub static HAS_GREETED: AtomicBool = AtomicBool::new(false);

static WANTS_TO_EXIT: AtomicBool = AtomicBool::new(false);

/// Whether the query was aborted by `e`.
pub fn wants_to_exit() -> bool {
    WANTS_TO_EXIT.load(Relaxed)
}

#[derive(Clone, Copy, PartialEq)]
pub enum More {
    Next,
    All,
    Enough,
    /// Ctrl-C.
    Drop,
}

/// Asks whether to look for another solution, and ends the line.
pub fn ask_for_more() -> io::Result<More> {
    let mut prompt = " ? ";
    let (more, echo) = loop {
        match key(|| screen::print(prompt), "; a")? {
            ';' | ' ' => break (More::Next, ";\n"),
            'a' => break (More::All, "a\n"),
            '\n' | '.' | CONTROL_D => break (More::Enough, "\n"),
            CONTROL_C => break (More::Drop, "\n"),
            _ => prompt = ACTIONS,
        }
    };
    screen::print(echo).map(|()| more)
}

/// What the engine calls when it pauses.
pub fn decide(pause: Pause) -> Resume {
    let decision = match pause {
        Pause::Port(line) | Pause::UnleashedPort(line) if !HAS_GREETED.load(Relaxed) => {
            screen::remark_on_new_line(&format!("{line}\n"));
            Ok(Resume::Creep)
        }
        Pause::Interrupt(predicate) => after_interrupt(predicate),
        Pause::Port(line) => at_port(line),
        Pause::UnleashedPort(line) => screen::end_line()
            .and_then(|()| screen::print(&format!("{line}\n")))
            .map(|()| Resume::Creep),
        _ => Ok(Resume::Continue),
    };
    decision.unwrap_or(Resume::Abort)
}

fn after_interrupt(predicate: &str) -> io::Result<Resume> {
    keyboard::set_interrupted(false);
    screen::print("\n")?;
    screen::remark(&format!("interrupted while running {predicate}\n"));
    loop {
        match echoed_key(INTERRUPTION, "aceth")? {
            'c' => return Ok(Resume::Continue),
            't' => return Ok(Resume::Creep),
            'a' | CONTROL_C => return Ok(Resume::Abort),
            'e' | CONTROL_D => {
                WANTS_TO_EXIT.store(true, Relaxed);
                return Ok(Resume::Abort);
            }
            _ => screen::remark(INTERRUPTION_HELP),
        }
    }
}

fn at_port(line: &str) -> io::Result<Resume> {
    screen::end_line()?;
    loop {
        match echoed_key(&format!("{line} ? "), "cslra h")? {
            '\n' | ' ' | 'c' => return Ok(Resume::Creep),
            's' => return Ok(Resume::Skip),
            'r' => return Ok(Resume::Retry),
            'l' => return Ok(Resume::Continue),
            'a' | CONTROL_C | CONTROL_D => return Ok(Resume::Abort),
            _ => screen::remark(PORT_HELP),
        }
    }
}

fn echoed_key(prompt: &str, answers: &str) -> io::Result<char> {
    let key = key(|| screen::print(prompt), answers)?;
    let echo = Some(key).filter(char::is_ascii_graphic).map(String::from);
    screen::print(&(echo.unwrap_or_default() + "\n"))?;
    Ok(key)
}

/// Reads the key for a prompt. From a pipe it reads a line, which counts as Enter unless it is one of
/// `answers`.
fn key(prompt: impl Fn() -> io::Result<()>, answers: &str) -> io::Result<char> {
    if keyboard::take_key(';') {
        return prompt().map(|()| ';');
    } else if io::stdin().is_terminal() {
        return keyboard::off_the_clock(|| terminal::key(prompt));
    }
    prompt()?;
    // If the input has ended or stalled, the next prompt will find that out too.
    let line = keyboard::sentence().ok().flatten().unwrap_or_default();
    let text = line.trim_end_matches(['\r', '\n']);
    let text = if text.trim().is_empty() {
        text.get(..1).unwrap_or("")
    } else {
        text.trim()
    };
    match text.parse() {
        Ok(key) if answers.contains(key) => return Ok(key),
        _ if text.is_empty() || text == "." => {}
        _ => keyboard::put_back(&line),
    }
    Ok('\n')
}
