//! Beginning and ending the load of a source.

use std::io;
use std::sync::Arc;

use super::file::File;
use super::ownership;
use super::state::{Load, Loader, Record};
use crate::code::SourceId;
use crate::diagnostic::{Loaded, Location, Report, Source, send};
use crate::machine::Machine;
use crate::platform::path_text;
use crate::program::Space;
use crate::rules;
use crate::syntax::{Span, tidy};

/// Opens a text, for the library's `load_opened/0` to load.
pub fn open_text(m: &mut Machine, name: &str, text: &str) {
    let id = m.program.source(name);
    open(
        m,
        id,
        Source::new(name, tidy(text.into())),
        None,
        Space::User,
    );
}

/// As [`open_text`], for a file.
pub fn open_path(m: &mut Machine, file: File) -> io::Result<()> {
    // The host's tests are questions about the program, and no part of it.
    if file
        .path
        .extension()
        .is_some_and(|extension| extension == "plt")
    {
        let id = source_of(m, &file);
        m.policy
            .exempt
            .extend((!m.policy.exempt.contains(&id)).then_some(id));
    }
    open_file(m, file, Space::User)
}

pub fn open_file(m: &mut Machine, file: File, importer: Space) -> io::Result<()> {
    let source = Source::new(&file.name, file.read(m)?);
    let id = source_of(m, &file);
    send(m, Report::Loading(&file.name));
    open(m, id, source, Some(file), importer);
    Ok(())
}

pub fn source_of(m: &mut Machine, file: &File) -> SourceId {
    m.program.source(&path_text(&file.path))
}

pub fn open(
    m: &mut Machine,
    id: SourceId,
    source: Arc<Source>,
    file: Option<File>,
    importer: Space,
) {
    let records = &mut m.state::<Loader>().records;
    let earlier = records.extract_if(.., |_, record| record.owner == id);
    let earlier: Vec<SourceId> = earlier.map(|(part, _)| part).collect();
    let start = Location::new(&source, Span::default());
    let kept = ownership::forget(m, id, &earlier, &start);
    let load = Load {
        kept,
        ..Load::new(m, id, source.clone())
    };
    if importer != Space::User {
        m.program.modules.make(importer);
    }
    m.set_source_module(importer);
    // What a source has made of the flag does not hold for the sources that it loads.
    if let Some(outermost) = m.state::<Loader>().open.first() {
        m.dialect.double_quotes = outermost.double_quotes;
    }
    let loaded = m.state::<Loaded>();
    for part in earlier {
        loaded.sources.remove(&part);
    }
    loaded.sources.insert(id, source);
    loaded.directives.push(Location::default());
    let loader = m.state::<Loader>();
    loader.records.insert(
        id,
        Record {
            file,
            owner: id,
            importer,
            module: None,
        },
    );
    loader.open.push(load);
}

/// Ends the innermost load. Says whether it was free of errors.
pub fn close(m: &mut Machine) -> bool {
    /// The text of a larger source is not kept for messages to quote.
    const MAX_KEPT_BYTES: usize = 1 << 20;
    let Some(load) = m.state::<Loader>().open.pop() else {
        return true;
    };
    let records = m.state::<Loader>().records.iter();
    let parts = Vec::from_iter(records.filter_map(|(&id, it)| (it.owner == load.id).then_some(id)));
    ownership::restore_order(m, &load.kept, &parts);
    let loaded = m.state::<Loaded>();
    loaded.directives.pop();
    if let Some(source) = loaded.sources.get_mut(&load.id)
        && source.text.len() > MAX_KEPT_BYTES
    {
        *source = Source::new(&source.name, "");
    }
    load.end(m)
}

/// Ends the loads that a query was stopped in the middle of.
pub fn abandon(m: &mut Machine) {
    while m
        .read_state()
        .is_some_and(|loader: &Loader| !loader.open.is_empty())
    {
        close(m);
    }
    if m.policy.rules.is_some() {
        rules::reset(m);
    }
}
