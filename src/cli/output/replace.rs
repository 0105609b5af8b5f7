//! Gives a file new bytes, whole or not at all, while it stays the same file.
//!
//! Renaming a new file over the old one would part its hard links and change its owner. So the
//! bytes go first to a copy beside it, which proves that there is room, and then into the file
//! itself.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::paths::folder_of;

/// A write that is ready, but has changed nothing yet.
pub enum Staged<'b> {
    New {
        copy: NamedTempFile,
        path: PathBuf,
    },
    /// There is no copy if the folder may not be written.
    Existing {
        file: File,
        bytes: &'b [u8],
        _copy: Option<NamedTempFile>,
    },
}

/// The superuser could write a read-only file, but it was made so for a reason.
pub fn ensure_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

impl<'b> Staged<'b> {
    pub fn new(path: PathBuf, bytes: &'b [u8]) -> io::Result<Self> {
        ensure_writable(&path)?;
        let file = match File::options().read(true).write(true).open(&path) {
            Ok(file) => file,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let copy = copy_beside(&path, bytes)?;
                return Ok(Self::New { copy, path });
            }
            Err(error) => return Err(error),
        };

        let copy = match copy_beside(&path, bytes) {
            Ok(copy) => Some(copy),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => None,
            Err(error) => return Err(error),
        };
        Ok(Self::Existing {
            file,
            bytes,
            _copy: copy,
        })
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::New { copy, path } => copy.persist(path).map(drop).map_err(|failed| failed.error),
            Self::Existing { file, bytes, _copy } => overwrite_or_restore(file, bytes),
        }
    }
}

fn copy_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Made this way, it has the permissions of any new file and not those of a secret.
    let mut copy = tempfile::Builder::new()
        .prefix(".pep9-")
        .make_in(folder_of(path), |path| File::create_new(path))?;
    copy.as_file_mut().write_all(bytes)?;
    Ok(copy)
}

/// If the write fails half way, puts back the bytes that it covered.
fn overwrite_or_restore(mut file: File, bytes: &[u8]) -> io::Result<()> {
    let old_len = file.metadata()?.len();
    let new_len = bytes.len() as u64;
    let mut covered = Vec::new();
    (&file).take(new_len).read_to_end(&mut covered)?;

    let written = overwrite(&mut file, bytes, new_len);
    if written.is_err() {
        _ = overwrite(&mut file, &covered, old_len);
    }
    written
}

/// Makes `file` begin with `start` and be `len` bytes long.
fn overwrite(file: &mut File, start: &[u8], len: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(0))?;
    file.write_all(start)?;
    file.set_len(len)
}
