//! Prolog flags (ISO 7.11 and 8.17).

mod other;

pub use other::unheeded_flag;

use self::Flag::{Choice, Fixed};

use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine, Next, OccursCheck, Transfer, Unknown};
use crate::syntax::DoubleQuotes;
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public(
        "set_prolog_flag",
        Pure,
        &Transfer(|m, terms| set_prolog_flag(m, terms).map(Next::from)),
    )
    .is("iso, declaration"),
    Builtin::internal("prolog_flags", Pure, &Det(prolog_flags)),
    Builtin::internal(
        "create_flag",
        Pure,
        &Transfer(|m, terms| create_flag(m, terms).map(Next::from)),
    ),
    Builtin::internal("in_swi_dialect", Pure, &Det(|m, []| Ok(m.is_swi()))),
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
}

const SWITCH: &[&str] = &["off", "on"];
const UNKNOWN: [Unknown; 3] = [Unknown::Error, Unknown::Fail, Unknown::Warning];

const OCCURS_CHECKS: [OccursCheck; 3] = [OccursCheck::Off, OccursCheck::Fail, OccursCheck::Error];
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
    ("clpfd_monotonic", Choice(
        &["false", "true"],
        |m| m.program.constraints.is_monotonic.into(),
        |m, choice| m.program.constraints.is_monotonic = choice == 1,
    )),
    ("occurs_check", Choice(
        &["false", "true", "error"],
        |m| position(&OCCURS_CHECKS, m.occurs_check),
        |m, choice| m.set_occurs_check(OCCURS_CHECKS[choice]),
    )),
    ("argv", Fixed(argv)),
    ("dialect", Fixed(|m| m.atom(system_name(m)))),
    ("version", Fixed(|m| Cell::count(version(m).iter().fold(0, |number, part| number * 100 + part)))),
    ("version_data", Fixed(version_data)),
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

/// In SWI-Prolog's dialect, the version of that system which it follows. Programs test this to
/// choose between the old and the new ways.
fn version(m: &Machine) -> [usize; 3] {
    if m.is_swi() {
        return [9, 0, 4];
    }
    let parts = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    parts.map(|part| part.parse().unwrap_or_default())
}

fn system_name(m: &Machine) -> &'static str {
    if m.is_swi() { "swi" } else { "hornlet" }
}

fn version_data(m: &mut Machine) -> Cell {
    let [major, minor, patch] = version(m).map(Cell::count);
    m.heap.new_compound(
        m.atoms.intern(system_name(m)),
        &[major, minor, patch, Cell::NIL],
    )
}

fn find_flag(m: &Machine, name: Cell) -> Result<Option<&'static (&'static str, Flag)>> {
    let text = m.text(m.expect_atom(name)?);
    Ok(FLAGS.iter().find(|row| row.0 == text))
}

/// `set_prolog_flag(+Flag, +Value)`. ISO 8.17.1.
fn set_prolog_flag(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    if value.is_variable() {
        return Err(Throw::instantiation_error());
    }
    check_unsealed(m, name)?;
    let Some(&(flag_name, flag)) = find_flag(m, name)? else {
        return other::set(m, name, value).map(|()| true);
    };
    let text = value.as_atom().map(|atom| m.text(atom));
    let text = match (text, flag) {
        (Some("false"), Choice(SWITCH, ..)) => Some("off"),
        (Some("true"), Choice(SWITCH, ..)) => Some("on"),
        _ => text,
    };
    let choice_among = |choices: &[&str]| choices.iter().position(|&choice| Some(choice) == text);
    let is_appropriate = match flag_name {
        "bounded" => choice_among(&["true", "false"]).is_some(),
        "integer_rounding_function" => choice_among(&["down", "toward_zero"]).is_some(),
        "max_integer" | "min_integer" | "max_arity" => m.heap.is_integer(value),
        _ => true,
    };
    match flag {
        Choice(choices, _, set) if let Some(choice) = choice_among(choices) => set(m, choice),
        Fixed(_) if is_appropriate => return Err(Throw::permission_error("modify", "flag", name)),
        _ => {
            let culprit = m.heap.new_compound(Atom::PLUS, &[name, value]);
            return Err(Throw::domain_error("flag_value", culprit));
        }
    }
    Ok(true)
}

/// `create_flag(+Flag, +Value, +Keep)`: with `Keep` true, a flag that exists stays as it is.
fn create_flag(m: &mut Machine, [name, value, keep]: [Cell; 3]) -> Result<bool> {
    match (find_flag(m, name)?.is_some(), keep == Cell::TRUE) {
        (true, true) => Ok(true),
        (true, false) => set_prolog_flag(m, [name, value]),
        (false, keep) => {
            check_unsealed(m, name)?;
            other::create(m, name, value, keep).map(|()| true)
        }
    }
}

/// A flag such as `unknown` changes what sealed clauses do. How text is read is put back afterwards.
fn check_unsealed(m: &Machine, name: Cell) -> Result<()> {
    if m.program.seal.is_some() && m.text(m.expect_atom(name)?) != "double_quotes" {
        return Err(Throw::permission_error("modify", "flag", name));
    }
    Ok(())
}

/// `prolog_flags(?Flag, -Pairs)`: `Flag-Value` for that flag, or for all if it is unbound.
fn prolog_flags(m: &mut Machine, [name, pairs]: [Cell; 2]) -> Result<bool> {
    let (rows, others) = match m.optional(name, find_flag)? {
        None => (FLAGS, other::pairs(m, name)?),
        Some(None) => (&[][..], other::pairs(m, name)?),
        Some(Some(row)) => (std::slice::from_ref(row), Vec::new()),
    };
    let mut found = Vec::new();
    for &(name, flag) in rows {
        let value = match flag {
            Fixed(get) => get(m),
            Choice(SWITCH, get, _) if m.is_swi() => [Atom::FALSE, Atom::TRUE][get(m)].into(),
            Choice(choices, get, _) => {
                let choice = get(m);
                m.atom(choices[choice])
            }
        };
        let name = m.atom(name);
        found.push(m.heap.new_compound(Atom::MINUS, &[name, value]));
    }
    found.extend(others);
    m.unify_list(pairs, found)
}
