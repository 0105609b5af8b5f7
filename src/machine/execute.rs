//! The one definition of each instruction, written against a [`Bus`].

use std::convert::Infallible;

use super::bus::Bus;
use super::{Call, Fault, Memory, Registers, Stop, alu, traps};
use crate::isa::{Address, Decoded, Mode, Operation, Trap, Width, decode};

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

/// Executes the instruction at `pc` and returns where it jumps to, if it does. The caller keeps PC.
///
/// The opcode is a constant, so that each of the 256 copies
/// shrinks to the few host instructions that its case needs.
#[cfg_attr(optimised, inline(always))]
pub(super) fn execute<const OPCODE: u8, B: Bus>(
    cpu: &mut Registers,
    bus: &mut B,
    pc: Address,
) -> Result<Option<Address>, B::Exit> {
    let Decoded { instruction, mode } = const { decode(OPCODE) };
    let specifier = if const { decode(OPCODE).instruction.is_unary() } {
        0
    } else {
        bus.specifier(pc)?
    };
    let operand = Operand { mode, specifier };
    let next = pc + const { decode(OPCODE).instruction.size() };

    match const { decode(OPCODE).instruction.operation } {
        operation @ Operation::Compute(compute, register) => {
            let value = operand.value(cpu, bus, operation.width())?;
            bus.compute(cpu, (compute, register), value)?;
            alu::compute(cpu, compute, register, value, bus.quirks());
        }

        Operation::Store(..) if mode == Mode::Immediate => {
            return bus.with_whole_bus(|_| Err(Fault::ImmediateStore.into()));
        }
        Operation::Store(register, width) => {
            let address = operand.address(cpu, bus)?;
            bus.write(address, width, cpu.get(register))?;
        }

        Operation::Branch(condition) => {
            if cpu.flags.satisfy(condition) {
                return Ok(Some(Address(operand.value(cpu, bus, Width::Word)?)));
            }
        }
        Operation::Call => {
            let routine = Address(operand.value(cpu, bus, Width::Word)?);
            let slot = cpu.sp - 2;
            bus.call(
                Call {
                    site: pc,
                    routine,
                    slot,
                },
                next,
            )?;
            cpu.sp = slot;
            return Ok(Some(routine));
        }
        Operation::Return => {
            let target = bus.return_from(cpu.sp)?;
            cpu.sp = cpu.sp + 2;
            return Ok(Some(target));
        }
        Operation::Stop => {
            return bus.with_whole_bus(|_| {
                cpu.pc = next;
                Err(Stop::Halted)
            });
        }

        Operation::ReturnFromTrap => {
            return bus
                .with_whole_bus(|bus| traps::leave_system(cpu, bus))
                .map(Some);
        }
        Operation::Trap(_) if bus.has_system() => {
            return bus
                .with_whole_bus(|bus| traps::enter_system(cpu, bus, OPCODE, next))
                .map(Some);
        }

        // The built-in traps, which do what the standard operating system would.
        Operation::Trap(_) if !instruction.is_unary() && !instruction.modes.contains(mode) => {
            return bus.with_whole_bus(|_| Err(Fault::TrapMode.into()));
        }
        Operation::Trap(Trap::Nothing) => {}
        Operation::Trap(Trap::DecimalInput) => {
            let address = operand.address(cpu, bus)?;
            bus.with_whole_bus(|bus| traps::read_decimal(&mut cpu.flags, bus, address))?;
        }
        Operation::Trap(Trap::DecimalOutput) => {
            let value = operand.value(cpu, bus, Width::Word)?;
            bus.print(traps::decimal_text(value, &mut [0; _]))?;
        }
        Operation::Trap(Trap::HexOutput) => {
            let value = operand.value(cpu, bus, Width::Word)?;
            bus.print(&traps::hex_text(value))?;
        }
        Operation::Trap(Trap::StringOutput) => {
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
