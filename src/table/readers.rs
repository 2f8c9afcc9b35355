//! The complete tables whose answers are being handed out. One that is abolished meanwhile lives on here.
//!
//! A reader is a choice point, which may be cut without notice. So an entry goes only when the next
//! reader begins at the same height of the stack, or lower.

use std::sync::Arc;

use super::complete::CompleteTable;

struct Reader {
    table: Arc<CompleteTable>,
    /// Where the newest choice point ended when it began.
    height: usize,
    /// Its share of the table, as of the last time that any table was dropped.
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
    pub fn open(&mut self, table: Arc<CompleteTable>, height: usize) -> usize {
        while let Some(gone) = self.open.pop_if(|reader| reader.height >= height) {
            self.bytes -= gone.bytes;
        }
        self.open.push(Reader {
            table,
            height,
            bytes: 0,
        });
        self.open.len() - 1
    }

    #[inline]
    pub fn table(&self, reader: usize) -> &CompleteTable {
        &self.open[reader].table
    }

    /// Keeps dropped tables within the memory limit while they are read. Only the readers that have
    /// begun since the last time need to be looked at.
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
