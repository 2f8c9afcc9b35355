//! Shortcuts through long chains of variables that are bound to one another.
//!
//! A term may mention the start of such a chain any number of times. Following it afresh for each
//! would make a walk take quadratic time, in which no limit is looked at.

use foldhash::HashMap;

use super::{Cell, Heap, Tag};

/// How many links are followed between looks at the shortcuts.
const STRIDE: usize = 32;

/// Dereferences for one walk, which may bind variables but must not unbind any.
#[derive(Default)]
pub(super) struct Chains(Option<HashMap<Cell, Cell>>);

impl Chains {
    #[inline(always)]
    pub(super) fn deref(&mut self, heap: &Heap, term: Cell) -> Cell {
        if term.tag() != Tag::Reference {
            return term;
        }
        stride(heap, term).unwrap_or_else(|link| self.follow(heap, link))
    }

    #[cold]
    fn follow(&mut self, heap: &Heap, mut link: Cell) -> Cell {
        let shortcuts = self.0.get_or_insert_default();
        let mut passed = Vec::new();
        let end = loop {
            passed.push(link);
            match stride(heap, *shortcuts.get(&link).unwrap_or(&link)) {
                Ok(end) => break end,
                Err(further) => link = further,
            }
        };
        heap.spend(passed.len() * STRIDE);
        shortcuts.extend(passed.into_iter().map(|link| (link, end)));
        end
    }
}

/// The end of the chain, or else the link that one stride reaches.
#[inline(always)]
fn stride(heap: &Heap, mut term: Cell) -> Result<Cell, Cell> {
    let mut links = 0;
    while term.tag() == Tag::Reference {
        let target = heap.cells[term.position()];
        if term.is_unbound_in(target) {
            break;
        } else if links == STRIDE {
            return Err(term);
        }
        (term, links) = (target, links + 1);
    }
    Ok(term)
}
