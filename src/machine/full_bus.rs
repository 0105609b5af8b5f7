//! One instruction at a time, with ports, ROM and faults, and a record of what it did.

use super::bus::{Bus, WholeBus};
use super::execute::{execute, opcode_table};
use super::input::Cursor;
use super::{Call, CallStack, Fault, Machine, Memory, Registers, Step, Stop};
use crate::isa::{Address, Compute, Extent, Mode, Operation, Register, Width, decode};

pub(super) struct FullBus<'m> {
    machine: &'m mut Machine,
    plain_end: Address,
    pub step: Step,
    undo: Option<Undo>,
}

/// How things stood when the step after `steps` began.
#[derive(Clone, Copy)]
struct Undo {
    steps: u64,
    cursor: Cursor,
    printed: usize,
    last_output: u8,
}

type Handler = fn(&mut FullBus) -> Result<(), Stop>;

/// Executes `OPCODE` on a copy of the registers, since the bus borrows the whole machine.
fn handle<const OPCODE: u8>(bus: &mut FullBus) -> Result<(), Stop> {
    let mut cpu = Registers::default();
    cpu.copy_from(&bus.machine.state.cpu);
    let operation = const { decode(OPCODE).instruction.operation };
    let mode = const { decode(OPCODE).mode };
    bus.step.start(OPCODE, operation, mode, &bus.machine.state);

    let pc = cpu.pc;
    let result = execute::<OPCODE, _>(&mut cpu, bus, pc);
    let next = pc + const { decode(OPCODE).instruction.size() };
    if let Ok(jump) = result {
        cpu.pc = jump.unwrap_or(next);
    }

    bus.machine.state.cpu.copy_from(&cpu);
    result.map(drop)
}

impl<'m> FullBus<'m> {
    pub fn new(machine: &'m mut Machine) -> Self {
        Self {
            plain_end: machine.state.memory.map.plain_end(),
            machine,
            step: Step::default(),
            undo: None,
        }
    }

    pub fn machine(&self) -> &Machine {
        self.machine
    }

    /// Executes one instruction. One that must wait for input is undone, to be tried again.
    #[inline(always)]
    pub fn step(&mut self) -> Result<(), Stop> {
        let handlers: &[Handler; 256] = const { &opcode_table!(OPCODE => handle::<OPCODE>) };
        let pc = self.machine.state.cpu.pc;
        let opcode = if pc < self.plain_end {
            Ok(self.memory().byte(pc))
        } else {
            self.fetch_unusually(pc)
        };

        let result = opcode.and_then(|opcode| handlers[usize::from(opcode)](self));
        match &result {
            Ok(()) => self.machine.state.steps += 1,
            Err(Stop::NeedsInput) => self.undo(),
            Err(stop) => self.end(stop),
        }
        result
    }

    /// Fetches an opcode from a port or ROM, or from where no memory is installed.
    #[cold]
    fn fetch_unusually(&mut self, pc: Address) -> Result<u8, Stop> {
        // The fetch may fail, and then the step has done nothing.
        self.step
            .start(0, Operation::Stop, Mode::Immediate, &self.machine.state);
        self.load_byte(pc)
    }

    /// Called before each effect that may be followed by a wait for input. The step's first call
    /// counts.
    fn prepare_to_undo(&mut self) {
        let Machine { state, output, .. } = &*self.machine;
        if self.undo.is_none_or(|undo| undo.steps != state.steps) {
            let last_output = state.memory.byte(state.memory.map.char_out);
            self.undo = Some(Undo {
                steps: state.steps,
                cursor: state.cursor,
                printed: output.len(),
                last_output,
            });
        }
    }

    #[cold]
    fn undo(&mut self) {
        let Some(undo) = self.undo else {
            return;
        };

        let Machine { state, output, .. } = &mut *self.machine;
        state.cursor = undo.cursor;
        state
            .memory
            .set_byte(state.memory.map.char_out, undo.last_output);
        output.truncate(undo.printed);
    }

    #[cold]
    fn end(&mut self, stop: &Stop) {
        if let Stop::Fault(fault) = stop
            && let Some(text) = fault.trap_error_text()
        {
            for byte in text.bytes() {
                self.emit(byte);
            }
        }

        self.machine.state.steps += 1;
        self.machine.state.ending = Some((stop.clone(), self.step.before.pc));
    }

    /// Prints a byte. The output port keeps the last one.
    fn emit(&mut self, byte: u8) {
        let memory = &mut self.machine.state.memory;
        memory.set_byte(memory.map.char_out, byte);
        self.machine.output.push(byte);
    }

    #[inline]
    fn load_byte(&mut self, address: Address) -> Result<u8, Stop> {
        let memory = self.memory();
        if address != memory.map.char_in && address <= memory.map.top {
            Ok(memory.byte(address))
        } else {
            self.load_special(address)
        }
    }

    #[cold]
    fn load_special(&mut self, address: Address) -> Result<u8, Stop> {
        if address > self.memory().map.top {
            Err(Fault::NotInstalled(address).into())
        } else {
            self.read_input()
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn load_word(&mut self, address: Address) -> Result<u16, Stop> {
        if address < self.plain_end {
            Ok(self.memory().plain_word(address))
        } else {
            self.load_bytewise(address)
        }
    }

    /// Near the ports and the end of memory, either byte of a word may be special.
    #[cold]
    fn load_bytewise(&mut self, address: Address) -> Result<u16, Stop> {
        Ok(u16::from_be_bytes([
            self.load_byte(address)?,
            self.load_byte(address + 1)?,
        ]))
    }

    /// A store to ROM or to the input port is ignored.
    fn store_byte(&mut self, address: Address, byte: u8) -> Result<(), Stop> {
        let memory = &mut self.machine.state.memory;
        if address > memory.map.top {
            return Err(Fault::NotInstalled(address).into());
        } else if address == memory.map.char_out {
            self.emit(byte);
        } else if address < memory.map.rom_start && address != memory.map.char_in {
            memory.set_byte(address, byte);
        }
        Ok(())
    }
}

impl Bus for FullBus<'_> {
    type Exit = Stop;

    fn quirks(&self) -> bool {
        self.machine.quirks
    }

    fn has_system(&self) -> bool {
        self.machine.has_system
    }

    fn call(&mut self, call: Call, return_address: Address) -> Result<(), Stop> {
        self.write(call.slot, Width::Word, return_address.0)?;
        self.calls().enter(call);
        Ok(())
    }

    fn return_from(&mut self, slot: Address) -> Result<Address, Stop> {
        let address = self.read(slot, Width::Word)?;
        self.calls().leave(slot);
        Ok(Address(address))
    }

    #[cfg_attr(optimised, inline(always))]
    fn specifier(&mut self, pc: Address) -> Result<u16, Stop> {
        let specifier = self.load_word(pc + 1)?;
        (self.step.specifier, self.step.value) = (specifier, specifier);
        Ok(specifier)
    }

    fn pointer(&mut self, address: Address) -> Result<Address, Stop> {
        self.step.pointer = Some(address);
        self.load_word(address).map(Address)
    }

    #[cfg_attr(optimised, inline(always))]
    fn read(&mut self, address: Address, width: Width) -> Result<u16, Stop> {
        self.step.value = match width {
            Width::Byte => self.load_byte(address)?.into(),
            Width::Word => self.load_word(address)?,
        };
        self.step.read = Some(Extent::new(address, width.bytes()));
        Ok(self.step.value)
    }

    #[cfg_attr(optimised, inline(always))]
    fn write(&mut self, address: Address, width: Width, value: u16) -> Result<(), Stop> {
        let [high, low] = value.to_be_bytes();
        match width {
            Width::Byte => self.store_byte(address, low)?,
            Width::Word if address < self.plain_end => {
                self.machine.state.memory.set_plain_word(address, value)
            }
            Width::Word => self
                .store_byte(address, high)
                .and_then(|()| self.store_byte(address + 1, low))?,
        }

        self.step.value = if width == Width::Word {
            value
        } else {
            low.into()
        };
        self.step.written = Some(Extent::new(address, width.bytes()));
        Ok(())
    }

    #[inline(always)]
    fn compute(&mut self, _: &Registers, _: (Compute, Register), _: u16) -> Result<(), Stop> {
        Ok(())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Stop> {
        text.iter().for_each(|&byte| self.emit(byte));
        Ok(())
    }

    fn print_string(&mut self, address: Address) -> Result<(), Stop> {
        self.prepare_to_undo();
        for offset in 0..=u16::MAX {
            match self.load_byte(address + offset)? {
                0 => {
                    self.step.read = Some(Extent::new(address, offset.saturating_add(1)));
                    return Ok(());
                }
                byte => self.emit(byte),
            }
        }
        Err(Fault::EndlessString.into())
    }

    fn with_whole_bus<T>(
        &mut self,
        action: impl FnOnce(&mut dyn WholeBus) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        action(self)
    }
}

impl WholeBus for FullBus<'_> {
    #[inline]
    fn memory(&self) -> &Memory {
        &self.machine.state.memory
    }

    fn calls(&mut self) -> &mut CallStack {
        &mut self.machine.state.calls
    }

    fn record(&mut self) -> &mut Step {
        &mut self.step
    }

    fn load(&mut self, address: Address, width: Width) -> Result<u16, Stop> {
        self.read(address, width)
    }

    fn store(&mut self, address: Address, width: Width, value: u16) -> Result<(), Stop> {
        self.write(address, width, value)
    }

    fn read_input(&mut self) -> Result<u8, Stop> {
        self.prepare_to_undo();
        let Machine {
            input,
            state,
            output,
            ..
        } = &mut *self.machine;
        input.read_mark = input.marks_reads.then_some(output.len());
        input.read(&mut state.cursor, output)
    }

    fn read_input_past(&mut self, skipped: fn(u8) -> bool, limit: usize) -> Result<u8, Stop> {
        while self.input_position() < limit {
            match self.read_input() {
                Ok(byte) if skipped(byte) => {}
                Err(Stop::NeedsInput) => {
                    self.machine
                        .input
                        .wait_past(skipped, self.machine.state.cursor, limit);
                    return Err(Stop::NeedsInput);
                }
                other => return other,
            }
        }
        Err(Fault::EndlessNumber.into())
    }

    fn input_position(&self) -> usize {
        self.machine.state.cursor.position
    }

    fn input_from(&self, position: usize) -> &[u8] {
        self.machine.input.from(position)
    }
}
