//! The machine's side of the native tier: when to compile, and how control passes to and fro.
//!
//! Each [`Point`] counts its visits, and is compiled when it is hot. Native code goes on from point
//! to point until it meets one without code, or a case that it has not been made for. Then it
//! [exits](Exit), having brought the machine's state up to date.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::backtrace::Blame;
use super::builtin::Flow;
use super::callees::Callees;
use super::stress::Stress;
use super::transfer::Landing;
use super::{Machine, Memory, Next};
use crate::atom::Atom;
use crate::code::{
    Code, CodeAddress, Kind, Label, Point, PointAddress, PredicateId, Procedure, Profile, Step,
};
use crate::collections::Freezable;
use crate::error::Throw;
use crate::program::{Definition, Space};
use crate::term::{Cell, Stack};

/// When predicates are compiled to machine code. It changes no answer, error or count.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Native {
    /// Once they have run often enough to repay it.
    #[default]
    Auto,
    /// Before they first run. This is for testing: it is usually slower.
    Always,
    /// Never.
    Off,
}

/// A compiler to machine code.
pub struct Backend {
    /// The code for a call to a predicate that has none of its own, which exits at once. `None` if
    /// the system allows no native code.
    pub prepare: fn() -> Option<CodeAddress>,
    /// The code for `call/N` with this many arguments after the goal.
    pub meta_call: fn(usize) -> Option<CodeAddress>,
    /// Gives the point new code if it can, and its warm neighbours too.
    pub compile: fn(&Machine, &Point),
    /// Runs the code at this address, usually up to a transfer whose target has none.
    pub run: for<'a> fn(&mut Machine, CodeAddress, &'a ()) -> Result<Next, Box<Exit<'a>>>,
}

/// Why else native code has stopped.
pub enum Exit<'a> {
    /// The target's code has found too little fuel or room.
    Declined(Next),
    /// The code for the entry `origin` has not been made for a call like this one.
    Surprised {
        origin: &'a Point,
    },
    /// The code for `origin` has met something unusual. The registers are ready for that step.
    Continue {
        origin: &'a Point,
        code: &'a Code,
        step: Label,
    },
    Throw(Throw, &'a Step),
    /// Stress mode has forced an exit, which says nothing about the program.
    Forced {
        code: &'a Code,
        step: Label,
    },
    /// The step before this one has bound an attributed variable.
    Woken {
        code: &'a Code,
        step: Label,
    },
}

/// When points are compiled, in counts of their heat.
#[derive(Clone, Copy)]
struct Thresholds {
    hot: u32,
    /// Code that has exited this often is compiled again, with the profile gathered since. The last
    /// time, it does not speculate.
    recompile_after: [u32; 5],
}

impl Thresholds {
    /// A compilation costs about as much as a few thousand visits by the interpreter.
    const USUAL: Self = Self {
        hot: 1000,
        recompile_after: [250, 1000, 3000, 8000, 20_000],
    };
    const STRESS: Self = Self {
        hot: 4,
        recompile_after: [2, 7, 30, 30, 30],
    };

    fn last_recompilation(&self) -> u32 {
        self.recompile_after[self.recompile_after.len() - 1]
    }
}

pub struct Tiers {
    backend: Option<&'static Backend>,
    mode: Native,
    /// The mode to go back to, while machine code is not to be used.
    suspended: Option<Native>,
    thresholds: Thresholds,
    pub stress: Stress,
    /// Where native code jumps to call each slot. Empty until something has been compiled.
    pub entries: Stack,
    /// The interpreter's counterpart of `entries`: the entry of each procedure that it has called.
    procedures: Vec<Option<PointAddress>>,
    /// A copy of `procedures` that generated code can read, with one word for each of `entries`. An
    /// inlined call checks here that its callee still has the definition that was inlined.
    pub entered: Stack,
    /// Made before any entry leads to the code for `call/N`, which reads it. It is large, and most
    /// short-lived engines never need it.
    pub callees: Option<Box<Callees>>,
    /// The entry of a slot without code.
    idle: Option<CodeAddress>,
    /// The executable memory that this engine and its clones hold.
    pub bytes: Freezable<Arc<AtomicUsize>>,
    pub mailbox: Mailbox,
}

/// What native code and its helpers leave behind, to be picked up when it exits.
#[derive(Default)]
pub struct Mailbox {
    /// What a helper threw, or its panic.
    pub thrown: Option<std::thread::Result<Throw>>,
    /// Whether a predicate has lost its entry since native code last looked.
    pub has_lost_entry: bool,
}

impl Clone for Tiers {
    fn clone(&self) -> Self {
        Self {
            entries: self.entries.to_vec().into(),
            entered: self.entered.to_vec().into(),
            procedures: Vec::new(),
            callees: self.callees.clone(),
            bytes: self.bytes.clone(),
            stress: self.stress.clone(),
            mailbox: Mailbox::default(),
            ..*self
        }
    }
}

impl Tiers {
    pub(super) fn new(backend: Option<&'static Backend>) -> Self {
        Self {
            backend,
            mode: Native::Auto,
            suspended: None,
            thresholds: Thresholds::USUAL,
            stress: Stress::default(),
            entries: Stack::default(),
            entered: Stack::default(),
            procedures: Vec::new(),
            callees: None,
            idle: None,
            bytes: Freezable::default(),
            mailbox: Mailbox::default(),
        }
    }

    pub fn set_mode(&mut self, mode: Native) {
        self.mode = mode;
    }

    pub(super) fn suspend(&mut self, is_suspended: bool) {
        let mode = self.suspended.take().unwrap_or(self.mode);
        self.suspended = is_suspended.then_some(mode);
        self.mode = if is_suspended { Native::Off } else { mode };
    }

    /// Whether anything can be compiled, so that profiles are worth keeping.
    #[inline]
    pub(super) fn is_possible(&self) -> bool {
        self.mode != Native::Off && self.backend.is_some()
    }

    #[inline(always)]
    pub fn procedure<'a>(&self, callee: PredicateId) -> Option<&'a Procedure> {
        self.procedures.get(callee.0)?.as_ref()?.get().procedure()
    }

    /// Caches the callee's procedure, until its entry is [forgotten](Self::forget_entry).
    pub(super) fn remember_procedure(&mut self, callee: PredicateId, procedure: &Procedure) {
        if callee.0 >= self.procedures.len() {
            self.procedures.resize(callee.0 + 1, None);
        }
        self.procedures[callee.0] = Some(procedure.entry.address());
        if let Some(entered) = self.entered.get_mut(callee.0) {
            *entered = procedure.entry.address().word();
        }
    }

    pub fn begin_stress(&mut self) {
        (self.stress.is_on, self.thresholds) = (true, Thresholds::STRESS);
    }

    /// Whether a neighbour of a hot point is worth compiling along with it.
    pub fn is_warm(&self, point: &Point) -> bool {
        let hot = self.thresholds.hot;
        point.native().is_none() && (hot.div_ceil(16)..hot).contains(&point.heat())
    }

    /// Whether the point's code may leave out what has not been seen to happen.
    pub fn speculates(&self, point: &Point) -> bool {
        self.mode == Native::Auto
            && point.heat() < self.thresholds.hot + self.thresholds.last_recompilation()
    }

    /// From now on the point's heat counts its side exits.
    pub fn note_compiled(&self, point: &Point) {
        point.set_heat(point.heat().max(self.thresholds.hot));
    }

    pub(super) fn forget_callees(&mut self) {
        if let Some(callees) = &mut self.callees {
            **callees = Callees::default();
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Gives each of this many slots an entry.
    #[inline]
    pub(super) fn cover(&mut self, slots: usize) {
        if let Some(idle) = self.idle {
            self.entries.fill_to(slots, word(idle));
            self.entered.fill_to(slots, Cell::NIL);
        }
    }

    /// Sends the next call to the predicate through the run loop, which finds its current definition.
    #[inline]
    pub(super) fn forget_entry(&mut self, slot: PredicateId) {
        if let Some(procedure) = self.procedures.get_mut(slot.0) {
            *procedure = None;
        }
        if let (Some(entry), Some(idle)) = (self.entries.get_mut(slot.0), self.idle) {
            let entered = std::mem::replace(&mut self.entered[slot.0], Cell::NIL);
            self.mailbox.has_lost_entry |= *entry != word(idle) || entered != Cell::NIL;
            *entry = word(idle);
        }
    }
}

/// As generated code reads it from [`Tiers::entries`].
fn word(address: CodeAddress) -> Cell {
    Cell::from_bits(address.get() as u64)
}

impl Machine {
    /// The point that the transfer leads to. `None` for a call to a builtin, or one that needs a
    /// search.
    #[inline(always)]
    fn target_of<'a>(&mut self, next: Next) -> Option<&'a Point> {
        Some(match next {
            Next::Call(slot) => {
                match (self.tiers.procedure(slot), &self.program[slot].definition) {
                    (Some(procedure), _) => &procedure.entry,
                    (None, &Definition::Alias(own)) => &self.procedure_of(own)?.entry,
                    (None, _) => &self.procedure_of(slot)?.entry,
                }
            }
            Next::Start(start) => start.get(),
            Next::Return => self.stack.continuation.get(),
            Next::Backtrack => self.stack.target(self.stack.choice).get(),
        })
    }

    /// Whether the interpreter should make the transfer itself. If so, the visit has been counted.
    #[inline(always)]
    pub(super) fn stays_interpreted(&mut self, next: Next) -> bool {
        self.target_of(next)
            .is_none_or(|point| point.native().is_none() && !self.visit(point))
    }

    /// Counts a visit to a point that has no machine code. Returns true, without counting, if the
    /// point is now due to be compiled.
    #[inline(always)]
    fn visit(&self, point: &Point) -> bool {
        let (heat, hot) = (point.heat(), self.tiers.thresholds.hot);
        // A point that is hot and has no code could not be compiled. The machine's own points never
        // are, and counting their visits would make threads fight over them.
        if heat >= hot
            || matches!(
                point.kind,
                Kind::Search | Kind::Spent | Kind::Answer | Kind::Bottom
            )
        {
            return false;
        }
        let is_due = heat + 1 == hot || self.tiers.mode == Native::Always;
        if !is_due {
            point.set_heat(heat + 1);
        }
        is_due
    }

    /// Counts a visit to the transfer's target, and returns its code if it has some or is now hot.
    #[inline]
    pub(super) fn native_code_for(&mut self, next: Next) -> Option<CodeAddress> {
        if self.tiers.mode == Native::Off {
            return None;
        }
        let backend = self.tiers.backend?;
        let point = self.target_of(next)?;
        if let (Next::Call(slot), Some(procedure)) = (next, point.procedure()) {
            self.tiers.remember_procedure(slot, procedure);
        }
        let code = point.native().or_else(|| self.warm(backend, point))?;
        // Native code must begin below the soft limits. Leave this transfer to the interpreter,
        // which will reach a safepoint and make room.
        if self.needs_room() {
            return None;
        }
        if self.tiers.idle.is_none() {
            self.prepare(backend)?;
        }
        if let Next::Call(slot) = next {
            self.callee = slot;
            self.tiers.cover(self.program.slots().len());
            self.tiers.entries[slot.0] = word(code);
        }
        self.stack
            .words
            .fill_to(self.stack.top() + Memory::SLACK, Cell::NIL);
        if self.make_room_for_native_code().is_err() {
            // The interpreter needs less room, and asking the system again at every call would be slow.
            self.tiers.mode = Native::Off;
            return None;
        }
        if self.tiers.stress.is_on {
            self.stress_entry(next);
        }
        Some(code)
    }

    #[inline]
    fn warm(&mut self, backend: &Backend, point: &Point) -> Option<CodeAddress> {
        if !self.visit(point) {
            return None;
        }
        point.set_heat(self.tiers.thresholds.hot);
        self.prepare(backend)?;
        (backend.compile)(self, point);
        point.native()
    }

    #[cold]
    fn prepare(&mut self, backend: &Backend) -> Option<()> {
        self.tiers.idle = (backend.prepare)();
        self.tiers.cover(self.program.slots().len());
        if self.tiers.idle.is_none() {
            self.tiers.backend = None;
        }
        self.tiers.idle.map(|_| ())
    }

    /// The builtin `call/N` has found the predicate for a goal. From now on native code can too.
    #[inline]
    pub fn note_meta_call(&mut self, extra: usize, target: PredicateId) {
        let (Some(backend), Some(idle), false) = (
            self.tiers.backend,
            self.tiers.idle,
            self.policy.supervises_calls(),
        ) else {
            return;
        };
        let (functor, space) = self.program.name(target);
        // `call/N` burns no fuel in native code, so it must not find itself: a cyclic goal would never stop.
        if space == Space::Library || matches!(functor.name, Atom::COLON | Atom::CALL) {
            return;
        }
        self.tiers.cover(self.program.slots().len());
        (self.tiers.callees.get_or_insert_default()).remember(space.module(), functor, target);
        let entry = &mut self.tiers.entries[self.callee.0];
        if *entry == word(idle)
            && let Some(code) = (backend.meta_call)(extra)
        {
            *entry = word(code);
        }
    }

    #[inline]
    pub(super) fn run_native(&mut self, code: CodeAddress) -> Flow {
        let Some(backend) = self.tiers.backend else {
            unreachable!("only a backend makes native code")
        };
        let outcome = (backend.run)(self, code, &());
        if self.tiers.stress.is_on {
            self.stress_exit(match outcome.as_ref().map_err(|exit| &**exit) {
                Ok(&next) | Err(&Exit::Declined(next)) => Some(next),
                Err(Exit::Surprised { .. }) => Some(Next::Call(self.callee)),
                Err(_) => None,
            });
        }
        outcome.or_else(|exit| self.take_over(backend, *exit))
    }

    #[inline(never)]
    fn take_over(&mut self, backend: &Backend, exit: Exit) -> Flow {
        match exit {
            Exit::Declined(next) => self.interpret_transfer(next),
            Exit::Surprised { origin } => {
                self.note_exit(backend, origin);
                self.interpret_transfer(Next::Call(self.callee))
            }
            Exit::Throw(throw, step) => self.raise(throw, Blame::Step(step)),
            Exit::Woken { code, step } => match self.wake_in_clause(code, step) {
                Some(wake) => Ok(wake),
                None => self.interpret(Landing::Step(code, step)),
            },
            Exit::Forced { code, step } => self.interpret(Landing::Step(code, step)),
            Exit::Continue { origin, code, step } => {
                code.steps[step].profile.note(Profile::EXITED);
                self.note_exit(backend, origin);
                self.interpret(Landing::Step(code, step))
            }
        }
    }

    fn note_exit(&mut self, backend: &Backend, origin: &Point) {
        let thresholds = self.tiers.thresholds;
        let exits = origin.heat().saturating_sub(thresholds.hot) + 1;
        if exits > thresholds.last_recompilation() {
            return;
        }
        origin.set_heat(thresholds.hot + exits);
        if thresholds.recompile_after.contains(&exits)
            || self.tiers.mode == Native::Always && [2, 4, 6].contains(&exits)
        {
            (backend.compile)(self, origin);
            // Any slot may lead to the old code.
            let idle = self.tiers.idle.map(word);
            idle.inspect(|&idle| self.tiers.entries.fill(idle));
        }
    }
}
