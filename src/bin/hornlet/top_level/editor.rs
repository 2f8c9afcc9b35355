//! Line editing on a terminal: whole queries, history, completion and a hint.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs, io};

use hornlet::Severity;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Event, EventHandler, Helper};

use super::typeahead::Typeahead;
use crate::terminal::CONTROL_D;
use crate::{keyboard, report, screen};

/// The line editor looks at the engine between queries.
pub type SharedEngine<'engine> = RefCell<&'engine mut hornlet::Engine>;

pub const PROMPT: &str = "| ?- ";
const HISTORY_ENTRIES: usize = 1000;
const NOT_UTF8: &str =
    "the line was dropped, because a key sent a byte that is not UTF-8; set the terminal to UTF-8";

pub struct Editor<'a, 'engine> {
    editor: rustyline::Editor<QueryHelper<'a, 'engine>, FileHistory>,
    history: Option<PathBuf>,
    typeahead: Typeahead,
}

impl<'a, 'engine> Editor<'a, 'engine> {
    pub fn new(engine: &'a SharedEngine<'engine>) -> rustyline::Result<Self> {
        let config = Config::builder().max_history_size(HISTORY_ENTRIES)?;
        let config = config.completion_type(CompletionType::List).build();
        let mut editor = rustyline::Editor::with_config(config)?;
        let typeahead = Typeahead::default();
        editor.set_helper(Some(QueryHelper {
            engine,
            typeahead: typeahead.clone(),
        }));
        let handler = EventHandler::Conditional(Box::new(typeahead.clone()));
        editor.bind_sequence(Event::Any, handler);
        // Failures to read or write the history are ignored, since the top level works without it.
        let history = history_file();
        if let Some(file) = &history {
            let _ = editor.load_history(file);
        }
        Ok(Self {
            editor,
            history,
            typeahead,
        })
    }

    /// Text that holds a whole query, unless Ctrl-D ended it. Editing begins with `begun`.
    pub fn read(&mut self, begun: &str) -> io::Result<String> {
        let line = self.editor.readline_with_initial(PROMPT, (begun, ""));
        let text = match (self.typeahead.finish(), line) {
            (Some((query, keys)), _) => {
                screen::print(&keys.replace(CONTROL_D, ""))?;
                keyboard::put_back(&keys);
                query
            }
            (_, Ok(text)) => text,
            (_, Err(ReadlineError::Eof)) => return Ok(String::new()),
            (_, Err(ReadlineError::Interrupted)) => return Err(keyboard::INTERRUPTED.into()),
            (_, Err(ReadlineError::Io(error))) if error.kind() == io::ErrorKind::InvalidData => {
                report::message(Severity::Warning, "io_error", NOT_UTF8);
                return Err(keyboard::INTERRUPTED.into());
            }
            (_, Err(error)) => return Err(io::Error::other(error)),
        };
        if self
            .editor
            .add_history_entry(text.trim())
            .is_ok_and(|is_new| is_new)
            && let Some(file) = &self.history
        {
            let _ = file.parent().map(fs::create_dir_all);
            let _ = self.editor.append_history(file);
        }
        Ok(text + "\n")
    }
}

fn history_file() -> Option<PathBuf> {
    let variable = if cfg!(windows) {
        "LOCALAPPDATA"
    } else {
        "XDG_STATE_HOME"
    };
    let chosen = env::var_os(variable).filter(|folder| !folder.is_empty());
    let state = chosen
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".local/state")))?;
    Some(state.join("hornlet/history"))
}

struct QueryHelper<'a, 'engine> {
    engine: &'a SharedEngine<'engine>,
    typeahead: Typeahead,
}

impl Helper for QueryHelper<'_, '_> {}

impl Highlighter for QueryHelper<'_, '_> {}

impl Validator for QueryHelper<'_, '_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(match self.engine.borrow().query_length(context.input()) {
            // An empty message keeps the editor going, and adds no line break.
            Some(_) if self.typeahead.collect_after(context.input()) => {
                ValidationResult::Invalid(Some(String::new()))
            }
            Some(_) => ValidationResult::Valid(None),
            None => ValidationResult::Incomplete,
        })
    }
}

impl Completer for QueryHelper<'_, '_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        let start = line[..at].trim_end_matches(is_in_word).len();
        let word = &line[start..at];
        if !word.starts_with(char::is_lowercase) {
            return Ok((at, Vec::new()));
        }
        let engine = self.engine.borrow();
        let fits = |atom: &&str| atom.starts_with(word) && atom.chars().all(is_in_word);
        let atoms: BTreeSet<&str> = engine.atoms().filter(fits).collect();
        Ok((start, atoms.into_iter().map(String::from).collect()))
    }
}

/// Unlike a plain string, this hint cannot be taken into the line by an arrow key.
struct FullStopHint;

impl Hint for FullStopHint {
    fn display(&self) -> &str {
        "% a query ends with a full stop"
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for QueryHelper<'_, '_> {
    type Hint = FullStopHint;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<FullStopHint> {
        let before = line.strip_suffix('\n').filter(|_| at == line.len())?;
        let (query, last_line) = before.rsplit_once('\n')?;
        (last_line.trim().is_empty() && !is_blank(query)).then_some(FullStopHint)
    }
}

/// Whether the text is only layout and finished comments.
pub fn is_blank(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        text = if text.starts_with('%') {
            text.split_once('\n').map_or("", |(_, rest)| rest)
        } else if let Some((_, rest)) = text.strip_prefix("/*").and_then(|it| it.split_once("*/")) {
            rest
        } else {
            return text.is_empty();
        };
    }
}
