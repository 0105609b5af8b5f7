//! The pieces of a line, for colouring and for finding symbols. Any line has them, however wrong
//! it is.

use nom::Offset;

use super::tags::{can_have_tags, scan, tag_name};
use super::token::{BadToken, consumed};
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

/// In order, and never overlapping: a comment is cut around its tags. What starts no token is
/// left out.
pub fn pieces<'l>(line: &'l str, mnemonics: &Mnemonics) -> Vec<(Class, &'l str)> {
    let mut pieces = Vec::new();
    let mut seen = LineSoFar::default();
    let mut unread = line.trim_start();

    while !unread.is_empty() {
        let (after, token) = match token(unread) {
            Ok(found) => found,
            // Where a faulty string ends is unknown, so it takes the rest of the line.
            Err(_) if unread.starts_with(['"', '\'']) => {
                pieces.push((Class::Text, unread));
                break;
            }
            Err(bad) => {
                unread = skip(unread, &bad);
                continue;
            }
        };
        let text = consumed(unread, after);
        unread = after.trim_start();

        match seen.classify(&token, text, mnemonics) {
            Class::Label => pieces.push((Class::Label, text.trim_end_matches(':'))),
            Class::Comment if seen.may_have_tags() => cut_comment(text, &mut pieces),
            class => pieces.push((class, text)),
        }
    }
    pieces
}

/// What is left of `unread` after a bad token, which is always less than there was.
fn skip<'l>(unread: &'l str, bad: &BadToken) -> &'l str {
    let end = unread.offset(bad.text) + bad.text.len();
    unread[unread.ceil_char_boundary(end.max(1))..].trim_start()
}

/// What a line has held so far, which decides what its next word is.
#[derive(Default)]
struct LineSoFar {
    /// Its mnemonic or dot command, if that is a known one.
    head: Option<Head>,
    /// Whether it has more than a label and a comment.
    has_code: bool,
}

impl LineSoFar {
    /// Takes note of the next token, and says what it is.
    fn classify(&mut self, token: &Token, text: &str, mnemonics: &Mnemonics) -> Class {
        let class = match token {
            Token::Label => return Class::Label,
            Token::Comment => return Class::Comment,
            Token::Mode(_) => Class::Mode,
            Token::Dot => {
                self.head = Dot::named(text).map(Head::Dot);
                Class::Dot
            }
            Token::Value(Literal::Symbol) if self.is_mnemonic(text, mnemonics) => {
                self.head = mnemonics.find(text).map(Head::Instruction);
                Class::Mnemonic
            }
            Token::Value(Literal::Symbol) => Class::Symbol,
            Token::Value(Literal::Decimal(_) | Literal::Hex(_)) => Class::Number,
            Token::Value(Literal::Character(_) | Literal::String(_)) => Class::Text,
        };
        self.has_code = true;
        class
    }

    /// The first word is taken for one. If it is unknown it may be a label that lacks its colon,
    /// so a known mnemonic can still come.
    fn is_mnemonic(&self, word: &str, mnemonics: &Mnemonics) -> bool {
        if self.head.is_some() {
            return false;
        }
        !self.has_code || mnemonics.find(word).is_some()
    }

    /// A misspelled statement may be one that takes tags.
    fn may_have_tags(&self) -> bool {
        match self.head {
            Some(head) => can_have_tags(head),
            None => self.has_code,
        }
    }
}

/// Adds the tags of `comment`, and the plain text between them.
fn cut_comment<'l>(comment: &'l str, pieces: &mut Vec<(Class, &'l str)>) {
    let scanned = scan(comment);
    let symbols = scanned.symbols.into_iter();
    let mut tags: Vec<(Class, &str)> = symbols.map(|tag| (Class::SymbolTag, tag)).collect();
    if let Some(format) = scanned.format {
        tags.push((Class::FormatTag, format.text));
    }
    tags.sort_by_key(|(_, tag)| comment.offset(tag));

    let mut done = 0;
    for (class, tag) in tags {
        let start = comment.offset(tag);
        pieces.push((Class::Comment, &comment[done..start]));
        pieces.push((class, tag));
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
        let lines = (1..=self.last_line()).map(|number| self.source.line(number));
        let pieces = lines.flat_map(|line| pieces(line, &self.mnemonics));

        pieces.filter_map(|(class, text)| {
            let name = match class {
                Class::Label | Class::Symbol => text,
                Class::SymbolTag => tag_name(text),
                _ => return None,
            };
            let span = self.source.span_of(name);
            Some(Occurrence { span, class })
        })
    }
}
