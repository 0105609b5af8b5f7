//! Each mistake, and the near misses that must draw nothing.

use super::{parsed, right_programs};
use crate::diagnostic::Severity;
use crate::micro::{CheckOptions, Mistake, check};

/// Each finding as `LINE SEVERITY CODE`.
fn findings(text: &str) -> Vec<String> {
    let report = check(&parsed(text), &CheckOptions::default())
        .unwrap()
        .report;
    let describe = |it: &crate::diagnostic::Diagnostic| {
        format!("{} {} {}", it.position().0, it.severity.name(), it.code)
    };
    report.shown.iter().map(describe).collect()
}

#[track_caller]
fn assert_finds(text: &str, expected: &str) {
    assert_eq!(findings(text).join("; "), expected, "{text}");
}

const READ: &str = "MemRead, MDRMux=0; MDRCk";

#[test]
fn right_microcode_draws_nothing_even_without_its_claim() {
    for program in right_programs() {
        let (_, unclaimed) = program.source.text().split_once('\n').unwrap();
        assert_finds(unclaimed, "");
    }
}

#[test]
fn every_missing_signal_of_a_cycle_is_named_in_one_error() {
    let text = "A=1, AMux=1, ALU=2, C=3; ZCk, LoadCk";
    assert_finds(text, "1 error missing-signal");
    let report = check(&parsed(text), &CheckOptions::default())
        .unwrap()
        .report;
    assert_eq!(
        report.shown[0].message,
        "ZCk and LoadCk have nothing to latch: the signals B, CSMux, AndZ and CMux are missing"
    );
    assert_finds(
        "A=99 / A=1; MARCk",
        "1 error syntax; 2 error missing-signal",
    );
}

#[test]
fn a_read_is_judged_by_whether_any_address_makes_it_ready() {
    assert_finds(
        &format!("A=4, B=5; MARCk / MemRead / {READ}"),
        "3 error read-too-early",
    );
    assert_finds(
        &format!("MemRead / MemRead / MemRead / {READ}"),
        "4 error read-too-early",
    );
    assert_finds(
        "MemRead / MemRead / MemRead / MDRMux=0; MDRCk",
        "4 error read-too-early",
    );

    let hasty = format!("MemRead, A=4, B=5; MARCk / MemRead / {READ}");
    assert_finds(&hasty, "3 warning read-too-early");
    assert_finds(
        &format!("{hasty} / UnitPre: SP=0x0002"),
        "3 error read-too-early",
    );
    let padded =
        format!("UnitPre: SP=0x0002 / MemRead, A=4, B=5; MARCk / MemRead / MemRead / {READ}");
    assert_finds(&padded, "5 hint read-too-early");

    let same_address = format!("A=4, B=5; MARCk / MemRead / MemRead, A=4, B=5; MARCk / {READ}");
    assert_finds(&same_address, "");
    let back_to_back =
        format!("MemRead / MemRead / {READ} / MemRead, A=4, B=5; MARCk / MemRead / {READ}");
    assert_finds(&back_to_back, "");
}

#[test]
fn a_write_needs_three_cycles_at_one_address() {
    assert_finds(
        "A=4, B=5; MARCk / MemWrite / MemWrite",
        "3 warning write-never-ready",
    );
    assert_finds(
        "MemWrite, A=4, B=5; MARCk / MemWrite / MemWrite",
        "3 warning write-never-ready",
    );
    assert_finds(
        "MemWrite / MemWrite / MemWrite, A=4, B=5; MARCk / MemWrite / MemWrite",
        "2 warning write-never-ready",
    );
    assert_finds("MemWrite / MemWrite / MemWrite / MemWrite", "");
}

/// T2 <- X + T3, with the given ends to its two cycles.
fn sum(low: &str, high: &str) -> String {
    format!(
        "A=3, B=15, AMux=1, CMux=1, C=13, {low}, LoadCk / A=2, B=14, AMux=1, CMux=1, C=12, {high}, LoadCk"
    )
}

#[test]
fn a_carry_must_reach_the_other_byte() {
    let lost = "2 warning carry-not-passed";
    assert_finds(&sum("ALU=1; SCk", "ALU=1; NCk"), lost);
    assert_finds(&sum("ALU=3; NCk", "CSMux=1, ALU=4; NCk"), lost);
    assert_finds(&sum("ALU=1; SCk", "CSMux=0, ALU=2; NCk"), lost);
    assert_finds(&sum("ALU=1; SCk", "CSMux=1, ALU=2; NCk"), "");
    assert_finds(&sum("ALU=5; NCk", "ALU=5; NCk"), "");

    let replaced =
        sum("ALU=1; SCk", "CSMux=1, ALU=2; NCk").replace(" / ", " / A=11, AMux=1, ALU=11; SCk / ");
    assert_finds(&replaced, "3 warning carry-not-passed");
    let halve = "A=12, AMux=1, ALU=13, CMux=1, C=12; SCk, LoadCk / A=13, AMux=1, ALU=13, CMux=1, C=13; LoadCk";
    assert_finds(halve, lost);
    assert_finds(
        "A=5, B=23, AMux=1, ALU=1, CMux=1, C=5; LoadCk",
        "1 warning carry-not-passed",
    );
    assert_finds("A=13, B=23, AMux=1, ALU=1, CMux=1, C=13; LoadCk", "");
}

#[test]
fn c_may_pass_a_carry_only_if_it_is_set_afterwards() {
    let blamed = "1 warning c-in-place-of-s";
    assert_finds(&sum("ALU=1; CCk", "CSMux=0, ALU=2; NCk"), blamed);
    assert_finds(&sum("ALU=1; CCk", "CSMux=1, ALU=2; CCk"), blamed);
    assert_finds(&sum("ALU=1; CCk", "CSMux=0, ALU=2; CCk"), "");

    let into_sp = sum("ALU=1; CCk", "CSMux=0, ALU=2; CCk")
        .replace("C=13", "C=5")
        .replace("C=12", "C=4");
    assert_finds(&into_sp, "2 warning c-in-place-of-s");
}

#[test]
fn z_must_cover_both_bytes() {
    let blamed = "2 warning z-of-one-byte";
    assert_finds(&sum("ALU=9, AndZ=0; ZCk", "ALU=9, AndZ=0; ZCk"), blamed);
    assert_finds(&sum("ALU=9; NCk", "ALU=9, AndZ=0; ZCk"), blamed);
    assert_finds(&sum("ALU=9, AndZ=0; ZCk", "ALU=9, AndZ=1; ZCk"), "");
    assert_finds("A=2, AMux=1, ALU=0, AndZ=0, CMux=1, C=12; ZCk, LoadCk", "");
}

#[test]
fn a_write_to_a_constant_is_a_warning_that_a_comment_can_allow() {
    assert_finds("CMux=0, C=22; LoadCk", "1 warning writes-constant");
    assert_finds("CMux=0, C=22; LoadCk // allow writes-constant", "");
    assert_finds("CMux=0, C=21; LoadCk", "");
}

#[test]
fn a_signal_that_does_nothing_is_a_hint_whose_fix_removes_it() {
    let text = "A=2, B=3, AMux=1, CSMux=1, ALU=0, CMux=1, C=11; LoadCk";
    assert_finds(text, "1 hint idle-signal");
    let report = check(&parsed(text), &CheckOptions::default())
        .unwrap()
        .report;
    assert_eq!(
        report.shown[0].message,
        "B=3 and CSMux=1 do nothing in this cycle"
    );
    assert_eq!(
        report.shown[0].fixes[0].edits[0].text,
        "A=2, AMux=1, ALU=0, CMux=1, C=11; LoadCk"
    );
    assert_finds("MemRead / MemRead / MemRead", "3 hint idle-signal");
}

#[test]
fn hints_never_crowd_out_an_error() {
    let text = format!("{}A=1; NCk", "A=1\n".repeat(200));
    let report = check(&parsed(&text), &CheckOptions::default())
        .unwrap()
        .report;
    assert_eq!(report.shown.last().unwrap().severity, Severity::Error);
    assert_eq!(report.shown.len() + report.omitted, 201);
}

#[test]
fn every_mistake_has_a_lesson() {
    for mistake in Mistake::ALL {
        assert!(mistake.lesson().lines().count() > 2, "{}", mistake.name());
    }
}
