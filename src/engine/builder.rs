//! Choosing an engine's limits, policy and streams.

use std::fmt;
use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use super::run::Limits;
use super::{Dialect, Engine, Error, LIBRARY};
use crate::builtins::Arguments;
use crate::diagnostic::{Report, Reporter};
use crate::machine::{Backend, Machine, Native, Pause, PauseHook, Resume};
use crate::rules::read_rules;
use crate::stream::{Sink, Source, Streams};

#[cfg(feature = "native")]
static BACKEND: Option<&Backend> = Some(&crate::native::BACKEND);
#[cfg(not(feature = "native"))]
static BACKEND: Option<&Backend> = None;

/// The settings of a new [`Engine`]. Clones of the engine have them too.
///
/// ```
/// use std::time::Duration;
/// use hornlet::{Engine, Error};
///
/// let mut engine = Engine::builder()
///     .memory_limit(64 << 20)
///     .inference_limit(100_000)
///     .time_limit(Duration::from_secs(5))
///     .sandbox()
///     .capture_output()
///     .build()?;
/// assert!(matches!(engine.query("write(hello), repeat, fail").holds(), Err(Error::InferenceLimit)));
/// assert_eq!(engine.take_output(), "hello");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct Builder {
    dialect: Dialect,
    memory_limit: Option<usize>,
    inference_limit: Option<u64>,
    time_limit: Option<Duration>,
    output_limit: Option<usize>,
    sandbox: bool,
    allowed: Option<Vec<String>>,
    /// The rules file's name and its bytes.
    rules: Option<(String, Vec<u8>)>,
    native: Native,
    collect_constantly: bool,
    stress: bool,
    input: Option<Source>,
    output: Option<Sink>,
    error_output: Option<Sink>,
    unbuffered_output: bool,
    arguments: Vec<String>,
    reporter: Reporter,
    on_pause: Option<PauseHook>,
}

impl Builder {
    /// Which Prolog the engine speaks.
    ///
    /// ```
    /// use hornlet::{Dialect, Engine};
    ///
    /// let mut engine = Engine::builder().dialect(Dialect::Swi).build()?;
    /// assert!(engine.query(r#"string("text"), 2 is 4 / 2"#).holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = dialect;
        self
    }

    /// The most bytes that stacks, clauses, atoms, captured output and answers may take together.
    /// Past it, the program gets `resource_error(memory)`. The default is 1 GiB.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// The most inferences for each query, all its answers together, or consult. An inference is a
    /// call of a predicate that is defined by clauses, in the program or in the library.
    pub fn inference_limit(mut self, inferences: u64) -> Self {
        self.inference_limit = Some(inferences);
        self
    }

    /// The longest that each query or consult may run. Time between answers does not count.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.time_limit = Some(time);
        self
    }

    /// The most bytes that each query or consult may write, to the standard streams and to files
    /// together. What fits is written, and then it ends with [`Error::OutputLimit`].
    ///
    /// ```
    /// use hornlet::{Engine, Error};
    ///
    /// let mut engine = Engine::builder().output_limit(5).capture_output().build()?;
    /// assert!(matches!(engine.query("repeat, write(ha), fail").holds(), Err(Error::OutputLimit)));
    /// assert_eq!(engine.take_output(), "hahah");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = Some(bytes);
        self
    }

    /// Refuses the program files, the environment, `halt/1`, `sleep/1`, and every standard stream
    /// that this builder has not supplied. A refusal is a `permission_error`.
    pub fn sandbox(mut self) -> Self {
        self.sandbox = true;
        self
    }

    /// Refuses the program every builtin and library predicate but these, each given as `name/arity`.
    /// Control constructs, `\+` and the host's predicates need no entry. This never widens the
    /// sandbox, nor an earlier list.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::builder().allow_only(["is/2"]).build()?;
    /// assert!(engine.query("X is 1 + 1").holds()?);
    /// assert!(engine.query("atom(a)").holds().is_err());
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn allow_only(mut self, predicates: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let was_allowed = |entry: &String| match &self.allowed {
            Some(earlier) => earlier
                .iter()
                .any(|it| provided(it).ok() == provided(entry).ok()),
            None => true,
        };
        let entries = predicates
            .into_iter()
            .map(|entry| entry.as_ref().to_owned());
        let mistakes = self
            .allowed
            .iter()
            .flatten()
            .filter(|it| provided(it).is_err())
            .cloned();
        let kept = entries.filter(|entry| provided(entry).is_err() || was_allowed(entry));
        self.allowed = Some(kept.chain(mistakes).collect());
        self
    }

    /// Holds the program to an assignment's rules. `text` lists the builtin and library predicates
    /// that it may call, as `name/arity` words with `%` comments, in any encoding that a source file
    /// may have. Messages call it `name`.
    ///
    /// Unlike [`Self::allow_only`], the rules do not bind queries, and control constructs need an
    /// entry. A forbidden call is a load error if it is written as a goal. Otherwise it throws a
    /// `permission_error`, which is [reported](Self::on_report) if the program catches it.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::builder().rules("week 1", ",/2 is/2").build()?;
    /// engine.consult_str("honest", "double(X, Y) :- Y is 2 * X.")?;
    /// assert!(engine.consult_str("lazy", "size(List, N) :- length(List, N).").is_err());
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn rules(mut self, name: &str, text: impl AsRef<[u8]>) -> Self {
        self.rules = Some((name.into(), text.as_ref().into()));
        self
    }

    /// Keeps what the program writes to `user_output`, for [`Engine::take_output`].
    pub fn capture_output(mut self) -> Self {
        self.output = Some(Sink::Capture);
        self
    }

    /// What `user_input` reads. Clones of the engine share it.
    ///
    /// No limit can end a read that blocks, but the reader can: an error of the kind `TimedOut` ends
    /// the query with [`Error::TimeLimit`], and `ConnectionAborted` with [`Error::Interrupted`].
    ///
    /// ```
    /// let mut engine = hornlet::Engine::builder().input(&b"size(3)."[..]).build()?;
    /// assert!(engine.query("read(size(3))").holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn input(mut self, reader: impl Read + Send + 'static) -> Self {
        self.input = Some(Source::host(reader));
        self
    }

    /// Where `user_output` goes. Clones of the engine share it. It is written in blocks, and flushed
    /// before the engine reads `user_input` or returns.
    pub fn output(mut self, writer: impl Write + Send + 'static) -> Self {
        self.output = Some(Sink::host(writer));
        self
    }

    /// Hands each write to the [output](Self::output) at once, for a person who is watching it.
    pub fn unbuffered_output(mut self) -> Self {
        self.unbuffered_output = true;
        self
    }

    /// Where `user_error` goes. Clones of the engine share it.
    pub fn error_output(mut self, writer: impl Write + Send + 'static) -> Self {
        self.error_output = Some(Sink::host(writer));
        self
    }

    /// The value of the flag `argv`, which is otherwise `[]`.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item: Into<String>>) -> Self {
        self.arguments = arguments.into_iter().map(Into::into).collect();
        self
    }

    /// When to compile predicates to machine code. Without the feature `native`, none ever is.
    pub fn native(mut self, native: Native) -> Self {
        self.native = native;
        self
    }

    /// Calls `hook` with each event and diagnostic as it happens, whether the host or the program began
    /// the load. Without this, the diagnostics of a program's own `consult/1` go to `user_error`.
    ///
    /// ```
    /// use hornlet::{Engine, Report};
    ///
    /// let log = |report: Report| {
    ///     if let Report::Diagnostic(diagnostic) = report {
    ///         eprintln!("{diagnostic}");
    ///     }
    /// };
    /// Engine::builder().on_report(log).build()?.consult_str("lonely", "p(X).")?;
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn on_report(mut self, hook: impl Fn(Report) + Send + Sync + 'static) -> Self {
        self.reporter.hook = Some(Arc::new(hook));
        self
    }

    /// Decides how a query goes on after an interrupt, and at each port where the tracer stops.
    /// Without this, an interrupt ends the query, and the tracer writes every port to `user_error`.
    ///
    /// ```
    /// use hornlet::{Engine, Error, Pause, Resume};
    ///
    /// let decide = |pause: Pause| match pause {
    ///     Pause::Port(line) if line.ends_with("Call: launch") => Resume::Abort,
    ///     _ => Resume::Creep,
    /// };
    /// let mut engine = Engine::builder().on_pause(decide).build()?;
    /// engine.consult_str("rocket", "go :- launch. launch.")?;
    /// assert!(matches!(engine.query("trace, go").holds(), Err(Error::Interrupted)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn on_pause(mut self, hook: impl Fn(Pause) -> Resume + Send + Sync + 'static) -> Self {
        self.on_pause = Some(Arc::new(hook));
        self
    }

    /// For hornlet's own tests, and no part of its promise: collects garbage at every chance.
    #[doc(hidden)]
    pub fn collect_constantly(mut self) -> Self {
        self.collect_constantly = true;
        self
    }

    /// For hornlet's own tests, and no part of its promise: makes rare events happen all the time,
    /// and checks the machine's invariants.
    #[doc(hidden)]
    pub fn stress(mut self) -> Self {
        self.stress = true;
        self
    }

    /// Makes the engine.
    ///
    /// # Errors
    /// [`Error::Usage`] if [`Self::allow_only`] was given a name that hornlet does not have, and
    /// [`Error::Load`] if [`Self::rules`] was.
    pub fn build(mut self) -> Result<Engine, Error> {
        let allowed = self
            .allowed
            .take()
            .map(|all| all.iter().map(|it| provided(it)).collect());
        let allowed = allowed.transpose()?;
        let rules = self
            .rules
            .take()
            .map(|(name, text)| read_rules(&LIBRARY, &name, &text));
        let rules = rules.transpose().map_err(Error::Load)?;
        let mut engine = self.assemble();
        engine.machine.policy.rules = rules.map(Arc::new);
        engine.machine.policy.allowed = allowed.map(Arc::new);
        Ok(engine)
    }

    pub(super) fn assemble(self) -> Engine {
        let mut m = Box::new(Machine::new(&LIBRARY, BACKEND));
        if self.dialect == Dialect::Swi {
            m.adopt_swi();
        }
        m.memory.limit = self.memory_limit.unwrap_or(m.memory.limit);
        m.memory.collect_always = self.collect_constantly;
        m.meter.on_pause = self.on_pause;
        m.policy.sandbox = self.sandbox;
        m.tiers.set_mode(self.native);
        if self.stress {
            m.tiers.begin_stress();
        }
        let (input, output, error) = match self.sandbox {
            true => (Source::Refused, Sink::Refused, Sink::Refused),
            false => (Source::Stdin, Sink::Stdout, Sink::Stderr),
        };
        m.streams = Streams::new(
            self.input.unwrap_or(input),
            self.output.unwrap_or(output),
            self.error_output.unwrap_or(error),
        );
        m.streams.is_unbuffered = self.unbuffered_output;
        *m.state() = Arguments(self.arguments);
        *m.state() = self.reporter;
        Engine {
            machine: m,
            limits: Limits {
                time: self.time_limit,
                deadline: None,
                inferences: self.inference_limit,
                output: self.output_limit,
            },
            feedback: None,
            diagnosis: None,
            notation: Default::default(),
        }
    }
}

/// The predicate that `name/arity` stands for. The name may be in brackets, as in `(=)/2`.
fn provided(entry: &str) -> Result<(String, usize), Error> {
    let parts = entry.rsplit_once('/').and_then(|(name, arity)| {
        let inside = |name: &'_ str, open, close| {
            Some(name.strip_prefix(open)?.strip_suffix(close)?.to_owned())
        };
        let name = inside(name, '(', ')').unwrap_or(name.into());
        Some((
            inside(&name, '\'', '\'').unwrap_or(name),
            arity.parse().ok()?,
        ))
    });
    parts
        .filter(|(name, arity)| LIBRARY.provides(name, *arity))
        .ok_or_else(|| {
            Error::Usage(format!(
                "`{entry}` is not the name/arity of a builtin or library predicate"
            ))
        })
}

impl fmt::Debug for Builder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Builder").finish_non_exhaustive()
    }
}
