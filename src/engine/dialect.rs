//! The choice of language.

/// Which Prolog an engine speaks. Choose it with [`Builder::dialect`](super::Builder::dialect).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// ISO Prolog, with SWI-Prolog's library. `"text"` is a list of codes.
    #[default]
    Iso,
    /// SWI-Prolog 9, without dicts: strings, and its lists, arithmetic, operators and syntax.
    Swi,
}

impl super::Engine {
    /// The builder's choice, unless the program began with `:- expects_dialect(swi).`
    pub fn dialect(&self) -> Dialect {
        if self.machine.is_swi() {
            Dialect::Swi
        } else {
            Dialect::Iso
        }
    }
}
