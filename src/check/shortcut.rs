//! The checks as they are compiled into the fast loop. They may refuse a sound step, which then
//! gets the full rules, but never let a faulty one through.

use super::attention::Watched;
use super::plan::{Plan, Planned, Window, is_all_words};
use super::shadow::SHORT_STRETCH;
use super::{Attention, Checker};
use crate::flow::Cells;
use crate::isa::{Address, Compute, Extent, Mode, Register, Width};
use crate::machine::{Access, Call, Guard, Registers, Step};

/// Instructions this far apart share a remembered variable.
const REMEMBERED: usize = 32;

/// A variable that an instruction has reached through a pointer, and may reach again.
#[derive(Clone, Copy, Default)]
struct Remembered {
    bytes: Window,
    words: Window,
}

impl Remembered {
    #[inline(always)]
    fn admits(&self, base: Address, touched: Extent) -> bool {
        let window = if touched.len == 1 {
            self.bytes
        } else {
            self.words
        };
        self.bytes.admits(base) && window.admits(touched.start)
    }
}

/// An access through a pointer that was refused because its variable is not remembered.
#[derive(Clone, Copy)]
struct Miss {
    base: Address,
    touched: Extent,
    sp: Address,
}

pub struct Shortcut<'c> {
    pub checker: &'c mut Checker,
    /// Empty while flags other than C differ from the official ones, so that every step is refused.
    plans: &'c [Planned],
    all_plans: &'c [Planned],
    watched: Watched,
    /// A RET that leaves fewer live calls than this is shown to the observer.
    depth: usize,
    allocator: Option<Address>,
    follows_official: bool,
    remembered: [Remembered; REMEMBERED],
    /// The lowest remembered variable on the stack. Popping it takes the full rules, which forget.
    lowest_remembered: Address,
    miss: Option<Miss>,
    /// The instruction that was begun last.
    latest: Address,
}

impl<'c> Shortcut<'c> {
    pub fn new(checker: &'c mut Checker, plans: &'c [Planned], attention: &Attention) -> Self {
        let mut shortcut = Self {
            plans,
            all_plans: plans,
            watched: attention.watched(),
            depth: attention.depth,
            allocator: checker.allocations.allocator(),
            follows_official: !checker.image.setup.quirks,
            remembered: [Remembered::default(); _],
            lowest_remembered: Address::MAX,
            miss: None,
            latest: Address::ZERO,
            checker,
        };
        shortcut.choose_plans();
        shortcut
    }

    fn choose_plans(&mut self) {
        self.plans = if self.checker.official.differs_beyond_carry() {
            &[]
        } else {
            self.all_plans
        };
    }

    /// Called after each stretch of steps that it let through, and each `step` that got the full
    /// rules.
    pub fn catch_up(&mut self, step: Option<&Step>) {
        let Some(step) = step else {
            self.checker.previous = Some(self.latest);
            return;
        };
        self.choose_plans();

        let operation = step.operation;
        let may_change_variables =
            operation.moves_sp() || operation.jumps() || !operation.falls_through();
        if may_change_variables {
            self.remembered = [Remembered::default(); _];
            self.lowest_remembered = Address::MAX;
        }
    }

    /// Whether the access lies in one variable, and suits its type.
    #[cfg_attr(optimised, inline(always))]
    fn fits(&mut self, plan: &Plan, access: Access) -> bool {
        let start = access.touched.start;

        match access.mode {
            Mode::Stack => self.checker.stack.holds(start),
            Mode::Direct | Mode::Indexed if plan.window.admits(start) => true,
            Mode::StackIndexed => {
                let is_on_stack = self.checker.stack.holds(start);
                let has_bounds = plan.window.count > 0;
                let is_out_of_bounds = has_bounds && !plan.window.admits(Address(access.x));
                if !is_on_stack || start < access.sp || is_out_of_bounds {
                    return false;
                }
                if !plan.may_look_up {
                    return has_bounds;
                }
                self.fits_variable_at(start - access.x, access)
            }
            Mode::StackDeferredIndexed => {
                plan.may_look_up && self.fits_variable_at(start - access.x, access)
            }
            _ => plan.may_look_up && self.fits_variable_at(start, access),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn fits_variable_at(&mut self, base: Address, access: Access) -> bool {
        let slot = access.pc.index() % REMEMBERED;
        if self.remembered[slot].admits(base, access.touched) {
            return true;
        }

        self.miss = Some(Miss {
            base,
            touched: access.touched,
            sp: access.sp,
        });
        false
    }

    fn remember(&mut self, slot: usize, base: Address, sp: Address) {
        let Some(extent) = self.plain_variable_at(base, sp) else {
            self.remembered[slot] = Remembered::default();
            return;
        };

        let checker = &*self.checker;
        let ty = checker.variable_at(base).map(|(_, ty)| ty);
        let is_of_words = ty.map(Cells::of) == Some(Cells::Words);
        let has_bytes = match (&checker.image.program, ty) {
            (Some(program), Some(ty)) => !is_all_words(&program.tags, ty),
            _ => false,
        };

        self.remembered[slot] = Remembered {
            bytes: Window::over(extent, Width::Byte, is_of_words),
            words: if has_bytes {
                Window::default()
            } else {
                Window::over(extent, Width::Word, is_of_words)
            },
        };
    }

    /// The memory around `address` in which an access breaks no rule by where it lies.
    fn plain_variable_at(&mut self, address: Address, sp: Address) -> Option<Extent> {
        let Checker {
            image,
            layout,
            allocations,
            stack,
            ..
        } = &*self.checker;
        let has_allocator = self.allocator.is_some();

        if let Some(object) = allocations.object_at(address) {
            let overruns_program = (object.extent.addresses())
                .take_while(|address| address.index() < image.bytes.len())
                .any(|address| layout.is_off_limits_to_heap(address));
            return (!overruns_program).then_some(object.extent);
        }

        if let Some(global) = layout.object_at(address) {
            let is_null = global.extent.start == Address::ZERO;
            let may_become_heap = has_allocator && layout.is_in_way_of_heap(global);
            return (!is_null && !may_become_heap).then_some(global.extent);
        }

        if let Some(local) = allocations.slot_at(address) {
            let start = local.extent.start;
            self.lowest_remembered = self.lowest_remembered.min(start);
            return (start >= sp && stack.holds(start)).then_some(local.extent);
        }

        // A heap without `malloc`. Object code has no known data, so there only 0 is left out.
        let heap_start = match image.program {
            Some(_) => Address(image.bytes.len() as u16),
            None => Address(1),
        };
        let heap = stack.below_stack(heap_start);
        (!has_allocator && heap.contains(address) && stack.is_in_its_place()).then_some(heap)
    }

    #[inline(always)]
    fn push(&mut self, plan: &Plan, pc: Address, old_sp: Address, bytes: u16) -> bool {
        let checker = &mut *self.checker;
        let pushed = Extent::new(old_sp - bytes, bytes);
        let is_plain =
            bytes <= SHORT_STRETCH && pushed.start < old_sp && checker.stack.holds(pushed.start);
        if !is_plain || !checker.allocations.try_push(pushed, pc) {
            return false;
        }

        checker.stack.note_sp(pushed.start);
        checker.shadow.push(pushed, plan.keeps_arguments);
        true
    }

    #[inline(always)]
    fn pop(&mut self, old_sp: Address, bytes: u16) -> bool {
        let popped = Extent::new(old_sp, bytes);
        let is_plain = bytes <= SHORT_STRETCH
            && popped.end() > old_sp
            && popped.end() <= self.lowest_remembered;
        if !is_plain {
            return false;
        }

        let checker = &mut *self.checker;
        checker.allocations.pop(popped);
        checker.shadow.pop(popped);
        true
    }
}

impl Guard for Shortcut<'_> {
    type Plan = Plan;

    #[inline(always)]
    fn plan(&self, pc: Address, opcode: u8) -> Option<Plan> {
        let planned = self.plans.get(pc.index())?;
        (planned.opcode == Some(opcode)).then_some(planned.plan)
    }

    #[inline(always)]
    fn begin(&mut self, pc: Address) {
        self.latest = pc;
    }

    fn reconsider(&mut self) -> bool {
        let Some(Miss { base, touched, sp }) = self.miss.take() else {
            return false;
        };

        let slot = self.latest.index() % REMEMBERED;
        self.remember(slot, base, sp);
        self.remembered[slot].admits(base, touched)
    }

    #[inline(always)]
    fn pointer(&self, address: Address) -> bool {
        self.checker.shadow.holds_value(Extent::new(address, 2))
    }

    #[cfg_attr(optimised, inline(always))]
    fn read(&mut self, plan: &Plan, access: Access) -> bool {
        self.fits(plan, access) && self.checker.shadow.holds_value(access.touched)
    }

    #[inline(always)]
    fn string(&self, plan: &Plan, access: Access) -> bool {
        let text = Extent::new(plan.window.low, plan.window.count);
        access.mode == Mode::Direct && text.covers(access.touched)
    }

    #[cfg_attr(optimised, inline(always))]
    fn write(&mut self, plan: &Plan, access: Access) -> bool {
        let written = access.touched;
        let is_plain = self.fits(plan, access)
            && !self.watched.may_include(written)
            && self.checker.shadow.may_be_stored_to(written);
        if !is_plain {
            return false;
        }

        let is_below_sp = access.mode == Mode::Stack && written.start < access.sp;
        self.checker.shadow.store(written, access.pc, is_below_sp);
        true
    }

    #[cfg_attr(optimised, inline(always))]
    fn compute(
        &mut self,
        plan: &Plan,
        pc: Address,
        cpu: &Registers,
        what: (Compute, Register),
        operand: u16,
    ) -> bool {
        match what {
            (Compute::SubtractSp, _) => self.push(plan, pc, cpu.sp, operand),
            (Compute::AddSp, _) => self.pop(cpu.sp, operand),
            _ => {
                let official = &mut self.checker.official;
                official.follow_carry(pc, cpu, what, operand, self.follows_official)
            }
        }
    }

    #[inline(always)]
    fn branch_on_carry(&self) -> bool {
        !self.checker.official.differs()
    }

    #[inline(always)]
    fn call(&mut self, call: Call) -> bool {
        let checker = &mut *self.checker;
        let return_address = Extent::new(call.slot, 2);
        let is_plain = checker.stack.holds(call.slot)
            && !self.watched.may_include(return_address)
            && Some(call.routine) != self.allocator
            && !checker.allocations.reaches_below(return_address.end())
            && checker.shadow.popped_below(call.slot) <= SHORT_STRETCH;
        if !is_plain {
            return false;
        }

        checker.shadow.call(call.slot);
        checker.stack.note_sp(call.slot);
        true
    }

    #[inline(always)]
    fn leave(&mut self, call: Call, depth: usize) -> bool {
        let checker = &mut *self.checker;
        let new_sp = call.slot + 2;
        let lowest = checker.shadow.lowest_used(call.slot);
        let used = Extent::new(lowest, new_sp.above(lowest));

        let is_plain = depth > self.depth
            && Some(call.routine) != self.allocator
            && new_sp <= self.lowest_remembered
            && !checker.allocations.reaches_below(new_sp)
            && used.len <= SHORT_STRETCH;
        if !is_plain {
            return false;
        }

        checker.shadow.leave(used);
        true
    }
}
