//! Files that were written for SWI-Prolog or GNU Prolog.

use hornlet::{Engine, Native};

use crate::{Project, diagnostics};

#[test]
fn a_file_for_swi_prolog_loads() {
    let text = r#"#!/usr/bin/env swipl
        :- encoding(utf8).
        :- module(family, [ancestor/2, greeting//0, op(700, xfx, is_a)]).
        :- use_module(library(lists), [member/2]).
        :- use_module(library(dcg/basics)).
        :- use_module([library(apply), library(readutil)]).
        :- ensure_loaded(library(random)).
        :- set_prolog_flag(answer_write_options, [max_depth(0)]).
        :- set_prolog_flag(double_quotes, string).
        :- set_prolog_flag(verbose, silent).
        :- dynamic visited/1, score/2.
        :- dynamic([seen/1]).
        :- dynamic user:mood/1.
        :- thread_local cache/1.
        :- discontiguous parent/2, greeting//0.
        :- multifile user:portray/1.
        :- meta_predicate twice(0), each(1, ?), rule(//, :, ^, *, +, -).
        :- module_transparent twice/1.
        :- initialization(assertz(cache(ready)), program).
        user:portray(secret).
        parent(ann, bob).
        ancestor(X, Y) :- parent(X, Y).
        parent(bob, cy).
        greeting --> "hi", blanks.
        bob is_a child."#;
    let mut project = Project::new(&[("family.pl", text)]);
    project.consult_cleanly("family");
    let query =
        r#"family:ancestor(bob, X), phrase(greeting, "hi "), Y is_a _, cache(Z), \+ mood(_)"#;
    assert_eq!(project.ask(query), "X = cy, Y = bob, Z = ready");
}

#[test]
fn the_library_follows_a_switch_of_dialect_after_it_has_run() {
    for native in [Native::Off, Native::Auto, Native::Always] {
        let mut engine = Engine::builder().native(native).build().unwrap();
        let before = "forall(between(1, 3000, _), (is_of_type(atom, []), arg(1, f(a), _)))";
        assert!(engine.query(before).holds().unwrap());
        engine
            .consult_str("swi", ":- expects_dialect(swi).")
            .unwrap();
        let after = r"\+ is_of_type(atom, []), arg(N, f(a, b), b), N == 2";
        assert!(engine.query(after).holds().unwrap(), "{native:?}");
    }
}

#[test]
fn a_file_for_gnu_prolog_loads() {
    let text = "
        :- set_prolog_flag(singleton_warning, off).
        :- set_prolog_flag(suspicious_warning, off).
        :- public(size/2).
        :- public main/0, size/2.
        :- mode size(+, -).
        :- mode(size(+, -)).
        :- include(common).
        size(Anything, 1).
        main :- g_assign(count, 2), g_read(count, N), write(N), nl.";
    let mut project = Project::new(&[("a.pl", text), ("common.pl", ":- initialization(main).")]);
    project.consult_cleanly("a");
    assert_eq!(project.engine.take_output(), "2\n");
}

#[test]
fn style_check_switches_a_warning_for_the_rest_of_the_file() {
    let text = ":- style_check(-singleton).\n:- style_check(-discontiguous).\np(A). q. p(B).\n\
                :- [b].\n:- style_check(+singleton).\nr(Lonely).\n:- style_check(-no_effect).";
    let mut project = Project::new(&[("a.pl", text), ("b.pl", "s(Lonely).")]);
    assert_eq!(
        project.consult("a"),
        ["b.pl:1 singleton_variable", "a.pl:6 singleton_variable"]
    );
}

#[test]
fn the_words_of_those_directives_are_still_plain_atoms() {
    let mut project = Project::new(&[(
        "a.pl",
        "table(oak). on(X) :- X = table - mode.\n:- table(oak).\nbad :- table x.",
    )]);
    assert_eq!(project.consult("a"), ["a.pl:3 syntax_error"]);
    assert_eq!(project.ask("on(X)"), "X = table-mode");
}

#[test]
fn what_is_not_supported_is_named() {
    for (text, words) in [
        (":- use_module(library(clpr)).", "hornlet has no library"),
        (":- use_module(library(chr), []).", "hornlet has no library"),
    ] {
        let all = diagnostics(Engine::new().consult_str("a", text));
        assert!(
            matches!(&all[..], [only] if only.message().contains(words)),
            "{all:?}"
        );
    }
}
