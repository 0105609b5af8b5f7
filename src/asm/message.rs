//! For each problem, the sentence that says what is wrong.

use super::Head;
use super::problem::{Kind, Problem};
use crate::diagnostic::Source;
use crate::isa::Mnemonics;
use crate::text::{count, excerpt};

impl Problem {
    pub fn message(&self, source: &Source, mnemonics: &Mnemonics) -> String {
        let text = excerpt(source.slice(self.span));
        let name = |head: Head| head.name(mnemonics);

        match self.kind {
            // Tokens.
            Kind::StrayCharacter => stray_character(source.slice(self.span)),
            Kind::SignWithoutDigits => format!("`{text}` has no digits after it"),
            Kind::HexWithoutDigits => format!("`{text}` has no hex digits after it"),
            Kind::DotWithoutName => "`.` has no command name after it".into(),
            Kind::CommaWithoutMode => "`,` has no addressing mode after it".into(),
            Kind::UnknownMode => format!("unknown addressing mode `{text}`"),
            Kind::UnclosedCharacter => "this character constant has no closing `'`".into(),
            Kind::EmptyCharacter => "this character constant is empty".into(),
            Kind::LongCharacter => "this character constant holds more than one byte".into(),
            Kind::UnclosedString => "this string has no closing `\"`".into(),
            Kind::BadEscape => format!("unknown escape `{text}`"),

            // The start of a statement.
            Kind::UnknownMnemonic => format!("unknown mnemonic `{text}`"),
            Kind::UnknownDot => format!("unknown dot command `{text}`"),
            Kind::NotAStatement => format!("expected a mnemonic or a dot command, found `{text}`"),
            Kind::LabelAlone => format!("the label `{text}` has no statement on its line"),

            // Operands and modes.
            Kind::TrailingText(_) => format!("unexpected `{text}` after the operand"),
            Kind::UnwantedOperand(head) => format!("{} takes no operand", name(head)),
            Kind::MissingOperand(head) => format!("{} needs an operand", name(head)),
            Kind::CommaBeforeOperand(head) => {
                format!("there is a comma between {} and its operand", name(head))
            }
            Kind::WrongOperand(head) => {
                format!("{} cannot take `{text}` as its operand", name(head))
            }
            Kind::OutOfRange(head) => format!("`{text}` is out of range for {}", name(head)),
            Kind::LongString(head) => format!("this string is too long for {}", name(head)),
            Kind::MissingMode(instruction) => {
                format!("{} needs an addressing mode", mnemonics.name(instruction))
            }
            Kind::IllegalMode(instruction) => {
                let mnemonic = mnemonics.name(instruction);
                let after_comma = text[1..].trim();
                format!("{mnemonic} does not allow mode `{after_comma}`")
            }

            // Symbols.
            Kind::LongSymbol => format!("the symbol `{text}` is longer than 8 characters"),
            Kind::Redefined { .. } => format!("the symbol `{text}` is defined twice"),
            Kind::LabelOnAlign => ".ALIGN cannot have a label".into(),
            Kind::EquateWithoutLabel => ".EQUATE has no symbol to define".into(),
            Kind::Undefined => format!("undefined symbol `{text}`"),

            // The program as a whole.
            Kind::NoEnd => "the program has no .END".into(),
            Kind::TooLarge { .. } => "the program is larger than 65535 bytes".into(),
            Kind::ReachesRom(start) => {
                format!("the program does not fit in RAM, which ends before {start}")
            }
            Kind::BurnInProgram { .. } => ".BURN is only for an operating system".into(),
            Kind::NoBurn => "an operating system needs a .BURN".into(),
            Kind::SecondBurn => "an operating system may have only one .BURN".into(),
            Kind::SystemTooLarge => {
                "the operating system is too large to end at this address".into()
            }

            // Trace tags.
            Kind::TagWithoutLabel => {
                format!("the format tag `{text}` is on a line that defines no symbol")
            }
            Kind::TagSize { tag, declared } | Kind::StructSize { tag, declared } => {
                let bytes = count(tag, "byte");
                format!("the trace tags describe {bytes}, but the line reserves {declared}")
            }
            Kind::StructWithoutLabel => {
                "these symbol tags are on a line that defines no symbol".into()
            }
            Kind::UntypedField => format!("the struct field `{text}` has no type"),
            Kind::UntypedCell => format!("the trace tag `{text}` names no symbol that has a type"),
            Kind::TracedMode => {
                "the stack cannot be traced unless this is in immediate mode".into()
            }
            Kind::StackSize { tag, declared } => {
                let bytes = count(tag, "byte");
                format!("the trace tags describe {bytes}, but SP moves by {declared}")
            }

            // How the file was saved.
            Kind::WideCharacter => {
                format!("`{text}` is not a Latin-1 character, so it assembles to 00")
            }
            Kind::MixedLineEnds => "this file mixes kinds of line end: \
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
