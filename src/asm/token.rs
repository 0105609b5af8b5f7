//! The tokens of a line.

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while, take_while_m_n};
use nom::character::complete::{char, digit1, hex_digit1, one_of, satisfy};
use nom::combinator::{opt, recognize, rest};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::preceded;
use nom::{Err, IResult, Parser};

use super::Literal;
use super::problem::Kind;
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
pub struct BadToken<'s>(pub Kind, pub &'s str);

impl<'s> ParseError<&'s str> for BadToken<'s> {
    fn from_error_kind(input: &'s str, _: ErrorKind) -> Self {
        Self(Kind::StrayCharacter, &input[..input.ceil_char_boundary(1)])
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
    alt((word, mode, comment, dot, constant))
        .parse(input)
        .map_err(|error| match error {
            Err::Error(_) | Err::Incomplete(_) => BadToken::from_error_kind(input, ErrorKind::Alt),
            Err::Failure(bad) => bad,
        })
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Fails for good, blaming the text from `start` up to `after`.
fn fail<'s, T>(kind: Kind, start: &'s str, after: &str) -> Lexed<'s, T> {
    Err(Err::Failure(BadToken(
        kind,
        &start[..start.len() - after.len()],
    )))
}

fn name(input: &str) -> Lexed<'_, &str> {
    recognize((
        satisfy(|c| c.is_ascii_alphabetic() || c == '_'),
        take_while(is_name_char),
    ))
    .parse(input)
}

fn word(input: &str) -> Lexed<'_, Token> {
    let classify = |colon: Option<char>| {
        if colon.is_some() {
            Token::Label
        } else {
            Token::Value(Literal::Symbol)
        }
    };
    preceded(name, opt(char(':'))).map(classify).parse(input)
}

fn dot(input: &str) -> Lexed<'_, Token> {
    match preceded(char('.'), opt(name)).parse(input)? {
        (after, Some(_)) => Ok((after, Token::Dot)),
        (after, None) => fail(Kind::DotWithoutName, input, after),
    }
}

fn mode(input: &str) -> Lexed<'_, Token> {
    let (after, letters) = preceded(
        (char(','), take_while(char::is_whitespace)),
        take_while(is_name_char),
    )
    .parse(input)?;
    match Mode::from_letters(letters) {
        Some(mode) => Ok((after, Token::Mode(mode))),
        None if letters.is_empty() => fail(Kind::CommaWithoutMode, input, &input[1..]),
        None => fail(Kind::UnknownMode, letters, ""),
    }
}

/// A number too large for the type is out of every range, so its exact value does not matter.
fn magnitude(digits: &str, radix: u32) -> i32 {
    i32::from_str_radix(digits, radix).unwrap_or(i32::MAX)
}

fn hex(input: &str) -> Lexed<'_, Literal> {
    match preceded(tag_no_case("0x"), opt(hex_digit1)).parse(input)? {
        (after, Some(digits)) => Ok((after, Literal::Hex(magnitude(digits, 16)))),
        (after, None) => fail(Kind::HexWithoutDigits, input, after),
    }
}

fn decimal(input: &str) -> Lexed<'_, Literal> {
    match (opt(one_of("+-")), opt(digit1)).parse(input)? {
        (after, (Some('-'), Some(digits))) => Ok((after, Literal::Decimal(-magnitude(digits, 10)))),
        (after, (_, Some(digits))) => Ok((after, Literal::Decimal(magnitude(digits, 10)))),
        (after, (Some(_), None)) => fail(Kind::SignWithoutDigits, input, after),
        (_, (None, None)) => Err(Err::Error(BadToken::from_error_kind(
            input,
            ErrorKind::Digit,
        ))),
    }
}

fn character(input: &str) -> Lexed<'_, Literal> {
    let (after, bytes) = quoted(input, '\'', Kind::UnclosedCharacter)?;
    match bytes[..] {
        [byte] => Ok((after, Literal::Character(byte))),
        [] => fail(Kind::EmptyCharacter, input, after),
        _ => fail(Kind::LongCharacter, input, after),
    }
}

fn string(input: &str) -> Lexed<'_, Literal> {
    quoted(input, '"', Kind::UnclosedString)
        .map(|(after, bytes)| (after, Literal::String(bytes.into())))
}

fn quoted(input: &str, quote: char, unclosed: Kind) -> Lexed<'_, Vec<u8>> {
    let (mut unread, _) = char(quote).parse(input)?;
    let mut bytes = Vec::new();
    loop {
        let mut chars = unread.chars();
        unread = match chars.next() {
            None => return fail(unclosed, input, ""),
            Some(c) if c == quote => return Ok((chars.as_str(), bytes)),
            Some('\\') => {
                let (after, byte) = escape(unread)?;
                bytes.push(byte);
                after
            }
            Some(c) => {
                // As officially, what Latin-1 lacks gives a zero for each UTF-16 unit.
                bytes.extend(std::iter::repeat_n(
                    u8::try_from(c).unwrap_or(0),
                    c.len_utf16(),
                ));
                chars.as_str()
            }
        };
    }
}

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
        Some('x' | 'X') => {
            return match take_while_m_n(0, 2, |c: char| c.is_ascii_hexdigit())
                .parse(chars.as_str())?
            {
                (after, digits) if digits.len() == 2 => Ok((after, magnitude(digits, 16) as u8)),
                (after, _) => fail(Kind::BadEscape, input, after),
            };
        }
        _ => return fail(Kind::BadEscape, input, chars.as_str()),
    };
    Ok((chars.as_str(), byte))
}
