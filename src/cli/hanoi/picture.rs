//! The towers, with each disc drawn to size.

use anstyle::AnsiColor::{self, Blue, Cyan, Green, Magenta, Red, Yellow};

use crate::hanoi::{Puzzle, Rod};

const COLOURS: [AnsiColor; 6] = [Red, Yellow, Green, Cyan, Blue, Magenta];

pub fn draw(puzzle: &Puzzle, discs: u32) -> String {
    let height = discs as usize;
    let piles = Rod::ALL.map(|rod| puzzle.discs_on(rod));
    // From a rod's middle to the edge of its column.
    let reach = height.max(2) + 1;
    let width = 2 * reach + 1;

    // The top row is always bare, so that the rods show.
    let mut rows = Vec::new();
    for level in (0..=height).rev() {
        let cells = piles.each_ref().map(|pile| match pile.get(level) {
            Some(disc) => draw_disc(disc.size() as usize, reach),
            None => format!("{0:reach$}|{0:reach$}", ""),
        });
        rows.push(cells.concat());
    }

    let labels = Rod::ALL.map(|rod| format!("{:^width$}", format!("rod {rod}")));
    rows.push("-".repeat(Rod::ALL.len() * width));
    rows.push(labels.concat());

    rows.iter()
        .map(|row| format!("{}\n", row.trim_end()))
        .collect()
}

/// `==2==`, in the middle of its column.
fn draw_disc(size: usize, reach: usize) -> String {
    let style = COLOURS[(size - 1) % COLOURS.len()].on_default().bold();
    let wing = "=".repeat(size);
    let margin = " ".repeat(reach - size);
    format!("{margin}{style}{wing}{size}{wing}{style:#}{margin}")
}
