//! Mistakes with operators: those of other languages, those not declared, and clashes of priority.

use super::scene::{Scene, is_neck};
use super::{Finding, quote};
use crate::syntax::characters::{is_alphanumeric, is_symbol};
use crate::syntax::lexer::{Bracket, Kind};
use crate::syntax::parser::Reason;
use crate::syntax::{Bookmark, Fixity};

const NOT_EQUAL: &str =
    "write `\\=` for terms that do not unify, or `=\\=` for numbers that differ";
const NECK: &str = "a rule is written `Head :- Body`";
const ASSIGNMENT: &str =
    "a variable cannot be changed; give the result a new name, as in `N1 is N + 1`";
const CONSTRAINTS: &str =
    "it belongs to library(clpfd): begin the file with `:- use_module(library(clpfd)).`";

/// What people write, and what they mean.
#[rustfmt::skip]
const MISSPELLINGS: &[(&[&str], &str)] = &[
    (&["<=", "≤"], "write `=<` for \"less than or equal\""),
    (&["=>"], "write `>=` for \"greater than or equal\", `->` for \"if ... then\", or `:-` in a rule"),
    (&["≥"], "write `>=` for \"greater than or equal\""),
    (&["@<="], "write `@=<`"),
    (&["@=>"], "write `@>=`"),
    (&["!==", "/=="], "write `\\==` for terms that are not identical"),
    (&["!=", "<>", "/=", "=/=", "=!=", "~=", "≠", "=\\\\=", "\\\\=", "=\\"], NOT_EQUAL),
    (&["==="], "write `==` for identical terms, or `=:=` for equal numbers"),
    (&["&&", "&", "∧"], "write a comma for \"and\"; the bitwise \"and\" is `/\\`"),
    (&["||", "∨"], "write `;` for \"or\""),
    (&["/+", "~", "¬", "\\\\+"], "write `\\+` for \"not\""),
    (&[":=", "=:"], "write `is` to evaluate arithmetic, `=` to unify, or `:-` in a rule"),
    (&["<-", "<--", "←", "-:", ":--", "::-"], NECK),
    (&["→"], "write `->` for \"if ... then\", or `-->` in a grammar rule"),
    (&["++", "+=", "-=", "*="], ASSIGNMENT),
    (&["−"], "that is a typographic minus sign; write `-`"),
    (&["×"], "write `*`"),
    (&["÷"], "write `/`"),
    (&[".."], "for a range of integers, use `between(Low, High, X)` or `numlist(Low, High, List)`"),
    (&["#<==>", "#<=="], CONSTRAINTS),
    (&["#<="], "write `#=<` for \"less than or equal\""),
    (&["#=>"], "write `#>=` for \"greater than or equal\", or `#==>` for \"implies\""),
    (&["#!=", "#/=", "#<>"], "write `#\\=` for \"not equal\""),
];

#[rustfmt::skip]
const FOREIGN_WORDS: &[(&[&str], &str)] = &[
    (&["and", "AND"], "write a comma for \"and\""),
    (&["or", "OR"], "write `;` for \"or\""),
    (&["not", "NOT"], "write `\\+ Goal`, or `not(Goal)` with no space"),
    (&["if", "then", "else"], "write `Head :- Body` for a rule, or `( Condition -> Then ; Else )` for a choice"),
    (&["in"], "use `member(X, List)` or `between(Low, High, X)`; for a constraint, begin the file with `:- use_module(library(clpfd)).`"),
    (&["ins", "in_set"], CONSTRAINTS),
    (&["table"], "tabling is declared by a directive, as in `:- table fib/2.`"),
    (&["IS", "Is"], "write `is` in lower case"),
    (&["MOD", "Mod"], "write `mod` in lower case"),
];

fn advice(table: &[(&[&str], &'static str)], text: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|row| row.0.contains(&text))
        .map(|row| row.1)
}

fn not_an_operator(scene: &Scene, index: usize, text: &str, help: &str) -> Finding {
    let span = scene.span_from(index, text.len());
    let finding = Finding::new(
        span,
        format!("{} is not an operator in Prolog", quote(text)),
        help,
    );
    offered(help).fold(finding, |finding, operator| {
        finding.replacing(span, operator)
    })
}

/// The operators that a help says to write in place of the wrong one.
fn offered(help: &str) -> impl Iterator<Item = &str> {
    let advice = help.split_once("write ").map_or("", |(_, advice)| advice);
    let quoted = advice.split('`').skip(1).step_by(2);
    let comma = advice.starts_with("a comma").then_some(",");
    let neck = (help == NECK).then_some(":-");
    comma
        .into_iter()
        .chain(neck)
        .chain(quoted.filter(|it| !it.contains([' ', '('])))
}

/// The rest of such a line is skipped, so that the clause after it is not lost.
pub(super) fn foreign_comment(scene: &Scene) -> Option<Finding> {
    let is_comment = |&index: &usize| {
        let text = scene.tokens[index].text;
        let may_follow_term = text == "//"
            && !scene.starts_line(index)
            && index > 0
            && scene.tokens[index - 1].kind != Kind::Comma;
        !may_follow_term
            && (text.starts_with("//")
                || text.trim_start_matches('#').is_empty() && !text.is_empty()
                || text == "--" && index == 0)
    };
    let index = scene.suspects().find(is_comment)?;
    let token = &scene.tokens[index];
    let finding = Finding::new(
        token.span,
        format!("{} does not start a comment in Prolog", quote(token.text)),
        "a comment starts with `%`, or goes between `/*` and `*/`",
    );
    if index > 0 {
        return Some(finding);
    }
    let line = scene.text_from(0).lines().next()?;
    Some(finding.resuming_at(Bookmark {
        offset: token.offset + line.len(),
        position: scene.span_from(0, line.len()).end,
    }))
}

pub(super) fn unopened_comment(scene: &Scene) -> Option<Finding> {
    let token = scene
        .tokens
        .iter()
        .find(|token| token.text == "*/" && scene.is_plain_name(token))?;
    let help =
        "comments do not nest, so the first `*/` has ended it; start each line with `%` instead";
    Some(Finding::new(
        token.span,
        "this `*/` closes no comment",
        help,
    ))
}

pub(super) fn misspelt_operator(scene: &Scene) -> Option<Finding> {
    let culprit = scene.culprit();
    if culprit.text == ":" && scene.text_from(scene.at)[1..].trim_start().starts_with('-') {
        return Some(not_an_operator(scene, scene.at, ":", NECK));
    }
    scene.suspects().find_map(|index| {
        // `!=` and `||` are two tokens each.
        let rest = scene.text_from(index);
        let length = rest
            .find(|it| !is_symbol(it) && it != '!' && it != '|')
            .unwrap_or(rest.len());
        let help = advice(MISSPELLINGS, &rest[..length])
            .filter(|_| scene.roles_of(&rest[..length]).is_none())?;
        Some(not_an_operator(scene, index, &rest[..length], help))
    })
}

/// Symbols that touch make one token: `X=-1` has the operator `=-`.
pub(super) fn joined_operators(scene: &Scene) -> Option<Finding> {
    scene.suspects().rev().find_map(|index| {
        let token = &scene.tokens[index];
        if !token.text.starts_with(is_symbol) || !scene.is_plain_name(token) {
            return None;
        }
        let cuts = token.text.char_indices().skip(1).take(4);
        let (first, second) =
            cuts.map(|(cut, _)| token.text.split_at(cut))
                .find(|(first, second)| {
                    let is_prefix = scene
                        .roles_of(second)
                        .is_some_and(|roles| roles.get(Fixity::Prefix).is_some());
                    scene.roles_of(first).is_some() && (is_prefix || second.starts_with("/*"))
                })?;
        Some(Finding::new(
            token.span,
            format!(
                "{} is read as one symbol, which is not an operator",
                quote(token.text)
            ),
            format!("put a space between {} and {}", quote(first), quote(second)),
        ))
    })
}

pub(super) fn foreign_word(scene: &Scene) -> Option<Finding> {
    let culprit = scene.culprit();
    if scene.reason != Reason::Unexpected || scene.is_at_margin(scene.at) {
        return None;
    }
    if culprit.text == "!" && !scene.starts_line(scene.at)
        || scene.previous()?.text == "!" && scene.is_joined(scene.at)
    {
        let index = scene
            .suspects()
            .find(|&index| scene.tokens[index].text == "!")?;
        return Some(Finding::new(
            scene.tokens[index].span,
            "`!` is the cut, which is a goal of its own",
            "put commas around it, or write `\\+` if you mean \"not\"",
        ));
    }
    scene.suspects().find_map(|index| {
        let token = &scene.tokens[index];
        let is_directive = index == 1 && is_neck(&scene.tokens[0]);
        let is_alone =
            scene.starts_line(scene.at) && !is_directive || scene.at == scene.tokens.len() - 1;
        let help = advice(FOREIGN_WORDS, token.text).filter(|_| index == scene.at || !is_alone)?;
        scene
            .roles(token)
            .is_none()
            .then(|| not_an_operator(scene, index, token.text, help))
    })
}

/// The culprit is an operator, and its priority does not fit its place.
pub(super) fn needs_brackets(scene: &Scene) -> Option<Finding> {
    let culprit = scene.culprit();
    let (roles, name) = (scene.roles(culprit)?, quote(culprit.text));
    let (message, help) = match scene.reason {
        Reason::BareOperator => return bare_operator(scene),
        Reason::LoosePrefix if is_neck(culprit) && scene.is_in_body(scene.at) => second_neck(&name),
        Reason::LoosePrefix => (
            format!(
                "priority clash: {name} binds too loosely to come after {}",
                quote(scene.previous()?.text)
            ),
            format!(
                "put brackets around it and its operand: `({} ...)`",
                culprit.text
            ),
        ),
        Reason::Unexpected if culprit.text == "=>" && scene.is_in_body(scene.at) => (
            "`=>` is not an operator that compares: it joins a rule's head to its body".into(),
            "for greater or equal, write `>=`".into(),
        ),
        Reason::Unexpected => {
            let operator = roles.infix_or_postfix()?;
            let opening = scene.open_brackets(scene.at).pop();
            let is_argument = opening.is_some_and(|index| {
                let bracket = &scene.tokens[index].kind;
                *bracket == Kind::Open(Bracket::Square)
                    || scene.is_joined(index)
                        && matches!(scene.tokens[index - 1].kind, Kind::Name(_))
            });
            if is_argument && operator.priority > 999 {
                (
                    format!(
                        "priority clash: a term with {name} needs brackets of its own to be an argument or an element"
                    ),
                    format!(
                        "write `(... {} ...)`, as in `f((a {0} b))`; a comma separates arguments",
                        culprit.text
                    ),
                )
            } else if is_neck(culprit) {
                second_neck(&name)
            } else if operator.priority == 700 {
                (
                    format!(
                        "priority clash: {name} cannot follow another comparison or unification in the same goal"
                    ),
                    "write each as a goal of its own, as in `1 < X, X < 5`, or add brackets".into(),
                )
            } else {
                (
                    format!("priority clash: it is not clear what is on the left of {name}"),
                    "add brackets, to show which operator applies first".into(),
                )
            }
        }
        Reason::Ambiguous => (
            "this comma could end the argument, or go on with the clause that is in it".into(),
            "put the clause in brackets of its own, as in `f((a :- b, c))` or `f((a :- b), c)`"
                .into(),
        ),
        Reason::TermExpected | Reason::TooManyArguments => return None,
    };
    Some(Finding::new(culprit.span, message, help))
}

fn second_neck(name: &str) -> (String, String) {
    (
        format!("a clause cannot have a second {name}"),
        "end the first clause with a full stop, or join the goals with a comma".into(),
    )
}

fn bare_operator(scene: &Scene) -> Option<Finding> {
    let (culprit, next) = (scene.culprit(), scene.tokens.get(scene.at + 1));
    let (text, name) = (culprit.text, quote(culprit.text));
    let previous = scene
        .previous()
        .filter(|previous| scene.roles(previous).is_some());
    if let Some(previous) = previous
        && previous.text.starts_with(is_symbol)
        && let joined = format!("{}{text}", previous.text)
        && scene.roles_of(&joined).is_some()
    {
        let message = format!("there is a space inside the operator `{joined}`");
        return Some(Finding::new(
            previous.span.through(culprit.span),
            message,
            format!("write `{joined}`"),
        ));
    }
    if let Some(previous) =
        previous.filter(|it| it.kind == Kind::Comma && matches!(text, ";" | "->" | ":-"))
    {
        return Some(Finding::new(
            previous.span,
            format!("there is a comma before {name}"),
            "remove the comma",
        ));
    }
    let is_last = next.is_none_or(|next| {
        matches!(
            next.kind,
            Kind::Close(_) | Kind::Comma | Kind::FullStop | Kind::EndOfText
        )
    });
    let is_before_operator = next.is_some_and(|next| scene.roles(next).is_some()) && !is_last;
    let is_after_operator = previous.is_some_and(|previous| previous.kind != Kind::Comma);
    let (message, help) = if is_before_operator || is_last && is_after_operator {
        (
            format!("{name} is an operator, so it needs brackets to be used as an atom"),
            format!("write `({text})`"),
        )
    } else {
        let side = if is_last { "after" } else { "before" };
        (
            format!("a term is missing {side} {name}"),
            format!("add it, or write `({text})` if you mean the atom"),
        )
    };
    Some(Finding::new(culprit.span, message, help))
}

/// A name is written as an operator, between two terms or before one.
pub(super) fn undeclared_operator(scene: &Scene) -> Option<Finding> {
    let is_operand = |index: usize| {
        let token = scene
            .tokens
            .get(index)
            .filter(|_| !scene.starts_line(index));
        token.is_some_and(|token| {
            scene.is_plain_name(token)
                || matches!(
                    token.kind,
                    Kind::Variable | Kind::Number(_) | Kind::Open(_) | Kind::DoubleQuoted(_)
                )
        })
    };
    let is_candidate = |index: usize| {
        let token = &scene.tokens[index];
        let is_symbolic = token.text.starts_with(is_symbol);
        scene.is_plain_name(token)
            && (is_symbolic || token.text.starts_with(is_alphanumeric) && !scene.is_functor(index))
            && is_operand(index + 1)
    };
    let previous = scene.at.checked_sub(1)?;
    let is_in_arguments = !scene.open_brackets(scene.at).is_empty();
    let index = [scene.at, previous].into_iter().find(|&index| {
        let is_symbolic = scene.tokens[index].text.starts_with(is_symbol);
        is_candidate(index) && !scene.starts_line(scene.at) && (is_symbolic || !is_in_arguments)
    })?;
    let text = scene.tokens[index].text;
    let (example, specifier) = if index == scene.at {
        ("A, B", "700, xfx")
    } else {
        ("A", "200, fy")
    };
    let help = format!(
        "write `{text}({example})`, or declare it first with `:- op({specifier}, {text}).`"
    );
    let message = format!("{} is not an operator", quote(text));
    Some(Finding::new(scene.tokens[index].span, message, help))
}
