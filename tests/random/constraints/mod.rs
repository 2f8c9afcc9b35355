//! Random constraints must have exactly the solutions that trying every value finds.
//!
//! A puzzle has a few variables with a few values each. Its domains, constraints and unifications are
//! posted in a random order, so that propagators meet infinite domains as well as small ones. The values
//! lie close together, far apart or beyond a machine word, so that every form of domain is used. What
//! each constraint means is written here in Rust, and shares nothing with the solver.

mod formulas;
mod globals;

use std::ops::Range;
use std::rc::Rc;

use hornlet::{Engine, Native};

use crate::dice::Dice;

const VARIABLES: usize = 4;
const NAMES: [&str; VARIABLES] = ["A", "B", "C", "D"];

type Values = [i128; VARIABLES];

/// Prolog text, and what it comes to for given values of the variables.
struct Piece<T> {
    text: String,
    meaning: Rc<dyn Fn(&Values) -> T>,
}

impl<T> Piece<T> {
    fn new(text: String, meaning: impl Fn(&Values) -> T + 'static) -> Self {
        let meaning = Rc::new(meaning);
        Self { text, meaning }
    }

    fn at(&self, values: &Values) -> T {
        (self.meaning)(values)
    }
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let texts = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    format!("[{}]", texts.join(","))
}

struct Setter {
    dice: Dice,
    is_gnu: bool,
    /// The values that domains and constants are drawn from.
    pool: Vec<i128>,
}

impl Setter {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let is_gnu = dice.one_in(3);
        let mut pool = match dice.roll(10) {
            0..=1 => vec![0, 1, 0, 1, 2],
            2..=3 => Vec::from_iter(0..=5),
            4..=6 => Vec::from_iter(-4..=6),
            7 => vec![-70, -1, 0, 1, 2, 3, 31, 32, 60, 61, 62, 64, 93, 124],
            8 => vec![-5000, 0, 1, 2, 3, 4, 4999, 5000, 5001, 10_000],
            _ => {
                let far = dice.pick(&[1 << 58, 1 << 60, 1 << 63, 1 << 70]);
                vec![-far, -1, 0, 1, 2, far - 1, far, far + 1, far + 2]
            }
        };
        pool.retain(|value| !is_gnu || (0..1 << 20).contains(value));
        Self { dice, is_gnu, pool }
    }

    fn value(&mut self) -> i128 {
        self.dice.pick(&self.pool)
    }

    fn some_values(&mut self) -> Vec<i128> {
        let mut values = Vec::from_iter((0..2 + self.dice.roll(5)).map(|_| self.value()));
        values.sort_unstable();
        values.dedup();
        values
    }

    fn variable(&mut self) -> Piece<i128> {
        let index = self.dice.roll(VARIABLES);
        Piece::new(NAMES[index].into(), move |values| values[index])
    }

    fn operand(&mut self) -> Piece<i128> {
        if !self.dice.one_in(4) {
            return self.variable();
        }
        let value = self.value();
        Piece::new(format!("({value})"), move |_| value)
    }

    /// A list of variables and integers, in which the variables mostly differ.
    fn operands(&mut self, length: usize) -> Piece<Vec<i128>> {
        let first = self.dice.roll(VARIABLES);
        let items = Vec::from_iter((first..first + length).map(
            |place| match self.dice.one_in(4) {
                true => self.operand(),
                false => Piece::new(NAMES[place % VARIABLES].into(), move |it| {
                    it[place % VARIABLES]
                }),
            },
        ));
        let text = list(items.iter().map(|item| &item.text));
        Piece::new(text, move |values| {
            items.iter().map(|item| item.at(values)).collect()
        })
    }

    fn domain(&self, name: &str, values: &[i128]) -> String {
        match self.is_gnu {
            true => format!("fd_domain({name}, {})", list(values)),
            false => format!("{name} in {}", union(values)),
        }
    }

    fn constraint(&mut self) -> Piece<bool> {
        match self.dice.roll(10) {
            0..=2 => self.comparison(),
            3..=5 => self.formula(2),
            6..=8 => self.global(),
            _ => {
                let (left, right) = (self.variable(), self.operand());
                let text = format!("{} = {}", left.text, right.text);
                Piece::new(text, move |values| left.at(values) == right.at(values))
            }
        }
    }

    fn labeling(&mut self) -> String {
        let variables = list(NAMES);
        if self.is_gnu {
            let selection = self
                .dice
                .word("standard standard ff most_constrained smallest largest max_regret random");
            let order = self.dice.word("min min max middle limits random bisect");
            return format!(
                "fd_labeling({variables}, [variable_method({selection}), value_method({order})])"
            );
        }
        let selection = self.dice.word("leftmost leftmost ff ffc min max");
        let (order, branching) = (
            self.dice.word("up down"),
            self.dice.word("step enum bisect"),
        );
        let objective = self
            .dice
            .pick(&["", "", "", ", min(A - B)", ", max(C), min(D)"]);
        format!("labeling([{selection}, {order}, {branching}{objective}], {variables})")
    }
}

fn union(values: &[i128]) -> String {
    Vec::from_iter(values.iter().map(|value| format!("({value})"))).join(" \\/ ")
}

/// The goals of a puzzle, its labeling, and its solutions in order.
fn puzzle(setter: &mut Setter) -> (Vec<String>, String, Vec<Values>) {
    let domains = NAMES.map(|_| setter.some_values());
    let constraints = Vec::from_iter((0..1 + setter.dice.roll(3)).map(|_| setter.constraint()));
    let mut candidates = vec![[0; VARIABLES]];
    for (index, domain) in domains.iter().enumerate() {
        let extend = |mut values: Values| {
            domain.iter().map(move |&value| {
                values[index] = value;
                values
            })
        };
        candidates = candidates.into_iter().flat_map(extend).collect();
    }
    candidates.retain(|values| constraints.iter().all(|constraint| constraint.at(values)));

    let mut goals = Vec::from_iter(constraints.into_iter().map(|it| it.text));
    let is_shuffled = setter.dice.one_in(2);
    for (name, values) in NAMES.iter().zip(&domains) {
        let place = if is_shuffled {
            setter.dice.roll(goals.len() + 1)
        } else {
            0
        };
        goals.insert(place, setter.domain(name, values));
    }
    if setter.is_gnu {
        // A contradiction takes long to climb through GNU Prolog's default domain.
        goals.insert(0, format!("fd_domain({}, 0, 10000)", list(NAMES)));
    }
    (goals, setter.labeling(), candidates)
}

/// Solves each puzzle as a clause, and again from the goals that it shows as waiting halfway through.
pub fn compare_with_trying_every_value(seeds: Range<u64>) {
    let builder = Engine::builder()
        .native(Native::Off)
        .inference_limit(5_000_000);
    let [gnu, mut clpfd] = [(); 2].map(|()| builder.clone().build().unwrap());
    clpfd
        .consult_str("import", ":- use_module(library(clpfd)).")
        .unwrap();
    let (mut engines, mut solved) = ([clpfd, gnu], 0);
    for seed in seeds.clone() {
        let mut setter = Setter::new(seed);
        let (goals, labeling, solutions) = puzzle(&mut setter);
        let (all, variables) = (goals.join(", "), list(NAMES));
        let (before, after) = goals.split_at(1 + setter.dice.roll(goals.len()));
        let before = format!("{}, copy_term({variables}, Copy, Goals)", before.join(", "));
        let after = String::from_iter(after.iter().map(|goal| format!("{goal}, ")));
        let query = format!(
            "retractall(posted(_)), assertz((posted({variables}) :- {all})),
             findall({variables}, (posted({variables}), {labeling}), Found), msort(Found, Direct),
             findall({variables}, (findall(Copy-Goals, ({before}), [{variables}-Shown]),
                                   maplist(call, Shown), {after} {labeling}), Again),
             msort(Again, Replayed)"
        );
        let answer = engines[usize::from(setter.is_gnu)].query(&query).first();
        let answer = answer
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{query}"))
            .unwrap();
        for name in ["Direct", "Replayed"] {
            let found = answer.get::<hornlet::Term>(name).unwrap().to_string();
            assert_eq!(
                found,
                list(solutions.iter().map(list)),
                "seed {seed}, {name}:\n{query}"
            );
        }
        solved += usize::from(!solutions.is_empty());
    }
    assert!(
        solved * 3 > seeds.count(),
        "only {solved} puzzles had a solution"
    );
}
