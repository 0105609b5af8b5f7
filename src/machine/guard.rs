//! An observer that is compiled into the fast loop. It lets an instruction through, or leaves it to
//! the full bus.

use super::{Call, Registers};
use crate::isa::{Address, Compute, Extent, Mode, Register};

/// What an instruction is about to do to memory.
#[derive(Clone, Copy)]
pub struct Access {
    pub pc: Address,
    pub mode: Mode,
    pub touched: Extent,
    pub x: u16,
    pub sp: Address,
}

/// Each method says whether the instruction may go on. One that takes `&mut self` is its last
/// question, so the guard may take note of it then.
pub trait Guard {
    /// What the guard knows about one instruction.
    type Plan: Copy + Default;
    /// With no guard, pairs of instructions share a handler.
    const IS_ABSENT: bool = false;

    /// No plan is a refusal. A plan that is given is kept for the rest of the run, but the first
    /// instruction of each stretch is asked about again.
    fn plan(&self, pc: Address, opcode: u8) -> Option<Self::Plan>;
    /// Told of each instruction, before the questions about it.
    fn begin(&mut self, pc: Address);
    /// Asked after a refusal: has the guard now learnt enough to be asked again? Slow work belongs
    /// here, because a call in a handler makes every use of that handler slower.
    fn reconsider(&mut self) -> bool;

    /// May a deferred mode read its pointer here?
    fn pointer(&self, address: Address) -> bool;
    fn read(&mut self, plan: &Self::Plan, access: Access) -> bool;
    /// May STRO read all of this?
    fn string(&self, plan: &Self::Plan, access: Access) -> bool;
    fn write(&mut self, plan: &Self::Plan, access: Access) -> bool;
    fn compute(
        &mut self,
        plan: &Self::Plan,
        pc: Address,
        cpu: &Registers,
        what: (Compute, Register),
        operand: u16,
    ) -> bool;
    fn branch_on_carry(&self) -> bool;
    fn call(&mut self, call: Call) -> bool;
    /// `depth` counts the call that ends.
    fn leave(&mut self, call: Call, depth: usize) -> bool;
}

/// Lets everything through, and so compiles to nothing.
pub(super) struct Unguarded;

#[rustfmt::skip]
impl Guard for Unguarded {
    type Plan = ();
    const IS_ABSENT: bool = true;

    #[inline(always)] fn plan(&self, _: Address, _: u8) -> Option<()> { Some(()) }
    #[inline(always)] fn begin(&mut self, _: Address) {}
    #[inline(always)] fn reconsider(&mut self) -> bool { false }
    #[inline(always)] fn pointer(&self, _: Address) -> bool { true }
    #[inline(always)] fn read(&mut self, _: &(), _: Access) -> bool { true }
    #[inline(always)] fn string(&self, _: &(), _: Access) -> bool { true }
    #[inline(always)] fn write(&mut self, _: &(), _: Access) -> bool { true }
    #[inline(always)] fn compute(
        &mut self, _: &(), _: Address, _: &Registers, _: (Compute, Register), _: u16
    ) -> bool { true }
    #[inline(always)] fn branch_on_carry(&self) -> bool { true }
    #[inline(always)] fn call(&mut self, _: Call) -> bool { true }
    #[inline(always)] fn leave(&mut self, _: Call, _: usize) -> bool { true }
}
