//! Containers that a clone of an engine shares with its original until one of them writes.

#[allow(unsafe_code)]
mod chunked;
mod frozen;
mod table;

pub use chunked::Chunked;
pub use frozen::Freezable;
pub use table::Table;

/// An `IndexMap` with a hasher that is quick on small keys.
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
