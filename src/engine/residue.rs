//! What untrusted code could leave behind for later queries, and putting it back.
//!
//! In the sandbox or under a seal, the debugger and the standard streams go back to what they were when
//! a query or a consult ends. The seal [restores more](Machine::restore_sealed_state).

use crate::atom::Atom;
use crate::machine::{Machine, Tracer};
use crate::stream::{self, Prompt, StreamId};
use crate::term::Cell;

const STANDARD: [StreamId; 3] = [StreamId::INPUT, StreamId::OUTPUT, StreamId::ERROR];

/// The goals with which a person at a top level changes the [`Settings`] on purpose.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "trace", "notrace", "spy", "nospy", "nospyall", "debug", "nodebug", "leash",
    "set_input", "set_output", "see", "seen", "tell", "told", "set_stream", "prompt",
];

/// How things stood when a query or a consult began.
pub struct Settings {
    tracer: Tracer,
    input: StreamId,
    output: StreamId,
    standard: [Option<stream::Settings>; 3],
    prompt: Prompt,
}

impl Settings {
    /// `None` for an engine whose program is trusted.
    pub fn of(m: &mut Machine) -> Option<Self> {
        (m.policy.sandbox || m.program.seal.is_some()).then(|| Self {
            tracer: m.tracer.clone(),
            input: m.streams.current_input,
            output: m.streams.current_output,
            standard: STANDARD.map(|id| m.streams.settings(id).cloned()),
            prompt: m.streams.prompt().clone(),
        })
    }

    pub fn restore(self, m: &mut Machine) {
        m.tracer = self.tracer;
        let streams = &mut m.streams;
        // Either may have been closed since.
        streams.current_input = streams
            .input(self.input)
            .map_or(StreamId::INPUT, |_| self.input);
        streams.current_output = streams
            .output(self.output)
            .map_or(StreamId::OUTPUT, |_| self.output);
        for (id, settings) in STANDARD.into_iter().zip(self.standard) {
            streams.change_settings(id, settings.expect("a standard stream is always open"));
        }
        *streams.prompt() = self.prompt;
    }
}

/// Whether the query is a command such as `trace.`, whose change is meant to last. A sealed engine
/// takes none, because its queries may come from anyone.
pub fn is_command(m: &Machine, mut query: Cell) -> bool {
    let is_one = |goal| {
        let functor = m.heap.functor(goal);
        functor
            .is_some_and(|it| COMMANDS.contains(&m.text(it.name)) && m.user_predicate(it).is_none())
    };
    if m.program.seal.is_some() {
        return false;
    }
    // The goal was read from text, so it has no cycle.
    while let Some([first, rest]) = m.heap.unpack(query, Atom::COMMA) {
        if is_one(first) {
            return true;
        }
        query = rest;
    }
    is_one(query)
}
