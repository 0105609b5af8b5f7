//! What a program does, without all that can be changed while it goes on doing
//! that: names, layout, the choice of A or X, texts, and the way round that a
//! branch is written.

use super::idle;
use crate::asm::{Dot, Program, Statement};
use crate::flow::{Graph, Usage};
use crate::isa::{
    Compute, Condition, INSTRUCTIONS, MemoryMap, Mode, Operation, Register, Trap, Width,
};

/// A step's place in its program, in the order of the source. Each is at least
/// a byte of a program, so 16 bits are enough.
pub type StepId = u16;

pub struct Step {
    pub line: u32,
    pub action: Action,
    /// The variable that it uses.
    pub variable: Option<Variable>,
    /// None where the routine ends, or goes on through a table.
    pub exits: [Option<Exit>; 2],
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Prints words or a character that stand in the program.
    PrintText,
    ReadCharacter,
    PrintCharacter,
    Decide,
    Other {
        /// The opcode of its form with A, and in immediate mode.
        opcode: u8,
        mode: u8,
        constant: Option<u16>,
    },
}

impl Action {
    /// The same on every platform, as a derived hash is not.
    pub fn code(self) -> [u8; 5] {
        match self {
            Self::PrintText => [0; 5],
            Self::ReadCharacter => [1; 5],
            Self::PrintCharacter => [2; 5],
            Self::Decide => [3; 5],
            Self::Other {
                opcode,
                mode,
                constant,
            } => {
                let [high, low] = constant.unwrap_or(0).to_be_bytes();
                [4 + u8::from(constant.is_some()), opcode, mode, high, low]
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    Global(u16),
    OnStack(u16),
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub to: StepId,
    /// What the flags say on this way out of a branch.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub struct Outcome {
    /// The same for a condition and its opposite.
    pub question: u8,
    pub answer: bool,
}

#[derive(Clone, Copy)]
pub enum Scope<'s> {
    /// What can run from the start, or from one of these routines.
    Running { routines: &'s [&'s str] },
    /// Also what nothing reaches.
    Written,
    /// Also what makes no difference, as where the rest is still to be written.
    Unfinished,
}

pub fn of(program: &Program, map: MemoryMap, scope: Scope) -> Vec<Step> {
    let graph = Graph::of(program, &Usage::of(program));
    let runs = running(program, &graph, scope);
    let is_idle = match scope {
        Scope::Unfinished => vec![false; runs.len()],
        _ => idle::find(program, &graph, map, &runs),
    };

    let mut reader = Reader {
        program,
        graph: &graph,
        map,
        fates: vec![Fate::Kept; runs.len()],
        is_text: vec![false; runs.len()],
    };
    let instructions = || (0..runs.len()).filter(|&index| runs[index]);
    instructions().for_each(|index| reader.skip_if_plain(index, is_idle[index]));
    instructions().for_each(|index| reader.skip_if_undone(index));
    instructions().for_each(|index| reader.find_text(index));
    instructions().for_each(|index| reader.join_texts(index));

    let kept = instructions().filter(|&index| reader.fates[index] == Fate::Kept);
    let kept: Vec<usize> = kept.take(StepId::MAX.into()).collect();
    kept.iter()
        .map(|&index| reader.step(index, &kept))
        .collect()
}

/// For each statement, whether it is an instruction within the scope.
fn running(program: &Program, graph: &Graph, scope: Scope) -> Vec<bool> {
    let goes_anywhere = graph.reachable().any(|index| graph.nodes[index].is_open);
    let routines = match scope {
        Scope::Running { routines } if !goes_anywhere => routines,
        _ => {
            return program
                .statements
                .iter()
                .map(Statement::is_instruction)
                .collect();
        }
    };

    let entries = routines
        .iter()
        .filter_map(|name| program.index_at(program.address_of(name)?));
    let mut waiting: Vec<usize> = entries.chain(graph.start).collect();
    let mut runs = vec![false; program.statements.len()];
    while let Some(index) = waiting.pop() {
        if !runs[index] && program.statements[index].is_instruction() {
            runs[index] = true;
            waiting.extend(graph.jumps(index));
            waiting.extend(graph.nodes[index].next);
        }
    }
    runs
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    /// Control is taken to go straight on to that statement, or nowhere.
    Skipped(Option<usize>),
}

struct Reader<'r> {
    program: &'r Program,
    graph: &'r Graph,
    map: MemoryMap,
    fates: Vec<Fate>,
    is_text: Vec<bool>,
}

impl Reader<'_> {
    /// The first instruction from `start` on that is kept.
    fn first_kept(&mut self, start: Option<usize>) -> Option<usize> {
        let mut passed = Vec::new();
        let mut at = start;
        while let Some(index) = at
            && let Fate::Skipped(onward) = self.fates[index]
        {
            // A loop of nothing but skipped instructions then leads nowhere.
            self.fates[index] = Fate::Skipped(None);
            passed.push(index);
            at = onward;
        }

        for index in passed {
            self.fates[index] = Fate::Skipped(at);
        }
        at
    }

    fn next(&mut self, index: usize) -> Option<usize> {
        self.first_kept(self.graph.nodes[index].next)
    }

    /// Where a branch or a call goes, unless through a table.
    fn target(&mut self, index: usize) -> Option<usize> {
        if self.program.statements[index].mode != Mode::Immediate {
            return None;
        }
        self.first_kept(self.graph.jumps(index).first().copied())
    }

    fn skip(&mut self, index: usize) {
        self.fates[index] = Fate::Skipped(self.graph.nodes[index].next);
    }

    /// Skips what is idle, and `BR`, which only reflects the layout.
    fn skip_if_plain(&mut self, index: usize, is_idle: bool) {
        let statement = &self.program.statements[index];
        let is_jump = statement.operation() == Some(Operation::Branch(Condition::Always));
        if is_idle {
            self.skip(index);
        } else if is_jump && statement.mode == Mode::Immediate {
            self.fates[index] = Fate::Skipped(self.graph.jumps(index).first().copied());
        }
    }

    /// Skips a branch whose ways meet at once, a call that returns at once, and
    /// an instruction together with the next if that undoes it.
    fn skip_if_undone(&mut self, index: usize) {
        if self.fates[index] != Fate::Kept {
            return;
        }
        let Some(next) = self.next(index) else {
            return;
        };
        let statements = &self.program.statements;

        match statements[index].operation() {
            Some(Operation::Branch(_)) if self.target(index) == Some(next) => self.skip(index),
            Some(Operation::Call) => {
                let first = self.target(index).and_then(|it| statements[it].operation());
                if first == Some(Operation::Return) {
                    self.skip(index);
                }
            }
            _ if next != index && undoes(&statements[index], &statements[next]) => {
                self.skip(index);
                self.skip(next);
            }
            _ => {}
        }
    }

    /// Takes `LDBA '*',i` and `STBA charOut,d` for one step, like a `STRO`.
    fn find_text(&mut self, index: usize) {
        let statement = &self.program.statements[index];
        match statement.operation() {
            Some(Operation::Trap(Trap::StringOutput)) if statement.mode == Mode::Direct => {
                self.is_text[index] = true;
            }
            Some(Operation::Compute(Compute::LoadByte | Compute::LoadWord, register))
                if statement.mode == Mode::Immediate && self.fates[index] == Fate::Kept =>
            {
                let Some(next) = self.next(index) else {
                    return;
                };
                let store = &self.program.statements[next];
                let stores_it = store.operation() == Some(Operation::Store(register, Width::Byte));
                if stores_it && store.mode == Mode::Direct && store.target() == self.map.char_out {
                    self.skip(index);
                    self.is_text[next] = true;
                }
            }
            _ => {}
        }
    }

    /// A text may be printed in any number of pieces.
    fn join_texts(&mut self, index: usize) {
        if self.is_text[index] && self.next(index).is_some_and(|next| self.is_text[next]) {
            self.skip(index);
        }
    }

    fn step(&mut self, index: usize, kept: &[usize]) -> Step {
        let statement = &self.program.statements[index];
        let exit = |to: Option<usize>, outcome: Option<Outcome>| {
            let to = StepId::try_from(kept.binary_search(&to?).ok()?).ok()?;
            Some(Exit { to, outcome })
        };
        let exits = match statement.operation() {
            Some(Operation::Branch(condition)) => [
                exit(self.next(index), Some(Outcome::of(condition, false))),
                exit(self.target(index), Some(Outcome::of(condition, true))),
            ],
            _ => [exit(self.next(index), None), None],
        };

        let action = self.action(index);
        Step {
            line: statement.line,
            action,
            variable: match action {
                Action::Other { .. } => variable(statement),
                _ => None,
            },
            exits,
        }
    }

    fn action(&self, index: usize) -> Action {
        let statement = &self.program.statements[index];
        let uses = |port| statement.mode == Mode::Direct && statement.target() == port;
        if self.is_text[index] {
            return Action::PrintText;
        } else if uses(self.map.char_in) {
            return Action::ReadCharacter;
        } else if uses(self.map.char_out) {
            return Action::PrintCharacter;
        } else if matches!(statement.operation(), Some(Operation::Branch(_))) {
            return Action::Decide;
        }

        Action::Other {
            opcode: statement.operation().map_or(0, opcode_with_a),
            mode: statement.mode as u8,
            constant: self.constant(statement),
        }
    }

    /// Not an address, and not the size of a frame, which one spare local changes.
    fn constant(&self, statement: &Statement) -> Option<u16> {
        let operation = statement.operation()?;
        let definition = self.program.definition_of(statement);
        let is_address = operation.jumps() || definition.is_some_and(|it| !it.is(Dot::Equate));
        if statement.mode != Mode::Immediate || is_address || operation.moves_sp() {
            return None;
        }
        Some(statement.value)
    }
}

fn variable(statement: &Statement) -> Option<Variable> {
    match statement.mode {
        Mode::Immediate => None,
        mode if mode.uses_stack() => Some(Variable::OnStack(statement.value)),
        _ => Some(Variable::Global(statement.value)),
    }
}

fn opcode_with_a(operation: Operation) -> u8 {
    let with_a = match operation {
        Operation::Compute(compute, _) => Operation::Compute(compute, Register::A),
        Operation::Store(_, width) => Operation::Store(Register::A, width),
        other => other,
    };
    let mut instructions = INSTRUCTIONS.iter();
    instructions
        .find(|it| it.operation == with_a)
        .map_or(0, |it| it.opcode)
}

/// Such as `SUBSP 2,i` and then `ADDSP 2,i`.
fn undoes(first: &Statement, second: &Statement) -> bool {
    let (Some(Operation::Compute(done, register)), Some(Operation::Compute(undone, other))) =
        (first.operation(), second.operation())
    else {
        return false;
    };
    let are_opposites = matches!(
        (done, undone),
        (Compute::SubtractSp, Compute::AddSp)
            | (Compute::AddSp, Compute::SubtractSp)
            | (Compute::Add, Compute::Subtract)
            | (Compute::Subtract, Compute::Add)
            | (Compute::Not, Compute::Not)
            | (Compute::Negate, Compute::Negate)
    );
    are_opposites && register == other && first.mode == second.mode && first.value == second.value
}

impl Outcome {
    fn of(condition: Condition, is_taken: bool) -> Self {
        let (question, answer) = match condition {
            Condition::Greater => (Condition::LessOrEqual, !is_taken),
            Condition::GreaterOrEqual => (Condition::Less, !is_taken),
            Condition::NotEqual => (Condition::Equal, !is_taken),
            other => (other, is_taken),
        };
        Self {
            question: question as u8,
            answer,
        }
    }
}
