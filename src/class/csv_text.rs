//! Sheets that a spreadsheet opens rightly in any locale, and in which a
//! student's words stay text.

use crate::grade::rounded;

pub enum SheetCell {
    Text(String),
    Points(Option<f64>),
}

impl SheetCell {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// The `csv` crate cannot quote one cell for a separator other than its own,
/// so the cells are joined here.
pub fn write(rows: &[Vec<SheetCell>]) -> Vec<u8> {
    let mut text = String::new();
    for row in rows {
        let fields = row.iter().enumerate().map(|(column, cell)| match cell {
            SheetCell::Text(text) => quoted(guarded(text, column == 0)),
            SheetCell::Points(Some(points)) => rounded(*points).to_string(),
            SheetCell::Points(None) => String::new(),
        });
        text += &fields.collect::<Vec<_>>().join(",");
        text.push('\n');
    }

    // Without the mark, Excel reads the local code page.
    if !text.is_ascii() {
        text.insert(0, '\u{FEFF}');
    }
    text.into_bytes()
}

/// A spreadsheet takes a cell that starts so for a formula.
fn is_formula(text: &str) -> bool {
    let start = text.trim_start().trim_start_matches('"');
    text.starts_with('\t') || start.starts_with(['=', '+', '-', '@'])
}

/// Puts a `'` before whatever could become a formula.
fn guarded(text: &str, is_first_cell: bool) -> String {
    // Where `;` or a tab separates, only the quotes of the first cell count,
    // so each piece of a later cell must be harmless too.
    let may_be_split = !is_first_cell || text.contains('"');

    let mut guarded = String::new();
    for piece in text.split_inclusive(|c| may_be_split && matches!(c, ';' | '\t' | '\n')) {
        if is_formula(piece) {
            guarded.push('\'');
        }
        guarded += piece;
    }
    guarded
}

/// Without the `'` of [`guarded`], which a spreadsheet may keep or drop.
pub(super) fn unguarded(cell: &str) -> String {
    let cell = cell.trim().replace("\r\n", "\n");
    let pieces = cell.split_inclusive([';', '\t', '\n']);
    let plain = pieces.map(|piece| match piece.strip_prefix('\'') {
        Some(rest) if is_formula(rest) => rest,
        _ => piece,
    });
    plain.collect()
}

fn quoted(text: String) -> String {
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
