//! Tests that each layer imports only earlier ones, and that no files import each other in a circle.
//!
//! They read the `use` lines and the `crate::` and `super::` paths of the source, and follow
//! re-exports to the file that defines each item. Test modules may import anything.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::Path;

/// Types whose parts, defined in other files, must name them in turn: `Machine` has a `Stack`, and
/// the methods that push on it are beside `Stack`. Importing one of these closes no cycle.
const OWNERS: &[&str] = &[
    "Machine",
    "Engine",
    "Heap",
    "Generator",
    "Code",
    "Procedure",
];

/// A module's path below `src/`, such as `["load", "reading"]`.
type Module = Vec<String>;

struct Import {
    path: Vec<String>,
    /// The name that it brings into scope.
    name: String,
    is_reexport: bool,
}

struct Sources(BTreeMap<Module, Vec<Import>>);

impl Sources {
    fn read() -> Self {
        let mut sources = Self(BTreeMap::new());
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        sources.add(&root.join("lib.rs"), Vec::new());
        sources.add(&root.join("bin/hornlet/main.rs"), vec!["bin".into()]);
        sources
    }

    /// Adds a file and the modules that it declares.
    fn add(&mut self, file: &Path, module: Module) {
        let code = code_of(file);
        for child in declared_modules(&code) {
            let folder = file.with_file_name(child);
            let files = [folder.with_extension("rs"), folder.join("mod.rs")];
            let file = files.iter().find(|file| file.exists()).expect(child);
            self.add(file, [module.clone(), vec![child.into()]].concat());
        }
        self.0.insert(module, imports_of(&code));
    }

    /// The module that defines what a path in `module` names, unless another crate does.
    fn resolve(&self, module: &Module, path: &[String]) -> Option<Module> {
        let mut at = module.clone();
        for (index, segment) in path.iter().enumerate() {
            let child = [at.clone(), vec![segment.clone()]].concat();
            match segment.as_str() {
                "crate" => at.truncate(usize::from(module.first().is_some_and(|it| it == "bin"))),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => at = child,
                _ if index == 0 => return None,
                _ => {
                    let import = self.0[&at].iter().find(|import| import.name == *segment);
                    return import.map_or(Some(at.clone()), |it| self.resolve(&at, &it.path));
                }
            }
        }
        Some(at)
    }

    /// The other modules that a module uses, each with the item that it takes from there.
    fn uses<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = (Module, &'a str)> {
        let imports = self.0[module].iter().filter(|import| !import.is_reexport);
        imports
            .filter_map(|it| Some((self.resolve(module, &it.path)?, it.path.last()?.as_str())))
            .filter(move |(target, _)| target != module)
    }

    /// The shortest chain of imports from a module back to itself, a step to a line.
    fn cycle_through(&self, start: &Module) -> Option<String> {
        let mut seen = Vec::new();
        let mut pending = VecDeque::from([(start.clone(), String::new())]);
        while let Some((module, chain)) = pending.pop_front() {
            for (target, item) in self.uses(&module) {
                let (from, to) = (module.join("/"), target.join("/"));
                if OWNERS.contains(&item) || target.first() != start.first() {
                    continue;
                }
                let chain = format!("{chain}  {from} takes `{item}` from {to}\n");
                if target == *start {
                    return Some(chain);
                }
                // Each cycle is reported once, from the first of its modules.
                if target > *start && !seen.contains(&target) {
                    seen.push(target.clone());
                    pending.push_back((target, chain));
                }
            }
        }
        None
    }
}

/// A file's text, without its comments and its test modules.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let text = text.replace("#[cfg(test)]\nmod ", "#[cfg(test)] mod ");
    let lines = text
        .lines()
        .take_while(|line| *line != "#[cfg(test)] mod tests {");
    let code = lines.filter(|line| !line.trim_start().starts_with("//"));
    code.collect::<Vec<_>>().join("\n")
}

/// What follows `keyword`, if a line starts with that, perhaps after a visibility.
fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let line = line.trim_start();
    let rest = line
        .strip_prefix("pub")
        .and_then(|rest| rest.split_once(' '));
    rest.map_or(line, |(_, rest)| rest).strip_prefix(keyword)
}

fn declared_modules(code: &str) -> impl Iterator<Item = &str> {
    code.lines()
        .filter_map(|line| after("mod ", line)?.strip_suffix(';'))
}

fn imports_of(code: &str) -> Vec<Import> {
    let (mut imports, mut lines) = (Vec::new(), code.lines());
    while let Some(line) = lines.next() {
        if let Some(first) = after("use ", line) {
            let mut tree = first.to_owned();
            while !tree.ends_with(';') {
                tree += lines.next().unwrap();
            }
            imports.extend(flatten(&tree, line.starts_with("pub")));
            continue;
        }
        let words = line.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
        for path in words.filter(|it| it.starts_with("crate::") || it.starts_with("super::")) {
            imports.push(Import {
                path: path.split_terminator("::").map(String::from).collect(),
                name: String::new(),
                is_reexport: false,
            });
        }
    }
    imports
}

/// `a::{b, c::d as e};` gives `a::b`, and `a::c::d` under the name `e`.
fn flatten(tree: &str, is_reexport: bool) -> Vec<Import> {
    let (mut imports, mut prefixes) = (Vec::new(), Vec::new());
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let (text, end) = piece.trim().split_at(piece.trim().len() - 1);
        if end == "{" {
            prefixes.push(text);
        } else if !text.is_empty() {
            let (path, alias) = text.split_once(" as ").unwrap_or((text, text));
            let path = prefixes.concat() + path;
            imports.push(Import {
                path: path.split("::").map(String::from).collect(),
                name: alias.rsplit("::").next().unwrap().into(),
                is_reexport,
            });
        }
        if end == "}" {
            prefixes.pop();
        }
    }
    imports
}

#[test]
fn each_layer_imports_only_earlier_ones() {
    /// Pairs that the order would allow, but that must stay apart.
    const APART: &[[&str; 2]] = &[["builtins", "native"]];
    let lib = code_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"));
    let rank = |layer: &str| declared_modules(&lib).position(|it| it == layer);
    let (sources, mut faults) = (Sources::read(), String::new());
    for module in sources.0.keys().filter(|module| !module.is_empty()) {
        for (target, item) in sources.uses(module) {
            let layers = [
                module[0].as_str(),
                target.first().map_or("lib", String::as_str),
            ];
            if rank(layers[1]) > rank(layers[0]) || APART.contains(&layers) {
                let (from, to) = (module.join("/"), target.join("/"));
                faults += &format!("  {from} takes `{item}` from {to}\n");
            }
        }
    }
    assert!(
        faults.is_empty(),
        "src/lib.rs lists the layers in order. Move these items to an earlier one:\n{faults}"
    );
}

#[test]
fn no_files_import_each_other() {
    let sources = Sources::read();
    let cycles = Vec::from_iter(sources.0.keys().filter_map(|it| sources.cycle_through(it)));
    assert!(
        cycles.is_empty(),
        "In each cycle, move one item to the file that needs it, or to a new file:\n\n{}",
        cycles.join("\n")
    );
}
