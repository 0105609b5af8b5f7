//! Where a program's output goes.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use same_file::Handle;

use super::output::Output;
use super::{Failure, Outcome, files, terminal};
use crate::text::latin1_to_utf8;

pub struct Sink {
    /// Absent for standard output.
    file: Option<File>,
    path: PathBuf,
    binary: bool,
    is_mid_line: bool,
}

impl Sink {
    pub fn create(output: &Output, binary: bool) -> Outcome<Self> {
        let file = output
            .open()
            .map_err(|error| Failure::writing(output.path(), &error))?;
        Ok(Self {
            file,
            path: output.path().into(),
            binary,
            is_mid_line: false,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        let Some(&last) = bytes.last() else {
            return Ok(());
        };
        self.is_mid_line = last != b'\n';

        let bytes = if self.binary {
            bytes.into()
        } else {
            latin1_to_utf8(bytes)
        };
        match &mut self.file {
            Some(file) => file
                .write_all(&bytes)
                .map_err(|error| Failure::writing(&self.path, &error)),
            None => terminal::write(&bytes),
        }
    }

    /// Where output and messages go to one place, lets a message start on a line of its own.
    pub fn end_line(&mut self) {
        if self.is_mid_line && self.file.is_none() && do_streams_meet() {
            terminal::tell("");
        }
        self.is_mid_line = false;
    }
}

/// Whether standard output and standard error lead to one terminal, file or pipe.
fn do_streams_meet() -> bool {
    if io::stdout().is_terminal() && io::stderr().is_terminal() {
        return true;
    }

    match (Handle::stdout(), Handle::stderr()) {
        // Windows gives all pipes one identity.
        (Ok(stdout), _) if cfg!(windows) && !files::is_on_disk(stdout.as_file()) => false,
        (Ok(stdout), Ok(stderr)) => stdout == stderr,
        _ => false,
    }
}
