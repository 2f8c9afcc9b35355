//! Terms: how they are laid out, and what can be done with them before there is a program.
//!
//! A term is a [`Cell`] together with the [`Heap`] that it points into. Cells hold positions, not
//! addresses, so a heap can grow at any moment and a term can be [`Stored`] as a plain copy.
//! Nothing here recurses, and every walk ends even on a cyclic term.

mod attributes;
mod cell;
mod chains;
mod compare;
mod heap;
mod key;
mod list;
mod matching;
mod number;
#[allow(unsafe_code)]
mod stack;
mod stored;
#[allow(unsafe_code)]
mod string;
mod trail;
mod unify;
mod walk;

pub use cell::{Cell, Tag};
pub use heap::{Heap, View};
pub use key::{Terms, Visit};
pub use list::ListEnd;
pub use number::Number;
pub use stack::Stack;
pub use stored::{Bag, Stored, atoms_in};
#[cfg(feature = "native")]
pub use string::STRING_BIT;
pub use trail::TrailMark;
