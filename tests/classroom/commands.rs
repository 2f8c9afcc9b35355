//! The commands in `cases.jsonl`: the status of each, the line it points to, and what it says.

use std::process::{Command, Stdio};

use serde_json::Value;

use crate::in_project;

/// A list means any one of its elements.
fn choices(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn run(case: &Value) {
    let folder = in_project("tests/classroom");
    let arguments = choices(&case["args"])
        .iter()
        .map(|word| word.as_str().unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_hornlet"));
    let output = command
        .args(arguments)
        .current_dir(&folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    let context = format!("{}\n{said}", case["args"]);

    assert!(
        choices(&case["exit"]).contains(&output.status.code().into()),
        "{}: {context}",
        output.status
    );
    if let Some(expected) = case["stdout"].as_str() {
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            expected,
            "{context}"
        );
    }
    let file = case["file"].as_str().unwrap();
    let source = std::fs::read_to_string(folder.join(file)).unwrap();
    let lines: Vec<&str> = source.lines().map(str::trim).collect();
    let is_shown = |line: &Value| {
        line.as_u64().is_none_or(|line| {
            said.contains(&format!("{file}:{line}:")) && said.contains(lines[line as usize - 1])
        })
    };
    assert!(choices(&case["line"]).iter().any(is_shown), "{context}");

    let own_words = lines
        .iter()
        .fold(said.replace(file, ""), |said, line| said.replace(line, ""))
        .to_lowercase();
    for word in choices(&case["words"]) {
        let is_said = |word: &Value| own_words.contains(&word.as_str().unwrap().to_lowercase());
        assert!(
            choices(word).iter().any(is_said),
            "{word} is missing: {context}"
        );
    }
}

#[test]
fn each_command_says_what_is_wrong_and_where() {
    for line in include_str!("cases.jsonl").lines() {
        run(&serde_json::from_str(line).unwrap());
    }
}
