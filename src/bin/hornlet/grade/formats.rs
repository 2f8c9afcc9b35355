//! The reports. Each is a header, a part for each submission, and a footer, so that it can be
//! written as the class is marked. Names and output are the students' text, and are always escaped.

use hornlet::grading::{Test, Verdict};
use serde_json::{Value, json};

use super::folder::Submission;
use super::marks::{Mark, Marks};
use crate::json;

const ERRORS: &[Verdict] = &[Verdict::Error, Verdict::Limit, Verdict::Forbidden];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
    Junit,
    Tap,
    Gradescope,
}

pub struct Report {
    format: Format,
    /// That of the longest name, in the table.
    width: usize,
    /// How many tests have been reported, in TAP.
    tests_done: usize,
}

impl Report {
    /// The report and its header.
    pub fn begin(format: Format, tests: &[Test], class: &[Submission]) -> (Self, String) {
        let header = match format {
            Format::Csv => {
                let columns = ["submission", "score", "max_score", "load_errors"].map(String::from);
                let tests = tests
                    .iter()
                    .map(|it| as_text(&format!("{}:{}", it.unit, it.name)));
                csv_row(columns.into_iter().chain(tests))
            }
            Format::Junit => "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".into(),
            Format::Tap => format!("TAP version 13\n1..{}\n", tests.len() * class.len()),
            Format::Table | Format::Json | Format::Gradescope => String::new(),
        };
        let width = class
            .iter()
            .map(|it| it.name.chars().count())
            .max()
            .unwrap_or(0);
        (
            Self {
                format,
                width,
                tests_done: 0,
            },
            header,
        )
    }

    pub fn part(&mut self, marks: &Marks) -> String {
        match self.format {
            Format::Table => table_row(marks, self.width),
            Format::Csv => {
                let totals = [marks.score(), marks.max_score(), marks.load_errors as f64];
                let numbers = totals.into_iter().chain(marks.each().map(Mark::score));
                csv_row(
                    [as_text(&marks.name)]
                        .into_iter()
                        .chain(numbers.map(|it| it.to_string())),
                )
            }
            Format::Json => json_lines(marks),
            Format::Junit => junit_suite(marks),
            Format::Tap => String::from_iter(marks.each().map(|mark| {
                self.tests_done += 1;
                tap_point(self.tests_done, &marks.name, mark)
            })),
            Format::Gradescope => format!("{:#}\n", gradescope(marks)),
        }
    }

    pub fn footer(&self) -> &'static str {
        if self.format == Format::Junit {
            "</testsuites>\n"
        } else {
            ""
        }
    }
}

fn table_row(marks: &Marks, width: usize) -> String {
    let counts = [
        (marks.count(&[Verdict::Failed]), "failed"),
        (marks.count(&[Verdict::Error]), "raised an error"),
        (marks.count(&[Verdict::Limit]), "reached a limit"),
        (marks.count(&[Verdict::Forbidden]), "broke the rules"),
        (
            marks.load_errors,
            if marks.load_errors == 1 {
                "load error"
            } else {
                "load errors"
            },
        ),
    ];
    let remarks = counts
        .iter()
        .filter(|count| count.0 > 0)
        .map(|(count, what)| format!("{count} {what}"));
    let name = marks.name.replace(char::is_control, "\u{fffd}");
    let score = format!("{}/{}", marks.score(), marks.max_score());
    let row = format!(
        "{name:<width$}  {score:>9}  {}",
        Vec::from_iter(remarks).join(", ")
    );
    format!("{}\n", row.trim_end())
}

/// A spreadsheet would take some text for a formula.
fn as_text(text: &str) -> String {
    let quote = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        "'"
    } else {
        ""
    };
    format!("{quote}{text}")
}

/// RFC 4180. A semicolon is quoted too, since some spreadsheets would begin a cell there.
fn csv_row(fields: impl Iterator<Item = String>) -> String {
    let quoted = |field: String| match field.contains([',', ';', '"', '\t', '\r', '\n']) {
        true => format!("\"{}\"", field.replace('"', "\"\"")),
        false => field,
    };
    Vec::from_iter(fields.map(quoted)).join(",") + "\r\n"
}

/// A whole number is written without a fraction.
fn number(points: f64) -> Value {
    if points == f64::from(points as u32) {
        json!(points as u32)
    } else {
        json!(points)
    }
}

fn json_lines(marks: &Marks) -> String {
    let diagnostics = marks.diagnostics.iter().map(json::diagnostic);
    let tests = marks.each().map(|mark @ Mark { test, outcome }| {
        json!({
            "type": "test", "submission": null, "unit": test.unit, "name": test.name,
            "result": mark.verdict(), "score": number(mark.score()), "max_score": number(test.points),
            "hidden": test.is_hidden, "inferences": outcome.inferences,
            "seconds": outcome.time.as_secs_f64(), "output": outcome.output,
            "expected": outcome.expected, "actual": outcome.actual,
        })
    });
    let total = json!({
        "type": "submission", "submission": null, "score": number(marks.score()),
        "max_score": number(marks.max_score()), "load_errors": marks.load_errors,
    });
    let line = |mut record: Value| {
        record["submission"] = json!(marks.name);
        format!("{record}\n")
    };
    diagnostics.chain(tests).chain([total]).map(line).collect()
}

/// For an element or an attribute.
fn xml(text: &str) -> String {
    let escaped = |character| match character {
        '<' | '>' | '&' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(character)),
        ..' ' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}'.into(),
        _ => character.into(),
    };
    text.chars().map(escaped).collect()
}

fn junit_suite(marks: &Marks) -> String {
    let name = xml(&marks.name);
    let [failures, errors, skipped] =
        [&[Verdict::Failed], ERRORS, &[Verdict::Skipped]].map(|it| marks.count(it));
    let tests = marks.each().count();
    let mut suite = format!(
        "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" \
         errors=\"{errors}\" skipped=\"{skipped}\">\n"
    );
    for mark in marks.each() {
        let element = |tag| {
            let message = xml(mark.outcome.actual.as_deref().unwrap_or_default());
            let details = xml(&mark.details()).replace("&#10;", "\n");
            format!(
                "<{tag} type=\"{}\" message=\"{message}\">{details}</{tag}>",
                mark.verdict()
            )
        };
        let inside = match mark.outcome.verdict {
            Verdict::Passed => String::new(),
            Verdict::Skipped => "<skipped/>".into(),
            Verdict::Failed => element("failure"),
            _ => element("error"),
        };
        let (test, time) = (xml(&mark.name()), mark.outcome.time.as_secs_f64());
        suite += &format!(
            "    <testcase classname=\"{name}\" name=\"{test}\" time=\"{time:.6}\">{inside}</testcase>\n"
        );
    }
    suite + "  </testsuite>\n"
}

fn tap_point(number: usize, submission: &str, mark: Mark) -> String {
    let name = format!("{submission} {}", mark.name())
        .replace('\\', "\\\\")
        .replace('#', "\\#");
    let name = name.replace('\n', "\\n").replace('\r', "\\r");
    let outcome = mark.outcome;
    match outcome.verdict {
        Verdict::Passed => format!("ok {number} - {name}\n"),
        Verdict::Skipped => format!("ok {number} - {name} # SKIP blocked\n"),
        _ => format!(
            "not ok {number} - {name}\n  ---\n  result: {}\n  expected: {}\n  actual: {}\n  output: {}\n  ...\n",
            mark.verdict(),
            yaml(outcome.expected.as_deref()),
            yaml(outcome.actual.as_deref()),
            yaml(Some(&outcome.output)),
        ),
    }
}

/// A JSON string is a YAML string too, on one line, once the characters that YAML forbids are escaped.
fn yaml(text: Option<&str>) -> String {
    let escaped = |character| match character {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.into(),
    };
    json!(text).to_string().chars().map(escaped).collect()
}

fn gradescope(marks: &Marks) -> Value {
    let counted = marks
        .each()
        .filter(|mark| mark.outcome.verdict != Verdict::Skipped);
    let tests = counted.map(|mark| {
        json!({
            "name": mark.name(), "score": number(mark.score()), "max_score": number(mark.test.points),
            "status": if mark.has_passed() { "passed" } else { "failed" },
            "output": mark.students_details(),
            "visibility": if mark.test.is_hidden { "after_published" } else { "visible" },
        })
    });
    json!({"score": number(marks.score()), "output": marks.load_report(), "tests": Vec::from_iter(tests)})
}
