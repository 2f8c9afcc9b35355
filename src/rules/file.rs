//! Reading a rules file: the list of the builtins that an assignment allows.

use foldhash::HashSet;

use crate::diagnostic::{Diagnostic, Location, Severity, Source};
use crate::explain::advice::near_in_library;
use crate::machine::{Library, Rules};
use crate::syntax::{Position, Span, decode};

/// Reads `name/arity` words, separated by white space, with `%` comments.
pub fn read_rules(library: &Library, name: &str, bytes: &[u8]) -> Result<Rules, Vec<Diagnostic>> {
    const MAX_MISTAKES: usize = 20;
    let text = decode(bytes).map_err(|error| {
        let location = Location {
            source: Source::new(name, ""),
            ..Location::default()
        };
        vec![Diagnostic::new(
            Severity::Error,
            "rules_file",
            location,
            error.to_string(),
        )]
    })?;
    let source = Source::new(name, text);
    let (mut allowed, mut mistakes) = (HashSet::default(), Vec::new());
    for (number, line) in (1..).zip(source.text.lines()) {
        let mut end = Position {
            line: number,
            column: 1,
        };
        for piece in line
            .split('%')
            .next()
            .unwrap_or_default()
            .split_inclusive(char::is_whitespace)
        {
            let (word, start) = (piece.trim_end(), end);
            end = start.after(piece.as_bytes());
            match entry(library, word) {
                Some(entry) => allowed.extend([entry]),
                None if word.is_empty() || mistakes.len() == MAX_MISTAKES => {}
                None => {
                    let span = Span {
                        start,
                        end: start.after(word.as_bytes()),
                    };
                    mistakes.push(unknown_entry(
                        library,
                        word,
                        Location {
                            source: source.clone(),
                            span,
                        },
                    ));
                }
            }
        }
    }
    if mistakes.is_empty() {
        Ok(Rules {
            name: name.into(),
            allowed,
        })
    } else {
        Err(mistakes)
    }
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
        let name = name
            .strip_prefix('(')
            .and_then(|name| name.strip_suffix(')'))
            .unwrap_or(name);
        let quoted = name
            .strip_prefix('\'')
            .and_then(|name| name.strip_suffix('\''));
        let (name, arity) = (
            quoted.map_or(name.into(), |name| name.replace("\\\\", "\\")),
            usize::from(arity) + added,
        );
        library.provides(&name, arity).then_some((name, arity))
    })
}

fn unknown_entry(library: &Library, word: &str, location: Location) -> Diagnostic {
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
    Diagnostic::new(Severity::Error, "rules_file", location, message).with_help(help)
}
