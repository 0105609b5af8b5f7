//! Reading files within a limit.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Failure, Outcome};
use crate::diagnostic::Source;
use crate::text::{LARGEST_FILE, decode_file};

/// `-` stands for standard input or standard output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name_of(path: &Path) -> String {
    if is_standard(path) {
        "<stdin>".into()
    } else {
        path.display().to_string()
    }
}

pub fn is_device_or_pipe(path: &Path) -> bool {
    if cfg!(windows) {
        return is_windows_device(path);
    }

    path.metadata()
        .is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// These are known only by name. Their metadata, if they have any, is that of a file.
fn is_windows_device(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_uppercase();
    let bare = name.trim_start_matches(r"\\.\").trim_end_matches(':');
    let is_pipe = name.starts_with(r"\\.\PIPE\");
    is_pipe || matches!(bare, "NUL" | "CON" | "CONIN$" | "CONOUT$" | "PRN")
}

/// Whether this is a file on a disk, so that reading it never waits.
#[cfg(not(windows))]
pub fn is_on_disk(file: &File) -> bool {
    file.metadata().is_ok_and(|found| found.is_file())
}

#[cfg(windows)]
pub fn is_on_disk(file: &File) -> bool {
    winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk())
}

pub fn open(path: &Path) -> io::Result<File> {
    if path.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    File::open(path)
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let unreadable = |error| Failure::reading(path, &error);
    if is_standard(path) {
        return read_within_limit(io::stdin(), 0).map_err(unreadable);
    }

    let file = open(path).map_err(unreadable)?;
    read_open(file, path)
}

/// Reads all of `file`, which a message calls `path`.
pub fn read_open(file: File, path: &Path) -> Outcome<Vec<u8>> {
    let expected_len = file.metadata().map_or(0, |found| found.len());
    read_within_limit(file, expected_len).map_err(|error| Failure::reading(path, &error))
}

/// Reads one byte past the limit, to learn whether there is more.
fn read_within_limit(reader: impl Read, expected_len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_len.min(LARGEST_FILE) as usize + 1);
    reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;

    if bytes.len() as u64 > LARGEST_FILE {
        let mebibytes = LARGEST_FILE >> 20;
        let message = format!("it is larger than the limit of {mebibytes} MiB");
        return Err(io::Error::other(message));
    }
    Ok(bytes)
}

pub fn read_source(path: &Path) -> Outcome<Arc<Source>> {
    Ok(Source::decode(&name_of(path), &read(path)?))
}

/// Expands `*` and `?` in names that do not exist as they stand, since the shells of Windows do
/// not. A pattern that matches nothing is kept, to be reported as a missing file.
pub fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut expanded = Vec::new();
    for path in paths {
        let matches = matches_of(path);
        if matches.is_empty() {
            expanded.push(path.clone());
        }
        expanded.extend(matches);
    }
    expanded
}

fn matches_of(path: &Path) -> Vec<PathBuf> {
    let name = path.to_str().unwrap_or_default();
    if !name.contains(['*', '?']) || path.exists() {
        return Vec::new();
    }

    // A bracket is a plain character here, as in `lab[1].pep`.
    let pattern = name.replace('[', "[[]");
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_leading_dot: true,
        ..Default::default()
    };
    match glob::glob_with(&pattern, options) {
        Ok(found) => found.flatten().collect(),
        Err(_) => Vec::new(),
    }
}

/// A line of standard input with its line end, or nothing at the end of the input.
pub fn read_line() -> Outcome<Option<String>> {
    let unreadable = |error| Failure::reading(Path::new("standard input"), &error);
    let mut stdin = io::stdin().lock().take(LARGEST_FILE);
    let mut line = Vec::new();
    stdin.read_until(b'\n', &mut line).map_err(unreadable)?;

    if line.is_empty() {
        return Ok(None);
    }
    if line.len() as u64 == LARGEST_FILE {
        return Err(unreadable(io::Error::other("a line seems to have no end")));
    }

    let (text, _encoding) = decode_file(&line);
    Ok(Some(text))
}

/// Why a folder could not be walked, without the path that walkdir adds.
pub fn cause(error: walkdir::Error) -> io::Error {
    error
        .into_io_error()
        .unwrap_or_else(|| io::Error::other("its links go round in a circle"))
}

#[test]
fn the_devices_of_windows_are_known_by_name() {
    for name in ["NUL", "nul", "nul:", r"\\.\NUL", "con", r"\\.\pipe\out"] {
        assert!(is_windows_device(Path::new(name)), "{name}");
    }
    for name in ["null.pepo", r"pipe\out"] {
        assert!(!is_windows_device(Path::new(name)), "{name}");
    }
}
