//! Mode lines, which head the entries of the reference and the public predicates of the library.

/// `name(Modes...)`, then `//` for a nonterminal, then ` is ` and any properties.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct ModeLine {
    pub name: &'static str,
    pub arity: usize,
    /// What stands between the brackets.
    pub modes: &'static str,
    /// What follows ` is `.
    pub properties: &'static str,
}

impl ModeLine {
    pub fn parse(line: &'static str) -> Option<Self> {
        let (head, properties) = line.split_once(" is ").unwrap_or((line, ""));
        let nonterminal = head.strip_suffix("//");
        let head = nonterminal.unwrap_or(head);
        let (name, rest) = match head.strip_prefix('\'') {
            Some(quoted) => quoted.split_once('\'')?,
            None => head.split_at(head.find('(').unwrap_or(head.len())),
        };
        let modes = match rest {
            "" => "",
            _ => rest.strip_prefix('(')?.strip_suffix(')')?,
        };
        Some(Self {
            name,
            arity: items(modes).count() + nonterminal.map_or(0, |_| 2),
            modes,
            properties,
        })
    }
}

/// Splits a text at the commas that are outside brackets.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(matches!(character, '(' | '['));
        depth -= i32::from(matches!(character, ')' | ']'));
        depth == 0 && character == ','
    };
    text.split_terminator(is_separator).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::ModeLine;

    #[test]
    fn a_mode_line_gives_a_name_and_an_arity() {
        let declared = |line| ModeLine::parse(line).map(|line| (line.name, line.arity));
        assert_eq!(declared("repeat is iso"), Some(("repeat", 0)));
        assert_eq!(declared("f(+A, ?g(B, C), -[D, E])"), Some(("f", 3)));
        assert_eq!(declared("blanks//"), Some(("blanks", 2)));
        assert_eq!(declared("many(:A)// is meta(//)"), Some(("many", 3)));
        assert_eq!(declared("','(:First, :Second)"), Some((",", 2)));
        assert_eq!(declared("/(+Free, +Lambda)"), Some(("/", 2)));
    }
}
