//! The checker's findings for an editor, and the quick fixes for them.

use hornlet::{Fix, Severity};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Diagnostic,
    DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams, Range, TextEdit, WorkspaceEdit,
};

use super::places::Ruler;
use super::workspace::{Surveyed, Workspace};

/// An editor cannot show more than this usefully, and a generated file may have millions.
const MAX_DIAGNOSTICS: usize = 1000;

/// The diagnostics of the next document that the editor has not been told of.
pub fn next(workspace: &mut Workspace) -> Option<PublishDiagnosticsParams> {
    let (uri, version) = workspace.next_unpublished()?;
    let found = match version.map(|_| workspace.surveyed(&uri)) {
        Some(Ok(surveyed)) => own(&surveyed)
            .map(|it| convert(workspace, &surveyed, it))
            .collect(),
        Some(Err(cause)) => vec![Diagnostic::new_simple(
            Range::default(),
            format!("this file was not checked: {cause}"),
        )],
        None => Vec::new(),
    };
    Some(PublishDiagnosticsParams::new(uri, found, version))
}

/// The findings in the document itself, as opposed to the files that it loads.
fn own(surveyed: &Surveyed) -> impl Iterator<Item = &hornlet::Diagnostic> {
    let all = surveyed.survey.diagnostics().iter();
    all.filter(|it| it.source_name() == surveyed.source)
        .take(MAX_DIAGNOSTICS)
}

fn range_of(surveyed: &Surveyed, found: &hornlet::Diagnostic) -> Range {
    let ruler = Ruler {
        source: found.source_name(),
        ..surveyed.ruler()
    };
    ruler.range(&((found.line(), found.column())..found.end()))
}

fn convert(workspace: &Workspace, surveyed: &Surveyed, found: &hornlet::Diagnostic) -> Diagnostic {
    let related = |note: &hornlet::Diagnostic| {
        let location = Location::new(workspace.uri(note.source_name())?, range_of(surveyed, note));
        Some(DiagnosticRelatedInformation {
            location,
            message: note.message().into(),
        })
    };
    let lines = [found.message()].into_iter().chain(found.help());
    Diagnostic {
        range: range_of(surveyed, found),
        severity: Some(match found.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            _ => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(found.kind().into())),
        source: Some("hornlet".into()),
        message: Vec::from_iter(lines).join("\n"),
        related_information: Some(found.notes().iter().filter_map(related).collect()),
        ..Diagnostic::default()
    }
}

/// The fixes for the findings on the lines of a selection.
pub fn quick_fixes(
    workspace: &mut Workspace,
    params: CodeActionParams,
) -> Option<CodeActionResponse> {
    let uri = params.text_document.uri;
    let surveyed = workspace.surveyed(&uri).ok()?;
    let mut actions = Vec::new();
    for found in own(&surveyed).filter(|it| !it.fixes().is_empty()) {
        let range = range_of(&surveyed, found);
        if range.end.line < params.range.start.line || params.range.end.line < range.start.line {
            continue;
        }
        for fix in found.fixes() {
            let edit = TextEdit::new(surveyed.ruler().range(&fix.range), fix.text.clone());
            let action = CodeAction {
                title: title(fix),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert(workspace, &surveyed, found)]),
                edit: Some(WorkspaceEdit::new([(uri.clone(), vec![edit])].into())),
                is_preferred: Some(found.fixes().len() == 1),
                ..CodeAction::default()
            };
            actions.push(action.into());
        }
    }
    Some(actions)
}

fn title(fix: &Fix) -> String {
    let verb = if fix.range.is_empty() { "Add" } else { "Write" };
    format!("{verb} `{}`", fix.text.trim())
}
