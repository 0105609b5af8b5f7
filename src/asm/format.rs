//! The canonical columns.

use std::sync::Arc;

use super::parse::{Parsed, parse};
use super::{Dot, Head, Literal, Options, Program, Statement, advice};
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::isa::Mnemonics;
use crate::text::ends_lines_with_cr;

// The widths of the columns are those of the official listing.
const LABEL_WIDTH: usize = 9;
const MNEMONIC_WIDTH: usize = 8;
const OPERAND_WIDTH: usize = 12;
const OPERAND_WIDTH_OF_END: usize = 14;

/// `text` in canonical columns without trailing spaces. Line ends, and all that follows `.END`,
/// stay as they are.
pub fn format(name: &str, text: &str, options: &Options) -> Result<String, Report> {
    let source = Source::new(name, text);
    let mut problems = Vec::new();
    let parsed = parse(&source, &options.mnemonics, &mut problems);
    problems.retain(|problem| problem.is_error());
    if !problems.is_empty() {
        let program = Program::new(&source, parsed, options);
        return Err(advice::report(&program, &problems));
    }

    let line_end = if ends_lines_with_cr(text) { '\r' } else { '\n' };
    if line_end == '\n' {
        refuse_mixed_line_ends(&source, &parsed)?;
    }

    let mut statements = parsed.statements.iter().peekable();
    let mut formatted = String::with_capacity(text.len());
    for (number, line) in (1..).zip(text.split_inclusive(line_end)) {
        if parsed.is_past_end(number) {
            formatted.push_str(line);
            continue;
        }

        match statements.next_if(|statement| statement.line == number) {
            Some(statement) => {
                let columns = columns(&source, &options.mnemonics, statement, ColumnStyle::Source);
                formatted.push_str(columns.trim_end());
            }
            None => formatted.push_str(source.line(number).trim()),
        }

        let content = line.trim_end_matches(['\r', '\n']);
        formatted.push_str(&line[content.len()..]);
    }
    Ok(formatted)
}

/// Formatting would join for good what was meant as several lines.
fn refuse_mixed_line_ends(source: &Arc<Source>, parsed: &Parsed) -> Result<(), Report> {
    let Some(line) = parsed.line_with_stray_cr(source) else {
        return Ok(());
    };

    let message = "this line has a CR inside it, so the file seems to mix kinds of line end";
    let error = Diagnostic::error(message)
        .at(source, line, "")
        .help("save it with one kind");
    Err(error.into())
}

impl Program {
    /// The line of `statement` in the canonical columns.
    pub fn canonical(&self, statement: &Statement) -> String {
        let columns = columns(
            &self.source,
            &self.mnemonics,
            statement,
            ColumnStyle::Source,
        );
        columns.trim_end().into()
    }
}

/// The two differ only for a renamed trap of eight letters, which fills its column.
#[derive(Clone, Copy)]
pub(super) enum ColumnStyle {
    /// A space follows the mnemonic, so that the line assembles.
    Source,
    /// The operand may touch the mnemonic, as in the official listing.
    Listing,
}

/// The label, mnemonic, operand and comment, each but the last padded to its width.
pub(super) fn columns(
    source: &Source,
    mnemonics: &Mnemonics,
    statement: &Statement,
    layout: ColumnStyle,
) -> String {
    let label = match statement.label {
        Some(label) => format!("{}:", source.slice(label)),
        None => String::new(),
    };
    let name = statement.head.name(mnemonics);
    let mnemonic = match layout {
        ColumnStyle::Source => format!("{name} "),
        ColumnStyle::Listing => name.to_owned(),
    };
    let operand_width = if statement.is(Dot::End) {
        OPERAND_WIDTH_OF_END
    } else {
        OPERAND_WIDTH
    };
    let comment = statement.comment.map_or("", |span| source.slice(span));

    let columns = [
        pad(&label, LABEL_WIDTH),
        pad(&mnemonic, MNEMONIC_WIDTH),
        pad(&operand(source, statement), operand_width),
        comment.into(),
    ];
    columns.concat()
}

/// Widths count UTF-16 units, as in the official tools.
pub(super) fn pad(text: &str, width: usize) -> String {
    let missing = width.saturating_sub(text.encode_utf16().count());
    format!("{text}{}", " ".repeat(missing))
}

/// The operand and its mode. Numbers are written anew, and all else is as the source has it.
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
