//! Whose score differs from an earlier run's, and why.

use super::Shown;
use crate::class::results::{Row, TOLERANCE};
use crate::class::{Assignment, Results};
use crate::grade::rounded;
use crate::text::visible_line;

/// A line for each student whose points differ from those in the sheet that
/// the marks came from.
pub fn changes(results: &Results) -> Vec<String> {
    let rows = results.rows.iter();
    rows.filter_map(|row| change(results.assignment, &row.marks.shown, row))
        .collect()
}

fn differs(old: f64, new: Option<f64>) -> bool {
    new.is_none_or(|new| (new - old).abs() > TOLERANCE)
}

fn or_nothing(points: Option<f64>) -> String {
    points.map_or("nothing".into(), |it| rounded(it).to_string())
}

pub(super) fn change(assignment: &Assignment, shown: &Shown, row: &Row) -> Option<String> {
    let mut of_items = Vec::new();
    for (index, (worth, old)) in assignment.items().zip(&shown.items).enumerate() {
        let new = row.work().map(|work| work.items[index].points);
        if let Some(old) = old.filter(|&old| differs(old, new)) {
            of_items.push(format!("{} from {old} to {}", worth.name, or_nothing(new)));
        }
    }

    // A score that only awaited its marks is no news.
    let has_new_score = match shown.score {
        Some(old) => differs(old, row.score()),
        None => shown.was_not_graded && row.score().is_some(),
    };
    if !has_new_score && of_items.is_empty() {
        return None;
    }

    let mut line = row.student.title();
    if has_new_score {
        line += &format!(
            ": from {} to {}",
            or_nothing(shown.score),
            or_nothing(row.score())
        );
    }
    let mut reasons = [reasons(assignment, shown, row), of_items].concat();
    if reasons.is_empty() {
        reasons.push("the marks or the specification differ".into());
    }
    Some(visible_line(&format!("{line}: {}", reasons.join(", "))))
}

fn reasons(assignment: &Assignment, shown: &Shown, row: &Row) -> Vec<String> {
    let mut reasons = Vec::new();
    if let Some(points) = row.marks.override_score {
        reasons.push(format!("`override` is {points}"));
    } else if let Some(points) = row.marks.adjust {
        reasons.push(format!("`adjust` is {points}"));
    }

    match row.work() {
        None => reasons.push("no program was graded".into()),
        Some(work) if shown.was_not_graded => reasons.push(format!("{} was graded", work.file)),
        Some(work) if !shown.digest.is_empty() && shown.digest != work.digest => {
            reasons.push("the program has changed".into());
        }
        Some(_) => {}
    }

    if let Some(old) = shown
        .max_score
        .filter(|&old| differs(old, Some(assignment.maximum())))
    {
        reasons.push(format!("the maximum was {old}"));
    }
    reasons
}
