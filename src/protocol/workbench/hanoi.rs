//! The cross-check, a slice at a time, and the game.

use std::sync::Arc;

use serde::Serialize;

use crate::hanoi::Rod;
use crate::hanoi::assignment::total_moves;
use crate::hanoi::game::{Game, Standing};
use crate::hanoi::verify::{self, Transcript};
use crate::image::Image;
use crate::protocol::view::illegal_move;

/// A slice ends once it has this many moves, or this many cases.
const SLICE_MOVES: u64 = 100_000;
const SLICE_CASES: usize = 200;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verified {
    /// The cases that have passed.
    done: u32,
    total: u32,
    /// The part of the work that they were, from 0 to 1.
    progress: f64,
    failure: Option<Mismatch>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Mismatch {
    input: String,
    reason: String,
}

pub fn verify(image: Image, from: usize) -> Verified {
    let (image, cases) = (Arc::new(image), verify::cases());
    let (mut done, mut moves, mut failure) = (from.min(cases.len()), 0, None);
    while failure.is_none()
        && moves < SLICE_MOVES
        && done < cases.len().min(from.saturating_add(SLICE_CASES))
    {
        failure = Transcript::of(&image, cases[done])
            .and_then(|it| it.compare(None, false))
            .err();
        moves += total_moves(cases[done].discs);
        done += usize::from(failure.is_none());
    }
    let failure = failure.map(|failure| {
        let finding = failure
            .finding(&image)
            .map(|finding| format!("\n{finding}"))
            .unwrap_or_default();
        Mismatch {
            input: failure.answers.typed().join("\n") + "\n",
            reason: format!("{}{finding}", failure.reason),
        }
    });
    let work = |cases: &[crate::hanoi::assignment::Answers]| {
        cases
            .iter()
            .map(|it| total_moves(it.discs) as f64)
            .sum::<f64>()
    };
    Verified {
        done: done as u32,
        total: cases.len() as u32,
        progress: work(&cases[..done]) / work(&cases),
        failure,
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    rods: [Vec<u32>; 3],
    /// The rods that a disc may be lifted from.
    liftable: [bool; 3],
    /// How many discs a game may have.
    most: u32,
    left: u32,
    won: bool,
    lost: bool,
    /// The best move from here. There is none once the discs are home.
    hint: Option<(u8, u8)>,
    /// Why the last move was refused.
    refusal: Option<String>,
}

pub fn play(discs: u32, moves: &[(u8, u8)]) -> Result<Position, String> {
    let mut game =
        Game::new(discs.clamp(1, Game::MOST_DISCS)).map_err(|error| error.to_string())?;
    let rod = |index: u8| {
        Rod::ALL
            .get(usize::from(index))
            .copied()
            .ok_or("there are three rods")
    };
    let mut refusal = None;
    for &(from, to) in moves {
        refusal = game.play(rod(from)?, rod(to)?).err().map(illegal_move);
    }
    Ok(Position {
        rods: Rod::ALL.map(|rod| {
            game.puzzle
                .discs_on(rod)
                .iter()
                .map(|disc| disc.size())
                .collect()
        }),
        liftable: Rod::ALL
            .map(|rod| game.hint().is_some() && !game.puzzle.discs_on(rod).is_empty()),
        most: Game::MOST_DISCS,
        left: game.moves_left() as u32,
        won: game.standing() == Standing::Won,
        lost: game.standing() == Standing::Lost,
        hint: game
            .hint()
            .map(|step| (step.from.index() as u8, step.to.index() as u8)),
        refusal,
    })
}
