//! The files of a folder or a zip, listed at once and read on demand. Nothing
//! is ever extracted.

use std::io::{Cursor, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use thiserror::Error;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::text::LARGEST_FILE;

/// What a zip may hold, after inflating. A member that is too large to be
/// read does not count.
struct ZipLimits {
    members: usize,
    bytes: u64,
}

const OF_A_CLASS: ZipLimits = ZipLimits {
    members: 200_000,
    bytes: 4 << 30,
};
const OF_A_STUDENT: ZipLimits = ZipLimits {
    members: 10_000,
    bytes: MOST_BYTES_OF_A_STUDENT,
};
pub(super) const MOST_BYTES_OF_A_STUDENT: u64 = 64 << 20;
const LARGEST_INNER_ZIP: u64 = 32 << 20;
const LARGEST_DOCUMENT: u64 = 32 << 20;

#[derive(Clone, Debug, Error)]
pub enum StoreError {
    #[error("it is neither a folder nor a whole zip file ({0})")]
    NotAZip(String),
    #[error("it has more than the limit of {0} members")]
    TooManyMembers(usize),
    #[error("two of its members have the same name; unzip it, and keep the right one")]
    RepeatedName,
    #[error("it inflates to more than the limit of {} MiB", .0 >> 20)]
    InflatesTooFar(u64),
    #[error("it is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("it is not of the size that it states")]
    WrongSize,
    #[error("it is a link, or not an ordinary file")]
    NotAFile,
    /// In the words of the zip's reader or of the operating system.
    #[error("{0}")]
    Unreadable(String),
}

impl From<ZipError> for StoreError {
    fn from(error: ZipError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

#[derive(Clone)]
pub struct Entry {
    /// With `/` between folders.
    pub path: String,
    pub kind: EntryKind,
}

#[derive(Clone)]
pub enum EntryKind {
    /// The number by which the store's reader knows it.
    File(usize),
    Folder,
    /// A link or a device. A student's link could lead to the reference.
    Special,
    Unreadable(StoreError),
}

/// Reads the file with a number, unless it is larger than a limit.
type Reader = dyn Fn(usize, u64) -> Result<Vec<u8>, StoreError> + Send + Sync;

pub struct Store {
    /// As messages show it.
    pub(super) name: String,
    pub(super) entries: Vec<Entry>,
    pub(super) is_zip: bool,
    reader: Box<Reader>,
}

/// One entry, which can be read without its store at hand.
#[derive(Clone)]
pub(super) struct StoredFile {
    store: Arc<Store>,
    index: usize,
}

/// What tools leave behind, and no student means to hand in.
pub fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || [".git", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"].contains(&name)
}

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

fn size_limit(name: &str) -> u64 {
    if is_zip(name) {
        LARGEST_INNER_ZIP
    } else {
        LARGEST_FILE
    }
}

impl Store {
    /// Files that the caller has listed, without litter, and can read.
    pub fn listed(
        name: &str,
        entries: Vec<Entry>,
        reader: impl Fn(usize, u64) -> Result<Vec<u8>, StoreError> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            entries,
            is_zip: false,
            reader: Box::new(reader),
        })
    }

    /// A class's zip: a file, or a `Cursor` over its bytes.
    pub fn zip(
        name: &str,
        zip: impl Read + Seek + Send + 'static,
    ) -> Result<Arc<Self>, StoreError> {
        let archive =
            ZipArchive::new(zip).map_err(|error| StoreError::NotAZip(error.to_string()))?;
        Self::of_archive(name, archive, &OF_A_CLASS)
    }

    pub(super) fn students_zip(name: &str, bytes: Vec<u8>) -> Result<Arc<Self>, StoreError> {
        Self::of_archive(name, ZipArchive::new(Cursor::new(bytes))?, &OF_A_STUDENT)
    }

    fn of_archive<R: Read + Seek + Send + 'static>(
        name: &str,
        archive: ZipArchive<R>,
        limits: &ZipLimits,
    ) -> Result<Arc<Self>, StoreError> {
        let entries = members(&archive, limits)?;

        let archive = Mutex::new(archive);
        let reader = move |number, limit| {
            let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
            let member = archive.by_index(number)?;
            let size = member.size();
            read_sized(member, size, limit)
        };

        Ok(Arc::new(Self {
            name: name.into(),
            entries,
            is_zip: true,
            reader: Box::new(reader),
        }))
    }

    pub(super) fn files(self: &Arc<Self>) -> impl Iterator<Item = StoredFile> {
        (0..self.entries.len()).map(|index| StoredFile {
            store: self.clone(),
            index,
        })
    }
}

impl StoredFile {
    pub fn path(&self) -> &str {
        &self.store.entries[self.index].path
    }

    pub fn kind(&self) -> &EntryKind {
        &self.store.entries[self.index].kind
    }

    pub fn read(&self) -> Result<Vec<u8>, StoreError> {
        self.read_up_to(size_limit(self.path()))
    }

    /// A write-up with pictures is larger than any program.
    pub fn read_as_document(&self) -> Result<Vec<u8>, StoreError> {
        self.read_up_to(LARGEST_DOCUMENT)
    }

    fn read_up_to(&self, limit: u64) -> Result<Vec<u8>, StoreError> {
        match self.kind() {
            EntryKind::File(number) => (self.store.reader)(*number, limit),
            EntryKind::Unreadable(cause) => Err(cause.clone()),
            EntryKind::Folder | EntryKind::Special => Err(StoreError::NotAFile),
        }
    }
}

fn members<R: Read + Seek>(
    archive: &ZipArchive<R>,
    limits: &ZipLimits,
) -> Result<Vec<Entry>, StoreError> {
    if archive.len() > limits.members {
        return Err(StoreError::TooManyMembers(limits.members));
    }
    // Only the last of them could be read.
    if archive.has_duplicate_names() {
        return Err(StoreError::RepeatedName);
    }

    let mut entries = Vec::new();
    let mut inflated = 0;
    for number in 0..archive.len() {
        let member = archive.by_index_data(number)?;
        // Many tools write UTF-8 without the flag that says so.
        let name = match str::from_utf8(member.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => String::from(member.name()?),
        };
        let Some(path) = plain_path(&name) else {
            continue;
        };

        if member.size() <= size_limit(&path) {
            inflated += member.size();
        }
        if inflated > limits.bytes {
            return Err(StoreError::InflatesTooFar(limits.bytes));
        }

        let kind = if member.is_dir() {
            EntryKind::Folder
        } else if member.is_symlink() {
            EntryKind::Special
        } else {
            EntryKind::File(number)
        };
        entries.push(Entry { path, kind });
    }

    entries.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(entries)
}

/// A member's name without `..` and the like. Nothing for litter.
fn plain_path(name: &str) -> Option<String> {
    let parts: Vec<&str> = name
        .split(['/', '\\'])
        .filter(|part| !["", ".", ".."].contains(part))
        .collect();
    if parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
        return None;
    }
    Some(parts.join("/"))
}

/// The limits are judged by stated sizes, so no more than that is ever read.
pub fn read_sized(reader: impl Read, size: u64, limit: u64) -> Result<Vec<u8>, StoreError> {
    if size > limit {
        return Err(StoreError::TooLarge(limit));
    }

    let mut bytes = Vec::with_capacity(size as usize + 1);
    match reader.take(size + 1).read_to_end(&mut bytes) {
        Ok(len) if len as u64 == size => Ok(bytes),
        Ok(_) => Err(StoreError::WrongSize),
        Err(error) => Err(StoreError::Unreadable(error.to_string())),
    }
}
