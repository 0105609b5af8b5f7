//! The towers of a running program: from the move lines that it prints, or else from the arrays of `hanoi.pep`.

use super::{Error, Puzzle, Rod};
use crate::inspect::{Scope, Value};

const MOVE_LINE: &[u8] = b"move disc on rod ? to rod ?";
const MOST_DISCS: u32 = 15;

pub struct Towers {
    /// The sizes on each rod, from the bottom up.
    pub rods: [Vec<u32>; 3],
    pub discs: u32,
    pub moves: u64,

    /// The first move that breaks the rules, and where its line starts in the output. The rods stand as before it.
    pub illegal: Option<(Error, u64)>,
}

/// Whether a program's text has the assignment's move line.
pub fn prints_moves(text: &str) -> bool {
    text.as_bytes()
        .windows(16)
        .any(|words| words.eq_ignore_ascii_case(&MOVE_LINE[..16]))
}

/// Each move line of `output`, with where it starts. A prompt may stand before it.
fn moves(output: &[u8]) -> impl Iterator<Item = (usize, Rod, Rod)> {
    let rod = |digit: u8| Rod::ALL.get(usize::from(digit.wrapping_sub(b'1'))).copied();
    output.split(|&byte| byte == b'\n').filter_map(move |line| {
        let line = line.trim_ascii_end();
        let words = &line[line.len().checked_sub(MOVE_LINE.len())?..];
        let is_move = words[..17].eq_ignore_ascii_case(&MOVE_LINE[..17])
            && words[18..26].eq_ignore_ascii_case(&MOVE_LINE[18..26]);
        is_move.then_some((
            nom::Offset::offset(output, words),
            rod(words[17])?,
            rod(words[26])?,
        ))
    })
}

/// The first two answers. A bad one takes the rest of its line with it, as in the assignment.
fn answers(input: &[u8]) -> Vec<u32> {
    let mut answers = Vec::new();
    for line in String::from_utf8_lossy(&input[..input.len().min(4096)]).lines() {
        for word in line.split_whitespace() {
            match word.parse().ok().filter(|number| {
                [0..=MOST_DISCS, 1..=3]
                    .get(answers.len())
                    .is_some_and(|range| range.contains(number))
            }) {
                Some(number) => answers.push(number),
                None => break,
            }
        }
    }
    answers
}

impl Towers {
    fn of(puzzle: &Puzzle, discs: u32) -> Self {
        let rods = Rod::ALL.map(|rod| {
            puzzle
                .discs_on(rod)
                .iter()
                .map(|disc| disc.size())
                .filter(|&size| size <= discs)
                .collect()
        });
        Self {
            rods,
            discs,
            moves: 0,
            illegal: None,
        }
    }

    pub fn follow(scope: Scope, input: &[u8], output: &[u8]) -> Option<Self> {
        let answers = answers(input);
        let Some((_, source, _)) = moves(output).next() else {
            let start = || {
                Some(Self::of(
                    &Puzzle::new(*answers.first()?, Rod::ALL[*answers.get(1)? as usize - 1])
                        .ok()?,
                    answers[0],
                ))
            };
            return Self::in_memory(scope).or_else(start);
        };
        let source = answers
            .get(1)
            .map_or(source, |&rod| Rod::ALL[rod as usize - 1]);
        let mut puzzle =
            Puzzle::new(answers.first().copied().unwrap_or(MOST_DISCS), source).ok()?;
        let (mut count, mut largest, mut illegal) = (0, 0, None);
        for (start, from, to) in moves(output) {
            match puzzle.move_disc(from, to) {
                Ok(step) => (count, largest) = (count + 1, step.disc.size().max(largest)),
                Err(error) => {
                    illegal = Some((error, start as u64));
                    break;
                }
            }
        }
        // A program that asks nothing has at least the discs that it has moved.
        Some(Self {
            moves: count,
            illegal,
            ..Self::of(&puzzle, answers.first().copied().unwrap_or(largest))
        })
    }

    fn in_memory(scope: Scope) -> Option<Self> {
        let number = |name: &str| u32::try_from(scope.number(&name.parse().ok()?).ok()?).ok();
        let discs = number("discs").filter(|discs| (1..=MOST_DISCS).contains(discs))?;
        let pile = |name: &str| {
            let Value::Variable(array) = scope.evaluate(&name.parse().ok()?).ok()? else {
                return None;
            };
            let sizes = scope
                .parts(&array)
                .take(MOST_DISCS as usize)
                .map_while(|(_, cell)| scope.as_number(&Value::Variable(cell)).ok());
            Some(
                sizes
                    .map(|size| size as u32)
                    .take_while(|size| (1..=discs).contains(size))
                    .collect::<Vec<u32>>(),
            )
        };
        let rods = [pile("rod1")?, pile("rod2")?, pile("rod3")?];
        let placed = rods.iter().map(Vec::len).sum::<usize>() as u32;
        (placed + 1 >= discs && placed > 0).then(|| Self {
            rods,
            discs,
            moves: number("moves").unwrap_or(0).into(),
            illegal: None,
        })
    }
}
