//! The manual's own example, and its list of libraries.

use crate::Project;

const MANUAL: &str = include_str!("../../docs/loading.md");

fn between(start: &str, end: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(start).unwrap();
    rest.split_once(end).unwrap().0
}

#[test]
fn the_example_loads() {
    let mut project = Project::new(&[("a.pl", between("```prolog", "```"))]);
    project.consult_cleanly("a");
    assert_eq!(project.ask("system(X)"), "X = hornlet");
}

#[test]
fn the_libraries_are_built_in() {
    let mut project = Project::new(&[]);
    for name in between("The built-in libraries are", ". ")
        .split('`')
        .skip(1)
        .step_by(2)
    {
        assert_eq!(project.ask(&format!("use_module(library({name}))")), "true");
    }
}
