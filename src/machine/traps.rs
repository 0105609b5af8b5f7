//! The built-in traps, and the mechanism that enters and leaves a real operating system.

use super::bus::WholeBus;
use super::memory::{TRAP_FRAME_SIZE, Vector};
use super::{Fault, Flags, Registers, Stop};
use crate::isa::{Address, Extent, Width};

/// One step must end, even if the input is blanks or digits for ever.
const LONGEST_NUMBER: usize = 32 << 20;

/// How much of a bad input line a fault keeps.
const QUOTED_INPUT: usize = 40;

/// DECI. Sets N, Z and V.
pub(super) fn read_decimal(
    flags: &mut Flags,
    bus: &mut dyn WholeBus,
    address: Address,
) -> Result<(), Stop> {
    let limit = bus.input_position().saturating_add(LONGEST_NUMBER);
    let mut byte = bus.read_input_past(|byte| byte == b' ' || byte == b'\n', limit)?;
    let first = byte;
    let after_first = bus.input_position();
    if first == b'+' || first == b'-' {
        byte = bus.read_input()?;
    }
    if !byte.is_ascii_digit() {
        let line = [first]
            .into_iter()
            .chain(bus.input_from(after_first).iter().copied());
        return Err(Fault::NotANumber(
            line.take_while(|&byte| byte != b'\n')
                .take(QUOTED_INPUT)
                .collect(),
        )
        .into());
    }
    let start = bus.input_position() - 1;
    bus.read_input_past(|byte| byte.is_ascii_digit(), limit)?;
    let (mut magnitude, mut too_large) = (0_u16, false);
    for digit in bus
        .input_from(start)
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
    {
        let exact = u32::from(magnitude) * 10 + u32::from(digit - b'0');
        (magnitude, too_large) = (exact as u16, too_large || exact > 32767);
    }
    let word = if first == b'-' {
        magnitude.wrapping_neg()
    } else {
        magnitude
    };
    bus.store(address, Width::Word, word)?;
    flags.set_result(i32::from(word as i16));
    flags.v = too_large && !(first == b'-' && word == 0x8000);
    Ok(())
}

/// What DECO prints.
#[inline(never)]
pub(super) fn decimal_text(word: u16, buffer: &mut [u8; 6]) -> &[u8] {
    let mut magnitude = (word as i16).unsigned_abs();
    let mut start = buffer.len();
    while magnitude > 0 || start == buffer.len() {
        start -= 1;
        buffer[start] = b'0' + (magnitude % 10) as u8;
        magnitude /= 10;
    }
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
    bus.store(frame + 9, Width::Byte, opcode.into())?;
    for (offset, word) in [(7, cpu.sp.0), (5, next.0), (3, cpu.x), (1, cpu.a)] {
        bus.store(frame + offset, Width::Word, word)?;
    }
    bus.store(frame, Width::Byte, cpu.flags.bits().into())?;
    bus.record().written = Some(Extent::new(frame, TRAP_FRAME_SIZE));
    let handler = bus.memory().vector(Vector::TrapEntry);
    bus.calls().enter_trap(cpu.pc, handler);
    (cpu.sp, cpu.x) = (frame, 0);
    Ok(handler)
}

/// RETTR.
pub(super) fn leave_system(cpu: &mut Registers, bus: &mut dyn WholeBus) -> Result<Address, Stop> {
    let frame = cpu.sp;
    let flags = Flags::from_bits(bus.load(frame, Width::Byte)? as u8);
    let mut word = |offset: u16| bus.load(frame + offset, Width::Word);
    *cpu = Registers {
        flags,
        a: word(1)?,
        x: word(3)?,
        pc: Address(word(5)?),
        sp: Address(word(7)?),
    };
    bus.record().read = Some(Extent::new(frame, TRAP_FRAME_SIZE - 1));
    bus.calls().leave_trap();
    Ok(cpu.pc)
}
