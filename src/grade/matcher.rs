//! Whether a program's output is what a case wants.

use regex_lite::Regex;

use super::diff;
use super::spec_file::Matching;

pub struct Matcher {
    matching: Matching,
    expected: String,
    regex: Option<Regex>,
    /// The expected output came from a file with CRLF line ends, so CR before LF means nothing.
    ignores_cr: bool,
}

impl Matcher {
    pub fn new(matching: Matching, expected: &str, is_from_file: bool) -> Result<Self, regex_lite::Error> {
        let ignores_cr = is_from_file && expected.contains("\r\n");
        let expected = if ignores_cr { expected.replace("\r\n", "\n") } else { expected.into() };
        let regex = (matching == Matching::Regex).then(|| Regex::new(&expected)).transpose()?;
        Ok(Self { matching, expected, regex, ignores_cr })
    }

    pub fn expected_len(&self) -> usize {
        self.expected.len()
    }

    pub fn accepts(&self, output: &str) -> bool {
        let without_cr = self.ignores_cr.then(|| output.replace("\r\n", "\n"));
        let output = without_cr.as_deref().unwrap_or(output);
        match self.matching {
            Matching::Exact => output == self.expected,
            Matching::Words => output.split_whitespace().eq(self.expected.split_whitespace()),
            Matching::Contains => output.contains(&self.expected),
            Matching::Regex => self.regex.as_ref().is_some_and(|regex| regex.is_match(output)),
        }
    }

    pub fn complaint(&self) -> &'static str {
        match self.matching {
            Matching::Exact | Matching::Words => "wrong output",
            Matching::Contains => "the output does not contain the expected text",
            Matching::Regex => "the output does not match the pattern",
        }
    }

    /// How `output` falls short, for a person to read.
    pub fn contrast(&self, output: &str) -> String {
        match self.matching {
            Matching::Exact => diff::between(&self.expected, output, |wanted, got| wanted == got),
            Matching::Words => diff::between(&self.expected, output, |wanted, got| {
                wanted.split_whitespace().eq(got.split_whitespace())
            }),
            Matching::Contains | Matching::Regex => {
                diff::block("expected", &self.expected) + &diff::block("output", output)
            }
        }
    }
}
