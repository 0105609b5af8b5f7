//! Everything that can be wrong with a source. A problem is a few bytes, so a file may have millions.

use super::Head;
use crate::diagnostic::{Severity, Source, Span};
use crate::isa::{Address, Instruction, Mnemonics};
use crate::text::{count, excerpt};

#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub span: Span,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    StrayCharacter,
    SignWithoutDigits,
    HexWithoutDigits,
    DotWithoutName,
    CommaWithoutMode,
    UnknownMode,
    UnclosedCharacter,
    EmptyCharacter,
    LongCharacter,
    UnclosedString,
    BadEscape,
    UnknownMnemonic,
    UnknownDot,
    NotAStatement,
    LabelAlone,
    TrailingText(Head),
    UnwantedOperand(Head),
    MissingOperand(Head),
    CommaBeforeOperand(Head),
    WrongOperand(Head),
    OutOfRange(Head),
    LongString(Head),
    MissingMode(&'static Instruction),
    IllegalMode(&'static Instruction),
    LongSymbol,
    Redefined { first: Span },
    LabelOnAlign,
    EquateWithoutLabel,
    Undefined,
    NoEnd,
    TooLarge { at: Span },
    BurnInProgram { at: Span },
    NoBurn,
    SecondBurn,
    SystemTooLarge,
    TagWithoutLabel,
    TagSize { tag: u32, declared: u32 },
    StructSize { tag: u32, declared: u32 },
    StructWithoutLabel,
    UntypedField,
    UntypedCell,
    TracedMode,
    StackSize { tag: u32, declared: u32 },
    WideCharacter,
    MixedLineEnds,
    ReachesRom(Address),
}

/// When the official assembler finds a problem, which is the order of its log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    FormatTag,
    Line,
    End,
    Size,
    Burn,
    Undefined,
    StructSize,
    StructFields,
    StackTags,
    /// A warning that the official assembler does not give.
    Never,
}

impl Kind {
    pub fn at(self, span: Span) -> Problem {
        Problem { span, kind: self }
    }
}

impl Problem {
    /// A fault of the whole program, which by custom is reported against line 1.
    pub(super) fn in_whole(source: &Source, kind: Kind) -> Self {
        kind.at(source.span_of(&source.line(1)[..0]))
    }

    pub fn stage(&self) -> Stage {
        match self.kind {
            Kind::TagWithoutLabel | Kind::TagSize { .. } => Stage::FormatTag,
            Kind::NoEnd => Stage::End,
            Kind::TooLarge { .. } | Kind::SystemTooLarge => Stage::Size,
            Kind::BurnInProgram { .. } | Kind::NoBurn | Kind::SecondBurn => Stage::Burn,
            Kind::Undefined => Stage::Undefined,
            Kind::StructSize { .. } => Stage::StructSize,
            Kind::StructWithoutLabel | Kind::UntypedField => Stage::StructFields,
            Kind::UntypedCell | Kind::TracedMode | Kind::StackSize { .. } => Stage::StackTags,
            Kind::WideCharacter | Kind::MixedLineEnds | Kind::ReachesRom(_) => Stage::Never,
            _ => Stage::Line,
        }
    }

    pub fn is_error(&self) -> bool {
        self.identity().0 == Severity::Error
    }

    /// Its severity and its code.
    pub fn identity(&self) -> (Severity, &'static str) {
        use Kind::*;
        use Severity::{Error, Warning};
        match self.kind {
            StrayCharacter => (Error, "stray-character"),
            SignWithoutDigits | HexWithoutDigits => (Error, "bad-number"),
            UnclosedCharacter | EmptyCharacter | LongCharacter => (Error, "bad-character"),
            UnclosedString => (Error, "unclosed-string"),
            BadEscape => (Error, "bad-escape"),
            UnknownMnemonic => (Error, "unknown-mnemonic"),
            DotWithoutName | UnknownDot => (Error, "unknown-dot-command"),
            NotAStatement | LabelAlone => (Error, "missing-statement"),
            TrailingText(_) | UnwantedOperand(_) | CommaBeforeOperand(_) => {
                (Error, "unexpected-text")
            }
            MissingOperand(_) => (Error, "missing-operand"),
            WrongOperand(_) => (Error, "wrong-operand"),
            OutOfRange(_) | LongString(_) => (Error, "out-of-range"),
            CommaWithoutMode | MissingMode(_) => (Error, "missing-mode"),
            UnknownMode | IllegalMode(_) => (Error, "illegal-mode"),
            LongSymbol => (Error, "long-symbol"),
            Redefined { .. } => (Error, "redefined-symbol"),
            LabelOnAlign | EquateWithoutLabel => (Error, "misplaced-label"),
            Undefined => (Error, "undefined-symbol"),
            NoEnd => (Error, "missing-end"),
            TooLarge { .. } | SystemTooLarge => (Error, "too-large"),
            BurnInProgram { .. } | NoBurn | SecondBurn => (Error, "misplaced-burn"),
            TagWithoutLabel | StructWithoutLabel => (Warning, "tag-without-label"),
            StackSize { tag: 0, .. } => (Warning, "missing-tags"),
            TagSize { .. } | StructSize { .. } | StackSize { .. } => (Warning, "tag-size"),
            UntypedField | UntypedCell => (Warning, "tag-without-type"),
            TracedMode => (Warning, "untraced-mode"),
            WideCharacter => (Warning, "wide-character"),
            MixedLineEnds => (Warning, "mixed-line-ends"),
            ReachesRom(_) => (Warning, "reaches-rom"),
        }
    }

    pub fn message(&self, source: &Source, mnemonics: &Mnemonics) -> String {
        let text = excerpt(source.slice(self.span));
        match self.kind {
            Kind::StrayCharacter => match source.slice(self.span).chars().next() {
                Some(c) if !c.is_ascii_graphic() => format!("unexpected character `{text}` (U+{:04X})", c as u32),
                _ => format!("unexpected character `{text}`"),
            },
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
            Kind::UnknownMnemonic => format!("unknown mnemonic `{text}`"),
            Kind::UnknownDot => format!("unknown dot command `{text}`"),
            Kind::NotAStatement => format!("expected a mnemonic or a dot command, found `{text}`"),
            Kind::LabelAlone => format!("the label `{text}` has no statement on its line"),
            Kind::TrailingText(_) => format!("unexpected `{text}` after the operand"),
            Kind::UnwantedOperand(head) => format!("{} takes no operand", head.name(mnemonics)),
            Kind::MissingOperand(head) => format!("{} needs an operand", head.name(mnemonics)),
            Kind::CommaBeforeOperand(head) => {
                format!("there is a comma between {} and its operand", head.name(mnemonics))
            }
            Kind::WrongOperand(head) => format!("{} cannot take `{text}` as its operand", head.name(mnemonics)),
            Kind::OutOfRange(head) => format!("`{text}` is out of range for {}", head.name(mnemonics)),
            Kind::LongString(head) => format!("this string is too long for {}", head.name(mnemonics)),
            Kind::MissingMode(instruction) => format!("{} needs an addressing mode", mnemonics.name(instruction)),
            Kind::IllegalMode(instruction) => {
                format!("{} does not allow mode `{}`", mnemonics.name(instruction), text[1..].trim())
            }
            Kind::LongSymbol => format!("the symbol `{text}` is longer than 8 characters"),
            Kind::Redefined { .. } => format!("the symbol `{text}` is defined twice"),
            Kind::LabelOnAlign => ".ALIGN cannot have a label".into(),
            Kind::EquateWithoutLabel => ".EQUATE has no symbol to define".into(),
            Kind::Undefined => format!("undefined symbol `{text}`"),
            Kind::NoEnd => "the program has no .END".into(),
            Kind::TooLarge { .. } => "the program is larger than 65535 bytes".into(),
            Kind::BurnInProgram { .. } => ".BURN is only for an operating system".into(),
            Kind::NoBurn => "an operating system needs a .BURN".into(),
            Kind::SecondBurn => "an operating system may have only one .BURN".into(),
            Kind::SystemTooLarge => "the operating system is too large to end at this address".into(),
            Kind::TagWithoutLabel => format!("the format tag `{text}` is on a line that defines no symbol"),
            Kind::TagSize { tag, declared } | Kind::StructSize { tag, declared } => {
                format!("the trace tags describe {}, but the line reserves {declared}", count(tag, "byte"))
            }
            Kind::StructWithoutLabel => "these symbol tags are on a line that defines no symbol".into(),
            Kind::UntypedField => format!("the struct field `{text}` has no type"),
            Kind::UntypedCell => format!("the trace tag `{text}` names no symbol that has a type"),
            Kind::TracedMode => "the stack cannot be traced unless this is in immediate mode".into(),
            Kind::StackSize { tag, declared } => {
                format!("the trace tags describe {}, but SP moves by {declared}", count(tag, "byte"))
            }
            Kind::WideCharacter => format!("`{text}` is not a Latin-1 character, so it assembles to 00"),
            Kind::MixedLineEnds => {
                "this file mixes kinds of line end: here is a carriage return (CR) with no line feed".into()
            }
            Kind::ReachesRom(start) => format!("the program does not fit in RAM, which ends before {start}"),
        }
    }
}
