//! A finding in a student's words: what happened, the lines that it goes back to, and what to try.
//!
//! Each family of mistakes has a file, and each mistake a function.

mod addresses;
mod control;
mod official;
mod site;
mod sizes;
mod stack;
mod values;

use site::Site;

use super::{Finding, Mistake};
use crate::diagnostic::{Diagnostic, Label, Severity};
use crate::image::Image;

/// What is said about one mistake.
struct Words {
    message: String,
    related: Vec<Label>,
    help: String,
}

impl Words {
    fn saying(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            related: Vec::new(),
            help: String::new(),
        }
    }

    /// Object code has no lines to point to, so a label may be missing.
    fn related(mut self, label: Option<Label>) -> Self {
        self.related.extend(label);
        self
    }

    fn help(mut self, help: impl Into<String>) -> Self {
        self.help = help.into();
        self
    }
}

impl Finding {
    pub fn explain(&self, image: &Image) -> Diagnostic {
        let words = words_for(self.mistake, &Site::new(image, self.at));
        let mut diagnostic = self
            .kind()
            .diagnostic(Severity::Warning, words.message)
            .help(words.help);

        match image.label(self.at, "") {
            Some(label) => {
                diagnostic.labels.push(label);
                diagnostic.labels.extend(words.related);
            }
            None => diagnostic.notes.push(format!("at address {}", self.at)),
        }
        diagnostic
    }
}

fn words_for(mistake: Mistake, site: &Site) -> Words {
    match mistake {
        Mistake::Unbalanced(unbalanced) => stack::unbalanced(site, unbalanced),
        Mistake::UnbalancedHandler { trap, left } => stack::unbalanced_handler(site, trap, left),
        Mistake::ReturnWithoutCall => stack::return_without_call(),
        Mistake::WritesReturnAddress { call } => stack::writes_return_address(site, call),
        Mistake::ReadsReturnAddress { call, offset } => {
            stack::reads_return_address(site, call, offset)
        }
        Mistake::Overflow(overflow) => stack::overflow(site, overflow),

        Mistake::UnsetOnStack { pushed_by } => values::unset_on_stack(site, pushed_by),
        Mistake::UnsetInHeap { offset, made_by } => values::unset_in_heap(site, offset, made_by),
        Mistake::UnsetElsewhere { target } => values::unset_elsewhere(site, target),
        Mistake::DeadLocal => values::dead_local(site),
        Mistake::UnsetByCaller { call, .. } => values::unset_by_caller(site, call),

        Mistake::OutOfBounds(overreach) => sizes::out_of_bounds(site, overreach),
        Mistake::OutsideLocals { x } => sizes::outside_locals(site, x),
        Mistake::WordAccessToByte => sizes::word_access_to_byte(site),
        Mistake::WordAccessToPort => sizes::word_access_to_port(site),
        Mistake::ByteInWord { store, half } => sizes::byte_in_word(site, store, half),
        Mistake::OddIndex { x } => sizes::odd_index(site, x),
        Mistake::Unterminated { string } => sizes::unterminated(site, string),

        Mistake::NullPointer { overwrites_code } => addresses::null_pointer(overwrites_code),
        Mistake::HeapOverrun { target, made_by } => addresses::heap_overrun(site, target, made_by),
        Mistake::ConstantAsAddress { target } => addresses::constant_as_address(site, target),
        Mistake::WritesCode { target } => addresses::writes_code(site, target),
        Mistake::WritesRom { target } => addresses::writes_rom(site, target),

        Mistake::OddJump { x } => control::odd_jump(site, x),
        Mistake::UndoubledJump { x } => control::undoubled_jump(site, x),
        Mistake::IntoInstruction { target, .. } => control::into_instruction(site, target),
        Mistake::ExecutesData { from } => control::executes_data(site, from),

        Mistake::BranchDiffers { cause, is_taken } => {
            official::branch_differs(site, cause, is_taken)
        }
        Mistake::RegisterDiffers(difference) => official::register_differs(site, difference),
    }
}
