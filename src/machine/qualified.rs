//! Terms of the form `Module:Term`.

use super::Machine;
use crate::atom::{Atom, Functor};
use crate::catalogue::is_library_module;
use crate::program::{Name, Space};
use crate::term::Cell;

/// A term without its qualifiers, and the module that the innermost of them named.
#[derive(Clone, Copy)]
pub struct Stripped {
    pub space: Space,
    /// A [place](crate::term::Heap::places), if the whole term was one.
    pub term: Cell,
    /// How many there were.
    pub qualifiers: usize,
}

impl Stripped {
    /// A part of the term, which is in the same module.
    #[inline]
    pub fn part(self, term: Cell) -> Self {
        Self { term, ..self }
    }
}

impl Machine {
    /// Takes the qualifiers off an argument of a builtin, which is in `user` unless it has any.
    #[inline(always)]
    pub fn strip_module(&self, term: Cell) -> Stripped {
        self.strip_module_in(term, Space::User)
    }

    #[inline(always)]
    pub fn strip_module_in(&self, term: Cell, space: Space) -> Stripped {
        self.strip_further(Stripped {
            space,
            term,
            qualifiers: 0,
        })
    }

    #[inline(always)]
    pub fn strip_further(&self, stripped: Stripped) -> Stripped {
        match self.heap.unpack_places::<2>(stripped.term, Atom::COLON) {
            Some(_) => self.strip_qualified(stripped),
            None => stripped,
        }
    }

    #[inline(never)]
    fn strip_qualified(&self, mut stripped: Stripped) -> Stripped {
        // Brent's method: a cycle leads back to a term that is remembered at each power of two.
        let mut remembered = stripped.term;
        while let Some([module, term]) = self.heap.unpack_places(stripped.term, Atom::COLON)
            && let Some(space) = self.module_named(module)
            && term != remembered
        {
            stripped = Stripped {
                space,
                term,
                qualifiers: stripped.qualifiers + 1,
            };
            if stripped.qualifiers.is_power_of_two() {
                remembered = term;
            }
        }
        stripped
    }

    /// Any atom can name a module, unless the program has given `(:)/2` a meaning of its own.
    fn module_named(&self, term: Cell) -> Option<Space> {
        let name = self.heap.atom(term)?;
        let space = Space::named(name);
        let is_module = self.own_predicate(Functor::QUALIFIED.into()).is_none()
            || space == Space::User
            || self.program.modules.get(space).is_some()
            || is_library_module(self.text(name));
        is_module.then_some(space)
    }

    /// `Module:Term`, or just the term if the module is `user`.
    pub fn qualify(&mut self, space: Space, term: Cell) -> Cell {
        match space.module() {
            Atom::USER => term,
            module => self.heap.new_compound(Atom::COLON, &[module.into(), term]),
        }
    }

    /// The indicator that an error term has for a predicate. Only SWI-Prolog's dialect adds the module.
    pub fn culprit(&mut self, name: Name) -> Cell {
        let indicator = self.heap.new_indicator(name.functor);
        if self.is_swi() {
            self.qualify(self.program.modules.public(name.space), indicator)
        } else {
            indicator
        }
    }

    /// The predicate that `assertz/1` or `retract/1` changes, given the head and its functor.
    #[inline(always)]
    pub fn predicate_to_change(&self, head: Stripped, functor: Functor) -> Name {
        let name = Name::new(functor, head.space);
        if self.program.modules.is_empty() || self.own_predicate(name).is_some() {
            name
        } else {
            self.borrowed_predicate(name, head.qualifiers)
        }
    }

    /// The predicate to change when the module does not define the name itself. An import means the
    /// exporter's predicate. In the default dialect so does any other visible name, unless the
    /// program has written a qualifier. A module's bridge to the builtin adds one qualifier, which
    /// does not count as written.
    fn borrowed_predicate(&self, name: Name, qualifiers: usize) -> Name {
        if self.program.modules.is_concealed(name.space) {
            return self.predicate_for_teacher(name);
        }
        let origin = self.origin(name);
        let visible = self
            .visible_predicate(name)
            .filter(|&slot| match name.space {
                _ if self.is_swi() => false,
                Space::User => qualifiers == 0,
                module => {
                    let is_from_file = qualifiers == 1 && self.program.modules.has_header(module);
                    is_from_file && self.program[slot].dynamic
                }
            });
        visible.map_or(origin, |slot| self.program.full_name(slot))
    }
}
