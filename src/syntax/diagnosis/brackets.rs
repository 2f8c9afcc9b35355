//! Mistakes with brackets and lists.

use super::scene::{Scene, is_neck};
use super::{Finding, quote};
use crate::syntax::lexer::{Bracket, Flaw, Kind, Lexer};

fn closing(bracket: Bracket) -> char {
    match bracket {
        Bracket::Round => ')',
        Bracket::Square => ']',
        Bracket::Curly => '}',
    }
}

/// The brackets are closed after all, beyond a full stop that has cut the clause in two.
pub(super) fn full_stop_inside(scene: &Scene) -> Option<Finding> {
    let stop = scene.culprit();
    let mut depth = scene.open_brackets(scene.at).len();
    if stop.kind != Kind::FullStop || depth == 0 {
        return None;
    }
    let mut lexer = Lexer::new(scene.text, stop.end(), scene.lexis);
    let mut token = lexer.token();
    if token.span.start.column <= scene.tokens[0].span.start.column
        && !matches!(token.kind, Kind::Close(_))
    {
        return None;
    }
    while token.kind != Kind::FullStop {
        match token.kind {
            Kind::Open(_) => depth += 1,
            Kind::Close(_) => depth = depth.checked_sub(1)?,
            Kind::EndOfText | Kind::Flawed(_) => return None,
            _ => {}
        }
        token = lexer.token();
    }
    let finding = Finding::new(
        stop.span,
        "this full stop ends the clause inside brackets",
        "replace it with a comma, or remove it",
    );
    (depth == 0).then(|| finding.resuming_at(token.end()))
}

/// A bracket without its partner, if that can be what stopped the parser.
pub(super) fn unbalanced(scene: &Scene) -> Option<Finding> {
    let open = scene.open_brackets(scene.at);
    let culprit = scene.culprit();
    let Some(&innermost) = open.last() else {
        return matches!(culprit.kind, Kind::Close(_)).then(|| {
            let message = format!(
                "this `{}` is unmatched: no bracket is open here",
                culprit.text
            );
            Finding::new(
                culprit.span,
                message,
                "remove it, or add the opening bracket that is missing",
            )
        });
    };
    let opening = &scene.tokens[innermost];
    let Kind::Open(bracket) = opening.kind else {
        return None;
    };
    let wanted = closing(bracket);
    let last = scene.tokens.len() - 1;
    let is_cut_short = scene.tokens[last].kind == Kind::Flawed(Flaw::UnclosedQuote);
    let is_one_short = !is_cut_short && !scene.open_brackets(last).is_empty();
    let place = match culprit.kind {
        Kind::Close(found) if found == bracket => return None,
        Kind::Close(_) if !is_one_short => {
            let start = opening.span.start;
            let message = format!(
                "this `{}` does not match the `{}` at line {}, column {}",
                culprit.text, opening.text, start.line, start.column
            );
            return Some(Finding::new(
                culprit.span,
                message,
                format!("close that bracket with `{wanted}`"),
            ));
        }
        Kind::Close(_) => format!("before the {}", quote(culprit.text)),
        _ if !is_one_short => return None,
        _ if is_neck(culprit) && scene.at < last => format!("before {}", quote(culprit.text)),
        _ if scene.at < last && scene.roles(culprit).is_none() => return None,
        _ => match line_that_should_close(scene, innermost) {
            Some(line) => format!("where it should end, probably on line {line}"),
            None => "where it should end".into(),
        },
    };
    let message = format!("this `{}` is never closed", opening.text);
    Some(Finding::new(
        opening.span,
        message,
        format!("add the missing `{wanted}` {place}"),
    ))
}

/// The last line before the indentation goes back to the left of an opening bracket.
fn line_that_should_close(scene: &Scene, opening: usize) -> Option<u32> {
    let column = scene.tokens[opening].span.start.column;
    let is_outside = |&index: &usize| {
        scene.starts_line(index) && scene.tokens[index].span.start.column <= column
    };
    // After a bracket that ends its line, the indentation is a matter of taste.
    let after = (opening + 1..scene.tokens.len())
        .find(is_outside)
        .filter(|&index| index > opening + 1)?;
    Some(scene.tokens[after - 1].span.end.line)
}

pub(super) fn malformed_list(scene: &Scene) -> Option<Finding> {
    let opening = *scene.open_brackets(scene.at).last()?;
    if scene.tokens[opening].kind != Kind::Open(Bracket::Square) {
        return None;
    }
    let (previous, culprit) = (scene.previous()?, scene.culprit());
    let (span, message) = match (&previous.kind, &culprit.kind) {
        (Kind::Open(_) | Kind::Comma, Kind::Bar) => {
            (culprit.span, "an element is missing before `|`")
        }
        (Kind::Bar, Kind::Close(_) | Kind::Comma) => {
            (previous.span, "the list's tail is missing after `|`")
        }
        (Kind::Open(_) | Kind::Comma, _) => return None,
        (_, Kind::Bar | Kind::Comma) if scene.roles(previous).is_none() => (
            culprit.span,
            "only one term, the rest of the list, can follow `|`",
        ),
        _ => return None,
    };
    Some(Finding::new(
        span,
        message,
        "put the elements first and the rest of the list last: `[First, Second|Rest]`",
    ))
}
