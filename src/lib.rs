//! A toolchain for Pep/9, the 16-bit teaching computer: an assembler, an emulator, a debugger that
//! steps both ways, a finder of mistakes, and a grader.
//!
//! The tools are used through the `pep9` command. The library can [`assemble`] a program, [run](Program::run) it and
//! [step](Program::start) it, and offers the [`hanoi`] puzzle and its solvers.
//!
//! ```
//! let program = pep9::assemble("STRO hi,d\nSTOP\nhi: .ASCII \"Hello\\x00\"\n.END")?;
//! assert_eq!(program.run(b"", 100).output, b"Hello");
//! # Ok::<(), pep9::AssemblyError>(())
//! ```
//!
//! The default feature `cli` is the command itself. With `default-features = false` the crate needs no operating
//! system, and builds for WebAssembly.

// Some of the core serves only the command, and the build with the command finds what is truly unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod asm;
mod check;
mod class;
#[cfg(feature = "cli")]
mod cli;
mod console;
mod debug;
mod diagnostic;
mod examples;
mod flow;
mod grade;
pub mod hanoi;
mod ide;
mod image;
mod inspect;
mod isa;
mod library;
mod lint;
mod machine;
mod micro;
#[cfg(test)]
mod properties;
#[doc(hidden)]
pub mod protocol;
mod run;
mod text;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use library::{
    AssemblyError, Diagnostic, Ending, Machine, Outcome, Program, Registers, assemble,
};
