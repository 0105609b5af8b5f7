//! The files that go in and out: sheets, the gradebook and the feedback.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::{DeskError, Session, sheet_file};
use crate::class::{Existing, Gradebook, SheetFile, Table, feedback, sheet, titles_for_scores};
use crate::grade::digest;
use crate::protocol::Files;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Product {
    Sheet {
        /// As `readSheet` gave them.
        own_columns: Vec<String>,
    },
    Feedback,
    Similar,
    Gradebook(Filling),
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Filling {
    file: String,
    column: String,
    keep_existing: bool,
    /// Whether scores that were scaled to one maximum may go into a column with another.
    accept_other_maximum: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Written {
    /// In base 64.
    bytes: String,
    digest: String,
    /// Whole lines for the teacher.
    report: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum TableKind {
    Sheet,
    Gradebook { titles: Vec<String> },
}

pub fn identify(file: SheetFile) -> Result<TableKind, DeskError> {
    let table = Table::read(file, |record| record.column_titled("student").is_some())?;
    let header = &table.header;
    let has = |title: &str| header.column_titled(title).is_some();
    if has("student") && (has("max_score") || has("override")) {
        return Ok(TableKind::Sheet);
    }

    let titles = titles_for_scores(&table);
    Ok(TableKind::Gradebook { titles })
}

impl Session {
    pub fn write(&mut self, files: &Files, product: Product) -> Result<Written, DeskError> {
        let (bytes, report) = self.make(files, product)?;
        Ok(Written {
            digest: digest(&bytes),
            bytes: BASE64_STANDARD.encode(bytes),
            report,
        })
    }

    pub fn digest_of(&mut self, files: &Files, product: Product) -> Result<String, DeskError> {
        let (bytes, _) = self.make(files, product)?;
        Ok(digest(&bytes))
    }

    /// Gives the file and the report.
    fn make(&mut self, files: &Files, product: Product) -> Result<(Vec<u8>, String), DeskError> {
        if !matches!(product, Product::Similar) {
            self.refuse_faults()?;
        }

        match product {
            Product::Similar => Ok((self.sheet_of_pairs(), String::new())),
            Product::Sheet { own_columns } => Ok((self.sheet(&own_columns)?, String::new())),
            Product::Feedback => self.feedback(),
            Product::Gradebook(wanted) => self.filled(files, &wanted),
        }
    }

    pub fn changes_from(&self, earlier: SheetFile) -> Result<Vec<String>, DeskError> {
        let marks = self.marks_with_own_columns(&[]);
        Ok(sheet::changes_from(earlier, &self.results_with(&marks)?)?)
    }

    /// A file that left out a mistyped cell would look whole, and be wrong.
    fn refuse_faults(&self) -> Result<(), DeskError> {
        for (student, faults) in self.students.iter().zip(&self.faults) {
            if let Some(fault) = faults.first() {
                return Err(DeskError::Mistyped {
                    student: student.title(),
                    problem: fault.problem.clone(),
                });
            }
        }
        Ok(())
    }

    fn sheet(&self, own_columns: &[String]) -> Result<Vec<u8>, DeskError> {
        let marks = self.marks_with_own_columns(own_columns);
        Ok(sheet::write(&self.results_with(&marks)?))
    }

    fn feedback(&self) -> Result<(Vec<u8>, String), DeskError> {
        let letters = feedback::letters(&self.results()?);
        let mut report = String::new();
        for letter in letters.iter().filter(|it| it.must_go_by_hand) {
            let name = &letter.file_name;
            report +=
                &format!("hand back by hand, since the learning system would ignore it: {name}\n");
        }
        Ok((feedback::zipped(&letters)?, report))
    }

    fn filled(&self, files: &Files, wanted: &Filling) -> Result<(Vec<u8>, String), DeskError> {
        let export = sheet_file(files, &wanted.file)?;
        let mut gradebook =
            Gradebook::read(export, &wanted.column, &self.assignment, &self.students)?;
        let warning = match gradebook.warning.take() {
            Some(problem) if wanted.accept_other_maximum => format!("{problem}\n"),
            Some(problem) => return Err(DeskError::Gradebook(problem)),
            None => String::new(),
        };

        let existing = if wanted.keep_existing {
            Existing::Keep
        } else {
            Existing::Replace
        };
        let filled = gradebook.fill(&self.results()?, existing)?;
        Ok((filled.bytes, warning + &filled.report))
    }
}
