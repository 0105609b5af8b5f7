//! Programs that look alike, as evidence for a person to read.
//!
//! 1. `idle` finds the instructions that make no difference, and `steps` turns
//!    the others into a graph without names, registers, addresses or texts.
//! 2. An `Outline` holds every short path through that graph: its phrases.
//! 3. `ranking` weighs each phrase by how few programs have it. A pair's
//!    share is the part of their weight that they have in common.
//! 4. `parts` leads from the phrases in common back to the lines.
//!
//! A face asks a [`Comparer`] for each student's outlines, on any thread, gives
//! them all back to it, and writes [`sheet_of_parts`].

mod comparer;
mod idle;
mod outline;
mod outliner;
mod parts;
mod ranking;
mod report;
mod steps;

#[cfg(test)]
mod disguise;
#[cfg(test)]
mod tests;

pub use comparer::{Comparer, Outlines};
use outline::{Outline, Starter};
pub use outliner::readable;
pub use parts::{Lines, MatchingPart};
pub use ranking::{Likeness, Other, Pair};
pub use report::sheet_of_parts;
