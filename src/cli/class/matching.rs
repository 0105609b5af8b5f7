//! Finds each student's row of a gradebook: by id, else by user name, else by a full name that only one row has.

use std::collections::{BTreeSet, HashMap};

use super::naming::System;
use super::roster::Student;
use super::table::{Record, Table};

const USER_TITLES: [&str; 4] = ["Username", "User name", "SIS Login ID", "Login"];

/// The rows that hold each value.
type Index = HashMap<String, BTreeSet<usize>>;

pub struct Matcher<'m> {
    pub table: &'m Table,
    /// Those that are a student's.
    pub rows: &'m [usize],
    pub target: usize,
}

/// Brightspace puts `#` in front, and a spreadsheet drops the zeros in front of a number.
fn key(text: &str) -> String {
    let text = text.trim().trim_start_matches('#').to_lowercase();
    text.parse::<u64>().map_or(text, |number| number.to_string())
}

fn letters(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The 12 of `Participant 12`, in any language.
pub fn participant(cell: &str) -> Option<&str> {
    let digits = cell.trim_matches(|c: char| !c.is_ascii_digit());
    (digits.parse::<u64>().is_ok() && digits.len() < cell.len()).then_some(digits)
}

/// A full name in either order, from one cell or from two side by side.
fn full_names(row: &Record) -> Vec<String> {
    let split = row.cells.iter().flat_map(|cell| {
        let cell = cell.trim();
        cell.split_once(',').map_or([cell.split_once(' '), cell.rsplit_once(' ')], |parts| [Some(parts), None])
    });
    let pairs = row.cells.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
    let is_name = |part: &str| part.contains(char::is_alphabetic);
    let parts = split.flatten().chain(pairs).filter(|&(one, other)| is_name(one) && is_name(other));
    let whole = row.cells.iter().filter(|cell| !cell.is_ascii()).map(|cell| letters(cell));
    parts.flat_map(|(one, other)| [[one, other], [other, one]]).map(|it| letters(&it.concat())).chain(whole).collect()
}

impl Matcher<'_> {
    fn index(&self, values: impl Fn(&Record) -> Vec<String>) -> Index {
        let mut index = Index::new();
        for &row in self.rows {
            for value in values(&self.table.rows[row]).into_iter().filter(|value| !value.is_empty()) {
                index.entry(value).or_default().insert(row);
            }
        }
        index
    }

    fn of_columns(&self, columns: &[usize]) -> Index {
        self.index(|row| columns.iter().map(|&column| key(row.cell(column))).collect())
    }

    /// Of the columns that hold most of `keys`, and of those the ones titled as ids.
    /// A number counts only where it is not likely to be a score.
    fn of_best_columns(&self, keys: &[String]) -> Index {
        let header = &self.table.header;
        let hits = |column: usize| {
            let title = header.cell(column).to_lowercase();
            let is_id =
                |word: &str| word.ends_with("id") || ["number", "no", "nr", "student", "username"].contains(&word);
            let is_titled = title.split(|c: char| !c.is_alphabetic()).any(is_id);
            let holds_ids = column == 0 || is_titled;
            let index = self.of_columns(&[column]);
            let is_telling = |key: &str| holds_ids || key.len() > 4 || key.parse::<f64>().is_err();
            (keys.iter().filter(|key| is_telling(key) && index.contains_key(*key)).count(), is_titled)
        };
        let hits: Vec<_> = (0..header.cells.len()).filter(|&it| it != self.target).map(|it| (hits(it), it)).collect();
        let most = hits.iter().map(|&(hits, _)| hits).max().unwrap_or_default().max((1, false));
        self.of_columns(&hits.iter().filter(|&&(hits, _)| hits == most).map(|&(_, it)| it).collect::<Vec<_>>())
    }

    /// For each student, a row or why there is none.
    pub fn rows_of(&self, students: &[Student]) -> Vec<Result<usize, &'static str>> {
        let header = &self.table.header;
        let user_columns: Vec<usize> = USER_TITLES.iter().flat_map(|title| header.columns_titled(title)).collect();
        let keys =
            |system| -> Vec<_> { students.iter().filter(|it| it.system == system).map(|it| key(&it.id)).collect() };
        let canvas = self.of_columns(&header.columns_titled("ID").collect::<Vec<_>>());
        let moodle = self.index(|row| participant(row.cell(0)).map(key).into_iter().collect());
        let plain = self.of_best_columns(&keys(System::Plain));
        let users = match &user_columns[..] {
            [] => self.of_best_columns(&keys(System::Blackboard)),
            columns => self.of_columns(columns),
        };
        let names = self.index(full_names);
        // Where the system's own ids are in use, a row with another id is a namesake's.
        let is_in_use = |system, index: &Index| keys(system).iter().any(|key| index.contains_key(key));
        let (has_canvas_ids, has_moodle_ids) = (is_in_use(System::Canvas, &canvas), is_in_use(System::Moodle, &moodle));

        let claim = |student: &Student| {
            let (ids, is_final) = match student.system {
                System::Canvas => (Some(&canvas), has_canvas_ids),
                System::Moodle => (Some(&moodle), has_moodle_ids),
                System::Blackboard => (Some(&users), !user_columns.is_empty()),
                System::Brightspace => (None, !student.user_name.is_empty() && !user_columns.is_empty()),
                System::Plain => (Some(&plain), false),
            };
            let name = if student.system == System::Plain { &student.id } else { &student.name };
            let ways = [
                ids.and_then(|ids| ids.get(&key(&student.id))),
                users.get(&key(&student.user_name)),
                names.get(&letters(name)).filter(|_| !is_final),
            ];
            let (way, rows) = (0..).zip(ways).find_map(|(way, rows)| Some((way, rows?))).ok_or("no row is theirs")?;
            rows.first().filter(|_| rows.len() == 1).map(|&row| (row, way)).ok_or("several rows could be theirs")
        };
        let claims: Vec<Result<(usize, u8), _>> = students.iter().map(claim).collect();
        let mut rivals: HashMap<usize, Vec<u8>> = HashMap::new();
        claims.iter().flatten().for_each(|&(row, way)| rivals.entry(row).or_default().push(way));
        let settle = |(row, way): (usize, u8)| match rivals[&row].iter().filter(|&&other| other <= way).count() {
            1 => Ok(row),
            _ => Err("another submission has the same row"),
        };
        claims.into_iter().map(|claim| claim.and_then(settle)).collect()
    }
}
