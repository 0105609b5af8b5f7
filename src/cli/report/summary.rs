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
        let marks = [
            (item.worth.visibility != Visibility::Visible, " (hidden)"),
            (item.worth.bonus, " (bonus)"),
        ];
        let name = item.worth.name.clone()
            + &marks
                .map(|(is_so, mark)| if is_so { mark } else { "" })
                .concat();
        if item.passed() {
            report += &format!("{GOOD}pass{GOOD:#}  {name}\n");
        } else {
            report += &format!("{BAD}FAIL{BAD:#}  {name}: {}\n", item.reason());
            report.extend(
                item.explanation()
                    .lines()
                    .map(|line| format!("      {line}\n")),
            );
        }
    }
    let passed = graded.items(spec).filter(|item| item.passed()).count();
    let total = count(
        spec.worths().count(),
        if spec.checks.is_empty() {
            "case"
        } else {
            "item"
        },
    );
    report
        + &format!(
            "{}: {passed} of {total} passed, score {}\n",
            graded.name,
            score(spec, graded)
        )
}

/// A row for each submission: its score, a mark for each case, and its first failure.
pub fn class_table(spec: &Spec, class: &[Graded]) -> String {
    let widest = |widths: &mut dyn Iterator<Item = usize>, heading: &str| {
        widths
            .max()
            .unwrap_or(0)
            .clamp(heading.len(), u16::MAX.into())
    };
    let names = widest(
        &mut class.iter().map(|graded| graded.name.chars().count()),
        "submission",
    );
    let scores = widest(
        &mut class.iter().map(|graded| score(spec, graded).len()),
        "score",
    );
    let marks = spec.worths().count().clamp("cases".len(), u16::MAX.into());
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
        let line = format!(
            "{:names$}  {style}{:>scores$}{style:#}  {row:marks$}  {}",
            graded.name,
            score(spec, graded),
            graded.first_failure(spec)
        );
        table += line.trim_end();
        table.push('\n');
    }
    let passed = class.iter().filter(|graded| graded.passed(spec)).count();
    table
        + &format!(
            "{passed} of {} passed every case\n",
            count(class.len(), "submission")
        )
}

pub fn coverage(
    name: &str,
    Coverage {
        instructions,
        ran,
        branches,
        both_ways,
        gaps,
    }: &Coverage,
) -> String {
    let gaps = gaps.iter().map(|(gap, line, statement)| {
        let gap = match gap {
            Gap::NeverRan => "never ran",
            Gap::AlwaysTaken => "always taken",
            Gap::NeverTaken => "never taken",
        };
        format!("  {name}:{line}: {gap}: {statement}\n")
    });
    let heading = format!(
        "coverage of {name}: {ran} of {instructions} lines ran, {both_ways} of {branches} branches went both ways\n"
    );
    visible(&[heading].into_iter().chain(gaps).collect::<String>())
}
