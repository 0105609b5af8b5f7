//! Goes through the files of one attempt, and says what each seems to be.

use std::sync::Arc;

use glob::{MatchOptions, Pattern};

use super::choose::ProgramDoubt;
use super::lms::{Label, Role};
use super::roster::Upload;
use super::store::{EntryKind, MOST_BYTES_OF_A_STUDENT, Store, StoreError, StoredFile, is_zip};
use crate::asm::resembles_source;
use crate::diagnostic::Source;
use crate::grade::{Spec, SubmissionKind};
use crate::isa::Mnemonics;
use crate::text::{Language, decode_file, resembles_object};

/// Other names for source, and archives that we cannot open.
const WORK_ENDINGS: [&str; 8] = ["asm", "s", "pep9", "rar", "7z", "tar", "gz", "tgz"];
/// Documents whose words cannot be seen in their bytes.
const DOCUMENT_ENDINGS: [&str; 5] = ["pdf", "doc", "docx", "odt", "pages"];
/// Mnemonics that are ordinary words too.
const EVERYDAY_MNEMONICS: [&str; 4] = ["STOP", "CALL", "BR", "ORA"];

/// A file that could be graded.
pub struct Candidate {
    pub source: Arc<Source>,
    pub language: Language,
    pub label: Label,
    /// A `.txt` that does not assemble may be only a note that quotes some
    /// code, and an operating system only what the teacher handed out.
    pub is_last_resort: bool,
}

/// A file that is not graded.
#[derive(Clone)]
pub struct OtherFile {
    pub name: String,
    pub contents: Contents,
}

#[derive(Clone)]
pub enum Contents {
    /// It is read only if that comes to matter.
    Unread(StoredFile),
    TextEntry(StoredFile),
    Known(Likelihood),
}

/// Whether a file holds the student's real work.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Likelihood {
    Unlikely,
    Possible,
    Likely,
}

pub struct Search<'s> {
    spec: &'s Spec,
    pattern: Option<&'s Pattern>,
    bytes_read: u64,
    pub candidates: Vec<Candidate>,
    pub others: Vec<OtherFile>,
    /// The programs with nothing in them.
    pub empty: Vec<String>,
}

/// In lower case, without the dot.
fn ending(name: &str) -> String {
    let (_, ending) = base_name(name).rsplit_once('.').unwrap_or_default();
    ending.to_lowercase()
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

impl OtherFile {
    pub fn known(name: String, likelihood: Likelihood) -> Self {
        let contents = Contents::Known(likelihood);
        Self { name, contents }
    }

    pub fn has_work_ending(&self) -> bool {
        WORK_ENDINGS.contains(&ending(&self.name).as_str())
    }

    pub fn holds_work(&self) -> Likelihood {
        let text_of = |file: &StoredFile| decode_file(&file.read().unwrap_or_default()).0;
        let is_document = DOCUMENT_ENDINGS.contains(&ending(&self.name).as_str());

        match &self.contents {
            Contents::Known(likelihood) => *likelihood,
            Contents::Unread(_) if self.has_work_ending() => Likelihood::Likely,
            Contents::Unread(_) if is_document => Likelihood::Possible,
            Contents::Unread(file) => holds_source(&text_of(file)),
            Contents::TextEntry(file) => {
                let text = text_of(file);
                match holds_source(&text) {
                    // The work may be at the other end of a link.
                    Likelihood::Unlikely if text.contains("://") => Likelihood::Possible,
                    likelihood => likelihood,
                }
            }
        }
    }
}

/// Goes by words alone, so that it sees through HTML and RTF.
pub fn holds_source(text: &str) -> Likelihood {
    let mnemonics = Mnemonics::default();
    let is_mnemonic = |word: &&str| {
        let is_everyday = EVERYDAY_MNEMONICS
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it));
        word.len() > 3 && !is_everyday && mnemonics.find(word).is_some()
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let instructions = words.filter(is_mnemonic).take(2).count();
    let has_end = text.to_ascii_uppercase().contains(".END");

    match instructions {
        1.. if has_end => Likelihood::Likely,
        2.. => Likelihood::Possible,
        _ => Likelihood::Unlikely,
    }
}

fn is_operating_system(source: &Source) -> bool {
    source.text().lines().any(|line| {
        let code = line.split(';').next().unwrap_or_default();
        code.to_uppercase().contains(".BURN")
    })
}

fn unreadable(name: &str, cause: StoreError) -> ProgramDoubt {
    let name = name.into();
    ProgramDoubt::Unreadable { name, cause }
}

impl<'s> Search<'s> {
    pub fn of(
        attempt: &[Upload],
        spec: &'s Spec,
        pattern: Option<&'s Pattern>,
    ) -> Result<Self, ProgramDoubt> {
        let mut search = Self {
            spec,
            pattern,
            bytes_read: 0,
            candidates: Vec::new(),
            others: Vec::new(),
            empty: Vec::new(),
        };
        for upload in attempt {
            search.look_at(upload)?;
        }
        Ok(search)
    }

    fn look_at(&mut self, upload: &Upload) -> Result<(), ProgramDoubt> {
        let (file, label) = (&upload.file, &upload.owner.label);
        let name = match upload.own_path.as_str() {
            "" => base_name(file.path()),
            own_path => own_path,
        };

        match (file.kind(), label.role) {
            (EntryKind::Folder, _) | (_, Role::Receipt) => Ok(()),
            (_, Role::TextEntry) => {
                let contents = Contents::TextEntry(file.clone());
                let name = name.into();
                self.others.push(OtherFile { name, contents });
                Ok(())
            }
            (EntryKind::Unreadable(cause), _) => Err(unreadable(name, cause.clone())),
            _ if is_zip(name) => self.look_inside(name, file, label),
            _ => {
                // A file that is named after its student cannot have the name that is asked for.
                let is_asked_for = upload.own_path.is_empty()
                    || self.is_asked_for(name)
                    || label
                        .file_before_renaming
                        .as_ref()
                        .is_some_and(|it| self.is_asked_for(it));
                self.consider(name, file, label, is_asked_for)
            }
        }
    }

    fn look_inside(
        &mut self,
        name: &str,
        zip: &StoredFile,
        label: &Label,
    ) -> Result<(), ProgramDoubt> {
        let bytes = self.read(name, zip)?;
        let store = Store::students_zip(name, bytes).map_err(|cause| unreadable(name, cause))?;
        if store.entries.is_empty() {
            self.pass_over(format!("{name} (empty)"), Likelihood::Unlikely);
        }

        for file in store.files() {
            let name = format!("{name}/{}", file.path());
            match file.kind() {
                EntryKind::Folder => {}
                EntryKind::File(_) if is_zip(&name) => {
                    self.pass_over(format!("{name} (a zip in a zip)"), Likelihood::Likely);
                }
                EntryKind::File(_) => {
                    self.consider(&name, &file, label, self.is_asked_for(file.path()))?;
                }
                _ => self.pass_over(format!("{name} (a link)"), Likelihood::Possible),
            }
        }
        Ok(())
    }

    fn pass_over(&mut self, name: String, likelihood: Likelihood) {
        self.others.push(OtherFile::known(name, likelihood));
    }

    /// Whether the specification's `file` fits, also if an editor added `.txt`
    /// or put it in place of our ending.
    fn is_asked_for(&self, path: &str) -> bool {
        let Some(pattern) = self.pattern else {
            return true;
        };
        let options = MatchOptions {
            case_sensitive: false,
            ..MatchOptions::new()
        };

        let mut forms = Vec::new();
        for name in [path, base_name(path)].map(str::to_lowercase) {
            if let Some(stem) = name.strip_suffix(".txt") {
                forms.push(stem.to_owned());
                let languages = [Language::Source, Language::Object];
                forms.extend(languages.map(|it| format!("{stem}.{}", it.ending())));
            }
            forms.push(name);
        }
        forms.iter().any(|name| pattern.matches_with(name, options))
    }

    fn consider(
        &mut self,
        name: &str,
        file: &StoredFile,
        label: &Label,
        is_asked_for: bool,
    ) -> Result<(), ProgramDoubt> {
        let other = OtherFile {
            name: name.into(),
            contents: Contents::Unread(file.clone()),
        };
        let named = Language::named(name).filter(|&it| it != Language::Specification);
        let has_patterns_ending = self
            .pattern
            .is_some_and(|it| ending(it.as_str()) == ending(name));
        let may_be_program = named.is_some() || ending(name) == "txt" || has_patterns_ending;
        if !is_asked_for || !may_be_program {
            self.others.push(other);
            return Ok(());
        }

        let source = Source::decode(name, &self.read(name, file)?);
        let Some(language) = self.wanted_language(&source, named) else {
            self.others.push(other);
            return Ok(());
        };
        if source.text().trim().is_empty() {
            self.empty.push(format!("{name} (empty)"));
            return Ok(());
        }

        let wants_system = self.spec.submission == Some(SubmissionKind::Os);
        let is_last_resort = is_operating_system(&source) != wants_system
            || named.is_none() && !self.spec.can_load(&source);
        self.candidates.push(Candidate {
            source,
            language,
            label: label.clone(),
            is_last_resort,
        });
        Ok(())
    }

    /// The language of a program, if it is of the kind that is asked for.
    fn wanted_language(&self, source: &Source, named: Option<Language>) -> Option<Language> {
        let wants_object = self.spec.submission == Some(SubmissionKind::Object);
        // Unless object code is asked for, pairs of digits are more likely a program's input.
        let language = if wants_object && resembles_object(source.text()) {
            Language::Object
        } else if named.is_none() && resembles_source(source) {
            Language::Source
        } else {
            named?
        };

        let takes_any = self.spec.submission.is_none();
        (takes_any || wants_object == (language == Language::Object)).then_some(language)
    }

    fn read(&mut self, name: &str, file: &StoredFile) -> Result<Vec<u8>, ProgramDoubt> {
        let bytes = file.read().map_err(|cause| unreadable(name, cause))?;
        self.bytes_read += bytes.len() as u64;
        if self.bytes_read > MOST_BYTES_OF_A_STUDENT {
            return Err(ProgramDoubt::TooManyBytes);
        }
        Ok(bytes)
    }
}

impl Candidate {
    /// What it counts as once another is chosen.
    pub fn passed_over(&self) -> OtherFile {
        let likelihood = match self.language {
            _ if is_operating_system(&self.source) => Likelihood::Unlikely,
            Language::Object => Likelihood::Possible,
            _ => holds_source(self.source.text()),
        };
        OtherFile::known(self.source.name.clone(), likelihood)
    }
}
