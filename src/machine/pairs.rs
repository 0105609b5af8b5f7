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

/// Enough for the tests to run every path of a pair: BRNE, CALL, RET, ADDA i, CPWA i, LDWA i d, STWA d.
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
