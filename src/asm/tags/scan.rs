//! Finds the tags in one comment.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::{eof, opt, peek, recognize, value};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::{Cell, Format, Shape, Type};
use crate::isa::Width;

/// Each tag's text includes its `#`.
#[derive(Default)]
pub struct Scanned<'s> {
    /// Only the first counts.
    pub format: Option<(Type, &'s str)>,
    pub symbols: Vec<&'s str>,
}

pub fn scan(comment: &str) -> Scanned<'_> {
    let mut scanned = Scanned::default();
    for (at, _) in comment.match_indices('#') {
        let text = &comment[at..];
        if let Ok((_, name)) = symbol_tag(text) {
            scanned.symbols.push(name);
        } else if let Ok((after, ty)) = format_tag(text) {
            scanned
                .format
                .get_or_insert((ty, &text[..text.len() - after.len()]));
        }
    }
    scanned
}

fn symbol_tag(input: &str) -> IResult<&str, &str> {
    let rest = take_while_m_n(0, 7, |c: char| c.is_ascii_alphanumeric());
    recognize((char('#'), satisfy(|c| c.is_ascii_alphabetic()), rest)).parse(input)
}

fn format_tag(input: &str) -> IResult<&str, Type> {
    let cell = |letters: &'static str, width: Width, format: Format| {
        value(Cell { width, format }, tag(letters))
    };
    let cells = alt((
        cell("1c", Width::Byte, Format::Character),
        cell("1d", Width::Byte, Format::Decimal),
        cell("1h", Width::Byte, Format::Hex),
        cell("2d", Width::Word, Format::Decimal),
        cell("2h", Width::Word, Format::Hex),
    ));
    let end = peek(alt((eof, recognize(satisfy(char::is_whitespace)))));
    let whole = terminated(
        preceded(char('#'), (cells, opt(terminated(digit1, char('a'))))),
        end,
    );
    whole
        .map(|(cell, count): (Cell, Option<&str>)| match count {
            None => Type::scalar(cell.width, cell.format),
            Some(digits) => {
                let count: u32 = digits.parse().unwrap_or(u32::MAX);
                Type {
                    shape: Shape::Array(cell),
                    size: count.saturating_mul(cell.width.bytes().into()),
                }
            }
        })
        .parse(input)
}
