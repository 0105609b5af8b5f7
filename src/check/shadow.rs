//! For each byte of memory, whether the program has given it a value that still counts.

use crate::isa::{Address, Extent, MemoryMap, Mode, Operation};
use crate::machine::{State, Step};

pub const WRITTEN: u8 = 1;
/// Last written by a byte store.
const AS_BYTE: u8 = 2;
/// Released by ADDSP. It may be read there, below SP, until the stack grows again.
const POPPED: u8 = 4;
const RETURN_ADDRESS: u8 = 8;

#[derive(Clone)]
pub struct Shadow {
    marks: Box<[u8; Address::COUNT]>,
    /// No byte below this is marked as popped.
    lowest_popped: Address,
    /// The lowest store below SP since the last CALL or RET.
    lowest_store: Address,
    /// Recent byte stores, as target and instruction, filed by the target's low byte.
    byte_stores: [(Address, Address); 256],
}

impl Shadow {
    pub fn new(program_len: usize, map: MemoryMap) -> Self {
        let mut marks = Box::new([0; Address::COUNT]);
        marks[..program_len].fill(WRITTEN);
        marks[map.ram_end().index()..].fill(WRITTEN);
        Self { marks, lowest_popped: Address::MAX, lowest_store: Address::MAX, byte_stores: [Default::default(); _] }
    }

    #[inline]
    fn has(&self, address: Address, mark: u8) -> bool {
        self.marks[address.index()] & mark != 0
    }

    #[inline]
    pub fn first_unwritten(&self, extent: Extent) -> Option<Address> {
        extent.find(|address| !self.has(address, WRITTEN))
    }

    #[inline]
    pub fn return_address_in(&self, extent: Extent) -> Option<Address> {
        extent.find(|address| self.has(address, RETURN_ADDRESS))
    }

    /// Whether a byte was stored in the high half of the word at `address`, and none in the low.
    #[inline]
    pub fn is_half_stored(&self, address: Address) -> bool {
        self.has(address, AS_BYTE) && !self.has(address + 1, AS_BYTE)
    }

    /// Whether both bytes at `address` have a value, and not from a byte store to the first.
    #[inline]
    pub fn holds_word(&self, address: Address) -> bool {
        self.marks[address.index()] & (WRITTEN | AS_BYTE) == WRITTEN && self.has(address + 1, WRITTEN)
    }

    pub fn byte_store_to(&self, address: Address) -> Option<Address> {
        let (target, instruction) = self.byte_stores[address.index() % 256];
        (target == address).then_some(instruction)
    }

    #[inline(always)]
    pub fn observe(&mut self, step: &Step, state: &State, in_system: bool) {
        if let Some(written) = step.written {
            self.write(step, written, in_system);
        }
        let (old, new) = (step.before.sp, state.cpu.sp);
        if old == new || in_system {
            return;
        }
        match step.operation {
            Operation::Call => {
                // The callee will take the bytes below for itself.
                let lowest = std::mem::replace(&mut self.lowest_popped, Address::MAX);
                self.forget_popped(lowest, new);
                self.lowest_store = Address::MAX;
            }
            Operation::Return => {
                let lowest = std::mem::replace(&mut self.lowest_store, Address::MAX);
                let lowest = lowest.min(std::mem::replace(&mut self.lowest_popped, Address::MAX));
                // Nothing that the routine kept for itself counts any more.
                self.update(lowest.min(old), new, |_| 0);
            }
            operation if operation.moves_sp() && new < old => self.forget_popped(new, old),
            operation if operation.moves_sp() => self.pop(old, new),
            _ => {}
        }
    }

    #[inline]
    pub fn write(&mut self, step: &Step, written: Extent, in_system: bool) {
        let mark = match step.operation {
            _ if in_system => WRITTEN,
            Operation::Call => WRITTEN | RETURN_ADDRESS,
            _ if written.len == 1 => {
                self.byte_stores[written.start.index() % 256] = (written.start, step.before.pc);
                WRITTEN | AS_BYTE
            }
            _ => WRITTEN,
        };
        self.mark(written, mark);
        if step.mode == Mode::Stack && written.start < step.before.sp && !in_system {
            self.lowest_store = self.lowest_store.min(written.start);
        }
    }

    #[inline]
    pub fn mark(&mut self, extent: Extent, mark: u8) {
        extent.find(|address| {
            let marks = &mut self.marks[address.index()];
            *marks = *marks & RETURN_ADDRESS | mark;
            false
        });
    }

    #[inline(always)]
    fn update(&mut self, low: Address, high: Address, change: impl Fn(u8) -> u8) {
        match self.marks.get_mut(low.index()..high.index()).unwrap_or_default() {
            [] => {}
            // Most moves of SP are too short to repay setting up a loop.
            [a, b] => (*a, *b) = (change(*a), change(*b)),
            [a, b, c, d] => (*a, *b, *c, *d) = (change(*a), change(*b), change(*c), change(*d)),
            marks => marks.iter_mut().for_each(|marks| *marks = change(*marks)),
        }
    }

    #[inline]
    fn pop(&mut self, low: Address, high: Address) {
        self.update(low, high, |marks| marks & !RETURN_ADDRESS | POPPED);
        self.lowest_popped = self.lowest_popped.min(low);
    }

    #[inline]
    fn forget_popped(&mut self, low: Address, high: Address) {
        self.update(low, high, |marks| if marks & POPPED == 0 { marks } else { 0 });
    }
}
