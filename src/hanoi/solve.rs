//! Three ways to know the shortest solution. None needs recursion, or even a stack.

use super::{Error, Move, Puzzle, Rod};

/// The moves of a shortest solution, worked out one at a time in constant memory.
#[derive(Clone, Debug)]
pub struct Solution {
    puzzle: Puzzle,
    goal: Rod,
    /// For the cyclic method: the pairs of rods to move between, the next one first.
    cycle: Option<[(Rod, Rod); 3]>,
}

impl Puzzle {
    /// The 2^n - 1 moves that take `discs` discs from `from` to `to`, by the cyclic method.
    ///
    /// Between any two rods that are not both empty there is exactly one legal move. So it is
    /// enough to go round the three pairs of rods, in an order that depends on whether n is even.
    ///
    /// ```
    /// # use pep9::hanoi::{Puzzle, Rod};
    /// let steps: Vec<String> = Puzzle::solve(2, Rod::Left, Rod::Right)?.map(|step| step.to_string()).collect();
    /// assert_eq!(steps, [
    ///     "disc 1 moved from rod 0 to rod 1",
    ///     "disc 2 moved from rod 0 to rod 2",
    ///     "disc 1 moved from rod 1 to rod 2",
    /// ]);
    /// # Ok::<(), pep9::hanoi::Error>(())
    /// ```
    pub fn solve(discs: u32, from: Rod, to: Rod) -> Result<Solution, Error> {
        if from == to {
            return Err(Error::SameRod(from));
        }
        let spare = Rod::spare(from, to);
        let (first, second) = if discs.is_multiple_of(2) {
            (spare, to)
        } else {
            (to, spare)
        };
        let cycle = Some([(from, first), (from, second), (second, first)]);
        Ok(Solution {
            puzzle: Self::new(discs, from)?,
            goal: to,
            cycle,
        })
    }

    /// The fewest moves that bring every disc from this position to `goal`.
    ///
    /// ```
    /// # use pep9::hanoi::{Puzzle, Rod};
    /// let puzzle = Puzzle::with_discs_on(&[Rod::Left, Rod::Middle, Rod::Right])?;
    /// assert_eq!(puzzle.solve_from_here(Rod::Right).count(), 2);
    /// # Ok::<(), pep9::hanoi::Error>(())
    /// ```
    pub fn solve_from_here(&self, goal: Rod) -> Solution {
        Solution {
            puzzle: self.clone(),
            goal,
            cycle: None,
        }
    }

    /// The first move on the shortest way to `goal`.
    ///
    /// The largest disc that is not on the goal must go there, and for that all the smaller ones
    /// must first gather on the third rod. That is the same problem with a new goal, so one pass
    /// from large to small ends at the disc that can move now.
    fn best_move(&self, mut goal: Rod) -> Option<Move> {
        let mut best = None;
        for disc in self.largest_first() {
            let from = self.rod_of(disc);
            if from != goal {
                best = Some(Move {
                    disc,
                    from,
                    to: goal,
                });
                goal = Rod::spare(from, goal);
            }
        }
        best
    }

    /// The position after the first `moves` moves of [`Self::solve`], found without making them.
    ///
    /// The largest disc moves once, exactly halfway. Before that, the others are on their way to the
    /// spare rod; after it, on their way from there. So each bit of `moves` places one disc.
    pub(super) fn after(moves: u64, discs: u32, mut from: Rod, mut to: Rod) -> Result<Self, Error> {
        let start = Self::new(discs, from)?;
        let mut rods = [0; 3];
        for disc in start.largest_first() {
            let spare = Rod::spare(from, to);
            if moves & disc.bit() == 0 {
                rods[from.index()] |= disc.bit();
                to = spare;
            } else {
                rods[to.index()] |= disc.bit();
                from = spare;
            }
        }
        Ok(Self { rods })
    }
}

impl Iterator for Solution {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        let step = match &mut self.cycle {
            _ if self.puzzle.is_solved(self.goal) => return None,
            None => self.puzzle.best_move(self.goal)?,
            Some(cycle) => {
                let [(one, other), second, third] = *cycle;
                *cycle = [second, third, (one, other)];
                self.puzzle
                    .legal_move(one, other)
                    .or_else(|_| self.puzzle.legal_move(other, one))
                    .ok()?
            }
        };
        self.puzzle.apply(step);
        Some(step)
    }
}
