//! Arithmetic and logic: every operation that changes only registers and flags.
//!
//! With `quirks`, five cases come out as in Pep9Term 9.4.2. They are marked Q1 to Q5, as in
//! `docs/migrating.md`.

use super::{Flags, Registers};
use crate::isa::{Address, Compute, Register};

/// The top bit of a word.
const SIGN: u16 = 0x8000;

/// An arm gives the new value of `register`, or returns if that does not change.
#[cfg_attr(optimised, inline(always))]
pub fn compute(
    cpu: &mut Registers,
    operation: Compute,
    register: Register,
    operand: u16,
    quirks: bool,
) {
    let old = cpu.get(register);
    let flags = &mut cpu.flags;

    let new = match operation {
        Compute::MoveSpToA => cpu.sp.0,
        // Q5: the high byte is lost.
        Compute::MoveFlagsToA => with_low_byte(if quirks { 0 } else { old }, flags.bits()),
        Compute::MoveAToFlags => return *flags = Flags::from_bits(old as u8),
        Compute::AddSp => return cpu.sp = cpu.sp + operand,
        Compute::SubtractSp => return cpu.sp = Address(cpu.sp.0.wrapping_sub(operand)),

        Compute::Not => set_nz(flags, !old),
        Compute::And => set_nz(flags, old & operand),
        Compute::Or => set_nz(flags, old | operand),
        Compute::LoadWord => set_nz(flags, operand),
        // N is cleared; Z looks at the byte alone.
        Compute::LoadByte => {
            flags.set_result(i32::from(operand as u8));
            with_low_byte(old, operand as u8)
        }

        Compute::Negate => {
            flags.v = old == SIGN;
            set_nz(flags, old.wrapping_neg())
        }
        Compute::Add => add(flags, old, operand),
        Compute::ShiftLeft => add(flags, old, old),
        Compute::ShiftRight => {
            flags.c = old & 1 != 0;
            set_nz(flags, (old as i16 >> 1) as u16)
        }

        Compute::RotateLeft => {
            // Q3: ROLX shifts A instead of X.
            let shifted = if quirks { cpu.a } else { old };
            let carry_in = std::mem::replace(&mut flags.c, old & SIGN != 0);
            shifted << 1 | u16::from(carry_in)
        }
        Compute::RotateRight => {
            let carry_in = std::mem::replace(&mut flags.c, old & 1 != 0);
            old >> 1 | u16::from(carry_in) << 15
        }

        Compute::Subtract => subtract(flags, old, operand, quirks),
        // As a subtraction, except that N is the true sign of the difference.
        Compute::CompareWord => {
            let difference = subtract(flags, old, operand, quirks);
            if quirks {
                flags.set_n_and_z(flags.n() != flags.v, difference == 0);
                // Q4: CPWX also looks at A.
                flags.c |= register == Register::X && difference < cpu.a;
            } else {
                flags.set_result(i32::from(old as i16) - i32::from(operand as i16));
            }
            return;
        }
        Compute::CompareByte => {
            (flags.v, flags.c) = (false, false);
            return flags.set_result(i32::from(old.wrapping_sub(operand) as i8));
        }
    };

    cpu.set(register, new);
}

/// Whether `quirks` makes a difference to [`compute`] for some values.
pub const fn can_have_quirk(operation: Compute) -> bool {
    matches!(
        operation,
        Compute::Subtract | Compute::CompareWord | Compute::RotateLeft | Compute::MoveFlagsToA
    )
}

/// False if [`compute`] is sure to give the same result with and without `quirks`.
#[inline]
pub fn has_quirk(cpu: &Registers, operation: Compute, register: Register, operand: u16) -> bool {
    match (operation, register) {
        // Q3 and Q5.
        (Compute::RotateLeft, Register::X) | (Compute::MoveFlagsToA, _) => true,
        // Q4.
        (Compute::CompareWord, Register::X)
            if cpu.x < operand && cpu.x.wrapping_sub(operand) < cpu.a =>
        {
            true
        }
        // Q1 and Q2: the operand is 0 or 0x8000.
        (Compute::CompareWord | Compute::Subtract, _) => operand & !SIGN == 0,
        _ => false,
    }
}

#[inline(always)]
fn with_low_byte(word: u16, byte: u8) -> u16 {
    word & 0xFF00 | u16::from(byte)
}

#[inline(always)]
fn set_nz(flags: &mut Flags, result: u16) -> u16 {
    flags.set_result(i32::from(result as i16));
    result
}

/// Sets all four flags.
#[inline(always)]
fn add(flags: &mut Flags, left: u16, right: u16) -> u16 {
    let (sum, carry) = left.overflowing_add(right);
    (flags.v, flags.c) = ((left as i16).overflowing_add(right as i16).1, carry);
    set_nz(flags, sum)
}

/// Sets all four flags. C means that nothing was borrowed.
#[inline(always)]
fn subtract(flags: &mut Flags, left: u16, right: u16, quirks: bool) -> u16 {
    if quirks {
        // Q1 and Q2: negating first loses the carry of 0 and the sign of 0x8000.
        return add(flags, left, right.wrapping_neg());
    }
    let (difference, overflow) = (left as i16).overflowing_sub(right as i16);
    (flags.v, flags.c) = (overflow, left >= right);
    set_nz(flags, difference as u16)
}
