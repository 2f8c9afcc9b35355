//! What an engine's programs may call: the sandbox, the host's allow-list and an assignment's rules.

use std::sync::Arc;

use foldhash::HashSet;

use super::concealed::Lending;
use super::{Access, Library, Rules};
use crate::atom::{Atoms, Functor};
use crate::catalogue::Property;
use crate::code::SourceId;

/// Which builtins and library predicates can be called.
#[derive(Clone, Default)]
pub struct Policy {
    /// Refuses whatever has [`Access::Outside`], to the library as well as to the program.
    pub sandbox: bool,
    /// All that the program itself may call, besides the control constructs.
    pub allowed: Option<Arc<HashSet<(String, usize)>>>,
    /// Unlike `allowed`, these bind only the clauses and directives of the program.
    pub rules: Option<Arc<Rules>>,
    /// The sources that the rules do not bind.
    pub exempt: Vec<SourceId>,
    pub lending: Lending,
    /// Whether the program has left a goal to be run later, by whoever then happens to be running.
    pub has_deferred: bool,
    /// Whether a source that the rules do not bind has named the script's main goal.
    pub is_main_exempt: bool,
    /// Whether the query is a main goal that the rules bind.
    pub binds_query: bool,
}

impl Policy {
    /// Whether each goal of `call/N` must be looked at before it runs.
    #[inline]
    pub fn supervises_calls(&self) -> bool {
        self.rules.is_some() || !self.lending.lent.is_empty()
    }

    pub fn binds(&self, source: SourceId) -> bool {
        self.rules.is_some() && source != SourceId::LIBRARY && !self.is_exempt(source)
    }

    /// The rules are for the program, so they spare the host's clauses and its tests.
    pub fn is_exempt(&self, source: SourceId) -> bool {
        source == SourceId::HOST || self.exempt.contains(&source)
    }

    pub(super) fn allows(&self, library: &Library, atoms: &Atoms, goal: Functor) -> bool {
        let (name, arity) = (atoms.text(goal.name), goal.arity());
        self.allowed.as_ref().is_none_or(|allowed| {
            allowed.contains(&(name.into(), arity))
                || library.properties(name, arity).has(Property::Control)
        })
    }

    pub(super) fn admits(&self, access: Access) -> bool {
        !self.sandbox || access == Access::Pure
    }
}
