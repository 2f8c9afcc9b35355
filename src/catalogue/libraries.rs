//! The libraries that are built in, which a program may ask for as `library(Name)`.

#[rustfmt::skip]
const BUNDLED: &[&str] = &[
    "aggregate", "ansi_term", "apply", "apply_macros", "arithmetic", "assoc", "backcomp", "between",
    "charsio", "clp/clpfd", "clpfd", "codesio", "csv", "ctypes", "date", "dcg/basics",
    "dcg/high_order", "dcgs", "debug", "dialect", "dif", "edinburgh", "error", "filesex", "format",
    "gensym", "hashtable", "heaps", "http/dcg_basics", "iso_ext", "listing", "lists", "main",
    "make", "nb_set", "occurs", "option", "ordsets", "oset", "pairs", "pio", "plunit",
    "portray_text", "pprint", "predicate_options", "prolog_code", "prolog_stack", "pure_input",
    "quintus", "random", "rbtrees", "readln", "readutil", "record", "solution_sequences", "sort",
    "statistics", "strings", "system", "tabling", "terms", "thread", "time", "tty", "ugraphs",
    "utf8", "varnumbers", "when", "writef", "yall",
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
