//! The tokens of a line.
//!
//! Each kind has a `nom` parser, which gives the text after the token and the token. One that
//! does not see its first character gives `Err::Error`, and the next is tried. One that has begun
//! and finds a mistake calls `fail`, which ends the search.

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while, take_while_m_n};
use nom::character::complete::{char, digit1, hex_digit1, one_of, satisfy};
use nom::combinator::{opt, recognize, rest};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::preceded;
use nom::{Err, IResult, Parser};

use super::Literal;
use super::problem::ProblemKind;
use crate::isa::Mode;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// A name with a colon after it.
    Label,
    Dot,
    Mode(Mode),
    /// A constant, or a name, which may be a mnemonic.
    Value(Literal),
    Comment,
}

/// What is wrong, and the text that it is wrong in.
#[derive(Debug)]
pub struct BadToken<'s> {
    pub kind: ProblemKind,
    pub text: &'s str,
}

impl<'s> BadToken<'s> {
    /// The first character of `input` starts no token.
    fn stray(input: &'s str) -> Self {
        Self {
            kind: ProblemKind::StrayCharacter,
            text: &input[..input.ceil_char_boundary(1)],
        }
    }
}

impl<'s> ParseError<&'s str> for BadToken<'s> {
    fn from_error_kind(input: &'s str, _: ErrorKind) -> Self {
        Self::stray(input)
    }

    fn append(_: &'s str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Lexed<'s, T> = IResult<&'s str, T, BadToken<'s>>;

/// The token at the very start of `input`, and the text after it.
pub fn token(input: &str) -> Result<(&str, Token), BadToken<'_>> {
    let comment = preceded(char(';'), rest).map(|_| Token::Comment);
    let constant = alt((hex, decimal, character, string)).map(Token::Value);

    match alt((word, mode, comment, dot, constant)).parse(input) {
        Ok(found) => Ok(found),
        Err(Err::Failure(bad)) => Err(bad),
        Err(Err::Error(_) | Err::Incomplete(_)) => Err(BadToken::stray(input)),
    }
}

/// The part of `start` that a parser took, if it left `after`.
pub fn consumed<'s>(start: &'s str, after: &str) -> &'s str {
    &start[..start.len() - after.len()]
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Fails for good, blaming the text from `start` up to `after`.
fn fail<'s, T>(kind: ProblemKind, start: &'s str, after: &str) -> Lexed<'s, T> {
    let text = consumed(start, after);
    Err(Err::Failure(BadToken { kind, text }))
}

fn name(input: &str) -> Lexed<'_, &str> {
    let first = satisfy(|c| c.is_ascii_alphabetic() || c == '_');
    recognize((first, take_while(is_name_char))).parse(input)
}

/// A label, or a name that may be a symbol or a mnemonic.
fn word(input: &str) -> Lexed<'_, Token> {
    let (after, _) = name(input)?;
    match after.strip_prefix(':') {
        Some(after_colon) => Ok((after_colon, Token::Label)),
        None => Ok((after, Token::Value(Literal::Symbol))),
    }
}

fn dot(input: &str) -> Lexed<'_, Token> {
    match preceded(char('.'), opt(name)).parse(input)? {
        (after, Some(_)) => Ok((after, Token::Dot)),
        (after, None) => fail(ProblemKind::DotWithoutName, input, after),
    }
}

fn mode(input: &str) -> Lexed<'_, Token> {
    let comma = (char(','), take_while(char::is_whitespace));
    let (after, letters) = preceded(comma, take_while(is_name_char)).parse(input)?;

    match Mode::from_letters(letters) {
        Some(mode) => Ok((after, Token::Mode(mode))),
        None if letters.is_empty() => fail(ProblemKind::CommaWithoutMode, input, &input[1..]),
        None => fail(ProblemKind::UnknownMode, letters, ""),
    }
}

/// A number too large for the type is out of every range, so its exact value does not matter.
fn magnitude(digits: &str, radix: u32) -> i32 {
    i32::from_str_radix(digits, radix).unwrap_or(i32::MAX)
}

fn hex(input: &str) -> Lexed<'_, Literal> {
    match preceded(tag_no_case("0x"), opt(hex_digit1)).parse(input)? {
        (after, Some(digits)) => Ok((after, Literal::Hex(magnitude(digits, 16)))),
        (after, None) => fail(ProblemKind::HexWithoutDigits, input, after),
    }
}

fn decimal(input: &str) -> Lexed<'_, Literal> {
    let (after, (sign, digits)) = (opt(one_of("+-")), opt(digit1)).parse(input)?;
    match (sign, digits) {
        (Some('-'), Some(digits)) => Ok((after, Literal::Decimal(-magnitude(digits, 10)))),
        (_, Some(digits)) => Ok((after, Literal::Decimal(magnitude(digits, 10)))),
        (Some(_), None) => fail(ProblemKind::SignWithoutDigits, input, after),
        (None, None) => Err(Err::Error(BadToken::stray(input))),
    }
}

fn character(input: &str) -> Lexed<'_, Literal> {
    let (after, bytes) = quoted(input, '\'', ProblemKind::UnclosedCharacter)?;
    match bytes[..] {
        [byte] => Ok((after, Literal::Character(byte))),
        [] => fail(ProblemKind::EmptyCharacter, input, after),
        _ => fail(ProblemKind::LongCharacter, input, after),
    }
}

fn string(input: &str) -> Lexed<'_, Literal> {
    let (after, bytes) = quoted(input, '"', ProblemKind::UnclosedString)?;
    Ok((after, Literal::String(bytes.into())))
}

/// The bytes between two `quote`s. If the second is missing, the problem is `unclosed`.
fn quoted(input: &str, quote: char, unclosed: ProblemKind) -> Lexed<'_, Vec<u8>> {
    let (mut unread, _) = char(quote).parse(input)?;
    let mut bytes = Vec::new();

    while let Some(c) = unread.chars().next() {
        if c == '\\' {
            let (after, byte) = escape(unread)?;
            bytes.push(byte);
            unread = after;
            continue;
        }

        unread = &unread[c.len_utf8()..];
        if c == quote {
            return Ok((unread, bytes));
        }

        // As officially, what Latin-1 lacks gives a zero for each UTF-16 unit.
        let byte = u8::try_from(c).unwrap_or(0);
        bytes.extend(std::iter::repeat_n(byte, c.len_utf16()));
    }
    fail(unclosed, input, "")
}

/// `input` starts with a backslash.
fn escape(input: &str) -> Lexed<'_, u8> {
    let mut chars = input[1..].chars();
    let byte = match chars.next() {
        Some('b') => 0x08,
        Some('t') => b'\t',
        Some('n') => b'\n',
        Some('v') => 0x0B,
        Some('f') => 0x0C,
        Some('r') => b'\r',
        // The official assembler takes `\|` by accident, and real programs use it.
        Some(c @ ('"' | '\'' | '\\' | '|')) => c as u8,
        Some('x' | 'X') => return hex_escape(input, chars.as_str()),
        _ => return fail(ProblemKind::BadEscape, input, chars.as_str()),
    };
    Ok((chars.as_str(), byte))
}

/// `input` starts with `\x`, and `after_x` should start with two hex digits.
fn hex_escape<'s>(input: &'s str, after_x: &'s str) -> Lexed<'s, u8> {
    let (after, digits) = take_while_m_n(0, 2, |c: char| c.is_ascii_hexdigit()).parse(after_x)?;
    if digits.len() < 2 {
        return fail(ProblemKind::BadEscape, input, after);
    }
    Ok((after, magnitude(digits, 16) as u8))
}
