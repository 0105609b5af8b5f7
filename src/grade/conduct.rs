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
    pub fn observe(&mut self, sight: Sight, of_system: bool) {
        let Sight {
            step,
            scope,
            finding,
        } = sight;
        if self.finding.is_none() {
            self.finding = finding.map(|finding| finding.explain(scope.image));
        }

        let Some(step) = step else {
            return;
        };
        let pc = step.before.pc;
        let in_system =
            scope.image.setup.system.is_some() && pc >= scope.state.memory.map.rom_start;
        if in_system != of_system {
            return;
        }

        // The CALL that starts a routine's test is not the student's.
        let is_staged = scope.state.steps == 1 && pc != Address::ZERO;
        if !is_staged {
            self.executed.entry(step.opcode).or_insert(pc);
        }
        if step.operation == Operation::Call
            && let Some((call, outer)) = scope.state.calls.live().split_last()
        {
            if !is_staged {
                self.called.insert(call.routine);
            }

            // Until it recurses, a live routine can only be at the depth where it was last entered.
            let last_depth = self.depths.insert(call.routine, outer.len());
            let at_last_depth = last_depth.and_then(|depth| outer.get(depth));
            if at_last_depth.is_some_and(|live| live.routine == call.routine) {
                self.recursions.entry(call.routine).or_insert(call.site);
            }
        }
    }

    /// Where both have a site, the earlier run's stays.
    pub fn add(&mut self, later: Self) {
        self.called.extend(later.called);
        for (routine, site) in later.recursions {
            self.recursions.entry(routine).or_insert(site);
        }
        for (opcode, site) in later.executed {
            self.executed.entry(opcode).or_insert(site);
        }
        self.finding = self.finding.take().or(later.finding);
    }
}
