//! `format/1,2,3`: text from a template and arguments.
//!
//! The whole text is made before any of it is sent, so an error leaves no partial output.
//! The template arrives qualified with the caller's module, in which `~@` calls its goal.
//!
//! Some directives call the program, which a builtin cannot do. A first pass lists them as requests,
//! `library/portray.pl` captures the output of each, and a second pass puts those texts in.

mod columns;
mod numbers;
mod printf;

use std::str::Chars;
use std::vec;

use super::capture::TermSink;
use super::streams::Content;
use crate::arith;
use crate::error::{Result, Throw, Thrown};
use crate::machine::{Access, Builtin, Machine, Next, Transfer};
use crate::syntax::WriteOptions;
use crate::term::{Cell, ListEnd, Number};
use columns::Page;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("format", Access::Pure, &Transfer(format_alone)).is("output"),
    Builtin::public("format", Access::Pure, &Transfer(format)).is("output, meta(:, ?)"),
    Builtin::public("format", Access::Pure, &Transfer(format_to)).is("meta(?, :, ?)"),
    Builtin::internal(
        "format_with_texts",
        Access::Pure,
        &Transfer(format_with_texts),
    ),
];

const DEFAULT_PRECISION: usize = 6;
const DEFAULT_COLUMN_WIDTH: usize = 8;

/// `format(+Template)`.
fn format_alone(m: &mut Machine, [template]: [Cell; 1]) -> Result<Next> {
    send(m, None, [template, Cell::NIL], None)
}

/// `format(+Template, +Arguments)`.
fn format(m: &mut Machine, [template, arguments]: [Cell; 2]) -> Result<Next> {
    send(m, None, [template, arguments], None)
}

/// `format(+Output, +Template, +Arguments)`: `Output` is a stream, or a sink such as `atom(A)`.
fn format_to(m: &mut Machine, [output, template, arguments]: [Cell; 3]) -> Result<Next> {
    send(m, Some(output), [template, arguments], None)
}

/// `format_with_texts(+Output, +Template, +Arguments, +Texts)`: the second pass.
fn format_with_texts(
    m: &mut Machine,
    [output, template, arguments, texts]: [Cell; 4],
) -> Result<Next> {
    let texts = m.expect_list(texts)?.into_iter();
    send(m, Some(output), [template, arguments], Some(texts))
}

/// The name and the arguments of a term for `requested_text/3`.
type Request = (&'static str, Vec<Cell>);

fn send(
    m: &mut Machine,
    output: Option<Cell>,
    [template, arguments]: [Cell; 2],
    answers: Option<vec::IntoIter<Cell>>,
) -> Result<Next> {
    let (sink, id) = match output.and_then(|output| TermSink::of(m, output)) {
        Some(sink) => (Some(sink), m.streams.current_output),
        None => (None, m.expect_output(output, Content::Text)?),
    };
    let column = if sink.is_some() {
        0
    } else {
        m.streams.column(id)
    };
    let (text, requests) = render(m, [template, arguments], column, answers)?;
    if !requests.is_empty() {
        let output = output.unwrap_or_else(|| m.stream_term(id));
        let term = |(name, parts): Request| m.heap.new_compound(m.atoms.intern(name), &parts);
        let requests: Vec<Cell> = requests.into_iter().map(term).collect();
        let requests = m.heap.new_list(requests);
        return Ok(m.hand_over(
            "format_with_hooks",
            &[output, template, arguments, requests],
        ));
    }
    match sink {
        Some(sink) => sink.receive(m, &text),
        None => m.put(id, text),
    }
    .map(Next::from)
}

/// The text, for a line that already reaches `column`. It is whole only if there are no requests.
fn render(
    m: &Machine,
    [template, arguments]: [Cell; 2],
    column: usize,
    answers: Option<vec::IntoIter<Cell>>,
) -> Result<(String, Vec<Request>)> {
    let template = m.expect_text(m.strip_module(template).term)?;
    let arguments = match m.heap.list_elements(arguments) {
        (elements, ListEnd::Nil) => elements,
        _ => vec![arguments],
    };
    let formatter = || Formatter {
        m,
        arguments: arguments.iter(),
        page: Page::new(column, m.max_output_bytes(), m.is_swi()),
        requests: Vec::new(),
        answers: answers.clone(),
    };
    // A `%` is plain text, unless the arguments fit the template only as GNU Prolog reads it.
    formatter().fill(&template, false).or_else(|error| {
        let may_be_gnu =
            !m.is_swi() && template.contains('%') && matches!(*error.0, Thrown::Error { .. });
        let text = may_be_gnu.then(|| formatter().fill(&template, true).ok());
        text.flatten().ok_or(error)
    })
}

struct Formatter<'machine> {
    m: &'machine Machine,
    arguments: std::slice::Iter<'machine, Cell>,
    page: Page,
    requests: Vec<Request>,
    /// In the second pass, an atom for each request of the first.
    answers: Option<vec::IntoIter<Cell>>,
}

impl Formatter<'_> {
    fn fill(mut self, mut rest: &str, has_conversions: bool) -> Result<(String, Vec<Request>)> {
        let is_special = |byte| byte == b'~' || (has_conversions && byte == b'%');
        while let Some(at) = rest.bytes().position(is_special) {
            self.page.push(&rest[..at])?;
            let mut characters = rest[at..].chars();
            match characters.next() {
                Some('~') => self.directive(&mut characters)?,
                _ => self.conversion(&mut characters)?,
            }
            rest = characters.as_str();
            self.m.poll_after_effort()?;
        }
        self.page.push(rest)?;
        match self.arguments.len() {
            0 => Ok((self.page.into_text(), self.requests)),
            left => Err(Throw::format_error(format!(
                "too many arguments: the template does not use the last {left}"
            ))),
        }
    }

    /// Carries out the directive whose `~` has just been passed.
    fn directive(&mut self, template: &mut Chars) -> Result<()> {
        let count = self.count(template)?;
        let letter = match next_character(template)? {
            // A colon asks for the locale's way with numbers, and the only locale is the plain one.
            ':' if template.as_str().starts_with(['d', 'D', 'f']) => next_character(template)?,
            letter => letter,
        };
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
            '@' => {
                let goal = self.argument(letter)?;
                self.requested("call", vec![goal])
            }
            'p' if m.prints_with_portray() => {
                let term = self.argument(letter)?;
                self.requested("print", vec![term])
            }
            'q' | 'p' => m.term_text(self.argument(letter)?, WriteOptions::quoted()),
            'k' => m.term_text(self.argument(letter)?, WriteOptions::canonical()),
            'W' => match [self.argument(letter)?, self.argument(letter)?] {
                parts if m.has_hook_option(parts[1])? => self.requested("write", parts.into()),
                [term, options] => m.text_with_options(term, options),
            },
            'I' => Ok(numbers::in_groups(
                &self.integer(letter)?,
                count.unwrap_or(3),
            )),
            'a' => match self.argument(letter)? {
                Cell::NIL => Ok("[]".into()),
                argument => m.expect_text(argument),
            },
            's' => {
                let text = m.expect_text(self.argument(letter)?)?;
                Ok(text.chars().take(count.unwrap_or(usize::MAX)).collect())
            }
            'd' | 'D' => Ok(numbers::decimal(
                &self.integer(letter)?,
                count.unwrap_or(0),
                letter == 'D',
            )),
            'r' | 'R' => {
                let radix = count.or(Some(8)).filter(|radix| (2..=36).contains(radix));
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

    /// The text for a directive that calls the program. In the first pass there is none yet.
    fn requested(&mut self, name: &'static str, parts: Vec<Cell>) -> Result<String> {
        let Some(answers) = &mut self.answers else {
            self.requests.push((name, parts));
            return Ok(String::new());
        };
        let changed = || Throw::format_error("a goal has changed the template or its arguments");
        let answer = answers.next().ok_or_else(changed)?;
        Ok(self.m.text(self.m.expect_atom(answer)?).into())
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
        self.arguments.next().copied().ok_or_else(too_few)
    }

    fn integer(&mut self, letter: char) -> Result<dashu_int::IBig> {
        let argument = self.argument(letter)?;
        let is_expression =
            self.m.heap.deref(argument).is_compound() && self.m.heap.split_list(argument).is_none();
        let number = match is_expression {
            true => Some(self.m.value_of(argument)?),
            false => self.m.heap.number(argument),
        };
        match number {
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
