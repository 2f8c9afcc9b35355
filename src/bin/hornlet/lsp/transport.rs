//! Messages on the standard streams: a `Content-Length` header, a blank line, and that much JSON.
//!
//! `lsp_server` can read these too, but it allocates whatever length a header claims, and after one
//! bad header it never finds the start of a message again.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

const MAX_BYTES: u64 = 256 << 20;

/// A message, or else the reply that says why it is not one.
pub type Received = Result<Message, Value>;

/// What the editor sends, read on another thread so that the server can see whether more is waiting.
pub fn listen() -> Receiver<Received> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(body) = next_body(&mut io::stdin().lock()) {
            drop(sender.send(parse(&String::from_utf8_lossy(&body))));
        }
    });
    receiver
}

/// Passes over everything before a header that gives a usable length.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut bytes = Vec::new();
        if input.take(MAX_BYTES).read_until(b'\n', &mut bytes).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok().filter(|&it| it <= MAX_BYTES);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            bytes.clear();
            input.take(length).read_to_end(&mut bytes).ok()?;
            return Some(bytes);
        }
    }
}

fn parse(text: &str) -> Received {
    let refusal = |id: Value, code: ErrorCode, message: String| json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": message}});
    let value: Value = serde_json::from_str(text)
        .map_err(|error| refusal(Value::Null, ErrorCode::ParseError, error.to_string()))?;
    let id = value["id"].clone();
    match serde_json::from_value(value) {
        // A request whose id is of no use would otherwise pass for a notification, and get no reply.
        Ok(Message::Notification(_)) if !id.is_null() => {}
        Ok(message) => return Ok(message),
        Err(_) => {}
    }
    let message = "this is not a request or a notification".into();
    Err(refusal(id, ErrorCode::InvalidRequest, message))
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// `lsp_server` has no type for a reply whose id is null.
pub fn send_refusal(reply: &Value) -> io::Result<()> {
    let (text, mut output) = (reply.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}
