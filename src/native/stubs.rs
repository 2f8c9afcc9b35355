//! What all generated code shares: the target's description, the way in, and the usual ways out.
//!
//! They are made when something first gets hot, so a short run never touches Cranelift.

use std::panic::catch_unwind;
use std::sync::{Arc, OnceLock};

use cranelift_codegen::ir::{Function, InstBuilder, UserFuncName, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};

use super::emitter::{Emitter, Field, REGISTER_ARGUMENTS, signature};
use super::mapping;
use super::meta_call::{self, call_exit};
use super::pages::{Assembly, Executable};
use super::status;
use crate::machine::stack::choice;

pub struct Stubs {
    pub isa: OwnedTargetIsa,
    /// Called from Rust with the machine and some point's code.
    #[cfg(not(target_arch = "x86_64"))]
    pub enter: usize,
    /// These stand in for the code of a point that has none.
    pub call_exit: usize,
    pub return_exit: usize,
    pub backtrack_exit: usize,
    /// `call/1` and up, with their offsets, each made when it is first wanted.
    meta_calls: [OnceLock<Option<(Executable, usize)>>; 8],
    _pages: Executable,
}

/// The heap's top and the frame come first.
pub const ENTRY_PARAMETERS: usize = 2 + REGISTER_ARGUMENTS;

impl Stubs {
    /// `None` if this processor or this system allows no native code.
    #[inline]
    pub fn get() -> Option<&'static Self> {
        static STUBS: OnceLock<Option<Stubs>> = OnceLock::new();
        STUBS
            .get_or_init(|| catch_unwind(Self::new).ok().flatten())
            .as_ref()
    }

    pub fn meta_call(&self, extra: usize) -> Option<usize> {
        let make = || {
            let (mut assembly, name) = (Assembly::default(), format!("call/{}", extra + 1));
            let emit = |emit: &mut Emitter, parameters: &[Value]| {
                meta_call::entry(emit, parameters, extra)
            };
            let offset = assembly.add(
                &*self.isa,
                stub(CallConv::Tail, ENTRY_PARAMETERS, emit),
                || name,
            )?;
            Some((assembly.into_executable(Arc::default())?, offset))
        };
        let (pages, offset) = self.meta_calls.get(extra)?.get_or_init(make).as_ref()?;
        Some(pages.address() + offset)
    }

    fn new() -> Option<Self> {
        if !mapping::IS_SUPPORTED {
            return None;
        }
        let mut flags = settings::builder();
        flags.set("enable_pinned_reg", "true").ok()?;
        flags.set("preserve_frame_pointers", "true").ok()?;
        flags.set("unwind_info", "false").ok()?;
        // A large frame must touch each of its pages in turn. Windows grows a stack only that way, and
        // elsewhere the frame could step over the guard page.
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        flags
            .set(
                "enable_verifier",
                if cfg!(debug_assertions) {
                    "true"
                } else {
                    "false"
                },
            )
            .ok()?;
        let isa = cranelift_native::builder()
            .ok()?
            .finish(settings::Flags::new(flags))
            .ok()?;

        let mut assembly = Assembly::default();
        let mut add = |name: &str, convention, parameters, emit: fn(&mut Emitter, &[Value])| {
            assembly.add(&*isa, stub(convention, parameters, emit), || name.into())
        };
        #[cfg(not(target_arch = "x86_64"))]
        let enter = add("enter", isa.default_call_conv(), 2, enter)?;
        let offsets = [
            add("call exit", CallConv::Tail, ENTRY_PARAMETERS, call_exit)?,
            add("return exit", CallConv::Tail, 3, return_exit)?,
            add("backtrack exit", CallConv::Tail, 0, backtrack_exit)?,
        ];
        let pages = assembly.into_executable(Arc::default())?;
        let [call_exit, return_exit, backtrack_exit] =
            offsets.map(|offset| pages.address() + offset);
        Some(Self {
            isa,
            #[cfg(not(target_arch = "x86_64"))]
            enter: pages.address() + enter,
            call_exit,
            return_exit,
            backtrack_exit,
            meta_calls: Default::default(),
            _pages: pages,
        })
    }
}

fn stub(
    convention: CallConv,
    parameters: usize,
    emit: impl FnOnce(&mut Emitter, &[Value]),
) -> Function {
    let signature = signature(convention, parameters);
    let mut function = Function::with_name_signature(UserFuncName::default(), signature);
    let (mut emitter, parameters) = Emitter::new(&mut function);
    emit(&mut emitter, &parameters);
    function
}

#[cfg(not(target_arch = "x86_64"))]
fn enter(emit: &mut Emitter, parameters: &[Value]) {
    // Rust expects the register back as it was, and Cranelift leaves a pinned one to us.
    let callers = emit.ins().get_pinned_reg(cranelift_codegen::ir::types::I64);
    emit.ins().set_pinned_reg(parameters[0]);
    let fields = [Field::HEAP_TOP, Field::FRAME]
        .into_iter()
        .chain((0..REGISTER_ARGUMENTS).map(Field::argument));
    let arguments: Vec<Value> = fields.map(|field| emit.get(field)).collect();
    let status = emit.call(CallConv::Tail, parameters[1], &arguments);
    emit.ins().set_pinned_reg(callers);
    emit.ins().return_(&[status]);
}

fn return_exit(emit: &mut Emitter, parameters: &[Value]) {
    emit.set(Field::CONTINUATION, parameters[2]);
    let status = emit.constant(status::RETURN as i64);
    emit.exit(parameters[0], parameters[1], status);
}

/// The exit for backtracking into a point without code. A failure passes no heap top or frame, so
/// this takes both from the newest choice point, and undoes the trail to match.
fn backtrack_exit(emit: &mut Emitter, _: &[Value]) {
    let (stack, newest, heap_base) = (
        emit.get(Field::STACK_BASE),
        emit.get(Field::CHOICE),
        emit.get(Field::HEAP_BASE),
    );
    let record = emit.ins().iadd(stack, newest);
    let trail_top = emit.get_field(record, choice::TRAIL);
    emit.undo_to(heap_base, trail_top);
    let (heap_top, frame) = (
        emit.get_field(record, choice::HEAP),
        emit.get_field(record, choice::FRAME),
    );
    let status = emit.constant(status::BACKTRACK as i64);
    emit.exit(heap_top, frame, status);
}
