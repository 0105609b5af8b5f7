//! The one definition of each instruction, written against a [`Bus`].

use std::convert::Infallible;

use super::bus::Bus;
use super::{Call, Fault, Memory, Registers, Stop, alu, traps};
use crate::isa::{
    Address, Compute, Condition, Decoded, Mode, Operation, Register, Trap, Width, decode,
};

/// An array of `$entry` for each value of the constant `$opcode`.
macro_rules! opcode_table {
    ($opcode:ident => $entry:expr) => {
        seq_macro::seq!(N in 0..=255 {
            [#({
                const $opcode: u8 = N;
                $entry
            },)*]
        })
    };
}
pub(super) use opcode_table;

/// Where an instruction jumps to, if it does.
type Jump<B> = Result<Option<Address>, <B as Bus>::Exit>;

/// Executes the instruction at `pc`. The caller keeps PC.
///
/// The opcode is a constant, so that each of the 256 copies shrinks to the few host instructions
/// that its case needs. The cases are functions without that constant, or else an unoptimised build
/// would hold 256 copies of them too.
#[cfg_attr(optimised, inline(always))]
pub(super) fn execute<const OPCODE: u8, B: Bus>(
    cpu: &mut Registers,
    bus: &mut B,
    pc: Address,
) -> Jump<B> {
    let specifier = if const { decode(OPCODE).instruction.is_unary() } {
        0
    } else {
        bus.specifier(pc)?
    };
    let mode = const { decode(OPCODE).mode };
    let operand = Operand { mode, specifier };
    let next = pc + const { decode(OPCODE).instruction.size() };

    match const { decode(OPCODE).instruction.operation } {
        Operation::Compute(what, register) => compute(cpu, bus, operand, what, register),
        Operation::Store(register, width) => store(cpu, bus, operand, register, width),
        Operation::Branch(condition) => branch(cpu, bus, operand, condition),
        Operation::Call => call(cpu, bus, operand, pc, next),
        Operation::Return => return_from_call(cpu, bus),
        Operation::Stop => stop(cpu, bus, next),
        Operation::ReturnFromTrap => leave_system(cpu, bus),
        Operation::Trap(_) if bus.has_system() => enter_system(cpu, bus, OPCODE, next),
        Operation::Trap(_) if const { has_illegal_mode(OPCODE) } => fail(bus, Fault::TrapMode),
        Operation::Trap(trap) => built_in_trap(cpu, bus, operand, trap),
    }
}

#[cfg_attr(optimised, inline(always))]
fn compute<B: Bus>(
    cpu: &mut Registers,
    bus: &mut B,
    operand: Operand,
    what: Compute,
    register: Register,
) -> Jump<B> {
    let width = Operation::Compute(what, register).width();
    let value = operand.value(cpu, bus, width)?;
    bus.compute(cpu, (what, register), value)?;
    alu::compute(cpu, what, register, value, bus.quirks());
    Ok(None)
}

#[cfg_attr(optimised, inline(always))]
fn store<B: Bus>(
    cpu: &Registers,
    bus: &mut B,
    operand: Operand,
    register: Register,
    width: Width,
) -> Jump<B> {
    if operand.mode == Mode::Immediate {
        return fail(bus, Fault::ImmediateStore);
    }

    let address = operand.address(cpu, bus)?;
    bus.write(address, width, cpu.get(register))?;
    Ok(None)
}

#[cfg_attr(optimised, inline(always))]
fn branch<B: Bus>(cpu: &Registers, bus: &mut B, operand: Operand, condition: Condition) -> Jump<B> {
    if !cpu.flags.satisfy(condition) {
        return Ok(None);
    }

    let target = operand.value(cpu, bus, Width::Word)?;
    Ok(Some(Address(target)))
}

#[cfg_attr(optimised, inline(always))]
fn call<B: Bus>(
    cpu: &mut Registers,
    bus: &mut B,
    operand: Operand,
    site: Address,
    next: Address,
) -> Jump<B> {
    let routine = Address(operand.value(cpu, bus, Width::Word)?);
    let slot = cpu.sp - 2;
    bus.call(
        Call {
            site,
            routine,
            slot,
        },
        next,
    )?;
    cpu.sp = slot;
    Ok(Some(routine))
}

#[cfg_attr(optimised, inline(always))]
fn return_from_call<B: Bus>(cpu: &mut Registers, bus: &mut B) -> Jump<B> {
    let target = bus.return_from(cpu.sp)?;
    cpu.sp = cpu.sp + 2;
    Ok(Some(target))
}

#[cfg_attr(optimised, inline(always))]
fn stop<B: Bus>(cpu: &mut Registers, bus: &mut B, next: Address) -> Jump<B> {
    bus.with_whole_bus(|_| {
        cpu.pc = next;
        Err(Stop::Halted)
    })
}

#[cfg_attr(optimised, inline(always))]
fn fail<B: Bus>(bus: &mut B, fault: Fault) -> Jump<B> {
    bus.with_whole_bus(|_| Err(fault.into()))
}

#[cfg_attr(optimised, inline(always))]
fn enter_system<B: Bus>(cpu: &mut Registers, bus: &mut B, opcode: u8, next: Address) -> Jump<B> {
    let handler = bus.with_whole_bus(|bus| traps::enter_system(cpu, bus, opcode, next))?;
    Ok(Some(handler))
}

#[cfg_attr(optimised, inline(always))]
fn leave_system<B: Bus>(cpu: &mut Registers, bus: &mut B) -> Jump<B> {
    let target = bus.with_whole_bus(|bus| traps::leave_system(cpu, bus))?;
    Ok(Some(target))
}

const fn has_illegal_mode(opcode: u8) -> bool {
    let Decoded { instruction, mode } = decode(opcode);
    !instruction.is_unary() && !instruction.modes.contains(mode)
}

/// Does what the standard operating system would.
#[cfg_attr(optimised, inline(always))]
fn built_in_trap<B: Bus>(
    cpu: &mut Registers,
    bus: &mut B,
    operand: Operand,
    trap: Trap,
) -> Jump<B> {
    match trap {
        Trap::Nothing => {}
        Trap::DecimalInput => {
            let address = operand.address(cpu, bus)?;
            bus.with_whole_bus(|bus| traps::read_decimal(&mut cpu.flags, bus, address))?;
        }
        Trap::DecimalOutput => {
            let value = operand.value(cpu, bus, Width::Word)?;
            bus.print(traps::decimal_text(value, &mut [0; _]))?;
        }
        Trap::HexOutput => {
            let value = operand.value(cpu, bus, Width::Word)?;
            bus.print(&traps::hex_text(value))?;
        }
        Trap::StringOutput => {
            let address = operand.address(cpu, bus)?;
            bus.print_string(address)?;
        }
    }
    Ok(None)
}

/// What an instruction says of its operand, from which the address is worked out.
#[derive(Clone, Copy)]
pub struct Operand {
    pub mode: Mode,
    pub specifier: u16,
}

impl Operand {
    /// Where the operand lies, found without the effect that reading a port has.
    pub fn address_in(self, cpu: &Registers, memory: &Memory) -> Address {
        let pointer = |at| Ok::<_, Infallible>(Address(memory.word(at)));
        let Ok(address) = self.locate(cpu, pointer);
        address
    }

    /// `pointer` reads the word at an address.
    #[inline(always)]
    pub(super) fn locate<E>(
        self,
        cpu: &Registers,
        pointer: impl FnOnce(Address) -> Result<Address, E>,
    ) -> Result<Address, E> {
        let Self { mode, specifier } = self;
        let start = if mode.uses_stack() {
            cpu.sp + specifier
        } else {
            Address(specifier)
        };
        Ok(match mode {
            Mode::Immediate | Mode::Direct | Mode::Stack => start,
            Mode::Indexed | Mode::StackIndexed => start + cpu.x,
            Mode::Indirect | Mode::StackDeferred => pointer(start)?,
            Mode::StackDeferredIndexed => pointer(start)? + cpu.x,
        })
    }

    #[cfg_attr(optimised, inline(always))]
    fn address<B: Bus>(self, cpu: &Registers, bus: &mut B) -> Result<Address, B::Exit> {
        self.locate(
            cpu,
            #[inline(always)]
            |address| bus.pointer(address),
        )
    }

    #[cfg_attr(optimised, inline(always))]
    fn value<B: Bus>(self, cpu: &Registers, bus: &mut B, width: Width) -> Result<u16, B::Exit> {
        if self.mode == Mode::Immediate {
            return Ok(self.specifier);
        }
        let address = self.address(cpu, bus)?;
        bus.read(address, width)
    }
}
