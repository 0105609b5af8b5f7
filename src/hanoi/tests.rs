use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use super::assignment::{Answers, Layout, total_moves};
use super::{Error, Puzzle, Rod};
use crate::diagnostic::Source;
use crate::examples::HANOI;
use crate::image::Setup;
use crate::machine::Stop;

/// Every position of `discs` discs, with its distance from `goal`.
fn breadth_first(discs: u32, goal: Rod) -> HashMap<Puzzle, usize> {
    let mut distances = HashMap::new();
    let mut queue = VecDeque::from([(Puzzle::new(discs, goal).unwrap(), 0)]);
    while let Some((puzzle, distance)) = queue.pop_front() {
        if let Entry::Vacant(entry) = distances.entry(puzzle.clone()) {
            for (from, to) in Rod::pairs() {
                let mut next = puzzle.clone();
                queue.extend(
                    next.move_disc(from, to)
                        .is_ok()
                        .then_some((next, distance + 1)),
                );
            }
            entry.insert(distance);
        }
    }
    assert_eq!(distances.len(), 3_usize.pow(discs));
    distances
}

#[test]
fn solve_from_here_is_as_short_as_breadth_first_search() {
    for (discs, goal) in (0..=7).flat_map(|discs| Rod::ALL.map(|goal| (discs, goal))) {
        for (mut puzzle, distance) in breadth_first(discs, goal) {
            let steps: Vec<_> = puzzle.solve_from_here(goal).collect();
            assert_eq!(steps.len(), distance, "{puzzle}");
            steps
                .iter()
                .for_each(|&step| assert_eq!(puzzle.move_disc(step.from, step.to), Ok(step)));
            assert!(puzzle.is_solved(goal));
        }
    }
}

#[test]
fn move_discs_is_refused_exactly_when_some_step_is_illegal() {
    for start in breadth_first(5, Rod::Left).into_keys() {
        for ((from, to), count) in
            Rod::pairs().flat_map(|pair| (0..=6).map(move |count| (pair, count)))
        {
            let mut by_hand = start.clone();
            let has_enough = start.discs_on(from).len() >= count as usize;
            let steps = Puzzle::solve(count, from, to)
                .unwrap()
                .map(|step| by_hand.move_disc(step.from, step.to).ok());
            let expected = steps.collect::<Option<Vec<_>>>().filter(|_| has_enough);

            let (mut puzzle, mut reported) = (start.clone(), Vec::new());
            let result = puzzle.move_discs(count, from, to, Rod::spare(from, to), |step| {
                reported.push(step)
            });
            assert_eq!(
                result.is_ok(),
                expected.is_some(),
                "{count} from {from} to {to} in\n{start}"
            );
            assert_eq!(
                puzzle,
                if result.is_ok() {
                    by_hand
                } else {
                    start.clone()
                }
            );
            assert_eq!(reported, expected.unwrap_or_default());
        }
    }
}

#[test]
fn a_refusal_says_why() {
    let mut puzzle = Puzzle::new(2, Rod::Left).unwrap();
    assert_eq!(
        puzzle.move_disc(Rod::Right, Rod::Left),
        Err(Error::EmptyRod(Rod::Right))
    );
    assert_eq!(
        puzzle.move_disc(Rod::Left, Rod::Left),
        Err(Error::SameRod(Rod::Left))
    );
    assert_eq!(
        puzzle.move_discs(1, Rod::Left, Rod::Right, Rod::Right, drop),
        Err(Error::SameRod(Rod::Right))
    );
    let too_few = Error::TooFewDiscs {
        rod: Rod::Left,
        has: 2,
        wanted: 3,
    };
    assert_eq!(
        puzzle.move_discs(3, Rod::Left, Rod::Right, Rod::Middle, drop),
        Err(too_few)
    );
    assert_eq!(Puzzle::new(65, Rod::Left), Err(Error::TooManyDiscs(65)));
}

#[test]
fn the_direct_position_is_the_one_that_stepping_reaches() {
    for (discs, (from, to)) in (0..=10)
        .chain([63, 64])
        .flat_map(|discs| Rod::pairs().map(move |pair| (discs, pair)))
    {
        let mut puzzle = Puzzle::new(discs, from).unwrap();
        for (moves, step) in (1..=2000).zip(Puzzle::solve(discs, from, to).unwrap()) {
            assert_eq!(puzzle.move_disc(step.from, step.to), Ok(step));
            assert_eq!(Puzzle::after(moves, discs, from, to).unwrap(), puzzle);
        }
        assert_eq!(puzzle.is_solved(to), discs <= 10);
    }
}

fn emulation_equals_the_reference(layout: Layout, define: &str) {
    let setup = Setup {
        defines: vec![define.parse().unwrap()],
        ..Setup::default()
    };
    let (image, warnings) = setup
        .assemble(&Source::new("hanoi.pep", HANOI.text))
        .unwrap();
    assert!(warnings.shown.is_empty());
    for (discs, (from, to)) in
        (0..=15).flat_map(|discs| Rod::pairs().map(move |pair| (discs, pair)))
    {
        let total = i128::from(total_moves(discs));
        let afters = if discs <= 6 {
            (-1..=total + 1).collect()
        } else {
            vec![0, 1, total, total + 1]
        };
        for after in afters {
            let answers = Answers {
                discs,
                from,
                to,
                show_moves: after % 2 == 1,
                after,
            };
            let mut machine = image.machine();
            machine.input.feed(answers.typed().join(" ").as_bytes());
            machine.input.close();
            let mut output = Vec::new();
            while machine.state.ending.is_none() {
                assert_ne!(machine.run(1 << 20), Stop::NeedsInput);
                output.append(&mut machine.output);
            }
            let mut expected = Vec::new();
            answers.write_result(layout, &mut expected).unwrap();
            assert!(
                String::from_utf8(output)
                    .unwrap()
                    .split_once("move k: ")
                    .unwrap()
                    .1
                    .as_bytes()
                    == expected,
                "{answers:?}"
            );
        }
    }
}

#[test]
fn the_vertical_program_equals_the_reference() {
    emulation_equals_the_reference(Layout::Vertical, "vertical=1");
}

#[test]
fn the_horizontal_program_equals_the_reference() {
    emulation_equals_the_reference(Layout::Horizontal, "vertical=0");
}
