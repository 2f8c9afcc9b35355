//! What is being loaded, and what has been: the steps of `prolog_load_context/2` and `source_file/1,2`.

use super::state::Loader;
use crate::code::SourceId;
use crate::diagnostic::{loaded_source, running_directive};
use crate::error::Result;
use crate::machine::Machine;
use crate::platform::path_text;
use crate::program::Name;
use crate::term::Cell;

/// A file's whole path, or the name of a text.
fn path_of(m: &mut Machine, id: SourceId) -> Option<Cell> {
    let path = match &m.state::<Loader>().records.get(&id)?.file {
        Some(file) => path_text(&file.path),
        None => loaded_source(m, id)?.name.clone(),
    };
    Some(m.atom(&path))
}

/// `load_position(-Source, -File, -Line)`: `File` is the source itself, or one that it includes. Fails
/// unless something is being loaded.
pub fn load_position(m: &mut Machine, [source, file, line]: [Cell; 3]) -> Result<bool> {
    let load = m.state::<Loader>().open.last();
    let ids = load.and_then(|load| Some([load.id, load.sources().next_back()?]));
    let Some([Some(outer), Some(inner)]) = ids.map(|ids| ids.map(|id| path_of(m, id))) else {
        return Ok(false);
    };
    let number = running_directive(m).map_or(0, |place| place.span.start.line);
    Ok(m.unify(source, outer)? && m.unify(file, inner)? && m.unify_count(line, number as usize)?)
}

/// `loaded_files(-Paths)`: not those that were only included.
pub fn loaded_files(m: &mut Machine, [paths]: [Cell; 1]) -> Result<bool> {
    let records = m.state::<Loader>().records.iter();
    let files = records.filter(|&(&id, record)| record.owner == id && record.file.is_some());
    let ids = Vec::from_iter(files.map(|(&id, _)| id));
    let found = ids.into_iter().filter_map(|id| path_of(m, id)).collect();
    m.unify_list(paths, found)
}

/// `predicate_source(+Head, -File, -Line)`: the source that defines or declares the predicate. The line
/// is that of its first clause, or else 0.
pub fn predicate_source(m: &mut Machine, [head, file, line]: [Cell; 3]) -> Result<bool> {
    let head = m.strip_module(head);
    let slot = m.visible_predicate(Name::new(m.callable_functor(head.term)?, head.space));
    let Some(predicate) = slot.map(|slot| &m.program[slot]) else {
        return Ok(false);
    };
    let first = predicate
        .clauses()
        .and_then(|clauses| clauses.iter().next());
    let number = first.map_or(0, |clause| clause.line);
    match predicate.source.and_then(|id| path_of(m, id)) {
        Some(path) => Ok(m.unify(file, path)? && m.unify_count(line, number as usize)?),
        None => Ok(false),
    }
}
