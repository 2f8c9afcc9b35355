//! Random goals that wait for a variable, and the many ways to bind it.

use crate::author::Author;
use crate::author::Kind::{self, Any, Number};
use crate::constructs::{SIGNATURES, branch, test};

/// Makes a variable wait, and mostly binds it at once. Otherwise a later goal may.
pub fn woken_goal(a: &mut Author) -> String {
    let variable = a.fresh(Kind::Result);
    let waiting = match a.dice.roll(8) {
        0..=2 => format!("freeze({variable}, {})", branch(a)),
        3 => format!("freeze({variable}, show(woken({variable})))"),
        4 => {
            let condition = format!("(ground({variable}) ; ?=({variable}, {}))", a.term(Any, 1));
            format!("when({condition}, {})", branch(a))
        }
        5 => format!("dif(f({variable}), f({}))", a.term(Any, 1)),
        _ => {
            let other = a.fresh(Number);
            format!("fd_domain([{variable},{other}], 0, 9), '#='({other}, {variable} + 1)")
        }
    };
    format!("{waiting}, {}", binding(a, &variable))
}

fn binding(a: &mut Author, variable: &str) -> String {
    let kind = a.dice.pick(&[Any, Number, Number]);
    let value = a.term(kind, 1);
    match a.dice.roll(12) {
        0 => "true".into(),
        1 => format!("f({variable}, {}) = f({value}, 1)", a.output(Number)),
        2 => format!("{variable} is {}", a.expression(1)),
        3 => format!(
            "({variable} = {value}, {} -> show(yes) ; show(no))",
            test(a)
        ),
        4 => format!("({variable} \\= {value} -> show(no) ; true)"),
        5 => format!("same({variable}, {value}), !"),
        6 => format!("arg(1, f({value}), {variable})"),
        7 => format!("between(0, 2, {variable})"),
        8 => format!("fact({variable}, _)"),
        _ if a.predicate == 0 => format!("{variable} = {value}"),
        _ => in_a_head(a, variable),
    }
}

/// A call to an earlier predicate, with the variable for one of its arguments.
fn in_a_head(a: &mut Author, variable: &str) -> String {
    let callee = a.dice.roll(a.predicate);
    let place = a.dice.roll(SIGNATURES[callee].len());
    let argument = |(index, &kind)| match kind {
        _ if index == place => variable.into(),
        Kind::Result => a.output(Any),
        _ => a.term(kind, 1),
    };
    let arguments = Vec::from_iter(SIGNATURES[callee].iter().enumerate().map(argument));
    format!("p{callee}({})", arguments.join(", "))
}

/// A comparison that is arithmetic while its variables are integers, and a constraint otherwise.
pub fn constraint(a: &mut Author) -> String {
    let (x, y) = (a.known(Number), a.term(Number, 0));
    let expression = format!("({x}) {} ({y})", a.dice.word("+ + - * // rem"));
    match a.dice.roll(4) {
        0 => format!("'{}'({expression}, 3)", a.dice.word("#< #>= #\\\\= #=")),
        1 => {
            let open = a.fresh(Number);
            format!("fd_domain({open}, 0, 2), '#\\\\='({open}, {expression}), fd_labeling({open})")
        }
        _ => format!("'#='({}, {expression})", a.output(Number)),
    }
}
