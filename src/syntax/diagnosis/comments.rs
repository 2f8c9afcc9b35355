//! `%` written for a remainder, which turns the rest of its line into a comment.

use super::Finding;
use super::scene::{Scene, ends_with_full_stop};
use crate::syntax::lexer::{Bracket, Kind};
use crate::syntax::{Position, Span};

/// The message and the help.
pub const PERCENT_FOR_REMAINDER: [&str; 2] = [
    "`%` starts a comment, so the rest of this line is ignored",
    "for a remainder, write `mod`",
];

/// The `%` and the spaces around it, if the `rest` of a line after a term is `%` and code, not prose.
pub fn percent_for_remainder(start: Position, rest: &str) -> Option<Span> {
    let comment = rest.trim_start().strip_prefix('%')?.trim_start();
    let end = start.after(&rest.as_bytes()[..rest.len() - comment.len()]);
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let after = comment.trim_start_matches(is_word).trim();
    let has_prose = comment
        .split(|it| !is_word(it))
        .any(|word| word.starts_with(char::is_lowercase) && !matches!(word, "is" | "mod"));
    let goes_on = match comment.chars().next() {
        Some('0'..='9') => after.starts_with([',', '.', ')', ';', '=', '<', '>', '+', '*']),
        // `% Done.` is more likely a remark than a divisor.
        Some(first) if first.is_uppercase() => after == "," || after.starts_with(['=', '<', '>']),
        _ => false,
    };
    (goes_on && !has_prose).then_some(Span { start, end })
}

pub(super) fn swallowed_divisor(scene: &Scene) -> Option<Finding> {
    let follows_operand = |&index: &usize| {
        let previous = &scene.tokens[index - 1].kind;
        matches!(
            previous,
            Kind::Variable | Kind::Number(_) | Kind::Close(Bracket::Round)
        )
    };
    let comment_before = |index| scene.gap_before(index).lines().next().unwrap_or_default();
    // A comment that swallows a closing bracket may stop the parser only some lines later.
    let hides_punctuation = |&index: &usize| {
        index == scene.at
            || comment_before(index).matches(')').count()
                > comment_before(index).matches('(').count()
    };
    let mut candidates = (1..=scene.at)
        .filter(follows_operand)
        .filter(hides_punctuation);
    candidates.find_map(|index| {
        let (operand, comment) = (&scene.tokens[index - 1], comment_before(index));
        let percent = percent_for_remainder(operand.span.end, comment)?;
        let [message, help] = PERCENT_FOR_REMAINDER;
        let finding = Finding::new(operand.span, message, help).replacing(percent, " mod ");
        Some(match ends_with_full_stop(comment) {
            true => finding.resuming_at(scene.tokens[index].start()),
            false => finding,
        })
    })
}
