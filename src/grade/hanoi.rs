//! The check `hanoi`: what `pep9 hanoi verify` compares, as leniently as the
//! specification compares its cases, and a part at a time if it asks.

use super::matcher::{Number, numbers};
use super::spec_file::{HanoiLayout, HanoiPart};
use crate::hanoi::assignment::{Answers, Layout, total_moves};
use crate::hanoi::verify::{self, Difference, Failure, Reason, Transcript};
use crate::image::Image;
use crate::text::latin1_to_string;

#[derive(Clone, Copy, PartialEq)]
pub struct HanoiRule {
    pub layout: HanoiLayout,
    /// Without one, all of the output counts.
    pub part: Option<HanoiPart>,
    pub only_numbers: bool,
    pub ignores_case: bool,
}

/// The first failure under each rule. One run of each case serves them all.
pub fn first_failures(image: &Image, rules: &[HanoiRule]) -> Vec<Option<Failure>> {
    let mut failures: Vec<Option<Failure>> = vec![None; rules.len()];
    for answers in verify::cases() {
        let is_open = |&index: &usize| failures[index].is_none() && rules[index].tries(answers);
        let open: Vec<usize> = (0..rules.len()).filter(is_open).collect();
        if open.is_empty() {
            continue;
        }

        let transcript = Transcript::of(image, answers);
        for index in open {
            failures[index] = match &transcript {
                Ok(transcript) => rules[index].compare(transcript, answers).err(),
                Err(failure) => Some(failure.clone()),
            };
        }
    }
    failures
}

/// What is compared of an output, with the line that it is on.
struct Token<'t> {
    value: Compared<'t>,
    line_index: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Compared<'t> {
    Word(&'t str),
    Number(Number<'t>),
}

impl HanoiRule {
    /// A part is judged on the inputs that print nothing else but the total.
    fn tries(self, answers: Answers) -> bool {
        let shows_rods = (1..=i128::from(total_moves(answers.discs))).contains(&answers.after);
        match self.part {
            None => true,
            Some(HanoiPart::Moves) => answers.show_moves && answers.after == 0,
            Some(HanoiPart::Rods) => !answers.show_moves && shows_rods,
            Some(HanoiPart::Total) => !answers.show_moves && answers.after == 0,
        }
    }

    fn compare(self, transcript: &Transcript, answers: Answers) -> Result<(), Failure> {
        let layout = match self.layout {
            HanoiLayout::Either => None,
            HanoiLayout::Horizontal => Some(Layout::Horizontal),
            HanoiLayout::Vertical => Some(Layout::Vertical),
        };
        let Err(strict) = transcript.compare(layout, false) else {
            return Ok(());
        };
        if self.part.is_none() && !self.only_numbers && !self.ignores_case {
            return Err(strict);
        }

        let actual = latin1_to_string(transcript.output());
        let layouts = layout.map_or(vec![Layout::Horizontal, Layout::Vertical], |it| vec![it]);
        let mut differences = Vec::new();
        for layout in layouts {
            let mut expected = Vec::new();
            // Writing to memory cannot fail, and the cases' puzzles are sound.
            _ = answers.write_result(layout, &mut expected);
            match self.difference(&latin1_to_string(&expected), &actual) {
                Some(difference) => differences.push(difference),
                None => return Ok(()),
            }
        }

        // The layout that agrees for longer is the one that was meant.
        let furthest = differences.into_iter().max_by_key(|it| it.line);
        Err(furthest.map_or(strict, |it| Failure {
            answers,
            reason: Reason::Differs(it),
        }))
    }

    fn difference(self, expected: &str, actual: &str) -> Option<Difference> {
        let (wanted, got) = (self.tokens(expected), self.tokens(actual));
        let total_line = expected.lines().count().saturating_sub(1);
        let of_total = wanted
            .iter()
            .rev()
            .take_while(|it| it.line_index == total_line)
            .count();
        let before_total = wanted.len() - of_total;

        let (wanted, got) = match self.part {
            None => (&wanted[..], &got[..]),
            Some(HanoiPart::Total) => (&wanted[..], &got[got.len().saturating_sub(of_total)..]),
            // The total may be wrong or missing, but nothing longer may follow.
            Some(_) if got.len() <= wanted.len() => {
                (&wanted[..before_total], &got[..before_total.min(got.len())])
            }
            Some(_) => (&wanted[..], &got[..]),
        };

        let pairs = wanted.iter().zip(got);
        let agreed = pairs
            .take_while(|(one, other)| self.is_same(one, other))
            .count();
        if agreed == wanted.len() && agreed == got.len() {
            return None;
        }

        let line_of = |text: &str, token: Option<&Token>| {
            let mut lines = text.split_inclusive('\n');
            lines.nth(token?.line_index).map(String::from)
        };
        let line_index = got
            .get(agreed)
            .map_or(actual.lines().count(), |it| it.line_index);
        Some(Difference {
            line: line_index + 1,
            expected: line_of(expected, wanted.get(agreed)),
            actual: line_of(actual, got.get(agreed)),
        })
    }

    fn tokens(self, text: &str) -> Vec<Token<'_>> {
        let mut tokens = Vec::new();
        for (line_index, line) in text.split_inclusive('\n').enumerate() {
            let token = |value| Token { value, line_index };
            if self.only_numbers {
                tokens.extend(numbers(line).map(Compared::Number).map(token));
            } else {
                tokens.extend(line.split_ascii_whitespace().map(Compared::Word).map(token));
            }
        }
        tokens
    }

    fn is_same(self, one: &Token, other: &Token) -> bool {
        match (one.value, other.value) {
            (Compared::Word(one), Compared::Word(other)) if self.ignores_case => {
                one.eq_ignore_ascii_case(other)
            }
            (one, other) => one == other,
        }
    }
}
