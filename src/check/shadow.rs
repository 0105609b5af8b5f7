//! For each byte of memory, whether the program has given it a value that still counts.

use std::mem::replace;

use crate::isa::{Address, Extent, MemoryMap, Mode, Operation};
use crate::machine::{State, Step};

/// What is known of one byte: a sum of the bits below.
type Marks = u8;

const WRITTEN: Marks = 1;
/// Last written by a byte store.
const AS_BYTE: Marks = 2;
/// Released by ADDSP. It may be read there, below SP, until the stack grows again.
const POPPED: Marks = 4;
const RETURN_ADDRESS: Marks = 8;
/// It belonged to a routine that has returned.
const DEAD: Marks = 16;

/// Byte stores to addresses this far apart share a record, which is only used to point to a line.
const REMEMBERED_BYTE_STORES: usize = 256;

#[derive(Clone, Copy, Default)]
struct ByteStore {
    target: Address,
    instruction: Address,
}

#[derive(Clone)]
pub struct Shadow {
    marks: Box<[Marks; Address::COUNT]>,
    /// No byte below this is marked as popped.
    lowest_popped: Address,
    /// The lowest store below SP since the last CALL or RET.
    lowest_store: Address,
    byte_stores: [ByteStore; REMEMBERED_BYTE_STORES],
}

/// Questions.
impl Shadow {
    #[inline]
    fn has(&self, address: Address, mark: Marks) -> bool {
        self.marks[address.index()] & mark != 0
    }

    pub fn is_written(&self, address: Address) -> bool {
        self.has(address, WRITTEN)
    }

    pub fn is_dead(&self, address: Address) -> bool {
        self.has(address, DEAD)
    }

    #[inline]
    pub fn first_unwritten(&self, extent: Extent) -> Option<Address> {
        extent.find(|address| !self.has(address, WRITTEN))
    }

    #[inline(always)]
    pub fn return_address_in(&self, extent: Extent) -> Option<Address> {
        extent.find(|address| self.has(address, RETURN_ADDRESS))
    }

    /// Whether a byte was stored at `address`, and none just after it to make up a word.
    #[inline]
    pub fn is_lone_byte(&self, address: Address) -> bool {
        self.has(address, AS_BYTE) && !self.has(address + 1, AS_BYTE)
    }

    /// Whether a byte or a word has a value of its own width, and is no return address.
    #[inline(always)]
    pub fn holds_value(&self, cell: Extent) -> bool {
        let is_written_without = |address: Address, unwanted: Marks| {
            self.marks[address.index()] & (WRITTEN | unwanted) == WRITTEN
        };

        if cell.len == 1 {
            return is_written_without(cell.start, RETURN_ADDRESS);
        }
        is_written_without(cell.start, RETURN_ADDRESS | AS_BYTE)
            && is_written_without(cell.start + 1, RETURN_ADDRESS)
    }

    /// The instruction that stored a byte at `address`, if it is still remembered.
    pub fn byte_store_to(&self, address: Address) -> Option<Address> {
        let store = self.byte_stores[address.index() % REMEMBERED_BYTE_STORES];
        (store.target == address).then_some(store.instruction)
    }
}

/// Following a run.
impl Shadow {
    pub fn new(program_len: usize, map: MemoryMap) -> Self {
        let mut marks = Box::new([0; Address::COUNT]);
        marks[..program_len].fill(WRITTEN);
        marks[map.ram_end().index()..].fill(WRITTEN);

        Self {
            marks,
            lowest_popped: Address::MAX,
            lowest_store: Address::MAX,
            byte_stores: [ByteStore::default(); _],
        }
    }

    pub fn count_as_written(&mut self, extent: Extent) {
        self.mark(extent, WRITTEN);
    }

    /// An operating system's stack and widths are its own business.
    pub fn observe_in_system(&mut self, step: &Step) {
        if let Some(written) = step.written {
            self.count_as_written(written);
        }
    }

    pub fn observe(&mut self, step: &Step, state: &State, keeps_arguments: bool) {
        let old_sp = step.before.sp;
        let new_sp = state.cpu.sp;

        if let Some(written) = step.written {
            if step.operation == Operation::Call {
                self.call(new_sp);
            } else {
                let is_below_sp = step.mode == Mode::Stack && written.start < old_sp;
                self.store(written, step.before.pc, is_below_sp);
            }
        } else if step.operation == Operation::Return && new_sp != old_sp {
            self.leave(old_sp, new_sp);
        } else if step.operation.moves_sp() && new_sp < old_sp {
            self.push(new_sp, old_sp, keeps_arguments);
        } else if step.operation.moves_sp() && new_sp > old_sp {
            self.pop(old_sp, new_sp);
        }
    }

    /// A CALL puts its return address at `slot`.
    #[inline(always)]
    pub fn call(&mut self, slot: Address) {
        self.mark(Extent::new(slot, 2), WRITTEN | RETURN_ADDRESS);

        // The routine will take the bytes below for itself.
        let lowest_popped = replace(&mut self.lowest_popped, Address::MAX);
        self.push(lowest_popped, slot, false);
        self.lowest_store = Address::MAX;
    }

    /// At a RET, nothing that the routine kept for itself counts any more.
    #[inline(always)]
    pub fn leave(&mut self, old_sp: Address, new_sp: Address) {
        let lowest_store = replace(&mut self.lowest_store, Address::MAX);
        let lowest_popped = replace(&mut self.lowest_popped, Address::MAX);

        let lowest = old_sp.min(lowest_store).min(lowest_popped);
        self.update(lowest, new_sp, |_| DEAD);
    }

    #[inline(always)]
    pub fn store(&mut self, written: Extent, instruction: Address, is_below_sp: bool) {
        let target = written.start;
        if written.len == 1 {
            self.byte_stores[target.index() % REMEMBERED_BYTE_STORES] = ByteStore {
                target,
                instruction,
            };
            self.mark(written, WRITTEN | AS_BYTE);
        } else {
            self.mark(written, WRITTEN);
        }

        if is_below_sp {
            self.lowest_store = self.lowest_store.min(target);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self, low: Address, high: Address) {
        self.update(low, high, |marks| (marks & !RETURN_ADDRESS) | POPPED);
        self.lowest_popped = self.lowest_popped.min(low);
    }

    /// What was popped is stale once it is pushed again, unless it is to be an argument once more.
    #[inline(always)]
    pub fn push(&mut self, low: Address, high: Address, keeps_arguments: bool) {
        let kept = if keeps_arguments { !POPPED } else { 0 };
        self.update(low, high, |marks| {
            let was_popped = marks & POPPED != 0;
            if was_popped { marks & kept } else { marks }
        });
    }

    /// Gives each byte new marks. A return address stays one until it is popped.
    #[inline(always)]
    fn mark(&mut self, extent: Extent, new: Marks) {
        extent.for_each(|address| {
            let marks = &mut self.marks[address.index()];
            *marks = (*marks & RETURN_ADDRESS) | new;
        });
    }

    /// Changes the marks from `low` up to, but without, `high`.
    #[inline(always)]
    fn update(&mut self, low: Address, high: Address, change: impl Fn(Marks) -> Marks) {
        let Some(marks) = self.marks.get_mut(low.index()..high.index()) else {
            return;
        };

        // Most moves of SP are too short to repay setting up a loop.
        match marks {
            [] => {}
            [a, b] => (*a, *b) = (change(*a), change(*b)),
            [a, b, c, d] => (*a, *b, *c, *d) = (change(*a), change(*b), change(*c), change(*d)),
            [a, b, c, d, e, f] => {
                for mark in [a, b, c, d, e, f] {
                    *mark = change(*mark);
                }
            }
            _ => {
                for mark in marks {
                    *mark = change(*mark);
                }
            }
        }
    }
}
