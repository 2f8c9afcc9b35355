//! Mistakes that show in one goal: an assertion, a variable, or a call to a builtin.

use crate::analysis::{Clause, Found, Meta, Program, expressions, signature, subterms};
use crate::arith;
use crate::atom::{Atom, Functor};
use crate::diagnostic::{Diagnostic, indicator};
use crate::explain::advice;
use crate::machine::Machine;
use crate::syntax::{PERCENT_FOR_REMAINDER, percent_for_remainder};
use crate::term::Cell;

pub fn check(m: &Machine, program: &Program, meta: &Meta, found: &mut Vec<Diagnostic>) {
    for (clause, _) in program.bodies() {
        let rules = Rules { m, program, clause };
        let mistakes = meta.goals(clause).iter().filter_map(|&(part, what)| {
            let goal = part.place;
            let may_be_meant = clause.is_conditional || part.is_caught;
            match what {
                Found::Variable => rules.percent(goal),
                Found::Asserted(head) if !may_be_meant => rules.changes_static(goal, head),
                Found::Call(name)
                    if !program.defines(name) && m.heap.functor(goal) == Some(name) =>
                {
                    (expressions(m, goal).find_map(|it| rules.percent(it)))
                        .or_else(|| rules.written_as_codes(goal))
                        .or_else(|| (!may_be_meant).then(|| rules.bound_to_go_wrong(goal))?)
                }
                _ => None,
            }
        });
        found.extend(mistakes.take(Clause::MAX_WARNINGS));
    }
}

struct Rules<'a> {
    m: &'a Machine,
    program: &'a Program,
    clause: &'a Clause,
}

impl Rules<'_> {
    fn warn(&self, kind: &str, place: Cell, message: &str, help: &str) -> Option<Diagnostic> {
        Some(
            self.clause
                .written()
                .warn(kind, place, message.into(), help),
        )
    }

    /// A call that is certain to fail or to raise an error.
    fn bound_to_go_wrong(&self, goal: Cell) -> Option<Diagnostic> {
        let (m, heap) = (self.m, &self.m.heap);
        let (name, _) = signature(m, goal)?;
        let first = heap.places(goal).next()?;
        let is_prose = |atom| m.text(atom).contains([' ', ':', '=']);
        self.unevaluable(goal)
            .or_else(|| match (name, heap.arguments(goal)) {
                ("retract" | "retractall", [_]) => self.changes_static(goal, heap.functor(first)?),
                ("write" | "writeln" | "print", [_, _])
                    if heap.atom(first).is_some_and(is_prose)
                        || heap.split_list(first).is_some() =>
                {
                    let message = "with two arguments, the first is the stream to write to";
                    self.warn("not_a_stream", goal, message, advice::WRITE_SEVERAL)
                }
                ("is", [_, _]) if let Some(atom) = heap.atom(first).map(|it| m.text(it)) => {
                    let message = format!("`{atom}` is an atom, so `is` cannot give it a value");
                    self.warn(
                        "lower_case_variable",
                        first,
                        &message,
                        &advice::capitalise(atom),
                    )
                }
                ("is" | "=", &[left, right]) => self.reassignment(goal, left, right),
                _ => None,
            })
    }

    fn changes_static(&self, goal: Cell, head: Functor) -> Option<Diagnostic> {
        // A directive may assert before the clauses come, and so make the predicate dynamic.
        self.clause.predicate?;
        self.program.predicates.get(&head)?.all_clauses()?;
        let name = indicator(self.m, head);
        let (message, help) = (
            advice::static_predicate(&name),
            advice::declare_dynamic(&name),
        );
        self.warn("static_predicate", goal, &message, &help)
    }

    fn unevaluable(&self, goal: Cell) -> Option<Diagnostic> {
        let Self { m, program, .. } = *self;
        // `arithmetic_function/1` makes a function of a predicate.
        let is_declaration =
            |it: &Clause| signature(m, it.body) == Some(("arithmetic_function", 1));
        let is_function = |term: Functor| {
            arith::function(&m.atoms, term).is_some()
                || program.defines(Functor::new(term.name, term.arity() + 1))
                    && program.directives.iter().any(is_declaration)
        };
        let is_unevaluable = |&(place, term): &(Cell, Functor)| match m.heap.split_list(place) {
            Some((_, rest)) => m.heap.split_list(rest).is_some(),
            None => term.name != Atom::NIL && !is_function(term),
        };
        let parts = expressions(m, goal).flat_map(|expression| subterms(&m.heap, expression));
        let mut terms = parts.filter_map(|place| Some((place, m.heap.functor(place)?)));
        let (place, term) = terms.find(is_unevaluable)?;
        let help = advice::for_unevaluable(m, term, m.heap.functor(goal), |it| program.defines(it));
        self.warn("not_a_number", place, &advice::not_a_number(m, term), &help)
    }

    /// `X is X + 1`, which is an assignment only in other languages.
    fn reassignment(&self, goal: Cell, variable: Cell, value: Cell) -> Option<Diagnostic> {
        let (m, written) = (self.m, self.clause.written());
        let is_it = |term| m.heap.is_variable(term) && m.heap.identical(term, variable);
        let [left, right] = m.heap.arguments(value).try_into().ok()?;
        match (signature(m, goal)?.0, signature(m, value)?.0) {
            ("is", "+" | "*") if is_it(left) || is_it(right) => {}
            ("is", "-" | "/" | "//") if is_it(left) => {}
            ("=", "+" | "-") if is_it(left) && m.heap.deref(right).as_small().is_some() => {}
            _ => return None,
        }
        let (name, value) = (written.show(m, variable), written.show(m, value));
        let message =
            format!("`{name}` cannot be given a new value: a variable keeps the one it has");
        let help = format!("use another variable for the result, as in `New{name} is {value}`");
        self.warn("reassignment", goal, &message, &help)
    }

    /// `write("text")`, which does what was meant only in SWI-Prolog's dialect.
    fn written_as_codes(&self, goal: Cell) -> Option<Diagnostic> {
        let (m, clause) = (self.m, self.clause);
        let ("write" | "writeln", 1 | 2) = signature(m, goal)? else {
            return None;
        };
        let text = m.heap.places(goal).last()?;
        m.heap.number(m.heap.split_list(text)?.0)?;
        let start = clause
            .source
            .bookmark(clause.written().locate(text).span.start)?;
        if m.is_swi()
            || clause.is_conditional
            || !clause.source.text[start.offset..].starts_with('"')
        {
            return None;
        }
        let message = "text in double quotes is a list of character codes, so this prints numbers";
        let help = "use single quotes; or, if this is written for SWI-Prolog, use `--dialect swi`";
        self.warn("text_as_codes", text, message, help)
    }

    /// `N % 2 =:= 0`, where the comment leaves `N` alone as a goal or an expression.
    fn percent(&self, operand: Cell) -> Option<Diagnostic> {
        /// Finding a column's text takes time, and a line this long was not written by hand.
        const MAX_COLUMN: u32 = 500;
        let end = self.clause.read.positions.get(operand)?.end;
        (self.m.heap.is_variable(operand) && end.column < MAX_COLUMN).then_some(())?;
        let percent = percent_for_remainder(end, self.clause.source.rest_of_line(end)?)?;
        let [message, help] = PERCENT_FOR_REMAINDER;
        let warning = self.warn("percent_for_remainder", operand, message, help)?;
        Some(warning.with_fixes([(percent, " mod ".into())]))
    }
}
