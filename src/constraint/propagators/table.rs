//! Tuples that must be a row of a table, after Compact-Table (Demeulenaere and others, 2016).
//!
//! A set of bits says which rows are still possible. Each value of each column has a *support*: the
//! value, and then the rows that have it, as pairs of a field of that set and its bits.

use dashu_int::IBig;

use crate::constraint::domain::Domain;
use crate::constraint::narrow::bits_between;
use crate::constraint::store::{
    Kind, Propagator, Pruned, Record, Solver, Status, Var, as_integer, as_var, as_word, event,
    require, small, word,
};
use crate::term::Cell;

/// The fields of [`Kind::Table`]: the record of the possible rows, and a record for each column.
const ROWS: usize = Propagator::OWN;
const COLUMNS: usize = ROWS + 1;

/// The fields of a column: its variable, that one's bits when it was last looked at, where the
/// supports of the values that are left end, and the supports.
const VARIABLE: usize = 1;
const SEEN: usize = 2;
const END: usize = 3;
const SUPPORTS: usize = 4;

const WORD: usize = Var::WORD as usize;

impl Solver<'_> {
    /// Each tuple is one of the rows. They all have the same length, and the values are narrow.
    pub fn post_table(&mut self, tuples: &[Vec<Var>], rows: &[Vec<i64>]) -> Pruned {
        require(tuples.is_empty() || !rows.is_empty())?;
        let width = tuples.first().map_or(0, Vec::len);
        let columns = Vec::from_iter((0..width).map(|column| self.supports(rows, column)));
        let all_rows = Vec::from_iter(
            (0..rows.len())
                .step_by(WORD)
                .map(|first| word(bits_between(0, (rows.len() - 1 - first) as i64))),
        );
        for tuple in tuples {
            let mut own = vec![self.new_record(&all_rows)];
            let mut variables = Vec::new();
            for (&x, (domain, supports)) in tuple.iter().zip(&columns) {
                self.restrict(x, domain)?;
                let x = if variables.contains(&x) {
                    self.twin(x)?
                } else {
                    x
                };
                let mut fields = vec![x.cell(), word(0), Cell::count(SUPPORTS + supports.len())];
                fields.extend(supports);
                let reserved = self.m.reserve_cells(fields.len());
                self.checked(reserved)?;
                own.push(self.new_record(&fields));
                variables.push(x);
            }
            self.post(
                Kind::Table,
                &own,
                variables.into_iter().map(|x| (x, event::ANY)),
            )?;
        }
        Ok(())
    }

    /// Another variable that is kept equal, so that pruning one column does not change another.
    fn twin(&mut self, x: Var) -> Pruned<Var> {
        let twin = self.new_var(&self.domain(x))?;
        self.post_offset(twin, x, 0).map(|()| twin)
    }

    fn supports(&mut self, rows: &[Vec<i64>], column: usize) -> (Domain, Vec<Cell>) {
        let mut entries = Vec::from_iter(rows.iter().map(|row| row[column]).zip(0usize..));
        entries.sort_unstable();
        let (mut values, mut supports) = (Vec::new(), Vec::new());
        for same in entries.chunk_by(|a, b| a.0 == b.0) {
            let mut fields = vec![small(same[0].0)];
            for near in same.chunk_by(|a, b| a.1 / WORD == b.1 / WORD) {
                let bits = near
                    .iter()
                    .fold(0, |bits, (_, row)| bits | 1 << (row % WORD));
                fields.extend([Cell::count(near[0].1 / WORD), word(bits)]);
            }
            values.push(IBig::from(same[0].0));
            supports.push(self.new_record(&fields));
        }
        (Domain::from_iter(values), supports)
    }

    #[inline(always)]
    fn rows_of(&self, support: Cell) -> impl Iterator<Item = (usize, u64)> {
        let start = support.position();
        let pairs = self.m.heap.cells[start + 2..=start + self.length(support)]
            .as_chunks()
            .0;
        pairs
            .iter()
            .map(|&[index, bits]: &[Cell; 2]| (index.position(), as_word(bits)))
    }

    pub fn run_table(&mut self, p: Propagator) -> Pruned<Status> {
        let mut rows = std::mem::take(&mut self.agenda.words);
        let status = self.filter_table(p, &mut rows);
        self.agenda.words = rows;
        status
    }

    #[inline]
    fn filter_table(&mut self, p: Propagator, rows: &mut Vec<u64>) -> Pruned<Status> {
        let (stored, columns) = (self.get(p, ROWS), COLUMNS..self.length(p) + 1);
        rows.clear();
        rows.extend(self.m.heap.arguments(stored).iter().map(|&it| as_word(it)));
        self.work += rows.len();
        let (mut changed, mut last_changed) = (0, 0);
        for field in columns.clone() {
            if self.drop_rows(self.get(p, field), rows) {
                (changed, last_changed) = (changed + 1, field);
            }
        }
        require(rows.iter().any(|&bits| bits != 0))?;
        let mut open = 0;
        for field in columns {
            let column = self.get(p, field);
            let is_open = |it: &Self| it.get(column, END).position() > SUPPORTS + 1;
            // A value can lose its last row only through a change in another column. So a column
            // that was the only one to change is skipped.
            if changed > usize::from(field == last_changed) && is_open(self) {
                self.drop_values(column, rows)?;
            }
            open += usize::from(is_open(self));
        }
        if open <= 1 {
            return Ok(Status::Entailed);
        }
        for (field, &bits) in (1..).zip(rows.iter()) {
            if self.get(stored, field) != word(bits) {
                self.set(stored, field, word(bits));
            }
        }
        Ok(Status::Stable)
    }

    /// Clears the rows of the values that the column's variable has lost. Says whether it lost any.
    #[inline]
    fn drop_rows(&mut self, column: Cell, rows: &mut [u64]) -> bool {
        let [x, seen, old_end] = self.fields(column, VARIABLE);
        let (x, mut end, mut at) = (as_var(x), old_end.position(), SUPPORTS);
        let bits = self.bits(x).0;
        if bits != 0 && bits == as_word(seen) {
            return false;
        }
        while at < end {
            let support = self.get(column, at);
            if self.contains(x, as_integer(self.get(support, 1))) {
                at += 1;
            } else {
                self.rows_of(support)
                    .for_each(|(index, bits)| rows[index] &= !bits);
                end -= 1;
                self.swap(column, at, end);
            }
        }
        self.set(column, SEEN, word(bits));
        self.set(column, END, Cell::count(end));
        end != old_end.position()
    }

    /// Removes the values that have no row left.
    #[inline]
    fn drop_values(&mut self, column: Cell, rows: &[u64]) -> Pruned {
        let [x, _, old_end] = self.fields(column, VARIABLE);
        let (x, mut end, mut at) = (as_var(x), old_end.position(), SUPPORTS);
        while at < end {
            let support = self.get(column, at);
            if self
                .rows_of(support)
                .any(|(index, bits)| rows[index] & bits != 0)
            {
                at += 1;
            } else {
                end -= 1;
                self.swap(column, at, end);
            }
        }
        if end == old_end.position() {
            return Ok(());
        }
        let value = |at| as_integer(self.get(self.get(column, at), 1));
        match self.bits(x) {
            (0, _) if !self.is_short(x) || old_end.position() - end > 64 => {
                let left = Domain::from_iter((SUPPORTS..end).map(|at| IBig::from(value(at))));
                self.restrict(x, &left)?;
            }
            (0, _) => {
                let gone = Vec::from_iter((end..old_end.position()).map(value));
                gone.into_iter().try_for_each(|it| self.remove(x, it))?;
            }
            (bits, base) => {
                let left = (SUPPORTS..end).fold(0, |left, at| left | 1 << (value(at) - base));
                self.shrink_word(x, bits, left)?;
            }
        }
        self.set(column, SEEN, word(self.bits(x).0));
        self.set(column, END, Cell::count(end));
        Ok(())
    }
}
