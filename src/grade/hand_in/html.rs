//! The report as a page to print. It is one file, with no script, in black on white.

use html_escape::encode_text;

use super::listing::for_paper;
use super::text::{NO_OUTPUT, SYSTEM_TITLE, unreached_text};
use super::{HandIn, TestRecord};

const STYLE: &str = include_str!("report.css");

/// A test that is shorter than this is kept on one page. A longer one would leave too large a gap.
const LINES_KEPT_TOGETHER: usize = 25;

impl HandIn {
    /// `author` may be empty.
    pub fn html(&self, author: &str) -> String {
        let footer = footer_style(&format!("{}\u{2003}{}", author.trim(), self.program));
        let program = encode_text(&self.program);
        let author = encode_text(author.trim());
        let summary = self.summary();
        let listing = preformatted("listing", &for_paper(&self.listing));
        let tests: String = self.tests.iter().map(test_section).collect();

        let unreached = match &self.unreached {
            Some(lines) => {
                let lines = preformatted("unreached", &unreached_text(lines));
                format!("<h2>Lines that no run reached</h2>\n{lines}")
            }
            None => String::new(),
        };
        let system = match &self.system_listing {
            Some(listing) => {
                let listing = preformatted("listing", &for_paper(listing));
                format!("<h2>{SYSTEM_TITLE}</h2>\n{listing}")
            }
            None => String::new(),
        };

        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <title>{program}</title>\n<style>\n{STYLE}{footer}</style>\n\
             <header><h1>{program}</h1><p>{author}</p></header>\n<p>{summary}.</p>\n\
             <h2>Listing</h2>\n{listing}<h2>Tests</h2>\n{tests}{unreached}{system}</html>\n"
        )
    }
}

/// Names each sheet, in case the printed ones come apart.
fn footer_style(words: &str) -> String {
    // An escape can end neither the string nor the style sheet.
    let escape = |c: char| format!("\\{:06X}", u32::from(c));
    let escaped: String = words.trim().chars().map(escape).collect();
    format!("@page {{ @bottom-left {{ content: \"{escaped}\"; }} }}\n")
}

fn test_section(test: &TestRecord) -> String {
    let terminal = match test.terminal.as_deref() {
        None => String::new(),
        Some("") => format!("<p>{NO_OUTPUT}</p>\n"),
        Some(terminal) => preformatted("terminal", terminal),
    };
    let details = if test.details.is_empty() {
        String::new()
    } else {
        preformatted("plain", &test.details)
    };

    let is_short = terminal.lines().count() + details.lines().count() < LINES_KEPT_TOGETHER;
    let length = if is_short { "short" } else { "long" };
    let name = encode_text(&test.name);
    let verdict = test.verdict();
    let verdict = encode_text(&verdict);
    format!(
        "<section class=\"{length}\">\n<h3>{name} <span>{verdict}</span></h3>\n\
         {terminal}{details}</section>\n"
    )
}

/// HTML drops a line end that directly follows `<pre>`, so one is given for it to drop.
fn preformatted(class: &str, text: &str) -> String {
    format!("<pre class=\"{class}\">\n{}</pre>\n", encode_text(text))
}
