//! One run of one program on one input.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::call::Stage;
use super::conduct::Conduct;
use super::coverage::Tally;
use super::spec::Case;
use crate::check::{Attention, Checker};
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::machine::{Machine, State};
use crate::run::{Limits, Run};

/// A program that is ready for its trials.
pub struct Subject {
    pub image: Arc<Image>,
    /// Absent if no run needs watching.
    pub attention: Option<Attention>,
    pub is_system: bool,
    /// As it is before a run. It is made when first needed.
    checker: Option<Checker>,
}

pub struct Outcome {
    /// Without prompts, if the case ignores them.
    pub output: Vec<u8>,
    pub printed: u64,
    /// Why it did not come to a proper end.
    pub crash: Option<Diagnostic>,
    /// A wrong result, variable or register.
    pub complaint: Option<String>,
    pub conduct: Conduct,
}

impl Subject {
    pub fn new(image: Arc<Image>, attention: Option<Attention>, is_system: bool) -> Self {
        Self {
            image,
            attention,
            is_system,
            checker: None,
        }
    }

    pub fn try_out(
        &mut self,
        case: &Case,
        input: &[u8],
        most_output: u64,
        mut tally: Option<&mut Tally>,
    ) -> Outcome {
        let image = &self.image;
        let mut run = Run::on_input(
            image.machine(),
            input,
            Limits {
                steps: case.max_steps,
                output: most_output,
                ..Limits::NONE
            },
        );
        run.machine.input.marks_reads = case.ignores_prompts;
        let (mut conduct, mut complaint) = (Conduct::default(), None);
        let is_watched = self.attention.is_some()
            || case.call.is_some()
            || !case.expect.is_empty()
            || !case.scene.is_empty();
        let ending = if is_watched {
            let mut checker = self
                .checker
                .get_or_insert_with(|| Checker::new(image, &[]))
                .clone();
            let stage = match set_scene(case, image, &mut run.machine.state, &mut checker) {
                Ok(stage) => stage,
                Err(why) => {
                    return Outcome {
                        output: Vec::new(),
                        printed: 0,
                        crash: Some(Diagnostic::error(why)),
                        complaint,
                        conduct,
                    };
                }
            };
            let mut attention = self.attention.clone().unwrap_or_default();
            attention
                .written
                .extend(stage.as_ref().map(|stage| stage.above));
            attention.every_step = tally.is_some();
            let mut trespass = None;
            let ending = run.finish(|machine, budget| {
                checker.run(machine, budget, &attention, &mut |sight| {
                    conduct.observe(sight, self.is_system);
                    if let Some(step) = sight.step {
                        tally.iter_mut().for_each(|tally| tally.observe(step));
                        trespass = trespass.or(stage
                            .as_ref()
                            .filter(|it| it.is_trespass(step, sight.scope.state))
                            .map(|_| step.before.pc));
                    }
                    ControlFlow::Continue(())
                })
            });
            let state = &run.machine.state;
            complaint = trespass
                .map(|site| {
                    format!(
                        "the routine writes above its own cells, at {}",
                        image.position(site)
                    )
                })
                .or_else(|| {
                    case.call
                        .as_ref()
                        .zip(stage.as_ref())
                        .and_then(|(call, stage)| call.complaint(stage, state))
                })
                .or_else(|| {
                    case.expect
                        .iter()
                        .find_map(|expectation| expectation.complaint(checker.scope(state)))
                });
            ending
        } else {
            run.finish(Machine::run)
        };
        let output = run
            .take_output()
            .split_off(run.printed_at_last_read as usize);
        Outcome {
            output,
            printed: run.printed,
            crash: ending.explain(image, &run.machine.state),
            complaint,
            conduct,
        }
    }
}

fn set_scene(
    case: &Case,
    image: &Image,
    state: &mut State,
    checker: &mut Checker,
) -> Result<Option<Stage>, String> {
    for setting in &case.scene {
        let target = setting.target(checker.scope(state))?;
        setting.establish(&target, image, state)?;
    }
    case.call
        .as_ref()
        .map(|call| call.stage(image, state, checker))
        .transpose()
}
