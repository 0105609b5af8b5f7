//! The pieces of a line, for colouring and for finding symbols. Any line has them, however wrong it is.

use super::tags::{can_have_tags, scan};
use super::token::BadToken;
use super::{Dot, Head, Literal, Program, Token, token};
use crate::diagnostic::Span;
use crate::isa::Mnemonics;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Without its colon.
    Label,
    Mnemonic,
    Dot,
    Symbol,
    Number,
    Text,
    /// With its comma.
    Mode,
    Comment,
    FormatTag,
    /// With its `#`.
    SymbolTag,
}

/// In order, and never overlapping: a comment is cut around its tags. What starts no token is left out.
pub fn pieces<'l>(line: &'l str, mnemonics: &Mnemonics) -> Vec<(Class, &'l str)> {
    let mut pieces: Vec<(Class, &str)> = Vec::new();
    let (mut unread, mut head, mut has_operand) = (line.trim_start(), None, false);
    while !unread.is_empty() {
        let (after, token) = match token(unread) {
            Ok(found) => found,
            Err(BadToken(_, bad)) => {
                let is_quoted = unread.starts_with(['"', '\'']);
                let end = nom::Offset::offset(unread, bad) + bad.len();
                let len = if is_quoted {
                    unread.len()
                } else {
                    unread.ceil_char_boundary(end.max(1))
                };
                pieces.extend(is_quoted.then_some((Class::Text, unread)));
                unread = unread[len..].trim_start();
                continue;
            }
        };
        let text = &unread[..unread.len() - after.len()];
        unread = after.trim_start();
        let class = match token {
            Token::Label => {
                pieces.push((Class::Label, &text[..text.len() - 1]));
                continue;
            }
            Token::Comment if head.is_some_and(can_have_tags) || head.is_none() && has_operand => {
                cut_comment(text, &mut pieces);
                break;
            }
            Token::Comment => Class::Comment,
            Token::Mode(_) => Class::Mode,
            Token::Dot => {
                head = Dot::named(text).map(Head::Dot);
                Class::Dot
            }
            // After an unknown word, which may be a label that lacks its colon, a mnemonic can still come.
            Token::Value(Literal::Symbol)
                if head.is_none() && (!has_operand || mnemonics.find(text).is_some()) =>
            {
                head = mnemonics.find(text).map(Head::Instruction);
                Class::Mnemonic
            }
            Token::Value(Literal::Symbol) => Class::Symbol,
            Token::Value(Literal::Decimal(_) | Literal::Hex(_)) => Class::Number,
            Token::Value(_) => Class::Text,
        };
        has_operand = true;
        pieces.push((class, text));
    }
    pieces
}

fn cut_comment<'l>(comment: &'l str, pieces: &mut Vec<(Class, &'l str)>) {
    let scanned = scan(comment);
    let mut tags: Vec<(Class, &str)> = scanned
        .symbols
        .into_iter()
        .map(|tag| (Class::SymbolTag, tag))
        .collect();
    tags.extend(scanned.format.map(|(_, tag)| (Class::FormatTag, tag)));
    tags.sort_by_key(|(_, tag)| tag.as_ptr());
    let mut done = 0;
    for (class, tag) in tags {
        let start = nom::Offset::offset(comment, tag);
        pieces.extend([(Class::Comment, &comment[done..start]), (class, tag)]);
        done = start + tag.len();
    }
    pieces.push((Class::Comment, &comment[done..]));
    pieces.retain(|(_, text)| !text.is_empty());
}

/// One place where a symbol's name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub span: Span,
    /// [`Class::Label`], [`Class::Symbol`] or [`Class::SymbolTag`].
    pub class: Class,
}

impl Program {
    /// The last line that the assembler reads.
    pub fn last_line(&self) -> u32 {
        self.end.unwrap_or(self.source.line_count())
    }

    /// Every occurrence of every symbol, in trace tags and on lines with errors too.
    pub fn occurrences(&self) -> impl Iterator<Item = Occurrence> {
        let pieces = (1..=self.last_line())
            .flat_map(|number| pieces(self.source.line(number), &self.mnemonics));
        pieces.filter_map(|(class, text)| {
            let name = match class {
                Class::Label | Class::Symbol => text,
                Class::SymbolTag => &text[1..],
                _ => return None,
            };
            Some(Occurrence {
                span: self.source.span_of(name),
                class,
            })
        })
    }
}
