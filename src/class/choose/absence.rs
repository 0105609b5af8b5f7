//! What to say of a student who has no program.

use super::Chooser;
use crate::class::Student;
use crate::class::file_pattern::{FilePattern, stem};
use crate::class::program_doubt::ProgramDoubt;
use crate::class::search::{Contents, Likelihood, OtherFile, Search};
use crate::grade::SubmissionKind;
use crate::text::Language;

/// A part counts as not handed in only if no other file may be it.
pub fn why(chooser: Chooser, student: &Student, searches: &[Search]) -> ProgramDoubt {
    let why = nothing_usable(chooser, student, searches);
    let mut others = searches.iter().flat_map(|search| &search.others);
    if chooser.spec.part.is_some() && !others.any(|it| may_be_misnamed(chooser.wanted, it)) {
        return ProgramDoubt::NotHandedIn(why.into());
    }
    why
}

/// A program that no part asks for, or a document with this part's name.
fn may_be_misnamed(wanted: &FilePattern, file: &OtherFile) -> bool {
    let is_program = Language::named(&file.name) == Some(Language::Source);
    match file.holds_work() {
        Likelihood::Likely => true,
        Likelihood::Possible if wanted.asks_for(&format!("{}.txt", stem(&file.name))) => true,
        _ => is_program,
    }
}

fn nothing_usable(chooser: Chooser, student: &Student, searches: &[Search]) -> ProgramDoubt {
    let mut files = Vec::new();
    let mut text_entries = Vec::new();
    for search in searches {
        for other in &search.others {
            match other.contents {
                Contents::TextEntry(_) => text_entries.push(other.name.clone()),
                _ => files.push(other.name.clone()),
            }
        }
        files.extend(search.empty.iter().cloned());
    }

    if files.is_empty() {
        // An entry with no name of its own lies within one of the system's files.
        let mut uploads = student.attempts.iter().flatten();
        return match text_entries.into_iter().next() {
            None => ProgramDoubt::NoFile,
            Some(name) if uploads.any(|it| it.own_path == name) => ProgramDoubt::TextEntry,
            Some(name) => ProgramDoubt::TextEntryIn(name),
        };
    }

    files.extend(
        text_entries
            .iter()
            .map(|name| format!("{name} (a text entry)")),
    );
    let wanted = match (&chooser.wanted.pattern, chooser.spec.submission) {
        (Some(pattern), _) => format!("program named {pattern}"),
        (None, Some(SubmissionKind::Object)) => "object code".into(),
        (None, Some(SubmissionKind::Microcode)) => "microcode".into(),
        (None, _) => "Pep/9 source".into(),
    };
    ProgramDoubt::NoProgram { wanted, files }
}
