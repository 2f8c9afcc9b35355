//! The host's own clauses, which it adds and removes with no text, and the seal.

use super::run::{Run, room_for_host};
use super::term::Import;
use super::{Arguments, Engine, Error, Term};
use crate::atom::Functor;
use crate::code::{MAX_ARGUMENTS, SourceId};
use crate::diagnostic::Location;
use crate::error::Result as Attempt;
use crate::machine::Machine;
use crate::program::Clause;
use crate::term::Cell;

impl Engine {
    /// Adds a fact or a rule after the predicate's others. A new predicate becomes dynamic. Unlike
    /// one that Prolog code asserts, the clause outlasts consulting a source again.
    ///
    /// # Errors
    /// [`Error::Exception`], with the error that `assertz/1` would throw, or [`Error::MemoryLimit`].
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.assert(hornlet::Term::compound("admin", ["ann"]))?;
    /// assert!(engine.call("admin", ("ann",)).holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn assert(&mut self, clause: impl Into<Term>) -> Result<(), Error> {
        let mut run = self.begin_change();
        let clause = import(run.machine(), &clause.into())?;
        let added = run.machine().assert_for_host(clause);
        added.map_err(|throw| run.error(throw))
    }

    /// Adds a fact for each row, or else none of them. The predicate becomes dynamic even if there
    /// are no rows.
    ///
    /// # Errors
    /// As for [`Self::assert`], and [`Error::Conversion`] for a float that Prolog does not have.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.assert_all("owner", [("ann", 7), ("bob", 8)])?;
    /// assert!(engine.call("owner", ("bob", 8)).holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn assert_all<R: Arguments>(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<(), Error> {
        let mut run = self.begin_change();
        let m = run.machine();
        let functor = Functor::new(m.atoms.intern(name), R::ARITY.min(MAX_ARGUMENTS + 1));
        if functor == Functor::QUALIFIED {
            return Err(Error::Usage(
                "`:` with two arguments is no predicate's name".into(),
            ));
        }
        let (mut facts, mut bytes) = (Vec::new(), 0);
        let mut arguments = Vec::new();
        for row in rows {
            let mut import = Import::default();
            for term in row.into_terms().take(functor.arity()) {
                let room = m.memory_left().saturating_sub(bytes);
                arguments.push(import.term(&mut m.heap, &mut m.atoms, &term, room)?);
            }
            let head = m.heap.new_compound(functor.name, &arguments);
            let fact = Clause::new(m.heap.store(head), None, SourceId::HOST, 0);
            bytes += fact.bytes();
            facts.push(fact);
            arguments.clear();
            m.heap.cells.truncate(0);
            if bytes >= m.memory_left() {
                m.collect_soon();
                return Err(Error::MemoryLimit);
            }
        }
        let unqualified = m.strip_module(functor.name.into());
        let name = m.predicate_to_change(unqualified, functor);
        let slot = m.unsealed(|m| m.declare_dynamic(name));
        let added = slot.and_then(|slot| {
            m.settle_kind_of_rule(slot, false)?;
            m.add_clauses(slot, facts);
            Ok(())
        });
        added.map_err(|throw| run.error(throw))
    }

    /// Removes every clause whose head unifies with `head`, and says how many there were.
    ///
    /// # Errors
    /// [`Error::Exception`], with the error that `retractall/1` would throw.
    ///
    /// ```
    /// use hornlet::Term;
    ///
    /// let mut engine = hornlet::Engine::new();
    /// engine.assert_all("owner", [("ann", 7), ("bob", 8), ("bob", 9)])?;
    /// assert_eq!(engine.retract_all(Term::compound("owner", ["bob".into(), Term::var()]))?, 2);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn retract_all(&mut self, head: impl Into<Term>) -> Result<usize, Error> {
        let mut run = self.begin_change();
        let head = import(run.machine(), &head.into())?;
        let removed = run.machine().unsealed(|m| erase(m, head));
        removed.map_err(|throw| run.error(throw))
    }

    /// From now on no goal and no consulted text can change, replace or hide a predicate that is
    /// defined now, or define a name that one of them calls. Other predicates stay free, and the host
    /// can still [assert](Self::assert) and [retract](Self::retract_all).
    ///
    /// No flag but `double_quotes` can be set either. A change to that, to an operator, to the debugger,
    /// to a standard stream or to a global variable that the program relies on lasts only for its own
    /// query or consult.
    ///
    /// ```
    /// let mut engine = hornlet::Engine::new();
    /// engine.consult_str("policy", "allow(ann).")?;
    /// engine.seal();
    /// assert!(engine.consult_str("tenant", ":- multifile(allow/1). allow(eve).").is_err());
    /// assert!(!engine.query("allow(eve)").holds()?);
    /// # Ok::<(), hornlet::Error>(())
    /// ```
    pub fn seal(&mut self) {
        self.begin_change().machine().seal();
    }

    /// Begins a change by the host. It first collects the garbage of earlier changes if that is
    /// due, since the host may never run a query between them.
    fn begin_change(&mut self) -> Run<'_> {
        let mut run = Run::new(self, Location::default(), Default::default());
        run.give_up();
        run.machine().meter.set_deadline(None);
        run
    }
}

fn import(m: &mut Machine, term: &Term) -> Result<Cell, Error> {
    let room = room_for_host(m);
    Ok(Import::default().term(&mut m.heap, &mut m.atoms, term, room)?)
}

fn erase(m: &mut Machine, head: Cell) -> Attempt<usize> {
    let head = m.strip_module(head);
    let name = m.predicate_to_change(head, m.callable_functor(head.term)?);
    let slot = m.declare_dynamic(name)?;
    let count = |m: &Machine| m.program[slot].clauses().map_or(0, |clauses| clauses.len());
    let before = count(m);
    m.erase_all(slot, head.term)?;
    Ok(before - count(m))
}
