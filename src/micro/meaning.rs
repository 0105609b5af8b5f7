//! What a cycle does, in the manner of `T1 <- X(low) + 1`. It depends on no value.

use super::Bus;
use super::alu::Function;
use super::memory::{Access, Direction, Lane, READY};
use super::signal::{Clock, Control, Signal};
use super::state::{Register, Slot};

/// Stands for what a missing signal leaves without a value.
const UNKNOWN: &str = "?";

/// The order in which a reader wants them: the result before its flags.
const CLOCKS: [Clock; 10] = [
    Clock::Load,
    Clock::Mar,
    Clock::Mdr,
    Clock::Mdre,
    Clock::Mdro,
    Clock::N,
    Clock::Z,
    Clock::V,
    Clock::C,
    Clock::S,
];

/// A phrase for each clock, and one for memory. `access` is how far memory comes in this cycle.
pub fn meaning(control: &Control, bus: Bus, access: Access) -> Vec<String> {
    let cycle = Words { control, bus };
    let clocks = CLOCKS.into_iter().filter(|&clock| control.pulses(clock));
    let mut phrases: Vec<String> = clocks.map(|clock| cycle.transfer(clock)).collect();
    phrases.extend(cycle.memory(access));
    if phrases.is_empty() {
        phrases.push("nothing is clocked".into());
    }
    phrases
}

/// What one clock does.
pub fn transfer(control: &Control, bus: Bus, clock: Clock) -> String {
    Words { control, bus }.transfer(clock)
}

/// What `function` makes of the left input `a`, the B bus `b`, and the carry in.
pub fn formula(function: Function, a: &str, b: &str, carry: &str) -> String {
    match function {
        Function::Pass => a.into(),
        Function::Add => format!("{a} + {b}"),
        Function::AddWithCarry => format!("{a} + {b} + {carry}"),
        Function::Subtract => format!("{a} - {b}"),
        Function::SubtractWithCarry => format!("{a} + ~{b} + {carry}"),
        Function::And => format!("{a} AND {b}"),
        Function::Nand => format!("{a} NAND {b}"),
        Function::Or => format!("{a} OR {b}"),
        Function::Nor => format!("{a} NOR {b}"),
        Function::Xor => format!("{a} XOR {b}"),
        Function::Not => format!("NOT {a}"),
        Function::ShiftLeft => format!("{a} shifted left"),
        Function::RotateLeft => format!("{a} shifted left with {carry} entering"),
        Function::ShiftRight => format!("{a} shifted right"),
        Function::RotateRight => format!("{a} shifted right with {carry} entering"),
        Function::ToFlags => "0".into(),
    }
}

/// The ALU's flags, numbered by the bits that `ALU=15` takes them from.
#[derive(Clone, Copy)]
enum Flag {
    Carry = 0,
    Overflow = 1,
    Zero = 2,
    Sign = 3,
}

struct Words<'c> {
    control: &'c Control,
    bus: Bus,
}

impl Words<'_> {
    fn transfer(&self, clock: Clock) -> String {
        match clock {
            Clock::Load => self.load(),
            Clock::Mar => format!("MAR <- {}", self.mar_input()),
            Clock::Mdr => self.mdr_transfer(Lane::Only),
            Clock::Mdre => self.mdr_transfer(Lane::Even),
            Clock::Mdro => self.mdr_transfer(Lane::Odd),
            Clock::N => format!("N <- {}", self.flag(Flag::Sign)),
            Clock::Z => {
                let zero = self.flag(Flag::Zero);
                let input = self.choice(Signal::AndZ, &zero, &format!("Z AND {zero}"));
                format!("Z <- {input}")
            }
            Clock::V => format!("V <- {}", self.flag(Flag::Overflow)),
            Clock::C => format!("C <- {}", self.flag(Flag::Carry)),
            Clock::S => format!("S <- {}", self.flag(Flag::Carry)),
        }
    }

    fn choice(&self, multiplexer: Signal, with_0: &str, with_1: &str) -> String {
        match self.control.get(multiplexer) {
            Some(0) => with_0.into(),
            Some(_) => with_1.into(),
            None => UNKNOWN.into(),
        }
    }

    fn slot(&self, signal: Signal) -> Option<Slot> {
        self.control.get(signal).map(Slot::cell)
    }

    fn cell(&self, signal: Signal) -> String {
        self.slot(signal)
            .map_or(UNKNOWN.into(), |slot| slot.to_string())
    }

    fn function(&self) -> Option<Function> {
        self.control.get(Signal::Alu).map(Function::numbered)
    }

    fn load(&self) -> String {
        if self.slot(Signal::C).and_then(Slot::constant).is_some() {
            return format!("the constant {} stays as it is", self.cell(Signal::C));
        }
        format!("{} <- {}", self.cell(Signal::C), self.c_bus())
    }

    fn left_input(&self) -> String {
        let data_register = match self.bus {
            Bus::OneByte => "MDR".into(),
            Bus::TwoByte => self.choice(Signal::EoMux, "MDRE", "MDRO"),
        };
        self.choice(Signal::AMux, &data_register, &self.cell(Signal::A))
    }

    fn result(&self) -> String {
        let Some(function) = self.function() else {
            return UNKNOWN.into();
        };
        let carry = self.choice(Signal::CsMux, "C", "S");
        formula(function, &self.left_input(), &self.cell(Signal::B), &carry)
    }

    fn c_bus(&self) -> String {
        self.choice(Signal::CMux, "NZVC", &self.result())
    }

    fn flag(&self, flag: Flag) -> String {
        let Some(function) = self.function() else {
            return UNKNOWN.into();
        };
        if function == Function::ToFlags {
            return format!("bit {} of {}", flag as u8, self.left_input());
        }

        let name = match (flag, function.with_carry()) {
            (Flag::Carry, None) | (Flag::Overflow, None | Some(Function::RotateRight)) => {
                return "0".into();
            }
            (Flag::Carry, _) => "carry",
            (Flag::Overflow, _) => "overflow",
            (Flag::Zero, _) => "zero",
            (Flag::Sign, _) => "sign",
        };

        // A result that is latched has been spelled out already.
        let is_latched = [Clock::Load, Clock::Mdr, Clock::Mdre, Clock::Mdro]
            .into_iter()
            .any(|clock| self.control.pulses(clock));
        if is_latched && self.control.get(Signal::CMux) == Some(1) {
            return name.into();
        }
        format!("{name} of {}", self.result())
    }

    /// The register whose high byte is on the A bus, and whose low byte is on the B bus.
    fn word_on_buses(&self) -> Option<Register> {
        let (high, low) = (self.slot(Signal::A)?, self.slot(Signal::B)?);
        let is_one_word = high < low && high.other_half() == Some(low);
        high.register().filter(|_| is_one_word)
    }

    fn mar_input(&self) -> String {
        let from_buses = match self.word_on_buses() {
            Some(Register::IR) => "IR(specifier)".into(),
            Some(register) => register.to_string(),
            None => format!("{}:{}", self.cell(Signal::A), self.cell(Signal::B)),
        };
        match self.bus {
            Bus::OneByte => from_buses,
            Bus::TwoByte => self.choice(Signal::MarMux, "MDRE:MDRO", &from_buses),
        }
    }

    fn mdr_transfer(&self, lane: Lane) -> String {
        let byte = match lane {
            Lane::Only => "Mem[MAR]",
            Lane::Even => "Mem[MAR](even)",
            Lane::Odd => "Mem[MAR](odd)",
        };
        let input = self.choice(lane.multiplexer(), byte, &self.c_bus());
        format!("{} <- {input}", lane.register())
    }

    fn memory(&self, access: Access) -> Option<String> {
        let verb = match access.direction? {
            Direction::Read => "read",
            Direction::Write => "write",
        };
        let is_clocked_in = Lane::all(self.bus)
            .iter()
            .any(|lane| lane.takes_from_memory(self.control));

        let stores = access.is_ready(Direction::Write);
        match (access.count, self.bus) {
            (0, _) => Some(format!("the {verb} waits, because the address changes")),
            (_, Bus::OneByte) if stores => Some("Mem[MAR] <- MDR".into()),
            (_, Bus::TwoByte) if stores => Some("Mem[MAR] <- MDRE:MDRO".into()),
            (READY, _) if is_clocked_in => None,
            (count, _) => Some(format!("{verb}, cycle {count} of {READY}")),
        }
    }
}
