//! Random Datalog programs with stratified negation. Tabling must find what naive bottom-up evaluation does.

use std::collections::BTreeSet;
use std::ops::Range;

use hornlet::{Engine, Native};

use crate::dice::Dice;

const CONSTANTS: usize = 4;
const VARIABLES: usize = 4;
/// Predicate 0 has only facts, and is dynamic. The others are tabled.
const PREDICATES: usize = 6;

type Fact = (usize, [usize; 2]);

#[derive(Clone, Copy, PartialEq)]
enum Argument {
    Constant(usize),
    Variable(usize),
}

#[derive(Clone, Copy)]
struct Literal(usize, [Argument; 2]);

/// The positive literals bind every variable of the others.
struct Rule {
    head: Literal,
    positive: Vec<Literal>,
    negative: Option<Literal>,
}

/// Predicates may recur through each other within a stratum, and negate only those below it.
fn stratum(predicate: usize) -> usize {
    [0, 1, 1, 1, 2, 2][predicate]
}

impl Literal {
    fn random(dice: &mut Dice, predicate: usize, variables: &[Argument]) -> Self {
        let mut argument = || match variables.is_empty() || dice.one_in(8) {
            true => Argument::Constant(dice.roll(CONSTANTS)),
            false => dice.pick(variables),
        };
        Self(predicate, [argument(), argument()])
    }

    fn under(self, values: &[usize]) -> Fact {
        let value = |argument| match argument {
            Argument::Constant(constant) => constant,
            Argument::Variable(variable) => values[variable],
        };
        (self.0, self.1.map(value))
    }

    fn text(self) -> String {
        let [first, second] = self.1.map(|argument| match argument {
            Argument::Constant(constant) => constant.to_string(),
            Argument::Variable(variable) => format!("V{variable}"),
        });
        format!("p{}({first},{second})", self.0)
    }
}

fn variables() -> [Argument; VARIABLES] {
    std::array::from_fn(Argument::Variable)
}

/// Each way to give the variables values.
fn assignments() -> impl Iterator<Item = [usize; VARIABLES]> {
    let digit = |number: usize, place| number / CONSTANTS.pow(place as u32) % CONSTANTS;
    (0..CONSTANTS.pow(VARIABLES as u32))
        .map(move |number| std::array::from_fn(|place| digit(number, place)))
}

impl Rule {
    fn random(dice: &mut Dice, predicate: usize) -> Self {
        let below = |level| (0..PREDICATES).filter(|&it| stratum(it) < level).count();
        let positive = Vec::from_iter((0..=dice.roll(3)).map(|_| {
            let callee = if dice.one_in(3) {
                0
            } else {
                dice.roll(below(stratum(predicate) + 1))
            };
            Literal::random(dice, callee, &variables())
        }));
        let is_bound = |variable: &Argument| positive.iter().any(|it| it.1.contains(variable));
        let bound = Vec::from_iter(variables().into_iter().filter(is_bound));
        let negated = dice.one_in(3).then(|| dice.roll(below(stratum(predicate))));
        Self {
            head: Literal::random(dice, predicate, &bound),
            negative: negated.map(|callee| Literal::random(dice, callee, &bound)),
            positive,
        }
    }

    /// The same meaning is written in several ways, so that calls wait inside all of them.
    fn text(&self, dice: &mut Dice) -> String {
        let positive = self.positive.iter().map(|literal| {
            let form = dice.pick(&[
                "#",
                "#",
                "#",
                "call(#)",
                "catch(#, never, true)",
                "(fail ; #)",
                "both(true, #)",
            ]);
            form.replace('#', &literal.text())
        });
        let mut goals = Vec::from_iter(positive);
        goals.extend(self.negative.map(|literal| {
            let form = dice.pick(&[
                "\\+ #",
                "tnot(#)",
                "findall(x, #, [])",
                "(# -> fail ; true)",
            ]);
            form.replace('#', &literal.text())
        }));
        format!("{} :- {}.\n", self.head.text(), goals.join(", "))
    }

    fn holds(&self, model: &BTreeSet<Fact>, values: &[usize]) -> bool {
        let is_true = |literal: &Literal| model.contains(&literal.under(values));
        self.positive.iter().all(is_true) && !self.negative.iter().any(is_true)
    }
}

fn least_model(rules: &[Rule], facts: &BTreeSet<Fact>) -> BTreeSet<Fact> {
    let mut model = facts.clone();
    for level in 1..=stratum(PREDICATES - 1) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for rule in rules.iter().filter(|rule| stratum(rule.head.0) == level) {
                for values in assignments() {
                    has_grown |=
                        rule.holds(&model, &values) && model.insert(rule.head.under(&values));
                }
            }
        }
    }
    model
}

/// A query or a change, and what it must print.
fn random_step(
    dice: &mut Dice,
    rules: &[Rule],
    facts: &mut BTreeSet<Fact>,
    model: &mut BTreeSet<Fact>,
) -> (String, String) {
    if dice.one_in(6) {
        let literal = Literal::random(dice, 0, &[]);
        let fact = literal.under(&[]);
        let change = if facts.remove(&fact) || !facts.insert(fact) {
            "retract"
        } else {
            "assertz"
        };
        *model = least_model(rules, facts);
        return (format!("{change}({})", literal.text()), String::new());
    }
    let predicate = 1 + dice.roll(PREDICATES - 1);
    let goal = Literal::random(dice, predicate, &variables());
    let instances = assignments().map(|values| goal.under(&values));
    let answers = BTreeSet::from_iter(instances.filter(|fact| model.contains(fact)));
    let text =
        |(predicate, values): Fact| Literal(predicate, values.map(Argument::Constant)).text();
    let (goal, answers) = (goal.text(), Vec::from_iter(answers.into_iter().map(text)));
    (
        format!("findall({goal}, {goal}, All), msort(All, Sorted), write(Sorted)"),
        format!("[{}]", answers.join(",")),
    )
}

pub fn compare(seeds: Range<u64>) {
    let builder = Engine::builder()
        .capture_output()
        .inference_limit(1_000_000);
    let engines = [
        ("interpreted", builder.clone().native(Native::Off)),
        ("default", builder.clone()),
        ("compiled and collecting", builder.clone().native(Native::Always).collect_constantly()),
        ("stressed", builder.stress()),
    ]
    .map(|(mode, builder)| {
        // Clones share what this compiles.
        let mut engine = builder.build().unwrap();
        let common = ":- table warm/1. warm(1). warm(2) :- warm(1). warm(3) :- warm(_). :- warm(_), fail ; true.
            both(First, Second) :- Body = (First, Second), call(Body).";
        engine.consult_str("common", common).unwrap();
        (mode, engine)
    });
    for seed in seeds {
        let dice = &mut Dice::new(seed);
        let heads = (1..PREDICATES).flat_map(|predicate| [predicate; 3]);
        let rules = Vec::from_iter(heads.map(|predicate| Rule::random(dice, predicate)));
        let mut facts =
            BTreeSet::from_iter((0..6).map(|_| Literal::random(dice, 0, &[]).under(&[])));
        let mut program = String::from(
            ":- table (p1/2, p2/2, p3/2, p4/2, p5/2) as incremental.\n:- dynamic p0/2 as incremental.\n",
        );
        program.extend(
            facts
                .iter()
                .map(|(_, [first, second])| format!("p0({first},{second}).\n")),
        );
        program.extend(rules.iter().map(|rule| rule.text(dice)));
        let mut model = least_model(&rules, &facts);
        let steps =
            Vec::from_iter((0..12).map(|_| random_step(dice, &rules, &mut facts, &mut model)));

        for (mode, engine) in &engines {
            let mut engine = engine.clone();
            engine.consult_str("program", &program).unwrap();
            for (query, expected) in &steps {
                let result = engine.query(query).holds();
                let found = engine.take_output();
                assert!(
                    matches!(result, Ok(true)) && found == *expected,
                    "seed {seed}, {mode}\n{program}?- {query}\n{result:?}\nexpected {expected}\nfound    {found}"
                );
            }
        }
    }
}
