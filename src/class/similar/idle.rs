//! The instructions that a program could do without, which is what padding is
//! made of.
//!
//! ```pep
//! NOP0              ;does nothing
//! ADDA 0,i          ;changes no value
//! LDWX 7,i          ;serves only the store
//! STWX spare,d      ;which nothing reads
//! ```

use std::collections::HashSet;

use crate::asm::{Program, Statement};
use crate::flow::{Graph, Routines};
use crate::isa::{Address, Compute, MemoryMap, Mode, Operation, Parts, Trap, Width};

/// A sweep carries what is needed around one more loop or call. Real programs
/// settle in a few.
const MOST_SWEEPS: usize = 32;

/// For each statement, whether it is such an instruction. `runs` tells which
/// statements can run at all.
pub fn find(program: &Program, graph: &Graph, map: MemoryMap, runs: &[bool]) -> Vec<bool> {
    let routines = Routines::of(program, graph);
    let mut search = Search {
        program,
        graph,
        map,
        mentioned: mentioned(program, graph, runs),
        needed_before: vec![Parts::NONE; runs.len()],
        needed_on_return: vec![Parts::NONE; routines.all.len()],
        routines,
        is_idle: vec![false; runs.len()],
    };

    for _ in 0..MOST_SWEEPS {
        let mut has_changed = false;
        for index in (0..runs.len()).rev().filter(|&index| runs[index]) {
            has_changed |= search.visit(index);
        }
        if !has_changed {
            break;
        }
    }
    search.is_idle
}

/// The addresses that something other than a plain store or a reload names.
fn mentioned(program: &Program, graph: &Graph, runs: &[bool]) -> HashSet<Address> {
    (0..runs.len())
        .filter(|&index| runs[index] || !program.statements[index].is_instruction())
        .filter(|&index| !is_reload(program, graph, index))
        .map(|index| &program.statements[index])
        .filter(|statement| !is_plain_store(statement))
        .filter(|statement| statement.mode != Mode::Immediate || statement.symbol().is_some())
        .filter(|statement| !statement.mode.uses_stack())
        .map(Statement::target)
        .collect()
}

fn is_plain_store(statement: &Statement) -> bool {
    statement.mode == Mode::Direct && matches!(statement.operation(), Some(Operation::Store(..)))
}

/// Whether it loads the word that its register has just been stored in.
fn is_reload(program: &Program, graph: &Graph, index: usize) -> bool {
    let load = &program.statements[index];
    let Some(Operation::Compute(Compute::LoadWord, register)) = load.operation() else {
        return false;
    };
    let mut before = graph
        .straight_before(index)
        .map(|it| &program.statements[it]);
    let Some(store) = before.find(|it| !does_nothing(it)) else {
        return false;
    };

    let is_same_cell =
        is_plain_store(store) && load.mode == store.mode && load.value == store.value;
    is_same_cell && store.operation() == Some(Operation::Store(register, Width::Word))
}

fn does_nothing(statement: &Statement) -> bool {
    statement.operation() == Some(Operation::Trap(Trap::Nothing)) || keeps_its_register(statement)
}

/// Such as `ADDA 0,i`, which at most sets the flags.
fn keeps_its_register(statement: &Statement) -> bool {
    let Some(Operation::Compute(compute, _)) = statement.operation() else {
        return false;
    };
    let neutral = match compute {
        Compute::Add | Compute::Subtract | Compute::Or => 0,
        Compute::AddSp | Compute::SubtractSp => 0,
        Compute::And => u16::MAX,
        _ => return false,
    };
    statement.mode == Mode::Immediate && statement.value == neutral
}

struct Search<'s> {
    program: &'s Program,
    graph: &'s Graph,
    map: MemoryMap,
    routines: Routines,
    mentioned: HashSet<Address>,
    /// For each statement, the registers and flags that matter as it starts.
    needed_before: Vec<Parts>,
    /// For each routine, those that matter to some caller.
    needed_on_return: Vec<Parts>,
    is_idle: Vec<bool>,
}

impl Search<'_> {
    /// Tells whether anything was learned.
    fn visit(&mut self, index: usize) -> bool {
        let statement = &self.program.statements[index];
        let Some(instruction) = statement.instruction() else {
            return false;
        };
        let has_told_callee = self.tell_callees(index);

        let after = self.needed_after(index);
        let is_renamed = self.program.mnemonics.is_renamed(instruction);
        let is_detour = is_reload(self.program, self.graph, index) && self.is_never_read(statement);
        self.is_idle[index] =
            !is_renamed && (is_detour || self.makes_no_difference(statement, after));
        let before = if is_renamed {
            Parts::ALL
        } else if self.is_idle[index] {
            after
        } else {
            instruction.reads(statement.mode) | (after - instruction.writes())
        };

        let earlier = self.needed_before[index];
        self.needed_before[index] |= before;
        has_told_callee || self.needed_before[index] != earlier
    }

    fn tell_callees(&mut self, call: usize) -> bool {
        let Some(next) = self.graph.nodes[call].next else {
            return false;
        };

        let mut is_news = false;
        for callee in self.routines.callees(self.graph, call) {
            let needed = &mut self.needed_on_return[callee];
            is_news |= !(self.needed_before[next] - *needed).is_empty();
            *needed |= self.needed_before[next];
        }
        is_news
    }

    fn needed_after(&self, index: usize) -> Parts {
        let node = &self.graph.nodes[index];
        let operation = self.program.statements[index].operation();
        if node.is_open || operation == Some(Operation::ReturnFromTrap) {
            return Parts::ALL;
        }
        if operation == Some(Operation::Return) {
            let routine = self.routines.owner(index);
            let known = routine.filter(|&id| !self.routines.all[id].is_shared);
            return known.map_or(Parts::ALL, |id| self.needed_on_return[id]);
        }

        let jumps = self.graph.jumps(index).iter().copied();
        let next = node.next.filter(|_| !node.is_call);
        let onward = jumps.chain(next).map(|to| self.needed_before[to]);
        onward.fold(Parts::NONE, |all, one| all | one)
    }

    fn makes_no_difference(&self, statement: &Statement, needed: Parts) -> bool {
        let Some(instruction) = statement.instruction() else {
            return false;
        };
        if statement.mode == Mode::Direct && self.map.is_port(statement.target()) {
            return false;
        }

        match instruction.operation {
            Operation::Trap(Trap::Nothing) => !self.program.has_own_system,
            Operation::Store(..) => is_plain_store(statement) && self.is_never_read(statement),
            Operation::Compute(..) if keeps_its_register(statement) => {
                !needed.meets(instruction.flags)
            }
            operation @ Operation::Compute(..) => {
                !operation.moves_sp() && !needed.meets(instruction.writes())
            }
            _ => false,
        }
    }

    fn is_never_read(&self, statement: &Statement) -> bool {
        // Only a variable with a label of its own: any other may be part of an array.
        let Some(variable) = self.program.definition_of(statement) else {
            return false;
        };
        let is_one_cell = (1..=2).contains(&variable.extent.len);
        is_one_cell && !self.mentioned.contains(&statement.target())
    }
}
