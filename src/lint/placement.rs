//! Diagnostics for a clause that is in the wrong place, or is for the wrong predicate.

use super::singletons::is_singleton;
use crate::analysis::{Written, signature};
use crate::atom::{Atom, Functor};
use crate::catalogue::Control;
use crate::code::Comparison;
use crate::diagnostic::{Diagnostic, Location, indicator};
use crate::explain::advice::is_near;
use crate::machine::Machine;
use crate::syntax::{ReadTerm, Span};
use crate::term::Cell;

/// How a clause was laid out.
#[derive(Clone, Copy)]
pub struct Layout {
    pub span: Span,
    pub is_rule: bool,
}

impl Layout {
    /// A clause that starts past this column is assumed to be generated, and its long line is not
    /// examined.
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

/// Warns of a fact that [continues](Layout::continues) a rule, and so was probably meant as one of its
/// goals. A fact that looks like the rule's helper is accepted.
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
        let text = source.bookmark(start).zip(source.bookmark(end));
        let text = text.map_or("", |(start, end)| &source.text[start.offset..end.offset]);
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|it| it == word)
    };
    let shares_a_variable = || {
        let singletons = read.variables.iter().filter(|it| is_singleton(it));
        singletons.take(4).any(|it| mentions(&it.name))
    };
    (rule.is_rule && (shares_a_variable() || is_in_line() && !mentions(name))).then(|| {
        let message =
            "this looks like a goal, but the full stop before it makes it a fact of its own";
        fact.clone()
            .warning("stray_goal", message)
            .with_help(rejoin(rule))
    })
}

fn rejoin(previous: Layout) -> String {
    let line = previous.span.end.line;
    let mark = if previous.is_rule { "a comma" } else { "`:-`" };
    format!("if it belongs to the clause before, change the full stop on line {line} to {mark}")
}

/// The error for a clause of an ISO predicate. `continued` is the clause that it seems to
/// [continue](Layout::continues).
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
    clause
        .error("permission_error", message)
        .with_help(continued.map_or(help.into(), rejoin))
}

/// `head : - body`, which reads as a term that names a module.
pub fn split_neck(m: &Machine, written: Written) -> Option<Diagnostic> {
    const QUALIFIED: Atom = Atom::known(":");
    let mut first = written.read.term;
    // The operators of the first goal bind more loosely than the colon does.
    let [head, rest] = loop {
        match m.heap.unpack_places(first, QUALIFIED) {
            Some(sides) => break sides,
            None if m.heap.functor(first).is_some_and(is_goal_operator) => {
                first = m.heap.places(first).next()?
            }
            None => return None,
        }
    };
    m.heap.unpack::<1>(rest, Atom::MINUS)?;
    let (head, rest) = (written.locate(head), written.locate(rest).span.start);
    let gap = head.at(Span {
        start: head.span.end,
        end: rest.after(b"-"),
    });
    let error = gap.error("syntax_error", "there is a space inside `:-`");
    Some(error.with_help("write the two characters together".to_owned()))
}

/// `dynamic(seen/1).` and the like, which without their `:-` are only facts. A program may have its
/// own predicate of such a name, so the argument must look like the directive's too.
pub fn missing_neck(m: &Machine, clause: Cell, place: &Location) -> Option<Diagnostic> {
    let (name, _) = signature(m, clause)?;
    let mut argument = *m.heap.arguments(clause).first()?;
    let is_directive = match (name, m.heap.arguments(clause).len()) {
        ("dynamic" | "discontiguous" | "multifile" | "table", 1) => {
            if matches!(signature(m, argument), Some((",", 2)))
                || m.heap.split_list(argument).is_some()
            {
                argument = m.heap.arguments(argument)[0];
            }
            matches!(signature(m, argument), Some(("/" | "//", 2)))
        }
        ("use_module" | "ensure_loaded", 1 | 2) => signature(m, argument) == Some(("library", 1)),
        ("initialization", 1 | 2) => signature(m, argument) == Some(("main", 0)),
        _ => false,
    };
    is_directive.then(|| {
        let message = format!("this is a fact about `{name}`, so it declares nothing");
        let warning = place.clone().warning("missing_neck", message);
        warning.with_help("a directive begins with `:-`".to_owned())
    })
}

fn is_goal_operator(functor: Functor) -> bool {
    const IS: Atom = Atom::known("is");
    Control::of(functor).is_some()
        || Comparison::of_numbers(functor).is_some()
        || functor.arity() == 2 && matches!(functor.name, IS | Atom::EQUAL)
}

/// Warns of a clause that is apart from its predicate's others. `earlier` is the first of those, and
/// `between` is the predicate of the preceding clause.
pub fn separated(
    m: &Machine,
    predicate: Functor,
    between: Option<Functor>,
    clause: Location,
    earlier: Location,
) -> Diagnostic {
    let name = indicator(m, predicate);
    let message = format!("the clauses of `{name}` are not together");
    let mut help =
        format!("move this clause next to the others, or declare `:- discontiguous({name}).`");
    if let Some(other) = between.filter(|&other| is_near(m, predicate, other)) {
        help = format!(
            "the clause before is for `{}`; was that meant to be `{name}`?\nif not, {help}",
            indicator(m, other)
        );
    }
    let note = earlier.note("separated_clauses", "the first is here");
    clause
        .warning("separated_clauses", message)
        .with_help(help)
        .with_note(note)
}
