//! The files of a student that were not graded, such as a text entry or a write-up.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;

use super::work::GradedPart;
use super::{DeskError, Session, base_name};
use crate::class::UngradedFile;
use crate::diagnostic::Source;
use crate::text::{NotText, visible};

/// More would freeze the page. A longer file can still be saved.
const MOST_SHOWN_BYTES: usize = 256 << 10;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct OpenedFile {
    /// Without its folders.
    name: String,
    /// In base 64. None if it cannot be read.
    bytes: Option<String>,
    shown: ShownFile,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum ShownFile {
    Text { text: String },
    Nothing { why: String },
}

impl Session {
    /// `parts` are this student's.
    pub(super) fn ungraded_files(&self, student: usize, parts: &[GradedPart]) -> Vec<UngradedFile> {
        let graded: Vec<_> = parts.iter().map(|it| it.source.clone()).collect();
        UngradedFile::all_of(&self.students[student], &graded)
    }

    pub fn open_file(&self, student: usize, place: usize) -> Result<OpenedFile, DeskError> {
        let files = self.ungraded_files(student, &self.graded_parts(student)?);
        let file = files.get(place).ok_or(DeskError::NoSuchPlace)?;

        let bytes = file.read();
        let shown = match &bytes {
            Ok(bytes) => ShownFile::of(bytes),
            Err(cause) => ShownFile::Nothing {
                why: format!("this cannot be read: {cause}"),
            },
        };
        Ok(OpenedFile {
            name: base_name(&file.name).into(),
            bytes: bytes.ok().map(|it| BASE64_STANDARD.encode(it)),
            shown,
        })
    }
}

impl ShownFile {
    fn of(bytes: &[u8]) -> Self {
        let why = match NotText::of(bytes) {
            Some(kind) => kind.to_string(),
            None if bytes.is_empty() => "this is empty".into(),
            None if bytes.len() > MOST_SHOWN_BYTES => "this is too long to show".into(),
            None => {
                let source = Source::decode("", bytes);
                let text = visible(source.text());
                return Self::Text { text };
            }
        };
        Self::Nothing { why }
    }
}
