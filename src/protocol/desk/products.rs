//! The files that go in and out: sheets, the gradebook and the feedback.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::{DeskError, Session, sheet_file};
use crate::class::{Existing, Gradebook, SheetFile, Table, feedback, sheet};
use crate::protocol::Files;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Product {
    Sheet,
    Feedback,
    Similar,
    Gradebook {
        file: String,
        column: String,
        keep_existing: bool,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Written {
    /// In base 64.
    bytes: String,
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

    let titles = header
        .columns()
        .map(|it| header.cell(it))
        .filter(|it| !it.is_empty());
    Ok(TableKind::Gradebook {
        titles: titles.map(String::from).collect(),
    })
}

impl Session {
    pub fn write(&mut self, files: &Files, product: Product) -> Result<Written, DeskError> {
        let (bytes, report) = match product {
            Product::Similar => (self.sheet_of_pairs(), String::new()),
            Product::Sheet => (sheet::write(&self.settled_results()?), String::new()),
            Product::Feedback => self.feedback()?,
            Product::Gradebook {
                file,
                column,
                keep_existing,
            } => {
                let existing = if keep_existing {
                    Existing::Keep
                } else {
                    Existing::Replace
                };
                self.filled(sheet_file(files, &file)?, &column, existing)?
            }
        };
        Ok(Written {
            bytes: BASE64_STANDARD.encode(bytes),
            report,
        })
    }

    pub fn changes_from(&self, earlier: SheetFile) -> Result<Vec<String>, DeskError> {
        Ok(sheet::changes_from(earlier, &self.results()?)?)
    }

    /// A file that left out a mistyped cell would look whole, and be wrong.
    fn settled_results(&self) -> Result<crate::class::Results<'_>, DeskError> {
        for (student, faults) in self.students.iter().zip(&self.faults) {
            if let Some(fault) = faults.first() {
                return Err(DeskError::Mistyped {
                    student: student.title(),
                    problem: fault.problem.clone(),
                });
            }
        }
        self.results()
    }

    fn feedback(&self) -> Result<(Vec<u8>, String), DeskError> {
        let letters = feedback::letters(&self.settled_results()?);
        let mut report = String::new();
        for letter in letters.iter().filter(|it| it.must_go_by_hand) {
            let name = &letter.file_name;
            report +=
                &format!("hand back by hand, since the learning system would ignore it: {name}\n");
        }
        Ok((feedback::zipped(&letters)?, report))
    }

    fn filled(
        &self,
        export: SheetFile,
        column: &str,
        existing: Existing,
    ) -> Result<(Vec<u8>, String), DeskError> {
        let gradebook = Gradebook::read(export, column, &self.assignment, &self.students)?;
        let filled = gradebook.fill(&self.settled_results()?, existing)?;
        let warning = gradebook.warning.iter().map(|it| format!("{it}\n"));
        Ok((filled.bytes, warning.chain([filled.report]).collect()))
    }
}
