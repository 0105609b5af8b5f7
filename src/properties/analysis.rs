//! The static analysis ends on any program, and what it calls certain is so.

use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};

use super::{assert_harmless, programs, seeded};
use crate::flow::Trust;
use crate::image::{Image, Model};
use crate::isa::Operation;
use crate::lint::find_mistakes;
use crate::run::{Limits, Run};

/// Compares depths for as long as the run keeps to the program as it was written. Gives how many it compared.
fn compare_depths(image: &Image, Model { program, flow }: Model) -> u64 {
    let mut run = Run::on_input(image.machine(), b"3 1 3 y 2", Limits::steps(Some(5000)));
    let (top, mut compared, mut has_left) = (run.machine.state.cpu.sp, 0, false);
    run.finish(|machine, budget| {
        machine.run_observed(budget, |step, state| {
            let index = program.index_at(step.before.pc).filter(|&index| {
                program.statements[index].address() == step.before.pc
                    && flow.graph.nodes[index].is_reachable
            });
            let Some(index) = index.filter(|_| !has_left) else {
                has_left = true;
                return ControlFlow::Continue(());
            };
            if let Some(depth) = flow.depths.trusted(index, Trust::Certain) {
                let base = step.call.map_or(top, |call| call.slot);
                assert_eq!(
                    depth as u16,
                    base.above(step.before.sp),
                    "line {} of\n{}",
                    program.statements[index].line,
                    program.source.text()
                );
                compared += 1;
            }
            let target = program
                .index_at(state.cpu.pc)
                .filter(|&to| program.statements[to].address() == state.cpu.pc);
            has_left = step.written.is_some_and(|it| {
                it.addresses().any(|at| {
                    program
                        .statement_at(at)
                        .is_some_and(|it| it.is_instruction())
                })
            }) || match step.operation {
                Operation::Return => step
                    .call
                    .is_none_or(|call| call.site + 3 != state.cpu.pc || call.slot > step.before.sp),
                // A routine that pops its own return address and calls on has left its frame.
                Operation::Call if step.call.is_some_and(|call| call.slot < step.before.sp) => true,
                _ => target.is_none_or(|to| {
                    !flow.graph.jumps(index).contains(&to)
                        && flow.graph.nodes[index].next != Some(to)
                }),
            };
            ControlFlow::Continue(())
        })
    });
    compared
}

#[test]
fn a_certain_depth_is_the_depth_that_a_run_has() {
    let compared = std::cell::Cell::new(0);
    let config = Config {
        cases: 4 * seeded().cases,
        ..seeded()
    };
    let result = TestRunner::new(config.clone()).run(&programs::any_image().no_shrink(), |image| {
        let model = image.model().unwrap();
        find_mistakes(model.program, model.flow, image.setup.map(), &[])
            .iter()
            .for_each(|it| assert_harmless(&it.to_string()));
        compared.update(|compared| compared + compare_depths(&image, model));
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
    assert!(
        compared.get() > 20 * u64::from(config.cases),
        "only {} depths were compared",
        compared.get()
    );
}
