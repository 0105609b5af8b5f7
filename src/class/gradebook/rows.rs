//! The students' rows of a gradebook, as a learning system searches them.

use std::collections::{BTreeSet, HashMap};

use thiserror::Error;
use unicode_normalization::UnicodeNormalization;

use super::names::Names;
use crate::class::Certainty;
use crate::class::lms::Label;
use crate::class::table::{Record, Table, without_decimal_zeros};

/// A shorter number could as well be a score as an id.
const SHORTEST_TELLING_NUMBER: usize = 5;

/// The rows that a submission's score belongs in.
pub type Claim = Certainty<Found, Unplaced>;

pub struct Found {
    /// One, unless the submission is a group's.
    pub rows: Vec<usize>,
    pub basis: Basis,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Id,
    Group,
    /// Only a full name, which a namesake could have too.
    Name,
}

pub struct Unplaced {
    pub why: RowDoubt,
    /// Those that might be theirs.
    pub rows: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Error)]
pub enum RowDoubt {
    #[error("no row is theirs")]
    Missing,
    #[error("several rows could be theirs")]
    Several,
    #[error("the row with their id has another name")]
    OtherName,
    #[error("their file's name can be read as several ids")]
    SeveralIds,
    #[error(
        "the first word of their name may be a user name, but no row has that and the rest; \
         export the gradebook with both user names and names"
    )]
    UnconfirmedUserName,
    #[error("another submission has the same row")]
    Contested,
}

impl Claim {
    /// Sure only if `rows` is exactly one row.
    pub fn only(rows: &[usize], basis: Basis) -> Self {
        let rows: Vec<usize> = BTreeSet::from_iter(rows.iter().copied())
            .into_iter()
            .collect();
        match rows.len() {
            0 => Self::unplaced(RowDoubt::Missing, &[]),
            1 => Self::Sure(Found { rows, basis }),
            _ => Self::unplaced(RowDoubt::Several, &rows),
        }
    }

    pub fn group(members: &[usize]) -> Self {
        Self::Sure(Found {
            rows: members.into(),
            basis: Basis::Group,
        })
    }

    pub fn unplaced(why: RowDoubt, rows: &[usize]) -> Self {
        let rows = rows.into();
        Self::InDoubt(Unplaced { why, rows })
    }
}

/// The rows that hold each value.
#[derive(Default)]
pub struct Index(HashMap<String, Vec<usize>>);

/// A value as it is compared. Some systems put `#` in front of an id, and a
/// spreadsheet drops the zeros in front of a number.
fn key(value: &str) -> String {
    let lower = value.trim().trim_start_matches('#').to_lowercase();
    match without_decimal_zeros(&lower).parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) => lower.nfc().collect(),
    }
}

impl Index {
    /// Rows are added from the top down.
    pub(super) fn add(&mut self, row: usize, values: impl IntoIterator<Item = String>) {
        for value in values.into_iter().filter(|value| !value.is_empty()) {
            let rows = self.0.entry(key(&value)).or_default();
            if rows.last() != Some(&row) {
                rows.push(row);
            }
        }
    }

    pub fn rows_with(&self, value: &str) -> &[usize] {
        self.0.get(&key(value)).map_or(&[], Vec::as_slice)
    }

    /// None for a label whose id is in doubt.
    pub fn rows_of(&self, label: &Label) -> &[usize] {
        label.id.sure().map_or(&[], |id| self.rows_with(id))
    }

    pub fn holds_any_of(&self, labels: &[&Label]) -> bool {
        labels.iter().any(|label| !self.rows_of(label).is_empty())
    }
}

pub struct Rows<'t> {
    table: &'t Table,
    /// Those of the table that are a student's.
    rows: &'t [usize],
    /// The column to fill.
    pub target: usize,
    user_name_titles: Vec<&'static str>,
    pub names: Names<'t>,
}

impl<'t> Rows<'t> {
    pub(super) fn new(
        table: &'t Table,
        rows: &'t [usize],
        target: usize,
        user_name_titles: Vec<&'static str>,
    ) -> Self {
        Self {
            table,
            rows,
            target,
            user_name_titles,
            names: Names::of(table, rows),
        }
    }

    pub fn header(&self) -> &Record {
        &self.table.header
    }

    pub fn record(&self, row: usize) -> &Record {
        &self.table.rows[row]
    }

    pub fn index_by<V: IntoIterator<Item = String>>(&self, values: impl Fn(&Record) -> V) -> Index {
        let mut index = Index::default();
        for &row in self.rows {
            index.add(row, values(self.record(row)));
        }
        index
    }

    fn index_of_columns(&self, columns: &[usize]) -> Index {
        self.index_by(|row| {
            let cells = columns.iter().map(|&column| row.cell(column).to_owned());
            cells.collect::<Vec<_>>()
        })
    }

    fn columns_titled(&self, titles: &[&str]) -> Vec<usize> {
        let titled = titles.iter().map(|it| self.header().columns_titled(it));
        titled.flatten().collect()
    }

    pub fn index_of_titles(&self, titles: &[&str]) -> Index {
        self.index_of_columns(&self.columns_titled(titles))
    }

    /// Nothing, if the gradebook has no such column.
    pub fn user_names(&self) -> Option<Index> {
        let columns = self.columns_titled(&self.user_name_titles);
        if columns.is_empty() {
            return None;
        }
        Some(self.index_of_columns(&columns))
    }

    /// Of the columns that hold most of `ids`, and of those the ones that are
    /// titled as ids.
    pub fn index_that_holds_most(&self, ids: &[&str]) -> Index {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        struct Fit {
            hits: usize,
            is_titled: bool,
        }

        let fit = |column: usize| {
            let is_titled = is_title_of_ids(self.header().cell(column));
            let is_telling = |id: &str| {
                let could_be_score =
                    id.len() < SHORTEST_TELLING_NUMBER && id.parse::<f64>().is_ok();
                is_titled || column == 0 || !could_be_score
            };
            let index = self.index_of_columns(&[column]);
            let is_hit = |id: &str| is_telling(&key(id)) && !index.rows_with(id).is_empty();
            let hits = if column == self.target {
                0
            } else {
                ids.iter().filter(|id| is_hit(id)).count()
            };
            Fit { hits, is_titled }
        };

        let fits: Vec<Fit> = self.header().columns().map(fit).collect();
        let best = fits.iter().max().filter(|best| best.hits > 0);
        let columns = self
            .header()
            .columns()
            .filter(|&it| Some(&fits[it]) == best);
        self.index_of_columns(&columns.collect::<Vec<_>>())
    }

    /// Where the gradebook has the system's ids at all, a row with the same
    /// name and another id is a namesake's.
    pub fn by_id_else_name(&self, labels: &[&Label], ids: &Index) -> Vec<Claim> {
        let has_our_ids = ids.holds_any_of(labels);
        let order = self.names.usual_order(labels);
        let claim = |label: &&Label| {
            if has_our_ids {
                Claim::only(ids.rows_of(label), Basis::Id)
            } else {
                Claim::only(&self.names.rows_with(&label.name, order), Basis::Name)
            }
        };
        labels.iter().map(claim).collect()
    }
}

fn is_title_of_ids(title: &str) -> bool {
    let title = title.to_lowercase();
    let mut words = title.split(|c: char| !c.is_alphabetic());
    words.any(|word| {
        word.ends_with("id") || ["number", "no", "nr", "student", "username"].contains(&word)
    })
}
