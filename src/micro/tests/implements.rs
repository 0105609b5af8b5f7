//! The comparison with an instruction.

use super::{parsed, program, right_programs};
use crate::micro::{CheckOptions, Claim, ClaimError, Quirks, TestRun, check};

const ADDSP: &str = "A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk \
    / A=4, B=9, AMux=1, CSMux=1, ALU=2, CMux=1, C=4; LoadCk";

/// The two Unit lines, which must fail when they are pasted into the file.
#[track_caller]
fn counterexample(claim: &str, text: &str) -> String {
    let claim: Claim = claim.parse().unwrap();
    let found = claim.find_counterexample(&program(text)).unwrap();
    let lines = found.expect("a counterexample").lines().join(" / ");

    let pasted = program(&format!("{text} / {lines}"));
    assert!(!TestRun::of(&pasted, &pasted.live, Quirks::NONE).holds());
    lines
}

#[test]
fn right_microcode_has_no_counterexample() {
    for program in right_programs() {
        let found = program
            .claim
            .unwrap()
            .claim
            .find_counterexample(&program)
            .unwrap();
        assert_eq!(found.map(|it| it.lines()), None, "{}", program.source.name);
    }
}

#[test]
fn a_counterexample_sets_only_what_the_mistake_needs() {
    let no_carry = ADDSP.replace("CSMux=1, ALU=2", "ALU=1");
    let lines = counterexample("ADDSP,i", &no_carry);
    let either = [
        "UnitPre: IR=0x500001, SP=0x00FF / UnitPost: SP=0x0100",
        "UnitPre: IR=0x5000FF, SP=0x0001 / UnitPost: SP=0x0100",
    ];
    assert!(either.contains(&lines.as_str()), "{lines}");

    let stale_s = ADDSP.replace("ALU=1,", "CSMux=1, ALU=2,");
    assert_eq!(
        counterexample("ADDSP,i", &stale_s),
        "UnitPre: IR=0x500000, S=1 / UnitPost: SP=0x0000"
    );
    let sets_v = format!("{ADDSP} / A=22, AMux=1, ALU=0; VCk");
    assert_eq!(
        counterexample("ADDSP,i", &sets_v),
        "UnitPre: IR=0x500000, V=1 / UnitPost: V=1"
    );
}

#[test]
fn a_stray_write_of_zero_is_seen() {
    let text = format!(
        "{ADDSP} / A=22, B=27, AMux=1, ALU=0, CMux=1, MDRMux=1; MARCk, MDRCk / MemWrite / MemWrite / MemWrite"
    );
    assert_eq!(
        counterexample("ADDSP,i", &text),
        "UnitPre: IR=0x500000, Mem[0x0008]=0x01 / UnitPost: Mem[0x0008]=0x01"
    );
}

#[test]
fn a_fault_that_depends_on_the_address_is_a_counterexample() {
    let text = "MemRead, A=9, B=10; MARCk / MemRead / MemRead, MDRMux=0; MDRCk";
    let found = "STOP"
        .parse::<Claim>()
        .unwrap()
        .find_counterexample(&program(text));
    assert!(found.unwrap().unwrap().run.crash.is_some());
}

#[test]
fn the_two_byte_bus_is_given_even_words_but_bytes_anywhere() {
    let both_bytes = "A=9, B=10, MARMux=1; MARCk \
        / MemWrite, A=3, AMux=1, ALU=0, CMux=1, MDREMux=1, MDROMux=1; MDRECk, MDROCk / MemWrite / MemWrite";
    assert!(counterexample("STBX,d", both_bytes).contains("Mem[0x0001]="));
}

#[test]
fn the_instruction_is_run_on_plain_memory_with_pc_past_it() {
    // No microcode at all is wrong on the state of zeros, or on one next to it.
    assert_eq!(
        counterexample("CALL,i", "A=1"),
        "UnitPre: IR=0x240000 / UnitPost: SP=0xFFFE, Mem[0xFFFE]=0x0000"
    );
    assert_eq!(
        counterexample("RET", "A=1"),
        "UnitPre: IR=0x010000 / UnitPost: SP=0x0002"
    );
    let trap = counterexample("NOP1", "A=1");
    assert!(trap.contains("]=0x27"), "{trap}");
    assert!(counterexample("RETTR", "A=1").starts_with("UnitPre: IR=0x020000"));
}

#[test]
fn a_claim_is_one_instruction_in_one_of_its_modes() {
    let named = |text: &str| {
        text.parse::<Claim>()
            .map(|it| it.to_string())
            .unwrap_or_else(|it| it.to_string())
    };
    assert_eq!(named(" subsp this , SFX "), "SUBSP,sfx");
    assert_eq!(named("BR"), "BR,i");
    assert_eq!(
        named("ADSP,i"),
        "`ADSP` is not a mnemonic; did you mean `ADDSP`?"
    );
    assert_eq!(
        named("STBX,i"),
        "STBX needs one of its modes after a comma: d, n, s, sf, x, sx, sfx"
    );
    assert_eq!(
        named("NOTX,i"),
        "NOTX is unary, so it takes no operand and no mode"
    );
    assert_eq!("fetch".parse::<Claim>(), Err(ClaimError::Fetch));
}

#[test]
fn only_a_comment_before_the_first_cycle_that_is_one_instruction_is_a_claim() {
    let claim = |text: &str| program(text).claim.map(|it| it.claim.to_string());
    assert_eq!(
        claim("// Lab 4 / // STBX 'a',d / A=1").as_deref(),
        Some("STBX,d")
    );
    assert_eq!(claim("UnitPre: N=1 / //notx").as_deref(), Some("NOTX"));
    for text in [
        "A=1 / // NOTX",
        "// NOTX is next",
        "// Call it",
        "// stop",
        "// ADDSP",
    ] {
        assert_eq!(claim(text), None, "{text}");
    }
}

#[test]
fn a_trap_on_the_two_byte_bus_is_left_to_unit_lines() {
    let parsed = parsed("// RETTR / MARMux=0; MARCk");
    let report = check(&parsed, &CheckOptions::default()).unwrap().report;
    assert!(
        report.shown[0]
            .message
            .ends_with("only Unit lines can test it")
    );

    let options = CheckOptions {
        claim: "NOP0".parse().ok(),
        ..CheckOptions::default()
    };
    assert_eq!(
        check(&parsed, &options).unwrap_err(),
        ClaimError::OwnConventions("NOP0")
    );
}

#[test]
fn the_fix_adds_a_failing_test_beside_the_live_one() {
    let text = "// ADDSP n,i\nUnitPost: N=0\nA=5, B=10, AMux=1, ALU=1, CMux=1, C=5; LoadCk";
    let report = check(&parsed(text), &CheckOptions::default())
        .unwrap()
        .report;
    let warning = report
        .shown
        .iter()
        .find(|it| it.code == "differs-from-instruction")
        .unwrap();

    let fixed = program(&format!("{text}{}", warning.fixes[0].edits[0].text));
    let holds = |test| TestRun::of(&fixed, test, Quirks::NONE).holds();
    assert_eq!(fixed.tests().map(holds).collect::<Vec<_>>(), [true, false]);
}
