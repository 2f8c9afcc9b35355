//! Loops that make a program hot, and then surprise its machine code.
//!
//! `loopN(Round, Turn, Results)` counts `Round` down to zero. Until it reaches `Turn`, every round has
//! the same kinds of input. At the turn something may happen to the program, and afterwards the
//! inputs may be of other kinds. In the clause, `V0` is the round.

use crate::author::Author;
use crate::author::Kind::{Any, List, Number};
use crate::constructs::{REPLACEABLE, SIGNATURES, call, goal, lookup};
use crate::draft::optional;
use crate::predicates::{clause, summary};

/// Each writes a goal for every round, and a goal for the turn.
const EVENTS: &[fn(&mut Author) -> [String; 2]] = &[
    replace_a_library_predicate,
    swap_the_payload,
    change_a_dynamic_predicate,
    consult_a_new_definition,
    hide_an_inherited_predicate,
];

/// Both clauses are on one line, so that shrinking cannot take only the one that ends the loop.
pub fn write_loop(a: &mut Author, number: usize) -> String {
    a.fresh(Number);
    let mut goals = vec![number_input(a)];
    match a.dice.roll(3) {
        0 => goals.push(number_input(a)),
        1 => goals.push(list_input(a)),
        _ => {}
    }
    let mut seen = Vec::new();
    if !a.dice.one_in(4) {
        let [always, once] = match a.style.has_rules && a.dice.one_in(2) {
            true => swap_the_payload(a),
            false => a.dice.pick(EVENTS)(a),
        };
        goals.push(optional(&always));
        goals.push(optional(&format!("(V0 =:= Turn -> {once} ; true)")));
        seen.push(a.variables.len() - 1);
    }
    let (name, collects) = (format!("loop{number}"), a.dice.one_in(2));
    goals.push(attempt(a, collects));
    let seen = seen
        .first()
        .map_or("Outcome".into(), |it| format!("V{it}-Outcome"));
    let (results, rest) = match collects {
        true => (format!("[{seen}|Results]"), "Results"),
        false => {
            goals.push(format!("show({seen})"));
            ("[]".into(), "[]")
        }
    };
    let (round, again) = (
        goals.join(", "),
        format!("Next is V0 - 1, {name}(Next, Turn, {rest})"),
    );
    let body = match a.dice.roll(8) {
        0..=3 => format!("{round}, {again}"),
        // These two recurse as deeply as there are rounds.
        4 => format!("{round}, {again}, same(V0, _)"),
        5 => format!("{round}, ({again} ; true)"),
        _ if collects => format!("{round}, !, {again}"),
        _ => format!("({round}, fail ; {again})"),
    };
    format!("{name}(0, _, []) :- !. {name}(V0, Turn, {results}) :- {body}.\n")
}

fn number_input(a: &mut Author) -> String {
    let usual = a
        .dice
        .pick(&["V0", "V0 mod 5", "V0 mod 5", "2 - V0 mod 4", "V0 / 4.0"]);
    let (other, input) = (a.constant(Any), a.fresh(Number));
    match a.dice.roll(6) {
        0 => format!("{input} is {usual}"),
        // These cross the edge of half a word, a cell or a word soon after the turn.
        1 => {
            let (sign, bits) = (a.dice.word("+ -"), a.dice.word("30 31 59 60 60 63"));
            format!(
                "{input} is {sign}({} + Turn - V0 - 2)",
                1u64 << bits.parse::<u32>().unwrap()
            )
        }
        2 => format!("(V0 > Turn -> {input} is {usual} ; {input} = {other})"),
        3 => format!(
            "(V0 > Turn -> {input} is {usual} ; V0 mod 3 > 0 -> {input} is 3 - V0 mod 7 ; true)"
        ),
        _ => {
            let later = a
                .dice
                .word("V0*0.5 1.0e308/V0 (1<<60)-V0 V0<<58 -V0 V0+(1<<64)");
            format!("(V0 > Turn -> {input} is {usual} ; {input} is {later})")
        }
    }
}

fn list_input(a: &mut Author) -> String {
    let [usual, later] = [List, Any].map(|kind| a.term(kind, 2));
    let input = a.fresh(List);
    format!("(V0 > Turn -> {input} = {usual} ; {input} = {later})")
}

/// The work of a round, which binds `Outcome`. An exception would lose the results that a loop
/// `collects`, so only the other loops let one through, to have its report compared.
fn attempt(a: &mut Author, collects: bool) -> String {
    let work = match a.dice.roll(8) {
        // With no call in it, the whole loop is one function.
        0 => return "Outcome = V1".into(),
        _ if a.style.keys > 0 && !a.dice.one_in(4) => [lookup(a), lookup(a)].join(", "),
        1..=2 => [goal(a), goal(a)].join(", "),
        _ => call(a),
    };
    let result = summary(a);
    let answers = match a.dice.roll(4) {
        0 => format!("findall({result}-Last, call_cleanup(({work}), Last = true), Outcome)"),
        _ => format!("({work} -> Outcome = {result} ; Outcome = failed)"),
    };
    let caught = format!("catch({answers}, Ball, Outcome = Ball)");
    match a.dice.roll(4) {
        _ if collects => caught,
        0 => answers,
        1 => caught,
        _ => format!("(V0 > 1 -> {caught} ; {answers})"),
    }
}

fn replace_a_library_predicate(a: &mut Author) -> [String; 2] {
    let (name, inputs) = a.dice.pick(&REPLACEABLE);
    let inputs = inputs.join(", ");
    [
        format!("{name}({inputs}, {})", a.fresh(Any)),
        format!("assertz({name}({inputs}, mine))"),
    ]
}

/// Until then, `shelf` has the `owner/1` of `user`.
fn hide_an_inherited_predicate(a: &mut Author) -> [String; 2] {
    let call = a.dice.pick(&["shelf:owner(#)", "call(shelf:owner, #)"]);
    [
        call.replace('#', &a.fresh(Any)),
        "redefine(shelf:owner(shelf))".into(),
    ]
}

/// An assignment's rules forbid `false/0` and `atom_length/2`.
fn swap_the_payload(a: &mut Author) -> [String; 2] {
    let goals = "true,false true,false true;false atom_length(a,_) true,3 throw(late) true;true";
    let usage = match a.dice.one_in(2) {
        true => "catch(assert_payload(V0 mod 3), _, true)",
        false => "true",
    };
    [
        usage.into(),
        format!("nb_setval(payload, ({}))", a.dice.word(goals)),
    ]
}

/// If the predicate is static, this is an error.
fn change_a_dynamic_predicate(a: &mut Author) -> [String; 2] {
    let (index, clause) = new_clause(a);
    let (arity, name) = (SIGNATURES[index].len(), a.name_of(index));
    let change = match a.dice.roll(4) {
        0 => format!("abolish({name}/{arity})"),
        1 => format!("retract(({name}({}) :- _))", vec!["_"; arity].join(", ")),
        _ => format!("asserta(({clause}))"),
    };
    ["true".into(), format!("catch({change}, error(_, _), true)")]
}

fn consult_a_new_definition(a: &mut Author) -> [String; 2] {
    ["true".into(), format!("redefine(({}))", new_clause(a).1)]
}

/// A clause for one of the predicates, whose variables are its own.
fn new_clause(a: &mut Author) -> (usize, String) {
    let index = a.dice.roll(a.predicate);
    let clause = clause(&mut Author::new(a.dice, a.style, index));
    (index, clause.replace('V', "W"))
}
