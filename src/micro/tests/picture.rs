//! What a picture is given, and what a cycle is said to mean.

use super::{fixtures, program};
use crate::micro::circuit::{Part, Reliance};
use crate::micro::datapath::Gap;
use crate::micro::signal::Signal;
use crate::micro::{CycleView, Quirks};

/// The last cycle of `text`, after the others have run.
fn last_view(text: &str) -> CycleView {
    let program = program(text);
    let mut cpu = program.cpu(program.live.start(), Quirks::NONE);
    let (last, earlier) = program.cycles.split_last().unwrap();
    for cycle in earlier {
        cpu.step(&cycle.control).unwrap();
    }
    CycleView::of(&cpu, &last.control)
}

fn lit(view: &CycleView) -> Vec<String> {
    let in_use = view.wires.iter().filter(|wire| wire.is_in_use);
    let describe = |wire: &crate::micro::picture::WireView| {
        let value = wire
            .value
            .map_or("-".into(), |value| format!("{value:02X}"));
        format!("{:?}>{:?} {value}", wire.from, wire.to)
    };
    in_use.map(describe).collect()
}

#[test]
fn a_cycle_is_put_into_words() {
    #[rustfmt::skip]
    let cases = [
        ("A=3, B=23, AMux=1, ALU=1, CMux=1, C=11; LoadCk", "T1 <- X(low) + 1"),
        ("A=4, B=9, AMux=1, CSMux=1, ALU=4, AndZ=1, CMux=1, C=4; ZCk, CCk, LoadCk",
            "SP(high) <- SP(high) + ~IR(high) + S, Z <- Z AND zero, C <- carry"),
        ("A=3, B=28, AMux=1, ALU=5; NCk, VCk", "N <- sign of X(low) AND 0xF0, V <- 0"),
        ("A=8, AMux=1, ALU=15; VCk", "V <- bit 1 of IR(opcode)"),
        ("CMux=0, MDRMux=1; MDRCk", "MDR <- NZVC"),
        ("MemRead, A=9, B=10; MARCk", "MAR <- IR(specifier), read, cycle 1 of 3"),
        ("MemRead, A=22, B=31; MARCk", "MAR <- 0:0xFF, the read waits, because the address changes"),
        ("MARMux=0; MARCk", "MAR <- MDRE:MDRO"),
        ("MemRead / MemRead / MemRead, MDROMux=0; MDROCk", "MDRO <- Mem[MAR](odd)"),
        ("MemWrite / MemWrite / MemWrite", "Mem[MAR] <- MDR"),
        ("EOMux=1, AMux=0, ALU=1, CMux=1, C=13; LoadCk", "T2(low) <- MDRO + ?"),
        ("A=1", "nothing is clocked"),
    ];
    for (text, expected) in cases {
        assert_eq!(last_view(text).meaning.join(", "), expected);
    }
}

#[test]
fn the_wires_in_use_carry_their_values() {
    let view = last_view(
        "UnitPre: X=0x00FF / A=3, B=23, AMux=1, CSMux=0, ALU=1, CMux=1, C=11; SCk, LoadCk",
    );
    let expected = "Bank>ABus FF, Bank>BBus 01, ABus>AMux FF, AMux>Alu FF, BBus>Alu 01, Alu>S 01, \
        Alu>CMux 00, CMux>CBus 00, CBus>Bank 00";
    assert_eq!(lit(&view).join(", "), expected);
    assert!(view.clocks.iter().all(|clock| clock.latches) && view.stops.is_empty());

    let s = view.registers.iter().find(|it| it.name == "S").unwrap();
    assert_eq!([s.bytes[0].before, s.bytes[0].after], [0, 1]);
    let idle = view
        .signals
        .iter()
        .filter(|it| it.value.is_some() && !it.is_needed);
    assert_eq!(idle.map(|it| it.name).collect::<Vec<_>>(), ["CSMux"]);
}

#[test]
fn a_value_is_lit_as_far_as_the_missing_signal() {
    let view = last_view("A=23, AMux=1, ALU=0, C=11; LoadCk");
    let expected = "Bank>ABus 01, ABus>AMux 01, AMux>Alu 01, Alu>CMux 01, CMux>CBus -, CBus>Bank -";
    assert_eq!(lit(&view).join(", "), expected);
    let stops: Vec<_> = view.stops.iter().map(|it| (it.part, it.missing)).collect();
    assert_eq!(stops, [(Part::CMux, Some(Signal::CMux))]);
    assert!(!view.clocks[0].latches && view.fault.is_some());
}

#[test]
fn memory_shows_its_three_cycles() {
    let early = last_view("MemRead / MemRead, MDRMux=0; MDRCk");
    assert_eq!((early.memory.count, early.stops[0].part), (2, Part::Memory));

    let ready = last_view(
        "UnitPre: MARB=0x07, MDRE=0x12, MDRO=0x34 / MemWrite / MemWrite / MemWrite, EOMux=0",
    );
    let bytes: Vec<_> = ready
        .memory
        .bytes
        .iter()
        .map(|it| (it.address, it.after))
        .collect();
    assert_eq!((ready.memory.count, bytes), (3, vec![(6, 0x12), (7, 0x34)]));
}

/// The table of wires and the datapath are written apart, so they are held to one another.
#[test]
fn the_wires_and_the_datapath_agree_on_which_signals_a_cycle_needs() {
    for program in fixtures("both", 20) {
        let cpu = program.cpu(program.live.start(), Quirks::NONE);
        for (cycle, signal) in program
            .cycles
            .iter()
            .flat_map(|it| Signal::ALL.map(|signal| (it, signal)))
        {
            let mut control = cycle.control;
            control.set(signal, None);
            let lacks_it = |clock| {
                cpu.under(&control).latched_by(clock, |_, _| {}) == Err(Gap::Missing(signal))
            };
            let is_needed = Reliance::of(&cycle.control, program.bus).needs(signal);
            assert_eq!(
                control.clocks().any(lacks_it),
                is_needed,
                "{signal} in {}",
                cycle.control
            );
        }
    }
}
