//! Mistakes with full stops, commas and spaces.

use super::scene::{Scene, ends_with_full_stop, is_neck};
use super::{Finding, quote};
use crate::syntax::Span;
use crate::syntax::characters::{is_alphanumeric, is_symbol, uncapitalised};
use crate::syntax::lexer::{Bracket, Kind};
use crate::syntax::parser::Reason;

/// A dot that is not a full stop, or a full stop that was meant as something else.
pub(super) fn misplaced_dot(scene: &Scene) -> Option<Finding> {
    let culprit = scene.culprit();
    let (index, next) = (scene.at, scene.tokens.get(scene.at + 1));
    let is_dot = |&index: &usize| {
        scene.tokens[index].text == "." && scene.tokens[index].kind != Kind::FullStop
    };
    if let Some(dot) = scene.suspects().find(is_dot) {
        let (span, after) = (scene.tokens[dot].span, scene.tokens.get(dot + 1)?);
        let is_outside = scene.open_brackets(dot).is_empty();
        return Some(if dot < index && matches!(after.kind, Kind::Number(_)) {
            Finding::new(
                span,
                "a float needs a digit before its point",
                format!("write {}", quote(&format!("0.{}", after.text))),
            )
        } else if is_outside && dot == index && dot > 0 && matches!(after.kind, Kind::Name(_)) {
            Finding::new(
                span,
                "this full stop has no space after it",
                "add a space or a line break; a name that contains a dot needs single quotes",
            )
            .resuming_at(after.start())
        } else {
            Finding::new(
                span,
                "a dot cannot come here",
                "write a comma to separate terms; a name that contains a dot, such as 'file.pl', needs single quotes",
            )
        });
    }
    // The dot has joined the symbols before it, so the clause has run on into the next.
    let runs_on = |&index: &usize| {
        let token = &scene.tokens[index];
        let ends_line = scene
            .tokens
            .get(index + 1)
            .is_none_or(|it| it.kind == Kind::EndOfText || scene.starts_line(index + 1));
        token.text.starts_with(is_symbol)
            && token.text.len() > 1
            && token.text.ends_with('.')
            && ends_line
            && scene.is_plain_name(token)
    };
    if let Some(token) = scene
        .suspects()
        .find(runs_on)
        .map(|index| &scene.tokens[index])
    {
        let symbols = token.text.trim_end_matches('.');
        let help = match symbols {
            "" => "end the clause with a single full stop".into(),
            ":-" => "add the body, or write a fact with no `:-`".into(),
            _ => format!("put a space before the full stop, or write `({symbols}).`"),
        };
        let message = format!(
            "{} is read as one symbol, so it does not end the clause",
            quote(token.text)
        );
        return Some(Finding::new(token.span, message, help).resuming_at(token.end()));
    }
    if culprit.text == "?"
        && next.is_none_or(|next| next.kind == Kind::EndOfText || scene.starts_line(index + 1))
    {
        return Some(
            Finding::new(
                culprit.span,
                "a clause or a query ends with a full stop",
                "replace `?` with `.`",
            )
            .resuming_at(culprit.end()),
        );
    }
    (culprit.kind == Kind::FullStop && index == 0)
        .then(|| Finding::new(culprit.span, "this full stop ends no clause", "remove it"))
}

/// A second `:-`, because the clause before it ends in a comma or a semicolon.
pub(super) fn comma_for_full_stop(scene: &Scene) -> Option<Finding> {
    if !is_neck(scene.culprit()) || !scene.open_brackets(scene.at).is_empty() {
        return None;
    }
    let head = (0..=scene.at)
        .rev()
        .find(|&index| scene.starts_line(index))
        .filter(|&index| scene.is_at_margin(index))?;
    let ending = &scene.tokens[head - 1];
    let is_same_rule = scene.tokens[head..scene.at].iter().any(is_neck);
    let name = match ending.text {
        "," if !is_same_rule => "comma",
        ";" if !is_same_rule => "semicolon",
        _ => return None,
    };
    let message = format!("this clause ends with a {name}, so it runs into the next");
    Some(
        Finding::new(
            ending.span,
            message,
            format!("replace the {name} with a full stop"),
        )
        .resuming_at(scene.tokens[head].start()),
    )
}

/// `(` after something that cannot take arguments, or `()`.
pub(super) fn arguments_without_name(scene: &Scene) -> Option<Finding> {
    let (previous, culprit) = (scene.previous()?, scene.culprit());
    if previous.text == "(" && culprit.text == ")" && scene.is_joined(scene.at - 1) {
        let name = scene.tokens[scene.at - 2].text;
        let help = format!(
            "with no arguments there are no brackets: write just {}",
            quote(name)
        );
        return Some(Finding::new(
            previous.span.through(culprit.span),
            "these brackets are empty",
            help,
        ));
    }
    if scene.reason != Reason::Unexpected || scene.starts_line(scene.at) {
        return None;
    }
    let name = previous.text;
    let is_named = previous.kind == Kind::Variable || scene.is_plain_name(previous);
    match culprit.kind {
        Kind::Open(Bracket::Round) if previous.kind == Kind::Variable => {
            let lower = uncapitalised(name.trim_start_matches('_'));
            let help = if scene.tokens[..scene.at - 1]
                .iter()
                .any(|token| token.text == name)
                && scene.is_in_body(scene.at)
            {
                format!(
                    "to call the predicate that it holds, write `call({name}, ...)`; to multiply, write `*`"
                )
            } else {
                format!("a predicate's name starts with a lower-case letter: write `{lower}(...)`")
            };
            let message = format!(
                "{} is a variable, as it starts with a capital letter or `_`, so it cannot take arguments",
                quote(name)
            );
            Some(Finding::new(previous.span, message, help))
        }
        Kind::Open(Bracket::Round) if is_named && name != "if" && name != "!" => {
            Some(Finding::new(
                Span {
                    start: previous.span.end,
                    end: culprit.span.start,
                },
                format!("there is a space between {} and its `(`", quote(name)),
                format!("remove the space: `{name}(...)`"),
            ))
        }
        Kind::Open(Bracket::Square) if is_named && scene.is_joined(scene.at) => Some(Finding::new(
            culprit.span,
            format!("`[` cannot follow {} directly", quote(name)),
            "arguments go in round brackets, as in `p([a, b])`; to index a list, use `nth0/3`",
        )),
        _ => None,
    }
}

pub(super) fn missing_full_stop(scene: &Scene) -> Option<Finding> {
    let (previous, culprit) = (scene.previous()?, scene.culprit());
    if scene.reason != Reason::Unexpected && !scene.is_at_margin(scene.at)
        || !scene.open_brackets(scene.at).is_empty()
    {
        return None;
    }
    let rest = &scene.tokens[scene.at..];
    let is_last = rest.len() == 1 && culprit.kind != Kind::FullStop;
    let is_head = scene.is_plain_name(culprit);
    let starts_rule = is_head
        && rest.iter().any(is_neck)
        && (scene.starts_line(scene.at) || previous.text == ")");
    let repeats_fact = is_head
        && culprit.text == scene.tokens[0].text
        && !scene.is_in_body(scene.at)
        && !scene.starts_line(scene.at);
    if scene.roles(previous).is_some() || !(is_last || starts_rule || repeats_fact) {
        return None;
    }
    let comment = scene
        .gap_before(scene.at)
        .lines()
        .next()
        .unwrap_or_default()
        .trim();
    let help = if comment.starts_with('%') && ends_with_full_stop(comment) {
        "add `.` before the comment; `%` always starts one, so for a remainder write `mod`".into()
    } else {
        format!("add `.` after {}", quote(previous.text))
    };
    Some(
        Finding::new(
            previous.span,
            "the full stop is missing at the end of this clause",
            help,
        )
        .adding(".")
        .resuming_at(culprit.start()),
    )
}

pub(super) fn missing_term(scene: &Scene) -> Option<Finding> {
    if scene.reason != Reason::TermExpected {
        return None;
    }
    let culprit = scene.culprit();
    let Some(previous) = scene.previous() else {
        let message = format!("a clause cannot start with {}", quote(culprit.text));
        return Some(Finding::new(
            culprit.span,
            message,
            "remove it, or the full stop before it",
        ));
    };
    let name = quote(previous.text);
    Some(match (&previous.kind, &culprit.kind) {
        (Kind::Comma, Kind::Comma) => Finding::new(
            culprit.span,
            "there are two commas in a row",
            "remove one, or put the missing term between them",
        ),
        (Kind::Comma, Kind::EndOfText) => Finding::new(
            previous.span,
            "the last clause ends with a comma",
            "replace the comma with a full stop",
        ),
        (Kind::Comma, _) => Finding::new(
            previous.span,
            format!("nothing follows this comma before {}", quote(culprit.text)),
            "remove the comma, or add what is missing",
        ),
        (Kind::Open(_), Kind::Comma) => Finding::new(
            culprit.span,
            "nothing comes before this comma",
            "remove the comma, or add what is missing",
        ),
        (Kind::Open(_), _) => Finding::new(
            previous.span,
            format!("a term is missing after {name}"),
            "add it, or remove the brackets",
        ),
        _ if is_neck(previous) => Finding::new(
            previous.span,
            format!("the body is missing after {name}"),
            format!("add a goal, or write a fact with no {name}"),
        ),
        _ => Finding::new(
            previous.span,
            format!("a term is missing after {name}"),
            format!("add it, or remove the {name}"),
        ),
    })
}

/// Two terms side by side.
pub(super) fn missing_separator(scene: &Scene) -> Option<Finding> {
    let (previous, culprit) = (scene.previous()?, scene.culprit());
    if scene.reason != Reason::Unexpected {
        return None;
    }
    let (before, after) = (quote(previous.text), quote(culprit.text));
    let is_inside = !scene.open_brackets(scene.at).is_empty();
    let is_word = |text: &str| text.starts_with(is_alphanumeric);
    let (message, help): (String, String) = if !is_inside
        && !scene.is_in_body(scene.at)
        && scene.starts_line(scene.at)
    {
        (
            "something is missing at the end of this line".into(),
            "add `:-` if the next line is this rule's body, or a full stop if it is another clause"
                .into(),
        )
    } else if !is_inside && !scene.is_in_body(scene.at) && previous.text == ")" {
        (format!("something is missing between {before} and {after}"), "add a comma between two goals, `:-` after a rule's head, or a full stop after a clause".into())
    } else if scene.starts_line(scene.at) {
        (
            "a comma is missing at the end of this line".into(),
            format!(
                "add `,` after {before}{}",
                if is_inside {
                    ""
                } else {
                    ", or a full stop if the clause ends here"
                }
            ),
        )
    } else if is_inside
        && scene.is_plain_name(previous)
        && is_word(previous.text)
        && is_word(culprit.text)
        && !scene.is_functor(scene.at)
    {
        (format!("a comma is missing between {before} and {after}"), "add the comma; if the words are one name, join them with `_` or put single quotes around them".into())
    } else {
        (
            format!("a comma or an operator is missing between {before} and {after}"),
            format!("add `,` or the operator after {before}"),
        )
    };
    let offers = [
        (help.contains("add `,`") || help.contains(" comma"), ","),
        (help.contains("`:-`"), " :-"),
        (help.contains("full stop"), "."),
    ];
    let offers = offers.into_iter().filter(|offer| offer.0);
    Some(offers.fold(
        Finding::new(previous.span, message, help),
        |finding, offer| finding.adding(offer.1),
    ))
}

pub(super) fn last_resort(scene: &Scene) -> Finding {
    let culprit = scene.culprit();
    if scene.reason == Reason::TooManyArguments {
        return Finding::new(
            culprit.span,
            "this term has too many arguments",
            "use a list",
        );
    }
    let message = format!("{} cannot come here", quote(culprit.text));
    Finding::new(
        culprit.span,
        message,
        "look for a missing comma, operator or bracket before it",
    )
}
