//! The names that a host has sealed, so that no Prolog code can change what they mean.

use std::sync::Arc;

use foldhash::HashSet;

use super::Name;
use crate::atom::{Atom, Functor};
use crate::syntax::Dialect;
use crate::term::Stored;

#[derive(Clone, Default)]
pub struct Seal {
    pub names: Arc<SealedNames>,
    /// The syntax when the seal was made, which each query and consult leaves as it found it.
    pub syntax: Dialect,
    /// Likewise, the global variables that had a value.
    pub globals: Vec<(Atom, Stored)>,
    /// Whether a sealed clause may read a global variable. Then no new one outlasts its query.
    pub reads_globals: bool,
}

/// Each of the functors is sealed in each of the modules.
#[derive(Clone, Default)]
pub struct SealedNames {
    pub functors: HashSet<Functor>,
    /// Those that a sealed clause is in, calls into, or inherits from.
    pub modules: HashSet<Atom>,
}

impl Seal {
    pub fn covers(&self, name: Name) -> bool {
        let SealedNames { functors, modules } = &*self.names;
        functors.contains(&name.functor) && modules.contains(&name.space.module())
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom> {
        let SealedNames { functors, modules } = &*self.names;
        let names = functors.iter().map(|functor| functor.name);
        let globals = self.globals.iter();
        (names.chain(modules.iter().copied()))
            .chain(self.syntax.atoms())
            .chain(globals.flat_map(|(name, value)| value.atoms().chain([*name])))
    }
}
