//! Collects the symbols and puts their values into the operands that use them.

use std::collections::HashSet;
use std::collections::btree_map::Entry;

use super::problem::{Problem, ProblemKind};
use super::{Dot, Program, Target};
use crate::isa::Address;

#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub value: u16,
    /// The index of the statement that defines it. The two ports have none.
    pub(super) statement: Option<usize>,
    /// Whether it is the operand of some statement.
    pub used: bool,
}

/// A symbol may be used above the line that defines it, so all are collected first.
pub fn resolve(program: &mut Program, target: Target, problems: &mut Vec<Problem>) {
    collect_labels(program, problems);
    fill_in_operands(program, target, problems);
}

fn collect_labels(program: &mut Program, problems: &mut Vec<Problem>) {
    for (index, statement) in program.statements.iter().enumerate() {
        let Some(label) = statement.label else {
            continue;
        };
        let value = if statement.is(Dot::Equate) {
            statement.value
        } else {
            statement.address().0
        };

        match program.symbols.entry(program.source.slice(label).into()) {
            Entry::Vacant(entry) => {
                entry.insert(Symbol {
                    value,
                    statement: Some(index),
                    used: false,
                });
            }
            Entry::Occupied(entry) => {
                let earlier = entry.get().statement;
                let first = earlier
                    .and_then(|index| program.statements[index].label)
                    .unwrap_or(label);
                problems.push(ProblemKind::Redefined { first }.at(label));
            }
        }
    }
}

fn fill_in_operands(program: &mut Program, target: Target, problems: &mut Vec<Problem>) {
    let source = &program.source;
    let stray_labels = program.stray_labels.iter();
    let strays: HashSet<&str> = stray_labels.map(|&label| source.slice(label)).collect();

    for statement in &mut program.statements {
        let Some(span) = statement.symbol() else {
            continue;
        };
        let name = source.slice(span);

        // A port is in the table only if it is used, and the program's own label comes first.
        if let Some(port) = port_named(name, target) {
            let symbol = Symbol {
                value: port.0,
                statement: None,
                used: true,
            };
            program.symbols.entry(name.into()).or_insert(symbol);
        }

        match program.symbols.get_mut(name) {
            Some(symbol) => {
                symbol.used = true;
                statement.value = symbol.value;
                statement.definition = symbol.statement.map(|index| index as u32);
            }
            // Its own line has an error, which is the one to mend.
            None if strays.contains(name) => {}
            None => problems.push(ProblemKind::Undefined.at(span)),
        }
    }
}

/// A program is given the two ports. An operating system defines them itself.
fn port_named(name: &str, target: Target) -> Option<Address> {
    match (target, name) {
        (Target::Program(map), "charIn") => Some(map.char_in),
        (Target::Program(map), "charOut") => Some(map.char_out),
        _ => None,
    }
}
