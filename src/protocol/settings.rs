//! Loading a program under the machine's options. The host decides where files
//! are: on disk, or in an editor.

use std::rc::Rc;
use std::sync::Arc;

use thiserror::Error;

use crate::diagnostic::{Report, Source};
use crate::image::{Image, LoadError, MachineOptions, OptionsError, Setup};
use crate::text::LARGEST_FILE;

/// Gives the bytes of the file with this name.
pub type Files = Rc<dyn Fn(&str) -> Result<Vec<u8>, FileError>>;

#[derive(Debug, Error)]
pub enum FileError {
    #[error("there is no file {0}")]
    Missing(String),
    #[error("cannot read {0}: it is not an ordinary file")]
    NotOrdinary(String),
    #[error("{0} is larger than the limit of {limit} MiB", limit = LARGEST_FILE >> 20)]
    TooLarge(String),
    /// In the host's own words, which name the file.
    #[error("{0}")]
    Unreadable(String),
}

/// Why there is no program to run.
#[derive(Debug, Error)]
pub enum ProgramError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Options(#[from] OptionsError),
    #[error(transparent)]
    Load(#[from] LoadError),
}

pub fn read_source(files: &Files, path: &str) -> Result<Arc<Source>, FileError> {
    let bytes = files(path)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(FileError::TooLarge(path.into()));
    }
    Ok(Source::decode(path, &bytes))
}

/// A specification names files from its own folder, with either kind of slash.
pub fn beside(spec: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    let is_whole = name.starts_with('/') || name.get(1..2) == Some(":");
    match spec.rfind(['/', '\\']) {
        Some(slash) if !is_whole => format!("{}{name}", &spec[..=slash]),
        _ => name,
    }
}

impl MachineOptions {
    pub(super) fn setup_from(&self, files: &Files) -> Result<Setup, ProgramError> {
        let system = match self.system_file() {
            Some(path) => Some(read_source(files, path)?),
            None => None,
        };
        Ok(self.setup(system.as_ref())?)
    }

    /// Source or object code, with its warnings.
    pub(super) fn load(&self, files: &Files, path: &str) -> Result<(Image, Report), ProgramError> {
        let setup = self.setup_from(files)?;
        let (image, warnings) = setup.load(&read_source(files, path)?)?;
        Ok((image.with_disassembly(path), warnings))
    }
}
