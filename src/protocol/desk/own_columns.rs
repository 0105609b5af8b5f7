//! The columns after ours: those that the teacher added to a sheet, and those
//! of manual marks that the specification has no more.

use std::collections::BTreeSet;

use super::Session;
use super::typed::{Cells, MANUAL};
use crate::class::sheet::OwnCell;
use crate::class::{Marks, number};

const OWN: &str = "own:";
/// After a title, it tells a column from an earlier one of that title. No title ends in it.
const AGAIN: char = ' ';

/// The name of each one's cell.
pub fn names_of(cells: &[OwnCell]) -> Vec<String> {
    let mut names = Vec::new();
    for cell in cells {
        let mut name = format!("{OWN}{}", cell.title);
        while names.contains(&name) {
            name.push(AGAIN);
        }
        names.push(name);
    }
    names
}

impl Session {
    /// Each student's marks, with a cell in every such column. Those whose
    /// names are in `order` stand so, after the others.
    pub fn marks_with_own_columns(&self, order: &[String]) -> Vec<Marks> {
        let own: Vec<Cells> = self.typed.iter().map(|it| self.own_cells(it)).collect();
        let used: BTreeSet<&String> = own.iter().flat_map(Cells::keys).collect();
        let mut names = Vec::from_iter(used);
        names.sort_by_key(|&name| order.iter().position(|it| it == name));

        let mut all = self.marks.clone();
        for (marks, cells) in all.iter_mut().zip(&own) {
            marks.own_cells.extend(names.iter().map(|&name| OwnCell {
                title: name[OWN.len()..].trim_end_matches(AGAIN).into(),
                text: cells.get(name).cloned().unwrap_or_default(),
            }));
        }
        all
    }

    fn own_cells(&self, typed: &Cells) -> Cells {
        let is_asked_for = |title: &str| self.assignment.manuals().any(|it| it.name == title);

        let mut own = Cells::new();
        for (name, text) in typed.iter().filter(|(_, text)| !text.trim().is_empty()) {
            if name.starts_with(OWN) {
                own.insert(name.clone(), text.clone());
            } else if let Some(title) = name.strip_prefix(MANUAL)
                && !is_asked_for(title)
            {
                // As the sheet had it while it was a mark.
                let text = number(text).map_or(text.clone(), |it| it.to_string());
                own.entry(format!("{OWN}{title}")).or_insert(text);
            }
        }
        own
    }
}
