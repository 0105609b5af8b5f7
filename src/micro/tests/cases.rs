//! The datapath and Unit tests.

use super::{fixtures, program, right_programs};
use crate::diagnostic::Severity;
use crate::micro::quirks::Quirk;
use crate::micro::{Bus, CheckOptions, Dialect, Program, Quirks, TestRun, check, parse};

fn run(program: &Program, quirks: Quirks) -> TestRun {
    TestRun::of(program, &program.live, quirks)
}

#[track_caller]
fn assert_holds(text: &str, quirks: Quirks) {
    let program = program(text);
    let run = run(&program, quirks);
    let messages: Vec<_> = run.diagnostics(&program).map(|it| it.message).collect();
    assert_eq!(messages, [""; 0], "{text}");
}

#[test]
fn the_cases_hold_with_and_without_the_quirks_as_their_folders_say() {
    let folders = [
        ("both", 20, [true, true]),
        ("documented", 6, [true, false]),
        ("quirks", 6, [false, true]),
    ];
    for (folder, count, expected) in folders {
        for program in fixtures(folder, count) {
            let name = &program.source.name;
            let runs = [Quirks::NONE, Quirks::ALL].map(|quirks| run(&program, quirks));
            assert_eq!(
                runs.each_ref().map(TestRun::holds),
                expected,
                "{folder}/{name}"
            );
            assert_eq!(program.bus == Bus::TwoByte, name.starts_with("bus2"));

            for run in runs {
                let is_told = run.quirk_note(&program, &program.live).is_some();
                assert_eq!(is_told, folder != "both", "{folder}/{name}");
            }
        }
    }
}

fn lines_with_errors(program: &Program) -> Vec<u32> {
    let parsed = parse(&program.source, Dialect::default());
    let report = check(&parsed, &CheckOptions::default()).unwrap().report;
    let errors = report
        .shown
        .iter()
        .filter(|it| it.severity == Severity::Error);
    let mut lines: Vec<u32> = errors.map(|error| error.position().0).collect();
    lines.dedup();
    lines
}

#[test]
fn a_run_and_the_checks_find_each_fault_in_its_last_cycle() {
    for program in fixtures("fault", 10) {
        let last = program.cycles.len() - 1;
        let crash = run(&program, Quirks::NONE).crash.unwrap();
        assert_eq!(crash.moment.cycle, last, "{}", program.source.name);
        assert_eq!(lines_with_errors(&program), [program.line_of(last)]);
    }
}

#[test]
fn the_checks_find_no_fault_in_a_case_that_runs() {
    for program in [fixtures("both", 20), fixtures("documented", 6)].concat() {
        assert_eq!(
            lines_with_errors(&program),
            [0; 0],
            "{}",
            program.source.name
        );
    }
}

#[test]
fn right_microcode_passes_its_live_test_and_the_one_in_its_comments() {
    for program in right_programs() {
        let holds = |test| TestRun::of(&program, test, Quirks::NONE).holds();
        let results: Vec<bool> = program.tests().map(holds).collect();
        assert_eq!(results, [true, true], "{}", program.source.name);
    }
}

#[test]
fn each_quirk_is_repeated_and_named() {
    let cases = [
        (
            Quirk::LostCarry,
            "UnitPre: A=0x00FF / A=1, B=22, AMux=1, ALU=3; CCk",
            ["C=1", "C=0"],
        ),
        (
            Quirk::ShiftSetsZ,
            "UnitPre: A=0x00C0 / A=1, AMux=1, ALU=11, AndZ=0; ZCk",
            ["Z=0", "Z=1"],
        ),
        (
            Quirk::AddressJudgedByBuses,
            "UnitPre: MDRO=0x08 / MemWrite / MemWrite / MemWrite, MARMux=0; MARCk",
            [
                "Mem[0x0000]=0x0000",
                "Mem[0x0000]=0x0008, Mem[0x0008]=0x0000",
            ],
        ),
    ];
    for (quirk, text, [documented, official]) in cases {
        assert_holds(&format!("{text} / UnitPost: {documented}"), Quirks::NONE);
        assert_holds(&format!("{text} / UnitPost: {official}"), Quirks::ALL);
        let program = program(text);
        let culprits = run(&program, Quirks::NONE).depends_on(&program, &program.live);
        assert_eq!(culprits, [quirk]);
    }
}

#[test]
fn a_read_that_the_quirk_lets_through_takes_the_new_address() {
    let text = "UnitPre: MDRO=0x08, Mem[0x0008]=0x5566 / UnitPost: MDRE=0x55 / MemRead / MemRead \
        / MemRead, MARMux=0, MDREMux=0; MARCk, MDRECk";
    assert_holds(text, Quirks::ALL);
    assert!(run(&program(text), Quirks::NONE).crash.is_some());
}

#[test]
fn a_write_stores_the_data_register_as_it_was_at_the_start_of_its_third_cycle() {
    let text = "UnitPre: MDR=0x11, MARB=0x07 / UnitPost: Mem[0x0007]=0x11, MDR=0xFF \
        / MemWrite / MemWrite / MemWrite, A=31, AMux=1, ALU=0, CMux=1, MDRMux=1; MDRCk";
    assert_holds(text, Quirks::NONE);
}

#[test]
fn a_word_of_memory_wraps() {
    let text = "UnitPre: Mem[0xFFFF]=0x1234 / UnitPost: Mem[0x0FFFF]=0x12, Mem[0x0]=0x34";
    assert_holds(text, Quirks::NONE);
}

#[test]
fn the_expectations_that_the_official_tools_let_pass_are_judged() {
    for post in [
        "MARA=0x01",
        "MARB=0x01",
        "MDR=0x01",
        "IR=0x000001",
        "T1=0x01",
    ] {
        let program = program(&format!("UnitPre: A=0x0001 / UnitPost: {post}"));
        assert!(!run(&program, Quirks::ALL).holds(), "{post}");
    }
}

#[test]
fn a_failure_names_the_cycle_that_last_wrote_the_wrong_byte() {
    let program = program(
        "UnitPost: X=0x0001, N=1 / A=31, AMux=1, ALU=0, CMux=1, C=2; LoadCk \
        / A=23, AMux=1, ALU=0, CMux=1, C=3; LoadCk",
    );
    let errors: Vec<_> = run(&program, Quirks::NONE).diagnostics(&program).collect();
    assert_eq!(errors[0].message, "X is 0xFF01, but should be 0x0001");
    assert_eq!(errors[0].labels[1].text, "cycle 1 last wrote X(high)");
    assert_eq!(errors[0].notes, ["that cycle does X(high) <- 0xFF"]);
    assert_eq!(errors[1].notes, ["no cycle writes N"]);
}
