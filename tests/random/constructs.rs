//! Random goals.
//!
//! A new feature adds a row to [`CONSTRUCTS`] and a function that writes one goal. Whatever the goal
//! needs besides goes into `driver.pl`.

use crate::author::Kind::{self, Any, List, Number};
use crate::author::{Author, Dialect};
use crate::dice::Dice;
use crate::draft::optional;
use crate::generations::old_to_young;
use crate::waking;

/// The arguments that `p0`, `p1` and so on are meant for. Now and then they get others.
#[rustfmt::skip]
pub const SIGNATURES: [&[Kind]; 6] = [
    &[Any, Any],
    &[Number, Kind::Result],
    &[List, Any, Kind::Result],
    &[Number, Number, Any, Kind::Result],
    &[List, Number, Kind::Result],
    &[Number, Any, List, Number, Any, Any, Number, Any, Any, Kind::Result],
];

/// Library predicates that a program may define for itself, each as a call that lacks its result.
/// Some are builtins that are called in line, and the others are written in Prolog.
pub const REPLACEABLE: [(&str, &[&str]); 6] = [
    ("msort", &["[b,a]"]),
    ("succ", &["1"]),
    ("plus", &["1", "2"]),
    ("upcase_atom", &["a"]),
    ("last", &["[a,b]"]),
    ("sum_list", &["[1,2]"]),
];

struct Construct {
    weight: usize,
    dialect: Dialect,
    /// Whether it has goals inside it.
    nests: bool,
    write: fn(&mut Author) -> String,
}

const CONSTRUCTS: &[Construct] = &[
    Construct::portable(6, unification),
    Construct::portable(6, evaluation),
    Construct::portable(2, test),
    Construct::portable(8, call),
    Construct::portable(2, recursion),
    Construct::portable(2, lookup),
    Construct::portable(2, generator),
    Construct::portable(3, cut),
    Construct::portable(1, exit),
    Construct::portable(4, inspection),
    Construct::portable(1, output),
    Construct::portable(2, database),
    Construct::full(1, passing_fact),
    Construct::full(1, payload),
    Construct::full(1, library_call),
    Construct::full(1, global_variable),
    Construct::full(1, assignment),
    Construct::full(1, heap_filler),
    Construct::full(1, tabled_call),
    Construct::full(1, module_call),
    Construct::full(3, old_to_young).nesting(),
    Construct::full(2, waking::constraint),
    Construct::full(3, waking::woken_goal).nesting(),
    Construct::full(3, assignment_to_a_variable).nesting(),
    Construct::portable(12, choice).nesting(),
    Construct::portable(4, meta_call).nesting(),
    Construct::portable(3, catch).nesting(),
    Construct::full(2, asserted_rule),
    Construct::full(2, in_module).nesting(),
    Construct::full(1, cleanup).nesting(),
];

impl Construct {
    const fn portable(weight: usize, write: fn(&mut Author) -> String) -> Self {
        Self {
            weight,
            dialect: Dialect::Portable,
            nests: false,
            write,
        }
    }

    const fn full(weight: usize, write: fn(&mut Author) -> String) -> Self {
        Self {
            dialect: Dialect::Full,
            ..Self::portable(weight, write)
        }
    }

    const fn nesting(self) -> Self {
        Self {
            nests: true,
            ..self
        }
    }
}

/// Each program leaves some constructs out and is full of others. That finds more faults than
/// programs that all have a little of everything.
pub fn weights(dice: &mut Dice, dialect: Dialect) -> Vec<usize> {
    let weight = |construct: &Construct| match (construct.dialect, dialect) {
        (Dialect::Full, Dialect::Portable) => 0,
        _ => construct.weight * dice.pick(&[0, 1, 1, 1, 5]),
    };
    CONSTRUCTS.iter().map(weight).collect()
}

pub fn goal(a: &mut Author) -> String {
    let fits = |construct: &Construct| a.depth > 0 || !construct.nests;
    let weights = CONSTRUCTS.iter().zip(&a.style.weights);
    let weights = Vec::from_iter(weights.map(|(it, &weight)| if fits(it) { weight } else { 0 }));
    if a.style.has_rules && a.dice.one_in(8) {
        return optional(&payload(a));
    }
    let construct = &CONSTRUCTS[a.dice.weighted(&weights)];
    a.depth -= usize::from(construct.nests);
    let goal = (construct.write)(a);
    a.depth += usize::from(construct.nests);
    optional(&goal)
}

/// Goals whose bindings may not last. What follows seldom counts on them.
pub fn branch(a: &mut Author) -> String {
    let (before, length) = (a.variables.len(), 1 + a.dice.roll(5) / 2);
    let goals = Vec::from_iter((0..length).map(|_| goal(a)));
    if !a.dice.one_in(4) {
        a.variables[before..].fill(Any);
    }
    format!("({})", goals.join(", "))
}

fn unification(a: &mut Author) -> String {
    let kind = a.dice.pick(&[Any, List, Any, Number]);
    match a.dice.roll(6) {
        0..=2 => {
            let value = a.term(kind, 3);
            format!("{} = {value}", a.output(kind))
        }
        3 => format!("{} = {}", a.known(kind), a.pattern(kind, 2)),
        4 => format!(
            "({} = {} -> true ; true)",
            a.known(kind),
            a.pattern(kind, 2)
        ),
        _ => format!("{} = {}", a.term(kind, 1), a.term(kind, 1)),
    }
}

fn evaluation(a: &mut Author) -> String {
    let expression = a.expression(2);
    format!("{} is {expression}", a.output(Number))
}

pub fn test(a: &mut Author) -> String {
    match a.dice.roll(9) {
        0..=3 => {
            let (depth, operator) = (a.dice.roll(2), a.dice.word("=< >= < > =\\= =:="));
            format!("{} {operator} {}", a.expression(depth), a.expression(depth))
        }
        4..=5 => {
            let tests = "nonvar var atom integer number float atomic compound callable ground";
            format!("{}({})", a.dice.word(tests), a.known(Any))
        }
        6..=7 => {
            let (left, operator) = (a.known(Any), a.dice.word("\\== == \\= ="));
            format!("{left} {operator} {}", a.term(Any, 1))
        }
        // The order of two variables is not defined.
        _ => {
            let (left, operator) = (a.known(Any), a.dice.word("@< @=< @> @>="));
            format!("ground({left}), {left} {operator} {}", a.term(Any, 1))
        }
    }
}

/// A call to one of the predicates before this one.
pub fn call(a: &mut Author) -> String {
    let callee = match a.predicate {
        0 => return generator(a),
        own if a.dice.one_in(3) => a.dice.roll(own),
        own => own - 1,
    };
    let first = a.term(SIGNATURES[callee][0], 2);
    filler(a) + &call_with(a, callee, &first)
}

/// Now and then, garbage enough that the heap tends to fill up just here. It is made in small pieces,
/// because a large one would call the collector at once.
fn filler(a: &mut Author) -> String {
    match !a.is_portable() && a.dice.one_in(if a.style.keys > 0 { 2 } else { 6 }) {
        true => optional(&["functor(_, g, 60)"; 5].join(", ")) + ", ",
        false => String::new(),
    }
}

fn call_with(a: &mut Author, callee: usize, first: &str) -> String {
    let kinds = &SIGNATURES[callee][1..];
    let rest = kinds.iter().map(|&kind| match kind {
        Kind::Result => a.output(Any),
        _ => a.term(kind, 2),
    });
    let (rest, name) = (Vec::from_iter(rest).join(", "), a.name_of(callee));
    match a.dice.roll(12) {
        0 if kinds.len() < 7 => format!("call({name}({first}), {rest})"),
        1 if kinds.len() < 7 => format!("call({name}, {first}, {rest})"),
        _ => format!("{name}({first}, {rest})"),
    }
}

pub fn recursion(a: &mut Author) -> String {
    let Some(measure) = a.measure.clone() else {
        return call(a);
    };
    // Such a call meets its own table, so it waits with whatever frames and catches are around it.
    if a.style.is_tabled(a.predicate) && a.dice.one_in(2) {
        let others = (1..SIGNATURES[a.predicate].len()).map(|_| a.fresh(Any));
        let others = Vec::from_iter(others).join(", ");
        return format!("p{}({measure}, {others})", a.predicate);
    }
    if SIGNATURES[a.predicate][0] != Number {
        return call_with(a, a.predicate, &measure);
    }
    let (guard, next) = (format!("{measure} > 0, {measure} < 5"), a.fresh(Number));
    let step = format!(
        "{next} is {measure} - 1, {}",
        call_with(a, a.predicate, &next)
    );
    match a.dice.roll(3) {
        0 => format!("{guard}, {step}"),
        _ => format!("({guard} -> {step} ; true)"),
    }
}

/// A call to the predicate with many clauses. Its last ones are favoured, since machine code treats
/// them differently.
pub fn lookup(a: &mut Author) -> String {
    let keys = a.style.keys;
    if keys == 0 {
        return call(a);
    }
    let (input, number) = (a.known(Number), a.known(Number));
    let (before, key) = match a.dice.roll(8) {
        0..=2 => {
            let key = a.fresh(Number);
            (format!("{key} is {number} mod {keys}, "), key)
        }
        3..=5 => (String::new(), (keys - 1).to_string()),
        6 => (String::new(), a.dice.roll(keys).to_string()),
        _ => (String::new(), a.pattern(Any, 0)),
    };
    let filler = filler(a);
    format!("{before}{filler}entry({key}, {input}, {})", a.output(Any))
}

fn generator(a: &mut Author) -> String {
    match a.dice.roll(4) {
        0 => format!("between(1, 3, {})", a.fresh(Number)),
        1 => {
            let [first, second] = [(); 2].map(|()| a.term(Number, 0));
            format!("member({}, [{first},{second}])", a.output(Number))
        }
        2 => format!("fact({}, {})", a.pattern(Any, 1), a.output(Any)),
        _ => format!("append({}, {}, [1,a])", a.fresh(List), a.fresh(List)),
    }
}

fn cut(_: &mut Author) -> String {
    "!".into()
}

fn exit(a: &mut Author) -> String {
    match a.dice.one_in(2) {
        true => "fail".into(),
        false => format!("throw(ball({}))", a.term(Any, 1)),
    }
}

fn place(a: &mut Author) -> String {
    match a.dice.one_in(3) {
        true => a.known(Number),
        false => a.dice.word("1 2 1 3 0").into(),
    }
}

/// What only SWI-Prolog's dialect has.
fn swi_inspection(a: &mut Author) -> String {
    let term = a.term(Any, 1);
    match a.dice.roll(4) {
        0 => format!("(string({term}) -> {} = yes ; true)", a.output(Any)),
        1 => format!("arg({}, g({term}, b), {})", a.fresh(Number), a.output(Any)),
        2 => format!(
            "string_concat(eight_b, {}, {})",
            a.dice.word("y yt é"),
            a.output(Any)
        ),
        _ => format!(
            "sub_string(abc, {}, 1, _, {})",
            a.fresh(Number),
            a.output(Any)
        ),
    }
}

fn inspection(a: &mut Author) -> String {
    if a.style.is_swi && a.dice.one_in(2) {
        return swi_inspection(a);
    }
    let term = match a.dice.roll(3) {
        0 => a.known(List),
        _ => a.term(Any, 1),
    };
    match a.dice.roll(8) {
        // GNU Prolog checks the types of the results, though the standard does not.
        0..=1 if a.is_portable() => {
            format!("functor({term}, {}, {})", a.fresh(Any), a.fresh(Number))
        }
        0..=1 => format!("functor({term}, {}, {})", a.output(Any), a.output(Number)),
        2 => format!("functor({}, g, {})", a.output(Any), a.dice.word("2 0 1")),
        3..=4 => format!("arg({}, {term}, {})", place(a), a.output(Any)),
        5 => format!("{term} =.. {}", a.output(List)),
        6 => format!("copy_term({term}, {})", a.output(Any)),
        _ => {
            let other = a.term(Any, 1);
            format!(
                "ground({term}), compare({}, {term}, {other})",
                a.output(Any)
            )
        }
    }
}

fn output(a: &mut Author) -> String {
    format!("show({})", a.term(Any, 1))
}

fn database(a: &mut Author) -> String {
    let (key, value) = (a.term(Any, 1), a.term(Any, 1));
    match a.dice.roll(5) {
        0 => format!(
            "spend, {}(fact({key}, {value}))",
            a.dice.word("assertz asserta")
        ),
        1 => format!("spend, assertz((fact({key}, Value) :- Value = {value}, !))"),
        2..=3 => format!("retract(fact({}, {}))", a.pattern(Any, 1), a.output(Any)),
        _ => format!("retractall(fact({key}, _))"),
    }
}

/// Changes the database without making it grow, so that it can go on for a whole loop.
fn passing_fact(a: &mut Author) -> String {
    let (value, result) = (a.term(Any, 1), a.output(Any));
    format!("asserta(fact(passing, {value})), once(retract(fact(passing, {result})))")
}

/// Calls or asserts a goal that is harmless while the code gets hot, until a loop swaps it.
fn payload(a: &mut Author) -> String {
    let goal = a.fresh(Any);
    let usage = match a.dice.roll(4) {
        0 => format!("call({goal})"),
        1 => format!("asserta((passing :- {goal})), once(passing), retractall(passing)"),
        _ => format!("assertz((passing :- {goal})), retractall(passing)"),
    };
    format!("nb_getval(payload, {goal}), {usage}")
}

fn library_call(a: &mut Author) -> String {
    let (name, inputs) = a.dice.pick(&REPLACEABLE);
    format!("{name}({}, {})", inputs.join(", "), a.fresh(Any))
}

fn tabled_call(a: &mut Author) -> String {
    let start = a.known(Number);
    match a.dice.roll(8) {
        0 => "abolish_all_tables".into(),
        1 => format!("abolish_table_subgoals(reaches({start}, _))"),
        2 => "(retract(leads_to(0, 0)) -> true ; assertz(leads_to(0, 0)))".into(),
        3..=4 => format!("reaches({start}, {})", a.output(Number)),
        5 => format!("reaches({start}, 1)"),
        _ => format!("distance({start}, 2, {})", a.output(Number)),
    }
}

/// `owner/1` answers with the module that defines it, and `caller/2` with the one that calls it.
fn module_call(a: &mut Author) -> String {
    let form = a.dice.pick(&[
        "MODULE:owner(OUT)",
        "call(MODULE:owner, OUT)",
        "MODULE:maplist(owner, [OUT])",
        "MODULE:caller(_, OUT)",
    ]);
    let (module, variable) = (a.dice.word("user shelf tools"), a.fresh(Any));
    let goal = form.replace("OUT", &a.fresh(Any));
    match a.dice.one_in(3) {
        true => format!(
            "{variable} = {module}, {}",
            goal.replace("MODULE", &variable)
        ),
        false => goal.replace("MODULE", module),
    }
}

fn global_variable(a: &mut Author) -> String {
    let (kind, value) = (a.dice.word("b nb"), a.term(Any, 1));
    match a.dice.roll(4) {
        0 => format!("{kind}_setval(global, {value})"),
        1 => format!("{kind}_getval(global, {})", a.output(Any)),
        _ => {
            let (name, cell) = (a.dice.word("setarg nb_setarg"), a.fresh(Any));
            format!("b_getval(cell, {cell}), {name}(1, {cell}, f({value}))")
        }
    }
}

fn assignment(a: &mut Author) -> String {
    let (name, place) = (a.dice.word("setarg setarg nb_setarg"), place(a));
    let [old, new] = [(); 2].map(|()| a.term(Any, 1));
    let target = a.fresh(Any);
    format!("{target} = g(0,{old}), {name}({place}, {target}, {new})")
}

/// A variable may live in the very argument that is replaced. Then all that has been learnt about it
/// stops being true.
fn assignment_to_a_variable(a: &mut Author) -> String {
    let (value, new, name) = (
        a.term(Number, 0),
        a.term(Any, 1),
        a.dice.word("setarg setarg nb_setarg"),
    );
    let (target, variable) = (a.fresh(Any), a.fresh(Number));
    let home = match a.dice.roll(4) {
        0 => format!("{target} = [{variable}|_]"),
        1 => format!("functor({target}, g, 2), arg(1, {target}, {variable})"),
        _ => format!("{target} = f({variable})"),
    };
    let binding = a.dice.word("same same is =");
    let look = match a.dice.roll(3) {
        0 => goal(a),
        1 => format!("{variable} =:= {variable} + 0"),
        _ => format!("{}({variable})", a.dice.word("nonvar number atomic")),
    };
    format!(
        "{home}, {binding}({variable}, {value}), {look}, {name}(1, {target}, {new}), {} = f({variable})",
        a.output(Any)
    )
}

/// Builtins that make terms or atoms, or that move those there are.
fn heap_filler(a: &mut Author) -> String {
    let size = a.dice.word("3 17 100 600");
    match a.dice.roll(6) {
        0..=2 => format!("functor(_, g, {size})"),
        3..=4 => format!("atom_concat(x, {}, {})", a.known(Number), a.output(Any)),
        _ => format!("({} == 3 -> garbage_collect ; true)", a.known(Number)),
    }
}

fn choice(a: &mut Author) -> String {
    let condition = match a.dice.one_in(2) {
        true => test(a),
        false => branch(a),
    };
    let arrow = a.dice.word("-> -> -> , , *->");
    let [then, otherwise] = [(); 2].map(|()| (branch(a), a.expression(1)));
    match a.dice.roll(6) {
        0..=2 => format!("({condition} {arrow} {} ; {})", then.0, otherwise.0),
        3 => format!("({condition} {arrow} {})", then.0),
        // Both sides bind the same variable, and they meet again afterwards.
        _ => {
            let joint = a.fresh(Number);
            let [then, otherwise] = [then, otherwise].map(|(goals, value)| {
                format!("{goals}, {joint} {} {value}", a.dice.word("is is ="))
            });
            format!("({condition} {arrow} {then} ; {otherwise})")
        }
    }
}

fn meta_call(a: &mut Author) -> String {
    let goal = branch(a);
    match a.dice.roll(if a.is_portable() { 7 } else { 8 }) {
        0 => format!("\\+ {goal}"),
        1 => format!("\\+ \\+ {goal}"),
        2 => format!("{}({goal})", a.dice.word("once call")),
        3 => {
            let variable = a.fresh(Any);
            format!("{variable} = {goal}, {variable}")
        }
        4..=5 => format!("findall({}, {goal}, {})", a.term(Any, 1), a.output(List)),
        6 => format!("forall({}, {goal})", generator(a)),
        _ => format!("ignore({goal})"),
    }
}

fn catch(a: &mut Author) -> String {
    let goal = branch(a);
    if a.dice.one_in(3) {
        return format!("catch({goal}, ball({}), {})", a.pattern(Any, 1), branch(a));
    }
    // Systems may differ on which of a goal's faults they report, so no other goal sees the ball.
    let ball = format!("Ball{}", a.fresh(Any));
    format!("catch({goal}, {ball}, (swallow({ball}), {}))", branch(a))
}

fn cleanup(a: &mut Author) -> String {
    format!("call_cleanup({}, show(cleanup))", branch(a))
}

/// Goals in a module that inherits from `user`. A clause that they assert there hides the inherited
/// predicate from then on.
fn in_module(a: &mut Author) -> String {
    let (module, goal) = (a.dice.word("left right user"), branch(a));
    match a.dice.roll(5) {
        0 | 1 => format!("{module}:{goal}"),
        2 => format!("call({module}:{goal})"),
        3 => format!("relay:relay({module}:{goal})"),
        _ => {
            let (variable, closure) = (a.fresh(Any), a.dice.word("same =="));
            let (left, right) = (a.term(Any, 1), a.output(Any));
            format!(
                "{variable} = {module}, {variable}:maplist({closure}, [{left}], [{right}]), {goal}"
            )
        }
    }
}

/// A rule that is asserted once and then called, so that it goes from its stored term to code, and its
/// predicate to a procedure. Or it is read by `clause/2`, which gives the predicate an inspector. Now and
/// then it is retracted again.
fn asserted_rule(a: &mut Author) -> String {
    let (key, input, output) = (a.dice.roll(4), a.term(Any, 1), a.output(Any));
    let body = a.dice.pick(&[
        "same(In, Out)",
        "same(In, Middle), nonvar(Middle), Out = f(Middle)",
        "fact(_, Middle), same(Middle-In, Out)",
        "( atomic(In) -> Out = In ; Out = other )",
        "ground(In), In @< 2, !, Out = small",
    ]);
    let rule = format!("(learnt({key}, In, Out) :- {body})");
    let rule = ["In", "Out", "Middle"]
        .into_iter()
        .fold(rule, |rule, name| rule.replace(name, &a.fresh(Any)));
    let learn = format!("(clause(learnt({key}, _, _), _) -> true ; assertz({rule}))");
    let forget = match a.dice.one_in(3) {
        true => format!(
            ", ({} == 3 -> retractall(learnt({key}, _, _)) ; true)",
            a.known(Number)
        ),
        false => String::new(),
    };
    let (body, is_read) = (a.fresh(Any), a.dice.one_in(2));
    let goal = format!("learnt({key}, {input}, {output})");
    let goal = if is_read {
        format!("clause({goal}, {body}), call({body})")
    } else {
        goal
    };
    format!("{learn}, {goal}{forget}")
}
