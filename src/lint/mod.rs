//! Warnings about a program that has not been run.
//!
//! The loader gives those of [`placement`] and [`singletons`] as it reads each clause. The rest need
//! the whole program, and come from [`check()`].
//!
//! A false alarm is a bug, so there is no warning about code that might be intended.

mod arithmetic;
mod calls;
mod check;
mod comments;
mod dialect;
mod left_recursion;
pub mod placement;
mod recursion;
pub mod singletons;
mod slips;

pub use check::{Checked, check};
pub use placement::Layout;
