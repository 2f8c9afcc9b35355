//! Messages about a program, the places in its source that they point at, and where they are sent.

mod loaded;
mod message;
mod names;
mod report;
mod source;

pub use loaded::{Loaded, loaded_source, running_directive};
pub use message::{Diagnostic, Fix, Severity, range_of};
pub use names::{KEPT_TEST, indicator, shown, title, variable_names};
pub use report::{Report, Reporter, diagnose, send};
pub use source::{Location, Source};
