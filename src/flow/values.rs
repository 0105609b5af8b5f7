//! What A and X hold before each instruction, and where that came from. Most facts hold on every path.

use super::depth::is_opaque;
use super::worklist::Worklist;
use super::{Flow, MAIN, Use};
use crate::asm::{Program, Statement};
use crate::isa::{Address, Compute, MemoryMap, Mode, Operation, Parts, Register, Width};

/// Whether a value is fit to index an array of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parity {
    #[default]
    Unknown,
    Even,
    Odd,
    /// It counts in ones.
    Either,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    /// The load or CALL that the value goes back to, whatever has been done to it since.
    pub origin: Option<usize>,
    /// The instruction that changed it last.
    pub writer: Option<usize>,
    pub constant: Option<u16>,
    pub parity: Parity,
    /// Nothing has been loaded since the program began.
    pub is_unloaded: bool,
    /// It was loaded as a byte.
    pub is_byte: bool,
    /// It went to the output port after it was loaded.
    pub was_printed: bool,
    /// It has been stored, compared or used as an index since it last changed.
    pub is_spent: bool,
    /// The high byte is known to be 0.
    pub is_small: bool,
    /// After a byte load, on some path: the instruction whose word the high byte is left over from.
    pub leftover: Option<usize>,
    /// On some path: the instruction that made a word which has since been used.
    used_word: Option<usize>,
}

fn same<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.filter(|one| Some(one) == other.as_ref())
}

impl Held {
    fn join(self, other: Self) -> Self {
        Self {
            origin: same(self.origin, other.origin),
            writer: same(self.writer, other.writer),
            constant: same(self.constant, other.constant),
            parity: match (self.parity, other.parity) {
                (one, other) if one == other => one,
                (Parity::Unknown, _) | (_, Parity::Unknown) => Parity::Unknown,
                _ => Parity::Either,
            },
            is_unloaded: self.is_unloaded && other.is_unloaded,
            is_byte: self.is_byte && other.is_byte,
            was_printed: self.was_printed && other.was_printed,
            is_spent: self.is_spent && other.is_spent,
            is_small: self.is_small && other.is_small,
            leftover: self.leftover.into_iter().chain(other.leftover).min(),
            used_word: self.used_word.into_iter().chain(other.used_word).min(),
        }
    }

    /// A word that was loaded and not used is there to give a byte its high half.
    fn noting_use(self) -> Self {
        let word = self.writer.filter(|_| !self.is_byte && !self.is_small);
        Self {
            used_word: word.or(self.used_word).filter(|_| self.is_spent),
            ..self
        }
    }

    fn made_by(index: usize) -> Self {
        Self {
            origin: Some(index),
            writer: Some(index),
            ..Self::default()
        }
    }

    fn with_constant(self, constant: Option<u16>) -> Self {
        let parity = constant.map_or(self.parity, |number| {
            if number % 2 == 0 {
                Parity::Even
            } else {
                Parity::Odd
            }
        });
        Self {
            constant,
            parity,
            is_small: constant.is_some_and(|number| number < 0x100),
            ..self
        }
    }
}

pub struct Values(Vec<Option<[Held; 2]>>);

impl Values {
    pub fn of(program: &Program, flow: &Flow, map: MemoryMap) -> Self {
        let mut values = Self(vec![None; program.statements.len()]);
        let fresh = Held {
            is_unloaded: true,
            is_spent: true,
            ..Held::default()
        }
        .with_constant(Some(0));
        for (id, routine) in flow.routines.all.iter().enumerate() {
            values.0[routine.entry] = Some(
                [if id == MAIN && routine.callers.is_empty() {
                    fresh
                } else {
                    Held::default()
                }; 2],
            );
        }
        let mut work = Worklist::new(
            values.0.len(),
            flow.routines.all.iter().map(|routine| routine.entry),
        );
        while let Some(index) = work.pop() {
            let after = [Register::A, Register::X].map(|register| {
                step(
                    program,
                    flow,
                    map,
                    index,
                    register,
                    values.before(index, register),
                )
                .noting_use()
            });
            for to in flow.graph.successors(index) {
                let joined =
                    values.0[to].map_or(after, |[a, x]| [a.join(after[0]), x.join(after[1])]);
                if values.0[to].replace(joined) != Some(joined) {
                    work.extend([to]);
                }
            }
        }
        values
    }

    pub fn before(&self, index: usize, register: Register) -> Held {
        self.0[index]
            .map(|both| both[register as usize])
            .unwrap_or_default()
    }
}

fn step(
    program: &Program,
    flow: &Flow,
    map: MemoryMap,
    index: usize,
    register: Register,
    held: Held,
) -> Held {
    let statement = &program.statements[index];
    let held = Held {
        is_spent: held.is_spent || register == Register::X && statement.mode.uses_index(),
        ..held
    };
    match statement.operation().unwrap_or_default() {
        _ if is_opaque(program, statement) => Held::default(),
        Operation::Call
            if flow
                .liveness
                .own(program, &flow.graph, index)
                .changes
                .meets(Parts::whole(register)) =>
        {
            Held::made_by(index)
        }
        Operation::Store(stored, width) if stored == register => {
            let is_printed = width == Width::Byte
                && statement.mode == Mode::Direct
                && Address(statement.value) == map.char_out;
            Held {
                is_spent: true,
                was_printed: held.was_printed || is_printed,
                ..held
            }
        }
        Operation::Compute(compute, changed) if changed == register => {
            compute_on(flow, statement, index, compute, held)
        }
        _ => held,
    }
}

fn compute_on(
    flow: &Flow,
    statement: &Statement,
    index: usize,
    compute: Compute,
    held: Held,
) -> Held {
    let operand = (statement.mode == Mode::Immediate).then_some(statement.value);
    let changed = Held {
        writer: Some(index),
        is_spent: false,
        parity: Parity::Unknown,
        ..held
    }
    .with_constant(None);
    let combined = |combine: fn(u16, u16) -> u16| {
        held.constant
            .zip(operand)
            .map(|(left, right)| combine(left, right))
    };
    match compute {
        Compute::AddSp | Compute::SubtractSp => held,
        Compute::CompareWord | Compute::CompareByte | Compute::MoveAToFlags => Held {
            is_spent: true,
            ..held
        },
        Compute::MoveSpToA | Compute::MoveFlagsToA => Held::made_by(index),
        Compute::LoadWord => {
            let counts = statement
                .definition()
                .filter(|_| matches!(statement.mode, Mode::Direct | Mode::Stack))
                .is_some_and(|variable| {
                    flow.usage.any(variable, &[Use::Counted, Use::Input])
                        && !flow.usage.any(variable, &[Use::Scaled])
                });
            Held {
                parity: if counts {
                    Parity::Either
                } else {
                    Parity::Unknown
                },
                ..Held::made_by(index)
            }
            .with_constant(operand)
        }
        Compute::LoadByte => {
            let leftover = held.leftover.or(held.used_word);
            Held {
                is_byte: true,
                is_small: held.is_small,
                leftover,
                ..Held::made_by(index)
            }
        }
        Compute::Add | Compute::Subtract => {
            let parity = match (operand, held.parity) {
                (Some(1), Parity::Even) => Parity::Odd,
                (Some(1), Parity::Odd) => Parity::Even,
                (Some(step), parity) if step == 1 || step % 2 == 0 => parity,
                _ => Parity::Unknown,
            };
            let constant = combined(if compute == Compute::Add {
                u16::wrapping_add
            } else {
                u16::wrapping_sub
            });
            // An odd step other than 1 is the size of a struct.
            let sum = Held {
                parity,
                was_printed: held.was_printed && operand.is_some(),
                ..changed
            }
            .with_constant(constant);
            Held { parity, ..sum }
        }
        Compute::ShiftLeft => Held {
            parity: Parity::Even,
            ..changed
        }
        .with_constant(held.constant.map(|number| number << 1)),
        Compute::And => {
            let is_small = held.is_small || operand.is_some_and(|mask| mask < 0x100);
            let parity = if operand.is_some_and(|mask| mask % 2 == 1) {
                held.parity
            } else {
                Parity::Unknown
            };
            Held {
                is_small,
                parity,
                leftover: None,
                was_printed: false,
                ..changed
            }
        }
        _ => Held {
            was_printed: false,
            ..changed
        },
    }
}
