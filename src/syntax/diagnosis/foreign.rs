//! SWI-Prolog's syntax that no dialect here has.

use super::Finding;
use super::scene::Scene;
use crate::syntax::characters::starts_name;
use crate::syntax::dialect::Leniency;
use crate::syntax::lexer::{Bracket, Kind};

/// `Tag{key: Value}`, or `Dict.key`.
pub(super) fn dict(scene: &Scene) -> Option<Finding> {
    let (previous, culprit) = (scene.previous()?, scene.culprit());
    let ahead = |distance: usize| {
        scene
            .tokens
            .get(scene.at + distance)
            .map_or("", |token| token.text)
    };
    let is_dict = match (&previous.kind, &culprit.kind) {
        (Kind::Name(_) | Kind::Variable, Kind::Open(Bracket::Curly)) => {
            ahead(1) == "}" || ahead(2).starts_with(':')
        }
        // Elsewhere this is more likely a full stop that has no space after it.
        (Kind::Variable, _) if culprit.text == "." && scene.lexis.leniency == Leniency::Swi => {
            scene.is_joined(scene.at + 1) && ahead(1).starts_with(starts_name)
        }
        _ => false,
    };
    (is_dict && scene.is_joined(scene.at)).then(|| {
        Finding::new(
            previous.span.through(culprit.span),
            "this is the syntax of SWI-Prolog's dicts, which hornlet does not have",
            "use a compound term, a list of `Key-Value` pairs or `library(assoc)`",
        )
    })
}

/// `1r3`.
pub(super) fn rational_number(scene: &Scene) -> Option<Finding> {
    let (numerator, rest) = (scene.previous()?, scene.culprit());
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let denominator = rest.text.strip_prefix('r')?;
    (scene.is_joined(scene.at) && is_digits(numerator.text) && is_digits(denominator)).then(|| {
        Finding::new(
            numerator.span.through(rest.span),
            "this is a rational number, which hornlet does not have",
            format!("for a float, evaluate `{} / {denominator}`", numerator.text),
        )
    })
}
