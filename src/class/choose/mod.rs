//! Which of a student's attempts holds the program. Where that is in doubt, none does.

mod absence;
mod rivals;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Certainty;
use super::file_pattern::FilePattern;
use super::lms::Label;
use super::program_doubt::{ProgramDoubt, listed};
use super::roster::Student;
use super::search::{Candidate, Contents, Likelihood, OtherFile, Search};
use super::sheet::notes;
use crate::diagnostic::Source;
use crate::grade::Spec;

/// Chooses for one part of the assignment.
#[derive(Clone, Copy)]
pub struct Chooser<'c> {
    pub spec: &'c Spec,
    pub wanted: &'c FilePattern,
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

fn other_names(searches: &[Search]) -> Vec<String> {
    let others = searches.iter().flat_map(|search| &search.others);
    others.map(|other| other.name.clone()).collect()
}

impl<'c> Chooser<'c> {
    /// Those that can be graded, of all attempts and from within zips.
    pub fn files_of(self, student: &Student) -> Vec<String> {
        // No file has the empty name, so each is listed as another.
        let search = |attempt: &Vec<_>| Search::of(attempt, self.spec, self.wanted, Some("")).ok();
        let searches: Vec<Search> = student.attempts.iter().filter_map(search).collect();

        let mut paths_by_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for other in searches.into_iter().flat_map(|search| search.others) {
            if let Contents::Unread(file) = other.contents {
                paths_by_name
                    .entry(other.name)
                    .or_default()
                    .push(file.path().into());
            }
        }

        // Only their whole paths tell namesakes apart.
        let mut names = Vec::new();
        for (name, paths) in paths_by_name {
            if paths.iter().all(|path| *path == paths[0]) {
                names.push(name);
            } else {
                names.extend(paths);
            }
        }
        names.sort();
        names.dedup();
        names
    }

    /// `named` is the file that the teacher named under `use`.
    pub fn choose(
        self,
        student: &Student,
        named: Option<&'c str>,
    ) -> Certainty<Choice, ProgramDoubt> {
        let choice = self
            .search(student, named)
            .and_then(|searches| match named {
                Some(named) => Self::take_named(named, searches),
                None => self.choose_among(student, searches),
            });
        choice.into()
    }

    /// The attempts from the latest back to the first that holds a program.
    fn search(
        self,
        student: &Student,
        named: Option<&'c str>,
    ) -> Result<Vec<Search<'c>>, ProgramDoubt> {
        let mut searches = Vec::new();
        for attempt in &student.attempts {
            let problem = attempt.iter().find_map(|it| it.owner.label.problem.clone());
            if let Some(problem) = problem.filter(|_| named.is_none()) {
                return Err(ProgramDoubt::Owner(problem));
            }

            searches.push(Search::of(attempt, self.spec, self.wanted, named)?);
            if searches.last().is_some_and(has_program) {
                break;
            }
        }
        Ok(searches)
    }

    fn take_named(named: &str, mut searches: Vec<Search>) -> Result<Choice, ProgramDoubt> {
        let Some(search) = searches.pop_if(|it| has_program(it)) else {
            let (named, files) = (named.into(), other_names(&searches));
            return Err(ProgramDoubt::UseOfNoFile { named, files });
        };
        let first = &search.candidates[0];
        if search
            .candidates
            .iter()
            .any(|it| it.source.text() != first.source.text())
        {
            let places = search
                .candidates
                .iter()
                .map(|it| format!("{} in {}", it.source.name, it.label.written));
            return Err(ProgramDoubt::Several(places.collect()));
        }

        let later = other_names(&searches);
        let mut remarks = Vec::new();
        if !later.is_empty() {
            remarks.push(format!(
                "{}the later {}, as `use` says",
                notes::PASSED_OVER,
                listed(&later)
            ));
        }
        Ok(Choice {
            source: first.source.clone(),
            label: first.label.clone(),
            remarks,
            others: Vec::new(),
        })
    }

    /// The latest attempt that holds a program counts.
    fn choose_among(
        self,
        student: &Student,
        mut searches: Vec<Search>,
    ) -> Result<Choice, ProgramDoubt> {
        let with_last_resort = || searches.iter().position(|it| !it.candidates.is_empty());
        let Some(skipped) = searches
            .iter()
            .position(has_program)
            .or_else(with_last_resort)
        else {
            return Err(absence::why(self, student, &searches));
        };

        let mut choice = rivals::choose_within(self.wanted, searches.remove(skipped))?;
        let attempts = student.attempts.len();
        if skipped > 0 {
            self.weigh_later_attempts(&mut choice, &searches[..skipped])?;
            let time = choice
                .label
                .time
                .as_ref()
                .map(|it| format!(" ({it})"))
                .unwrap_or_default();
            let (start, number) = (notes::EARLIER_ATTEMPT, attempts - skipped);
            let remark =
                format!("{start}{number} of {attempts}{time} is the latest that holds a program");
            choice.remarks.insert(0, remark);
        } else if attempts > 1 && !student.has_resubmitted {
            choice
                .remarks
                .insert(0, format!("{}{attempts} attempts", notes::LATEST));
        }
        Ok(choice)
    }

    fn weigh_later_attempts(
        self,
        choice: &mut Choice,
        later: &[Search],
    ) -> Result<(), ProgramDoubt> {
        let mut files = Vec::new();
        for search in later {
            files.extend(search.others.iter().cloned());
            files.extend(search.candidates.iter().map(Candidate::passed_over));
        }
        files.retain(|it| !self.wanted.is_for_another_task(it, &choice.source));

        let later = names_of_at_least(Likelihood::Likely, &files);
        if !later.is_empty() {
            let program = choice.source.name.clone();
            return Err(ProgramDoubt::LaterWork { program, later });
        }
        choice.others.extend(files);
        Ok(())
    }
}

fn has_program(search: &Search) -> bool {
    search.candidates.iter().any(|it| !it.is_last_resort)
}
