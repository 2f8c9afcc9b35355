//! Asking questions: a [`Query`] and its [`Answers`].

use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;
use std::time::Duration;

use super::exchange::{Context, Exchange};
use super::question::{Asked, Question};
use super::run::{Limits, Run, tightened};
use super::{Answer, Engine, Error, Proof, Term};
use crate::diagnostic::{Location, Source};
use crate::platform::Instant;
use crate::syntax::Span;

/// A question that has not been run yet. Iterate over it for every answer.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// let total = engine.query("sum_list(L, N)").bind("L", vec![1, 2]).first()?;
/// assert_eq!(total.unwrap().get::<i32>("N")?, 3);
/// # Ok::<(), hornlet::Error>(())
/// ```
#[must_use = "a query does nothing until it is iterated, or `holds` or `first` is called"]
pub struct Query<'engine> {
    engine: &'engine mut Engine,
    question: Question,
    /// What errors point at, if not the query's own text.
    pub(super) origin: Option<Location>,
    limits: Limits,
    contexts: Vec<Context>,
}

/// The answers of a [`Query`], each found when it is asked for. An error is the last item. Dropping
/// this cuts the query.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// let mut answers = engine.query("member(X, [a, b])").into_iter();
/// assert_eq!(answers.next().unwrap()?.to_string(), "X = a");
/// assert!(answers.may_have_more());
/// assert_eq!(answers.next().unwrap()?.to_string(), "X = b");
/// assert!(!answers.may_have_more());
/// # Ok::<(), hornlet::Error>(())
/// ```
#[must_use = "answers are only found when they are asked for"]
pub struct Answers<'engine>(Progress<'engine>);

#[allow(
    clippy::large_enum_variant,
    reason = "a box would cost every query an allocation"
)]
enum Progress<'engine> {
    Waiting(Query<'engine>),
    Running(Run<'engine>, Asked),
    Over,
}

impl<'engine> Query<'engine> {
    pub(super) fn of_text(engine: &'engine mut Engine, text: &str) -> Self {
        Self::new(engine, Source::new("query", text), None)
    }

    pub(super) fn of_goal(engine: &'engine mut Engine, goal: Term) -> Self {
        Self::new(engine, Source::new("query", ""), Some(goal))
    }

    fn new(engine: &'engine mut Engine, source: Arc<Source>, goal: Option<Term>) -> Self {
        Self {
            limits: engine.limits,
            engine,
            question: Question {
                source,
                goal,
                parameters: Vec::new(),
                wants_proof: false,
            },
            origin: None,
            contexts: Vec::new(),
        }
    }

    /// Gives one of the query's variables a value. Text becomes an atom, and is never read as Prolog.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// assert!(engine.query("atom(Name)").bind("Name", "x). halt. %").holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn bind(mut self, name: &str, value: impl Into<Term>) -> Self {
        let parameters = &mut self.question.parameters;
        parameters.retain(|(earlier, _)| earlier != name);
        parameters.push((name.into(), value.into()));
        self
    }

    /// Ends the query with [`Error::TimeLimit`] at this moment, if its time limit has not already.
    ///
    /// ```
    /// # use std::time::{Duration, Instant};
    /// let due = Instant::now() + Duration::from_millis(5);
    /// let outcome = hornlet::Engine::new().query("repeat, fail").deadline(due).holds();
    /// assert!(matches!(outcome, Err(hornlet::Error::TimeLimit)));
    /// ```
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.limits.deadline = Some(deadline);
        self
    }

    /// As [`Builder::time_limit`](crate::Builder::time_limit), for this query. It can only tighten the
    /// engine's limit. Copying the parameters in and the answers out counts too.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.limits.time = tightened(self.engine.limits.time, time);
        self
    }

    /// As [`Builder::inference_limit`](crate::Builder::inference_limit), for this query. It can only
    /// tighten the engine's limit.
    ///
    /// ```
    /// let outcome = hornlet::Engine::new().query("repeat, fail").inference_limit(100).holds();
    /// assert!(matches!(outcome, Err(hornlet::Error::InferenceLimit)));
    /// ```
    pub fn inference_limit(mut self, inferences: u64) -> Self {
        self.limits.inferences = tightened(self.engine.limits.inferences, inferences);
        self
    }

    /// A value for the closures of [`Engine::define_with`] to see, and for nothing else. A query can
    /// have one of each type. They are dropped when it ends.
    pub fn context(mut self, context: impl Send + Sync + 'static) -> Self {
        self.contexts.push(Box::new(context));
        self
    }

    /// Whether the query has an answer.
    ///
    /// # Errors
    /// Whatever ended it first. Unlike an iterator's first item, an error cannot be taken for a yes.
    pub fn holds(self) -> Result<bool, Error> {
        let (mut run, _) = self.start()?;
        let holds = run.step()?;
        run.close().map(|()| holds)
    }

    /// The first answer, if there is one.
    ///
    /// # Errors
    /// Whatever ended the query first.
    pub fn first(self) -> Result<Option<Answer>, Error> {
        let (mut run, asked) = self.start()?;
        let answer = asked.next_answer(&mut run)?;
        run.close().map(|()| answer)
    }

    /// The [`Proof`] of the first answer, if there is one.
    ///
    /// The program's clauses are interpreted for this, so it is slower than [`Self::holds`], and makes
    /// several inferences for each of that one's.
    ///
    /// # Errors
    /// Whatever ended the query first, or [`Error::Conversion`] if a goal of the proof is cyclic.
    pub fn explain(mut self) -> Result<Option<Proof>, Error> {
        self.question.wants_proof = true;
        let (mut run, asked) = self.start()?;
        let proof = asked.next_proof(&mut run)?;
        run.close().map(|()| proof)
    }

    fn start(self) -> Result<(Run<'engine>, Asked), Error> {
        let origin = Location::new(&self.question.source, Span::default());
        let mut run = Run::new(self.engine, origin, self.limits);
        let mut asked = self.question.ask(&mut run);
        if matches!(asked, Err(Error::MemoryLimit)) {
            // The heap may be full only of garbage.
            run.machine().collect_soon();
            run.give_up();
            asked = self.question.ask(&mut run);
        }
        let asked = asked.inspect_err(|_| run.give_up())?;
        if let Some(origin) = self.origin {
            run.origin = origin;
        }
        if !self.contexts.is_empty() {
            run.machine().state::<Exchange>().contexts = self.contexts;
        }
        Ok((run, asked))
    }
}

impl<'engine> IntoIterator for Query<'engine> {
    type Item = Result<Answer, Error>;
    type IntoIter = Answers<'engine>;

    fn into_iter(self) -> Answers<'engine> {
        Answers(Progress::Waiting(self))
    }
}

impl Answers<'_> {
    /// Whether there is anything left to try. If not, the next item is certainly `None`.
    pub fn may_have_more(&self) -> bool {
        !matches!(self.0, Progress::Over)
    }

    /// Cuts the query, as dropping this does.
    ///
    /// # Errors
    /// Whatever ends one of its cleanup goals, which dropping would pass over.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// let mut answers = engine.query("call_cleanup(repeat, throw(unsaved))").into_iter();
    /// assert!(answers.next().unwrap().is_ok());
    /// assert!(answers.close().is_err());
    /// ```
    pub fn close(self) -> Result<(), Error> {
        let Progress::Running(mut run, _) = self.0 else {
            return Ok(());
        };
        if run.machine().cut_query() {
            run.step()?;
        }
        run.close()
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let started = match std::mem::replace(&mut self.0, Progress::Over) {
            Progress::Waiting(query) => query.start(),
            Progress::Running(run, asked) => Ok((run, asked)),
            Progress::Over => return None,
        };
        let answer = started.and_then(|(mut run, asked)| {
            let answer = asked.next_answer(&mut run)?;
            if run.machine().may_have_more() {
                self.0 = Progress::Running(run, asked);
            }
            Ok(answer)
        });
        answer.transpose()
    }
}

impl FusedIterator for Answers<'_> {}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut tuple = formatter.debug_tuple("Query");
        match &self.question.goal {
            Some(goal) => tuple.field(goal),
            None => tuple.field(&self.question.source.text),
        };
        tuple.field(&self.question.parameters).finish()
    }
}

impl fmt::Debug for Answers<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Answers").finish_non_exhaustive()
    }
}
