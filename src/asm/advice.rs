//! Turns problems into diagnostics that say how to mend them.

use super::fixes::{self, known_names, meant};
use super::problem::{Kind, Problem};
use super::{Dot, Head, Program, near_miss};
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::isa::{Instruction, Mode, ModeSet};
use crate::text::excerpt;

pub fn report(program: &Program, problems: &[Problem]) -> Report {
    if let Some(diagnostic) = near_miss::in_file(&program.source, problems) {
        return diagnostic.into();
    }
    let mut report = Report::of(problems, |problem| {
        near_miss::in_line(program, problem).unwrap_or_else(|| explain(program, problem))
    });
    if let (Some(line), Some(first)) = (
        program.source.stray_cr,
        report
            .shown
            .first_mut()
            .filter(|first| first.severity == Severity::Error),
    ) {
        first.notes.push(format!(
            "line {line} has a carriage return (CR) with no line feed: the file mixes kinds of line end"
        ));
    }
    report
}

fn explain(program: &Program, problem: &Problem) -> Diagnostic {
    let source = &program.source;
    let (severity, code) = problem.identity();
    let mut plain =
        Diagnostic::new(severity, problem.message(source, &program.mnemonics)).coded(code);
    plain.fixes = fixes::of(program, problem);
    let diagnostic = match problem.kind {
        Kind::NoEnd => {
            let last = source
                .text()
                .trim_end()
                .lines()
                .next_back()
                .filter(|_| source.line_count() > 1);
            let start = plain.at(source, problem.span, "in the program that starts here");
            last.into_iter().fold(start, |all, line| {
                all.at(source, source.span_of(line.trim()), "its last line")
            })
        }
        Kind::TooLarge { at } | Kind::BurnInProgram { at } => plain
            .at(source, problem.span, "in the program that starts here")
            .at(source, at, "because of this line"),
        Kind::Redefined { first } => {
            plain
                .at(source, problem.span, "")
                .at(source, first, "first defined here")
        }
        _ => plain.at(source, problem.span, ""),
    };
    help(program, problem)
        .into_iter()
        .chain(trap_help(program, problem))
        .fold(diagnostic, Diagnostic::help)
}

/// Under a system of the user's own, an unknown mnemonic or mode is likely to be a trap's.
fn trap_help(program: &Program, problem: &Problem) -> Option<String> {
    let text = excerpt(program.source.slice(problem.span));
    match problem.kind {
        Kind::UnknownMnemonic if program.has_own_system => Some(format!(
            "if it is a trap of your system, name it: `--trap NOP0={text}`, or with modes `--trap NOP={text}:i,d,s`"
        )),
        Kind::IllegalMode(trap) if program.mnemonics.is_renamed(trap) => Some(format!(
            "a renamed trap keeps its old modes unless `--trap OLD=NEW:MODES` lists them, \
                as in `--trap {}={}:{}{text}`",
            trap.mnemonic,
            program.mnemonics.name(trap),
            program.mnemonics.modes(trap).to_string().replace(' ', "")
        )),
        _ => None,
    }
}

fn help(program: &Program, problem: &Problem) -> Option<String> {
    let Program {
        source, mnemonics, ..
    } = program;
    let text = source.slice(problem.span);
    let suggest = |name: &str| format!("did you mean `{name}`?");
    let modes = |instruction: &Instruction| {
        format!(
            "{} allows {}",
            mnemonics.name(instruction),
            mnemonics.modes(instruction)
        )
    };
    Some(match problem.kind {
        Kind::StrayCharacter if text == ":" => "a label's colon follows its name directly".into(),
        Kind::StrayCharacter | Kind::DotWithoutName | Kind::StructWithoutLabel => return None,
        Kind::SignWithoutDigits => "a sign goes directly before decimal digits, as in `-1`".into(),
        Kind::HexWithoutDigits => "write hex as in `0x00FF`".into(),
        Kind::CommaWithoutMode | Kind::UnknownMode => {
            let first_word = |word: &str| mnemonics.find(word.rsplit(':').next()?);
            let instruction = source.line_at(problem.span).split_whitespace().find_map(first_word);
            instruction.map_or_else(|| format!("the modes are {}", ModeSet::ALL), modes)
        }
        Kind::UnclosedCharacter | Kind::EmptyCharacter => {
            r"write one character, as in `'a'`; a quote is `'\''` and a backslash is `'\\'`".into()
        }
        Kind::LongCharacter => "text goes in double quotes".into(),
        Kind::UnclosedString => "a string ends on its own line; go on with another .ASCII on the next".into(),
        Kind::BadEscape if text == "\\0" => r"write a zero byte as `\x00`".into(),
        Kind::BadEscape => r#"the escapes are \b \t \n \v \f \r \" \' \\ and \x with two hex digits"#.into(),
        Kind::UnknownMnemonic if fixes::lacks_colon(program, problem) => {
            format!("a label has a colon directly after it: `{}:`", excerpt(text))
        }
        Kind::UnknownMnemonic => suggest(meant(program, problem)?),
        Kind::UnknownDot => meant(program, problem)
            .map_or_else(|| format!("the dot commands are {}", Dot::ALL.map(Dot::name).join(", ")), suggest),
        Kind::CommaBeforeOperand(_) => "remove it: a comma goes only before the mode".into(),
        Kind::MixedLineEnds => "save it with one kind: the official tools end a line only at a line feed".into(),
        Kind::NotAStatement if text.ends_with(':') => "a line may have only one label".into(),
        Kind::NotAStatement => "a line is `label: MNEMONIC operand,mode ;comment`".into(),
        Kind::LabelAlone => "the official assembler needs both on one line: move the next statement up here".into(),
        Kind::TrailingText(_) if text.starts_with(['+', '-', '*', '/']) => {
            "an operand is one symbol or one constant: there are no expressions".into()
        }
        Kind::TrailingText(Head::Dot(_)) if text.starts_with(',') => "a dot command takes one value and no mode".into(),
        Kind::TrailingText(Head::Instruction(_)) if Mode::from_letters(text.trim_start_matches('.')).is_some() => {
            format!("a comma goes before the mode: `,{}`", text.trim_start_matches('.'))
        }
        Kind::TrailingText(_)
            if text.starts_with(['b', 'B']) && source.text()[..problem.span.start as usize].ends_with('0') =>
        {
            "there are no binary constants: use hex or decimal".into()
        }
        Kind::TrailingText(_) | Kind::UnwantedOperand(_) => "remove it, or start a comment with `;`".into(),
        Kind::WrongOperand(Head::Dot(Dot::Word)) if known_names(program).any(|name| name == text) => {
            format!("to store a symbol's value, write `.ADDRSS {text}`")
        }
        Kind::LongString(Head::Instruction(_)) => {
            "an operand holds two bytes: put the text in an .ASCII line and use its label".into()
        }
        Kind::MissingOperand(head) | Kind::WrongOperand(head) | Kind::OutOfRange(head) | Kind::LongString(head) => {
            format!("{} takes {}", head.name(mnemonics), head.accepted())
        }
        Kind::MissingMode(instruction) => format!("add a comma and a mode: {}", modes(instruction)),
        Kind::IllegalMode(instruction) => modes(instruction),
        Kind::LongSymbol => "the official assembler allows no more: shorten it".into(),
        Kind::Redefined { .. } => "rename one of them: all the symbols of a file share one scope".into(),
        Kind::LabelOnAlign => "put the label on the next line".into(),
        Kind::EquateWithoutLabel => "write it as in `size: .EQUATE 10`".into(),
        Kind::Undefined => match meant(program, problem) {
            Some(name) if name.eq_ignore_ascii_case(text) => format!("case matters in symbols: {}", suggest(name)),
            Some(name) => suggest(name),
            None => format!("define it by starting a line with `{text}:`"),
        },
        Kind::NoEnd => "add a last line that says `.END`".into(),
        Kind::TooLarge { .. } | Kind::ReachesRom(_) => "reserve fewer bytes".into(),
        Kind::BurnInProgram { .. } => {
            "assemble a system with `pep9 asm --rom FILE`, or run a program under it with `--os FILE`".into()
        }
        Kind::NoBurn => "put `.BURN 0xFFFF` before the first line of the ROM".into(),
        Kind::SecondBurn | Kind::SystemTooLarge => return None,
        Kind::TagWithoutLabel => "give the line a label, or tag a named .EQUATE and use that name here".into(),
        Kind::TagSize { .. } => "`#2d` is one word, `#1c` one byte, and `#2d6a` an array of six words".into(),
        Kind::StructSize { .. } => "a struct is as large as its fields together".into(),
        Kind::UntypedField | Kind::UntypedCell => {
            format!("it needs a line such as `{}: .EQUATE 0 ;#2d`", text.trim_start_matches('#'))
        }
        Kind::TracedMode => "the program still runs as written".into(),
        Kind::StackSize { .. } => "once a program has trace tags, name every cell here, as in `;push #a #b`".into(),
        Kind::WideCharacter if text == "\u{FFFD}" => {
            "the file is not valid UTF-8 here: type the character again".into()
        }
        Kind::WideCharacter => "a zero byte ends a string early: use a plain character".into(),
    })
}
