//! The programs in `fixtures/lints`, whose README says how to write one.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::checker::{Checker, Finding, lines};
use crate::sandbox::{project, text};

const FOLDER: &str = "fixtures/lints";

pub struct Case {
    /// `warning KIND`, `hint KIND` or `quiet`.
    expected: String,
    title: String,
    pub wrong: String,
    pub right: String,
}

/// The files under a folder of the project that have this extension, in order.
pub fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut folders = vec![project(folder)];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == extension) {
                files.push(path);
            }
        }
    }
    files.sort();
    files
}

pub fn all_cases() -> Vec<Case> {
    let files = files_under(FOLDER, "txt");
    files.iter().flat_map(|path| cases_in(path)).collect()
}

fn cases_in(path: &Path) -> Vec<Case> {
    text(path).split("== ").skip(1).map(case).collect()
}

fn case(section: &str) -> Case {
    let (heading, body) = section.split_once('\n').unwrap();
    let (expected, title) = heading.split_once(": ").unwrap();

    let program_without = |mark: char| {
        let mut program = String::new();
        for line in body.trim_end().lines().filter(|it| !it.starts_with(mark)) {
            writeln!(program, "{}", &line[2..]).unwrap();
        }
        program + "         .END\n"
    };
    Case {
        expected: expected.into(),
        title: title.into(),
        wrong: program_without('+'),
        right: program_without('-'),
    }
}

/// All that is said of the wrong program, and what each fix does to it.
fn report(checker: &mut Checker, case: &Case, findings: &[Finding]) -> String {
    let source = lines(&case.wrong);
    let statement = |line: usize| {
        let words: Vec<&str> = source[line].split_whitespace().collect();
        format!("{}: {}", line + 1, words.join(" "))
    };

    let mut report = format!("== {}\n", case.title);
    for finding in findings {
        let message = finding.message.replace('\n', "\n  help: ");
        writeln!(report, "{}[{}]: {message}", finding.severity, finding.code).unwrap();
        writeln!(report, "  at {}", statement(finding.line)).unwrap();
        for related in &finding.related {
            writeln!(
                report,
                "  and {} <- {}",
                statement(related.line),
                related.message
            )
            .unwrap();
        }
    }

    for fix in checker.fixes(&case.wrong) {
        writeln!(report, "  fix: {}", fix.title).unwrap();
        report += &changed_lines(&source, &lines(&fix.text));
    }
    report + "\n"
}

fn changed_lines(old: &[&str], new: &[&str]) -> String {
    let steps = capture_diff_slices(Algorithm::Myers, old, new);
    let changes = steps.iter().flat_map(|step| step.iter_changes(old, new));
    changes
        .filter(|change| change.tag() != ChangeTag::Equal)
        .map(|change| format!("  {} {}", change.tag(), change.value()))
        .collect()
}

#[test]
fn each_wrong_program_draws_its_one_finding_and_each_right_one_none() {
    let mut checker = Checker::start();
    let mut failures = String::new();

    for path in files_under(FOLDER, "txt") {
        let mut reports = String::new();
        for case in cases_in(&path) {
            let of_right = checker.findings(&case.right);
            if !of_right.is_empty() {
                writeln!(
                    failures,
                    "{}: the right program has {of_right:?}",
                    case.title
                )
                .unwrap();
            }
            if case.expected == "quiet" {
                continue;
            }

            let found = checker.findings(&case.wrong);
            let kinds: Vec<String> = found
                .iter()
                .map(|it| format!("{} {}", it.severity, it.code))
                .collect();
            if kinds != [case.expected.as_str()] {
                writeln!(failures, "{}: the wrong program has {found:?}", case.title).unwrap();
            }
            reports += &report(&mut checker, &case, &found);
        }

        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(project(FOLDER));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, reports));
    }
    assert!(failures.is_empty(), "{failures}");
}

/// The runs of words in the string literals of some Rust, leaving out its comments.
fn phrases(rust: &str) -> Vec<String> {
    const FEWEST_WORDS: usize = 2;

    let code: Vec<&str> = rust
        .lines()
        .map(str::trim)
        .filter(|it| !it.starts_with("//"))
        .collect();
    let code = code
        .join("\n")
        .replace("\\\n", "")
        .replace("'\"'", "")
        .replace("\\\"", "");
    let placeholder = regex_lite::Regex::new(r"\{[^}]*\}").unwrap();

    let literals = code.split('"').skip(1).step_by(2);
    literals
        .flat_map(|literal| placeholder.split(literal))
        .filter(|phrase| phrase.split_whitespace().count() >= FEWEST_WORDS)
        .map(String::from)
        .collect()
}

#[test]
fn every_phrase_of_every_lint_is_drawn_by_some_case() {
    let snapshots: String = files_under(FOLDER, "snap").iter().map(text).collect();
    let mut sources = files_under("src/lint/rules", "rs");
    sources.push(project("src/lint/advice.rs"));

    let all: Vec<String> = sources.iter().flat_map(|it| phrases(&text(it))).collect();
    let untested: Vec<&String> = all.iter().filter(|it| !snapshots.contains(*it)).collect();
    assert!(all.len() > 300, "only {} phrases were found", all.len());
    assert!(
        untested.is_empty(),
        "no case in {FOLDER} draws {untested:#?}"
    );
}
