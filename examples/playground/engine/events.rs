//! Answers, proofs and errors as JSON. Each is cut short where a page could not show it all.

use std::fmt::{self, Display, Write};

use hornlet::{Answer, Binding, Diagnostic, Error, Proof, Term, View};
use serde_json::{Value, json};

const MAX_LINE_BYTES: usize = 5000;
const MAX_LINES: usize = 200;
const MAX_GRID_SIDE: usize = 36;
const MAX_PROOF_STEPS: usize = 2000;
const MAX_PROOF_DEPTH: usize = 100;

pub fn answer(answer: &Answer, may_have_more: bool) -> Value {
    let bindings = answer.bindings().map(|binding| {
        json!({ "name": binding.name(), "text": first_line(binding), "rows": rows(binding) })
    });
    let mut pending = Vec::from_iter(answer.pending_goals().take(MAX_LINES).map(first_line));
    if answer.pending_goals().len() > MAX_LINES {
        pending.push("…".into());
    }
    json!({
        "type": "answer",
        "bindings": Vec::from_iter(bindings),
        "pending": pending,
        "mayHaveMore": may_have_more,
    })
}

pub fn no() -> Value {
    json!({ "type": "no" })
}

/// The cells of `Grid` or `Board`, if it is a rectangle of atoms, integers and variables.
fn rows(binding: Binding) -> Option<Vec<Vec<String>>> {
    let is_drawn = matches!(binding.name(), "Grid" | "Board");
    let rows: Vec<Vec<Term>> = binding.value().filter(|_| is_drawn)?.get().ok()?;
    let width = rows.first()?.len();
    let fits = rows.len().max(width) <= MAX_GRID_SIDE && width > 0;
    let cell = |term: &Term| match term.view() {
        View::Variable(_) => Some(String::new()),
        View::Atom(name) => (name.chars().count() <= 3).then(|| name.into()),
        View::Integer(number @ -99..=999) => Some(number.to_string()),
        _ => None,
    };
    let row =
        |row: &Vec<Term>| (fits && row.len() == width).then(|| row.iter().map(cell).collect())?;
    rows.iter().map(row).collect()
}

/// The steps in the order of a drawing, each with its depth.
pub fn proof(root: &Proof) -> Value {
    let (mut steps, mut pending, mut is_whole) = (Vec::new(), vec![(root, 0)], true);
    while let Some((proof, depth)) = pending.pop() {
        if depth > MAX_PROOF_DEPTH || steps.len() == MAX_PROOF_STEPS {
            is_whole = false;
            continue;
        }
        // A proof displays its goal with the program's operators, which the goal alone does not know.
        let (text, place) = (first_line(proof), proof.place());
        let comment = place.map(|(source, line)| format!("  % {source}:{line}"));
        let goal = text
            .strip_suffix(&comment.unwrap_or_default())
            .unwrap_or(&text);
        steps.push(json!({ "depth": depth, "goal": goal, "line": place.map(|place| place.1) }));
        pending.extend(proof.children().iter().rev().map(|it| (it, depth + 1)));
    }
    json!({ "type": "proof", "steps": steps, "isWhole": is_whole })
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    json!({ "type": "diagnostic", "diagnostic": described(diagnostic) })
}

/// Why a query ended. `diagnosis` is the engine's.
pub fn error(error: &Error, diagnosis: Option<&Diagnostic>) -> Value {
    let diagnosis = match error {
        Error::Syntax(mistake) => Some(mistake),
        Error::Halt(status) => return json!({ "type": "halt", "status": status }),
        Error::Usage(_) | Error::Conversion(_) => None,
        _ => diagnosis,
    };
    json!({ "type": "error", "message": first_line(error), "diagnostic": diagnosis.map(described) })
}

fn described(diagnostic: &Diagnostic) -> Value {
    let fixes = (diagnostic.fixes().iter())
        .map(|fix| json!({ "start": fix.range.start, "end": fix.range.end, "text": fix.text }));
    json!({
        "severity": diagnostic.severity().to_string(),
        "kind": diagnostic.kind(),
        "message": diagnostic.message(),
        "help": diagnostic.help(),
        "ball": diagnostic.ball(),
        "source": diagnostic.source_name(),
        "start": (diagnostic.line(), diagnostic.column()),
        "end": diagnostic.end(),
        "sourceLine": diagnostic.source_line().filter(|it| it.len() <= MAX_LINE_BYTES),
        "notes": Vec::from_iter(diagnostic.notes().iter().map(described)),
        "fixes": Vec::from_iter(fixes),
    })
}

/// The rest is never formatted, which for a huge term could take long.
fn first_line(value: impl Display) -> String {
    struct Line(String);

    impl Write for Line {
        fn write_str(&mut self, more: &str) -> fmt::Result {
            for character in more.chars() {
                if character == '\n' {
                    return Err(fmt::Error);
                } else if self.0.len() >= MAX_LINE_BYTES {
                    self.0.push('…');
                    return Err(fmt::Error);
                }
                self.0.push(character);
            }
            Ok(())
        }
    }

    let mut line = Line(String::new());
    // An error only says that the line has ended.
    let _ = write!(line, "{value}");
    line.0
}
