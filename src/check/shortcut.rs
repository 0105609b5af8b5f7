//! The checks as they are compiled into the fast loop. They may refuse a sound step, which then
//! gets the full rules, but never let a faulty one through.

use super::attention::Watched;
use super::plan::{Plan, Window, is_all_words};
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

pub struct Shortcut<'c> {
    pub checker: &'c mut Checker,
    /// Empty while flags other than C differ from the official ones, so that every step is refused.
    plans: &'c [Plan],
    all_plans: &'c [Plan],
    watched: Watched,
    /// A RET that leaves fewer live calls than this is shown to the observer.
    depth: usize,
    allocator: Option<Address>,
    follows_official: bool,
    remembered: [Remembered; REMEMBERED],
    /// The lowest remembered variable on the stack. Popping it takes the full rules, which forget.
    lowest_remembered: Address,
}

impl<'c> Shortcut<'c> {
    pub fn new(checker: &'c mut Checker, plans: &'c [Plan], attention: &Attention) -> Self {
        let mut shortcut = Self {
            plans,
            all_plans: plans,
            watched: attention.watched(),
            depth: attention.depth,
            allocator: checker.allocations.allocator(),
            follows_official: !checker.image.setup.quirks,
            remembered: [Remembered::default(); _],
            lowest_remembered: Address::MAX,
            checker,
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

        let Some(operation) = step.map(|step| step.operation) else {
            return;
        };
        let may_change_variables =
            operation.moves_sp() || operation.jumps() || !operation.falls_through();
        if may_change_variables {
            self.remembered = [Remembered::default(); _];
            self.lowest_remembered = Address::MAX;
        }
    }

    /// Whether the access lies in one variable, and suits its type.
    #[cfg_attr(optimised, inline(always))]
    fn fits(&mut self, plan: Plan, access: Access) -> bool {
        let start = access.touched.start;
        let is_on_stack = self.checker.stack.holds(start);

        match access.mode {
            Mode::Stack => is_on_stack,
            Mode::Direct | Mode::Indexed if plan.window.admits(start) => true,
            Mode::StackIndexed => {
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

        self.remember(slot, base, access.sp);
        self.remembered[slot].admits(base, access.touched)
    }

    #[cold]
    #[inline(never)]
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
    fn push(&mut self, pc: Address, old_sp: Address, bytes: u16) -> bool {
        let checker = &mut *self.checker;
        let new_sp = old_sp - bytes;
        if new_sp >= old_sp || !checker.stack.holds(new_sp) || !checker.allocations.has_room() {
            return false;
        }

        let plan = self.plans.get(pc.index());
        let keeps_arguments = plan.is_some_and(|plan| plan.keeps_arguments);
        checker.stack.note_sp(new_sp);
        checker.shadow.push(new_sp, old_sp, keeps_arguments);
        checker.allocations.release_below(old_sp);
        checker.allocations.push(Extent::new(new_sp, bytes), pc);
        true
    }

    #[inline(always)]
    fn pop(&mut self, old_sp: Address, bytes: u16) -> bool {
        let new_sp = old_sp + bytes;
        if new_sp <= old_sp || new_sp > self.lowest_remembered {
            return false;
        }

        self.checker.stack.note_sp(new_sp);
        self.checker.shadow.pop(old_sp, new_sp);
        self.checker.allocations.release_below(new_sp);
        true
    }
}

impl Guard for Shortcut<'_> {
    type Plan = Plan;

    #[inline(always)]
    fn plan(&mut self, pc: Address, opcode: u8) -> Option<Plan> {
        let plan = *self.plans.get(pc.index())?;
        if plan.opcode != u16::from(opcode) {
            return None;
        }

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
        let text = Extent::new(plan.window.low, plan.window.count);
        access.mode == Mode::Direct && text.covers(access.touched)
    }

    #[cfg_attr(optimised, inline(always))]
    fn write(&mut self, plan: Plan, access: Access) -> bool {
        let written = access.touched;
        let is_plain = self.fits(plan, access)
            && !self.watched.may_include(written)
            && self.checker.shadow.return_address_in(written).is_none();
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
        pc: Address,
        cpu: &Registers,
        what: (Compute, Register),
        operand: u16,
    ) -> bool {
        match what {
            (Compute::SubtractSp, _) => self.push(pc, cpu.sp, operand),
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
        let return_address = Extent::new(call.slot, 2);
        let is_plain = self.checker.stack.holds(call.slot)
            && !self.watched.may_include(return_address)
            && Some(call.routine) != self.allocator;
        if !is_plain {
            return false;
        }

        self.checker.stack.note_sp(call.slot);
        self.checker.shadow.call(call.slot);
        self.checker.allocations.release_below(call.slot + 2);
        true
    }

    #[inline(always)]
    fn leave(&mut self, call: Call, depth: usize) -> bool {
        let new_sp = call.slot + 2;
        let is_plain = depth > self.depth
            && Some(call.routine) != self.allocator
            && new_sp <= self.lowest_remembered;
        if !is_plain {
            return false;
        }

        self.checker.shadow.leave(call.slot, new_sp);
        self.checker.allocations.release_below(new_sp);
        true
    }
}
