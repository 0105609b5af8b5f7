//! People's names in a gradebook.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::rows::Index;
use crate::class::lms::Label;
use crate::class::table::{Record, Table};

#[derive(Clone, Copy, PartialEq)]
pub enum NameOrder {
    GivenFirst,
    FamilyFirst,
    Either,
}

pub struct Names<'t> {
    table: &'t Table,
    /// Those that are titled as names. With none, any cell may hold one.
    pub columns: Vec<usize>,
    /// Those of the given name and the family name, if the titles tell.
    pair: Option<[usize; 2]>,
    given_first: Index,
    family_first: Index,
}

/// A row's name in both orders, as [`letters`].
#[derive(Default)]
struct Spellings {
    given_first: Vec<String>,
    family_first: Vec<String>,
}

/// Only the letters and digits, in lower case. macOS writes an accent apart
/// from its letter, and here they are joined.
pub fn letters(name: &str) -> String {
    let lower = name.to_lowercase();
    lower.nfc().filter(|c| c.is_alphanumeric()).collect()
}

fn without_accents(name: &str) -> String {
    let lower = name.to_lowercase();
    lower.nfd().filter(|c| c.is_alphanumeric()).collect()
}

fn is_title_of_names(title: &str) -> bool {
    let title = letters(title);
    let is_of_something_else = [
        "user", "login", "group", "team", "file", "course", "section",
    ]
    .iter()
    .any(|word| title.contains(word));
    title.contains("name") && !is_of_something_else || ["first", "last"].contains(&title.as_str())
}

impl<'t> Names<'t> {
    /// Of those `rows` of the table.
    pub fn of(table: &'t Table, rows: &[usize]) -> Self {
        let header = &table.header;
        let titled = |titles: &[&str]| {
            let mut columns = header.columns();
            columns.find(|&it| titles.contains(&letters(header.cell(it)).as_str()))
        };
        let given = titled(&["first", "firstname", "givenname"]);
        let family = titled(&["last", "lastname", "surname", "familyname"]);

        let mut names = Self {
            table,
            columns: header
                .columns()
                .filter(|&it| is_title_of_names(header.cell(it)))
                .collect(),
            pair: given.zip(family).map(<[usize; 2]>::from),
            given_first: Index::default(),
            family_first: Index::default(),
        };
        for &row in rows {
            let spellings = names.spellings(&table.rows[row]);
            names.given_first.add(row, spellings.given_first);
            names.family_first.add(row, spellings.family_first);
        }
        names
    }

    fn spellings(&self, row: &Record) -> Spellings {
        let mut spellings = Spellings::default();
        if let Some([given, family]) = self.pair {
            spellings.add(row.cell(given), row.cell(family));
            return spellings;
        }

        let is_searched = |it: usize| self.columns.is_empty() || self.columns.contains(&it);
        let has_letters = |it: usize| row.cell(it).contains(char::is_alphabetic);
        for column in row.columns().filter(|&it| has_letters(it)) {
            if is_searched(column) {
                spellings.add_cell(row.cell(column));
            }
            // Two cells side by side, of which either may be the family name.
            let next = column + 1;
            if has_letters(next) && (is_searched(column) || is_searched(next)) {
                spellings.add(row.cell(column), row.cell(next));
                spellings.add(row.cell(next), row.cell(column));
            }
        }
        spellings
    }

    /// The rows that have this whole name.
    pub fn rows_with(&self, name: &str, order: NameOrder) -> Vec<usize> {
        let is_comma_family_first = name.contains(',') && order != NameOrder::Either;
        let order = if is_comma_family_first {
            NameOrder::FamilyFirst
        } else {
            order
        };

        let name = letters(name);
        let mut rows = BTreeSet::new();
        if order != NameOrder::FamilyFirst {
            rows.extend(self.given_first.rows_with(&name));
        }
        if order != NameOrder::GivenFirst {
            rows.extend(self.family_first.rows_with(&name));
        }
        rows.into_iter().collect()
    }

    /// Whether a row that was found in another way bears this whole name. The
    /// order and the accents do not matter here.
    pub fn is_name_of(&self, row: usize, name: &str) -> bool {
        let row = &self.table.rows[row];
        let name = without_accents(name);
        let Spellings {
            mut given_first,
            family_first,
        } = self.spellings(row);

        // A name of one word cannot find a row, but it can confirm one.
        if self.pair.is_none() {
            given_first.extend(row.cells.iter().take(2).cloned());
        }
        let mut spellings = given_first.iter().chain(&family_first);
        !name.is_empty() && spellings.any(|it| without_accents(it) == name)
    }

    /// A system writes all names in one order, so James Martin is not Martin
    /// James. The order is the one that finds more of the class.
    pub fn usual_order_of<'n>(&self, names: impl Iterator<Item = &'n str>) -> NameOrder {
        let (mut given_first, mut family_first) = (0, 0);
        for name in names.filter(|name| !name.contains(',')).map(letters) {
            given_first += usize::from(!self.given_first.rows_with(&name).is_empty());
            family_first += usize::from(!self.family_first.rows_with(&name).is_empty());
        }

        if family_first > given_first {
            NameOrder::FamilyFirst
        } else {
            NameOrder::GivenFirst
        }
    }

    pub fn usual_order(&self, labels: &[&Label]) -> NameOrder {
        self.usual_order_of(labels.iter().map(|label| label.name.as_str()))
    }
}

impl Spellings {
    fn add(&mut self, given: &str, family: &str) {
        self.given_first.push(letters(given) + &letters(family));
        self.family_first.push(letters(family) + &letters(given));
    }

    fn add_cell(&mut self, cell: &str) {
        if let Some((family, given)) = cell.split_once(',') {
            self.add(given, family);
            return;
        }

        for (given, family) in cell
            .split_once(' ')
            .into_iter()
            .chain(cell.rsplit_once(' '))
        {
            self.add(given, family);
        }
        // Many scripts put no space in a full name.
        if !cell.is_ascii() && !cell.contains(' ') {
            self.add(cell, "");
        }
    }
}
