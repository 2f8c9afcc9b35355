//! The border between Rust and generated code: entering it, reading its exits, and the helpers it calls.
//!
//! Unlike the interpreter, generated code makes no bounds checks. It keeps within the stacks
//! because of the slack that [`Machine::make_room_for_native_code`] provides, and it sees only
//! cells that the machine has made, because no builtin lets a program forge one.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::with_exposed_provenance;

use super::status::{self, Cause, Reason, SideExit};

use crate::code::{BuiltinId, CodeAddress, PointAddress, Step};
use crate::error::Result;
use crate::machine::{Exit, Machine, Next};
use crate::term::{Cell, Heap};

/// The most registers that a compiled clause may have.
pub const MAX_REGISTERS: usize = 1024;

/// What a helper returns.
pub mod verdict {
    pub const FALSE: usize = 0;
    pub const TRUE: usize = 1;
    pub const THROWN: usize = 2;
    /// It has succeeded, and may have bound an attributed variable.
    pub const WOKEN: usize = 3;
}

pub fn run<'a>(m: &mut Machine, code: CodeAddress, _: &'a ()) -> Result<Next, Box<Exit<'a>>> {
    m.registers.fill_to(MAX_REGISTERS, Cell::NIL);
    // SAFETY: `code` belongs to the transfer that the machine is about to make, and by the retirement
    // rule stays mapped. The caller has made room, and `m` is not used until the call returns.
    let status = unsafe { enter(m, code) };

    if status < 2 * status::DECLINED {
        let next = match status % status::DECLINED {
            status::CALL => Next::Call(m.callee),
            status::RETURN => Next::Return,
            _ => Next::Backtrack,
        };
        return if status < status::DECLINED {
            Ok(next)
        } else {
            Err(Exit::Declined(next).into())
        };
    }
    // SAFETY: the record is kept with the code that returned its address.
    let exit = unsafe { &*with_exposed_provenance::<SideExit>(status) };
    side_exit(m, exit)
}

#[cfg(target_arch = "x86_64")]
unsafe fn enter(m: &mut Machine, code: CodeAddress) -> usize {
    let (heap_top, frame) = (Cell::reference(m.heap.top()), m.stack.frame);
    let [first, second, third, fourth, ..] = m.arguments;
    // SAFETY: the caller vouches for the code, and all code has been trimmed.
    unsafe {
        super::shared_frame::enter(heap_top, frame, first, second, third, fourth, m, code.get())
    }
}

#[cfg(not(target_arch = "x86_64"))]
unsafe fn enter(m: &mut Machine, code: CodeAddress) -> usize {
    type Enter = unsafe extern "C" fn(*mut Machine, usize) -> usize;
    let stubs = super::stubs::Stubs::get().expect("there is no code without the stubs");
    // SAFETY: `enter` was generated with this signature, and its pages are never freed. The caller
    // vouches for the code.
    unsafe {
        std::mem::transmute::<*const (), Enter>(with_exposed_provenance(stubs.enter))(m, code.get())
    }
}

#[cold]
fn side_exit<'a>(m: &mut Machine, exit: &SideExit) -> Result<Next, Box<Exit<'a>>> {
    let origin = exit.origin.get();
    let code_of = |start: PointAddress| start.get().code().expect("a side exit names a clause");
    let exit = match exit.reason {
        Reason::Call => Exit::Surprised { origin },
        Reason::Clause(start) => return Ok(Next::Start(start)),
        Reason::Start => Exit::Declined(Next::Start(exit.origin)),
        Reason::Step {
            clause,
            step,
            is_marked,
            cause,
        } => {
            if is_marked {
                m.heap.boundary = Heap::TRAIL_EVERYTHING;
            }
            let code = code_of(clause);
            match cause {
                Cause::Speculation => Exit::Continue { origin, code, step },
                Cause::Forced => Exit::Forced { code, step },
                Cause::Woken => Exit::Woken { code, step },
            }
        }
        Reason::Throw { clause, step } => {
            match m.tiers.mailbox.thrown.take().expect("a helper has thrown") {
                Ok(throw) => Exit::Throw(throw, &code_of(clause).steps[step]),
                Err(panic) => resume_unwind(panic),
            }
        }
    };
    Err(exit.into())
}

/// A builtin, whose arguments are in place. It may move the heap.
pub extern "C" fn call_builtin<const STRESS: bool>(
    m: &mut Machine,
    trail_all: usize,
    builtin: usize,
) -> usize {
    catching::<STRESS>(m, trail_all, |m| {
        Ok(matches!(
            m.call_builtin(BuiltinId(builtin as u32))?,
            Next::Return
        ))
    })
}

/// Any step that can only succeed, fail or throw, whose registers are in place. It may move the heap.
pub extern "C" fn perform<const STRESS: bool>(
    m: &mut Machine,
    trail_all: usize,
    step: &Step,
) -> usize {
    catching::<STRESS>(m, trail_all, |m| m.perform(step))
}

/// A panic cannot unwind through generated code, so it is carried across like a ball.
#[inline]
fn catching<const STRESS: bool>(
    m: &mut Machine,
    trail_all: usize,
    action: impl FnOnce(&mut Machine) -> Result<bool>,
) -> usize {
    let mark = (trail_all != 0).then(|| m.heap.mark());
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        if STRESS {
            m.check_canaries();
        }
        let outcome =
            action(m).and_then(|succeeded| m.make_room_for_native_code().map(|()| succeeded));
        if STRESS {
            m.plant_canaries();
        }
        // A predicate has been redefined. A native loop would not notice, since it jumps to its own
        // start, but it does check the fuel. So take the fuel away.
        if m.tiers.mailbox.has_lost_entry {
            m.tiers.mailbox.has_lost_entry = false;
            m.meter.end_slice();
        }
        outcome
    }));
    mark.into_iter().for_each(|mark| m.heap.keep(mark));
    m.tiers.mailbox.thrown = Some(match outcome {
        Ok(Ok(succeeded)) => return verdict_of(m, succeeded),
        Ok(Err(throw)) => Ok(throw),
        Err(panic) => Err(panic),
    });
    verdict::THROWN
}

#[inline]
fn verdict_of(m: &Machine, succeeded: bool) -> usize {
    match (succeeded, m.heap.may_have_woken()) {
        (false, _) => verdict::FALSE,
        (true, false) => verdict::TRUE,
        (true, true) => verdict::WOKEN,
    }
}

/// Neither this nor the next two can panic or move the heap: they only read it, and bind.
pub extern "C" fn unify(m: &mut Machine, trail_all: usize, left: Cell, right: Cell) -> usize {
    let mark = (trail_all != 0).then(|| m.heap.mark());
    let unified = m.heap.unify_dereferenced(left, right);
    mark.into_iter().for_each(|mark| m.heap.keep(mark));
    m.after_walk();
    verdict_of(m, unified)
}

pub extern "C" fn identical(m: &mut Machine, left: Cell, right: Cell) -> usize {
    let identical = m.heap.identical(left, right);
    m.after_walk();
    identical.into()
}

pub extern "C" fn compare(m: &mut Machine, left: Cell, right: Cell) -> isize {
    let order = m.heap.compare(&m.atoms, left, right);
    m.after_walk();
    order as isize
}
