//! What output cannot show: which routines were called, whether any recursed, and which instructions ran.

use std::collections::{BTreeMap, BTreeSet};

use super::spec::Rule;
use crate::check::{Attention, Sight};
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::isa::{Address, Operation};

/// The conduct of the submitted code, over one run or several.
#[derive(Default)]
pub struct Conduct {
    pub called: BTreeSet<Address>,
    /// For each routine that was entered while it was live, the first CALL that did so.
    pub recursions: BTreeMap<Address, Address>,
    /// For each opcode that was seen to run, where it first did.
    pub executed: BTreeMap<u8, Address>,
    pub finding: Option<Diagnostic>,
    depths: BTreeMap<Address, usize>,
}

/// The steps that must be seen for `rules` to be judged.
pub fn attention<'r>(image: &Image, rules: impl Iterator<Item = &'r Rule>) -> Attention {
    let rules: Vec<&Rule> = rules.collect();
    let statements = image
        .model()
        .into_iter()
        .flat_map(|model| &model.program.statements);
    let wanted = statements.filter(|statement| {
        statement.instruction().is_some_and(|instruction| {
            rules.iter().any(|rule| match rule {
                Rule::Recursion(_) | Rule::Recursive(_) | Rule::Calls(_) => {
                    instruction.operation == Operation::Call
                }
                Rule::Uses(pattern) => pattern.matches(instruction, statement.mode),
                _ => false,
            })
        })
    });
    Attention {
        addresses: wanted.map(|statement| statement.address()).collect(),
        ..Attention::default()
    }
}

impl Conduct {
    /// With `of_system` only an operating system's steps count, and without it only the program's.
    pub fn observe(
        &mut self,
        Sight {
            step,
            scope,
            finding,
        }: Sight,
        of_system: bool,
    ) {
        if self.finding.is_none() {
            self.finding = finding.map(|finding| finding.explain(scope.image));
        }
        let in_system = |pc: Address| {
            scope.image.setup.system.is_some() && pc >= scope.state.memory.map.rom_start
        };
        // The CALL that starts a routine's test is not the student's.
        let is_staged = |pc: Address| scope.state.steps == 1 && pc != Address::ZERO;
        let Some(step) = step.filter(|step| in_system(step.before.pc) == of_system) else {
            return;
        };
        if !is_staged(step.before.pc) {
            self.executed.entry(step.opcode).or_insert(step.before.pc);
        }
        let Some((call, outer)) = scope
            .state
            .calls
            .live()
            .split_last()
            .filter(|_| step.operation == Operation::Call)
        else {
            return;
        };
        self.called
            .extend((!is_staged(call.site)).then_some(call.routine));
        // Until it recurses, a live routine can only be at the depth where it was last entered.
        let last_depth = self.depths.insert(call.routine, outer.len());
        if last_depth
            .and_then(|depth| outer.get(depth))
            .is_some_and(|live| live.routine == call.routine)
        {
            self.recursions.entry(call.routine).or_insert(call.site);
        }
    }

    pub fn add(&mut self, other: Self) {
        self.called.extend(other.called);
        other
            .recursions
            .into_iter()
            .for_each(|(routine, site)| _ = self.recursions.entry(routine).or_insert(site));
        other
            .executed
            .into_iter()
            .for_each(|(opcode, site)| _ = self.executed.entry(opcode).or_insert(site));
        self.finding = self.finding.take().or(other.finding);
    }
}
