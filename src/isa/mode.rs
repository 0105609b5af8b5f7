//! Addressing modes.

use std::fmt;

/// How an instruction finds its operand. The order is that of the mode numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Immediate,
    Direct,
    Indirect,
    Stack,
    StackDeferred,
    Indexed,
    StackIndexed,
    StackDeferredIndexed,
}

impl Mode {
    pub const ALL: [Self; 8] = [
        Self::Immediate,
        Self::Direct,
        Self::Indirect,
        Self::Stack,
        Self::StackDeferred,
        Self::Indexed,
        Self::StackIndexed,
        Self::StackDeferredIndexed,
    ];

    pub const fn letters(self) -> &'static str {
        match self {
            Self::Immediate => "i",
            Self::Direct => "d",
            Self::Indirect => "n",
            Self::Stack => "s",
            Self::StackDeferred => "sf",
            Self::Indexed => "x",
            Self::StackIndexed => "sx",
            Self::StackDeferredIndexed => "sfx",
        }
    }

    pub fn from_letters(letters: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|mode| mode.letters().eq_ignore_ascii_case(letters))
    }

    pub const fn uses_index(self) -> bool {
        matches!(
            self,
            Self::Indexed | Self::StackIndexed | Self::StackDeferredIndexed
        )
    }

    /// Whether the operand is reached through a pointer in memory.
    pub const fn is_deferred(self) -> bool {
        matches!(
            self,
            Self::Indirect | Self::StackDeferred | Self::StackDeferredIndexed
        )
    }

    /// Whether the operand specifier is an offset from SP.
    #[inline(always)]
    pub const fn uses_stack(self) -> bool {
        !matches!(
            self,
            Self::Immediate | Self::Direct | Self::Indirect | Self::Indexed
        )
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.letters())
    }
}

/// The modes that an instruction allows, a bit for each. Empty for a unary instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModeSet(u8);

impl ModeSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);
    pub const IN_MEMORY: Self = Self(!Self::of(&[Mode::Immediate]).0);

    pub const fn of(modes: &[Mode]) -> Self {
        let mut bits = 0;
        let mut index = 0;
        while index < modes.len() {
            bits |= 1 << modes[index] as u8;
            index += 1;
        }
        Self(bits)
    }

    pub const fn contains(self, mode: Mode) -> bool {
        self.0 & (1 << mode as u8) != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Mode> {
        Mode::ALL
            .into_iter()
            .filter(move |&mode| self.contains(mode))
    }
}

impl fmt::Display for ModeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters: Vec<&str> = self.iter().map(Mode::letters).collect();
        f.write_str(&letters.join(", "))
    }
}
