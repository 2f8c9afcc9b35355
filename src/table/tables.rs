//! All the tables of one engine.

use std::sync::Arc;

use super::complete::{CompleteTable, CompleteTables};
use super::readers::Readers;
use super::schedule::Schedule;
use super::variant::{Encoder, hash};
use crate::atom::Atom;
use crate::code::PredicateId;
use crate::collections::Freezable;

#[derive(Default)]
pub struct Tables {
    pub complete: Freezable<CompleteTables>,
    pub schedule: Schedule,
    pub readers: Readers,
    pub encoder: Encoder,
    /// What has changed while tables were incomplete. Those tables cannot be dropped yet, and may
    /// have used outdated answers. So the drops are repeated when the outermost evaluation ends.
    outdated: Outdated,
    /// For [`Self::has_changed_much`].
    rough_size: usize,
}

#[derive(Default)]
struct Outdated {
    everything: bool,
    predicates: Vec<PredicateId>,
}

impl Tables {
    /// For a clone of the engine, which has no query in progress.
    pub fn fork(&self) -> Self {
        Self {
            complete: self.complete.clone(),
            ..Self::default()
        }
    }

    /// The hash of what the encoder has just made.
    #[inline]
    pub fn hash(&self) -> u64 {
        hash(self.encoder.row())
    }

    /// Ends the innermost evaluation, which has no work left. Returns its own table.
    pub fn complete_innermost(&mut self) -> Arc<CompleteTable> {
        let mut own = None;
        self.schedule.end(|table| {
            let (predicate, table) = (table.predicate, Arc::new(table.into_complete()));
            self.complete.insert(predicate, table.clone());
            own = Some(table);
        });
        self.drop_outdated();
        own.expect("an evaluation has a table")
    }

    /// Drops the incomplete tables of the evaluations that began at this height of the stack, or higher.
    pub fn abandon_from(&mut self, height: usize) {
        while self
            .schedule
            .innermost()
            .is_some_and(|it| it.height >= height)
        {
            self.schedule.end(drop);
            self.drop_outdated();
        }
    }

    /// Keeps only the complete tables.
    pub fn end_query(&mut self) {
        self.abandon_from(0);
        (self.schedule, self.readers, self.encoder) = Default::default();
    }

    fn drop_outdated(&mut self) {
        if self.schedule.innermost().is_none() {
            let Outdated {
                everything,
                predicates,
            } = std::mem::take(&mut self.outdated);
            if everything {
                self.drop_all();
            }
            predicates
                .into_iter()
                .for_each(|predicate| self.drop_affected_by(predicate));
        }
    }

    /// The table whose clause is running depends on `callee`.
    pub fn note_dependency(&mut self, dependent: PredicateId, callee: PredicateId) {
        self.complete.note_dependency(dependent, callee);
    }

    pub fn drop_all(&mut self) {
        self.outdated.everything |= self.schedule.innermost().is_some();
        self.complete.drop_all();
        self.readers.take_shares();
    }

    pub fn drop_affected_by(&mut self, predicate: PredicateId) {
        if self.schedule.innermost().is_some() && !self.outdated.predicates.contains(&predicate) {
            self.outdated.predicates.push(predicate);
        }
        self.complete.drop_affected_by(predicate);
        self.readers.take_shares();
    }

    /// Drops those of the predicate's complete tables that are `unwanted`.
    pub fn drop_some(
        &mut self,
        predicate: PredicateId,
        unwanted: impl FnMut(&CompleteTable) -> bool,
    ) {
        self.complete.drop_some(predicate, unwanted);
        self.readers.take_shares();
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.complete.bytes() + self.schedule.bytes() + self.readers.bytes()
    }

    /// Whether their size has crossed a multiple of 64 KiB since the last time that this was asked.
    #[inline]
    pub fn has_changed_much(&mut self) -> bool {
        let rough_size = self.bytes() >> 16;
        std::mem::replace(&mut self.rough_size, rough_size) != rough_size
    }

    pub fn each_atom(&self, mut visit: impl FnMut(Atom)) {
        let mut seen = foldhash::HashSet::default();
        let being_read = self
            .readers
            .tables()
            .filter(|&table| seen.insert(std::ptr::from_ref(table)));
        for table in self.complete.iter().chain(being_read) {
            table.atoms().for_each(&mut visit);
        }
        for table in self.schedule.tables() {
            table.atoms().for_each(&mut visit);
        }
    }
}
