//! A clause laid out as a program has it: a goal to a line, and branches lined up.

use foldhash::{HashMap, HashSet};

use super::characters::is_symbol;
use super::operators::ARGUMENT_PRIORITY;
use super::writer::{check_size, letters};
use super::{MAX_PRIORITY, WriteOptions, Writer, grammar, single_sided};
use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::term::{Cell, Heap};

const INDENT: usize = 4;
/// Deeper branches are indented no further, which keeps the text linear in the size of the clause.
const MAX_INDENT: usize = 100;
/// SWI-Prolog breaks a goal that would end past this column.
const RIGHT_MARGIN: usize = 79;

/// The control constructs that start a line inside brackets, loosest first.
const BRANCHINGS: [&[(Atom, &str)]; 2] = [
    &[(Atom::SEMICOLON, ";   ")],
    &[(Atom::ARROW, "->  "), (Atom::SOFT_ARROW, "*-> ")],
];

/// Which control constructs can be written at some point without brackets of their own.
type Level = usize;
const DISJUNCTION: Level = 0;
const CONJUNCTION: Level = BRANCHINGS.len();
const GOAL: Level = CONJUNCTION + 1;

enum Task {
    /// A part of the body, whose further lines have this indentation.
    Body(Cell, Level, usize),
    /// A line with this indentation, that starts with this text.
    Line(usize, &'static str),
    Comma,
}

impl Writer<'_> {
    /// The text of `portray_clause/1`, which reads back as the clause.
    /// The variables in `names` have those names, and the others have letters.
    pub fn clause(
        self,
        clause: Cell,
        mut names: HashMap<Cell, String>,
        max_bytes: usize,
    ) -> Result<String> {
        let heap = self.heap;
        check_size(heap, clause, max_bytes)?;
        let given: HashSet<String> = names.values().cloned().collect();
        for (variable, mut letter) in letters(heap, clause) {
            while letter != "_" && given.contains(&letter) {
                letter.push('_');
            }
            names.entry(variable).or_insert(letter);
        }
        let options = WriteOptions {
            quoted: true,
            spacing: true,
            variable_names: names,
            max_bytes,
            ..WriteOptions::default()
        };
        let mut listing = Listing {
            writer: self,
            options,
            text: String::new(),
            pending: Vec::new(),
        };
        let rule = |neck| Some((heap.unpack(clause, neck)?, neck));
        let single_sided = rule(single_sided::ARROW).filter(|_| self.dialect.is_swi);
        match rule(Atom::NECK)
            .or(rule(grammar::RULE.name))
            .or(single_sided)
        {
            Some(([head, body], Atom::NECK))
                if heap.deref(body) == Cell::TRUE && is_plain_head(heap, head) =>
            {
                listing.term(head, MAX_PRIORITY)?
            }
            Some(([head, body], neck)) => {
                listing.term(head, MAX_PRIORITY - 1)?;
                listing.text.extend([" ", self.atoms.text(neck)]);
                listing.pending.extend([
                    Task::Body(body, CONJUNCTION, INDENT),
                    Task::Line(INDENT, ""),
                ]);
            }
            None => match heap.unpack(clause, Atom::NECK) {
                Some([directive]) => {
                    listing.text.push_str(":- ");
                    listing.term(directive, MAX_PRIORITY - 1)?;
                }
                None => listing.term(clause, MAX_PRIORITY)?,
            },
        }
        listing.finish()
    }
}

/// Whether the head, written alone, is still taken for a fact.
fn is_plain_head(heap: &Heap, head: Cell) -> bool {
    heap.functor(head)
        .is_some_and(|functor| functor.name != Atom::NECK && functor != grammar::RULE)
}

struct Listing<'engine> {
    writer: Writer<'engine>,
    options: WriteOptions,
    text: String,
    pending: Vec<Task>,
}

impl Listing<'_> {
    fn finish(mut self) -> Result<String> {
        while let Some(task) = self.pending.pop() {
            let length = self.text.len();
            match task {
                Task::Body(body, level, indent) => self.body(body, level, indent)?,
                Task::Line(indent, start) => {
                    self.text += &format!("\n{:1$}{start}", "", indent.min(MAX_INDENT))
                }
                Task::Comma => self.text.push(','),
            }
            self.writer.note_growth(length, self.text.len())?;
            if self.text.len() > self.options.max_bytes {
                return Err(Throw::out_of_memory());
            }
        }
        let full_stop = if self.text.ends_with(is_symbol) {
            " .\n"
        } else {
            ".\n"
        };
        Ok(self.text + full_stop)
    }

    fn body(&mut self, body: Cell, level: Level, indent: usize) -> Result<()> {
        let heap = self.writer.heap;
        if let Some([goal]) = heap
            .unpack(body, Atom::NOT)
            .filter(|_| self.writer.dialect.is_swi)
        {
            self.text.push_str("\\+ ");
            self.pending
                .push(Task::Body(goal, GOAL, indent + "\\+ ".len()));
            return Ok(());
        }
        let branching = BRANCHINGS
            .iter()
            .enumerate()
            .find_map(|(own_level, constructs)| {
                constructs
                    .iter()
                    .find_map(|&(name, start)| Some((own_level, start, heap.unpack(body, name)?)))
            });
        match (branching, heap.unpack(body, Atom::COMMA)) {
            (Some((own_level, start, [left, right])), _) if own_level >= level => {
                self.pending.extend([
                    Task::Body(right, own_level, indent),
                    Task::Line(indent - INDENT, start),
                    Task::Body(left, own_level + 1, indent),
                ])
            }
            (_, Some([first, rest])) if level <= CONJUNCTION => self.pending.extend([
                Task::Body(rest, CONJUNCTION, indent),
                Task::Line(indent, ""),
                Task::Comma,
                Task::Body(first, GOAL, indent),
            ]),
            (Some(_), _) | (_, Some(_)) => {
                self.text.push_str("(   ");
                self.pending.extend([
                    Task::Line(indent, ")"),
                    Task::Body(body, DISJUNCTION, indent + INDENT),
                ]);
            }
            (None, None) => self.goal(body, indent)?,
        }
        Ok(())
    }

    /// In SWI-Prolog's dialect, a goal that is too long for its line has an argument to a line.
    fn goal(&mut self, goal: Cell, indent: usize) -> Result<()> {
        let heap = self.writer.heap;
        let start = self.text.len();
        self.term(goal, ARGUMENT_PRIORITY)?;
        let written = &self.text[start..];
        let fits = indent + written.chars().count() <= RIGHT_MARGIN;
        let Some(functor) = heap
            .functor(goal)
            .filter(|_| self.writer.dialect.is_swi && !fits)
        else {
            return Ok(());
        };
        // An operator stays on one line, as does a name in quotes.
        let opening = format!("{}(", self.writer.atoms.text(functor.name));
        if !written.starts_with(&opening) || heap.arguments(goal).len() < 2 {
            return Ok(());
        }
        let column = (indent + opening.chars().count()).min(MAX_INDENT);
        self.text.truncate(start);
        self.text += &opening;
        for (index, &argument) in heap.arguments(goal).iter().enumerate() {
            if index > 0 {
                self.text += &format!(",\n{:column$}", "");
            }
            self.term(argument, ARGUMENT_PRIORITY)?;
            if self.text.len() > self.options.max_bytes {
                return Err(Throw::out_of_memory());
            }
        }
        self.text.push(')');
        Ok(())
    }

    fn term(&mut self, term: Cell, priority: u16) -> Result<()> {
        // The writer brackets an atom that is an operator only if the priority is below 999, so a lower
        // one is passed for atoms.
        let is_atom = self.writer.heap.atom(term).is_some();
        self.options.priority = if is_atom { 0 } else { priority };
        self.text += &self.writer.text(term, &self.options)?;
        Ok(())
    }
}
