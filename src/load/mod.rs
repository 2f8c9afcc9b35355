//! Loading programs, and telling people what is wrong with them.
//!
//! Rust reads a source and adds its clauses, until it meets a goal to run. It hands that to
//! `errands.pl`, which runs it and asks for the next. So a directive can load another file without the
//! machine ever calling itself.
//!
//! - Loading: [`reading`], [`ownership`], [`conditional`], [`unit_tests`], [`rules`], [`rehearsal`].
//! - Warnings on a clause as it is read: [`lint`], [`singletons`].
//! - An error while running: [`explain`] joins the [`cause`], the [`suspect`] goal and [`hindsight`].
//! - Shared with the checker: a clause as [`written`], its [`goals`] and their [`flow`], and [`advice`].

pub mod advice;
mod cause;
mod conditional;
mod diagnostic;
mod explain;
mod file;
mod flow;
mod foreign;
mod goals;
mod hindsight;
mod lint;
mod names;
mod ownership;
mod predicates;
mod reading;
mod rehearsal;
mod report;
mod rules;
mod singletons;
mod source;
mod suspect;
mod unit_tests;
mod written;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use cause::indicator;
pub use conditional::Keyword;
pub use diagnostic::{Diagnostic, Severity};
pub use explain::{explain_ball, explain_stop, explain_syntax};
pub use flow::{evaluated, expressions, find_unbound, is_output};
pub use goals::{Found, Part, Role, Walk, branches, conjuncts, roles};
pub use names::variable_names;
pub use predicates::{SOURCES, TABLE};
pub use reading::without_module;
pub use rehearsal::{Passage, rehearse, take_transcript};
pub use report::{Report, Reporter};
pub use rules::{forbidden, is_refused, read_rules, report_violations};
pub use source::{Location, Source};
pub use unit_tests::TABLE as UNIT_TESTS;
pub use written::{Written, subterms};

use crate::code::SourceId;
use crate::collections::IndexMap;
use crate::machine::Machine;
use crate::syntax::tidy;
use file::File;
use reading::Load;

/// What an engine has loaded, and is loading.
#[derive(Clone, Default)]
struct Loader {
    records: IndexMap<SourceId, Record>,
    /// Each was begun by a directive of the one before it.
    open: Vec<Load>,
    /// In a rehearsal, all that has been read.
    transcript: Option<Vec<Passage>>,
}

#[derive(Clone)]
struct Record {
    source: Arc<Source>,
    file: Option<File>,
    /// The source that included this one, or else itself.
    owner: SourceId,
}

/// Opens a text, for the library's `load_opened/0` to load.
pub fn open_text(m: &mut Machine, name: &str, text: &str) {
    let id = m.program.source(name);
    open(m, id, Source::new(name, tidy(text.into())), None);
}

/// As [`open_text`], for a file.
pub fn open_path(m: &mut Machine, path: &Path) -> io::Result<()> {
    let file = File::find(path, None)?;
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
    open_file(m, file)
}

fn open_file(m: &mut Machine, file: File) -> io::Result<()> {
    let source = Source::new(&file.name, file.read(m.memory_left())?);
    let id = source_of(m, &file);
    report::send(m, Report::Loading(&file.name));
    open(m, id, source, Some(file));
    Ok(())
}

fn source_of(m: &mut Machine, file: &File) -> SourceId {
    m.program.source(&file.path.to_string_lossy())
}

fn open(m: &mut Machine, id: SourceId, source: Arc<Source>, file: Option<File>) {
    let records = &mut m.state::<Loader>().records;
    let earlier = records.extract_if(.., |_, record| record.owner == id);
    let earlier: Vec<SourceId> = earlier.map(|(part, _)| part).collect();
    ownership::forget(m, id, &earlier);
    let load = Load::new(m, id, source.clone());
    // What a source has made of the flag does not hold for the sources that it loads.
    if let Some(outermost) = m.state::<Loader>().open.first() {
        m.dialect.double_quotes = outermost.double_quotes;
    }
    let loader = m.state::<Loader>();
    loader.records.insert(
        id,
        Record {
            source,
            file,
            owner: id,
        },
    );
    loader.open.push(load);
}

/// Ends the innermost load. Says whether it was free of errors.
fn close(m: &mut Machine) -> bool {
    /// The text of a larger source is not kept for messages to quote.
    const MAX_KEPT_BYTES: usize = 1 << 20;
    let loader = m.state::<Loader>();
    let Some(load) = loader.open.pop() else {
        return true;
    };
    if let Some(record) = loader.records.get_mut(&load.id)
        && record.source.text.len() > MAX_KEPT_BYTES
    {
        record.source = Source::new(&record.source.name, "");
    }
    load.end(m)
}

/// The directive that is running, if a load is in progress.
fn running(m: &mut Machine) -> Option<Location> {
    m.state::<Loader>().open.last().map(Load::running)
}

/// Ends the loads that a query was stopped in the middle of.
pub fn abandon(m: &mut Machine) {
    while !m.state::<Loader>().open.is_empty() {
        close(m);
    }
    if m.policy.rules.is_some() {
        rules::reset(m);
    }
}
