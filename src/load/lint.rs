//! Warnings that need only the clause in hand.

use super::{Diagnostic, Location, Severity};
use crate::syntax::NamedVariable;

/// A warning for each variable that appears once, and whose name does not say that this is meant.
pub fn singletons(variables: &[NamedVariable], clause: &Location) -> Vec<Diagnostic> {
    let is_alone =
        |variable: &&NamedVariable| variable.occurrences == 1 && !variable.name.starts_with('_');
    let warn = |NamedVariable { name, span, .. }: &NamedVariable| {
        let message = format!("singleton variable `{name}`: it appears only once in this clause");
        Diagnostic::new(
            Severity::Warning,
            "singleton_variable",
            clause.at(*span),
            message,
        )
        .with_help(format!(
            "check its spelling; if its value does not matter, write `_{name}`"
        ))
    };
    variables.iter().filter(is_alone).map(warn).collect()
}

/// `predicate` is an indicator, and `earlier` its first clause.
pub fn separated(predicate: &str, clause: Location, earlier: Location) -> Diagnostic {
    let message = format!("the clauses of `{predicate}` are not together");
    Diagnostic::new(Severity::Warning, "separated_clauses", clause, message)
        .with_help(format!(
            "move this clause next to the others, or declare `:- discontiguous({predicate}).`"
        ))
        .with_note(Diagnostic::new(
            Severity::Note,
            "separated_clauses",
            earlier,
            "the first is here",
        ))
}
