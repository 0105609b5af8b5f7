//! A loop whose every exit tests something that the loop never changes.

use super::Lint;
use crate::flow::Use;
use crate::isa::{Compute, Condition, Mode, Operation, Parts, Register};
use crate::lint::Kind;
use crate::lint::facts::{Holder, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[Lint::Instruction(endless_loop)];

/// A longer loop is not examined, so that tangled branches cost no more than their number.
const LONGEST_LOOP: usize = 80;
/// How many instructions may compute with a value between its load and its test.
const LONGEST_SUM: usize = 4;

/// Nothing in a loop changes what its exits test.
///
/// ```pep
/// again: LDWA left,d
///        SUBA 1,i      ;STWA left,d should follow
///        BRGT again
/// ```
///
/// Quiet for a loop with no exit or with a constant test, which is meant to go on, and for one that
/// may end the program or return, or that a known number makes leave on its first turn.
fn endless_loop(end: Line) -> Option<Suspect> {
    let top = end.branch_target()?;
    if !top.is_just_above(end, LONGEST_LOOP) {
        return None;
    }
    let body = Loop { top, end };

    let mut first_test = None;
    for exit in body.exits()? {
        let test = body.fixed_test(exit)?;
        if body.is_left_at_once(exit, test.at) {
            return None;
        }
        first_test.get_or_insert(test);
    }
    let FixedTest { at, subject } = first_test?;

    let message = format!("nothing in this loop changes {subject}, which decides when it ends");
    let suspect = Suspect::warning(end, Kind::EndlessLoop, message)
        .related(at, "tested here")
        .help("change it inside the loop, and store or load it again before the test")
        .unless_anything_else_is_wrong();
    Some(suspect)
}

/// The lines from the target of a backward branch to that branch.
struct Loop<'f> {
    top: Line<'f>,
    end: Line<'f>,
}

/// A test that comes out the same on every turn.
struct FixedTest<'f> {
    at: Line<'f>,
    /// What it looks at, for a message.
    subject: String,
}

/// Why a register has the same value on every turn.
enum FixedValue<'f> {
    /// The loop never changes it.
    Untouched,
    /// It is worked out afresh from this load.
    Loaded(Line<'f>),
}

impl<'f> Loop<'f> {
    fn contains(&self, line: Line<'f>) -> bool {
        self.top <= line && line <= self.end
    }

    fn body(&self) -> impl Iterator<Item = Line<'f>> {
        self.top.through(self.end).filter(|it| it.is_reachable())
    }

    /// The conditional branches that leave it. Gives nothing if it has another way out, or is no
    /// loop at all.
    fn exits(&self) -> Option<Vec<Line<'f>>> {
        let mut exits = Vec::new();
        // Each instruction must be reached from those above it, or the last branch does not close a
        // loop.
        let mut furthest = self.top;
        for at in self.body() {
            if at > furthest || at.has_unknown_target() || at.is_opaque() {
                return None;
            }
            for to in at.successors() {
                if self.contains(to) && to > furthest {
                    furthest = to;
                }
            }

            let leaves = at.successors().any(|to| !self.contains(to));
            match at.operation() {
                Operation::Stop | Operation::Return => return None,
                Operation::Call if at.next().is_none() => return None,
                Operation::Branch(Condition::Always) if leaves || at.mode() != Mode::Immediate => {
                    return None;
                }
                Operation::Branch(Condition::Always) => {}
                Operation::Branch(_) if leaves || at == self.end && at.next().is_none() => {
                    exits.push(at);
                }
                _ => {}
            }
        }
        Some(exits)
    }

    /// Whether `test` is of a number that the program has just set, and makes `exit` leave.
    fn is_left_at_once(&self, exit: Line<'f>, test: Line<'f>) -> bool {
        let (Operation::Branch(when), Some((left, right))) =
            (exit.operation(), numbers_tested(test))
        else {
            return false;
        };

        let is_taken = match when {
            Condition::Less => left < right,
            Condition::LessOrEqual => left <= right,
            Condition::Equal => left == right,
            Condition::NotEqual => left != right,
            Condition::GreaterOrEqual => left >= right,
            Condition::Greater => left > right,
            _ => return false,
        };
        let to = if is_taken {
            exit.branch_target()
        } else {
            exit.next()
        };
        to.is_some_and(|to| !self.contains(to))
    }

    /// What sets the flags for `branch`, if that is the same on every turn.
    fn fixed_test(&self, branch: Line<'f>) -> Option<FixedTest<'f>> {
        let flags = branch.reads_itself();
        let Some(test) = self.writer(branch, flags) else {
            return self.keeps(flags).then(|| FixedTest {
                at: branch,
                subject: "the flags".into(),
            });
        };
        let Operation::Compute(_, register) = test.operation() else {
            return None;
        };
        if !self.has_fixed_operand(test) {
            return None;
        }

        let value = if test.loads() {
            FixedValue::Loaded(test)
        } else {
            self.fixed_value(test, register)?
        };
        let subject = match value {
            FixedValue::Loaded(load) if load.mode() != Mode::Immediate => {
                format!("`{}`", load.written())
            }
            // A constant test is how a compiler writes `while (true)`.
            FixedValue::Loaded(_) if test.mode() == Mode::Immediate => return None,
            FixedValue::Loaded(_) => format!("`{}`", test.written()),
            FixedValue::Untouched => format!("{register:?}"),
        };
        Some(FixedTest { at: test, subject })
    }

    fn fixed_value(&self, user: Line<'f>, register: Register) -> Option<FixedValue<'f>> {
        const PURE: [Compute; 5] = [
            Compute::Add,
            Compute::Subtract,
            Compute::ShiftLeft,
            Compute::ShiftRight,
            Compute::And,
        ];

        let mut at = user;
        for _ in 0..LONGEST_SUM {
            let Some(writer) = self.writer(at, Parts::low(register)) else {
                let is_untouched = self.keeps(Parts::whole(register));
                return is_untouched.then_some(FixedValue::Untouched);
            };
            if !self.has_fixed_operand(writer) {
                return None;
            }
            if writer.loads() {
                return Some(FixedValue::Loaded(writer));
            }
            if !PURE.iter().any(|&compute| writer.does(compute)) {
                return None;
            }
            at = writer;
        }
        None
    }

    /// The last instruction of this turn to change `parts` before `at`.
    fn writer(&self, at: Line<'f>, parts: Parts) -> Option<Line<'f>> {
        let mut before = at.before().take_while(|&it| self.contains(it));
        before.find(|it| it.changes().meets(parts))
    }

    fn keeps(&self, parts: Parts) -> bool {
        !self.body().any(|at| at.changes().meets(parts))
    }

    /// Whether the operand has the same value on every turn.
    fn has_fixed_operand(&self, at: Line<'f>) -> bool {
        let mode = at.mode();
        if mode == Mode::Immediate {
            return true;
        }

        let may_move = mode.is_deferred()
            || mode.uses_stack() && at.access().is_none()
            || mode.uses_index() && !self.keeps(Parts::whole(Register::X));
        let is_port = mode == Mode::Direct && at.target() >= at.facts.map.plain_end();
        !may_move && !is_port && !self.body().any(|line| may_write(line, at))
    }
}

/// The two numbers that a test compares, if instructions give both. A load compares with 0.
fn numbers_tested(test: Line) -> Option<(i16, i16)> {
    let (holder, right) = match test.operation() {
        Operation::Compute(Compute::LoadWord, _) => (test.operand_holder()?, 0),
        Operation::Compute(Compute::CompareWord, register) => {
            (Holder::LowByte(register), test.immediate()?)
        }
        _ => return None,
    };

    let maker = test
        .makers(holder)
        .only_line()
        .filter(|it| it.does(Compute::LoadWord))?;
    Some((maker.immediate()?.cast_signed(), right.cast_signed()))
}

/// Whether `writer`, or what it calls, may change the operand of `reader`.
fn may_write(writer: Line, reader: Line) -> bool {
    if writer.is_call() {
        return is_exposed(reader) || call_may_write(writer, reader);
    }
    if !writer.stores() || writer.target() == writer.facts.map.char_out {
        return false;
    }

    match (writer.mode(), reader.mode()) {
        (Mode::Direct, Mode::Direct) => writer.value().abs_diff(reader.value()) < 2,
        (Mode::Stack, Mode::Stack) => match (writer.access(), reader.access()) {
            (Some(one), Some(other)) => one.position.abs_diff(other.position) < 2,
            _ => true,
        },
        // An array that has a name is taken to keep within its bounds.
        (Mode::StackIndexed, Mode::Stack) => !writer.is_named(),
        _ => is_exposed(reader),
    }
}

/// A routine may store to a global by its name, and to a cell of the stack that is pushed for it.
fn call_may_write(call: Line, reader: Line) -> bool {
    if reader.mode() != Mode::Stack {
        return reader.is_used(&[Use::WordWritten, Use::ByteWritten]);
    }
    match (reader.access(), call.depth()) {
        (Some(cell), Some(depth)) => cell.position + depth < call.argument_bytes(),
        _ => true,
    }
}

/// Whether the operand may be changed through a pointer or an index.
fn is_exposed(at: Line) -> bool {
    match at.mode() {
        Mode::Stack => at.routine().is_none_or(|it| it.takes_addresses()),
        Mode::Direct => at.global().is_none() || at.is_used(&[Use::Taken, Use::WrittenIndexed]),
        _ => true,
    }
}
