//! Sorts the files of a class by student, and each student's by attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use regex_lite::Regex;

use super::error::ClassError;
use super::gradebook::names::letters;
use super::lms::{self, Download, Label, OwnerDoubt, Plain, System};
use super::search::base_name;
use super::sheet::notes;
use super::store::{EntryKind, Store, StoredFile, is_zip};
use crate::text::visible_line;

/// How many folders may lie around the whole class.
const DEEPEST_WRAPPER: usize = 8;

pub struct Student {
    /// What stands for the student in the sheet. No other has the same.
    pub id: String,
    pub name: String,
    pub(super) system: System,
    /// That of the last upload.
    pub(super) label: Label,
    /// The latest first. Uploads whose order is not known are one attempt.
    pub(super) attempts: Vec<Vec<Upload>>,
    /// What the teacher should know of whose work this is.
    pub(super) remarks: Vec<String>,
    pub(super) has_resubmitted: bool,
}

#[derive(Clone)]
pub(super) struct Upload {
    pub file: StoredFile,
    /// Its path as the student wrote it. Empty if it is named after the student.
    pub own_path: String,
    pub owner: Owner,
}

impl Upload {
    pub fn name(&self) -> &str {
        match self.own_path.as_str() {
            "" => base_name(self.file.path()),
            own_path => own_path,
        }
    }
}

/// A label, and the system that read it.
#[derive(Clone)]
pub(super) struct Owner {
    pub label: Label,
    system: System,
}

impl Student {
    /// Everything in `store`, as one student's.
    pub fn owning(store: &Arc<Store>) -> Self {
        let owner = Owner {
            label: Label::new("", ""),
            system: Arc::new(Plain),
        };
        let uploads = store.files().map(|file| Upload {
            own_path: file.path().into(),
            file,
            owner: owner.clone(),
        });
        Self::of(String::new(), owner.clone(), uploads.collect())
    }

    fn of(id: String, owner: Owner, uploads: Vec<Upload>) -> Self {
        let is_ordered = uploads.iter().all(|it| it.owner.label.time.is_some());
        let mut by_time: BTreeMap<Option<String>, Vec<Upload>> = BTreeMap::new();
        for upload in uploads {
            let time = upload.owner.label.time.clone().filter(|_| is_ordered);
            by_time.entry(time).or_default().push(upload);
        }

        Self {
            id,
            name: visible_line(owner.system.shown_name(&owner.label)),
            system: owner.system,
            label: owner.label,
            attempts: by_time.into_values().rev().collect(),
            remarks: Vec::new(),
            has_resubmitted: false,
        }
    }

    pub fn title(&self) -> String {
        if self.name.is_empty() || self.id.ends_with(&self.name) {
            self.id.clone()
        } else {
            format!("{} ({})", self.id, self.name)
        }
    }

    pub fn is_late(&self) -> bool {
        self.label.is_late
    }
}

/// In the order of their ids. The first group of `custom` is the student, in
/// place of any system's naming.
pub fn students(store: &Arc<Store>, custom: Option<&Regex>) -> Result<Vec<Student>, ClassError> {
    students_beside(store, custom, &[])
}

/// The same, for a download that comes after that of the `known` students.
pub(super) fn students_beside(
    store: &Arc<Store>,
    custom: Option<&Regex>,
    known: &[Student],
) -> Result<Vec<Student>, ClassError> {
    let systems = lms::all();
    if let [only] = &store.entries[..]
        && store.is_zip
        && is_zip(&only.path)
        && !is_read_by_any(&systems, &only.path)
    {
        return Err(ClassError::ZipInZip {
            class: store.name.clone(),
            inner: only.path.clone(),
        });
    }

    let wrapper = wrapper(store, &systems, known);
    let uploads = match custom {
        Some(regex) => uploads_by_pattern(store, &wrapper, regex),
        None => uploads_by_system(store, &wrapper, &systems),
    };
    if uploads.is_empty() {
        return Err(ClassError::NoSubmission(store.name.clone()));
    }

    let mut by_id: BTreeMap<String, Vec<Upload>> = BTreeMap::new();
    for upload in uploads {
        let id = visible_line(upload.owner.label.shown_id().trim());
        by_id.entry(id).or_default().push(upload);
    }
    let students = by_id
        .into_iter()
        .flat_map(|(id, it)| students_with_id(&id, it));
    Ok(students.collect())
}

/// Two names under one id are two students, not two attempts.
fn students_with_id(id: &str, uploads: Vec<Upload>) -> Vec<Student> {
    let name_of = |upload: &Upload| letters(&upload.owner.label.name);
    let names: BTreeSet<String> = uploads.iter().map(name_of).collect();
    let is_shared = names.iter().filter(|name| !name.is_empty()).count() > 1;
    let has_problem = uploads.iter().any(|it| it.owner.label.problem.is_some());
    if !is_shared || has_problem {
        return vec![Student::of(id.into(), last_owner(&uploads), uploads)];
    }

    let mut by_name: BTreeMap<String, Vec<Upload>> = BTreeMap::new();
    for upload in uploads {
        by_name.entry(name_of(&upload)).or_default().push(upload);
    }
    let student = |uploads: Vec<Upload>| {
        let owner = last_owner(&uploads);
        let own_id = format!("{id} {}", visible_line(&owner.label.name));
        Student {
            remarks: vec![format!("{}{id} too", notes::SHARED_ID)],
            ..Student::of(own_id.trim().into(), owner, uploads)
        }
    };
    by_name.into_values().map(student).collect()
}

/// `uploads` is not empty.
fn last_owner(uploads: &[Upload]) -> Owner {
    let owners = uploads.iter().map(|upload| &upload.owner);
    let last = owners.max_by_key(|it| {
        (
            &it.label.time,
            it.label.attachment,
            !it.label.name.is_empty(),
        )
    });
    last.unwrap_or(&uploads[0].owner).clone()
}

fn split_top(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn is_read_by_any(systems: &[System], name: &str) -> bool {
    systems.iter().any(|it| it.read_name(name).is_some())
}

fn is_folder(file: &StoredFile) -> bool {
    matches!(file.kind(), EntryKind::Folder | EntryKind::Unreadable(_))
}

/// The names just inside `wrapper`, each with its first file.
fn top_names(store: &Arc<Store>, wrapper: &str) -> BTreeMap<String, StoredFile> {
    let mut names = BTreeMap::new();
    for file in store.files() {
        if let Some(path) = file.path().strip_prefix(wrapper) {
            let (top, _) = split_top(path);
            names.entry(top.to_owned()).or_insert(file);
        }
    }
    names
}

/// The folders that hold the whole class, as when a folder is zipped.
fn wrapper(store: &Arc<Store>, systems: &[System], known: &[Student]) -> String {
    let mut wrapper = String::new();
    let mut inside: Vec<String> = top_names(store, "").into_keys().collect();
    for _ in 0..DEEPEST_WRAPPER {
        match &inside[..] {
            [only] if known.iter().any(|it| it.id == *only) => return wrapper,
            [only] if !is_read_by_any(systems, only) => wrapper = format!("{wrapper}{only}/"),
            _ => break,
        }
        inside = top_names(store, &wrapper).into_keys().collect();
    }

    // Otherwise the one folder is the one student's.
    let holds_class =
        store.is_zip && inside.len() > 1 || inside.iter().any(|it| is_read_by_any(systems, it));
    if holds_class { wrapper } else { String::new() }
}

/// Offers each name to the systems in turn.
fn owners(names: &BTreeMap<String, StoredFile>, systems: &[System]) -> BTreeMap<String, Owner> {
    let download = Download { by_name: names };
    let mut owners = BTreeMap::new();
    for system in systems {
        let unread = names.keys().filter(|name| !owners.contains_key(*name));
        let labels = unread.filter_map(|name| system.read_name(name)).collect();
        for label in system.review(labels, &download) {
            let system = system.clone();
            owners.insert(label.written.clone(), Owner { label, system });
        }
    }
    owners
}

fn uploads_by_system(store: &Arc<Store>, wrapper: &str, systems: &[System]) -> Vec<Upload> {
    let owners = owners(&top_names(store, wrapper), systems);
    let is_in_use = |system: &&System| owners.values().any(|it| Arc::ptr_eq(&it.system, system));
    let in_use: Vec<&System> = systems.iter().filter(is_in_use).collect();
    let plain: System = Arc::new(Plain);

    let mut uploads = Vec::new();
    for file in store.files() {
        let Some(path) = file.path().strip_prefix(wrapper) else {
            continue;
        };
        if in_use.iter().any(|system| system.is_own_file(path)) {
            continue;
        }

        let (top, rest) = split_top(path);
        let owner = owners.get(top).cloned().unwrap_or_else(|| {
            let label = if rest.is_empty() && !is_folder(&file) {
                Plain::label_of_file(top)
            } else {
                Label::new(top, top)
            };
            let system = plain.clone();
            Owner { label, system }
        });

        let own_path = match (rest, owner.label.file.as_str()) {
            ("", "") if is_zip(top) => top,
            ("", named_in_label) => named_in_label,
            _ => rest,
        };
        uploads.push(Upload {
            own_path: own_path.into(),
            file,
            owner,
        });
    }
    uploads
}

fn uploads_by_pattern(store: &Arc<Store>, wrapper: &str, regex: &Regex) -> Vec<Upload> {
    let plain: System = Arc::new(Plain);
    let mut uploads = Vec::new();
    for file in store.files() {
        let Some(path) = file.path().strip_prefix(wrapper) else {
            continue;
        };

        let ending = if is_folder(&file) { "/" } else { "" };
        let id_in = |path: &str| {
            let path = format!("{path}{ending}");
            let id = regex.captures(&path)?.get(1)?.as_str();
            Some(id.to_owned()).filter(|id| !id.is_empty())
        };
        let label = match id_in(path).or_else(|| id_in(file.path())) {
            Some(id) => Label::new(path, &id),
            None if matches!(file.kind(), EntryKind::Folder) => continue,
            None => Label {
                problem: Some(OwnerDoubt::NoMatch),
                ..Label::new(path, path)
            },
        };

        let system = plain.clone();
        uploads.push(Upload {
            own_path: path.into(),
            file,
            owner: Owner { label, system },
        });
    }
    uploads
}
