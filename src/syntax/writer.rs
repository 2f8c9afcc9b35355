//! Terms as text (ISO 7.10.5).
//!
//! The writer keeps a stack of what is still to be written. It brackets a term only where the parser
//! needs it, and puts a space between two tokens only where they would otherwise run together.

use dashu_int::{Sign, UBig};
use foldhash::HashMap;

use super::characters::{is_alphanumeric, is_symbol, starts_variable};
use super::operators::ARGUMENT_PRIORITY;
use super::spelling::{in_quotes, needs_quotes};
use super::{Dialect, Fixity, MAX_PRIORITY, Operator};
use crate::atom::{Atom, Atoms, Functor};
use crate::collections::IndexMap;
use crate::error::{Result, Throw};
use crate::term::{Cell, Heap, Number, View};

const NUMBERED_VARIABLE: Functor = Functor::known("$VAR", 1);

/// The options of `write_term/2`. The default is that of an empty option list.
#[derive(Clone, Debug)]
pub struct WriteOptions {
    pub quoted: bool,
    pub ignore_ops: bool,
    pub numbervars: bool,
    /// A space after each comma, as in a listing.
    pub spacing: bool,
    /// A term above this priority is bracketed. Below 999 the term is taken for an operand, so an atom
    /// that is an operator is bracketed too.
    pub priority: u16,
    /// Deeper terms, and the rest of longer lists, are written `...`.
    pub max_depth: usize,
    /// Names for unbound variables, each dereferenced.
    pub variable_names: HashMap<Cell, String>,
    /// In SWI-Prolog's dialect, whether variables are named `A`, `B` and so on.
    pub letters: bool,
    /// A longer text is a `resource_error(memory)`.
    pub max_bytes: usize,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            quoted: false,
            ignore_ops: false,
            numbervars: false,
            spacing: false,
            priority: MAX_PRIORITY,
            max_depth: usize::MAX,
            variable_names: HashMap::default(),
            letters: false,
            max_bytes: 1 << 28,
        }
    }
}

impl WriteOptions {
    /// As `write/1`.
    pub fn plain() -> Self {
        Self {
            numbervars: true,
            ..Self::default()
        }
    }

    /// As `writeq/1`.
    pub fn quoted() -> Self {
        Self {
            quoted: true,
            ..Self::plain()
        }
    }

    /// As `write_canonical/1`.
    pub fn canonical() -> Self {
        Self {
            quoted: true,
            ignore_ops: true,
            letters: true,
            ..Self::default()
        }
    }
}

/// Writes the terms of one engine.
#[derive(Clone, Copy)]
pub struct Writer<'engine> {
    pub(super) heap: &'engine Heap,
    pub(super) atoms: &'engine Atoms,
    pub(super) dialect: &'engine Dialect,
    poll: &'engine dyn Fn() -> Result<()>,
}

impl<'engine> Writer<'engine> {
    pub fn new(heap: &'engine Heap, atoms: &'engine Atoms, dialect: &'engine Dialect) -> Self {
        Self {
            heap,
            atoms,
            dialect,
            poll: &|| Ok(()),
        }
    }

    /// Calls `poll` now and then as a long text grows, so that it can end the work.
    pub fn polling(self, poll: &'engine dyn Fn() -> Result<()>) -> Self {
        Self { poll, ..self }
    }

    pub(super) fn note_growth(self, old_length: usize, length: usize) -> Result<()> {
        if old_length >> 16 == length >> 16 {
            Ok(())
        } else {
            (self.poll)()
        }
    }

    /// The whole term. A cyclic one is a `representation_error(acyclic_term)` unless `max_depth` is set.
    pub fn text(self, term: Cell, options: &WriteOptions) -> Result<String> {
        if options.max_depth == usize::MAX {
            check_size(self.heap, term, options.max_bytes)?;
        }
        let text = if options.letters && self.dialect.is_swi {
            let variable_names = letters(self.heap, term).collect();
            self.render(
                term,
                &WriteOptions {
                    variable_names,
                    ..options.clone()
                },
            )?
        } else {
            self.render(term, options)?
        };
        if text.len() > options.max_bytes {
            return Err(Throw::out_of_memory());
        }
        Ok(text)
    }

    /// For a message: the whole term if it is of a readable size, and otherwise its outline.
    pub fn abbreviated(self, term: Cell, options: &WriteOptions) -> String {
        let mut options = WriteOptions {
            max_bytes: options.max_bytes.min(2000),
            ..options.clone()
        };
        if self.heap.tree_size(term, options.max_bytes / 2).is_none() {
            options.max_depth = options.max_depth.min(10);
        }
        let mut text = self.render(term, &options).unwrap_or_default();
        if text.len() > options.max_bytes {
            text.truncate(text.floor_char_boundary(options.max_bytes));
            text.push_str("...");
        }
        text
    }

    /// Stops as soon as the text is longer than `max_bytes`.
    fn render(self, term: Cell, options: &WriteOptions) -> Result<String> {
        let mut page = Page {
            writer: self,
            options,
            text: String::new(),
            pending: Vec::new(),
            after_prefix: false,
        };
        let depth = options.max_depth;
        if options.priority < ARGUMENT_PRIORITY {
            page.operand(term, options.priority, depth);
        } else {
            page.term(term, options.priority, depth);
        }
        while page.text.len() <= options.max_bytes
            && let Some(task) = page.pending.pop()
        {
            let length = page.text.len();
            page.perform(task);
            self.note_growth(length, page.text.len())?;
        }
        self.heap.spend(page.text.len());
        Ok(page.text)
    }
}

/// Refuses, without writing it, a term that is cyclic or whose shared parts multiply past `max_bytes`.
pub(super) fn check_size(heap: &Heap, term: Cell, max_bytes: usize) -> Result<()> {
    if heap.tree_size(term, heap.top()).is_some() {
        return Ok(());
    }
    if !heap.is_acyclic(term) {
        return Err(Throw::representation_error("acyclic_term"));
    }
    // A lower bound on each compound term's text, found after those of its arguments.
    let mut sizes = HashMap::<Cell, usize>::default();
    let mut pending = vec![heap.deref(term)];
    while let Some(&term) = pending.last() {
        let waiting = pending.len();
        let mut size = 1usize;
        for argument in heap
            .arguments(term)
            .iter()
            .map(|&argument| heap.deref(argument))
        {
            match sizes.get(&argument) {
                None if argument.is_compound() => pending.push(argument),
                known => size = size.saturating_add(*known.unwrap_or(&1)),
            }
        }
        if size > max_bytes {
            return Err(Throw::out_of_memory());
        }
        if pending.len() == waiting {
            sizes.insert(term, size);
            pending.pop();
        }
    }
    Ok(())
}

/// Something still to be written. `depth` is how many more levels may be shown.
enum Task {
    Term {
        term: Cell,
        limit: u16,
        depth: usize,
    },
    Operand {
        term: Cell,
        limit: u16,
        depth: usize,
    },
    /// The arguments at these heap positions, each after a comma.
    Arguments {
        next: usize,
        end: usize,
        depth: usize,
    },
    /// What follows an element of a list.
    Tail {
        tail: Cell,
        depth: usize,
    },
    Infix(Atom),
    Postfix(Atom),
    Close(char),
}

struct Page<'a> {
    writer: Writer<'a>,
    options: &'a WriteOptions,
    text: String,
    pending: Vec<Task>,
    /// Whether the last token was a prefix operator, which `(` would turn into a functor.
    after_prefix: bool,
}

impl Page<'_> {
    fn is_swi(&self) -> bool {
        self.writer.dialect.is_swi
    }

    fn perform(&mut self, task: Task) {
        match task {
            Task::Term { term, limit, depth } => self.term(term, limit, depth),
            Task::Operand { term, limit, depth } => self.operand(term, limit, depth),
            Task::Arguments { next, end, depth } => {
                self.comma();
                self.arguments(next, end, depth);
            }
            Task::Tail { tail, depth } => self.tail(tail, depth),
            Task::Infix(name) => self.infix(name),
            Task::Postfix(name) => self.atom(name),
            Task::Close(bracket) => self.text.push(bracket),
        }
    }

    fn operand(&mut self, term: Cell, limit: u16, depth: usize) {
        let Writer { heap, dialect, .. } = self.writer;
        if heap
            .atom(term)
            .is_some_and(|atom| dialect.operators.contains(atom))
        {
            self.open("(", ')');
        }
        self.term(term, limit, depth);
    }

    fn term(&mut self, term: Cell, limit: u16, depth: usize) {
        if depth == 0 {
            return self.token("...");
        }
        match self.writer.heap.view(term) {
            View::Variable(variable) => match self.options.variable_names.get(&variable) {
                Some(name) => self.token(name),
                None => self.token(&format!("_{}", variable.position())),
            },
            View::Number(number) => self.token(&self.writer.dialect.number_text(&number)),
            View::Atom(atom) => self.atom(atom),
            View::String => match self.writer.heap.string(term).unwrap_or_default() {
                text if self.options.quoted => self.token(&in_quotes(text, '"', self.is_swi())),
                text => self.token(text),
            },
            View::Compound(functor) => self.compound(term, functor, limit, depth - 1),
        }
    }

    fn compound(&mut self, term: Cell, functor: Functor, limit: u16, depth: usize) {
        let heap = self.writer.heap;
        let first = heap.arguments(term)[0];
        if let Some(name) = self.numbered_variable(term) {
            self.token(&name);
        } else if let Some(operator) = self.operator(term) {
            if operator.priority > limit {
                self.open("(", ')');
            }
            self.operation(functor.name, operator, heap.arguments(term), depth);
        } else if functor == Functor::new(Atom::NO_ARGUMENTS, 1)
            && let Some(name) = heap.atom(first).filter(|_| self.is_swi())
        {
            self.atom(name);
            self.open("(", ')');
        } else if (!self.options.ignore_ops || self.is_swi()) && functor == Functor::LIST {
            self.open("[", ']');
            self.element(first, heap.arguments(term)[1], depth);
        } else if !self.options.ignore_ops && functor == Functor::new(Atom::CURLY, 1) {
            self.open("{", '}');
            self.pending.push(Task::Term {
                term: first,
                limit: MAX_PRIORITY,
                depth,
            });
        } else {
            self.atom(functor.name);
            self.open("(", ')');
            let positions = heap.argument_positions(term);
            self.arguments(positions.start, positions.end, depth);
        }
    }

    fn arguments(&mut self, next: usize, end: usize, depth: usize) {
        if next + 1 < end {
            self.pending.push(Task::Arguments {
                next: next + 1,
                end,
                depth,
            });
        }
        self.argument(Cell::reference(next), depth);
    }

    fn argument(&mut self, term: Cell, depth: usize) {
        self.pending.push(Task::Term {
            term,
            limit: ARGUMENT_PRIORITY,
            depth,
        });
    }

    fn element(&mut self, head: Cell, tail: Cell, depth: usize) {
        self.pending.push(Task::Tail { tail, depth });
        self.argument(head, depth);
    }

    fn tail(&mut self, tail: Cell, depth: usize) {
        match self.writer.heap.split_list(tail) {
            Some((head, tail)) if depth > 1 => {
                self.comma();
                self.element(head, tail, depth - 1);
            }
            Some(_) => self.text.push_str("|..."),
            None if self.writer.heap.deref(tail) == Cell::NIL => {}
            None => {
                self.text.push('|');
                self.argument(tail, depth);
            }
        }
    }

    fn operation(&mut self, name: Atom, operator: Operator, operands: &[Cell], depth: usize) {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let right = Task::Operand {
            term: last,
            limit: operator.right(),
            depth,
        };
        match operator.specifier.fixity() {
            Fixity::Prefix => {
                self.atom(name);
                self.after_prefix = true;
                // To ISO `- 1` is a number, so the compound term is `- (1)`.
                if name == Atom::MINUS && self.starts_with_digit(last, operator.right(), depth) {
                    match self.is_swi() {
                        true => self.text.push(' '),
                        false => self.open("(", ')'),
                    }
                }
                return self.pending.push(right);
            }
            Fixity::Infix => self.pending.extend([right, Task::Infix(name)]),
            Fixity::Postfix => self.pending.push(Task::Postfix(name)),
        }
        let limit = self.left_limit(operator, first);
        self.pending.push(Task::Operand {
            term: first,
            limit,
            depth,
        });
    }

    /// The highest priority that the left operand of `operator` may have without brackets. An operand
    /// that would swallow `operator` into its own right side needs brackets at any priority.
    fn left_limit(&self, operator: Operator, operand: Cell) -> u16 {
        match self.operator(operand) {
            Some(inner) if inner.right() >= operator.priority => 0,
            _ => operator.left(),
        }
    }

    fn starts_with_digit(&self, mut term: Cell, mut limit: u16, depth: usize) -> bool {
        let heap = self.writer.heap;
        // No chain of left operands is longer than the heap, unless it is a cycle.
        for _ in 0..depth.min(heap.top()) {
            match self.operator(term) {
                Some(operator)
                    if operator.priority <= limit
                        && operator.specifier.fixity() != Fixity::Prefix =>
                {
                    term = heap.arguments(term)[0];
                    limit = self.left_limit(operator, term);
                }
                _ => break,
            }
        }
        heap.number(term)
            .is_some_and(|number| !is_negative(&number))
    }

    /// The operator that the term is written with, if any.
    fn operator(&self, term: Cell) -> Option<Operator> {
        let functor = self.writer.heap.functor(term)?;
        if self.options.ignore_ops
            || functor == Functor::LIST
            || functor.name == Atom::CURLY
            || self.numbered_variable(term).is_some()
        {
            return None;
        }
        let role = |fixity| self.writer.dialect.operators.get(functor.name, fixity);
        match functor.arity() {
            1 => role(Fixity::Postfix).or_else(|| role(Fixity::Prefix)),
            2 => role(Fixity::Infix),
            _ => None,
        }
    }

    /// The name of a term `'$VAR'(N)`, if the option asks for it.
    fn numbered_variable(&self, term: Cell) -> Option<String> {
        let heap = self.writer.heap;
        if !self.options.numbervars || heap.functor(term)? != NUMBERED_VARIABLE {
            return None;
        }
        if let Some(name) = heap.atom(heap.arguments(term)[0]).filter(|_| self.is_swi()) {
            let name = self.writer.atoms.text(name);
            let is_variable =
                name.starts_with(starts_variable) && name.chars().all(is_alphanumeric);
            return is_variable.then(|| name.into());
        }
        let number = match heap.number(heap.arguments(term)[0])? {
            Number::Integer(value) => value.try_into().ok()?,
            Number::Big(value) => value.try_into().ok()?,
            Number::Float(_) => return None,
        };
        Some(variable_name(number))
    }

    fn infix(&mut self, name: Atom) {
        match name {
            Atom::COMMA => self.comma(),
            Atom::BAR => self.text.push('|'),
            _ => {
                let is_word = self.writer.atoms.text(name).starts_with(is_alphanumeric);
                if is_word && self.options.spacing {
                    self.text.push(' ');
                }
                let length = self.text.len();
                self.atom(name);
                // SWI-Prolog puts a space after an operator if it needed one before it.
                let is_apart =
                    self.text[length..].starts_with(' ') || is_word && self.options.spacing;
                if if self.is_swi() { is_apart } else { is_word } {
                    self.text.push(' ');
                }
            }
        }
    }

    fn comma(&mut self) {
        self.text
            .push_str(if self.options.spacing { ", " } else { "," });
    }

    fn open(&mut self, opening: &str, closing: char) {
        self.token(opening);
        self.pending.push(Task::Close(closing));
    }

    fn atom(&mut self, atom: Atom) {
        let text = self.writer.atoms.text(atom);
        if self.options.quoted && (needs_quotes(text) || text == "[]" && atom != Atom::NIL) {
            self.token(&in_quotes(text, '\'', self.is_swi()));
        } else {
            self.token(text);
        }
    }

    fn token(&mut self, token: &str) {
        if let (Some(last), Some(first)) = (self.text.chars().next_back(), token.chars().next()) {
            let would_join = match first {
                '(' => self.after_prefix,
                '\'' => last == '\'' || last.is_ascii_digit(),
                _ => {
                    is_alphanumeric(last) && is_alphanumeric(first)
                        || is_symbol(last) && is_symbol(first)
                }
            };
            if would_join {
                self.text.push(' ');
            }
        }
        self.after_prefix = false;
        self.text.push_str(token);
    }
}

/// `A`, `B` and so on for the variables that occur more than once, and `_` for the others.
pub(super) fn letters(heap: &Heap, term: Cell) -> impl Iterator<Item = (Cell, String)> {
    let mut is_repeated = IndexMap::default();
    let mut pending = vec![term];
    while let Some(term) = pending.pop() {
        if heap.is_variable(term) {
            is_repeated
                .entry(heap.deref(term))
                .and_modify(|it| *it = true)
                .or_insert(false);
        }
        pending.extend(heap.arguments(term).iter().rev());
    }
    let mut named = 0usize;
    is_repeated.into_iter().map(move |(variable, is_repeated)| {
        let name = if is_repeated {
            variable_name(named.into())
        } else {
            "_".into()
        };
        named += usize::from(is_repeated);
        (variable, name)
    })
}

/// `A` to `Z`, then `A1` and so on.
fn variable_name(number: UBig) -> String {
    let (letter, suffix) = (char::from(b'A' + &number % 26u8), number / 26u8);
    if suffix.is_zero() {
        letter.into()
    } else {
        format!("{letter}{suffix}")
    }
}

fn is_negative(number: &Number) -> bool {
    match number {
        Number::Integer(value) => *value < 0,
        Number::Big(value) => value.sign() == Sign::Negative,
        Number::Float(value) => value.is_sign_negative(),
    }
}
