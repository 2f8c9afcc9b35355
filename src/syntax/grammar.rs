//! Grammar rules as clauses (ISO/IEC TS 13211-3).
//!
//! The translation is steadfast: the list that remains is unified only after any cut or `{Goal}`, so
//! a call behaves the same whether or not that argument is bound. Each goal made has the source
//! position of the part of the rule that it came from.

use super::{Positions, Span};
use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::term::{Cell, Heap, ListEnd};

pub const RULE: Functor = Functor::known("-->", 2);
const PHRASE: Atom = Atom::known("phrase");
const COLON: Atom = Atom::known(":");

/// How many cells a translation may take beyond the heap's size, since shared parts of a body are
/// expanded. A cyclic body exceeds any limit.
const SHARING_ALLOWANCE: usize = 1 << 20;

/// The clause for a term `Head --> Body`, as a [place](Heap::places). It may take about `room` bytes.
pub fn translate_rule(
    heap: &mut Heap,
    rule: Cell,
    positions: &mut Positions,
    room: usize,
) -> Result<Cell> {
    if let Some([module, rule]) = heap.unpack_places(rule, COLON)
        && heap.functor(rule) == Some(RULE)
    {
        let clause = translate_rule(heap, rule, positions, room)?;
        let qualified = heap.new_compound(COLON, &[module, clause]);
        return Ok(heap.new_place(qualified));
    }
    let Some([head, body]) = heap.unpack_places(rule, RULE.name) else {
        return Err(Throw::type_error("grammar_rule", rule));
    };
    let (before, after, clause) = (
        heap.new_variable(),
        heap.new_variable(),
        heap.new_variable(),
    );
    let mut translator = Translator::new(heap, positions, room);
    let whole = Part {
        source: rule,
        goal: clause,
        before,
        after,
    };
    let [new_head, new_body] = translator.build(whole, Atom::NECK);
    let (head, pushback) = match translator.heap.unpack_places(head, Atom::COMMA) {
        Some([head, pushback]) => (head, Some(pushback)),
        None => (head, None),
    };
    let mut head = whole.with(head, new_head);
    if let Some([module, plain]) = translator.heap.unpack_places(head.source, COLON)
        && translator.heap.atom(module).is_some()
    {
        let [new_module, new_plain] = translator.build(head, COLON);
        translator.copy(module, new_module);
        head = whole.with(plain, new_plain);
    }
    translator.nonterminal(head)?;
    let body = whole.with(body, new_body);
    if let Some(pushback) = pushback {
        let rest = translator.heap.new_variable();
        let [first, second] = translator.build(body, Atom::COMMA);
        translator.pushback(Part {
            source: pushback,
            goal: second,
            before: after,
            after: rest,
        })?;
        translator.run(Part {
            goal: first,
            after: rest,
            ..body
        })?;
    } else {
        translator.run(body)?;
    }
    Ok(clause)
}

/// Whether the term is `Head --> Body`, or that with a qualifier.
pub fn is_rule(heap: &Heap, term: Cell) -> bool {
    let plain = heap.unpack(term, COLON).map_or(term, |[_, plain]| plain);
    heap.functor(plain) == Some(RULE)
}

/// The goal that is true if `body` describes the list `before` up to its suffix `after`. Its
/// unifications are goals with the name `unify`.
pub fn translate_body(
    heap: &mut Heap,
    body: Cell,
    [before, after]: [Cell; 2],
    unify: Atom,
    room: usize,
) -> Result<Cell> {
    let goal = heap.new_variable();
    let mut positions = Positions::default();
    Translator {
        unify,
        ..Translator::new(heap, &mut positions, room)
    }
    .run(Part {
        source: body,
        goal,
        before,
        after,
    })?;
    Ok(goal)
}

/// A part of a rule, with the new cell that is to hold its goal.
#[derive(Clone, Copy)]
struct Part {
    source: Cell,
    goal: Cell,
    before: Cell,
    after: Cell,
}

impl Part {
    fn with(self, source: Cell, goal: Cell) -> Self {
        Self {
            source,
            goal,
            ..self
        }
    }
}

struct Translator<'a> {
    heap: &'a mut Heap,
    positions: &'a mut Positions,
    pending: Vec<Part>,
    /// The heap's top must stay below this.
    limit: usize,
    unify: Atom,
}

impl<'a> Translator<'a> {
    fn new(heap: &'a mut Heap, positions: &'a mut Positions, room: usize) -> Self {
        let growth = (8 * (heap.top() + SHARING_ALLOWANCE)).min(room / size_of::<Cell>());
        Self {
            limit: heap.top() + growth,
            unify: Atom::EQUAL,
            heap,
            positions,
            pending: Vec::new(),
        }
    }

    fn run(&mut self, body: Part) -> Result<()> {
        self.translate(body)?;
        while let Some(part) = self.pending.pop() {
            if self.heap.top() > self.limit {
                return Err(Throw::out_of_memory());
            }
            self.translate(part)?;
        }
        Ok(())
    }

    fn translate(&mut self, part: Part) -> Result<()> {
        let Part {
            source,
            before,
            after,
            ..
        } = part;
        if self.heap.is_variable(source) {
            self.goal(part, PHRASE, &[source, before, after]);
            return Ok(());
        }
        if self.heap.string(source).is_some() {
            return self.terminals(part);
        }
        let Some(functor) = self.heap.functor(source) else {
            return Err(Throw::type_error("callable", source));
        };
        let first = self.heap.argument_positions(source).start;
        let (left, right) = (Cell::reference(first), Cell::reference(first + 1));
        match (functor.name, functor.arity()) {
            (Atom::NIL, 0) | (Atom::DOT, 2) => self.terminals(part)?,
            (Atom::COMMA | Atom::ARROW | Atom::SOFT_ARROW, 2) => {
                let middle = self.heap.new_variable();
                let [first, second] = self.build(part, functor.name);
                self.pending.push(Part {
                    before: middle,
                    ..part.with(right, second)
                });
                self.pending.push(Part {
                    after: middle,
                    ..part.with(left, first)
                });
            }
            (Atom::SEMICOLON | Atom::BAR, 2) => {
                let [first, second] = self.build(part, Atom::SEMICOLON);
                self.pending
                    .extend([part.with(right, second), part.with(left, first)]);
            }
            (Atom::NOT, 1) => {
                let negation = self.consuming_nothing(part);
                let [goal] = self.build(part.with(source, negation), Atom::NOT);
                let after = self.heap.new_variable();
                self.pending.push(Part {
                    after,
                    ..part.with(left, goal)
                });
            }
            (Atom::CURLY, 0) => self.goal(part, self.unify, &[before, after]),
            (Atom::CUT, 0) | (Atom::CURLY, 1) => {
                let goal = self.consuming_nothing(part);
                self.copy(
                    if functor.name == Atom::CUT {
                        source
                    } else {
                        left
                    },
                    goal,
                );
            }
            (COLON, 2) => {
                let [module, goal] = self.build(part, COLON);
                self.copy(left, module);
                self.pending.push(part.with(right, goal));
            }
            _ => self.nonterminal(part)?,
        }
        Ok(())
    }

    /// Makes `(Goal, Before = After)`, and returns the place of `Goal`.
    fn consuming_nothing(&mut self, part: Part) -> Cell {
        let [goal, unification] = self.build(part, Atom::COMMA);
        self.goal(
            part.with(part.source, unification),
            self.unify,
            &[part.before, part.after],
        );
        goal
    }

    /// Terminals that are not all known yet are left to `phrase/3`.
    fn pushback(&mut self, part: Part) -> Result<()> {
        if let (_, ListEnd::Variable(_)) = self.heap.measure_list(part.source) {
            self.goal(part, PHRASE, &[part.source, part.before, part.after]);
            return Ok(());
        }
        self.terminals(part)
    }

    fn terminals(&mut self, part: Part) -> Result<()> {
        let codes = |text: &str| {
            text.chars()
                .map(|code| Cell::count(code as usize))
                .collect()
        };
        let elements = match self.heap.string(part.source) {
            Some(text) => (codes(text), ListEnd::Nil),
            None => self.heap.list_elements(part.source),
        };
        let list = match elements {
            (elements, ListEnd::Nil) => self.heap.new_partial_list(elements, part.after),
            (_, ListEnd::Variable(_)) => return Err(Throw::instantiation_error()),
            (_, ListEnd::Other) => return Err(Throw::type_error("list", part.source)),
        };
        self.goal(part, self.unify, &[part.before, list]);
        Ok(())
    }

    fn nonterminal(&mut self, part: Part) -> Result<()> {
        let functor = match self.heap.functor(part.source) {
            Some(functor) if functor.arity() + 2 <= Functor::MAX_ARITY => functor,
            Some(_) => return Err(Throw::representation_error("max_arity")),
            None if self.heap.is_variable(part.source) => return Err(Throw::instantiation_error()),
            None => return Err(Throw::type_error("callable", part.source)),
        };
        let arguments: Vec<Cell> = self
            .heap
            .places(part.source)
            .chain([part.before, part.after])
            .collect();
        self.goal(part, functor.name, &arguments);
        Ok(())
    }

    /// Makes the part's goal `name(arguments...)`.
    fn goal(&mut self, part: Part, name: Atom, arguments: &[Cell]) {
        let goal = self.heap.new_compound(name, arguments);
        for (&argument, place) in arguments.iter().zip(self.heap.places(goal)) {
            self.copy(argument, place);
        }
        self.fill(part.goal, goal, self.positions.get(part.source));
    }

    /// Makes the part's goal `name(_, ...)`, and returns the places of its arguments.
    fn build<const N: usize>(&mut self, part: Part, name: Atom) -> [Cell; N] {
        let goal = self.heap.new_skeleton(Functor::new(name, N));
        self.fill(part.goal, goal, self.positions.get(part.source));
        let first = self.heap.argument_positions(goal).start;
        std::array::from_fn(|index| Cell::reference(first + index))
    }

    fn copy(&mut self, source: Cell, place: Cell) {
        self.fill(place, self.heap.deref(source), self.positions.get(source));
    }

    /// The place is newer than any choice point, so this needs no trail.
    fn fill(&mut self, place: Cell, term: Cell, span: Option<Span>) {
        self.heap.cells[place.position()] = term;
        if let Some(span) = span {
            self.positions.set(place, span);
        }
    }
}
