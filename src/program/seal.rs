//! The names that a host has sealed, so that no Prolog code can change what they mean.

use foldhash::HashSet;

use super::Name;
use crate::atom::{Atom, Functor};
use crate::syntax::Dialect;

/// Each of the functors is sealed in each of the modules.
#[derive(Clone, Default)]
pub struct Seal {
    pub functors: HashSet<Functor>,
    /// Those that a sealed clause is in, calls into, or inherits from.
    pub modules: HashSet<Atom>,
    /// The syntax when the seal was made, which each query and consult leaves as it found it.
    pub syntax: Dialect,
}

impl Seal {
    pub fn covers(&self, name: Name) -> bool {
        self.functors.contains(&name.functor) && self.modules.contains(&name.space.module())
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom> {
        let names = self.functors.iter().map(|functor| functor.name);
        (names.chain(self.modules.iter().copied())).chain(self.syntax.atoms())
    }
}
