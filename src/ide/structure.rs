//! A file as a whole: its colours, its outline, its folds, its margins and its canonical form.

use super::Document;
use crate::asm::{Class, Dot, pieces};
use crate::diagnostic::{Edit, Span};
use crate::flow::MAIN;
use crate::isa::Address;

/// How many of the ways into an instruction are searched for a call.
const MOST_SOURCES: usize = 64;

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
        if statement.is(Dot::Equate) {
            return SymbolKind::Constant;
        }
        if !statement.is_instruction() {
            return SymbolKind::Variable;
        }

        let index = self.program().index_on(statement.line).unwrap_or_default();
        let graph = &self.flow.graph;
        let mut sources = graph.sources(index).take(MOST_SOURCES);
        let is_called =
            sources.any(|from| graph.nodes[from].is_call && graph.jumps(from).contains(&index));
        let main = self.flow.routines.all.get(MAIN);
        let is_main = name == "main" || main.is_some_and(|main| main.entry == index);

        if is_called || is_main {
            SymbolKind::Routine
        } else {
            SymbolKind::Label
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
        let occurrences = self.program().occurrences();
        let labels = occurrences.filter(|it| it.class == Class::Label);
        labels.map(|label| self.outline_entry(label.span)).collect()
    }

    fn outline_entry(&self, name: Span) -> OutlineEntry {
        let (program, source) = (self.program(), self.source());
        let kind = self.kind_of(source.slice(name));
        let first = source.line_number(name);
        let last = match kind {
            SymbolKind::Routine => self.last_line_of_routine(first),
            _ => first,
        };

        let detail = match program.statement_on(first) {
            Some(statement) if !statement.is_instruction() => program.text_of(statement),
            _ => String::new(),
        };
        OutlineEntry {
            name,
            kind,
            detail,
            lines: (first, last),
        }
    }

    fn last_line_of_routine(&self, first: u32) -> u32 {
        let program = self.program();
        let is_routine = |name: &str| self.kind_of(name) == SymbolKind::Routine;

        let mut last = first;
        for statement in program.statements_from(first + 1) {
            // A jump table belongs to its routine.
            let is_code = statement.is_instruction() || statement.is(Dot::Addrss);
            if !is_code || program.label_of(statement).is_some_and(is_routine) {
                break;
            }
            last = statement.line;
        }
        last
    }

    /// The first and last line of each routine and of each block of comments, and whether it is the latter.
    pub fn folds(&self) -> Vec<(u32, u32, bool)> {
        let mut folds = Vec::new();
        for entry in self.outline() {
            let (first, last) = entry.lines;
            folds.push((first, last, false));
        }

        let source = self.source();
        let is_comment = |line: &u32| source.line(*line).trim_start().starts_with(';');
        let comments: Vec<u32> = (1..=source.line_count()).filter(is_comment).collect();
        for block in comments.chunk_by(|one, next| one + 1 == *next) {
            folds.push((block[0], block[block.len() - 1], true));
        }

        folds.retain(|(first, last, _)| last > first);
        folds.sort_unstable();
        folds
    }

    /// Past a line with an error, addresses are not known, so the margins stop there.
    pub fn margins(&self) -> Vec<Margin> {
        let program = self.program();
        let (bad_line, has_errors) = (self.first_bad_line(), self.has_errors());

        let mut margins = Vec::new();
        for (index, statement) in program.statements.iter().enumerate() {
            if bad_line.is_some_and(|bad| statement.line >= bad) {
                break;
            }
            if statement.extent.len == 0 {
                continue;
            }

            let is_code_in_doubt = has_errors && statement.symbol().is_some();
            let code = if is_code_in_doubt {
                String::new()
            } else {
                program.code_of(statement)
            };
            margins.push(Margin {
                line: statement.line,
                address: statement.address(),
                code,
                depth: self.flow.depths.at(index),
            });
        }
        margins
    }

    /// An edit for each line that is not in the canonical columns. A line with an error is left as it is.
    pub fn format(&self) -> Vec<Edit> {
        let (program, source) = (self.program(), self.source());

        let mut edits = Vec::new();
        for number in 1..=program.last_line() {
            let line = source.line(number);
            let trimmed = line.trim();
            let text = match program.statement_on(number) {
                Some(statement) => program.canonical(statement),
                None if trimmed.is_empty() || trimmed.starts_with(';') => trimmed.into(),
                None => continue,
            };

            if text != line {
                let span = source.span_of(line);
                edits.push(Edit { span, text });
            }
        }
        edits
    }
}
