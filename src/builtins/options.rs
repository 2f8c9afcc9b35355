//! Option lists, such as `[quoted(true)]`, with the errors that ISO gives them all.

use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::Machine;
use crate::term::Cell;

pub(super) const BOOLEANS: &[(&str, bool)] = &[("true", true), ("false", false)];

/// One option: `Name(Value)`.
pub(super) struct Setting {
    pub(super) whole: Cell,
    pub(super) name: Atom,
    /// Dereferenced.
    pub(super) value: Cell,
    domain: &'static str,
}

impl Machine {
    /// `domain` is the kind of option, for a domain error.
    pub(super) fn expect_options(&self, list: Cell, domain: &'static str) -> Result<Vec<Setting>> {
        let elements = self.expect_list(list)?;
        if elements.iter().any(|element| element.is_variable()) {
            return Err(Throw::instantiation_error());
        }
        let setting = |whole| match (self.heap.functor(whole), self.heap.arguments(whole)) {
            (Some(functor), &[value]) => Ok(Setting {
                whole,
                name: functor.name,
                value: self.heap.deref(value),
                domain,
            }),
            _ => Err(Throw::domain_error(domain, whole)),
        };
        elements.into_iter().map(setting).collect()
    }
}

impl Setting {
    pub(super) fn invalid(&self) -> Throw {
        Throw::domain_error(self.domain, self.whole)
    }

    /// The error for a part of the value that is not what it should be.
    pub(super) fn fault_in(&self, part: Cell) -> Throw {
        if part.is_variable() {
            Throw::instantiation_error()
        } else {
            self.invalid()
        }
    }

    pub(super) fn atom(&self) -> Result<Atom> {
        self.value
            .as_atom()
            .ok_or_else(|| self.fault_in(self.value))
    }

    pub(super) fn natural(&self) -> Result<usize> {
        let value = self
            .value
            .as_small()
            .and_then(|value| value.try_into().ok());
        value.ok_or_else(|| self.fault_in(self.value))
    }

    pub(super) fn choice<T: Copy>(&self, m: &Machine, choices: &[(&str, T)]) -> Result<T> {
        meaning(choices, m.text(self.atom()?)).ok_or_else(|| self.invalid())
    }

    pub(super) fn boolean(&self, m: &Machine) -> Result<bool> {
        self.choice(m, BOOLEANS)
    }
}

pub(super) fn meaning<T: Copy>(choices: &[(&str, T)], word: &str) -> Option<T> {
    choices
        .iter()
        .find(|choice| choice.0 == word)
        .map(|choice| choice.1)
}

/// The inverse of [`meaning`].
pub(super) fn word<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    let choice = choices.iter().find(|choice| choice.1 == value);
    choice.expect("every value has a word").0
}
