//! Results for other programs. Whatever a student wrote stays text in each of them.

use std::io;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;

use super::run::Failure;
use super::summary::rounded;
use super::{Graded, Spec};

/// A spreadsheet takes a cell that starts with one of these for a formula, unless `'` comes first.
fn as_text(cell: &str) -> String {
    let is_formula = cell.starts_with('\t') || cell.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

pub fn csv(spec: &Spec, class: &[Graded]) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let cases = spec.cases.iter().map(|case| case.name.as_str());
    writer.write_record(["submission", "score", "max_score"].into_iter().chain(cases).map(as_text))?;
    for graded in class {
        let points =
            [graded.score(spec), spec.max_score()].into_iter().chain(graded.results(spec).map(|(.., points)| points));
        writer.write_record(
            [as_text(&graded.name)].into_iter().chain(points.map(|points| rounded(points).to_string())),
        )?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

pub fn junit(spec: &Spec, class: &[Graded]) -> io::Result<Vec<u8>> {
    let mut report = Report::new("pep9 test");
    for graded in class {
        let mut suite = TestSuite::new(graded.name.as_str());
        for (case, failure, _) in graded.results(spec) {
            let mut status = TestCaseStatus::success();
            if let Some(Failure { reason, explanation }) = failure {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(reason.as_str()).set_description(explanation.as_str());
            }
            let mut test = TestCase::new(case.name.as_str(), status);
            test.set_classname(graded.name.as_str());
            suite.add_test_case(test);
        }
        if let Some(rejection) = &graded.rejection {
            suite.set_system_err(rejection.explanation.as_str());
        }
        report.add_test_suite(suite);
    }
    let mut xml = Vec::new();
    report.serialize(&mut xml).map_err(io::Error::other)?;
    Ok(xml)
}

/// Gradescope's `results.json`. The part that every student sees tells nothing of the hidden cases.
pub fn gradescope(spec: &Spec, graded: &Graded) -> io::Result<Vec<u8>> {
    let text =
        |failure: Option<&Failure>| failure.map(|it| format!("{}\n{}", it.reason, it.explanation)).unwrap_or_default();
    let tests = graded.results(spec).map(|(case, failure, points)| {
        json!({
            "name": case.name,
            "name_format": "text",
            "score": points,
            "max_score": case.points,
            "status": if failure.is_none() { "passed" } else { "failed" },
            "output": text(failure),
            "output_format": "text",
            "visibility": if case.hidden { "hidden" } else { "visible" },
        })
    });
    let results = json!({
        "score": rounded(graded.score(spec)),
        "output": text(graded.rejection.as_ref()),
        "output_format": "text",
        "tests": tests.collect::<Vec<_>>(),
    });
    Ok(format!("{results:#}\n").into_bytes())
}
