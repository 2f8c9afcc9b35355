//! A bit for each live heap cell. Counting the bits below a cell says where it slides to.

use crate::term::{Cell, Stack, Tag};

const WORD: usize = u64::BITS as usize;

pub(super) struct Marks {
    bits: Vec<u64>,
    pending: Vec<Cell>,
}

impl Marks {
    /// The first `old` of the cells count as marked.
    pub(super) fn new(cells: usize, old: usize) -> Self {
        let mut bits = vec![0; cells / WORD + 1];
        bits[..old / WORD].fill(u64::MAX);
        bits[old / WORD] = (1 << (old % WORD)) - 1;
        Self {
            bits,
            pending: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn contains(&self, position: usize) -> bool {
        self.bits[position / WORD] & 1 << (position % WORD) != 0
    }

    /// Says whether the cell was not marked yet.
    #[inline]
    fn insert(&mut self, position: usize) -> bool {
        let is_new = !self.contains(position);
        self.bits[position / WORD] |= 1 << (position % WORD);
        is_new
    }

    /// Marks every cell that `root` reaches. A variable inside a dead term keeps only its own cell.
    #[inline]
    pub(super) fn mark(&mut self, heap: &[Cell], root: Cell) {
        let mut next = Some(root);
        while let Some(term) = next {
            let start = term.position();
            let cells = match term.tag() {
                Tag::Reference => start..start + 1,
                Tag::List | Tag::Attributed => start..start + 2,
                Tag::Structure if self.insert(start) => {
                    start + 1..start + 1 + heap[start].to_functor().arity()
                }
                Tag::Float | Tag::BigInteger if !self.contains(start) => {
                    (start..=start + heap[start].raw_words())
                        .for_each(|position| _ = self.insert(position));
                    0..0
                }
                _ => 0..0,
            };
            // Arguments are marked first to last, so a list's tail comes after its head, and
            // `pending` does not grow with the length of a list.
            next = None;
            for position in cells.rev() {
                if self.insert(position) && !heap[position].is_immediate() {
                    self.pending.extend(next.replace(heap[position]));
                }
            }
            next = next.or_else(|| self.pending.pop());
        }
    }

    pub(super) fn into_moves(self) -> Moves {
        let mut live = 0;
        let running_total = |bits: u64| {
            let below = live;
            live += bits.count_ones() as usize;
            (bits, below)
        };
        Moves(self.bits.into_iter().map(running_total).collect())
    }
}

/// Each word of marks, with the number of live cells below it.
pub(super) struct Moves(Vec<(u64, usize)>);

impl Moves {
    /// The term as it will be after the slide. For a dead cell, it gives the next live one.
    #[inline]
    pub(super) fn apply(&self, term: Cell) -> Cell {
        if term.is_immediate() {
            return term;
        }
        let (bits, below) = self.0[term.position() / WORD];
        term.moved_to(below + (bits & ((1 << (term.position() % WORD)) - 1)).count_ones() as usize)
    }

    /// The first `old` cells stay as they are.
    pub(super) fn slide(&self, heap: &mut Stack, old: usize) {
        let (mut kept, mut raw_words) = (old, 0);
        let cells = &mut heap[..];
        for (word, &(mut bits, _)) in self.0.iter().enumerate().skip(old / WORD) {
            if word == old / WORD {
                bits &= u64::MAX << (old % WORD);
            }
            while bits != 0 {
                let cell = cells[word * WORD + bits.trailing_zeros() as usize];
                bits &= bits - 1;
                (cells[kept], raw_words) = if raw_words > 0 {
                    (cell, raw_words - 1)
                } else {
                    (self.apply(cell), cell.raw_words())
                };
                kept += 1;
            }
        }
        heap.truncate(kept);
    }
}
