//! The pairs of opcodes that are common enough to have a handler. Each costs time in every release
//! build, and a pair that is left out costs a run only one more jump.

use crate::isa::{Compute, Condition, Decoded, Operation, Register, decode};

/// What compiling C by hand, as the course teaches it, mostly gives.
#[cfg(fully_optimised)]
#[rustfmt::skip]
const COMMON: [u8; 48] = [
    0x01, 0x0A, 0x0B, 0x0C,                   // RET, ASLA, ASLX, ASRA
    0x12, 0x14, 0x16, 0x18, 0x1A, 0x1C, 0x1E, // BR, BRLE, BRLT, BREQ, BRNE, BRGE, BRGT
    0x24, 0x50, 0x58,                         // CALL, ADDSP i, SUBSP i
    0x60, 0x61, 0x63, 0x68,                   // ADDA i d s, ADDX i
    0x70, 0x71, 0x78, 0x80,                   // SUBA i d, SUBX i, ANDA i
    0xA0, 0xA1, 0xA3, 0xA8, 0xA9, 0xAB, 0xB0, // CPWA i d s, CPWX i d s, CPBA i
    0xC0, 0xC1, 0xC3, 0xC5, 0xC7,             // LDWA i d s x sfx
    0xC8, 0xC9, 0xCB, 0xD0, 0xD1, 0xD5,       // LDWX i d s, LDBA i d x
    0xE1, 0xE3, 0xE5, 0xE7, 0xE9, 0xEB,       // STWA d s x sfx, STWX d s
    0xF1, 0xF5,                               // STBA d x
];

/// Enough for the tests to run every path of a pair: RET, BRNE, CALL, ADDA i, CPWA i, LDWA i d,
/// STWA d.
#[cfg(not(fully_optimised))]
const COMMON: [u8; 8] = [0x01, 0x1A, 0x24, 0x60, 0xA0, 0xC0, 0xC1, 0xE1];

const CANDIDATES: usize = COMMON.len() * COMMON.len();

/// The likely pairs, followed by unused places, and how many they are.
const LIKELY: ([(u8, u8); CANDIDATES], usize) = {
    let mut pairs = [(0, 0); CANDIDATES];
    let mut count = 0;

    let mut candidate = 0;
    while candidate < CANDIDATES {
        let first = COMMON[candidate / COMMON.len()];
        let second = COMMON[candidate % COMMON.len()];
        if is_likely(decode(first), decode(second)) {
            pairs[count] = (first, second);
            count += 1;
        }
        candidate += 1;
    }
    (pairs, count)
};

pub const COUNT: usize = LIKELY.1;
pub static PAIRS: &[(u8, u8)] = LIKELY.0.split_at(COUNT).0;

const fn is_likely(first: Decoded, second: Decoded) -> bool {
    let branches = matches!(second.instruction.operation, Operation::Branch(_));
    match first.instruction.operation {
        // These never go on to the second.
        Operation::Branch(Condition::Always) | Operation::Call | Operation::Return => false,
        Operation::Compute(Compute::CompareWord | Compute::CompareByte, _) => branches,
        Operation::Compute(Compute::AddSp | Compute::SubtractSp, _) => true,
        // A result is soon put to use.
        Operation::Compute(_, register) => branches || goes_on_with(register, second),
        _ => true,
    }
}

/// Whether an instruction works with the value in `register`, or fetches an index for that.
const fn goes_on_with(register: Register, Decoded { instruction, mode }: Decoded) -> bool {
    let is_x = matches!(register, Register::X);
    if is_x && mode.uses_index() {
        return true;
    }

    match instruction.operation {
        Operation::Compute(Compute::AddSp | Compute::SubtractSp, _) => false,
        Operation::Compute(Compute::LoadWord | Compute::LoadByte, loaded) => {
            !is_x && matches!(loaded, Register::X)
        }
        Operation::Compute(_, used) | Operation::Store(used, _) => used as u8 == register as u8,
        _ => false,
    }
}

/// For each opcode, its place in [`COMMON`].
static PLACES: [Option<u8>; 256] = {
    let mut places = [None; 256];
    let mut place = 0;
    while place < COMMON.len() {
        places[COMMON[place] as usize] = Some(place as u8);
        place += 1;
    }
    places
};

/// By the places of two opcodes, the number of their pair. A short run looks up most of its
/// instructions only to run them once, so a search of [`PAIRS`] would be much of its time.
static NUMBERS: [[Option<u16>; COMMON.len()]; COMMON.len()] = {
    let mut numbers = [[None; COMMON.len()]; COMMON.len()];
    let mut number = 0;
    while number < COUNT {
        let (first, second) = PAIRS[number];
        if let (Some(first), Some(second)) = (PLACES[first as usize], PLACES[second as usize]) {
            numbers[first as usize][second as usize] = Some(number as u16);
        }
        number += 1;
    }
    numbers
};

/// The number of the pair that `code` starts with, if it is one.
pub fn index(code: &[u8]) -> Option<usize> {
    let first = *code.first()?;
    let second = *code.get(usize::from(decode(first).instruction.size()))?;
    let place_of = |opcode: u8| PLACES[usize::from(opcode)].map(usize::from);
    NUMBERS[place_of(first)?][place_of(second)?].map(usize::from)
}

/// `.ci/run` repeats this in the release profile, where all the pairs exist.
#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::{PAIRS, index};
    use crate::isa::decode;
    use crate::machine::{Flags, Machine};

    const TRIALS_OF_EACH_PAIR: usize = 40;
    const PROGRAM_SIZE: usize = 0xF000;

    /// `CALL 3`, so that a RET in the pair has a call to end.
    const ENTRY: [u8; 3] = [0x24, 0, 3];

    /// Values at which flags turn over, or at which an address reaches the ports or the ROM.
    const EDGES: [u16; 10] = [
        0, 1, 2, 0x7FFF, 0x8000, 0xFC15, 0xFC16, 0xFFFE, 0xFFFF, 0x00FF,
    ];

    fn word(random: &mut TestRng) -> u16 {
        let pick = random.next_u32() as usize % (2 * EDGES.len());
        EDGES.get(pick).copied().unwrap_or(random.next_u32() as u16)
    }

    /// A machine in a random state, about to run one pair with random operands.
    fn before_pair(pair: usize, memory: &mut [u8], random: &mut TestRng) -> Machine {
        let (first, second) = PAIRS[pair];
        let mut code = ENTRY.to_vec();
        for opcode in [first, second] {
            code.push(opcode);
            if !decode(opcode).instruction.is_unary() {
                code.extend(word(random).to_be_bytes());
            }
        }
        assert_eq!(index(&code[ENTRY.len()..]), Some(pair));
        memory[..code.len()].copy_from_slice(&code);

        let mut machine = Machine::new(memory);
        machine.input.feed(b"typed");
        machine.run(1);
        machine.state.cpu.a = word(random);
        machine.state.cpu.x = word(random);
        machine.state.cpu.flags = Flags::from_bits(random.next_u32() as u8);
        machine
    }

    #[test]
    fn every_pair_handler_does_as_the_full_bus() {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut memory = vec![0; PROGRAM_SIZE];
        random.fill_bytes(&mut memory);

        for (pair, opcodes) in PAIRS.iter().enumerate() {
            for trial in 0..TRIALS_OF_EACH_PAIR {
                let mut fast = before_pair(pair, &mut memory, &mut random);
                let mut slow = fast.clone();

                // With steps to spare, the handler also has to go on to the next one.
                let budget = if trial % 2 == 0 { 2 } else { 4 };
                fast.run(budget);
                slow.run_observed(budget, |_, _| ControlFlow::Continue(()));

                let is_same = fast.state == slow.state && fast.output == slow.output;
                assert!(is_same, "{opcodes:02X?}, trial {trial}");
            }
        }
    }
}
