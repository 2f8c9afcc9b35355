//! The memory limit, and when to grow the stacks or to collect.
//!
//! Calls and returns compare the tops of the heap and of the local stack with two soft limits.
//! Past either, the machine stops at a *safepoint*. In between, nothing checks for room: there is always some
//! slack above the limits, enough for any stretch of native code.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Machine;
use super::collect::{Old, Scope};
use crate::error::{Result, Throw};
use crate::program::InUse;
use crate::term::Cell;

const CELL: usize = size_of::<Cell>();
/// Garbage is left alone until there are this many cells of it, which fit the processor's cache.
const NURSERY: usize = 1 << 18;
/// Unused atoms and retired clauses are left alone until they may take this many bytes.
const LITTLE: usize = 1 << 21;

pub struct Memory {
    /// In bytes.
    pub limit: usize,
    /// For testing the collector.
    pub collect_always: bool,
    /// Whether the collector keeps every attributed variable, as `call_residue_vars/2` needs.
    pub keeps_attributed: bool,
    pub heap_limit: Cell,
    pub stack_limit: Cell,
    /// Up to here the trail has room for assignments, besides one binding for every heap cell.
    pub trail_limit: Cell,
    pub(super) in_bags: usize,
    /// The bytes of code that have been made only to speed up dynamic predicates.
    pub(super) optional_code: usize,
    /// The bytes of terms that the host's open iterators were given.
    pub lent: Arc<AtomicUsize>,
    pub(super) old: Old,
    due: Due,
}

/// The amounts that bring on the next collection.
#[derive(Clone, Copy)]
struct Due {
    /// The cells of the heap and the trail together.
    cells: usize,
    /// While the old generation has fewer cells than this, only the young one is collected.
    old_cells: usize,
    atom_bytes: usize,
    retired_bytes: usize,
    /// All the memory in use. `None` stands for half the limit, and zero forces a full collection.
    total_bytes: Option<usize>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            limit: 1 << 30,
            collect_always: false,
            keeps_attributed: false,
            heap_limit: Cell::default(),
            stack_limit: Cell::default(),
            trail_limit: Cell::default(),
            in_bags: 0,
            optional_code: 0,
            lent: Arc::default(),
            old: Old::default(),
            due: Due {
                cells: NURSERY,
                old_cells: 0,
                atom_bytes: LITTLE,
                retired_bytes: LITTLE,
                total_bytes: None,
            },
        }
    }
}

impl Memory {
    /// The cells above each soft limit, and so the most that a stretch of native code may use.
    pub const SLACK: usize = 512;

    fn left_after(&self, used: usize) -> usize {
        (self.limit - self.limit / 32).saturating_sub(used)
    }

    pub(super) fn fork(&self) -> Self {
        Self {
            limit: self.limit,
            collect_always: self.collect_always,
            due: self.due,
            ..Self::default()
        }
    }
}

impl Machine {
    /// In bytes, garbage included.
    pub fn memory_used(&self) -> usize {
        (self.heap.top() + self.heap.trail.len() + self.stack.top()) * CELL
            + self.memory.in_bags
            + self.memory.lent.load(Relaxed)
            + self.program.bytes()
            + self.tables.bytes()
            + self.atoms.bytes()
            + self.streams.bytes()
            + self.tiers.bytes()
    }

    /// What a builtin may still use. A little is held back, for the handler of the error to run in.
    pub fn memory_left(&self) -> usize {
        self.memory.left_after(self.memory_used())
    }

    /// Throws unless there is room for `bytes` more.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        let used = self.memory_used();
        if bytes >= self.memory.left_after(used) {
            return Err(Throw::out_of_memory());
        }
        if bytes >= Memory::SLACK
            || self.atoms.bytes() > self.memory.due.atom_bytes
            || self.is_tight(used)
        {
            self.meter.end_slice();
        }
        if bytes >= LITTLE {
            // The system may allow less than the limit does, and a refusal now is still only an error.
            Vec::<u8>::new()
                .try_reserve_exact(bytes)
                .map_err(|_| Throw::out_of_memory())?;
        }
        Ok(())
    }

    pub fn reserve_heap(&mut self, cells: usize) -> Result<()> {
        if self.heap.top().saturating_add(cells) <= self.memory.heap_limit.position() {
            return Ok(());
        }
        self.reserve(cells.saturating_mul(CELL))?;
        self.heap
            .cells
            .try_reserve_total(self.heap.top() + cells + Memory::SLACK)
            .map_err(|_| Throw::out_of_memory())
    }

    #[inline]
    pub(super) fn needs_room(&self) -> bool {
        self.heap.top() > self.memory.heap_limit.position()
            || self.stack.top() > self.memory.stack_limit.position()
    }

    /// Has the next inference collect everything, and give back what is not needed.
    pub fn collect_soon(&mut self) {
        self.memory.due.total_bytes = Some(0);
        self.meter.end_slice();
    }

    /// Collects if it is time to, then makes room. The live data are the first `arity` arguments and
    /// what the continuation needs.
    #[cold]
    pub(super) fn safepoint(&mut self, arity: usize) -> Result<()> {
        let due = self.memory.due;
        let is_tight = self.is_tight(self.memory_used());
        let has_old_atoms = self.atoms.bytes() > due.atom_bytes;
        let has_garbage = self.heap.top() + self.heap.trail.len() > due.cells
            || self.program.retired_bytes() > due.retired_bytes;
        let is_forced =
            self.memory.collect_always || self.tiers.stress.is_on && self.can_afford_a_walk();
        if is_tight || has_old_atoms || has_garbage || is_forced {
            let turn = self.meter.inferences();
            let old = self.memory.old.intact(&self.heap);
            let scope = if is_tight || has_old_atoms || is_forced && turn.is_multiple_of(16) {
                Scope::CellsAndAtoms
            } else if old == 0 || old >= due.old_cells || is_forced && turn.is_multiple_of(3) {
                Scope::AllCells
            } else {
                Scope::YoungCells
            };
            self.collect(arity, scope);
            self.schedule_collection(scope, old);
            self.give_back();
            if self.memory_used() > self.memory.limit {
                return Err(Throw::out_of_memory());
            }
        }
        self.raise_soft_limits()
    }

    /// Whether so much of the limit is used that everything should be collected. If most of that cannot
    /// be garbage, as in a runaway recursion, this waits until nothing is left.
    fn is_tight(&self, used: usize) -> bool {
        match self.memory.due.total_bytes.unwrap_or(self.memory.limit / 2) {
            0 => true,
            due if used > due => {
                let cells = self.heap.top() + self.heap.trail.len();
                let doubtful = cells * CELL + self.atoms.bytes() + self.program.retired_bytes();
                doubtful > used / 4 || used > self.memory.limit - self.memory.limit / 16
            }
            _ => false,
        }
    }

    /// A collection takes time in proportion to what is live, so enough must be made before the next
    /// to pay for it. `old` is the size that the old generation had before this one.
    pub(super) fn schedule_collection(&mut self, scope: Scope, old: usize) {
        let (used, limit) = (self.memory_used(), self.memory.limit);
        let live = self.heap.top() + self.heap.trail.len();
        let due = &mut self.memory.due;
        // A small heap may grow by six times its live size, since that costs little memory.
        let roomy = (6 * live).clamp(NURSERY, 16 * NURSERY);
        let roots = self.heap.trail.len() + self.stack.top();
        due.cells = live + roomy.max(live / 2 + 2 * roots);
        if scope != Scope::YoungCells {
            // A heap that has kept growing probably has little old garbage.
            let growth = if self.heap.top() >= old { 3 } else { 2 };
            due.old_cells = growth * self.heap.top() + NURSERY / 8;
        }
        due.retired_bytes =
            self.program.retired_bytes() + LITTLE.max((live + self.stack.top()) * CELL);
        if scope == Scope::CellsAndAtoms {
            due.atom_bytes = self.atoms.bytes() + LITTLE.max(used);
            let left = limit.saturating_sub(used);
            due.total_bytes = Some(used + (left / 4 * 3).max(left.min(limit / 16)).max(limit / 64));
        }
    }

    fn raise_soft_limits(&mut self) -> Result<()> {
        let free = self.memory.limit.saturating_sub(self.memory_used()) / CELL + Memory::SLACK;
        let refused = |_| Throw::out_of_memory();
        let (top, old) = (self.heap.top(), self.memory.heap_limit.position());
        let wanted = if top > old {
            2 * top + Memory::SLACK
        } else {
            old
        };
        let heap_limit = wanted.min(self.memory.due.cells).min(top + free).max(top);
        self.heap
            .cells
            .try_reserve_total(heap_limit + Memory::SLACK)
            .map_err(refused)?;
        self.memory.heap_limit = Cell::reference(heap_limit);

        let top = self.stack.top();
        if top > self.memory.stack_limit.position() {
            let stack_limit = top + (top / 4 + Memory::SLACK / 2).min(free);
            self.stack
                .words
                .try_reserve_total(stack_limit + Memory::SLACK)
                .map_err(refused)?;
            self.stack
                .words
                .fill_to(stack_limit + Memory::SLACK, Cell::NIL);
            self.memory.stack_limit = Cell::reference(stack_limit);
        }
        Ok(())
    }

    /// What native code relies on: slack on the heap, and a trail that cannot overflow.
    #[inline]
    pub fn make_room_for_native_code(&mut self) -> Result<()> {
        let heap = &self.heap;
        let for_bindings = heap.cells.capacity() + Memory::SLACK;
        if heap.top() + Memory::SLACK <= heap.cells.capacity()
            && heap.trail.len() + for_bindings <= heap.trail.capacity()
        {
            self.memory.trail_limit = Cell::reference(heap.trail.capacity() - for_bindings);
            return Ok(());
        }
        self.grow_for_native_code()
    }

    #[cold]
    fn grow_for_native_code(&mut self) -> Result<()> {
        let refused = |_| Throw::out_of_memory();
        let heap = &mut self.heap;
        if heap.top() + Memory::SLACK > heap.cells.capacity() {
            heap.cells
                .try_reserve_total(heap.top() + heap.top() / 8 + 2 * Memory::SLACK)
                .map_err(refused)?;
        }
        let spare = heap.trail.len() + heap.trail.len() / 2 + Memory::SLACK;
        heap.trail
            .try_reserve_total(spare + heap.cells.capacity() + Memory::SLACK)
            .map_err(refused)?;
        self.make_room_for_native_code()
    }

    /// Shrinks whatever is far larger than it needs to be.
    fn give_back(&mut self) {
        let cells = self.memory.due.cells + Memory::SLACK;
        if self.heap.cells.capacity() > 4 * cells {
            self.heap.cells.shrink_to(cells);
            self.heap.trail.shrink_to(cells);
            self.heap.release_work_lists();
            self.memory.heap_limit = Cell::default();
        }
        let words = self.stack.top() + Memory::SLACK;
        if self.stack.words.len() > 2 * words + NURSERY {
            self.stack.words.truncate(words);
            self.stack.words.shrink_to(words);
            self.memory.stack_limit = Cell::default();
        }
    }

    /// An idle engine keeps small stacks only, and no retired code.
    pub(super) fn release_idle_memory(&mut self) {
        const KEPT: usize = 8 * Memory::SLACK;
        self.memory.keeps_attributed = false;
        if self.program.retired_bytes() > 0 {
            self.program.drop_retired(InUse::default());
        }
        if self.heap.cells.capacity() > KEPT
            || self.stack.words.len() > KEPT
            || self.registers.len() > KEPT
        {
            (self.heap, self.stack.words, self.registers) = Default::default();
            (self.memory.heap_limit, self.memory.stack_limit) = Default::default();
            self.memory.due.cells = NURSERY;
        }
    }
}
