//! Random predicates: a few of rich clauses, and one of up to 200 simple ones.

use crate::author::Kind::{self, Any, List, Number};
use crate::author::{Author, Style};
use crate::constructs::{SIGNATURES, goal, recursion, test};
use crate::dice::Dice;
use crate::draft::optional;

/// The predicate `p0`, `p1` or so on, with a clause to a line.
pub fn predicate(dice: &mut Dice, style: &Style, index: usize) -> String {
    let (arity, module) = (SIGNATURES[index].len(), style.qualifier(index));
    let mut text = match dice.one_in(6) {
        true => format!(":- dynamic({module}(p{index}/{arity})).\n"),
        false => String::new(),
    };
    if style.is_tabled(index) {
        let (others, mode) = ("_, ".repeat(arity - 1), dice.word("_ _ _ _ min max first"));
        text += &format!(":- table({module}p{index}({others}{mode})).\n");
    }
    let neck = if style.is_swi && dice.one_in(3) {
        " => "
    } else {
        " :- "
    };
    for _ in 0..dice.pick(&[1, 1, 2, 2, 3, 4]) {
        let clause = clause(&mut Author::new(dice, style, index));
        text += &format!("{}.\n", clause.replacen(" :- ", neck, 1));
    }
    if !dice.one_in(4) {
        let arguments = vec!["_"; arity].join(", ");
        text += &format!("{module}(p{index}({arguments}){neck}true).\n");
    }
    text
}

/// A clause of the author's predicate, without its full stop.
pub fn clause(a: &mut Author) -> String {
    let kinds = SIGNATURES[a.predicate].iter().enumerate();
    let head = Vec::from_iter(kinds.map(|(place, &kind)| parameter(a, kind, place == 0)));
    let body = body(a);
    let module = a.style.qualifier(a.predicate);
    format!("{module}(p{}({}) :- {body})", a.predicate, head.join(", "))
}

fn parameter(a: &mut Author, kind: Kind, is_first: bool) -> String {
    let (parameter, measure) = match (kind, a.dice.roll(8)) {
        (Number, 0..=6) => {
            let counter = a.fresh(Number);
            (counter.clone(), Some(counter))
        }
        (List, 3..=6) => {
            let kind = a.dice.pick(&[Number, Any]);
            let (first, rest) = (a.pattern(kind, 1), a.fresh(List));
            (format!("[{first}|{rest}]"), Some(rest))
        }
        (List, 0..=2) => (a.fresh(List), None),
        (Any | Kind::Result, 0..=5) => (a.fresh(kind), None),
        _ => (a.pattern(kind, 2), None),
    };
    if is_first {
        a.measure = measure;
    }
    parameter
}

/// Ends by giving the head's result a value, so that the answers show what was computed.
fn body(a: &mut Author) -> String {
    let mut goals = Vec::new();
    if a.dice.one_in(3) {
        goals.push(optional(&test(a)));
    }
    let length = a.dice.roll(5);
    goals.extend((0..length).map(|_| goal(a)));
    if let Some(result) = a.variables.iter().position(|&it| it == Kind::Result) {
        goals.push(optional(&format!("V{result} = {}", summary(a))));
    }
    goals.push(match a.dice.one_in(2) {
        true => optional(&recursion(a)),
        false => "true".into(),
    });
    goals.join(", ")
}

/// A term that shows the newest variable, and some others.
pub fn summary(a: &mut Author) -> String {
    let newest = a.variables.iter().rposition(|&it| it != Kind::Result);
    let newest = newest.map_or("none".into(), |index| format!("V{index}"));
    format!("h({newest},{},{})", a.known(Any), a.known(Any))
}

/// `entry(Key, Number, Result)`. As in real tables, most clauses are alike and the last few are not.
pub fn table(dice: &mut Dice, style: &Style) -> String {
    let mut text = match dice.one_in(8) {
        true => ":- dynamic(entry/3).\n".into(),
        false => String::new(),
    };
    let (usual, odd_ones) = (row(dice, style, 2), 1 + dice.roll(3));
    for key in 0..style.keys {
        let row = match key + odd_ones >= style.keys {
            true => &row(dice, style, 8),
            false => &usual,
        };
        text += &row.replace('#', &key.to_string());
    }
    text
}

/// A clause of `entry/3`, with `#` for its key. One in `odds` only does arithmetic, and so needs no heap.
fn row(dice: &mut Dice, style: &Style, odds: usize) -> String {
    let a = &mut Author::new(dice, style, 0);
    let (input, cut) = (a.fresh(Number), a.dice.word("true true !"));
    let clause = match a.dice.roll(5) {
        _ if a.dice.one_in(odds) => {
            let sum = match a.dice.one_in(4) {
                true => "V0 + #",
                false => "V0 * # + V0 // 3 - V0 mod 7",
            };
            format!("entry(#, V0, Y) :- V0 > 0, {cut}, Y is {sum}")
        }
        0..=1 => format!("entry(#, {input}, g({input}, {}))", a.term(Any, 2)),
        2 => format!("entry(Key, V0, [V0|#]) :- Key =:= #, {cut}"),
        3 => "entry(#, V0, Y) :- same(V0, X), Y = X - #".into(),
        _ => {
            a.depth = 0;
            // Only a `lookup` calls `entry/3`, and here it could go on for ever.
            let goal = Some(goal(a)).filter(|goal| !goal.contains("entry("));
            let goal = goal.unwrap_or("true".into());
            format!("entry(#, {input}, Y) :- {goal}, {cut}, Y = {}", summary(a))
        }
    };
    clause + ".\n"
}
