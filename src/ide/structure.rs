//! A file as a whole: its colours, its outline, its folds, its margins and its canonical form.

use super::Document;
use crate::asm::{self, Class, Dot, pieces};
use crate::diagnostic::{Edit, Span};
use crate::flow::MAIN;
use crate::isa::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Routine,
    Label,
    Variable,
    Constant,
}

pub struct OutlineEntry {
    pub name: Span,
    pub kind: SymbolKind,
    pub detail: String,
    /// A routine lasts until the next one, or until data.
    pub lines: (u32, u32),
}

/// What a listing has beside a line.
pub struct Margin {
    pub line: u32,
    pub address: Address,
    pub code: String,
    /// The bytes that its routine has on the stack before it.
    pub depth: Option<i32>,
}

impl Document {
    pub fn kind_of(&self, name: &str) -> SymbolKind {
        let Some(statement) = self.program().definition(name) else {
            return SymbolKind::Variable;
        };
        let index = self.program().index_on(statement.line).unwrap_or_default();
        let is_called = self.flow.graph.sources(index).take(64).any(|from| {
            self.flow.graph.nodes[from].is_call && self.flow.graph.jumps(from).contains(&index)
        });
        match statement.is_instruction() {
            true if is_called
                || name == "main"
                || self
                    .flow
                    .routines
                    .all
                    .get(MAIN)
                    .is_some_and(|main| main.entry == index) =>
            {
                SymbolKind::Routine
            }
            true => SymbolKind::Label,
            false if statement.is(Dot::Equate) => SymbolKind::Constant,
            false => SymbolKind::Variable,
        }
    }

    /// Each piece of the file in order, with its line. What follows `.END` is not read, and so is like a comment.
    pub fn pieces(&self) -> impl Iterator<Item = (u32, Class, &str)> {
        (1..=self.source().line_count()).flat_map(move |number| {
            let line = self.source().line(number);
            let found = if number <= self.program().last_line() {
                pieces(line, &self.program().mnemonics)
            } else {
                vec![(Class::Comment, line)]
            };
            found
                .into_iter()
                .filter(|(_, text)| !text.is_empty())
                .map(move |(class, text)| (number, class, text))
        })
    }

    pub fn outline(&self) -> Vec<OutlineEntry> {
        let (program, source) = (self.program(), self.source());
        let entry = |name: Span| {
            let (line, kind) = (source.line_number(name), self.kind_of(source.slice(name)));
            let body = program.statements_from(line + 1).iter().take_while(|it| {
                kind == SymbolKind::Routine
                    && !it.is(Dot::Equate)
                    && (it.is_instruction() || it.is(Dot::Addrss))
                    && program
                        .label_of(it)
                        .is_none_or(|name| self.kind_of(name) != SymbolKind::Routine)
            });
            let detail = program
                .statement_on(line)
                .filter(|it| !it.is_instruction())
                .map(|it| program.text_of(it))
                .unwrap_or_default();
            OutlineEntry {
                name,
                kind,
                detail,
                lines: (line, body.last().map_or(line, |last| last.line)),
            }
        };
        program
            .occurrences()
            .filter(|it| it.class == Class::Label)
            .map(|it| entry(it.span))
            .collect()
    }

    /// The first and last line of each routine and of each block of comments, and whether it is the latter.
    pub fn folds(&self) -> Vec<(u32, u32, bool)> {
        let comments: Vec<u32> = (1..=self.source().line_count())
            .filter(|&line| self.source().line(line).trim_start().starts_with(';'))
            .collect();
        let blocks = comments
            .chunk_by(|one, next| one + 1 == *next)
            .map(|run| (run[0], run[run.len() - 1], true));
        let mut folds: Vec<_> = self
            .outline()
            .into_iter()
            .map(|it| (it.lines.0, it.lines.1, false))
            .chain(blocks)
            .filter(|fold| fold.1 > fold.0)
            .collect();
        folds.sort_unstable();
        folds
    }

    /// Past a line with an error, addresses are not known, so the margins stop there.
    pub fn margins(&self) -> Vec<Margin> {
        let program = self.program();
        let (bad_line, has_errors) = (self.first_bad_line(), self.has_errors());
        let statements = program
            .statements
            .iter()
            .enumerate()
            .take_while(|(_, it)| bad_line.is_none_or(|bad| it.line < bad));
        let margin = |(index, it): (usize, &asm::Statement)| Margin {
            line: it.line,
            address: it.address(),
            code: if has_errors && it.symbol().is_some() {
                String::new()
            } else {
                program.code_of(it)
            },
            depth: self.flow.depths.at(index),
        };
        statements
            .filter(|(_, it)| it.extent.len > 0)
            .map(margin)
            .collect()
    }

    /// An edit for each line that is not in the canonical columns. A line with an error is left as it is.
    pub fn format(&self) -> Vec<Edit> {
        let (program, source) = (self.program(), self.source());
        let edit = |number: u32| {
            let line = source.line(number);
            let text = match program.statement_on(number) {
                Some(statement) => program.canonical(statement),
                None => Some(line.trim())
                    .filter(|text| text.is_empty() || text.starts_with(';'))?
                    .into(),
            };
            (text != line).then(|| Edit {
                span: source.span_of(line),
                text,
            })
        };
        (1..=program.last_line()).filter_map(edit).collect()
    }
}
