//! Prolog flags (ISO 7.11 and 8.17).

use self::Flag::{Choice, Fixed, Ignored};
use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine, Unknown};
use crate::syntax::DoubleQuotes;
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("set_prolog_flag", Pure, &Det(set_prolog_flag)).is("iso, declaration"),
    Builtin::internal("prolog_flags", Pure, &Det(prolog_flags)),
];

/// The value of the flag `argv`, which the engine keeps with [`Machine::state`].
#[derive(Clone, Default)]
pub struct Arguments(pub Vec<String>);

/// The flag `debug`, which ISO requires. It changes nothing.
#[derive(Clone, Default)]
struct Debug(bool);

#[derive(Clone, Copy)]
enum Flag {
    Fixed(fn(&mut Machine) -> Cell),
    /// One of these atoms. The functions get and set its position among them.
    Choice(
        &'static [&'static str],
        fn(&mut Machine) -> usize,
        fn(&mut Machine, usize),
    ),
    /// A flag of another Prolog system. Setting it has no effect, and reading it is an error.
    Ignored,
}

const SWITCH: &[&str] = &["off", "on"];
const UNKNOWN: [Unknown; 3] = [Unknown::Error, Unknown::Fail, Unknown::Warning];

const QUOTES: [DoubleQuotes; 4] = [
    DoubleQuotes::Codes,
    DoubleQuotes::Chars,
    DoubleQuotes::Atom,
    DoubleQuotes::String,
];

#[rustfmt::skip]
const FLAGS: &[(&str, Flag)] = &[
    ("bounded", Fixed(|_| Atom::FALSE.into())),
    ("max_integer", Fixed(|m| m.heap.new_integer(i64::MAX))),
    ("min_integer", Fixed(|m| m.heap.new_integer(i64::MIN))),
    ("integer_rounding_function", Fixed(|m| m.atom("toward_zero"))),
    ("max_arity", Fixed(|_| Cell::count(Functor::MAX_ARITY))),
    ("char_conversion", Choice(
        SWITCH,
        |m| m.dialect.char_conversion.into(),
        |m, choice| m.dialect.char_conversion = choice == 1,
    )),
    ("debug", Choice(
        SWITCH,
        |m| m.state::<Debug>().0.into(),
        |m, choice| m.state::<Debug>().0 = choice == 1,
    )),
    ("unknown", Choice(
        &["error", "fail", "warning"],
        |m| position(&UNKNOWN, m.unknown),
        |m, choice| m.unknown = UNKNOWN[choice],
    )),
    ("double_quotes", Choice(
        &["codes", "chars", "atom", "string"],
        |m| position(&QUOTES, m.dialect.double_quotes),
        |m, choice| m.dialect.double_quotes = available(m, QUOTES[choice]),
    )),
    ("occurs_check", Choice(&["false"], |_| 0, |_, _| {})),
    ("argv", Fixed(argv)),
    ("dialect", Fixed(|m| m.atom(if m.is_swi() { "swi" } else { "hornlet" }))),
    ("version", Fixed(|_| Cell::count(version().iter().fold(0, |number, part| number * 100 + part)))),
    ("version_data", Fixed(version_data)),
    ("answer_write_options", Ignored),
    ("autoload", Ignored),
    ("color_term", Ignored),
    ("debugger_write_options", Ignored),
    ("encoding", Ignored),
    ("gc", Ignored),
    ("generate_debug_info", Ignored),
    ("iso", Ignored),
    ("last_call_optimisation", Ignored),
    ("optimise", Ignored),
    ("singleton_warning", Ignored),
    ("stack_limit", Ignored),
    ("strict_iso", Ignored),
    ("suspicious_warning", Ignored),
    ("toplevel_print_anon", Ignored),
    ("toplevel_print_options", Ignored),
    ("verbose", Ignored),
    ("verbose_load", Ignored),
];

/// Where there are no strings, `string` means code lists, as it does to the string predicates.
pub(super) fn available(m: &Machine, wanted: DoubleQuotes) -> DoubleQuotes {
    match wanted {
        DoubleQuotes::String if !m.is_swi() => DoubleQuotes::Codes,
        _ => wanted,
    }
}

fn position<T: PartialEq>(choices: &[T], chosen: T) -> usize {
    choices
        .iter()
        .take_while(|&choice| *choice != chosen)
        .count()
}

fn argv(m: &mut Machine) -> Cell {
    let Arguments(words) = m.state::<Arguments>().clone();
    m.heap
        .new_list(words.iter().map(|word| m.atoms.intern(word).into()))
}

fn version() -> [usize; 3] {
    let parts = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    parts.map(|part| part.parse().unwrap_or_default())
}

fn version_data(m: &mut Machine) -> Cell {
    let [major, minor, patch] = version().map(Cell::count);
    m.heap
        .new_compound(m.atoms.intern("hornlet"), &[major, minor, patch, Cell::NIL])
}

fn expect_flag(m: &Machine, name: Cell) -> Result<&'static (&'static str, Flag)> {
    let text = m.text(m.expect_atom(name)?);
    let row = FLAGS.iter().find(|row| row.0 == text);
    row.ok_or_else(|| Throw::domain_error("prolog_flag", name))
}

/// `set_prolog_flag(+Flag, +Value)`. ISO 8.17.1.
fn set_prolog_flag(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    if value.is_variable() {
        return Err(Throw::instantiation_error());
    }
    let &(flag_name, flag) = expect_flag(m, name)?;
    let text = value.as_atom().map(|atom| m.text(atom));
    let choice_among = |choices: &[&str]| choices.iter().position(|&choice| Some(choice) == text);
    let is_appropriate = match flag_name {
        "bounded" => choice_among(&["true", "false"]).is_some(),
        "integer_rounding_function" => choice_among(&["down", "toward_zero"]).is_some(),
        "max_integer" | "min_integer" | "max_arity" => m.heap.is_integer(value),
        _ => true,
    };
    match flag {
        Ignored => {}
        Choice(choices, _, set) if let Some(choice) = choice_among(choices) => set(m, choice),
        Fixed(_) if is_appropriate => return Err(Throw::permission_error("modify", "flag", name)),
        _ => {
            let culprit = m.heap.new_compound(Atom::PLUS, &[name, value]);
            return Err(Throw::domain_error("flag_value", culprit));
        }
    }
    Ok(true)
}

/// `prolog_flags(?Flag, -Pairs)`: `Flag-Value` for that flag, or for all if it is unbound.
fn prolog_flags(m: &mut Machine, [name, pairs]: [Cell; 2]) -> Result<bool> {
    let rows = m
        .optional(name, expect_flag)?
        .map_or(FLAGS, std::slice::from_ref);
    let mut found = Vec::new();
    for &(name, flag) in rows {
        let value = match flag {
            Fixed(get) => get(m),
            Choice(choices, get, _) => {
                let choice = get(m);
                m.atom(choices[choice])
            }
            Ignored => continue,
        };
        let name = m.atom(name);
        found.push(m.heap.new_compound(Atom::MINUS, &[name, value]));
    }
    m.unify_list(pairs, found)
}
