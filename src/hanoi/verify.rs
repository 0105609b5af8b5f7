//! The cross-check: runs a Pep/9 solution of the assignment against the reference.

use rayon::prelude::*;

use super::Rod;
use super::assignment::{Answers, Layout, total_moves};
use crate::diagnostic::Diagnostic;
use crate::image::{Image, Interruption};
use crate::machine::Stop;
use crate::text::latin1_to_string;

const MOST_DISCS: u32 = 15;

/// A run may take this many steps, and so many more for each move. About forty times what `hanoi.pep` needs.
const SPARE_STEPS: u64 = 1_000_000;
const STEPS_PER_MOVE: u64 = 5_000;

/// A run may print this many bytes, and so many more for each move.
const SPARE_OUTPUT: u64 = 100_000;
const OUTPUT_PER_MOVE: u64 = 200;

pub struct Compared {
    pub cases: usize,
    pub moves: u64,
}

pub struct Failure {
    pub answers: Answers,
    pub reason: Reason,
}

pub enum Reason {
    /// A fault, or an endless loop.
    Crashed(Diagnostic),
    /// It stopped after reading this many answers.
    StoppedEarly(usize),
    Differs(Difference),
}

/// The first line that is wrong. `None` is the end of the output.
pub struct Difference {
    /// Counting from the last answer.
    pub line: usize,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

/// Reports the smallest failing case. Without `exact`, only the words count and not the spacing.
pub fn verify(image: &Image, exact: bool) -> Result<Compared, Box<Failure>> {
    let cases = cases();
    let failure = cases.par_iter().with_max_len(1).find_map_first(|&answers| {
        let reason =
            run(image, answers).map_or_else(Some, |output| compare(answers, &output, exact).map(Reason::Differs))?;
        Some(Box::new(Failure { answers, reason }))
    });
    let moves = cases.iter().map(|answers| total_moves(answers.discs)).sum();
    failure.map_or(Ok(Compared { cases: cases.len(), moves }), Err)
}

/// Every case, the simplest first.
fn cases() -> Vec<Answers> {
    let mut cases = Vec::new();
    for discs in 1..=MOST_DISCS {
        let total = i128::from(total_moves(discs));
        let mut afters = vec![0, -1, 1, (total * 5 / 7).max(1), total, total + 1];
        afters.dedup();
        for (from, to) in Rod::pairs() {
            for show_moves in [false, true] {
                cases.extend(afters.iter().map(|&after| Answers { discs, from, to, show_moves, after }));
            }
        }
    }
    cases
}

/// Types each answer when the program asks for it, and returns what is printed after the last.
fn run(image: &Image, answers: Answers) -> Result<Vec<u8>, Reason> {
    let moves = total_moves(answers.discs);
    let (most_steps, most_output) = (SPARE_STEPS + STEPS_PER_MOVE * moves, SPARE_OUTPUT + OUTPUT_PER_MOVE * moves);
    let typed = answers.typed();
    let mut given = 0;
    let mut machine = image.machine();
    let mut output = Vec::new();
    loop {
        let stop = machine.run(most_steps - machine.state.steps);
        output.append(&mut machine.output);
        let interruption = match (&stop, typed.get(given)) {
            (Stop::Halted, None) => return Ok(output),
            (Stop::Halted, Some(_)) => return Err(Reason::StoppedEarly(given)),
            (Stop::NeedsInput, Some(answer)) => {
                machine.input.feed(format!("{answer}\n").as_bytes());
                output.clear();
                given += 1;
                continue;
            }
            (Stop::NeedsInput, None) => {
                machine.input.close();
                continue;
            }
            (Stop::Fault(fault), _) => Interruption::Fault(fault),
            _ if machine.state.steps == most_steps => Interruption::StepLimit,
            _ if output.len() as u64 > most_output => Interruption::OutputLimit(most_output as usize),
            _ => continue,
        };
        return Err(Reason::Crashed(image.explain(&machine.state, interruption)));
    }
}

/// Accepts either layout. If neither fits, reports against the one that is followed further.
fn compare(answers: Answers, output: &[u8], exact: bool) -> Option<Difference> {
    let actual = latin1_to_string(output);
    let against = |layout: Layout| {
        let mut expected = Vec::with_capacity(output.len());
        answers.write_result(layout, &mut expected).ok()?;
        (expected != output).then(|| first_difference(&latin1_to_string(&expected), &actual, exact))?
    };
    let (vertical, horizontal) = (against(Layout::Vertical)?, against(Layout::Horizontal)?);
    Some(if horizontal.0 > vertical.0 { horizontal.1 } else { vertical.1 })
}

/// How many words or bytes agree, and the lines where they stop agreeing.
fn first_difference(expected: &str, actual: &str, exact: bool) -> Option<(usize, Difference)> {
    let (mut wanted, mut got) = (pieces(expected, exact), pieces(actual, exact));
    let pairs = std::iter::repeat_with(|| (wanted.next(), got.next())).take_while(|pair| *pair != (None, None));
    let (agreed, (wanted, got)) = pairs.enumerate().find(|(_, (wanted, got))| wanted != got)?;
    let line_index = |text: &str, piece: &str| text[..nom::Offset::offset(text, piece)].matches('\n').count();
    let line_of = |text: &str, piece: &str| text.split_inclusive('\n').nth(line_index(text, piece)).map(String::from);
    let difference = Difference {
        line: got.map_or(actual.lines().count(), |piece| line_index(actual, piece)) + 1,
        expected: wanted.and_then(|piece| line_of(expected, piece)),
        actual: got.and_then(|piece| line_of(actual, piece)),
    };
    Some((agreed, difference))
}

fn pieces(text: &str, exact: bool) -> Box<dyn Iterator<Item = &str> + '_> {
    if exact { Box::new(text.split_inclusive(|_| true)) } else { Box::new(text.split_ascii_whitespace()) }
}
