//! The canonical columns.

use std::sync::Arc;

use super::{Dot, Head, Options, Program, Statement, Value, advice, parse};
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::isa::Mnemonics;

/// `text` in canonical columns without trailing spaces. Line ends, and all that follows `.END`, stay as they are.
pub fn format(name: &str, text: &str, options: &Options) -> Result<String, Report> {
    let source: Arc<Source> = Source::new(name, text);
    let mut problems = Vec::new();
    let parsed = parse::parse(&source, &options.mnemonics, &mut problems);
    problems.retain(|problem| problem.is_error());
    if !problems.is_empty() {
        return Err(advice::report(&Program::new(&source, parsed, options), &problems));
    }
    // Formatting would join for good what was meant as several lines.
    let has_inner_cr =
        |line: &str| line.trim_end_matches('\r').split_once(';').is_some_and(|(_, comment)| comment.contains('\r'));
    let mut code_lines = text.lines().take(parsed.end.map_or(usize::MAX, |end| end as usize));
    if let Some(index) = code_lines.position(has_inner_cr).filter(|_| text.contains('\n')) {
        let error = Diagnostic::error("this line has a CR inside it, so the file seems to mix kinds of line end");
        return Err(error
            .at(&source, source.span_of(source.line(index as u32 + 1)), "")
            .help("save it with one kind")
            .into());
    }
    let mut statements = parsed.statements.iter().peekable();
    let mut formatted = String::with_capacity(text.len());
    for (number, line) in (1..).zip(text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })) {
        if parsed.end.is_some_and(|end| number > end) {
            formatted.push_str(line);
            continue;
        }
        match statements.next_if(|statement| statement.line == number) {
            Some(statement) => formatted.push_str(columns(&source, &options.mnemonics, statement, true).trim_end()),
            None => formatted.push_str(source.line(number).trim()),
        }
        formatted.push_str(&line[line.trim_end_matches(['\r', '\n']).len()..]);
    }
    Ok(formatted)
}

/// The four padded fields. Only with `separated` is a mnemonic of eight letters kept apart from its operand.
pub(super) fn columns(source: &Source, mnemonics: &Mnemonics, statement: &Statement, separated: bool) -> String {
    let label = statement.label.map(|label| format!("{}:", source.slice(label))).unwrap_or_default();
    let mnemonic = format!("{}{}", statement.head.name(mnemonics), if separated { " " } else { "" });
    let operand_width = if statement.is(Dot::End) { 14 } else { 12 };
    let comment = statement.comment.map_or("", |span| source.slice(span));
    [pad(&label, 9), pad(&mnemonic, 8), pad(&operand(source, statement), operand_width), comment.into()].concat()
}

/// Widths count UTF-16 units, as in the official tools.
pub(super) fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.encode_utf16().count())))
}

pub(super) fn operand(source: &Source, statement: &Statement) -> String {
    let Some((value, span)) = &statement.operand else { return String::new() };
    let text = match value {
        Value::Decimal(number) if statement.is(Dot::Byte) => (*number as u8).to_string(),
        Value::Decimal(number) => number.to_string(),
        Value::Hex(number) if statement.is(Dot::Byte) => format!("0x{number:02X}"),
        Value::Hex(number) => format!("0x{number:04X}"),
        Value::Symbol | Value::Character(_) | Value::String(_) => source.slice(*span).into(),
    };
    match statement.head {
        Head::Instruction(instruction) => Mnemonics::with_mode(instruction, &text, statement.mode),
        Head::Dot(_) => text,
    }
}
