//! `format/1,2,3`: text from a template and arguments.
//!
//! The whole text is made before any of it is sent, so an error leaves no partial output.

mod columns;
mod numbers;

use std::str::Chars;
use std::vec;

use super::capture::TermSink;
use super::streams::Content;
use crate::arith;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::syntax::WriteOptions;
use crate::term::{Cell, ListEnd, Number};
use columns::Page;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("format", Access::Pure, &Det(format_alone)).is("output"),
    Builtin::public("format", Access::Pure, &Det(format)).is("output"),
    Builtin::public("format", Access::Pure, &Det(format_to)),
];

const DEFAULT_PRECISION: usize = 6;
const DEFAULT_COLUMN_WIDTH: usize = 8;

/// `format(+Template)`.
fn format_alone(m: &mut Machine, [template]: [Cell; 1]) -> Result<bool> {
    send(m, None, template, Cell::NIL)
}

/// `format(+Template, +Arguments)`.
fn format(m: &mut Machine, [template, arguments]: [Cell; 2]) -> Result<bool> {
    send(m, None, template, arguments)
}

/// `format(+Output, +Template, +Arguments)`: `Output` is a stream, or a sink such as `atom(A)`.
fn format_to(m: &mut Machine, [output, template, arguments]: [Cell; 3]) -> Result<bool> {
    let Some(sink) = TermSink::of(m, output) else {
        return send(m, Some(output), template, arguments);
    };
    let text = render(m, template, arguments, 0)?;
    sink.receive(m, &text)
}

fn send(m: &mut Machine, stream: Option<Cell>, template: Cell, arguments: Cell) -> Result<bool> {
    let id = m.expect_output(stream, Content::Text)?;
    let text = render(m, template, arguments, m.streams.column(id))?;
    m.put(id, text)
}

/// The text, for a line that already reaches `column`.
fn render(m: &Machine, template: Cell, arguments: Cell, column: usize) -> Result<String> {
    let template = m.expect_text(template)?;
    let arguments = match m.heap.list_elements(arguments) {
        (elements, ListEnd::Nil) => elements,
        _ => vec![arguments],
    };
    let mut formatter = Formatter {
        m,
        arguments: arguments.into_iter(),
        page: Page::new(column, m.max_output_bytes()),
    };
    let mut rest = &*template;
    while let Some((literal, directive)) = rest.split_once('~') {
        formatter.page.push(literal)?;
        let mut characters = directive.chars();
        formatter.directive(&mut characters)?;
        rest = characters.as_str();
        m.poll_after_effort()?;
    }
    formatter.page.push(rest)?;
    match formatter.arguments.len() {
        0 => Ok(formatter.page.into_text()),
        left => Err(Throw::format_error(format!(
            "too many arguments: the template does not use the last {left}"
        ))),
    }
}

struct Formatter<'machine> {
    m: &'machine Machine,
    arguments: vec::IntoIter<Cell>,
    page: Page,
}

impl Formatter<'_> {
    /// Carries out the directive whose `~` has just been passed.
    fn directive(&mut self, template: &mut Chars) -> Result<()> {
        let count = self.count(template)?;
        let letter = next_character(template)?;
        match letter {
            '~' => self.page.push("~"),
            'n' => self.page.repeat('\n', count.unwrap_or(1)),
            'N' => self.page.end_line(),
            't' => {
                let code = Cell::count(count.unwrap_or(' ' as usize));
                self.page.mark_fill(self.m.expect_code(code)?);
                Ok(())
            }
            '|' => self.page.stop_at(count),
            '+' => self.page.stop_after(count.unwrap_or(DEFAULT_COLUMN_WIDTH)),
            'i' => self.argument(letter).map(drop),
            'c' => {
                let character = self.m.expect_code(self.argument(letter)?)?;
                self.page.repeat(character, count.unwrap_or(1))
            }
            _ => {
                let text = self.convert(letter, count)?;
                self.m.heap.spend(text.len());
                self.page.push(&text)
            }
        }
    }

    /// The text for a directive that shows an argument.
    fn convert(&mut self, letter: char, count: Option<usize>) -> Result<String> {
        let m = self.m;
        self.page.check_room(count.unwrap_or(0))?;
        match letter {
            'w' => m.term_text(self.argument(letter)?, WriteOptions::plain()),
            'q' | 'p' => m.term_text(self.argument(letter)?, WriteOptions::quoted()),
            'k' => m.term_text(self.argument(letter)?, WriteOptions::canonical()),
            'W' => m.term_text(
                self.argument(letter)?,
                m.expect_write_options(self.argument(letter)?)?,
            ),
            'a' => match self.argument(letter)? {
                Cell::NIL => Ok("[]".into()),
                argument => m.expect_text(argument),
            },
            's' => m.expect_text(self.argument(letter)?),
            'd' | 'D' => Ok(numbers::decimal(
                &self.integer(letter)?,
                count.unwrap_or(0),
                letter == 'D',
            )),
            'r' | 'R' => {
                let radix = count.filter(|radix| (2..=36).contains(radix));
                let radix = radix.ok_or_else(|| {
                    Throw::format_error(format!(
                        "~{letter} needs a base from 2 to 36, as in ~16{letter}"
                    ))
                })?;
                Ok(numbers::in_radix(
                    &self.integer(letter)?,
                    radix,
                    letter == 'R',
                ))
            }
            'f' | 'e' | 'g' => {
                let number = m.value_of(self.argument(letter)?)?;
                let precision = count.unwrap_or(DEFAULT_PRECISION);
                match letter {
                    'f' => Ok(numbers::fixed(&number, precision)),
                    'e' => Ok(numbers::scientific(arith::to_float(&number)?, precision)),
                    _ => Ok(numbers::general(arith::to_float(&number)?, precision)),
                }
            }
            _ => Err(Throw::format_error(format!(
                "~{letter} is not a directive; for a tilde, write ~~"
            ))),
        }
    }

    /// The number before a directive's letter: digits, `*` for the next argument, or `` `c `` for a code.
    fn count(&mut self, template: &mut Chars) -> Result<Option<usize>> {
        let text = template.as_str();
        if text.starts_with('*') {
            template.next();
            return self.m.expect_natural(self.argument('*')?).map(Some);
        } else if text.starts_with('`') {
            template.next();
            return Ok(Some(next_character(template)? as usize));
        }
        let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
        *template = rest.chars();
        let digits = &text[..text.len() - rest.len()];
        Ok((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)))
    }

    fn argument(&mut self, letter: char) -> Result<Cell> {
        let too_few =
            || Throw::format_error(format!("too few arguments: none is left for ~{letter}"));
        self.arguments.next().ok_or_else(too_few)
    }

    fn integer(&mut self, letter: char) -> Result<dashu_int::IBig> {
        let argument = self.argument(letter)?;
        match self.m.heap.number(argument) {
            Some(Number::Integer(value)) => Ok(value.into()),
            Some(Number::Big(value)) => Ok(value),
            _ => Err(self.m.wrong_type("integer", argument)),
        }
    }
}

fn next_character(template: &mut Chars) -> Result<char> {
    let unfinished =
        || Throw::format_error("the template ends inside a directive; for a tilde, write ~~");
    template.next().ok_or_else(unfinished)
}
