//! The stretches of two programs that match.

use std::fmt;

use super::Outline;
use super::outline::Phrase;

/// A part goes on across this many steps that match nothing, on either side.
const WIDEST_GAP: usize = 2;
/// Anything shorter is a scrap that would only distract.
const SHORTEST_PART: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.first, self.last)
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MatchingPart {
    pub lines: Lines,
    pub other_lines: Lines,
}

/// A step of one program, and its twin in the other.
#[derive(Clone, Copy)]
struct Twins {
    ours: usize,
    theirs: usize,
}

pub fn between(ours: &Outline, theirs: &Outline) -> Vec<MatchingPart> {
    let twins = twins(ours, theirs);
    let follows = |a: &Twins, b: &Twins| {
        let is_near = |from: usize, to: usize| from < to && to - from <= WIDEST_GAP + 1;
        is_near(a.ours, b.ours) && is_near(a.theirs, b.theirs)
    };

    let stretches = twins
        .chunk_by(follows)
        .filter(|it| it.len() >= SHORTEST_PART);
    let parts = stretches.map(|stretch| {
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        MatchingPart {
            lines: Lines {
                first: ours.lines[first.ours],
                last: ours.lines[last.ours],
            },
            other_lines: Lines {
                first: theirs.lines[first.theirs],
                last: theirs.lines[last.theirs],
            },
        }
    });
    parts.collect()
}

/// In the order of our steps. No step has two twins.
fn twins(ours: &Outline, theirs: &Outline) -> Vec<Twins> {
    let mut common = common_phrases(ours, theirs);
    // A phrase that stands once in each program is the surest, so it goes first.
    common.sort_by_key(|same| same.ours.len() + same.theirs.len());

    let mut twin_of: Vec<Option<usize>> = vec![None; ours.lines.len()];
    let mut is_taken = vec![false; theirs.lines.len()];
    for same in common {
        for (our, their) in same.ours.iter().zip(same.theirs) {
            let steps = our.steps.map(usize::from).into_iter();
            for (ours, theirs) in steps.zip(their.steps.map(usize::from)) {
                if twin_of[ours].is_none() && !is_taken[theirs] {
                    twin_of[ours] = Some(theirs);
                    is_taken[theirs] = true;
                }
            }
        }
    }

    let steps = twin_of.into_iter().enumerate();
    steps
        .filter_map(|(ours, twin)| twin.map(|theirs| Twins { ours, theirs }))
        .collect()
}

/// Every place of one phrase, in each program.
struct CommonPhrase<'c> {
    ours: &'c [Phrase],
    theirs: &'c [Phrase],
}

fn common_phrases<'c>(ours: &'c Outline, theirs: &'c Outline) -> Vec<CommonPhrase<'c>> {
    let is_same = |a: &Phrase, b: &Phrase| a.key == b.key;
    let mut their_phrases = theirs.phrases.chunk_by(is_same).peekable();

    let mut common = Vec::new();
    for ours in ours.phrases.chunk_by(is_same) {
        let key = ours[0].key;
        while their_phrases.next_if(|it| it[0].key < key).is_some() {}
        if let Some(theirs) = their_phrases.next_if(|it| it[0].key == key) {
            common.push(CommonPhrase { ours, theirs });
        }
    }
    common
}
