//! Reading files within a limit, and writing them so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::{Failure, Outcome, console};
use crate::diagnostic::Source;

/// The largest source, object or specification file.
pub const LARGEST_FILE: u64 = 8 << 20;

/// `-` stands for standard input or standard output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name_of(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() { Err(io::Error::other("it is a folder")) } else { Ok(file) }
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    if is_standard(path) {
        return read_within_limit(io::stdin(), 0, path);
    }
    read_open(open(path).map_err(|error| Failure::reading(path, &error))?, path)
}

pub fn read_open(file: File, path: &Path) -> Outcome<Vec<u8>> {
    let len = file.metadata().map_err(|error| Failure::reading(path, &error))?.len();
    read_within_limit(file, len, path)
}

fn read_within_limit(reader: impl Read, expected_len: u64, path: &Path) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_len.min(LARGEST_FILE) as usize + 1);
    match reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes) {
        Ok(len) if len as u64 <= LARGEST_FILE => Ok(bytes),
        Ok(_) => Err(Failure::reading(
            path,
            &io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20)),
        )),
        Err(error) => Err(Failure::reading(path, &error)),
    }
}

pub fn read_source(path: &Path) -> Outcome<Arc<Source>> {
    Ok(Source::decode(&name_of(path), &read(path)?))
}

/// Refuses an output that is also an input or another output, under whatever name.
pub fn ensure_distinct<'p>(outputs: &[&'p Path], inputs: impl IntoIterator<Item = &'p Path>) -> Outcome<()> {
    let mut taken: Vec<(&Path, &str)> = inputs.into_iter().map(|path| (path, "an input")).collect();
    for &output in outputs {
        if let Some((_, role)) = taken.iter().find(|(other, _)| is_same_file(output, other)) {
            return Err(Failure::usage(format!("will not write {}: it is also {role}", output.display())));
        }
        taken.push((output, "another output"));
    }
    Ok(())
}

/// `other` is an input, or an earlier output.
fn is_same_file(one: &Path, other: &Path) -> bool {
    let located = |path: &Path| Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    match (fs::metadata(one), fs::metadata(other)) {
        _ if is_standard(one) => false,
        _ if is_standard(other) => is_stdin(one),
        // Devices may be shared, and opening a pipe to compare it could wait for ever.
        (Ok(first), Ok(second)) => {
            first.is_file() && second.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
        }
        (Err(_), Err(_)) => located(one).is_some_and(|path| Some(path) == located(other)),
        _ => false,
    }
}

fn is_stdin(path: &Path) -> bool {
    let handle = path.is_file().then(|| same_file::Handle::from_path(path).ok()).flatten();
    handle.is_some() && handle == same_file::Handle::stdin().ok()
}

/// Whether `path` may lead to a file that the shell holds open, and perhaps is appending to.
pub fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes each file whole or not at all, and replaces none until all are ready.
pub fn write_all(files: &[(&Path, &[u8])]) -> Outcome<()> {
    let mut staged = Vec::new();
    let mut streams = Vec::new();
    for &(path, bytes) in files {
        match stage(path, bytes).map_err(|error| Failure::writing(path, &error))? {
            Some((temporary, target)) => staged.push((path, temporary, target)),
            None => streams.push((path, bytes)),
        }
    }
    let streamed = streams.into_iter().try_for_each(|(path, bytes)| {
        if is_standard(path) {
            return console::write(bytes);
        }
        let stream = File::options().append(true).open(path);
        stream.and_then(|mut stream| stream.write_all(bytes)).map_err(|error| Failure::writing(path, &error))
    });
    if streamed.as_ref().err().is_none_or(Failure::is_harmless) {
        for (path, temporary, target) in staged {
            temporary.persist(target).map_err(|failed| Failure::writing(path, &failed.error))?;
        }
    }
    streamed
}

/// Writes `bytes` beside the file that they are to replace. A device or a pipe cannot be replaced.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    match &existing {
        _ if is_standard(path) || is_descriptor(path) => return Ok(None),
        Some(metadata) if metadata.is_dir() => return Err(io::Error::other("it is a folder")),
        Some(metadata) if !metadata.is_file() => return Ok(None),
        Some(metadata) if metadata.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    let dangling = || Some(folder_of(path).join(fs::read_link(path).ok()?));
    let target = path.canonicalize().ok().or_else(dangling).unwrap_or_else(|| path.into());
    // Made this way, it has the permissions of any new file and not those of a secret.
    let mut temporary =
        tempfile::Builder::new().prefix(".pep9-").make_in(folder_of(&target), |path| File::create_new(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(Some((temporary, target)))
}

/// A line of standard input with its line end, or nothing at the end of the input.
pub fn read_line() -> Outcome<Option<String>> {
    let mut line = Vec::new();
    let error = match io::stdin().lock().take(LARGEST_FILE).read_until(b'\n', &mut line) {
        Ok(len) if len as u64 == LARGEST_FILE => io::Error::other("a line seems to have no end"),
        Ok(len) => return Ok((len > 0).then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}').into())),
        Err(error) => error,
    };
    Err(Failure::reading(Path::new("standard input"), &error))
}
