//! For each problem, the line that says how to mend it.

use super::fixes::{known_names, lacks_colon, meant};
use super::problem::{Problem, ProblemKind};
use super::{Dot, Head, Program};
use crate::isa::{Instruction, Mnemonics, Mode, ModeSet};
use crate::text::excerpt;

/// Gives none where the message says all that there is to say.
pub fn of(program: &Program, problem: &Problem) -> Option<String> {
    let mnemonics = &program.mnemonics;
    let text = program.source.slice(problem.span);

    let help = match problem.kind {
        // Tokens.
        ProblemKind::StrayCharacter if text == ":" => {
            "a label's colon follows its name directly".into()
        }
        ProblemKind::StrayCharacter | ProblemKind::DotWithoutName => return None,
        ProblemKind::SignWithoutDigits => {
            "a sign goes directly before decimal digits, as in `-1`".into()
        }
        ProblemKind::HexWithoutDigits => "write hex as in `0x00FF`".into(),
        ProblemKind::CommaWithoutMode | ProblemKind::UnknownMode => {
            modes_for_line(program, problem)
        }
        ProblemKind::UnclosedCharacter | ProblemKind::EmptyCharacter => {
            r"write one character, as in `'a'`; a quote is `'\''` and a backslash is `'\\'`".into()
        }
        ProblemKind::LongCharacter => "text goes in double quotes".into(),
        ProblemKind::UnclosedString => {
            "a string ends on its own line; go on with another .ASCII on the next".into()
        }
        ProblemKind::BadEscape if text == "\\0" => r"write a zero byte as `\x00`".into(),
        ProblemKind::BadEscape => {
            r#"the escapes are \b \t \n \v \f \r \" \' \\ and \x with two hex digits"#.into()
        }

        // The start of a statement.
        ProblemKind::UnknownMnemonic if lacks_colon(program, problem) => {
            let label = excerpt(text);
            format!("a label has a colon directly after it: `{label}:`")
        }
        ProblemKind::UnknownMnemonic => did_you_mean(meant(program, problem)?),
        ProblemKind::UnknownDot => match meant(program, problem) {
            Some(name) => did_you_mean(name),
            None => {
                let names = Dot::ALL.map(Dot::name).join(", ");
                format!("the dot commands are {names}")
            }
        },
        ProblemKind::NotAStatement if text.ends_with(':') => {
            "a line may have only one label".into()
        }
        ProblemKind::NotAStatement => "a line is `label: MNEMONIC operand,mode ;comment`".into(),
        ProblemKind::LabelAlone => {
            "the official assembler needs both on one line: move the next statement up here".into()
        }

        // Operands and modes.
        ProblemKind::CommaBeforeOperand(_) => "remove it: a comma goes only before the mode".into(),
        ProblemKind::TrailingText(head) => trailing_text(program, problem, head),
        ProblemKind::UnwantedOperand(_) => REMOVE_OR_COMMENT.into(),
        ProblemKind::WrongOperand(Head::Dot(Dot::Word)) if is_symbol(program, text) => {
            format!("to store a symbol's value, write `.ADDRSS {text}`")
        }
        ProblemKind::LongString(Head::Instruction(_)) => {
            "an operand holds two bytes: put the text in an .ASCII line and use its label".into()
        }
        ProblemKind::MissingOperand(head)
        | ProblemKind::WrongOperand(head)
        | ProblemKind::OutOfRange(head)
        | ProblemKind::LongString(head) => {
            format!("{} takes {}", head.name(mnemonics), head.accepted())
        }
        ProblemKind::MissingMode(instruction) => {
            let allowed = allowed_modes(mnemonics, instruction);
            format!("add a comma and a mode: {allowed}")
        }
        ProblemKind::IllegalMode(instruction) => allowed_modes(mnemonics, instruction),

        // Symbols.
        ProblemKind::LongSymbol => "the official assembler allows no more: shorten it".into(),
        ProblemKind::Redefined { .. } => {
            "rename one of them: all the symbols of a file share one scope".into()
        }
        ProblemKind::LabelOnAlign => "put the label on the next line".into(),
        ProblemKind::EquateWithoutLabel => "write it as in `size: .EQUATE 10`".into(),
        ProblemKind::Undefined => match meant(program, problem) {
            Some(name) if name.eq_ignore_ascii_case(text) => {
                format!("case matters in symbols: {}", did_you_mean(name))
            }
            Some(name) => did_you_mean(name),
            None => format!("define it by starting a line with `{text}:`"),
        },

        // The program as a whole.
        ProblemKind::NoEnd => "add a last line that says `.END`".into(),
        ProblemKind::TooLarge { .. } | ProblemKind::ReachesRom(_) => "reserve fewer bytes".into(),
        ProblemKind::BurnInProgram { .. } => "assemble a system with `pep9 asm --rom FILE`, \
            or run a program under it with `--os FILE`"
            .into(),
        ProblemKind::NoBurn => "put `.BURN 0xFFFF` before the first line of the ROM".into(),
        ProblemKind::SecondBurn | ProblemKind::SystemTooLarge => return None,

        // Trace tags.
        ProblemKind::TagWithoutLabel => {
            "give the line a label, or tag a named .EQUATE and use that name here".into()
        }
        ProblemKind::TagSize { .. } => {
            "`#2d` is one word, `#1c` one byte, and `#2d6a` an array of six words".into()
        }
        ProblemKind::StructSize { .. } => "a struct is as large as its fields together".into(),
        ProblemKind::StructWithoutLabel => return None,
        ProblemKind::UntypedField | ProblemKind::UntypedCell => {
            let name = text.trim_start_matches('#');
            format!("it needs a line such as `{name}: .EQUATE 0 ;#2d`")
        }
        ProblemKind::TracedMode => "the program still runs as written".into(),
        ProblemKind::StackSize { .. } => {
            "once a program has trace tags, name every cell here, as in `;push #a #b`".into()
        }

        // How the file was saved.
        ProblemKind::WideCharacter if text == "\u{FFFD}" => {
            "the file is not valid UTF-8 here: type the character again".into()
        }
        ProblemKind::WideCharacter => {
            "a zero byte ends a string early: use a plain character".into()
        }
        ProblemKind::MixedLineEnds => {
            "save it with one kind: the official tools end a line only at a line feed".into()
        }
    };
    Some(help)
}

/// Under a system of the user's own, an unknown mnemonic or mode is likely to be a trap's.
pub fn about_traps(program: &Program, problem: &Problem) -> Option<String> {
    let mnemonics = &program.mnemonics;
    let text = excerpt(program.source.slice(problem.span));

    match problem.kind {
        ProblemKind::UnknownMnemonic if program.has_own_system => Some(format!(
            "if it is a trap of your system, name it: `--trap NOP0={text}`, \
             or with modes `--trap NOP={text}:i,d,s`"
        )),
        ProblemKind::IllegalMode(trap) if mnemonics.is_renamed(trap) => {
            let old = trap.mnemonic;
            let new = mnemonics.name(trap);
            let modes = mnemonics.modes(trap).to_string().replace(' ', "");
            // `text` is the refused mode with its comma, so it extends the list.
            Some(format!(
                "a renamed trap keeps its old modes unless `--trap OLD=NEW:MODES` lists them, \
                 as in `--trap {old}={new}:{modes}{text}`"
            ))
        }
        _ => None,
    }
}

const REMOVE_OR_COMMENT: &str = "remove it, or start a comment with `;`";

/// Guesses what the text after a whole operand was meant to be.
fn trailing_text(program: &Program, problem: &Problem, head: Head) -> String {
    let text = program.source.slice(problem.span);
    if text.starts_with(['+', '-', '*', '/']) {
        return "an operand is one symbol or one constant: there are no expressions".into();
    }

    let is_instruction = matches!(head, Head::Instruction(_));
    if !is_instruction && text.starts_with(',') {
        return "a dot command takes one value and no mode".into();
    }

    // As in `LDWA 1 i` or `LDWA 1.i`.
    let letters = text.trim_start_matches('.');
    if is_instruction && Mode::from_letters(letters).is_some() {
        return format!("a comma goes before the mode: `,{letters}`");
    }

    // `0b101` reads as the operand `0`, and then `b101`.
    let before = &program.source.text()[..problem.span.start as usize];
    if before.ends_with('0') && text.starts_with(['b', 'B']) {
        return "there are no binary constants: use hex or decimal".into();
    }

    REMOVE_OR_COMMENT.into()
}

/// The modes of the line's instruction, or all of them if it has none.
fn modes_for_line(program: &Program, problem: &Problem) -> String {
    for word in program.source.line_at(problem.span).split_whitespace() {
        // A label may touch its mnemonic, as in `main:LDWA`.
        let after_label = word.rsplit(':').next().unwrap_or(word);
        if let Some(instruction) = program.mnemonics.find(after_label) {
            return allowed_modes(&program.mnemonics, instruction);
        }
    }
    format!("the modes are {}", ModeSet::ALL)
}

fn allowed_modes(mnemonics: &Mnemonics, instruction: &Instruction) -> String {
    let name = mnemonics.name(instruction);
    format!("{name} allows {}", mnemonics.modes(instruction))
}

fn is_symbol(program: &Program, text: &str) -> bool {
    known_names(program).any(|name| name == text)
}

fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}
