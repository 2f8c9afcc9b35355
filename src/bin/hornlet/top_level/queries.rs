//! Reading the next query: with the line editor on a terminal, and line by line otherwise.

use std::io::{self, IsTerminal};

pub use super::editor::PROMPT;
use super::editor::{Editor, SharedEngine, is_blank};
use crate::terminal::CONTROL_D;
use crate::{keyboard, screen};

pub enum Typed {
    Query(String),
    /// The input ended before a full stop.
    Unfinished,
    /// Ctrl-C.
    Dropped,
    TimedOut,
    End,
}

pub struct Queries<'a, 'engine> {
    engine: &'a SharedEngine<'engine>,
    editor: Option<Editor<'a, 'engine>>,
}

impl<'a, 'engine> Queries<'a, 'engine> {
    pub fn new(engine: &'a SharedEngine<'engine>) -> Self {
        let is_basic = |name: String| ["dumb", "emacs", "cons25"].contains(&&*name.to_lowercase());
        let can_edit = io::stdin().is_terminal()
            && io::stdout().is_terminal()
            && !std::env::var("TERM").is_ok_and(is_basic);
        Self {
            engine,
            editor: can_edit.then(|| Editor::new(engine).ok()).flatten(),
        }
    }

    /// Prompts, and reads through the next full stop. What follows it is left to be read next.
    pub fn next(&mut self) -> io::Result<Typed> {
        let text = match self.read() {
            Err(error) if error.kind() == keyboard::INTERRUPTED => return Ok(Typed::Dropped),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => return Ok(Typed::TimedOut),
            text => text?,
        };
        let Some(length) = self.engine.borrow().query_length(&text) else {
            return Ok(if is_blank(&text) {
                Typed::End
            } else {
                Typed::Unfinished
            });
        };
        let (query, rest) = text.split_at(length);
        let (rest_of_line, later_lines) = rest.split_once('\n').unwrap_or((rest, ""));
        keyboard::put_back(if is_blank(rest_of_line) {
            later_lines
        } else {
            rest
        });
        Ok(Typed::Query(query.trim_start().into()))
    }

    fn read(&mut self) -> io::Result<String> {
        let is_whole = |text: &str| self.engine.borrow().query_length(text).is_some();
        if let Some(editor) = &mut self.editor {
            let (unread, is_ended) = keyboard::take_unread();
            if is_ended && !is_whole(&unread) {
                keyboard::take_key(CONTROL_D);
            } else if !is_whole(&unread) {
                return editor.read(unread.trim_start());
            }
            return screen::print(PROMPT).map(|()| unread);
        }
        screen::print(PROMPT)?;
        let (mut text, mut end) = (String::new(), None);
        while let Some(sentence) = keyboard::sentence()? {
            text += &sentence;
            if text.len() > keyboard::MAX_BYTES {
                return Err(io::Error::other("a query is longer than 64 MiB"));
            } else if end.is_none() && may_end_query(&sentence) {
                end = self.engine.borrow().query_length(&text);
            }
            // If the rest of its line is blank, that belongs to the query too.
            if end.is_some_and(|end| text.ends_with('\n') || !is_blank(&text[end..])) {
                break;
            }
        }
        Ok(text)
    }
}

/// A quick test that spares scanning a long query again after each of its lines.
fn may_end_query(line: &str) -> bool {
    let mut after_dots = line.split('.').skip(1);
    after_dots.any(|after| !after.starts_with(char::is_alphanumeric))
}
