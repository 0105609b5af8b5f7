//! `pep9 hanoi play`

use std::io::{self, IsTerminal};

use super::picture;
use crate::cli::{Exit, Failure, Outcome, files, terminal};
use crate::hanoi::game::{Game, Standing};
use crate::hanoi::{Move, Puzzle, Rod, Solution};
use crate::text::{count, excerpt};

const MOST_DISCS: u32 = Game::MOST_DISCS;

pub fn main() -> Outcome {
    if play()?.is_none() {
        terminal::show("Goodbye.\n")?;
    }
    Ok(Exit::Success)
}

/// Gives nothing if the player leaves before the end.
fn play() -> Outcome<Option<()>> {
    let discs = ask(&format!("How many discs (1 to {MOST_DISCS})? "), |answer| {
        let discs = answer
            .parse()
            .ok()
            .filter(|discs| (1..=MOST_DISCS).contains(discs));
        discs.ok_or(format!("Please enter a number from 1 to {MOST_DISCS}."))
    })?;
    let Some(discs) = discs else { return Ok(None) };
    let wants_to_play = ask(
        "Do you want to play, or see the solution (play/solution)? ",
        |answer| match answer {
            "play" | "p" => Ok(true),
            "solution" | "s" => Ok(false),
            _ => Err("Please enter play or solution, or just p or s.".into()),
        },
    )?;
    let Some(wants_to_play) = wants_to_play else {
        return Ok(None);
    };

    let mut game = Game::new(discs).map_err(Failure::usage)?;
    terminal::show(&picture::draw(&game.puzzle, discs))?;
    if wants_to_play {
        return let_play(&mut game);
    }
    let moves = demonstrate(
        &mut game,
        Puzzle::solve(discs, Game::START, Game::GOAL).map_err(Failure::usage)?,
    )?;
    terminal::show(&format!("Solved in {}.\n", count(moves, "move"))).map(Some)
}

fn let_play(game: &mut Game) -> Outcome<Option<()>> {
    let allowed = count(game.moves_left(), "move");
    terminal::show(&format!(
        "Bring every disc to rod {} in {allowed}. Type two rods, such as 0 2, or hint, undo or quit.\n",
        Game::GOAL
    ))?;
    while game.standing() == Standing::Playing {
        let Some(step) = ask("Your move: ", |answer| try_move(game, answer))? else {
            return Ok(None);
        };
        show(game, step, game.moves_left())?;
    }
    if game.standing() == Standing::Won {
        return terminal::show(&format!(
            "Congratulations! You solved it in {}.\n",
            count(game.made.len(), "move")
        ))
        .map(Some);
    }
    terminal::show("You have lost: your moves are used up. This is the way on from here.\n")?;
    let moves = demonstrate(game, game.puzzle.solve_from_here(Game::GOAL))?;
    terminal::show(&format!(
        "That took {} more than the {allowed} that you had.\n",
        count(moves, "move")
    ))
    .map(Some)
}

/// Makes the move that `answer` names, or gives what to say instead.
fn try_move(game: &mut Game, answer: &str) -> Result<Move, String> {
    match (answer, game.hint()) {
        ("hint" | "h", Some(best)) => {
            return Err(format!(
                "Hint: move disc {} from rod {} to rod {}.",
                best.disc, best.from, best.to
            ));
        }
        ("undo" | "u", _) => return game.undo().ok_or("There is no move to undo.".into()),
        _ => {}
    }
    let (from, to) = two_rods(answer).ok_or_else(|| {
        format!(
            "`{}` is not a move. Type two of the rods 0, 1 and 2, such as 0 2, or hint, undo or quit.",
            excerpt(answer)
        )
    })?;
    game.play(from, to)
        .map_err(|error| format!("That move is illegal: {error}."))
}

/// Gives how many moves it showed.
fn demonstrate(game: &mut Game, solution: Solution) -> Outcome<usize> {
    let steps: Vec<Move> = solution.collect();
    for (left, step) in (0..steps.len() as u64).rev().zip(&steps) {
        let step = game.play(step.from, step.to).map_err(Failure::usage)?;
        show(game, step, left)?;
    }
    Ok(steps.len())
}

fn show(game: &Game, step: Move, left: u64) -> Outcome<()> {
    terminal::show(&format!(
        "{step}\n{}{} left\n",
        picture::draw(&game.puzzle, game.discs),
        count(left, "move")
    ))
}

/// `0 2`, `02`, `0,2` or `0->2`.
fn two_rods(answer: &str) -> Option<(Rod, Rod)> {
    let rod = |digit: char| Rod::ALL.get(digit.to_digit(10)? as usize).copied();
    let mut chars = answer.chars();
    let rods = (rod(chars.next()?)?, rod(chars.next_back()?)?);
    matches!(chars.as_str().trim(), "" | "," | "->").then_some(rods)
}

/// Asks until `understand` accepts the answer. Gives nothing after `quit` or the end of the input.
fn ask<T>(
    prompt: &str,
    mut understand: impl FnMut(&str) -> Result<T, String>,
) -> Outcome<Option<T>> {
    loop {
        terminal::show(prompt)?;
        let line = files::read_line()?;
        // At a terminal, the player's Enter has ended the line.
        if line.is_none() || !io::stdin().is_terminal() {
            terminal::show("\n")?;
        }
        let Some(answer) = line.map(|line| line.trim().to_lowercase()) else {
            return Ok(None);
        };
        match answer.as_str() {
            "quit" | "q" => return Ok(None),
            "" => {}
            answer => match understand(answer) {
                Ok(understood) => return Ok(Some(understood)),
                Err(reply) => terminal::show(&(reply + "\n"))?,
            },
        }
    }
}
