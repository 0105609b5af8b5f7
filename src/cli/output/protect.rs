//! Which existing files an output may not replace.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::paths::destination;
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
    // A file that cannot be read is judged by its name.
    let mut sample = Vec::new();
    let read = File::open(path).and_then(|file| file.take(SAMPLE).read_to_end(&mut sample));
    let is_empty = matches!(read, Ok(0));
    if !path.is_file() || is_empty {
        return None;
    }

    let file = Source::decode("", &sample);
    let named = Language::named(&destination(path).to_string_lossy().to_lowercase());
    if named == Some(Language::Specification) || file.language() == Language::Specification {
        return Some("a test specification");
    }

    // Source is written only by `fmt` and `disasm`, whose job it is to replace source.
    let looks_like_object = resembles_object(file.text());
    if content == Content::Source || (content == Content::Object && looks_like_object) {
        return None;
    }
    if named == Some(Language::Source) || resembles_source(&file) {
        return Some("Pep/9 source");
    }
    // The log of `term cpuasm` starts with a line of microcode too.
    let is_log = file.text().contains("// ERROR: ");
    if named == Some(Language::Microcode) || (file.language() == Language::Microcode && !is_log) {
        return Some("microcode");
    }

    // Students write object code by hand, but a program may well print pairs of digits.
    let is_named_object = named == Some(Language::Object);
    let is_whole_object = looks_like_object && file.text().trim_end().ends_with("zz");
    let would_lose_object = match content {
        Content::Object => false,
        Content::Printed => is_named_object,
        _ => is_named_object || is_whole_object,
    };
    if would_lose_object {
        return Some("object code");
    }

    let is_document = match file.not_text {
        Some(NotText::Rtf | NotText::Office | NotText::Pdf) => true,
        Some(NotText::Zip) => !is_own_zip(path, content),
        _ => false,
    };
    if is_document {
        return Some("a document or an archive");
    }
    records_in(file.text(), content)
}

/// Whether an earlier run of the same command wrote it. A class's download is a zip too.
fn is_own_zip(path: &Path, content: Content) -> bool {
    let is_own_member = match content {
        Content::Feedback => is_letters_name,
        Content::Autograder => is_autograder_member,
        _ => return false,
    };
    let Ok(file) = File::open(path) else {
        return false;
    };
    let Ok(zip) = zip::ZipArchive::new(file) else {
        return false;
    };

    let mut members = (0..zip.len()).filter_map(|index| zip.by_index_data(index).ok());
    members.all(|member| is_own_member(&String::from_utf8_lossy(member.name_raw())))
}

fn is_autograder_member(name: &str) -> bool {
    name.starts_with("spec/") || ["pep9", "setup.sh", "run_autograder"].contains(&name)
}

/// A teacher's sheets are known by their titles.
fn records_in(text: &str, content: Content) -> Option<&'static str> {
    let titles = titles_of(text);
    let &first_title = titles.first()?;
    let is_marks = titles.starts_with(&["student", "name", "late", "file"]);
    let is_scores = titles.starts_with(&["submission", "score"]);

    if is_marks && content != Content::Marks {
        return Some("a class's marks");
    }
    if is_marks || is_scores || content == Content::Gradebook {
        return None;
    }
    if gradebook_titles()
        .iter()
        .any(|title| titles.contains(title))
    {
        return Some("a gradebook");
    }
    if content == Content::Marks && first_title != "student" {
        return Some("another sheet");
    }
    None
}

/// The cells of the first rows of a sheet, whatever separates them. Plain text has none.
fn titles_of(text: &str) -> Vec<&str> {
    /// A gradebook may have rows of titles below its first.
    const TITLE_ROWS: usize = 3;
    const SEPARATORS: [char; 3] = [',', ';', '\t'];

    text.lines()
        .take(TITLE_ROWS)
        .filter(|line| line.matches(SEPARATORS).count() > 1)
        .flat_map(|row| row.split(SEPARATORS))
        .map(|cell| cell.trim_matches([' ', '"']))
        .collect()
}
