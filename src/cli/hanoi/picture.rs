//! The towers, with each disc drawn to size.

use anstyle::AnsiColor::{self, Blue, Cyan, Green, Magenta, Red, Yellow};

use crate::hanoi::{Puzzle, Rod};

const COLOURS: [AnsiColor; 6] = [Red, Yellow, Green, Cyan, Blue, Magenta];

pub fn draw(puzzle: &Puzzle, discs: u32) -> String {
    let (height, piles) = (discs as usize, Rod::ALL.map(|rod| puzzle.discs_on(rod)));
    // From a rod's middle to the edge of its column.
    let reach = height.max(2) + 1;
    let cell = |rod: Rod, level: usize| match piles[rod.index()].get(level) {
        None => format!("{0:reach$}|{0:reach$}", ""),
        Some(disc) => {
            let size = disc.size() as usize;
            let (style, wing, margin) = (
                COLOURS[(size - 1) % COLOURS.len()].on_default().bold(),
                "=".repeat(size),
                reach - size,
            );
            format!(
                "{0:margin$}{style}{wing}{size}{wing}{style:#}{0:margin$}",
                ""
            )
        }
    };
    let rows = (0..=height)
        .rev()
        .map(|level| Rod::ALL.map(|rod| cell(rod, level)).concat());
    let width = 2 * reach + 1;
    let labels = Rod::ALL
        .map(|rod| format!("{:^width$}", format!("rod {rod}")))
        .concat();
    rows.chain(["-".repeat(3 * width), labels])
        .map(|row| row.trim_end().to_owned() + "\n")
        .collect()
}
