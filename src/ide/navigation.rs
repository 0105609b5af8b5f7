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
        let line = source.line_number(Span::at(offset));
        if line > self.program().last_line() {
            return None;
        }

        // Between two pieces, a name wins, and otherwise the later piece.
        let mut touched = None;
        for (class, text) in pieces(source.line(line), &self.program().mnemonics) {
            let span = source.span_of(text);
            if !(span.start..=span.end).contains(&offset) {
                continue;
            }

            touched = Some((class, span));
            if matches!(class, Class::Label | Class::Symbol | Class::SymbolTag) {
                break;
            }
        }
        touched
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
        match self.symbol_at(offset) {
            Some(span) => self.occurrences_named(self.source().slice(span)),
            None => Vec::new(),
        }
    }

    fn occurrences_named(&self, name: &str) -> Vec<Occurrence> {
        let has_name = |it: &Occurrence| self.source().slice(it.span) == name;
        self.program().occurrences().filter(has_name).collect()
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
        if self.definition(offset).is_none() {
            return Err(RenameError::NotDefined(excerpt(self.source().slice(span))));
        }
        Ok(span)
    }

    pub fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, RenameError> {
        let old = self.source().slice(self.renamable(offset)?);

        let is_symbol = matches!(token(new), Ok(("", Token::Value(Literal::Symbol))));
        if !is_symbol || new.chars().count() > LONGEST_SYMBOL {
            return Err(RenameError::Illegal(excerpt(new)));
        }

        let namesakes = self.occurrences_named(new);
        let is_defined = namesakes.iter().any(|it| it.class == Class::Label);
        let is_port = ["charIn", "charOut"].contains(&new);
        if new != old && (is_defined || is_port) {
            return Err(RenameError::Taken(new.into()));
        }

        let occurrences = self.occurrences_named(old);
        let is_in_tag = occurrences.iter().any(|it| it.class == Class::SymbolTag);
        let suits_tag = new.starts_with(|c: char| c.is_ascii_alphabetic())
            && new.chars().all(|c| c.is_ascii_alphanumeric());
        if is_in_tag && !suits_tag {
            return Err(RenameError::IllegalInTag(new.into()));
        }

        let edit = |occurrence: Occurrence| Edit {
            span: occurrence.span,
            text: new.into(),
        };
        Ok(occurrences.into_iter().map(edit).collect())
    }
}
