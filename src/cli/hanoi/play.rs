//! `pep9 hanoi play`

use std::io::{self, IsTerminal};

use super::picture;
use crate::cli::{Exit, Failure, Outcome, console, files};
use crate::hanoi::assignment::total_moves;
use crate::hanoi::{Move, Puzzle, Rod, Solution};
use crate::text::{count, excerpt};

const MOST_DISCS: u32 = 6;
const START: Rod = Rod::Left;
const GOAL: Rod = Rod::Right;

pub fn main() -> Outcome {
    if play()?.is_none() {
        console::show("Goodbye.\n")?;
    }
    Ok(Exit::Success)
}

/// Gives nothing if the player leaves before the end.
fn play() -> Outcome<Option<()>> {
    let discs = ask(&format!("How many discs (1 to {MOST_DISCS})? "), |answer| {
        let discs = answer.parse().ok().filter(|discs| (1..=MOST_DISCS).contains(discs));
        discs.ok_or(format!("Please enter a number from 1 to {MOST_DISCS}."))
    })?;
    let Some(discs) = discs else { return Ok(None) };
    let wants_to_play = ask("Do you want to play, or see the solution (play/solution)? ", |answer| match answer {
        "play" | "p" => Ok(true),
        "solution" | "s" => Ok(false),
        _ => Err("Please enter play or solution, or just p or s.".into()),
    })?;
    let Some(wants_to_play) = wants_to_play else { return Ok(None) };

    let mut game = Game { puzzle: Puzzle::new(discs, START).map_err(Failure::usage)?, discs };
    console::show(&picture::draw(&game.puzzle, discs))?;
    if wants_to_play {
        game.let_play()
    } else {
        game.demonstrate(Puzzle::solve(discs, START, GOAL).map_err(Failure::usage)?).map(Some)
    }
}

struct Game {
    puzzle: Puzzle,
    discs: u32,
}

impl Game {
    fn let_play(&mut self) -> Outcome<Option<()>> {
        let allowed = total_moves(self.discs);
        console::show(&format!(
            "Bring every disc to rod {GOAL} in {}. Type two rods, such as 0 2, or hint or quit.\n",
            count(allowed, "move")
        ))?;
        for left in (0..allowed).rev() {
            let Some(step) = ask("Your move: ", |answer| self.try_move(answer))? else { return Ok(None) };
            self.show(step, left)?;
            if self.puzzle.is_solved(GOAL) {
                return console::show(&format!(
                    "Congratulations! You solved it in {}.\n",
                    count(allowed - left, "move")
                ))
                .map(Some);
            }
        }
        console::show("You have lost: your moves are used up. This is the way on from here.\n")?;
        self.demonstrate(self.puzzle.solve_from_here(GOAL)).map(Some)
    }

    /// Makes the move that `answer` names, or gives what to say instead.
    fn try_move(&mut self, answer: &str) -> Result<Move, String> {
        if let ("hint" | "h", Some(best)) = (answer, self.puzzle.solve_from_here(GOAL).next()) {
            return Err(format!("Hint: move disc {} from rod {} to rod {}.", best.disc, best.from, best.to));
        }
        let (from, to) = two_rods(answer).ok_or_else(|| {
            format!(
                "`{}` is not a move. Type two of the rods 0, 1 and 2, such as 0 2, or hint or quit.",
                excerpt(answer)
            )
        })?;
        self.puzzle.move_disc(from, to).map_err(|error| format!("That move is illegal: {error}."))
    }

    fn demonstrate(&mut self, solution: Solution) -> Outcome<()> {
        let steps: Vec<Move> = solution.collect();
        for (left, step) in (0..steps.len() as u64).rev().zip(&steps) {
            let step = self.puzzle.move_disc(step.from, step.to).map_err(Failure::usage)?;
            self.show(step, left)?;
        }
        console::show(&format!("Solved in {}.\n", count(steps.len(), "move")))
    }

    fn show(&self, step: Move, left: u64) -> Outcome<()> {
        console::show(&format!("{step}\n{}{} left\n", picture::draw(&self.puzzle, self.discs), count(left, "move")))
    }
}

/// `0 2`, `02`, `0,2` or `0->2`.
fn two_rods(answer: &str) -> Option<(Rod, Rod)> {
    let rod = |digit: char| Rod::ALL.get(digit.to_digit(10)? as usize).copied();
    let mut chars = answer.chars();
    let rods = (rod(chars.next()?)?, rod(chars.next_back()?)?);
    matches!(chars.as_str().trim(), "" | "," | "->").then_some(rods)
}

/// Asks until `understand` accepts the answer. Gives nothing after `quit` or the end of the input.
fn ask<T>(prompt: &str, mut understand: impl FnMut(&str) -> Result<T, String>) -> Outcome<Option<T>> {
    loop {
        console::show(prompt)?;
        let line = files::read_line()?;
        // At a terminal, the player's Enter has ended the line.
        if line.is_none() || !io::stdin().is_terminal() {
            console::show("\n")?;
        }
        let Some(answer) = line.map(|line| line.trim().to_lowercase()) else { return Ok(None) };
        match answer.as_str() {
            "quit" | "q" => return Ok(None),
            "" => {}
            answer => match understand(answer) {
                Ok(understood) => return Ok(Some(understood)),
                Err(reply) => console::show(&(reply + "\n"))?,
            },
        }
    }
}
