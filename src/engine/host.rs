//! Predicates that the host writes in Rust.
//!
//! Each is one clause, which hands its goal to a builtin along with the closure's number. Those
//! builtins run from the run loop, so a panic never unwinds through native code.

use std::any::type_name;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::exchange::Exchange;
use super::term::{Export, Import, Unfit};
use super::{Engine, Error, LIBRARY, Term};
use crate::atom::{Atom, Functor};
use crate::code::SourceId;
use crate::collections::IndexMap;
use crate::diagnostic::indicator;
use crate::error::{Result as Attempt, Stop, Throw};
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Machine, Next, Transfer};
use crate::program::Space;
use crate::syntax::Positions;
use crate::term::Cell;

pub const SOURCES: &[&str] = &[include_str!("host.pl")];

pub const TABLE: &[Builtin] = &[
    Builtin::internal("host_row", Pure, &Transfer(host_row)),
    Builtin::internal("open_rows", Pure, &Transfer(open_rows)),
    Builtin::internal("next_row", Pure, &Transfer(next_row)),
];

type Row = Vec<Term>;
type Rows = Box<dyn Iterator<Item = Result<Row, Error>> + Send>;
type Function = dyn Fn(&Exchange, Row) -> Result<Rows, Failure> + Send + Sync;

#[derive(Clone)]
struct Closure {
    function: Arc<Function>,
    reads_context: bool,
}

enum Failure {
    Returned(Error),
    /// The query has no context of the type with this name.
    NoContext(&'static str),
}

/// The host's closures. Each one's number is its position in the map.
#[derive(Clone, Default)]
struct Closures(IndexMap<(String, usize), Closure>);

/// A call in progress.
struct Call {
    rows: Rows,
    /// The goal's variables as the host knows them, in order of appearance.
    variables: Vec<Term>,
    /// The memory that the copied arguments take.
    bytes: usize,
}

/// A call whose iterator may be keeping its arguments, which therefore count as the engine's memory.
struct OpenCall {
    call: Call,
    account: Arc<AtomicUsize>,
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        self.account.fetch_sub(self.call.bytes, Relaxed);
    }
}

impl Engine {
    /// Defines a predicate with at most one solution. The closure gets the arguments, and returns a
    /// row to unify with them, or `None` to fail. The array's length is the arity.
    ///
    /// An [`Error::Exception`] that it returns is thrown, an [`Error::Conversion`] is thrown as the
    /// ISO error, and an [`Error::host`], a limit, an interrupt or a halt ends the query. Any other
    /// error is thrown as a `system_error`. A panic ends the query and unwinds to the host.
    ///
    /// # Errors
    /// [`Error::Usage`] if a builtin has this name and arity. A library predicate, or one of the
    /// program's, is replaced.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.define("shout", |[text, _]| {
    ///     let loud = text.get::<String>()?.to_uppercase();
    ///     Ok(Some([text, loud.into()]))
    /// })?;
    /// assert!(engine.query("shout(hey, 'HEY')").holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn define<const ARITY: usize>(
        &mut self,
        name: &str,
        predicate: impl Fn([Term; ARITY]) -> Result<Option<[Term; ARITY]>, Error>
        + Send
        + Sync
        + 'static,
    ) -> Result<(), Error> {
        let closure = erased(move |_, arguments| {
            let row = predicate(arguments).map_err(Failure::Returned)?;
            Ok(row.map(Ok))
        });
        self.install(name, ARITY, "host_row", closure)
    }

    /// As [`Self::define`], but the closure also gets the query's [context](super::Query::context) of
    /// the type that it asks for. A query that has none ends in [`Error::Usage`]. If a tabled predicate
    /// calls it, the engine's tables are dropped when the query ends.
    ///
    /// # Errors
    /// [`Error::Usage`] if a builtin has this name and arity.
    ///
    /// ```
    /// struct Session {
    ///     user: String,
    /// }
    ///
    /// let mut engine = hornlet::Engine::new();
    /// engine.define_with("caller", |session: &Session, [_]| Ok(Some([session.user.as_str().into()])))?;
    /// assert!(engine.query("caller(ann)").context(Session { user: "ann".into() }).holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn define_with<C: Send + Sync + 'static, const ARITY: usize>(
        &mut self,
        name: &str,
        predicate: impl Fn(&C, [Term; ARITY]) -> Result<Option<[Term; ARITY]>, Error>
        + Send
        + Sync
        + 'static,
    ) -> Result<(), Error> {
        let closure = erased(move |exchange, arguments| {
            let context = exchange
                .context()
                .ok_or(Failure::NoContext(type_name::<C>()))?;
            let row = predicate(context, arguments).map_err(Failure::Returned)?;
            Ok(row.map(Ok))
        });
        let closure = Closure {
            reads_context: true,
            ..closure
        };
        self.install(name, ARITY, "host_row", closure)
    }

    /// As [`Self::define`], for a predicate with a solution for each row. A row is asked for on each
    /// backtrack, and a cut drops the iterator.
    ///
    /// # Errors
    /// [`Error::Usage`] if a builtin has this name and arity.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.define_iter("below", |[end, _]| {
    ///     Ok((0..end.get::<i64>()?).map(move |n| Ok([end.clone(), n.into()])))
    /// })?;
    /// assert!(engine.query("findall(N, below(3, N), [0, 1, 2])").holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn define_iter<const ARITY: usize, I>(
        &mut self,
        name: &str,
        predicate: impl Fn([Term; ARITY]) -> Result<I, Error> + Send + Sync + 'static,
    ) -> Result<(), Error>
    where
        I: IntoIterator<Item = Result<[Term; ARITY], Error>, IntoIter: Send + 'static>,
    {
        let closure = erased(move |_, arguments| predicate(arguments).map_err(Failure::Returned));
        self.install(name, ARITY, "host_rows", closure)
    }

    /// Gives the predicate the one clause `Head :- driver(Number, Head)`.
    fn install(
        &mut self,
        name: &str,
        arity: usize,
        driver: &str,
        closure: Closure,
    ) -> Result<(), Error> {
        let refusal = |why| Error::Usage(format!("cannot define `{name}/{arity}`: {why}"));
        let is_builtin =
            LIBRARY.find_builtin(name, arity).is_some() && LIBRARY.provides(name, arity);
        if is_builtin || LIBRARY.is_iso(name, arity) {
            return Err(refusal("it is a builtin"));
        }
        let m = &mut *self.machine;
        m.finish();
        let (number, _) = m
            .state::<Closures>()
            .0
            .insert_full((name.into(), arity), closure);
        let arguments = Vec::from_iter((0..arity).map(|_| m.heap.new_variable()));
        let head = m.heap.new_compound(m.atoms.intern(name), &arguments);
        let body = m
            .heap
            .new_compound(m.atoms.intern(driver), &[Cell::count(number), head]);
        let clause = m.heap.new_compound(Atom::NECK, &[head, body]);
        let added = m.split_clause(clause).and_then(|parts| {
            // The program may have declared things about the name, even without defining it.
            let old = m.program.find(parts.functor, Space::User);
            old.inspect(|&old| m.undefine(old));
            m.unsealed(|m| m.add_clause(&parts, &Positions::default(), SourceId::LIBRARY))
        });
        m.finish();
        match added {
            Ok(slot) => m.program[slot].source = Some(SourceId::LIBRARY),
            Err(throw) if throw.is_resource_error() => return Err(Error::MemoryLimit),
            Err(_) => return Err(refusal("it has too many arguments")),
        }
        Ok(())
    }
}

fn erased<const ARITY: usize, I>(
    predicate: impl Fn(&Exchange, [Term; ARITY]) -> Result<I, Failure> + Send + Sync + 'static,
) -> Closure
where
    I: IntoIterator<Item = Result<[Term; ARITY], Error>, IntoIter: Send + 'static>,
{
    let function: Arc<Function> = Arc::new(move |exchange, arguments| {
        let arguments = arguments
            .try_into()
            .expect("the clause's head has this arity");
        Ok(Box::new(
            predicate(exchange, arguments)?
                .into_iter()
                .map(|row| row.map(Row::from)),
        ))
    });
    Closure {
        function,
        reads_context: false,
    }
}

/// `host_row(+Number, ?Goal)`.
fn host_row(m: &mut Machine, [number, goal]: [Cell; 2]) -> Attempt<Next> {
    let variables = m.heap.variables(goal);
    let mut call = Call::open(m, number, goal, &variables)?;
    let row = call.rows.next();
    match import_row(m, row, &call.variables, goal, &variables)? {
        Some(row) => m.unify(goal, row).map(Next::from),
        None => Ok(Next::Backtrack),
    }
}

/// `open_rows(+Number, +Goal, +Variables)`: calls the closure, and hands its iterator to the newest
/// cleanup handler.
fn open_rows(m: &mut Machine, [number, goal, variables]: [Cell; 3]) -> Attempt<Next> {
    let call = Call::open(m, number, goal, &m.expect_list(variables)?)?;
    let account = m.memory.lent.clone();
    account.fetch_add(call.bytes, Relaxed);
    m.hold(OpenCall { call, account });
    Ok(Next::Return)
}

/// `next_row(+Goal, +Variables, -Row)`: fails when there are no more.
fn next_row(m: &mut Machine, [goal, variables, found]: [Cell; 3]) -> Attempt<Next> {
    let Some(OpenCall { call, .. }) = m.held() else {
        return Ok(Next::Backtrack);
    };
    let (row, known) = (call.rows.next(), call.variables.clone());
    match import_row(m, row, &known, goal, &m.expect_list(variables)?)? {
        Some(row) => m.unify(found, row).map(Next::from),
        None => Ok(Next::Backtrack),
    }
}

impl Call {
    fn open(m: &mut Machine, number: Cell, goal: Cell, variables: &[Cell]) -> Attempt<Self> {
        let number = m.expect_natural(number)?;
        let closures = m.read_state::<Closures>();
        let closures = closures.expect("only `install` writes a clause that calls this");
        let closure = &closures.0[number];
        let room = m.memory_left();
        let mut export = Export::new(&m.heap, &m.atoms, room).heeding(&m.meter.alarm);
        let variables = variables
            .iter()
            .map(|&variable| export.variable(variable))
            .collect();
        let arguments = m
            .heap
            .arguments(goal)
            .iter()
            .map(|&argument| export.term(argument));
        let arguments: Result<Row, Unfit> = arguments.collect();
        let bytes = size_of::<OpenCall>() + room - export.room();
        let none = Exchange::default();
        let rows = arguments
            .map_err(|unfit| Failure::Returned(unfit.into()))
            .and_then(|arguments| (closure.function)(m.read_state().unwrap_or(&none), arguments));
        if closure.reads_context && m.tables.schedule.running().is_some() {
            m.state::<Exchange>().has_reached_tables = true;
        }
        match rows {
            Ok(rows) => Ok(Self {
                rows,
                variables,
                bytes,
            }),
            Err(Failure::Returned(error)) => Err(thrown(m, error, goal)),
            Err(Failure::NoContext(wanted)) => {
                let predicate = indicator(m, m.callable_functor(goal)?);
                let text =
                    format!("`{predicate}` needs a query with a context of the type `{wanted}`");
                Err(end_query(m, Error::Usage(text)))
            }
        }
    }
}

/// The row as an instance of the goal, in which the host's `known` variables are these `variables`.
fn import_row(
    m: &mut Machine,
    row: Option<Result<Row, Error>>,
    known: &[Term],
    goal: Cell,
    variables: &[Cell],
) -> Attempt<Option<Cell>> {
    let Some(row) = row else {
        return Ok(None);
    };
    let mut import = Import::default();
    for (known, &variable) in known.iter().zip(variables) {
        import.identify(known, variable);
    }
    let cells = row.and_then(|row| {
        row.iter()
            .map(|term| import_term(m, &mut import, term))
            .collect()
    });
    let cells: Vec<Cell> = cells.map_err(|error| thrown(m, error, goal))?;
    let name = m.callable_functor(goal)?.name;
    Ok(Some(m.heap.new_compound(name, &cells)))
}

fn import_term(m: &mut Machine, import: &mut Import, term: &Term) -> Result<Cell, Error> {
    let room = m.memory_left();
    Ok(import.term(&mut m.heap, &mut m.atoms, term, room)?)
}

fn end_query(m: &mut Machine, error: Error) -> Throw {
    m.state::<Exchange>().failure = Some(error);
    Stop::Host.into()
}

/// What the program sees of an error in the host's predicate.
fn thrown(m: &mut Machine, error: Error, goal: Cell) -> Throw {
    let predicate = m.heap.functor(goal).unwrap_or(Functor::LIST);
    let throw = match error {
        Error::Exception(ball) => match import_term(m, &mut Import::default(), &ball) {
            Ok(ball) if m.heap.is_variable(ball) => Throw::instantiation_error(),
            Ok(ball) => Throw::ball(ball),
            Err(error) => return thrown(m, error, goal),
        },
        Error::Conversion(formal) => {
            let name = m.text(predicate.name).into();
            let context = Term::compound("/", [name, Term::from(predicate.arity())]);
            return thrown(
                m,
                Error::Exception(Term::compound("error", [formal, context])),
                goal,
            );
        }
        Error::Host(_) => return end_query(m, error),
        Error::MemoryLimit => Throw::out_of_memory(),
        Error::InferenceLimit => Stop::InferenceLimit.into(),
        Error::OutputLimit => Stop::OutputLimit.into(),
        Error::TimeLimit => Stop::TimeLimit.into(),
        Error::Interrupted => Stop::Interrupted.into(),
        Error::Halt(status) => Stop::Halt(status).into(),
        other => Throw::system_error(other.to_string()),
    };
    m.blame(throw, predicate)
}
