//! Finding files, loading one from another, and loading them again.

use std::io::ErrorKind;
use std::sync::{Arc, Mutex};

use hornlet::{Engine, Error, Report};

use crate::Project;

#[test]
fn a_file_can_be_named_in_many_ways() {
    let mut project = Project::new(&[
        ("a.pl", ":- write(a)."),
        ("a", "not Prolog"),
        ("b.txt", ":- write(b)."),
    ]);
    let by_codes = "atom_codes(@a, _Codes), consult(_Codes), [_Codes]";
    for query in [
        "consult(@a)",
        "[@a.pl, @b.txt]",
        "consult([[@a]])",
        by_codes,
        "consult([])",
    ] {
        assert_eq!(project.ask(query), "true", "{query}");
    }
    assert_eq!(project.engine.take_output(), "aabaaa");
}

#[test]
fn a_file_that_cannot_be_read_is_an_error() {
    let mut project = Project::new(&[("folder/a.pl", ""), ("binary.pl", "\x7fELF\0\0")]);
    for (name, kind, class) in [
        ("missing", ErrorKind::NotFound, "existence_error"),
        ("folder", ErrorKind::IsADirectory, "permission_error"),
        ("binary", ErrorKind::InvalidData, "system_error"),
    ] {
        let path = project.path(name);
        let Err(Error::Io(error)) = project.engine.consult_file(path) else {
            panic!("{name} was read");
        };
        assert!(
            error.kind() == kind && error.to_string().contains(name),
            "{error}"
        );
        let caught = project.ask(&format!(
            "catch(consult(@{name}), error(E, consult/1), true)"
        ));
        assert!(caught.contains(class) && caught.contains(name), "{caught}");
    }
    for query in [
        "consult(_)",
        "consult([_])",
        "consult([a|_])",
        "consult(library(_))",
    ] {
        assert!(
            project.ask(query).contains("instantiation_error"),
            "{query}"
        );
    }
}

#[test]
fn a_file_larger_than_the_memory_limit_is_refused() {
    let mut project = Project::with(Engine::builder().memory_limit(1 << 20), &[]);
    project.write("large.pl", " ".repeat(2 << 20));
    let path = project.path("large");
    assert!(matches!(
        project.engine.consult_file(path),
        Err(Error::MemoryLimit)
    ));
}

#[test]
fn a_name_is_looked_for_beside_the_file_that_has_it() {
    let mut project = Project::new(&[
        (
            "main.pl",
            ":- consult(parts/one). :- ensure_loaded('parts/two').",
        ),
        ("parts/one.pl", ":- include(\"more/inner\")."),
        ("parts/more/inner.pl", ":- [sibling]."),
        ("parts/more/sibling.pl", "sibling."),
        ("parts/two.pl", "two."),
    ]);
    project.consult_cleanly("main");
    assert_eq!(project.ask("sibling, two"), "true");
}

#[test]
fn ensure_loaded_and_use_module_load_once_even_in_a_circle() {
    let mut project = Project::new(&[
        (
            "a.pl",
            ":- use_module(b). :- use_module('./b.pl', [x/1]). :- ensure_loaded([b, a]). :- write(a).",
        ),
        ("b.pl", ":- ensure_loaded(a). :- write(b)."),
    ]);
    project.consult_cleanly("a");
    assert_eq!(project.ask("ensure_loaded(@a), consult(@b)"), "true");
    assert_eq!(project.engine.take_output(), "bab");
}

#[test]
fn a_file_that_loads_itself_is_an_error() {
    for directive in ["consult", "include"] {
        let (a, b) = (
            format!(":- {directive}(b). a."),
            format!(":- {directive}(a). b."),
        );
        let mut project = Project::new(&[("a.pl", &a), ("b.pl", &b)]);
        assert_eq!(project.consult("a"), ["b.pl:1 system_error"]);
        assert_eq!(project.ask("a, b"), "true");
    }
}

#[test]
fn included_text_is_part_of_the_file_that_includes_it() {
    let mut project = Project::new(&[
        (
            "a.pl",
            "p(1).\n:- include(part).\np(3).\n:- include(missing).",
        ),
        (
            "part.pl",
            "\np(2) :- Lonely = 1, true.\n:- initialization((p(3), write(last))).",
        ),
    ]);
    assert_eq!(
        project.consult("a"),
        ["part.pl:2 singleton_variable", "a.pl:4 existence_error"]
    );
    assert_eq!(project.engine.take_output(), "last");
    assert_eq!(project.ask("p(X)"), "X = 1; X = 2; X = 3");
    project.write("a.pl", "p(4).");
    project.consult_cleanly("a");
    assert_eq!(project.ask("p(X)"), "X = 4");
    assert!(project.ask("include(@part)").contains("permission_error"));
}

#[test]
fn consult_fails_on_an_error_and_loads_the_rest() {
    let builder = Engine::builder().error_output(std::io::sink());
    let mut project = Project::with(
        builder,
        &[
            ("outer.pl", ":- [bad]. outer."),
            ("bad.pl", "one. two(."),
            ("good.pl", "good(Lonely)."),
        ],
    );
    assert_eq!(project.ask("[@outer, @good]"), "");
    assert_eq!(project.ask("outer, one, good(_), [@good]"), "true");
    assert_eq!(project.consult("outer"), ["bad.pl:1 syntax_error"]);
}

#[test]
fn make_loads_what_has_changed() {
    let mut project = Project::new(&[
        ("a.pl", ":- write(a). :- include(part)."),
        ("part.pl", "p(1)."),
        ("b.pl", ":- write(b). q(1)."),
        ("c.pl", "r(1)."),
    ]);
    assert_eq!(project.ask("[@a, @b, @c], make"), "true");
    assert_eq!(project.engine.take_output(), "ab");
    project.write("part.pl", "p(22).");
    std::fs::remove_file(project.path("c.pl")).unwrap();
    assert_eq!(project.ask("make, make, p(X), r(1)"), "X = 22");
    project.write("b.pl", "q(22).");
    assert_eq!(project.ask("make, q(X)"), "X = 22");
    assert_eq!(project.engine.take_output(), "a");
}

#[test]
fn user_is_read_up_to_its_end() {
    let input = &b"p(1).\nq(1).\nend_of_file.\nnext.\nr(1).\nr(2)."[..];
    let mut project = Project::with(Engine::builder().input(input), &[]);
    assert_eq!(project.ask("[user], read(T), p(X)"), "T = next, X = 1");
    assert_eq!(project.ask("consult(user), q(1), r(X)"), "X = 1; X = 2");
}

#[test]
fn the_hook_hears_of_every_load_in_order() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let hook = move |report: Report| {
        log.lock().unwrap().push(match report {
            Report::Loading(path) => format!("<{}", &path[path.len() - 4..]),
            Report::Loaded(path) => format!("{}>", &path[path.len() - 4..]),
            Report::Diagnostic(diagnostic) => diagnostic.kind().into(),
            _ => return,
        })
    };
    let files = [("a.pl", ":- [b]. :- fail."), ("b.pl", "p(Lonely).")];
    let mut project = Project::with(Engine::builder().on_report(hook), &files);
    assert_eq!(project.ask("[@a]"), "true");
    assert_eq!(project.consult("a").len(), 2);
    let once = "<a.pl <b.pl singleton_variable b.pl> failed_directive a.pl>";
    assert_eq!(heard.lock().unwrap().join(" "), format!("{once} {once}"));
}
