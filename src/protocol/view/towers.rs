//! The Towers of Hanoi at one moment of a run.

use std::sync::Arc;

use serde::Serialize;

use crate::debug::{Session, Tripwire};
use crate::hanoi::follow::{self, Arrays, Evidence, Moment, MoveReader};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Towers {
    /// The sizes on each rod, from the bottom up.
    pub rods: [Vec<u32>; 3],
    /// The disc that is between two rods.
    pub lifted: Option<u32>,
    pub discs: u32,
    /// False while no move can be read. Then the rods are as at the start.
    pub is_followed: bool,
    /// The legal moves so far, if they can be counted.
    pub moves: Option<f64>,
    /// Why only the discs that have moved are on the rods.
    pub doubt: Option<String>,
    pub illegal: Option<IllegalMove>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct IllegalMove {
    pub reason: String,
    pub culprit: Culprit,
}

/// The way to the instruction that showed a move, in the form that `pep9/travel` takes.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "to", rename_all = "camelCase")]
pub enum Culprit {
    Output { index: f64 },
    Step { step: f64 },
}

impl From<follow::IllegalMove> for IllegalMove {
    fn from(illegal: follow::IllegalMove) -> Self {
        let culprit = match illegal.evidence {
            Evidence::Printed(index) => Culprit::Output {
                index: index as f64,
            },
            Evidence::Stored(step) => Culprit::Step { step: step as f64 },
        };
        Self {
            reason: illegal.breach.to_string(),
            culprit,
        }
    }
}

/// A disc that lies on a smaller one may be gone again before anyone looks,
/// so a run that has yet to start is made to remember the first.
pub fn watch_discs(session: &mut Session) {
    if let Some(arrays) = Arrays::of(session.image()) {
        session.lay_tripwire(Tripwire {
            written: arrays.extents(),
            is_tripped: Arc::new(move |state| arrays.is_disordered(state)),
        });
    }
}

fn followed(session: &Session, reader: &mut MoveReader) -> Option<follow::Towers> {
    let (lost, output) = session.output();
    let moment = Moment {
        image: session.image(),
        state: session.state(),
        // Without the first moves, the later ones mean nothing.
        transcript: if lost == 0 { output } else { &[] },
        first_disorder: session.tripped_at(),
    };
    follow::Towers::follow(&moment, reader)
}

pub fn of(session: &Session, reader: &mut MoveReader) -> Option<Towers> {
    let towers = followed(session, reader)?;
    Some(Towers {
        rods: towers.rods,
        lifted: towers.lifted,
        discs: towers.discs,
        is_followed: towers.is_followed,
        moves: towers.moves.map(|moves| moves as f64),
        doubt: towers.doubt.map(|doubt| doubt.to_string()),
        illegal: towers.illegal.map(IllegalMove::from),
    })
}

/// The first step by which the towers have seen `moves` moves, or else the furthest.
pub fn step_of_move(session: &mut Session, moves: u64) -> u64 {
    let has_come =
        |towers: follow::Towers| towers.moves.unwrap_or(0) >= moves || towers.illegal.is_some();

    let mut reader = MoveReader::default();
    let (mut low, mut high) = session.history().into_inner();
    while low < high {
        let middle = low.midpoint(high);
        session.jump(middle);
        if followed(session, &mut reader).is_some_and(has_come) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}
