//! The builtins that `directives.pl` and `load.pl` are made of.

use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use super::file::File;
use super::state::{Load, Loader, Record};
use super::{context, expansion, modules, sources};
use crate::atom::Atom;
use crate::code::SourceId;
use crate::diagnostic::{
    Loaded, Report, Source, diagnose, loaded_source, running_directive, send, shown,
};
use crate::error::{Culprit, Result, Stop, Throw};
use crate::explain::explain_ball;
use crate::machine::Access::{Outside, Pure};
use crate::machine::{Builtin, Det, Machine, Next, Transfer};
use crate::program::Space;
use crate::rules;
use crate::stream::StreamId;
use crate::syntax::{clause_length, read_query};
use crate::term::Cell;

pub const SOURCES: &[&str] = &[
    include_str!("directives.pl"),
    include_str!("load.pl"),
    include_str!("imports.pl"),
    include_str!("expansion.pl"),
    include_str!("context.pl"),
    include_str!("plunit.pl"),
    include_str!("grading.pl"),
];

// Whatever may report is a `Transfer`, because the host's hook may run.
pub const TABLE: &[Builtin] = &[
    Builtin::internal("include_source", Outside, &Det(include_source)),
    Builtin::internal("open_source", Outside, &Transfer(open_source)),
    Builtin::internal("loaded_module", Outside, &Det(loaded_module)),
    Builtin::internal("source_exists", Outside, &Det(source_exists)),
    Builtin::internal("open_user", Outside, &Transfer(open_user)),
    Builtin::internal(
        "open_changed_source",
        Outside,
        &Transfer(open_changed_source),
    ),
    Builtin::internal("next_loader_goal", Pure, &Transfer(next_loader_goal)),
    Builtin::internal("begin_directive", Pure, &Det(begin_directive)),
    Builtin::internal("directive_failed", Pure, &Transfer(directive_failed)),
    Builtin::internal("directive_threw", Pure, &Transfer(directive_threw)),
    Builtin::internal("enter_module", Pure, &Det(modules::enter_module)),
    Builtin::internal("set_base_module", Pure, &Det(modules::set_base_module)),
    Builtin::internal("finish_module", Pure, &Transfer(modules::finish_module)),
    Builtin::internal(
        "import_predicate",
        Pure,
        &Transfer(modules::import_predicate),
    ),
    Builtin::internal("module_file", Pure, &Det(modules::module_file)),
    Builtin::internal("expansion_hooks", Pure, &Det(expansion::expansion_hooks)),
    Builtin::internal("keep_term", Pure, &Det(expansion::keep_term)),
    Builtin::internal("add_generated", Pure, &Det(expansion::add_generated)),
    Builtin::internal("load_position", Pure, &Det(context::load_position)),
    Builtin::internal("loaded_files", Pure, &Det(context::loaded_files)),
    Builtin::internal("predicate_source", Pure, &Det(context::predicate_source)),
    Builtin::internal("take_branch", Pure, &Det(take_branch)),
    Builtin::internal("close_source", Pure, &Transfer(close_source)),
];

fn innermost(m: &mut Machine) -> Result<&mut Load> {
    let load = m.state::<Loader>().open.last_mut();
    load.ok_or_else(|| {
        Throw::permission_error("call", "directive", Culprit::Text("include".into()))
    })
}

/// Looks beside the file that is being read, then in the working directory.
fn find(m: &mut Machine, name: Cell) -> Result<File> {
    let name = m.expect_text(name)?;
    let loader = m.state::<Loader>();
    let reading = loader
        .open
        .last()
        .and_then(|load| load.sources().next_back());
    let beside = reading.and_then(|id| loader.records.get(&id)?.file.as_ref());
    let file = File::find(Path::new(&name), beside);
    file.map_err(|error| cannot_read(name, &error))
}

fn is_being_read(m: &mut Machine, file: &File) -> bool {
    let loader = m.state::<Loader>();
    let sources = loader.open.iter().flat_map(Load::sources);
    let mut files = sources.filter_map(|id| loader.records.get(&id)?.file.as_ref());
    files.any(|open| open.path == file.path)
}

fn cannot_read(mut name: String, error: &io::Error) -> Throw {
    match error.kind() {
        ErrorKind::NotFound => {
            if Path::new(&name).extension().is_none() {
                name += ".pl";
            }
            Throw::existence_error("source_sink", Culprit::Text(name))
        }
        ErrorKind::PermissionDenied | ErrorKind::IsADirectory => {
            Throw::permission_error("open", "source_sink", Culprit::Text(name))
        }
        _ if let Some(stop) = Stop::inside(error) => stop.into(),
        ErrorKind::OutOfMemory => Throw::out_of_memory(),
        _ => Throw::system_error(format!("cannot read {name}: {error}")),
    }
}

fn loads_itself(file: File) -> Throw {
    Throw::system_error(format!("{} loads itself", file.name))
}

/// `include_source(+File)`. ISO 7.4.2.7.
fn include_source(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    let owner = innermost(m)?.id;
    let file = find(m, name)?;
    if is_being_read(m, &file) {
        return Err(loads_itself(file));
    }
    let text = file.read(m);
    let text = text.map_err(|error| cannot_read(file.name.clone(), &error))?;
    let source = Source::new(&file.name, text);
    let id = m
        .program
        .source(&format!("{} in {}", file.path.display(), owner.0));
    innermost(m)?.include(id, source.clone());
    m.state::<Loaded>().sources.insert(id, source);
    let importer = m.source_module();
    m.state::<Loader>().records.insert(
        id,
        Record {
            file: Some(file),
            owner,
            importer,
            module: None,
        },
    );
    Ok(true)
}

/// `open_source(+File, +When, +Module)`: `When` is `true`, `changed` or `not_loaded`. Fails if the file
/// is not to be loaded.
fn open_source(m: &mut Machine, [name, when, module]: [Cell; 3]) -> Result<Next> {
    let file = find(m, name)?;
    let (id, importer) = (sources::source_of(m, &file), m.expect_module(module)?);
    let earlier = m.state::<Loader>().records.get(&id).cloned();
    let is_wanted = match (earlier, m.text(m.expect_atom(when)?)) {
        (None, _) | (_, "true") => true,
        (Some(earlier), "changed") => earlier.file.is_some_and(|file| file.has_changed()),
        (Some(_), _) => false,
    };
    if !is_wanted {
        return Ok(Next::Backtrack);
    }
    open_file(m, file, importer)
}

/// `loaded_module(+File, +Importer, -Module)`: the one that the loaded file declares. Fails if it has no
/// header, unless its predicates are private to a module that `Importer` does not inherit from.
fn loaded_module(m: &mut Machine, [name, importer, module]: [Cell; 3]) -> Result<bool> {
    let file = find(m, name)?;
    let (id, importer) = (sources::source_of(m, &file), m.expect_module(importer)?);
    let Some(record) = m.state::<Loader>().records.get(&id).cloned() else {
        return Ok(false);
    };
    let is_in_sight = m
        .program
        .modules
        .ancestry(importer)
        .any(|it| it == record.importer);
    match record.module {
        Some(space) => m.unify(module, space.module().into()),
        None if is_in_sight || !m.is_swi() => Ok(false),
        None => Err(Throw::permission_error("load", "second_module", name)),
    }
}

/// `source_exists(+File)`.
fn source_exists(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    m.expect_text(name)?;
    Ok(find(m, name).is_ok())
}

fn open_file(m: &mut Machine, file: File, importer: Space) -> Result<Next> {
    if is_being_read(m, &file) {
        return Err(loads_itself(file));
    }
    let name = file.name.clone();
    sources::open_file(m, file, importer).map_err(|error| cannot_read(name, &error))?;
    Ok(Next::Return)
}

/// `open_changed_source`: fails if no file has changed since it was loaded.
fn open_changed_source(m: &mut Machine, []: [Cell; 0]) -> Result<Next> {
    let Loader { records, open, .. } = m.state::<Loader>();
    let has_changed = |record: &&Record| record.file.as_ref().is_some_and(File::has_changed);
    let owner_now = |record: &Record| {
        let owner = records.get(&record.owner)?;
        Some((owner.file.as_ref()?.again()?, owner.importer))
    };
    match records.values().filter(has_changed).find_map(owner_now) {
        Some((file, importer)) if open.is_empty() => open_file(m, file, importer),
        _ => Ok(Next::Backtrack),
    }
}

/// `open_user`: takes clauses from standard input, up to its end or `end_of_file.`
fn open_user(m: &mut Machine, []: [Cell; 0]) -> Result<Next> {
    send(m, Report::Loading("user"));
    let mut text = String::new();
    loop {
        let room = m.memory_left().saturating_sub(text.len());
        let (clause, _) = m
            .streams
            .reading(StreamId::INPUT)
            .clause_text(&m.dialect, room)?;
        let top = m.heap.top();
        let read = read_query(&clause, &mut m.heap, &mut m.atoms, &m.dialect);
        let is_end = read.is_ok_and(|read| m.heap.atom(read.term) == Some(Atom::END_OF_FILE));
        m.heap.cells.truncate(top);
        text += &clause;
        if is_end || clause_length(&clause, &m.dialect).is_none() {
            // The line break, or else the end, which a terminal must get past to be read again.
            m.streams.reading(StreamId::INPUT).get_char()?;
            break;
        }
        m.poll()?;
    }
    // Each `[user]` is a new source, or it would wipe out what the earlier ones defined.
    let sitting = m.state::<Loader>().records.len();
    let id = m.program.source(&format!("user {sitting}"));
    sources::open(
        m,
        id,
        Source::new("user", text.trim_start_matches('\n')),
        None,
        Space::User,
    );
    Ok(Next::Return)
}

/// `next_loader_goal(-Kind, -Goal, -Number)`: fails at the end of the source.
fn next_loader_goal(m: &mut Machine, [kind, goal, number]: [Cell; 3]) -> Result<Next> {
    report_violations(m);
    let Some(mut load) = m.state::<Loader>().open.pop() else {
        return Ok(Next::Backtrack);
    };
    // The load must be back in its place, to be closed, even if the host's hook panics.
    let (next, id) = (catch_unwind(AssertUnwindSafe(|| load.advance(m))), load.id);
    m.state::<Loader>().open.push(load);
    let Some(next) = next.unwrap_or_else(|panic| resume_unwind(panic))? else {
        report_end(m, id);
        return Ok(Next::Backtrack);
    };
    let unified = m.unify_atom(kind, next.kind)? && m.unify(goal, next.goal)?;
    Ok((unified && m.unify_count(number, next.number)?).into())
}

/// Those of the directive that has just run.
fn report_violations(m: &mut Machine) {
    if !m.violations.is_empty()
        && let Some(directive) = running_directive(m)
    {
        rules::report_violations(m, &directive);
    }
}

fn report_end(m: &mut Machine, id: SourceId) {
    let is_file = m
        .state::<Loader>()
        .records
        .get(&id)
        .is_some_and(|record| record.file.is_some());
    if let Some(source) = loaded_source(m, id)
        && (is_file || source.name == "user")
    {
        send(m, Report::Loaded(&source.name));
    }
}

fn begin_directive(m: &mut Machine, [number]: [Cell; 1]) -> Result<bool> {
    let number = m.expect_natural(number)?;
    let load = innermost(m)?;
    let place = load.goals.get(number).cloned().unwrap_or_default();
    m.directive_source = load.texts.last().map_or(load.id, |text| text.id);
    if let Some(running) = m.state::<Loaded>().directives.last_mut() {
        *running = place;
    }
    Ok(true)
}

fn directive_failed(m: &mut Machine, [goal]: [Cell; 1]) -> Result<Next> {
    let goal = m.strip_module(goal).term;
    let message = format!("the directive `{}` failed", shown(m, goal));
    let place = running_directive(m).unwrap_or_default();
    diagnose(m, place.warning("failed_directive", message));
    Ok(Next::Return)
}

fn directive_threw(m: &mut Machine, [ball]: [Cell; 1]) -> Result<Next> {
    let place = running_directive(m).unwrap_or_default();
    if !m.is_violation(ball) {
        let error = explain_ball(m, ball, &place);
        diagnose(m, error);
    }
    report_violations(m);
    Ok(Next::Return)
}

fn take_branch(m: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    innermost(m)?.conditionals.take_branch();
    Ok(true)
}

/// `close_source`: fails if there were errors, unless an outer load will answer for them.
fn close_source(m: &mut Machine, []: [Cell; 0]) -> Result<Next> {
    report_violations(m);
    Ok((sources::close(m) || !m.state::<Loader>().open.is_empty()).into())
}
