//! Reading: the clauses of a text in turn, a text that is one term, or one that is a number.

use super::diagnosis::diagnose;
use super::lexer::{Kind, Lexer};
use super::parser::{Parser, negated};
use super::{Bookmark, Boundary, Dialect, Positions, Span, SyntaxError};
use crate::atom::Atoms;
use crate::term::{Cell, Heap, Number};

/// A term, and how it was written.
#[derive(Debug)]
pub struct ReadTerm {
    /// A [place](Heap::places), so that `positions` has the span of the whole term too.
    pub term: Cell,
    pub positions: Positions,
    /// All but `_`, in order of first appearance.
    pub variables: Vec<NamedVariable>,
}

#[derive(Clone, Debug)]
pub struct NamedVariable {
    pub name: String,
    pub cell: Cell,
    pub occurrences: usize,
    /// Of the first occurrence.
    pub span: Span,
}

/// The clauses of a text.
pub struct Reader<'text> {
    text: &'text str,
    at: Bookmark,
    needs_full_stop: bool,
}

impl<'text> Reader<'text> {
    pub fn new(text: &'text str) -> Self {
        Self::resume(text, Bookmark::default())
    }

    /// Goes on from the [bookmark](Self::bookmark) of an earlier reader of the same text.
    pub fn resume(text: &'text str, at: Bookmark) -> Self {
        Self {
            text,
            at,
            needs_full_stop: true,
        }
    }

    /// Just after the last clause that was read or skipped.
    pub fn bookmark(&self) -> Bookmark {
        self.at
    }

    /// The next clause, if there is one. After an error, reading goes on with the clause after it.
    pub fn read(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: &Dialect,
    ) -> Result<Option<ReadTerm>, SyntaxError> {
        if !dialect.converts() {
            return self.parse(heap, atoms, dialect);
        }
        let rest = &self.text[self.at.offset..];
        let converted = convert_clause(rest, dialect);
        let at = Bookmark {
            offset: 0,
            ..self.at
        };
        let mut reader = Reader {
            text: &converted,
            at,
            ..*self
        };
        let read = reader.parse(heap, atoms, dialect);
        // Conversion keeps the number of characters, though not of bytes.
        let passed = rest
            .chars()
            .take(converted[..reader.at.offset].chars().count());
        self.at.offset += passed.map(char::len_utf8).sum::<usize>();
        self.at.position = reader.at.position;
        read
    }

    fn parse(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: &Dialect,
    ) -> Result<Option<ReadTerm>, SyntaxError> {
        let top = heap.top();
        let parser = Parser::new(Lexer::new(self.text, self.at), heap, atoms, dialect);
        if parser.is_at_end() {
            self.at = Lexer::new(self.text, self.at).token().end();
            return Ok(None);
        }
        match parser.clause(self.needs_full_stop) {
            Ok((read, end)) => {
                self.at = end;
                Ok(Some(read))
            }
            Err(failure) => {
                heap.cells.truncate(top);
                let (error, next_clause) =
                    diagnose(self.text, self.at, failure, atoms, &dialect.operators);
                self.at = next_clause;
                Err(error)
            }
        }
    }
}

/// The first clause of `text`, after `char_conversion/2`.
fn convert_clause(text: &str, dialect: &Dialect) -> String {
    let mut boundary = Boundary::default();
    let convert = |character| {
        let converted = boundary.convert(character, dialect);
        (!boundary.ends_before(character, dialect)).then_some(converted)
    };
    text.chars().map_while(convert).collect()
}

/// Reads a text that holds exactly one term, with or without a full stop.
pub fn read_whole(
    text: &str,
    heap: &mut Heap,
    atoms: &mut Atoms,
    dialect: &Dialect,
) -> Result<ReadTerm, SyntaxError> {
    let mut reader = Reader {
        needs_full_stop: false,
        ..Reader::new(text)
    };
    let read = reader.read(heap, atoms, dialect)?;
    let next = Lexer::new(text, reader.at).token();
    match (read, next.kind) {
        (Some(read), Kind::EndOfText) => Ok(read),
        (Some(_), _) => Err(SyntaxError::new(
            next.span,
            "there is more text after the full stop",
            "only one term is read here; to join two goals, put a comma between them",
        )),
        (None, _) => Err(SyntaxError {
            incomplete: true,
            ..SyntaxError::new(
                next.span,
                "there is nothing to read",
                "write a term, such as `true`",
            )
        }),
    }
}

/// The number that `number_codes/2` makes of a text: layout may come first, but nothing after.
pub fn read_number(text: &str) -> Option<Number> {
    if !text.starts_with('+')
        && let Ok(value) = text.parse()
    {
        return Some(Number::Integer(value));
    }
    let mut lexer = Lexer::new(text, Bookmark::default());
    let mut token = lexer.token();
    let is_negative = matches!(&token.kind, Kind::Name(name) if name == "-");
    if is_negative {
        token = lexer.token();
    }
    let is_last = token.end().offset == text.len();
    match token.kind {
        Kind::Number(number) if is_last => Some(if is_negative {
            negated(&number)
        } else {
            number
        }),
        _ => None,
    }
}
