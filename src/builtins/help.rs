//! `help/0,1`, which quote the reference.

use super::manual::reference_lines;
use super::streams::Content;
use crate::atom::Atom;
use crate::catalogue::ModeLine;
use crate::error::Result;
use crate::machine::{Access, Builtin, Det, Machine};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("help", Access::Pure, &Det(|m, []| say(m, OVERVIEW))),
    Builtin::public("help", Access::Pure, &Det(help)),
];

const OVERVIEW: &str = "\
Type a query, and end it with a full stop. After an answer, ; asks for another.

    [file].          load file.pl              make.        load changed files again
    [user].          type clauses              listing.     show the program
    help(append).    explain a predicate       help(queue). search for a word
    trace.           follow a query's steps    notrace.     stop following
    why(Goal).       draw an answer's proof    time(Goal).  count its inferences
    halt.            leave (or Ctrl-D)         Ctrl-C       interrupt a query
";

/// The words of a first course, each with the names of the predicates that it is about.
const TOPICS: &[(&[&str], &[&str])] = &[
    (&["cut"], &["!"]),
    (&["negation", "negate"], &["\\+"]),
    (
        &["unification", "unify"],
        &["=", "\\=", "unify_with_occurs_check"],
    ),
    (&["equality", "equal", "equals"], &["=", "==", "=:=", "is"]),
    (&["conjunction", "and"], &[","]),
    (&["disjunction", "or"], &[";"]),
    (&["conditional", "if_then_else", "then"], &["->", "*->"]),
    (&["backtracking"], &["fail", ";", "!", "repeat"]),
    (
        &["arithmetic"],
        &["is", "=:=", "=\\=", "<", ">", "=<", ">="],
    ),
    (&["exception", "exceptions"], &["catch", "throw"]),
    (&["dcg"], &["phrase"]),
    (&["univ"], &["=.."]),
];

/// `help(+Topic)`: a name or a `Name/Arity`. A word that names nothing is searched for.
fn help(m: &mut Machine, [topic]: [Cell; 1]) -> Result<bool> {
    let (name, arity) = match m.heap.unpack(topic, Atom::SLASH) {
        Some([name, arity]) => (name, m.optional(arity, Machine::expect_natural)?),
        None => (topic, None),
    };
    let text = explanation(m.text(m.expect_atom(name)?), arity);
    say(m, &text)
}

fn say(m: &mut Machine, text: &str) -> Result<bool> {
    let id = m.expect_output(None, Content::Text)?;
    m.put(id, text)
}

fn explanation(name: &str, arity: Option<usize>) -> String {
    let word = name.to_lowercase();
    let has_word = |text: &str| text.to_lowercase().contains(&word);
    let topic = TOPICS.iter().find(|(words, _)| words.contains(&&*word));
    let searches: [&dyn Fn(&Entry) -> bool; 4] = [
        &|entry| entry.defines(name, arity),
        &|entry| entry.defines(name, None),
        &|entry| topic.is_some_and(|(_, names)| names.iter().any(|it| entry.defines(it, None))),
        &|entry| has_word(entry.subject) || has_word(entry.meaning),
    ];
    let found = searches.iter().map(|fits| {
        let entries = reference_lines().filter_map(Entry::parse).filter(fits);
        let texts = entries.map(|entry| format!("{}\n    {}\n", entry.subject, entry.meaning));
        texts.collect::<String>().replace('`', "")
    });
    let mut found = found.filter(|text| !text.is_empty());
    found
        .next()
        .unwrap_or_else(|| format!("The reference does not mention {name}.\n"))
}

/// What the reference says of a builtin or library predicate, on one line.
pub fn usage(name: &str, arity: usize) -> Option<String> {
    let mut entries = reference_lines().filter_map(Entry::parse);
    let entry = entries.find(|entry| entry.predicate() == Some((name, arity)))?;
    Some(format!("`{}`: {}", entry.subject, entry.meaning))
}

/// The name, arity, mode line and meaning of each predicate in the reference.
pub fn predicate_entries() -> impl Iterator<Item = (&'static str, usize, &'static str, &'static str)>
{
    let items = reference_lines().filter(|line| line.starts_with('-'));
    items.filter_map(Entry::parse).filter_map(|entry| {
        let (name, arity) = entry.predicate()?;
        Some((name, arity, entry.subject, entry.meaning))
    })
}

/// A predicate's item in a list, or the row of some evaluable functors in a table.
struct Entry {
    subject: &'static str,
    meaning: &'static str,
}

impl Entry {
    fn parse(line: &'static str) -> Option<Self> {
        let (subject, meaning) = match line.strip_prefix("- `") {
            Some(item) => item.split_once("`: ")?,
            None => line
                .strip_prefix("| ")?
                .strip_suffix(" |")?
                .split_once(" | ")?,
        };
        let is_entry = line.starts_with('-') || subject.contains('/');
        is_entry.then_some(Self { subject, meaning })
    }

    fn predicate(&self) -> Option<(&'static str, usize)> {
        ModeLine::parse(self.subject).map(|line| (line.name, line.arity))
    }

    fn defines(&self, name: &str, arity: Option<usize>) -> bool {
        let fits = |(own_name, own_arity): (&str, usize)| {
            own_name == name && arity.is_none_or(|arity| arity == own_arity)
        };
        if !self.subject.starts_with('`') {
            return self.predicate().is_some_and(fits);
        }
        let functors = self.subject.split(' ').filter_map(|indicator| {
            let (name, arity) = indicator.trim_matches('`').rsplit_once('/')?;
            Some((name, arity.parse().ok()?))
        });
        functors.into_iter().any(fits)
    }
}
