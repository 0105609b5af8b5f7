//! Everything that can be wrong with a source. A problem is a few bytes, so a file may have
//! millions. Its words are in `message` and `help`.

use super::Head;
use crate::diagnostic::{Severity, Source, Span};
use crate::isa::{Address, Instruction};

#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub span: Span,
    pub(super) kind: ProblemKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    // Tokens.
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

    // The start of a statement.
    UnknownMnemonic,
    UnknownDot,
    NotAStatement,
    LabelAlone,

    // Operands and modes.
    TrailingText(Head),
    UnwantedOperand(Head),
    MissingOperand(Head),
    CommaBeforeOperand(Head),
    WrongOperand(Head),
    OutOfRange(Head),
    LongString(Head),
    MissingMode(&'static Instruction),
    IllegalMode(&'static Instruction),

    // Symbols.
    LongSymbol,
    Redefined { first: Span },
    LabelOnAlign,
    EquateWithoutLabel,
    Undefined,

    // The program as a whole. `at` is the statement to blame.
    NoEnd,
    TooLarge { at: Span },
    ReachesRom(Address),
    BurnInProgram { at: Span },
    NoBurn,
    SecondBurn,
    SystemTooLarge,

    // Trace tags. `tag` is the size that the tags give, and `declared` the one that the code does.
    TagWithoutLabel,
    TagSize { tag: u32, declared: u32 },
    StructSize { tag: u32, declared: u32 },
    StructWithoutLabel,
    UntypedField,
    UntypedCell,
    TracedMode,
    StackSize { tag: u32, declared: u32 },

    // How the file was saved.
    WideCharacter,
    MixedLineEnds,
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

impl ProblemKind {
    pub fn at(self, span: Span) -> Problem {
        Problem { span, kind: self }
    }
}

impl Problem {
    /// A fault of the whole program, which by custom is reported against line 1.
    pub(super) fn in_whole(source: &Source, kind: ProblemKind) -> Self {
        kind.at(source.span_of(&source.line(1)[..0]))
    }

    pub fn stage(&self) -> Stage {
        match self.kind {
            ProblemKind::TagWithoutLabel | ProblemKind::TagSize { .. } => Stage::FormatTag,
            ProblemKind::NoEnd => Stage::End,
            ProblemKind::TooLarge { .. } | ProblemKind::SystemTooLarge => Stage::Size,
            ProblemKind::BurnInProgram { .. } | ProblemKind::NoBurn | ProblemKind::SecondBurn => {
                Stage::Burn
            }
            ProblemKind::Undefined => Stage::Undefined,
            ProblemKind::StructSize { .. } => Stage::StructSize,
            ProblemKind::StructWithoutLabel | ProblemKind::UntypedField => Stage::StructFields,
            ProblemKind::UntypedCell | ProblemKind::TracedMode | ProblemKind::StackSize { .. } => {
                Stage::StackTags
            }
            ProblemKind::WideCharacter
            | ProblemKind::MixedLineEnds
            | ProblemKind::ReachesRom(_) => Stage::Never,
            _ => Stage::Line,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// What the official assembler refuses is an error. The rest still assembles.
    pub fn severity(&self) -> Severity {
        match self.stage() {
            Stage::Line | Stage::End | Stage::Size | Stage::Burn | Stage::Undefined => {
                Severity::Error
            }
            Stage::FormatTag
            | Stage::StructSize
            | Stage::StructFields
            | Stage::StackTags
            | Stage::Never => Severity::Warning,
        }
    }

    /// The name by which editors and the library know it. Kinds that are mended alike share one.
    pub fn code(&self) -> &'static str {
        use ProblemKind::*;
        match self.kind {
            StrayCharacter => "stray-character",
            SignWithoutDigits | HexWithoutDigits => "bad-number",
            UnclosedCharacter | EmptyCharacter | LongCharacter => "bad-character",
            UnclosedString => "unclosed-string",
            BadEscape => "bad-escape",

            UnknownMnemonic => "unknown-mnemonic",
            DotWithoutName | UnknownDot => "unknown-dot-command",
            NotAStatement | LabelAlone => "missing-statement",

            TrailingText(_) | UnwantedOperand(_) | CommaBeforeOperand(_) => "unexpected-text",
            MissingOperand(_) => "missing-operand",
            WrongOperand(_) => "wrong-operand",
            OutOfRange(_) | LongString(_) => "out-of-range",
            CommaWithoutMode | MissingMode(_) => "missing-mode",
            UnknownMode | IllegalMode(_) => "illegal-mode",

            LongSymbol => "long-symbol",
            Redefined { .. } => "redefined-symbol",
            LabelOnAlign | EquateWithoutLabel => "misplaced-label",
            Undefined => "undefined-symbol",

            NoEnd => "missing-end",
            TooLarge { .. } | SystemTooLarge => "too-large",
            ReachesRom(_) => "reaches-rom",
            BurnInProgram { .. } | NoBurn | SecondBurn => "misplaced-burn",

            TagWithoutLabel | StructWithoutLabel => "tag-without-label",
            StackSize { tag: 0, .. } => "missing-tags",
            TagSize { .. } | StructSize { .. } | StackSize { .. } => "tag-size",
            UntypedField | UntypedCell => "tag-without-type",
            TracedMode => "untraced-mode",

            WideCharacter => "wide-character",
            MixedLineEnds => "mixed-line-ends",
        }
    }
}
