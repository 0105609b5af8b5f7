//! The canonical columns.

use std::sync::Arc;

use super::{Dot, Head, Literal, Options, Program, Statement, advice, parse};
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::isa::Mnemonics;
use crate::text::ends_lines_with_cr;

/// `text` in canonical columns without trailing spaces. Line ends, and all that follows `.END`, stay as they are.
pub fn format(name: &str, text: &str, options: &Options) -> Result<String, Report> {
    let source: Arc<Source> = Source::new(name, text);
    let mut problems = Vec::new();
    let parsed = parse::parse(&source, &options.mnemonics, &mut problems);
    problems.retain(|problem| problem.is_error());
    if !problems.is_empty() {
        return Err(advice::report(
            &Program::new(&source, parsed, options),
            &problems,
        ));
    }
    // Formatting would join for good what was meant as several lines.
    let is_by_cr = ends_lines_with_cr(text);
    if let Some(line) = source
        .stray_cr
        .filter(|&line| !is_by_cr && parsed.end.is_none_or(|end| line <= end))
    {
        let error = Diagnostic::error(
            "this line has a CR inside it, so the file seems to mix kinds of line end",
        );
        return Err(error
            .at(&source, source.span_of(source.line(line)), "")
            .help("save it with one kind")
            .into());
    }
    let mut statements = parsed.statements.iter().peekable();
    let mut formatted = String::with_capacity(text.len());
    for (number, line) in (1..).zip(text.split_inclusive(if is_by_cr { '\r' } else { '\n' })) {
        if parsed.end.is_some_and(|end| number > end) {
            formatted.push_str(line);
            continue;
        }
        match statements.next_if(|statement| statement.line == number) {
            Some(statement) => {
                formatted.push_str(columns(&source, &options.mnemonics, statement, true).trim_end())
            }
            None => formatted.push_str(source.line(number).trim()),
        }
        formatted.push_str(&line[line.trim_end_matches(['\r', '\n']).len()..]);
    }
    Ok(formatted)
}

impl Program {
    /// The line of `statement` in the canonical columns.
    pub fn canonical(&self, statement: &Statement) -> String {
        columns(&self.source, &self.mnemonics, statement, true)
            .trim_end()
            .into()
    }
}

/// The four padded fields. Only with `separated` is a mnemonic of eight letters kept apart from its operand.
pub(super) fn columns(
    source: &Source,
    mnemonics: &Mnemonics,
    statement: &Statement,
    separated: bool,
) -> String {
    let label = statement
        .label
        .map(|label| format!("{}:", source.slice(label)))
        .unwrap_or_default();
    let mnemonic = format!(
        "{}{}",
        statement.head.name(mnemonics),
        if separated { " " } else { "" }
    );
    let operand_width = if statement.is(Dot::End) { 14 } else { 12 };
    let comment = statement.comment.map_or("", |span| source.slice(span));
    [
        pad(&label, 9),
        pad(&mnemonic, 8),
        pad(&operand(source, statement), operand_width),
        comment.into(),
    ]
    .concat()
}

/// Widths count UTF-16 units, as in the official tools.
pub(super) fn pad(text: &str, width: usize) -> String {
    format!(
        "{text}{}",
        " ".repeat(width.saturating_sub(text.encode_utf16().count()))
    )
}

pub(super) fn operand(source: &Source, statement: &Statement) -> String {
    let Some((value, span)) = &statement.operand else {
        return String::new();
    };
    let text = match value {
        Literal::Decimal(number) if statement.is(Dot::Byte) => (*number as u8).to_string(),
        Literal::Decimal(number) => number.to_string(),
        Literal::Hex(number) if statement.is(Dot::Byte) => format!("0x{number:02X}"),
        Literal::Hex(number) => format!("0x{number:04X}"),
        Literal::Symbol | Literal::Character(_) | Literal::String(_) => source.slice(*span).into(),
    };
    match statement.head {
        Head::Instruction(instruction) => Mnemonics::with_mode(instruction, &text, statement.mode),
        Head::Dot(_) => text,
    }
}
