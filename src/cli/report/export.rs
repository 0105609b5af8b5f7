//! Results for other programs: JUnit XML, and Gradescope's `results.json`.

use std::io;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;

use super::rounded;
use crate::grade::{Graded, Item, Spec};

/// The reason and its explanation. Some readers show nothing else of a failure.
fn account(item: Item) -> String {
    if item.passed() {
        String::new()
    } else {
        format!("{}\n{}", item.reason(), item.explanation())
    }
}

/// Every time is 0: some readers need one, and the file should be the same for the same results.
pub fn junit(spec: &Spec, class: &[Graded]) -> io::Result<Vec<u8>> {
    let mut report = Report::new("pep9 test");
    report.set_time(Duration::ZERO);
    for graded in class {
        let mut suite = TestSuite::new(graded.name.as_str());
        for item in graded.items(spec) {
            let mut status = TestCaseStatus::success();
            if !item.passed() {
                status = if item.worth.bonus {
                    TestCaseStatus::skipped()
                } else {
                    TestCaseStatus::non_success(NonSuccessKind::Failure)
                };
                status
                    .set_message(item.reason())
                    .set_description(account(item));
            }
            let mut test = TestCase::new(item.worth.name.as_str(), status);
            // Jenkins takes what follows the last dot for the class.
            test.set_classname(graded.name.replace('.', "_"))
                .set_time(Duration::ZERO);
            suite.add_test_case(test);
        }
        Some(graded.assembler_text())
            .filter(|text| !text.is_empty())
            .map(|text| suite.set_system_err(text));
        suite.set_time(Duration::ZERO);
        report.add_test_suite(suite);
    }
    let mut xml = Vec::new();
    report.serialize(&mut xml).map_err(io::Error::other)?;
    Ok(xml)
}

/// The part that every student sees tells nothing of the hidden cases. Without a specification there is only that part.
pub fn gradescope(spec: Option<&Spec>, graded: &Graded) -> Vec<u8> {
    let tests = spec
        .into_iter()
        .flat_map(|spec| graded.items(spec))
        .map(|item| {
            json!({
                "name": item.worth.name,
                "name_format": "text",
                "score": rounded(item.points()),
                "max_score": if item.worth.bonus { 0.0 } else { item.worth.points },
                "status": if item.passed() { "passed" } else { "failed" },
                "output": account(item),
                "output_format": "text",
                "visibility": item.worth.visibility,
            })
        });
    let reason = graded
        .rejection
        .as_ref()
        .map(|rejection| format!("{}\n", rejection.reason))
        .unwrap_or_default();
    let results = json!({
        "score": spec.map_or(0.0, |spec| rounded(graded.score(spec))),
        "output": reason + &graded.assembler_text(),
        "output_format": "text",
        "tests": tests.collect::<Vec<_>>(),
    });
    format!("{results:#}\n").into_bytes()
}
