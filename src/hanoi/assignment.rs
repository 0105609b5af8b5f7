//! What a solution of the Pep/9 assignment prints after its five questions.

use std::io::{self, Write};

use super::{Puzzle, Rod};

const MOVE_LINE: &[u8; 28] = b"move disc on rod ? to rod ?\n";
const FROM_COLUMN: usize = 17;
const TO_COLUMN: usize = 26;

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
        let mut moves = Puzzle::solve(self.discs, self.from, self.to).map_err(io::Error::other)?;
        let mut write_moves = |count: u64, out: &mut dyn Write| -> io::Result<()> {
            if !self.show_moves {
                return Ok(());
            }

            // There may be billions of lines, so one is reused.
            let mut line = *MOVE_LINE;
            for (_, step) in (0..count).zip(&mut moves) {
                line[FROM_COLUMN] = digit(step.from);
                line[TO_COLUMN] = digit(step.to);
                out.write_all(&line)?;
            }
            Ok(())
        };

        let total = total_moves(self.discs);
        if let Ok(after) = u64::try_from(self.after)
            && (1..=total).contains(&after)
        {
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
    match layout {
        Layout::Horizontal => draw_horizontal(puzzle),
        Layout::Vertical => draw_vertical(puzzle),
    }
}

fn draw_horizontal(puzzle: &Puzzle) -> String {
    let mut text = String::new();
    for rod in Rod::ALL {
        text += &format!("Rod: {}", char::from(digit(rod)));
        for disc in puzzle.discs_on(rod) {
            text += &format!(" {disc}");
        }
        text.push('\n');
    }
    text
}

fn draw_vertical(puzzle: &Puzzle) -> String {
    let piles = Rod::ALL.map(|rod| puzzle.discs_on(rod));
    let tallest = piles.iter().map(Vec::len).max().unwrap_or(0);

    let mut text = String::new();
    for level in (0..tallest).rev() {
        let cells = piles.each_ref().map(|pile| match pile.get(level) {
            Some(disc) => format!("{disc:>5}"),
            None => " ".repeat(5),
        });
        text += cells.join("   ").trim_end();
        text.push('\n');
    }
    text + "Rod 1   Rod 2   Rod 3\n"
}
