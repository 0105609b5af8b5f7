//! Watches a run for the mistakes that the machine itself lets pass.

mod access;
mod finding;
mod kind;
mod layout;
mod official;
mod routine;
mod shadow;
mod stack;
mod typed;
mod wording;

use std::collections::HashSet;
use std::sync::Arc;

use finding::Detail;
pub use finding::Finding;
pub use kind::Kind;
use layout::{Layout, Role};
use official::OfficialFlags;
use shadow::Shadow;
use stack::StackWatch;

use crate::image::Image;
use crate::inspect::Allocations;
use crate::isa::{Address, Extent, Operation, decode};
use crate::machine::{State, Step};

/// Follows one run from its start. A clone can follow a replay from the same point.
#[derive(Clone)]
pub struct Checker<'i> {
    image: &'i Image,
    layout: Arc<Layout>,
    pub allocations: Allocations<'i>,
    shadow: Shadow,
    stack: StackWatch,
    official: OfficialFlags,
    /// The instruction before this one.
    previous: Option<Address>,
    /// After the stack has overwritten the program, all that follows is noise.
    derailed: bool,
    allowed: Vec<Kind>,
    reported: HashSet<(Address, Kind)>,
}

impl<'i> Checker<'i> {
    pub fn new(image: &'i Image, allowed: &[Kind]) -> Self {
        Self {
            image,
            layout: Arc::new(Layout::of(image)),
            allocations: Allocations::new(image),
            shadow: Shadow::new(image.bytes.len(), image.setup.map()),
            stack: StackWatch::new(image.bytes.len(), image.setup.map()),
            official: OfficialFlags::default(),
            previous: None,
            derailed: false,
            allowed: allowed.into(),
            reported: HashSet::new(),
        }
    }

    /// The mistake that `step` made, the first time that its line makes one of that kind.
    #[inline(always)]
    pub fn observe(&mut self, step: &Step, state: &State) -> Option<Finding> {
        let finding = if self.is_routine(step, state) {
            step.written.into_iter().for_each(|written| self.shadow.write(step, written, false));
            None
        } else if self.is_routine_stack_move(step, state) {
            self.follow(step, state, false);
            None
        } else {
            self.examine(step, state)
        };
        self.previous = Some(step.before.pc);
        finding
    }

    #[inline(never)]
    fn examine(&mut self, step: &Step, state: &State) -> Option<Finding> {
        let in_system = step.before.pc >= state.memory.map.rom_start;
        let detail = if in_system { self.in_system(step, state) } else { self.in_program(step, state) };
        let finding = detail.and_then(|detail| self.report(step, detail));
        self.follow(step, state, in_system);
        finding
    }

    #[inline(always)]
    fn follow(&mut self, step: &Step, state: &State, in_system: bool) {
        self.shadow.observe(step, state, in_system);
        self.allocations.observe(step, state);
    }

    /// Notes a value that was put in from outside the program.
    pub fn count_as_written(&mut self, extent: Extent) {
        self.shadow.mark(extent, shadow::WRITTEN);
    }

    /// Without types or a frame layout, little can be known of an operating system.
    fn in_system(&mut self, step: &Step, state: &State) -> Option<Detail> {
        self.unbalanced(step).or_else(|| Self::writes_rom(step.written?, state))
    }

    /// One instruction gives one finding: the one that best names its mistake.
    #[inline]
    fn in_program(&mut self, step: &Step, state: &State) -> Option<Detail> {
        let differs = if self.image.setup.quirks { None } else { self.official.observe(step, state) };
        let role = self.layout.role(step.before.pc);
        if role != Role::Opcode && self.image.program.is_some() {
            let was_code = self.previous.is_none_or(|previous| self.layout.role(previous) != Role::Data);
            return (role == Role::Data && was_code).then_some(Detail::ExecutesData { from: self.previous });
        }
        match step.operation {
            Operation::Return => self.unbalanced(step),
            Operation::ReturnFromTrap => None,
            // What a trap with a new name does with its operand cannot be known.
            Operation::Trap(_) if self.image.setup.mnemonics.is_renamed(decode(step.opcode).instruction) => None,
            Operation::Trap(_) if self.image.setup.system.is_some() => {
                self.access(&step.as_standard_trap(&state.memory), state)
            }
            Operation::Call => self
                .overflow(step, state)
                .or_else(|| Self::writes_rom(step.written?, state))
                .or_else(|| self.access(step, state)),
            _ => self.overflow(step, state).or_else(|| self.access(step, state)).or(differs),
        }
    }

    #[cold]
    fn report(&mut self, step: &Step, detail: Detail) -> Option<Finding> {
        let at = if let Detail::Overflow { blame, .. } = detail { blame } else { step.before.pc };
        let line = self.image.locate(at).map_or(at, |place| place.statement.address());
        let is_wanted =
            !self.derailed && !self.allowed.contains(&detail.kind()) && self.reported.insert((line, detail.kind()));
        self.derailed |= is_wanted && detail.kind() == Kind::StackOverflow;
        is_wanted.then_some(Finding { at, detail })
    }
}
