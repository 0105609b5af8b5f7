//! The tokens of a line.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{consumed, opt, recognize, rest};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// Whatever starts like a number, in any base, so that a bad one is blamed whole.
    Number,
    Mark(char),
    Comment,
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: TokenKind,
    pub text: &'s str,
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn blanks(input: &str) -> IResult<&str, &str> {
    take_while(|c: char| c.is_ascii_whitespace()).parse(input)
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let digit = satisfy(|c| c.is_ascii_digit());
    let kind = alt((
        (tag("//"), rest).map(|_| TokenKind::Comment),
        (opt(one_of("+-")), digit, take_while(is_word_char)).map(|_| TokenKind::Number),
        take_while1(is_word_char).map(|_| TokenKind::Word),
        one_of("=,;:[]").map(TokenKind::Mark),
        anychar.map(|_| TokenKind::Stray),
    ));
    preceded(blanks, consumed(kind))
        .map(|(text, kind)| Token { kind, text })
        .parse(input)
}

/// The number and its dot at the start of `line`, and the text after them.
pub fn split_number(line: &str) -> (Option<&str>, &str) {
    let number = recognize(terminated(digit1, char('.')));
    match preceded(blanks, number).parse(line) {
        Ok((after, number)) => (Some(number), after),
        Err(_) => (None, line),
    }
}

/// Reads the tokens of one line, one at a time.
#[derive(Clone, Copy)]
pub struct Tokens<'s> {
    line: &'s str,
    rest: &'s str,
}

impl<'s> Tokens<'s> {
    pub fn new(line: &'s str) -> Self {
        Self { line, rest: line }
    }

    /// The next token, unless only a comment is left.
    pub fn peek(self) -> Option<Token<'s>> {
        let (_, token) = token(self.rest).ok()?;
        Some(token).filter(|token| token.kind != TokenKind::Comment)
    }

    pub fn take(&mut self) -> Option<Token<'s>> {
        let token = self.peek()?;
        self.rest = &self.line[self.offset_of(token.text) + token.text.len()..];
        Some(token)
    }

    pub fn take_if(&mut self, kind: TokenKind) -> Option<&'s str> {
        self.peek().filter(|token| token.kind == kind)?;
        self.take().map(|token| token.text)
    }

    pub fn take_mark(&mut self, mark: char) -> Option<&'s str> {
        self.take_if(TokenKind::Mark(mark))
    }

    /// Passes over the rest of an item that has an error.
    pub fn skip_to_separator(&mut self) {
        let is_separator = |token: Token| matches!(token.kind, TokenKind::Mark(',' | ';'));
        while self.peek().is_some_and(|token| !is_separator(token)) {
            self.take();
        }
    }

    /// The text from the start of `first` to the end of the last token taken.
    pub fn since(self, first: &str) -> &'s str {
        &self.line[self.offset_of(first)..self.offset_of(self.rest)]
    }

    /// The next token, or the empty text just after the last one.
    pub fn here(self) -> &'s str {
        self.peek().map_or(&self.rest[..0], |token| token.text)
    }

    /// The comment, with its slashes, if nothing else is left.
    pub fn comment(self) -> Option<&'s str> {
        let (_, token) = token(self.rest).ok()?;
        Some(token.text).filter(|_| token.kind == TokenKind::Comment)
    }

    fn offset_of(self, part: &str) -> usize {
        nom::Offset::offset(self.line, part)
    }
}
