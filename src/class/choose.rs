//! Which of a student's files is the program. Where that is in doubt, none is.

use std::cmp::Reverse;
use std::sync::Arc;

use glob::Pattern;
use thiserror::Error;

use super::lms::{Label, OwnerDoubt};
use super::roster::Student;
use super::search::{Candidate, Contents, Likelihood, OtherFile, Search, base_name};
use super::store::{MOST_BYTES_OF_A_STUDENT, StoreError};
use super::{Certainty, ClassError};
use crate::diagnostic::Source;
use crate::grade::{Spec, SubmissionKind};
use crate::text::{Language, NotText};

const MOST_LISTED: usize = 6;

/// Why nothing was graded, in one line for the teacher or the student.
#[derive(Clone, Debug, Error)]
pub enum ProgramDoubt {
    #[error(transparent)]
    Owner(OwnerDoubt),
    #[error("no file was handed in")]
    NoFile,
    #[error("a text entry or a link, not a file")]
    TextEntry,
    #[error("a text entry or a link, not a file: it is in {0}")]
    TextEntryIn(String),
    #[error("no {wanted} among {}", listed(.files))]
    NoProgram { wanted: String, files: Vec<String> },
    #[error("several files could be the program: {}", listed(.0))]
    Several(Vec<String>),
    #[error("several files could be the program: {} (from uploads whose order is not known)", listed(.0))]
    UnknownOrder(Vec<String>),
    #[error("{program} is from an earlier attempt, and the work may be in the later {}", listed(.later))]
    LaterWork { program: String, later: Vec<String> },
    #[error("{program} passes no case, and the work may be in {}", listed(.rivals))]
    MayBeStarter {
        program: String,
        rivals: Vec<String>,
    },
    #[error("{name}: {kind}")]
    NotText { name: String, kind: NotText },
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: StoreError },
    #[error("the files hold more than the limit of {} MiB", MOST_BYTES_OF_A_STUDENT >> 20)]
    TooManyBytes,
}

fn listed(names: &[String]) -> String {
    let shown = names[..names.len().min(MOST_LISTED)].join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub struct Chooser {
    /// The specification's `file`.
    pattern: Option<Pattern>,
}

pub struct Choice {
    pub source: Arc<Source>,
    pub label: Label,
    /// Which attempt it is from, and what else might have been meant.
    pub remarks: Vec<String>,
    /// The other files of its attempt and of later ones.
    others: Vec<OtherFile>,
}

impl Choice {
    /// The files that may hold the real work, should the program be of no use.
    pub fn rivals(&self) -> Vec<String> {
        names_of_at_least(Likelihood::Possible, &self.others)
    }
}

fn names_of_at_least(least: Likelihood, files: &[OtherFile]) -> Vec<String> {
    let rivals = files.iter().filter(|it| it.holds_work() >= least);
    rivals.map(|it| it.name.clone()).collect()
}

/// In lower case, without folders and endings.
fn stem(path: &str) -> String {
    let stem = base_name(path).split('.').next().unwrap_or_default();
    stem.to_lowercase()
}

impl Chooser {
    pub fn new(spec: &Spec) -> Result<Self, ClassError> {
        let Some(written) = &spec.file else {
            return Ok(Self { pattern: None });
        };
        let pattern = Pattern::new(written).map_err(|error| ClassError::BadFilePattern {
            written: written.clone(),
            cause: error.msg,
        })?;
        Ok(Self {
            pattern: Some(pattern),
        })
    }

    pub fn choose(&self, spec: &Spec, student: &Student) -> Certainty<Choice, ProgramDoubt> {
        self.try_to_choose(spec, student).into()
    }

    /// The latest attempt that holds a program counts.
    fn try_to_choose(&self, spec: &Spec, student: &Student) -> Result<Choice, ProgramDoubt> {
        let mut uploads = student.attempts.iter().flatten();
        if let Some(problem) = uploads.find_map(|it| it.owner.label.problem.clone()) {
            return Err(ProgramDoubt::Owner(problem));
        }

        let has_program = |it: &Search| it.candidates.iter().any(|it| !it.is_last_resort);
        let mut searches = Vec::new();
        for attempt in &student.attempts {
            searches.push(Search::of(attempt, spec, self.pattern.as_ref())?);
            if searches.last().is_some_and(has_program) {
                break;
            }
        }
        let with_last_resort = || searches.iter().position(|it| !it.candidates.is_empty());
        let Some(skipped) = searches
            .iter()
            .position(has_program)
            .or_else(with_last_resort)
        else {
            return Err(self.nothing_usable(spec, student, &searches));
        };

        let mut choice = self.choose_within(searches.remove(skipped))?;
        let attempts = student.attempts.len();
        if skipped > 0 {
            self.weigh_later_attempts(&mut choice, &searches[..skipped])?;
            let time = choice.label.time.as_deref().unwrap_or_default();
            let number = attempts - skipped;
            let remark = format!(
                "attempt {number} of {attempts} ({time}) is the latest that holds a program"
            );
            choice.remarks.insert(0, remark);
        } else if attempts > 1 {
            choice
                .remarks
                .insert(0, format!("the latest of {attempts} attempts"));
        }
        Ok(choice)
    }

    fn weigh_later_attempts(
        &self,
        choice: &mut Choice,
        later: &[Search],
    ) -> Result<(), ProgramDoubt> {
        let mut files = Vec::new();
        for search in later {
            files.extend(search.others.iter().cloned());
            files.extend(search.candidates.iter().map(Candidate::passed_over));
        }
        files.retain(|it| !self.is_for_another_task(it, &choice.source));

        let later = names_of_at_least(Likelihood::Likely, &files);
        if !later.is_empty() {
            let program = choice.source.name.clone();
            return Err(ProgramDoubt::LaterWork { program, later });
        }
        choice.others.extend(files);
        Ok(())
    }

    /// With `file = "sum.pep"`, `sort.pep` is no rival, but `sum (1).pep` is.
    fn is_for_another_task(&self, file: &OtherFile, chosen: &Source) -> bool {
        self.pattern.is_some()
            && Language::named(&file.name).is_some()
            && !stem(&file.name).contains(&stem(&chosen.name))
    }

    /// `search` has a candidate.
    fn choose_within(&self, search: Search) -> Result<Choice, ProgramDoubt> {
        let mut programs = search.candidates;
        let mut others = search.others;
        let lesser = set_aside(&mut programs, |it| it.is_last_resort);
        let objects = set_aside(&mut programs, |it| it.language == Language::Object);
        programs.sort_by_key(|it| Reverse(it.label.attachment));
        let newest = &programs[0];

        // What cannot be read may be the real work, and what can the teacher's starter.
        let unread = others
            .iter()
            .filter(|it| self.pattern.is_none() && it.has_work_ending());
        let mut names: Vec<String> = unread.map(|it| it.name.clone()).collect();
        let is_no_rival = |it: &Candidate| {
            it.source.text() == newest.source.text() || is_replaced(it, newest, &programs)
        };
        if !names.is_empty() || !programs.iter().all(is_no_rival) {
            names.extend(programs.iter().map(|it| it.source.name.clone()));
            names.sort();
            return Err(if names.windows(2).any(|pair| pair[0] == pair[1]) {
                ProgramDoubt::UnknownOrder(names)
            } else {
                ProgramDoubt::Several(names)
            });
        }

        let is_made_from_it = |it: &Candidate| stem(&it.source.name) == stem(&newest.source.name);
        let strange_objects = objects.iter().filter(|it| !is_made_from_it(it));
        others.extend(
            lesser
                .iter()
                .chain(strange_objects)
                .map(Candidate::passed_over),
        );
        others.retain(|it| !self.is_for_another_task(it, &newest.source));

        let mut passed_over: Vec<String> = programs[1..]
            .iter()
            .map(|it| it.source.name.clone())
            .collect();
        let broken = lesser
            .iter()
            .map(Candidate::passed_over)
            .collect::<Vec<_>>();
        passed_over.extend(names_of_at_least(Likelihood::Likely, &broken));
        passed_over.extend(search.empty);
        let mut remarks = Vec::new();
        if !passed_over.is_empty() {
            remarks.push(format!("passed over {}", listed(&passed_over)));
        }

        Ok(Choice {
            source: newest.source.clone(),
            label: newest.label.clone(),
            remarks,
            others,
        })
    }

    fn nothing_usable(&self, spec: &Spec, student: &Student, searches: &[Search]) -> ProgramDoubt {
        let mut files = Vec::new();
        let mut text_entries = Vec::new();
        for search in searches {
            for other in &search.others {
                match other.contents {
                    Contents::TextEntry(_) => text_entries.push(other.name.clone()),
                    _ => files.push(other.name.clone()),
                }
            }
            files.extend(search.empty.iter().cloned());
        }

        if files.is_empty() {
            // An entry with no name of its own lies within one of the system's files.
            let mut uploads = student.attempts.iter().flatten();
            return match text_entries.into_iter().next() {
                None => ProgramDoubt::NoFile,
                Some(name) if uploads.any(|it| it.own_path == name) => ProgramDoubt::TextEntry,
                Some(name) => ProgramDoubt::TextEntryIn(name),
            };
        }

        files.extend(
            text_entries
                .iter()
                .map(|name| format!("{name} (a text entry)")),
        );
        let wanted = match (&self.pattern, spec.submission) {
            (Some(pattern), _) => format!("program named {pattern}"),
            (None, Some(SubmissionKind::Object)) => "object code".into(),
            (None, _) => "Pep/9 source".into(),
        };
        ProgramDoubt::NoProgram { wanted, files }
    }
}

/// Takes out those that are `lesser`, unless that would leave none.
fn set_aside(programs: &mut Vec<Candidate>, lesser: fn(&Candidate) -> bool) -> Vec<Candidate> {
    if programs.iter().all(lesser) {
        return Vec::new();
    }
    programs.extract_if(.., |it| lesser(it)).collect()
}

/// `fib.pep` and `fib-1.pep` are two uploads of one file, but `part-1.pep` and
/// `part-2.pep` are not.
fn is_replaced(older: &Candidate, newest: &Candidate, all: &[Candidate]) -> bool {
    let first_name = |it: &Candidate| match &it.label.file_before_renaming {
        // The file may be a zip, with the program inside it.
        Some(name) => it.source.name.replacen(&it.label.file, name, 1),
        None => it.source.name.clone(),
    };
    let name = first_name(newest);

    let is_renamed = first_name(older) == name && all.iter().any(|it| it.source.name == name);
    let is_same_file = older.source.name == newest.source.name || is_renamed;
    is_same_file && older.label.attachment < newest.label.attachment
}
