//! Results for a person to read. The text has colour, which the caller strips where it is not wanted.

use anstyle::{AnsiColor, Style};

use super::{Graded, Spec};
use crate::text::count;

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();

/// Points without the noise that adding fractions leaves.
pub(super) fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

fn score(spec: &Spec, graded: &Graded) -> String {
    format!("{}/{}", rounded(graded.score(spec)), rounded(spec.max_score()))
}

/// A line for each case, and each failure explained.
pub fn single_report(spec: &Spec, graded: &Graded) -> String {
    let mut report = graded.rejection.as_ref().map(|rejection| rejection.explanation.clone()).unwrap_or_default();
    for (case, failure, _) in graded.results(spec) {
        let name = format!("{}{}", case.name, if case.hidden { " (hidden)" } else { "" });
        match failure {
            None => report += &format!("{GOOD}pass{GOOD:#}  {name}\n"),
            Some(failure) => {
                report += &format!("{BAD}FAIL{BAD:#}  {name}: {}\n", failure.reason);
                report.extend(failure.explanation.lines().map(|line| format!("      {line}\n")));
            }
        }
    }
    let passed = graded.failures.iter().filter(|failure| failure.is_none()).count();
    report
        + &format!(
            "{}: {passed} of {} passed, score {}\n",
            graded.name,
            count(spec.cases.len(), "case"),
            score(spec, graded)
        )
}

/// A row for each submission: its score, a mark for each case, and its first failure.
pub fn class_table(spec: &Spec, class: &[Graded]) -> String {
    let widest = |widths: &mut dyn Iterator<Item = usize>, heading: &str| widths.max().unwrap_or(0).max(heading.len());
    let names = widest(&mut class.iter().map(|graded| graded.name.chars().count()), "submission");
    let scores = widest(&mut class.iter().map(|graded| score(spec, graded).len()), "score");
    let marks = spec.cases.len().clamp("cases".len(), u16::MAX.into());
    let mut table = format!("{:names$}  {:>scores$}  {:marks$}  first failure\n", "submission", "score", "cases");
    for graded in class {
        let row: String = graded.failures.iter().map(|failure| if failure.is_none() { '.' } else { 'F' }).collect();
        let first =
            graded.results(spec).find_map(|(case, failure, _)| Some(format!("{}: {}", case.name, failure?.reason)));
        let first = graded.rejection.as_ref().map(|rejection| rejection.reason.clone()).or(first).unwrap_or_default();
        let style = if graded.passed() { GOOD } else { BAD };
        let line =
            format!("{:names$}  {style}{:>scores$}{style:#}  {row:marks$}  {first}", graded.name, score(spec, graded));
        table += line.trim_end();
        table.push('\n');
    }
    let passed = class.iter().filter(|graded| graded.passed()).count();
    table + &format!("{passed} of {} passed every case\n", count(class.len(), "submission"))
}
