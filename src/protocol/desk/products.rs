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
    Sheet {
        /// As `readSheet` gave them.
        own_columns: Vec<String>,
    },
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
        if !matches!(product, Product::Similar) {
            self.refuse_faults()?;
        }

        let (bytes, report) = match product {
            Product::Similar => (self.sheet_of_pairs(), String::new()),
            Product::Sheet { own_columns } => (self.sheet(&own_columns)?, String::new()),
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

    fn filled(
        &self,
        export: SheetFile,
        column: &str,
        existing: Existing,
    ) -> Result<(Vec<u8>, String), DeskError> {
        let gradebook = Gradebook::read(export, column, &self.assignment, &self.students)?;
        let filled = gradebook.fill(&self.results()?, existing)?;
        let warning = gradebook.warning.iter().map(|it| format!("{it}\n"));
        Ok((filled.bytes, warning.chain([filled.report]).collect()))
    }
}
