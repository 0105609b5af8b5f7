//! A position, and the rules for changing it.

use std::fmt;

use super::{Disc, Move, Rod};

/// Why an operation was refused. A refused operation changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// More than [`Puzzle::MOST_DISCS`] were asked for.
    #[error("a puzzle has at most 64 discs, not {0}")]
    TooManyDiscs(u32),
    /// One rod was named for two parts that need different rods.
    #[error("rod {0} is named twice, but the rods must differ")]
    SameRod(Rod),
    /// There is no disc to take.
    #[error("rod {0} is empty")]
    EmptyRod(Rod),
    /// The rod has fewer discs than were to be moved.
    #[error("rod {rod} has only {has} of the {wanted} discs to be moved")]
    TooFewDiscs {
        /// The rod that they were to leave.
        rod: Rod,
        /// How many discs it has.
        has: u32,
        /// How many were asked for.
        wanted: u32,
    },
    /// A disc would land on a smaller one.
    #[error("disc {disc} cannot go on the smaller disc {onto}, on rod {rod}")]
    OntoSmaller {
        /// The disc that would move.
        disc: Disc,
        /// The disc that it would cover.
        onto: Disc,
        /// The rod where that would happen.
        rod: Rod,
    },
}

/// Three rods with discs on them, never a larger above a smaller.
///
/// Each rod has room for all the discs, so none can overflow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    /// Discs on a rod are always in order, so it is enough to know which they are: a bit for each.
    pub(super) rods: [u64; 3],
}

impl Puzzle {
    /// The number of discs in the legend, and the most that a puzzle can have.
    pub const MOST_DISCS: u32 = 64;

    /// The starting position: `discs` discs, all on `rod`.
    pub fn new(discs: u32, rod: Rod) -> Result<Self, Error> {
        if discs > Self::MOST_DISCS {
            return Err(Error::TooManyDiscs(discs));
        }
        let mut rods = [0; 3];
        rods[rod.index()] = ((1_u128 << discs) - 1) as u64;
        Ok(Self { rods })
    }

    /// The position in which disc 1 is on `rods[0]`, disc 2 on `rods[1]`, and so on.
    pub fn with_discs_on(rods: &[Rod]) -> Result<Self, Error> {
        let discs = u32::try_from(rods.len()).unwrap_or(u32::MAX);
        let mut puzzle = Self::new(discs, Rod::Left)?;
        for (size, &to) in (1..).zip(rods) {
            puzzle.apply(Move {
                disc: Disc(size),
                from: Rod::Left,
                to,
            });
        }
        Ok(puzzle)
    }

    /// The discs on `rod`, from the bottom up. Printing the puzzle shows all three rods.
    ///
    /// ```
    /// # use pep9::hanoi::{Puzzle, Rod};
    /// let puzzle = Puzzle::with_discs_on(&[Rod::Right, Rod::Left, Rod::Left])?;
    /// let sizes: Vec<u32> = puzzle.discs_on(Rod::Left).iter().map(|disc| disc.size()).collect();
    /// assert_eq!(sizes, [3, 2]);
    /// assert_eq!(puzzle.to_string(), "rod 0: 3 2\nrod 1:\nrod 2: 1");
    /// # Ok::<(), pep9::hanoi::Error>(())
    /// ```
    pub fn discs_on(&self, rod: Rod) -> Vec<Disc> {
        self.largest_first()
            .filter(|&disc| self.rod_of(disc) == rod)
            .collect()
    }

    /// Whether every disc is on `goal`.
    pub fn is_solved(&self, goal: Rod) -> bool {
        Rod::ALL
            .into_iter()
            .all(|rod| rod == goal || self.top(rod).is_none())
    }

    /// Whether the top disc of `from` may go on `to`.
    ///
    /// ```
    /// # use pep9::hanoi::{Puzzle, Rod};
    /// let puzzle = Puzzle::new(3, Rod::Left)?;
    /// assert!(puzzle.is_legal(Rod::Left, Rod::Right));
    /// assert!(!puzzle.is_legal(Rod::Middle, Rod::Right));
    /// # Ok::<(), pep9::hanoi::Error>(())
    /// ```
    pub fn is_legal(&self, from: Rod, to: Rod) -> bool {
        self.legal_move(from, to).is_ok()
    }

    /// Moves the top disc of `from` to `to`.
    ///
    /// ```
    /// # use pep9::hanoi::{Error, Puzzle, Rod};
    /// let mut puzzle = Puzzle::new(3, Rod::Left)?;
    /// let step = puzzle.move_disc(Rod::Left, Rod::Right)?;
    /// assert_eq!(step.to_string(), "disc 1 moved from rod 0 to rod 2");
    /// assert!(matches!(puzzle.move_disc(Rod::Left, Rod::Right), Err(Error::OntoSmaller { .. })));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn move_disc(&mut self, from: Rod, to: Rod) -> Result<Move, Error> {
        let step = self.legal_move(from, to)?;
        self.apply(step);
        Ok(step)
    }

    /// Moves the top `count` discs of `from` to `to` by way of `via`, and tells `report` each step.
    ///
    /// ```
    /// # use pep9::hanoi::{Puzzle, Rod};
    /// let mut puzzle = Puzzle::new(5, Rod::Left)?;
    /// let mut steps = 0;
    /// puzzle.move_discs(3, Rod::Left, Rod::Middle, Rod::Right, |_| steps += 1)?;
    /// assert_eq!(steps, 7);
    /// assert_eq!(puzzle.to_string(), "rod 0: 5 4\nrod 1: 3 2 1\nrod 2:");
    /// # Ok::<(), pep9::hanoi::Error>(())
    /// ```
    pub fn move_discs(
        &mut self,
        count: u32,
        from: Rod,
        to: Rod,
        via: Rod,
        mut report: impl FnMut(Move),
    ) -> Result<(), Error> {
        if from == to || from == via || to == via {
            return Err(Error::SameRod(if from == to { from } else { via }));
        }
        let pile = self.discs_on(from);
        let too_few = Error::TooFewDiscs {
            rod: from,
            has: pile.len() as u32,
            wanted: count,
        };
        let moving = &pile[pile.len().checked_sub(count as usize).ok_or(too_few)?..];
        // The largest goes straight to `to`, and the second largest is the largest to visit `via`.
        // If those two can land, every step is legal, so nothing need ever be undone.
        for (&disc, rod) in moving.iter().zip([to, via]) {
            self.check_landing(disc, rod)?;
        }
        // The moving discs travel just as the discs of a whole puzzle of that size would.
        for step in Self::solve(count, from, to)? {
            report(self.move_disc(step.from, step.to)?);
        }
        Ok(())
    }

    pub(super) fn legal_move(&self, from: Rod, to: Rod) -> Result<Move, Error> {
        if from == to {
            return Err(Error::SameRod(from));
        }
        let disc = self.top(from).ok_or(Error::EmptyRod(from))?;
        self.check_landing(disc, to)?;
        Ok(Move { disc, from, to })
    }

    fn check_landing(&self, disc: Disc, rod: Rod) -> Result<(), Error> {
        match self.top(rod) {
            Some(onto) if onto < disc => Err(Error::OntoSmaller { disc, onto, rod }),
            _ => Ok(()),
        }
    }

    pub(super) fn apply(&mut self, step: Move) {
        self.rods[step.from.index()] &= !step.disc.bit();
        self.rods[step.to.index()] |= step.disc.bit();
    }

    /// The top disc is the smallest, which is the lowest bit.
    fn top(&self, rod: Rod) -> Option<Disc> {
        let discs = self.rods[rod.index()];
        (discs != 0).then(|| Disc(discs.trailing_zeros() + 1))
    }

    pub(super) fn rod_of(&self, disc: Disc) -> Rod {
        Rod::ALL
            .into_iter()
            .find(|rod| self.rods[rod.index()] & disc.bit() != 0)
            .unwrap_or(Rod::Left)
    }

    pub(super) fn largest_first(&self) -> impl Iterator<Item = Disc> + use<> {
        (1..=self.rods.iter().map(|discs| discs.count_ones()).sum())
            .rev()
            .map(Disc)
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rod in Rod::ALL {
            write!(f, "{}rod {rod}:", if rod == Rod::Left { "" } else { "\n" })?;
            self.discs_on(rod)
                .iter()
                .try_for_each(|disc| write!(f, " {disc}"))?;
        }
        Ok(())
    }
}
