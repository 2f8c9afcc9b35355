//! `hornlet lsp`, driven as an editor drives it, and `check` as an editor without one runs it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::sandpit::Sandpit;

struct Editor {
    folder: TempDir,
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("a b é").tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_hornlet"));
        command
            .arg("lsp")
            .current_dir(folder.path())
            .stderr(Stdio::null());
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self {
            folder,
            server,
            output,
        };
        let params = json!({"capabilities": {}, "rootUri": editor.uri("")});
        editor.ask("initialize", params).unwrap();
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path().canonicalize().unwrap().join(name);
        format!("file://{}", path.display())
            .replace(' ', "%20")
            .replace('é', "%C3%A9")
    }

    fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.send(Request::new(1.into(), method.into(), params));
        loop {
            if let Message::Response(reply) = Message::read(&mut self.output).unwrap().unwrap() {
                return reply.response_result.map_err(|error| error.code);
            }
        }
    }

    /// Sends what may be no message, and gives the reply.
    fn exchange_raw(&mut self, bytes: &str) -> Value {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(bytes.as_bytes()).unwrap();
        (&mut self.output).lines().take(2).for_each(drop);
        let mut values = serde_json::Deserializer::from_reader(&mut self.output).into_iter();
        values.next().unwrap().unwrap()
    }

    /// The next diagnostics that are published for a file.
    fn published(&mut self, name: &str) -> Vec<Value> {
        loop {
            if let Message::Notification(news) = Message::read(&mut self.output).unwrap().unwrap()
                && news.params["uri"] == self.uri(name)
            {
                return news.params["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) -> Vec<Value> {
        let document =
            json!({"uri": self.uri(name), "languageId": "prolog", "version": 1, "text": text});
        self.send(Notification::new(
            "textDocument/didOpen".into(),
            json!({"textDocument": document}),
        ));
        self.published(name)
    }

    fn change(&mut self, name: &str, text: &str) -> Vec<Value> {
        let params = json!({"textDocument": {"uri": self.uri(name), "version": 2}, "contentChanges": [{"text": text}]});
        self.send(Notification::new("textDocument/didChange".into(), params));
        self.published(name)
    }

    fn at(&mut self, feature: &str, name: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"includeDeclaration": false, "diagnostics": [], "triggerKind": 1},
        });
        self.ask(&format!("textDocument/{feature}"), params)
            .unwrap()
    }

    fn place(&self, location: &Value) -> String {
        let (uri, start) = (
            location["uri"].as_str().unwrap(),
            &location["range"]["start"],
        );
        format!(
            "{}:{}:{}",
            uri.strip_prefix(&self.uri("")).unwrap(),
            start["line"],
            start["character"]
        )
    }

    fn references(&mut self, name: &str, line: u32, character: u32) -> Vec<String> {
        let found = self.at("references", name, line, character);
        found
            .as_array()
            .unwrap()
            .iter()
            .map(|it| self.place(it))
            .collect()
    }

    fn labels(&mut self, feature: &str, name: &str, field: &str) -> Vec<String> {
        let items = self.at(feature, name, 0, 0);
        items
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it[field].as_str().unwrap().into())
            .collect()
    }
}

impl Drop for Editor {
    /// Closing its input ends the server.
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}

#[test]
fn the_first_quick_fix_mends_each_mistake() {
    let mut editor = Editor::with(&[]);
    for (wrong, right) in [
        (
            "size('😀é', L, N) :- lenght(L, N).",
            "size('😀é', L, N) :- length(L, N).",
        ),
        ("small(X) :- X <= 3.", "small(X) :- X =< 3."),
        ("other(X, Y) :- X != Y.", "other(X, Y) :- X \\= Y."),
        ("both :- true && true.", "both :- true , true."),
        ("a(1)\r\na(2).", "a(1).\r\na(2)."),
        ("a :- nl\n    nl.", "a :- nl,\n    nl."),
        ("odd(N) :- 1 is N % 2.\na.", "odd(N) :- 1 is N mod 2.\na."),
        (
            "sum(Total) :- Total = 1, write(Totl).",
            "sum(Total) :- Total = 1, write(Total).",
        ),
    ] {
        assert_eq!(editor.open("new.pl", wrong).len(), 1, "{wrong}");
        let edit = editor.at("codeAction", "new.pl", 0, 0)[0]["edit"]["changes"]
            [editor.uri("new.pl")][0]
            .take();
        let [start, end] =
            ["start", "end"].map(|it| edit["range"][it]["character"].as_u64().unwrap() as usize);
        let mut units = Vec::from_iter(wrong.encode_utf16());
        units.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
        assert_eq!(String::from_utf16(&units).unwrap(), right);
        assert_eq!(editor.change("new.pl", right), [] as [Value; 0]);
    }
}

const SHAPES: &str = "\
:- module(shapes, [area/2]).

%! area(+Shape, -Area)
%  In square_units.
area(square(Side), Area) :- helper(Side, Area).
helper(Side, Area) :- Area is Side * Side.
";

const MAIN: &str = "\
:- use_module(shapes).
:- dynamic seen/1.
helper(Shapes, Areas) :- maplist(area, Shapes, Areas), seen(area(a, b)).
main :- helper([], _), shapes:helper(1, _), phrase(word, []).
word --> [].
";

#[test]
fn navigation_follows_modules_and_meta_calls() {
    let other = ":- use_module(shapes).\nunit(A) :- area(square(1), A).\n";
    let unrelated = "area(1, 2).\na :- area(_, _).\n";
    let mut editor = Editor::with(&[
        ("shapes.pl", SHAPES),
        ("other.pl", other),
        ("unrelated.pl", unrelated),
    ]);
    assert_eq!(editor.open("main.pl", MAIN), [] as [Value; 0]);
    for (line, character, expected) in [
        (2, 34, "shapes.pl:4:0"),
        (3, 9, "main.pl:2:0"),
        (3, 31, "shapes.pl:5:0"),
        (2, 56, "main.pl:1:11"),
        (3, 52, "main.pl:4:0"),
    ] {
        let found = editor.at("definition", "main.pl", line, character);
        assert_eq!(editor.place(&found), expected);
    }
    assert_eq!(
        editor.at("definition", "main.pl", 2, 62),
        Value::Null,
        "data is no call"
    );
    assert_eq!(
        editor.references("main.pl", 2, 34),
        ["main.pl:2:33", "other.pl:1:11"]
    );
    assert_eq!(editor.references("main.pl", 2, 0), ["main.pl:3:8"]);
    let hover = |editor: &mut Editor, character| {
        editor.at("hover", "main.pl", 2, character)["contents"]["value"].take()
    };
    assert_eq!(
        hover(&mut editor, 34),
        "area/2\n\narea(+Shape, -Area)\nIn square_units."
    );
    assert!(
        hover(&mut editor, 26)
            .as_str()
            .unwrap()
            .starts_with("maplist(:Goal, ?Xs, ?Ys)\n\n")
    );
    assert_eq!(
        editor.labels("documentSymbol", "main.pl", "name"),
        ["helper/2", "main/0", "word/2"]
    );
    editor.open("other.pl", other);
    let labels = editor.labels("completion", "other.pl", "label");
    let has = |label: &str| labels.iter().any(|it| it == label);
    assert!(has("area/2") && has("unit/1") && has("msort/2") && !has("helper/2"));
}

#[test]
fn an_unsaved_module_counts_for_its_importers_until_it_is_closed() {
    let mut editor = Editor::with(&[("shapes.pl", SHAPES)]);
    editor.open("main.pl", MAIN);
    editor.open("shapes.pl", &SHAPES.replace("area", "size"));
    assert_eq!(
        editor.published("main.pl")[0]["code"],
        "undefined_predicate"
    );
    let params = json!({"textDocument": {"uri": editor.uri("shapes.pl")}});
    editor.send(Notification::new("textDocument/didClose".into(), params));
    assert!(editor.published("shapes.pl").is_empty() && editor.published("main.pl").is_empty());
}

#[test]
fn it_runs_nothing_and_survives_bad_messages() {
    let mut editor = Editor::with(&[]);
    let text = ":- open(ran, write, S), close(S).\n:- write(noise).\n:- halt.\n:- include('/dev/stdin').\n";
    assert_eq!(editor.open("a.pl", text).len(), 1);
    assert!(!editor.folder.path().join("ran").exists());
    for (bytes, id, code) in [
        ("Content-Length: 2\r\n\r\n{]", json!(null), -32700),
        ("content-length:2\n\n[]", json!(null), -32600),
        ("Content-Length: 8\r\n\r\n{\"id\":5}", json!(5), -32600),
        (
            "Content-Length: 99999999999999\r\n\r\n{}Content-Length: 0\r\n\r\n",
            json!(null),
            -32700,
        ),
    ] {
        let reply = editor.exchange_raw(bytes);
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)));
    }
    assert_eq!(editor.ask("textDocument/hover", json!(7)), Err(-32602));
    assert_eq!(editor.ask("textDocument/dance", json!({})), Err(-32601));
    assert_eq!(editor.at("hover", "a.pl", u32::MAX, u32::MAX), Value::Null);
    assert_eq!(editor.at("hover", "closed.pl", 0, 0), Value::Null);
    assert_eq!(editor.ask("shutdown", Value::Null), Ok(Value::Null));
    editor.send(Notification::new("exit".into(), Value::Null));
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn every_beginning_of_a_program_is_checked() {
    let mut editor = Editor::with(&[("shapes.pl", SHAPES)]);
    let text = format!("{MAIN}'é😀'(0'a, \"\\n\") /* */ :- X is 1.5e3 + 0x1F, {{X}}.");
    editor.open("main.pl", "");
    for (end, _) in text.char_indices() {
        let found = editor.change("main.pl", &text[..end]);
        assert!(found.iter().all(|it| it["code"].is_string()), "{found:?}");
        editor.at("documentSymbol", "main.pl", 0, 0);
    }
}

#[test]
fn check_reads_standard_input_and_gives_a_line_for_each_finding() {
    let sandpit = Sandpit::with(&[("helper.pl", "helper.\n")]);
    let text = "size(L, N) :- helper, lenght(L, N).\nsmall(X) :- X <= 3.\n";
    let outcome = sandpit.pipe(&["check", "helper.pl", "-", "--format", "short"], text);
    let expected = "<stdin>:1:23: warning: the predicate `lenght/2` is not defined\n\
        <stdin>:2:15: error: `<=` is not an operator in Prolog\n";
    assert_eq!(outcome.stderr, expected);
}
