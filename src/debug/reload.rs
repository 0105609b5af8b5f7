//! Starting over, perhaps with a program that has been edited.

use std::sync::Arc;

use similar::{Algorithm, capture_diff_slices};

use super::{Session, Timeline};
use crate::asm::Program;
use crate::image::Image;
use crate::inspect::Value;
use crate::isa::Address;

impl Session {
    pub fn restart(&mut self) {
        let mut input = if self.options.retypes_input {
            self.options.input.clone()
        } else {
            self.timeline.input().clone()
        };
        input.stop_waiting();
        self.timeline = Timeline::new(&self.image, input, self.options.max_steps);

        self.previous = self.state().clone();
        self.journey = None;
        self.shown_finding = None;
        self.fresh_output.clear();
        self.breakpoints.forget_hits_after(0);
    }

    /// Restarts with a new version of the program. Breakpoints follow their code, and watchpoints their globals.
    pub fn reload(&mut self, image: Arc<Image>) {
        let old = std::mem::replace(&mut self.image, image);
        self.restart();
        self.move_breakpoints(&old);
        self.move_watchpoints(&old);
    }

    fn move_breakpoints(&mut self, old: &Image) {
        for (before, after) in old.programs().zip(self.image.programs()) {
            if before.source.text() == after.source.text() {
                continue;
            }

            let moves = moves(before, after);
            for point in &mut self.breakpoints.breaks {
                if let Some(moved) = moves.iter().find(|it| it.from == point.address) {
                    point.address = moved.to;
                }
            }
        }
    }

    fn move_watchpoints(&mut self, old: &Image) {
        for index in 0..self.breakpoints.watches.len() {
            let watch = &self.breakpoints.watches[index];
            let is_global = match &watch.target {
                Value::Variable(variable) => variable.address.index() < old.bytes.len(),
                _ => false,
            };

            if is_global && let Ok(target) = self.assignable(&watch.text, 0) {
                self.breakpoints.watches[index].target = target;
            } else if old.bytes != self.image.bytes {
                self.breakpoints.watches[index].slot = None;
            }
        }
    }
}

struct MovedInstruction {
    from: Address,
    to: Address,
}

/// A program's instructions, in order.
#[derive(Default)]
struct Code {
    addresses: Vec<Address>,
    texts: Vec<String>,
}

impl Code {
    fn of(program: &Program) -> Self {
        let mut code = Self::default();
        for statement in program.statements.iter().filter(|it| it.is_instruction()) {
            let label = program.label_of(statement).unwrap_or_default();
            let text = program.text_of(statement);
            code.addresses.push(statement.address());
            code.texts.push(format!("{label}:{text}"));
        }
        code
    }

    /// As `&str`, like the grader's lines: each type that is compared adds much to the build.
    fn lines(&self) -> Vec<&str> {
        self.texts.iter().map(String::as_str).collect()
    }
}

/// The old and new address of each instruction. One that is gone gives way to the one that took its place.
fn moves(before: &Program, after: &Program) -> Vec<MovedInstruction> {
    let (old, new) = (Code::of(before), Code::of(after));

    let mut moves = Vec::new();
    for change in capture_diff_slices(Algorithm::Patience, &old.lines(), &new.lines()) {
        let replacement = change.new_range();
        let last_offset = replacement.len().saturating_sub(1);

        for (offset, old_index) in change.old_range().enumerate() {
            let from = old.addresses[old_index];
            let new_index = replacement.start + offset.min(last_offset);
            let by_position = new.addresses.get(new_index).or(new.addresses.last());
            let by_label = before.label_at(from).and_then(|it| after.address_of(it));
            if let Some(to) = by_label.or(by_position.copied()) {
                moves.push(MovedInstruction { from, to });
            }
        }
    }
    moves
}
