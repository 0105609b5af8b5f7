//! The one gate that every written file passes, so that no work is lost.

mod protect;
mod replace;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use protect::Content;
use replace::Staged;

use super::files::is_standard;
use super::{Failure, Outcome, terminal};

/// Links that lead further than this go round in a circle.
const MOST_LINKS: usize = 40;

/// A command's inputs, and the outputs that it has been allowed so far.
#[derive(Clone)]
pub struct Gate {
    taken: Vec<(PathBuf, &'static str)>,
}

/// A file that may be written. Only a [`Gate`] makes one.
#[derive(Clone)]
pub struct Output(PathBuf);

impl Gate {
    pub fn reading<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        Self {
            taken: inputs
                .into_iter()
                .map(|path| (path.as_ref().into(), "an input"))
                .collect(),
        }
    }

    /// Refuses an input or another output, under whatever name, and a file that holds a user's work.
    pub fn allow(&mut self, path: &Path, content: Content) -> Outcome<Output> {
        let refuse = |why: String| {
            Err(Failure::usage(format!(
                "will not write {}: {why}",
                path.display()
            )))
        };
        if let Some((_, role)) = self
            .taken
            .iter()
            .find(|(other, _)| is_same_file(path, other))
        {
            return refuse(format!("it is also {role}"));
        }
        if let Some(work) = (!is_stream(path))
            .then(|| protect::work_in(path, content))
            .flatten()
        {
            return refuse(format!(
                "it holds {work}, which would be lost; name another file, or delete this one first"
            ));
        }
        self.taken.push((path.into(), "another output"));
        Ok(Output(path.into()))
    }

    pub fn allow_any(
        &mut self,
        path: Option<&PathBuf>,
        content: Content,
    ) -> Outcome<Option<Output>> {
        path.map(|path| self.allow(path, content)).transpose()
    }
}

impl Output {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Empties the file, to be written as a program prints. Gives nothing for standard output.
    pub fn open(&self) -> io::Result<Option<File>> {
        match &self.0 {
            path if is_standard(path) => Ok(None),
            path if is_stream(path) => File::options().append(true).open(path).map(Some),
            path => replace::ensure_writable(path)
                .and_then(|()| File::create(path))
                .map(Some),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Outcome<()> {
        write_all(&[(self, bytes)])
    }
}

/// Writes each file whole or not at all, and changes none until all are ready.
pub fn write_all(files: &[(&Output, &[u8])]) -> Outcome<()> {
    let (streams, files): (Vec<_>, Vec<_>) = files
        .iter()
        .copied()
        .partition(|(output, _)| is_stream(&output.0));
    let failed = |output: &Output, error: io::Error| Failure::writing(&output.0, &error);
    let mut staged = Vec::new();
    for (output, bytes) in files {
        staged.push((
            output,
            Staged::new(destination(&output.0), bytes).map_err(|error| failed(output, error))?,
        ));
    }
    let streamed = streams.into_iter().try_for_each(|(output, bytes)| {
        match output.open().map_err(|error| failed(output, error))? {
            Some(mut stream) => stream
                .write_all(bytes)
                .map_err(|error| failed(output, error)),
            None => terminal::write(bytes),
        }
    });
    if streamed.as_ref().err().is_none_or(Failure::is_harmless) {
        staged.into_iter().try_for_each(|(output, staged)| {
            staged.commit().map_err(|error| failed(output, error))
        })?;
    }
    streamed
}

/// Whether `path` can only be added to: a device, a pipe, or a file that the shell holds open.
fn is_stream(path: &Path) -> bool {
    is_standard(path)
        || ["/dev/stdout", "/dev/stderr", "/dev/fd"]
            .iter()
            .any(|name| path.starts_with(name))
        || cfg!(windows) && is_windows_device(path)
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// These have no metadata, and exist in every folder.
fn is_windows_device(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_uppercase();
    matches!(
        name.trim_start_matches(r"\\.\").trim_end_matches(':'),
        "NUL" | "CON" | "CONOUT$" | "PRN"
    )
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Where a chain of links ends, whether or not there is a file yet.
fn destination(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow)
        .take(MOST_LINKS)
        .last()
        .unwrap_or_default()
}

/// `other` is an input, or an earlier output.
fn is_same_file(one: &Path, other: &Path) -> bool {
    let located = |path: &Path| {
        let path = destination(path);
        let name = path.file_name()?;
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        let name = if ignores_case {
            name.to_ascii_lowercase()
        } else {
            name.into()
        };
        Some(folder_of(&path).canonicalize().ok()?.join(name))
    };
    match (fs::metadata(one), fs::metadata(other)) {
        _ if is_standard(one) => false,
        _ if is_standard(other) => is_stdin(one),
        // Devices may be shared, and opening a pipe to compare it could wait for ever.
        (Ok(first), Ok(second)) => {
            first.is_file()
                && second.is_file()
                && first.len() == second.len()
                && same_file::is_same_file(one, other).unwrap_or(false)
        }
        (Err(_), Err(_)) => {
            !is_stream(one) && located(one).is_some_and(|path| Some(path) == located(other))
        }
        _ => false,
    }
}

fn is_stdin(path: &Path) -> bool {
    let handle = path
        .is_file()
        .then(|| same_file::Handle::from_path(path).ok())
        .flatten();
    handle.is_some() && handle == same_file::Handle::stdin().ok()
}

#[test]
fn the_devices_of_windows_are_known_by_name() {
    assert!(
        ["NUL", "nul", "nul:", r"\\.\NUL", "con"]
            .into_iter()
            .all(|name| is_windows_device(Path::new(name)))
    );
    assert!(!is_windows_device(Path::new("null.pepo")));
}
