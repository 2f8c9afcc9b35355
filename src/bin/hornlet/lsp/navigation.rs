//! Finding one's way round a program: hover, definition, references and symbols.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use hornlet::{Engine, Mention, MentionKind, Survey};
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkupContent, MarkupKind,
    Position, ReferenceParams, SymbolKind,
};

use super::places::{Place, Ruler, canonical};
use super::workspace::{Surveyed, Workspace};

pub fn label(mention: &Mention) -> String {
    format!("{}/{}", mention.name, mention.arity)
}

/// The name that the cursor is in, or else just after.
fn mention_at(surveyed: &Surveyed, position: Position) -> Option<&Mention> {
    let place = surveyed.ruler().place(position);
    let own = surveyed
        .survey
        .mentions()
        .iter()
        .filter(|it| *it.source_name == surveyed.source);
    let touching = own.filter(|it| (it.range.start..=it.range.end).contains(&place));
    touching.min_by_key(|it| it.range.end == place)
}

fn location(workspace: &Workspace, survey: &Survey, mention: &Mention) -> Option<Location> {
    let source = &*mention.source_name;
    Some(Location::new(
        workspace.uri(source)?,
        Ruler { survey, source }.range(&mention.range),
    ))
}

pub fn definition(
    workspace: &mut Workspace,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let at = params.text_document_position_params;
    let surveyed = workspace.surveyed(&at.text_document.uri).ok()?;
    let definition = surveyed
        .survey
        .definition(mention_at(&surveyed, at.position)?)?;
    location(workspace, &surveyed.survey, definition).map(Into::into)
}

pub fn hover(workspace: &mut Workspace, params: HoverParams) -> Option<Hover> {
    let at = params.text_document_position_params;
    let surveyed = workspace.surveyed(&at.text_document.uri).ok()?;
    let mention = mention_at(&surveyed, at.position)?;
    let value = match surveyed.survey.definition(mention) {
        Some(definition) => format!(
            "{}\n\n{}",
            label(mention),
            comment_above(&surveyed.survey, definition)
        ),
        None => {
            let entry = Engine::reference()
                .find(|it| (&*it.name, it.arity) == (&*mention.name, mention.arity))?;
            format!("{}\n\n{}", entry.modes, entry.meaning)
        }
    };
    Some(Hover {
        // A comment is plain text: as Markdown, its `_` and `*` would be lost.
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::PlainText,
            value: value.trim_end().into(),
        }),
        range: Some(surveyed.ruler().range(&mention.range)),
    })
}

/// The `%` lines or the `/* */` block that end just above a clause, without their marks.
pub fn comment_above(survey: &Survey, head: &Mention) -> String {
    const MAX_LINES: usize = 60;
    let ruler = Ruler {
        survey,
        source: &head.source_name,
    };
    let above = (1..head.extent.start.0)
        .rev()
        .take(MAX_LINES)
        .map(|it| ruler.line(it).trim());
    // A comment is often set off by a blank line, or by the predicate's declarations.
    let is_between = |line: &&str| {
        line.is_empty()
            || line.starts_with(":-") && line.contains(&*head.name) && !line.contains("module(")
    };
    let above = Vec::from_iter(above.skip_while(is_between));
    let length = match above.first() {
        Some(last) if last.ends_with("*/") => {
            let first = above.iter().position(|it| it.contains("/*"));
            first
                .filter(|&it| above[it].starts_with("/*"))
                .map_or(0, |it| it + 1)
        }
        _ => above.iter().take_while(|it| it.starts_with('%')).count(),
    };
    let lines = above[..length].iter().rev().map(|line| {
        let line = line.trim_end_matches("*/").trim_start_matches("/*");
        line.trim_start_matches(['%', '!', '*']).trim()
    });
    Vec::from_iter(lines).join("\n").trim().into()
}

/// What tells a predicate from its namesakes in other modules and other programs: where it is defined.
fn home(survey: &Survey, mention: &Mention) -> Option<(PathBuf, Place)> {
    let definition = survey.definition(mention)?;
    Some((canonical(&*definition.source_name), definition.range.start))
}

/// Looks in the document's own program, and in that of each other file that has the name.
pub fn references(workspace: &mut Workspace, params: ReferenceParams) -> Option<Vec<Location>> {
    let at = params.text_document_position;
    let surveyed = workspace.surveyed(&at.text_document.uri).ok()?;
    let wanted = mention_at(&surveyed, at.position)?;
    let wanted_home = home(&surveyed.survey, wanted);
    let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
    let mut search = |survey: &Survey| {
        let namesakes = survey
            .mentions()
            .iter()
            .filter(|it| (&it.name, it.arity) == (&wanted.name, wanted.arity));
        for mention in namesakes
            .filter(|it| params.context.include_declaration || it.kind == MentionKind::Call)
        {
            if home(survey, mention) == wanted_home {
                found.insert(
                    (canonical(&*mention.source_name), mention.range.start),
                    location(workspace, survey, mention),
                );
            }
        }
    };
    search(&surveyed.survey);
    seen.extend(surveyed.survey.source_names().map(canonical));
    // A library predicate's calls in unrelated programs are of no interest.
    let others = wanted_home
        .as_ref()
        .map(|_| workspace.files_with(wanted.name.trim_matches('\'')));
    for path in others.into_iter().flatten().filter(|it| !seen.contains(it)) {
        if let Ok(other) = workspace.survey_file(&path) {
            search(&other.survey);
        }
    }
    Some(found.into_values().flatten().collect())
}

/// Each predicate that the document has clauses for. Its range covers the first run of them.
pub fn symbols(
    workspace: &mut Workspace,
    params: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let surveyed = workspace.surveyed(&params.text_document.uri).ok()?;
    let (ruler, mut seen) = (surveyed.ruler(), BTreeSet::new());
    let mentions = surveyed.survey.mentions().iter();
    let heads = Vec::from_iter(
        mentions.filter(|it| it.kind == MentionKind::Head && *it.source_name == surveyed.source),
    );
    let identity = |head: &Mention| {
        (
            head.name.clone(),
            head.arity,
            surveyed.survey.definition(head).map(|it| it.range.start),
        )
    };
    let runs = heads.chunk_by(|one, other| identity(one) == identity(other));
    #[expect(
        deprecated,
        reason = "the type has no default for its field `deprecated`"
    )]
    let symbol = |run: &[&Mention]| DocumentSymbol {
        name: label(run[0]),
        detail: None,
        kind: SymbolKind::FUNCTION,
        tags: None,
        deprecated: None,
        range: ruler.range(&(run[0].extent.start..run[run.len() - 1].extent.end)),
        selection_range: ruler.range(&run[0].range),
        children: None,
    };
    Some(Vec::from_iter(runs.filter(|run| seen.insert(identity(run[0]))).map(symbol)).into())
}
