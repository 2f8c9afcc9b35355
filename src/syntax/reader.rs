//! Reading: the clauses of a text in turn, a text that is one term, or one that is a number.

use super::diagnosis::diagnose;
use super::dialect::Leniency;
use super::lexer::{Kind, Lexer, Lexis};
use super::parser::{Failure, Parser, Reason, negated};
use super::{Bookmark, Boundary, Dialect, ReadTerm, SyntaxError};
use crate::atom::{Atom, Atoms, Functor};
use crate::term::{Cell, Heap, Number, atoms_in};

/// The clauses of a source text.
#[derive(Clone)]
pub struct Reader<'text> {
    text: &'text str,
    at: Bookmark,
    needs_full_stop: bool,
    is_source: bool,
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
            is_source: true,
        }
    }

    /// For `read_term/2`, which accepts nothing beyond the dialect's own syntax and constraints.
    pub fn strict(self) -> Self {
        Self {
            is_source: false,
            ..self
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
        let read = match self.attempt(heap, atoms, dialect, dialect.leniency().into()) {
            Ok(read) => read,
            Err(failure) => self.retry(heap, atoms, dialect, failure)?,
        };
        if let Some(read) = read.as_ref().filter(|_| self.is_source && dialect.is_swi) {
            drop_empty_brackets(heap, read.term);
        }
        Ok(read)
    }

    /// Moves on only if it succeeds.
    fn attempt(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: &Dialect,
        lexis: Lexis,
    ) -> Result<Option<ReadTerm>, Failure> {
        let top = heap.top();
        let lexer = || Lexer::new(self.text, self.at, lexis);
        let parser = Parser::new(lexer(), heap, atoms, dialect);
        if parser.is_at_end() {
            self.at = lexer().token().end();
            return Ok(None);
        }
        let parsed = parser.clause(self.needs_full_stop);
        let (read, end) = parsed.inspect_err(|_| heap.cells.truncate(top))?;
        self.at = end;
        Ok(Some(read))
    }

    /// A second chance, with the spare operators and, for source, more leniency. Since only an error
    /// leads here, neither can change what a correct clause means.
    #[cold]
    fn retry(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: &Dialect,
        mut failure: Failure,
    ) -> Result<Option<ReadTerm>, SyntaxError> {
        let mut lexis = Lexis::from(dialect.leniency());
        let mut wider = dialect.clone();
        if self.is_source || !dialect.is_swi {
            let first = Lexer::new(self.text, self.at, lexis).token();
            let is_directive = self.is_source && matches!(first.text, ":-" | "?-");
            wider.operators = dialect.operators.with_spares(atoms, is_directive);
            if self.is_source {
                lexis = lexis.leniency.max(Leniency::Common).into();
            }
            let top = heap.top();
            match self.attempt(heap, atoms, &wider, lexis) {
                Ok(mut read) => {
                    let is_new =
                        |name| !dialect.operators.contains(name) && wider.operators.contains(name);
                    let is_constraint = |name| atoms.text(name).starts_with('#') && is_new(name);
                    if let Some(read) = &mut read {
                        read.needs_constraint_operators =
                            atoms_in(&heap.cells[top..]).any(is_constraint);
                    }
                    return Ok(read);
                }
                Err(later) => failure = later,
            }
        }
        let cure = (!dialect.is_swi).then(|| self.read_by_swi(heap, atoms, dialect));
        // Leniency lets the parser run on past two common mistakes, which are best explained where
        // they were made: a quote that is not closed on its line, and a bracket not closed before `:-`.
        let strict = Lexis {
            leniency: Leniency::Iso,
            spans_lines: false,
        };
        if let Some(early) = self.failure(heap, atoms, &wider, strict)
            && self.text[early.offset..].starts_with(":-")
            && (failure.reason == Reason::Ambiguous || self.text[failure.offset..].starts_with('.'))
        {
            (lexis, failure) = (strict, early);
        } else if failure.follows_long_quote {
            let by_lines = Lexis {
                spans_lines: false,
                ..lexis
            };
            if let Some(early) = self.failure(heap, atoms, &wider, by_lines) {
                (lexis, failure) = (by_lines, early);
            }
        }
        let (error, next_clause) =
            diagnose(self.text, self.at, lexis, failure, atoms, &wider.operators);
        self.at = next_clause;
        Err(match cure.flatten() {
            Some(functor) => error.cured_by_swi(functor),
            None => error,
        })
    }

    /// Why the next clause cannot be read in this way. It changes nothing.
    fn failure(
        &self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: &Dialect,
        lexis: Lexis,
    ) -> Option<Failure> {
        let top = heap.top();
        let failure = self.clone().attempt(heap, atoms, dialect, lexis).err();
        heap.cells.truncate(top);
        failure
    }

    /// The functor of the next clause, if SWI-Prolog's dialect can read it. It changes nothing.
    fn read_by_swi(
        &self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: &Dialect,
    ) -> Option<Functor> {
        let swi = Dialect {
            operators: dialect.operators.clone().with_swi(atoms),
            ..dialect.clone()
        };
        let top = heap.top();
        let read = self
            .clone()
            .attempt(heap, atoms, &swi, Leniency::Swi.into());
        let functor = heap.functor(read.ok()??.term).unwrap_or(Functor::LIST);
        heap.cells.truncate(top);
        Some(functor)
    }
}

/// As a head or a goal, SWI-Prolog's `name()` means `name`.
fn drop_empty_brackets(heap: &mut Heap, clause: Cell) {
    const CONNECTIVES: [Atom; 11] = [
        Atom::NECK,
        Atom::known("?-"),
        Atom::known("-->"),
        Atom::known("=>"),
        Atom::known(":"),
        Atom::COMMA,
        Atom::SEMICOLON,
        Atom::BAR,
        Atom::ARROW,
        Atom::SOFT_ARROW,
        Atom::NOT,
    ];
    let (mut next, mut pending) = (Some(clause), Vec::new());
    while let Some(place) = next {
        if let Some([name]) = heap.unpack(place, Atom::NO_ARGUMENTS) {
            heap.cells[place.position()] = name;
        } else if heap
            .functor(place)
            .is_some_and(|it| CONNECTIVES.contains(&it.name))
        {
            pending.extend(heap.places(place));
        }
        next = pending.pop();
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
    read_only_term(Reader::new(text).strict(), heap, atoms, dialect)
}

/// Like [`read_whole`], but as lenient as a source text is read.
pub fn read_query(
    text: &str,
    heap: &mut Heap,
    atoms: &mut Atoms,
    dialect: &Dialect,
) -> Result<ReadTerm, SyntaxError> {
    read_only_term(Reader::new(text), heap, atoms, dialect)
}

fn read_only_term(
    mut reader: Reader,
    heap: &mut Heap,
    atoms: &mut Atoms,
    dialect: &Dialect,
) -> Result<ReadTerm, SyntaxError> {
    reader.needs_full_stop = false;
    let read = reader.read(heap, atoms, dialect)?;
    let next = Lexer::new(reader.text, reader.at, dialect.leniency().into()).token();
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

impl Dialect {
    /// The number that `number_codes/2` makes of a text: layout may come first, but nothing after.
    pub fn read_number(&self, text: &str) -> Option<Number> {
        if (self.is_swi || !text.starts_with('+'))
            && let Ok(value) = text.parse()
        {
            return Some(Number::Integer(value));
        }
        let mut lexer = Lexer::new(text, Bookmark::default(), self.leniency().into());
        let first = lexer.token();
        let is_negative = matches!(&first.kind, Kind::Name(name) if name == "-");
        let is_signed = is_negative || self.is_swi && first.text == "+";
        let token = if is_signed {
            lexer.token()
        } else {
            first.clone()
        };
        let is_apart = self.is_swi && token.offset > first.end().offset;
        match &token.kind {
            Kind::Number(number) if token.end().offset == text.len() && !is_apart => {
                Some(if is_negative {
                    negated(number)
                } else {
                    number.clone()
                })
            }
            _ => None,
        }
    }
}
