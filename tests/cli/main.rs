//! Drives the `pep9` binary as its users do.

mod asm;
mod check;
mod check_words;
mod checker;
mod choosing;
mod class;
mod dap;
mod debug;
mod feedback;
mod files;
mod fixes;
mod flow;
mod grade;
mod gradebook;
mod hanoi;
mod keys;
mod lint;
mod lint_cases;
mod lsp;
#[cfg(unix)]
mod manual;
mod marks;
mod matching;
mod micro;
mod micro_debug;
mod micro_editor;
mod micro_grade;
mod micro_promises;
mod object;
mod overview;
mod parts;
mod promises;
mod record;
mod rubric;
mod run;
mod sandbox;
mod saved;
mod sheets;
mod system;
mod term;
#[cfg(unix)]
mod terminal;
mod tools;
mod transcript;
#[cfg(windows)]
mod windows;
mod wire;
