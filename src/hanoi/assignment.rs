//! What a solution of the Pep/9 assignment prints after its five questions.

use std::io::{self, Write};

use super::{Puzzle, Rod};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Vertical,
    Horizontal,
}

/// The answers to the five questions.
#[derive(Clone, Copy, Debug)]
pub struct Answers {
    pub discs: u32,
    pub from: Rod,
    pub to: Rod,
    pub show_moves: bool,
    /// The move after which to show the rods. One that is never made shows nothing.
    pub after: i128,
}

/// The assignment counts its rods from 1.
fn digit(rod: Rod) -> u8 {
    b'1' + rod.index() as u8
}

pub fn total_moves(discs: u32) -> u64 {
    u64::MAX
        .checked_shr(Puzzle::MOST_DISCS.saturating_sub(discs))
        .unwrap_or(0)
}

impl Answers {
    /// The answers as they are typed.
    pub fn typed(&self) -> [String; 5] {
        let [from, to] = [self.from, self.to].map(|rod| char::from(digit(rod)).to_string());
        [
            self.discs.to_string(),
            from,
            to,
            if self.show_moves { "y" } else { "n" }.into(),
            self.after.to_string(),
        ]
    }

    pub fn write_result(&self, layout: Layout, out: &mut impl Write) -> io::Result<()> {
        let total = total_moves(self.discs);
        let shown = u64::try_from(self.after)
            .ok()
            .filter(|after| (1..=total).contains(after));
        let mut steps = Puzzle::solve(self.discs, self.from, self.to).map_err(io::Error::other)?;
        let mut write_moves = |count: u64, out: &mut dyn Write| {
            let mut line = *b"move disc on rod ? to rod ?\n";
            (0..if self.show_moves { count } else { 0 })
                .zip(&mut steps)
                .try_for_each(|(_, step)| {
                    (line[17], line[26]) = (digit(step.from), digit(step.to));
                    out.write_all(&line)
                })
        };
        if let Some(after) = shown {
            write_moves(after, out)?;
            let puzzle =
                Puzzle::after(after, self.discs, self.from, self.to).map_err(io::Error::other)?;
            write!(out, "After move {after}\n{}", draw(&puzzle, layout))?;
        }
        write_moves(total, out)?;
        writeln!(out, "Total moves: {total}")
    }
}

fn draw(puzzle: &Puzzle, layout: Layout) -> String {
    let piles = Rod::ALL.map(|rod| puzzle.discs_on(rod));
    match layout {
        Layout::Horizontal => {
            let discs = |rod: Rod| {
                piles[rod.index()]
                    .iter()
                    .map(|disc| format!(" {disc}"))
                    .collect::<String>()
            };
            Rod::ALL
                .map(|rod| format!("Rod: {}{}\n", char::from(digit(rod)), discs(rod)))
                .concat()
        }
        Layout::Vertical => {
            let tallest = piles.iter().map(Vec::len).max().unwrap_or(0);
            let row = |level: usize| {
                let cells = piles
                    .each_ref()
                    .map(|pile| pile.get(level).map(ToString::to_string).unwrap_or_default());
                cells
                    .map(|cell| format!("{cell:>5}"))
                    .join("   ")
                    .trim_end()
                    .to_owned()
                    + "\n"
            };
            (0..tallest).rev().map(row).collect::<String>() + "Rod 1   Rod 2   Rod 3\n"
        }
    }
}
