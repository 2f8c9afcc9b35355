//! Output into a term, for `format/3` and `with_output_to/2`.

use super::text::Unit;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("begin_capture", Access::Pure, &Det(begin_capture)),
    Builtin::internal("end_capture", Access::Pure, &Det(end_capture)),
];

enum Form {
    Atom,
    String,
    List(Unit),
}

/// `atom(A)`, `string(S)`, `codes(C)`, `chars(C)`, or one of the last two with a tail.
pub(super) struct TermSink {
    form: Form,
    result: Cell,
    tail: Cell,
}

impl TermSink {
    pub(super) fn of(m: &Machine, term: Cell) -> Option<Self> {
        let functor = m.heap.functor(term)?;
        let form = match (m.text(functor.name), functor.arity()) {
            ("atom", 1) => Form::Atom,
            ("string", 1) if m.is_swi() => Form::String,
            ("string", 1) | ("codes", 1 | 2) => Form::List(Unit::Code),
            ("chars", 1 | 2) => Form::List(Unit::Character),
            _ => return None,
        };
        let arguments = m.heap.arguments(term);
        Some(Self {
            form,
            result: arguments[0],
            tail: *arguments.get(1).unwrap_or(&Cell::NIL),
        })
    }

    fn expect(m: &Machine, term: Cell) -> Result<Self> {
        if term.is_variable() {
            return Err(Throw::instantiation_error());
        }
        Self::of(m, term).ok_or_else(|| Throw::domain_error("output_sink", term))
    }

    pub(super) fn receive(self, m: &mut Machine, text: &str) -> Result<bool> {
        let unit = match self.form {
            Form::Atom => return m.unify_long_atom(self.result, text),
            Form::String => return m.unify_string(self.result, text),
            Form::List(unit) => unit,
        };
        m.reserve_cells(3 * text.len())?;
        let elements: Vec<Cell> = text
            .chars()
            .map(|character| unit.term(m, character))
            .collect();
        let list = m.heap.new_partial_list(elements, self.tail);
        m.unify(self.result, list)
    }
}

/// `begin_capture(+Sink, -Stream)`: makes a new stream in memory the current output.
fn begin_capture(m: &mut Machine, [sink, stream]: [Cell; 2]) -> Result<bool> {
    TermSink::expect(m, sink)?;
    m.streams.current_output = m.streams.open_capture();
    let term = m.stream_term(m.streams.current_output);
    m.unify(stream, term)
}

/// `end_capture(+Stream, +Sink)`: closes the stream, and gives the sink what was written to it.
fn end_capture(m: &mut Machine, [stream, sink]: [Cell; 2]) -> Result<bool> {
    let id = m.expect_stream(stream)?;
    let text = m.streams.take_captured(id);
    m.streams.close(id)?;
    TermSink::expect(m, sink)?.receive(m, &text)
}
