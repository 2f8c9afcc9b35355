//! The border between Rust and generated code: entering it, reading its exits, and the helpers it calls.
//!
//! Generated code is trusted as the interpreter is not. It keeps within the stacks because of the
//! slack that [`Machine::make_room_for_native_code`] provides, and it sees only cells that the
//! machine has made, because no builtin lets a program forge one.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::with_exposed_provenance;

use super::stubs::Stubs;
use crate::code::{BuiltinId, Kind, Label, PointAddress, Site, Step};
use crate::error::Result;
use crate::machine::{Exit, LastCall, Machine, Next};
use crate::term::{Cell, Heap};

/// The most registers that a compiled clause may have.
pub const MAX_REGISTERS: usize = 1024;

/// What generated code returns. Any other value is the address of a [`SideExit`].
pub mod status {
    pub const CALL: usize = 0;
    pub const RETURN: usize = 1;
    pub const BACKTRACK: usize = 2;
    /// Added to one of the above: there is code for the transfer, but too little fuel or room.
    pub const DECLINED: usize = 4;
}

/// What a helper returns.
pub mod verdict {
    pub const FALSE: usize = 0;
    pub const TRUE: usize = 1;
    pub const THROWN: usize = 2;
}

/// A place where the code for `origin` hands over to the interpreter.
pub struct SideExit {
    pub origin: PointAddress,
    pub reason: Reason,
}

pub enum Reason {
    /// The call is not like those that the code was made for.
    Call,
    /// The interpreter is to go on, unless a helper has thrown. `clause` is a clause's start.
    Step {
        clause: PointAddress,
        step: Label,
        marked: bool,
    },
    /// This is the start of a clause that has been chosen, but has no code yet.
    Clause(PointAddress),
    /// There was too little room to start this clause.
    Start,
}

pub fn run<'a>(m: &mut Machine, code: usize, _: &'a ()) -> Result<Next, Box<Exit<'a>>> {
    let Some(stubs) = Stubs::get() else {
        unreachable!("there is no code without the stubs")
    };
    m.registers.fill_to(MAX_REGISTERS, Cell::NIL);
    // SAFETY: `enter` was generated with this signature, and its pages are never freed.
    let enter =
        unsafe { std::mem::transmute::<*const (), Enter>(with_exposed_provenance(stubs.enter)) };
    // SAFETY: `code` belongs to the transfer that the machine is about to make, and by the retirement
    // rule stays mapped. The caller has made room, and `m` is not used until the call returns.
    let status = unsafe { enter(m, code) };

    if let Some((site, continuation)) = m.tiers.mailbox.take_last_call() {
        // SAFETY: the site is in code that has just run, and nothing has been collected since.
        let site = unsafe { *with_exposed_provenance::<Site>(site) };
        m.last_call = Some(LastCall { site, continuation });
    }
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

type Enter = unsafe extern "C" fn(*mut Machine, usize) -> usize;

#[cold]
fn side_exit<'a>(m: &mut Machine, exit: &SideExit) -> Result<Next, Box<Exit<'a>>> {
    let origin = exit.origin.get();
    let (clause, step, marked) = match exit.reason {
        Reason::Call => return Err(Exit::Surprised { origin }.into()),
        Reason::Clause(start) => return Ok(Next::Start(start)),
        Reason::Start => return Err(Exit::Declined(Next::Start(exit.origin)).into()),
        Reason::Step {
            clause,
            step,
            marked,
        } => (clause, step, marked),
    };
    let Kind::Start(code) = &clause.get().kind else {
        unreachable!("a side exit names its clause's start")
    };
    let exit = match m.tiers.mailbox.thrown.take() {
        Some(Ok(throw)) => Exit::Throw(throw, &code.get().steps[step]),
        Some(Err(panic)) => resume_unwind(panic),
        None => {
            if marked {
                m.heap.boundary = Heap::TRAIL_EVERYTHING;
            }
            Exit::Continue {
                origin,
                code: code.get(),
                step,
            }
        }
    };
    Err(exit.into())
}

/// A builtin, whose arguments are in place. It may move the heap.
pub extern "C" fn call_builtin(m: &mut Machine, trail_all: usize, builtin: usize) -> usize {
    guarded(m, trail_all, |m| {
        Ok(matches!(
            m.call_builtin(BuiltinId(builtin as u32))?,
            Next::Return
        ))
    })
}

/// Any step that can only succeed, fail or throw, whose registers are in place. It may move the heap.
pub extern "C" fn perform(m: &mut Machine, trail_all: usize, step: &Step) -> usize {
    guarded(m, trail_all, |m| m.perform(step))
}

/// A panic cannot unwind through generated code, so it is carried across like a ball.
#[inline]
fn guarded(
    m: &mut Machine,
    trail_all: usize,
    action: impl FnOnce(&mut Machine) -> Result<bool>,
) -> usize {
    let mark = (trail_all != 0).then(|| m.heap.mark());
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let succeeded = action(m)?;
        m.make_room_for_native_code().map(|()| succeeded)
    }));
    mark.into_iter().for_each(|mark| m.heap.keep(mark));
    m.tiers.mailbox.thrown = Some(match outcome {
        Ok(Ok(succeeded)) => {
            return if succeeded {
                verdict::TRUE
            } else {
                verdict::FALSE
            };
        }
        Ok(Err(throw)) => Ok(throw),
        Err(panic) => Err(panic),
    });
    verdict::THROWN
}

/// Neither this nor the next two can panic or move the heap: they only read it, and bind.
pub extern "C" fn unify(m: &mut Machine, trail_all: usize, left: Cell, right: Cell) -> usize {
    let mark = (trail_all != 0).then(|| m.heap.mark());
    let unified = m.heap.unify_dereferenced(left, right);
    mark.into_iter().for_each(|mark| m.heap.keep(mark));
    m.after_walk();
    unified.into()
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
