//! The complete tables whose answers are being handed out. One that is abolished meanwhile lives on here.
//!
//! A reader belongs to a choice point, and nothing tells it when that is cut. So it is removed only
//! when another reader begins at the same height of the stack or lower, which proves that the
//! choice point has gone.

use std::sync::Arc;

use super::batch::Batch;
use super::complete::CompleteTable;
use crate::term::Heap;

struct Reader {
    table: Arc<CompleteTable>,
    /// The number of values in an answer.
    width: usize,
    /// How many answers it has taken.
    seen: usize,
    /// Where the newest choice point ended when it began.
    height: usize,
    /// The bytes of the table that are charged to this reader. It is zero until some table is
    /// dropped.
    bytes: usize,
}

#[derive(Default)]
pub struct Readers {
    open: Vec<Reader>,
    bytes: usize,
}

impl Readers {
    /// Returns the reader's number.
    #[inline]
    pub fn open(&mut self, table: Arc<CompleteTable>, width: usize, height: usize) -> usize {
        while let Some(gone) = self.open.pop_if(|reader| reader.height >= height) {
            self.bytes -= gone.bytes;
        }
        self.open.push(Reader {
            table,
            width,
            seen: 0,
            height,
            bytes: 0,
        });
        self.open.len() - 1
    }

    /// The reader's next answers, and whether others follow them.
    #[inline]
    pub fn take_batch(&mut self, reader: usize, heap: &mut Heap, size: usize) -> (Batch, bool) {
        let reader = &mut self.open[reader];
        let answers = &reader.table.answers;
        let mut batch = Batch::new(heap, reader.width, size);
        reader.seen = batch.fill(heap, answers, reader.seen..answers.len(), |_| true);
        (batch, reader.seen < answers.len())
    }

    /// Called when tables are dropped. A reader keeps its table alive, so each is charged a share
    /// of that table's memory. Readers that were charged by an earlier call are skipped.
    pub(super) fn take_shares(&mut self) {
        for reader in self
            .open
            .iter_mut()
            .rev()
            .take_while(|reader| reader.bytes == 0)
        {
            reader.bytes = reader
                .table
                .bytes()
                .div_ceil(Arc::strong_count(&reader.table));
            self.bytes += reader.bytes;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &CompleteTable> {
        self.open.iter().map(|reader| &*reader.table)
    }
}
