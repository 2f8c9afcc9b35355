//! Random clause bodies.

use crate::program::{Author, Dialect, SIGNATURES};
use crate::terms::Kind::{self, Any, List, Number};

impl Author<'_> {
    /// Ends by giving the head's results a value, so that the answers show what was computed.
    pub fn body(&mut self) -> String {
        let mut goals = Vec::new();
        if self.dice.one_in(3) {
            goals.push(self.test());
        }
        let length = self.dice.roll(7);
        goals.extend((0..length).map(|_| self.goal(2)));
        if let Some(result) = self.variables.iter().position(|&it| it == Kind::Result) {
            let values = [(); 3].map(|()| self.known(Any)).join(",");
            goals.push(format!("V{result} = h({values})"));
        }
        goals.push(if self.dice.one_in(2) {
            self.recursion()
        } else {
            "true".into()
        });
        goals.join(", ")
    }

    /// A call to one of the predicates before this one, or with `first` to this one.
    pub fn call(&mut self, first: Option<String>) -> String {
        let callee = match (&first, self.predicate) {
            (Some(_), own) => own,
            (None, 0) => return self.generator(),
            (None, own) => own - 1 - self.dice.roll(own) * usize::from(self.dice.one_in(3)),
        };
        let kinds = &SIGNATURES[callee][first.iter().len()..];
        let rest = kinds.iter().map(|&kind| match kind {
            Kind::Result => self.output(Any),
            _ => self.term(kind, 2),
        });
        let arguments: Vec<_> = first.into_iter().chain(rest).collect();
        let (before, after) = arguments.split_at(1);
        let (before, after) = (&before[0], after.join(", "));
        match self.dice.roll(12) {
            10 if arguments.len() < 8 => format!("call(p{callee}({before}), {after})"),
            11 if arguments.len() < 8 => format!("call(p{callee}, {before}, {after})"),
            _ => format!("p{callee}({before}, {after})"),
        }
    }

    fn recursion(&mut self) -> String {
        match (self.measure.clone(), SIGNATURES[self.predicate][0]) {
            (Some(counter), Number) => {
                let next = self.fresh(Number);
                let call = self.call(Some(next.clone()));
                let (guard, step) = (
                    format!("{counter} > 0, {counter} < 5"),
                    format!("{next} is {counter} - 1, {call}"),
                );
                match self.dice.roll(3) {
                    0 => format!("{guard}, {step}"),
                    _ => format!("({guard} -> {step} ; true)"),
                }
            }
            (tail, _) => self.call(tail),
        }
    }

    fn conjunction(&mut self, depth: usize) -> String {
        let length = 1 + self.dice.roll(5) / 2;
        let goals: Vec<_> = (0..length).map(|_| self.goal(depth)).collect();
        format!("({})", goals.join(", "))
    }

    /// Goals whose bindings may not last. What follows seldom counts on them.
    fn branch(&mut self, depth: usize) -> String {
        let before = self.variables.len();
        let goals = self.conjunction(depth);
        if !self.dice.one_in(4) {
            self.variables[before..].fill(Any);
        }
        goals
    }

    fn goal(&mut self, depth: usize) -> String {
        match self.dice.roll(if depth == 0 { 20 } else { 30 }) {
            0 => "true".into(),
            1 => "!".into(),
            2..=4 => self.unification(),
            5..=7 => {
                let expression = self.expression(2);
                format!("{} is {expression}", self.output(Number))
            }
            8 => self.test(),
            9..=12 => self.call(None),
            13 => self.recursion(),
            14 => self.generator(),
            15..=16 => self.inspection(),
            17..=18 => self.effect(),
            19 => match self.dice.roll(4) {
                0 => "fail".into(),
                1 => format!("throw(ball({}))", self.term(Any, 1)),
                _ => "!".into(),
            },
            20..=25 => self.choice(depth - 1),
            _ => self.meta_call(depth - 1),
        }
    }

    fn unification(&mut self) -> String {
        let kind = [Any, List, Any, Number][self.dice.roll(4)];
        match self.dice.roll(6) {
            0..=2 => {
                let value = self.term(kind, 3);
                format!("{} = {value}", self.output(kind))
            }
            3 => format!("{} = {}", self.known(kind), self.pattern(kind, 2)),
            4 => format!(
                "({} = {} -> true ; true)",
                self.known(kind),
                self.pattern(kind, 2)
            ),
            _ => format!("{} = {}", self.term(kind, 1), self.term(kind, 1)),
        }
    }

    fn test(&mut self) -> String {
        match self.dice.roll(9) {
            0..=3 => {
                let (depth, operator) = (self.dice.roll(2), self.dice.word("=< >= < > =\\= =:="));
                let (left, right) = (self.expression(depth), self.expression(depth));
                format!("{left} {operator} {right}")
            }
            4..=5 => {
                let tests = "nonvar var atom integer number float atomic compound callable ground";
                format!("{}({})", self.dice.word(tests), self.known(Any))
            }
            6..=7 => {
                let (left, operator) = (self.known(Any), self.dice.word("\\== == \\= ="));
                format!("{left} {operator} {}", self.term(Any, 1))
            }
            // The order of two variables is not defined.
            _ => {
                let (left, operator) = (self.known(Any), self.dice.word("@< @=< @> @>="));
                format!("ground({left}), {left} {operator} {}", self.term(Any, 1))
            }
        }
    }

    fn generator(&mut self) -> String {
        match self.dice.roll(4) {
            0 => format!("between(1, 3, {})", self.fresh(Number)),
            1 => {
                let [first, second] = [(); 2].map(|()| self.term(Number, 0));
                format!("member({}, [{first},{second}])", self.output(Number))
            }
            2 => format!("fact({}, {})", self.pattern(Any, 1), self.output(Any)),
            _ => format!("append({}, {}, [1,a])", self.fresh(List), self.fresh(List)),
        }
    }

    fn inspection(&mut self) -> String {
        let term = match self.dice.roll(3) {
            0 => self.known(List),
            _ => self.term(Any, 1),
        };
        let place = match self.dice.one_in(3) {
            true => self.known(Number),
            false => self.dice.word("1 2 1 3 0").into(),
        };
        match self.dice.roll(9) {
            // GNU Prolog checks the types of the results, though the standard does not.
            0..=1 if self.dialect == Dialect::Portable => format!(
                "functor({term}, {}, {})",
                self.fresh(Any),
                self.fresh(Number)
            ),
            0..=1 => format!(
                "functor({term}, {}, {})",
                self.output(Any),
                self.output(Number)
            ),
            2 => format!(
                "functor({}, g, {})",
                self.output(Any),
                self.dice.word("2 0 1")
            ),
            3..=4 => format!("arg({place}, {term}, {})", self.output(Any)),
            5 => format!("{term} =.. {}", self.output(List)),
            6 => format!("copy_term({term}, {})", self.output(Any)),
            7 if self.dialect == Dialect::Full => self.assignment(&term, &place),
            _ => {
                let other = self.term(Any, 1);
                format!(
                    "ground({term}), compare({}, {term}, {other})",
                    self.output(Any)
                )
            }
        }
    }

    fn assignment(&mut self, term: &str, place: &str) -> String {
        let (name, value) = (self.dice.word("setarg setarg nb_setarg"), self.term(Any, 1));
        let target = self.fresh(Any);
        // What shares with an unbound argument, or with a term written twice, is not defined.
        format!("{target} = g(0,{term}), ground({target}), {name}({place}, {target}, {value})")
    }

    fn effect(&mut self) -> String {
        let (key, value) = (self.term(Any, 1), self.term(Any, 1));
        let choices = if self.dialect == Dialect::Full { 11 } else { 7 };
        match self.dice.roll(choices) {
            0..=1 => format!("show({key})"),
            2 => format!(
                "spend, {}(fact({key}, {value}))",
                self.dice.word("assertz asserta")
            ),
            3 => format!("spend, assertz((fact({key}, Value) :- Value = {value}, !))"),
            4..=5 => format!(
                "retract(fact({}, {}))",
                self.pattern(Any, 1),
                self.output(Any)
            ),
            6 => format!("retractall(fact({key}, _))"),
            7..=8 => {
                let (name, cell) = (self.dice.word("setarg nb_setarg"), self.fresh(Any));
                format!("b_getval(cell, {cell}), {name}(1, {cell}, f({value}))")
            }
            9 => format!("atom_concat(x, y, {})", self.output(Any)),
            _ => "garbage_collect".into(),
        }
    }

    fn choice(&mut self, depth: usize) -> String {
        let condition = match self.dice.roll(4) {
            0..=1 => self.test(),
            _ => self.branch(depth),
        };
        let arrow = self.dice.word("-> -> -> , , *->");
        // Both sides bind the same variable, and they meet again afterwards.
        let [then, otherwise] = [(); 2].map(|()| (self.branch(depth), self.expression(1)));
        match self.dice.roll(6) {
            0..=2 => format!("({condition} {arrow} {} ; {})", then.0, otherwise.0),
            3 => format!("({condition} {arrow} {})", then.0),
            _ => {
                let joint = self.fresh(Number);
                let [then, otherwise] = [then, otherwise].map(|(goals, value)| {
                    format!("{goals}, {joint} {} {value}", self.dice.word("is is ="))
                });
                format!("({condition} {arrow} {then} ; {otherwise})")
            }
        }
    }

    fn meta_call(&mut self, depth: usize) -> String {
        let goal = self.branch(depth);
        let choices = if self.dialect == Dialect::Full {
            12
        } else {
            10
        };
        match self.dice.roll(choices) {
            0 => format!("\\+ {goal}"),
            1 => format!("\\+ \\+ {goal}"),
            2 => format!("{}({goal})", self.dice.word("once call")),
            3 => {
                let variable = self.fresh(Any);
                format!("{variable} = {goal}, {variable}")
            }
            4..=5 => format!(
                "findall({}, {goal}, {})",
                self.term(Any, 1),
                self.output(List)
            ),
            6 => format!("forall({}, {goal})", self.generator()),
            7 => format!(
                "catch({goal}, ball({}), {})",
                self.pattern(Any, 1),
                self.branch(depth)
            ),
            8..=9 => format!("catch({goal}, _, {})", self.branch(depth)),
            10 => format!("ignore({goal})"),
            _ => format!("call_cleanup({goal}, show(cleanup))"),
        }
    }
}
