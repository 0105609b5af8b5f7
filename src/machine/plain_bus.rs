//! One instruction on a memory with no ports and no ROM, which is what microcode is compared with.

use super::bus::{Bus, WholeBus};
use super::execute::{execute, opcode_table};
use super::memory::Vector;
use super::{Call, CallStack, Memory, Registers, Step, Stop};
use crate::isa::{Address, Compute, Extent, Operation, Register, Width, decode};

/// One read or write of memory.
#[derive(Clone, Copy, Debug)]
pub struct PlainAccess {
    pub address: Address,
    pub width: Width,
    pub value: u16,
}

impl PlainAccess {
    pub fn addresses(&self) -> impl Iterator<Item = Address> + use<> {
        Extent::new(self.address, self.width.bytes()).addresses()
    }
}

/// It asks for each byte that it reads, and only lists what it writes. A trap enters the operating system.
pub struct PlainMachine {
    /// What the last instruction read.
    pub reads: Vec<PlainAccess>,
    /// What the last instruction wrote.
    pub writes: Vec<PlainAccess>,
    /// Only its vectors are used.
    rom: Memory,
}

impl Default for PlainMachine {
    fn default() -> Self {
        Self {
            reads: Vec::new(),
            writes: Vec::new(),
            rom: Memory::standard(),
        }
    }
}

impl PlainMachine {
    /// Executes an instruction that has been fetched already, so that PC has moved past it.
    pub fn execute(
        &mut self,
        cpu: &mut Registers,
        opcode: u8,
        specifier: u16,
        byte_at: &mut dyn FnMut(Address) -> u8,
    ) {
        self.reads.clear();
        self.writes.clear();
        let mut bus = PlainBus {
            machine: self,
            specifier,
            byte_at,
            calls: CallStack::default(),
            step: Step::default(),
        };
        let instruction = decode(opcode).instruction;
        if let Operation::Trap(_) = instruction.operation {
            bus.fetch_vector(Vector::SystemSp);
            bus.fetch_vector(Vector::TrapEntry);
        }

        type Handler = fn(&mut Registers, &mut PlainBus, Address) -> Result<Option<Address>, Stop>;
        let handlers: &[Handler; 256] = const { &opcode_table!(OPCODE => handle::<OPCODE>) };
        let start = cpu.pc - instruction.size();
        // STOP is the only instruction to give an error here, and it leaves all as it is.
        if let Ok(Some(target)) = handlers[usize::from(opcode)](cpu, &mut bus, start) {
            cpu.pc = target;
        }
    }
}

fn handle<const OPCODE: u8>(
    cpu: &mut Registers,
    bus: &mut PlainBus,
    pc: Address,
) -> Result<Option<Address>, Stop> {
    execute::<OPCODE, _>(cpu, bus, pc)
}

struct PlainBus<'m> {
    machine: &'m mut PlainMachine,
    specifier: u16,
    byte_at: &'m mut dyn FnMut(Address) -> u8,
    calls: CallStack,
    step: Step,
}

impl PlainBus<'_> {
    #[inline(never)]
    fn fetch(&mut self, address: Address, width: Width) -> u16 {
        let bytes = Extent::new(address, width.bytes()).addresses();
        let value = bytes.fold(0, |value, at| value << 8 | u16::from((self.byte_at)(at)));
        self.machine.reads.push(PlainAccess {
            address,
            width,
            value,
        });
        value
    }

    fn fetch_vector(&mut self, vector: Vector) {
        let address = Address::MAX - vector as u16;
        let word = self.fetch(address, Width::Word);
        self.machine.rom.set_plain_word(address, word);
    }
}

impl Bus for PlainBus<'_> {
    type Exit = Stop;

    fn quirks(&self) -> bool {
        false
    }

    fn has_system(&self) -> bool {
        true
    }

    fn call(&mut self, call: Call, return_address: Address) -> Result<(), Stop> {
        self.store(call.slot, Width::Word, return_address.0)
    }

    fn return_from(&mut self, slot: Address) -> Result<Address, Stop> {
        self.pointer(slot)
    }

    fn specifier(&mut self, _: Address) -> Result<u16, Stop> {
        Ok(self.specifier)
    }

    fn pointer(&mut self, address: Address) -> Result<Address, Stop> {
        Ok(Address(self.fetch(address, Width::Word)))
    }

    fn read(&mut self, address: Address, width: Width) -> Result<u16, Stop> {
        self.load(address, width)
    }

    fn write(&mut self, address: Address, width: Width, value: u16) -> Result<(), Stop> {
        self.store(address, width, value)
    }

    fn compute(&mut self, _: &Registers, _: (Compute, Register), _: u16) -> Result<(), Stop> {
        Ok(())
    }

    // Only the built-in traps print or take input, and this bus has none.
    fn print(&mut self, _: &[u8]) -> Result<(), Stop> {
        Ok(())
    }

    fn print_string(&mut self, _: Address) -> Result<(), Stop> {
        Ok(())
    }

    fn with_whole_bus<T>(
        &mut self,
        action: impl FnOnce(&mut dyn WholeBus) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        action(self)
    }
}

impl WholeBus for PlainBus<'_> {
    fn memory(&self) -> &Memory {
        &self.machine.rom
    }

    fn calls(&mut self) -> &mut CallStack {
        &mut self.calls
    }

    fn record(&mut self) -> &mut Step {
        &mut self.step
    }

    fn load(&mut self, address: Address, width: Width) -> Result<u16, Stop> {
        Ok(self.fetch(address, width))
    }

    #[inline(never)]
    fn store(&mut self, address: Address, width: Width, value: u16) -> Result<(), Stop> {
        let value = match width {
            Width::Byte => value & 0xFF,
            Width::Word => value,
        };
        self.machine.writes.push(PlainAccess {
            address,
            width,
            value,
        });
        Ok(())
    }

    fn read_input(&mut self) -> Result<u8, Stop> {
        Err(Stop::NeedsInput)
    }

    fn read_input_past(&mut self, _: fn(u8) -> bool, _: usize) -> Result<u8, Stop> {
        Err(Stop::NeedsInput)
    }

    fn input_position(&self) -> usize {
        0
    }

    fn input_from(&self, _: usize) -> &[u8] {
        &[]
    }
}
