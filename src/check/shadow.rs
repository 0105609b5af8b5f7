//! For each byte of memory, whether the program has given it a value that still counts.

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

/// The marks of two neighbouring bytes, which the host reads and writes at once.
type PairOfMarks = u16;

const fn pair(first: Marks, second: Marks) -> PairOfMarks {
    PairOfMarks::from_le_bytes([first, second])
}

const fn both(marks: Marks) -> PairOfMarks {
    pair(marks, marks)
}

/// Up to this many bytes are changed a word at a time. A loop that is quicker over many would take
/// too long to set up, and too many of the host's registers, for the shortcut.
pub const SHORT_STRETCH: u16 = 128;

/// Byte stores to addresses this far apart share a record, which is only used to point to a line.
const REMEMBERED_BYTE_STORES: usize = 256;

#[derive(Clone, Copy, Default)]
struct ByteStore {
    target: Address,
    instruction: Address,
}

#[derive(Clone)]
pub struct Shadow {
    /// One more than there are addresses, so that a pair needs no bounds check.
    marks: Box<[Marks; Address::COUNT + 1]>,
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

    #[inline(always)]
    fn pair_at(&self, address: Address) -> PairOfMarks {
        pair(self.marks[address.index()], self.marks[address.index() + 1])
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
        if cell.len == 1 {
            return self.marks[cell.start.index()] & (WRITTEN | RETURN_ADDRESS) == WRITTEN;
        }

        let deciding = both(WRITTEN | RETURN_ADDRESS) | pair(AS_BYTE, 0);
        self.pair_at(cell.start) & deciding == both(WRITTEN)
    }

    /// Whether a byte, or a word that does not wrap, is clear of every return address.
    #[inline(always)]
    pub fn may_be_stored_to(&self, cell: Extent) -> bool {
        if cell.len == 1 {
            return !self.has(cell.start, RETURN_ADDRESS);
        }
        self.pair_at(cell.start) & both(RETURN_ADDRESS) == 0
    }

    /// The bytes below its return address that a CALL would change the marks of.
    #[inline(always)]
    pub fn popped_below(&self, slot: Address) -> u16 {
        slot.0.saturating_sub(self.lowest_popped.0)
    }

    /// The lowest byte that the running routine has used, if it returns with this SP.
    #[inline(always)]
    pub fn lowest_used(&self, sp: Address) -> Address {
        sp.min(self.lowest_store).min(self.lowest_popped)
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
        let mut marks = Box::new([0; Address::COUNT + 1]);
        marks[..program_len].fill(WRITTEN);
        marks[map.ram_end().index()..Address::COUNT].fill(WRITTEN);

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
            let lowest = self.lowest_used(old_sp);
            self.leave(Extent::new(lowest, new_sp.0.saturating_sub(lowest.0)));
        } else if step.operation.moves_sp() && new_sp < old_sp {
            self.push(Extent::new(new_sp, old_sp.above(new_sp)), keeps_arguments);
        } else if step.operation.moves_sp() && new_sp > old_sp {
            self.pop(Extent::new(old_sp, new_sp.above(old_sp)));
        }
    }

    /// A CALL puts its return address at `slot`.
    #[inline(always)]
    pub fn call(&mut self, slot: Address) {
        // The routine will take the bytes below for itself.
        let popped = Extent::new(self.lowest_popped, self.popped_below(slot));
        if popped.len > 0 {
            self.push(popped, false);
        }

        self.mark(Extent::new(slot, 2), WRITTEN | RETURN_ADDRESS);
        self.forget_what_is_below();
    }

    /// At a RET, nothing that the routine kept for itself counts any more.
    #[inline(always)]
    pub fn leave(&mut self, used: Extent) {
        self.update(used, |_| both(DEAD));
        self.forget_what_is_below();
    }

    #[inline(always)]
    fn forget_what_is_below(&mut self) {
        self.lowest_popped = Address::MAX;
        self.lowest_store = Address::MAX;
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
    pub fn pop(&mut self, popped: Extent) {
        self.update(popped, |marks| {
            (marks & !both(RETURN_ADDRESS)) | both(POPPED)
        });
        self.lowest_popped = self.lowest_popped.min(popped.start);
    }

    /// What was popped is stale once it is pushed again, unless it is to be an argument once more.
    #[inline(always)]
    pub fn push(&mut self, pushed: Extent, keeps_arguments: bool) {
        if keeps_arguments {
            self.update(pushed, |marks| marks & !both(POPPED));
            return;
        }

        self.update(pushed, |marks| {
            // 1 in each byte that was popped, and then all of that byte's bits.
            let popped = (marks & both(POPPED)) / PairOfMarks::from(POPPED);
            marks & !(popped * 0xFF)
        });
    }

    /// Gives each byte new marks. A return address stays one until it is popped.
    #[inline(always)]
    fn mark(&mut self, extent: Extent, new: Marks) {
        let change = |marks| (marks & both(RETURN_ADDRESS)) | both(new);
        let is_word = extent.len == 2 && extent.start != Address::MAX;
        if is_word {
            self.change_pair(extent.start, change);
            return;
        }

        for address in extent.addresses() {
            change_one(&mut self.marks[address.index()], change);
        }
    }

    /// Changes the marks of a stretch that does not wrap.
    #[inline(always)]
    fn update(&mut self, stretch: Extent, change: impl Fn(PairOfMarks) -> PairOfMarks + Copy) {
        // Most moves of SP are too short to repay setting up any loop.
        if stretch.len == 2 || stretch.len == 4 {
            self.change_pair(stretch.start, change);
            if stretch.len == 4 {
                self.change_pair(stretch.start + 2, change);
            }
            return;
        }

        if stretch.len > SHORT_STRETCH {
            for marks in &mut self.marks[stretch.start.index()..stretch.end().index()] {
                change_one(marks, change);
            }
            return;
        }

        let mut rest = stretch;
        while rest.len >= 2 {
            self.change_pair(rest.start, change);
            rest = Extent::new(rest.start + 2, rest.len - 2);
        }
        if rest.len == 1 {
            change_one(&mut self.marks[rest.start.index()], change);
        }
    }

    #[inline(always)]
    fn change_pair(&mut self, address: Address, change: impl Fn(PairOfMarks) -> PairOfMarks) {
        let changed = change(self.pair_at(address));
        *self.marks[address.index()..]
            .first_chunk_mut()
            .expect("the marks have one to spare") = changed.to_le_bytes();
    }
}

#[inline(always)]
fn change_one(marks: &mut Marks, change: impl Fn(PairOfMarks) -> PairOfMarks) {
    [*marks, _] = change(pair(*marks, 0)).to_le_bytes();
}
