//! The sorts of value that a word may hold.

use std::ops::BitOr;

/// A set of sorts, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Content(u8);

impl Content {
    /// No store has been seen yet.
    pub(super) const NOTHING: Self = Self(0);
    /// 0, which is both a number and the pointer to nothing.
    pub const ZERO: Self = Self(1 << 0);
    pub const NUMBER: Self = Self(1 << 1);
    /// The address of one cell that is known to hold a number.
    pub const OF_NUMBER: Self = Self(1 << 2);
    /// The address of one cell that may hold anything.
    pub(super) const OF_OTHER_SCALAR: Self = Self(1 << 3);
    /// The address of an array, a string, a struct or code.
    pub const ADDRESS_OF_MANY: Self = Self(1 << 4);
    /// A value of which nothing is known.
    pub(super) const ANY: Self = Self(1 << 5);

    /// The address of one cell.
    pub const OF_SCALAR: Self = Self(Self::OF_NUMBER.0 | Self::OF_OTHER_SCALAR.0);

    /// Whether it holds something, and only the sorts of `other`.
    pub fn is_within(self, other: Self) -> bool {
        self != Self::NOTHING && self.0 & !other.0 == 0
    }

    pub fn is_number(self) -> bool {
        self.is_within(Self::ZERO | Self::NUMBER)
    }

    pub fn is_address(self) -> bool {
        self != Self::ZERO && self.is_within(Self::ZERO | Self::OF_SCALAR | Self::ADDRESS_OF_MANY)
    }

    /// An address plus a number is an address of the same sort.
    pub(super) fn plus(self, other: Self) -> Self {
        if self == Self::NOTHING || other == Self::NOTHING {
            return Self::NOTHING;
        }
        match (self.is_number(), other.is_number()) {
            (true, true) => Self::NUMBER,
            (false, true) => self,
            (true, false) => other,
            (false, false) => Self::ANY,
        }
    }

    pub(super) fn minus(self, other: Self) -> Self {
        if other.is_address() {
            Self::ANY
        } else {
            self.plus(other)
        }
    }

    /// After a shift or a negation, which makes sense only for a number.
    pub(super) fn scaled(self) -> Self {
        match self {
            Self::NOTHING => Self::NOTHING,
            _ if self.is_number() => Self::NUMBER,
            _ => Self::ANY,
        }
    }
}

impl BitOr for Content {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
