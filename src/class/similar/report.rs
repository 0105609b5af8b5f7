//! The pairs, as a sheet and in a few words. Both speak only of likeness.

use super::{Likeness, Lines, Other, Pair};
use crate::class::Student;
use crate::class::csv_text::{self, SheetCell};
use crate::grade::Spec;
use crate::text::count;

const TITLES: [&str; 5] = ["student", "other", "share", "lines", "other_lines"];

impl Likeness {
    pub fn pairs(&self) -> &[Pair] {
        match self {
            Self::TooSmall | Self::Microcode => &[],
            Self::Pairs(pairs) => pairs,
        }
    }

    /// One line.
    pub fn summary(&self) -> String {
        match self {
            Self::TooSmall => {
                "the programs are too small to tell: people who work apart would write much the same"
                    .into()
            }
            Self::Microcode => "microcode is not compared".into(),
            Self::Pairs(pairs) if pairs.is_empty() => "no two programs look alike".into(),
            Self::Pairs(pairs) => format!(
                "found {} of programs that look alike; only reading them can tell why",
                count(pairs.len(), "pair")
            ),
        }
    }
}

/// The pairs of all the parts in one list. `likenesses` has one for each of `parts`.
pub fn sheet_of_parts(
    parts: &[Spec],
    likenesses: &[Likeness],
    class: &[Student],
    earlier: &[Student],
) -> Vec<u8> {
    let mut pairs = Vec::new();
    for (spec, likeness) in parts.iter().zip(likenesses) {
        pairs.extend(likeness.pairs().iter().map(|pair| (spec, pair)));
    }
    pairs.sort_by(|(_, one), (_, other)| other.share.total_cmp(&one.share));

    let mut rows = vec![Vec::from(TITLES.map(SheetCell::text))];
    for (spec, pair) in pairs {
        let other = match pair.other {
            Other::Classmate(place) => class[place].id.clone(),
            Other::Earlier(place) => format!("earlier: {}", earlier[place].id),
        };
        rows.push(vec![
            SheetCell::text(&class[pair.student].id),
            SheetCell::Text(other),
            SheetCell::Points(Some(pair.share)),
            ranges(spec, pair.parts.iter().map(|it| it.lines)),
            ranges(spec, pair.parts.iter().map(|it| it.other_lines)),
        ]);
    }
    csv_text::write(&rows)
}

fn ranges(spec: &Spec, parts: impl Iterator<Item = Lines>) -> SheetCell {
    let ranges: Vec<String> = parts.map(|it| it.to_string()).collect();
    SheetCell::Text(spec.in_part(&ranges.join(" ")))
}
