//! What is said of a clause that is in the wrong place, or is for the wrong predicate.

use super::cause::indicator;
use super::singletons::is_singleton;
use super::{Diagnostic, Location, Severity};
use crate::atom::Functor;
use crate::machine::Machine;
use crate::syntax::{ReadTerm, Span};

/// How a clause was laid out.
#[derive(Clone, Copy)]
pub struct Layout {
    pub span: Span,
    pub is_rule: bool,
}

impl Layout {
    /// Nobody lays out a program by hand past here, and looking at such a line takes time.
    const MAX_COLUMN: u32 = 200;

    /// Whether this has no body, and stands where the next goal of `previous` would.
    pub fn continues(self, previous: Self) -> bool {
        let (start, before) = (self.span.start, previous.span);
        !self.is_rule
            && start.column > before.start.column
            && start.column < Self::MAX_COLUMN
            && start.line - before.end.line <= 3
    }
}

/// For a fact that [continues](Layout::continues) a rule, unless it looks like that rule's helper.
pub fn stray_goal(
    name: &str,
    read: &ReadTerm,
    fact: &Location,
    rule: Layout,
) -> Option<Diagnostic> {
    let (source, Span { start, end }) = (&fact.source, rule.span);
    let is_in_line = || {
        let indentation = source
            .line(end.line)
            .map_or(0, |line| line.len() - line.trim_start().len());
        start.line < end.line
            && end.line + 1 == fact.span.start.line
            && indentation + 1 == fact.span.start.column as usize
    };
    let mentions = |word: &str| {
        let before_fact = |(number, line): (u32, &'_ str)| {
            let length = if number == end.line {
                end.column as usize - 1
            } else {
                usize::MAX
            };
            line.chars().take(length).collect::<String>()
        };
        let lines =
            (start.line..=end.line).filter_map(|number| Some((number, source.line(number)?)));
        lines.map(before_fact).any(|line| {
            line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|it| it == word)
        })
    };
    let shares_a_variable = || {
        read.variables
            .iter()
            .filter(|it| is_singleton(it))
            .take(4)
            .any(|it| mentions(&it.name))
    };
    (rule.is_rule && (shares_a_variable() || is_in_line() && !mentions(name))).then(|| {
        let message =
            "this looks like a goal, but the full stop before it makes it a fact of its own";
        Diagnostic::new(Severity::Warning, "stray_goal", fact.clone(), message)
            .with_help(rejoin(rule))
    })
}

fn rejoin(previous: Layout) -> String {
    let (line, mark) = (
        previous.span.end.line,
        if previous.is_rule { "a comma" } else { "`:-`" },
    );
    format!("if it belongs to the clause before, change the full stop on line {line} to {mark}")
}

/// For a clause of an ISO predicate, which perhaps [continues](Layout::continues) another.
pub fn redefined(
    m: &Machine,
    builtin: Functor,
    clause: Location,
    is_rule: bool,
    continued: Option<Layout>,
) -> Diagnostic {
    let (text, name) = (m.text(builtin.name), indicator(m, builtin));
    let (message, help) = match text {
        "," if is_rule => (
            "a rule can have only one head".into(),
            "write a rule for each head, or end the fact before this one with a full stop",
        ),
        "," => (
            "these goals are joined by a comma, but belong to no rule".into(),
            "end each fact with a full stop; a rule is written `head :- goal, goal.`",
        ),
        "->" | ";" => (
            format!("`{text}` belongs in the body of a rule"),
            "a rule is written `conclusion :- conditions.`",
        ),
        "=" | "is" => (
            format!("`{text}` is a builtin goal, not a definition"),
            "state a value as a fact, such as `limit(10).`; for a function, write a predicate with one more argument for the result",
        ),
        _ => (
            format!("`{name}` is a builtin predicate, and cannot be redefined"),
            if is_rule {
                "give yours another name"
            } else {
                "give yours another name; or, to run this as a goal, put `:-` before it"
            },
        ),
    };
    Diagnostic::new(Severity::Error, "permission_error", clause, message)
        .with_help(continued.map_or(help.into(), rejoin))
}

/// `predicate` is an indicator, and `earlier` its first clause.
pub fn separated(predicate: &str, clause: Location, earlier: Location) -> Diagnostic {
    let message = format!("the clauses of `{predicate}` are not together");
    let help =
        format!("move this clause next to the others, or declare `:- discontiguous({predicate}).`");
    let note = Diagnostic::new(
        Severity::Note,
        "separated_clauses",
        earlier,
        "the first is here",
    );
    Diagnostic::new(Severity::Warning, "separated_clauses", clause, message)
        .with_help(help)
        .with_note(note)
}
