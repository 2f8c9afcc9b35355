//! Adding an answer to an incomplete table.
//!
//! An answer arrives as a term that holds the values of the call's variables, and then the arguments
//! with a mode. The usual modes are obeyed here. For the others, the driver joins the old values and the
//! new ones, since that may take a call to the program.

use super::Machine;
use crate::error::{Result, Throw};
use crate::program::Mode;
use crate::table::TableId;
use crate::term::Cell;

impl Machine {
    /// Says whether the answer has yet to be joined with an older one.
    #[inline]
    pub fn add_answer(&mut self, table: TableId, found: Cell) -> Result<bool> {
        let before = self.tables.bytes();
        let needs_join = if self.tables.schedule.table(table).best.is_some() {
            self.add_moded_answer(table, found)?
        } else {
            self.encode_answer(found, usize::MAX)?;
            let tables = &mut self.tables;
            tables
                .schedule
                .update(table, |table| table.add(tables.encoder.row()));
            false
        };
        self.after_tables_grew(before).map(|()| needs_join)
    }

    fn add_moded_answer(&mut self, table: TableId, found: Cell) -> Result<bool> {
        let only_mode = {
            let mut modes = self.value_modes(table);
            modes.next().filter(|_| modes.next().is_none())
        };
        let key_width = self.encode_key(table, found)?;
        let tables = &mut self.tables;
        let (key, old) = tables.schedule.update(table, |table| {
            let (key, answer) = table.look_up(tables.encoder.row());
            (key, answer.map(|answer| answer[key_width]))
        });
        let new = self.heap.deref(self.heap.arguments(found)[key_width]);
        let is_better = match (old.map(|old| old.as_small().zip(new.as_small())), only_mode) {
            (None, _) | (_, Some(Mode::Last)) => true,
            (_, Some(Mode::First)) => false,
            (Some(Some((old, new))), Some(Mode::Min)) => new < old,
            (Some(Some((old, new))), Some(Mode::Max)) => new > old,
            _ => return Ok(true),
        };
        if is_better {
            self.set_answer(table, key, found)?;
        }
        Ok(false)
    }

    /// The modes other than `Index`, in order.
    pub fn value_modes(&self, table: TableId) -> impl Iterator<Item = Mode> {
        let modes = self
            .tables
            .schedule
            .table(table)
            .best
            .iter()
            .flat_map(|best| best.modes.iter());
        modes.copied().filter(|&mode| mode != Mode::Index)
    }

    /// The number of the key of `found`, and a copy of its answer so far, held like `found`.
    pub fn rival_answer(&mut self, table: TableId, found: Cell) -> Result<(usize, Cell)> {
        self.encode_key(table, found)?;
        let (heap, tables) = (&mut self.heap, &mut self.tables);
        let holder = heap
            .functor(found)
            .expect("a holder has an argument with a mode");
        Ok(tables.schedule.update(table, |table| {
            let (key, answer) = table.look_up(tables.encoder.row());
            let start = heap.load_image(answer.expect("only a second answer is joined"));
            let rival = heap.begin_compound(holder);
            (start..start + holder.arity())
                .for_each(|position| heap.cells.push(Cell::reference(position)));
            (key, rival)
        }))
    }

    /// Makes `found` the answer for the key with this number.
    pub fn set_answer(&mut self, table: TableId, key: usize, found: Cell) -> Result<()> {
        let before = self.tables.bytes();
        self.encode_answer(found, usize::MAX)?;
        let tables = &mut self.tables;
        tables
            .schedule
            .update(table, |table| table.replace(key, tables.encoder.row()));
        self.after_tables_grew(before)
    }

    /// Returns how many terms the key has.
    #[inline]
    fn encode_key(&mut self, table: TableId, found: Cell) -> Result<usize> {
        let width = self.heap.arguments(found).len() - self.value_modes(table).count();
        self.encode_answer(found, width).map(|()| width)
    }

    /// Encodes the first `width` terms that `found` holds.
    #[inline]
    fn encode_answer(&mut self, found: Cell, width: usize) -> Result<()> {
        let terms = self.heap.arguments(found).iter().take(width);
        self.tables.encoder.begin(terms.copied());
        self.finish_encoding(|_| found)?;
        // Leaving its constraints out would make the answer claim too much.
        let mut variables = self.tables.encoder.variables();
        match variables.find(|&variable| self.heap.is_attributed(variable)) {
            Some(variable) => Err(Throw::type_error("free_of_attvar", variable)),
            None => Ok(()),
        }
    }
}
