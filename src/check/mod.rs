//! Watches a run for the mistakes that the machine itself lets pass.
//!
//! The rules exist twice. The full rules look at the record of one step, and name its mistake:
//! they are in `control`, `stack`, `access`, `fit` and `official`. Most steps never reach them,
//! because `shortcut`, which is compiled into the fast loop, sees that they are sound.

mod access;
mod attention;
mod below;
mod control;
mod finding;
mod fit;
mod jumps;
mod layout;
mod meant;
mod official;
mod plan;
mod reports;
mod shadow;
mod shortcut;
mod stack;
mod variables;
mod wording;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use attention::Attention;
pub use finding::Finding;
use finding::Mistake;
use layout::{Content, Layout};
use official::OfficialFlags;
use plan::Planned;
use reports::Reports;
use shadow::Shadow;
use shortcut::Shortcut;
use stack::StackWatch;

use crate::image::Image;
use crate::inspect::{Allocations, Scope};
use crate::isa::{Address, Extent, Operation, decode};
use crate::lint::Kind;
use crate::machine::{Machine, State, Step, Stop};

/// A shorter run does not repay setting up the fast loop.
const SHORTEST_FAST_RUN: u64 = 32;

/// Follows one run from its start. A clone can follow a replay from the same point.
#[derive(Clone)]
pub struct Checker {
    image: Arc<Image>,
    layout: Arc<Layout>,
    plans: Arc<[Planned]>,
    undoubled_jumps: Arc<[Address]>,
    patches: Arc<[Address]>,
    allocations: Allocations,
    shadow: Shadow,
    stack: StackWatch,
    official: OfficialFlags,
    /// The instruction before this one.
    previous: Option<Address>,
    reports: Reports,
}

/// A moment of a run, as an observer is shown it.
#[derive(Clone, Copy)]
pub struct Sight<'s> {
    /// Absent after steps that needed no attention.
    pub step: Option<&'s Step>,
    pub scope: Scope<'s>,
    pub finding: Option<Finding>,
}

impl Checker {
    pub fn new(image: &Arc<Image>, allowed: &[Kind]) -> Self {
        let layout = Layout::of(image);
        let allocations = Allocations::new(image);
        let undoubled_jumps = jumps::undoubled(image);
        let plans = plan::make(image, &layout, allocations.allocator());
        let plans = plan::closed_at(&plans, &undoubled_jumps);
        let map = image.setup.map();

        Self {
            image: image.clone(),
            layout: Arc::new(layout),
            plans,
            undoubled_jumps: undoubled_jumps.into(),
            patches: meant::patches(image).into(),
            allocations,
            shadow: Shadow::new(image.bytes.len(), map),
            stack: StackWatch::new(image.bytes.len(), map),
            official: OfficialFlags::default(),
            previous: None,
            reports: Reports::new(allowed),
        }
    }

    /// Lets a comment with `allow KIND` silence that kind on its line. Grading never does.
    pub fn heeding_comments(mut self) -> Self {
        self.reports.heeds_comments = true;
        self
    }

    pub fn scope<'s>(&'s self, state: &'s State) -> Scope<'s> {
        Scope {
            image: &self.image,
            state,
            allocations: &self.allocations,
            frame: 0,
        }
    }

    /// Notes a value that was put in from outside the program.
    pub fn count_as_written(&mut self, extent: Extent) {
        self.shadow.count_as_written(extent);
    }

    /// Runs `machine` under the checks. `observer` sees each finding, and at least the steps that
    /// `attention` asks for.
    pub fn run(
        &mut self,
        machine: &mut Machine,
        budget: u64,
        attention: &Attention,
        observer: &mut dyn FnMut(Sight) -> ControlFlow<()>,
    ) -> Stop {
        let mut look = |checker: &mut Self, step: Option<&Step>, state: &State| {
            let finding = step.and_then(|step| checker.observe(step, state));
            observer(Sight {
                step,
                scope: checker.scope(state),
                finding,
            })
        };

        if attention.every_step || budget < SHORTEST_FAST_RUN {
            return machine.run_observed(budget, |step, state| look(self, Some(step), state));
        }

        let plans = plan::closed_at(&self.plans, &attention.addresses);
        let shortcut = Shortcut::new(self, &plans, attention);
        machine.run_guarded(budget, shortcut, &mut |shortcut, step, state| {
            let flow = look(shortcut.checker, step, state);
            shortcut.catch_up(step);
            flow
        })
    }

    /// The full rules. Gives the mistake that `step` made, unless it follows from an earlier one.
    fn observe(&mut self, step: &Step, state: &State) -> Option<Finding> {
        let pc = step.before.pc;
        let in_system = pc >= state.memory.map.rom_start;
        let mistake = if in_system {
            self.mistake_in_system(step, state)
        } else {
            self.mistake_in_program(step, state)
        };
        let mistake = mistake.filter(|&mistake| !self.is_meant(mistake, step, state));
        let finding = mistake.and_then(|mistake| self.reports.admit(&self.image, pc, mistake));

        // The rules judge a step by what was known before it, so it is recorded last.
        if in_system {
            self.shadow.observe_in_system(step);
        } else {
            let planned = self.plans.get(pc.index());
            let keeps_arguments = planned.is_some_and(|it| it.plan.keeps_arguments);
            self.shadow.observe(step, state, keeps_arguments);
        }
        self.allocations.observe(step, state);
        self.stack.note_heap(&self.allocations);
        self.previous = Some(pc);

        finding
    }

    /// Without types or a frame layout, little can be known of an operating system.
    fn mistake_in_system(&self, step: &Step, state: &State) -> Option<Mistake> {
        match step.operation {
            Operation::Return => self.unbalanced(step, state),
            Operation::ReturnFromTrap => stack::unbalanced_handler(step, state),
            _ => access::writes_rom(step.written?, state),
        }
    }

    /// One instruction gives one finding: the one that best names its mistake.
    fn mistake_in_program(&mut self, step: &Step, state: &State) -> Option<Mistake> {
        // With quirks, this machine already does as the official one.
        let difference = if self.image.setup.quirks {
            None
        } else {
            self.official.observe(&self.image, step, state)
        };

        let has_source = self.image.program.is_some();
        if has_source && self.layout.content(step.before.pc) != Content::Opcode {
            return self.astray(step);
        }

        match step.operation {
            Operation::Return => self.unbalanced(step, state),
            Operation::ReturnFromTrap => None,
            // What a trap with a new name does with its operand cannot be known.
            Operation::Trap(_) if self.is_renamed(step) => None,
            Operation::Trap(_) if self.image.setup.system.is_some() => {
                self.wrong_access(&step.as_standard_trap(&state.memory), state)
            }
            Operation::Call => self
                .overflow(step, state)
                .or_else(|| access::writes_rom(step.written?, state))
                .or_else(|| self.wrong_access(step, state))
                .or_else(|| self.undoubled_jump(step)),
            _ => self
                .overflow(step, state)
                .or_else(|| self.wrong_access(step, state))
                .or_else(|| self.undoubled_jump(step))
                .or(difference),
        }
    }

    fn is_renamed(&self, trap: &Step) -> bool {
        let instruction = decode(trap.opcode).instruction;
        self.image.setup.mnemonics.is_renamed(instruction)
    }
}
