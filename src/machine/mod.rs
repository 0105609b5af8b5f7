//! The Pep/9 computer. It does no input or output of its own: its ports fill and drain buffers.
//!
//! To learn what an instruction does, read `execute` and `alu`, and `full_bus` for memory and the
//! ports. `fast_loop`, `handlers`, `pairs` and `fast_bus` give the same results sooner, and leave
//! every unusual case to the full bus.

mod alu;
mod bus;
mod calls;
mod execute;
mod fast_bus;
mod fast_loop;
mod full_bus;
mod guard;
mod handlers;
mod input;
mod memory;
mod pairs;
mod plain_bus;
mod registers;
mod step;
mod stop;
mod traps;

use std::ops::ControlFlow;

pub use alu::{compute, has_quirk};
pub use calls::{Call, CallStack};
pub use execute::Operand;
use full_bus::FullBus;
use guard::Unguarded;
pub use guard::{Access, Guard};
use input::Cursor;
pub use input::{END_OF_INPUT, Input, Typed};
pub use memory::{Memory, SAVED_REGISTERS};
pub use plain_bus::{PlainAccess, PlainMachine};
pub use registers::{Flags, Registers};
pub use step::Step;
pub use stop::{Fault, Stop};

use crate::isa::{Address, MemoryMap};

/// A run pauses when this much output is waiting, so that a flood cannot fill the host's memory.
const OUTPUT_BATCH: usize = 1 << 16;

type GuardObserver<'o, G> = &'o mut dyn FnMut(&mut G, Option<&Step>, &State) -> ControlFlow<()>;

/// Everything that running changes. A copy of it is enough to replay the run from here.
#[derive(Clone, PartialEq, Eq)]
pub struct State {
    pub cpu: Registers,
    pub memory: Memory,
    pub calls: CallStack,
    /// Instructions executed, counting the one that ended the run.
    pub steps: u64,
    /// Why the run ended, and at which instruction.
    pub ending: Option<(Stop, Address)>,
    cursor: Cursor,
}

impl State {
    /// How many bytes of input have been read.
    pub fn input_position(&self) -> usize {
        self.cursor.position
    }

    /// The instruction that ended the run, or else the next one.
    pub fn location(&self) -> Address {
        match self.ending {
            Some((_, address)) => address,
            None => self.cpu.pc,
        }
    }
}

#[derive(Clone)]
pub struct Machine {
    pub state: State,
    pub input: Input,
    /// What the program has printed and the caller has not yet taken. Take it after every stop.
    pub output: Vec<u8>,
    /// Behave as Pep9Term 9.4.2 does in the five cases where it differs from the architecture.
    pub quirks: bool,
    has_system: bool,
}

impl Machine {
    /// The standard machine with built-in traps. Bytes of `program` that would lie in ROM are left
    /// out.
    pub fn new(program: &[u8]) -> Self {
        let rom_start = MemoryMap::STANDARD.rom_start;
        Self::start(Memory::standard(), program, rom_start.index())
    }

    /// The same, except that `program` replaces whatever ROM it reaches, as in Pep9Term.
    pub fn overwriting_rom(program: &[u8]) -> Self {
        Self::start(Memory::standard(), program, Address::COUNT)
    }

    /// A machine whose traps enter the operating system in `rom`.
    pub fn with_system(program: &[u8], rom: &[u8], map: MemoryMap) -> Self {
        Self {
            has_system: true,
            ..Self::start(Memory::with_rom(rom, map), program, map.rom_start.index())
        }
    }

    fn start(mut memory: Memory, program: &[u8], load_end: usize) -> Self {
        memory.load(program, load_end);
        let cpu = Registers {
            sp: memory.user_stack_top(),
            ..Registers::default()
        };
        let state = State {
            cpu,
            memory,
            calls: CallStack::default(),
            steps: 0,
            ending: None,
            cursor: Cursor::default(),
        };

        Self {
            state,
            input: Input::default(),
            output: Vec::new(),
            quirks: false,
            has_system: false,
        }
    }

    /// Frees the input that has been read. Earlier states can then no longer be replayed.
    pub fn forget_read_input(&mut self) {
        self.input.forget_before(self.state.cursor);
    }

    /// Executes at most `budget` instructions.
    pub fn run(&mut self, budget: u64) -> Stop {
        self.run_guarded(budget, Unguarded, &mut |_, _, _| ControlFlow::Continue(()))
    }

    /// As [`Self::run`]. `observer` sees each instruction that `guard` refuses, and the state after
    /// each run of others.
    pub fn run_guarded<G: Guard>(
        &mut self,
        budget: u64,
        guard: G,
        observer: GuardObserver<G>,
    ) -> Stop {
        if self.input.is_awaited() {
            return Stop::NeedsInput;
        }
        fast_loop::run(self, budget, guard, observer)
    }

    /// As [`Self::run`], showing `observer` each instruction once it is done, the last one
    /// included.
    pub fn run_observed(
        &mut self,
        budget: u64,
        mut observer: impl FnMut(&Step, &State) -> ControlFlow<()>,
    ) -> Stop {
        if let Some((stop, _)) = &self.state.ending {
            return stop.clone();
        }
        if self.input.is_awaited() {
            return Stop::NeedsInput;
        }

        let mut bus = FullBus::new(self);
        for _ in 0..budget {
            let result = bus.step();
            // Such a step has been undone, so there is nothing to observe.
            if let Err(Stop::NeedsInput) = result {
                return Stop::NeedsInput;
            }

            let flow = observer(&bus.step, &bus.machine().state);
            match result {
                Err(stop) => return stop,
                Ok(()) if flow.is_break() => return Stop::Observed,
                Ok(()) if bus.machine().output.len() >= OUTPUT_BATCH => break,
                Ok(()) => {}
            }
        }
        Stop::Paused
    }
}
