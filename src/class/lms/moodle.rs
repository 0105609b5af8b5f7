//! Moodle, as read from its source code.
//!
//! ```text
//! Ann Roe_12_assignsubmission_file/a.pep
//! Ann Roe_12_assignsubmission_file_a.pep         without folders
//! Participant_12_assignsubmission_file/a.pep     marked blind
//! Team A_3_assignsubmission_file/a.pep           3 is the group's id
//! Team A-Ann Roe_12_assignsubmission_file/a.pep  a group, in older versions
//! ```
//!
//! Its grading worksheet starts `Identifier,Full name`, with `Participant 12`
//! in the first column. That word and all the titles are translated.

use regex_lite::Regex;

use super::{Columns, Label, LearningSystem, Maximum, Role, ScoreColumn, groups, pattern};
use crate::class::gradebook::names::{NameOrder, letters};
use crate::class::gradebook::rows::{Basis, Claim, Index, RowDoubt, Rows};
use crate::class::table::{Record, number};

const IDENTIFIER_COLUMN: usize = 0;
const NAME_COLUMN: usize = 1;
/// What stands in the place of the name when marking is blind.
const NOT_NAMES: [&str; 3] = ["Status", "Group", "Email address"];

pub struct Moodle {
    name: Regex,
}

impl Moodle {
    pub fn new() -> Self {
        Self {
            name: pattern(r"(?s)^(.*?)_(\d+)_assignsubmission_([a-z]+)(?:_(.*))?$"),
        }
    }
}

impl LearningSystem for Moodle {
    fn read_name(&self, written: &str) -> Option<Label> {
        let [name, id, plugin, file] = groups(&self.name, written)?;
        let role = match plugin {
            "onlinetext" => Role::TextEntry,
            _ => Role::Upload,
        };
        Some(Label {
            name: name.into(),
            role,
            file: file.into(),
            feedback_prefix: format!("{name}_{id}_assignsubmission_file_"),
            ..Label::new(written, id)
        })
    }

    fn columns(&self) -> Columns {
        Columns {
            others: &["Identifier", "Full name", "Group", "Maximum Grade"],
            telltales: &["Maximum Grade"],
            ..Columns::default()
        }
    }

    fn find_rows(&self, labels: &[&Label], rows: &Rows) -> Vec<Claim> {
        let ids = rows.index_by(|row| participant(row).map(String::from));
        let worksheet = Worksheet {
            rows,
            has_our_ids: ids.holds_any_of(labels),
            ids,
            groups: group_index(rows),
            order: rows.names.usual_order(labels),
        };
        labels.iter().map(|label| worksheet.claim(label)).collect()
    }

    fn maximum(&self, column: &ScoreColumn) -> Option<Maximum> {
        let table = column.table;
        let first = table.rows.first()?;

        // Whatever its title, the maximum follows the grade.
        let next = column.index + 1;
        let is_translated_worksheet = column.has_our_students
            && participant(first).is_some()
            && table
                .rows
                .iter()
                .all(|it| it.cell(next) == first.cell(next));
        let stated_in = match table.header.column_titled("Maximum Grade") {
            Some(titled) => titled,
            None if is_translated_worksheet => next,
            None => return None,
        };

        Some(Maximum {
            points: number(first.cell(stated_in))?,
            is_strict: true,
        })
    }
}

/// The 12 of `Participant 12`, in any language.
fn participant(row: &Record) -> Option<&str> {
    let cell = row.cell(IDENTIFIER_COLUMN);
    let digits = cell.trim_matches(|c: char| !c.is_ascii_digit());
    let has_word = digits.len() < cell.len();
    (has_word && digits.parse::<u64>().is_ok()).then_some(digits)
}

/// The rows of each group. Under a translated title, any column after the
/// name may be the group's.
fn group_index(rows: &Rows) -> Index {
    let header = rows.header();
    let mut columns = header.columns_titled("Group");
    if columns.is_empty() {
        columns.extend(header.columns().skip(NAME_COLUMN + 1));
        columns.retain(|&column| column != rows.target && !rows.names.columns.contains(&column));
    }

    rows.index_by(|row| {
        let cells = columns
            .iter()
            .map(|&column| as_in_a_file_name(row.cell(column)));
        cells.collect::<Vec<_>>()
    })
}

/// Moodle drops from a name what a file's may not hold, and makes `_` a space.
fn as_in_a_file_name(name: &str) -> String {
    let dropped = ['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/', '*', '?'];
    name.replace(dropped, "").replace('_', " ")
}

struct Worksheet<'w> {
    rows: &'w Rows<'w>,
    ids: Index,
    has_our_ids: bool,
    groups: Index,
    order: NameOrder,
}

impl Worksheet<'_> {
    /// Groups and people are numbered apart, so an id alone proves nothing.
    fn claim(&self, label: &Label) -> Claim {
        let with_id = self.ids.rows_of(label);
        let members = self.groups.rows_with(&as_in_a_file_name(&label.name));
        let has_own_row = with_id.iter().any(|&row| self.bears_name(row, &label.name));

        if has_own_row && (members.is_empty() || members == with_id) {
            return Claim::only(with_id, Basis::Id);
        }
        if has_own_row {
            return Claim::unplaced(RowDoubt::Several, &[with_id, members].concat());
        }
        if !members.is_empty() {
            return Claim::group(members);
        }

        if with_id.is_empty() && !self.has_our_ids {
            let named = self.rows.names.rows_with(&label.name, self.order);
            return Claim::only(&named, Basis::Name);
        }
        if with_id.iter().any(|&row| self.shows_a_name(row)) {
            return Claim::unplaced(RowDoubt::OtherName, with_id);
        }
        Claim::only(with_id, Basis::Id)
    }

    fn bears_name(&self, row: usize, written: &str) -> bool {
        let word = |text: &str| letters(&text.replace(|c: char| c.is_ascii_digit(), ""));
        let blind_word = word(self.rows.record(row).cell(IDENTIFIER_COLUMN));

        // Older versions put the group and a `-` in front.
        let after_group = written.match_indices('-').map(|(at, _)| &written[at + 1..]);
        after_group.chain([written]).any(|name| {
            let is_blind = word(name) == blind_word || word(name) == "participant";
            is_blind || self.rows.names.is_name_of(row, name)
        })
    }

    fn shows_a_name(&self, row: usize) -> bool {
        let title = self.rows.header().cell(NAME_COLUMN);
        let cell = self.rows.record(row).cell(NAME_COLUMN);
        let has_one_in_place = self.rows.target != NAME_COLUMN
            && !NOT_NAMES.contains(&title)
            && cell.contains(char::is_alphabetic);
        has_one_in_place || !self.rows.names.columns.is_empty()
    }
}
