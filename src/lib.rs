//! A toolchain for Pep/9, the 16-bit teaching computer: an assembler, an emulator, a debugger that
//! steps both ways, a checker of run-time mistakes, and a grader.
//!
//! The tools are used through the `pep9` command. The library offers the [`hanoi`] puzzle and its solvers.

mod asm;
mod check;
mod cli;
mod debug;
mod diagnostic;
mod examples;
mod grade;
pub mod hanoi;
mod image;
mod inspect;
mod isa;
mod machine;
#[cfg(test)]
mod properties;
mod text;

#[doc(hidden)]
pub use cli::main;
