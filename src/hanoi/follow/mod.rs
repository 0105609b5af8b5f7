//! The towers of a running program: from the move lines that it prints, or
//! else from arrays like those of `hanoi.pep`.

mod arrays;
mod printed;
mod questions;
#[cfg(test)]
mod tests;

pub use arrays::Arrays;
pub use printed::{MoveReader, prints_moves};
pub use questions::{Doubt, Start};
use thiserror::Error;

use super::{Puzzle, Rod};
use crate::image::Image;
use crate::machine::State;

#[derive(Debug, PartialEq)]
pub struct Towers {
    /// The sizes on each rod, from the bottom up.
    pub rods: [Vec<u32>; 3],
    /// The disc that has left one rod and not yet reached the next.
    pub lifted: Option<u32>,
    pub discs: u32,
    /// False while no move can be read. Then the rods are as at the start.
    pub is_followed: bool,
    /// The legal moves so far, if they can be counted.
    pub moves: Option<u64>,
    /// Why the number of discs is not known. Then only those that moved are on the rods.
    pub doubt: Option<Doubt>,
    /// The first move that breaks the rules. The towers stay as they were then.
    pub illegal: Option<IllegalMove>,
}

#[derive(Debug, PartialEq)]
pub struct IllegalMove {
    pub breach: Breach,
    pub evidence: Evidence,
}

/// What is wrong with a move. Rods count from 1, as in the assignment.
#[derive(Debug, Error, PartialEq)]
pub enum Breach {
    #[error("there is no rod {0}")]
    NoSuchRod(i64),
    #[error("rod {} is empty", .0.index() + 1)]
    EmptyRod(Rod),
    #[error("disc {disc} cannot go on the smaller disc {onto}, on rod {}", rod.index() + 1)]
    OntoSmaller { disc: u32, onto: u32, rod: Rod },
    #[error("a disc must go to another rod")]
    SameRod,
}

/// Where a run shows a move.
#[derive(Debug, PartialEq)]
pub enum Evidence {
    /// Its line starts at this index of the output.
    Printed(u64),
    /// The instruction after this many steps stored the disc.
    Stored(u64),
}

/// A moment of a run, as far as the towers go.
pub struct Moment<'m> {
    pub image: &'m Image,
    pub state: &'m State,
    /// All that has been printed, with the input echoed in it.
    pub transcript: &'m [u8],
    /// The first earlier state for which [`Arrays::is_disordered`] held.
    pub first_disorder: Option<&'m State>,
}

impl From<super::Error> for Breach {
    fn from(error: super::Error) -> Self {
        match error {
            super::Error::EmptyRod(rod) => Self::EmptyRod(rod),
            super::Error::OntoSmaller { disc, onto, rod } => Self::OntoSmaller {
                disc: disc.size(),
                onto: onto.size(),
                rod,
            },
            // One move can be refused in no other way.
            _ => Self::SameRod,
        }
    }
}

/// The sizes on each rod, from the bottom up.
pub fn piles(puzzle: &Puzzle) -> [Vec<u32>; 3] {
    Rod::ALL.map(|rod| {
        let discs = puzzle.discs_on(rod);
        discs.iter().map(|disc| disc.size()).collect()
    })
}

impl Towers {
    pub fn follow(moment: &Moment, reader: &mut MoveReader) -> Option<Self> {
        if let Some(towers) = reader.follow(moment.transcript) {
            return Some(towers);
        }

        let state = moment.first_disorder.unwrap_or(moment.state);
        if let Some(towers) = Arrays::of(moment.image).and_then(|arrays| arrays.towers(state)) {
            return Some(towers);
        }

        let start = Start::told_by(moment.transcript).ok()?;
        let mut towers = Self::standing(&start.puzzle()?, start.discs);
        if start.discs == 0 {
            // There is nothing to move, and so nothing that could be missed.
            towers.moves = Some(0);
        } else {
            towers.is_followed = false;
        }
        Some(towers)
    }

    /// The `discs` smallest discs of `puzzle`.
    fn standing(puzzle: &Puzzle, discs: u32) -> Self {
        let mut rods = piles(puzzle);
        for pile in &mut rods {
            pile.retain(|&size| size <= discs);
        }

        Self {
            rods,
            lifted: None,
            discs,
            is_followed: true,
            moves: None,
            doubt: None,
            illegal: None,
        }
    }
}
