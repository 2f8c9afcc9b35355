//! The names of files as programs see them: with slashes between their parts, on Windows too.

use std::path::Path;

pub fn path_text(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) {
        with_slashes(&text)
    } else {
        text.into_owned()
    }
}

/// The root that a path starts from, which is empty if it is relative, and the rest of it.
pub fn split_root(path: &str) -> (String, String) {
    let mut root = path_text(Path::new(path));
    let length = if cfg!(windows) {
        windows_root_length(&root)
    } else {
        root.starts_with('/').into()
    };
    let rest = root.split_off(length);
    (root, rest)
}

/// A canonical path starts with `\\?\`, after which Windows would not accept a slash.
fn with_slashes(path: &str) -> String {
    let plain = match path.strip_prefix(r"\\?\UNC\") {
        Some(share) => &format!("//{share}"),
        None => path.strip_prefix(r"\\?\").unwrap_or(path),
    };
    plain.replace('\\', "/")
}

fn windows_root_length(path: &str) -> usize {
    match path.as_bytes() {
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        [b'/', b'/', ..] => 2,
        [b'/', ..] => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_has_a_drive_a_server_or_no_root() {
        for (path, root, rest) in [
            (r"\\?\C:\work\a.pl", "C:/", "work/a.pl"),
            (r"c:\work/a.pl", "c:/", "work/a.pl"),
            (r"\\?\UNC\school\share\a.pl", "//", "school/share/a.pl"),
            (r"\work", "/", "work"),
            (r"..\é.pl", "", "../é.pl"),
            ("c:a.pl", "", "c:a.pl"),
        ] {
            let text = with_slashes(path);
            assert_eq!(text.split_at(windows_root_length(&text)), (root, rest));
        }
    }
}
