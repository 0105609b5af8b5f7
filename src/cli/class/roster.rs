//! Sorts the files of a class by student.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;

use super::naming::{Label, Naming, System, pattern};
use super::store::{Entry, Place, Store, is_zip};
use crate::text::{decode_file, visible_line};

#[derive(Default)]
pub struct Student {
    pub system: System,
    pub id: String,
    /// Whether Brightspace seems to have put one before the name.
    pub has_user_name: bool,
    pub name: String,
    /// Of the latest attempt.
    pub uploads: Vec<Upload>,
    pub attempts: usize,
    /// Why none of the files may be graded.
    pub problem: Option<String>,
}

pub struct Upload {
    pub entry: Entry,
    /// Its path as the student wrote it. Empty if the name is the student's own.
    pub own_path: String,
    pub label: Label,
}

impl Student {
    /// Everything in `store`, as one student's.
    pub fn owning(store: &Store) -> Self {
        let upload = |it: &Entry| Upload {
            entry: it.clone(),
            own_path: it.path.clone(),
            label: Label::default(),
        };
        Self {
            uploads: store.entries.iter().map(upload).collect(),
            ..Self::default()
        }
    }

    pub fn title(&self) -> String {
        if self.name.is_empty() {
            self.id.clone()
        } else {
            format!("{} ({})", self.id, self.name)
        }
    }

    /// The label of the last upload.
    pub fn label(&self) -> Option<&Label> {
        self.uploads
            .iter()
            .map(|upload| &upload.label)
            .max_by_key(|label| label.attachment)
    }
}

fn split_top(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn tops<'e>(entries: &'e [Entry], wrapper: &str) -> BTreeSet<&'e str> {
    entries
        .iter()
        .filter_map(|entry| entry.path.strip_prefix(wrapper))
        .map(|path| split_top(path).0)
        .collect()
}

/// The folders that hold the whole class, as when a folder is zipped.
fn wrapper(store: &Store, naming: &Naming) -> String {
    const DEEPEST: usize = 8;
    let (mut wrapper, mut inside) = (String::new(), tops(&store.entries, ""));
    for _ in 0..DEEPEST {
        let Some(only) = inside
            .first()
            .filter(|top| inside.len() == 1 && naming.read(top).is_none())
        else {
            break;
        };
        wrapper = format!("{wrapper}{only}/");
        inside = tops(&store.entries, &wrapper);
    }
    let is_class = store.is_archive() && inside.len() > 1
        || inside.iter().any(|top| naming.read(top).is_some());
    if is_class { wrapper } else { String::new() }
}

fn plain(top: &str, is_file: bool) -> Label {
    let without = |name: &'_ str| {
        name.rsplit_once('.')
            .map_or(name, |(stem, _)| stem)
            .to_owned()
    };
    let id = match top.to_lowercase() {
        _ if !is_file || top.starts_with('.') => top.into(),
        name if name.ends_with(".pep.txt") || name.ends_with(".pepo.txt") => without(&without(top)),
        _ => without(top),
    };
    Label {
        prefix: format!("{id}_"),
        id,
        ..Label::default()
    }
}

/// In the order of their ids.
pub fn students(store: &Store, custom: Option<&Regex>) -> Vec<Student> {
    let naming = Naming::new();
    let wrapper = wrapper(store, &naming);
    let tops = tops(&store.entries, &wrapper);
    let mut labels: BTreeMap<&str, Label> = tops
        .iter()
        .filter_map(|&top| Some((top, naming.read(top)?)))
        .collect();
    // Canvas's form is loose enough for a few names to have it by chance.
    let (canvas, mut names) = (
        labels
            .values()
            .filter(|label| label.system == System::Canvas),
        BTreeMap::new(),
    );
    let has_one_name_each = canvas
        .clone()
        .all(|label| *names.entry(&label.id).or_insert(&label.name) == &label.name);
    let is_canvas = 2 * canvas.count() >= tops.len() && has_one_name_each;
    labels.retain(|_, label| custom.is_none() && (is_canvas || label.system != System::Canvas));
    let has_index = labels
        .values()
        .any(|label| label.system == System::Brightspace);

    let mut groups: BTreeMap<String, Student> = BTreeMap::new();
    for entry in &store.entries {
        let Some(path) = entry
            .path
            .strip_prefix(&wrapper)
            .filter(|&it| !has_index || it != "index.html")
        else {
            continue;
        };
        let (top, rest) = split_top(path);
        let is_folder = matches!(entry.place, Place::Folder | Place::Unreadable(_));
        let mut label = labels
            .get(top)
            .cloned()
            .unwrap_or_else(|| plain(top, rest.is_empty() && !is_folder));
        let mut own_path = if rest.is_empty() {
            label.file.clone()
        } else {
            rest.into()
        };
        let mut problem = None;
        if let Some(regex) = custom {
            let ending = if is_folder { "/" } else { "" };
            let id = |path: &str| {
                Some(
                    regex
                        .captures(&format!("{path}{ending}"))?
                        .get(1)?
                        .as_str()
                        .to_owned(),
                )
            };
            match id(path)
                .or_else(|| id(&entry.path))
                .filter(|id| !id.is_empty())
            {
                Some(id) => (label, own_path) = (plain(&id, false), path.into()),
                None if matches!(entry.place, Place::Folder) => continue,
                None => {
                    (label, problem) = (
                        plain(path, false),
                        Some("--student does not match this name".into()),
                    )
                }
            }
        }
        if own_path.is_empty() && is_zip(top) {
            own_path = top.into();
        }
        let student = groups.entry(visible_line(label.id.trim())).or_default();
        student.problem = student.problem.take().or(problem);
        student.uploads.push(Upload {
            entry: entry.clone(),
            own_path,
            label,
        });
    }
    let mut students: Vec<Student> = groups
        .into_iter()
        .map(|(id, student)| settle(id, student))
        .collect();
    name_from_receipts(&mut students, store);
    students.sort_by(|one, other| one.id.cmp(&other.id));
    students
}

/// Keeps the latest attempt, if the names tell which that is.
fn settle(id: String, mut student: Student) -> Student {
    let times: Option<BTreeSet<String>> = student
        .uploads
        .iter()
        .map(|it| it.label.attempt.clone())
        .collect();
    if let Some(times) = times {
        student
            .uploads
            .retain(|upload| upload.label.attempt.as_ref() == times.last());
        student.attempts = times.len();
    }
    let label = student.label().cloned().unwrap_or_default();
    let name = visible_line(&label.name);
    const PARTICLES: [&str; 14] = [
        "al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "van", "von",
    ];
    let is_user_name = |word: &str| {
        !word.contains(char::is_uppercase) && !PARTICLES.contains(&word)
            || word.contains(|c: char| c.is_ascii_digit())
    };
    let rest = name.split_once(' ').filter(|(first, rest)| {
        label.system == System::Brightspace && rest.contains(' ') && is_user_name(first)
    });
    let (has_user_name, name) = rest.map_or((false, name.clone()), |(_, rest)| (true, rest.into()));
    Student {
        system: label.system,
        id,
        has_user_name,
        name,
        ..student
    }
}

/// Blackboard joins the assignment and the user name with a `_`, which either may hold too. The receipt tells them
/// apart; without one, the assignment is what all the names start with.
fn name_from_receipts(students: &mut [Student], store: &Store) {
    let line = pattern(r"^[^:\n]+: *([^\n]*?) *\(([^()\n]+)\)\s*\n");
    let mut students: Vec<_> = students
        .iter_mut()
        .filter(|student| student.system == System::Blackboard)
        .collect();
    let mut assignment = None;
    for student in &mut students {
        let receipt = student
            .uploads
            .iter()
            .find(|upload| upload.label.is_receipt);
        let text = receipt
            .and_then(|it| store.read(&it.entry).ok())
            .map(|it| decode_file(&it).0)
            .unwrap_or_default();
        let Some(found) = line.captures(&text) else {
            continue;
        };
        if let Some(start) = student
            .id
            .strip_suffix(&found[2])
            .filter(|start| start.ends_with('_'))
        {
            (assignment, student.name) = (Some(start.to_owned()), visible_line(&found[1]));
        }
    }
    let first = students
        .first()
        .map(|student| student.id.clone())
        .unwrap_or_default();
    let starts = first
        .rmatch_indices('_')
        .map(|(at, _)| first[..=at].to_owned());
    let is_shared = |start: &String| {
        students
            .iter()
            .all(|it| it.id.starts_with(start) && it.id != *start)
    };
    let assignment = assignment
        .into_iter()
        .chain(starts)
        .find(is_shared)
        .unwrap_or_default();
    students
        .iter_mut()
        .for_each(|student| _ = student.id.drain(..assignment.len()));
}
