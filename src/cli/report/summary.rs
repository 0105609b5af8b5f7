//! Results for a person to read. The text has colour, which the caller strips where it is not wanted.

use anstyle::{AnsiColor, Style};

use crate::grade::{Coverage, Gap, Graded, Spec, Visibility, rounded};
use crate::text::{count, visible};

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();

fn score(spec: &Spec, graded: &Graded) -> String {
    format!(
        "{}/{}",
        rounded(graded.score(spec)),
        rounded(spec.max_score())
    )
}

/// A line for each case and check, and each failure explained.
pub fn single_report(spec: &Spec, graded: &Graded) -> String {
    let mut report = graded.assembler_text();
    for item in graded.items(spec) {
        let mut name = item.worth.name.clone();
        if item.worth.visibility != Visibility::Visible {
            name += " (hidden)";
        }
        if item.worth.bonus {
            name += " (bonus)";
        }

        if item.passed() {
            report += &format!("{GOOD}pass{GOOD:#}  {name}\n");
            continue;
        }
        report += &format!("{BAD}FAIL{BAD:#}  {name}: {}\n", item.reason());
        for line in item.explanation().lines() {
            report += &format!("      {line}\n");
        }
    }

    let passed = graded.items(spec).filter(|item| item.passed()).count();
    let has_checks = !spec.checks.is_empty();
    let noun = if has_checks { "item" } else { "case" };
    let total = count(spec.worths().count(), noun);
    let (name, score) = (&graded.name, score(spec, graded));
    report + &format!("{name}: {passed} of {total} passed, score {score}\n")
}

/// `format!` takes no width past `u16::MAX`.
fn column_width(heading: &str, widths: impl IntoIterator<Item = usize>) -> usize {
    let widest = widths.into_iter().max().unwrap_or(0);
    widest.clamp(heading.len(), u16::MAX.into())
}

/// A row for each submission: its score, a mark for each case, and its first failure.
pub fn class_table(spec: &Spec, class: &[Graded]) -> String {
    let name_widths = class.iter().map(|graded| graded.name.chars().count());
    let score_widths = class.iter().map(|graded| score(spec, graded).len());
    let names = column_width("submission", name_widths);
    let scores = column_width("score", score_widths);
    let marks = column_width("cases", [spec.worths().count()]);

    let mut table = format!(
        "{:names$}  {:>scores$}  {:marks$}  first failure\n",
        "submission", "score", "cases"
    );
    for graded in class {
        let row: String = graded
            .items(spec)
            .map(|item| if item.passed() { '.' } else { 'F' })
            .collect();
        let style = if graded.passed(spec) { GOOD } else { BAD };
        let (name, score) = (&graded.name, score(spec, graded));
        let failure = graded.first_failure(spec);

        let line =
            format!("{name:names$}  {style}{score:>scores$}{style:#}  {row:marks$}  {failure}");
        table += line.trim_end();
        table.push('\n');
    }

    let passed = class.iter().filter(|graded| graded.passed(spec)).count();
    let total = count(class.len(), "submission");
    table + &format!("{passed} of {total} passed every case\n")
}

pub fn coverage(name: &str, coverage: &Coverage) -> String {
    let mut text = format!(
        "coverage of {name}: {} of {} lines ran, {} of {} branches went both ways\n",
        coverage.ran, coverage.instructions, coverage.both_ways, coverage.branches
    );

    for (gap, line, statement) in &coverage.gaps {
        let gap = match gap {
            Gap::NeverRan => "never ran",
            Gap::AlwaysTaken => "always taken",
            Gap::NeverTaken => "never taken",
        };
        text += &format!("  {name}:{line}: {gap}: {statement}\n");
    }
    visible(&text)
}
