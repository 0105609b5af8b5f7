//! The next instruction, decoded: its bits, its mode, and the sum that gives its operand's address.

use super::Next;
use crate::debug::Session;
use crate::ide::help;
use crate::isa::{Decoded, Mode, Width, decode};
use crate::machine::Operand;

pub fn decoded(session: &Session) -> Option<Next> {
    let (cpu, memory) = Some(session.state())
        .filter(|state| state.ending.is_none())
        .map(|state| (&state.cpu, &state.memory))?;
    let (opcode, specifier) = (memory.byte(cpu.pc), memory.word(cpu.pc + 1));
    let Decoded { instruction, mode } = decode(opcode);
    let mode_bits = help::bit_pattern(instruction).matches('a').count();
    let bits = format!("{opcode:08b}");
    let operand = (!instruction.is_unary()).then(|| {
        let address = Operand { mode, specifier }.address_in(cpu, memory);
        let on_stack = format!(
            "SP {:04X} {} {}",
            cpu.sp.0,
            if (specifier as i16) < 0 { '−' } else { '+' },
            (specifier as i16).unsigned_abs()
        );
        let base = if mode.uses_stack() {
            on_stack
        } else {
            format!("{specifier:04X}")
        };
        let base = if mode.is_deferred() {
            format!("Mem[{base}]")
        } else {
            base
        };
        let sum = if mode.uses_index() {
            format!("{base} + X {:04X}", cpu.x)
        } else {
            base
        };
        let value = match instruction.operation.width() {
            _ if instruction.operation.stores() => String::new(),
            Width::Byte => format!(", which holds {:02X}", memory.byte(address)),
            Width::Word => format!(", which holds {:04X}", memory.word(address)),
        };
        match mode {
            Mode::Immediate => format!("{specifier:04X} itself"),
            Mode::Direct => format!("at {sum}{value}"),
            _ => format!("at {sum} = {:04X}{value}", address.0),
        }
    });
    Some(Next {
        text: session.image().instruction_at(memory, cpu.pc),
        summary: help::summary(instruction, &session.image().setup.mnemonics).into(),
        opcode_bits: bits[..8 - mode_bits].into(),
        mode_bits: bits[8 - mode_bits..].into(),
        specifier_bits: operand
            .as_ref()
            .map(|_| format!("{:08b} {:08b}", specifier >> 8, specifier & 0xFF)),
        mode: operand.as_ref().map(|_| help::mode(mode).name.into()),
        operand,
    })
}
