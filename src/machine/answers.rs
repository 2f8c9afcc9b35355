//! Adding an answer to an incomplete table.
//!
//! An answer arrives as a term that holds the values of the call's variables, and then the
//! arguments with a mode. If the only mode is `min`, `max`, `first` or `last`, this file applies
//! it. Otherwise the driver in `library/tabling.pl` joins the old values and the new ones, since
//! that may take a call to the program.

use super::Machine;
use crate::error::{Result, Throw};
use crate::program::Mode;
use crate::table::{HOLDER, TableId};
use crate::term::Cell;

impl Machine {
    /// Adds the answer. Returns true if the driver has more to do: to join the answer with an older
    /// one, or to skip the other proofs of a call with no variables.
    #[inline]
    pub fn add_answer(&mut self, table: TableId, found: Cell) -> Result<bool> {
        if self.tables.schedule.table(table).best.is_some() {
            return self.add_moded_answer(table, found);
        }
        let is_new = if let Some(row) = self.constants::<1>(found) {
            self.tables.schedule.add(table, &row)
        } else if let Some(row) = self.constants::<2>(found) {
            self.tables.schedule.add(table, &row)
        } else {
            self.encode_answer(found, usize::MAX)?;
            self.tables.schedule.add(table, self.tables.encoder.row())
        };
        if is_new {
            self.after_tables_grew()?;
        }
        Ok(!found.is_compound())
    }

    /// Most answers are one or two atoms or small integers, which are their own row. With the length
    /// known, hashing and comparing it takes no loop.
    #[inline(always)]
    fn constants<const WIDTH: usize>(&self, found: Cell) -> Option<[Cell; WIDTH]> {
        let mut row = self.heap.unpack::<WIDTH>(found, HOLDER)?;
        for value in &mut row {
            *value = Some(self.heap.deref(*value)).filter(|it| it.is_immediate())?;
        }
        Some(row)
    }

    #[inline(never)]
    fn add_moded_answer(&mut self, table: TableId, found: Cell) -> Result<bool> {
        let only_mode = {
            let mut modes = self.value_modes(table);
            modes.next().filter(|_| modes.next().is_none())
        };
        let key_width = self.encode_key(table, found)?;
        let (heap, atoms, tables) = (&mut self.heap, &self.atoms, &mut self.tables);
        let new = heap.deref(heap.arguments(found)[key_width]);
        let (key, is_better) = tables.schedule.update(table, |table| {
            let (key, answer) = table.look_up(tables.encoder.row());
            let mut order = |answer: &[Cell]| match (new.as_small(), answer[key_width].as_small()) {
                (Some(new), Some(old)) => new.cmp(&old),
                _ => {
                    let old = Cell::reference(heap.load_image(answer) + key_width);
                    heap.compare(atoms, new, old)
                }
            };
            let is_better = match (answer, only_mode) {
                (None, _) | (_, Some(Mode::Last)) => Some(true),
                (_, Some(Mode::First)) => Some(false),
                (Some(answer), Some(Mode::Min)) => Some(order(answer).is_lt()),
                (Some(answer), Some(Mode::Max)) => Some(order(answer).is_gt()),
                _ => None,
            };
            (key, is_better)
        });
        if is_better == Some(true) {
            self.set_answer(table, key, found)?;
        }
        Ok(is_better.is_none())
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

    /// For an answer that must be joined with an older one: the number of their key, and a copy of
    /// the older answer, in a term of the same shape as `found`.
    pub fn rival_answer(&mut self, table: TableId, found: Cell) -> Result<(usize, Cell)> {
        self.encode_key(table, found)?;
        let (heap, tables) = (&mut self.heap, &mut self.tables);
        let holder = heap
            .functor(found)
            .expect("a holder has an argument with a mode");
        Ok(tables.schedule.update(table, |table| {
            let (key, answer) = table.look_up(tables.encoder.row());
            let rival = heap.begin_compound(holder);
            heap.load_image(answer.expect("only a second answer is joined"));
            (key, rival)
        }))
    }

    /// Makes `found` the answer for the key with this number.
    pub fn set_answer(&mut self, table: TableId, key: usize, found: Cell) -> Result<()> {
        self.encode_answer(found, usize::MAX)?;
        let tables = &mut self.tables;
        tables
            .schedule
            .update(table, |table| table.replace(key, tables.encoder.row()));
        self.after_tables_grew()
    }

    /// Encodes the answer's key, which is the values without a mode. Returns how many there are.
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
        // A table cannot store constraints, and without them the answer would be too general.
        let mut variables = self.tables.encoder.variables();
        match variables.find(|&variable| self.heap.is_attributed(variable)) {
            Some(variable) => Err(Throw::type_error("free_of_attvar", variable)),
            None => Ok(()),
        }
    }
}
