//! A report for each student, named so that the learning system takes it back.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::results::{Row, Scale};
use super::roster::Student;
use super::store::is_zip;
use crate::cli::output::{Content, Gate, Output};
use crate::cli::report::rounded;
use crate::cli::{Failure, Outcome};
use crate::grade::{Graded, Spec, Visibility};
use crate::text::visible_line;

/// In bytes. File systems allow 255 for a whole name.
const LONGEST_PREFIX: usize = 220;

pub enum Feedback {
    Zip(Output, Vec<String>),
    Folder(PathBuf, Vec<Output>),
}

/// Each is one plain name, and differs from the others even where letter case does not count.
fn file_names(students: &[Student]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &Student| {
        let prefix = visible_line(student.label().map_or("", |label| &label.prefix));
        let prefix = prefix.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|', '\t'], "-");
        let prefix = prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)].trim_start_matches('.');
        let (mut name, mut number) = (format!("{prefix}feedback.txt"), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{prefix}feedback-{number}.txt");
        }
        name
    };
    students.iter().map(name).collect()
}

impl Feedback {
    pub fn allow(path: &Path, students: &[Student], gate: &mut Gate) -> Outcome<Self> {
        let names = file_names(students);
        if is_zip(&path.to_string_lossy()) {
            return Ok(Self::Zip(gate.allow(path, Content::Feedback)?, names));
        } else if path.exists() && !path.is_dir() {
            return Err(Failure::usage(format!(
                "--feedback takes a folder or a .zip, but {} is a file",
                path.display()
            )));
        }
        // The names differ from one another, so each need only be compared with the other files.
        let outputs = names
            .iter()
            .map(|name| gate.clone().allow(&path.join(name), Content::Report));
        Ok(Self::Folder(path.into(), outputs.collect::<Outcome<_>>()?))
    }

    pub fn write(&self, spec: &Spec, rows: &[Row], scale: Scale) -> Outcome<()> {
        let letters = rows.iter().map(|row| letter(spec, row, scale));
        match self {
            Self::Folder(folder, outputs) => {
                std::fs::create_dir_all(folder)
                    .map_err(|error| Failure::writing(folder, &error))?;
                outputs
                    .iter()
                    .zip(letters)
                    .try_for_each(|(output, letter)| output.write(letter.as_bytes()))
            }
            Self::Zip(output, names) => {
                let zipped = || {
                    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
                    for (name, letter) in names.iter().zip(letters) {
                        zip.start_file(name, SimpleFileOptions::default())?;
                        zip.write_all(letter.as_bytes())?;
                    }
                    Ok(zip.finish()?.into_inner())
                };
                output.write(&zipped().map_err(|error| Failure::writing(output.path(), &error))?)
            }
        }
    }
}

/// Each case and check. Even the reason for a failure may give the answer away, so only a visible one has any.
pub fn account(spec: &Spec, graded: &Graded) -> String {
    let mut text = graded
        .rejection
        .iter()
        .map(|it| format!("{}\n", it.reason))
        .collect::<String>();
    text += &graded.assembler_text();
    for item in graded.items(spec) {
        let (worth, verdict) = (item.worth, if item.passed() { "pass" } else { "FAIL" });
        let bonus = if worth.bonus { ", bonus" } else { "" };
        text += &format!(
            "{verdict}  {} ({}/{}{bonus})",
            worth.name,
            rounded(item.points()),
            worth.points
        );
        if item.failure().is_none() {
            text.push('\n');
        } else if worth.visibility == Visibility::Visible {
            text += &format!(": {}\n", item.reason());
            text.extend(
                item.explanation()
                    .lines()
                    .map(|line| format!("      {line}\n")),
            );
        } else {
            text += ": the details are hidden\n";
        }
    }
    text
}

fn letter(spec: &Spec, row: &Row, scale: Scale) -> String {
    let student = row.student.title();
    let work = match &row.work {
        Ok(work) => work,
        Err(why) => return format!("Student: {student}\nNot graded: {why}\n"),
    };
    let score = match (row.score(scale), row.points_so_far()) {
        (Some(score), Some(points)) if scale.out_of.is_some() => {
            format!(
                "{score}/{}, scaled from {}/{}",
                scale.maximum(),
                rounded(points),
                rounded(scale.points)
            )
        }
        (Some(score), _) => format!("{score}/{}", rounded(scale.points)),
        _ => "not complete, since a mark is still to be given".into(),
    };
    let marks = spec
        .manuals
        .iter()
        .zip(&row.typed.marks)
        .map(|(manual, mark)| {
            format!(
                "mark  {} ({}/{})\n",
                manual.name,
                mark.map_or("?".into(), |mark| mark.to_string()),
                manual.points
            )
        });
    format!(
        "Student: {student}\nFile: {}\nScore: {score}\n\n{}{}",
        work.file,
        work.account,
        marks.collect::<String>()
    )
}
