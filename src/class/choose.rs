//! Which of a student's files is the program. Where that is in doubt, none is.

use std::cmp::Reverse;
use std::sync::Arc;

use glob::{MatchOptions, Pattern};

use super::lms::Label;
use super::program_doubt::{ProgramDoubt, listed};
use super::roster::Student;
use super::search::{Candidate, Contents, Likelihood, OtherFile, Search, Wish, base_name};
use super::sheet::notes;
use super::{Certainty, ClassError};
use crate::diagnostic::Source;
use crate::grade::{Spec, SubmissionKind};
use crate::text::Language;

pub struct Chooser {
    /// The specification's `file`.
    pattern: Option<Pattern>,
    /// Those of all the parts, this one too.
    patterns: Vec<Pattern>,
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

/// Also if an editor added `.txt`, or put it in place of our ending.
fn fits(pattern: &Pattern, path: &str) -> bool {
    let options = MatchOptions {
        case_sensitive: false,
        ..MatchOptions::new()
    };

    let mut forms = Vec::new();
    for name in [path, base_name(path)].map(str::to_lowercase) {
        if let Some(stem) = name.strip_suffix(".txt") {
            forms.push(stem.to_owned());
            let languages = [Language::Source, Language::Object, Language::Microcode];
            forms.extend(languages.map(|it| format!("{stem}.{}", it.ending())));
        }
        forms.push(name);
    }
    forms.iter().any(|name| pattern.matches_with(name, options))
}

fn pattern_of(spec: &Spec) -> Result<Option<Pattern>, ClassError> {
    let Some(written) = &spec.file else {
        return Ok(None);
    };
    let pattern = Pattern::new(written).map_err(|error| ClassError::BadFilePattern {
        written: written.clone(),
        cause: error.msg,
    })?;
    Ok(Some(pattern))
}

fn other_names(searches: &[Search]) -> Vec<String> {
    let others = searches.iter().flat_map(|search| &search.others);
    others.map(|other| other.name.clone()).collect()
}

impl Chooser {
    pub fn for_each(parts: &[Spec]) -> Result<Vec<Self>, ClassError> {
        let each: Vec<_> = parts.iter().map(pattern_of).collect::<Result<_, _>>()?;
        let patterns: Vec<Pattern> = each.iter().flatten().cloned().collect();
        let chooser = |pattern| Self {
            pattern,
            patterns: patterns.clone(),
        };
        Ok(each.into_iter().map(chooser).collect())
    }

    pub fn asks_for(&self, path: &str) -> bool {
        self.pattern.as_ref().is_none_or(|it| fits(it, path))
    }

    /// For a file that goes by any of `names`.
    pub fn wish_for(&self, names: &[&str]) -> Wish {
        if names.iter().any(|name| self.asks_for(name)) {
            Wish::AskedFor
        } else if names
            .iter()
            .any(|name| self.patterns.iter().any(|it| fits(it, name)))
        {
            Wish::ForAnotherPart
        } else {
            Wish::Unasked
        }
    }

    /// Of all attempts, and from within zips.
    pub fn files_of(&self, spec: &Spec, student: &Student) -> Vec<String> {
        // No file has the empty name, so each is listed as another.
        let search = |attempt: &Vec<_>| Search::of(attempt, spec, self, Some("")).ok();
        let mut names = other_names(
            &student
                .attempts
                .iter()
                .filter_map(search)
                .collect::<Vec<_>>(),
        );
        names.sort();
        names.dedup();
        names
    }

    /// `named` is the file that the teacher named under `use`.
    pub fn choose(
        &self,
        spec: &Spec,
        student: &Student,
        named: Option<&str>,
    ) -> Certainty<Choice, ProgramDoubt> {
        let choice = self
            .search(spec, student, named)
            .and_then(|searches| match named {
                Some(named) => Self::take_named(named, searches),
                None => self.choose_among(spec, student, searches),
            });
        choice.into()
    }

    /// The attempts from the latest back to the first that holds a program.
    fn search<'s>(
        &'s self,
        spec: &'s Spec,
        student: &Student,
        named: Option<&'s str>,
    ) -> Result<Vec<Search<'s>>, ProgramDoubt> {
        let mut searches = Vec::new();
        for attempt in &student.attempts {
            let problem = attempt.iter().find_map(|it| it.owner.label.problem.clone());
            if let Some(problem) = problem.filter(|_| named.is_none()) {
                return Err(ProgramDoubt::Owner(problem));
            }

            searches.push(Search::of(attempt, spec, self, named)?);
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
        &self,
        spec: &Spec,
        student: &Student,
        mut searches: Vec<Search>,
    ) -> Result<Choice, ProgramDoubt> {
        let with_last_resort = || searches.iter().position(|it| !it.candidates.is_empty());
        let Some(skipped) = searches
            .iter()
            .position(has_program)
            .or_else(with_last_resort)
        else {
            let why = self.nothing_usable(spec, student, &searches);
            let mut others = searches.iter().flat_map(|search| &search.others);
            if spec.part.is_some() && !others.any(|it| self.may_be_misnamed(it)) {
                return Err(ProgramDoubt::NotHandedIn(why.into()));
            }
            return Err(why);
        };

        let mut choice = self.choose_within(searches.remove(skipped))?;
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

    /// A program that no part asks for, or a document with this part's name.
    fn may_be_misnamed(&self, file: &OtherFile) -> bool {
        let is_program = Language::named(&file.name) == Some(Language::Source);
        match file.holds_work() {
            Likelihood::Likely => true,
            Likelihood::Possible if self.asks_for(&format!("{}.txt", stem(&file.name))) => true,
            _ => is_program,
        }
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
            remarks.push(format!("{}{}", notes::PASSED_OVER, listed(&passed_over)));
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
            (None, Some(SubmissionKind::Microcode)) => "microcode".into(),
            (None, _) => "Pep/9 source".into(),
        };
        ProgramDoubt::NoProgram { wanted, files }
    }
}

fn has_program(search: &Search) -> bool {
    search.candidates.iter().any(|it| !it.is_last_resort)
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
