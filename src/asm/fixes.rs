//! The edits that would mend a problem, where they are clear.

use super::problem::{Kind, Problem};
use super::{Dot, Head, Program, Statement};
use crate::diagnostic::{Fix, Span};
use crate::isa::Mode;
use crate::text::{LookAlike, nearest};

pub fn known_names(program: &Program) -> impl Iterator<Item = &str> {
    let strays = program
        .stray_labels
        .iter()
        .map(|&label| program.source.slice(label));
    program
        .symbols
        .keys()
        .map(String::as_str)
        .chain(strays)
        .chain(["charIn", "charOut"])
}

/// The name that an unknown one is most likely a slip for.
pub fn meant<'p>(program: &'p Program, problem: &Problem) -> Option<&'p str> {
    let text = program.source.slice(problem.span);
    let dot = |bare: &str| Dot::named(&format!(".{bare}")).map(Dot::name);
    match problem.kind {
        Kind::UnknownMnemonic if text.eq_ignore_ascii_case("return") => Some("RET"),
        Kind::UnknownMnemonic => dot(text).or_else(|| nearest(text, program.mnemonics.names())),
        Kind::UnknownDot => dot(nearest(&text[1..], Dot::ALL.map(|dot| &dot.name()[1..]))?),
        Kind::Undefined => nearest(text, known_names(program)),
        _ => None,
    }
}

/// Whether an unknown mnemonic has a whole statement after it.
pub fn lacks_colon(program: &Program, problem: &Problem) -> bool {
    let after = &program.source.text()[problem.span.end as usize..];
    let next_word = after
        .lines()
        .next()
        .and_then(|rest| rest.split_whitespace().next())
        .unwrap_or_default();
    next_word.starts_with(['.', ':']) || program.mnemonics.find(next_word).is_some()
}

pub fn write(span: Span, text: String) -> Fix {
    Fix::replace(
        if text.is_empty() {
            "Remove it".into()
        } else {
            format!("Write `{text}`")
        },
        span,
        text,
    )
}

pub fn of(program: &Program, problem: &Problem) -> Vec<Fix> {
    let (source, span) = (&program.source, problem.span);
    let (text, end) = (source.slice(span), Span::at(span.end));
    let line_end = source.span_of(source.line_at(span)).end;
    let add = |text: &str| Fix::replace(format!("Add `{text}`"), end, text);
    let fix = match problem.kind {
        Kind::UnknownMnemonic if lacks_colon(program, problem) => {
            let rest = source.slice(Span {
                start: span.end,
                end: line_end,
            });
            let gap = rest
                .trim_start()
                .strip_prefix(':')
                .map_or(0, |after| rest.len() - after.len());
            Some(write(
                Span {
                    end: span.end + gap as u32,
                    ..span
                },
                format!("{text}:"),
            ))
        }
        Kind::UnknownMnemonic | Kind::UnknownDot | Kind::Undefined => {
            meant(program, problem).map(|name| write(span, name.into()))
        }
        Kind::MissingMode(instruction) => {
            let operand = text.split_whitespace().next_back().unwrap_or_default();
            let likely = match program.definition(operand) {
                Some(equate)
                    if equate.is(Dot::Equate) && program.tags.types.contains_key(operand) =>
                {
                    &[Mode::Stack][..]
                }
                Some(equate) if equate.is(Dot::Equate) => &[Mode::Immediate, Mode::Stack],
                None if operand.starts_with("0x") => &[Mode::Immediate, Mode::Direct],
                None if !operand.starts_with("char") => &[Mode::Immediate, Mode::Stack],
                _ => &[Mode::Direct],
            };
            let legal = likely
                .iter()
                .filter(|&&mode| program.mnemonics.modes(instruction).contains(mode));
            return legal.map(|mode| add(&format!(",{mode}"))).collect();
        }
        Kind::IllegalMode(instruction) => {
            let likely = [Mode::Immediate, Mode::Direct, Mode::Stack].into_iter();
            let legal = likely.filter(|&mode| program.mnemonics.modes(instruction).contains(mode));
            return legal.map(|mode| write(span, format!(",{mode}"))).collect();
        }
        Kind::TrailingText(Head::Instruction(_)) => {
            Mode::from_letters(text.trim_start_matches('.')).map(|mode| {
                let start = source.text()[..span.start as usize].trim_end().len() as u32;
                write(Span { start, ..span }, format!(",{mode}"))
            })
        }
        Kind::TrailingText(Head::Dot(_)) if text.starts_with(',') => {
            Mode::from_letters(text[1..].trim()).map(|_| write(span, String::new()))
        }
        Kind::CommaBeforeOperand(_) => Some(Fix::replace("Remove the comma", span, " ")),
        Kind::UnclosedString => Some(add("\"")),
        Kind::BadEscape if text == "\\0" => Some(write(span, r"\x00".into())),
        Kind::WideCharacter => {
            LookAlike::find(text).map(|(_, it)| write(span, it.plain.replace('"', "\\\"")))
        }
        Kind::LabelAlone => program
            .statements_from(source.line_number(span) + 1)
            .first()
            .and_then(|next| {
                let is_bare = source
                    .slice(Span {
                        start: span.end + 1,
                        end: next.span.start,
                    })
                    .trim()
                    .is_empty();
                let joined = format!("{:9}", format!("{text}:"));
                is_bare.then(|| {
                    Fix::replace(
                        "Join it to the next line",
                        Span {
                            end: next.span.start,
                            ..span
                        },
                        joined,
                    )
                })
            }),
        Kind::NoEnd => {
            let start = if source.text().is_empty() || source.text().ends_with('\n') {
                ""
            } else {
                "\n"
            };
            let end = Span::at(source.text().len() as u32);
            Some(Fix::replace(
                "Add `.END`",
                end,
                format!("{start}         .END\n"),
            ))
        }
        _ => None,
    };
    fix.into_iter().collect()
}

/// Edits to a statement that was understood.
impl Program {
    /// Writes `statement` anew, and leaves its comment in its column.
    pub fn rewrite(&self, statement: &Statement, mnemonic: &str, operand: &str) -> Fix {
        let text = format!("{mnemonic:7} {operand}");
        let (span, text) = match statement.comment {
            Some(comment) => {
                let width = (comment.start - statement.span.start) as usize - 1;
                (
                    Span {
                        end: comment.start,
                        ..statement.span
                    },
                    format!("{text:width$} "),
                )
            }
            None => (statement.span, text.trim_end().into()),
        };
        Fix::replace(
            format!("Write `{}`", format!("{mnemonic} {operand}").trim_end()),
            span,
            text,
        )
    }

    /// Puts a new instruction in the place of `statement`, which loses its label to it and moves down a line.
    pub fn insert_before(&self, statement: &Statement, mnemonic: &str, operand: &str) -> Fix {
        let indent = self.source.column(statement.span) as usize - 1;
        let text = format!(
            "{}\n{:indent$}",
            format!("{mnemonic:7} {operand}").trim_end(),
            ""
        );
        let title = format!("Insert `{}`", format!("{mnemonic} {operand}").trim_end());
        Fix::replace(title, Span::at(statement.span.start), text)
    }

    pub fn insert_after(&self, statement: &Statement, mnemonic: &str) -> Fix {
        let indent = self.source.column(statement.span) as usize - 1;
        let end = Span::at(self.source.span_of(self.source.line(statement.line)).end);
        Fix::replace(
            format!("Insert `{mnemonic}`"),
            end,
            format!("\n{:indent$}{mnemonic}", ""),
        )
    }
}
