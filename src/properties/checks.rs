//! The checks in the fast loop find just what the full rules do.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};

use super::{assert_harmless, programs, seeded};
use crate::check::{Attention, Checker};
use crate::image::Image;
use crate::machine::State;
use crate::run::{Limits, Run};

/// Each finding with its step, the last state, and how many steps got the full rules.
fn check(image: &Arc<Image>, every_step: bool) -> (Vec<(u64, String)>, State, u64) {
    let mut run = Run::on_input(image.machine(), b"3 1 3 y 2", Limits::steps(Some(30_000)));
    let (mut checker, mut findings, mut examined) = (Checker::new(image, &[]), Vec::new(), 0);
    run.finish(|machine, budget| {
        checker.run(
            machine,
            budget.min(4001),
            &Attention {
                every_step,
                ..Attention::default()
            },
            &mut |sight| {
                examined += u64::from(sight.step.is_some());
                findings.extend(
                    sight.finding.map(|finding| {
                        (sight.scope.state.steps, finding.explain(image).to_string())
                    }),
                );
                ControlFlow::Continue(())
            },
        )
    });
    (findings, run.machine.state, examined)
}

#[test]
fn the_shortcut_equals_the_full_rules() {
    let tally = std::cell::Cell::new((0, 0, 0));
    let config = Config {
        cases: 4 * seeded().cases,
        ..seeded()
    };
    let result = TestRunner::new(config.clone()).run(&programs::any_image().no_shrink(), |image| {
        let ((plain, end, steps), (tuned, tuned_end, examined)) =
            (check(&image, true), check(&image, false));
        prop_assert_eq!(&plain, &tuned);
        prop_assert!(end == tuned_end);
        plain.iter().for_each(|(_, text)| assert_harmless(text));
        tally.update(|(faulty, all, slow)| {
            (
                faulty + u32::from(!plain.is_empty()),
                all + steps,
                slow + examined,
            )
        });
        Ok(())
    });
    result
        .map_err(|error| {
            error
                .to_string()
                .split("minimal failing")
                .next()
                .unwrap()
                .to_owned()
        })
        .unwrap();
    let (faulty, steps, examined) = tally.get();
    assert!(
        faulty > config.cases / 4 && examined < steps / 2,
        "{faulty} had findings; {examined} of {steps} steps were examined"
    );
}
