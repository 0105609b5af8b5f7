//! The fixes that lints offer. Each keeps to the layout of the line that it changes.

use super::Line;
use crate::asm::Dot;
use crate::diagnostic::{Edit, Fix, Span};
use crate::isa::{Mode, Width};

/// The columns that the formatter gives a mnemonic, and a mnemonic with its operand.
const MNEMONIC_COLUMNS: usize = 8;
const STATEMENT_COLUMNS: usize = 20;

/// Changes that leave every address as it is.
impl Line<'_> {
    /// Gives nothing if the instruction does not allow the mode.
    pub fn with_mode(self, mode: Mode) -> Option<Fix> {
        self.with(self.mnemonic(), self.operand_text(), mode)
    }

    /// Gives nothing if that instruction does not allow the mode.
    pub fn with_mnemonic(self, mnemonic: &str) -> Option<Fix> {
        self.with(mnemonic, self.operand_text(), self.mode())
    }

    pub fn with_operand(self, operand: &str) -> Option<Fix> {
        self.with(self.mnemonic(), operand, self.mode())
    }

    fn with(self, mnemonic: &str, operand: &str, mode: Mode) -> Option<Fix> {
        let mnemonics = &self.facts.program.mnemonics;
        let instruction = mnemonics.find(mnemonic)?;
        if mnemonics.is_renamed(instruction) || !mnemonics.modes(instruction).contains(mode) {
            return None;
        }
        Some(self.rewritten(mnemonic, &format!("{operand},{mode}")))
    }

    /// LDBA for LDWA, STWX for STBX, and so on.
    pub fn other_width(self) -> Option<String> {
        let stem = match self.operation() {
            _ if self.loads() => "LD",
            _ if self.compares() => "CP",
            operation if operation.stores() => "ST",
            _ => return None,
        };
        let width = match self.width() {
            Width::Word => "B",
            Width::Byte => "W",
        };
        Some(format!("{stem}{width}{:?}", self.register()?))
    }

    pub fn with_other_width(self) -> Option<Fix> {
        self.with_mnemonic(&self.other_width()?)
    }

    /// Gives the operand's `.EQUATE`, or the number itself, a new value.
    pub fn with_offset(self, offset: i32) -> Option<Fix> {
        match self.definition() {
            Some(equate) => Some(equate.rewritten(Dot::Equate.name(), &offset.to_string())),
            None => self.with_operand(&offset.to_string()),
        }
    }

    /// Replaces the operand's text, and nothing else.
    pub fn with_literal(self, title: impl Into<String>, text: &str) -> Option<Fix> {
        let &(_, span) = self.statement.operand.as_ref()?;
        Some(Fix::replace(title, span, text))
    }

    /// Writes the statement anew. A comment stays in its column.
    pub fn rewritten(self, mnemonic: &str, operand: &str) -> Fix {
        let title = format!("Write `{}`", plain(mnemonic, operand));
        let text = self.laid_out(mnemonic, operand);
        let Some(comment) = self.statement.comment else {
            return Fix::replace(title, self.span(), text);
        };

        let gap = self.between(self.span().end, comment.start);
        if gap.len() <= 1 || gap.contains('\t') {
            return Fix::replace(title, self.span(), text);
        }

        let span = self.span().to(Span::at(comment.start));
        let columns = self.source().slice(span).chars().count() - 1;
        Fix::replace(title, span, format!("{text:columns$} "))
    }
}

/// Changes that move what follows. They give nothing in a program that knows what follows by its
/// number.
impl Line<'_> {
    /// `fix`, which changes the number of bytes that this line takes.
    pub fn resized(self, fix: impl Into<Option<Fix>>) -> Option<Fix> {
        if !self.facts.can_move_from(self.extent().end()) {
            return None;
        }
        fix.into()
    }

    /// Puts a new instruction in its place. It loses its label to that, and moves down a line.
    pub fn insert_before(self, mnemonic: &str, operand: &str) -> Option<Fix> {
        self.insert_commented_before(mnemonic, operand, "")
    }

    pub fn insert_commented_before(
        self,
        mnemonic: &str,
        operand: &str,
        comment: &str,
    ) -> Option<Fix> {
        let mut text = self.laid_out(mnemonic, operand);
        if !comment.is_empty() && text.contains('\t') {
            text = format!("{text}\t{comment}");
        } else if !comment.is_empty() {
            text = format!("{text:0$} {comment}", STATEMENT_COLUMNS - 1);
        }

        let edit = Edit {
            span: Span::at(self.span().start),
            text: format!("{text}\n{}", self.indent()),
        };
        self.resized(insertion(mnemonic, operand, edit))
    }

    /// Puts a new line above it. It keeps its label.
    pub fn insert_above(self, mnemonic: &str, operand: &str) -> Option<Fix> {
        if !self.facts.can_move_from(self.address()) {
            return None;
        }

        let edit = Edit {
            span: Span::at(self.whole_line().start),
            text: format!("{}{}\n", self.indent(), self.laid_out(mnemonic, operand)),
        };
        Some(insertion(mnemonic, operand, edit))
    }

    pub fn insert_below(self, mnemonic: &str, operand: &str) -> Option<Fix> {
        let edit = Edit {
            span: Span::at(self.whole_line().end),
            text: format!("\n{}{}", self.indent(), self.laid_out(mnemonic, operand)),
        };
        self.resized(insertion(mnemonic, operand, edit))
    }
}

/// The layout of the line.
impl<'f> Line<'f> {
    fn whole_line(self) -> Span {
        self.source().span_of(self.source().line_at(self.span()))
    }

    fn between(self, start: u32, end: u32) -> &'f str {
        self.source().slice(Span { start, end })
    }

    fn indent(self) -> String {
        self.source().indent_to(self.span())
    }

    /// A mnemonic and its operand, as far apart as they are on this line.
    fn laid_out(self, mnemonic: &str, operand: &str) -> String {
        if operand.is_empty() {
            return mnemonic.into();
        }

        let own_gap = self.statement.operand.as_ref().map(|(_, span)| {
            let head = self.between(self.span().start, span.start);
            &head[head.trim_end().len()..]
        });
        match own_gap {
            Some(gap) if gap == " " || gap.contains('\t') => format!("{mnemonic}{gap}{operand}"),
            None if self.indent().contains('\t') => format!("{mnemonic}\t{operand}"),
            _ => format!("{mnemonic:0$} {operand}", MNEMONIC_COLUMNS - 1),
        }
    }
}

fn plain(mnemonic: &str, operand: &str) -> String {
    format!("{mnemonic} {operand}").trim_end().into()
}

fn insertion(mnemonic: &str, operand: &str, edit: Edit) -> Fix {
    Fix {
        title: format!("Insert `{}`", plain(mnemonic, operand)),
        edits: vec![edit],
    }
}
