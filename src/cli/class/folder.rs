//! A class's zip or folder on disk, as a store.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::class::Store;
use crate::class::store::{Entry, EntryKind, StoreError, is_litter, read_sized};
use crate::cli::{Failure, Outcome, files};
use crate::text::decode_file;

/// `teachers_own` are files that may lie in the folder, but are no student's.
pub fn open(path: &Path, teachers_own: &[&PathBuf]) -> Outcome<Arc<Store>> {
    let name = path.display().to_string();
    let unreadable = |error: io::Error| Failure::reading(path, &error);
    if !path.is_dir() {
        let zip = BufReader::new(files::open(path).map_err(unreadable)?);
        return Store::zip(&name, zip)
            .map_err(|why| Failure::usage(format!("cannot read {name}: {why}")));
    }

    path.read_dir().map_err(unreadable)?;
    let folder = path.canonicalize().map_err(unreadable)?;
    let left_out: Vec<PathBuf> = teachers_own
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();

    let (entries, paths) = walk(&folder, &left_out);
    let reader = move |number: usize, limit| {
        let file = File::open(&paths[number]).map_err(in_a_word)?;
        let size = file.metadata().map_err(in_a_word)?.len();
        read_sized(file, size, limit)
    };
    Ok(Store::listed(&name, entries, reader))
}

/// What is written among the students' files would be taken for theirs.
pub fn refuse_inside(class: &Path, output: &Path) -> Outcome<()> {
    let nearest_existing = || {
        let output = std::path::absolute(output).ok()?;
        output.ancestors().find_map(|it| it.canonicalize().ok())
    };
    if class.is_dir()
        && !files::is_standard(output)
        && let Ok(folder) = class.canonicalize()
        && nearest_existing().is_some_and(|it| it.starts_with(folder))
    {
        return Err(Failure::usage(format!(
            "will not write {}: it is among the students' files",
            output.display()
        )));
    }
    Ok(())
}

fn in_a_word(error: io::Error) -> StoreError {
    StoreError::Unreadable(error.kind().to_string())
}

fn text_of(name: &OsStr) -> String {
    decode_file(name.as_encoded_bytes()).0
}

/// The entries, and the path of each file by its number.
fn walk(folder: &Path, left_out: &[PathBuf]) -> (Vec<Entry>, Vec<PathBuf>) {
    let relative = |path: &Path| {
        let parts = path.strip_prefix(folder).unwrap_or(path).iter();
        parts.map(text_of).collect::<Vec<_>>().join("/")
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let walk = walk.into_iter().filter_entry(|found| {
        !is_litter(&text_of(found.file_name())) && !left_out.iter().any(|it| it == found.path())
    });

    let mut entries = Vec::new();
    let mut paths = Vec::new();
    for found in walk {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                entries.push(Entry {
                    path: relative(error.path().unwrap_or(folder)),
                    kind: EntryKind::Unreadable(in_a_word(files::cause(error))),
                });
                continue;
            }
        };

        let kind = if found.file_type().is_dir() {
            EntryKind::Folder
        } else if found.file_type().is_file() {
            paths.push(found.path().to_owned());
            EntryKind::File(paths.len() - 1)
        } else {
            EntryKind::Special
        };
        let path = relative(found.path());
        entries.push(Entry { path, kind });
    }
    (entries, paths)
}
