//! The names and the errors that both directions of conversion share.

use std::fmt;

use crate::engine::{Error, Term};

/// `HttpRequest` and `HTTPRequest` both become `http_request`.
pub fn snake_case(name: &str) -> String {
    let letters = Vec::from_iter(name.chars());
    let mut snake = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| letters[index]);
        let starts_word = |before: char| {
            let is_before_lower = letters.get(index + 1).is_some_and(|it| it.is_lowercase());
            before.is_alphanumeric() && (!before.is_uppercase() || is_before_lower)
        };
        if letter.is_uppercase() && before.is_some_and(starts_word) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// An error, and where in the value it arose.
#[derive(Debug)]
pub struct Fault {
    error: Error,
    /// The innermost field first.
    path: Vec<&'static str>,
}

impl Fault {
    pub fn in_field(mut self, field: &'static str) -> Self {
        self.path.push(field);
        self
    }

    fn invalid(message: impl fmt::Display) -> Self {
        Error::Conversion(Term::compound("invalid_value", [message.to_string()])).into()
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let path = Vec::new();
        Self { error, path }
    }
}

impl From<Fault> for Error {
    fn from(Fault { error, mut path }: Fault) -> Self {
        path.reverse();
        match error {
            Self::Conversion(fault) if !path.is_empty() => {
                Self::Conversion(Term::compound("in_field", [path.join(".").into(), fault]))
            }
            other => other,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.error.fmt(formatter)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::invalid(message)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::invalid(message)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_split_into_words() {
        let names = [
            "Ticket",
            "ReadOnly",
            "HTTPRequest",
            "Utf8Text",
            "read_only",
            "IO",
            "A_B",
        ];
        let snakes = [
            "ticket",
            "read_only",
            "http_request",
            "utf8_text",
            "read_only",
            "io",
            "a_b",
        ];
        assert_eq!(names.map(super::snake_case), snakes);
    }
}
