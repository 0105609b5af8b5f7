//! Collects the symbols and puts their values into the operands that use them.

use std::collections::HashSet;
use std::collections::btree_map::Entry;

use super::problem::{Kind, Problem};
use super::{Dot, Program, Target};

#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub value: u16,
    /// The index of the statement that defines it. The two ports have none.
    pub(super) statement: Option<usize>,
    /// Whether it is the operand of some statement.
    pub used: bool,
}

pub fn resolve(program: &mut Program, target: Target, problems: &mut Vec<Problem>) {
    let Program {
        source,
        statements,
        symbols,
        stray_labels,
        ..
    } = program;
    for (index, statement) in statements.iter().enumerate() {
        let Some(label) = statement.label else {
            continue;
        };
        let value = if statement.is(Dot::Equate) {
            statement.value
        } else {
            statement.address().0
        };
        match symbols.entry(source.slice(label).into()) {
            Entry::Vacant(entry) => {
                _ = entry.insert(Symbol {
                    value,
                    statement: Some(index),
                    used: false,
                })
            }
            Entry::Occupied(entry) => {
                let first = entry
                    .get()
                    .statement
                    .and_then(|first| statements[first].label)
                    .unwrap_or(label);
                problems.push(Kind::Redefined { first }.at(label));
            }
        }
    }
    let strays: HashSet<&str> = stray_labels
        .iter()
        .map(|&label| source.slice(label))
        .collect();
    for statement in statements {
        let Some(span) = statement.symbol() else {
            continue;
        };
        let name = source.slice(span);
        let port = match (target, name) {
            (Target::Program(map), "charIn") => Some(map.char_in),
            (Target::Program(map), "charOut") => Some(map.char_out),
            _ => None,
        };
        if let Some(port) = port {
            symbols.entry(name.into()).or_insert(Symbol {
                value: port.0,
                statement: None,
                used: true,
            });
        }
        match symbols.get_mut(name) {
            Some(symbol) => {
                (statement.value, symbol.used) = (symbol.value, true);
                statement.definition = symbol.statement.map(|index| index as u32);
            }
            None if strays.contains(name) => {}
            None => problems.push(Kind::Undefined.at(span)),
        }
    }
}
