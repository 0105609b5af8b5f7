//! The opcodes that are common enough for each pair of them to have a handler.

use crate::isa::decode;

/// What compiling C by hand, as the course teaches it, mostly gives.
#[cfg(fully_optimised)]
#[rustfmt::skip]
const COMMON: [u8; 48] = [
    0x12, 0x14, 0x16, 0x18, 0x1A, 0x1C, 0x1E, // BR, BRLE, BRLT, BREQ, BRNE, BRGE, BRGT
    0x24, 0x01, 0x50, 0x58,                   // CALL, RET, ADDSP i, SUBSP i
    0x0A, 0x0B, 0x0C, 0x80,                   // ASLA, ASLX, ASRA, ANDA i
    0x60, 0x61, 0x63, 0x68,                   // ADDA i d s, ADDX i
    0x70, 0x71, 0x78,                         // SUBA i d, SUBX i
    0xA0, 0xA1, 0xA3, 0xA8, 0xA9, 0xAB, 0xB0, // CPWA i d s, CPWX i d s, CPBA i
    0xC0, 0xC1, 0xC3, 0xC5, 0xC7,             // LDWA i d s x sfx
    0xC8, 0xC9, 0xCB, 0xD0, 0xD1, 0xD5,       // LDWX i d s, LDBA i d x
    0xE1, 0xE3, 0xE5, 0xE7, 0xE9, 0xEB,       // STWA d s x sfx, STWX d s
    0xF1, 0xF5,                               // STBA d x
];

/// Enough for the tests to run every path of a pair: BRNE, CALL, RET, ADDA i, CPWA i, LDWA i d,
/// STWA d.
#[cfg(not(fully_optimised))]
const COMMON: [u8; 8] = [0x1A, 0x24, 0x01, 0x60, 0xA0, 0xC0, 0xC1, 0xE1];

pub const COUNT: usize = COMMON.len() * COMMON.len();

pub const fn opcodes(index: usize) -> (u8, u8) {
    (COMMON[index / COMMON.len()], COMMON[index % COMMON.len()])
}

/// The number of the pair that `code` starts with, if it is one.
pub fn index(code: &[u8]) -> Option<usize> {
    let rank = |at: usize| {
        COMMON
            .iter()
            .position(|opcode| Some(opcode) == code.get(at))
    };
    let first = rank(0)?;
    Some(first * COMMON.len() + rank(decode(COMMON[first]).instruction.size().into())?)
}

/// `.ci/run` repeats this in the release profile, where all the pairs exist.
#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::{COUNT, index, opcodes};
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
        let (first, second) = opcodes(pair);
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

        for pair in 0..COUNT {
            for trial in 0..TRIALS_OF_EACH_PAIR {
                let mut fast = before_pair(pair, &mut memory, &mut random);
                let mut slow = fast.clone();

                // With steps to spare, the handler also has to go on to the next one.
                let budget = if trial % 2 == 0 { 2 } else { 4 };
                fast.run(budget);
                slow.run_observed(budget, |_, _| ControlFlow::Continue(()));

                let is_same = fast.state == slow.state && fast.output == slow.output;
                assert!(is_same, "{:02X?}, trial {trial}", opcodes(pair));
            }
        }
    }
}
