//! Goes through the files of one attempt, and says what each seems to be.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::file_pattern::{FilePattern, Wish};
use super::lms::{Label, Role};
use super::program_doubt::ProgramDoubt;
use super::roster::Upload;
use super::store::{EntryKind, MOST_BYTES_OF_A_STUDENT, Store, StoreError, StoredFile, is_zip};
use crate::asm::resembles_source;
use crate::diagnostic::Source;
use crate::grade::{Spec, SubmissionKind};
use crate::isa::Mnemonics;
use crate::text::{Language, decode_file, resembles_object, visible_line};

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
    /// code, and a starter or an operating system only what the teacher handed out.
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
    wanted: &'s FilePattern,
    /// The file that the teacher named under `use`. No other is a candidate.
    named: Option<&'s str>,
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
    let upper_case = text.to_ascii_uppercase();
    if upper_case.contains("AMUX=") && upper_case.contains("ALU=") {
        return Likelihood::Likely;
    }

    let mnemonics = Mnemonics::default();
    let is_mnemonic = |word: &&str| {
        let is_everyday = EVERYDAY_MNEMONICS
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it));
        word.len() > 3 && !is_everyday && mnemonics.find(word).is_some()
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let instructions = words.filter(is_mnemonic).take(2).count();
    let has_end = upper_case.contains(".END");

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

/// Whether `use` means this file. Its whole path in the class tells it from another of its name.
fn is_named(under_use: &str, name: &str, file: &StoredFile) -> bool {
    let is_meant = |form: &str| visible_line(form).nfc().eq(under_use.nfc());
    [name, base_name(name), file.path()]
        .into_iter()
        .any(is_meant)
}

fn unreadable(name: &str, cause: StoreError) -> ProgramDoubt {
    let name = name.into();
    ProgramDoubt::Unreadable { name, cause }
}

impl<'s> Search<'s> {
    pub fn of(
        attempt: &[Upload],
        spec: &'s Spec,
        wanted: &'s FilePattern,
        named: Option<&'s str>,
    ) -> Result<Self, ProgramDoubt> {
        let mut search = Self {
            spec,
            wanted,
            named,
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
        let name = upload.name();

        match (file.kind(), label.role) {
            (EntryKind::Folder, _) | (_, Role::Receipt) => Ok(()),
            (_, Role::TextEntry) if self.named.is_some_and(|it| is_named(it, name, file)) => {
                Err(ProgramDoubt::UseOfTextEntry(name.into()))
            }
            (_, Role::TextEntry) => {
                let contents = Contents::TextEntry(file.clone());
                let name = name.into();
                self.others.push(OtherFile { name, contents });
                Ok(())
            }
            (EntryKind::Unreadable(cause), _) => Err(unreadable(name, cause.clone())),
            _ if is_zip(name) => self.look_inside(name, file, label),
            _ => {
                let first_name = label.file_before_renaming.as_deref().unwrap_or(name);
                // A file that is named after its student cannot have the name that is asked for.
                let is_only_program = upload.own_path.is_empty() && self.spec.part.is_none();
                let wish = match self.wanted.wish_for(&[name, first_name]) {
                    _ if is_only_program => Wish::AskedFor,
                    wish => wish,
                };
                self.consider(name, file, label, wish)
            }
        }
    }

    fn look_inside(
        &mut self,
        name: &str,
        zip: &StoredFile,
        label: &Label,
    ) -> Result<(), ProgramDoubt> {
        let opened = self.read(name, zip).and_then(|bytes| {
            Store::students_zip(name, bytes).map_err(|cause| unreadable(name, cause))
        });
        let store = match opened {
            // The teacher may have named a file beside it.
            Err(ProgramDoubt::Unreadable { .. }) if self.named.is_some() => {
                self.pass_over(
                    format!("{name} (damaged or too large)"),
                    Likelihood::Possible,
                );
                return Ok(());
            }
            opened => opened?,
        };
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
                    self.consider(&name, &file, label, self.wanted.wish_for(&[file.path()]))?;
                }
                _ => self.pass_over(format!("{name} (a link)"), Likelihood::Possible),
            }
        }
        Ok(())
    }

    fn pass_over(&mut self, name: String, likelihood: Likelihood) {
        self.others.push(OtherFile::known(name, likelihood));
    }

    fn consider(
        &mut self,
        name: &str,
        file: &StoredFile,
        label: &Label,
        wish: Wish,
    ) -> Result<(), ProgramDoubt> {
        let other = OtherFile {
            name: name.into(),
            contents: Contents::Unread(file.clone()),
        };
        if let Some(named) = self.named {
            return self.take_if_named(named, other, file, label);
        }
        if wish == Wish::ForAnotherPart {
            return Ok(());
        }

        let named = Language::named(name).filter(|&it| it != Language::Specification);
        let has_patterns_ending = self
            .spec
            .file
            .as_ref()
            .is_some_and(|it| ending(it) == ending(name));
        let may_be_program = named.is_some() || ending(name) == "txt" || has_patterns_ending;
        if wish == Wish::Unasked || !may_be_program {
            self.others.push(other);
            return Ok(());
        }

        let source = Source::decode(name, &self.read(name, file)?);
        if self.is_for_the_other_level(&source, named) {
            self.others
                .push(OtherFile::known(name.into(), Likelihood::Unlikely));
            return Ok(());
        }
        match self.wanted_language(&source, named) {
            None => self.others.push(other),
            Some(_) if source.text().trim().is_empty() => {
                self.empty.push(format!("{name} (empty)"))
            }
            Some(language) => self.candidates.push(Candidate {
                is_last_resort: self.is_last_resort(&source),
                source,
                language,
                label: label.clone(),
            }),
        }
        Ok(())
    }

    fn is_last_resort(&self, source: &Arc<Source>) -> bool {
        let wants_system = self.spec.submission == Some(SubmissionKind::Os);
        let is_starter = self
            .spec
            .starter
            .as_ref()
            .is_some_and(|it| it.text().trim() == source.text().trim());
        let is_broken_text = Language::named(&source.name).is_none() && !self.spec.can_load(source);
        is_operating_system(source) != wants_system || is_starter || is_broken_text
    }

    fn take_if_named(
        &mut self,
        named: &str,
        other: OtherFile,
        file: &StoredFile,
        label: &Label,
    ) -> Result<(), ProgramDoubt> {
        let name = &other.name;
        if !is_named(named, name, file) {
            self.others.push(other);
            return Ok(());
        }

        let source = Source::decode(name, &self.read(name, file)?);
        self.candidates.push(Candidate {
            language: source.language(),
            source,
            label: label.clone(),
            is_last_resort: false,
        });
        Ok(())
    }

    /// One upload may hold both microcode and a program, and then neither is the other's rival.
    fn is_for_the_other_level(&self, source: &Source, named: Option<Language>) -> bool {
        let is_microcode = Language::of("", source.text()) == Language::Microcode;
        match self.spec.language() {
            Language::Microcode => named != Some(Language::Microcode) && resembles_source(source),
            _ => is_microcode && matches!(named, None | Some(Language::Microcode)),
        }
    }

    /// The language of a program, if it is of the kind that is asked for.
    fn wanted_language(&self, source: &Source, named: Option<Language>) -> Option<Language> {
        let is_microcode = named.unwrap_or_else(|| source.language()) == Language::Microcode;
        match (self.spec.language() == Language::Microcode, is_microcode) {
            (true, true) => return Some(Language::Microcode),
            (false, false) => {}
            _ => return None,
        }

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
