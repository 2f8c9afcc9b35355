//! Asking questions: a [`Query`] and its [`Answers`].

use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;
use std::time::Instant;

use super::answer::position_of;
use super::run::{Run, room_for_host};
use super::term::{Export, Import};
use super::{Answer, Engine, Error, Term};
use crate::atom::{Atom, Functor};
use crate::diagnostic::{Location, Source};
use crate::explain::explain_syntax;
use crate::program::Space;
use crate::syntax::{Span, read_query};
use crate::term::Cell;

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
    source: Arc<Source>,
    /// What errors point at, if not the query's own text.
    pub(super) origin: Option<Location>,
    parameters: Vec<(String, Term)>,
    deadline: Option<Instant>,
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

enum Progress<'engine> {
    Waiting(Query<'engine>),
    /// With the sorted names of the query's variables.
    Running(Run<'engine>, Arc<[String]>),
    Over,
}

impl<'engine> Query<'engine> {
    pub(super) fn new(engine: &'engine mut Engine, text: &str) -> Self {
        Self {
            engine,
            source: Source::new("query", text),
            origin: None,
            parameters: Vec::new(),
            deadline: None,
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
        self.parameters.retain(|(earlier, _)| earlier != name);
        self.parameters.push((name.into(), value.into()));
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
        self.deadline = Some(deadline);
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
        let (mut run, names) = self.start()?;
        let answer = next_answer(&mut run, &names)?;
        run.close().map(|()| answer)
    }

    fn start(self) -> Result<(Run<'engine>, Arc<[String]>), Error> {
        let origin = Location::new(&self.source, Span::default());
        let mut run = Run::new(self.engine, origin, self.deadline);
        let mut begun = begin(&mut run, &self.parameters);
        if matches!(begun, Err(Error::MemoryLimit)) {
            // The heap may be full only of garbage.
            run.machine().collect_soon();
            run.give_up();
            begun = begin(&mut run, &self.parameters);
        }
        match begun {
            Ok(names) => {
                if let Some(origin) = self.origin {
                    run.origin = origin;
                }
                Ok((run, names))
            }
            Err(error) => {
                run.give_up();
                Err(error)
            }
        }
    }
}

/// Reads the query and binds its parameters. Gives the names of its variables, sorted.
fn begin(run: &mut Run, parameters: &[(String, Term)]) -> Result<Arc<[String]>, Error> {
    let m = &mut *run.engine.machine;
    let read = read_query(
        &run.origin.source.text,
        &mut m.heap,
        &mut m.atoms,
        &m.dialect,
    );
    let mut read = read.map_err(|error| Error::Syntax(explain_syntax(error, &run.origin)))?;
    m.adopt_operators_of(&read);
    run.origin.span = read.positions.get(read.term).unwrap_or_default();

    read.variables
        .sort_unstable_by(|left, right| left.name.cmp(&right.name));
    let mut cells = Vec::from_iter(read.variables.iter().map(|variable| variable.cell));
    let names: Arc<[String]> = read.variables.into_iter().map(|it| it.name).collect();
    let mut import = Import::default();
    for (name, value) in parameters {
        let variable = cells[position_of(&names, name)?];
        let room = room_for_host(m);
        let value = import.term(&mut m.heap, &mut m.atoms, value, room)?;
        m.heap.unify(variable, value);
    }
    // The last argument is for the goals that an answer leaves waiting.
    cells.push(m.heap.new_variable());
    let kept = m.heap.new_compound(Atom::TRUE, &cells);
    m.start(read.term, kept, Space::User);
    Ok(names)
}

fn next_answer(run: &mut Run, names: &Arc<[String]>) -> Result<Option<Answer>, Error> {
    const ANSWER_GOALS: Functor = Functor::known("answer_goals", 1);
    if !run.step()? {
        return Ok(None);
    }
    let m = run.machine();
    if m.heap.may_have_attributes && !m.heap.attributed_variables(m.kept()).is_empty() {
        m.extend_answer(ANSWER_GOALS);
        run.step()?;
    }
    let notation = run.engine.notation();
    let m = run.machine();
    let (values, goals): (&[Cell], _) = m.heap.arguments(m.kept()).split_at(names.len());
    let (goals, _) = m.heap.list_elements(goals[0]);
    let export = Export::new(&m.heap, &m.atoms, room_for_host(m));
    Ok(Some(Answer::export(
        export,
        names.clone(),
        values,
        &goals,
        notation,
    )?))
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
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let started = match std::mem::replace(&mut self.0, Progress::Over) {
            Progress::Waiting(query) => query.start(),
            Progress::Running(run, names) => Ok((run, names)),
            Progress::Over => return None,
        };
        let answer = started.and_then(|(mut run, names)| {
            let answer = next_answer(&mut run, &names)?;
            if run.machine().may_have_more() {
                self.0 = Progress::Running(run, names);
            }
            Ok(answer)
        });
        answer.transpose()
    }
}

impl FusedIterator for Answers<'_> {}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_tuple("Query")
            .field(&self.source.text)
            .field(&self.parameters)
            .finish()
    }
}

impl fmt::Debug for Answers<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Answers").finish_non_exhaustive()
    }
}
