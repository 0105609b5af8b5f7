//! The files of a folder or a zip, listed at once and read on demand. Nothing is ever extracted.

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::cli::{Failure, Outcome, files};
use crate::text::{LARGEST_FILE, decode_file};

const MOST_MEMBERS: usize = 200_000;
/// Of a class's zip, after inflating. A member that is too large to be read does not count.
const MOST_BYTES: u64 = 4 << 30;
pub const LARGEST_INNER_ZIP: u64 = 32 << 20;

#[derive(Clone)]
pub struct Entry {
    /// With `/` between folders.
    pub path: String,
    pub place: Place,
}

#[derive(Clone)]
pub enum Place {
    Disk(PathBuf),
    Member(usize),
    Folder,
    /// A link or a device. A student's link could lead to the reference solution.
    Special,
    Unreadable(String),
}

pub struct Store {
    archive: Option<Mutex<ZipArchive<BufReader<File>>>>,
    pub entries: Vec<Entry>,
}

/// What tools leave behind, and no student means to hand in.
fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || [".git", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"].contains(&name)
}

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

pub fn size_limit(name: &str) -> u64 {
    if is_zip(name) {
        LARGEST_INNER_ZIP
    } else {
        LARGEST_FILE
    }
}

impl Store {
    pub fn open(path: &Path) -> Outcome<Self> {
        if path.is_dir() {
            path.read_dir()
                .map_err(|error| Failure::reading(path, &error))?;
            return Ok(Self {
                archive: None,
                entries: walk(path),
            });
        }
        let refuse = |why: String| Failure::usage(format!("cannot read {}: {why}", path.display()));
        let file = files::open(path).map_err(|error| Failure::reading(path, &error))?;
        let archive = ZipArchive::new(BufReader::new(file)).map_err(|error| {
            refuse(format!(
                "it is neither a folder nor a whole zip file ({error})"
            ))
        })?;
        let entries = members(&archive, MOST_MEMBERS, MOST_BYTES).map_err(refuse)?;
        Ok(Self {
            archive: Some(Mutex::new(archive)),
            entries,
        })
    }

    pub fn is_archive(&self) -> bool {
        self.archive.is_some()
    }

    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, String> {
        match (&entry.place, &self.archive) {
            (Place::Member(index), Some(archive)) => read_member(
                &mut archive.lock().unwrap_or_else(PoisonError::into_inner),
                *index,
                &entry.path,
            ),
            (Place::Disk(path), _) => {
                let file = File::open(path).map_err(|error| error.kind().to_string())?;
                let size = file
                    .metadata()
                    .map_err(|error| error.kind().to_string())?
                    .len();
                read_sized(file, size, &entry.path)
            }
            (Place::Unreadable(why), _) => Err(why.clone()),
            _ => Err("it is a link, or not an ordinary file".into()),
        }
    }
}

fn walk(folder: &Path) -> Vec<Entry> {
    let text_of = |name: &std::ffi::OsStr| decode_file(name.as_encoded_bytes()).0;
    let relative = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap_or(path)
            .iter()
            .map(text_of)
            .collect::<Vec<_>>()
    };
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let entries = walk
        .filter_entry(|entry| !is_litter(&text_of(entry.file_name())))
        .map(|found| match found {
            Ok(found) => {
                let place = match found.file_type() {
                    kind if kind.is_dir() => Place::Folder,
                    kind if kind.is_file() => Place::Disk(found.path().into()),
                    _ => Place::Special,
                };
                Entry {
                    path: relative(found.path()).join("/"),
                    place,
                }
            }
            Err(error) => Entry {
                path: relative(error.path().unwrap_or(folder)).join("/"),
                place: Place::Unreadable(files::cause(error).kind().to_string()),
            },
        });
    entries.collect()
}

pub fn members<R: Read + Seek>(
    archive: &ZipArchive<R>,
    most: usize,
    most_bytes: u64,
) -> Result<Vec<Entry>, String> {
    if archive.len() > most {
        return Err(format!("it has more than the limit of {most} members"));
    }
    // Only the last of them could be read.
    if archive.has_duplicate_names() {
        return Err(
            "two of its members have the same name; unzip it, and keep the right one".into(),
        );
    }
    let (mut entries, mut bytes) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let member = archive
            .by_index_data(index)
            .map_err(|error| error.to_string())?;
        // Many tools write UTF-8 without the flag that says so.
        let name = str::from_utf8(member.name_raw())
            .map(String::from)
            .or_else(|_| member.name().map(String::from));
        let name = name.map_err(|error| error.to_string())?;
        let parts: Vec<&str> = name
            .split(['/', '\\'])
            .filter(|part| !["", ".", ".."].contains(part))
            .collect();
        if parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
            continue;
        }
        bytes += Some(member.size())
            .filter(|&size| size <= size_limit(&name))
            .unwrap_or(0);
        if bytes > most_bytes {
            return Err(format!(
                "it inflates to more than the limit of {} MiB",
                most_bytes >> 20
            ));
        }
        let place = match () {
            () if member.is_dir() => Place::Folder,
            () if member.is_symlink() => Place::Special,
            () => Place::Member(index),
        };
        entries.push(Entry {
            path: parts.join("/"),
            place,
        });
    }
    entries.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(entries)
}

pub fn read_member<R: Read + Seek>(
    archive: &mut ZipArchive<R>,
    index: usize,
    name: &str,
) -> Result<Vec<u8>, String> {
    let member = archive.by_index(index).map_err(|error| error.to_string())?;
    let size = member.size();
    read_sized(member, size, name)
}

/// The limits are judged by stated sizes, so no more than that is ever read.
fn read_sized(reader: impl Read, size: u64, name: &str) -> Result<Vec<u8>, String> {
    if size > size_limit(name) {
        return Err(format!(
            "it is larger than the limit of {} MiB",
            size_limit(name) >> 20
        ));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    match reader.take(size + 1).read_to_end(&mut bytes) {
        Ok(len) if len as u64 == size => Ok(bytes),
        Ok(_) => Err("it is not of the size that it states".into()),
        Err(error) => Err(error.to_string()),
    }
}
