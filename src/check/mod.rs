//! Watches a run for the mistakes that the machine itself lets pass.

mod access;
mod finding;
mod layout;
mod official;
mod plan;
mod shadow;
mod shortcut;
mod stack;
mod wording;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

pub use finding::Finding;
use finding::Mistake;
use layout::{Content, Layout};
use official::OfficialFlags;
use plan::Plan;
use shadow::Shadow;
pub use shortcut::Attention;
use shortcut::Shortcut;
use stack::StackWatch;

use crate::asm::Dot;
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
    plans: Arc<[Plan]>,
    allocations: Allocations,
    shadow: Shadow,
    stack: StackWatch,
    official: OfficialFlags,
    /// The instruction before this one.
    previous: Option<Address>,
    /// Once control or the stack has gone astray, all that follows is noise.
    derailed: bool,
    allowed: Vec<Kind>,
    reported: HashSet<Subject>,
}

/// What has been reported on, and so is not reported again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Line(Address, Kind),
    /// The line that defines a symbol which was misused.
    Symbol(u32),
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
        let (layout, allocations) = (Layout::of(image), Allocations::new(image));
        Self {
            image: image.clone(),
            plans: plan::make(image, &layout, allocations.allocator()),
            layout: Arc::new(layout),
            allocations,
            shadow: Shadow::new(image.bytes.len(), image.setup.map()),
            stack: StackWatch::new(image.bytes.len(), image.setup.map()),
            official: OfficialFlags::default(),
            previous: None,
            derailed: false,
            allowed: allowed.into(),
            reported: HashSet::new(),
        }
    }

    pub fn scope<'s>(&'s self, state: &'s State) -> Scope<'s> {
        Scope {
            image: &self.image,
            state,
            allocations: &self.allocations,
            frame: 0,
        }
    }

    /// Runs `machine` under the checks. `observer` sees at least the steps that `attention` asks for, and each finding.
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
        let plans = attention.close(&self.plans);
        machine.run_guarded(
            budget,
            Shortcut::new(self, &plans, attention),
            &mut |shortcut, step, state| {
                let flow = look(shortcut.checker, step, state);
                shortcut.refresh(step);
                flow
            },
        )
    }

    /// The full rules. Gives the mistake that `step` made, unless it merely follows from an earlier one.
    fn observe(&mut self, step: &Step, state: &State) -> Option<Finding> {
        let in_system = step.before.pc >= state.memory.map.rom_start;
        let mistake = if in_system {
            self.in_system(step, state)
        } else {
            self.in_program(step, state)
        };
        let finding = mistake.and_then(|mistake| self.report(step, mistake));
        self.shadow
            .observe(step, state, in_system, self.keeps_arguments(step));
        self.allocations.observe(step, state);
        self.stack.note_heap(&self.allocations);
        self.previous = Some(step.before.pc);
        finding
    }

    fn keeps_arguments(&self, step: &Step) -> bool {
        self.plans
            .get(step.before.pc.index())
            .is_some_and(|plan| plan.keeps_arguments)
    }

    /// Notes a value that was put in from outside the program.
    pub fn count_as_written(&mut self, extent: Extent) {
        self.shadow.mark(extent, shadow::WRITTEN);
    }

    /// Without types or a frame layout, little can be known of an operating system.
    fn in_system(&mut self, step: &Step, state: &State) -> Option<Mistake> {
        self.unbalanced(step, state)
            .or_else(|| Self::writes_rom(step.written?, state))
    }

    /// One instruction gives one finding: the one that best names its mistake.
    fn in_program(&mut self, step: &Step, state: &State) -> Option<Mistake> {
        let differs = if self.image.setup.quirks {
            None
        } else {
            self.official.observe(&self.image, step, state)
        };
        if self.layout.content(step.before.pc) != Content::Opcode && self.image.program.is_some() {
            return self.astray(step);
        }
        match step.operation {
            Operation::Return => self.unbalanced(step, state),
            Operation::ReturnFromTrap => None,
            // What a trap with a new name does with its operand cannot be known.
            Operation::Trap(_)
                if self
                    .image
                    .setup
                    .mnemonics
                    .is_renamed(decode(step.opcode).instruction) =>
            {
                None
            }
            Operation::Trap(_) if self.image.setup.system.is_some() => {
                self.access(&step.as_standard_trap(&state.memory), state)
            }
            Operation::Call => self
                .overflow(step, state)
                .or_else(|| Self::writes_rom(step.written?, state))
                .or_else(|| self.access(step, state)),
            _ => self
                .overflow(step, state)
                .or_else(|| self.access(step, state))
                .or(differs),
        }
    }

    /// For a step that is not one of the program's instructions.
    fn astray(&self, step: &Step) -> Option<Mistake> {
        let (pc, from) = (
            step.before.pc,
            self.previous
                .filter(|&from| self.layout.content(from) == Content::Opcode),
        );
        match self.layout.content(pc) {
            Content::Specifier => Some(Mistake::IntoInstruction {
                from: from?,
                target: pc,
            }),
            Content::Data
                if self
                    .previous
                    .is_none_or(|previous| self.layout.content(previous) != Content::Data) =>
            {
                // The zeros of a `.BLOCK` after the last instruction are as good as STOP.
                let last = from
                    .and_then(|from| self.image.locate(from))
                    .filter(|place| {
                        let later = place.program.statements_from(place.statement.line + 1);
                        place.statement.extent.end() == pc
                            && later.iter().all(|it| !it.is_instruction())
                            && step.call.is_none()
                    });
                let is_block = self
                    .image
                    .locate(pc)
                    .is_some_and(|place| place.statement.is(Dot::Block));
                (!(last.is_some() && is_block && step.opcode == 0)).then_some(
                    Mistake::ExecutesData {
                        from: self.previous,
                    },
                )
            }
            _ => None,
        }
    }

    fn moves_its_return_address(&self, step: &Step) -> bool {
        let entry = step.call.and_then(|call| self.image.model_at(call.routine));
        entry.is_some_and(|(model, at)| {
            model
                .flow
                .routines
                .owner(at)
                .is_some_and(|id| model.flow.depths.own_pops[id].is_some())
        })
    }

    #[cold]
    fn report(&mut self, step: &Step, mistake: Mistake) -> Option<Finding> {
        let (at, kind) = (mistake.blamed().unwrap_or(step.before.pc), mistake.kind());
        if self.derailed || self.allowed.contains(&kind) {
            return None;
        }
        let place = self.image.locate(at);
        let is_new_line = self.reported.insert(Subject::Line(
            place.map_or(at, |place| place.statement.address()),
            kind,
        ));
        let symbol = place
            .filter(|place| !place.statement.operation().is_some_and(Operation::jumps))
            .and_then(|place| place.program.definition_of(place.statement));
        let is_new_symbol =
            symbol.is_none_or(|symbol| self.reported.insert(Subject::Symbol(symbol.line)));
        self.derailed = mistake.derails();
        (is_new_line && is_new_symbol || self.derailed).then_some(Finding { at, mistake })
    }
}
