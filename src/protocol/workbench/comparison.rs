//! The cross-check with the reference solver, a slice at a time so that the page can show progress.

use std::sync::Arc;

use serde::Serialize;

use crate::hanoi::assignment::{Answers, total_moves};
use crate::hanoi::verify::{self, Failure, Transcript};
use crate::image::Image;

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

pub fn slice(image: Image, from: usize) -> Verified {
    let image = Arc::new(image);
    let cases = verify::cases();
    let from = from.min(cases.len());

    let mut done = from;
    let mut failure = None;
    for &case in cases[from..].iter().take(SLICE_CASES) {
        if moves_in(&cases[from..done]) >= SLICE_MOVES {
            break;
        }
        if let Err(failed) = Transcript::of(&image, case).and_then(|it| it.compare(None, false)) {
            failure = Some(mismatch(&image, &failed));
            break;
        }
        done += 1;
    }

    Verified {
        done: done as u32,
        total: cases.len() as u32,
        progress: moves_in(&cases[..done]) as f64 / moves_in(&cases) as f64,
        failure,
    }
}

fn moves_in(cases: &[Answers]) -> u64 {
    cases.iter().map(|case| total_moves(case.discs)).sum()
}

fn mismatch(image: &Arc<Image>, failure: &Failure) -> Mismatch {
    let reason = match failure.finding(image) {
        Some(finding) => format!("{}\n{finding}", failure.reason),
        None => failure.reason.to_string(),
    };
    Mismatch {
        input: failure.answers.typed().join("\n") + "\n",
        reason,
    }
}
