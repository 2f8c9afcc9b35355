//! Lists and code that the program no longer has, but that a call in progress may still be using.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::ClauseList;
use crate::atom::Atom;
use crate::code::{Code, Kind, Point, PredicateId, Procedure};

#[derive(Clone, Default)]
pub(super) struct Retired {
    /// By slot and epoch, each with the bytes that dropping it would free.
    lists: HashMap<(PredicateId, u32), (Arc<ClauseList>, usize)>,
    procedures: Vec<Arc<Procedure>>,
    codes: Vec<Arc<Code>>,
    bytes: usize,
}

/// What the stacks point into. Procedures and code are filed under their addresses.
#[derive(Clone, Default)]
pub struct InUse {
    lists: HashSet<(PredicateId, u32)>,
    procedures: HashMap<usize, Arc<Procedure>>,
    codes: HashMap<usize, Arc<Code>>,
}

impl InUse {
    pub fn note_search(&mut self, slot: PredicateId, epoch: u32) {
        self.lists.insert((slot, epoch));
    }

    pub fn note_point(&mut self, point: &Point) {
        let code = match &point.kind {
            Kind::Entry(procedure) | Kind::Retry(procedure, _) => {
                self.procedures
                    .entry(std::ptr::from_ref(procedure.get()).addr())
                    .or_insert_with(|| procedure.share());
                return;
            }
            Kind::Start(code) => code,
            Kind::Return(resume) | Kind::Branch(resume) => &resume.code,
            Kind::Search | Kind::Spent | Kind::Answer | Kind::Bottom => return,
        };
        self.codes
            .entry(std::ptr::from_ref(code.get()).addr())
            .or_insert_with(|| code.share());
    }
}

impl Retired {
    /// What a list or a procedure costs even when it is empty.
    const OVERHEAD: usize = 512;

    pub(super) fn add_list(
        &mut self,
        slot: PredicateId,
        epoch: u32,
        list: Arc<ClauseList>,
        bytes: usize,
    ) {
        self.bytes += bytes + Self::OVERHEAD;
        self.lists
            .insert((slot, epoch), (list, bytes + Self::OVERHEAD));
    }

    pub(super) fn add_procedure(&mut self, procedure: Arc<Procedure>) {
        self.bytes += procedure.clauses.len() * Self::OVERHEAD;
        self.procedures.push(procedure);
    }

    pub(super) fn add_code(&mut self, code: Arc<Code>) {
        self.bytes += code.bytes();
        self.codes.push(code);
    }

    #[inline(never)]
    pub(super) fn list(&self, slot: PredicateId, epoch: u32) -> &ClauseList {
        &self.lists[&(slot, epoch)].0
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Frees everything that is not in use. It keeps all that is, retired or not, which is cheaper than
    /// telling the two apart.
    pub(super) fn keep_only(&mut self, in_use: InUse) {
        self.procedures = in_use.procedures.into_values().collect();
        self.codes = in_use.codes.into_values().collect();
        self.lists.retain(|key, _| in_use.lists.contains(key));
        self.bytes = self.lists.values().map(|(_, bytes)| bytes).sum();
    }

    pub(super) fn each_atom(&self, mut visit: impl FnMut(Atom)) {
        self.lists
            .values()
            .flat_map(|(list, _)| list.atoms())
            .for_each(&mut visit);
        let codes = self
            .procedures
            .iter()
            .flat_map(|procedure| &procedure.clauses)
            .chain(&self.codes);
        codes.flat_map(|code| code.term.atoms()).for_each(visit);
    }
}
