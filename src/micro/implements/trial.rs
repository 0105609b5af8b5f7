//! Runs the instruction and the microcode from one state.

use super::Claim;
use super::seed::{Seed, Seeds, Unfolding};
use crate::isa::{Address, Width};
use crate::machine::{Flags, PlainAccess, PlainMachine, Registers};
use crate::micro::memory::{Lane, READY};
use crate::micro::state::{Field, Location, Register, Setting, State};
use crate::micro::{Bus, Program, Quirks};

/// How many states the microcode must get right.
pub const STATES: usize = 4096;

/// What a program can see. IR, the T registers, S, MAR and MDR are free.
const VISIBLE: [Register; 8] = [
    Register::A,
    Register::X,
    Register::SP,
    Register::PC,
    Register::N,
    Register::Z,
    Register::V,
    Register::C,
];

pub struct Trials<'p> {
    program: &'p Program,
    claim: Claim,
    seeds: Seeds,
    /// How many states have been tried, not counting those left out.
    tried: usize,
    machine: PlainMachine,
}

pub enum Outcome {
    /// The state is one for which the instruction promises nothing.
    LeftOut,
    Agrees,
    Differs(Difference),
}

pub struct Difference {
    pub start: State,
    /// What the instruction changes, and what the microcode gets wrong, with the right values.
    pub expected: Vec<Setting>,
}

impl<'p> Trials<'p> {
    pub fn new(program: &'p Program, claim: Claim) -> Self {
        Self {
            program,
            claim,
            seeds: Seeds::new(claim.opcode()),
            tried: 0,
            machine: PlainMachine::default(),
        }
    }

    /// Goes on through the states, up to the next on which the microcode is wrong.
    pub fn next_difference(&mut self) -> Option<(Seed, Difference)> {
        while self.tried < STATES {
            let seed = self.seeds.draw();
            match self.run(&seed) {
                Outcome::LeftOut => {}
                Outcome::Agrees => self.tried += 1,
                Outcome::Differs(difference) => {
                    self.tried += 1;
                    return Some((seed, difference));
                }
            }
        }
        None
    }

    pub fn run(&mut self, seed: &Seed) -> Outcome {
        let mut start = self.seeds.unfold(seed);
        let mut cpu = visible_registers(&start.state);
        let specifier = start.state.read(Field::Register(Register::IR)) as u16;
        let opcode = self.claim.opcode();
        self.machine
            .execute(&mut cpu, opcode, specifier, &mut |address| {
                start.touch(address)
            });
        if self.is_left_out() {
            return Outcome::LeftOut;
        }

        for address in self.machine.writes.iter().flat_map(PlainAccess::addresses) {
            start.touch(address);
        }
        let (end, has_crashed) = self.run_microcode(&mut start);
        let wanted = self.state_after_instruction(&start.state, &cpu);

        let registers = VISIBLE.into_iter().map(Field::Register);
        let mut visible = registers.chain(end.memory.keys().copied().map(Field::Byte));
        if !has_crashed && visible.all(|field| end.read(field) == wanted.read(field)) {
            return Outcome::Agrees;
        }
        let end = if has_crashed { &wanted } else { &end };
        Outcome::Differs(Difference {
            expected: self.worth_expecting(&start.state, &wanted, end),
            start: start.state,
        })
    }

    fn is_left_out(&self) -> bool {
        let PlainMachine { reads, writes, .. } = &self.machine;
        let is_read = |address: Address| {
            let mut read = reads.iter().flat_map(PlainAccess::addresses);
            read.any(|it| it == address)
        };
        let overwrites_input = writes.iter().flat_map(PlainAccess::addresses).any(is_read);

        let is_odd_word = |it: &PlainAccess| it.width == Width::Word && it.address.0 % 2 == 1;
        let has_odd_word = reads.iter().chain(writes).any(is_odd_word);
        overwrites_input || has_odd_word && self.program.bus == Bus::TwoByte
    }

    /// The state at the end, and whether a fault ended the run.
    fn run_microcode(&self, start: &mut Unfolding) -> (State, bool) {
        let mut cpu = self.program.cpu(start.state.clone(), Quirks::NONE);
        for cycle in &self.program.cycles {
            let may_get_ready = cpu.access.count == READY - 1;
            if may_get_ready {
                for lane in Lane::all(cpu.bus) {
                    let address = lane.address(cpu.state.address());
                    let byte = start.touch(address);
                    cpu.state.memory.entry(address).or_insert(byte);
                }
            }
            if cpu.step(&cycle.control).is_err() {
                return (cpu.state, true);
            }
        }
        (cpu.state, false)
    }

    fn state_after_instruction(&self, start: &State, cpu: &Registers) -> State {
        let mut state = start.clone();
        let flags = cpu.flags;
        let words = [cpu.a, cpu.x, cpu.sp.0, cpu.pc.0].map(u32::from);
        let bits = [flags.n(), flags.z(), flags.v, flags.c].map(u32::from);
        for (register, value) in VISIBLE.into_iter().zip(words.into_iter().chain(bits)) {
            let field = Field::Register(register);
            state.apply(Setting { field, value });
        }

        for write in &self.machine.writes {
            state.apply(Setting {
                field: field_of(write),
                value: write.value.into(),
            });
        }
        state
    }

    fn worth_expecting(&self, start: &State, wanted: &State, end: &State) -> Vec<Setting> {
        let is_wrong = |field: Field| end.read(field) != wanted.read(field);
        let matters = |&field: &Field| is_wrong(field) || start.read(field) != wanted.read(field);
        let registers = VISIBLE.into_iter().map(Field::Register);
        let mut fields: Vec<Field> = registers.filter(matters).collect();
        fields.extend(self.machine.writes.iter().map(field_of));

        let listed: Vec<Location> = fields.iter().flat_map(|it| it.locations()).collect();
        for &address in end.memory.keys() {
            if is_wrong(Field::Byte(address)) && !listed.contains(&Location::Memory(address)) {
                fields.push(Field::Byte(address));
            }
        }

        // A test needs something to expect, even where the fault is all that is wrong.
        if fields.is_empty() {
            fields.push(Field::Register(Register::PC));
        }
        fields.into_iter().map(|it| wanted.setting(it)).collect()
    }
}

fn visible_registers(state: &State) -> Registers {
    let word = |register: Register| state.read(Field::Register(register)) as u16;
    Registers {
        a: word(Register::A),
        x: word(Register::X),
        sp: Address(word(Register::SP)),
        pc: Address(word(Register::PC)),
        flags: Flags::from_bits(state.nzvc()),
    }
}

fn field_of(access: &PlainAccess) -> Field {
    match access.width {
        Width::Byte => Field::Byte(access.address),
        Width::Word => Field::Word(access.address),
    }
}
