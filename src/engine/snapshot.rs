//! An engine's state at one moment, from which any thread can make engines quickly.
//!
//! A snapshot keeps a few *replicas* of the engine, and each thread settles on one. A replica is
//! frozen, so cloning it only adds to a few reference counts, which no other thread is using.
//!
//! The library is read a predicate at a time, as it is called. An engine tells its replica what it has
//! had to read, so that later ones start with that compiled, and share its machine code.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::{fmt, thread};

use fixedbitset::FixedBitSet;

use super::Engine;
use crate::atom::Functor;
use crate::code::PredicateId;
use crate::machine::Machine;
use crate::program::{Definition, Space};

/// An [`Engine`] as it was at one moment. It never changes, so threads can share it, and each can make
/// an engine of its own for every request.
///
/// Its engines share clauses, indexes and machine code, also those that one of them makes later.
/// Nothing else passes between them.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// engine.consult_str("policy", "allow(ann, read).")?;
/// let policy = engine.snapshot();
/// std::thread::scope(|scope| {
///     scope.spawn(|| assert!(policy.engine().call("allow", ("ann", "read")).holds().unwrap()));
///     scope.spawn(|| assert!(!policy.engine().call("allow", ("bob", "read")).holds().unwrap()));
/// });
/// # Ok::<(), hornlet::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot(Arc<Replicas>);

struct Replicas {
    original: Mutex<Engine>,
    replicas: Box<[Replica]>,
}

/// Made when a thread first wants it. It is aligned so that no two locks share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Replica(Mutex<Option<Engine>>);

/// How an engine tells its replica which parts of the library it has needed.
pub(super) struct Feedback {
    /// The slots that the replica has linked already.
    linked: FixedBitSet,
    wanted: Mutex<Vec<(String, usize, Space)>>,
}

impl Engine {
    /// The engine as it is now, for [other threads](Snapshot) to copy. As with a clone, open files and
    /// captured output stay behind.
    pub fn snapshot(&self) -> Snapshot {
        static PROCESSORS: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        let replicas = (0..2 * *PROCESSORS).map(|_| Replica::default());
        let mut original = self.clone();
        // Otherwise each engine would compile the asserted rules for itself.
        original.machine.link_all();
        Snapshot(Arc::new(Replicas {
            original: Mutex::new(original),
            replicas: replicas.collect(),
        }))
    }

    /// Freezes this engine as a replica, and starts a new round of feedback. It is done again
    /// whenever the replica has linked more of the library.
    fn freeze(&mut self) {
        let m = &mut *self.machine;
        let linked = m.program.slots().filter(|&slot| is_linked(m, slot));
        self.feedback = Some(Arc::new(Feedback {
            linked: linked.map(|slot| slot.0).collect(),
            wanted: Mutex::default(),
        }));
        m.freeze();
        self.notation = Default::default();
        self.notation.get(m);
    }

    fn heed_feedback(&mut self) {
        let feedback = self.feedback.as_ref();
        let wanted = feedback.map_or_else(Vec::new, |it| std::mem::take(&mut *lock(&it.wanted)));
        if wanted.is_empty() {
            return;
        }
        let m = &mut *self.machine;
        for (name, arity, space) in wanted {
            // The module may be one that only that engine had.
            if matches!(space, Space::Module(_)) && m.program.modules.get(space).is_none() {
                continue;
            }
            let slot = m
                .program
                .slot(Functor::new(m.atoms.intern(&name), arity), space);
            m.link_ahead(slot);
        }
        self.feedback = None;
        self.freeze();
    }
}

impl Snapshot {
    /// A new engine, which is like a clone of the one that the snapshot was taken from. The cost does
    /// not depend on the number of clauses or atoms.
    pub fn engine(&self) -> Engine {
        let mut replica = self.0.free_replica();
        let replica = replica.get_or_insert_with(|| {
            let mut engine = lock(&self.0.original).clone();
            engine.freeze();
            engine
        });
        replica.heed_feedback();
        replica.clone()
    }
}

impl Replicas {
    /// The replica that this thread had last, or else the next that no other is copying.
    fn free_replica(&self) -> MutexGuard<'_, Option<Engine>> {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static USUAL: Cell<usize> = Cell::new(THREADS.fetch_add(1, Relaxed)));
        let usual = || &self.replicas[USUAL.get() % self.replicas.len()].0;
        for _ in &self.replicas {
            match usual().try_lock() {
                Ok(replica) => return replica,
                Err(_) => USUAL.set(USUAL.get().wrapping_add(1)),
            }
        }
        lock(usual())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let m = &*self.machine;
        let Some(feedback) = self.feedback.as_ref().filter(|_| !m.program.is_frozen()) else {
            return;
        };
        let is_news = |&slot: &PredicateId| !feedback.linked.contains(slot.0) && is_linked(m, slot);
        for slot in m.program.slots().filter(is_news) {
            let (functor, space) = m.program.name(slot);
            let name = (m.text(functor.name).to_owned(), functor.arity(), space);
            let mut wanted = lock(&feedback.wanted);
            if !wanted.contains(&name) {
                wanted.push(name);
            }
        }
    }
}

/// Whether the slot stands for a builtin or a library predicate, which any engine would link alike.
fn is_linked(m: &Machine, slot: PredicateId) -> bool {
    let (functor, space) = m.program.name(slot);
    // An import can link a library predicate under any name. Such names are left out, or the
    // replica would gather them from every engine.
    let has_its_own_name =
        || space.is_module() && m.library().provides(m.text(functor.name), functor.arity());
    match m.program[slot].definition {
        Definition::Unknown => false,
        _ if space == Space::Library => true,
        Definition::Clauses(_) => false,
        Definition::Builtin(_) => has_its_own_name(),
        Definition::Alias(own) => !m.program.name(own).1.is_module() && has_its_own_name(),
    }
}

/// Nothing that is locked here runs the host's code, or can be left half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Snapshot").finish_non_exhaustive()
    }
}
