//! Canvas, as read from its source code.
//!
//! ```text
//! roeann_11_901_a.pep         user 11, attachment 901
//! roeann_LATE_11_950_a-1.pep  a name that was uploaded before
//! roeann_11_text.html         a text entry; link.html is a link
//! anon_x9Z_901_a.pep          marked blind
//! team_1_11_901_a.pep         the group Team_1, handed in by user 11
//! ```
//!
//! Its gradebook starts `Student,ID,SIS User ID,SIS Login ID,Section`, has
//! titles such as `Lab 1 (55)`, and may have a row `Points Possible`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use regex_lite::Regex;

use super::{
    Columns, Download, Label, LearningSystem, Maximum, OwnerDoubt, PossibleIds, Role, ScoreColumn,
    groups, pattern, tally,
};
use crate::class::Certainty;
use crate::class::gradebook::names::{NameOrder, letters};
use crate::class::gradebook::rows::{Basis, Claim, Index, RowDoubt, Rows};
use crate::class::table::{Record, number};

/// A group's name seldom has more numbers in it than this.
const MOST_READINGS: usize = 6;
/// Two files of one name may come from two downloads. More are several people's.
const MOST_FILES_OF_ONE_NAME: usize = 2;
/// How far to the right `Points Possible` may stand.
const LEADING_COLUMNS: usize = 5;

pub struct Canvas {
    after_name: Regex,
    anonymous: Regex,
    renamed: Regex,
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            after_name: pattern(
                r"(?s)^(_LATE|_late)?_(\d+)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$",
            ),
            anonymous: pattern(
                r"(?s)^(LATE_)?anon(_LATE)?_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))$",
            ),
            // After `-7`, Canvas adds a UUID in place of a number.
            renamed: pattern(
                r"(?is)^(.+?)-(?:\d{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\..*)?$",
            ),
        }
    }

    /// Every way to read a name, the one with the shortest person's name first.
    /// There are several if that name ends in a number, or the file's starts
    /// with one.
    fn readings(&self, written: &str) -> Vec<Label> {
        if let Some([early, late, id, attachment, file, entry]) = groups(&self.anonymous, written) {
            let is_late = !early.is_empty() || !late.is_empty();
            let label = self.label(written, [id, attachment, file, entry]);
            return vec![Label { is_late, ..label }];
        }

        let before_space = written.split(' ').next().unwrap_or_default();
        let readings = before_space.match_indices('_').filter_map(|(at, _)| {
            let (name, rest) = written.split_at(at);
            if name.ends_with("_LATE") || name.ends_with("_late") {
                return None;
            }
            let [late, id, attachment, file, entry] = groups(&self.after_name, rest)?;
            Some(Label {
                name: name.into(),
                is_late: !late.is_empty(),
                ..self.label(written, [id, attachment, file, entry])
            })
        });
        readings.take(MOST_READINGS).collect()
    }

    fn label(&self, written: &str, [id, attachment, upload, entry]: [&str; 4]) -> Label {
        let (role, file) = match entry {
            "" => (Role::Upload, upload),
            _ => (Role::TextEntry, entry),
        };
        let before_renaming = groups(&self.renamed, file);
        Label {
            role,
            attachment: attachment.parse().ok(),
            file: file.into(),
            file_before_renaming: before_renaming.map(|[stem, ending]| [stem, ending].concat()),
            feedback_prefix: written[..written.len() - file.len()].into(),
            // Canvas hands a file back as a comment on an attachment.
            takes_feedback: role == Role::Upload,
            ..Label::new(written, id)
        }
    }

    /// The row of a name with several readings. One that the row's own name
    /// bears out wins, whatever the other files suggested.
    fn claim_of_several(label: &Label, readings: &[Label], ids: &Index, rows: &Rows) -> Claim {
        let mut with_any_id = Vec::new();
        for reading in readings {
            let found = ids.rows_of(reading);
            if found
                .iter()
                .any(|&row| rows.names.is_name_of(row, &reading.name))
            {
                return Claim::only(found, Basis::Id);
            }
            with_any_id.extend(found);
        }

        // A person's name is read first. It is not that row's, so it may be the
        // start of a group's, and the row someone else's.
        let with_first_id = ids.rows_of(&readings[0]);
        let is_settled = label.id.sure().is_some();
        let is_settled_as_first = label.id.sure() == readings[0].id.sure();
        if is_settled && !is_settled_as_first {
            Claim::only(ids.rows_of(label), Basis::Id)
        } else if is_settled && (with_first_id.is_empty() || with_any_id == with_first_id) {
            Claim::only(with_first_id, Basis::Id)
        } else if with_first_id.is_empty() {
            Claim::only(&with_any_id, Basis::Id)
        } else {
            Claim::unplaced(RowDoubt::SeveralIds, &with_any_id)
        }
    }
}

impl LearningSystem for Canvas {
    fn read_name(&self, written: &str) -> Option<Label> {
        self.readings(written).into_iter().next()
    }

    fn columns(&self) -> Columns {
        Columns {
            ids: &["ID"],
            user_names: &["SIS Login ID"],
            others: &["Student", "SIS User ID"],
            telltales: &["SIS Login ID", "Points Possible"],
            after_title: Some(r"^ \(\d+\)$"),
            ..Columns::default()
        }
    }

    /// Canvas's form is loose enough for other names to have it by chance.
    fn review(&self, labels: Vec<Label>, download: &Download) -> Vec<Label> {
        if 2 * labels.len() < download.name_count() {
            return Vec::new();
        }

        let readings: Vec<_> = labels.iter().map(|it| self.readings(&it.written)).collect();
        let evidence = Evidence::of(&readings);
        let mut users: BTreeMap<String, Vec<Label>> = BTreeMap::new();
        for label in readings.into_iter().map(|it| evidence.settle(it)) {
            users
                .entry(label.shown_id().into())
                .or_default()
                .push(label);
        }
        if !are_users(&users) {
            return Vec::new();
        }

        for files in users.values_mut() {
            let problem = problem_with(files);
            for label in files {
                label.problem = problem.clone();
            }
        }
        users.into_values().flatten().collect()
    }

    fn find_rows(&self, labels: &[&Label], rows: &Rows) -> Vec<Claim> {
        let ids = rows.index_of_titles(self.columns().ids);
        let readings: Vec<_> = labels.iter().map(|it| self.readings(&it.written)).collect();
        // Where Canvas's ids are in use, a row with another id is a namesake's.
        let has_our_ids = ids.holds_any_of(&readings.iter().flatten().collect::<Vec<_>>());

        let claim = |(label, readings): (&&Label, &Vec<Label>)| {
            if !has_our_ids {
                let named = rows.names.rows_with(&label.name, NameOrder::Either);
                Claim::only(&named, Basis::Name)
            } else if readings.len() > 1 {
                Self::claim_of_several(label, readings, &ids, rows)
            } else {
                Claim::only(ids.rows_of(label), Basis::Id)
            }
        };
        labels.iter().zip(&readings).map(claim).collect()
    }

    /// Its own rows have no id. Their words may be translated, and sorting
    /// moves them.
    fn is_own_row(&self, column: &ScoreColumn, row: &Record) -> bool {
        let mut leading = row.cells.iter().take(LEADING_COLUMNS);
        if leading.any(|cell| letters(cell) == "pointspossible") {
            return true;
        }

        let header = &column.table.header;
        let is_ours = column.has_our_students || header.column_titled("SIS Login ID").is_some();
        let lacks_id = header
            .column_titled("ID")
            .is_some_and(|id| row.cell(id).is_empty());
        let has_persons_name = row.cell(0).contains(',');
        is_ours && lacks_id && !has_persons_name
    }

    fn is_read_only(&self, column: &ScoreColumn) -> bool {
        let mut rows = column.table.rows.iter();
        rows.any(|row| row.cell(column.index) == "(read only)" && self.is_own_row(column, row))
    }

    fn maximum(&self, column: &ScoreColumn) -> Option<Maximum> {
        let rows = column.table.rows.iter();
        let mut own_rows = rows.filter(|row| self.is_own_row(column, row));
        Some(Maximum {
            points: own_rows.find_map(|row| number(row.cell(column.index)))?,
            is_strict: false,
        })
    }
}

/// What the other names of a download say about one with several readings.
struct Evidence {
    /// The ids that go with each name, in the names with one reading.
    known_ids: BTreeMap<String, BTreeSet<String>>,
    /// The same over all readings.
    possible_ids: BTreeMap<String, BTreeSet<String>>,
    attachment_counts: BTreeMap<u64, usize>,
    /// One assignment's attachments were numbered at about the same time.
    usual_attachments: Option<RangeInclusive<u64>>,
}

impl Evidence {
    fn of(readings: &[Vec<Label>]) -> Self {
        let all = || readings.iter().flatten();
        let plain = || readings.iter().filter(|it| it.len() == 1).flatten();
        let known: BTreeSet<u64> = plain().filter_map(|it| it.attachment).collect();
        let bounds = known.first().zip(known.last());

        Self {
            known_ids: ids_by_name(plain()),
            possible_ids: ids_by_name(all()),
            attachment_counts: tally(all().filter_map(|it| it.attachment)),
            usual_attachments: bounds.map(|(low, high)| low / 2..=high.saturating_mul(2)),
        }
    }

    fn settle(&self, mut readings: Vec<Label>) -> Label {
        let has_known_owner = |it: &Label| {
            let ids = self.known_ids.get(&it.name);
            ids.is_some_and(|ids| ids.contains(it.shown_id()))
        };
        let has_own_attachment = |it: &Label| {
            it.attachment
                .is_none_or(|n| self.attachment_counts[&n] == 1)
        };
        let has_usual_attachment = |it: &Label| {
            let both = self.usual_attachments.as_ref().zip(it.attachment);
            both.is_none_or(|(usual, attachment)| usual.contains(&attachment))
        };
        // A site has more files than people.
        let has_attachment_above_id =
            |it: &Label| it.attachment.is_none() || it.attachment > it.shown_id().parse().ok();
        let has_own_name = |it: &Label| self.possible_ids[&it.name].len() == 1;

        // The strongest sign comes first. One that no reading has says nothing.
        let signs: [&dyn Fn(&Label) -> bool; 5] = [
            &has_known_owner,
            &has_own_attachment,
            &has_usual_attachment,
            &has_attachment_above_id,
            &has_own_name,
        ];
        for sign in signs {
            if readings.iter().any(sign) {
                readings.retain(sign);
            }
        }

        let ids: Vec<String> = readings.iter().map(|it| it.shown_id().into()).collect();
        // The last reading's prefix for feedback starts with each other's.
        let mut label = readings.swap_remove(readings.len() - 1);
        if ids.len() > 1 {
            let shown = ids.join(" or ");
            label.id = Certainty::InDoubt(PossibleIds { ids, shown });
        }
        label
    }
}

fn ids_by_name<'l>(labels: impl Iterator<Item = &'l Label>) -> BTreeMap<String, BTreeSet<String>> {
    let mut ids: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for label in labels {
        let of_name = ids.entry(label.name.clone()).or_default();
        of_name.insert(label.shown_id().into());
    }
    ids
}

fn names_in<'l>(files: impl IntoIterator<Item = &'l Label>) -> Vec<&'l str> {
    tally(files.into_iter().map(|it| it.name.as_str()))
        .into_keys()
        .collect()
}

/// The file name that occurs most often, and how often.
fn commonest_file(files: &[Label]) -> (&str, usize) {
    let counts = tally(files.iter().map(|it| it.file.as_str()));
    counts
        .into_iter()
        .max_by_key(|&(_, n)| n)
        .unwrap_or_default()
}

/// Whether the numbers that were read as ids are people's. They are not in
/// `ash_2025_10_a.pep` and `birch_2025_11_a.pep`, where one has several names.
/// Nor in `cs_230_1001_a.pep` and `cs_230_1002_a.pep`: Canvas would have
/// renamed the second `a.pep`.
fn are_users(users: &BTreeMap<String, Vec<Label>>) -> bool {
    let (mut under_one_name, mut under_several) = (0, 0);
    let mut with_repeats = 0;
    for files in users.values() {
        // A teacher's copy of a file counts once.
        let uploads = tally(files.iter().map(|it| it.attachment)).len();
        if names_in(files).len() == 1 {
            under_one_name += uploads;
        } else {
            under_several += uploads;
        }

        let (_, repeats) = commonest_file(files);
        if repeats > 1 && uploads > 1 {
            with_repeats += 1;
        }
    }

    let has_one_name = names_in(users.values().flatten()).len() == 1;
    let is_course_code = with_repeats > 0 && has_one_name || 2 * with_repeats > users.len();
    under_one_name >= under_several && !is_course_code
}

fn problem_with(files: &[Label]) -> Option<OwnerDoubt> {
    let names = names_in(files);
    if names.len() > 1 {
        return Some(OwnerDoubt::SeveralNames(names.join(", ")));
    }

    let (file, repeats) = commonest_file(files);
    (repeats > MOST_FILES_OF_ONE_NAME).then(|| OwnerDoubt::ManyAlike(file.into()))
}
