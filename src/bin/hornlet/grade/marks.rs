//! One submission's marks, and the words in which its student reads them.

use std::sync::Arc;

use hornlet::grading::{Marked, Outcome, Test, Verdict};
use hornlet::{Diagnostic, Severity};

use crate::draw;

/// For each value and each output in a report.
const MAX_BYTES: usize = 2000;
/// Past this many, a student's diagnostics are left out, the warnings first.
const MAX_DIAGNOSTICS: usize = 50;

pub struct Marks {
    pub name: String,
    pub diagnostics: Vec<Diagnostic>,
    pub load_errors: usize,
    tests: Arc<[Test]>,
    outcomes: Vec<Outcome>,
}

/// One test's part in them.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub test: &'a Test,
    pub outcome: &'a Outcome,
}

impl Marks {
    pub fn new(name: String, tests: Arc<[Test]>, marked: Marked) -> Self {
        let Marked {
            mut diagnostics,
            mut outcomes,
        } = marked;
        for Outcome {
            expected,
            actual,
            output,
            ..
        } in &mut outcomes
        {
            expected
                .iter_mut()
                .chain(actual)
                .chain([output])
                .for_each(cut);
        }
        let errors = diagnostics
            .iter()
            .filter(|it| it.severity() == Severity::Error);
        let load_errors = errors.count();
        if diagnostics.len() > MAX_DIAGNOSTICS {
            diagnostics.sort_by_key(|it| std::cmp::Reverse(it.severity()));
            diagnostics.truncate(MAX_DIAGNOSTICS);
        }
        Self {
            name,
            diagnostics,
            load_errors,
            tests,
            outcomes,
        }
    }

    pub fn each(&self) -> impl Iterator<Item = Mark<'_>> {
        let pairs = self.tests.iter().zip(&self.outcomes);
        pairs.map(|(test, outcome)| Mark { test, outcome })
    }

    pub fn count(&self, verdicts: &[Verdict]) -> usize {
        self.each()
            .filter(|mark| verdicts.contains(&mark.outcome.verdict))
            .count()
    }

    pub fn score(&self) -> f64 {
        total(self.each().map(Mark::score))
    }

    pub fn max_score(&self) -> f64 {
        total(self.tests.iter().map(|test| test.points))
    }

    pub fn load_report(&self) -> String {
        self.diagnostics
            .iter()
            .map(draw::plain_diagnostic)
            .collect()
    }

    /// The text of the student's file.
    pub fn feedback(&self) -> String {
        let mut text = format!("{}: {}/{}\n\n", self.name, self.score(), self.max_score());
        if !self.diagnostics.is_empty() {
            text += &(self.load_report() + "\n");
        }
        for mark in self.each() {
            let Test {
                points, is_hidden, ..
            } = mark.test;
            let verdict = match mark.outcome.verdict {
                Verdict::Error | Verdict::Limit | Verdict::Forbidden if *is_hidden => "failed",
                _ => mark.verdict(),
            };
            let hidden = if *is_hidden { ", hidden" } else { "" };
            text += &format!(
                "{verdict:<9} {} ({}/{points}{hidden})\n",
                mark.name(),
                mark.score()
            );
            text.extend(
                mark.students_details()
                    .lines()
                    .map(|line| format!("    {line}\n")),
            );
        }
        text
    }
}

impl Mark<'_> {
    pub fn name(self) -> String {
        format!("{}:{}", self.test.unit, self.test.name)
    }

    pub fn has_passed(self) -> bool {
        self.outcome.verdict == Verdict::Passed
    }

    pub fn score(self) -> f64 {
        if self.has_passed() {
            self.test.points
        } else {
            0.0
        }
    }

    pub fn verdict(self) -> &'static str {
        match self.outcome.verdict {
            Verdict::Passed => "passed",
            Verdict::Failed => "failed",
            Verdict::Skipped => "skipped",
            Verdict::Error => "error",
            Verdict::Limit => "limit",
            Verdict::Forbidden => "forbidden",
        }
    }

    /// The goal, the expected and actual values and the output, if the test went wrong.
    pub fn details(self) -> String {
        let Outcome {
            expected: Some(expected),
            actual: Some(actual),
            output,
            ..
        } = self.outcome
        else {
            return String::new();
        };
        let parts = [
            ("goal:", &self.test.goal),
            ("expected:", expected),
            ("actual:", actual),
            ("output:", output),
        ];
        let line = |(label, text): (&str, &String)| {
            let text = text.trim_end().replace('\n', "\n          ");
            let text = text.replace(
                |c: char| c.is_control() && !matches!(c, '\n' | '\t'),
                "\u{fffd}",
            );
            (!text.is_empty()).then(|| format!("{label:<9} {text}\n"))
        };
        parts.into_iter().filter_map(line).collect()
    }

    pub fn students_details(self) -> String {
        if self.test.is_hidden {
            String::new()
        } else {
            self.details()
        }
    }
}

/// Rounded, so that ten tests of 0.1 make 1.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, points| sum + points) * 1e9).round() / 1e9
}

fn cut(text: &mut String) {
    if text.len() > MAX_BYTES {
        text.truncate(text.floor_char_boundary(MAX_BYTES - "...".len()));
        text.push_str("...");
        text.shrink_to_fit();
    }
}
