//! Writes the students' feedback into a zip or a folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::outputs::listing;
use crate::class::feedback::{self, Letter};
use crate::class::store::is_zip;
use crate::cli::output::{Content, Gate, Output};
use crate::cli::{Failure, Outcome};
use crate::text::visible_line;

pub enum Destination {
    Zip(Output),
    Folder(PathBuf),
}

/// Files that have all passed the gate.
pub struct Delivery {
    folder: Option<PathBuf>,
    files: Vec<(Output, Vec<u8>)>,
    /// Whole lines for the teacher.
    pub report: String,
}

impl Destination {
    pub fn allow(path: &Path, gate: &mut Gate) -> Outcome<Self> {
        if is_zip(&path.to_string_lossy()) {
            return Ok(Self::Zip(gate.allow(path, Content::Feedback)?));
        }
        if path.exists() && !path.is_dir() {
            return Err(Failure::usage(format!(
                "--feedback takes a folder or a .zip, but {} is a file",
                path.display()
            )));
        }
        Ok(Self::Folder(path.into()))
    }

    /// Finds all that could be refused, before anything is written.
    pub fn prepare(self, letters: Vec<Letter>, gate: &Gate) -> Outcome<Delivery> {
        let by_hand = letters.iter().filter(|it| it.must_go_by_hand);
        let by_hand: Vec<String> = by_hand.map(|it| it.file_name.clone()).collect();
        let mut report = listing(
            "feedback to hand back by hand, since the learning system would ignore it",
            &by_hand,
        );

        let folder = match self {
            Self::Folder(folder) => folder,
            Self::Zip(output) => {
                let zip = feedback::zipped(&letters);
                let zip = zip.map_err(|error| Failure::writing(output.path(), &error))?;
                return Ok(Delivery {
                    folder: None,
                    files: vec![(output, zip)],
                    report,
                });
            }
        };

        let heading = format!(
            "earlier feedback in {} that this run did not write",
            folder.display()
        );
        report += &listing(&heading, &stale_letters(&folder, &letters));

        let mut files = Vec::new();
        for letter in letters {
            let path = folder.join(&letter.file_name);
            if fs::metadata(&path).is_ok_and(|it| it.is_dir() || it.permissions().readonly()) {
                let cause = io::Error::other("it is read-only, or a folder");
                return Err(Failure::writing(&path, &cause));
            }
            // The names differ from one another, so each need only be compared with the other files.
            let output = gate.clone().allow(&path, Content::Report)?;
            files.push((output, letter.text.into_bytes()));
        }
        Ok(Delivery {
            folder: Some(folder),
            files,
            report,
        })
    }
}

impl Delivery {
    pub fn write(&self) -> Outcome<()> {
        if let Some(folder) = &self.folder {
            fs::create_dir_all(folder).map_err(|error| Failure::writing(folder, &error))?;
        }
        for (output, bytes) in &self.files {
            output.write(bytes)?;
        }
        Ok(())
    }
}

/// They are listed and not removed, since the teacher may have added to them.
fn stale_letters(folder: &Path, letters: &[Letter]) -> Vec<String> {
    let fresh: HashSet<&str> = letters.iter().map(|it| it.file_name.as_str()).collect();
    let opens_as_ours = |path: &Path| {
        let mut opening = [0; feedback::OPENING.len()];
        path.is_file()
            && File::open(path).is_ok_and(|mut file| file.read_exact(&mut opening).is_ok())
            && opening == feedback::OPENING.as_bytes()
    };

    let mut stale = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_stale = feedback::is_letters_name(&name) && !fresh.contains(name.as_str());
        if is_stale && opens_as_ours(&entry.path()) {
            stale.push(visible_line(&name));
        }
    }
    stale.sort();
    stale
}
