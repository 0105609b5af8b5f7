//! Drives the `pep9` binary as its users do.

mod asm;
mod check;
mod debug;
mod files;
mod grade;
mod hanoi;
mod lint;
#[cfg(unix)]
mod manual;
mod run;
mod sandbox;
mod saved;
mod system;
mod term;
#[cfg(unix)]
mod terminal;
mod tools;
