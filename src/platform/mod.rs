//! What the engine needs from the system that it runs on: clocks, entropy and the names of files.
//!
//! In WebAssembly there is no system, and the standard library panics when asked for these. So the
//! rest of the library takes them from here, [`Instant`] included.

mod paths;
#[cfg(not(target_os = "unknown"))]
mod system;
#[cfg(target_os = "unknown")]
#[allow(unsafe_code)]
mod web;

pub use paths::{path_text, split_root};
#[cfg(not(target_os = "unknown"))]
pub use system::*;
#[cfg(target_os = "unknown")]
pub use web::*;

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::{Path, PathBuf};

    fn sources(folder: &Path) -> Vec<PathBuf> {
        let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
        let expand = |path: PathBuf| match path.is_dir() {
            true if path.ends_with("bin") || path.ends_with("platform") => Vec::new(),
            // Machine code is never made in WebAssembly.
            true if path.ends_with("native") => Vec::new(),
            true => sources(&path),
            false => vec![path],
        };
        paths.flat_map(expand).collect()
    }

    /// These compile for WebAssembly, and only panic when they run.
    #[test]
    fn the_library_asks_the_system_only_through_this_module() {
        const CALLS: &[&str] = &[
            "SystemTime::now",
            "UNIX_EPOCH.elapsed",
            "thread::sleep",
            "process::id",
            "env::vars",
            "env::temp_dir",
        ];
        let mut faults = Vec::new();
        for path in sources(Path::new("src")) {
            let text = fs::read_to_string(&path).unwrap();
            for line in text.lines().filter(|it| !it.trim_start().starts_with("//")) {
                let takes_instant = line.contains("time::") && line.contains("Instant");
                if takes_instant || CALLS.iter().any(|call| line.contains(call)) {
                    faults.push(format!("{}: {line}", path.display()));
                }
            }
        }
        assert!(faults.is_empty(), "Use `crate::platform`: {faults:#?}");
    }
}
