//! The game: bring the discs from rod 0 to rod 2 in the fewest moves.

use super::assignment::total_moves;
use super::{Error, Move, Puzzle, Rod};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Playing,
    Won,
    /// The moves are used up.
    Lost,
}

pub struct Game {
    pub puzzle: Puzzle,
    pub discs: u32,
    pub made: Vec<Move>,
}

impl Game {
    pub const MOST_DISCS: u32 = 6;
    pub const START: Rod = Rod::Left;
    pub const GOAL: Rod = Rod::Right;

    pub fn new(discs: u32) -> Result<Self, Error> {
        Ok(Self {
            puzzle: Puzzle::new(discs, Self::START)?,
            discs,
            made: Vec::new(),
        })
    }

    pub fn moves_left(&self) -> u64 {
        total_moves(self.discs).saturating_sub(self.made.len() as u64)
    }

    pub fn standing(&self) -> Standing {
        match self.moves_left() {
            _ if self.puzzle.is_solved(Self::GOAL)
                && self.made.len() as u64 <= total_moves(self.discs) =>
            {
                Standing::Won
            }
            0 => Standing::Lost,
            _ => Standing::Playing,
        }
    }

    /// An illegal move is not counted.
    pub fn play(&mut self, from: Rod, to: Rod) -> Result<Move, Error> {
        self.puzzle
            .move_disc(from, to)
            .inspect(|&step| self.made.push(step))
    }

    /// Takes the last move back, and gives the move that did so.
    pub fn undo(&mut self) -> Option<Move> {
        self.made
            .pop()
            .and_then(|last| self.puzzle.move_disc(last.to, last.from).ok())
    }

    pub fn hint(&self) -> Option<Move> {
        self.puzzle.solve_from_here(Self::GOAL).next()
    }
}
