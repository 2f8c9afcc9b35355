//! Mistakes within a token: quotes, escapes, stray characters and numbers.

use super::scene::Scene;
use super::{Finding, quote};
use crate::syntax::Span;
use crate::syntax::characters::{CONTROL_ESCAPES, is_alphanumeric, is_quote};
use crate::syntax::lexer::{Flaw, Kind};

/// A quote that is left open pairs up with the next on its line, so the one that the lexer finds
/// unclosed need not be the one at fault. That one shows by running straight into a word.
pub(super) fn unclosed_quote(scene: &Scene) -> Option<Finding> {
    let line = scene.culprit().span.start.line;
    let on_line = |&index: &usize| scene.tokens[index].span.start.line == line;
    let last = (scene.at..scene.tokens.len()).take_while(on_line).last()?;
    let token = &scene.tokens[last];
    if token.kind != Kind::Flawed(Flaw::UnclosedQuote) {
        return None;
    }
    let mark = token.text.chars().next()?;
    let is_run_on = |&index: &usize| {
        let (token, next) = (&scene.tokens[index], &scene.tokens[index + 1]);
        token.text.starts_with(mark)
            && scene.is_joined(index + 1)
            && next.text.starts_with(is_alphanumeric)
    };
    let first = (0..last).filter(on_line).find(is_run_on);
    let inside = first.and_then(|index| scene.tokens[index].text.strip_suffix(mark));
    if let (Some(index), Some(inside)) = (first, inside)
        && inside.ends_with(is_alphanumeric)
    {
        let start = scene.tokens[index].span.start.after(inside.as_bytes());
        return Some(Finding::new(
            Span {
                start,
                end: scene.tokens[index].span.end,
            },
            format!("this `{mark}` ends the quoted text, and leaves the next quote unclosed"),
            format!("to put `{mark}` inside quotes, write it twice: `{mark}{mark}`"),
        ));
    }
    let index = first.unwrap_or(last);
    if scene.is_joined(index) && scene.tokens[index - 1].text.ends_with(is_alphanumeric) {
        return malformed_number(scene).or(Some(Finding::new(
            scene.span_from(index, 1),
            format!("this `{mark}` opens a quote that is never closed"),
            "a name or a variable holds only letters, digits and `_`; if this ends a quoted text, its opening quote is missing",
        )));
    }
    let help = if token.text.contains(&format!("\\{mark}")) {
        format!("`\\{mark}` does not close it: write a backslash as `\\\\`")
    } else {
        format!(
            "add the closing `{mark}` on the same line; for a line break in the text, write `\\n`"
        )
    };
    Some(Finding::new(
        scene.span_from(index, 1),
        "this quote is never closed",
        help,
    ))
}

pub(super) fn flawed_token(scene: &Scene) -> Option<Finding> {
    let token = scene.culprit();
    let Kind::Flawed(flaw) = token.kind else {
        return None;
    };
    Some(match flaw {
        Flaw::UnclosedQuote => return None,
        Flaw::UnclosedComment => Finding::new(
            scene.span_from(scene.at, 2),
            "this comment is never closed",
            "add `*/` where the comment should end",
        ),
        Flaw::FloatTooLarge => Finding::new(
            token.span,
            "this number is too large for a float",
            "floats go up to about 1.0e308; integers have no limit",
        ),
        Flaw::InsideQuotes(offset) => {
            let (before, rest) = token.text.split_at(offset);
            let (length, message, help) = inside_quotes(rest);
            let start = token.span.start.after(before.as_bytes());
            let end = start.after(&rest.as_bytes()[..length]);
            Finding::new(Span { start, end }, message, help)
        }
        Flaw::StrayCharacter => stray_character(token.text.chars().next()?, token.span),
    })
}

/// The length, cause and fix of the flaw at the start of `text`.
fn inside_quotes(text: &str) -> (usize, String, String) {
    let mut characters = text.chars();
    let (first, second) = (
        characters.next().unwrap_or('\\'),
        characters.next().unwrap_or(' '),
    );
    if first != '\\' {
        let escape = match CONTROL_ESCAPES.iter().find(|escape| escape.1 == first) {
            Some((letter, _)) => format!("\\{letter}"),
            None => format!("\\x{:x}\\", u32::from(first)),
        };
        let what = if first == '\t' {
            "a tab"
        } else {
            "a control character"
        };
        return (
            1,
            format!("{what} cannot be typed inside quotes"),
            format!("write `{escape}`"),
        );
    }
    let digits = |text: &str| {
        text.len()
            - text
                .trim_start_matches(|it: char| it.is_ascii_hexdigit())
                .len()
    };
    let short = 1 + second.len_utf8();
    let (escape, rest) = text.split_at(short + digits(&text[short..]));
    let help = match second {
        'x' | '0'..='7' => {
            let message = if rest.starts_with('\\') {
                "is not the code of a character"
            } else {
                "lacks its closing backslash"
            };
            let help = "a character's code goes between backslashes, as in `\\x41\\` or, in octal, `\\101\\`";
            return (
                escape.len(),
                format!("the escape {} {message}", quote(escape)),
                help.into(),
            );
        }
        'u' | 'U' if escape.len() >= 6 => format!(
            "type the character itself, or write `\\x{}\\`",
            &escape[2..]
        ),
        'e' => "write the escape character as `\\x1b\\`, and a backslash as `\\\\`".into(),
        _ => "write a backslash as `\\\\`; the usual escapes are `\\n`, `\\t` and `\\'`".into(),
    };
    (
        short,
        format!("`{}` is not an escape sequence", &text[..short]),
        help,
    )
}

fn stray_character(character: char, span: Span) -> Finding {
    let code = format!("U+{:04X}", u32::from(character));
    let (what, help) = match character {
        '‘' | '’' | '‚' | '‛' | '´' | '′' | '‹' | '›' => (
            "a typographic quote",
            "replace it with the straight quote `'`; word processors and web pages curl quotes",
        ),
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' => (
            "a typographic quote",
            "replace it with the straight quote `\"`; word processors and web pages curl quotes",
        ),
        '‐'..='―' => ("a typographic dash", "replace it with the minus sign `-`"),
        '…' => (
            "a typographic ellipsis",
            "remove it, or write what it stands for",
        ),
        '\u{FF01}'..='\u{FF5E}' | '。' | '、' => (
            "full-width punctuation",
            "replace it with the same sign in ASCII",
        ),
        _ if character.is_control()
            || matches!(character, '\u{AD}' | '\u{200B}'..='\u{206F}' | '\u{FEFF}') =>
        {
            return Finding::new(
                span,
                format!("there is an invisible character ({code}) here"),
                "delete it",
            );
        }
        _ => (
            "not a letter, a digit or a symbol",
            "remove it, or put the text in single quotes",
        ),
    };
    Finding::new(
        span,
        format!("`{character}` ({code}) is {what}, which Prolog cannot read here"),
        help,
    )
}

/// A number that runs straight into something else.
pub(super) fn malformed_number(scene: &Scene) -> Option<Finding> {
    let (number, next) = (scene.previous()?, scene.culprit());
    if !matches!(number.kind, Kind::Number(_)) || !scene.is_joined(scene.at) {
        return None;
    }
    let (digits, rest) = (number.text, scene.text_from(scene.at));
    let is_exponent = |text: &str| {
        let exponent = text
            .strip_prefix(['e', 'E'])
            .map(|it| it.strip_prefix(['+', '-']).unwrap_or(it));
        exponent.is_some_and(|it| it.starts_with(|digit: char| digit.is_ascii_digit()))
    };
    let (message, help) = if digits.starts_with("0'")
        && rest.starts_with(|it| is_alphanumeric(it) || it == '\'')
    {
        (
            "`0'` takes one character and no closing quote",
            "write `0'a` for the code of `a`, or `\"abc\"` for a list of codes".into(),
        )
    } else if digits == "0" && rest.starts_with('\'') {
        ("this is not a character code", "write `0'a` for the code of `a`, `0'''` for a quote, `0'\\\\` for a backslash and `32` for a space".into())
    } else if rest.starts_with('\'') {
        (
            "numbers cannot be written with a base and a quote",
            "write `0b101` for binary, `0o17` for octal or `0xff` for hexadecimal".into(),
        )
    } else if is_exponent(rest) || rest.strip_prefix('.').is_some_and(is_exponent) {
        (
            "a float needs a point and a digit before its exponent",
            format!("start it with {}", quote(&format!("{digits}.0e"))),
        )
    } else if rest.starts_with('_') && rest[1..].starts_with(|it: char| it.is_ascii_digit()) {
        (
            "a number cannot contain `_`",
            "write its digits together".into(),
        )
    } else if rest.starts_with(|it| is_alphanumeric(it) || it == '(') && scene.roles(next).is_none()
    {
        ("this number runs into what follows it", "to multiply, put `*` between them; a name that starts with a digit needs single quotes".into())
    } else {
        return None;
    };
    let is_word = !next.text.starts_with(is_quote);
    let span = if is_word {
        next.span
    } else {
        scene.span_from(scene.at, 1)
    };
    Some(Finding::new(number.span.through(span), message, help))
}
