//! Handlers: functions that each execute one opcode, or two in a row, and then call the next
//! handler.
//!
//! The optimiser turns those calls into jumps, and the arguments stay in the host's registers.
//! Nothing depends on that: a chain of calls ends after [`LONGEST_CHAIN`] instructions.
//!
//! The jump to the next handler costs more than most instructions do, which is why common pairs
//! share one. The handler for an address is remembered only as a guess. It checks its opcodes
//! before it acts, so code that modifies itself needs no special care.

use super::execute::{execute, opcode_table};
use super::fast_bus::{Devices, FastBus};
use super::memory::Bytes;
use super::{Access, Guard, Registers, alu, pairs};
use crate::isa::{Address, Condition, Extent, Operation, decode};

const LONGEST_CHAIN: u64 = if cfg!(target_family = "wasm") {
    // Here the calls stay calls, and a processor foresees the returns of only so many.
    16
} else if cfg!(fully_optimised) {
    1024
} else {
    // A build that is not optimised uses stack for every call.
    64
};

/// A handler takes up to this many steps without looking at the budget.
const PAIR: u64 = 2;

/// Addresses this far apart share a guess.
const GUESSES: usize = 2048;

/// Takes A, X and SP last. As one struct they would be packed into a single host register.
type Handler<G> = fn(&mut Chain<G>, &mut Bytes, ChainProgress, u16, u16, Address);

pub(super) struct Chain<G: Guard> {
    /// While handlers run, only the flags are kept up to date here.
    pub cpu: Registers,
    pub devices: Devices,
    pub guard: G,
    quirks: bool,
    /// How the last chain ended.
    progress: ChainProgress,
    /// A chain that runs straight on from below here cannot leave plain memory.
    code_end: Address,
    guesses: [Handler<G>; GUESSES],
    /// The guard's plan for each guess, and the address that it is for.
    plans: [G::Plan; GUESSES],
    planned_for: [Address; GUESSES],
}

/// PC in the low half, and above it the steps that are left beyond the next pair.
/// One addition advances both, and its sign says whether the chain is over: no handler starts while
/// it is negative.
#[derive(Clone, Copy)]
struct ChainProgress(i32);

impl ChainProgress {
    /// What one step counts for.
    const STEP: i32 = 1 << 16;

    #[inline(always)]
    fn pc(self) -> Address {
        Address(self.0 as u16)
    }

    /// Where the guess for PC is kept.
    #[inline(always)]
    fn slot(self) -> usize {
        self.pc().index() % GUESSES
    }

    /// After `steps` steps that went `bytes` straight on.
    #[inline(always)]
    fn after(self, steps: i32, bytes: u16) -> Self {
        Self(self.0 + (i32::from(bytes) - steps * Self::STEP))
    }

    /// The same count of steps, at another address.
    #[inline(always)]
    fn at(self, pc: Address) -> Self {
        Self(self.0 & -Self::STEP | i32::from(pc.0))
    }
}

/// The handlers of all the pairs, in the order of `pairs::PAIRS`. The macro needs their count as a
/// literal, which the compiler holds to `pairs::COUNT`.
macro_rules! pair_table {
    ($count:literal) => {
        seq_macro::seq!(N in 0..$count {
            [#(Self::pair::<{ pairs::PAIRS[N].0 }, { pairs::PAIRS[N].1 }>,)*]
        })
    };
}

impl<G: Guard> Chain<G> {
    #[cfg(fully_optimised)]
    const PAIRS: [Handler<G>; pairs::COUNT] = pair_table!(1391);
    #[cfg(not(fully_optimised))]
    const PAIRS: [Handler<G>; pairs::COUNT] = pair_table!(29);

    pub fn new(devices: Devices, guard: G, quirks: bool) -> Self {
        // No instruction is longer than three bytes.
        let code_end = Address(devices.plain_end.0.saturating_sub(3 * LONGEST_CHAIN as u16));
        Self {
            cpu: Registers::default(),
            devices,
            guard,
            quirks,
            progress: ChainProgress(0),
            code_end,
            guesses: [Self::choose; _],
            plans: [G::Plan::default(); _],
            planned_for: [Address::ZERO; _],
        }
    }

    #[inline(always)]
    pub fn can_start_at(&self, pc: Address) -> bool {
        pc < self.code_end
    }

    /// Returns how many steps it took. It stops near the end of `budget`, or before a step that the
    /// fast bus declines.
    pub fn run(&mut self, bytes: &mut Bytes, budget: u64) -> u64 {
        let mut left = budget;
        while left >= PAIR && self.can_start_at(self.cpu.pc) {
            let Registers { a, x, sp, pc, .. } = self.cpu;
            let spare = (left.min(LONGEST_CHAIN) - PAIR) as i32;
            self.dispatch(
                bytes,
                ChainProgress(spare * ChainProgress::STEP).at(pc),
                a,
                x,
                sp,
            );

            // Take off the steps that the chain used. One that stopped with steps to spare has met
            // something that it cannot do.
            left -= (spare - self.progress.0.div_euclid(ChainProgress::STEP)) as u64;
            if self.progress.0 >= 0 {
                break;
            }
        }
        budget - left
    }

    /// Jumps to the handler that is guessed for PC.
    #[inline(always)]
    fn dispatch(
        &mut self,
        bytes: &mut Bytes,
        progress: ChainProgress,
        a: u16,
        x: u16,
        sp: Address,
    ) {
        self.guesses[progress.slot()](self, bytes, progress, a, x, sp);
    }

    /// Replaces a wrong guess.
    #[cold]
    #[inline(never)]
    fn choose(&mut self, bytes: &mut Bytes, progress: ChainProgress, a: u16, x: u16, sp: Address) {
        let pc = progress.pc();
        let code = &bytes[pc.index()..];
        let Some(plan) = self.guard.plan(pc, code[0]) else {
            return self.leave(bytes, progress, a, x, sp);
        };

        let slot = progress.slot();
        self.guesses[slot] = self.handler_for(code);
        self.plans[slot] = plan;
        self.planned_for[slot] = pc;
        self.dispatch(bytes, progress, a, x, sp);
    }

    #[inline(always)]
    fn handler_for(&self, code: &[u8]) -> Handler<G> {
        let opcode = usize::from(code[0]);
        if self.quirks {
            let singles: &[Handler<G>; 256] = &const {
                opcode_table!(OPCODE => Self::single::<OPCODE, { can_have_quirk(OPCODE) }>)
            };
            return singles[opcode];
        }

        // A guard does without pairs, which would multiply the code.
        if const { G::IS_ABSENT }
            && let Some(index) = pairs::index(code)
        {
            let pairs: &[Handler<G>] = &Self::PAIRS;
            return pairs[index];
        }

        let singles: &[Handler<G>; 256] =
            &const { opcode_table!(OPCODE => Self::single::<OPCODE, false>) };
        singles[opcode]
    }

    /// The handler of one opcode.
    fn single<const OPCODE: u8, const QUIRKS: bool>(
        &mut self,
        bytes: &mut Bytes,
        progress: ChainProgress,
        a: u16,
        x: u16,
        sp: Address,
    ) {
        let mut cpu = self.registers(a, x, sp);
        let (ending, progress) = self.step::<OPCODE>(bytes, progress, 0, QUIRKS, &mut cpu);
        self.go_on(ending, bytes, progress, &cpu);
    }

    /// The handler of two opcodes in a row. The second runs only if the first falls through.
    fn pair<const FIRST: u8, const SECOND: u8>(
        &mut self,
        bytes: &mut Bytes,
        start: ChainProgress,
        a: u16,
        x: u16,
        sp: Address,
    ) {
        let mut cpu = self.registers(a, x, sp);
        let (ending, progress) = self.step::<FIRST>(bytes, start, 0, false, &mut cpu);
        if !matches!(ending, StepEnd::FellThrough) {
            return self.go_on(ending, bytes, progress, &cpu);
        }

        let offset = const { decode(FIRST).instruction.size() };
        let (ending, progress) = self.step::<SECOND>(bytes, start, offset, false, &mut cpu);
        self.go_on(ending, bytes, progress, &cpu);
    }

    #[inline(always)]
    fn registers(&self, a: u16, x: u16, sp: Address) -> Registers {
        let mut cpu = Registers {
            a,
            x,
            sp,
            ..Registers::default()
        };
        cpu.flags.copy_from(&self.cpu.flags);
        cpu
    }

    /// Executes the instruction that lies `offset` bytes on from `start`, if it is `OPCODE`.
    /// The offset is 0, except for the second of a pair, which comes one step after `start`.
    #[cfg_attr(optimised, inline(always))]
    fn step<const OPCODE: u8>(
        &mut self,
        bytes: &mut Bytes,
        start: ChainProgress,
        offset: u16,
        quirks: bool,
        cpu: &mut Registers,
    ) -> (StepEnd, ChainProgress) {
        let index = start.pc().index() + usize::from(offset);
        let progress = start.after((offset > 0).into(), offset);
        let pc = progress.pc();
        let slot = progress.slot();
        let has_plan = G::IS_ABSENT || self.planned_for[slot] == pc;
        if bytes[index] != OPCODE || !has_plan {
            return (StepEnd::WrongGuess, progress);
        }

        self.guard.begin(pc);
        if const { branches_on_carry(OPCODE) } && !self.guard.branch_on_carry() {
            return (StepEnd::Declined, progress);
        }

        let access = Access {
            pc,
            mode: const { decode(OPCODE).mode },
            touched: Extent::new(pc, 0),
            x: cpu.x,
            sp: cpu.sp,
        };
        let mut bus = FastBus {
            guard: &mut self.guard,
            plan: &self.plans[slot],
            quirks,
            access,
            specifier: u16::from_be_bytes([bytes[index + 1], bytes[index + 2]]),
            bytes,
            devices: &mut self.devices,
        };
        let Ok(jump) = execute::<OPCODE, _>(cpu, &mut bus, pc) else {
            return (StepEnd::Declined, progress);
        };
        if const { !decode(OPCODE).instruction.flags.is_empty() } {
            self.cpu.flags.copy_from(&cpu.flags);
        }

        match jump {
            None => (
                StepEnd::FellThrough,
                progress.after(1, const { decode(OPCODE).instruction.size() }),
            ),
            Some(target) => (
                StepEnd::Jumped(target),
                start.after(1 + i32::from(offset > 0), 0).at(target),
            ),
        }
    }

    /// Ends a handler. `progress.0 >= 0` says that the budget has room for another.
    #[cfg_attr(optimised, inline(always))]
    fn go_on(
        &mut self,
        ending: StepEnd,
        bytes: &mut Bytes,
        progress: ChainProgress,
        cpu: &Registers,
    ) {
        match ending {
            StepEnd::FellThrough if progress.0 >= 0 => {
                self.dispatch(bytes, progress, cpu.a, cpu.x, cpu.sp)
            }
            StepEnd::Jumped(target) if self.can_start_at(target) && progress.0 >= 0 => {
                self.dispatch(bytes, progress, cpu.a, cpu.x, cpu.sp)
            }
            StepEnd::WrongGuess if progress.0 >= 0 => {
                self.choose(bytes, progress, cpu.a, cpu.x, cpu.sp)
            }
            StepEnd::Declined if !G::IS_ABSENT => {
                self.ask_again(bytes, progress, cpu.a, cpu.x, cpu.sp)
            }
            _ => self.leave(bytes, progress, cpu.a, cpu.x, cpu.sp),
        }
    }

    #[cold]
    #[inline(never)]
    fn ask_again(
        &mut self,
        bytes: &mut Bytes,
        progress: ChainProgress,
        a: u16,
        x: u16,
        sp: Address,
    ) {
        if self.guard.reconsider() {
            self.dispatch(bytes, progress, a, x, sp);
        } else {
            self.leave(bytes, progress, a, x, sp);
        }
    }

    /// Ends the chain, and puts away the registers that travelled as arguments.
    #[cold]
    #[inline(never)]
    fn leave(&mut self, bytes: &mut Bytes, progress: ChainProgress, a: u16, x: u16, sp: Address) {
        // While this takes all of a handler's arguments, a handler can jump here without moving
        // any.
        std::hint::black_box(bytes);

        self.cpu.a = a;
        self.cpu.x = x;
        self.cpu.sp = sp;
        self.cpu.pc = progress.pc();
        self.progress = progress;
    }
}

/// Only these need a second handler for quirks mode.
const fn can_have_quirk(opcode: u8) -> bool {
    match decode(opcode).instruction.operation {
        Operation::Compute(operation, _) => alu::can_have_quirk(operation),
        _ => false,
    }
}

const fn branches_on_carry(opcode: u8) -> bool {
    let operation = decode(opcode).instruction.operation;
    matches!(operation, Operation::Branch(Condition::Carry))
}

/// How a handler's attempt at one instruction came out.
enum StepEnd {
    FellThrough,
    Jumped(Address),
    /// The handler is for another opcode, or its plan for another address.
    WrongGuess,
    /// The guard or the fast bus refused it, and it has had no effect.
    Declined,
}
