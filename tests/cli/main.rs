//! The `hornlet` binary, run as a user or a shell would run it.

#![cfg(all(feature = "cli", unix))]

mod dialect;
mod editor;
mod grading;
mod json;
mod library;
mod limits;
mod manual;
mod piped;
mod pseudo_terminal;
mod sandpit;
mod scripts;
mod terminal;
mod tracer;
mod unit_tests;
