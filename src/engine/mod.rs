//! The public face of the crate: an [`Engine`], and all that goes into and comes out of one.

mod answer;
mod builder;
mod checking;
mod dialect;
mod error;
mod exchange;
mod facts;
pub mod grading;
mod handles;
mod host;
mod proof;
mod proving;
mod query;
mod question;
mod residue;
mod run;
mod snapshot;
mod survey;
mod term;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use answer::{Answer, Binding, PendingGoal};
pub use builder::Builder;
pub use dialect::Dialect;
pub use error::Error;
pub use handles::{FlushHandle, InterruptHandle};
pub use proof::Proof;
pub use query::{Answers, Query};
pub use snapshot::Snapshot;
pub use survey::{ReferenceEntry, Survey};
pub use term::{Arguments, FromTerm, Term, View};
#[cfg(feature = "serde")]
pub use term::{from_term, to_term};

use crate::builtins;
use crate::constraint;
use crate::diagnostic::{Diagnostic, Loaded, Location, Reporter, Severity, Source};
use crate::load;
use crate::machine::{Library, Machine};
use crate::platform::Instant;
use crate::stream::StreamId;
use crate::syntax::clause_length;
use run::{Limits, Run};
use snapshot::Feedback;
use term::{Export, NotationCache};

pub(crate) static LIBRARY: Library = Library::new(
    &[
        builtins::FAMILIES,
        constraint::FAMILIES,
        &[
            crate::explain::TABLE,
            load::TABLE,
            load::UNIT_TESTS,
            load::GRADING,
            host::TABLE,
            proving::TABLE,
        ],
    ],
    &[
        builtins::SOURCES,
        constraint::SOURCES,
        load::SOURCES,
        host::SOURCES,
        proving::SOURCES,
    ],
);

/// A Prolog program, with everything that it needs to answer queries.
///
/// A clone is independent: it has its own database, flags, operators, captured output and interrupt
/// handle, and no open files. It shares the clauses until one side changes them, so it is cheap.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// engine.consult_str("family", "parent(ann, bob).")?;
/// let mut copy = engine.clone();
/// copy.query("assertz(likes(bob, tea))").holds()?;
/// assert!(copy.query("parent(ann, C), likes(C, tea)").holds()?);
/// assert!(!engine.query("current_predicate(likes/2)").holds()?);
/// # Ok::<(), hornlet::Error>(())
/// ```
#[derive(Clone)]
pub struct Engine {
    machine: Box<Machine>,
    limits: Limits,
    /// For an engine that came from a snapshot.
    feedback: Option<Arc<Feedback>>,
    diagnosis: Option<Diagnostic>,
    notation: NotationCache,
}

/// Where a program comes from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Text {
        name: &'a str,
        text: &'a str,
    },
    File(&'a Path),
    /// A file, when an editor holds newer texts of some.
    Edited(&'a Path, &'a load::Unsaved),
}

impl Engine {
    /// An engine with the process's standard streams, access to files, and a memory limit of 1 GiB.
    pub fn new() -> Self {
        Self::builder().assemble()
    }

    /// The way to an engine with limits, a sandbox or other streams.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Loads a program, runs its directives, and gives the warnings. Messages call the text `name`.
    /// Consulting the same name again replaces what it defined.
    ///
    /// # Errors
    /// [`Error::Load`] if there was any error. The good clauses stay loaded; for all or nothing, load
    /// into a clone. A directive can also reach a limit, or halt.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// assert!(engine.consult_str("colours", "colour(red). colour(green.").is_err());
    /// assert!(engine.query("colour(red)").holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn consult_str(&mut self, name: &str, text: &str) -> Result<Vec<Diagnostic>, Error> {
        self.consult(Origin::Text { name, text }, None)
    }

    /// As [`Self::consult_str`], for a file. `.pl` may be left off its name. The sandbox does not
    /// stop the host from doing this.
    ///
    /// # Errors
    /// Also [`Error::Io`], if the file cannot be read or is not text.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.consult_file("prolog/sudoku.pl")?;
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>, Error> {
        self.consult(Origin::File(path.as_ref()), None)
    }

    /// A query, with or without its full stop. Nothing runs until an answer is asked for.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// let mut numbers = Vec::new();
    /// for answer in engine.query("between(1, Last, N)").bind("Last", 3) {
    ///     numbers.push(answer?.get::<u8>("N")?);
    /// }
    /// assert_eq!(numbers, [1, 2, 3]);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn query(&mut self, text: &str) -> Query<'_> {
        Query::of_text(self, text)
    }

    /// A query of one goal, with no text to parse. In an answer, an argument that holds a variable is
    /// named for its position: `A1`, `A2` and so on.
    ///
    /// ```
    /// use hornlet::{Engine, Term};
    ///
    /// let mut engine = Engine::new();
    /// assert!(engine.call("between", (1, 9, 5)).holds()?);
    /// let answer = engine.call("atom_length", ("tea", Term::var())).first()?;
    /// assert_eq!(answer.unwrap().get::<u8>("A2")?, 3);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn call(&mut self, name: &str, arguments: impl Arguments) -> Query<'_> {
        Query::of_goal(self, Term::compound(name, arguments.into_terms()))
    }

    /// What the program has written since the last call, if the engine was built to
    /// [capture](Builder::capture_output) it.
    pub fn take_output(&mut self) -> String {
        self.machine.streams.take_captured(StreamId::OUTPUT)
    }

    /// A handle that stops this engine, but not its clones.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(self.machine.meter.alarm.clone())
    }

    /// A handle that flushes this engine's output, but not that of its clones.
    pub fn flush_handle(&mut self) -> FlushHandle {
        FlushHandle(self.machine.streams.flusher())
    }

    /// If the latest query or consult ended in an exception, a limit or an interrupt: the cause in
    /// words, and where the program was.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.consult_str("sums", "half(X, Y) :-\n    Y is X / 2.")?;
    /// assert!(engine.query("half(_, Y)").holds().is_err());
    /// let diagnosis = engine.diagnosis().unwrap();
    /// assert_eq!((diagnosis.kind(), diagnosis.line()), ("instantiation_error", 2));
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn diagnosis(&self) -> Option<&Diagnostic> {
        self.diagnosis.as_ref()
    }

    /// The goal that a script names with `:- initialization(Goal, main).` Loading does not run it.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.consult_str("script", ":- initialization(greet, main). greet.")?;
    /// let goal = engine.main_goal().unwrap();
    /// assert!(engine.query("call(Goal)").bind("Goal", goal).holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn main_goal(&mut self) -> Option<Term> {
        let m = &mut *self.machine;
        m.finish();
        let stored = m.idle_global(m.atoms.find("$main")?)?.clone();
        let value = m.heap.load(&stored);
        let (goal, _) = m.heap.split_list(value)?;
        let goal = Export::new(&m.heap, &m.atoms, m.memory_left()).term(goal);
        m.finish();
        goal.ok()
    }

    /// A query for the [main goal](Self::main_goal), whose errors point at the directive that named it.
    pub fn main_query(&mut self) -> Option<Query<'_>> {
        let (goal, directive) = (
            self.main_goal()?,
            self.machine.state::<Loaded>().main.clone(),
        );
        self.machine.policy.binds_query = !self.machine.policy.is_main_exempt;
        let mut query = self.query("Goal").bind("Goal", goal);
        query.origin = directive;
        Some(query)
    }

    /// For a top level: how many bytes of `text` reach through its first full stop, if it has one.
    ///
    /// ```
    /// let engine = hornlet::Engine::new();
    /// assert_eq!(engine.query_length("X = 1.5. halt."), Some(8));
    /// assert_eq!(engine.query_length("X = 'a. b'"), None);
    /// ```
    pub fn query_length(&self, text: &str) -> Option<usize> {
        clause_length(text, &self.machine.dialect)
    }

    /// For a top level, after a query has ended early: makes `user_input` and `user_output` the
    /// current streams again. Other streams stay open.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::builder().capture_output().build()?;
    /// assert!(engine.query("set_output(user_error), throw(oops)").holds().is_err());
    /// engine.reset_streams();
    /// engine.query("write(back)").holds()?;
    /// assert_eq!(engine.take_output(), "back");
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn reset_streams(&mut self) {
        let streams = &mut self.machine.streams;
        (streams.current_input, streams.current_output) = (StreamId::INPUT, StreamId::OUTPUT);
    }

    /// Runs the goals that the program has given to `at_halt/1`, as `halt/0` would have.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::builder().capture_output().build()?;
    /// engine.query("at_halt(write(bye))").holds()?;
    /// engine.run_halt_goals()?;
    /// assert_eq!(engine.take_output(), "bye");
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn run_halt_goals(&mut self) -> Result<(), Error> {
        let name = self.machine.atoms.find(builtins::HALT_GOALS);
        if name
            .and_then(|name| self.machine.idle_global(name))
            .is_none()
        {
            return Ok(());
        }
        let limits = self.limits;
        let mut run = Run::new(self, Location::default(), limits);
        run.start_in_library("run_halt_goals");
        run.step()?;
        run.close()
    }

    /// For a top level to complete from: the names of the builtin and library predicates, and the
    /// program's atoms, in no order and with repeats.
    ///
    /// ```
    /// assert!(hornlet::Engine::new().atoms().any(|name| name == "append"));
    /// ```
    pub fn atoms(&self) -> impl Iterator<Item = &str> {
        let provided = LIBRARY.public_names().map(|(name, _)| name);
        let own = self.machine.program.user_atoms();
        own.map(|atom| self.machine.text(atom))
            .chain(provided.map(|name| -> &str { name }))
    }

    fn consult(
        &mut self,
        source: Origin,
        deadline: Option<Instant>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let name = match source {
            Origin::Text { name, .. } => name.into(),
            Origin::File(path) | Origin::Edited(path, _) => path.to_string_lossy(),
        };
        let origin = Location {
            source: Source::new(&*name, ""),
            ..Location::default()
        };
        let limits = Limits {
            deadline,
            ..self.limits
        };
        let mut run = Run::new(self, origin, limits);
        run.machine().state::<Reporter>().collected = Some(Vec::new());
        match source {
            Origin::Text { name, text } => load::open_text(run.machine(), name, text),
            Origin::File(path) | Origin::Edited(path, _) => {
                let file = match source {
                    Origin::Edited(_, unsaved) => load::File::edited(path, unsaved),
                    _ => load::File::find(path, None),
                };
                let opened = run.timed(|m| load::open_path(m, file?));
                opened.map_err(|error| run.heeded(Error::reading(&name, &error)))?
            }
        }
        run.start_in_library("load_opened");
        let loaded = run.step();
        if run.machine().program.seal.is_some() {
            // A directive may have filled them under settings of its own.
            run.machine().tables.drop_all();
        }
        loaded?;
        let diagnostics = run.machine().state::<Reporter>().collected.take();
        let diagnostics = diagnostics.unwrap_or_default();
        run.machine().link_all();
        run.close()?;
        if diagnostics
            .iter()
            .any(|it| it.severity() == Severity::Error)
        {
            return Err(Error::Load(diagnostics));
        }
        Ok(diagnostics)
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Engine").finish_non_exhaustive()
    }
}
