//! Finding the submissions in a folder, as a learning system exports it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct Submission {
    pub name: String,
    /// Its file or its folder.
    pub path: PathBuf,
    /// In the order of their paths.
    pub files: Vec<PathBuf>,
}

/// Each `.pl` file and each subfolder, in the byte order of their names.
pub fn submissions(folder: &Path) -> io::Result<Vec<Submission>> {
    let mut by_name = BTreeMap::<String, Vec<Submission>>::new();
    for (path, is_folder) in entries(folder)? {
        let whole = file_name(&path);
        let (name, files) = match (is_folder, path.file_stem()) {
            (false, Some(stem)) => (stem.to_string_lossy().into(), vec![path.clone()]),
            // A student whose folder cannot be read, or is empty, still gets a line in the report.
            _ => (
                whole.clone(),
                programs(&path).unwrap_or_else(|_| vec![path.clone()]),
            ),
        };
        by_name.entry(name).or_default().push(Submission {
            name: whole,
            path,
            files,
        });
    }
    // Names that would clash keep their endings.
    let wholes = Vec::from_iter(by_name.values().flatten().map(|it| it.name.clone()));
    let mut all = Vec::new();
    for (name, mut same) in by_name {
        if let [only] = &mut same[..]
            && !wholes.contains(&name)
        {
            only.name = name;
        }
        all.append(&mut same);
    }
    all.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(all)
}

/// The folder itself as a submission.
pub fn whole(folder: &Path) -> io::Result<Submission> {
    let name = file_name(&fs::canonicalize(folder)?);
    Ok(Submission {
        name,
        path: folder.into(),
        files: programs(folder)?,
    })
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The `.pl` files at any depth.
fn programs(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), entries(folder)?);
    while let Some((path, is_folder)) = pending.pop() {
        if is_folder {
            pending.extend(entries(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The `.pl` files and the subfolders, each with whether it is a folder. A link is neither, since it
/// could lead to another student's work.
fn entries(folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        let name = file_name(&path);
        let is_program = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("pl"));
        if !name.starts_with('.')
            && name != "__MACOSX"
            && (kind.is_dir() || kind.is_file() && is_program)
        {
            found.push((path, kind.is_dir()));
        }
    }
    found.sort();
    Ok(found)
}
