//! One run of one program on one input.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::call::Stage;
use super::conduct::Conduct;
use super::coverage::Tally;
use super::expect::SceneError;
use super::privacy::LastPlace;
use super::spec::Case;
use crate::check::{Attention, Checker};
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::machine::{Machine, State};
use crate::run::{Limits, Run};
use crate::text::latin1_to_string;

/// A program that is ready for its trials.
pub struct Subject {
    pub image: Arc<Image>,
    /// Absent if no run needs watching.
    pub attention: Option<Attention>,
    pub is_system: bool,
    /// As it is before a run. It is made when first needed.
    checker: Option<Checker>,
}

#[derive(Default)]
pub struct Outcome {
    /// Without prompts, if the case ignores them.
    pub output: Vec<u8>,
    pub printed: u64,
    /// How much was printed before the last read of input.
    pub prompt_len: usize,
    /// Why it did not come to a proper end.
    pub crash: Option<Diagnostic>,
    pub last_place: LastPlace,
    /// A wrong result, variable or register.
    pub complaint: Option<String>,
    pub conduct: Conduct,
}

impl Outcome {
    /// Whether something was printed, but ignoring prompts left nothing of it.
    pub fn is_all_prompts(&self) -> bool {
        self.printed > self.output.len() as u64 && latin1_to_string(&self.output).trim().is_empty()
    }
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
        tally: Option<&mut Tally>,
    ) -> Outcome {
        let limits = Limits {
            steps: case.max_steps,
            output: most_output,
            ..Limits::NONE
        };
        let mut run = Run::on_input(self.image.machine(), input, limits);
        run.machine.input.marks_reads = true;

        let mut outcome = Outcome::default();
        let looks_inside = case.call.is_some() || !case.expect.is_empty() || !case.scene.is_empty();
        if self.attention.is_none() && !looks_inside {
            let ending = run.finish(Machine::run);
            outcome.crash = ending.explain(&self.image, &run.machine.state);
        } else if let Err(error) = self.watch(&mut run, case, tally, &mut outcome) {
            outcome.crash = Some(Diagnostic::error(error.to_string()));
        }

        outcome.output = run.take_output();
        outcome.prompt_len = run.printed_at_last_read as usize;
        if case.ignores_prompts {
            outcome.output.drain(..outcome.prompt_len);
        }
        outcome.printed = run.printed;
        outcome.last_place = LastPlace::of(&run.machine.state);
        outcome
    }

    /// Sets the scene, and finishes the run under the checks.
    fn watch(
        &mut self,
        run: &mut Run,
        case: &Case,
        mut tally: Option<&mut Tally>,
        outcome: &mut Outcome,
    ) -> Result<(), SceneError> {
        let image = &self.image;
        let mut checker = self
            .checker
            .get_or_insert_with(|| Checker::new(image, &[]))
            .clone();
        let stage = set_scene(case, image, &mut run.machine.state, &mut checker)?;

        let mut attention = self.attention.clone().unwrap_or_default();
        attention.written.extend(stage.as_ref().map(|it| it.above));
        attention.every_step = tally.is_some();

        let mut trespass = None;
        let ending = run.finish(|machine, budget| {
            checker.run(machine, budget, &attention, &mut |sight| {
                outcome.conduct.observe(sight, self.is_system);
                let Some(step) = sight.step else {
                    return ControlFlow::Continue(());
                };

                if let Some(tally) = &mut tally {
                    tally.observe(step);
                }
                let state = sight.scope.state;
                if stage.as_ref().is_some_and(|it| it.is_trespass(step, state)) {
                    // A trap's handler writes where the trap tells it to.
                    trespass
                        .get_or_insert(LastPlace::of(state).trap_site.unwrap_or(step.before.pc));
                }
                ControlFlow::Continue(())
            })
        });

        let state = &run.machine.state;
        let mut complaints = Vec::new();
        if let Some(site) = trespass {
            let position = image.position(site);
            complaints.push(format!(
                "the routine writes above its own cells, at {position}"
            ));
        }
        if let (Some(call), Some(stage)) = (&case.call, &stage) {
            complaints.extend(call.complaint(stage, state));
        }
        complaints.extend(
            case.expect
                .iter()
                .find_map(|it| it.complaint(checker.scope(state))),
        );

        outcome.complaint = complaints.into_iter().next();
        outcome.crash = ending.explain(image, state);
        Ok(())
    }
}

fn set_scene(
    case: &Case,
    image: &Image,
    state: &mut State,
    checker: &mut Checker,
) -> Result<Option<Stage>, SceneError> {
    for setting in &case.scene {
        let target = setting.target(checker.scope(state))?;
        setting.establish(&target, image, state)?;
    }
    match &case.call {
        Some(call) => Ok(Some(call.stage(image, state, checker)?)),
        None => Ok(None),
    }
}
