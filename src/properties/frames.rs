//! Renumbering a frame, and writing its tags, leave a program doing what it did.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, TestRunner};
use regex_lite::Regex;

use super::seeded;
use crate::diagnostic::Source;
use crate::ide::{Document, FrameRefusal};
use crate::image::Setup;
use crate::run::{Limits, Run};

const FOLDERS: [&str; 3] = ["asm", "fixtures/flow/realistic", "fixtures/sound"];
/// It suits Hanoi, and every other program finds numbers in it first.
const INPUT: &[u8] = b"3 1 3 y 2 0 0\n.";
const FORMATS: [&str; 4] = ["#2d", "#1c", "#2h", "#2d3a"];

/// The programs that have tagged frames.
fn fixtures() -> Vec<String> {
    let mut paths = Vec::new();
    for folder in FOLDERS {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        paths.extend(entries.map(|entry| entry.unwrap().path()));
    }
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "pep"));
    paths.sort();

    let texts = paths.iter().map(|path| fs::read_to_string(path).unwrap());
    let has_frames = |text: &String| text.lines().any(|line| !pushed_names(line).is_empty());
    texts
        .filter(|text| has_frames(text) && !text.contains(".BURN"))
        .collect()
}

fn code_of(line: &str) -> &str {
    line.split(';').next().unwrap()
}

fn tags_of(line: &str) -> Vec<&str> {
    let words = line.split([' ', ';']);
    words.filter_map(|word| word.strip_prefix('#')).collect()
}

fn pushed_names(line: &str) -> Vec<&str> {
    if code_of(line).contains("SUBSP") {
        tags_of(line)
    } else {
        Vec::new()
    }
}

/// What a program is to its user: its output, and how many warnings the assembler has.
fn behaviour(text: &str) -> (Vec<u8>, usize) {
    let (image, warnings) = Setup::default()
        .assemble(&Source::new("p.pep", text))
        .unwrap();
    let mut run = Run::on_input(image.machine(), INPUT, Limits::steps(Some(1_000_000)));
    run.finish(|machine, budget| machine.run(budget));
    (run.take_output(), warnings.shown.len())
}

/// Takes an action on the first line that `is_wanted`.
fn apply(
    action: &str,
    text: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<String, FrameRefusal> {
    let line = text.lines().position(is_wanted).unwrap() as u32 + 1;
    let document = Document::open(&Source::new("p.pep", text), &Setup::default()).unwrap();
    let mut actions = document.frame_actions(line).into_iter();
    let action = actions.find(|it| it.title.starts_with(action));

    let mut edited = text.to_owned();
    for edit in action.expect("it is offered").edits?.iter().rev() {
        edited.replace_range(edit.span.range(), &edit.text);
    }
    Ok(edited)
}

/// A new local or parameter, as a student would add it: to the tags, with any value.
#[derive(Debug)]
struct Addition {
    push: Index,
    place: Index,
    format: &'static str,
    value: u16,
    tags_pops: bool,
    is_written: bool,
}

fn addition() -> impl Strategy<Value = Addition> {
    let value = prop_oneof![3 => Just(0), 1 => 0..12_u16];
    let format = prop::sample::select(&FORMATS[..]);
    (any::<[Index; 2]>(), format, value, any::<[bool; 2]>()).prop_map(
        |([push, place], format, value, [tags_pops, is_written])| Addition {
            push,
            place,
            format,
            value,
            tags_pops,
            is_written,
        },
    )
}

impl Addition {
    /// Gives the new text, and the name of a cell beside the new one.
    fn made_to(&self, text: &str, name: &str) -> (String, String) {
        let pushes = Vec::from_iter(text.lines().map(pushed_names).filter(|it| !it.is_empty()));
        let old = self.push.get(&pushes);
        let mut new = old.clone();
        new.insert(self.place.index(old.len() + 1), name);

        let mut lines = vec![format!("{name}: .EQUATE {} ;{}", self.value, self.format)];
        let mut is_to_be_written = self.is_written;
        for line in text.lines() {
            let code = code_of(line);
            let moves_sp = code.contains("SUBSP") || (code.contains("ADDSP") && self.tags_pops);
            if moves_sp && tags_of(line).contains(&old[0]) {
                lines.push(format!("{code};#{}", new.join(" #")));
            } else {
                lines.push(line.into());
            }

            // If the new cell lies on another, this spoils that one.
            if is_to_be_written && old.iter().any(|cell| code.contains(&format!(" {cell},s"))) {
                lines.push(format!("STBX {name},s"));
                is_to_be_written = false;
            }
        }

        let neighbour = old.iter().find(|cell| !cell.starts_with("added")).unwrap();
        (lines.join("\n"), neighbour.to_string())
    }
}

fn without(text: &str, name: &str) -> String {
    let is_own =
        |line: &&str| line.starts_with(&format!("{name}:")) || *line == format!("STBX {name},s");
    let others = Vec::from_iter(text.lines().filter(|line| !is_own(line)));
    others.join("\n").replace(&format!("#{name}"), "")
}

fn renumbered(text: &str, cell: &str) -> Result<String, FrameRefusal> {
    apply("Renumber", text, |line| pushed_names(line).contains(&cell))
}

/// Adds each cell and then removes each, the oldest first. Gives how many renumberings were done.
fn add_and_remove(original: &str, additions: &[Addition]) -> usize {
    let expected = behaviour(original);
    let mut text = original.to_owned();
    let mut added = Vec::new();
    let mut done = 0;
    let mut accept = |text: &mut String, edited: &str, neighbour: &str| {
        let Ok(new) = renumbered(edited, neighbour).inspect_err(|why| println!("{why}")) else {
            return false;
        };
        assert_eq!(behaviour(&new), expected, "from\n{edited}\nto\n{new}");
        *text = new;
        done += 1;
        true
    };

    for (number, addition) in additions.iter().enumerate() {
        let name = format!("added{number}");
        let (edited, neighbour) = addition.made_to(&text, &name);
        if accept(&mut text, &edited, &neighbour) {
            added.push((name, neighbour));
        }
    }
    for (name, neighbour) in added {
        let edited = without(&text, &name);
        accept(&mut text, &edited, &neighbour);
    }
    done
}

#[test]
fn adding_and_removing_locals_and_parameters_keeps_the_output() {
    let fixtures = fixtures();
    let cases = (any::<Index>(), prop::collection::vec(addition(), 1..4));
    let tried = std::cell::Cell::new(0);
    let done = std::cell::Cell::new(0);

    let mut runner = TestRunner::new(Config {
        max_shrink_iters: 50,
        ..seeded()
    });
    let outcome = runner.run(&cases, |(fixture, additions)| {
        tried.set(tried.get() + 2 * additions.len());
        done.set(done.get() + add_and_remove(fixture.get::<String>(&fixtures), &additions));
        Ok(())
    });
    outcome.unwrap();

    // Refusing is always safe, so it must not be the rule.
    let (done, tried) = (done.get(), tried.get());
    println!("{done} of {tried} renumberings were done");
    assert!(4 * done > 3 * tried);
}

#[test]
fn tags_that_are_taken_off_are_written_again() {
    let symbol_tags = Regex::new(r"(?m)^([^;\n]*(?:SUBSP|ADDSP)[^;\n]*);.*$").unwrap();
    let mut written = 0;
    for original in fixtures() {
        let stripped = symbol_tags.replace_all(&original, "$1");
        let is_push = |line: &str| code_of(line).contains("SUBSP");
        let Ok(tagged) = apply("Write", &stripped, is_push).inspect_err(|why| println!("{why}"))
        else {
            continue;
        };

        let pushes = |text| Vec::from_iter(str::lines(text).map(pushed_names));
        assert_eq!(pushes(&tagged), pushes(&original));
        assert_eq!(behaviour(&tagged), behaviour(&original));
        written += 1;
    }
    assert!(written >= 10, "only {written}");
}
