//! The towers that a program's move lines lead to.

use super::questions::numbered_rod;
use super::{Breach, Doubt, Evidence, IllegalMove, Start, Towers};
use crate::hanoi::{Puzzle, Rod};

const OPENING: &str = "move disc on rod";

/// `move disc on rod 1 to rod 3`, with whatever numbers the program printed.
struct MoveLine {
    /// Where its first word starts in the transcript, and where the line ends.
    start: usize,
    end: usize,
    from: i64,
    to: i64,
}

/// One puzzle of a run. A program may ask its questions again and solve another.
#[derive(Clone)]
struct Round {
    puzzle: Puzzle,
    start: Result<Start, Doubt>,
    moves: u64,
    largest_moved: u32,
}

/// Whether a program's text has the assignment's move line.
pub fn prints_moves(text: &str) -> bool {
    text.as_bytes()
        .windows(OPENING.len())
        .any(|words| words.eq_ignore_ascii_case(OPENING.as_bytes()))
}

/// Remembers how far it has read, since most steps of a run print nothing and the others only add.
#[derive(Default)]
pub struct MoveReader {
    /// The transcript to the end of the last whole line with a legal move.
    read: Vec<u8>,
    round: Option<Round>,
}

impl MoveReader {
    /// Gives nothing if no move has been printed.
    pub(super) fn follow(&mut self, transcript: &[u8]) -> Option<Towers> {
        if !transcript.starts_with(&self.read) {
            *self = Self::default();
        }

        let mut latest = self.round.clone();
        for line in move_lines(transcript, self.read.len()) {
            let between = &transcript[self.read.len()..line.start];
            let round = Round::of_line(latest.take(), between, &line)?;
            let round = latest.insert(round);
            if let Err(breach) = round.play(&line) {
                let evidence = Evidence::Printed(line.start as u64);
                return Some(round.towers(Some(IllegalMove { breach, evidence })));
            }

            // A line with no end yet may still become another move.
            if let Some(with_end) = transcript.get(self.read.len()..=line.end) {
                self.read.extend_from_slice(with_end);
                self.round.clone_from(&latest);
            }
        }
        Some(latest?.towers(None))
    }
}

impl Round {
    /// It is still `so_far`, unless the questions are answered again `between` that round's last move and `line`.
    fn of_line(so_far: Option<Self>, between: &[u8], line: &MoveLine) -> Option<Self> {
        match so_far {
            None => Self::new(Start::told_by(between), line),
            Some(round) if between.trim_ascii().is_empty() => Some(round),
            Some(round) => match Start::told_by(between) {
                Ok(start) => Self::new(Ok(start), line),
                Err(_) => Some(round),
            },
        }
    }

    /// With the start in doubt, the tallest tower stands under the first move.
    /// A move that is illegal for it cannot be part of a legal run on any tower.
    fn new(start: Result<Start, Doubt>, first: &MoveLine) -> Option<Self> {
        let tallest = Start {
            discs: Puzzle::MOST_DISCS,
            source: numbered_rod(first.from).unwrap_or(Rod::Left),
        };

        Some(Self {
            puzzle: start.unwrap_or(tallest).puzzle()?,
            start,
            moves: 0,
            largest_moved: 0,
        })
    }

    fn play(&mut self, line: &MoveLine) -> Result<(), Breach> {
        let from = numbered_rod(line.from).ok_or(Breach::NoSuchRod(line.from))?;
        let to = numbered_rod(line.to).ok_or(Breach::NoSuchRod(line.to))?;
        let made = self.puzzle.move_disc(from, to)?;

        self.moves += 1;
        self.largest_moved = self.largest_moved.max(made.disc.size());
        Ok(())
    }

    fn towers(&self, illegal: Option<IllegalMove>) -> Towers {
        let refused_disc = match illegal.as_ref().map(|it| &it.breach) {
            Some(&Breach::OntoSmaller { disc, .. }) => disc,
            _ => 0,
        };
        let discs = match self.start {
            Ok(start) => start.discs,
            Err(_) => self.largest_moved.max(refused_disc),
        };

        Towers {
            moves: Some(self.moves),
            doubt: self.start.err(),
            illegal,
            ..Towers::standing(&self.puzzle, discs)
        }
    }
}

fn move_lines(transcript: &[u8], from: usize) -> impl Iterator<Item = MoveLine> {
    let lines = transcript[from..].split(|&byte| byte == b'\n');
    lines.filter_map(|line| move_line(transcript, line))
}

/// Reads `line` from its end, since a prompt may stand before the move.
fn move_line(transcript: &[u8], line: &[u8]) -> Option<MoveLine> {
    let (rest, to) = strip_number(line)?;
    let rest = strip_words(rest, "to rod")?;
    let (rest, from) = strip_number(rest)?;
    let before = strip_words(rest, OPENING)?;

    let line_start = nom::Offset::offset(transcript, line);
    Some(MoveLine {
        start: line_start + before.len(),
        end: line_start + line.len(),
        from,
        to,
    })
}

/// What stands before the number that `text` ends with, and that number.
fn strip_number(text: &[u8]) -> Option<(&[u8], i64)> {
    let text = text.trim_ascii_end();
    let space = text.iter().rposition(u8::is_ascii_whitespace)?;
    let number = str::from_utf8(&text[space + 1..]).ok()?.parse().ok()?;
    Some((&text[..space], number))
}

/// What stands before `words`, if `text` ends with them in either case.
fn strip_words<'t>(text: &'t [u8], words: &str) -> Option<&'t [u8]> {
    let text = text.trim_ascii_end();
    let (before, ending) = text.split_at(text.len().checked_sub(words.len())?);
    ending
        .eq_ignore_ascii_case(words.as_bytes())
        .then_some(before)
}
