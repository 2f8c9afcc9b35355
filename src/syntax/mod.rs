//! Prolog text: reading it into terms, and writing terms as it.
//!
//! The syntax is ISO's (clause 6, with the corrigenda), extended to Unicode. What the writer quotes,
//! the reader reads back as the same term. Neither recurses.

mod boundary;
mod characters;
mod diagnosis;
mod dialect;
mod encoding;
pub mod grammar;
mod lexer;
mod listing;
mod numerals;
mod operators;
mod parser;
mod position;
mod quotes;
mod reader;
pub mod single_sided;
mod spelling;
#[cfg(test)]
mod tests;
mod writer;

pub use boundary::{Boundary, clause_length};
pub use characters::uncapitalised;
pub use diagnosis::{PERCENT_FOR_REMAINDER, SyntaxError, percent_for_remainder};
pub use dialect::{Dialect, DoubleQuotes};
pub use encoding::{decode, legacy_character, tidy};
pub use operators::{Fixity, MAX_PRIORITY, Operator, Operators, Specifier};
pub use position::{Bookmark, NamedVariable, Position, Positions, ReadTerm, Span};
pub use reader::{Reader, read_query, read_whole};
pub use spelling::quoted_atom;
pub use writer::{WriteOptions, Writer};
