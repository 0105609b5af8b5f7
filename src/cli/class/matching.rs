//! Finds each student's row of a gradebook: by id, else by user name, else by a full name that only one row has.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::naming::System;
use super::roster::Student;
use super::table::{Record, Table};

const USER_TITLES: [&str; 4] = ["Username", "User name", "SIS Login ID", "Login"];

/// The rows that hold each value.
type Index = HashMap<String, BTreeSet<usize>>;

#[derive(Clone, Copy)]
pub struct Match {
    pub row: usize,
    pub is_by_name: bool,
}

pub struct Matcher<'m> {
    pub table: &'m Table,
    /// Those that are a student's.
    pub rows: &'m [usize],
    pub target: usize,
}

/// Brightspace puts `#` in front, and a spreadsheet drops the zeros in front of a number.
fn key(text: &str) -> String {
    let text: String = text
        .trim()
        .trim_start_matches('#')
        .to_lowercase()
        .nfc()
        .collect();
    text.parse::<u64>()
        .map_or(text, |number| number.to_string())
}

/// macOS writes an accent apart from its letter.
pub fn letters(name: &str) -> String {
    name.to_lowercase()
        .nfc()
        .filter(|c| c.is_alphanumeric())
        .collect()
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
        cell.split_once(',')
            .map_or([cell.split_once(' '), cell.rsplit_once(' ')], |parts| {
                [Some(parts), None]
            })
    });
    let pairs = row
        .cells
        .windows(2)
        .map(|pair| (pair[0].as_str(), pair[1].as_str()));
    let is_name = |part: &str| part.contains(char::is_alphabetic);
    let parts = split
        .flatten()
        .chain(pairs)
        .filter(|&(one, other)| is_name(one) && is_name(other));
    let whole = row
        .cells
        .iter()
        .filter(|cell| !cell.is_ascii())
        .map(|cell| letters(cell));
    parts
        .flat_map(|(one, other)| [[one, other], [other, one]])
        .map(|it| letters(&it.concat()))
        .chain(whole)
        .collect()
}

impl Matcher<'_> {
    fn index(&self, values: impl Fn(&Record) -> Vec<String>) -> Index {
        let mut index = Index::new();
        for &row in self.rows {
            for value in values(&self.table.rows[row])
                .into_iter()
                .filter(|value| !value.is_empty())
            {
                index.entry(value).or_default().insert(row);
            }
        }
        index
    }

    fn of_columns(&self, columns: &[usize]) -> Index {
        self.index(|row| {
            columns
                .iter()
                .map(|&column| key(row.cell(column)))
                .collect()
        })
    }

    /// Of the columns that hold most of `keys`, and of those the ones titled as ids.
    /// A number counts only where it is not likely to be a score.
    fn of_best_columns(&self, keys: &[String]) -> Index {
        let header = &self.table.header;
        let hits = |column: usize| {
            let title = header.cell(column).to_lowercase();
            let is_id = |word: &str| {
                word.ends_with("id")
                    || ["number", "no", "nr", "student", "username"].contains(&word)
            };
            let is_titled = title.split(|c: char| !c.is_alphabetic()).any(is_id);
            let holds_ids = column == 0 || is_titled;
            let index = self.of_columns(&[column]);
            let is_telling = |key: &str| holds_ids || key.len() > 4 || key.parse::<f64>().is_err();
            (
                keys.iter()
                    .filter(|key| is_telling(key) && index.contains_key(*key))
                    .count(),
                is_titled,
            )
        };
        let hits: Vec<_> = (0..header.cells.len())
            .filter(|&it| it != self.target)
            .map(|it| (hits(it), it))
            .collect();
        let most = hits
            .iter()
            .map(|&(hits, _)| hits)
            .max()
            .unwrap_or_default()
            .max((1, false));
        self.of_columns(
            &hits
                .iter()
                .filter(|&&(hits, _)| hits == most)
                .map(|&(_, it)| it)
                .collect::<Vec<_>>(),
        )
    }

    fn column_with(&self, word: &str) -> Option<usize> {
        self.table
            .header
            .cells
            .iter()
            .position(|title| letters(title) == format!("{word}name") || letters(title) == word)
    }

    /// The first and the last name, if the titles tell which is which.
    fn name_in(&self, row: usize) -> Option<[String; 2]> {
        let columns = [self.column_with("first")?, self.column_with("last")?];
        Some(columns.map(|column| letters(self.table.rows[row].cell(column))))
    }

    /// Brightspace may put a user name before the name, but so may a name start with `van`.
    fn by_first_word<'i>(
        &self,
        users: &'i Index,
        student: &Student,
    ) -> Option<&'i BTreeSet<usize>> {
        let (first, rest) = student.label()?.name.split_once(' ')?;
        let agrees = |&row: &usize| {
            self.name_in(row).is_none_or(|parts| {
                parts
                    .iter()
                    .any(|part| !part.is_empty() && letters(rest).contains(part))
            })
        };
        users
            .get(&key(first))
            .filter(|rows| rest.contains(' ') && rows.iter().all(agrees))
    }

    /// Blackboard's names start with the assignment's, which only a receipt tells from the user's.
    fn by_ending<'i>(users: &'i Index, student: &Student) -> Option<&'i BTreeSet<usize>> {
        let whole = &student.label()?.id;
        let endings = whole
            .match_indices('_')
            .map(|(at, _)| &whole[at + 1..])
            .filter(|it| it.len() >= student.id.len());
        let mut endings =
            endings.filter(|it| student.name.is_empty() || it.len() == student.id.len());
        endings.find_map(|ending| users.get(&key(ending)))
    }

    /// For each student, a row or why there is none.
    pub fn rows_of(&self, students: &[Student]) -> Vec<Result<Match, &'static str>> {
        let header = &self.table.header;
        let user_columns: Vec<usize> = USER_TITLES
            .iter()
            .flat_map(|title| header.columns_titled(title))
            .collect();
        let keys = |system| -> Vec<_> {
            students
                .iter()
                .filter(|it| it.system == system)
                .map(|it| key(&it.id))
                .collect()
        };
        let canvas = self.of_columns(&header.columns_titled("ID").collect::<Vec<_>>());
        let moodle = self.index(|row| participant(row.cell(0)).map(key).into_iter().collect());
        let plain = self.of_best_columns(&keys(System::Plain));
        let users = match &user_columns[..] {
            [] => self.of_best_columns(&keys(System::Blackboard)),
            columns => self.of_columns(columns),
        };
        let names = self.index(full_names);
        // Where the system's own ids are in use, a row with another id is a namesake's.
        let is_in_use =
            |system, index: &Index| keys(system).iter().any(|key| index.contains_key(key));
        let (has_canvas_ids, has_moodle_ids) = (
            is_in_use(System::Canvas, &canvas),
            is_in_use(System::Moodle, &moodle),
        );

        // James Martin is not Martin James, where the others' names stand in the order of the titles.
        let is_in_order = |student: &Student, row: usize| {
            self.name_in(row)
                .is_some_and(|it| it.concat() == letters(&student.name))
        };
        let keeps_order = students.iter().any(|it| {
            names
                .get(&letters(&it.name))
                .into_iter()
                .flatten()
                .any(|&row| is_in_order(it, row))
        });
        let claim = |student: &Student| {
            let (by_id, is_final) = match student.system {
                System::Canvas => (canvas.get(&key(&student.id)), has_canvas_ids),
                System::Moodle => (moodle.get(&key(&student.id)), has_moodle_ids),
                System::Blackboard => (
                    Self::by_ending(&users, student).or(users.get(&key(&student.id))),
                    !user_columns.is_empty(),
                ),
                System::Brightspace => (
                    self.by_first_word(&users, student),
                    student.has_user_name && !user_columns.is_empty(),
                ),
                System::Plain => (plain.get(&key(&student.id)), false),
            };
            let name = if student.system == System::Plain {
                &student.id
            } else {
                &student.name
            };
            let is_ordered = keeps_order
                && student.system != System::Canvas
                && student.system != System::Plain
                && !name.contains(',');
            let by_name = names.get(&letters(name)).filter(|rows| {
                !is_final && (!is_ordered || rows.iter().any(|&row| is_in_order(student, row)))
            });
            let (rows, is_by_name) = by_id
                .map(|rows| (rows, false))
                .or(by_name.map(|rows| (rows, true)))
                .ok_or("no row is theirs")?;
            rows.first()
                .filter(|_| rows.len() == 1)
                .map(|&row| Match { row, is_by_name })
                .ok_or("several rows could be theirs")
        };
        let claims: Vec<Result<Match, _>> = students.iter().map(claim).collect();
        let mut rivals: HashMap<usize, Vec<bool>> = HashMap::new();
        claims
            .iter()
            .flatten()
            .for_each(|claim| rivals.entry(claim.row).or_default().push(claim.is_by_name));
        // An id wins over a name.
        let settle = |claim: Match| match rivals[&claim.row]
            .iter()
            .filter(|&&other| other <= claim.is_by_name)
            .count()
        {
            1 => Ok(claim),
            _ => Err("another submission has the same row"),
        };
        claims
            .into_iter()
            .map(|claim| claim.and_then(settle))
            .collect()
    }
}
