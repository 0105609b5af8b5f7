//! Results for other programs: a sheet, JUnit XML, and Gradescope's
//! `results.json`.

use std::io;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use crate::class::csv_text::{self, SheetCell};
use crate::grade::{Graded, Item, Spec, Visibility, rounded};

/// The reason and its explanation. Some readers show nothing else of a failure.
fn account(item: Item) -> String {
    if item.passed() {
        String::new()
    } else {
        format!("{}\n{}", item.reason(), item.explanation())
    }
}

pub fn csv(spec: &Spec, class: &[Graded]) -> Vec<u8> {
    let mut titles = vec!["submission", "score", "max_score"];
    titles.extend(spec.worths().map(|worth| worth.name.as_str()));

    let mut rows = vec![titles.into_iter().map(SheetCell::text).collect()];
    for graded in class {
        let mut points = vec![graded.score(spec), spec.max_score()];
        points.extend(graded.items(spec).map(|item| item.points()));

        let mut row = vec![SheetCell::text(&graded.name)];
        row.extend(points.into_iter().map(|it| SheetCell::Points(Some(it))));
        rows.push(row);
    }
    csv_text::write(&rows)
}

/// Every time is 0: some readers need one, and the file should be the same for
/// the same results.
pub fn junit(spec: &Spec, class: &[Graded]) -> io::Result<Vec<u8>> {
    let mut report = Report::new("pep9 test");
    report.set_time(Duration::ZERO);
    for graded in class {
        let mut suite = TestSuite::new(graded.name.as_str());
        for item in graded.items(spec) {
            let mut test = TestCase::new(item.worth.name.as_str(), junit_status(item));
            // Jenkins takes what follows the last dot for the class.
            test.set_classname(graded.name.replace('.', "_"));
            test.set_time(Duration::ZERO);
            suite.add_test_case(test);
        }

        let assembler_text = graded.assembler_text();
        if !assembler_text.is_empty() {
            suite.set_system_err(assembler_text);
        }
        suite.set_time(Duration::ZERO);
        report.add_test_suite(suite);
    }

    let mut xml = Vec::new();
    report.serialize(&mut xml).map_err(io::Error::other)?;
    Ok(xml)
}

fn junit_status(item: Item) -> TestCaseStatus {
    if item.passed() {
        return TestCaseStatus::success();
    }

    let mut status = if item.worth.bonus {
        TestCaseStatus::skipped()
    } else {
        TestCaseStatus::non_success(NonSuccessKind::Failure)
    };
    status.set_message(item.reason());
    status.set_description(account(item));
    status
}

/// Gradescope would otherwise take a student's output for HTML.
const PLAIN_TEXT: &str = "text";

#[derive(Serialize)]
struct GradescopeResults<'s> {
    output: String,
    output_format: &'static str,
    score: f64,
    tests: Vec<GradescopeTest<'s>>,
}

#[derive(Serialize)]
struct GradescopeTest<'s> {
    max_score: f64,
    name: &'s str,
    name_format: &'static str,
    output: String,
    output_format: &'static str,
    score: f64,
    status: &'static str,
    visibility: Visibility,
}

/// The part that every student sees tells nothing of the hidden cases. Without
/// a specification there is only that part.
pub fn gradescope(spec: Option<&Spec>, graded: &Graded) -> Vec<u8> {
    gradescope_of_parts(&[(spec, graded)])
}

/// The same for an assignment of several programs.
pub fn gradescope_of_parts(parts: &[(Option<&Spec>, &Graded)]) -> Vec<u8> {
    let mut items = Vec::new();
    let mut output = String::new();
    for &(spec, graded) in parts {
        items.extend(spec.into_iter().flat_map(|spec| graded.items(spec)));
        if let Some(rejection) = &graded.rejection {
            output += &format!("{}\n", rejection.reason);
        }
        output += &graded.assembler_text();
    }

    let tests = items.iter().map(|&item| GradescopeTest {
        max_score: if item.worth.bonus {
            0.0
        } else {
            item.worth.points
        },
        name: &item.worth.name,
        name_format: PLAIN_TEXT,
        output: account(item),
        output_format: PLAIN_TEXT,
        score: rounded(item.points()),
        status: if item.passed() { "passed" } else { "failed" },
        visibility: item.worth.visibility,
    });

    let results = GradescopeResults {
        output,
        output_format: PLAIN_TEXT,
        score: rounded(items.iter().map(Item::points).sum()),
        tests: tests.collect(),
    };
    let json = serde_json::to_string_pretty(&results).expect("it holds only text and numbers");
    format!("{json}\n").into_bytes()
}
