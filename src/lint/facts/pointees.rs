//! What a pointer points at, and what an array is given.

use super::{Global, Holder, Line};
use crate::flow::Cells;
use crate::isa::{Compute, Mode, Register};

/// A variable whose address has been taken.
#[derive(Clone, Copy)]
pub enum Pointee<'f> {
    Global(Global<'f>),
    /// By the `ADDA NAME,i` that follows MOVSPA.
    Local(Line<'f>),
}

impl<'f> Pointee<'f> {
    /// What an instruction leaves the address of in its register, if it takes the address of a
    /// name.
    pub fn of(maker: Line<'f>) -> Option<Self> {
        if !maker.is_named() || maker.mode() != Mode::Immediate {
            return None;
        }
        if maker.does(Compute::LoadWord) {
            return maker.global().map(Self::Global);
        }

        let adds_to_sp =
            maker.does_to(Compute::Add, Register::A) && maker.previous()?.does(Compute::MoveSpToA);
        adds_to_sp.then_some(Self::Local(maker))
    }

    /// The line that defines its name.
    pub fn definition(self) -> Option<Line<'f>> {
        match self {
            Self::Global(global) => global.label,
            Self::Local(sum) => sum.definition(),
        }
    }

    /// How far an index may go in it, if that is known.
    pub fn size(self) -> Option<u16> {
        match self {
            Self::Global(global) => Some(global.reach?.len),
            Self::Local(sum) => {
                let ty = sum.offset_type().filter(|ty| Cells::of(ty).are_several())?;
                Some(ty.len())
            }
        }
    }

    /// The low byte of a word in it, as the routine that took its address knows that.
    pub fn holder(self) -> Option<Holder> {
        match self {
            Self::Global(global) => Some(Holder::Global(global.extent.start + 1)),
            Self::Local(sum) => Some(Holder::Cell(i32::from(sum.value()) - sum.depth()? + 1)),
        }
    }
}

impl<'f> Line<'f> {
    /// The instructions that store to the name which this line defines, by that name. Gives nothing
    /// if the search has run out of steps.
    pub fn stores_to_label(self) -> Option<Vec<Self>> {
        self.stores_where(|store| store.definition() == Some(self))
    }

    /// The same, for those that have the operand and the width of this instruction.
    pub fn stores_to_operand(self) -> Option<Vec<Self>> {
        self.stores_where(|store| store.has_same_operand(self) && store.width() == self.width())
    }

    fn stores_where(self, is_wanted: impl Fn(Self) -> bool) -> Option<Vec<Self>> {
        let mut stores = Vec::new();
        for at in self.facts.instructions() {
            if !self.facts.may_take_step() {
                return None;
            }
            if at.stores() && is_wanted(at) {
                stores.push(at);
            }
        }
        Some(stores)
    }
}
