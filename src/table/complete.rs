//! Complete tables, and what makes them out of date.
//!
//! A complete table never changes, so clones of an engine share it. Dependencies are kept between
//! predicates rather than calls: a change drops every table of each predicate that it may affect.

use std::sync::Arc;

use hashbrown::HashTable;

use super::rows::Rows;
use crate::atom::Atom;
use crate::code::PredicateId;
use crate::collections::IndexMap;
use crate::term::{Cell, atoms_in};

pub struct CompleteTable {
    pub(super) hash: u64,
    /// The call's arguments, apart from those with a mode.
    pub call: Box<[Cell]>,
    /// Each has the values of the call's variables, and then the arguments with a mode.
    pub answers: Rows,
}

impl CompleteTable {
    /// The bytes for the struct, the headers of its allocations, and its entry in the index.
    const OVERHEAD: usize = size_of::<Self>() + 80;

    pub(super) fn bytes(&self) -> usize {
        Self::OVERHEAD + size_of_val(&*self.call) + self.answers.bytes()
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom> {
        atoms_in(&self.call).chain(self.answers.atoms())
    }
}

/// What is known about one predicate.
#[derive(Clone, Default)]
struct Family {
    tables: Arc<HashTable<Arc<CompleteTable>>>,
    bytes: usize,
    /// The incremental predicates whose tables have called this one.
    dependents: Vec<PredicateId>,
}

#[derive(Clone, Default)]
pub struct CompleteTables {
    families: IndexMap<PredicateId, Family>,
    bytes: usize,
}

impl CompleteTables {
    #[inline]
    pub fn find(
        &self,
        predicate: PredicateId,
        hash: u64,
        call: &[Cell],
    ) -> Option<&Arc<CompleteTable>> {
        let tables = &self.families.get(&predicate)?.tables;
        tables.find(hash, |table| table.hash == hash && *table.call == *call)
    }

    pub(super) fn insert(&mut self, predicate: PredicateId, table: Arc<CompleteTable>) {
        let family = self.families.entry(predicate).or_default();
        family.bytes += table.bytes();
        self.bytes += table.bytes();
        Arc::make_mut(&mut family.tables).insert_unique(table.hash, table, |table| table.hash);
    }

    pub(super) fn note_dependency(&mut self, dependent: PredicateId, callee: PredicateId) {
        let dependents = &mut self.families.entry(callee).or_default().dependents;
        if !dependents.contains(&dependent) {
            dependents.push(dependent);
        }
    }

    pub(super) fn drop_all(&mut self) {
        if self.bytes > 0 {
            self.families.values_mut().for_each(Family::empty);
            self.bytes = 0;
        }
    }

    /// Drops the tables of a predicate that has changed, and of all that depend on it.
    pub(super) fn drop_affected_by(&mut self, predicate: PredicateId) {
        let mut affected =
            indexmap::IndexSet::<_, foldhash::fast::RandomState>::from_iter([predicate]);
        let mut done = 0;
        while let Some(&predicate) = affected.get_index(done) {
            if let Some(family) = self.families.get_mut(&predicate) {
                self.bytes -= family.bytes;
                family.empty();
                affected.extend(&family.dependents);
            }
            done += 1;
        }
    }

    /// Drops those of the predicate's tables that are `unwanted`, and the tables of its dependents.
    pub(super) fn drop_some(
        &mut self,
        predicate: PredicateId,
        mut unwanted: impl FnMut(&CompleteTable) -> bool,
    ) {
        let Some(family) = self.families.get_mut(&predicate) else {
            return;
        };
        let tables = Arc::make_mut(&mut family.tables);
        let freed: usize = tables
            .extract_if(|table| unwanted(table))
            .map(|table| table.bytes())
            .sum();
        family.bytes -= freed;
        self.bytes -= freed;
        for dependent in family.dependents.clone() {
            if freed > 0 && dependent != predicate {
                self.drop_affected_by(dependent);
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &CompleteTable> {
        let tables = self
            .families
            .values()
            .flat_map(|family| family.tables.iter());
        tables.map(|table| &**table)
    }
}

impl Family {
    fn empty(&mut self) {
        if std::mem::take(&mut self.bytes) > 0 {
            self.tables = Arc::default();
        }
    }
}
