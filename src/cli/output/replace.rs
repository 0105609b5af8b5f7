//! Gives a file new bytes, whole or not at all, while it stays the same file.
//!
//! Renaming a new file over the old one would part its hard links and change its owner. So the bytes go first to a
//! copy beside it, which proves that there is room, and then into the file itself.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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
        let copy = || {
            // Made this way, it has the permissions of any new file and not those of a secret.
            let folder = super::folder_of(&path);
            let mut copy = tempfile::Builder::new()
                .prefix(".pep9-")
                .make_in(folder, |path| File::create_new(path))?;
            copy.as_file_mut().write_all(bytes).map(|()| copy)
        };
        match File::options().read(true).write(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::New {
                copy: copy()?,
                path,
            }),
            Err(error) => Err(error),
            Ok(file) => match copy() {
                Err(error) if error.kind() != io::ErrorKind::PermissionDenied => Err(error),
                copy => Ok(Self::Existing {
                    file,
                    bytes,
                    _copy: copy.ok(),
                }),
            },
        }
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::New { copy, path } => copy.persist(path).map(drop).map_err(|failed| failed.error),
            Self::Existing {
                mut file,
                bytes,
                _copy,
            } => {
                let (mut covered, old_len) = (Vec::new(), file.metadata()?.len());
                (&file).take(bytes.len() as u64).read_to_end(&mut covered)?;
                overwrite(&mut file, bytes, bytes.len() as u64)
                    .inspect_err(|_| _ = overwrite(&mut file, &covered, old_len))
            }
        }
    }
}

fn overwrite(file: &mut File, start: &[u8], len: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(0))?;
    file.write_all(start)?;
    file.set_len(len)
}
