//! For each problem, the sentence that says what is wrong.

use super::Head;
use super::problem::{Problem, ProblemKind};
use crate::diagnostic::Source;
use crate::isa::Mnemonics;
use crate::text::{count, excerpt};

impl Problem {
    pub fn message(&self, source: &Source, mnemonics: &Mnemonics) -> String {
        let text = excerpt(source.slice(self.span));
        let name = |head: Head| head.name(mnemonics);

        match self.kind {
            // Tokens.
            ProblemKind::StrayCharacter => stray_character(source.slice(self.span)),
            ProblemKind::SignWithoutDigits => format!("`{text}` has no digits after it"),
            ProblemKind::HexWithoutDigits => format!("`{text}` has no hex digits after it"),
            ProblemKind::DotWithoutName => "`.` has no command name after it".into(),
            ProblemKind::CommaWithoutMode => "`,` has no addressing mode after it".into(),
            ProblemKind::UnknownMode => format!("unknown addressing mode `{text}`"),
            ProblemKind::UnclosedCharacter => "this character constant has no closing `'`".into(),
            ProblemKind::EmptyCharacter => "this character constant is empty".into(),
            ProblemKind::LongCharacter => "this character constant holds more than one byte".into(),
            ProblemKind::UnclosedString => "this string has no closing `\"`".into(),
            ProblemKind::BadEscape => format!("unknown escape `{text}`"),

            // The start of a statement.
            ProblemKind::UnknownMnemonic => format!("unknown mnemonic `{text}`"),
            ProblemKind::UnknownDot => format!("unknown dot command `{text}`"),
            ProblemKind::NotAStatement => {
                format!("expected a mnemonic or a dot command, found `{text}`")
            }
            ProblemKind::LabelAlone => format!("the label `{text}` has no statement on its line"),

            // Operands and modes.
            ProblemKind::TrailingText(_) => format!("unexpected `{text}` after the operand"),
            ProblemKind::UnwantedOperand(head) => format!("{} takes no operand", name(head)),
            ProblemKind::MissingOperand(head) => format!("{} needs an operand", name(head)),
            ProblemKind::CommaBeforeOperand(head) => {
                format!("there is a comma between {} and its operand", name(head))
            }
            ProblemKind::WrongOperand(head) => {
                format!("{} cannot take `{text}` as its operand", name(head))
            }
            ProblemKind::OutOfRange(head) => format!("`{text}` is out of range for {}", name(head)),
            ProblemKind::LongString(head) => format!("this string is too long for {}", name(head)),
            ProblemKind::MissingMode(instruction) => {
                format!("{} needs an addressing mode", mnemonics.name(instruction))
            }
            ProblemKind::IllegalMode(instruction) => {
                let mnemonic = mnemonics.name(instruction);
                let after_comma = text[1..].trim();
                format!("{mnemonic} does not allow mode `{after_comma}`")
            }

            // Symbols.
            ProblemKind::LongSymbol => format!("the symbol `{text}` is longer than 8 characters"),
            ProblemKind::Redefined { .. } => format!("the symbol `{text}` is defined twice"),
            ProblemKind::LabelOnAlign => ".ALIGN cannot have a label".into(),
            ProblemKind::EquateWithoutLabel => ".EQUATE has no symbol to define".into(),
            ProblemKind::Undefined => format!("undefined symbol `{text}`"),

            // The program as a whole.
            ProblemKind::NoEnd => "the program has no .END".into(),
            ProblemKind::TooLarge { .. } => "the program is larger than 65535 bytes".into(),
            ProblemKind::ReachesRom(start) => {
                format!("the program does not fit in RAM, which ends before {start}")
            }
            ProblemKind::BurnInProgram { .. } => ".BURN is only for an operating system".into(),
            ProblemKind::NoBurn => "an operating system needs a .BURN".into(),
            ProblemKind::SecondBurn => "an operating system may have only one .BURN".into(),
            ProblemKind::SystemTooLarge => {
                "the operating system is too large to end at this address".into()
            }

            // Trace tags.
            ProblemKind::TagWithoutLabel => {
                format!("the format tag `{text}` is on a line that defines no symbol")
            }
            ProblemKind::TagSize { tag, declared } | ProblemKind::StructSize { tag, declared } => {
                let bytes = count(tag, "byte");
                format!("the trace tags describe {bytes}, but the line reserves {declared}")
            }
            ProblemKind::StructWithoutLabel => {
                "these symbol tags are on a line that defines no symbol".into()
            }
            ProblemKind::UntypedField => format!("the struct field `{text}` has no type"),
            ProblemKind::UntypedCell => {
                format!("the trace tag `{text}` names no symbol that has a type")
            }
            ProblemKind::TracedMode => {
                "the stack cannot be traced unless this is in immediate mode".into()
            }
            ProblemKind::StackSize { tag, declared } => {
                let bytes = count(tag, "byte");
                format!("the trace tags describe {bytes}, but SP moves by {declared}")
            }

            // How the file was saved.
            ProblemKind::WideCharacter => {
                format!("`{text}` is not a Latin-1 character, so it assembles to 00")
            }
            ProblemKind::MixedLineEnds => "this file mixes kinds of line end: \
                here is a carriage return (CR) with no line feed"
                .into(),
        }
    }
}

/// A character that may not show is named by its code point too.
fn stray_character(stray: &str) -> String {
    let text = excerpt(stray);
    match stray.chars().next() {
        Some(c) if !c.is_ascii_graphic() => {
            format!("unexpected character `{text}` (U+{:04X})", c as u32)
        }
        _ => format!("unexpected character `{text}`"),
    }
}
