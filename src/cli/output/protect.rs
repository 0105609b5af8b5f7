//! Which existing files an output may not replace.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::asm::resembles_source;
use crate::class::feedback::is_letters_name;
use crate::class::gradebook_titles;
use crate::diagnostic::Source;
use crate::text::{Language, NotText, resembles_object};

/// How much of a file is enough to tell what it is.
const SAMPLE: u64 = 1 << 16;

/// What is to be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Source,
    Object,
    /// What a program prints, which may look like anything.
    Printed,
    /// A listing, a log or a table of scores.
    Report,
    /// The sheet of a class, into which a teacher types marks.
    Marks,
    Gradebook,
    /// These two are zips.
    Feedback,
    Autograder,
}

/// What `path` holds, if `content` would be a loss in its place.
pub fn work_in(path: &Path, content: Content) -> Option<&'static str> {
    let mut bytes = Vec::new();
    let is_read = File::open(path)
        .and_then(|file| file.take(SAMPLE).read_to_end(&mut bytes))
        .is_ok();
    if !path.is_file() || is_read && bytes.is_empty() {
        return None;
    }
    let (file, name) = (
        Source::decode("", &bytes),
        super::destination(path).to_string_lossy().to_lowercase(),
    );
    let named = Language::named(&name);
    let is_object = resembles_object(file.text());
    // Students write object code by hand, but a program may well print pairs of digits.
    let is_their_object =
        named == Some(Language::Object) || is_object && file.text().trim_end().ends_with("zz");
    let holds_cases = file.language() == Language::Specification;
    if named == Some(Language::Specification) || holds_cases {
        Some("a test specification")
    } else if content == Content::Source || content == Content::Object && is_object {
        None
    } else if named == Some(Language::Source) || resembles_source(&file) {
        Some("Pep/9 source")
    } else if content != Content::Object
        && is_their_object
        && (content != Content::Printed || named == Some(Language::Object))
    {
        Some("object code")
    } else {
        let is_document = matches!(
            file.not_text,
            Some(NotText::Rtf | NotText::Office | NotText::Pdf)
        ) || file.not_text == Some(NotText::Zip) && !is_own_zip(path, content);
        is_document
            .then_some("a document or an archive")
            .or_else(|| records_in(file.text(), content))
    }
}

/// A class's download is a zip too.
fn is_own_zip(path: &Path, content: Content) -> bool {
    let Some(zip) = File::open(path)
        .ok()
        .and_then(|file| zip::ZipArchive::new(file).ok())
    else {
        return false;
    };
    let mut names = (0..zip.len())
        .filter_map(|index| zip.by_index_data(index).ok())
        .map(|it| it.name_raw().to_vec());
    let mut has_all =
        |is_own: fn(&str) -> bool| names.all(|name| is_own(&String::from_utf8_lossy(&name)));
    match content {
        Content::Feedback => has_all(is_letters_name),
        Content::Autograder => has_all(|name| {
            name.starts_with("spec/") || ["pep9", "setup.sh", "run_autograder"].contains(&name)
        }),
        _ => false,
    }
}

/// A teacher's sheets are known by their titles, whatever separates them.
fn records_in(text: &str, content: Content) -> Option<&'static str> {
    let rows = text
        .lines()
        .take(3)
        .filter(|line| line.matches([',', ';', '\t']).count() > 1);
    let cells: Vec<&str> = rows
        .flat_map(|line| line.split([',', ';', '\t']))
        .map(|it| it.trim_matches([' ', '"']))
        .collect();
    let is_marks = cells.starts_with(&["student", "name", "late", "file"]);
    let is_ours = is_marks || cells.starts_with(&["submission", "score"]);
    match content {
        Content::Marks if is_ours => None,
        _ if is_marks => Some("a class's marks"),
        Content::Gradebook => None,
        _ if cells.is_empty() => None,
        _ if !is_ours && gradebook_titles().iter().any(|title| cells.contains(title)) => {
            Some("a gradebook")
        }
        Content::Marks if cells.first().is_some_and(|&first| first != "student") => {
            Some("another sheet")
        }
        _ => None,
    }
}
