//! Whether a program's output is what a case wants.

use std::borrow::Cow;

use regex_lite::{Regex, RegexBuilder};

use super::diff;
use super::spec_file::Matching;

pub struct Matcher {
    matching: Matching,
    expected: String,
    regex: Option<Regex>,
    ignores_case: bool,
    /// The expected output came from a file with CRLF line ends, so CR before LF means nothing.
    ignores_cr: bool,
}

/// The whole numbers of `text`, without leading zeros. A `-` is a sign unless it follows a digit or a `-`.
pub fn numbers(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .map(move |digits| {
            let before = text[..nom::Offset::offset(text, digits)].strip_suffix('-');
            let is_negative = before
                .is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_digit() || c == '-'));
            match digits.trim_start_matches('0') {
                "" => "0".into(),
                digits => format!("{}{digits}", if is_negative { "-" } else { "" }),
            }
        })
}

impl Matcher {
    pub fn new(
        matching: Matching,
        expected: String,
        ignores_case: bool,
        ignores_cr: bool,
    ) -> Result<Self, regex_lite::Error> {
        let regex = (matching == Matching::Regex)
            .then(|| {
                RegexBuilder::new(&expected)
                    .case_insensitive(ignores_case)
                    .build()
            })
            .transpose()?;
        Ok(Self {
            matching,
            expected,
            regex,
            ignores_case,
            ignores_cr,
        })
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

    /// How `output` falls short, for a person to read.
    pub fn contrast(&self, output: &str) -> String {
        let listed = |text: &str| numbers(text).collect::<Vec<_>>().join(" ");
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
