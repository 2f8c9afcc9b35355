//! The flags that hornlet itself never reads: those of other systems, and a program's own.

use std::collections::BTreeMap;

use self::Effect::{Behaviour, Tuning};
use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::syntax::{Dialect, WriteOptions, Writer, read_whole};
use crate::term::Cell;

/// What a flag does in the system that it comes from.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    /// It changes only speed or chatter, so any value is as good here as another.
    Tuning,
    /// It changes what a program does. Any value but the one listed gets a warning.
    Behaviour,
}

/// Each with the value that describes hornlet.
#[rustfmt::skip]
const FOREIGN: &[(&str, &str, Effect)] = &[
    ("agc_margin", "10000", Tuning),
    ("answer_write_options", "[max_depth(0)]", Tuning),
    ("autoload", "true", Tuning),
    ("color_term", "false", Tuning),
    ("compile_meta_arguments", "none", Tuning),
    ("cpu_count", "1", Tuning),
    ("debug_on_error", "false", Tuning),
    ("debugger_write_options", "[]", Tuning),
    ("gc", "true", Tuning),
    ("generate_debug_info", "true", Tuning),
    ("history", "0", Tuning),
    ("last_call_optimisation", "true", Tuning),
    ("multifile_warning", "off", Tuning),
    ("optimise", "false", Tuning),
    ("optimise_unify", "true", Tuning),
    ("report_error", "true", Tuning),
    ("singleton_warning", "on", Tuning),
    ("suspicious_warning", "on", Tuning),
    ("toplevel_print_options", "[]", Tuning),
    ("verbose", "silent", Tuning),
    ("verbose_load", "silent", Tuning),
    ("xref", "false", Tuning),

    ("allow_dot_in_atom", "false", Behaviour),
    ("allow_variable_name_as_functor", "false", Behaviour),
    ("back_quotes", "codes", Behaviour),
    ("character_escapes", "true", Behaviour),
    ("encoding", "utf8", Behaviour),
    ("float_max", "1.7976931348623157e308", Behaviour),
    ("float_min", "2.2250738585072014e-308", Behaviour),
    ("float_overflow", "error", Behaviour),
    ("float_rounding", "to_nearest", Behaviour),
    ("float_undefined", "error", Behaviour),
    ("float_zero_div", "error", Behaviour),
    ("iso", "false", Behaviour),
    ("max_char_code", "1114111", Behaviour),
    ("max_tagged_integer", "1152921504606846975", Behaviour),
    ("min_tagged_integer", "-1152921504606846976", Behaviour),
    ("os_error", "error", Behaviour),
    ("prefer_rationals", "false", Behaviour),
    ("protect_static_code", "false", Behaviour),
    ("rational_syntax", "none", Behaviour),
    ("stack_limit", "1073741824", Behaviour),
    ("strict_iso", "on", Behaviour),
    ("syntax_error", "error", Behaviour),
    ("table_space", "1073741824", Behaviour),
    ("threads", "false", Behaviour),
    ("toplevel_print_anon", "false", Behaviour),
    ("var_prefix", "false", Behaviour),
    #[cfg(unix)]
    ("unix", "true", Behaviour),
    #[cfg(windows)]
    ("windows", "true", Behaviour),
];

/// The values that the program has given, as text, since the collector does not see a state.
#[derive(Clone, Default)]
struct Values(BTreeMap<String, String>);

/// The most bytes in the names and the values of those flags together.
const MAX_BYTES: usize = 1 << 20;

fn foreign(name: &str) -> Option<(&'static str, Effect)> {
    let row = FOREIGN.iter().find(|row| row.0 == name)?;
    Some((row.1, row.2))
}

/// With no operators, so that it reads back whatever they are by then.
fn text_of(m: &Machine, value: Cell) -> Result<String> {
    let options = WriteOptions {
        max_bytes: MAX_BYTES,
        ..WriteOptions::canonical()
    };
    Writer::new(&m.heap, &m.atoms, &m.dialect).text(value, &options)
}

/// A warning, if giving the flag this value asks for something that hornlet does not do.
pub fn unheeded_flag(m: &Machine, name: Cell, value: Cell) -> Option<String> {
    let name = m.text(m.heap.atom(name)?);
    let (actual, Behaviour) = foreign(name)? else {
        return None;
    };
    let advice = match name {
        // The default dialect is as this flag would make SWI-Prolog.
        "iso" if !m.is_swi() && m.heap.deref(value) == Cell::TRUE => return None,
        _ if text_of(m, value).ok()? == actual => return None,
        "stack_limit" | "table_space" => "`--max-memory` sets the limit".into(),
        _ => format!("it behaves as if that were `{actual}`"),
    };
    Some(format!("hornlet does not heed the flag `{name}`: {advice}"))
}

/// In SWI-Prolog's dialect, setting a flag that does not exist creates it.
pub(super) fn set(m: &mut Machine, name: Cell, value: Cell) -> Result<()> {
    if let Some(warning) = unheeded_flag(m, name, value) {
        // In a sandbox there may be nowhere to write, and that is no reason to stop the program.
        let _ = m
            .streams
            .write(StreamId::ERROR, format!("warning: {warning}\n").as_bytes());
        return Ok(());
    }
    if !m.is_swi() && !exists(m, name)? {
        return Err(Throw::domain_error("prolog_flag", name));
    }
    create(m, name, value, false)
}

fn exists(m: &mut Machine, name: Cell) -> Result<bool> {
    let name = m.atoms.shared_text(m.expect_atom(name)?);
    Ok(foreign(&name).is_some() || m.state::<Values>().0.contains_key(&*name))
}

pub(super) fn create(m: &mut Machine, name: Cell, value: Cell, keep: bool) -> Result<()> {
    if keep && exists(m, name)? {
        return Ok(());
    }
    let (name, value) = (m.text(m.expect_atom(name)?).to_owned(), text_of(m, value)?);
    let values = &mut m.state::<Values>().0;
    let bytes: usize = values
        .iter()
        .map(|(name, value)| name.len() + value.len())
        .sum();
    if bytes + name.len() + value.len() > MAX_BYTES {
        return Err(Throw::out_of_memory());
    }
    values.insert(name, value);
    m.heap.spend(bytes / size_of::<Cell>());
    Ok(())
}

/// `Flag-Value` for this flag, or for all if it is unbound. Until it is set, another system's flag
/// can be read only in SWI-Prolog's dialect.
pub(super) fn pairs(m: &mut Machine, name: Cell) -> Result<Vec<Cell>> {
    if !m.is_swi() && !name.is_variable() && !exists(m, name)? {
        return Err(Throw::domain_error("prolog_flag", name));
    }
    let wanted = name.as_atom().map(|name| m.atoms.shared_text(name));
    let is_wanted = |name: &str| wanted.as_deref().is_none_or(|wanted| wanted == name);
    let defaults = FOREIGN.iter().filter(|row| m.is_swi() && is_wanted(row.0));
    let mut values: BTreeMap<String, String> =
        defaults.map(|row| (row.0.into(), row.1.into())).collect();
    let given = m
        .state::<Values>()
        .0
        .iter()
        .filter(|(name, _)| is_wanted(name));
    values.extend(given.map(|(name, value)| (name.clone(), value.clone())));
    let dialect = if m.is_swi() {
        Dialect::swi(&mut m.atoms)
    } else {
        Dialect::default()
    };
    let pair = |(name, value): (String, String)| {
        let value = read_whole(&value, &mut m.heap, &mut m.atoms, &dialect)
            .ok()?
            .term;
        let name = m.atom(&name);
        Some(m.heap.new_compound(Atom::MINUS, &[name, value]))
    };
    Ok(values.into_iter().filter_map(pair).collect())
}
