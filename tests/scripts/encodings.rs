//! A source file loads in the same way however an editor has saved it.

use std::fs;

use hornlet::{Engine, Error};

const CLEAN: &str = "% A menu.
dish('café', 1). % Hot.
/* Two
   lines. */
dish(crème,\t2).
dish('long \\
name', 0'a).
wrong(X) :-
    X is a + 1.
";

fn load(bytes: &[u8]) -> Result<Engine, Error> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, bytes)?;
    let mut engine = Engine::new();
    engine.consult_file(&file)?;
    Ok(engine)
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn every_variant_gives_the_same_clauses_and_line_numbers() {
    let (marked, windows) = (format!("\u{feff}{CLEAN}"), CLEAN.replace('\n', "\r\n"));
    let variants: [(&str, Vec<u8>); 13] = [
        ("clean", CLEAN.into()),
        ("byte order mark", marked.clone().into()),
        ("CRLF", windows.clone().into()),
        ("lone CR", CLEAN.replace('\n', "\r").into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        (
            "UTF-16 and CRLF",
            utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        ),
        ("Latin-1", CLEAN.chars().map(|it| it as u8).collect()),
        ("no final newline", CLEAN.trim_end().into()),
        ("Ctrl-Z", format!("{windows}\x1a").into()),
        ("form feed", CLEAN.replace("/*", "\x0c/*").into()),
        (
            "no-break spaces",
            CLEAN.replace("    ", "\u{a0}\u{a0}").into(),
        ),
        (
            "script",
            CLEAN.replace("% A menu.", "#!/usr/bin/env hornlet").into(),
        ),
    ];
    for (name, bytes) in variants {
        let mut engine = load(&bytes).expect(name);
        let dishes = "findall(D-N, dish(D, N), ['caf\\xe9\\'-1, 'cr\\xe8\\me'-2, 'long name'-97])";
        assert!(engine.query(dishes).holds().unwrap(), "{name}");
        assert!(engine.query("wrong(_)").holds().is_err());
        assert_eq!(engine.diagnosis().unwrap().line(), 9, "{name}");
    }
}

#[test]
fn typographic_quotes_are_refused_by_name() {
    let error = load("name(‘Ann’).".as_bytes()).unwrap_err().to_string();
    assert!(error.contains('‘'), "{error}");
}
