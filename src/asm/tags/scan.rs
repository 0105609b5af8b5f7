//! Finds the tags in one comment.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::{eof, opt, peek, recognize, value};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::{CellType, Format, Shape, Type};
use crate::asm::LONGEST_SYMBOL;
use crate::asm::token::consumed;
use crate::isa::Width;

/// Each tag's text includes its `#`.
#[derive(Default)]
pub struct Scanned<'s> {
    /// Only the first counts.
    pub format: Option<FormatTag<'s>>,
    /// Tags such as `#total`.
    pub symbols: Vec<&'s str>,
}

/// A tag such as `#2d` or `#1c10a`.
pub struct FormatTag<'s> {
    pub ty: Type,
    pub text: &'s str,
}

pub fn scan(comment: &str) -> Scanned<'_> {
    let mut scanned = Scanned::default();
    for (at, _) in comment.match_indices('#') {
        let rest = &comment[at..];
        if let Ok((_, text)) = symbol_tag(rest) {
            scanned.symbols.push(text);
        } else if let Ok((after, ty)) = format_tag(rest) {
            let text = consumed(rest, after);
            scanned.format.get_or_insert(FormatTag { ty, text });
        }
    }
    scanned
}

/// The symbol that a symbol tag names.
pub fn tag_name(tag: &str) -> &str {
    &tag[1..]
}

fn symbol_tag(input: &str) -> IResult<&str, &str> {
    let first = satisfy(|c| c.is_ascii_alphabetic());
    let rest = take_while_m_n(0, LONGEST_SYMBOL - 1, |c: char| c.is_ascii_alphanumeric());
    recognize((char('#'), first, rest)).parse(input)
}

fn format_tag(input: &str) -> IResult<&str, Type> {
    let (after, cell) = preceded(char('#'), cell).parse(input)?;
    let (after, count) = opt(terminated(digit1, char('a'))).parse(after)?;

    // A blank or the end of the comment must follow, so `#2d,` is no tag.
    let blank = recognize(satisfy(char::is_whitespace));
    let (after, _) = peek(alt((eof, blank))).parse(after)?;

    let ty = match count {
        None => Type::scalar(cell.width, cell.format),
        Some(digits) => array(cell, digits.parse().unwrap_or(u32::MAX)),
    };
    Ok((after, ty))
}

fn cell(input: &str) -> IResult<&str, CellType> {
    let spelled = |letters: &'static str, width: Width, format: Format| {
        value(CellType { width, format }, tag(letters))
    };
    let mut any = alt((
        spelled("1c", Width::Byte, Format::Character),
        spelled("1d", Width::Byte, Format::Decimal),
        spelled("1h", Width::Byte, Format::Hex),
        spelled("2d", Width::Word, Format::Decimal),
        spelled("2h", Width::Word, Format::Hex),
    ));
    any.parse(input)
}

fn array(element: CellType, count: u32) -> Type {
    Type {
        shape: Shape::Array(element),
        size: count.saturating_mul(element.width.bytes().into()),
    }
}
