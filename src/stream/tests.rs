//! What only a host can see: when a stream reads, and when it writes.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};

use super::{Sink, Source, StreamId, Streams};
use crate::error::{Stop, Thrown};
use crate::syntax::Dialect;

/// A terminal of sorts. It records each read and write, and input arrives a piece at a time.
#[derive(Clone, Default)]
struct Console {
    events: Arc<Mutex<Vec<String>>>,
    input: VecDeque<&'static [u8]>,
}

impl Console {
    fn with_input(pieces: &[&'static [u8]]) -> (Self, Streams) {
        let console = Self {
            input: pieces.iter().copied().collect(),
            ..Self::default()
        };
        let sink = || Sink::host(console.clone());
        let streams = Streams::new(Source::host(console.clone()), sink(), sink());
        (console, streams)
    }

    fn events(&self) -> Vec<String> {
        self.events.lock().unwrap().clone()
    }
}

impl Read for Console {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.events.lock().unwrap().push("wait".into());
        self.input.pop_front().unwrap_or_default().read(buffer)
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.events
            .lock()
            .unwrap()
            .push(String::from_utf8_lossy(bytes).into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn clause(streams: &mut Streams) -> String {
    streams
        .reading(StreamId::INPUT)
        .clause_text(&Dialect::default(), usize::MAX)
        .unwrap()
        .0
}

#[test]
fn a_prompt_is_flushed_only_before_waiting() {
    let (console, mut streams) = Console::with_input(&[b"a. b.\n", b"c.\n", b"unread"]);
    for (prompt, text) in [("1", "a."), ("2", " b."), ("3", "\nc.")] {
        streams.write(StreamId::OUTPUT, prompt.as_bytes()).unwrap();
        assert_eq!(clause(&mut streams), text);
    }
    assert_eq!(console.events(), ["1", "wait", "23", "wait"]);
}

#[test]
fn output_comes_before_a_later_error() {
    let (console, mut streams) = Console::with_input(&[]);
    for (id, text) in [
        (StreamId::OUTPUT, "a"),
        (StreamId::OUTPUT, "b"),
        (StreamId::ERROR, "!"),
    ] {
        streams.write(id, text.as_bytes()).unwrap();
    }
    assert_eq!(console.events(), ["ab", "!"]);
}

#[test]
fn a_character_can_arrive_in_pieces() {
    let (_, mut streams) = Console::with_input(&[b"'\xE2", b"\x82", b"\xAC'", b".", b"\n"]);
    assert_eq!(clause(&mut streams), "'€'.");
}

#[test]
fn input_goes_on_after_the_end_that_a_terminal_reports() {
    let (_, mut streams) = Console::with_input(&[b"", b"a"]);
    let mut reading = streams.reading(StreamId::INPUT);
    let found = [reading.peek_char(), reading.get_char(), reading.get_char()];
    assert_eq!(found.map(Result::unwrap), [None, None, Some('a')]);
}

#[test]
fn an_abandoned_capture_does_not_keep_the_output() {
    let mut streams = Streams::default();
    streams.current_output = streams.open_capture();
    streams.abandon_captures();
    assert_eq!(streams.current_output, StreamId::OUTPUT);
    assert!(streams.ids().into_iter().all(StreamId::is_standard));
}

#[test]
fn only_a_closed_standard_output_stops_the_query() {
    let closed = || Sink::host(io::pipe().unwrap().1);
    let mut streams = Streams::new(Source::Refused, closed(), closed());
    let failure = streams.write(StreamId::ERROR, b"a").unwrap_err();
    assert!(matches!(
        *failure.0,
        Thrown::Error {
            name: "system_error",
            ..
        }
    ));
    streams.write(StreamId::OUTPUT, b"a").unwrap();
    let failure = streams.flush_output(StreamId::OUTPUT).unwrap_err();
    assert!(matches!(*failure.0, Thrown::Stop(Stop::OutputClosed)));
}
