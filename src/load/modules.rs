//! The loader's part in modules: headers and imports, and what is said when names collide. The rest is
//! in `imports.pl`.

use super::state::{Load, Loader};
use crate::atom::Functor;
use crate::builtins::all_named;
use crate::diagnostic::{
    Diagnostic, Loaded, Location, Severity, diagnose, indicator, running_directive,
};
use crate::error::{Result, Throw};
use crate::lint::exports;
use crate::machine::{Machine, Next};
use crate::platform::path_text;
use crate::program::{Name, Space};
use crate::term::Cell;

/// `enter_module(?Name)`: the rest of the source is in this module, which by default is named after
/// the file. Fails unless a source is being loaded.
pub fn enter_module(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    let loader = m.state::<Loader>();
    let Some(id) = loader.open.last().map(|load| load.id) else {
        return Ok(false);
    };
    let file = loader
        .records
        .get(&id)
        .and_then(|record| record.file.clone());
    if let Some(stem) = file.as_ref().and_then(|file| file.path.file_stem())
        && name.is_variable()
    {
        m.unify_atom(name, &stem.to_string_lossy())?;
    }
    let space = m.expect_module(name)?;
    let other = m
        .program
        .modules
        .get(space)
        .and_then(|module| module.source);
    if m.is_swi() && space != Space::User && other.is_some_and(|other| other != id) {
        return Err(Throw::permission_error("redefine", "module", name));
    }
    if space != Space::User {
        m.check_module_unsealed(space)?;
        m.declare_module(space, id);
    }
    m.set_source_module(space);
    if let Some(record) = m.state::<Loader>().records.get_mut(&id) {
        record.module = Some(space);
    }
    Ok(true)
}

/// `set_base_module(+Module, +Base)`.
pub fn set_base_module(m: &mut Machine, [module, base]: [Cell; 2]) -> Result<bool> {
    let (module, base) = (m.expect_module(module)?, m.expect_module(base)?);
    m.check_module_unsealed(module)?;
    m.set_parent(module, base);
    Ok(true)
}

/// `finish_module(-Module, -Importer)`: the source has been read. Fails unless it has a header.
pub fn finish_module(m: &mut Machine, [module, importer]: [Cell; 2]) -> Result<Next> {
    let loader = m.state::<Loader>();
    let load = loader.open.last();
    let record = load.and_then(|load| loader.records.get(&load.id));
    let Some((space, into)) = record.and_then(|it| Some((it.module?, it.importer))) else {
        return Ok(Next::Backtrack);
    };
    let header = load.and_then(|load| load.goals.first().cloned());
    let header = header.unwrap_or_default();
    // A dry run has not run what may define them, so it leaves them to the checker.
    if loader.transcript.is_none() {
        for export in exports::undefined(m, space) {
            diagnose(m, exports::warning(m, export, header.clone()));
        }
    }
    // The imports come next, so any clash among them is blamed on the importer's directive.
    match &mut m.state::<Loaded>().directives[..] {
        [.., outer, own] => *own = outer.clone(),
        [own] => *own = header,
        [] => {}
    }
    let unified = m.unify(module, space.module().into())?;
    Ok((unified && m.unify(importer, into.module().into())?).into())
}

/// `import_predicate(+Into:Name/Arity, +Module, +Original)`.
pub fn import_predicate(m: &mut Machine, [indicator, module, original]: [Cell; 3]) -> Result<Next> {
    let (from, original) = (m.expect_module(module)?, m.expect_atom(original)?);
    for name in all_named(m, m.strip_module(indicator))? {
        let exported = Name::new(Functor::new(original, name.functor.arity()), from);
        m.check_renaming(name, exported)?;
        if m.is_iso(name.functor) {
            return Err(m.protected("modify", "static_procedure", name));
        } else if m.is_sealed(name) || may_import(m, name, exported) {
            m.import(name, exported)?;
        }
    }
    Ok(Next::Return)
}

/// Reports a collision with what the name means already.
fn may_import(m: &mut Machine, name: Name, exported: Name) -> bool {
    let (earlier, later) = (m.origin(name), m.origin(exported));
    if earlier == later {
        return false;
    }
    let place = running_directive(m).unwrap_or_default();
    if let Some(own) = m.own_predicate(name) {
        // Outside SWI-Prolog's dialect, a predicate that is only declared gives way to the import.
        let is_idle = !m.is_swi() && m.program[own].clauses().is_some_and(|it| it.is_empty());
        if is_idle {
            m.undefine(own);
        } else if !m.program[own].is_foreign() {
            diagnose(m, overriding(m, name, later.space, place));
        }
        return is_idle;
    } else if earlier == name || m.program.modules.is_concealed(earlier.space) {
        return earlier == name;
    }
    let predicate = indicator(m, name.functor);
    let [first, second] = [earlier, later].map(|it| m.text(it.space.module()).to_owned());
    let (severity, kept) = if m.is_swi() {
        (Severity::Error, &first)
    } else {
        (Severity::Warning, &second)
    };
    let message = format!(
        "both `{first}` and `{second}` export `{predicate}`, which now means that of `{kept}`"
    );
    let help = format!(
        "leave one out with `use_module(File, except([{predicate}]))`, or rename it with `as`"
    );
    diagnose(
        m,
        Diagnostic::new(severity, "import_clash", place, message).with_help(help),
    );
    !m.is_swi()
}

/// The warning that a module both defines a name and imports it from `exporter`.
pub fn overriding(m: &Machine, name: Name, exporter: Space, place: Location) -> Diagnostic {
    let predicate = indicator(m, name.functor);
    let [own, exporter] = [name.space, exporter].map(|space| m.text(space.module()));
    let message = format!(
        "`{predicate}` is defined in `{own}`, which hides the one imported from `{exporter}`"
    );
    let help = format!("if that is meant, import with `use_module(File, except([{predicate}]))`");
    Diagnostic::new(Severity::Warning, "overridden_import", place, message).with_help(help)
}

/// `module_file(+Module, -File)`: fails unless a file has declared it.
pub fn module_file(m: &mut Machine, [module, path]: [Cell; 2]) -> Result<bool> {
    let module = m.program.modules.get(m.expect_module(module)?);
    let source = module.and_then(|module| module.source);
    let records = &m.state::<Loader>().records;
    match source.and_then(|id| records.get(&id)?.file.clone()) {
        Some(file) => m.unify_atom(path, &path_text(&file.path)),
        None => Ok(false),
    }
}

impl Load {
    /// The predicate that a clause with this name belongs to. It is not the module's own if that has
    /// none, and the name means a hook: a `multifile` one that is imported or, where nothing is private,
    /// any that is `multifile` or that is only declared `dynamic`.
    pub fn home_of(&self, m: &Machine, name: Name, is_qualified: bool) -> Name {
        if m.program.modules.is_empty() || m.own_predicate(name).is_some() {
            return name;
        }
        let Some(slot) = m.visible_predicate(name) else {
            return name;
        };
        let (home, hook) = (m.program.full_name(slot), &m.program[slot]);
        let is_shared = !m.is_swi() && !is_qualified && self.test_unit.is_none();
        let is_unused = || {
            self.first_clauses.contains_key(&home) || hook.clauses().is_some_and(|it| it.is_empty())
        };
        let belongs = hook.multifile && (is_shared || m.origin(name) == home)
            || hook.dynamic && is_shared && is_unused();
        if belongs { home } else { name }
    }
}

/// The predicate that a module's `multifile` declaration is about. Where nothing is private, all the
/// modules that declare a name so share one predicate.
pub fn shared_multifile(m: &Machine, name: Name) -> Name {
    match m.visible_predicate(name) {
        Some(slot) if m.program[slot].multifile && !m.is_swi() => m.program.full_name(slot),
        _ => m.predicate_to_declare(name),
    }
}
