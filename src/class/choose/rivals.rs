//! Which of the files of one attempt is the program.

use std::cmp::Reverse;

use super::{Choice, names_of_at_least};
use crate::class::file_pattern::{FilePattern, stem};
use crate::class::program_doubt::{ProgramDoubt, listed};
use crate::class::search::{Candidate, Likelihood, Search};
use crate::class::sheet::notes;
use crate::text::Language;

/// `search` has a candidate.
pub fn choose_within(wanted: &FilePattern, search: Search) -> Result<Choice, ProgramDoubt> {
    let mut programs = search.candidates;
    let mut others = search.others;
    let lesser = set_aside(&mut programs, |it| it.is_last_resort);
    let objects = set_aside(&mut programs, |it| it.language == Language::Object);
    programs.sort_by_key(|it| Reverse(it.label.attachment));
    let newest = &programs[0];

    // What cannot be read may be the real work, and what can the teacher's starter.
    let unread = others
        .iter()
        .filter(|it| wanted.pattern.is_none() && it.has_work_ending());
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
    others.retain(|it| !wanted.is_for_another_task(it, &newest.source));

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
