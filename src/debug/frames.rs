//! The stack, the globals and the heap as named cells, lowest address first.

use super::{CommandError, Debugger};
use crate::asm::{Dot, Shape};
use crate::inspect::Variable;
use crate::isa::{Address, Compute, Extent, Mode, Operation, decode};
use crate::machine::{Call, SAVED_REGISTERS};
use crate::text::count;

/// A variable with more parts than this is drawn on one row.
const MOST_PARTS: usize = 32;
/// How many frames or heap objects are drawn at once.
const MOST_BLOCKS: usize = 100;

pub struct Row {
    pub extent: Extent,
    pub name: String,
    pub value: String,
}

pub struct Frame {
    pub title: String,
    pub rows: Vec<Row>,
}

impl Debugger<'_> {
    /// Innermost first. A frame holds a routine's locals, its return address and its parameters.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        let state = self.state();
        let calls = state.calls.live().iter().rev().map(Some).chain([None]);
        calls.enumerate().scan(state.cpu.sp, move |low, (index, call)| {
            let rows = match call {
                None => self.stack_rows(*low, state.memory.user_stack_top()),
                Some(call) if call.is_trap() => self.trap_rows(low),
                Some(call) => self.call_rows(low, call),
            };
            Some(Frame { title: self.image.frame_line(state, index), rows })
        })
    }

    /// Moves `low` to the end of the frame.
    fn call_rows(&self, low: &mut Address, call: &Call) -> Vec<Row> {
        let memory = &self.state().memory;
        let (returns_to, after) = (Address(memory.word(call.slot)), call.site + 3);
        // The ADDSP after the CALL pops what the caller pushed for it.
        let next = decode(memory.byte(after));
        let pops =
            matches!(next.instruction.operation, Operation::Compute(Compute::AddSp, _)) && next.mode == Mode::Immediate;
        let pushed_with = self.scope().allocations.slot_at(call.slot + 2).map(|slot| slot.site);
        let mut end = call.slot + 2;
        while let Some(slot) =
            self.scope().allocations.slot_at(end).filter(|slot| pops && Some(slot.site) == pushed_with)
        {
            if slot.extent.end().above(call.slot + 2) > memory.word(after + 1) {
                break;
            }
            end = slot.extent.end();
        }
        let line = self.image.locate(returns_to).map(|place| format!(" line {}", place.statement.line));
        let value = format!("{returns_to}{}", line.unwrap_or_default());
        let return_address = Row { extent: Extent::new(call.slot, 2), name: "(return)".into(), value };
        let locals = self.stack_rows(std::mem::replace(low, end), call.slot);
        locals.into_iter().chain([return_address]).chain(self.stack_rows(call.slot + 2, end)).collect()
    }

    /// Moves `low` to the SP that the trap saved.
    fn trap_rows(&self, low: &mut Address) -> Vec<Row> {
        let memory = &self.state().memory;
        let mut rows = self.stack_rows(*low, memory.trap_frame());
        for (name, offset, len) in SAVED_REGISTERS {
            let cell = Variable::raw(Extent::new(memory.trap_frame() + offset, len));
            *low = if name == "SP" { Address(memory.word(cell.address)) } else { *low };
            rows.push(self.row(format!("({name})"), &cell));
        }
        rows
    }

    fn stack_rows(&self, mut low: Address, high: Address) -> Vec<Row> {
        let allocations = self.scope().allocations;
        let mut rows = Vec::new();
        while low < high {
            let slot = allocations.slot_at(low);
            let room = slot.map_or(2, |slot| slot.extent.end().above(low)).min(high.above(low));
            match slot.filter(|slot| slot.extent.start == low).and_then(|slot| allocations.field_of(slot)) {
                Some(field) => self.add_rows(&mut rows, field.name.clone(), &Variable::new(low, field.ty.clone())),
                None => self.add_nameless_rows(&mut rows, Extent::new(low, room)),
            }
            low = low + room;
        }
        rows
    }

    fn add_nameless_rows(&self, rows: &mut Vec<Row>, extent: Extent) {
        if usize::from(extent.len) > 2 * MOST_PARTS {
            return rows.push(Row {
                extent,
                name: String::new(),
                value: format!("{} without tags", count(extent.len, "byte")),
            });
        }
        for offset in (0..extent.len).step_by(2) {
            rows.push(
                self.row(
                    String::new(),
                    &Variable::raw(Extent::new(extent.start + offset, (extent.len - offset).min(2))),
                ),
            );
        }
    }

    /// A row for each element or field.
    fn add_rows(&self, rows: &mut Vec<Row>, name: String, variable: &Variable) {
        let scope = self.scope();
        if matches!(variable.ty.shape, Shape::Scalar(_)) || scope.parts(variable).nth(MOST_PARTS).is_some() {
            return rows.push(self.row(name, variable));
        }
        rows.extend(scope.parts(variable).map(|(suffix, part)| self.row(format!("{name}{suffix}"), &part)));
    }

    fn row(&self, name: String, variable: &Variable) -> Row {
        Row { extent: variable.extent(), name, value: self.scope().brief(variable) }
    }

    /// Every labelled variable. A string counts only if it has a tag.
    pub fn globals(&self) -> impl Iterator<Item = Row> {
        self.image.shown().into_iter().flat_map(move |program| {
            program.statements.iter().filter_map(move |statement| {
                let name = program.label_of(statement)?;
                let is_variable = [Dot::Block, Dot::Word, Dot::Byte].into_iter().any(|dot| statement.is(dot));
                let is_shown = is_variable && statement.extent.len > 0 || program.tags.globals.contains_key(name);
                is_shown.then(|| self.row(name.into(), &Variable::global(program, statement)))
            })
        })
    }

    pub(super) fn frames_text(&self, only: Option<usize>) -> Result<String, CommandError> {
        let (sp, total) = (self.state().cpu.sp, self.state().calls.depth() + 1);
        let row = |row: &Row| {
            format!(
                "\n    {} {:>5},s  {:12} {}",
                row.extent.start,
                row.extent.start.above(sp) as i16,
                row.name,
                row.value
            )
        };
        let draw = |frame: Frame| frame.title + &frame.rows.iter().map(row).collect::<String>();
        let Some(index) = only else {
            let rest = (total > MOST_BLOCKS).then(|| format!("... and {}", count(total - MOST_BLOCKS, "more frame")));
            return Ok(self.frames().take(MOST_BLOCKS).map(draw).chain(rest).collect::<Vec<_>>().join("\n"));
        };
        self.frames()
            .nth(index)
            .map(draw)
            .ok_or_else(|| CommandError::NotNow(format!("the stack has only {}", count(total, "frame"))))
    }

    pub(super) fn globals_text(&self) -> String {
        let rows: Vec<String> =
            self.globals().map(|row| format!("{}  {:8} = {}", row.extent.start, row.name, row.value)).collect();
        if rows.is_empty() { "The program has no global variables.".into() } else { rows.join("\n") }
    }

    pub(super) fn heap_text(&self) -> String {
        let allocations = self.scope().allocations;
        let objects = allocations.objects();
        if !allocations.traces_heap() {
            return "The heap is traced only in a program that has the labels `malloc` and `heap`.".into();
        } else if objects.is_empty() {
            return "The heap is empty.".into();
        }
        let hidden = objects.len().saturating_sub(MOST_BLOCKS);
        let mut lines: Vec<String> =
            (hidden > 0).then(|| format!("{} ...", count(hidden, "earlier object"))).into_iter().collect();
        for object in &objects[hidden..] {
            let mut rows = Vec::new();
            match allocations.type_of(object).filter(|ty| ty.size <= object.extent.len.into()) {
                Some(ty) => {
                    self.add_rows(&mut rows, String::new(), &Variable::new(object.extent.start, ty.clone()));
                    self.add_nameless_rows(
                        &mut rows,
                        Extent::new(object.extent.start + ty.len(), object.extent.len - ty.len()),
                    );
                }
                None => self.add_nameless_rows(&mut rows, object.extent),
            }
            lines.push(format!("{} from {}", count(object.extent.len, "byte"), self.image.position(object.site)));
            lines.extend(
                rows.iter().map(|row| {
                    format!("    {}  {:8} {}", row.extent.start, row.name.trim_start_matches('.'), row.value)
                }),
            );
        }
        lines.join("\n")
    }
}
