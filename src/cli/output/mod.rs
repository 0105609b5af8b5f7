//! The one gate that every written file passes, so that no work is lost.

mod paths;
mod protect;
mod replace;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use paths::{destination, is_same_file, is_stream};
pub use protect::Content;
use replace::Staged;

use super::files::is_standard;
use super::{Failure, Outcome, terminal};

/// A command's inputs, and the outputs that it has been allowed so far.
#[derive(Clone, Default)]
pub struct Gate {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Gate {
    pub fn reading<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        Self {
            inputs: inputs
                .into_iter()
                .map(|path| path.as_ref().into())
                .collect(),
            outputs: Vec::new(),
        }
    }

    /// Refuses an input or another output, under whatever name, and a file that holds a user's
    /// work.
    pub fn allow(&mut self, path: &Path, content: Content) -> Outcome<Output> {
        let refusal =
            |why: &str| Failure::usage(format!("will not write {}: {why}", path.display()));

        if self.inputs.iter().any(|input| is_same_file(path, input)) {
            return Err(refusal("it is also an input"));
        }
        if self.outputs.iter().any(|other| is_same_file(path, other)) {
            return Err(refusal("it is also another output"));
        }
        if !is_stream(path)
            && let Some(work) = protect::work_in(path, content)
        {
            return Err(refusal(&format!(
                "it holds {work}, which would be lost; name another file, or delete this one first"
            )));
        }

        self.outputs.push(path.into());
        Ok(Output { path: path.into() })
    }

    /// The same for an output that the user may not have asked for.
    pub fn allow_any(
        &mut self,
        path: Option<&PathBuf>,
        content: Content,
    ) -> Outcome<Option<Output>> {
        path.map(|path| self.allow(path, content)).transpose()
    }
}

/// A file that may be written. Only a [`Gate`] makes one.
#[derive(Clone)]
pub struct Output {
    path: PathBuf,
}

impl Output {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Empties the file, to be written as a program prints. Gives nothing for standard output.
    pub fn open(&self) -> io::Result<Option<File>> {
        if is_standard(&self.path) {
            return Ok(None);
        }
        if is_stream(&self.path) {
            return File::options().append(true).open(&self.path).map(Some);
        }

        replace::ensure_writable(&self.path)?;
        File::create(&self.path).map(Some)
    }

    pub fn write(&self, bytes: &[u8]) -> Outcome<()> {
        write_all(&[(self, bytes)])
    }

    fn write_stream(&self, bytes: &[u8]) -> Outcome<()> {
        match self.open().map_err(|error| self.failure(error))? {
            Some(mut stream) => stream.write_all(bytes).map_err(|error| self.failure(error)),
            None => terminal::write(bytes),
        }
    }

    fn failure(&self, error: io::Error) -> Failure {
        Failure::writing(&self.path, &error)
    }
}

/// Writes each file whole or not at all, and changes none until all are ready.
pub fn write_all(files: &[(&Output, &[u8])]) -> Outcome<()> {
    let mut streams = Vec::new();
    let mut staged_files = Vec::new();
    for &(output, bytes) in files {
        if is_stream(&output.path) {
            streams.push((output, bytes));
            continue;
        }
        let staged = Staged::new(destination(&output.path), bytes);
        staged_files.push((output, staged.map_err(|error| output.failure(error))?));
    }

    // A stream cannot be staged, so it goes first. If it fails, no file has changed.
    let streamed = streams
        .into_iter()
        .try_for_each(|(output, bytes)| output.write_stream(bytes));
    if streamed
        .as_ref()
        .is_err_and(|failure| !failure.is_harmless())
    {
        return streamed;
    }

    for (output, staged) in staged_files {
        staged.commit().map_err(|error| output.failure(error))?;
    }
    streamed
}
