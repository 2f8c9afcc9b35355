//! Qualified terms, meta-predicates, and the steps that `modules.pl` and the loader's imports are made of.

use super::indicators::{all_named, declared_items, indicated};
use super::operators::operator_declaration;
use crate::atom::{Atom, Functor};
use crate::catalogue::{Control, is_bundled_library};
use crate::collections::IndexSet;
use crate::compile;
use crate::error::{Result, Throw};
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Det, Machine};
use crate::program::{MetaDeclaration, Name, Space};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("split_qualified", Pure, &Det(split_qualified)),
    Builtin::internal("declare_meta", Pure, &Det(declare_meta)),
    Builtin::internal("declare_transparent", Pure, &Det(declare_transparent)),
    Builtin::internal("qualify_argument", Pure, &Det(qualify_argument)),
    Builtin::internal("spread_module", Pure, &Det(spread_module)),
    Builtin::internal("source_module", Pure, &Det(source_module)),
    Builtin::internal("module_names", Pure, &Det(module_names)),
    Builtin::internal("is_module", Pure, &Det(is_module)),
    Builtin::internal("module_exports", Pure, &Det(module_exports)),
    Builtin::internal("export_predicates", Pure, &Det(export_predicates)),
    Builtin::internal("export_operators", Pure, &Det(export_operators)),
    Builtin::internal("module_importers", Pure, &Det(module_importers)),
    Builtin::internal("add_importer", Pure, &Det(add_importer)),
    Builtin::internal("import_from_library", Pure, &Det(import_from_library)),
    Builtin::internal("prefer_library", Pure, &Det(prefer_library)),
    Builtin::internal("bundled_library", Pure, &Det(bundled_library)),
];

impl Machine {
    pub fn expect_module(&self, term: Cell) -> Result<Space> {
        self.expect_atom(term).map(Space::named)
    }
}

/// `split_qualified(+Term, -Module, -Plain)`.
fn split_qualified(m: &mut Machine, [term, module, plain]: [Cell; 3]) -> Result<bool> {
    let stripped = m.strip_module(term);
    Ok(m.unify(module, stripped.space.module().into())? && m.unify(plain, stripped.term)?)
}

/// `declare_meta(+Heads)`. The default dialect passes over what it does not understand, because
/// other systems have other notations.
fn declare_meta(m: &mut Machine, [heads]: [Cell; 1]) -> Result<bool> {
    for head in declared_items(m, m.strip_module(heads), "callable")? {
        match qualified_arguments(m, head.term) {
            Ok(qualified) => {
                let name = Name::new(m.callable_functor(head.term)?, head.space);
                let head = m.heap.store(head.term);
                m.declare_meta(name, MetaDeclaration { head, qualified })?;
            }
            Err(throw) if m.is_swi() => return Err(throw),
            Err(_) => {}
        }
    }
    Ok(true)
}

fn qualified_arguments(m: &Machine, head: Cell) -> Result<Vec<usize>> {
    let functor = m.callable_functor(head)?;
    if m.is_iso(functor) {
        return Err(Throw::permission_error(
            "modify",
            "static_procedure",
            functor,
        ));
    }
    let mut qualified = Vec::new();
    for (index, &specifier) in m.heap.arguments(head).iter().enumerate() {
        let word = m.heap.atom(specifier).map(|word| m.text(word));
        match (word, m.heap.deref(specifier).as_small()) {
            (Some(":" | "^" | "//"), _) | (_, Some(0..=9)) => qualified.push(index),
            (Some("?" | "+" | "-" | "*" | "@" | "++" | "--" | "!"), _) => {}
            _ if m.heap.is_variable(specifier) => return Err(Throw::instantiation_error()),
            _ => return Err(Throw::domain_error("meta_argument_specifier", specifier)),
        }
    }
    Ok(qualified)
}

/// `declare_transparent(+Indicators)`.
fn declare_transparent(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for name in all_named(m, m.strip_module(indicators))? {
        m.declare_transparent(name)?;
    }
    Ok(true)
}

/// `qualify_argument(+Module, ?Argument, -Qualified)`: with one qualifier, its own innermost if it has any.
fn qualify_argument(m: &mut Machine, [module, argument, qualified]: [Cell; 3]) -> Result<bool> {
    let stripped = m.strip_module(argument);
    let pair = match stripped.qualifiers {
        0 if m.heap.functor(argument) != Some(Functor::QUALIFIED) => [module, argument],
        0 | 1 => return m.unify(qualified, argument),
        _ => [stripped.space.module().into(), m.heap.deref(stripped.term)],
    };
    let term = m.heap.new_compound(Atom::COLON, &pair);
    m.unify(qualified, term)
}

/// `spread_module(+Goal, -Body)`: `Goal` is a qualified cut or control construct, and `Body` is the
/// same with the qualifier on each goal inside it.
fn spread_module(m: &mut Machine, [goal, body]: [Cell; 2]) -> Result<bool> {
    let stripped = m.strip_module(goal);
    let is_construct =
        |functor| Control::of(functor).is_some() || functor == Functor::new(Atom::CUT, 0);
    if stripped.qualifiers == 0 || !m.heap.functor(stripped.term).is_some_and(is_construct) {
        return Ok(false);
    }
    let spread = compile::to_body_in(&mut m.heap, stripped.term, stripped.space.module())?;
    m.unify(body, spread)
}

/// `source_module(-Module)`: the one that is being loaded, or else `user`.
fn source_module(m: &mut Machine, [module]: [Cell; 1]) -> Result<bool> {
    m.unify(module, m.source_module().module().into())
}

fn unify_modules(m: &mut Machine, list: Cell, spaces: Vec<Space>) -> Result<bool> {
    m.unify_list(
        list,
        Vec::from_iter(spaces.iter().map(|it| it.module().into())),
    )
}

/// `module_names(-Modules)`.
fn module_names(m: &mut Machine, [names]: [Cell; 1]) -> Result<bool> {
    let made = m
        .program
        .modules
        .iter()
        .map(|(space, _)| m.program.modules.public(space));
    let all: IndexSet<Space> = [Space::User, Space::SYSTEM]
        .into_iter()
        .chain(made)
        .collect();
    unify_modules(m, names, all.into_iter().collect())
}

/// `is_module(+Name)`.
fn is_module(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    let exists = |space| {
        matches!(space, Space::User | Space::SYSTEM) || m.program.modules.get(space).is_some()
    };
    Ok(name.as_atom().map(Space::named).is_some_and(exists))
}

/// `module_exports(+Module, -Indicators, -Operators)`.
fn module_exports(m: &mut Machine, [module, indicators, operators]: [Cell; 3]) -> Result<bool> {
    let (mut predicates, mut declarations) = (Vec::new(), Vec::new());
    if let Some(module) = m.program.modules.get(m.expect_module(module)?) {
        for &slot in &module.exports {
            predicates.push(m.heap.new_indicator(m.program.name(slot).0));
        }
        for (name, priority, specifier) in module.exported_operators.iter() {
            let specifier = m.atoms.intern(specifier.name());
            let arguments = [Cell::count(priority.into()), specifier.into(), name.into()];
            declarations.push(m.heap.new_compound(m.atoms.intern("op"), &arguments));
        }
    }
    Ok(m.unify_list(indicators, predicates)? && m.unify_list(operators, declarations)?)
}

/// `export_predicates(:Indicators)`.
fn export_predicates(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for Name { functor, space } in all_named(m, m.strip_module(indicators))? {
        m.reserve(0)?;
        let slot = m.program.slot(functor, space);
        m.program.modules.make(space).exports.insert(slot);
    }
    Ok(true)
}

/// `export_operators(+Module, +Priority, +Specifier, +Names)`: also declares them in the module.
fn export_operators(
    m: &mut Machine,
    [module, priority, specifier, names]: [Cell; 4],
) -> Result<bool> {
    let space = m.expect_module(module)?;
    m.reserve(0)?;
    let (priority, specifier, names) =
        operator_declaration(m, space, [priority, specifier, names])?;
    for (home, name) in names {
        m.define_operator(home, name, priority, specifier);
        let exported = &mut m.program.modules.make(space).exported_operators;
        exported.declare(name, priority, specifier);
    }
    Ok(true)
}

/// `module_importers(+Module, -Importers)`: those that have imported all of it.
fn module_importers(m: &mut Machine, [module, importers]: [Cell; 2]) -> Result<bool> {
    let module = m.program.modules.get(m.expect_module(module)?);
    let spaces = module.into_iter().flat_map(|module| &module.importers);
    unify_modules(m, importers, spaces.copied().collect())
}

/// `add_importer(+Module, +Importer)`.
fn add_importer(m: &mut Machine, [module, importer]: [Cell; 2]) -> Result<bool> {
    let (module, importer) = (m.expect_module(module)?, m.expect_module(importer)?);
    m.program.modules.make(importer);
    m.program.modules.make(module).importers.insert(importer);
    Ok(true)
}

/// `import_from_library(+Module, +Name/Arity, +Original)`: the name stands for the library's `Original`,
/// which may be private, unless the module has its own.
fn import_from_library(m: &mut Machine, [module, indicator, original]: [Cell; 3]) -> Result<bool> {
    let name = Name::new(indicated(m, indicator)?, m.expect_module(module)?);
    let original = Functor::new(m.expect_atom(original)?, name.functor.arity());
    if m.own_predicate(name).is_none() {
        m.import(name, Name::new(original, Space::Library))?;
    }
    Ok(true)
}

/// `prefer_library(+Module)`: it has imported a bundled library. That hides the names of `user` only
/// where names are private.
fn prefer_library(m: &mut Machine, [module]: [Cell; 1]) -> Result<bool> {
    let space = m.expect_module(module)?;
    if m.is_swi() && space != Space::User {
        m.check_module_unsealed(space)?;
        m.program.modules.make(space).prefers_library = true;
    }
    Ok(true)
}

/// `bundled_library(+Name)`: `library(Name)` is built in. The name may be a path, as in `dcg/basics`.
fn bundled_library(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    let text = |term| Some(m.text(m.heap.atom(term)?));
    let path = match m.heap.unpack(name, Atom::SLASH) {
        Some([folder, file]) => text(folder)
            .zip(text(file))
            .map(|(folder, file)| format!("{folder}/{file}")),
        None => text(name).map(str::to_owned),
    };
    Ok(path.is_some_and(|path| is_bundled_library(&path)))
}
