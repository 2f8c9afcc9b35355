//! One of a teacher's tests, and what comes of running it on a submission.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::step::solve;
use crate::diagnostic::{Diagnostic, Location, Reporter};
use crate::engine::run::Run;
use crate::engine::{Engine, Error, Term, View};
use crate::load::{NotedTest, broken_clause_entered};
use crate::machine::Machine;
use crate::platform::Instant;
use crate::program::Space;
use crate::term::Cell;

pub const INTERNAL_FAULT: &str = "hornlet itself has failed here; this needs marking by hand";

/// One of an [`Assignment`](super::Assignment)'s tests.
pub struct Test {
    /// The unit that it is in.
    pub unit: String,
    /// Its name in that unit.
    pub name: String,
    /// What it is worth. A blocked test is worth nothing.
    pub points: f64,
    /// Whether students may see only its name, its points and whether it passed.
    pub is_hidden: bool,
    /// Its body, as it was written.
    pub goal: String,
    is_blocked: bool,
    module: Space,
    key: String,
}

/// How a test went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It did what the test expects.
    Passed,
    /// It did something else, or the test's condition does not hold.
    Failed,
    /// The test is blocked.
    Skipped,
    /// An exception that the test does not expect.
    Error,
    /// It reached a limit.
    Limit,
    /// It broke the assignment's rules.
    Forbidden,
}

/// What came of one test on one submission.
pub struct Outcome {
    /// How it went.
    pub verdict: Verdict,
    /// What should have happened, in words, unless it passed or was skipped.
    pub expected: Option<String>,
    /// What happened instead.
    pub actual: Option<String>,
    /// What the test wrote to standard output.
    pub output: String,
    /// How many inferences it took.
    pub inferences: u64,
    /// How long it took.
    pub time: Duration,
}

impl From<NotedTest> for Test {
    fn from(noted: NotedTest) -> Self {
        Self {
            unit: noted.unit,
            name: noted.name,
            points: if noted.is_blocked { 0.0 } else { noted.points },
            is_hidden: noted.is_hidden,
            goal: noted.goal,
            is_blocked: noted.is_blocked,
            module: noted.module,
            key: noted.key,
        }
    }
}

impl Test {
    /// Runs in a copy of the engine.
    pub(super) fn run(&self, loaded: &Engine) -> Outcome {
        if self.is_blocked {
            return Outcome::new(Verdict::Skipped, None);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run_in(loaded.clone())));
        outcome.unwrap_or_else(|_| Outcome::unfinished(Verdict::Error, INTERNAL_FAULT.into()))
    }

    fn run_in(&self, mut engine: Engine) -> Outcome {
        let (start, limits) = (Instant::now(), engine.limits);
        let mut run = Run::new(&mut engine, Location::default(), limits);
        let m = run.machine();
        m.policy.lending.unit = Some(self.module);
        m.state::<Reporter>().collected = Some(Vec::new());
        let arguments = [self.module.module().into(), m.atom(&self.key)];
        let solved = solve(&mut run, "graded_outcome", &arguments);
        let m = run.machine();
        let solved = solved.map(|outcome| judged(m, outcome));
        let (inferences, time) = (m.meter.inferences(), start.elapsed());
        // Nothing is loaded during a test, so only a refusal that was caught has been reported.
        let caught = m
            .state::<Reporter>()
            .collected
            .take()
            .into_iter()
            .flatten()
            .next();
        let broken_rule = broken_clause_entered(m).or(caught);
        drop(run);

        let outcome = match (solved, broken_rule) {
            (_, Some(cause)) => Outcome::forbidden(described(&cause)),
            (Ok(outcome), None) => outcome,
            (Err(error), None) => Outcome::ended_by(&error, engine.diagnosis()),
        };
        Outcome {
            output: engine.take_output(),
            inferences,
            time,
            ..outcome
        }
    }
}

/// The diagnostic's message, with its place and its help if it points into the submission.
fn described(cause: &Diagnostic) -> String {
    let place = match cause.source_name() {
        "" => String::new(),
        file => format!(" ({file}:{})", cause.line()),
    };
    let is_helpful = |_: &&str| !place.is_empty();
    let help = cause
        .help()
        .filter(is_helpful)
        .map(|help| format!("\n{help}"));
    format!("{}{place}{}", cause.message(), help.unwrap_or_default())
}

/// What `graded_outcome/3` has given. A test that is skipped without being blocked earns nothing.
fn judged(m: &Machine, outcome: Option<Cell>) -> Outcome {
    let Some((outcome, functor)) = outcome.and_then(|it| Some((it, m.heap.functor(it)?))) else {
        return Outcome::unfinished(Verdict::Error, INTERNAL_FAULT.into());
    };
    let text = |&part: &Cell| m.expect_text(m.heap.deref(part)).unwrap_or_default();
    match (m.text(functor.name), m.heap.arguments(outcome)) {
        ("passed", _) => Outcome::new(Verdict::Passed, None),
        (_, [expected, actual]) => {
            Outcome::new(Verdict::Failed, Some((text(expected), text(actual))))
        }
        (_, reason) => Outcome::new(
            Verdict::Failed,
            Some(("the test runs".into(), reason.iter().map(text).collect())),
        ),
    }
}

fn verdict_for(ball: &Term) -> Verdict {
    let formal = match ball.view() {
        View::Compound("error", [formal, _]) => formal.view(),
        View::Atom("time_limit_exceeded") => return Verdict::Limit,
        _ => return Verdict::Error,
    };
    match formal {
        View::Compound("resource_error", _) => Verdict::Limit,
        View::Compound("permission_error", [_, kind, _])
            if kind.view() == View::Atom("forbidden") =>
        {
            Verdict::Forbidden
        }
        _ => Verdict::Error,
    }
}

impl Outcome {
    fn new(verdict: Verdict, difference: Option<(String, String)>) -> Self {
        let (expected, actual) = difference.unzip();
        Self {
            verdict,
            expected,
            actual,
            output: String::new(),
            inferences: 0,
            time: Duration::ZERO,
        }
    }

    fn unfinished(verdict: Verdict, cause: String) -> Self {
        Self::new(verdict, Some(("the test finishes".into(), cause)))
    }

    fn forbidden(cause: String) -> Self {
        Self::new(
            Verdict::Forbidden,
            Some(("the rules are kept".into(), cause)),
        )
    }

    fn ended_by(error: &Error, diagnosis: Option<&Diagnostic>) -> Self {
        let cause = diagnosis.map_or_else(|| error.to_string(), described);
        match error {
            Error::Exception(ball) => match verdict_for(ball) {
                Verdict::Error => Self::new(Verdict::Error, Some(("no exception".into(), cause))),
                Verdict::Forbidden => Self::forbidden(cause),
                verdict => Self::unfinished(verdict, cause),
            },
            Error::MemoryLimit | Error::TimeLimit | Error::InferenceLimit | Error::OutputLimit => {
                Self::unfinished(Verdict::Limit, cause)
            }
            _ => Self::unfinished(Verdict::Error, cause),
        }
    }
}
