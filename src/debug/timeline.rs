//! A run that can go back. It keeps a copy of the machine now and then, and replays from the nearest.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Origin, Tripwire};
use crate::check::{Attention, Checker, Sight};
use crate::image::Image;
use crate::inspect::Scope;
use crate::machine::{Input, State};
use crate::run::{Limits, Progress, Run};

/// The steps between two checkpoints, and so the most that going back must replay.
const INTERVAL: u64 = 1 << 17;
/// History reaches back at least this many steps.
const REACH: u64 = 96 * INTERVAL;
/// Each new value adds a checkpoint, so their number needs a limit of its own.
const MOST_CHECKPOINTS: usize = 400;
/// One step back is often followed by more, so a long replay leaves a checkpoint this near its end.
const NEAR: u64 = 1 << 12;
const KEPT_OUTPUT: usize = 1 << 21;

#[derive(Clone)]
struct Checkpoint {
    state: State,
    checker: Checker,
    printed: u64,
    /// A replay cannot repeat a change from outside, so going back past it undoes it.
    is_altered: bool,
}

/// A value that the user set.
#[derive(Clone)]
struct HandEdit {
    moment: u64,
    target: Origin,
}

#[derive(Clone)]
pub struct Timeline {
    run: Run,
    checker: Checker,
    /// Oldest first, and never empty. Some may be later than the present.
    checkpoints: VecDeque<Checkpoint>,
    near: Option<Checkpoint>,
    furthest: u64,
    /// A change by hand lies before the start of history.
    has_old_alteration: bool,
    /// The output from byte `output_start` on. It may go on past the present.
    output: Vec<u8>,
    output_start: u64,
    /// Oldest first.
    hand_edits: Vec<HandEdit>,
    pub tripwire: Option<Tripwire>,
    pub tripped_at: Option<State>,
}

impl Timeline {
    pub fn new(image: &Arc<Image>, input: Input, max_steps: Option<u64>) -> Self {
        let mut run = Run::new(image.machine(), Limits::steps(max_steps));
        run.machine.input = input;
        let mut timeline = Self {
            run,
            checker: Checker::new(image, &[]).heeding_comments(),
            checkpoints: VecDeque::new(),
            near: None,
            furthest: 0,
            has_old_alteration: false,
            output: Vec::new(),
            output_start: 0,
            hand_edits: Vec::new(),
            tripwire: None,
            tripped_at: None,
        };
        timeline.save(false);
        timeline
    }

    pub fn state(&self) -> &State {
        &self.run.machine.state
    }

    pub fn now(&self) -> u64 {
        self.state().steps
    }

    pub fn earliest(&self) -> u64 {
        self.checkpoints[0].state.steps
    }

    pub fn furthest(&self) -> u64 {
        self.furthest
    }

    pub fn scope(&self) -> Scope<'_> {
        self.checker.scope(self.state())
    }

    pub fn output(&self) -> (u64, &[u8]) {
        (
            self.output_start,
            &self.output[..(self.run.printed - self.output_start) as usize],
        )
    }

    pub fn input(&self) -> &Input {
        &self.run.machine.input
    }

    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.run.machine.input
    }

    /// The index of the last checkpoint at or before `moment`, or else of the first.
    fn index_at(&self, moment: u64) -> usize {
        self.checkpoints
            .partition_point(|checkpoint| checkpoint.state.steps <= moment)
            .saturating_sub(1)
    }

    pub fn checkpoint_before(&self, moment: u64) -> u64 {
        self.checkpoints[self.index_at(moment.saturating_sub(1))]
            .state
            .steps
    }

    /// The same, counting a change that is too long ago to be undone.
    pub fn was_ever_altered(&self) -> bool {
        self.has_old_alteration || self.is_altered()
    }

    pub fn is_altered(&self) -> bool {
        self.checkpoints
            .iter()
            .any(|checkpoint| checkpoint.is_altered)
    }

    /// The last moment of history at which the user set any of `origin`.
    pub fn set_by_hand(&self, origin: Origin) -> Option<u64> {
        let mut edits = self.hand_edits.iter();
        let last = edits.rfind(|edit| edit.target.overlaps(origin))?;
        (last.moment >= self.earliest()).then_some(last.moment)
    }

    pub fn alter(&mut self, target: Origin, change: impl FnOnce(&mut State, &mut Checker)) {
        change(&mut self.run.machine.state, &mut self.checker);
        self.input_mut().stop_waiting();
        self.forget_after(self.now(), self.run.printed);
        self.save(true);

        let moment = self.now();
        self.hand_edits.push(HandEdit { moment, target });
    }

    /// Runs at most `budget` steps. Also gives what they printed.
    pub fn run(
        &mut self,
        budget: u64,
        attention: &Attention,
        observer: &mut dyn FnMut(Sight) -> ControlFlow<()>,
    ) -> (Progress, Vec<u8>) {
        let due = self.checkpoints[self.index_at(self.now())].state.steps + INTERVAL;
        let progress = self.advance(budget.min(due - self.now()), attention, observer);

        let printed = self.run.take_output();
        let new =
            self.run
                .printed
                .saturating_sub(self.output_start + self.output.len() as u64) as usize;
        self.output
            .extend_from_slice(&printed[printed.len() - new..]);
        if new > 0 && self.output.len() > 2 * KEPT_OUTPUT {
            self.output_start += self.output.drain(..self.output.len() - KEPT_OUTPUT).len() as u64;
        }
        self.furthest = self.furthest.max(self.now());
        if self.now() == due
            && self
                .checkpoints
                .back()
                .is_some_and(|last| last.state.steps < due)
        {
            self.save(false);
        }
        (progress, printed)
    }

    fn advance(
        &mut self,
        budget: u64,
        attention: &Attention,
        observer: &mut dyn FnMut(Sight) -> ControlFlow<()>,
    ) -> Progress {
        // A replay has passed the tripwire before.
        let may_trip = self.tripped_at.is_none() && self.now() + budget > self.furthest;
        let Some(tripwire) = self.tripwire.as_ref().filter(|_| may_trip) else {
            return self.run.advance(budget, |machine, budget| {
                self.checker.run(machine, budget, attention, observer)
            });
        };

        let attention = tripwire.widen(attention);
        let mut observe = |sight: Sight| {
            if self.tripped_at.is_none() && tripwire.is_tripped_by(sight) {
                self.tripped_at = Some(sight.scope.state.clone());
            }
            observer(sight)
        };
        self.run.advance(budget, |machine, budget| {
            self.checker.run(machine, budget, &attention, &mut observe)
        })
    }

    /// Runs forward again to `target`, which the run has reached before.
    pub fn replay(&mut self, target: u64, attention: &Attention, observer: &mut dyn FnMut(Sight)) {
        let mut pass = |sight: Sight| {
            observer(sight);
            ControlFlow::Continue(())
        };
        while self.now() < target
            && self.run(target - self.now(), attention, &mut pass).0 == Progress::Paused
        {}
    }

    /// Goes to exactly `target`, or as near as history reaches.
    pub fn seek(&mut self, target: u64) {
        let index = self.index_at(target);

        // Going back past an alteration undoes it, and so all that followed from it.
        let mut later = self.checkpoints.iter().skip(index + 1);
        if let Some(undone) = later.find(|it| it.is_altered) {
            let (moment, printed) = (undone.state.steps, undone.printed);
            self.forget_after(moment - 1, printed);
            self.furthest = moment;
        }

        self.restore_before(target, index);

        // A checkpoint near the target keeps the next steps back quick.
        let is_far = target.saturating_sub(self.now()) > 2 * NEAR;
        if is_far {
            self.replay(target - NEAR, &Attention::default(), &mut |_| {});
            self.near = Some(self.checkpoint(false));
        }
        self.replay(target, &Attention::default(), &mut |_| {});
    }

    /// Takes the closest start for a replay to `target`: checkpoint `index`, the near one, or the present.
    fn restore_before(&mut self, target: u64, index: usize) {
        let regular = &self.checkpoints[index];
        let base = match &self.near {
            Some(near) if (regular.state.steps..=target).contains(&near.state.steps) => near,
            _ => regular,
        };
        let is_on_the_way = (base.state.steps..=target).contains(&self.now());
        if is_on_the_way {
            return;
        }

        self.run.machine.state = base.state.clone();
        self.checker = base.checker.clone();
        self.run.printed = base.printed;
        self.input_mut().stop_waiting();

        // Output that is no longer kept is kept afresh from here, so later checkpoints cannot be jumped to.
        if self.run.printed < self.output_start {
            self.output = Vec::new();
            self.output_start = self.run.printed;
            self.forget_after(self.now(), self.run.printed);
        }
    }

    /// Goes to just before the step that printed byte `index`, if that is past and still in history.
    pub fn seek_printing(&mut self, index: u64) -> bool {
        let after = self
            .checkpoints
            .partition_point(|checkpoint| checkpoint.printed <= index);
        let Some(before) = after.checked_sub(1).filter(|_| index < self.run.printed) else {
            return false;
        };
        let (mut low, mut high) = (
            self.checkpoints[before].state.steps,
            self.checkpoints
                .get(after)
                .map_or(u64::MAX, |it| it.state.steps)
                .min(self.now()),
        );
        while high - low > 1 {
            let middle = low.midpoint(high);
            self.seek(middle);
            *if self.run.printed > index {
                &mut high
            } else {
                &mut low
            } = middle;
        }
        self.seek(low);
        true
    }

    fn forget_after(&mut self, moment: u64, printed: u64) {
        self.checkpoints.truncate(self.index_at(moment) + 1);
        self.output
            .truncate(printed.saturating_sub(self.output_start) as usize);
        (self.near, self.furthest) = (None, moment);
        self.hand_edits.retain(|edit| edit.moment <= moment);
        self.tripped_at.take_if(|state| state.steps > moment);
    }

    fn checkpoint(&self, is_altered: bool) -> Checkpoint {
        Checkpoint {
            state: self.state().clone(),
            checker: self.checker.clone(),
            printed: self.run.printed,
            is_altered,
        }
    }

    fn save(&mut self, is_altered: bool) {
        let now = self.now();
        self.checkpoints.pop_back_if(|last| last.state.steps == now);
        self.checkpoints.push_back(self.checkpoint(is_altered));
        while self.checkpoints.len() > MOST_CHECKPOINTS
            || self
                .checkpoints
                .get(1)
                .is_some_and(|next| now - next.state.steps >= REACH)
        {
            let oldest = self.checkpoints.pop_front();
            self.has_old_alteration |= oldest.is_some_and(|it| it.is_altered);
        }
    }
}
