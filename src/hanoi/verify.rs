//! The cross-check: runs a Pep/9 solution of the assignment against the reference.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Rod;
use super::assignment::{Answers, Layout, total_moves};
use crate::check::{Attention, Checker};
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::machine::{Machine, Stop};
use crate::run::{Limits, Progress, Run};
use crate::text::{count, latin1_to_string, quote_bytes};

const MOST_DISCS: u32 = 15;
/// A run may take this many steps, and so many more for each move. About forty times what `hanoi.pep` needs.
const SPARE_STEPS: u64 = 1_000_000;
const STEPS_PER_MOVE: u64 = 5_000;
/// A run may print this many bytes, and so many more for each move.
const SPARE_OUTPUT: u64 = 100_000;
const OUTPUT_PER_MOVE: u64 = 200;
/// How much of a wrong line is shown.
const LONGEST_LINE: usize = 200;

#[derive(Clone)]
pub struct Failure {
    pub answers: Answers,
    pub reason: Reason,
}

#[derive(Clone)]
pub enum Reason {
    /// A fault, or an endless loop.
    Crashed(Box<Diagnostic>),
    /// It stopped after reading this many answers.
    StoppedEarly(usize),
    Differs(Difference),
}

/// The first line that is wrong. `None` is the end of the output.
#[derive(Clone)]
pub struct Difference {
    /// Counting from the last answer.
    pub line: usize,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quoted = |line: &Option<String>| {
            let latin1 = |line: &String| {
                line.chars()
                    .take(LONGEST_LINE)
                    .map(|c| c as u8)
                    .collect::<Vec<u8>>()
            };
            line.as_ref()
                .map_or("(the end of the output)".into(), |line| {
                    quote_bytes(&latin1(line), '"')
                })
        };
        match self {
            Self::Crashed(diagnostic) => diagnostic.fmt(f),
            Self::StoppedEarly(read) => {
                write!(
                    f,
                    "the program stopped after reading {} of the 5",
                    count(read, "answer")
                )
            }
            Self::Differs(Difference {
                line,
                expected,
                actual,
            }) => {
                write!(
                    f,
                    "line {line} after the last answer differs:\n  expected: {}\n  actual:   {}",
                    quoted(expected),
                    quoted(actual)
                )
            }
        }
    }
}

impl Failure {
    /// The first mistake that the checks see on the input that failed.
    pub fn finding(&self, image: &Arc<Image>) -> Option<Diagnostic> {
        let (mut checker, mut first) = (Checker::new(image, &[]), None);
        _ = run(image, self.answers, |machine, budget| {
            checker.run(machine, budget, &Attention::default(), &mut |sight| {
                first = first.or(sight.finding);
                ControlFlow::Continue(())
            })
        });
        first.map(|finding| finding.explain(image))
    }
}

/// Every case, the simplest first.
pub fn cases() -> Vec<Answers> {
    let mut cases = Vec::new();
    for discs in 1..=MOST_DISCS {
        let total = i128::from(total_moves(discs));
        let mut afters = vec![0, -1, 1, (total * 5 / 7).max(1), total, total + 1];
        afters.dedup();
        for (from, to) in Rod::pairs() {
            for show_moves in [false, true] {
                cases.extend(afters.iter().map(|&after| Answers {
                    discs,
                    from,
                    to,
                    show_moves,
                    after,
                }));
            }
        }
    }
    cases
}

/// What a run printed after its last answer.
pub struct Transcript {
    answers: Answers,
    output: Vec<u8>,
}

impl Transcript {
    pub fn of(image: &Image, answers: Answers) -> Result<Self, Failure> {
        run(image, answers, Machine::run)
            .map(|output| Self { answers, output })
            .map_err(|reason| Failure { answers, reason })
    }

    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// With no `layout`, the one that the program seems to use. Without `exact`, only the words count.
    pub fn compare(&self, layout: Option<Layout>, exact: bool) -> Result<(), Failure> {
        let actual = latin1_to_string(&self.output);
        let chosen = layout.unwrap_or_else(|| apparent_layout(&actual));
        let Some(difference) = self.difference(&actual, chosen, exact) else {
            return Ok(());
        };

        // Words may be spread over lines in any way, which can make one layout look like the other.
        if layout.is_none() && self.difference(&actual, Layout::Vertical, exact).is_none() {
            return Ok(());
        }
        Err(Failure {
            answers: self.answers,
            reason: Reason::Differs(difference),
        })
    }

    fn difference(&self, actual: &str, layout: Layout, exact: bool) -> Option<Difference> {
        let mut expected = Vec::with_capacity(self.output.len());
        self.answers.write_result(layout, &mut expected).ok()?;
        if expected == self.output {
            return None;
        }
        first_difference(&latin1_to_string(&expected), actual, exact)
    }
}

/// The vertical layout has one line that starts with "Rod", and the horizontal one has three.
fn apparent_layout(output: &str) -> Layout {
    let is_of_rod = |line: &&str| {
        let start = line.trim_start().get(.."rod".len());
        start.is_some_and(|start| start.eq_ignore_ascii_case("rod"))
    };
    let has_several = output.lines().filter(is_of_rod).nth(1).is_some();
    if has_several || output.contains("Rod:") {
        Layout::Horizontal
    } else {
        Layout::Vertical
    }
}

/// Types each answer when the program asks for it, and returns what is printed after the last.
fn run(
    image: &Image,
    answers: Answers,
    mut engine: impl FnMut(&mut Machine, u64) -> Stop,
) -> Result<Vec<u8>, Reason> {
    let moves = total_moves(answers.discs);
    let limits = Limits {
        steps: SPARE_STEPS + STEPS_PER_MOVE * moves,
        output: SPARE_OUTPUT + OUTPUT_PER_MOVE * moves,
        ..Limits::NONE
    };
    let mut run = Run::new(image.machine(), limits);
    let crashed = |diagnostic: Diagnostic| Reason::Crashed(diagnostic.into());
    for (given, answer) in answers.typed().iter().enumerate() {
        loop {
            match run.advance(u64::MAX, &mut engine) {
                Progress::NeedsInput => break,
                Progress::Ended(ending) => {
                    return Err(ending
                        .explain(image, &run.machine.state)
                        .map_or(Reason::StoppedEarly(given), crashed));
                }
                Progress::Paused | Progress::Observed => {}
            }
        }
        run.machine.input.feed(format!("{answer}\n").as_bytes());
        run.take_output();
    }
    run.finish(engine)
        .explain(image, &run.machine.state)
        .map_or_else(
            || Ok(run.take_output()),
            |diagnostic| Err(crashed(diagnostic)),
        )
}

/// The first pair of lines that are not alike, if the texts as a whole are not.
fn first_difference(expected: &str, actual: &str, exact: bool) -> Option<Difference> {
    let alike = |one: &str, other: &str| {
        if exact {
            one == other
        } else {
            one.split_ascii_whitespace()
                .eq(other.split_ascii_whitespace())
        }
    };
    if alike(expected, actual) {
        return None;
    }

    let mut wanted_lines = expected.split_inclusive('\n');
    let mut printed_lines = (1..)
        .zip(actual.split_inclusive('\n'))
        .filter(|(_, line)| exact || !line.trim().is_empty());

    loop {
        match (wanted_lines.next(), printed_lines.next()) {
            (None, None) => return None,
            (Some(wanted), Some((_, printed))) if alike(wanted, printed) => {}
            (wanted, printed) => {
                let after_last = actual.lines().count() + 1;
                return Some(Difference {
                    line: printed.map_or(after_last, |(number, _)| number),
                    expected: wanted.map(String::from),
                    actual: printed.map(|(_, line)| line.into()),
                });
            }
        }
    }
}
