//! The part of the library that is written in Prolog. See [`Library`](crate::machine::Library) for
//! how a file says what it exports, and when it is read.

pub const SOURCES: &[&str] = &[
    include_str!("control.pl"),
    include_str!("between.pl"),
    include_str!("cleanup.pl"),
    include_str!("database.pl"),
];
