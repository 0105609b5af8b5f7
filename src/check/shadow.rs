//! For each byte of memory, whether the program has given it a value that still counts.

use crate::isa::{Address, Extent, MemoryMap, Mode, Operation};
use crate::machine::{State, Step};

pub const WRITTEN: u8 = 1;
/// Last written by a byte store.
const AS_BYTE: u8 = 2;
/// Released by ADDSP. It may be read there, below SP, until the stack grows again.
const POPPED: u8 = 4;
const RETURN_ADDRESS: u8 = 8;
/// It belonged to a routine that has returned.
const DEAD: u8 = 16;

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
        Self {
            marks,
            lowest_popped: Address::MAX,
            lowest_store: Address::MAX,
            byte_stores: [Default::default(); _],
        }
    }

    #[inline]
    fn has(&self, address: Address, mark: u8) -> bool {
        self.marks[address.index()] & mark != 0
    }

    #[inline]
    pub fn first_unwritten(&self, extent: Extent) -> Option<Address> {
        extent.find(|address| !self.has(address, WRITTEN))
    }

    #[inline(always)]
    pub fn return_address_in(&self, extent: Extent) -> Option<Address> {
        extent.find(|address| self.has(address, RETURN_ADDRESS))
    }

    /// Whether a byte was stored in the high half of the word at `address`, and none in the low.
    #[inline]
    pub fn is_half_stored(&self, address: Address) -> bool {
        self.has(address, AS_BYTE) && !self.has(address + 1, AS_BYTE)
    }

    pub fn is_written(&self, address: Address) -> bool {
        self.has(address, WRITTEN)
    }

    pub fn is_dead(&self, address: Address) -> bool {
        self.has(address, DEAD)
    }

    /// Whether a byte or a word has a value of its own width, and is no return address.
    #[inline(always)]
    pub fn holds_value(&self, cell: Extent) -> bool {
        let is_only_written = |address: Address, marks: u8| {
            self.marks[address.index()] & (WRITTEN | RETURN_ADDRESS | marks) == WRITTEN
        };
        if cell.len == 1 {
            is_only_written(cell.start, 0)
        } else {
            is_only_written(cell.start, AS_BYTE) && is_only_written(cell.start + 1, 0)
        }
    }

    pub fn byte_store_to(&self, address: Address) -> Option<Address> {
        let (target, instruction) = self.byte_stores[address.index() % 256];
        (target == address).then_some(instruction)
    }

    pub fn observe(&mut self, step: &Step, state: &State, in_system: bool, keeps_arguments: bool) {
        let (old, new) = (step.before.sp, state.cpu.sp);
        match (step.operation, step.written) {
            (_, Some(written)) if in_system => self.mark(written, WRITTEN),
            _ if in_system => {}
            (Operation::Call, Some(_)) => self.call(new),
            (_, Some(written)) => self.store(
                written,
                step.before.pc,
                step.mode == Mode::Stack && written.start < old,
            ),
            _ if old == new => {}
            (Operation::Return, _) => self.leave(old, new),
            (operation, _) if operation.moves_sp() && new < old => {
                self.push(new, old, keeps_arguments)
            }
            (operation, _) if operation.moves_sp() => self.pop(old, new),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn call(&mut self, slot: Address) {
        self.mark(Extent::new(slot, 2), WRITTEN | RETURN_ADDRESS);
        // The callee will take the bytes below for itself.
        let lowest = std::mem::replace(&mut self.lowest_popped, Address::MAX);
        self.push(lowest, slot, false);
        self.lowest_store = Address::MAX;
    }

    /// Nothing that the routine kept for itself counts any more.
    #[inline(always)]
    pub fn leave(&mut self, old: Address, new: Address) {
        let lowest = std::mem::replace(&mut self.lowest_store, Address::MAX);
        let lowest = lowest.min(std::mem::replace(&mut self.lowest_popped, Address::MAX));
        self.update(lowest.min(old), new, |_| DEAD);
    }

    #[inline(always)]
    pub fn store(&mut self, written: Extent, pc: Address, is_below_sp: bool) {
        if written.len == 1 {
            self.byte_stores[written.start.index() % 256] = (written.start, pc);
        }
        self.mark(
            written,
            if written.len == 1 {
                WRITTEN | AS_BYTE
            } else {
                WRITTEN
            },
        );
        if is_below_sp {
            self.lowest_store = self.lowest_store.min(written.start);
        }
    }

    #[inline(always)]
    pub fn mark(&mut self, extent: Extent, mark: u8) {
        extent.find(|address| {
            let marks = &mut self.marks[address.index()];
            *marks = *marks & RETURN_ADDRESS | mark;
            false
        });
    }

    #[inline(always)]
    fn update(&mut self, low: Address, high: Address, change: impl Fn(u8) -> u8) {
        match self
            .marks
            .get_mut(low.index()..high.index())
            .unwrap_or_default()
        {
            [] => {}
            // Most moves of SP are too short to repay setting up a loop.
            [a, b] => (*a, *b) = (change(*a), change(*b)),
            [a, b, c, d] => (*a, *b, *c, *d) = (change(*a), change(*b), change(*c), change(*d)),
            [a, b, c, d, e, f] => [a, b, c, d, e, f]
                .into_iter()
                .for_each(|marks| *marks = change(*marks)),
            marks => marks.iter_mut().for_each(|marks| *marks = change(*marks)),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self, low: Address, high: Address) {
        self.update(low, high, |marks| marks & !RETURN_ADDRESS | POPPED);
        self.lowest_popped = self.lowest_popped.min(low);
    }

    /// What was popped is stale once it is pushed again, unless it is to be an argument once more.
    #[inline(always)]
    pub fn push(&mut self, low: Address, high: Address, keeps_arguments: bool) {
        let kept = if keeps_arguments { !POPPED } else { 0 };
        self.update(low, high, |marks| {
            if marks & POPPED == 0 {
                marks
            } else {
                marks & kept
            }
        });
    }
}
