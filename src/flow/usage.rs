//! The ways that each symbol is used, anywhere in the program.
//!
//! One pass over the statements notes the first use of each kind. Order and reach play no part.
//!
//! ```pep
//! DECI count,d    ;WordWritten and Input
//! LDBA text,x     ;ByteIndexed
//! LDWA text,i     ;Taken
//! ```

use super::instruction::computes;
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
    /// These three are by mode `x` or `sx`.
    ByteIndexed,
    WordIndexed,
    WrittenIndexed,
    /// By mode `i` or `.ADDRSS`.
    Taken,
    /// By any mode that adds it to SP.
    AsOffset,
    /// By mode `n`, `sf` or `sfx`.
    AsPointer,
    /// It is loaded, changed by 1 and stored.
    Counted,
    /// It is given a doubled value, or changed by some other step.
    Scaled,
}

impl Use {
    const COUNT: usize = Self::Scaled as usize + 1;
}

/// For each kind of use, the index of the first statement. That is a `u32` to keep the table small.
type FirstUses = [Option<u32>; Use::COUNT];

#[derive(Debug)]
pub struct Usage {
    /// By the index of the statement that defines the symbol.
    symbols: Vec<FirstUses>,
}

impl Usage {
    pub fn of(program: &Program) -> Self {
        let mut symbols = vec![FirstUses::default(); program.statements.len()];
        for (index, statement) in program.statements.iter().enumerate() {
            let Some(definition) = statement.definition() else {
                continue;
            };

            let mut note = |way: Use| {
                symbols[definition][way as usize].get_or_insert(index as u32);
            };
            for &way in ways(statement) {
                note(way);
            }
            if statement.mode.uses_stack() {
                note(Use::AsOffset);
            }
            if let Some(step) = step_stored(statement, &program.statements[..index]) {
                note(step);
            }
        }
        Self { symbols }
    }

    /// The first statement that uses a symbol in this way.
    pub fn first(&self, definition: usize, way: Use) -> Option<usize> {
        self.symbols[definition][way as usize].map(|index| index as usize)
    }

    pub fn any(&self, definition: usize, ways: &[Use]) -> bool {
        ways.iter()
            .any(|&way| self.first(definition, way).is_some())
    }

    /// Whether the operand of a statement is a symbol that is used in one of these ways.
    pub fn of_operand(&self, statement: &Statement, ways: &[Use]) -> bool {
        statement
            .definition()
            .is_some_and(|definition| self.any(definition, ways))
    }

    /// Whether its bytes may be other than those of the source.
    pub fn may_change(&self, definition: usize) -> bool {
        let ways = [
            Use::ByteWritten,
            Use::WordWritten,
            Use::WrittenIndexed,
            Use::Taken,
        ];
        self.any(definition, &ways)
    }
}

/// What a statement does with its operand.
fn ways(statement: &Statement) -> &'static [Use] {
    let Some(operation) = statement.operation() else {
        return if statement.is(Dot::Addrss) {
            &[Use::Taken]
        } else {
            &[]
        };
    };

    match statement.mode {
        Mode::Immediate if operation.jumps() => &[],
        Mode::Immediate => &[Use::Taken],
        Mode::Indirect | Mode::StackDeferred | Mode::StackDeferredIndexed => &[Use::AsPointer],
        Mode::Indexed | Mode::StackIndexed => ways_of_array(operation),
        Mode::Direct | Mode::Stack => ways_of_variable(operation),
    }
}

fn ways_of_array(operation: Operation) -> &'static [Use] {
    match operation.width() {
        Width::Byte if operation.stores() => &[Use::ByteIndexed, Use::WrittenIndexed],
        Width::Word if operation.stores() => &[Use::WordIndexed, Use::WrittenIndexed],
        Width::Byte => &[Use::ByteIndexed],
        Width::Word => &[Use::WordIndexed],
    }
}

fn ways_of_variable(operation: Operation) -> &'static [Use] {
    match operation {
        Operation::Trap(Trap::StringOutput) => &[Use::Printed],
        Operation::Trap(Trap::DecimalOutput) => &[Use::WordRead, Use::Output],
        Operation::Trap(Trap::DecimalInput) => &[Use::WordWritten, Use::Input],
        Operation::Store(_, Width::Byte) => &[Use::ByteWritten],
        Operation::Store(_, Width::Word) => &[Use::WordWritten],
        _ if operation.width() == Width::Byte => &[Use::ByteRead],
        _ => &[Use::WordRead],
    }
}

/// For the store of a word variable, how the two instructions before it made its value.
fn step_stored(store: &Statement, earlier: &[Statement]) -> Option<Use> {
    let stores_word = matches!(store.operation()?, Operation::Store(_, Width::Word));
    if !stores_word || !matches!(store.mode, Mode::Direct | Mode::Stack) {
        return None;
    }
    let [.., load, change] = earlier else {
        return None;
    };
    if !load.is_instruction() {
        return None;
    }

    let adds = computes(change, Compute::Add) || computes(change, Compute::Subtract);
    if adds && change.mode == Mode::Immediate && change.value == 1 {
        let is_same = computes(load, Compute::LoadWord) && load.definition() == store.definition();
        // Two steps of 1 in a row are a step of 2.
        let is_second_step = matches!(earlier, [.., first, stored, _, _]
   if (first.head, first.mode, first.value) == (change.head, change.mode, change.value) && stored.head == store.head && stored.definition() == store.definition());
        return is_same.then_some(if is_second_step {
            Use::Scaled
        } else {
            Use::Counted
        });
    }
    (adds || computes(change, Compute::ShiftLeft)).then_some(Use::Scaled)
}
