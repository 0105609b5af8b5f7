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
            &self.options.input
        } else {
            self.timeline.input()
        }
        .clone();
        input.stop_waiting();
        self.timeline = Timeline::new(&self.image, input, self.options.max_steps);
        (self.previous, self.journey) = (self.state().clone(), None);
        self.shown_finding = None;
        self.fresh_output.clear();
        self.breakpoints.forget_hits_after(0);
    }

    /// Restarts with a new version of the program. Breakpoints follow their code, and watchpoints their globals.
    pub fn reload(&mut self, image: Arc<Image>) {
        let old = std::mem::replace(&mut self.image, image);
        self.restart();
        for (before, after) in old
            .programs()
            .zip(self.image.programs())
            .filter(|(before, after)| before.source.text() != after.source.text())
        {
            let moves = moves(before, after);
            for point in &mut self.breakpoints.breaks {
                point.address = moves
                    .iter()
                    .find(|(from, _)| *from == point.address)
                    .map_or(point.address, |&(_, to)| to);
            }
        }
        for index in 0..self.breakpoints.watches.len() {
            let watch = &self.breakpoints.watches[index];
            let is_global = matches!(&watch.target, Value::Variable(it) if it.address.index() < old.bytes.len());
            if let Some(target) = self.assignable(&watch.text, 0).ok().filter(|_| is_global) {
                self.breakpoints.watches[index].target = target;
            } else if old.bytes != self.image.bytes {
                self.breakpoints.watches[index].slot = None;
            }
        }
    }
}

/// The old and new address of each instruction. One that is gone gives way to the one that took its place.
fn moves(before: &Program, after: &Program) -> Vec<(Address, Address)> {
    let code = |program: &Program| -> (Vec<Address>, Vec<String>) {
        let instructions = program
            .statements
            .iter()
            .filter(|statement| statement.is_instruction());
        instructions
            .map(|it| {
                (
                    it.address(),
                    format!(
                        "{}:{}",
                        program.label_of(it).unwrap_or_default(),
                        program.text_of(it)
                    ),
                )
            })
            .unzip()
    };
    let ((old, old_texts), (new, new_texts)) = (code(before), code(after));
    let by_label = |address: Address| after.address_of(before.label_at(address)?);
    // As `&str`, like the grader's lines: each type that is compared adds much to the build.
    let [old_texts, new_texts] =
        [&old_texts, &new_texts].map(|it| it.iter().map(String::as_str).collect::<Vec<_>>());
    let changes = capture_diff_slices(Algorithm::Patience, &old_texts, &new_texts);
    let pairs = changes.iter().flat_map(|change| {
        let to = change.new_range();
        change
            .old_range()
            .enumerate()
            .map(move |(offset, from)| (from, to.start + offset.min(to.len().saturating_sub(1))))
    });
    pairs
        .filter_map(|(from, to)| {
            Some((
                old[from],
                by_label(old[from]).or(new.get(to).or(new.last()).copied())?,
            ))
        })
        .collect()
}
