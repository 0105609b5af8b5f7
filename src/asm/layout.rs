//! Gives each statement its address.

use super::problem::{Problem, ProblemKind};
use super::{Dot, Head, LARGEST_PROGRAM, Literal, Program, Statement, Target};
use crate::isa::{Address, Extent};

pub fn place(program: &mut Program, target: Target, problems: &mut Vec<Problem>) {
    let size = place_from_zero(program, target, problems);
    match target {
        Target::Program(_) => refuse_burn(program, problems),
        Target::System => place_system(program, size, problems),
    }
}

/// Lays the statements end to end, and gives the size of them all.
fn place_from_zero(program: &mut Program, target: Target, problems: &mut Vec<Problem>) -> usize {
    let mut size = 0;
    for statement in &mut program.statements {
        let len = length(statement, size);
        let bytes = size..size + len;
        statement.extent = Extent::new(Address(size as u16), len as u16);

        // Only the statement that crosses a limit is blamed, not all those after it.
        if bytes.contains(&LARGEST_PROGRAM) {
            let too_large = ProblemKind::TooLarge { at: statement.span };
            problems.push(Problem::in_whole(&program.source, too_large));
        } else if let Target::Program(map) = target
            && bytes.contains(&map.ram_end().index())
        {
            problems.push(ProblemKind::ReachesRom(map.ram_end()).at(statement.span));
        }

        // Past the limit the size no longer matters, but it must not overflow.
        size = bytes.end.min(2 * LARGEST_PROGRAM);
    }
    size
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

fn refuse_burn(program: &Program, problems: &mut Vec<Problem>) {
    let mut statements = program.statements.iter();
    if let Some(burn) = statements.find(|statement| statement.is(Dot::Burn)) {
        let misplaced = ProblemKind::BurnInProgram { at: burn.span };
        problems.push(Problem::in_whole(&program.source, misplaced));
    }
}

/// An operating system has exactly one `.BURN`, with its RAM before it and its ROM after it.
fn place_system(program: &mut Program, size: usize, problems: &mut Vec<Problem>) {
    let statements = &mut program.statements;
    let mut burns = (0..statements.len()).filter(|&index| statements[index].is(Dot::Burn));
    let Some(burn) = burns.next() else {
        problems.push(Problem::in_whole(&program.source, ProblemKind::NoBurn));
        return;
    };
    if let Some(second) = burns.next() {
        problems.push(ProblemKind::SecondBurn.at(statements[second].span));
        return;
    }

    program.first_emitted = burn;
    let is_reported = size > LARGEST_PROGRAM;
    if !is_reported && burn_in(statements, burn, size).is_err() {
        problems.push(ProblemKind::SystemTooLarge.at(statements[burn].span));
    }
}

/// The system would start below address 0.
struct NoRoom;

/// Moves the ROM up to end at the `.BURN` address, then lays out the RAM backward from it.
fn burn_in(statements: &mut [Statement], burn: usize, size: usize) -> Result<(), NoRoom> {
    let (ram, rom) = statements.split_at_mut(burn);
    let old_start = rom[0].address();
    let rom_size = size - old_start.index();
    let rom_end = usize::from(rom[0].value) + 1;

    let mut start = rom_end.checked_sub(rom_size).ok_or(NoRoom)?;
    let shift = Address(start as u16).above(old_start);
    for statement in rom {
        statement.extent.start = statement.address() + shift;
    }

    for statement in ram.iter_mut().rev() {
        // Going backward, `.ALIGN` pads down to its boundary.
        if statement.is(Dot::Align) {
            statement.extent.len = start as u16 % statement.value;
        }
        start = start
            .checked_sub(statement.extent.len.into())
            .ok_or(NoRoom)?;
        statement.extent.start = Address(start as u16);
    }
    Ok(())
}
