//! The marks that a person typed into the sheet.

use std::collections::HashMap;
use std::path::Path;

use super::results::{NO_MARK, NOTE};
use super::roster::Student;
use super::table::{Record, Table, number};
use crate::cli::{Failure, Outcome};
use crate::grade::Spec;
use crate::text::excerpt;

/// One student's row of the sheet.
#[derive(Clone)]
pub struct Marked {
    /// For each `[[manual]]`.
    pub marks: Vec<Option<f64>>,
    /// What the sheet shows for each case and check.
    pub points: Vec<Option<f64>>,
    pub score: Option<f64>,
}

/// Without the `'` that keeps a cell from being a formula, which a spreadsheet may keep or drop.
fn unguarded(cell: &str) -> String {
    cell.trim().trim_start_matches('\'').replace(";'", ";")
}

fn read_table(path: &Path) -> Outcome<Table> {
    Table::read(path, |record| {
        record.columns_titled("student").next().is_some()
    })
}

fn column(table: &Table, title: &str) -> Outcome<usize> {
    let titled = |wanted: String| -> Vec<usize> {
        (0..table.header.cells.len())
            .filter(|&at| unguarded(table.header.cell(at)) == wanted)
            .collect()
    };
    let exact = titled(unguarded(title));
    match if exact.is_empty() {
        table.header.columns_titled(title).collect()
    } else {
        exact
    }[..]
    {
        [column] => Ok(column),
        [] => Err(table
            .error(&table.header, &format!("there is no column `{title}`"))
            .help("type the marks into the sheet that --csv writes".into())),
        _ => Err(table.error(
            &table.header,
            &format!("several columns are titled `{title}`"),
        )),
    }
}

pub fn blank(spec: &Spec) -> Marked {
    Marked {
        marks: vec![None; spec.manuals.len()],
        points: Vec::new(),
        score: None,
    }
}

/// For each student.
pub fn read(path: &Path, spec: &Spec, students: &[Student]) -> Outcome<Vec<Marked>> {
    if spec.manuals.is_empty() {
        return Err(Failure::usage(
            "--marks has nothing to read: the specification has no `[[manual]]`",
        ));
    }
    let table = read_table(path)?;
    let (ids, scores) = (column(&table, "student")?, column(&table, "score").ok());
    let columns = spec
        .manuals
        .iter()
        .map(|manual| column(&table, &manual.name))
        .collect::<Outcome<Vec<_>>>()?;
    let judged: Vec<Option<usize>> = spec
        .worths()
        .map(|worth| column(&table, &worth.name).ok())
        .collect();
    let by_id: HashMap<String, usize> = students
        .iter()
        .map(|student| unguarded(&student.id))
        .zip(0..)
        .collect();
    // A spreadsheet drops the zeros in front of a number.
    let by_number = |id: &str| {
        let mut alike = (0..students.len())
            .filter(|&at| !id.is_empty() && students[at].id.trim_start_matches('0') == id);
        alike.next().filter(|_| alike.next().is_none())
    };
    let (mut typed, mut lines) = (vec![blank(spec); students.len()], HashMap::new());
    for row in &table.rows {
        if row.cells.len() > table.header.cells.len() {
            let help = "a mark with a decimal comma needs quotes, or a decimal point";
            return Err(table
                .error(row, "this row has more cells than the header")
                .help(help.into()));
        }
        let (id, marks) = (
            unguarded(row.cell(ids)),
            marks(&table, row, spec, &columns)?,
        );
        let Some(student) = by_id.get(&id).copied().or_else(|| by_number(&id)) else {
            if marks.iter().any(Option::is_some) {
                return Err(table.error(
                    row,
                    &format!(
                        "there are marks for `{}`, who is not in the class",
                        excerpt(&id)
                    ),
                ));
            }
            continue;
        };
        if let Some(line) = lines.insert(student, row.line) {
            return Err(table.error(
                row,
                &format!("`{}` already has a row, on line {line}", excerpt(&id)),
            ));
        }
        let points = judged.iter().map(|&at| number(row.cell(at?))).collect();
        typed[student] = Marked {
            marks,
            points,
            score: scores.and_then(|at| number(row.cell(at))),
        };
    }
    Ok(typed)
}

fn marks(table: &Table, row: &Record, spec: &Spec, columns: &[usize]) -> Outcome<Vec<Option<f64>>> {
    let marks = spec
        .manuals
        .iter()
        .zip(columns)
        .map(|(manual, &column)| match row.cell(column) {
            "" => Ok(None),
            cell => number(cell)
                .filter(|mark| (0.0..=manual.points).contains(mark))
                .map(Some)
                .ok_or_else(|| {
                    let range = format!("a number from 0 to {}", manual.points);
                    table.error(
                        row,
                        &format!(
                            "the mark for `{}` is `{}`, but must be {range}",
                            manual.name,
                            excerpt(cell)
                        ),
                    )
                }),
        });
    marks.collect()
}

/// Refuses to replace a sheet with something typed into it that `sheet` would not have.
pub fn protect(path: &Path, spec: &Spec, sheet: &[u8]) -> Outcome<()> {
    let Some(old) = path.is_file().then(|| read_table(path).ok()).flatten() else {
        return Ok(());
    };
    let (Ok(ids), new) = (
        column(&old, "student"),
        Table::of(String::new(), sheet.into(), |_| true)?,
    ) else {
        return Ok(());
    };
    let id = |cell: &str| unguarded(cell).trim_start_matches('0').to_owned();
    let by_id: HashMap<String, &Record> =
        new.rows.iter().map(|row| (id(row.cell(0)), row)).collect();
    let titles = || {
        old.header
            .cells
            .iter()
            .map(|title| unguarded(title))
            .enumerate()
    };
    let twins: Vec<Option<usize>> = titles()
        .map(|(_, title)| column(&new, &title).ok())
        .collect();
    let note = column(&old, NOTE).unwrap_or(usize::MAX);
    let is_manual = |title: &str| {
        spec.manuals
            .iter()
            .any(|manual| unguarded(&manual.name) == title)
    };
    for row in &old.rows {
        let twin = by_id.get(&id(row.cell(ids)));
        let now = |at: usize| twin.zip(twins[at]).map_or("", |(twin, at)| twin.cell(at));
        let is_same = |at: usize| {
            unguarded(row.cell(at)) == unguarded(now(at))
                || number(now(at)).is_some_and(|it| Some(it) == number(row.cell(at)))
        };
        let is_judged = |title: &str| title != "score" && title != NOTE && !is_manual(title);
        // Where the program and its points are as they were, only the teacher can have changed the rest.
        let is_unchanged = twin.is_some()
            && titles().all(|(at, title)| {
                !is_judged(&title) || twins[at].is_none() && at > note || is_same(at)
            });
        let (own_note, awaited) = row
            .cell(note)
            .split_once(NO_MARK)
            .unwrap_or((row.cell(note), ""));
        let is_typed = |(at, title): &(usize, String)| match title.as_str() {
            _ if row.cell(*at).is_empty() || is_same(*at) => false,
            NOTE => is_unchanged && !now(*at).starts_with(own_note.trim_end_matches([';', ' '])),
            "score" => {
                row.cell(note).starts_with("not graded") || is_unchanged && spec.manuals.is_empty()
            }
            title => {
                is_manual(title) || *at > note || twins[*at].is_none() && awaited.contains(title)
            }
        };
        if let Some((_, title)) = titles().find(is_typed) {
            let why = format!(
                "its marks would be lost, such as the `{}` on line {}",
                excerpt(&title),
                row.line
            );
            let help = "give --csv another name; --marks reads manual marks from this sheet";
            return Err(
                Failure::usage(format!("will not write {}: {why}", path.display()))
                    .help(help.into()),
            );
        }
    }
    Ok(())
}
