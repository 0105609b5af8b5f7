//! Gives each statement its address.

use super::problem::{Kind, Problem};
use super::{Dot, Head, LARGEST_PROGRAM, Literal, Program, Statement, Target};
use crate::isa::{Address, Extent};

pub fn place(program: &mut Program, target: Target, problems: &mut Vec<Problem>) {
    let Program {
        source, statements, ..
    } = program;
    let mut size = 0;
    for statement in statements.iter_mut() {
        let len = length(statement, size);
        statement.extent = Extent::new(Address(size as u16), len as u16);
        match target {
            _ if size <= LARGEST_PROGRAM && size + len > LARGEST_PROGRAM => {
                problems.push(Problem::in_whole(
                    source,
                    Kind::TooLarge { at: statement.span },
                ));
            }
            Target::Program(map) if (size..size + len).contains(&map.ram_end().index()) => {
                problems.push(Kind::ReachesRom(map.ram_end()).at(statement.span));
            }
            _ => {}
        }
        size = size.saturating_add(len).min(2 * LARGEST_PROGRAM);
    }
    let mut burns = statements
        .iter()
        .enumerate()
        .filter(|(_, statement)| statement.is(Dot::Burn));
    match (target, burns.next(), burns.next()) {
        (Target::Program(_), None, _) => {}
        (Target::Program(_), Some((_, burn)), _) => {
            problems.push(Problem::in_whole(
                source,
                Kind::BurnInProgram { at: burn.span },
            ));
        }
        (Target::System, None, _) => problems.push(Problem::in_whole(source, Kind::NoBurn)),
        (Target::System, _, Some((_, second))) => problems.push(Kind::SecondBurn.at(second.span)),
        (Target::System, Some((index, burn)), None) => {
            let span = burn.span;
            program.first_emitted = index;
            if size <= LARGEST_PROGRAM && burn_in(statements, index, size).is_none() {
                problems.push(Kind::SystemTooLarge.at(span));
            }
        }
    }
}

/// How many bytes `statement` takes at address `at`.
fn length(statement: &Statement, at: usize) -> usize {
    match (statement.head, &statement.operand) {
        (Head::Instruction(instruction), _) => instruction.size().into(),
        (Head::Dot(Dot::Ascii), Some((Literal::String(bytes), _))) => bytes.len(),
        (Head::Dot(Dot::Align), _) => at.next_multiple_of(statement.value.into()) - at,
        (Head::Dot(Dot::Block), _) => statement.value.into(),
        (Head::Dot(Dot::Addrss | Dot::Word), _) => 2,
        (Head::Dot(Dot::Byte), _) => 1,
        (Head::Dot(_), _) => 0,
    }
}

/// Moves the ROM up to end at the `.BURN` address, then lays out the RAM backward from it.
fn burn_in(statements: &mut [Statement], burn: usize, size: usize) -> Option<()> {
    let (ram, rom) = statements.split_at_mut(burn);
    let rom_size = size - rom[0].address().index();
    let mut start = (usize::from(rom[0].value) + 1).checked_sub(rom_size)?;
    let offset = Address(start as u16).above(rom[0].address());
    for statement in rom {
        statement.extent.start = statement.address() + offset;
    }
    for statement in ram.iter_mut().rev() {
        if statement.is(Dot::Align) {
            statement.extent.len = start as u16 % statement.value;
        }
        start = start.checked_sub(statement.extent.len.into())?;
        statement.extent.start = Address(start as u16);
    }
    Some(())
}
