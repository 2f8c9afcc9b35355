//! Drawing a [`Diagnostic`] for a person: the cause, the place, the quoted line and the fix.

use std::io;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use hornlet::{Diagnostic, Severity};

use crate::screen;

/// A longer line is not quoted.
const MAX_QUOTED_BYTES: usize = 10_000;

/// Whether to quote an exception's term, which the top level has already printed.
#[derive(Clone, Copy, PartialEq)]
pub enum Ball {
    Shown,
    Omitted,
}

pub fn diagnostic(diagnostic: &Diagnostic, ball: Ball) -> String {
    render(&groups(diagnostic, ball))
}

/// For a file, so never in colour.
pub fn plain_diagnostic(diagnostic: &Diagnostic) -> String {
    Renderer::plain().render(&groups(diagnostic, Ball::Shown)) + "\n"
}

fn groups(diagnostic: &Diagnostic, ball: Ball) -> Vec<Group<'_>> {
    let title = level(diagnostic.severity()).primary_title(diagnostic.message());
    let mut main = title.id(diagnostic.kind()).element(place(diagnostic));
    if let Some(ball) = diagnostic.ball().filter(|_| ball == Ball::Shown) {
        main = main.element(Level::NOTE.message(format!("the exception is {ball}")));
    }
    if let Some(help) = diagnostic.help() {
        main = main.element(Level::HELP.message(help));
    }
    let notes = diagnostic.notes().iter().map(|note| {
        let title = level(note.severity()).secondary_title(note.message());
        title.element(place(note))
    });
    [main].into_iter().chain(notes).collect()
}

/// A message that has no place in a program.
pub fn message(severity: Severity, text: &str) -> String {
    render(&[Group::with_title(level(severity).primary_title(text))])
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    }
}

fn place(diagnostic: &Diagnostic) -> Element<'_> {
    let (name, line, column) = (
        diagnostic.source_name(),
        diagnostic.line(),
        diagnostic.column(),
    );
    let Some(text) = diagnostic
        .source_line()
        .filter(|text| text.len() <= MAX_QUOTED_BYTES)
    else {
        return Origin::path(name).line(line).char_column(column).into();
    };
    let offset = |column: usize| {
        let character = text.char_indices().nth(column.saturating_sub(1));
        character.map_or(text.len(), |(offset, _)| offset)
    };
    let end = match diagnostic.end() {
        (end_line, end_column) if end_line == line => offset(end_column),
        _ => text.len(),
    };
    let label = diagnostic
        .predicate()
        .map(|predicate| format!("in {predicate}"));
    let mark = AnnotationKind::Primary
        .span(offset(column)..end)
        .label(label);
    Snippet::source(text)
        .path(name)
        .line_start(line)
        .annotation(mark)
        .into()
}

fn render(groups: &[Group]) -> String {
    let renderer = if screen::takes_colour(&io::stderr()) {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(groups) + "\n"
}
