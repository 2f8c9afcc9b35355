//! The libraries that are built in, which a program may ask for as `library(Name)`.

#[rustfmt::skip]
const BUNDLED: &[&str] = &[
    "aggregate", "apply", "apply_macros", "assoc", "backcomp", "between", "charsio", "ctypes",
    "dcg/basics", "dcg/high_order", "dcgs", "debug", "edinburgh", "error", "format", "gensym", "heaps",
    "iso_ext", "listing", "lists", "main", "occurs", "option", "ordsets", "pairs", "pio", "plunit",
    "pure_input", "random", "readutil", "solution_sequences", "sort", "statistics", "strings",
    "system", "terms", "yall",
];

pub fn is_bundled_library(path: &str) -> bool {
    BUNDLED.contains(&path)
}

/// Whether this is the name of a bundled library's module, as `dcg_basics` is that of `dcg/basics`.
pub fn is_library_module(name: &str) -> bool {
    let is_named = |path: &&str| match path.split_once('/') {
        Some(parts) => name.split_once('_') == Some(parts),
        None => *path == name,
    };
    BUNDLED.iter().any(is_named)
}
