//! From a symbol to its definition and its uses, and renaming it.

use thiserror::Error;

use super::Document;
use crate::asm::{Class, LONGEST_SYMBOL, Literal, Occurrence, Token, pieces, token};
use crate::diagnostic::{Edit, Span};
use crate::text::excerpt;

#[derive(Debug, Error)]
pub enum RenameError {
    #[error("there is no symbol here")]
    NoSymbol,
    #[error("`{0}` is not defined in this file")]
    NotDefined(String),
    #[error(
        "`{0}` cannot be a symbol: use a letter or `_`, then letters, digits or `_`, {LONGEST_SYMBOL} at most"
    )]
    Illegal(String),
    #[error(
        "`{0}` cannot stand in a trace tag, as this symbol does: \
            use only ASCII letters and digits, and start with a letter"
    )]
    IllegalInTag(String),
    #[error("there is already a symbol `{0}`")]
    Taken(String),
}

impl Document {
    /// The piece of the line that the cursor is in, or else at the end of.
    pub(super) fn piece_at(&self, offset: u32) -> Option<(Class, Span)> {
        let source = self.source();
        let line = Some(source.line_number(Span::at(offset)))
            .filter(|&line| line <= self.program().last_line())?;
        let all = pieces(source.line(line), &self.program().mnemonics)
            .into_iter()
            .map(|(class, text)| (class, source.span_of(text)));
        let touched: Vec<_> = all
            .filter(|(_, span)| (span.start..=span.end).contains(&offset))
            .collect();
        let is_name =
            |class: Class| matches!(class, Class::Label | Class::Symbol | Class::SymbolTag);
        touched
            .iter()
            .find(|(class, _)| is_name(*class))
            .or(touched.last())
            .copied()
    }

    pub fn symbol_at(&self, offset: u32) -> Option<Span> {
        match self.piece_at(offset)? {
            (Class::Label | Class::Symbol, span) => Some(span),
            (Class::SymbolTag, span) => Some(Span {
                start: span.start + 1,
                ..span
            }),
            _ => None,
        }
    }

    pub fn references(&self, offset: u32) -> Vec<Occurrence> {
        let name = self.symbol_at(offset).map(|span| self.source().slice(span));
        name.map(|name| {
            self.program()
                .occurrences()
                .filter(|it| self.source().slice(it.span) == name)
                .collect()
        })
        .unwrap_or_default()
    }

    pub fn definition(&self, offset: u32) -> Option<Span> {
        self.references(offset)
            .into_iter()
            .find(|it| it.class == Class::Label)
            .map(|it| it.span)
    }

    /// The symbol at the cursor, if it can be renamed.
    pub fn renamable(&self, offset: u32) -> Result<Span, RenameError> {
        let span = self.symbol_at(offset).ok_or(RenameError::NoSymbol)?;
        self.definition(offset)
            .map(|_| span)
            .ok_or_else(|| RenameError::NotDefined(excerpt(self.source().slice(span))))
    }

    pub fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, RenameError> {
        let (old, occurrences) = (
            self.source().slice(self.renamable(offset)?),
            self.references(offset),
        );
        let is_used = || {
            self.program()
                .occurrences()
                .any(|it| it.class == Class::Label && self.source().slice(it.span) == new)
        };
        let suits_tag = new.starts_with(|c: char| c.is_ascii_alphabetic())
            && new.chars().all(|c| c.is_ascii_alphanumeric());
        if !matches!(token(new), Ok(("", Token::Value(Literal::Symbol))))
            || new.chars().count() > LONGEST_SYMBOL
        {
            Err(RenameError::Illegal(excerpt(new)))
        } else if new != old && (is_used() || ["charIn", "charOut"].contains(&new)) {
            Err(RenameError::Taken(new.into()))
        } else if !suits_tag && occurrences.iter().any(|it| it.class == Class::SymbolTag) {
            Err(RenameError::IllegalInTag(new.into()))
        } else {
            Ok(occurrences
                .into_iter()
                .map(|it| Edit {
                    span: it.span,
                    text: new.into(),
                })
                .collect())
        }
    }
}
