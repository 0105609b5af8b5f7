use std::fs;
use std::path::Path;

use super::disguise::{Trick, disguise};
use super::ranking::compare;
use super::*;
use crate::asm::{self, Program};
use crate::diagnostic::Source;
use crate::isa::MemoryMap;

const MAP: MemoryMap = MemoryMap::STANDARD;
const SEEDS: u64 = 20;
/// All but `LiveCode`, which changes what a program does.
const NEUTRAL: &[Trick] = Trick::ALL.split_last().unwrap().1;

fn solutions(task: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/similar");
    let entries = fs::read_dir(folder.join(task)).unwrap();
    let mut paths: Vec<_> = entries.map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .map(|it| fs::read_to_string(it).unwrap())
        .collect()
}

fn assembled(text: &str) -> Program {
    let assembly = asm::assemble(&Source::new("a.pep", text), &asm::Options::default());
    assembly.unwrap().program
}

fn outlines(texts: &[String], starter: &Starter) -> Vec<Outline> {
    let outline = |text: &String| Outline::of(&assembled(text), MAP, &[], starter);
    texts.iter().map(outline).collect()
}

fn listed(likeness: Likeness) -> Vec<Pair> {
    match likeness {
        Likeness::Pairs(pairs) => pairs,
        other => panic!("{}", other.summary()),
    }
}

fn pairs(texts: &[String]) -> Vec<Pair> {
    listed(compare(&outlines(texts, &Starter::default()), &[]))
}

fn numbers_printed(text: &str, input: &str) -> Vec<u32> {
    let output = crate::assemble(text)
        .unwrap()
        .run(input.as_bytes(), 100_000)
        .output;
    let output = String::from_utf8(output).unwrap();
    output
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|it| it.parse().ok())
        .collect()
}

/// The solutions to a task, and then copies of four of them.
struct MadeUpClass {
    texts: Vec<String>,
    /// For each program, the solution that it stems from.
    origins: Vec<usize>,
}

impl MadeUpClass {
    /// One solution is copied twice. Half of the copies use every trick, and the others some.
    fn new(task: &str, tricks: &[Trick], seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut texts = solutions(task);
        let mut origins: Vec<usize> = (0..texts.len()).collect();
        let mut copied = random.choose_multiple(0..texts.len(), 4);
        copied.push(copied[0]);

        for origin in copied {
            let uses_all = random.bool();
            let mut tricks = tricks.to_vec();
            tricks.retain(|_| uses_all || random.bool());
            texts.push(disguise(&texts[origin], &tricks, random.u64(..)));
            origins.push(origin);
        }
        Self { texts, origins }
    }

    fn margin(&self) -> Margin {
        let class = outlines(&self.texts, &Starter::default());
        let pairs = listed(ranking::compare_down_to(0.0, &class, &[]));
        let mut margin = Margin::default();
        for second in 0..self.texts.len() {
            for first in 0..second {
                let is_it =
                    |it: &&Pair| it.student == first && it.other == Other::Classmate(second);
                let share = pairs.iter().find(is_it).map_or(0.0, |it| it.share);
                if self.origins[first] == self.origins[second] {
                    margin.lowest_copy = share.min(margin.lowest_copy);
                } else {
                    margin.highest_other = share.max(margin.highest_other);
                }
            }
        }
        margin
    }

    /// For other tools to be measured on. A name starts with the program's origin.
    fn save(&self, folder: &Path) {
        fs::create_dir_all(folder).unwrap();
        for (place, (text, origin)) in self.texts.iter().zip(&self.origins).enumerate() {
            fs::write(folder.join(format!("{origin}-{place}.pep")), text).unwrap();
        }
    }
}

#[derive(Debug)]
struct Margin {
    lowest_copy: f64,
    highest_other: f64,
}

impl Default for Margin {
    fn default() -> Self {
        Self {
            lowest_copy: 1.0,
            highest_other: 0.0,
        }
    }
}

/// The manual's figures are what this prints.
fn assert_copies_rank_first(task: &str) {
    for (kind, tricks) in [("neutral", NEUTRAL), ("live", &Trick::ALL)] {
        let mut worst = Margin::default();
        for seed in 0..SEEDS {
            let class = MadeUpClass::new(task, tricks, seed);
            if let Some(folder) = std::env::var_os("PEP9_SAVE_CLASSES") {
                class.save(&Path::new(&folder).join(format!("{task}-{kind}-{seed}")));
            }

            let margin = class.margin();
            worst.lowest_copy = worst.lowest_copy.min(margin.lowest_copy);
            worst.highest_other = worst.highest_other.max(margin.highest_other);
            assert!(
                margin.lowest_copy > margin.highest_other,
                "{kind}, {seed}: {margin:?}"
            );
        }
        println!("{task}, {kind}: {worst:?}");
    }
}

#[test]
fn every_copy_ranks_above_every_other_pair_in_the_task_that_was_tuned_on() {
    assert_copies_rank_first("streak");
}

#[test]
fn every_copy_ranks_above_every_other_pair_in_the_task_that_was_not() {
    assert_copies_rank_first("runs");
}

#[test]
fn the_solutions_are_right_and_stay_so_in_disguise() {
    let tasks: [(&str, &str, &[u32]); 2] = [
        ("streak", "9 5 6 2 3 7 7 8 9 1\n", &[3, 12]),
        ("runs", "aabbbbcaa.\n", &[2, 4, 1, 2, 4, 4]),
    ];
    for (task, input, expected) in tasks {
        for (seed, text) in (0..).zip(solutions(task)) {
            assert_eq!(numbers_printed(&text, input), expected, "{text}");
            let copy = disguise(&text, &Trick::ALL, seed);
            assert_eq!(numbers_printed(&copy, input), expected, "{copy}");
        }
    }
}

#[test]
fn no_neutral_trick_lowers_the_share_at_all() {
    for (seed, text) in (0..).zip(solutions("streak")) {
        for &trick in NEUTRAL {
            let copy = disguise(&text, &[trick], seed);
            assert_eq!(
                pairs(&[text.clone(), copy])[0].share,
                1.0,
                "{trick:?}\n{text}"
            );
        }
    }
}

#[test]
fn the_matching_parts_are_the_same_instructions() {
    let text = solutions("streak").swap_remove(0);
    let copy = disguise(&text, &[Trick::Comment, Trick::Reorder, Trick::Nops], 1);
    let instruction = |text: &str, line: u32| {
        let program = assembled(text);
        program.text_of(program.statement_on(line).unwrap())
    };

    let parts = pairs(&[text.clone(), copy.clone()]).remove(0).parts;
    for MatchingPart { lines, other_lines } in &parts {
        assert_eq!(
            instruction(&text, lines.first),
            instruction(&copy, other_lines.first)
        );
        assert_eq!(
            instruction(&text, lines.last),
            instruction(&copy, other_lines.last)
        );
    }
    let covered: u32 = parts
        .iter()
        .map(|it| it.lines.last - it.lines.first + 1)
        .sum();
    assert!(covered >= 38, "{parts:?}");
}

#[test]
fn a_small_task_lists_nobody() {
    let twice = "DECI n,d\nLDWA n,d\nASLA\nSTWA n,d\nDECO n,d\nSTOP\nn: .BLOCK 2\n.END";
    let padded = disguise(twice, &[Trick::DeadCode, Trick::Nops, Trick::DeadCode], 0);
    let class = outlines(&[twice.into(), padded.clone(), padded], &Starter::default());
    assert!(matches!(compare(&class, &[]), Likeness::TooSmall));
}

#[test]
fn the_starter_counts_for_nothing_even_where_it_calls_none_of_its_code() {
    let given = disguise(&solutions("runs")[1], &[Trick::Rename], 0).replace("STOP", "RET");
    let given = format!("given: NOP0\n{given}");
    let finished = |own: &String| format!("CALL given\n{}{given}", own.replace(".END", ""));
    let class: Vec<String> = solutions("streak")[..2].iter().map(finished).collect();
    assert_eq!(pairs(&class).len(), 1);

    let starter = Starter::of(&assembled(&format!("STOP\n{given}")), MAP);
    assert!(listed(compare(&outlines(&class, &starter), &[])).is_empty());
}

#[test]
fn what_the_whole_class_has_counts_for_little() {
    let class = vec![solutions("streak").swap_remove(0); 40];
    assert!(pairs(&class).is_empty());
}

#[test]
fn earlier_work_is_compared_with_the_class_and_not_with_itself() {
    let all = solutions("streak");
    let class = [
        all[0].clone(),
        disguise(&all[4], NEUTRAL, 0),
        all[1].clone(),
    ];
    let earlier = [all[2].clone(), all[2].clone(), all[4].clone()];

    let none = Starter::default();
    let pairs = listed(compare(
        &outlines(&class, &none),
        &outlines(&earlier, &none),
    ));
    let found: Vec<_> = pairs.iter().map(|it| (it.student, it.other)).collect();
    assert_eq!(found, [(1, Other::Earlier(2))]);
}

#[test]
fn a_routine_that_only_the_tests_call_is_compared() {
    let program = assembled(&format!("STOP\nsolve: NOP0\n{}", solutions("streak")[0]));
    let outline = |routines| Outline::of(&program, MAP, routines, &Starter::default());
    assert_eq!(outline(&[]).size(), 0);
    assert_eq!(
        listed(compare(&[outline(&["solve"]), outline(&["solve"])], &[])).len(),
        1
    );
}

#[test]
fn a_large_class_has_a_bounded_list_in_which_a_lone_copy_is_found() {
    let none = Starter::default();
    let common = outlines(&solutions("streak"), &none);
    let rare = solutions("runs").swap_remove(0);
    let lone = outlines(&[disguise(&rare, NEUTRAL, 0), rare], &none);

    let mut class: Vec<Outline> = common.iter().cycle().take(3000).cloned().collect();
    class[7] = lone[0].clone();
    class[2900] = lone[1].clone();
    let pairs = listed(compare(&class, &[]));
    assert!(pairs.len() <= 6 * class.len());
    assert_eq!(
        (pairs[0].student, pairs[0].other),
        (7, Other::Classmate(2900))
    );
}

#[test]
fn odd_programs_have_an_outline() {
    let odd = [
        ".END",
        "a: BR a\n.END",
        "a: NOTA\nBR a\n.END",
        "a: STRO a,d\nBR a\n.END",
        "BR 9,x\nwhat",
    ];
    let class = outlines(&odd.map(String::from), &Starter::default());
    assert!(class.iter().all(|it| it.size() == 0));
}
