//! Reading a rules file: the list of the builtins that an assignment allows, or forbids.

use foldhash::HashSet;

use crate::diagnostic::{Diagnostic, Location, Source};
use crate::explain::advice::near_in_library;
use crate::machine::{Library, Rules, secret_name};
use crate::syntax::{Position, Span, decode};

const FORBID: &str = "forbid:";

/// Reads `name/arity` words, separated by white space, with `%` comments. The first word may be
/// `forbid:`.
pub fn read_rules(library: &Library, name: &str, bytes: &[u8]) -> Result<Rules, Vec<Diagnostic>> {
    const MAX_MISTAKES: usize = 20;
    let unreadable =
        |error| Location::new(&Source::new(name, ""), Span::default()).error("rules_file", error);
    let text = decode(bytes).map_err(|error| vec![unreadable(error.to_string())])?;
    let source = Source::new(name, text);
    let (mut listed, mut mistakes) = (HashSet::default(), Vec::new());
    let words = words(&source.text);
    let is_forbidding = words.first().is_some_and(|(word, _)| *word == FORBID);
    for &(word, span) in &words[is_forbidding.into()..] {
        match entry(library, word) {
            Some(entry) => listed.extend([entry]),
            None if mistakes.len() == MAX_MISTAKES => break,
            None => mistakes.push(unknown_entry(library, word, Location::new(&source, span))),
        }
    }
    let name = name.into();
    mistakes
        .is_empty()
        .then(|| Rules {
            name,
            listed,
            is_forbidding,
            grammar_unification: secret_name("="),
        })
        .ok_or(mistakes)
}

/// The words of a text, outside its comments.
fn words(text: &str) -> Vec<(&str, Span)> {
    let mut words = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let code = text.split('%').next().unwrap_or_default();
        let mut start = Position { line, column: 1 };
        for piece in code.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            let end = start.after(word.as_bytes());
            words.extend((!word.is_empty()).then_some((word, Span { start, end })));
            start = start.after(piece.as_bytes());
        }
    }
    words
}

/// The builtin or library predicate that a word names. A comma or a full stop may follow it.
fn entry(library: &Library, word: &str) -> Option<(String, usize)> {
    let (name, arity) = word.trim_end_matches([',', '.']).rsplit_once('/')?;
    let arity: u16 = arity.parse().ok()?;
    let readings = [
        Some((name, 0)),
        name.strip_suffix('/').map(|nonterminal| (nonterminal, 2)),
    ];
    readings.into_iter().flatten().find_map(|(name, added)| {
        let name = between('(', name, ')').unwrap_or(name);
        let name = between('\'', name, '\'').map_or(name.into(), |name| name.replace("\\\\", "\\"));
        let arity = usize::from(arity) + added;
        (library.provides(&name, arity) || library.exports(&name, arity)).then_some((name, arity))
    })
}

fn between(opening: char, text: &str, closing: char) -> Option<&str> {
    text.strip_prefix(opening)?.strip_suffix(closing)
}

fn unknown_entry(library: &Library, word: &str, location: Location) -> Diagnostic {
    if word.to_lowercase().starts_with("forbid") {
        let help =
            "a file either allows all that it lists, or begins with the word `forbid:` and a space";
        return location
            .error(
                "rules_file",
                "`forbid:` must be the first word, spelt just so",
            )
            .with_help(help.to_owned());
    }
    let (name, arity) = word.rsplit_once('/').unwrap_or((word, ""));
    let arity = arity.parse().ok();
    let message = match arity {
        Some(_) => "this is not a builtin or library predicate",
        None => "expected a `name/arity` word",
    };
    let help = match near_in_library(library, name, arity) {
        Some((name, arity)) => format!("did you mean `{name}/{arity}`?"),
        None => "list only builtin and library predicates: arithmetic functions and a program's own need no entry".into(),
    };
    location.error("rules_file", message).with_help(help)
}
