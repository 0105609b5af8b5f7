//! One instruction at a time, with ports, ROM and faults, and a record of what it did.

use super::execute::{Bus, execute, opcode_table};
use super::{Call, CallStack, Fault, Machine, Memory, Registers, State, Stop};
use crate::isa::{Address, Decoded, Extent, Operation, Width, decode};

/// What one instruction did. This is all that an observer is told.
#[derive(Clone, Debug)]
pub struct Step {
    pub before: Registers,
    /// The innermost live call before the instruction.
    pub call: Option<Call>,
    pub opcode: u8,
    pub decoded: Decoded,
    pub specifier: u16,
    /// Where modes `n`, `sf` and `sfx` found their pointer.
    pub pointer: Option<Address>,
    pub read: Option<Extent>,
    pub written: Option<Extent>,
    /// The last value read or written, or else the specifier.
    pub value: u16,
}

impl Step {
    #[inline(always)]
    fn starting<const OPCODE: u8>(state: &State) -> Self {
        Self {
            before: state.cpu,
            call: state.calls.live().last().copied(),
            opcode: OPCODE,
            decoded: const { decode(OPCODE) },
            specifier: 0,
            pointer: None,
            read: None,
            written: None,
            value: 0,
        }
    }

    pub fn operation(&self) -> Operation {
        self.decoded.instruction.operation
    }
}

pub(super) struct FullBus<'m> {
    machine: &'m mut Machine,
    pub step: Step,
}

type Handler = fn(&mut FullBus) -> Result<(), Stop>;

fn handle<const OPCODE: u8>(bus: &mut FullBus) -> Result<(), Stop> {
    let state = &bus.machine.state;
    let mut cpu = state.cpu;
    bus.step = Step::starting::<OPCODE>(state);
    let result = execute::<OPCODE, _>(&mut cpu, bus, bus.step.before.pc).map(|next| cpu.pc = next);
    bus.machine.state.cpu = cpu;
    result
}

impl<'m> FullBus<'m> {
    pub fn new(machine: &'m mut Machine) -> Self {
        let step = Step::starting::<0>(&machine.state);
        Self { machine, step }
    }

    pub fn machine(&self) -> &Machine {
        self.machine
    }

    /// Executes one instruction. One that must wait for input is undone, to be tried again.
    #[inline]
    pub fn step(&mut self) -> Result<(), Stop> {
        let state = &self.machine.state;
        let (cursor, printed) = (state.cursor, self.machine.output.len());
        let last_output = state.memory.byte(state.memory.map.char_out);
        let handlers: &[Handler; 256] = const { &opcode_table!(OPCODE => handle::<OPCODE>) };
        self.step.before.pc = state.cpu.pc;
        let result = self.load_byte(state.cpu.pc).and_then(|opcode| handlers[usize::from(opcode)](self));
        match &result {
            Ok(()) => self.machine.state.steps += 1,
            Err(Stop::NeedsInput) => {
                let state = &mut self.machine.state;
                state.cursor = cursor;
                state.memory.set_byte(state.memory.map.char_out, last_output);
                self.machine.output.truncate(printed);
            }
            Err(stop) => self.end(stop),
        }
        result
    }

    #[cold]
    fn end(&mut self, stop: &Stop) {
        if let Stop::Fault(fault) = stop {
            fault.trap_error_text().unwrap_or_default().bytes().for_each(|byte| self.emit(byte));
        }
        self.machine.state.steps += 1;
        self.machine.state.ending = Some((stop.clone(), self.step.before.pc));
    }

    pub fn memory(&self) -> &Memory {
        &self.machine.state.memory
    }

    pub fn calls(&mut self) -> &mut CallStack {
        &mut self.machine.state.calls
    }

    pub fn read_input(&mut self) -> Result<u8, Stop> {
        let Machine { input, state, output, .. } = &mut *self.machine;
        input.read(&mut state.cursor, output)
    }

    pub fn input_position(&self) -> usize {
        self.machine.state.cursor.position
    }

    pub fn input_from(&self, position: usize) -> &[u8] {
        self.machine.input.from(position)
    }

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
        if address > self.memory().map.top { Err(Fault::NotInstalled(address).into()) } else { self.read_input() }
    }

    #[inline]
    fn load_word(&mut self, address: Address) -> Result<u16, Stop> {
        Ok(u16::from_be_bytes([self.load_byte(address)?, self.load_byte(address + 1)?]))
    }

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

    #[inline]
    fn specifier(&mut self, pc: Address) -> Result<u16, Stop> {
        let specifier = self.load_word(pc + 1)?;
        (self.step.specifier, self.step.value) = (specifier, specifier);
        Ok(specifier)
    }

    fn pointer(&mut self, address: Address) -> Result<Address, Stop> {
        self.step.pointer = Some(address);
        self.load_word(address).map(Address)
    }

    #[inline]
    fn read(&mut self, address: Address, width: Width) -> Result<u16, Stop> {
        self.step.value = match width {
            Width::Byte => self.load_byte(address)?.into(),
            Width::Word => self.load_word(address)?,
        };
        self.step.read = Some(Extent::new(address, width.bytes()));
        Ok(self.step.value)
    }

    #[inline]
    fn write(&mut self, address: Address, width: Width, value: u16) -> Result<(), Stop> {
        let [high, low] = value.to_be_bytes();
        if width == Width::Word {
            self.store_byte(address, high)?;
        }
        self.store_byte(address + (width.bytes() - 1), low)?;
        self.step.value = if width == Width::Word { value } else { low.into() };
        self.step.written = Some(Extent::new(address, width.bytes()));
        Ok(())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Stop> {
        text.iter().for_each(|&byte| self.emit(byte));
        Ok(())
    }

    fn print_string(&mut self, address: Address) -> Result<(), Stop> {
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

    fn with_full_bus<T>(&mut self, action: impl FnOnce(&mut FullBus) -> Result<T, Stop>) -> Result<T, Stop> {
        action(self)
    }
}
