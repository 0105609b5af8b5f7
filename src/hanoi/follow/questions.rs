//! How many discs a run has, and where they start. A number that was typed
//! means that only if it answers the assignment's question.

use thiserror::Error;

use crate::hanoi::{Puzzle, Rod};

const DISCS_QUESTION: &str = "number of discs";
const SOURCE_QUESTION: &str = "source rod";

/// The questions stand just before the moves, so a flood of output need not be searched.
const LONGEST_DIALOGUE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub discs: u32,
    pub source: Rod,
}

/// Why the start is not known.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum Doubt {
    #[error("the program did not ask for `Number of discs` and `Source rod`")]
    NotAsked,
    #[error("the answers to `Number of discs` and `Source rod` name no tower")]
    NotAnswered,
}

/// The last time that a question was asked, as indexes into the dialogue.
#[derive(Clone, Copy)]
struct Prompt {
    start: usize,
    end: usize,
}

impl Start {
    /// `transcript` has the input echoed in it, and ends before the first move.
    pub fn told_by(transcript: &[u8]) -> Result<Self, Doubt> {
        let tail = &transcript[transcript.len().saturating_sub(LONGEST_DIALOGUE)..];
        let dialogue = String::from_utf8_lossy(tail).to_ascii_lowercase();
        let for_discs = last_prompt(&dialogue, DISCS_QUESTION).ok_or(Doubt::NotAsked)?;
        let for_source = last_prompt(&dialogue, SOURCE_QUESTION).ok_or(Doubt::NotAsked)?;

        let discs = answer(&dialogue, for_discs, for_source)
            .and_then(|number| u32::try_from(number).ok())
            .filter(|&discs| discs <= Puzzle::MOST_DISCS);
        let source = answer(&dialogue, for_source, for_discs).and_then(numbered_rod);

        match (discs, source) {
            (Some(discs), Some(source)) => Ok(Self { discs, source }),
            _ => Err(Doubt::NotAnswered),
        }
    }

    pub(super) fn puzzle(self) -> Option<Puzzle> {
        Puzzle::new(self.discs, self.source).ok()
    }
}

/// The assignment counts its rods from 1.
pub(super) fn numbered_rod(number: i64) -> Option<Rod> {
    let index = usize::try_from(number.checked_sub(1)?).ok()?;
    Rod::ALL.get(index).copied()
}

/// A prompt is the question, perhaps a remark in brackets, and a colon or a question mark.
fn last_prompt(dialogue: &str, question: &str) -> Option<Prompt> {
    dialogue.rmatch_indices(question).find_map(|(start, _)| {
        let mut rest = dialogue[start + question.len()..].trim_start_matches(' ');
        if rest.starts_with('(') {
            rest = rest.split_once(')')?.1.trim_start_matches(' ');
        }

        let after = rest.strip_prefix([':', '?'])?;
        let end = dialogue.len() - after.len();
        Some(Prompt { start, end })
    })
}

fn answer(dialogue: &str, prompt: Prompt, other: Prompt) -> Option<i64> {
    let typed_here = dialogue[prompt.end..].split_whitespace().next();
    if let Some(number) = typed_here.and_then(|word| word.parse().ok()) {
        return Some(number);
    }

    // Answers may share a line, which is echoed whole after the first question.
    // Its second word is this answer only if nothing else was asked between.
    let between = dialogue.get(other.end..prompt.start)?.trim();
    if between.contains('\n') {
        return None;
    }
    between.split_whitespace().nth(1)?.parse().ok()
}
