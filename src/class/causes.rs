//! What went wrong in this class: the students who failed, grouped by cause.

use std::collections::BTreeMap;

use super::Results;
use crate::text::{count, visible_line};

/// In a large class, the rest would be a line or two for each student.
const MOST_SHOWN: usize = 12;

pub struct Group {
    pub cause: String,
    /// Their places in the class.
    pub students: Vec<usize>,
    /// Who the first of them is, and how it showed there.
    pub example: String,
}

/// The largest first. A student is in one group for each program that failed.
pub fn groups(results: &Results) -> Vec<Group> {
    let mut by_cause: BTreeMap<[&str; 2], Group> = BTreeMap::new();
    for (place, row) in results.rows.iter().enumerate() {
        for cause in row.work().iter().flat_map(|work| &work.causes) {
            let group = by_cause
                .entry([&cause.kind, &cause.digest])
                .or_insert_with(|| {
                    let example = format!("{}: {}", row.student.title(), cause.example);
                    Group {
                        cause: visible_line(&cause.kind),
                        students: Vec::new(),
                        example: visible_line(example.trim_end_matches(": ")),
                    }
                });
            group.students.push(place);
        }
    }

    let mut groups: Vec<Group> = by_cause.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.students.len()));
    groups
}

pub(super) fn text(results: &Results) -> String {
    let groups = groups(results);
    let Some(largest) = groups.first() else {
        return String::new();
    };

    let width = largest.students.len().to_string().len();
    let mut text = String::from("what went wrong:\n");
    for group in groups.iter().take(MOST_SHOWN) {
        text += &format!("  {:width$} {}\n", group.students.len(), group.cause);
        text += &format!("  {:width$}   such as {}\n", "", group.example);
    }
    if groups.len() > MOST_SHOWN {
        text += &format!(
            "  and {}\n",
            count(groups.len() - MOST_SHOWN, "other cause")
        );
    }
    text
}
