//! The records of `--json`: one object a line, each with a `type`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hornlet::{Answer, Diagnostic, Severity, Term, View};
use serde_json::{Value, json};

use crate::screen;

/// Past this, many JSON readers round an integer.
const MAX_EXACT: u64 = (1 << 53) - 1;

static IS_ENABLED: AtomicBool = AtomicBool::new(false);

pub fn enable() {
    IS_ENABLED.store(true, Relaxed);
}

pub fn is_enabled() -> bool {
    IS_ENABLED.load(Relaxed)
}

pub fn print(record: &Value) -> io::Result<()> {
    screen::print(&format!("{record}\n"))
}

/// Turns what the program writes to the stream with this alias into records.
pub struct ProgramOutput(pub &'static str);

impl Write for ProgramOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        print(&json!({"type": "output", "stream": self.0, "text": text}))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let (end_line, end_column) = diagnostic.end();
    json!({
        "type": "diagnostic",
        "severity": diagnostic.severity().to_string(),
        "kind": diagnostic.kind(),
        "message": diagnostic.message(),
        "file": diagnostic.source_name(),
        "line": diagnostic.line(),
        "column": diagnostic.column(),
        "end_line": end_line,
        "end_column": end_column,
        "help": diagnostic.help(),
        "exception": diagnostic.ball(),
        "notes": Vec::from_iter(diagnostic.notes().iter().map(self::diagnostic)),
    })
}

/// A diagnostic that has no place in a program.
pub fn message(severity: Severity, kind: &str, text: &str) -> Value {
    json!({"type": "diagnostic", "severity": severity.to_string(), "kind": kind, "message": text})
}

/// This is text and not a [`Value`], because writing or dropping one of those recurses.
pub fn answer(answer: &Answer) -> String {
    let mut line = String::from(r#"{"type":"answer","bindings":{"#);
    for (index, binding) in answer.bindings().enumerate() {
        let comma = if index > 0 { "," } else { "" };
        let _ = write!(line, "{comma}{}:", json!(binding.name()));
        match binding.value() {
            Some(value) => write_term(&mut line, value),
            None => line.push_str(r#"{"cyclic":true}"#),
        }
    }
    line.push('}');
    for (index, goal) in answer.pending_goals().enumerate() {
        line.push_str(if index > 0 { "," } else { r#","goals":["# });
        write_term(&mut line, goal.term());
    }
    let bracket = if answer.pending_goals().len() > 0 {
        "]"
    } else {
        ""
    };
    let _ = writeln!(line, r#"{bracket},"text":{}}}"#, json!(answer.to_string()));
    line
}

enum Piece<'term> {
    Text(&'static str),
    Term(&'term Term),
}

fn write_term(line: &mut String, term: &Term) {
    let mut pending = vec![Piece::Term(term)];
    while let Some(piece) = pending.pop() {
        let term = match piece {
            Piece::Text(text) => {
                line.push_str(text);
                continue;
            }
            Piece::Term(term) => term,
        };
        let _ = match term.view() {
            View::Atom("[]") => write!(line, "[]"),
            View::Atom(text) => write!(line, "{}", json!(text)),
            View::String(text) => write!(line, "{}", json!({"string": text})),
            View::Variable(name) => write!(line, "{}", json!({"variable": name})),
            // JSON has no number for these, so they are "inf", "-inf" and "nan".
            View::Float(value) if !value.is_finite() => {
                write!(
                    line,
                    "{}",
                    json!({"float": value.to_string().to_lowercase()})
                )
            }
            View::Float(value) => write!(line, "{}", json!({"float": value})),
            View::Integer(value) if value.unsigned_abs() <= MAX_EXACT => write!(line, "{value}"),
            View::Compound(".", [_, _]) => {
                let (elements, tail) = split_list(term);
                if tail.view() == View::Atom("[]") {
                    push_elements(&mut pending, elements, "]");
                    write!(line, "[")
                } else {
                    pending.extend([Piece::Text("}"), Piece::Term(tail)]);
                    push_elements(&mut pending, elements, r#"],"tail":"#);
                    write!(line, r#"{{"elements":["#)
                }
            }
            View::Compound(name, arguments) => {
                push_elements(&mut pending, arguments.iter().collect(), "]}");
                write!(line, r#"{{"functor":{},"arguments":["#, json!(name))
            }
            _ => write!(line, "{}", json!({"integer": term.to_string()})),
        };
    }
}

fn split_list(mut list: &Term) -> (Vec<&Term>, &Term) {
    let mut elements = Vec::new();
    while let View::Compound(".", [head, tail]) = list.view() {
        elements.push(head);
        list = tail;
    }
    (elements, list)
}

fn push_elements<'term>(pending: &mut Vec<Piece<'term>>, all: Vec<&'term Term>, end: &'static str) {
    let mut following = end;
    for element in all.into_iter().rev() {
        pending.extend([Piece::Text(following), Piece::Term(element)]);
        following = ",";
    }
}
