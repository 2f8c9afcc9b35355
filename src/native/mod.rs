//! The native tier: Cranelift compiles hot [points](Point) to machine code.
//!
//! Each point becomes one function in the `tail` convention, which runs up to the next call, return
//! or failure and jumps on. The heap's top, the frame and the first four arguments travel in
//! registers, and the machine sits in the pinned one. The code speculates on the interpreter's
//! profile; where it is wrong, it takes a *side exit* and the interpreter finishes the clause.

mod arithmetic;
mod call;
mod clause;
mod emitter;
mod exits;
mod facts;
mod function;
mod generator;
mod intrinsic;
mod jumps;
#[allow(unsafe_code)]
mod mapping;
mod meta_call;
mod pages;
mod records;
mod room;
#[allow(unsafe_code)]
mod runtime;
mod select;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod shared_frame;
mod state;
mod status;
mod stubs;
mod terms;
mod unify;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::code::{Code, CodeAddress, Kind, Pages, Point};
use crate::machine::{Backend, Machine};
use pages::Assembly;
use stubs::Stubs;

pub static BACKEND: Backend = Backend {
    prepare: || Some(CodeAddress::new(Stubs::get()?.call_exit)),
    meta_call: |extra| Stubs::get()?.meta_call(extra).map(CodeAddress::new),
    compile,
    run: runtime::run,
};

/// Compiling cannot be interrupted, so a batch stops growing at about 10 ms' worth of instructions.
const BATCH_SIZE: usize = 4000;

/// Compiles the point, and its warm neighbours into the same pages. On any failure they simply stay interpreted.
fn compile(m: &Machine, hot: &Point) {
    let Some(stubs) = Stubs::get() else { return };
    let attempt = AssertUnwindSafe(|| {
        let mut assembly = Assembly::default();
        let mut compiled: Vec<(&Point, usize)> = Vec::new();
        for point in std::iter::once(hot).chain(
            neighbours(hot)
                .into_iter()
                .filter(|point| m.tiers.is_warm(point)),
        ) {
            if assembly.instructions >= BATCH_SIZE {
                break;
            }
            if compiled.iter().any(|&(done, _)| std::ptr::eq(done, point)) {
                continue;
            }
            if let Some(offset) = function::compile(m, stubs, point, &mut assembly) {
                compiled.extend(sharers(point).iter().map(|point| (point, offset)));
            }
        }
        let executable = Arc::new(assembly.into_executable(Arc::clone(&m.tiers.bytes))?);
        for (point, offset) in compiled {
            pages_of(point)?.keep(executable.clone());
            point.set_native(CodeAddress::new(executable.address() + offset));
            m.tiers.note_compiled(point);
        }
        Some(())
    });
    let outcome = catch_unwind(attempt);
    debug_assert!(outcome.is_ok(), "the native compiler panicked");
}

/// The points that can use the function that was made for this one.
fn sharers(point: &Point) -> &[Point] {
    match &point.kind {
        Kind::Retry(procedure, _) if facts::is_table(procedure.get()) => &procedure.get().retries,
        _ => std::slice::from_ref(point),
    }
}

/// The other points of the same procedure or clause.
fn neighbours(point: &Point) -> Vec<&Point> {
    fn of_clause(code: &Code) -> impl Iterator<Item = &Point> {
        code.points.iter().chain([&code.start])
    }
    match &point.kind {
        Kind::Entry(procedure) | Kind::Retry(procedure, _) => {
            let procedure = procedure.get();
            let own = [&procedure.entry].into_iter().chain(&procedure.retries);
            own.chain(procedure.clauses.iter().flat_map(|code| of_clause(code)))
                .collect()
        }
        Kind::Start(code) => of_clause(code.get()).collect(),
        Kind::Return(resume) | Kind::Branch(resume) => of_clause(resume.code.get()).collect(),
        Kind::Search | Kind::Spent | Kind::Answer | Kind::Bottom => Vec::new(),
    }
}

fn pages_of(point: &Point) -> Option<&Pages> {
    match &point.kind {
        Kind::Entry(procedure) | Kind::Retry(procedure, _) => Some(&procedure.get().pages),
        Kind::Start(code) => Some(&code.get().pages),
        Kind::Return(resume) | Kind::Branch(resume) => Some(&resume.code.get().pages),
        Kind::Search | Kind::Spent | Kind::Answer | Kind::Bottom => None,
    }
}
