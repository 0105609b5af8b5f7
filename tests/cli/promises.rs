//! What worked in release 0.1.0 still works, and what it saved still opens whole.
//!
//! All of `fixtures/released` was recorded from that release's binary, and must never be changed to fit the code. The
//! wording of messages is not promised, so it was not recorded.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use pep9::hanoi::{Disc, Error, Move, Puzzle, Rod, Solution};
use serde::Deserialize;

use crate::sandbox::{Sandbox, bytes, project, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recorded {
    arguments: String,
    exit: i32,
    stdout: Option<String>,
    /// Of a debugger's transcript: each command, and each value that was printed.
    #[serde(default)]
    lines: Vec<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

fn released_files() -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), project("fixtures/released/files"));
    for entry in walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|it| it.path().is_file())
    {
        sandbox.write(
            entry
                .path()
                .strip_prefix(&folder)
                .unwrap()
                .to_str()
                .unwrap(),
            bytes(entry.path()),
        );
    }
    sandbox
}

/// The runs were recorded on Linux, and a path in the class's folder is written as the system writes it.
fn with_slashes(written: &str) -> String {
    written.replace(&format!("class{}", std::path::MAIN_SEPARATOR), "class/")
}

#[test]
fn released_commands_give_the_same_results_on_released_files() {
    let runs: Vec<Recorded> =
        serde_json::from_str(&text(project("fixtures/released/runs.json"))).unwrap();
    assert!(runs.len() > 60);
    let mut broken = Vec::new();
    for Recorded {
        arguments,
        exit,
        stdout,
        lines,
        files,
    } in runs
    {
        let sandbox = released_files();
        let ran = sandbox.run(&arguments);

        let mut printed = ran.out.lines();
        let lost_line = lines.iter().find(|line| !printed.any(|it| it == *line));
        let changed_file = files.iter().find(|(name, content)| {
            !sandbox.has(name) || with_slashes(&sandbox.read(name)) != **content
        });
        if ran.code != exit
            || stdout.is_some_and(|it| it != ran.out)
            || lost_line.is_some()
            || changed_file.is_some()
        {
            broken.push(format!(
                "`{arguments}` exits with {} (once {exit}); lost {lost_line:?}; changed {changed_file:?}\n{}{}",
                ran.code, ran.out, ran.err
            ));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn every_released_option_is_still_offered() {
    let (sandbox, released) = (
        Sandbox::new(),
        text(project("fixtures/released/options.txt")),
    );
    assert_eq!(released.lines().count(), 15);
    for (command, options) in released.lines().map(|line| line.split_once(':').unwrap()) {
        let help = sandbox.run(&format!("{command} --help")).exits(0).out;
        let offered: Vec<&str> = help.split([' ', ',', '[', '\n']).collect();
        for option in options.split_whitespace() {
            assert!(offered.contains(&option), "`{command}` has lost {option}");
        }
    }
}

#[test]
fn the_released_library_keeps_its_items_and_their_traits() -> Result<(), Error> {
    fn key<T: Clone + Debug + Display + Eq + Hash + Send + Sync>(value: T) -> T {
        value
    }
    fn ordered<T: Copy + Ord>(value: T) -> T {
        value
    }
    let [left, middle, right]: [Rod; 3] = Rod::ALL;
    assert_eq!(
        (ordered(key(left)), middle, right.index()),
        (Rod::Left, Rod::Middle, 2_usize)
    );

    let mut puzzle: Puzzle = key(Puzzle::new(2, left)?);
    assert!(puzzle.is_legal(left, middle));
    let Move { disc, from, to, .. }: Move = key(puzzle.move_disc(left, middle)?);
    assert_eq!(
        (ordered(key::<Disc>(disc)).size(), from, to),
        (1_u32, left, middle)
    );
    assert_eq!(puzzle.discs_on(middle), vec![disc]);
    assert!(
        matches!(puzzle.move_disc(left, middle), Err(Error::OntoSmaller { disc: _, onto, rod: Rod::Middle }) if onto == disc)
    );
    assert_eq!(puzzle.move_disc(right, left), Err(Error::EmptyRod(right)));
    assert_eq!(puzzle.move_disc(left, left), Err(Error::SameRod(left)));
    let rest: Solution = puzzle.solve_from_here(right);
    assert_eq!(
        (rest.clone().count(), rest.last().map(|last| last.to)),
        (2, Some(right))
    );

    let (mut puzzle, mut moves) = (Puzzle::with_discs_on(&[left; 3])?, Vec::new());
    let too_few = Error::TooFewDiscs {
        rod: left,
        has: 3,
        wanted: 4,
    };
    assert_eq!(
        puzzle.move_discs(4, left, right, middle, drop),
        Err(too_few)
    );
    puzzle.move_discs(3, left, right, middle, |step| moves.push(step))?;
    assert!(puzzle.is_solved(right));
    assert_eq!(moves, Puzzle::solve(3, left, right)?.collect::<Vec<Move>>());
    let refusal: Box<dyn std::error::Error + Send + Sync> =
        Puzzle::new(Puzzle::MOST_DISCS + 1, left)
            .unwrap_err()
            .into();
    assert_eq!(refusal.downcast_ref(), Some(&Error::TooManyDiscs(65)));
    Ok(())
}
