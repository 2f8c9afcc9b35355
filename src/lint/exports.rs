//! Predicates that a module exports and does not define.

use crate::atom::Functor;
use crate::diagnostic::{Diagnostic, Location, indicator};
use crate::machine::Machine;
use crate::program::{Name, Space};

/// The exports that have no definition at present. Outside SWI-Prolog's dialect nothing is private, so
/// they do no harm and none is given.
pub fn undefined(m: &Machine, module: Space) -> Vec<Functor> {
    let module = m.program.modules.get(module).filter(|_| m.is_swi());
    let exports = module.into_iter().flat_map(|it| &it.exports);
    let names = exports.map(|&slot| m.program.full_name(slot));
    let is_undefined = |name: &Name| m.origin(*name) == *name && m.meaning(*name).is_none();
    names.filter(is_undefined).map(|it| it.functor).collect()
}

pub fn warning(m: &Machine, export: Functor, header: Location) -> Diagnostic {
    let name = indicator(m, export);
    let message = format!("`{name}` is exported, but the module does not define it");
    let help = "check its name and its number of arguments, or declare it `dynamic`";
    (header.warning("undefined_export", message)).with_help(help.to_owned())
}
