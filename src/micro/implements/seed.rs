//! The states that a comparison tries. They are the same on every run and every machine, since grades rest on them.

use crate::isa::Address;
use crate::micro::state::{Location, Register, Slot, State};

/// More bytes than any instruction touches. Microcode that touches more gets them over again.
const MEMORY_BYTES: usize = 24;

/// The bytes at which carries, signs and addresses turn over.
const EDGES: [u8; 8] = [0x00, 0x00, 0x01, 0x7F, 0x80, 0xFE, 0xFF, 0xFF];

/// All that decides one state.
///
/// Memory is a list of bytes in the order that they are first touched, wherever that is. So no
/// byte that matters is left at 0, and a change to an address does not lose the data behind it.
#[derive(Clone, Debug)]
pub struct Seed {
    /// One for each of the free slots, and then those of memory.
    pub bytes: Vec<u8>,
}

/// Makes seeds for one opcode, and states from them.
pub struct Seeds {
    opcode: u8,
    /// All but the constants and the opcode, with IR, A, X and SP first.
    free_slots: Vec<Slot>,
    random: Random,
    has_begun: bool,
}

impl Seeds {
    pub fn new(opcode: u8) -> Self {
        let slots = Register::ALL.into_iter().flat_map(Register::slots);
        Self {
            opcode,
            free_slots: slots.filter(|&slot| slot != Slot::OPCODE).collect(),
            random: Random(0),
            has_begun: false,
        }
    }

    pub fn draw(&mut self) -> Seed {
        let mut seed = Seed {
            bytes: vec![0; self.free_slots.len() + MEMORY_BYTES],
        };
        // A Unit test leaves nearly everything at 0, so that state comes first.
        if !std::mem::replace(&mut self.has_begun, true) {
            return seed;
        }

        // Some states lie on the edges in every byte, and some hardly at all.
        let edges_in_eight = [1, 4, 6, 7][self.random.below(4)];
        for byte in &mut seed.bytes {
            *byte = if self.random.below(8) < edges_in_eight {
                EDGES[self.random.below(EDGES.len())]
            } else {
                self.random.next() as u8
            };
        }

        if self.random.below(3) == 0 {
            self.relate_operands(&mut seed);
        }
        seed
    }

    /// Makes a word that may be the operand equal to A or X, or to its negation, give or take one.
    /// Chance would almost never make a result zero otherwise.
    fn relate_operands(&mut self, seed: &mut Seed) {
        const SPECIFIER: usize = 0;
        const A_AND_X: [usize; 2] = [2, 4];
        let memory = self.free_slots.len();
        // An operand in memory comes first, or after a pointer.
        let operand = [SPECIFIER, memory, memory + 2][self.random.below(3)];
        let register = A_AND_X[self.random.below(2)];

        let word = u16::from_be_bytes([seed.bytes[register], seed.bytes[register + 1]]);
        // A byte in memory is the first of the two, and meets the register's low byte.
        let related = [word, word.wrapping_neg(), !word, word.swap_bytes()][self.random.below(4)];
        let offset = [0, 0, 1, -1, 0x100, -0x100][self.random.below(6)];
        let bytes = related.wrapping_add_signed(offset).to_be_bytes();
        seed.bytes[operand..operand + 2].copy_from_slice(&bytes);
    }

    pub fn unfold<'s>(&self, seed: &'s Seed) -> Unfolding<'s> {
        let (for_slots, for_memory) = seed.bytes.split_at(self.free_slots.len());
        let mut state = State::default();
        state.set(Location::Cpu(Slot::OPCODE), self.opcode);
        for (&slot, &byte) in self.free_slots.iter().zip(for_slots) {
            let value = if slot.is_flag() { byte & 1 } else { byte };
            state.set(Location::Cpu(slot), value);
        }
        Unfolding { state, for_memory }
    }
}

/// A starting state whose memory is filled in as it is touched.
pub struct Unfolding<'s> {
    pub state: State,
    for_memory: &'s [u8],
}

impl Unfolding<'_> {
    pub fn touch(&mut self, address: Address) -> u8 {
        let next = self.for_memory[self.state.memory.len() % self.for_memory.len()];
        *self.state.memory.entry(address).or_insert(next)
    }
}

/// SplitMix64. A library would be free to change its sequence.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut mixed = self.0;
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: usize) -> usize {
        (((self.next() >> 32) * bound as u64) >> 32) as usize
    }
}
