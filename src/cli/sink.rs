//! Where a program's output goes.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::{Failure, Outcome, console, files};
use crate::text::latin1_to_utf8;

pub struct Sink {
    /// Absent for standard output.
    file: Option<(File, PathBuf)>,
    binary: bool,
    is_mid_line: bool,
}

impl Sink {
    pub fn create(path: &Path, binary: bool) -> Outcome<Self> {
        let open =
            || if files::is_descriptor(path) { File::options().append(true).open(path) } else { File::create(path) };
        let create = || open().map(|file| (file, path.into())).map_err(|error| Failure::writing(path, &error));
        Ok(Self { file: (!files::is_standard(path)).then(create).transpose()?, binary, is_mid_line: false })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        let Some(&last) = bytes.last() else { return Ok(()) };
        self.is_mid_line = last != b'\n';
        let bytes = if self.binary { bytes.into() } else { latin1_to_utf8(bytes) };
        match &mut self.file {
            Some((file, path)) => file.write_all(&bytes).map_err(|error| Failure::writing(path, &error)),
            None => console::write(&bytes),
        }
    }

    /// On a shared terminal, lets a message start on a line of its own.
    pub fn end_line(&mut self) {
        if std::mem::take(&mut self.is_mid_line)
            && self.file.is_none()
            && io::stdout().is_terminal()
            && io::stderr().is_terminal()
        {
            console::tell("");
        }
    }
}
