//! The listing as the report has it. In full, each array or message would take a column of hex.

use crate::text::count;

/// A statement may have this many rows that hold only more of its bytes.
const MOST_EXTRA_ROWS: usize = 2;

fn holds_only_bytes(row: &str) -> bool {
    let digits = row.trim();
    let is_hex = !digits.is_empty() && digits.chars().all(|it| it.is_ascii_hexdigit());
    row.starts_with(' ') && is_hex
}

pub(super) fn for_paper(listing: &str) -> String {
    let rows: Vec<&str> = listing.trim_end().lines().collect();
    let mut shown: Vec<String> = Vec::new();

    for group in rows.chunk_by(|row, next| holds_only_bytes(row) && holds_only_bytes(next)) {
        if group.len() <= MOST_EXTRA_ROWS {
            shown.extend(group.iter().map(|row| row.to_string()));
            continue;
        }

        let indent = group[0].len() - group[0].trim_start().len();
        let digits: usize = group.iter().map(|row| row.trim().len()).sum();
        shown.push(format!(
            "{:indent$}[{}]",
            "",
            count(digits / 2, "more byte")
        ));
    }
    shown.join("\n")
}
