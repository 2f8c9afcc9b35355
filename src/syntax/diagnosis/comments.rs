//! `%` written for a remainder, which turns the rest of its line into a comment.

use super::Finding;
use super::scene::{Scene, ends_with_full_stop};
use crate::syntax::lexer::{Bracket, Kind};

/// Whether the rest of a line, after a term, is `%` and code instead of `%` and prose.
pub fn looks_like_remainder(rest: &str) -> bool {
    let Some(comment) = rest.trim_start().strip_prefix('%').map(str::trim) else {
        return false;
    };
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let after = comment.trim_start_matches(is_word).trim_start();
    let has_prose = comment
        .split(|it| !is_word(it))
        .any(|word| word.starts_with(char::is_lowercase) && !matches!(word, "is" | "mod"));
    let goes_on = match comment.chars().next() {
        Some('0'..='9') => after.starts_with([',', '.', ')', ';', '=', '<', '>', '+', '*']),
        // `% Done.` is more likely a remark than a divisor.
        Some(first) if first.is_uppercase() => after == "," || after.starts_with(['=', '<', '>']),
        _ => false,
    };
    goes_on && !has_prose
}

pub(super) fn percent_for_remainder(scene: &Scene) -> Option<Finding> {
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
    let index = candidates.find(|&index| looks_like_remainder(comment_before(index)))?;
    let (operand, comment) = (&scene.tokens[index - 1], comment_before(index));
    let length = comment.len() - comment.trim_start()[1..].trim_start().len();
    let mut percent = scene.span_from(index - 1, operand.text.len() + length);
    percent.start = operand.span.end;
    let message = "`%` starts a comment, so the rest of this line is ignored";
    let finding = Finding::new(operand.span, message, "for a remainder, write `mod`")
        .replacing(percent, " mod ");
    Some(match ends_with_full_stop(comment) {
        true => finding.resuming_at(scene.tokens[index].start()),
        false => finding,
    })
}
