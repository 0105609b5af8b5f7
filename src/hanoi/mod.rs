//! The Towers of Hanoi, solved natively and without recursion.
//!
//! This is the reference that `asm/hanoi.pep` is compared with. It uses other methods than the
//! assembly program does, so that each checks the other.
//!
//! | Operation | Item |
//! |---|---|
//! | legal move | [`Puzzle::is_legal`] |
//! | move | [`Puzzle::move_disc`] |
//! | move m discs | [`Puzzle::move_discs`] |
//! | show | [`Puzzle::discs_on`], and `Display` for [`Puzzle`] |
//! | solve | [`Puzzle::solve`] |
//! | solve from here | [`Puzzle::solve_from_here`] |
//!
//! ```
//! use pep9::hanoi::{Puzzle, Rod};
//!
//! let mut puzzle = Puzzle::new(3, Rod::Left)?;
//! for step in Puzzle::solve(3, Rod::Left, Rod::Right)? {
//!     puzzle.move_disc(step.from, step.to)?;
//! }
//! assert!(puzzle.is_solved(Rod::Right));
//! # Ok::<(), pep9::hanoi::Error>(())
//! ```

pub(crate) mod assignment;
pub(crate) mod follow;
pub(crate) mod game;
mod puzzle;
mod rod;
mod solve;
#[cfg(test)]
mod tests;
pub(crate) mod verify;

pub use puzzle::{Error, Puzzle};
pub use rod::{Disc, Move, Rod};
pub use solve::Solution;
