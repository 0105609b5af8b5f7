//! `pep9 hanoi play`

use std::io::{self, IsTerminal};

use thiserror::Error;

use super::picture;
use crate::cli::{Exit, Failure, Outcome, files, terminal};
use crate::hanoi::game::{Game, Standing};
use crate::hanoi::{self, Move, Puzzle, Rod, Solution};
use crate::text::{count, excerpt};

const MOST_DISCS: u32 = Game::MOST_DISCS;

/// How a game came to its end.
#[derive(PartialEq)]
enum GameEnd {
    Finished,
    PlayerLeft,
}

#[derive(PartialEq)]
enum Choice {
    Play,
    SeeSolution,
}

/// What is said to an answer, before the same question is asked again.
#[derive(Debug, Error)]
enum AskAgain {
    #[error("Please enter a number from 1 to {MOST_DISCS}.")]
    NotANumberOfDiscs,
    #[error("Please enter play or solution, or just p or s.")]
    NotAChoice,
    #[error("Hint: move disc {} from rod {} to rod {}.", .0.disc, .0.from, .0.to)]
    Hint(Move),
    #[error("There is no move to undo.")]
    NothingToUndo,
    #[error(
        "`{}` is not a move. Type two of the rods 0, 1 and 2, such as 0 2, or hint, undo or quit.",
        excerpt(.0)
    )]
    NotAMove(String),
    #[error("That move is illegal: {0}.")]
    Illegal(hanoi::Error),
}

pub fn main() -> Outcome {
    if play()? == GameEnd::PlayerLeft {
        terminal::show("Goodbye.\n")?;
    }
    Ok(Exit::Success)
}

fn play() -> Outcome<GameEnd> {
    let how_many = format!("How many discs (1 to {MOST_DISCS})? ");
    let Some(discs) = ask(&how_many, read_discs)? else {
        return Ok(GameEnd::PlayerLeft);
    };
    let which = "Do you want to play, or see the solution (play/solution)? ";
    let Some(choice) = ask(which, read_choice)? else {
        return Ok(GameEnd::PlayerLeft);
    };

    let mut game = Game::new(discs).map_err(Failure::usage)?;
    terminal::show(&picture::draw(&game.puzzle, discs))?;
    if choice == Choice::Play {
        return let_play(&mut game);
    }

    let solution = Puzzle::solve(discs, Game::START, Game::GOAL).map_err(Failure::usage)?;
    let moves = count(demonstrate(&mut game, solution)?, "move");
    terminal::show(&format!("Solved in {moves}.\n"))?;
    Ok(GameEnd::Finished)
}

fn read_discs(answer: &str) -> Result<u32, AskAgain> {
    match answer.parse() {
        Ok(discs @ 1..=MOST_DISCS) => Ok(discs),
        _ => Err(AskAgain::NotANumberOfDiscs),
    }
}

fn read_choice(answer: &str) -> Result<Choice, AskAgain> {
    match answer {
        "play" | "p" => Ok(Choice::Play),
        "solution" | "s" => Ok(Choice::SeeSolution),
        _ => Err(AskAgain::NotAChoice),
    }
}

fn let_play(game: &mut Game) -> Outcome<GameEnd> {
    let allowed = count(game.moves_left(), "move");
    terminal::show(&format!(
        "Bring every disc to rod {} in {allowed}. \
         Type two rods, such as 0 2, or hint, undo or quit.\n",
        Game::GOAL
    ))?;

    while game.standing() == Standing::Playing {
        let Some(step) = ask("Your move: ", |answer| try_move(game, answer))? else {
            return Ok(GameEnd::PlayerLeft);
        };
        show(game, step, game.moves_left())?;
    }

    if game.standing() == Standing::Won {
        let made = count(game.made.len(), "move");
        terminal::show(&format!("Congratulations! You solved it in {made}.\n"))?;
        return Ok(GameEnd::Finished);
    }

    terminal::show("You have lost: your moves are used up. This is the way on from here.\n")?;
    let way_on = game.puzzle.solve_from_here(Game::GOAL);
    let extra = count(demonstrate(game, way_on)?, "move");
    terminal::show(&format!(
        "That took {extra} more than the {allowed} that you had.\n"
    ))?;
    Ok(GameEnd::Finished)
}

/// Makes the move that `answer` names.
fn try_move(game: &mut Game, answer: &str) -> Result<Move, AskAgain> {
    if matches!(answer, "hint" | "h")
        && let Some(best) = game.hint()
    {
        return Err(AskAgain::Hint(best));
    }
    if matches!(answer, "undo" | "u") {
        return game.undo().ok_or(AskAgain::NothingToUndo);
    }

    let Some((from, to)) = two_rods(answer) else {
        return Err(AskAgain::NotAMove(answer.into()));
    };
    game.play(from, to).map_err(AskAgain::Illegal)
}

/// Gives how many moves it showed.
fn demonstrate(game: &mut Game, solution: Solution) -> Outcome<usize> {
    let steps: Vec<Move> = solution.collect();
    let mut left = steps.len() as u64;
    for step in &steps {
        let step = game.play(step.from, step.to).map_err(Failure::usage)?;
        left -= 1;
        show(game, step, left)?;
    }
    Ok(steps.len())
}

fn show(game: &Game, step: Move, left: u64) -> Outcome<()> {
    let picture = picture::draw(&game.puzzle, game.discs);
    let left = count(left, "move");
    terminal::show(&format!("{step}\n{picture}{left} left\n"))
}

/// `0 2`, `02`, `0,2` or `0->2`.
fn two_rods(answer: &str) -> Option<(Rod, Rod)> {
    let mut chars = answer.chars();
    let from = rod_numbered(chars.next()?)?;
    let to = rod_numbered(chars.next_back()?)?;

    let between = chars.as_str().trim();
    matches!(between, "" | "," | "->").then_some((from, to))
}

fn rod_numbered(digit: char) -> Option<Rod> {
    let number = digit.to_digit(10)?;
    Rod::ALL.get(number as usize).copied()
}

/// Asks until `understand` accepts the answer. Gives nothing after `quit` or the end of the input.
fn ask<T>(
    prompt: &str,
    mut understand: impl FnMut(&str) -> Result<T, AskAgain>,
) -> Outcome<Option<T>> {
    loop {
        terminal::show(prompt)?;
        let line = files::read_line()?;
        // At a terminal, the player's Enter has ended the line.
        if line.is_none() || !io::stdin().is_terminal() {
            terminal::show("\n")?;
        }

        let Some(line) = line else {
            return Ok(None);
        };
        match line.trim().to_lowercase().as_str() {
            "quit" | "q" => return Ok(None),
            "" => {}
            answer => match understand(answer) {
                Ok(understood) => return Ok(Some(understood)),
                Err(reply) => terminal::show(&format!("{reply}\n"))?,
            },
        }
    }
}
