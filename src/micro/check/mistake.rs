//! The kinds of mistake in microcode, and the lesson on each.

use crate::diagnostic::{Diagnostic, Severity};

/// The manual's page is the text of the lessons.
const LESSONS: &str = include_str!("../../../docs/microcode.md");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    MissingSignal,
    ReadTooEarly,
    WriteNeverReady,
    CInPlaceOfS,
    ZOfOneByte,
    CarryNotPassed,
    WritesConstant,
    IdleSignal,
    DiffersFromInstruction,
}

impl Mistake {
    pub const ALL: [Self; 9] = [
        Self::MissingSignal,
        Self::ReadTooEarly,
        Self::WriteNeverReady,
        Self::CInPlaceOfS,
        Self::ZOfOneByte,
        Self::CarryNotPassed,
        Self::WritesConstant,
        Self::IdleSignal,
        Self::DiffersFromInstruction,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::MissingSignal => "missing-signal",
            Self::ReadTooEarly => "read-too-early",
            Self::WriteNeverReady => "write-never-ready",
            Self::CInPlaceOfS => "c-in-place-of-s",
            Self::ZOfOneByte => "z-of-one-byte",
            Self::CarryNotPassed => "carry-not-passed",
            Self::WritesConstant => "writes-constant",
            Self::IdleSignal => "idle-signal",
            Self::DiffersFromInstruction => "differs-from-instruction",
        }
    }

    pub fn find(name: &str) -> Option<Self> {
        let is_named = |mistake: &Self| mistake.name().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_named)
    }

    pub fn diagnostic(self, severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            has_lesson: true,
            ..Diagnostic::new(severity, message).coded(self.name())
        }
    }

    /// Markdown: a summary line, and then an explanation.
    pub fn lesson(self) -> &'static str {
        let mut sections = LESSONS.split("\n#");
        let body = |section: &'static str| section.strip_prefix("## ")?.strip_prefix(self.name());
        sections.find_map(body).unwrap_or_default().trim()
    }
}
