//! What untrusted code could leave behind for later queries, and putting it back.
//!
//! In the sandbox, the debugger and the current streams go back to what they were, unless the query
//! itself asks for the change. Under a seal the syntax always does.

use crate::atom::Atom;
use crate::machine::{Machine, Tracer};
use crate::stream::StreamId;
use crate::term::Cell;

/// The settings of a sandboxed engine when a query or a consult began.
pub struct Settings {
    tracer: Tracer,
    input: StreamId,
    output: StreamId,
}

impl Settings {
    pub fn of(m: &Machine) -> Option<Self> {
        m.policy.sandbox.then(|| Self {
            tracer: m.tracer.clone(),
            input: m.streams.current_input,
            output: m.streams.current_output,
        })
    }

    pub fn restore(self, m: &mut Machine) {
        m.tracer = self.tracer;
        (m.streams.current_input, m.streams.current_output) = (self.input, self.output);
    }
}

/// Whether one of the query's own goals changes the [`Settings`], as `trace` at a top level does.
pub fn sets_settings(m: &Machine, mut query: Cell) -> bool {
    let is_setting = |goal| {
        let name = m.heap.functor(goal).map(|functor| m.text(functor.name));
        matches!(
            name.unwrap_or_default(),
            "trace"
                | "notrace"
                | "spy"
                | "nospy"
                | "nospyall"
                | "debug"
                | "nodebug"
                | "set_input"
                | "set_output"
                | "see"
                | "seen"
                | "tell"
                | "told"
        )
    };
    // The goal comes from text or from a host's term, so it has no cycle.
    while let Some([first, rest]) = m.heap.unpack(query, Atom::COMMA) {
        if is_setting(first) {
            return true;
        }
        query = rest;
    }
    is_setting(query)
}

pub fn restore_syntax(m: &mut Machine) {
    let Some(sealed) = m.program.seal.as_ref().map(|seal| &seal.syntax) else {
        return;
    };
    let syntax = &mut m.dialect;
    if !syntax.operators.is_shared_with(&sealed.operators) {
        syntax.operators = sealed.operators.clone();
    }
    syntax.double_quotes = sealed.double_quotes;
    syntax.conversions.clone_from(&sealed.conversions);
}
