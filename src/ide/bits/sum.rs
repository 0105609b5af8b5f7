//! An addition or a subtraction, column by column, with the flags from the machine's own ALU.

use serde::{Deserialize, Serialize};

use super::{Number, Size, grouped_bits};
use crate::isa::{Compute, Register};
use crate::machine::{Registers, compute};

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Operator {
    Add,
    Subtract,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sum {
    /// The carry into each column. A subtraction starts with a carry of 1.
    pub carries: String,
    pub left: String,
    /// What is added to `left`. A subtraction adds the ones' complement.
    pub addend: String,
    pub result: Number,
    /// N, Z, V and C.
    pub flags: [SumFlag; 4],
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SumFlag {
    pub name: char,
    pub is_set: bool,
    pub meaning: &'static str,
}

impl Sum {
    pub fn of(left: u16, operator: Operator, right: u16, size: Size) -> Self {
        let (operation, addend) = match operator {
            Operator::Add => (Compute::Add, right),
            Operator::Subtract => (Compute::Subtract, !right),
        };

        // The ALU is a word wide. A byte in its high half sets the flags as a byte-wide one would.
        let unused_bits = 16 - size.bits();
        let mut cpu = Registers {
            a: left << unused_bits,
            ..Registers::default()
        };
        let operand = right << unused_bits;
        compute(&mut cpu, operation, Register::A, operand, false);
        let result = cpu.a >> unused_bits;

        let bits = |value: u16| grouped_bits(value.into(), size.bits());
        Self {
            carries: bits(left ^ addend ^ result),
            left: bits(left),
            addend: bits(addend),
            result: Number::of(result, size),
            flags: flags(&cpu, operator),
        }
    }
}

fn flags(cpu: &Registers, operator: Operator) -> [SumFlag; 4] {
    let flag = |name: char, is_set: bool, if_set: &'static str, if_clear: &'static str| SumFlag {
        name,
        is_set,
        meaning: if is_set { if_set } else { if_clear },
    };
    let (with_carry, without_carry) = match operator {
        Operator::Add => (
            "a carry left the top column: the unsigned sum does not fit",
            "no carry left the top column: the unsigned sum fits",
        ),
        Operator::Subtract => (
            "a carry left the top column: nothing was borrowed",
            "no carry left the top column: the unsigned difference is below 0",
        ),
    };

    let flags = cpu.flags;
    [
        flag('N', flags.n(), "the top bit is 1", "the top bit is 0"),
        flag('Z', flags.z(), "every bit is 0", "some bit is 1"),
        flag(
            'V',
            flags.v,
            "the signed result does not fit, so its sign is wrong",
            "the signed result fits",
        ),
        flag('C', flags.c, with_carry, without_carry),
    ]
}
