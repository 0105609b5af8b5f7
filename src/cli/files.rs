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

pub fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        Err(io::Error::other("it is a folder"))
    } else {
        Ok(file)
    }
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    if is_standard(path) {
        return read_within_limit(io::stdin(), 0, path);
    }
    read_open(
        open(path).map_err(|error| Failure::reading(path, &error))?,
        path,
    )
}

pub fn read_open(file: File, path: &Path) -> Outcome<Vec<u8>> {
    let len = file
        .metadata()
        .map_err(|error| Failure::reading(path, &error))?
        .len();
    read_within_limit(file, len, path)
}

fn read_within_limit(reader: impl Read, expected_len: u64, path: &Path) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_len.min(LARGEST_FILE) as usize + 1);
    match reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes) {
        Ok(len) if len as u64 <= LARGEST_FILE => Ok(bytes),
        Ok(_) => Err(Failure::reading(
            path,
            &io::Error::other(format!(
                "it is larger than the limit of {} MiB",
                LARGEST_FILE >> 20
            )),
        )),
        Err(error) => Err(Failure::reading(path, &error)),
    }
}

pub fn read_source(path: &Path) -> Outcome<Arc<Source>> {
    Ok(Source::decode(&name_of(path), &read(path)?))
}

/// Expands `*` and `?` in names that do not exist as they stand, since the shells of Windows do not.
pub fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    let matches = |path: &PathBuf| {
        let pattern = path
            .to_str()
            .filter(|name| name.contains(['*', '?']) && !path.exists())?;
        let options = glob::MatchOptions {
            case_sensitive: !cfg!(windows),
            require_literal_leading_dot: true,
            ..Default::default()
        };
        let found: Vec<PathBuf> = glob::glob_with(&pattern.replace('[', "[[]"), options)
            .ok()?
            .flatten()
            .collect();
        (!found.is_empty()).then_some(found)
    };
    paths
        .iter()
        .flat_map(|path| matches(path).unwrap_or_else(|| vec![path.clone()]))
        .collect()
}

/// A line of standard input with its line end, or nothing at the end of the input.
pub fn read_line() -> Outcome<Option<String>> {
    let mut line = Vec::new();
    let error = match io::stdin()
        .lock()
        .take(LARGEST_FILE)
        .read_until(b'\n', &mut line)
    {
        Ok(len) if len as u64 == LARGEST_FILE => io::Error::other("a line seems to have no end"),
        Ok(len) => return Ok((len > 0).then(|| decode_file(&line).0)),
        Err(error) => error,
    };
    Err(Failure::reading(Path::new("standard input"), &error))
}

/// Why a folder could not be walked, without the path that walkdir adds.
pub fn cause(error: walkdir::Error) -> io::Error {
    error
        .into_io_error()
        .unwrap_or_else(|| io::Error::other("its links go round in a circle"))
}
