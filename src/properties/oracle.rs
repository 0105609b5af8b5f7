//! `pep9 check` and the checks of a run, measured on generated programs.
//!
//! These tests need no labels: a program is correct by its making, and a mistake is known because
//! it was planted. `PROPTEST_CASES` sets how many programs there are, and `--nocapture` shows the
//! counts.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use proptest::test_runner::RngSeed;

use super::generator::{Dice, Mistake, Plan, Planted, Style};
use super::seeded;
use crate::check::{Attention, Checker};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::image::{Image, Setup};
use crate::lint::find_mistakes;
use crate::run::{Ending, Limits, Run};

/// Several times what any correct program takes. One with a mistake may never end.
const MOST_STEPS: u64 = 100_000;

/// The least share of the planted mistakes, in percent, that must be named at their line. Each lies
/// a little below what a long run measures.
const LEAST_NAMED_BEFORE_RUN: usize = 55;
const LEAST_NAMED_IN_ALL: usize = 60;

fn seeds() -> Range<u64> {
    let config = seeded();
    let RngSeed::Fixed(seed) = config.rng_seed else {
        unreachable!("the seed is always fixed");
    };
    // Runs with different seeds have no program in common.
    let first = seed << 32;
    first..first + u64::from(config.cases)
}

fn assemble(source: &str) -> Arc<Image> {
    let assembled = Setup::default().assemble(&Source::new("p.pep", source));
    let (image, _) = assembled.unwrap_or_else(|error| panic!("{error}\n{source}"));
    Arc::new(image)
}

fn warnings_before_run(image: &Image) -> Vec<Diagnostic> {
    let model = image.model().unwrap();
    let mut findings = find_mistakes(model.program, model.flow, image.setup.map(), &[]);
    findings.retain(|finding| finding.severity != Severity::Hint);
    findings
}

struct Outcome {
    has_stopped: bool,
    output: Vec<u8>,
    warnings: Vec<Diagnostic>,
}

fn run_with_checks(image: &Arc<Image>) -> Outcome {
    let input = "7 3 12 0 500 1 6 ".repeat(200);
    let mut run = Run::on_input(
        image.machine(),
        input.as_bytes(),
        Limits::steps(Some(MOST_STEPS)),
    );
    // The official tools set some flags otherwise. That is no mistake of the program.
    let mut checker = Checker::new(image, &[crate::lint::Kind::DiffersInPep9]);

    let mut warnings = Vec::new();
    let ending = run.finish(|machine, budget| {
        checker.run(machine, budget, &Attention::default(), &mut |sight| {
            warnings.extend(sight.finding.map(|finding| finding.explain(image)));
            ControlFlow::Continue(())
        })
    });

    Outcome {
        has_stopped: matches!(ending, Ending::Halted),
        output: run.take_output(),
        warnings,
    }
}

#[test]
fn no_correct_program_draws_a_warning() {
    let mut lines = 0;
    let mut alarms = Vec::new();
    for seed in seeds() {
        let dice = &mut Dice::new(seed);
        let (plan, style) = (Plan::invent(dice), Style::pick(dice));
        let source = plan.compile(style).source();
        lines += source.lines().count();

        let image = assemble(&source);
        let mut warnings = warnings_before_run(&image);
        warnings.extend(run_with_checks(&image).warnings);
        if let Some(warning) = warnings.first() {
            alarms.push(format!("seed {seed}, {style:?}\n{warning}\n{source}"));
        }
    }

    let programs = seeds().count();
    println!(
        "{} of {programs} correct programs, of {lines} lines in all, drew a warning",
        alarms.len()
    );
    let shortest = alarms.iter().min_by_key(|alarm| alarm.len());
    assert!(shortest.is_none(), "{}", shortest.unwrap());
}

/// This checks the generator: a style that were compiled wrongly would print something else.
#[test]
fn a_plan_prints_the_same_in_any_style() {
    for seed in seeds() {
        let dice = &mut Dice::new(seed);
        let plan = Plan::invent(dice);
        let [one, other] = [Style::pick(dice), Style::pick(dice)].map(|style| {
            let source = plan.compile(style).source();
            let outcome = run_with_checks(&assemble(&source));
            assert!(
                outcome.has_stopped && !outcome.output.is_empty(),
                "seed {seed}\n{source}"
            );
            outcome.output
        });
        assert_eq!(one, other, "seed {seed}");
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    planted: usize,
    named_before_run: usize,
    /// Before the run or during it.
    named: usize,
}

impl Tally {
    fn add(&mut self, is_named_before_run: bool, is_named: bool) {
        self.planted += 1;
        self.named_before_run += usize::from(is_named_before_run);
        self.named += usize::from(is_named);
    }

    fn print(self, title: &str) {
        println!(
            "{title:20} {:7} {:10} {:9}",
            self.planted, self.named_before_run, self.named
        );
    }
}

/// Whether some warning points at the mistake, as its own place or as one that is related.
fn is_named(planted: &Planted, warnings: &[Diagnostic]) -> bool {
    let mut labels = warnings.iter().flat_map(|warning| &warning.labels);
    labels.any(|label| {
        planted
            .lines
            .contains(&label.source.line_number(label.span))
    })
}

#[test]
fn most_planted_mistakes_are_named_at_their_line() {
    let mut all = Tally::default();
    let mut by_kind: BTreeMap<Mistake, Tally> = BTreeMap::new();
    for seed in seeds() {
        let dice = &mut Dice::new(seed);
        let planted = Plan::invent(dice).compile(Style::pick(dice)).plant(dice);

        let image = assemble(&planted.source);
        let before_run = is_named(&planted, &warnings_before_run(&image));
        let at_all = before_run || is_named(&planted, &run_with_checks(&image).warnings);
        all.add(before_run, at_all);
        by_kind
            .entry(planted.mistake)
            .or_default()
            .add(before_run, at_all);
    }

    println!("mistake              planted before-run or-in-run");
    for (mistake, tally) in by_kind {
        tally.print(&format!("{mistake:?}"));
    }
    all.print("all");

    assert!(100 * all.named_before_run >= LEAST_NAMED_BEFORE_RUN * all.planted);
    assert!(100 * all.named >= LEAST_NAMED_IN_ALL * all.planted);
}
