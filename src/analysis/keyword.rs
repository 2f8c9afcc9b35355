//! The directives of conditional compilation, which are not predicates.

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    If,
    Elif,
    Else,
    Endif,
}

impl Keyword {
    pub fn of(name: &str, arity: usize) -> Option<Self> {
        match (name, arity) {
            ("if", 1) => Some(Self::If),
            ("elif", 1) => Some(Self::Elif),
            ("else", 0) => Some(Self::Else),
            ("endif", 0) => Some(Self::Endif),
            _ => None,
        }
    }
}
