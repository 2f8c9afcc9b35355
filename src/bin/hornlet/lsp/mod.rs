//! `hornlet lsp`: a language server on standard input and output. It runs nothing of the program.

mod completion;
mod diagnostics;
mod navigation;
mod places;
mod transport;
mod workspace;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use hornlet::{Builder, Error};
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use lsp_types::notification::{self, Exit, Notification as _, PublishDiagnostics};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CodeActionProviderCapability, CompletionOptions, InitializeResult, OneOf, ServerCapabilities,
    ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::{Value, json};

use crate::{screen, status};
use transport::send;
use workspace::Workspace;

/// How long one check may take, unless `--timeout` says otherwise.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

type Reply = Result<Value, ResponseError>;

/// Serves one editor until it says `exit`, and gives the exit status.
pub fn serve(builder: Builder, timeout: Option<Duration>) -> Result<u8, Error> {
    // The standard streams carry the protocol, so the engine must not touch them.
    let builder = builder.input(io::empty()).output(io::sink());
    let engine = builder
        .time_limit(timeout.unwrap_or(DEFAULT_TIMEOUT))
        .build()?;
    let mut server = Server {
        workspace: Workspace::new(engine),
        phase: Phase::Starting,
    };
    let messages = transport::listen();
    loop {
        // Changes that have piled up during a check are all applied before the next one.
        let received = match messages.try_recv() {
            Ok(received) => Some(received),
            Err(_) if server.publish_next()? => continue,
            Err(_) => messages.recv().ok(),
        };
        match received {
            Some(Ok(Message::Request(request))) => {
                // An editor may rely on having the diagnostics of a text before any reply about it.
                while server.publish_next()? {}
                send(Response {
                    id: request.id.clone(),
                    response_result: server.answer(request),
                })?;
            }
            Some(Ok(Message::Notification(notice))) if notice.method != Exit::METHOD => {
                server.take(notice);
            }
            Some(Ok(Message::Response(_))) => {}
            Some(Err(refusal)) => transport::send_refusal(&refusal)?,
            _ if server.phase == Phase::ShutDown => return Ok(status::SUCCESS),
            _ => return Ok(status::FAILURE),
        }
    }
}

#[derive(PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    workspace: Workspace,
    phase: Phase,
}

impl Server {
    /// Sends the diagnostics of one document, and says whether any had been out of date.
    fn publish_next(&mut self) -> io::Result<bool> {
        let Some(news) = diagnostics::next(&mut self.workspace) else {
            return Ok(false);
        };
        send(Notification::new(PublishDiagnostics::METHOD.into(), news)).map(|()| true)
    }

    fn answer(&mut self, request: Request) -> Reply {
        let (workspace, params) = (&mut self.workspace, request.params);
        macro_rules! dispatch {
            ($($request:ident => $handler:expr,)*) => {
                match request.method.as_str() {
                    $(request::$request::METHOD => call::<request::$request>(workspace, params, $handler),)*
                    method => Err(refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
                }
            };
        }
        match (&self.phase, request.method.as_str()) {
            (Phase::Starting, request::Initialize::METHOD) => {
                workspace.folders = folders(&params);
                self.phase = Phase::Serving;
                Ok(json!(introduction()))
            }
            (Phase::Starting, _) => Err(refusal(
                ErrorCode::ServerNotInitialized,
                "`initialize` must come first",
            )),
            (Phase::ShutDown, _) => Err(refusal(
                ErrorCode::InvalidRequest,
                "the server has shut down",
            )),
            (Phase::Serving, request::Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => dispatch! {
                CodeActionRequest => diagnostics::quick_fixes,
                Completion => completion::complete,
                DocumentSymbolRequest => navigation::symbols,
                GotoDefinition => navigation::definition,
                HoverRequest => navigation::hover,
                References => navigation::references,
            },
        }
    }

    /// A notification has no reply, so one that is malformed is only logged.
    fn take(&mut self, notice: Notification) -> Option<()> {
        use notification::{
            DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument,
            DidOpenTextDocument, DidSaveTextDocument,
        };
        fn parse<N: notification::Notification>(params: Value) -> Option<N::Params> {
            let warn = |error: &_| screen::remark(&format!("warning: {}: {error}\n", N::METHOD));
            serde_json::from_value(params).inspect_err(warn).ok()
        }
        match notice.method.as_str() {
            _ if self.phase != Phase::Serving => {}
            DidOpenTextDocument::METHOD => {
                let document = parse::<DidOpenTextDocument>(notice.params)?.text_document;
                self.workspace
                    .set_text(document.uri, document.version, document.text);
            }
            DidChangeTextDocument::METHOD => {
                let mut change = parse::<DidChangeTextDocument>(notice.params)?;
                // The server asked for whole texts.
                let last = change
                    .content_changes
                    .pop()
                    .filter(|it| it.range.is_none())?;
                let document = change.text_document;
                self.workspace
                    .set_text(document.uri, document.version, last.text);
            }
            DidCloseTextDocument::METHOD => {
                self.workspace.close(
                    parse::<DidCloseTextDocument>(notice.params)?
                        .text_document
                        .uri,
                );
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.workspace.forget_surveys()
            }
            _ => {}
        }
        Some(())
    }
}

fn call<R: request::Request>(
    workspace: &mut Workspace,
    params: Value,
    handler: fn(&mut Workspace, R::Params) -> R::Result,
) -> Reply {
    let params =
        serde_json::from_value(params).map_err(|error| refusal(ErrorCode::InvalidParams, error))?;
    serde_json::to_value(handler(workspace, params))
        .map_err(|error| refusal(ErrorCode::InternalError, error))
}

fn refusal(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError {
        code: code as i32,
        message: message.to_string(),
        data: None,
    }
}

/// The workspace's folders. The other parameters of `initialize` are not parsed, so that a capability
/// which `lsp_types` does not know cannot keep an editor out.
fn folders(params: &Value) -> Vec<PathBuf> {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten();
    let uris = listed.map(|it| &it["uri"]).chain([&params["rootUri"]]);
    let paths = uris.filter_map(|uri| Some(places::path_of(&uri.as_str()?.parse().ok()?)));
    let mut paths = Vec::from_iter(paths);
    paths.dedup();
    paths
}

fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
            completion_provider: Some(CompletionOptions::default()),
            document_symbol_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            hover_provider: Some(true.into()),
            references_provider: Some(OneOf::Left(true)),
            ..Default::default()
        },
        server_info: Some(ServerInfo {
            name: "hornlet".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}
