//! The built-in traps, and the mechanism that enters and leaves a real operating system.

use super::bus::WholeBus;
use super::memory::{TRAP_FRAME_SIZE, Vector};
use super::{Fault, Flags, Registers, Stop};
use crate::isa::{Address, Extent, Width};

/// One step must end, even if the input is blanks or digits for ever.
const LONGEST_NUMBER: usize = 32 << 20;

/// How much of a bad input line a fault keeps.
const QUOTED_INPUT: usize = 40;

// Where a trap saves each register, from the start of its frame. The flags come first.
const SAVED_A: u16 = 1;
const SAVED_X: u16 = 3;
const SAVED_PC: u16 = 5;
const SAVED_SP: u16 = 7;
const SAVED_OPCODE: u16 = 9;

/// DECI. Sets N, Z and V.
pub(super) fn read_decimal(
    flags: &mut Flags,
    bus: &mut dyn WholeBus,
    address: Address,
) -> Result<(), Stop> {
    let limit = bus.input_position().saturating_add(LONGEST_NUMBER);
    let first = bus.read_input_past(|byte| byte == b' ' || byte == b'\n', limit)?;
    let after_first = bus.input_position();

    let has_sign = first == b'+' || first == b'-';
    let first_digit = if has_sign { bus.read_input()? } else { first };
    if !first_digit.is_ascii_digit() {
        return Err(not_a_number(first, bus.input_from(after_first)).into());
    }

    // This also uses up the byte that ends the number.
    let start = bus.input_position() - 1;
    bus.read_input_past(|byte| byte.is_ascii_digit(), limit)?;
    let Magnitude {
        low_bits,
        is_too_large,
    } = Magnitude::of(bus.input_from(start));

    let is_negative = first == b'-';
    let word = if is_negative {
        low_bits.wrapping_neg()
    } else {
        low_bits
    };
    bus.store(address, Width::Word, word)?;

    // -32768 fits in a word, though 32768 does not.
    let is_least = is_negative && word as i16 == i16::MIN;
    flags.set_result(i32::from(word as i16));
    flags.v = is_too_large && !is_least;
    Ok(())
}

/// Keeps the line from its bad byte `first` on, for the message.
fn not_a_number(first: u8, rest: &[u8]) -> Fault {
    let bytes = std::iter::once(first).chain(rest.iter().copied());
    let line = bytes.take_while(|&byte| byte != b'\n').take(QUOTED_INPUT);
    Fault::NotANumber(line.collect())
}

/// A number without its sign, which may have any number of digits.
struct Magnitude {
    low_bits: u16,
    /// Whether it is above 32767.
    is_too_large: bool,
}

impl Magnitude {
    /// Reads the digits that `text` starts with.
    fn of(text: &[u8]) -> Self {
        let mut low_bits = 0_u16;
        let mut is_too_large = false;
        for digit in text.iter().take_while(|byte| byte.is_ascii_digit()) {
            let exact = u32::from(low_bits) * 10 + u32::from(digit - b'0');
            low_bits = exact as u16;
            is_too_large |= exact > i16::MAX as u32;
        }
        Self {
            low_bits,
            is_too_large,
        }
    }
}

/// What DECO prints.
#[inline(never)]
pub(super) fn decimal_text(word: u16, buffer: &mut [u8; 6]) -> &[u8] {
    let mut magnitude = (word as i16).unsigned_abs();
    let mut start = buffer.len();

    // The digits go in from the right. There is at least one.
    while magnitude > 0 || start == buffer.len() {
        start -= 1;
        buffer[start] = b'0' + (magnitude % 10) as u8;
        magnitude /= 10;
    }

    // The sign is always written, but is in the text only for a negative number.
    buffer[start - 1] = b'-';
    &buffer[start - usize::from((word as i16) < 0)..]
}

/// What HEXO prints.
pub(super) fn hex_text(word: u16) -> [u8; 4] {
    [12, 8, 4, 0].map(|shift| b"0123456789ABCDEF"[usize::from(word >> shift & 15)])
}

/// Saves the registers on the system stack and goes to the trap handler.
pub(super) fn enter_system(
    cpu: &mut Registers,
    bus: &mut dyn WholeBus,
    opcode: u8,
    next: Address,
) -> Result<Address, Stop> {
    let frame = bus.memory().trap_frame();
    bus.store(frame + SAVED_OPCODE, Width::Byte, opcode.into())?;
    bus.store(frame + SAVED_SP, Width::Word, cpu.sp.0)?;
    bus.store(frame + SAVED_PC, Width::Word, next.0)?;
    bus.store(frame + SAVED_X, Width::Word, cpu.x)?;
    bus.store(frame + SAVED_A, Width::Word, cpu.a)?;
    bus.store(frame, Width::Byte, cpu.flags.bits().into())?;
    bus.record().written = Some(Extent::new(frame, TRAP_FRAME_SIZE));

    let handler = bus.memory().vector(Vector::TrapEntry);
    bus.calls().enter_trap(cpu.pc, handler);
    cpu.sp = frame;
    cpu.x = 0;
    Ok(handler)
}

/// RETTR.
pub(super) fn leave_system(cpu: &mut Registers, bus: &mut dyn WholeBus) -> Result<Address, Stop> {
    let frame = cpu.sp;
    let flags = Flags::from_bits(bus.load(frame, Width::Byte)? as u8);
    let mut word = |offset: u16| bus.load(frame + offset, Width::Word);
    *cpu = Registers {
        flags,
        a: word(SAVED_A)?,
        x: word(SAVED_X)?,
        pc: Address(word(SAVED_PC)?),
        sp: Address(word(SAVED_SP)?),
    };

    // All of the frame has been read but the opcode.
    bus.record().read = Some(Extent::new(frame, TRAP_FRAME_SIZE - 1));
    bus.calls().leave_trap();
    Ok(cpu.pc)
}
