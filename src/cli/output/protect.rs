//! Which existing files an output may not replace.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::asm::{object, resembles_source};
use crate::diagnostic::Source;
use crate::text::NotText;

/// How much of a file is enough to tell what it is.
const SAMPLE: u64 = 1 << 16;

/// What is to be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Source,
    Object,
    /// What a program prints, which may look like anything.
    Printed,
    /// A listing, a log or a sheet.
    Report,
    Archive,
}

/// What `path` holds, if `content` would be a loss in its place.
pub fn work_in(path: &Path, content: Content) -> Option<&'static str> {
    let mut bytes = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(SAMPLE).read_to_end(&mut bytes)).is_ok();
    if !path.is_file() || is_read && bytes.is_empty() {
        return None;
    }
    let (file, name) = (Source::decode("", &bytes), super::destination(path).to_string_lossy().to_lowercase());
    let is_object = object::resembles(file.text());
    // Students write object code by hand, but a program may well print pairs of digits.
    let is_their_object = name.ends_with(".pepo") || is_object && file.text().trim_end().ends_with("zz");
    let is_case = |line: &str| line.replace([' ', '\t'], "").starts_with("[[case]]");
    if name.ends_with(".toml") || file.text().lines().any(is_case) {
        Some("a test specification")
    } else if content == Content::Source || content == Content::Object && is_object {
        None
    } else if name.ends_with(".pep") || name.ends_with(".pep.txt") || resembles_source(&file) {
        Some("Pep/9 source")
    } else if content != Content::Object && is_their_object && (content != Content::Printed || name.ends_with(".pepo"))
    {
        Some("object code")
    } else {
        let is_document = matches!(file.not_text, Some(NotText::Rtf | NotText::Office | NotText::Pdf))
            || file.not_text == Some(NotText::Zip) && !(content == Content::Archive && name.ends_with(".zip"));
        is_document.then_some("a document or an archive")
    }
}
