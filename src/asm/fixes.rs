//! The edits that would mend a problem, where they are clear.

use super::problem::{Problem, ProblemKind};
use super::{Dot, Head, Program};
use crate::diagnostic::{Fix, Source, Span};
use crate::isa::{Instruction, Mode};
use crate::text::{LookAlike, nearest};

/// The columns that the formatter gives a label.
const LABEL_COLUMNS: usize = 9;

/// The most likely first.
pub fn of(program: &Program, problem: &Problem) -> Vec<Fix> {
    let (source, span) = (&*program.source, problem.span);
    match problem.kind {
        ProblemKind::MissingMode(instruction) => {
            let operand = source.slice(span).split_whitespace().next_back();
            likely_modes(program, instruction, operand.unwrap_or_default())
                .map(|mode| add(span, &format!(",{mode}")))
                .collect()
        }
        ProblemKind::IllegalMode(instruction) => {
            let operand = source.before(span).split_whitespace().next_back();
            likely_modes(program, instruction, operand.unwrap_or_default())
                .map(|mode| write(span, format!(",{mode}")))
                .collect()
        }
        _ => only_fix(program, problem).into_iter().collect(),
    }
}

fn only_fix(program: &Program, problem: &Problem) -> Option<Fix> {
    let (source, span) = (&*program.source, problem.span);
    let text = source.slice(span);
    match problem.kind {
        ProblemKind::UnknownMnemonic if lacks_colon(program, problem) => {
            Some(add_colon(source, span))
        }
        ProblemKind::UnknownMnemonic | ProblemKind::UnknownDot | ProblemKind::Undefined => {
            Some(write(span, meant(program, problem)?.into()))
        }
        ProblemKind::TrailingText(Head::Instruction(_)) => add_comma(source, span),
        ProblemKind::TrailingText(Head::Dot(_)) => {
            Mode::from_letters(text.strip_prefix(',')?.trim())?;
            Some(write(span, String::new()))
        }
        ProblemKind::CommaBeforeOperand(_) => Some(Fix::replace("Remove the comma", span, " ")),
        ProblemKind::UnclosedString => Some(add(span, "\"")),
        ProblemKind::BadEscape if text == r"\0" => Some(write(span, r"\x00".into())),
        ProblemKind::WideCharacter => {
            let (_, look_alike) = LookAlike::find(text)?;
            Some(write(span, look_alike.plain.replace('"', "\\\"")))
        }
        ProblemKind::LabelAlone => join_to_next_line(program, span),
        ProblemKind::NoEnd => Some(add_end(program)),
        _ => None,
    }
}

pub fn write(span: Span, text: String) -> Fix {
    let title = if text.is_empty() {
        "Remove it".into()
    } else {
        format!("Write `{text}`")
    };
    Fix::replace(title, span, text)
}

fn add(after: Span, text: &str) -> Fix {
    Fix::replace(format!("Add `{text}`"), Span::at(after.end), text)
}

fn after_on_line(source: &Source, span: Span) -> &str {
    let line = source.span_of(source.line_at(span));
    source.slice(Span::at(span.end).to(line))
}

/// The symbols that a name may be a slip for.
pub fn known_names(program: &Program) -> impl Iterator<Item = &str> {
    let strays = program.stray_labels.iter();
    let defined = program.symbols.keys().map(String::as_str);
    defined
        .chain(strays.map(|&label| program.source.slice(label)))
        .chain(["charIn", "charOut"])
}

/// The name that an unknown one is most likely a slip for.
pub fn meant<'p>(program: &'p Program, problem: &Problem) -> Option<&'p str> {
    let text = program.source.slice(problem.span);
    let with_dot = |bare: &str| Dot::named(&format!(".{bare}")).map(Dot::name);

    match problem.kind {
        ProblemKind::UnknownMnemonic if text.eq_ignore_ascii_case("return") => Some("RET"),
        ProblemKind::UnknownMnemonic => {
            with_dot(text).or_else(|| nearest(text, program.mnemonics.names()))
        }
        // The dot is left out, so that it does not count as a letter that agrees.
        ProblemKind::UnknownDot => {
            with_dot(nearest(&text[1..], Dot::ALL.map(|dot| &dot.name()[1..]))?)
        }
        ProblemKind::Undefined => nearest(text, known_names(program)),
        _ => None,
    }
}

/// Whether an unknown mnemonic has a whole statement after it, and so is a label.
pub fn lacks_colon(program: &Program, problem: &Problem) -> bool {
    let rest = after_on_line(&program.source, problem.span);
    let next_word = rest.split_whitespace().next().unwrap_or_default();
    next_word.starts_with(['.', ':']) || program.mnemonics.find(next_word).is_some()
}

/// Mends `main STOP`, and `main : STOP`.
fn add_colon(source: &Source, label: Span) -> Fix {
    let rest = after_on_line(source, label);
    let span = match rest.trim_start().strip_prefix(':') {
        Some(after_colon) => label.to(Span::at(source.span_of(after_colon).start)),
        None => label,
    };
    write(span, format!("{}:", source.slice(label)))
}

/// Mends `LDWA 1 i`, and `LDWA 1.i`.
fn add_comma(source: &Source, letters: Span) -> Option<Fix> {
    let mode = Mode::from_letters(source.slice(letters).trim_start_matches('.'))?;
    let operand = source.span_of(source.before(letters).trim_end());
    Some(write(Span::at(operand.end).to(letters), format!(",{mode}")))
}

/// The modes that suit an operand and that the instruction allows, the most likely first.
fn likely_modes(
    program: &Program,
    instruction: &Instruction,
    operand: &str,
) -> impl Iterator<Item = Mode> + use<> {
    let jumps = instruction.operation.jumps();
    let is_port = ["charIn", "charOut"].contains(&operand);
    let likely: &[Mode] = match program.definition(operand) {
        Some(line) if jumps && line.is_instruction() => &[Mode::Immediate],
        Some(line) if jumps && line.is(Dot::Addrss) => &[Mode::Indexed],
        Some(line) if !line.is(Dot::Equate) => &[Mode::Direct],
        Some(_) if program.tags.types.contains_key(operand) => &[Mode::Stack],
        None if is_port => &[Mode::Direct],
        None if operand.starts_with("0x") => &[Mode::Immediate, Mode::Direct],
        None if operand.starts_with(['\'', '"']) => &[Mode::Immediate],
        _ => &[Mode::Immediate, Mode::Stack],
    };

    let allowed = program.mnemonics.modes(instruction);
    likely
        .iter()
        .copied()
        .filter(move |&it| allowed.contains(it))
}

/// Gives nothing if a comment or another label lies between the label and the next statement.
fn join_to_next_line(program: &Program, label: Span) -> Option<Fix> {
    let source = &program.source;
    let next = program
        .statements_from(source.line_number(label) + 1)
        .first()?;
    let whole = label.to(Span::at(next.span.start));
    let name = source.slice(label);
    if source.slice(whole)[name.len()..].trim() != ":" {
        return None;
    }

    let joined = if source.indent_to(next.span).contains('\t') {
        format!("{name}:\t")
    } else {
        format!("{:1$} ", format!("{name}:"), LABEL_COLUMNS - 1)
    };
    Some(Fix::replace("Join it to the next line", whole, joined))
}

fn add_end(program: &Program) -> Fix {
    let source = &program.source;
    let text = source.text();
    let line_end = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let last_indent = program
        .statements
        .last()
        .map(|it| source.indent_to(it.span));
    let tabs = last_indent.filter(|indent| indent.contains('\t'));
    let indent = tabs.unwrap_or_else(|| " ".repeat(LABEL_COLUMNS));

    let end = Span::at(text.len() as u32);
    Fix::replace("Add `.END`", end, format!("{line_end}{indent}.END\n"))
}
