//! The ways that each symbol is used, anywhere in the program.

use crate::asm::{Dot, Program, Statement};
use crate::isa::{Compute, Mode, Operation, Trap, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// These four are of the variable itself, by mode `d` or `s`.
    ByteRead,
    ByteWritten,
    WordRead,
    WordWritten,
    /// By DECI.
    Input,
    /// By DECO.
    Output,
    /// By STRO.
    Printed,
    ByteIndexed,
    WordIndexed,
    WrittenIndexed,
    /// By mode `i` or `.ADDRSS`.
    Taken,
    AsOffset,
    AsPointer,
    /// It is loaded, changed by 1 and stored.
    Counted,
    /// It is given a doubled value, or changed by some other step.
    Scaled,
}

/// For the statement that defines a symbol, the first statement that uses it in each way.
#[derive(Debug)]
pub struct Usage(Vec<[Option<u32>; Use::Scaled as usize + 1]>);

impl Usage {
    pub fn of(program: &Program) -> Self {
        let mut usage = Self(vec![Default::default(); program.statements.len()]);
        for (index, statement) in program.statements.iter().enumerate() {
            let Some(definition) = statement.definition() else {
                continue;
            };
            for way in ways(statement, &program.statements[..index])
                .into_iter()
                .flatten()
            {
                usage.0[definition][way as usize].get_or_insert(index as u32);
            }
        }
        usage
    }

    pub fn first(&self, definition: usize, way: Use) -> Option<usize> {
        self.0[definition][way as usize].map(|index| index as usize)
    }

    pub fn any(&self, definition: usize, ways: &[Use]) -> bool {
        ways.iter()
            .any(|&way| self.first(definition, way).is_some())
    }

    /// Whether its bytes may be other than those of the source.
    pub fn may_change(&self, definition: usize) -> bool {
        self.any(
            definition,
            &[
                Use::ByteWritten,
                Use::WordWritten,
                Use::WrittenIndexed,
                Use::Taken,
            ],
        )
    }
}

fn ways(statement: &Statement, earlier: &[Statement]) -> [Option<Use>; 3] {
    let Some(operation) = statement.operation() else {
        return [statement.is(Dot::Addrss).then_some(Use::Taken), None, None];
    };
    let (mode, is_byte, stores) = (
        statement.mode,
        operation.width() == Width::Byte,
        operation.stores(),
    );
    let (first, second) = match mode {
        Mode::Immediate => ((!operation.jumps()).then_some(Use::Taken), None),
        _ if mode.is_deferred() => (Some(Use::AsPointer), None),
        _ if mode.uses_index() => (
            Some(if is_byte {
                Use::ByteIndexed
            } else {
                Use::WordIndexed
            }),
            stores.then_some(Use::WrittenIndexed),
        ),
        _ if operation == Operation::Trap(Trap::StringOutput) => (Some(Use::Printed), None),
        _ if operation == Operation::Trap(Trap::DecimalOutput) => {
            (Some(Use::WordRead), Some(Use::Output))
        }
        _ if !stores => (
            Some(if is_byte {
                Use::ByteRead
            } else {
                Use::WordRead
            }),
            None,
        ),
        _ if is_byte => (Some(Use::ByteWritten), None),
        _ if matches!(operation, Operation::Trap(_)) => (Some(Use::WordWritten), Some(Use::Input)),
        _ => (Some(Use::WordWritten), step_before(statement, earlier)),
    };
    [first, second, mode.uses_stack().then_some(Use::AsOffset)]
}

/// How the two instructions before a store made its value.
fn step_before(store: &Statement, earlier: &[Statement]) -> Option<Use> {
    let [.., load, change] = earlier else {
        return None;
    };
    let is_reloaded = matches!(load.operation()?, Operation::Compute(Compute::LoadWord, _))
        && load.definition() == store.definition();
    match change.operation()? {
        Operation::Compute(Compute::Add | Compute::Subtract, _)
            if change.mode == Mode::Immediate && change.value == 1 =>
        {
            is_reloaded.then_some(Use::Counted)
        }
        Operation::Compute(Compute::Add | Compute::Subtract | Compute::ShiftLeft, _) => {
            Some(Use::Scaled)
        }
        _ => None,
    }
}
