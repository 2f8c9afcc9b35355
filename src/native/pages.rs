//! Executable memory. It is freed when dropped.
//!
//! Generated code calls everything by absolute address, so it needs no relocation.

use std::io::Write;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::TargetIsa;

use super::mapping::{Mapping, page_size};
use super::status::SideExit;
use crate::code::Procedure;

const CACHE_LINE: usize = 64;
const FUNCTION_ALIGNMENT: usize = 32;
/// A process may have only so many mappings (65,530 on Linux), and its allocator needs some.
const MAX_MAPPINGS: usize = 16_384;

static MAPPINGS: AtomicUsize = AtomicUsize::new(0);

/// Functions on their way to executable memory.
#[derive(Default)]
pub struct Assembly {
    code: Vec<u8>,
    /// Boxed, because the code holds their addresses.
    #[expect(clippy::vec_box)]
    pub exits: Vec<Box<SideExit>>,
    /// The procedures that were inlined. The code recognises each by its address, so a weak
    /// reference keeps that address from being reused.
    pub inlined: Vec<Weak<Procedure>>,
    /// Words that the code reads.
    pub tables: Vec<Vec<u64>>,
    /// How many Cranelift instructions they were made from.
    pub instructions: usize,
    /// The offset, size and name of each, if a profiler has asked for them.
    symbols: Vec<(usize, usize, String)>,
}

pub struct Executable {
    mapping: Mapping,
    start: usize,
    #[expect(clippy::vec_box)]
    _exits: Vec<Box<SideExit>>,
    _inlined: Vec<Weak<Procedure>>,
    _tables: Vec<Vec<u64>>,
    account: Arc<AtomicUsize>,
}

impl Assembly {
    /// Returns the function's offset.
    pub fn add(
        &mut self,
        isa: &dyn TargetIsa,
        function: Function,
        name: impl FnOnce() -> String,
    ) -> Option<usize> {
        thread_local! {
            /// Kept for its allocations.
            static CONTEXT: std::cell::Cell<Option<Box<Context>>> = const { std::cell::Cell::new(None) };
        }
        self.instructions += function.dfg.num_insts();
        let mut context = CONTEXT.take().unwrap_or_else(|| Box::new(Context::new()));
        context.clear();
        context.func = function;
        let compiled = context.compile(isa, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.map(|_| ()));
        let compiled = compiled
            .ok()
            .filter(|compiled| compiled.buffer.relocs().is_empty())?;
        let start = self.code.len().next_multiple_of(FUNCTION_ALIGNMENT);
        self.code.resize(start, 0);
        self.code.extend(compiled.code_buffer());
        #[cfg(target_arch = "x86_64")]
        let start = {
            let calls = compiled.buffer.call_sites();
            let ends = calls.map(|call| call.ret_addr as usize);
            start + super::shared_frame::trim(&mut self.code[start..], ends)?
        };
        if std::env::var_os("HORNLET_PERF_MAP").is_some() {
            self.symbols.push((start, self.code.len() - start, name()));
        }
        CONTEXT.set(Some(context));
        Some(start)
    }

    /// `None` if the system refuses. The size is added to `account` for as long as the pages last.
    pub fn into_executable(self, account: Arc<AtomicUsize>) -> Option<Executable> {
        static TURN: AtomicUsize = AtomicUsize::new(0);
        if self.code.is_empty() || MAPPINGS.load(Relaxed) >= MAX_MAPPINGS {
            return None;
        }
        // If all code began at the start of a page, it would all compete for the same cache sets.
        let size = self.code.len().next_multiple_of(page_size());
        let spare_lines = (size - self.code.len()) / CACHE_LINE;
        let start = TURN.fetch_add(23, Relaxed) % (spare_lines + 1) * CACHE_LINE;
        let mapping = Mapping::new(size, start, &self.code)?;
        MAPPINGS.fetch_add(1, Relaxed);
        account.fetch_add(size, Relaxed);
        let executable = Executable {
            mapping,
            start,
            _exits: self.exits,
            _inlined: self.inlined,
            _tables: self.tables,
            account,
        };
        // The map only adds names to a profile, so a failure to write it is ignored.
        let _ = write_perf_map(executable.address(), &self.symbols);
        Some(executable)
    }
}

impl Executable {
    /// The address of the function at offset zero.
    pub fn address(&self) -> usize {
        self.mapping.address() + self.start
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        MAPPINGS.fetch_sub(1, Relaxed);
        self.account.fetch_sub(self.mapping.size(), Relaxed);
    }
}

/// Tells Linux's `perf` which predicate each function is.
fn write_perf_map(base: usize, symbols: &[(usize, usize, String)]) -> std::io::Result<()> {
    if symbols.is_empty() {
        return Ok(());
    }
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let mut file = std::fs::File::options()
        .create(true)
        .append(true)
        .open(path)?;
    symbols
        .iter()
        .try_for_each(|(offset, size, name)| writeln!(file, "{:x} {size:x} {name}", base + offset))
}
