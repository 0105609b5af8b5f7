//! Blackboard, as third parties describe it.
//!
//! ```text
//! Lab 1_aroe_attempt_2025-09-07-17-16-00_a.pep
//! Lab 1_aroe_attempt_2025-09-07-17-16-00.txt     the attempt's receipt
//! ```
//!
//! Its gradebook has `Username`, and titles such as
//! `Lab 1 [Total Pts: 100 Score] |55`.

use std::collections::BTreeMap;

use regex_lite::Regex;

use super::{
    Columns, Download, Label, LearningSystem, Maximum, PossibleIds, Role, ScoreColumn, groups,
    pattern, tally,
};
use crate::class::Certainty;
use crate::class::gradebook::rows::{Basis, Claim, Index, Rows};
use crate::class::table::number;

/// What a receipt has in place of a text entry.
const NO_TEXT_ENTRY: &str = "There is no student submission text data";

pub struct Blackboard {
    name: Regex,
    /// `Name: Ann Roe (aroe)`, in any language.
    receipt_start: Regex,
}

impl Blackboard {
    pub fn new() -> Self {
        Self {
            name: pattern(r"(?s)^(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|(\.txt))?$"),
            receipt_start: pattern(r"^[^:\n]+: *([^\n]*?) *\(([^()\n]+)\)\s*\n"),
        }
    }
}

impl LearningSystem for Blackboard {
    /// The id still has the assignment in front, until [`Self::review`].
    fn read_name(&self, written: &str) -> Option<Label> {
        let [head, time, file, receipt] = groups(&self.name, written)?;
        let role = match receipt {
            "" => Role::Upload,
            _ => Role::Receipt,
        };
        Some(Label {
            role,
            time: Some(time.into()),
            file: file.into(),
            feedback_prefix: format!("{head}_attempt_{time}_"),
            ..Label::new(written, head)
        })
    }

    fn columns(&self) -> Columns {
        Columns {
            user_names: &["Username"],
            others: &["Student ID"],
            telltales: &["Username"],
            after_title: Some(r"^ \[total pts"),
            placeholders: &["needs grading", "in progress"],
            ..Columns::default()
        }
    }

    /// A `_` joins the assignment and the user name, and either may hold one
    /// too. Only a receipt tells for sure where the one ends.
    fn review(&self, mut labels: Vec<Label>, download: &Download) -> Vec<Label> {
        let mut names_by_head = BTreeMap::new();
        let mut assignments = Vec::new();
        for label in labels.iter_mut().filter(|it| it.role == Role::Receipt) {
            let receipt = download.text_of(&label.written);
            if has_text_entry(&receipt) {
                label.role = Role::TextEntry;
            }

            let head = label.shown_id();
            if let Some([name, user]) = groups(&self.receipt_start, &receipt)
                && let Some(assignment) = head.strip_suffix(user)
                && assignment.ends_with('_')
            {
                assignments.push(assignment.to_owned());
                names_by_head.insert(head.to_owned(), name.to_owned());
            }
        }

        let commonest = tally(assignments).into_iter().max_by_key(|&(_, n)| n);
        let assignment = commonest.map(|(assignment, _)| assignment);
        let shared = shared_start(&labels);
        for label in &mut labels {
            let head = label.shown_id().to_owned();
            label.name = names_by_head.get(&head).cloned().unwrap_or_default();
            label.id = match assignment.as_ref().and_then(|it| head.strip_prefix(it)) {
                Some(user) => Certainty::Sure(user.into()),
                None => Certainty::InDoubt(PossibleIds {
                    ids: endings(&head).map(String::from).collect(),
                    shown: head[shared.len()..].into(),
                }),
            };
        }
        labels
    }

    fn find_rows(&self, labels: &[&Label], rows: &Rows) -> Vec<Claim> {
        let users = rows.user_names().unwrap_or_else(|| {
            let shown: Vec<&str> = labels.iter().map(|label| label.shown_id()).collect();
            rows.index_that_holds_most(&shown)
        });
        let has_user_names = rows.user_names().is_some();
        let order = rows.names.usual_order(labels);
        let support = tally(labels.iter().flat_map(|label| {
            let fitting = fitting_readings(label, &users);
            fitting.into_iter().map(|reading| reading.assignment)
        }));

        let claim = |label: &&Label| {
            let mut found = users.rows_of(label).to_vec();
            // Of several readings, those count whose assignment fits most students.
            for reading in fitting_readings(label, &users) {
                if Some(&support[reading.assignment]) == support.values().max() {
                    found.extend(users.rows_with(reading.user));
                }
            }

            if found.is_empty() && !has_user_names {
                return Claim::only(&rows.names.rows_with(&label.name, order), Basis::Name);
            }
            Claim::only(&found, Basis::Id)
        };
        labels.iter().map(claim).collect()
    }

    fn maximum(&self, column: &ScoreColumn) -> Option<Maximum> {
        let in_english = pattern(r"(?i)Total Pts:(?: up to)? *(\d+(?:[.,]\d+)*)");
        let in_any_language = pattern(r"\[[^\]:]+:[^\]\d]*(\d+(?:[.,]\d+)*)[^\]]*\] *\|\d+$");
        let [points] = groups(&in_english, column.title())
            .or_else(|| groups(&in_any_language, column.title()))?;
        Some(Maximum {
            points: number(points)?,
            is_strict: false,
        })
    }
}

fn has_text_entry(receipt: &str) -> bool {
    let Some((_, rest)) = receipt.split_once("Submission Field:") else {
        return false;
    };
    let is_next_heading = |line: &str| ["Comments:", "Files:"].contains(&line);
    let mut field = rest
        .lines()
        .map(str::trim)
        .take_while(|line| !is_next_heading(line));
    field.any(|line| !line.is_empty() && !line.starts_with(NO_TEXT_ENTRY))
}

/// What follows each `_`.
fn endings(head: &str) -> impl Iterator<Item = &str> {
    head.match_indices('_').map(|(at, _)| &head[at + 1..])
}

/// The longest start, up to a `_`, that all the ids have.
fn shared_start(labels: &[Label]) -> String {
    let first = labels.first().map_or("", Label::shown_id);
    let is_shared = |start: &&str| {
        let mut heads = labels.iter().map(Label::shown_id);
        heads.all(|head| head.starts_with(start) && head != *start)
    };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(is_shared).unwrap_or_default().into()
}

struct Reading<'l> {
    assignment: &'l str,
    user: &'l str,
}

/// For a student with no receipt, the readings whose user has a row.
fn fitting_readings<'l>(label: &'l Label, users: &Index) -> Vec<Reading<'l>> {
    let Some(possible) = label.id.doubt() else {
        return Vec::new();
    };
    let (head, _) = label.written.split_once("_attempt_").unwrap_or_default();

    let fitting = possible
        .ids
        .iter()
        .filter(|id| !users.rows_with(id).is_empty());
    let readings = fitting.map(|user| Reading {
        assignment: head.strip_suffix(user.as_str()).unwrap_or(head),
        user,
    });
    readings.collect()
}
