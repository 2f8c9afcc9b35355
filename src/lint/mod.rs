//! Warnings about a program that has not been run.
//!
//! The loader gives those of [`placement`], [`singletons`] and [`exports`] as it reads. The rest need
//! the whole program, and come from [`check()`].
//!
//! A false alarm is a bug, so there is no warning about code that might be intended.

mod arithmetic;
mod calls;
mod check;
pub mod exports;
mod goals;
mod left_recursion;
pub mod placement;
mod recursion;
pub mod singletons;
mod slips;

pub use check::{Checked, check};
pub use placement::Layout;
