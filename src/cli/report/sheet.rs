//! Sheets that a spreadsheet opens rightly in any locale.

use super::rounded;
use crate::grade::{Graded, Spec};

pub enum Cell {
    Text(String),
    Points(Option<f64>),
}

/// A spreadsheet takes a cell that starts so for a formula.
fn is_formula(text: &str) -> bool {
    text.starts_with('\t')
        || text
            .trim_start()
            .trim_start_matches('"')
            .starts_with(['=', '+', '-', '@'])
}

fn field(cell: &Cell, is_first: bool) -> String {
    let text = match cell {
        Cell::Points(points) => {
            return points
                .map(|points| rounded(points).to_string())
                .unwrap_or_default();
        }
        Cell::Text(text) => text,
    };
    // Where `;` or a tab separates, only the quotes of the first cell count, so each later piece must be harmless too.
    let pieces = text
        .split_inclusive(|c: char| (!is_first || text.contains('"')) && matches!(c, ';' | '\t'));
    let text: String = pieces
        .map(|piece| format!("{}{piece}", if is_formula(piece) { "'" } else { "" }))
        .collect();
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

/// The `csv` crate cannot quote one cell for a separator other than its own, so the cells are joined here.
pub fn sheet(rows: impl Iterator<Item = Vec<Cell>>) -> Vec<u8> {
    let line = |row: Vec<Cell>| {
        row.iter()
            .enumerate()
            .map(|(index, cell)| field(cell, index == 0))
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    let text: String = rows.map(line).collect();
    // Without the mark, Excel reads the local code page.
    format!("{}{text}", if text.is_ascii() { "" } else { "\u{FEFF}" }).into_bytes()
}

pub fn csv(spec: &Spec, class: &[Graded]) -> Vec<u8> {
    let titles = ["submission", "score", "max_score"]
        .into_iter()
        .chain(spec.worths().map(|worth| worth.name.as_str()));
    let row = |graded: &Graded| {
        let points = [graded.score(spec), spec.max_score()]
            .into_iter()
            .chain(graded.items(spec).map(|item| item.points()));
        [Cell::Text(graded.name.clone())]
            .into_iter()
            .chain(points.map(|points| Cell::Points(Some(points))))
            .collect()
    };
    sheet(
        [titles.map(|title| Cell::Text(title.into())).collect()]
            .into_iter()
            .chain(class.iter().map(row)),
    )
}
