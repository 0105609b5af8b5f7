//! The marks that a person typed into the sheet.

use std::collections::HashMap;
use std::path::Path;

use super::results::Row;
use super::roster::Student;
use super::table::{Record, Table, number};
use crate::cli::{Failure, Outcome};
use crate::grade::Spec;
use crate::text::excerpt;

/// One student's row of the sheet.
#[derive(Clone)]
pub struct Typed {
    /// For each `[[manual]]`.
    pub marks: Vec<Option<f64>>,
    /// What the sheet shows for each case and check.
    pub points: Vec<Option<f64>>,
}

/// Without the `'` that keeps a cell from being a formula, which a spreadsheet may keep or drop.
fn unguarded(cell: &str) -> String {
    cell.trim().trim_start_matches('\'').replace(";'", ";")
}

fn read_table(path: &Path) -> Outcome<Table> {
    Table::read(path, |record| record.columns_titled("student").next().is_some())
}

fn column(table: &Table, title: &str) -> Outcome<usize> {
    let titled = |wanted: String| -> Vec<usize> {
        (0..table.header.cells.len()).filter(|&at| unguarded(table.header.cell(at)) == wanted).collect()
    };
    let exact = titled(unguarded(title));
    match if exact.is_empty() { table.header.columns_titled(title).collect() } else { exact }[..] {
        [column] => Ok(column),
        [] => Err(table
            .error(&table.header, &format!("there is no column `{title}`"))
            .help("type the marks into the sheet that --csv writes".into())),
        _ => Err(table.error(&table.header, &format!("several columns are titled `{title}`"))),
    }
}

pub fn blank(spec: &Spec) -> Typed {
    Typed { marks: vec![None; spec.manuals.len()], points: Vec::new() }
}

/// For each student.
pub fn read(path: &Path, spec: &Spec, students: &[Student]) -> Outcome<Vec<Typed>> {
    if spec.manuals.is_empty() {
        return Err(Failure::usage("--marks has nothing to read: the specification has no `[[manual]]`"));
    }
    let table = read_table(path)?;
    let ids = column(&table, "student")?;
    let columns = spec.manuals.iter().map(|manual| column(&table, &manual.name)).collect::<Outcome<Vec<_>>>()?;
    let judged: Vec<Option<usize>> = spec.worths().map(|worth| column(&table, &worth.name).ok()).collect();
    let by_id: HashMap<String, usize> = students.iter().map(|student| unguarded(&student.id)).zip(0..).collect();
    // A spreadsheet drops the zeros in front of a number.
    let by_number = |id: &str| {
        let mut alike =
            (0..students.len()).filter(|&at| !id.is_empty() && students[at].id.trim_start_matches('0') == id);
        alike.next().filter(|_| alike.next().is_none())
    };
    let (mut typed, mut lines) = (vec![blank(spec); students.len()], HashMap::new());
    for row in &table.rows {
        let (id, marks) = (unguarded(row.cell(ids)), marks(&table, row, spec, &columns)?);
        let Some(student) = by_id.get(&id).copied().or_else(|| by_number(&id)) else {
            if marks.iter().any(Option::is_some) {
                return Err(
                    table.error(row, &format!("there are marks for `{}`, who is not in the class", excerpt(&id)))
                );
            }
            continue;
        };
        if let Some(line) = lines.insert(student, row.line) {
            return Err(table.error(row, &format!("`{}` already has a row, on line {line}", excerpt(&id))));
        }
        typed[student] = Typed { marks, points: judged.iter().map(|&at| number(row.cell(at?))).collect() };
    }
    Ok(typed)
}

fn marks(table: &Table, row: &Record, spec: &Spec, columns: &[usize]) -> Outcome<Vec<Option<f64>>> {
    let marks = spec.manuals.iter().zip(columns).map(|(manual, &column)| match row.cell(column) {
        "" => Ok(None),
        cell => number(cell).filter(|mark| (0.0..=manual.points).contains(mark)).map(Some).ok_or_else(|| {
            let range = format!("a number from 0 to {}", manual.points);
            table.error(row, &format!("the mark for `{}` is `{}`, but must be {range}", manual.name, excerpt(cell)))
        }),
    });
    marks.collect()
}

/// Refuses to replace a sheet that holds a typed mark which the new one would not.
pub fn protect(path: &Path, spec: &Spec, rows: &[Row]) -> Outcome<()> {
    let Some(table) = path.is_file().then(|| read_table(path).ok()).flatten() else { return Ok(()) };
    let Ok(ids) = column(&table, "student") else { return Ok(()) };
    let by_id: HashMap<String, &Row> = rows.iter().map(|row| (unguarded(&row.student.id), row)).collect();
    for (index, manual) in spec.manuals.iter().enumerate() {
        let Ok(column) = column(&table, &manual.name) else { continue };
        let is_kept = |old: &Record| {
            let new = by_id.get(&unguarded(old.cell(ids))).and_then(|row| row.typed.marks[index]);
            old.cell(column).is_empty() || new.is_some()
        };
        if !table.rows.iter().all(is_kept) {
            return Err(Failure::usage(format!("will not write {}: its marks would be lost", path.display()))
                .help("read it with --marks, and give --csv another name".into()));
        }
    }
    Ok(())
}
