//! Getting back the keys that the line editor has read past the end of a query.
//!
//! An editor or tmux sends many lines at once. rustyline reads them all into a buffer of its own,
//! where `read/1` and `[user]` could not find them. So it is not allowed to accept a query at once.
//! It first goes through the keys that remain, which are collected here, until it runs out.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use crate::terminal::{self, CONTROL_D};

#[derive(Clone, Default)]
pub struct Typeahead(Arc<Mutex<State>>);

#[derive(Default)]
enum State {
    #[default]
    Editing,
    /// The latest key was Enter, at the end of the text.
    Entered,
    Collecting {
        query: String,
        keys: String,
    },
}

impl Typeahead {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts to collect the keys that follow a whole query, if it can, and says whether it has.
    pub fn collect_after(&self, query: &str) -> bool {
        let mut state = self.state();
        let can_collect = matches!(*state, State::Entered) && terminal::stop_waiting();
        if can_collect {
            let (query, keys) = (query.into(), String::new());
            *state = State::Collecting { query, keys };
        }
        can_collect
    }

    /// The query and the keys after it, if any were being collected.
    pub fn finish(&self) -> Option<(String, String)> {
        match std::mem::take(&mut *self.state()) {
            State::Collecting { query, keys } => Some((query, keys)),
            _ => None,
        }
    }
}

impl ConditionalEventHandler for Typeahead {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, line: &EventContext) -> Option<Cmd> {
        let typed = match *event.get(0)? {
            KeyEvent(KeyCode::Enter, _) | KeyEvent(KeyCode::Char('J'), Modifiers::CTRL) => '\n',
            KeyEvent(KeyCode::Char('D'), Modifiers::CTRL) => CONTROL_D,
            KeyEvent(KeyCode::Tab, _) => '\t',
            KeyEvent(KeyCode::Char(character), Modifiers::NONE) => character,
            _ => '\0',
        };
        let is_at_end = line.pos() == line.line().len();
        let mut state = self.state();
        if let State::Collecting { keys, .. } = &mut *state {
            keys.extend((typed != '\0').then_some(typed));
            return Some(Cmd::Noop);
        }
        *state = match typed {
            '\n' if is_at_end => State::Entered,
            _ => State::Editing,
        };
        // Ctrl-D at the end of an unfinished query ends it. Elsewhere it deletes, as usual.
        (typed == CONTROL_D && is_at_end && line.pos() > 0).then_some(Cmd::AcceptLine)
    }
}
