//! Control that reaches bytes which are not an instruction.

use super::Lint;
use crate::asm::Dot;
use crate::isa::{Address, Condition, Mode, Operation};
use crate::lint::Kind;
use crate::lint::facts::{Facts, Landing, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Program(|facts| starts_in_data(facts).into_iter().collect()),
    Lint::Instruction(jumps_to_data),
    Lint::Instruction(jumps_into_an_instruction),
    Lint::Instruction(code_as_jump_table),
    Lint::Program(|facts| facts.reachable().filter_map(runs_on_into_data).collect()),
    Lint::Program(|facts| facts.reachable().filter_map(runs_off_the_end).collect()),
];

/// The program starts with data, and nothing jumps over it.
///
/// ```pep
/// count: .WORD 3       ;should come after `BR main`
/// main:  DECO count,d
/// ```
///
/// Quiet if there is no instruction at all: such a program is written as bytes.
fn starts_in_data(facts: &Facts) -> Option<Suspect> {
    let Landing::Data(data) = facts.landing(Address::ZERO) else {
        return None;
    };
    let first = facts.lines().find(|line| line.is_instruction())?;

    let is_branch = first.operation() == Operation::Branch(Condition::Always);
    let main = facts.definition_of("main").filter(|it| it.is_instruction());
    let entry = match main {
        Some(main) => main.label(),
        None if is_branch => first.name(),
        None => first.label(),
    };
    let help = match entry {
        _ if is_branch => format!("move `{}` above the data", first.text()),
        Some(entry) => format!("start the program with `BR {entry}`, to jump over the data"),
        None => "give the first instruction a label, and start the program with a BR to it".into(),
    };

    let message = "the program starts at address 0, so this data is executed";
    let suspect = Suspect::warning(data, Kind::ExecutesData, message)
        .related(first, "the first instruction")
        .help(help)
        .fix(entry.and_then(|entry| data.insert_above("BR", entry)))
        .covers_unreachable_code();
    Some(suspect)
}

/// A branch or a CALL goes to data.
///
/// ```pep
///        BR cases      ;should be cases,x
/// cases: .ADDRSS first
/// ```
///
/// Quiet if the data is a `.BYTE 0` that never changes, since that is a STOP.
fn jumps_to_data(at: Line) -> Option<Suspect> {
    if !at.jumps() || at.mode() != Mode::Immediate {
        return None;
    }
    let Landing::Data(data) = at.facts.landing(at.target()) else {
        return None;
    };
    if data.is(Dot::Byte) && data.value() == 0 && !data.may_change() {
        return None;
    }

    let name = at.operand();
    let suspect = if data.is(Dot::Addrss) {
        let message = format!("`{name}` is a table of addresses, which this would execute");
        Suspect::warning(at, Kind::ExecutesData, message)
            .related(data, "the table")
            .help("to jump through it, use mode `x`")
            .fix(at.with_mode(Mode::Indexed))
    } else {
        let message = format!("`{name}` is data, which this would execute");
        Suspect::warning(at, Kind::ExecutesData, message)
            .related(data, "the data")
            .help("go to the label of an instruction")
    };
    Some(suspect.covers_unreachable_code())
}

/// A target that was counted by hand is not the first byte of an instruction.
///
/// ```pep
/// BR 0x0004            ;should be 0x0003
/// DECO 7,i
/// ```
fn jumps_into_an_instruction(at: Line) -> Option<Suspect> {
    if !at.jumps() || at.mode() != Mode::Immediate {
        return None;
    }
    let Landing::Inside(hit) = at.facts.landing(at.target()) else {
        return None;
    };

    let (name, start) = (at.operand(), hit.address());
    let message = format!("`{name}` lies inside an instruction, which starts at {start}");
    let help = match hit.label() {
        Some(label) => format!("go to its label, `{label}`"),
        None => "give the instruction a label, and go to that".into(),
    };
    let suspect = Suspect::warning(at, Kind::IntoAnInstruction, message)
        .related(hit, "this one")
        .help(help)
        .covers_unreachable_code();
    Some(suspect)
}

/// An indexed jump names an instruction, not a table.
///
/// ```pep
///        BR cases,x
/// cases: BR first      ;should be .ADDRSS first
/// ```
fn code_as_jump_table(at: Line) -> Option<Suspect> {
    if !at.jumps() || at.mode() != Mode::Indexed {
        return None;
    }
    let code = at.definition().filter(|it| it.is_instruction())?;

    let name = at.operand();
    let message =
        format!("mode `x` takes `{name}` for a table of addresses, but it is an instruction");
    let suspect = Suspect::warning(at, Kind::CodeAsVariable, message)
        .related(code, "the instruction")
        .help("a jump table is made of .ADDRSS lines")
        .covers_unreachable_code();
    Some(suspect)
}

/// Data follows an instruction that control goes on from.
///
/// ```pep
///     DECO n,d         ;a STOP should follow
/// n:  .WORD 700
/// ```
///
/// A zero byte is STOP. So it is quiet if the main program ends in zeros that have no label, and
/// gives only a hint if it ends in a `.BLOCK`.
fn runs_on_into_data(at: Line) -> Option<Suspect> {
    if !goes_on_to_no_instruction(at) {
        return None;
    }
    let Landing::Data(data) = at.facts.landing(at.extent().end()) else {
        return None;
    };

    let ends_program = at.is_in_main() && data.downward().all(|line| !line.is_instruction());
    let is_stop =
        data.bytes().first() == Some(&0) && data.label().is_none() && !data.is(Dot::Ascii);
    let is_lone_zero = data.extent().len == 1 && at.is_in_main();
    if is_stop && (ends_program || is_lone_zero) {
        return None;
    }

    let ending = if at.is_in_main() { "STOP" } else { "RET" };
    let message = "after this instruction, control runs on into data";
    let suspect = Suspect::warning(at, Kind::ExecutesData, message)
        .related(data, "this is executed")
        .help(format!("put {ending} or BR before the data"))
        .fix(at.insert_below(ending, ""))
        .only_a_hint_if(ends_program && data.is(Dot::Block))
        .covers_unreachable_code();
    Some(suspect)
}

/// The last routine of the program has no RET.
///
/// ```pep
/// show: DECO 1,i       ;a RET should follow
///       .END
/// ```
///
/// Quiet for the main program, which stops at the zeros after it.
fn runs_off_the_end(at: Line) -> Option<Suspect> {
    if !goes_on_to_no_instruction(at) || at.is_in_main() {
        return None;
    }
    if let Landing::Data(_) = at.facts.landing(at.extent().end()) {
        return None;
    }

    let message = "this routine has no RET here, so it runs off the end of the program";
    let suspect = Suspect::warning(at, Kind::ExecutesData, message)
        .help("end it with RET")
        .fix(at.insert_below("RET", ""))
        .covers_unreachable_code();
    Some(suspect)
}

/// Whether control falls through to bytes that are no instruction.
fn goes_on_to_no_instruction(at: Line) -> bool {
    if at.next().is_some() || !at.goes_on() || at.next_in_memory().is_some() {
        return false;
    }

    // A routine that moves its return address may skip data that follows the CALL.
    let returns_here =
        || at.call_returns() && at.callees().all(|it| it.pops_for_caller().is_none());
    !at.is_call() || returns_here()
}
