//! Rods, discs and moves.

use std::fmt;

/// One of the three rods. They print as 0, 1 and 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rod {
    /// Rod 0.
    Left,
    /// Rod 1.
    Middle,
    /// Rod 2.
    Right,
}

impl Rod {
    /// The rods from left to right.
    pub const ALL: [Self; 3] = [Self::Left, Self::Middle, Self::Right];

    /// The rod's place in [`Self::ALL`].
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The six ways to choose a source and a different destination.
    pub(super) fn pairs() -> impl Iterator<Item = (Self, Self)> {
        Self::ALL
            .into_iter()
            .flat_map(|from| Self::ALL.map(|to| (from, to)))
            .filter(|(from, to)| from != to)
    }

    /// The rod that is neither of two different rods.
    pub(super) const fn spare(one: Self, other: Self) -> Self {
        Self::ALL[(6 - one.index() - other.index()) % 3]
    }
}

impl fmt::Display for Rod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.index().fmt(f)
    }
}

/// A disc, known by its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Disc(pub(super) u32);

impl Disc {
    /// 1 for the smallest disc, 2 for the next, and so on.
    pub const fn size(self) -> u32 {
        self.0
    }

    /// A rod's discs are a set of these bits.
    pub(super) const fn bit(self) -> u64 {
        1 << (self.0 - 1)
    }
}

impl fmt::Display for Disc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One step. It prints as `disc 1 moved from rod 0 to rod 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The disc that moves.
    pub disc: Disc,
    /// The rod that it leaves.
    pub from: Rod,
    /// The rod that it lands on.
    pub to: Rod,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "disc {} moved from rod {} to rod {}",
            self.disc, self.from, self.to
        )
    }
}
