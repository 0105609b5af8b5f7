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

/// Gives nothing if no move has been printed.
pub(super) fn follow(transcript: &[u8]) -> Option<Towers> {
    let mut lines = move_lines(transcript).peekable();
    let first = lines.peek()?;
    let mut round = Round::new(Start::told_by(&transcript[..first.start]), first)?;
    let mut read_to = first.start;

    for line in lines {
        let between = &transcript[read_to..line.start];
        if !between.trim_ascii().is_empty()
            && let Ok(start) = Start::told_by(between)
        {
            round = Round::new(Ok(start), &line)?;
        }
        read_to = line.end;

        if let Err(breach) = round.play(&line) {
            let evidence = Evidence::Printed(line.start as u64);
            return Some(round.towers(Some(IllegalMove { breach, evidence })));
        }
    }
    Some(round.towers(None))
}

impl Round {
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

fn move_lines(transcript: &[u8]) -> impl Iterator<Item = MoveLine> {
    let lines = transcript.split(|&byte| byte == b'\n');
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
