//! The checks as they are compiled into the fast loop. They may refuse a sound step, which then gets the full rules,
//! but never let a faulty one through.

use std::sync::Arc;

use super::Checker;
use super::plan::{Plan, Window, is_all_words};
use crate::flow::Cells;
use crate::isa::{Address, Compute, Extent, Mode, Register, Width};
use crate::machine::{Access, Call, Guard, Registers, Step};

/// Instructions this far apart share a remembered variable.
const REMEMBERED: usize = 32;

/// The steps that an observer must be shown, apart from those that make a finding.
#[derive(Clone, Debug, Default)]
pub struct Attention {
    pub every_step: bool,
    /// It sees the state before the instruction at each of these, and then that step.
    pub addresses: Vec<Address>,
    /// Each write to these bytes.
    pub written: Vec<Extent>,
    /// Each RET that leaves fewer live calls than this.
    pub depth: usize,
}

impl Attention {
    pub(super) fn close(&self, plans: &Arc<[Plan]>) -> Arc<[Plan]> {
        let mut plans = plans.clone();
        for address in self
            .addresses
            .iter()
            .filter(|address| address.index() < plans.len())
            .collect::<Vec<_>>()
        {
            Arc::make_mut(&mut plans)[address.index()].opcode = Plan::CLOSED.opcode;
        }
        plans
    }

    /// The first and last address of one stretch that has every watched byte.
    fn hull(&self) -> (Address, Address) {
        let last =
            |extent: &Extent| Address(extent.start.0.saturating_add(extent.len.saturating_sub(1)));
        let first = |extent: &Extent| {
            if extent.end() < extent.start {
                Address::ZERO
            } else {
                extent.start
            }
        };
        (
            self.written.iter().map(first).min().unwrap_or(Address::MAX),
            self.written.iter().map(last).max().unwrap_or(Address::ZERO),
        )
    }
}

/// A variable that an instruction has reached through a pointer.
#[derive(Clone, Copy, Default)]
struct Known {
    /// For byte accesses, and for words.
    windows: [Window; 2],
}

impl Known {
    #[inline(always)]
    fn admits(&self, base: Address, touched: Extent) -> bool {
        self.windows[0].admits(base)
            && self.windows[usize::from(touched.len) - 1].admits(touched.start)
    }
}

pub struct Shortcut<'c> {
    pub checker: &'c mut Checker,
    /// Empty while flags other than C differ from the official ones.
    plans: &'c [Plan],
    all_plans: &'c [Plan],
    watched: (Address, Address),
    depth: usize,
    allocator: Option<Address>,
    follows_official: bool,
    known: [Known; REMEMBERED],
    /// The lowest variable on the stack that is remembered.
    lowest_known: Address,
}

impl<'c> Shortcut<'c> {
    pub fn new(checker: &'c mut Checker, plans: &'c [Plan], attention: &Attention) -> Self {
        let (allocator, follows_official) =
            (checker.allocations.allocator(), !checker.image.setup.quirks);
        let (watched, depth, known) = (attention.hull(), attention.depth, [Known::default(); _]);
        let mut shortcut = Self {
            checker,
            plans,
            all_plans: plans,
            watched,
            depth,
            allocator,
            follows_official,
            known,
            lowest_known: Address::MAX,
        };
        shortcut.refresh(None);
        shortcut
    }

    /// Catches up with a step that got the full rules.
    pub fn refresh(&mut self, step: Option<&Step>) {
        self.plans = if self.checker.official.differs_beyond_carry() {
            &[]
        } else {
            self.all_plans
        };
        if step.is_some_and(|step| {
            step.operation.moves_sp() || !step.operation.falls_through() || step.operation.jumps()
        }) {
            self.forget();
        }
    }

    fn forget(&mut self) {
        (self.known, self.lowest_known) = ([Known::default(); _], Address::MAX);
    }

    #[inline(always)]
    fn is_watched(&self, written: Extent) -> bool {
        written.start <= self.watched.1 && written.start + (written.len - 1) >= self.watched.0
    }

    /// Whether the access lies in one variable, and suits its type.
    #[cfg_attr(optimised, inline(always))]
    fn fits(&mut self, plan: Plan, access: Access) -> bool {
        let Access {
            mode,
            touched,
            x,
            sp,
            ..
        } = access;
        let is_on_stack = self.checker.stack.holds(touched.start);
        match mode {
            Mode::Stack => is_on_stack,
            Mode::Direct | Mode::Indexed if plan.window.admits(touched.start) => true,
            Mode::StackIndexed if !is_on_stack || touched.start < sp => false,
            Mode::StackIndexed if plan.window.count > 0 && !plan.window.admits(Address(x)) => false,
            Mode::StackIndexed if !plan.may_look_up => plan.window.count > 0,
            _ => {
                let base = if matches!(mode, Mode::StackIndexed | Mode::StackDeferredIndexed) {
                    touched.start - x
                } else {
                    touched.start
                };
                let slot = access.pc.index() % REMEMBERED;
                plan.may_look_up
                    && (self.known[slot].admits(base, touched)
                        || self.look_up(slot, base, sp).admits(base, touched))
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up(&mut self, slot: usize, base: Address, sp: Address) -> &Known {
        let checker = &*self.checker;
        let (allocations, has_heap) = (&checker.allocations, self.allocator.is_some());
        let extent = if let Some(object) = allocations.object_at(base) {
            let in_program = object
                .extent
                .addresses()
                .take_while(|address| address.index() < checker.image.bytes.len());
            Some(object.extent).filter(|_| {
                !in_program
                    .into_iter()
                    .any(|address| checker.is_not_the_heaps(address))
            })
        } else if let Some(object) = checker.layout.object_at(base) {
            Some(object.extent).filter(|it| {
                it.start != Address::ZERO
                    && !(has_heap
                        && checker
                            .layout
                            .heap_start
                            .is_some_and(|heap| heap <= it.start))
            })
        } else if let Some(cell) = allocations.slot_at(base) {
            self.lowest_known = self.lowest_known.min(cell.extent.start);
            Some(cell.extent).filter(|it| it.start >= sp && checker.stack.holds(it.start))
        } else {
            let start = if checker.image.program.is_some() {
                checker.image.bytes.len()
            } else {
                1
            };
            Some(checker.stack.below_stack(Address(start as u16)))
                .filter(|it| !has_heap && it.contains(base) && checker.stack.is_in_its_place())
        };
        let typed = checker
            .image
            .program
            .as_ref()
            .zip(checker.variable_at(base).map(|(_, ty)| ty));
        let takes_words = typed.is_none_or(|(program, ty)| is_all_words(&program.tags, ty));
        let is_of_words = typed.is_some_and(|(_, ty)| Cells::of(ty) == Cells::Words);
        let window = |width: Width| {
            extent
                .filter(|_| width == Width::Byte || takes_words)
                .map(|it| Window::over(it, width, is_of_words))
        };
        self.known[slot] = Known {
            windows: [Width::Byte, Width::Word].map(|width| window(width).unwrap_or_default()),
        };
        &self.known[slot]
    }

    #[inline(always)]
    fn push(&mut self, pc: Address, old: Address, bytes: u16) -> bool {
        let (checker, new) = (&mut *self.checker, old - bytes);
        if new >= old || !checker.stack.holds(new) || !checker.allocations.has_room() {
            return false;
        }
        checker.stack.note_sp(new);
        checker.shadow.push(
            new,
            old,
            self.plans
                .get(pc.index())
                .is_some_and(|plan| plan.keeps_arguments),
        );
        checker.allocations.release_below(old);
        checker.allocations.push(Extent::new(new, bytes), pc);
        true
    }

    #[inline(always)]
    fn pop(&mut self, old: Address, bytes: u16) -> bool {
        let (checker, new) = (&mut *self.checker, old + bytes);
        if new <= old || new > self.lowest_known {
            return false;
        }
        checker.stack.note_sp(new);
        checker.shadow.pop(old, new);
        checker.allocations.release_below(new);
        true
    }
}

impl Guard for Shortcut<'_> {
    type Plan = Plan;

    #[inline(always)]
    fn plan(&mut self, pc: Address, opcode: u8) -> Option<Plan> {
        let plan = *self
            .plans
            .get(pc.index())
            .filter(|plan| plan.opcode == u16::from(opcode))?;
        self.checker.previous = Some(pc);
        Some(plan)
    }

    #[inline(always)]
    fn pointer(&self, address: Address) -> bool {
        self.checker.shadow.holds_value(Extent::new(address, 2))
    }

    #[cfg_attr(optimised, inline(always))]
    fn read(&mut self, plan: Plan, access: Access) -> bool {
        self.fits(plan, access) && self.checker.shadow.holds_value(access.touched)
    }

    #[inline(always)]
    fn string(&self, plan: Plan, access: Access) -> bool {
        let Access { mode, touched, .. } = access;
        mode == Mode::Direct
            && plan.window.admits(touched.start)
            && Extent::new(plan.window.low, plan.window.count).covers(touched)
    }

    #[cfg_attr(optimised, inline(always))]
    fn write(&mut self, plan: Plan, access: Access) -> bool {
        let Access {
            pc,
            mode,
            touched,
            sp,
            ..
        } = access;
        let is_plain = self.fits(plan, access)
            && !self.is_watched(touched)
            && self.checker.shadow.return_address_in(touched).is_none();
        if is_plain {
            self.checker
                .shadow
                .store(touched, pc, mode == Mode::Stack && touched.start < sp);
        }
        is_plain
    }

    #[cfg_attr(optimised, inline(always))]
    fn compute(
        &mut self,
        pc: Address,
        cpu: &Registers,
        what: (Compute, Register),
        operand: u16,
    ) -> bool {
        match what.0 {
            Compute::SubtractSp => self.push(pc, cpu.sp, operand),
            Compute::AddSp => self.pop(cpu.sp, operand),
            _ => self
                .checker
                .official
                .follow_carry(pc, cpu, what, operand, self.follows_official),
        }
    }

    #[inline(always)]
    fn branch_on_carry(&self) -> bool {
        !self.checker.official.differs()
    }

    #[inline(always)]
    fn call(&mut self, call: Call) -> bool {
        let is_plain = self.checker.stack.holds(call.slot)
            && !self.is_watched(Extent::new(call.slot, 2))
            && Some(call.routine) != self.allocator;
        if is_plain {
            self.checker.stack.note_sp(call.slot);
            self.checker.shadow.call(call.slot);
            self.checker.allocations.release_below(call.slot + 2);
        }
        is_plain
    }

    #[inline(always)]
    fn leave(&mut self, call: Call, depth: usize) -> bool {
        let is_plain = depth > self.depth
            && Some(call.routine) != self.allocator
            && call.slot + 2 <= self.lowest_known;
        if is_plain {
            self.checker.shadow.leave(call.slot, call.slot + 2);
            self.checker.allocations.release_below(call.slot + 2);
        }
        is_plain
    }
}
