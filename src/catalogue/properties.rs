//! A predicate's properties, which follow `is` on its `Builtin` row or its `%!` line.
//!
//! ```text
//! Builtin::public("is", Pure, &Det(is)).is("iso, meta(?, expr)"),
//! %! bagof(?Template, :Goal, -Bag) is iso, meta(?, ^, ?)
//! ```
//!
//! Each is the name of a [`Property`] in lower case, or `meta` with a specifier for each argument:
//!
//! | Specifier | The argument is |
//! |---|---|
//! | `0`, `1`... | Called, with that many more arguments |
//! | `[0]`, `[1]`... | A list, whose elements are called likewise |
//! | `^` | Called, less any `Variable^` in front |
//! | `//` | A grammar body |
//! | `clause` | Asserted |
//! | `:` | Module-sensitive, but not called: a head or a predicate indicator, say |
//! | `expr` | Evaluated |
//! | `?` | Anything else |
//!
//! Without `meta`, an argument whose mode is `:` has the specifier `0`.

use super::mode_line::{ModeLine, items};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Property {
    /// A program may not define it. These are the predicates of ISO/IEC 13211-1, and `*->`.
    Iso,
    /// A host's allow-list need not name it.
    Control,
    /// It only writes: it succeeds once, and binds nothing.
    Output,
    /// As a directive, it tells the loader about the program. An assignment's rules need not list it,
    /// and a dry run obeys it.
    Declaration,
    /// It loads files, which a dry run follows.
    Loads,
    /// It has no effect and it terminates, so a dry run may use it in the condition of `:- if`.
    Enquiry,
    /// It can leave a goal to be run after its caller has gone, which an assignment's rules still bind.
    Defers,
    /// It is written in Prolog, round builtins that the sandbox refuses. The sandbox refuses it first,
    /// so that the error has the name that the program called.
    Outside,
}

impl Property {
    fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "iso" => Self::Iso,
            "control" => Self::Control,
            "output" => Self::Output,
            "declaration" => Self::Declaration,
            "defers" => Self::Defers,
            "loads" => Self::Loads,
            "outside" => Self::Outside,
            "enquiry" => Self::Enquiry,
            _ => return None,
        })
    }
}

/// How a predicate runs or stores the code in one of its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Role {
    /// It is called, with this many more arguments.
    Goal(usize),
    /// It is a list, and each element is called with this many more arguments.
    Goals(usize),
    /// It is called, less any `Variable^` in front.
    Quantified,
    Grammar,
    /// It is asserted.
    Clause,
}

impl Role {
    fn parse(specifier: &str) -> Option<Self> {
        match (specifier, specifier.strip_prefix('[')) {
            ("^", _) => Some(Self::Quantified),
            ("//", _) => Some(Self::Grammar),
            ("clause", _) => Some(Self::Clause),
            (_, Some(list)) => list.strip_suffix(']')?.parse().ok().map(Self::Goals),
            (extra, None) => extra.parse().ok().map(Self::Goal),
        }
    }
}

/// The text is kept as it was written, so that start-up parses none of it.
#[derive(Clone, Copy, Default)]
pub struct Properties {
    modes: &'static str,
    words: &'static str,
}

impl From<ModeLine> for Properties {
    fn from(line: ModeLine) -> Self {
        let (modes, words) = (line.modes, line.properties);
        Self { modes, words }
    }
}

impl Properties {
    pub const fn new(words: &'static str) -> Self {
        Self { modes: "", words }
    }

    pub fn has(self, property: Property) -> bool {
        items(self.words).any(|word| Property::parse(word) == Some(property))
    }

    /// The arguments that are called or asserted, in order and counted from 0.
    pub fn roles(self) -> Vec<(usize, Role)> {
        let role = |(index, specifier)| Some((index, Role::parse(specifier)?));
        self.specifiers().filter_map(role).collect()
    }

    /// The arguments that must know the caller's module: those with a role, and those marked `:`.
    pub fn module_sensitive(self) -> Vec<usize> {
        self.arguments(|specifier| specifier == ":" || Role::parse(specifier).is_some())
    }

    pub fn evaluated(self) -> Vec<usize> {
        self.arguments(|specifier| specifier == "expr")
    }

    fn arguments(self, is_wanted: fn(&str) -> bool) -> Vec<usize> {
        let wanted = self.specifiers().filter(|(_, it)| is_wanted(it));
        wanted.map(|(index, _)| index).collect()
    }

    fn specifiers(self) -> impl Iterator<Item = (usize, &'static str)> {
        let meta = items(self.words).find_map(|word| word.strip_prefix("meta(")?.strip_suffix(')'));
        let specifier = move |item: &'static str| match meta {
            Some(_) => item,
            None if item.starts_with(':') => "0",
            None => "?",
        };
        items(meta.unwrap_or(self.modes)).map(specifier).enumerate()
    }

    /// Whether every word has a meaning. The other methods pass over one that has none.
    #[cfg(test)]
    pub fn are_well_formed(self, arity: usize) -> bool {
        let is_word = |word: &str| word.starts_with("meta(") || Property::parse(word).is_some();
        let is_specifier = |(index, text)| {
            index < arity && (matches!(text, ":" | "expr" | "?") || Role::parse(text).is_some())
        };
        items(self.words).all(is_word) && self.specifiers().all(is_specifier)
    }
}
