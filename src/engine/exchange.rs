//! What passes between the host and its predicates during one query, out of the program's sight.

use std::any::Any;

use super::Error;

pub type Context = Box<dyn Any + Send + Sync>;

#[derive(Default)]
pub struct Exchange {
    /// The later of two with the same type is the one that counts.
    pub contexts: Vec<Context>,
    /// The error that a predicate has ended the query with.
    pub failure: Option<Error>,
    /// Whether a table may depend on a context. The next query has another, so it must not use that table.
    pub has_reached_tables: bool,
}

impl Exchange {
    pub fn context<T: 'static>(&self) -> Option<&T> {
        let mut newest_first = self.contexts.iter().rev();
        newest_first.find_map(|context| context.downcast_ref())
    }
}

/// A clone of an engine has no query in progress.
impl Clone for Exchange {
    fn clone(&self) -> Self {
        Self::default()
    }
}
