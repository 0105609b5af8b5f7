//! The table of instructions, and the decoder that is derived from it.

use super::Compute::*;
use super::Condition::*;
use super::Operation::{self, *};
use super::Register::{A, X};
use super::Trap::*;
use super::Width::{Byte, Word};
use super::{Mode, ModeSet, Parts};

/// One mnemonic of the standard instruction set.
#[derive(Debug, PartialEq, Eq)]
pub struct Instruction {
    pub mnemonic: &'static str,
    /// The opcode in immediate mode, or the only one.
    pub opcode: u8,
    pub operation: Operation,
    pub modes: ModeSet,
    /// The flags that it sets.
    pub flags: Parts,
    pub summary: &'static str,
}

impl Instruction {
    pub const fn is_unary(&self) -> bool {
        self.modes.is_empty()
    }

    pub const fn size(&self) -> u16 {
        if self.is_unary() { 1 } else { 3 }
    }

    /// The mode is added to the opcode. A jump has only two modes, so its `x` is number 1.
    pub const fn encode(&self, mode: Mode) -> u8 {
        match mode {
            Mode::Indexed if self.operation.jumps() => self.opcode + 1,
            _ => self.opcode + mode as u8,
        }
    }
}

/// The meaning of an opcode. A unary instruction counts as immediate.
#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    pub instruction: &'static Instruction,
    pub mode: Mode,
}

/// All 256 opcodes decode, some in a mode that their instruction does not allow.
pub const fn decode(opcode: u8) -> Decoded {
    // An opcode belongs to the last row that starts at or below it.
    let mut index = INSTRUCTIONS.len() - 1;
    while INSTRUCTIONS[index].opcode > opcode {
        index -= 1;
    }

    let instruction = &INSTRUCTIONS[index];
    let mode = match opcode - instruction.opcode {
        1 if instruction.operation.jumps() => Mode::Indexed,
        number => Mode::ALL[number as usize],
    };
    Decoded { instruction, mode }
}

const fn row(
    mnemonic: &'static str,
    opcode: u8,
    operation: Operation,
    modes: ModeSet,
    flags: Parts,
    summary: &'static str,
) -> Instruction {
    Instruction {
        mnemonic,
        opcode,
        operation,
        modes,
        flags,
        summary,
    }
}

const UNARY: ModeSet = ModeSet::NONE;
const ALL: ModeSet = ModeSet::ALL;
const IN_MEMORY: ModeSet = ModeSet::IN_MEMORY;
const IMMEDIATE: ModeSet = ModeSet::of(&[Mode::Immediate]);
const JUMP: ModeSet = ModeSet::of(&[Mode::Immediate, Mode::Indexed]);
const STRING: ModeSet = ModeSet::of(&[
    Mode::Direct,
    Mode::Indirect,
    Mode::Stack,
    Mode::StackDeferred,
    Mode::Indexed,
]);

/// Every instruction, in order of opcode.
#[rustfmt::skip]
pub static INSTRUCTIONS: [Instruction; 57] = [
    row("STOP", 0x00, Stop, UNARY, Parts::NONE, "halt the machine"),
    row("RET", 0x01, Return, UNARY, Parts::NONE, "pop the return address into PC"),
    row("RETTR", 0x02, ReturnFromTrap, UNARY, Parts::NZVC, "restore the registers that a trap saved"),
    row("MOVSPA", 0x03, Compute(MoveSpToA, A), UNARY, Parts::NONE, "copy SP to A"),
    row("MOVFLGA", 0x04, Compute(MoveFlagsToA, A), UNARY, Parts::NONE, "copy NZVC to the low byte of A"),
    row("MOVAFLG", 0x05, Compute(MoveAToFlags, A), UNARY, Parts::NZVC, "copy the low four bits of A to NZVC"),
    row("NOTA", 0x06, Compute(Not, A), UNARY, Parts::NZ, "invert every bit of A"),
    row("NOTX", 0x07, Compute(Not, X), UNARY, Parts::NZ, "invert every bit of X"),
    row("NEGA", 0x08, Compute(Negate, A), UNARY, Parts::NZV, "negate A"),
    row("NEGX", 0x09, Compute(Negate, X), UNARY, Parts::NZV, "negate X"),
    row("ASLA", 0x0A, Compute(ShiftLeft, A), UNARY, Parts::NZVC, "shift A left: double it"),
    row("ASLX", 0x0B, Compute(ShiftLeft, X), UNARY, Parts::NZVC, "shift X left: double it"),
    row("ASRA", 0x0C, Compute(ShiftRight, A), UNARY, Parts::NZC, "shift A right: halve it, rounding down"),
    row("ASRX", 0x0D, Compute(ShiftRight, X), UNARY, Parts::NZC, "shift X right: halve it, rounding down"),
    row("ROLA", 0x0E, Compute(RotateLeft, A), UNARY, Parts::C, "rotate A left through C"),
    row("ROLX", 0x0F, Compute(RotateLeft, X), UNARY, Parts::C, "rotate X left through C"),
    row("RORA", 0x10, Compute(RotateRight, A), UNARY, Parts::C, "rotate A right through C"),
    row("RORX", 0x11, Compute(RotateRight, X), UNARY, Parts::C, "rotate X right through C"),
    row("BR", 0x12, Branch(Always), JUMP, Parts::NONE, "branch always"),
    row("BRLE", 0x14, Branch(LessOrEqual), JUMP, Parts::NONE, "branch if less or equal: N or Z"),
    row("BRLT", 0x16, Branch(Less), JUMP, Parts::NONE, "branch if less: N"),
    row("BREQ", 0x18, Branch(Equal), JUMP, Parts::NONE, "branch if equal: Z"),
    row("BRNE", 0x1A, Branch(NotEqual), JUMP, Parts::NONE, "branch if not equal: not Z"),
    row("BRGE", 0x1C, Branch(GreaterOrEqual), JUMP, Parts::NONE, "branch if greater or equal: not N"),
    row("BRGT", 0x1E, Branch(Greater), JUMP, Parts::NONE, "branch if greater: neither N nor Z"),
    row("BRV", 0x20, Branch(Overflow), JUMP, Parts::NONE, "branch on overflow: V"),
    row("BRC", 0x22, Branch(Carry), JUMP, Parts::NONE, "branch on carry: C"),
    row("CALL", 0x24, Call, JUMP, Parts::NONE, "push the return address and branch"),
    row("NOP0", 0x26, Trap(Nothing), UNARY, Parts::NONE, "trap: do nothing"),
    row("NOP1", 0x27, Trap(Nothing), UNARY, Parts::NONE, "trap: do nothing"),
    row("NOP", 0x28, Trap(Nothing), IMMEDIATE, Parts::NONE, "trap: do nothing"),
    row("DECI", 0x30, Trap(DecimalInput), IN_MEMORY, Parts::NZV, "trap: read a decimal number into a word"),
    row("DECO", 0x38, Trap(DecimalOutput), ALL, Parts::NONE, "trap: print a word in signed decimal"),
    row("HEXO", 0x40, Trap(HexOutput), ALL, Parts::NONE, "trap: print a word as four hex digits"),
    row("STRO", 0x48, Trap(StringOutput), STRING, Parts::NONE, "trap: print bytes up to a zero byte"),
    row("ADDSP", 0x50, Compute(AddSp, A), ALL, Parts::NONE, "add to SP: pop bytes"),
    row("SUBSP", 0x58, Compute(SubtractSp, A), ALL, Parts::NONE, "subtract from SP: push bytes"),
    row("ADDA", 0x60, Compute(Add, A), ALL, Parts::NZVC, "add to A"),
    row("ADDX", 0x68, Compute(Add, X), ALL, Parts::NZVC, "add to X"),
    row("SUBA", 0x70, Compute(Subtract, A), ALL, Parts::NZVC, "subtract from A"),
    row("SUBX", 0x78, Compute(Subtract, X), ALL, Parts::NZVC, "subtract from X"),
    row("ANDA", 0x80, Compute(And, A), ALL, Parts::NZ, "bitwise and into A"),
    row("ANDX", 0x88, Compute(And, X), ALL, Parts::NZ, "bitwise and into X"),
    row("ORA", 0x90, Compute(Or, A), ALL, Parts::NZ, "bitwise or into A"),
    row("ORX", 0x98, Compute(Or, X), ALL, Parts::NZ, "bitwise or into X"),
    row("CPWA", 0xA0, Compute(CompareWord, A), ALL, Parts::NZVC, "compare A with a word"),
    row("CPWX", 0xA8, Compute(CompareWord, X), ALL, Parts::NZVC, "compare X with a word"),
    row("CPBA", 0xB0, Compute(CompareByte, A), ALL, Parts::NZVC, "compare the low byte of A with a byte"),
    row("CPBX", 0xB8, Compute(CompareByte, X), ALL, Parts::NZVC, "compare the low byte of X with a byte"),
    row("LDWA", 0xC0, Compute(LoadWord, A), ALL, Parts::NZ, "load a word into A"),
    row("LDWX", 0xC8, Compute(LoadWord, X), ALL, Parts::NZ, "load a word into X"),
    row("LDBA", 0xD0, Compute(LoadByte, A), ALL, Parts::NZ, "load a byte into the low half of A"),
    row("LDBX", 0xD8, Compute(LoadByte, X), ALL, Parts::NZ, "load a byte into the low half of X"),
    row("STWA", 0xE0, Store(A, Word), IN_MEMORY, Parts::NONE, "store A as a word"),
    row("STWX", 0xE8, Store(X, Word), IN_MEMORY, Parts::NONE, "store X as a word"),
    row("STBA", 0xF0, Store(A, Byte), IN_MEMORY, Parts::NONE, "store the low byte of A"),
    row("STBX", 0xF8, Store(X, Byte), IN_MEMORY, Parts::NONE, "store the low byte of X"),
];
