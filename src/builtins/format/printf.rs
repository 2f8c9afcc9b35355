//! C's conversions, such as `%5d`, which GNU Prolog's `format/2` has besides the usual directives.

use std::str::Chars;

use super::Formatter;
use crate::error::{Result, Throw};

impl Formatter<'_> {
    /// Carries out the conversion whose `%` has just been passed.
    pub(super) fn conversion(&mut self, template: &mut Chars) -> Result<()> {
        let text = template.as_str();
        let rest = text.trim_start_matches(['-', '+', '0']);
        let flags = &text[..text.len() - rest.len()];
        *template = rest.chars();
        let width = self.count(template)?.unwrap_or(0);
        let mut precision = None;
        if let Some(rest) = template.as_str().strip_prefix('.') {
            *template = rest.chars();
            precision = self.count(template)?.or(Some(0));
        }
        let letter = template.find(|&letter| letter != 'l');
        let mut text = match letter.unwrap_or_default() {
            '%' => return self.page.push("%"),
            'd' | 'i' | 'u' => self.convert('d', None)?,
            'o' => self.convert('r', Some(8))?,
            'x' => self.convert('r', Some(16))?,
            'X' => self.convert('R', Some(16))?,
            'c' => self.m.expect_code(self.argument('c')?)?.into(),
            letter @ ('s' | 'e' | 'f' | 'g') => self.convert(letter, precision)?,
            _ => return Err(Throw::format_error("unknown conversion")),
        };
        let is_number = !matches!(letter, Some('s' | 'c'));
        if is_number && flags.contains('+') && !text.starts_with('-') {
            text.insert(0, '+');
        }
        let (before, fill) = match () {
            () if flags.contains('-') => (text.len(), ' '),
            () if flags.contains('0') && is_number => (text.starts_with(['-', '+']).into(), '0'),
            () => (0, ' '),
        };
        self.page.push(&text[..before])?;
        let missing = width.saturating_sub(text.chars().count());
        self.page.repeat(fill, missing)?;
        self.page.push(&text[before..])
    }
}
