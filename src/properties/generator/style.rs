//! The habits of one author, or of one translator. None of them changes what a program prints.

use super::Dice;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub names: Names,
    pub convention: Convention,
    pub loops: Loops,
    pub sweeps: SweepBy,
    pub branches: Branches,
    pub temporaries: Temporaries,
    pub terminator: Terminator,
    /// Locals are globals, unless their routine is recursive.
    pub has_static_locals: bool,
    pub has_data_first: bool,
    /// Otherwise a switch is a chain of comparisons.
    pub has_jump_tables: bool,
    /// Each label of a branch stands on a NOP0 of its own.
    pub has_labels_on_nops: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    SymbolsAndTags,
    Symbols,
    /// Offsets on the stack are numbers.
    LabelsOnly,
    /// Addresses are in hex, too.
    NumbersOnly,
}

/// How arguments get to a routine, and its result gets back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// The caller stores below SP and then pushes. It reads the result below SP after popping.
    StoreThenPush,
    /// One SUBSP makes room for all, and the result is read before the ADDSP.
    PushThenStore,
    /// Each argument has its own SUBSP, and the result is popped apart.
    PushEach,
    /// The routine pops the arguments, and gives its result in A.
    CalleePops,
    /// The caller stores below where the return address will be, and pushes nothing. The routine's
    /// own SUBSP takes those cells in, and it leaves its result there too.
    BelowReturnAddress,
    /// The last argument and the result are in A, and the other arguments in globals.
    Registers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loops {
    TestFirst,
    TestLast,
    BranchToTest,
}

/// How a loop goes over a whole array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SweepBy {
    /// X counts bytes.
    Offset,
    /// X counts elements, and is doubled and halved again.
    Element,
    /// A pointer walks to the end.
    Pointer,
}

/// How a test chooses between two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branches {
    /// One branch, taken when the test fails.
    Inverted,
    /// A branch when it holds, and BR.
    WithJump,
    /// A branch for each outcome, so that control never passes the second.
    Both,
    /// It puts 1 or 0 in A, and tests that.
    ByTruthValue,
}

/// Where half an expression waits for the other half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Temporaries {
    Pushed,
    BelowSp,
    Global,
}

/// What gives a string its zero byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminator {
    Escape,
    /// A line after it.
    Line(&'static str),
}

impl Style {
    pub fn pick(dice: &mut Dice) -> Self {
        Self {
            names: dice.pick(&[
                Names::SymbolsAndTags,
                Names::Symbols,
                Names::LabelsOnly,
                Names::NumbersOnly,
            ]),
            convention: dice.pick(&[
                Convention::StoreThenPush,
                Convention::PushThenStore,
                Convention::PushEach,
                Convention::CalleePops,
                Convention::BelowReturnAddress,
                Convention::Registers,
            ]),
            loops: dice.pick(&[Loops::TestFirst, Loops::TestLast, Loops::BranchToTest]),
            sweeps: dice.pick(&[SweepBy::Offset, SweepBy::Element, SweepBy::Pointer]),
            branches: dice.pick(&[
                Branches::Inverted,
                Branches::WithJump,
                Branches::Both,
                Branches::ByTruthValue,
            ]),
            temporaries: dice.pick(&[
                Temporaries::Pushed,
                Temporaries::BelowSp,
                Temporaries::Global,
            ]),
            terminator: dice.pick(&[
                Terminator::Escape,
                Terminator::Escape,
                Terminator::Line(".BYTE 0"),
                Terminator::Line(".BLOCK 1"),
                Terminator::Line("STOP"),
            ]),
            has_static_locals: dice.one_in(4),
            has_data_first: dice.one_in(2),
            has_jump_tables: !dice.one_in(3),
            has_labels_on_nops: dice.one_in(3),
        }
    }
}
