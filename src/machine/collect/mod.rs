//! The collector: finds what a query can still reach, and frees the rest.
//!
//! It runs only at a call or a return, where the live slots of every frame are known. The heap is
//! compacted by sliding, which keeps the order of variables and the meaning of each saved heap top.
//! It also keeps cells in order of age, so one position divides the [old] generation from the young.

mod marks;
mod old;

use fixedbitset::FixedBitSet;

use super::Machine;
use super::stack::{Alternative, ChoiceRef, FrameRef, choice, frame};
use crate::code::{Point, PointAddress};
use crate::program::InUse;
use crate::term::{Cell, Heap, Tag, TrailMark, atoms_in};
use marks::Marks;
pub(super) use old::Old;
use old::Remembered;

/// What a collection frees, besides retired code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    YoungCells,
    AllCells,
    CellsAndAtoms,
}

/// What the local stack refers to.
struct StackRoots {
    /// The words that hold live terms.
    terms: FixedBitSet,
    /// The frames whose callers have been dealt with.
    visited: FixedBitSet,
    code: InUse,
}

impl Machine {
    pub(super) fn collect(&mut self, arity: usize, scope: Scope) {
        self.last_call.copy_site();
        let woken = self.heap.take_woken();
        debug_assert!(woken.is_none(), "woken goals run before the next transfer");
        let mut choices: Vec<ChoiceRef> = self.stack.choices().collect();
        choices.reverse();
        let StackRoots { terms, code, .. } = self.stack_roots(&choices);
        self.program.drop_retired(code);

        self.tidy_trail(&choices, |_| true);
        let Remembered {
            old_cells,
            positions,
        } = match scope {
            Scope::YoungCells => self.memory.old.scan(&self.heap),
            _ => Remembered::default(),
        };
        let mut marks = Marks::new(self.heap.top(), old_cells);
        for &position in &positions {
            marks.mark(&self.heap.cells, self.heap.cells[position]);
        }
        self.each_root(arity, &terms, |heap, root| {
            if !root.is_immediate() {
                marks.mark(heap, root);
            }
            root
        });
        if self.memory.keeps_attributed {
            for variable in self.heap.all_attributed() {
                marks.mark(&self.heap.cells, variable);
            }
        }
        self.tidy_trail(&choices, |position| marks.contains(position));

        let moves = marks.into_moves();
        self.each_root(arity, &terms, |_, root| moves.apply(root));
        for position in positions {
            self.heap.cells[position] = moves.apply(self.heap.cells[position]);
        }
        self.each_trailed_variable(|variable| moves.apply(variable));
        for &level in &choices {
            self.stack
                .set_heap_top(level, moves.apply(self.stack.heap_top(level)));
        }
        self.cut_to(self.stack.choice);
        moves.slide(&mut self.heap.cells, old_cells);

        if scope == Scope::CellsAndAtoms {
            self.collect_atoms(arity, &terms);
        }
        self.memory.old = Old::promote(&mut self.heap);
        if self.tiers.stress.is_on {
            self.verify(Some(arity));
        }
    }

    fn stack_roots(&self, choices: &[ChoiceRef]) -> StackRoots {
        let words = FixedBitSet::with_capacity(self.stack.top() + 1);
        let mut roots = StackRoots {
            terms: words.clone(),
            visited: words,
            code: self.tables.schedule.code.clone(),
        };
        self.note_frames(&mut roots, self.stack.continuation, self.stack.frame);
        for &level in choices {
            let target = self.stack.target(level);
            let (saved_words, continuation) = match self.stack.alternative(level) {
                Alternative::Retry {
                    procedure,
                    continuation,
                    ..
                } => {
                    roots.code.note_point(target.get());
                    (procedure.arity, continuation)
                }
                Alternative::Search {
                    saved_words,
                    continuation,
                } => {
                    let (slot, epoch) = self.searched_list(level, saved_words);
                    roots.code.note_search(slot, epoch);
                    (saved_words, continuation)
                }
                Alternative::Branch { .. } | Alternative::Bottom { .. } => {
                    roots.terms.insert(level.end() - choice::STATE);
                    (0, target)
                }
                Alternative::Spent => continue,
            };
            roots
                .terms
                .extend((0..saved_words).map(|word| level.end() - choice::saved(word)));
            self.note_frames(&mut roots, continuation, self.stack.frame_of(level));
        }
        roots
    }

    /// Notes the live slots of a chain of frames. A frame can be reached from several points, each
    /// with its own live slots, but it has only one caller. So the walk stops after noting the
    /// slots of a frame that it has met before.
    fn note_frames(&self, roots: &mut StackRoots, point: PointAddress, mut frame: FrameRef) {
        let mut point = point.get();
        let mut noted: Option<&Point> = None;
        while let Some(resume) = point.resume() {
            if !noted
                .replace(point)
                .is_some_and(|noted| std::ptr::eq(noted, point))
            {
                roots.code.note_point(point);
            }
            for &slot in &resume.live {
                let word = frame.end() - frame::slot(slot as usize);
                if self.stack.words[word].tag() != Tag::Integer {
                    roots.terms.insert(word);
                }
            }
            if roots.visited.put(frame.end()) {
                break;
            }
            let (continuation, parent) = self.stack.caller_of(frame);
            (point, frame) = (continuation.get(), parent);
        }
    }

    /// Replaces each term that is held outside the heap with what `visit` makes of it.
    fn each_root(
        &mut self,
        arity: usize,
        on_stack: &FixedBitSet,
        mut visit: impl FnMut(&[Cell], Cell) -> Cell,
    ) {
        let heap = &self.heap.cells;
        for root in self.arguments[..arity]
            .iter_mut()
            .chain(self.globals.roots())
        {
            *root = visit(heap, *root);
        }
        for word in on_stack.ones() {
            self.stack.words[word] = visit(heap, self.stack.words[word]);
        }
        // An assignment keeps both its cell and the value that backtracking would put back.
        let mut entries = self.heap.trail.iter_mut().rev();
        while let Some(entry) = entries.next() {
            if entry.tag() == Heap::ASSIGNMENT {
                *entry = entry.moved_to(visit(heap, Cell::reference(entry.position())).position());
                entries
                    .next()
                    .into_iter()
                    .for_each(|old| *old = visit(heap, *old));
            }
        }
    }

    fn each_trailed_variable(&mut self, change: impl Fn(Cell) -> Cell) {
        let mut entries = self.heap.trail.iter_mut().rev();
        while let Some(entry) = entries.next() {
            if entry.tag() == Heap::ASSIGNMENT {
                entries.next();
            } else {
                *entry = change(*entry);
            }
        }
    }

    /// Keeps an entry only if its cell is `wanted`, is older than the choice point that would undo
    /// it, and has no earlier entry since that choice point. `choices` has the oldest first.
    fn tidy_trail(&mut self, choices: &[ChoiceRef], wanted: impl Fn(usize) -> bool) {
        let trail = &mut self.heap.trail;
        let mut seen = FixedBitSet::with_capacity(if trail.is_empty() {
            0
        } else {
            self.heap.cells.len()
        });
        let (mut kept, mut entries) = (0, Vec::new());
        for (index, &level) in choices.iter().enumerate() {
            let start = self.stack.trail_top(level).cells();
            let mut end = choices
                .get(index + 1)
                .map_or(trail.len(), |&newer| self.stack.trail_top(newer).cells());
            let boundary = self.stack.heap_top(level).position();
            // An assignment takes two words, and only the upper one is tagged. So the trail can be
            // read only from the top down.
            while end > start {
                let entry = trail[end - 1];
                let old = (entry.tag() == Heap::ASSIGNMENT).then(|| trail[end - 2]);
                end -= 1 + usize::from(old.is_some());
                if entry.position() < boundary && wanted(entry.position()) {
                    entries.push((old, entry));
                }
            }
            self.stack.set_trail_top(level, TrailMark::after(kept));
            for &(old, entry) in entries
                .iter()
                .rev()
                .filter(|(_, entry)| !seen.put(entry.position()))
            {
                for word in old.into_iter().chain([entry]) {
                    trail[kept] = word;
                    kept += 1;
                }
            }
            entries
                .drain(..)
                .for_each(|(_, entry)| seen.remove(entry.position()));
        }
        trail.truncate(kept);
    }

    /// The heap has just been compacted, so everything on it is live.
    fn collect_atoms(&mut self, arity: usize, on_stack: &FixedBitSet) {
        let mut in_use = FixedBitSet::with_capacity(self.atoms.count());
        let mut note = |atom: crate::atom::Atom| in_use.insert(atom.number() as usize);
        self.each_root(arity, on_stack, |_, root| {
            root.as_atom().map(&mut note);
            root
        });
        let stored = self
            .bags
            .iter()
            .flat_map(|(_, bag)| bag.atoms())
            .chain(self.ball.iter().flat_map(|ball| ball.atoms()));
        atoms_in(&self.heap.cells)
            .chain(stored)
            .chain(self.dialect.atoms())
            .chain(self.globals.names())
            .for_each(&mut note);
        self.tables.each_atom(&mut note);
        self.program.each_atom(note);
        self.atoms
            .retain(|atom| in_use.contains(atom.number() as usize));
    }
}
