//! Terms from tokens (ISO 6.3): an operator-precedence parser with a stack of its own.
//!
//! It alternates between two states. [`Parser::operand`] goes down through prefix operators and
//! opening brackets, pushing a frame for each, until it has a term. [`Parser::extend`] comes back up,
//! completing frames, until an operator or a comma calls for another operand. One token of lookahead
//! decides everything. On failure the parser says only where; [`super::diagnosis`] works out why.

use std::mem;

use foldhash::HashMap;

use super::dialect::Leniency;
use super::lexer::{Bracket, Kind, Lexer, Token};
use super::operators::{ARGUMENT_PRIORITY, Roles};
use super::{
    Bookmark, Dialect, DoubleQuotes, Fixity, MAX_PRIORITY, NamedVariable, Operator, Position,
    Positions, ReadTerm, Span,
};
use crate::atom::{Atom, Atoms, Functor};
use crate::term::{Cell, Heap, Number, Tag};

/// Up to this many variables, a search is quicker than a hash table.
const FEW_VARIABLES: usize = 16;

/// Why the parser stopped at the token that starts at `offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Failure {
    pub(super) reason: Reason,
    pub(super) offset: usize,
    /// Whether quoted text that began on an earlier line has just ended, or has no end. Then the
    /// likely mistake is a quote that was left open.
    pub(super) follows_long_quote: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    TermExpected,
    /// The token cannot follow a complete term.
    Unexpected,
    /// The token is a prefix operator that binds too loosely for its place.
    LoosePrefix,
    /// The token is an operator, used as an operand without brackets.
    BareOperator,
    TooManyArguments,
    /// The token is a comma that could end an argument, or go on with the clause inside it.
    Ambiguous,
}

#[derive(Clone, Copy)]
struct Operand {
    cell: Cell,
    span: Span,
    priority: u16,
}

/// A term that has been begun.
#[derive(Clone, Copy, PartialEq)]
enum Partial {
    Clause,
    /// An operator that waits for its last operand, with the operator's priority.
    Operation(Atom, u16),
    /// Likewise for SWI-Prolog's `Term {...}` and `Term[...]`, which are `'{}'(Block, Term)` and so on.
    Block(Atom, u16),
    Arguments(Atom),
    Elements,
    /// A list, after its `|`.
    Tail,
    Round,
    Curly,
}

/// The innermost brackets, as far as they make separators of the comma and the bar.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Term,
    Arguments,
    List,
}

#[derive(Clone, Copy)]
struct Frame {
    partial: Partial,
    within: Within,
    /// The highest priority of the operand that is awaited.
    limit: u16,
    /// Where the operands that the term has so far start.
    base: usize,
    opening: Span,
}

pub(super) struct Parser<'text, 'engine> {
    heap: &'engine mut Heap,
    atoms: &'engine mut Atoms,
    dialect: &'engine Dialect,
    lexer: Lexer<'text>,
    leniency: Leniency,
    next: Token<'text>,
    /// Where the latest token of several lines ends.
    end_of_long_token: Option<Position>,
    frame: Frame,
    outer_frames: Vec<Frame>,
    operands: Vec<Operand>,
    positions: Positions,
    variables: Vec<NamedVariable>,
    /// Indexes all but the first [`FEW_VARIABLES`].
    later_variables: Option<HashMap<&'text str, usize>>,
}

impl<'text, 'engine> Parser<'text, 'engine> {
    pub(super) fn new(
        mut lexer: Lexer<'text>,
        heap: &'engine mut Heap,
        atoms: &'engine mut Atoms,
        dialect: &'engine Dialect,
    ) -> Self {
        Self {
            next: lexer.token(),
            leniency: lexer.lexis.leniency,
            end_of_long_token: None,
            lexer,
            positions: Positions::starting_at(heap.top()),
            heap,
            atoms,
            dialect,
            frame: Frame {
                partial: Partial::Clause,
                within: Within::Term,
                limit: MAX_PRIORITY,
                base: 0,
                opening: Span::default(),
            },
            outer_frames: Vec::new(),
            operands: Vec::with_capacity(8),
            variables: Vec::new(),
            later_variables: None,
        }
    }

    pub(super) fn is_at_end(&self) -> bool {
        matches!(self.next.kind, Kind::EndOfText)
    }

    /// Reads a term and its full stop, and says where they end.
    pub(super) fn clause(mut self, needs_full_stop: bool) -> Result<(ReadTerm, Bookmark), Failure> {
        let whole = loop {
            let operand = self.operand()?;
            if let Some(whole) = self.extend(operand)? {
                break whole;
            }
        };
        if !matches!(self.next.kind, Kind::FullStop) && (needs_full_stop || !self.is_at_end()) {
            return Err(self.failure(Reason::Unexpected));
        }
        let term = self.place(whole.cell, whole.span);
        let read = ReadTerm {
            needs_constraint_operators: false,
            term,
            positions: self.positions,
            variables: self.variables,
        };
        Ok((read, self.next.end()))
    }

    fn operand(&mut self) -> Result<Operand, Failure> {
        loop {
            if !self.at_term() {
                return Err(self.failure(Reason::TermExpected));
            }
            let mut is_functor = self.lexer.at_arguments();
            let Token {
                kind,
                text,
                offset,
                mut span,
            } = self.advance();
            let name = match kind {
                Kind::Name(name) => self.atoms.intern(&name),
                Kind::Open(bracket) => {
                    let (partial, limit, empty) = match bracket {
                        Bracket::Round => (Partial::Round, MAX_PRIORITY, None),
                        Bracket::Square => {
                            (Partial::Elements, self.argument_limit(), Some(Atom::NIL))
                        }
                        Bracket::Curly => (Partial::Curly, MAX_PRIORITY, Some(Atom::CURLY)),
                    };
                    let Some(empty) = empty.filter(|_| self.next.kind == Kind::Close(bracket))
                    else {
                        self.begin(partial, limit, span);
                        continue;
                    };
                    is_functor = self.lexer.at_arguments();
                    span = span.through(self.advance().span);
                    empty
                }
                Kind::Number(number) => return Ok(primary(self.heap.new_number(&number), span)),
                Kind::DoubleQuoted(text) => {
                    return Ok(primary(self.text(&text, self.dialect.double_quotes), span));
                }
                Kind::BackQuoted(text) => {
                    return Ok(primary(self.text(&text, DoubleQuotes::Codes), span));
                }
                _ => return Ok(primary(self.variable(text, span), span)),
            };
            if is_functor {
                self.advance();
                if self.next.kind == Kind::Close(Bracket::Round) && self.leniency > Leniency::Iso {
                    let span = span.through(self.advance().span);
                    return Ok(primary(self.without_arguments(name), span));
                }
                self.begin(Partial::Arguments(name), self.argument_limit(), span);
            } else if let (Atom::MINUS, Kind::Number(number)) = (name, &self.next.kind)
                && (self.leniency < Leniency::Swi || self.next.offset == offset + 1)
            {
                let cell = self.heap.new_number(&negated(number));
                return Ok(primary(cell, span.through(self.advance().span)));
            } else if let Some(prefix) = self.prefix_role(name).map_err(|reason| Failure {
                offset,
                ..self.failure(reason)
            })? {
                self.begin(
                    Partial::Operation(name, prefix.priority),
                    prefix.right(),
                    span,
                );
            } else {
                return Ok(primary(name.into(), span));
            }
        }
    }

    fn argument_limit(&self) -> u16 {
        match self.leniency {
            Leniency::Iso => ARGUMENT_PRIORITY,
            _ => MAX_PRIORITY,
        }
    }

    /// `name()`.
    fn without_arguments(&mut self, name: Atom) -> Cell {
        if self.leniency < Leniency::Swi {
            return name.into();
        }
        self.heap.new_compound(Atom::NO_ARGUMENTS, &[name.into()])
    }

    /// Decides whether a name, just passed, is a prefix operator here or else an atom.
    fn prefix_role(&mut self, name: Atom) -> Result<Option<Operator>, Reason> {
        let Some(roles) = self.dialect.operators.roles(name) else {
            return Ok(None);
        };
        if let Some(prefix) = roles.get(Fixity::Prefix)
            && self.at_term()
            && !self.at_operator_only()
        {
            if prefix.priority <= self.frame.limit {
                return Ok(Some(prefix));
            } else if self.leniency > Leniency::Iso && self.at_infix_operator() {
                return Ok(None);
            } else if self.leniency == Leniency::Swi
                && prefix.priority < MAX_PRIORITY
                && self.frame.limit > 0
            {
                // `X = \+ a`: the operator takes what its place allows.
                return Ok(Some(Operator {
                    priority: self.frame.limit,
                    ..prefix
                }));
            } else if !roles.may_be_operand {
                return Err(Reason::LoosePrefix);
            }
        }
        // An operator is an atom only where it is all of an argument, or of what brackets hold.
        let is_alone = match (self.frame.partial, &self.next.kind) {
            (Partial::Operation(..), _) => false,
            (_, Kind::Comma | Kind::Bar) => self.frame.within != Within::Term,
            _ => !self.at_term(),
        };
        if is_alone || roles.may_be_operand || self.leniency > Leniency::Iso && self.ends_operand()
        {
            Ok(None)
        } else {
            Err(Reason::BareOperator)
        }
    }

    /// Builds on `term` until another operand is needed, or else returns the whole clause.
    fn extend(&mut self, mut term: Operand) -> Result<Option<Operand>, Failure> {
        loop {
            if let Some((name, operator)) = self.operator_after(term) {
                if let Kind::Open(_) = self.next.kind {
                    self.begin(Partial::Block(name, operator.priority), 0, term.span);
                    self.operands.push(term);
                    return Ok(None);
                }
                let span = term.span.through(self.advance().span);
                self.begin(
                    Partial::Operation(name, operator.priority),
                    operator.right(),
                    span,
                );
                self.operands.push(term);
                if operator.specifier.fixity() == Fixity::Infix {
                    return Ok(None);
                }
                term = self.finish_compound(name, operator.priority, span);
                continue;
            }
            if self.frame.partial == Partial::Clause {
                return Ok(Some(term));
            }
            self.operands.push(term);
            term = match (self.frame.partial, &self.next.kind) {
                (Partial::Operation(name, priority), _) => {
                    self.finish_compound(name, priority, term.span)
                }
                (Partial::Block(name, priority), _) => {
                    self.operands[self.frame.base..].reverse();
                    self.finish_compound(name, priority, term.span)
                }
                // In `assertz(a :- b, c)` the comma is likely to be meant for the body.
                (_, Kind::Comma)
                    if term.priority == MAX_PRIORITY && self.leniency < Leniency::Swi =>
                {
                    return Err(self.failure(Reason::Ambiguous));
                }
                (Partial::Arguments(_) | Partial::Elements, Kind::Comma) => break,
                (Partial::Elements, Kind::Bar) => {
                    self.frame.partial = Partial::Tail;
                    break;
                }
                (Partial::Arguments(name), Kind::Close(Bracket::Round)) => {
                    if self.operands.len() - self.frame.base > Functor::MAX_ARITY {
                        return Err(self.failure(Reason::TooManyArguments));
                    }
                    let closing = self.advance().span;
                    self.finish_compound(name, 0, closing)
                }
                (Partial::Curly, Kind::Close(Bracket::Curly)) => {
                    let closing = self.advance().span;
                    self.finish_compound(Atom::CURLY, 0, closing)
                }
                (Partial::Round, Kind::Close(Bracket::Round)) => {
                    let closing = self.advance().span;
                    self.finish(term.cell, 0, closing)
                }
                (Partial::Elements | Partial::Tail, Kind::Close(Bracket::Square)) => {
                    self.finish_list()
                }
                _ => return Err(self.failure(Reason::Unexpected)),
            };
        }
        self.advance();
        Ok(None)
    }

    /// The next token, if it is an infix or postfix operator that can take `left` in this frame.
    #[inline]
    fn operator_after(&self, left: Operand) -> Option<(Atom, Operator)> {
        let name = match &self.next.kind {
            Kind::Comma if self.frame.within == Within::Term => Atom::COMMA,
            Kind::Bar if self.frame.within != Within::List => Atom::BAR,
            Kind::Open(Bracket::Curly) if self.leniency == Leniency::Swi => Atom::CURLY,
            Kind::Open(Bracket::Square) if self.leniency == Leniency::Swi => Atom::NIL,
            Kind::Name(name) => self.atoms.find(name)?,
            _ => return None,
        };
        let operator = self.dialect.operators.roles(name)?.infix_or_postfix()?;
        (operator.priority <= self.frame.limit && left.priority <= operator.left())
            .then_some((name, operator))
    }

    #[inline]
    fn at_term(&self) -> bool {
        !matches!(
            self.next.kind,
            Kind::Close(_)
                | Kind::Comma
                | Kind::Bar
                | Kind::FullStop
                | Kind::EndOfText
                | Kind::Flawed(_)
        )
    }

    /// What the next token means as an operator, if it is one.
    fn next_roles(&self) -> Option<Roles> {
        match &self.next.kind {
            Kind::Name(name) => self.dialect.operators.roles(self.atoms.find(name)?),
            _ => None,
        }
    }

    /// Whether the next token is an operator that cannot start a term.
    fn at_operator_only(&self) -> bool {
        let only_follows =
            |roles: Roles| roles.get(Fixity::Prefix).is_none() && !roles.may_be_operand;
        // A minus sign starts a number even when it is no prefix operator.
        let is_minus = matches!(&self.next.kind, Kind::Name(name) if name == "-");
        !is_minus && !self.lexer.at_arguments() && self.next_roles().is_some_and(only_follows)
    }

    fn at_infix_operator(&self) -> bool {
        let roles = self.next_roles();
        roles.is_some_and(|roles| roles.infix_or_postfix().is_some())
    }

    /// Whether the next token can follow an operand.
    fn ends_operand(&self) -> bool {
        !self.at_term() || self.at_infix_operator()
    }

    #[inline]
    fn advance(&mut self) -> Token<'text> {
        let Span { start, end } = self.next.span;
        if start.line < end.line {
            self.end_of_long_token = Some(end);
        }
        mem::replace(&mut self.next, self.lexer.token())
    }

    fn failure(&self, reason: Reason) -> Failure {
        Failure {
            reason,
            offset: self.next.offset,
            follows_long_quote: matches!(self.next.kind, Kind::Flawed(_))
                && self.next.text.contains('\n')
                || self
                    .end_of_long_token
                    .is_some_and(|end| end.line == self.next.span.start.line),
        }
    }

    fn begin(&mut self, partial: Partial, limit: u16, opening: Span) {
        let frame = Frame {
            partial,
            within: match partial {
                Partial::Operation(..) | Partial::Block(..) => self.frame.within,
                Partial::Arguments(_) => Within::Arguments,
                Partial::Elements | Partial::Tail => Within::List,
                Partial::Clause | Partial::Round | Partial::Curly => Within::Term,
            },
            limit,
            base: self.operands.len(),
            opening,
        };
        self.outer_frames.push(mem::replace(&mut self.frame, frame));
    }

    /// Leaves the frame, whose term is `cell` and ends with `last`.
    fn finish(&mut self, cell: Cell, priority: u16, last: Span) -> Operand {
        let span = self.frame.opening.through(last);
        self.operands.truncate(self.frame.base);
        self.frame = self
            .outer_frames
            .pop()
            .expect("the clause's frame is never left");
        Operand {
            cell,
            span,
            priority,
        }
    }

    fn finish_compound(&mut self, name: Atom, priority: u16, last: Span) -> Operand {
        let arguments = self.frame.base..self.operands.len();
        let cell = self
            .heap
            .begin_compound(Functor::new(name, arguments.len()));
        for index in arguments {
            self.place(self.operands[index].cell, self.operands[index].span);
        }
        self.finish(cell, priority, last)
    }

    fn finish_list(&mut self) -> Operand {
        let closing = self.advance().span;
        if self.frame.partial == Partial::Elements {
            self.operands.push(primary(Cell::NIL, closing));
        }
        let list = Cell::pointer(Tag::List, self.heap.top());
        let tail = self.operands.len() - 1;
        for index in self.frame.base..tail {
            let (element, next) = (self.operands[index], self.operands[index + 1]);
            self.place(element.cell, element.span);
            if index + 1 == tail {
                self.place(next.cell, next.span);
            } else {
                self.place(
                    Cell::pointer(Tag::List, self.heap.top() + 1),
                    next.span.through(closing),
                );
            }
        }
        self.finish(list, 0, closing)
    }

    #[inline]
    fn place(&mut self, cell: Cell, span: Span) -> Cell {
        let place = self.heap.new_place(cell);
        self.positions.set(place, span);
        place
    }

    fn variable(&mut self, name: &'text str, span: Span) -> Cell {
        if name == "_" {
            return self.heap.new_variable();
        }
        let count = self.variables.len();
        let mut first = self.variables.iter().take(FEW_VARIABLES);
        let index = match first.position(|variable| variable.name == name) {
            Some(index) => index,
            None if count < FEW_VARIABLES => count,
            None => *self
                .later_variables
                .get_or_insert_default()
                .entry(name)
                .or_insert(count),
        };
        if index == count {
            let cell = self.heap.new_variable();
            self.variables.push(NamedVariable {
                name: name.into(),
                cell,
                occurrences: 0,
                span,
            });
        }
        self.variables[index].occurrences += 1;
        self.variables[index].cell
    }

    fn text(&mut self, text: &str, meaning: DoubleQuotes) -> Cell {
        let characters = text.chars();
        match meaning {
            DoubleQuotes::Codes => self
                .heap
                .new_list(characters.map(|code| Cell::count(code as usize))),
            DoubleQuotes::Chars => {
                let atom =
                    |character: char| self.atoms.intern(character.encode_utf8(&mut [0; 4])).into();
                self.heap.new_list(characters.map(atom))
            }
            DoubleQuotes::Atom => self.atoms.intern(text).into(),
            DoubleQuotes::String => self.heap.new_string(text),
        }
    }
}

fn primary(cell: Cell, span: Span) -> Operand {
    Operand {
        cell,
        span,
        priority: 0,
    }
}

/// The negative of a number token, which has no sign of its own.
pub(super) fn negated(number: &Number) -> Number {
    match number {
        Number::Integer(value) => Number::Integer(-value),
        Number::Big(value) => (-value).into(),
        Number::Float(value) if value.is_nan() => number.clone(),
        Number::Float(value) => Number::Float(-value),
    }
}
