//! The next instruction, decoded: its bits, its mode, and the sum that gives its operand's address.

use super::Next;
use crate::debug::Session;
use crate::ide::help;
use crate::isa::{Decoded, Instruction, Mode, Width, decode};
use crate::machine::{Operand, Registers, State};

pub fn decoded(session: &Session) -> Option<Next> {
    let (image, state) = (session.image(), session.state());
    if state.ending.is_some() {
        return None;
    }

    let pc = state.cpu.pc;
    let opcode = state.memory.byte(pc);
    let Decoded { instruction, mode } = decode(opcode);
    let bits = format!("{opcode:08b}");
    let bits_of_mode = help::bit_pattern(instruction).matches('a').count();
    let (opcode_bits, mode_bits) = bits.split_at(bits.len() - bits_of_mode);

    let mut next = Next {
        text: image.instruction_at(&state.memory, pc),
        summary: help::summary(instruction, &image.setup.mnemonics).into(),
        opcode_bits: opcode_bits.into(),
        mode_bits: mode_bits.into(),
        specifier_bits: None,
        mode: None,
        operand: None,
    };
    if !instruction.is_unary() {
        let specifier = state.memory.word(pc + 1);
        let [high, low] = specifier.to_be_bytes();
        next.specifier_bits = Some(format!("{high:08b} {low:08b}"));
        next.mode = Some(help::mode(mode).name.into());
        next.operand = Some(describe(instruction, Operand { mode, specifier }, state));
    }
    Some(next)
}

/// Where the operand is, and what it holds unless it is about to be overwritten.
fn describe(instruction: &Instruction, operand: Operand, state: &State) -> String {
    if operand.mode == Mode::Immediate {
        return format!("{:04X} itself", operand.specifier);
    }

    let address = operand.address_in(&state.cpu, &state.memory);
    let contents = match instruction.operation.width() {
        _ if instruction.operation.stores() => String::new(),
        Width::Byte => format!(", which holds {:02X}", state.memory.byte(address)),
        Width::Word => format!(", which holds {:04X}", state.memory.word(address)),
    };

    if operand.mode == Mode::Direct {
        return format!("at {:04X}{contents}", address.0);
    }
    let sum = address_sum(operand, &state.cpu);
    format!("at {sum} = {:04X}{contents}", address.0)
}

fn address_sum(Operand { mode, specifier }: Operand, cpu: &Registers) -> String {
    let mut sum = format!("{specifier:04X}");
    if mode.uses_stack() {
        let offset = specifier as i16;
        let sign = if offset < 0 { '−' } else { '+' };
        sum = format!("SP {:04X} {sign} {}", cpu.sp.0, offset.unsigned_abs());
    }
    if mode.is_deferred() {
        sum = format!("Mem[{sum}]");
    }
    if mode.uses_index() {
        sum = format!("{sum} + X {:04X}", cpu.x);
    }
    sum
}
