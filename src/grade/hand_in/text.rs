//! The report as plain text.

use super::listing::for_paper;
use super::{HandIn, TestRecord, UnreachedLine};
use crate::text::visible_line;

pub(super) const EVERY_LINE_RAN: &str = "Every instruction ran in some test.";
pub(super) const SYSTEM_TITLE: &str = "Listing of the operating system";
pub(super) const NO_OUTPUT: &str = "(It printed nothing.)";

impl HandIn {
    /// `author` may be empty.
    pub fn text(&self, author: &str) -> String {
        let mut paragraphs = vec![heading(&self.program, '=')];
        if !author.trim().is_empty() {
            paragraphs.push(visible_line(author.trim()));
        }
        paragraphs.push(format!("{}.", self.summary()));

        paragraphs.push(heading("Listing", '='));
        paragraphs.push(for_paper(&self.listing));

        paragraphs.push(heading("Tests", '='));
        paragraphs.extend(self.tests.iter().flat_map(test_paragraphs));

        if let Some(unreached) = &self.unreached {
            paragraphs.push(heading("Lines that no run reached", '='));
            paragraphs.push(unreached_text(unreached));
        }
        if let Some(listing) = &self.system_listing {
            paragraphs.push(heading(SYSTEM_TITLE, '='));
            paragraphs.push(for_paper(listing));
        }
        paragraphs.join("\n\n") + "\n"
    }
}

fn heading(title: &str, rule: char) -> String {
    let underline = String::from(rule).repeat(title.chars().count());
    format!("{title}\n{underline}")
}

fn test_paragraphs(test: &TestRecord) -> Vec<String> {
    let title = format!("{}: {}", test.name, test.verdict());
    let mut paragraphs = vec![heading(&title, '-')];

    match test.terminal.as_deref() {
        None => {}
        Some("") => paragraphs.push(NO_OUTPUT.into()),
        // The bar keeps what a program prints from passing for a part of the report.
        Some(terminal) => {
            let lines = terminal.split('\n').map(|line| format!("| {line}"));
            paragraphs.push(lines.collect::<Vec<_>>().join("\n"));
        }
    }

    if !test.details.is_empty() {
        paragraphs.push(test.details.clone());
    }
    paragraphs
}

pub(super) fn unreached_text(unreached: &[UnreachedLine]) -> String {
    if unreached.is_empty() {
        return EVERY_LINE_RAN.into();
    }

    let rows = unreached
        .iter()
        .map(|it| format!("line {:<5} {:04X}  {}", it.line, it.address.0, it.statement));
    rows.collect::<Vec<_>>().join("\n")
}
