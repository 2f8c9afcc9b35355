//! Files and directories as wholes. `library/folders.pl` has the public names.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::UNIX_EPOCH;

use crate::error::{Result, Throw};
use crate::machine::{
    Access::{Outside, Pure},
    Builtin, Det, Machine,
};
use crate::platform::{self, path_text};
use crate::term::{Cell, Number};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("file_facts", Outside, &Det(file_facts)),
    Builtin::internal("file_allows", Outside, &Det(file_allows)),
    Builtin::internal("real_path", Outside, &Det(real_path)),
    Builtin::internal("split_root", Pure, &Det(split_root)),
    Builtin::internal("directory_entries", Outside, &Det(directory_entries)),
    Builtin::internal("change_file", Outside, &Det(change_file)),
    Builtin::internal("move_file", Outside, &Det(move_file)),
    Builtin::internal("duplicate_file", Outside, &Det(duplicate_file)),
    Builtin::internal("temporary_directory", Outside, &Det(temporary_directory)),
    Builtin::internal("unguessable_digits", Outside, &Det(unguessable_digits)),
];

/// The error for an `action` that could not be done to the file or directory at `path`.
fn failure(action: &'static str, kind: &'static str, path: Cell, error: &io::Error) -> Throw {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Throw::existence_error(kind, path),
        _ => Throw::permission_error(action, kind, path),
    }
}

/// `file_facts(+Path, -file(Type, Bytes, Changed))`: fails if nothing is there.
fn file_facts(m: &mut Machine, [path, facts]: [Cell; 2]) -> Result<bool> {
    let Ok(metadata) = fs::metadata(m.expect_path(path)?) else {
        return Ok(false);
    };
    let kind = match metadata.file_type() {
        kind if kind.is_dir() => "directory",
        kind if kind.is_file() => "regular",
        _ => "unknown",
    };
    let changed = metadata.modified().unwrap_or(UNIX_EPOCH);
    let changed = changed.duration_since(UNIX_EPOCH).unwrap_or_default();
    let found = [
        m.atom(kind),
        m.heap.new_integer(metadata.len() as i64),
        m.heap.new_number(&Number::Float(changed.as_secs_f64())),
    ];
    let found = m.heap.new_compound(m.atoms.intern("file"), &found);
    m.unify(facts, found)
}

/// `file_allows(+Path, +Mode)`. Only a regular file is opened to find out, since a pipe would wait.
fn file_allows(m: &mut Machine, [path, mode]: [Cell; 2]) -> Result<bool> {
    let path = m.expect_path(path)?;
    let allows: fn(&str, &Metadata) -> bool = match m.text(m.expect_atom(mode)?) {
        "read" => |path, it| !(it.is_file() || it.is_dir()) || File::open(path).is_ok(),
        "write" => |path, it| match it.is_file() {
            true => OpenOptions::new().write(true).open(path).is_ok(),
            false => !it.permissions().readonly(),
        },
        "execute" => |_, it| is_executable(it),
        "search" => |_, it| it.is_dir() && is_executable(it),
        _ => return Err(Throw::domain_error("os_file_permission", mode)),
    };
    Ok(fs::metadata(&path).is_ok_and(|metadata| allows(&path, &metadata)))
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    true
}

/// `real_path(+Path, -Real)`: from the root, with no links. It fails if nothing is there.
fn real_path(m: &mut Machine, [path, real]: [Cell; 2]) -> Result<bool> {
    match fs::canonicalize(m.expect_path(path)?) {
        Ok(found) => m.unify_atom(real, &path_text(&found)),
        Err(_) => Ok(false),
    }
}

/// `split_root(+Path, -Root, -Rest)`: `Root` is `''` for a relative path.
fn split_root(m: &mut Machine, [path, root, rest]: [Cell; 3]) -> Result<bool> {
    let parts = platform::split_root(&m.expect_text(path)?);
    Ok(m.unify_atom(root, &parts.0)? && m.unify_atom(rest, &parts.1)?)
}

/// `directory_entries(+Directory, -Names)`.
fn directory_entries(m: &mut Machine, [directory, names]: [Cell; 2]) -> Result<bool> {
    let refusal = |error| failure("read", "directory", directory, &error);
    let mut found = Vec::new();
    for entry in fs::read_dir(m.expect_path(directory)?).map_err(refusal)? {
        found.push(m.atom(&entry.map_err(refusal)?.file_name().to_string_lossy()));
    }
    m.unify_list(names, found)
}

/// `change_file(+Change, +Path)`: `Change` is the name of the public predicate.
fn change_file(m: &mut Machine, [change, path]: [Cell; 2]) -> Result<bool> {
    let text = m.expect_path(path)?;
    let place = Path::new(&text);
    let (action, kind, outcome) = match m.text(m.expect_atom(change)?) {
        "delete_file" => ("delete", "file", fs::remove_file(place)),
        "delete_directory" => ("delete", "directory", fs::remove_dir(place)),
        "delete_directory_and_contents" => ("delete", "directory", fs::remove_dir_all(place)),
        "make_directory" => ("create", "directory", fs::create_dir(place)),
        "make_directory_path" => ("create", "directory", fs::create_dir_all(place)),
        "change_directory" => ("enter", "directory", std::env::set_current_dir(place)),
        _ => return Err(Throw::domain_error("file_change", change)),
    };
    outcome.map_err(|error| failure(action, kind, path, &error))?;
    Ok(true)
}

fn move_file(m: &mut Machine, paths: [Cell; 2]) -> Result<bool> {
    transfer_file(m, paths, "rename", |from, to| fs::rename(from, to))
}

fn duplicate_file(m: &mut Machine, paths: [Cell; 2]) -> Result<bool> {
    transfer_file(m, paths, "copy", |from, to| {
        if !fs::metadata(from)?.is_file() {
            return Err(ErrorKind::InvalidInput.into());
        }
        fs::copy(from, to).map(drop)
    })
}

fn transfer_file(
    m: &mut Machine,
    [from, to]: [Cell; 2],
    action: &'static str,
    transfer: fn(&str, &str) -> io::Result<()>,
) -> Result<bool> {
    let (source, target) = (m.expect_path(from)?, m.expect_path(to)?);
    transfer(&source, &target).map_err(|error| {
        let is_target = error.kind() == ErrorKind::NotFound && Path::new(&source).exists();
        failure(action, "file", if is_target { to } else { from }, &error)
    })?;
    Ok(true)
}

fn temporary_directory(m: &mut Machine, [path]: [Cell; 1]) -> Result<bool> {
    m.unify_atom(path, &path_text(&platform::temporary_directory()))
}

/// `unguessable_digits(-Atom)`: sixteen, which owe nothing to the seed of `set_random/1`.
fn unguessable_digits(m: &mut Machine, [digits]: [Cell; 1]) -> Result<bool> {
    m.unify_atom(digits, &format!("{:016x}", platform::entropy()))
}
