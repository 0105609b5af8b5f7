//! The calls that have not returned. Backtraces, the debugger and the checks all read this one
//! record.

use crate::isa::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))]
pub struct Call {
    /// The address of the CALL or trap instruction.
    pub site: Address,
    /// The first instruction of the routine or trap handler.
    pub routine: Address,
    /// Where the return address lies. A trap has `Address::MAX`, since it changes stacks.
    pub slot: Address,
}

impl Call {
    pub fn is_trap(&self) -> bool {
        self.slot == Address::MAX
    }
}

/// A call lives until SP is seen above its return address, so a program that leaves a routine
/// without RET cannot make this grow without bound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallStack {
    calls: Vec<Call>,
    /// How many calls were live when the running trap handler was entered.
    depth_at_trap: Option<usize>,
}

impl CallStack {
    /// The live calls, outermost first.
    pub fn live(&self) -> &[Call] {
        &self.calls
    }

    pub fn depth(&self) -> usize {
        self.calls.len()
    }

    pub fn in_trap_handler(&self) -> bool {
        self.depth_at_trap.is_some()
    }

    pub(super) fn enter(&mut self, call: Call) {
        self.leave(call.slot);
        self.calls.push(call);
    }

    /// Ends every call whose return address lies at or below `slot`.
    pub(super) fn leave(&mut self, slot: Address) {
        while self.calls.pop_if(|last| last.slot <= slot).is_some() {}
    }

    /// Does as [`Self::enter`], unless that would end another call or allocate.
    #[inline(always)]
    pub(super) fn try_push(&mut self, call: Call) -> bool {
        let is_innermost = self.calls.last().is_none_or(|last| last.slot > call.slot);
        let has_room = self.calls.len() != self.calls.capacity();
        if !is_innermost || !has_room {
            return false;
        }

        self.calls.push(call);
        true
    }

    /// The call that ends and the depth, if [`Self::pop`] would do all that [`Self::leave`] does.
    #[inline(always)]
    pub(super) fn plain_pop(&self, slot: Address) -> Option<(Call, usize)> {
        let last = *self.calls.last()?;
        (last.slot == slot).then_some((last, self.calls.len()))
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.calls.pop();
    }

    pub(super) fn enter_trap(&mut self, site: Address, routine: Address) {
        // A trap inside a handler overwrites the first one's saved registers.
        self.leave_trap();
        self.depth_at_trap = Some(self.calls.len());
        self.calls.push(Call {
            site,
            routine,
            slot: Address::MAX,
        });
    }

    pub(super) fn leave_trap(&mut self) {
        if let Some(depth) = self.depth_at_trap.take() {
            self.calls.truncate(depth);
        }
    }
}
