//! The kinds of mistake, and the lesson on each.

use std::str::FromStr;

use thiserror::Error;

use crate::diagnostic::{Diagnostic, Severity, comment_allows};

/// The manual's page is the text of the lessons.
const LESSONS: &str = include_str!("../../docs/mistakes.md");

/// A kind has a name in [`Kind::ALL`], and a lesson under that name in `docs/mistakes.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    UnbalancedStack,
    ReturnAddressOverwritten,
    StackOverflow,
    UninitializedRead,
    OutOfBounds,
    WidthMismatch,
    UnterminatedString,
    ConstantAsAddress,
    ExecutesData,
    WritesCode,
    WritesRom,
    DiffersInPep9,
    ReadsReturnAddress,
    OutsideFrame,
    LeavesByBranch,
    ArgumentNotStored,
    StraddlesCells,
    TagMismatch,
    UnscaledIndex,
    NullPointer,
    HeapOverrun,
    IntoAnInstruction,
    AddressAsValue,
    LabelAsOffset,
    CodeAsVariable,
    EmptyBlock,
    TextAfterZero,
    RegisterNotLoaded,
    RegisterOverwritten,
    StaleHighByte,
    EndlessLoop,
    WrongPort,
    WrongBase,
    UnreachableCode,
    UnusedResult,
}

impl Kind {
    /// Each kind with its name, in the order of the variants.
    pub const ALL: [(Self, &str); 35] = [
        (Self::UnbalancedStack, "unbalanced-stack"),
        (Self::ReturnAddressOverwritten, "return-address-overwritten"),
        (Self::StackOverflow, "stack-overflow"),
        (Self::UninitializedRead, "uninitialized-read"),
        (Self::OutOfBounds, "out-of-bounds"),
        (Self::WidthMismatch, "width-mismatch"),
        (Self::UnterminatedString, "unterminated-string"),
        (Self::ConstantAsAddress, "constant-as-address"),
        (Self::ExecutesData, "executes-data"),
        (Self::WritesCode, "writes-code"),
        (Self::WritesRom, "writes-rom"),
        (Self::DiffersInPep9, "differs-in-pep9"),
        (Self::ReadsReturnAddress, "reads-return-address"),
        (Self::OutsideFrame, "outside-frame"),
        (Self::LeavesByBranch, "leaves-by-branch"),
        (Self::ArgumentNotStored, "argument-not-stored"),
        (Self::StraddlesCells, "straddles-cells"),
        (Self::TagMismatch, "tag-mismatch"),
        (Self::UnscaledIndex, "unscaled-index"),
        (Self::NullPointer, "null-pointer"),
        (Self::HeapOverrun, "heap-overrun"),
        (Self::IntoAnInstruction, "into-an-instruction"),
        (Self::AddressAsValue, "address-as-value"),
        (Self::LabelAsOffset, "label-as-offset"),
        (Self::CodeAsVariable, "code-as-variable"),
        (Self::EmptyBlock, "empty-block"),
        (Self::TextAfterZero, "text-after-zero"),
        (Self::RegisterNotLoaded, "register-not-loaded"),
        (Self::RegisterOverwritten, "register-overwritten"),
        (Self::StaleHighByte, "stale-high-byte"),
        (Self::EndlessLoop, "endless-loop"),
        (Self::WrongPort, "wrong-port"),
        (Self::WrongBase, "wrong-base"),
        (Self::UnreachableCode, "unreachable-code"),
        (Self::UnusedResult, "unused-result"),
    ];

    pub fn diagnostic(self, severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            has_lesson: true,
            ..Diagnostic::new(severity, message).coded(self.name())
        }
    }

    pub fn name(self) -> &'static str {
        let (_, name) = Self::ALL[self as usize];
        name
    }

    /// Whether a line's comment has `allow` and then this kind's name.
    pub fn is_allowed_by(self, comment: &str) -> bool {
        comment_allows(comment, self.name())
    }

    /// Markdown: a summary line, an explanation, then a wrong and a right program.
    pub fn lesson(self) -> &'static str {
        let mut sections = LESSONS.split("\n## ");
        sections
            .find_map(|section| section.strip_prefix(self.name()))
            .unwrap_or_default()
            .trim()
    }
}

#[derive(Debug, Error)]
#[error("not a kind of mistake; `pep9 explain` lists them")]
pub struct UnknownKind;

impl FromStr for Kind {
    type Err = UnknownKind;

    fn from_str(name: &str) -> Result<Self, UnknownKind> {
        Self::ALL
            .into_iter()
            .find(|&(_, known)| known == name)
            .map(|(kind, _)| kind)
            .ok_or(UnknownKind)
    }
}
