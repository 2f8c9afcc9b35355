//! The loader's record of what it has read, which messages quote.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Location, Source};
use crate::code::SourceId;
use crate::machine::Machine;

#[derive(Clone, Default)]
pub struct Loaded {
    pub sources: HashMap<SourceId, Arc<Source>>,
    /// The latest directive of each load in progress, the innermost last.
    pub directives: Vec<Location>,
    /// The directive that named a script's main goal.
    pub main: Option<Location>,
}

pub fn loaded_source(m: &mut Machine, id: SourceId) -> Option<Arc<Source>> {
    m.state::<Loaded>().sources.get(&id).cloned()
}

/// The directive that is running, if a load is in progress.
pub fn running_directive(m: &mut Machine) -> Option<Location> {
    m.state::<Loaded>().directives.last().cloned()
}
