//! A report for each student, named so that the learning system takes it back.

use std::collections::HashSet;
use std::io;

use serde::{Deserialize, Serialize};

use super::lms::Label;
use super::results::Row;
use super::similar::readable;
use super::{Assignment, Certainty, Results, comments};
use crate::grade::{Graded, Spec, Visibility, rounded};
use crate::text::{self, visible, visible_line};

/// In bytes. File systems allow 255 for a whole name.
const LONGEST_PREFIX: usize = 220;
/// How every letter starts.
pub const OPENING: &str = "Student: ";

pub struct Letter {
    /// One plain name, which differs from the others even where letter case
    /// does not count.
    pub file_name: String,
    pub text: String,
    /// Whether the learning system would ignore it in an upload.
    pub must_go_by_hand: bool,
}

/// How a letter must be named for the learning system to take it.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Address {
    prefix: String,
    takes_feedback: bool,
}

impl Address {
    pub fn of(label: &Label) -> Self {
        Self {
            prefix: label.feedback_prefix.clone(),
            takes_feedback: label.takes_feedback,
        }
    }
}

pub fn letters(results: &Results) -> Vec<Letter> {
    let mut taken = HashSet::new();
    let mut letters = Vec::new();
    for row in &results.rows {
        let of_program = row.work().and_then(|work| work.address.clone());
        let address = of_program.unwrap_or_else(|| Address::of(&row.student.label));
        letters.push(Letter {
            file_name: free_name(&address.prefix, &mut taken),
            text: visible(&(text_of(results.assignment, row) + &comment(results.assignment, row))),
            must_go_by_hand: !address.takes_feedback,
        });
    }
    letters
}

pub fn zipped(letters: &[Letter]) -> io::Result<Vec<u8>> {
    text::zipped(letters.iter().map(|it| (&it.file_name, &it.text)))
}

/// Whether `letters` could have given a file this name.
pub fn is_letters_name(name: &str) -> bool {
    name.contains("feedback") && name.ends_with(".txt")
}

fn free_name(prefix: &str, taken: &mut HashSet<String>) -> String {
    let forbidden = ['/', '\\', ':', '*', '?', '"', '<', '>', '|', '\t'];
    let prefix = visible_line(prefix).replace(forbidden, "-");
    let prefix = prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)].trim_start_matches('.');

    let mut name = format!("{prefix}feedback.txt");
    let mut number = 1;
    while !taken.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{prefix}feedback-{number}.txt");
    }
    name
}

/// Each case and check. Even the reason for a failure may give the answer
/// away, so only a visible one has any.
pub(super) fn account(spec: &Spec, graded: &Graded) -> String {
    let mut text = String::new();
    if let Some(rejection) = &graded.rejection {
        text += &format!("{}\n", spec.in_part(&rejection.reason));
    }
    text += &graded.assembler_text();

    for item in graded.items(spec) {
        let worth = item.worth;
        let verdict = if item.passed() { "pass" } else { "FAIL" };
        let bonus = if worth.bonus { ", bonus" } else { "" };
        let points = rounded(item.points());
        text += &format!(
            "{verdict}  {} ({points}/{}{bonus})",
            worth.name, worth.points
        );

        if item.failure().is_none() {
            text.push('\n');
        } else if worth.visibility == Visibility::Visible {
            text += &format!(": {}\n", item.reason());
            for line in item.explanation().lines() {
                text += &format!("      {line}\n");
            }
        } else {
            text += ": the details are hidden\n";
        }
    }
    text
}

fn text_of(assignment: &Assignment, row: &Row) -> String {
    let mut text = format!("{OPENING}{}\n", row.student.title());
    let work = match row.examined {
        Certainty::Sure(work) => work,
        Certainty::InDoubt(why) => {
            text += &format!("Not graded: {}\n", visible_line(&why.to_string()));
            if row.points().is_some() {
                text += &score_line(assignment, row);
            }
            return text;
        }
    };

    text += &format!("File: {}\n", work.file);
    text += &score_line(assignment, row);
    text += &format!("\n{}", work.account);
    for (index, manual) in assignment.manuals().enumerate() {
        let missing = if work.can_be_marked[index] { "?" } else { "0" };
        let mark = row.marks.manual[index].map_or(missing.into(), |mark| mark.to_string());
        text += &format!("mark  {} ({mark}/{})\n", manual.name, manual.points);
    }
    if let (Some(points), None) = (row.marks.adjust, row.marks.override_score) {
        text += &format!("adjusted by {points:+}\n");
    }
    text
}

/// A class's programs are not kept, so the one that is commented on is read again.
fn comment(assignment: &Assignment, row: &Row) -> String {
    comments::text(&row.marks.comment, || {
        let parts = assignment.parts().iter().enumerate();
        let programs = parts.filter_map(|(part, spec)| {
            Some(readable(
                spec,
                &assignment.program_of(part, row.student, row.marks)?,
            ))
        });
        programs.collect()
    })
}

fn score_line(assignment: &Assignment, row: &Row) -> String {
    let Some(points) = row.points() else {
        return "Score: not complete, since a mark is still to be given\n".into();
    };

    let mut line = format!(
        "Score: {}/{}",
        assignment.scaled(points),
        assignment.maximum()
    );
    if assignment.out_of.is_some() {
        line += &format!(", scaled from {}/{}", rounded(points), assignment.points());
    }
    if row.marks.override_score.is_some() {
        line += ", set by your teacher";
    }
    line + "\n"
}
