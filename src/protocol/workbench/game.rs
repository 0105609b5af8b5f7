//! The game. The page keeps only the moves, and asks what they lead to.

use serde::{Deserialize, Serialize};

use super::AskError;
use crate::hanoi::follow::{Breach, piles};
use crate::hanoi::game::{Game, Standing};
use crate::hanoi::{Move, Rod};

/// Rods count from 0.
#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GameMove {
    from: u8,
    to: u8,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GamePosition {
    rods: [Vec<u32>; 3],
    /// The rods that a disc may be lifted from.
    liftable: [bool; 3],
    most_discs: u32,
    moves_left: u32,
    won: bool,
    lost: bool,
    /// The best move from here. There is none once the discs are home.
    hint: Option<GameMove>,
    /// Why the last move was refused.
    refusal: Option<String>,
}

impl From<Move> for GameMove {
    fn from(step: Move) -> Self {
        Self {
            from: step.from.index() as u8,
            to: step.to.index() as u8,
        }
    }
}

fn rod(index: u8) -> Result<Rod, AskError> {
    let found = Rod::ALL.get(usize::from(index));
    found.copied().ok_or(AskError::NoSuchRod)
}

pub fn play(discs: u32, moves: &[GameMove]) -> Result<GamePosition, AskError> {
    let mut game = Game::new(discs.clamp(1, Game::MOST_DISCS))?;
    let mut refusal = None;
    for &GameMove { from, to } in moves {
        refusal = game.play(rod(from)?, rod(to)?).err();
    }

    let rods = piles(&game.puzzle);
    let hint = game.hint();
    let is_over = hint.is_none();
    Ok(GamePosition {
        liftable: rods.each_ref().map(|pile| !is_over && !pile.is_empty()),
        rods,
        most_discs: Game::MOST_DISCS,
        moves_left: game.moves_left() as u32,
        won: game.standing() == Standing::Won,
        lost: game.standing() == Standing::Lost,
        hint: hint.map(GameMove::from),
        refusal: refusal.map(|error| Breach::from(error).to_string()),
    })
}
