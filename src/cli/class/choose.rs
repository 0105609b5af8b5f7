//! Which of a student's files is the program. Where that is in doubt, none is.

use std::io::Cursor;
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use zip::ZipArchive;

use super::roster::{Student, Upload};
use super::store::{self, Place, Store, is_zip};
use crate::asm::resembles_source;
use crate::cli::{Failure, Outcome};
use crate::diagnostic::Source;
use crate::grade::{Spec, SubmissionKind};
use crate::text::{excerpt, visible_line};

const MOST_INNER_MEMBERS: usize = 10_000;
/// Of one student's zip after inflating, and of all that is read of one student.
const MOST_BYTES: u64 = 64 << 20;
const MOST_LISTED: usize = 6;
/// A file that ends so may hold the real work, while the one that can be read is the teacher's starter.
const DOUBTFUL_ENDINGS: [&str; 8] = [".asm", ".s", ".pep9", ".rar", ".7z", ".tar", ".gz", ".tgz"];

pub struct Chooser {
    kind: Option<SubmissionKind>,
    pattern: Option<Pattern>,
}

pub struct Choice {
    pub source: Arc<Source>,
    /// What else might have been meant.
    pub remark: Option<String>,
}

struct Candidate {
    source: Arc<Source>,
    is_object: bool,
    is_system: bool,
    attachment: Option<u64>,
}

#[derive(Default)]
struct Search {
    candidates: Vec<Candidate>,
    passed_over: Vec<String>,
    bytes_read: u64,
}

fn listed(names: &[String]) -> String {
    let more = if names.len() > MOST_LISTED {
        format!(" and {} more", names.len() - MOST_LISTED)
    } else {
        "".into()
    };
    names[..names.len().min(MOST_LISTED)].join(", ") + &more
}

/// `fib-2.pep` as `fib.pep`: Canvas numbers a name that is uploaded again.
fn unnumbered(name: &str) -> String {
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    let is_number = |text: &str| text.parse::<u8>().is_ok();
    stem.rsplit_once('-')
        .filter(|(_, number)| is_number(number))
        .map_or(stem, |(start, _)| start)
        .to_owned()
        + ending
}

impl Chooser {
    pub fn new(spec: &Spec) -> Outcome<Self> {
        let read = |text: &str| {
            Pattern::new(text).map_err(|error| {
                Failure::usage(format!(
                    "the specification's `file`, `{}`, is no pattern: {}",
                    excerpt(text),
                    error.msg
                ))
            })
        };
        Ok(Self {
            kind: spec.submission,
            pattern: spec.file.as_deref().map(read).transpose()?,
        })
    }

    /// The error is one line, for the teacher or the student.
    pub fn choose(&self, store: &Store, student: &Student) -> Result<Choice, String> {
        student.problem.clone().map_or(Ok(()), Err)?;
        let mut search = Search::default();
        for upload in student
            .uploads
            .iter()
            .filter(|it| !it.label.is_receipt && !it.label.is_text_entry)
        {
            self.look_at(store, upload, &mut search)
                .map_err(|why| visible_line(&why))?;
        }
        let mut found = search.candidates;
        let is_blank = |it: &Candidate| it.source.text().trim().is_empty();
        let empty: Vec<String> = found
            .extract_if(.., |it| is_blank(it))
            .map(|it| format!("{} (empty)", it.source.name))
            .collect();
        search.passed_over.extend(empty.iter().cloned());
        let is_wanted = |it: &Candidate| it.is_system == (self.kind == Some(SubmissionKind::Os));
        if found.iter().any(is_wanted) {
            found.retain(is_wanted);
        }
        if found.iter().any(|it| !it.is_object) {
            found.retain(|it| !it.is_object);
        }
        found.sort_by_key(|it| std::cmp::Reverse(it.attachment));
        let Some(newest) = found.first() else {
            return Err(self.nothing_usable(student, &search.passed_over));
        };
        // `part-1.pep` and `part-2.pep` are not two attempts, but `fib.pep` and `fib-1.pep` are.
        let name = unnumbered(&newest.source.name);
        let is_replaced = |it: &Candidate| {
            it.attachment < newest.attachment
                && (it.source.name == newest.source.name
                    || unnumbered(&it.source.name) == name
                        && found.iter().any(|it| it.source.name == name))
        };
        let is_doubtful = |name: &&String| {
            self.pattern.is_none()
                && DOUBTFUL_ENDINGS
                    .iter()
                    .any(|ending| name.to_lowercase().ends_with(ending))
        };
        let doubtful = search.passed_over.iter().filter(is_doubtful).cloned();
        let mut names: Vec<String> = found
            .iter()
            .map(|it| it.source.name.clone())
            .chain(doubtful)
            .collect();
        names.sort();
        if names.len() > found.len()
            || !found
                .iter()
                .all(|it| it.source.text() == newest.source.text() || is_replaced(it))
        {
            let is_repeated = names.windows(2).any(|pair| pair[0] == pair[1]);
            let why = if is_repeated {
                " (from uploads whose order is not known)"
            } else {
                ""
            };
            return Err(format!(
                "several files could be the program: {}{why}",
                visible_line(&listed(&names))
            ));
        }
        let others: Vec<String> = found[1..]
            .iter()
            .map(|it| it.source.name.clone())
            .chain(empty)
            .collect();
        let remark =
            (!others.is_empty()).then(|| format!("passed over {}", visible_line(&listed(&others))));
        Ok(Choice {
            source: newest.source.clone(),
            remark,
        })
    }

    fn nothing_usable(&self, student: &Student, passed_over: &[String]) -> String {
        let wanted = match (&self.pattern, self.kind) {
            (Some(pattern), _) => format!("program named {}", visible_line(pattern.as_str())),
            (None, Some(SubmissionKind::Object)) => "object code".into(),
            (None, _) => "Pep/9 source".into(),
        };
        match passed_over {
            [] if student.uploads.iter().any(|it| it.label.is_text_entry) => {
                "a text entry or a link, not a file".into()
            }
            [] => "no file was handed in".into(),
            names => format!("no {wanted} among {}", visible_line(&listed(names))),
        }
    }

    fn look_at(&self, store: &Store, upload: &Upload, search: &mut Search) -> Result<(), String> {
        let Upload {
            entry,
            own_path,
            label,
        } = upload;
        let name = if own_path.is_empty() {
            entry.path.rsplit('/').next().unwrap_or_default()
        } else {
            own_path
        };
        let unreadable = |why: String| format!("cannot read {name}: {why}");
        match &entry.place {
            Place::Folder => Ok(()),
            Place::Unreadable(why) => Err(unreadable(why.clone())),
            _ if is_zip(name) => {
                let bytes = store.read(entry).map_err(unreadable)?;
                search.count(bytes.len())?;
                let mut archive = ZipArchive::new(Cursor::new(bytes))
                    .map_err(|error| unreadable(error.to_string()))?;
                let members =
                    store::members(&archive, MOST_INNER_MEMBERS, MOST_BYTES).map_err(unreadable)?;
                if members.is_empty() {
                    search.passed_over.push(format!("{name} (empty)"));
                }
                for member in members {
                    let name = format!("{name}/{}", member.path);
                    match member.place {
                        Place::Folder => {}
                        Place::Member(index) if !is_zip(&name) => {
                            let read = || store::read_member(&mut archive, index, &name);
                            self.consider(
                                &name,
                                self.is_asked_for(&member.path, false),
                                label.attachment,
                                read,
                                search,
                            )?;
                        }
                        Place::Member(_) => {
                            search.passed_over.push(format!("{name} (a zip in a zip)"))
                        }
                        _ => search.passed_over.push(format!("{name} (a link)")),
                    }
                }
                Ok(())
            }
            _ => {
                // A file that is named after its student cannot have the name that is asked for.
                let is_asked_for =
                    own_path.is_empty() || self.is_asked_for(name, label.attachment.is_some());
                self.consider(
                    name,
                    is_asked_for,
                    label.attachment,
                    || store.read(entry),
                    search,
                )
            }
        }
    }

    fn is_asked_for(&self, path: &str, may_be_numbered: bool) -> bool {
        let Some(pattern) = &self.pattern else {
            return true;
        };
        let path = path.to_lowercase();
        let base = path.rsplit('/').next().unwrap_or_default();
        let names = [path.clone(), base.into()]
            .into_iter()
            .chain(may_be_numbered.then(|| unnumbered(base)));
        let options = MatchOptions {
            case_sensitive: false,
            ..MatchOptions::new()
        };
        let forms = |name: String| {
            let bare = name.strip_suffix(".txt").unwrap_or(&name).to_owned();
            let retyped = name
                .strip_suffix(".txt")
                .map(|stem| [format!("{stem}.pep"), format!("{stem}.pepo")]);
            [name, bare]
                .into_iter()
                .chain(retyped.into_iter().flatten())
        };
        names
            .flat_map(forms)
            .any(|name| pattern.matches_with(&name, options))
    }

    fn consider(
        &self,
        name: &str,
        is_asked_for: bool,
        attachment: Option<u64>,
        read: impl FnOnce() -> Result<Vec<u8>, String>,
        search: &mut Search,
    ) -> Result<(), String> {
        let lower = name.to_lowercase();
        let ending = lower
            .strip_suffix(".txt")
            .unwrap_or(&lower)
            .rsplit_once('.')
            .map_or("", |(_, ending)| ending);
        let has_own_ending = self
            .pattern
            .as_ref()
            .is_some_and(|it| it.as_str().to_lowercase().ends_with(&format!(".{ending}")));
        if !is_asked_for
            || !(lower.ends_with(".txt") || ["pep", "pepo"].contains(&ending) || has_own_ending)
        {
            search.passed_over.push(name.into());
            return Ok(());
        }
        let bytes = read().map_err(|why| format!("cannot read {name}: {why}"))?;
        search.count(bytes.len())?;
        let source = Source::decode(name, &bytes);
        let (wants_object, is_hex) = (self.kind == Some(SubmissionKind::Object), || {
            crate::text::resembles_object(source.text())
        });
        let is_object = match ending {
            "pepo" => Some(true),
            "pep" => Some(wants_object && is_hex()),
            _ if resembles_source(&source) => Some(false),
            // A program's input is often pairs of digits too.
            _ => (wants_object && is_hex()).then_some(true),
        };
        match is_object.filter(|&is_object| self.kind.is_none() || is_object == wants_object) {
            Some(is_object) => {
                let burns = |line: &str| {
                    line.split(';')
                        .next()
                        .is_some_and(|code| code.to_uppercase().contains(".BURN"))
                };
                let is_system = source.text().lines().any(burns);
                search.candidates.push(Candidate {
                    source,
                    is_object,
                    is_system,
                    attachment,
                });
            }
            None => search.passed_over.push(name.into()),
        }
        Ok(())
    }
}

impl Search {
    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes_read += bytes as u64;
        let excess = || {
            format!(
                "the files hold more than the limit of {} MiB",
                MOST_BYTES >> 20
            )
        };
        if self.bytes_read > MOST_BYTES {
            Err(excess())
        } else {
            Ok(())
        }
    }
}
