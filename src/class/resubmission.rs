//! Joins a later download to a class.

use std::sync::Arc;

use regex_lite::Regex;

use super::gradebook::names::letters;
use super::sheet::notes;
use super::{ClassError, Store, Student, roster};
use crate::text::visible_line;

/// A student's work in `later` becomes their latest attempt. So what they did
/// not send again, such as another part, still counts.
pub fn add(
    students: &mut Vec<Student>,
    later: &Arc<Store>,
    custom: Option<&Regex>,
) -> Result<(), ClassError> {
    let known = students.len();
    for mut arrival in roster::students_beside(later, custom, students)? {
        let mut same = (0..known).filter(|&it| is_same(&students[it], &arrival));
        match (same.next(), same.next()) {
            (Some(place), None) => resubmit(&mut students[place], arrival, &later.name),
            _ => {
                if students.iter().any(|it| it.id == arrival.id) {
                    arrival
                        .remarks
                        .push(format!("{}{} too", notes::SHARED_ID, arrival.id));
                    arrival.id = format!("{} {}", arrival.id, arrival.name);
                }
                students.push(arrival);
            }
        }
    }
    students.sort_by(|one, other| one.id.cmp(&other.id));
    Ok(())
}

fn is_same(known: &Student, arrival: &Student) -> bool {
    if known.id != arrival.id && known.label.shown_id() != arrival.label.shown_id() {
        return false;
    }
    known.name.is_empty()
        || arrival.name.is_empty()
        || letters(&known.name) == letters(&arrival.name)
}

fn resubmit(student: &mut Student, arrival: Student, download: &str) {
    // The page knows a download by its name alone, and must write the same note.
    let download = download
        .trim_end_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next();
    let remark = format!("{}{}", notes::RESUBMITTED, download.unwrap_or_default());
    student.remarks.push(visible_line(&remark));
    student.has_resubmitted = true;
    student.attempts.splice(..0, arrival.attempts);

    // A file that the teacher named by hand says less than the system's did.
    if !arrival.name.is_empty() {
        student.name = arrival.name;
        student.label = arrival.label;
        student.system = arrival.system;
    }
}
