//! Completing a predicate's name.

use std::collections::BTreeMap;

use hornlet::Engine;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, Documentation,
};

use super::navigation::comment_above;
use super::workspace::Workspace;

/// Every predicate that the document can call by a plain name. The editor narrows the list.
pub fn complete(workspace: &mut Workspace, params: CompletionParams) -> Option<CompletionResponse> {
    let uri = params.text_document_position.text_document.uri;
    let surveyed = workspace.surveyed(&uri).ok()?;
    let item = |name: &str, arity: usize, is_own: bool, text: String| CompletionItem {
        label: format!("{name}/{arity}"),
        kind: Some(CompletionItemKind::FUNCTION),
        documentation: (!text.is_empty()).then_some(Documentation::String(text)),
        sort_text: Some(format!("{}{name}/{arity}", u8::from(!is_own))),
        filter_text: Some(name.into()),
        insert_text: Some(name.into()),
        ..CompletionItem::default()
    };
    let library = Engine::reference().filter(|it| it.name.starts_with(char::is_alphabetic));
    let library = library.map(|entry| CompletionItem {
        detail: Some(entry.modes.into()),
        ..item(&entry.name, entry.arity, false, entry.meaning.into())
    });
    let survey = &surveyed.survey;
    let own = survey
        .visible()
        .map(|it| item(&it.name, it.arity, true, comment_above(survey, it)));
    // The program's own predicate takes the place of the library's.
    let items = BTreeMap::from_iter(library.chain(own).map(|item| (item.label.clone(), item)));
    Some(Vec::from_iter(items.into_values()).into())
}
