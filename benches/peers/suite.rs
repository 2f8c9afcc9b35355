//! The sets of programs.

use std::path::Path;
use std::{env, fs, io};

/// Where Debian's `gprolog-doc` has the classic benchmarks.
const CLASSIC_FOLDER: &str = "/usr/share/doc/gprolog-doc/examples/ExamplesPl";
const CLASSIC: &str = "boyer browse cal chat_parser crypt ham meta_qsort poly_10 qsort queens queensn \
                       query reducer sendmore tak zebra";

#[derive(Clone, Copy, PartialEq)]
pub enum Suite {
    Programs,
    Classic,
    Tabling,
    Constraints { clpfd: bool },
}

/// Its text defines `silently/0` and `show/0`, each of which does the work once.
pub struct Program {
    pub name: String,
    pub text: String,
}

impl Suite {
    pub fn from_arguments() -> Self {
        let has = |option: &str| env::args().any(|word| word == option);
        match () {
            () if has("--classic") => Self::Classic,
            () if has("--tabling") => Self::Tabling,
            () if has("--constraints") => Self::Constraints {
                clpfd: has("--clpfd"),
            },
            () => Self::Programs,
        }
    }

    pub fn programs(self) -> io::Result<Vec<Program>> {
        let folder = match self {
            Self::Classic => return CLASSIC.split(' ').map(classic).collect(),
            Self::Programs => "benches/programs",
            Self::Tabling => "benches/tabling",
            Self::Constraints { .. } => "benches/constraints",
        };
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))?;
        let mut paths = entries
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.is_file());
        paths.sort();
        paths.iter().map(|path| own(path)).collect()
    }
}

/// One of ours defines `result/1`.
fn own(path: &Path) -> io::Result<Program> {
    const ENTRIES: &str = "\nsilently :- result(_).\nshow :- result(Result), write(Result), nl.\n";
    Ok(Program {
        name: path.file_stem().unwrap_or_default().display().to_string(),
        text: fs::read_to_string(path)? + ENTRIES,
    })
}

/// A classic one defines `benchmark/1`, whose argument says whether to print.
fn classic(name: &str) -> io::Result<Program> {
    let bytes = fs::read(format!("{CLASSIC_FOLDER}/{name}.pl")).map_err(|error| {
        io::Error::other(format!(
            "{name}.pl comes with Debian's gprolog-doc: {error}"
        ))
    })?;
    // The included file has GNU Prolog's own driver, and string/1 is built into SWI-Prolog.
    let text = String::from_utf8_lossy(&bytes)
        .replace(":- include(common).", "")
        .replace("string(", "sample_query(");
    // Given the wrong word for no, a program fails at once, and there would be nothing to time.
    let no = if name == "query" { "fail" } else { "false" };
    Ok(Program {
        name: name.into(),
        text: format!("{text}\nsilently :- benchmark({no}).\nshow :- benchmark(true).\n"),
    })
}
