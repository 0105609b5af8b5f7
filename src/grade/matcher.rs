//! Whether a program's output is what a case wants.

use std::borrow::Cow;
use std::sync::Arc;

use regex_lite::{Regex, RegexBuilder};

use super::diff;
use super::spec_file::Matching;
use super::verdict::Outputs;

const LONGEST_KEPT_OUTPUT: usize = 1 << 14;

/// How a case compares output.
#[derive(Clone, Copy)]
pub struct Style {
    pub matching: Matching,
    pub ignores_case: bool,
}

#[derive(Clone)]
pub struct Matcher {
    matching: Matching,
    /// The trials of a case share it.
    expected: Arc<str>,
    regex: Option<Regex>,
    ignores_case: bool,
    /// The expected output came from a file with CRLF line ends, so CR before LF means nothing.
    pub ignores_cr: bool,
}

/// A whole number of any size.
#[derive(Clone, Copy, PartialEq)]
pub struct Number<'t> {
    is_negative: bool,
    /// Without zeros in front.
    digits: &'t str,
}

impl std::fmt::Display for Number<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sign = if self.is_negative { "-" } else { "" };
        write!(f, "{sign}{}", self.digits)
    }
}

/// A `-` is a sign unless it follows a digit or a `-`, as in `1-9` or a rule of dashes.
pub fn numbers(text: &str) -> impl Iterator<Item = Number<'_>> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter(|run| !run.is_empty()).map(move |run| {
        let before = &text[..nom::Offset::offset(text, run)];
        let has_sign = before
            .strip_suffix('-')
            .is_some_and(|rest| !rest.ends_with(|c: char| c.is_ascii_digit() || c == '-'));

        let digits = run.trim_start_matches('0');
        Number {
            is_negative: has_sign && !digits.is_empty(),
            digits: if digits.is_empty() { "0" } else { digits },
        }
    })
}

impl Matcher {
    pub fn new(style: Style, expected: &str) -> Result<Self, regex_lite::Error> {
        let mut regex = None;
        if style.matching == Matching::Regex {
            let mut builder = RegexBuilder::new(expected);
            regex = Some(builder.case_insensitive(style.ignores_case).build()?);
        }
        Ok(Self {
            matching: style.matching,
            expected: expected.into(),
            regex,
            ignores_case: style.ignores_case,
            ignores_cr: false,
        })
    }

    pub fn expected(&self) -> &str {
        &self.expected
    }

    pub fn expected_len(&self) -> usize {
        self.expected.len()
    }

    /// Whether a program that prints nothing would pass, though something is expected.
    pub fn is_vacuous(&self) -> bool {
        self.matching == Matching::Numbers
            && !self.expected.trim().is_empty()
            && numbers(&self.expected).next().is_none()
    }

    fn folded<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.ignores_case {
            text.to_lowercase().into()
        } else {
            text.into()
        }
    }

    fn is_alike(&self, wanted: &str, got: &str) -> bool {
        let (wanted, got) = (self.folded(wanted), self.folded(got));
        match self.matching {
            Matching::Exact => wanted == got,
            Matching::Words => wanted.split_whitespace().eq(got.split_whitespace()),
            Matching::Numbers => numbers(&wanted).eq(numbers(&got)),
            Matching::Contains => got.contains(&*wanted),
            Matching::Regex => self
                .regex
                .as_ref()
                .is_some_and(|regex| regex.is_match(&got)),
        }
    }

    pub fn accepts(&self, output: &str) -> bool {
        let without_cr = self.ignores_cr.then(|| output.replace("\r\n", "\n"));
        self.is_alike(&self.expected, without_cr.as_deref().unwrap_or(output))
    }

    pub fn complaint(&self) -> &'static str {
        match self.matching {
            Matching::Exact | Matching::Words => "wrong output",
            Matching::Numbers => "wrong numbers in the output",
            Matching::Contains => "the output does not contain the expected text",
            Matching::Regex => "the output does not match the pattern",
        }
    }

    /// Both texts, if they should be alike and are short enough to keep for a whole class.
    pub fn beside(&self, output: &str) -> Option<Outputs> {
        let should_be_alike = matches!(self.matching, Matching::Exact | Matching::Words);
        if !should_be_alike || output.len().max(self.expected.len()) > LONGEST_KEPT_OUTPUT {
            return None;
        }
        Some(Outputs {
            expected: self.expected.to_string(),
            printed: output.into(),
        })
    }

    /// How `output` falls short, for a person to read.
    pub fn contrast(&self, output: &str) -> String {
        let listed = |text: &str| {
            let numbers = numbers(text).map(|number| number.to_string());
            numbers.collect::<Vec<_>>().join(" ")
        };
        match self.matching {
            Matching::Exact | Matching::Words => {
                diff::between(&self.expected, output, |wanted, got| {
                    self.is_alike(wanted, got)
                })
            }
            Matching::Numbers => {
                diff::block("expected numbers", &listed(&self.expected))
                    + &diff::block("numbers printed", &listed(output))
                    + &diff::block("output", output)
            }
            Matching::Contains | Matching::Regex => {
                diff::block("expected", &self.expected) + &diff::block("output", output)
            }
        }
    }
}
