//! A loop whose every exit tests something that the loop never changes.

use std::ops::RangeInclusive;

use super::{Facts, Suspect};
use crate::flow::{Use, depth};
use crate::isa::{Address, Compute, Condition, Mode, Operation, Parts, Register};
use crate::lint::Kind;

/// A longer loop is not examined, so that tangled branches cost no more than their number.
const LONGEST_LOOP: usize = 80;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for end in facts
        .instructions()
        .filter(|&index| matches!(facts.operation(index), Operation::Branch(_)))
    {
        if let &[top] = facts.flow.graph.jumps(end)
            && (0..LONGEST_LOOP).contains(&end.wrapping_sub(top))
        {
            found.extend(
                Loop {
                    facts,
                    span: top..=end,
                }
                .endless(),
            );
        }
    }
}

struct Loop<'l> {
    facts: &'l Facts<'l>,
    span: RangeInclusive<usize>,
}

impl Loop<'_> {
    fn body(&self) -> impl Iterator<Item = usize> {
        self.span
            .clone()
            .filter(|&index| self.facts.flow.graph.nodes[index].is_reachable)
    }

    fn endless(&self) -> Option<Suspect> {
        let (facts, graph) = (self.facts, &self.facts.flow.graph);
        let mut tests = Vec::new();
        // Each instruction must lead on to the next, or the branch may not close a loop at all.
        let mut reached = *self.span.start();
        for index in self.body() {
            (index <= reached
                && !graph.nodes[index].is_open
                && !depth::is_opaque(facts.program, facts.at(index)))
            .then_some(())?;
            reached = graph
                .successors(index)
                .filter(|to| self.span.contains(to))
                .fold(reached, usize::max);
            let leaves = graph.successors(index).any(|to| !self.span.contains(&to))
                || index == *self.span.end() && graph.nodes[index].next.is_none();
            match facts.operation(index) {
                Operation::Branch(Condition::Always)
                    if facts.at(index).mode == Mode::Immediate
                        && graph.jumps(index).iter().all(|to| self.span.contains(to)) => {}
                Operation::Branch(Condition::Always) | Operation::Stop | Operation::Return => {
                    return None;
                }
                Operation::Branch(_) if leaves => tests.push(self.fixed_test(index)?),
                Operation::Call if graph.nodes[index].next.is_none() => return None,
                _ => {}
            }
        }
        let (test, what) = tests.into_iter().next()?;
        let suspect = facts.warn(
            *self.span.end(),
            Kind::EndlessLoop,
            format!("nothing in this loop changes {what}, which decides when it ends"),
        );
        Some(
            suspect
                .related(facts, test, "tested here")
                .help("change it inside the loop, and store or load it again before the test"),
        )
    }

    /// The instruction that sets the flags for `branch`, and what it looks at, if that is the same on every turn.
    fn fixed_test(&self, branch: usize) -> Option<(usize, String)> {
        let facts = self.facts;
        let wanted = facts.at(branch).instruction()?.reads(Mode::Immediate);
        let Some(test) = self.writer(branch, wanted) else {
            return self.keeps(wanted).then(|| (branch, "the flags".into()));
        };
        let Operation::Compute(compute, register) = facts.operation(test) else {
            return None;
        };
        self.is_fixed_operand(test).then_some(())?;
        let subject = match compute {
            Compute::LoadWord | Compute::LoadByte => Some(test),
            _ => self.fixed_register(test, register, 4)?,
        };
        let variable = subject.filter(|&load| facts.at(load).mode != Mode::Immediate);
        // A constant test is how a compiler writes `while (true)`.
        (subject.is_none() || variable.is_some() || facts.at(test).mode != Mode::Immediate)
            .then_some(())?;
        Some((
            test,
            variable.map_or(format!("{register:?}"), |load| {
                format!("`{}`", facts.written(load))
            }),
        ))
    }

    /// The load that gives `register` the same value on every turn, or nothing more if the loop leaves it alone.
    fn fixed_register(
        &self,
        index: usize,
        register: Register,
        patience: u32,
    ) -> Option<Option<usize>> {
        let Some(writer) = self.writer(index, Parts::low(register)) else {
            return self.keeps(Parts::whole(register)).then_some(None);
        };
        (patience > 0 && self.is_fixed_operand(writer)).then_some(())?;
        match self.facts.operation(writer) {
            Operation::Compute(Compute::LoadWord | Compute::LoadByte, _) => Some(Some(writer)),
            Operation::Compute(
                Compute::Add
                | Compute::Subtract
                | Compute::ShiftLeft
                | Compute::ShiftRight
                | Compute::And,
                _,
            ) => self.fixed_register(writer, register, patience - 1),
            _ => None,
        }
    }

    fn changes(&self, index: usize) -> Parts {
        self.facts
            .flow
            .liveness
            .own(self.facts.program, &self.facts.flow.graph, index)
            .changes
    }

    fn writer(&self, index: usize, parts: Parts) -> Option<usize> {
        self.facts
            .flow
            .graph
            .straight_before(index)
            .take_while(|at| self.span.contains(at))
            .find(|&at| self.changes(at).meets(parts))
    }

    fn keeps(&self, parts: Parts) -> bool {
        !self.body().any(|index| self.changes(index).meets(parts))
    }

    fn is_fixed_operand(&self, index: usize) -> bool {
        let (facts, statement) = (self.facts, self.facts.at(index));
        let (flow, mode) = (facts.flow, statement.mode);
        if mode == Mode::Immediate {
            return true;
        }
        let position = |at: usize| {
            crate::flow::frames::access(facts.program, &flow.depths, at)
                .map(|access| access.position)
        };
        let is_exposed = match mode {
            Mode::Stack => flow
                .routines
                .owner(index)
                .is_none_or(|id| flow.frames.all[id].takes_addresses),
            _ => {
                mode != Mode::Direct
                    || facts.is_used(index, &[Use::Taken, Use::WrittenIndexed])
                    || facts.global(index).is_none()
            }
        };
        let may_write = |at: usize| match (facts.at(at).mode, mode) {
            _ if flow.graph.nodes[at].is_call => {
                let is_argument =
                    position(index)
                        .zip(flow.depths.at(at))
                        .is_none_or(|(position, depth)| {
                            position + depth < flow.frames.parameter_bytes(at)
                        });
                is_exposed
                    || if mode == Mode::Stack {
                        is_argument
                    } else {
                        facts.is_used(index, &[Use::WordWritten, Use::ByteWritten])
                    }
            }
            _ if !facts.operation(at).stores()
                || Address(facts.at(at).value) == facts.map.char_out =>
            {
                false
            }
            (Mode::Direct, Mode::Direct) => facts.at(at).value.abs_diff(statement.value) < 2,
            (Mode::Stack, Mode::Stack) => position(at)
                .zip(position(index))
                .is_none_or(|(one, other)| one.abs_diff(other) < 2),
            (Mode::StackIndexed, Mode::Stack) => facts.at(at).symbol().is_none(),
            _ => is_exposed,
        };
        let may_move = mode.is_deferred()
            || mode.uses_stack() && position(index).is_none()
            || mode.uses_index() && !self.keeps(Parts::whole(Register::X));
        let is_port = mode == Mode::Direct && Address(statement.value) >= facts.map.plain_end();
        !(may_move || is_port || self.body().any(may_write))
    }
}
