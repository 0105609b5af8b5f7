//! Which SUBSPs are on the stack before each instruction, and what their tags say.
//!
//! An instruction is known by its index among the statements, and a push by that of its SUBSP.

use std::collections::{BTreeMap, BTreeSet};

use super::FrameRefusal;
use super::comments::tagged_names;
use crate::asm::{Dot, Program, Shape, Statement};
use crate::flow::Flow;
use crate::flow::depth::growth;
use crate::isa::Operation;

/// An offset from SP is a signed word.
const LARGEST_PUSH: u32 = i16::MAX as u32;
/// More SUBSPs than this on one routine's stack are not frames, and would make looking slow.
const MOST_NESTED_PUSHES: usize = 64;

/// A variable, where the tags put it.
#[derive(Clone, Copy)]
pub struct TaggedCell {
    /// The index of its `.EQUATE`.
    pub equate: usize,
    /// From the low end of its push.
    pub start: i32,
    pub size: i32,
    pub is_scalar: bool,
}

pub struct TaggedPush<'p> {
    pub site: usize,
    pub routine: usize,
    /// The push that was on top before it.
    previous: Option<usize>,
    /// Its operand.
    pub written_size: i32,
    /// As its tags list them, which is highest address first.
    pub names: Vec<&'p str>,
    /// In the same order.
    pub cells: Result<Vec<TaggedCell>, FrameRefusal>,
}

impl TaggedPush<'_> {
    /// None if its tags are missing or unusable.
    pub fn known_cells(&self) -> &[TaggedCell] {
        self.cells.as_deref().unwrap_or_default()
    }

    /// By its tags, or else by its operand.
    pub fn tagged_size(&self) -> i32 {
        let highest = self.known_cells().first();
        highest.map_or(self.written_size, |cell| cell.start + cell.size)
    }

    pub fn cell(&self, equate: usize) -> Option<&TaggedCell> {
        self.known_cells().iter().find(|cell| cell.equate == equate)
    }
}

pub struct Stacks<'p> {
    pub program: &'p Program,
    pub flow: &'p Flow,
    pub pushes: BTreeMap<usize, TaggedPush<'p>>,
    /// For each ADDSP, the pushes that it takes off, the latest first.
    pub pops: BTreeMap<usize, Vec<usize>>,
    /// For each instruction that was reached, the push on top before it.
    tops: Vec<Option<Option<usize>>>,
    /// For each routine, whether its stack could be followed to the end.
    outcomes: Vec<Result<(), FrameRefusal>>,
}

impl<'p> Stacks<'p> {
    pub fn of(program: &'p Program, flow: &'p Flow) -> Self {
        let mut stacks = Self {
            program,
            flow,
            pushes: BTreeMap::new(),
            pops: BTreeMap::new(),
            tops: vec![None; program.statements.len()],
            outcomes: Vec::new(),
        };
        for routine in 0..flow.routines.all.len() {
            let outcome = stacks.follow(routine);
            stacks.outcomes.push(outcome);
        }
        stacks
    }

    /// What is known of a routine's stack is whole only if this succeeds.
    pub fn require(&self, routine: usize) -> Result<(), FrameRefusal> {
        self.outcomes[routine].clone()
    }

    pub fn statement(&self, at: usize) -> &'p Statement {
        &self.program.statements[at]
    }

    pub fn line(&self, at: usize) -> u32 {
        self.statement(at).line
    }

    pub fn name(&self, equate: usize) -> &'p str {
        let label = self.program.label_of(self.statement(equate));
        label.unwrap_or_default()
    }

    /// An operand, as an offset from SP.
    pub fn value(&self, at: usize) -> i32 {
        i32::from(self.statement(at).value as i16)
    }

    /// The pushes on the stack before an instruction, the latest first.
    pub fn at(&self, at: usize) -> impl Iterator<Item = &TaggedPush<'p>> {
        let push = |site: Option<usize>| site.map(|site| &self.pushes[&site]);
        let top = push(self.tops[at].flatten());
        std::iter::successors(top, move |later| push(later.previous))
    }

    /// The bytes on the stack before an instruction, by the operands as they stand.
    pub fn written_depth(&self, at: usize) -> i32 {
        self.at(at).map(|push| push.written_size).sum()
    }

    fn follow(&mut self, routine: usize) -> Result<(), FrameRefusal> {
        let flow = self.flow;
        let entry = flow.routines.all[routine].entry;
        if flow.routines.all[routine].is_shared {
            let line = self.line(entry);
            return Err(FrameRefusal::SharedCode { line });
        }

        self.tops[entry] = Some(None);
        let mut waiting = vec![entry];
        while let Some(at) = waiting.pop() {
            let top = self.top_after(at, routine)?;
            for next in flow.graph.successors(at) {
                match self.tops[next].replace(top) {
                    None => waiting.push(next),
                    Some(known) if known == top => {}
                    Some(_) => {
                        let line = self.line(next);
                        return Err(FrameRefusal::UnevenPaths { line });
                    }
                }
            }
        }
        Ok(())
    }

    fn top_after(&mut self, at: usize, routine: usize) -> Result<Option<usize>, FrameRefusal> {
        let statement = self.statement(at);
        let line = statement.line;
        let top = self.tops[at].flatten();
        let is_open = self.flow.graph.nodes[at].is_open;
        let Some(grown) = growth(statement).filter(|_| !is_open) else {
            return Err(FrameRefusal::Unknowable { line });
        };

        let mut callees = self.flow.routines.callees(&self.flow.graph, at);
        if callees.any(|callee| self.flow.depths.own_pops[callee].is_some()) {
            return Err(FrameRefusal::CalleePops { line });
        }

        match statement.operation() {
            Some(Operation::Return) if top.is_some() => {
                Err(FrameRefusal::UnpoppedAtReturn { line })
            }
            Some(operation) if operation.pushes() => {
                if grown < 0 || self.at(at).count() == MOST_NESTED_PUSHES {
                    return Err(FrameRefusal::TooLarge { line });
                }
                let names = tagged_names(self.program, statement);
                let push = TaggedPush {
                    site: at,
                    routine,
                    previous: top,
                    written_size: grown,
                    cells: self.cells_named(&names, line),
                    names,
                };
                self.pushes.insert(at, push);
                Ok(Some(at))
            }
            Some(operation) if operation.moves_sp() => {
                let count = self.pushes_popped(at, -grown);
                let count = count.ok_or(FrameRefusal::UnpairedPop { line })?;
                let popped = self.at(at).take(count).map(|push| push.site).collect();
                self.pops.insert(at, popped);
                Ok(self.at(at).nth(count).map(|push| push.site))
            }
            _ => Ok(top),
        }
    }

    /// How many pushes an ADDSP takes off. Its tags or its size may be out of
    /// date, so either one settles it, unless the two tell different stories.
    fn pushes_popped(&self, at: usize, written_size: i32) -> Option<usize> {
        let own_names = BTreeSet::from_iter(tagged_names(self.program, self.statement(at)));
        let mut names = BTreeSet::new();
        let mut size = 0;
        let mut by_tags = None;
        let mut by_size = None;

        for (count, push) in (1..).zip(self.at(at)) {
            names.extend(&push.names);
            size += push.written_size;
            if !own_names.is_empty() && names == own_names {
                by_tags.get_or_insert(count);
            }
            if size == written_size {
                by_size.get_or_insert(count);
            }
        }

        match (by_tags, by_size) {
            (Some(one), Some(other)) if one != other => None,
            _ => by_tags.or(by_size),
        }
    }

    fn cells_named(&self, names: &[&str], line: u32) -> Result<Vec<TaggedCell>, FrameRefusal> {
        let mut cells = Vec::new();
        let mut seen = BTreeSet::new();
        let mut start = 0_u32;

        for &name in names.iter().rev() {
            let defined = self
                .program
                .definition(name)
                .filter(|it| it.is(Dot::Equate));
            let equate = defined.and_then(|it| self.program.index_on(it.line));
            let (Some(equate), Some(ty)) = (equate, self.program.tags.types.get(name)) else {
                let name = name.into();
                return Err(FrameRefusal::UntypedTag { name, line });
            };
            if !seen.insert(name) {
                let name = name.into();
                return Err(FrameRefusal::RepeatedTag { name, line });
            }
            if start.saturating_add(ty.size) > LARGEST_PUSH {
                return Err(FrameRefusal::TooLarge { line });
            }

            cells.push(TaggedCell {
                equate,
                start: start as i32,
                size: ty.size as i32,
                is_scalar: matches!(ty.shape, Shape::Scalar(_)),
            });
            start += ty.size;
        }

        cells.reverse();
        Ok(cells)
    }

    /// The CALL that comes after a SUBSP before SP moves again, on a straight line.
    pub fn call_after(&self, push: usize) -> Option<usize> {
        let graph = &self.flow.graph;
        let next = graph
            .straight_after(push)
            .find(|&at| self.moves_stack(at))?;
        graph.nodes[next].is_call.then_some(next)
    }

    /// Whether an instruction moves SP, or like CALL overwrites what lies below it.
    pub fn moves_stack(&self, at: usize) -> bool {
        let moves_sp = self
            .statement(at)
            .operation()
            .is_some_and(Operation::moves_sp);
        moves_sp || self.flow.graph.nodes[at].is_call
    }
}
