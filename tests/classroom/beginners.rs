//! The wrong programs in `beginners/`, which carry what is to be said of them.
//!
//! `%~ kind: words | words` is what `check` says of its line, and `%! ...` what is said when the
//! goal after `%?` is run. A comment with a line to itself is about the line above.

use hornlet::{Diagnostic, Engine, Native};

use crate::{in_full, programs};

fn expectations<'a>(text: &'a str, marker: &str) -> Vec<(usize, &'a str)> {
    let found = text.lines().enumerate().filter_map(|(index, line)| {
        let (code, expected) = line.split_once(marker)?;
        Some((
            index + usize::from(!code.trim().is_empty()),
            expected.trim(),
        ))
    });
    found.collect()
}

fn assert_says(found: &[Diagnostic], expected: &[(usize, &str)], name: &str) {
    let all: Vec<String> = found.iter().map(in_full).collect();
    assert_eq!(found.len(), expected.len(), "{name}: {}", all.join("\n"));
    for ((diagnostic, said), (line, expected)) in found.iter().zip(&all).zip(expected) {
        let (kind, words) = expected.split_once(": ").unwrap();
        assert_eq!(
            (diagnostic.kind(), diagnostic.line()),
            (kind, *line),
            "{said}"
        );
        for words in words.split(" | ") {
            assert!(said.contains(words), "{words:?} is not in\n{said}");
        }
    }
}

#[test]
fn check_names_each_mistake_and_nothing_else() {
    let engine = Engine::new();
    for path in programs("tests/classroom/beginners") {
        let text = std::fs::read_to_string(&path).unwrap();
        let found = engine.check_files([&path]).unwrap();
        assert_says(&found, &expectations(&text, "%~"), &path.to_string_lossy());
    }
}

#[test]
fn running_a_mistake_explains_it_in_both_tiers() {
    for path in programs("tests/classroom/beginners") {
        let text = std::fs::read_to_string(&path).unwrap();
        let [(_, goal)] = expectations(&text, "%?")[..] else {
            continue;
        };
        for native in [Native::Off, Native::Always] {
            let builder = Engine::builder().native(native).capture_output();
            let mut engine = builder
                .memory_limit(4 << 20)
                .inference_limit(500_000)
                .build()
                .unwrap();
            engine.consult_file(&path).unwrap();
            assert!(engine.query(goal).holds().is_err(), "{goal}");
            let found = Vec::from_iter(engine.diagnosis().cloned());
            assert_says(&found, &expectations(&text, "%!"), goal);
        }
    }
}

#[test]
fn consulting_says_only_what_check_says() {
    for path in [
        programs("tests/classroom/beginners"),
        programs("tests/classroom/mistakes"),
    ]
    .concat()
    {
        let mut engine = Engine::new();
        let checked: Vec<_> = engine
            .check_files([&path])
            .unwrap()
            .iter()
            .map(in_full)
            .collect();
        let (Ok(loaded) | Err(hornlet::Error::Load(loaded))) = engine.consult_file(&path) else {
            panic!("cannot read {}", path.display());
        };
        for said in loaded.iter().map(in_full) {
            assert!(checked.contains(&said), "{said}\nis not among {checked:#?}");
        }
    }
}
