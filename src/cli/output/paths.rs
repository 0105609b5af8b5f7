//! What a path leads to: a stream, the end of a chain of links, or the same file as another.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::cli::files::{is_device_or_pipe, is_standard};

/// Links that lead further than this go round in a circle.
const MOST_LINKS: usize = 40;

/// Whether `path` can only be added to: a device, a pipe, or a file that the shell holds open.
pub fn is_stream(path: &Path) -> bool {
    let held_open = ["/dev/stdout", "/dev/stderr", "/dev/fd"];
    is_standard(path)
        || held_open.iter().any(|name| path.starts_with(name))
        || is_device_or_pipe(path)
}

pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Where a chain of links ends, whether or not there is a file yet.
pub fn destination(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 1..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            break;
        };
        path = folder_of(&path).join(target);
    }
    path
}

/// Whether writing `output` would change `other`, which is an input or an earlier output.
pub fn is_same_file(output: &Path, other: &Path) -> bool {
    if is_standard(output) {
        return false;
    }
    if is_standard(other) {
        return is_on_stdin(output);
    }

    match (fs::metadata(output), fs::metadata(other)) {
        (Ok(first), Ok(second)) => {
            // Devices may be shared, and opening a pipe to compare it could wait for ever.
            let could_be_same = first.is_file() && second.is_file() && first.len() == second.len();
            could_be_same && same_file::is_same_file(output, other).unwrap_or(false)
        }
        // Neither exists yet, so only their names can be compared.
        (Err(_), Err(_)) if !is_stream(output) => {
            let name = full_name(output);
            name.is_some() && name == full_name(other)
        }
        _ => false,
    }
}

/// The one name of a file that does not exist yet, however the way to it is spelled.
fn full_name(path: &Path) -> Option<PathBuf> {
    let path = destination(path);
    let mut name = path.file_name()?.to_owned();
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case {
        name.make_ascii_lowercase();
    }

    let folder = folder_of(&path).canonicalize().ok()?;
    Some(folder.join(name))
}

/// Whether the shell has put this file on standard input.
fn is_on_stdin(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }

    match (Handle::from_path(path), Handle::stdin()) {
        (Ok(file), Ok(stdin)) => file == stdin,
        _ => false,
    }
}
