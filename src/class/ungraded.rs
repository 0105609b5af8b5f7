//! What a student handed in beside the programs that were graded, for the teacher to read.
//!
//! It is needed most where the grader gave up, so no file that is damaged hides another.

use std::sync::Arc;

use super::Student;
use super::lms::Role;
use super::roster::Upload;
use super::store::{EntryKind, MOST_BYTES_OF_A_STUDENT, Store, StoreError, StoredFile, is_zip};
use crate::diagnostic::Source;
use crate::text::visible_line;

pub struct UngradedFile {
    pub name: String,
    /// From 1, if there were several.
    attempt: Option<usize>,
    file: StoredFile,
}

impl UngradedFile {
    /// All but the `graded` programs, from the latest attempt to the first.
    pub fn all_of(student: &Student, graded: &[Arc<Source>]) -> Vec<Self> {
        let attempts = student.attempts.len();
        let mut bytes_read = 0;
        let mut all = Vec::new();
        for (later, uploads) in student.attempts.iter().enumerate() {
            let attempt = (attempts > 1).then_some(attempts - later);
            let files = uploads.iter().flat_map(|it| files_in(it, &mut bytes_read));
            all.extend(files.map(|(name, file)| Self {
                name: visible_line(&name),
                attempt,
                file,
            }));
        }

        all.retain(|it| !matches!(it.file.kind(), EntryKind::Folder));
        all.retain(|it| !graded.iter().any(|program| it.is(program)));
        all
    }

    pub fn title(&self) -> String {
        match self.attempt {
            Some(attempt) => format!("{} (attempt {attempt})", self.name),
            None => self.name.clone(),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>, StoreError> {
        self.file.read_as_document()
    }

    fn is(&self, program: &Source) -> bool {
        let has_its_text = |bytes: Vec<u8>| Source::decode("", &bytes).text() == program.text();
        self.name == program.name && self.read().is_ok_and(has_its_text)
    }
}

/// With their names: the members of a zip that can be opened, or else the upload itself.
fn files_in(upload: &Upload, bytes_read: &mut u64) -> Vec<(String, StoredFile)> {
    // It has what the student typed as a comment.
    if upload.owner.label.role == Role::Receipt {
        return vec![("receipt.txt".into(), upload.file.clone())];
    }

    let name = upload.name();
    if is_zip(name)
        && *bytes_read <= MOST_BYTES_OF_A_STUDENT
        && let Ok(bytes) = upload.file.read()
    {
        *bytes_read += bytes.len() as u64;
        if let Ok(zip) = Store::students_zip(name, bytes) {
            let with_name = |member: StoredFile| (format!("{name}/{}", member.path()), member);
            return zip.files().map(with_name).collect();
        }
    }
    vec![(name.into(), upload.file.clone())]
}
