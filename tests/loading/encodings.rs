//! The same program, as different editors save it.

use crate::{Project, diagnostics};

const TEXT: &str = "% Café\nname('Zoë').\nlong('a\\\nb').\nlonely(Variable).\nlast(1).\n";

fn texts() -> Vec<String> {
    vec![
        TEXT.into(),
        format!("\u{FEFF}{TEXT}"),
        TEXT.replace('\n', "\r\n"),
        TEXT.replace('\n', "\r"),
        TEXT.trim_end().into(),
        format!("{}\x1A", TEXT.trim_end()),
        format!("{}\x1A\r\n", TEXT.replace('\n', "\r\n")),
        TEXT.replace("% Café", "#!/usr/bin/env hornlet"),
    ]
}

#[track_caller]
fn assert_loaded(project: &mut Project) {
    assert_eq!(
        project.ask("name(N), long(L), last(1)"),
        "L = ab, N = 'Zoë'"
    );
}

#[test]
fn every_form_of_file_loads_as_the_clean_one_does() {
    for text in texts() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(unit));
        let latin1: Option<Vec<u8>> = text.chars().map(|it| it.try_into().ok()).collect();
        let forms = [
            text.clone().into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for bytes in forms.into_iter().chain(latin1) {
            let mut project = Project::new(&[]);
            project.write("a.pl", &bytes);
            assert_eq!(
                project.consult("a"),
                ["a.pl:5 singleton_variable"],
                "{bytes:?}"
            );
            assert_loaded(&mut project);
        }
    }
}

#[test]
fn so_does_every_form_of_text_from_the_host() {
    for text in texts() {
        let mut project = Project::new(&[]);
        let warnings = project.engine.consult_str("a", &text).unwrap();
        assert_eq!(
            warnings[0].source_line(),
            Some("lonely(Variable)."),
            "{text:?}"
        );
        assert_loaded(&mut project);
    }
}

#[test]
fn an_empty_file_is_a_program() {
    for text in ["", "\u{FEFF}", "\x1A", "% only a comment"] {
        Project::new(&[("a.pl", text)]).consult_cleanly("a");
    }
}

#[test]
fn a_typographic_quote_is_named_with_its_fix() {
    let mut project = Project::new(&[]);
    for bytes in ["name(‘Ann’).".as_bytes(), b"name(\x91Ann\x92)."] {
        project.write("a.pl", bytes);
        let path = project.path("a");
        let all = diagnostics(project.engine.consult_file(path));
        assert!(
            all[0].message().contains('‘') && all[0].help().unwrap().contains('\''),
            "{all:?}"
        );
    }
}
