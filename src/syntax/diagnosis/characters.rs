//! Mistakes within a token: quotes, escapes, stray characters and numbers.

use super::scene::Scene;
use super::{Finding, quote};
use crate::syntax::Span;
use crate::syntax::characters::{CONTROL_ESCAPES, is_alphanumeric, is_quote};
use crate::syntax::lexer::{Flaw, Kind, Token};
use crate::syntax::parser::Reason;

/// An unclosed quote pairs up with the next on its line, so the lexer may blame a later one. The quote
/// at fault is recognised by a word that follows its partner with no space.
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
    if let Some(token) = first.map(|index| &scene.tokens[index])
        && token.text.trim_end_matches(mark).ends_with(is_alphanumeric)
    {
        return Some(inner_quote(token, mark));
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

/// An even number of quotes inside a quoted text, as in `"say "hi" now"`.
pub(super) fn quote_inside_quotes(scene: &Scene) -> Option<Finding> {
    let (previous, next) = (scene.previous()?, scene.tokens.get(scene.at + 1)?);
    let mark = previous
        .text
        .chars()
        .next()
        .filter(|&mark| is_quote(mark))?;
    let mut rest = scene.tokens[scene.at + 1..]
        .iter()
        .take_while(|token| token.span.start.line == next.span.start.line);
    let reopening = scene.at + 1 + rest.position(|token| token.text.starts_with(mark))?;
    let is_word = scene.is_joined(scene.at) && scene.culprit().text.starts_with(is_alphanumeric);
    let is_prose =
        scene.is_joined(reopening) && scene.tokens[reopening - 1].text.ends_with(is_alphanumeric);
    (is_word && is_prose).then(|| inner_quote(previous, mark))
}

/// The quote that closes the token was meant to be part of its text.
fn inner_quote(token: &Token, mark: char) -> Finding {
    let start = token
        .span
        .start
        .after(&token.text.as_bytes()[..token.text.len() - 1]);
    Finding::new(
        Span {
            start,
            end: token.span.end,
        },
        format!("this `{mark}` ends the quoted text too early"),
        format!("to put `{mark}` inside quotes, write it twice: `{mark}{mark}`"),
    )
}

/// A sentence given to `write/1` as it stands.
pub(super) fn unquoted_text(scene: &Scene) -> Option<Finding> {
    let opening = *scene.open_brackets(scene.at).last()?;
    if !scene.is_joined(opening)
        || !matches!(
            scene.tokens[opening - 1].text,
            "write" | "writeln" | "print"
        )
    {
        return None;
    }
    let inside = &scene.tokens[opening + 1..];
    let words = &inside[..inside.iter().position(|token| token.text == ")")?];
    let is_prose = |token: &Token| {
        matches!(token.kind, Kind::Name(_) | Kind::Variable | Kind::Comma)
            && !token.text.starts_with(is_quote)
    };
    let (first, last) = (words.first()?, words.last()?);
    let text = &scene.text[first.offset..last.end().offset];
    let is_sentence =
        words.iter().all(is_prose) && text.starts_with(char::is_alphabetic) && !text.contains('\n');
    (is_sentence && scene.reason == Reason::Unexpected).then(|| {
        let help = "put single quotes around a text; to write several things, call `write` for each, or use `format/2`";
        Finding::new(first.span.through(last.span), "this text has no quotes", help)
    })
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
            "floats go up to about 1.0e308; integers go much further",
        ),
        Flaw::IntegerTooLarge => Finding::new(
            token.span,
            "this integer is too large",
            "integers have up to about 2.5 million decimal digits",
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
