//! How long `hornlet lsp` takes from a keystroke to its diagnostics, in a file of 5,000 lines.
//!
//! `cargo bench --bench editor`. The variable `HORNLET` names another binary to measure.

use std::error::Error;
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

const KEYSTROKES: usize = 41;

/// Twenty lines of facts, rules and grammar rules. Each copy has its own number for `#`.
const SECTION: &str = "\
% The stock of shop #.
stock#(apple, 3, 0.5).
stock#(pear, 12, 0.75).

total#([], Total, Total).
total#([Item-Count|Items], SoFar, Total) :-
    stock#(Item, Available, Price),
    (   Count =< Available
    ->  Next is SoFar + Count * Price
    ;   throw(error(out_of_stock(Item), total#/3))
    ),
    total#(Items, Next, Total).

report#(Total) :-
    findall(Item-1, stock#(Item, _, _), Items),
    total#(Items, 0, Total),
    format(\"~2f~n\", [Total]).

order#([]) --> [].
order#([Item|Items]) --> [Item], { stock#(Item, _, _) }, order#(Items).
";

fn main() -> Result<(), Box<dyn Error>> {
    let program: String = (0..250)
        .map(|it| SECTION.replace('#', &it.to_string()))
        .collect();
    let binary = std::env::var_os("HORNLET").unwrap_or(env!("CARGO_BIN_EXE_hornlet").into());
    let mut server = Command::new(binary)
        .arg("lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = server.stdin.take().ok_or("no input")?;
    let mut output = BufReader::new(server.stdout.take().ok_or("no output")?);
    let mut exchange = |message: Message| {
        message.write(&mut input)?;
        Message::read(&mut output)
    };
    exchange(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})).into())?;
    let document =
        json!({"uri": "untitled:shops", "languageId": "prolog", "version": 0, "text": program});
    exchange(
        Notification::new(
            "textDocument/didOpen".into(),
            json!({"textDocument": document}),
        )
        .into(),
    )?;

    let mut times = Vec::new();
    for version in 1..=KEYSTROKES {
        let params = json!({
            "textDocument": {"uri": "untitled:shops", "version": version},
            "contentChanges": [{"text": format!("{program}main :- reprt{version}(_).\n")}],
        });
        let start = Instant::now();
        let reply = exchange(Notification::new("textDocument/didChange".into(), params).into())?;
        times.push(start.elapsed());
        let Some(Message::Notification(news)) = reply else {
            return Err("the server did not publish diagnostics".into());
        };
        assert_eq!(news.params["diagnostics"].as_array().map(Vec::len), Some(1));
    }
    drop(input);
    server.wait()?;
    times.sort();
    let (lines, best, median) = (program.lines().count(), times[0], times[KEYSTROKES / 2]);
    println!("{lines} lines: {median:.1?} for each keystroke (median; best {best:.1?})");
    Ok(())
}
