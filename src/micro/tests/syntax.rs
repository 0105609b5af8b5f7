//! The parser and the formatter.

use proptest::prelude::*;

use super::{fixtures, parsed, program};
use crate::diagnostic::Source;
use crate::micro::state::Setting;
use crate::micro::{Bus, CheckOptions, CycleView, Dialect, Program, Quirks, check, format, parse};

/// Each error as the text that it marks, and its message.
fn errors(text: &str) -> Vec<String> {
    let parsed = parsed(text);
    let source = &parsed.program.source;
    let describe =
        |it: &parse::Problem| format!("{}: {}", source.slice(it.span), it.message(source));
    parsed.errors.iter().map(describe).collect()
}

#[test]
fn each_slip_gives_one_error_that_marks_its_cause() {
    #[rustfmt::skip]
    let cases = [
        ("A=1,; LoadCk", ",: a comma cannot stand before the semicolon"),
        ("; LoadCk", ";: there is no signal before the semicolon"),
        ("LoadCk", "LoadCk: LoadCk is a clock, so it belongs after the semicolon"),
        ("A=1; B=2", "B: B is a signal, so it belongs before the semicolon"),
        ("A=1, a=2", "a: A is given twice in this cycle"),
        ("A=1; NCk, NCk", "NCk: NCk is given twice in this cycle"),
        ("A=1; NCk; ZCk", ";: a cycle has only one semicolon"),
        ("MemRead, MemWrite", "MemWrite: one cycle cannot have both MemRead and MemWrite"),
        ("MemRead=1", "MemRead=1: MemRead takes no value"),
        ("A=1; NCk=1", "NCk=1: NCk takes no value"),
        ("A=32", "32: A is 0 to 31, in decimal, not `32`"),
        ("ALU=0x1", "0x1: ALU is 0 to 15, in decimal, not `0x1`"),
        ("AMux=-1", "-1: AMux is 0 or 1, not `-1`"),
        ("B=99999999999999999999", "99999999999999999999: B is 0 to 31, in decimal, not `99999999999999999999`"),
        ("A=, B=1", "A=: A needs a value, 0 to 31, in decimal"),
        ("A 1", "1: expected `=`, but found `1`"),
        ("A=1 B=2", "B: expected `,` or `;`, but found `B`"),
        ("A=1 MARCk, NCk", "MARCk: expected `,` or `;`, but found `MARCk`"),
        ("A=1,, B=2", ",: expected a signal, but found `,`"),
        ("A=1\u{A0}", "\u{A0}: there is a no-break space here (U+00A0)"),
        ("AMx=1", "AMx: `AMx` is not a signal or a clock"),
        ("1 A=1", "1: the number of a cycle needs a dot after it"),
        ("top: A=1", "top: labels, `goto` and `if` belong to Pep9Micro"),
        ("A=1; NCk, goto top", "goto: labels, `goto` and `if` belong to Pep9Micro"),
        ("A=1; NCk; goto top", "goto: labels, `goto` and `if` belong to Pep9Micro"),
        ("EOMux=1, MARMux=0; MDRCk", "MDRCk: `MDRCk` belongs to the one-byte bus"),
        ("MDRMux=1; MDRCk / EOMux=1", "EOMux=1: `EOMux=1` belongs to the two-byte bus"),
        ("UnitPr: A=0x1, X=0x2", "UnitPr: `UnitPr` is not a signal or a clock"),
        ("UnitPre A=0x1", "A: expected `:`, but found `A`"),
        ("UnitPre: T7=0x1", "T7: `T7` is not a register, a flag or `Mem`"),
        ("UnitPre: A=12", "12: A is 0x0000 to 0xFFFF, in hex, not `12`"),
        ("UnitPre: T1=0x100", "0x100: T1 is 0x00 to 0xFF, in hex, not `0x100`"),
        ("UnitPre: IR=0x1000000", "0x1000000: IR is 0x000000 to 0xFFFFFF, in hex, not `0x1000000`"),
        ("UnitPost: N=2", "2: N is 0 or 1, not `2`"),
        ("UnitPost: N=1; Z=1", ";: expected `,`, but found `;`"),
        ("UnitPre: Mem[0x10000]=0x1", "0x10000: an address is 0x0000 to 0xFFFF, in hex, not `0x10000`"),
        ("UnitPre: Mem[0x1]=", ": expected a number here"),
    ];
    for (text, expected) in cases {
        assert_eq!(errors(text), [expected], "{text}");
    }
}

#[test]
fn every_error_is_reported_at_once() {
    assert_eq!(
        errors("A=40, B=50, C=1; Lodk / A=1 / UnitPre: Q=1, N=3").len(),
        5
    );
}

#[test]
fn case_blanks_numbers_and_last_commas_do_not_matter() {
    let loose = program("\t 7.a = 02 ,aMUX=1 ;loadck, // x / 8. / unitpre : x=0X1f, / b=1, / c=1;");
    let cycles: Vec<String> = loose
        .cycles
        .iter()
        .map(|it| it.control.to_string())
        .collect();
    assert_eq!(cycles, ["A=2, AMux=1; LoadCk", "B=1", "C=1"]);
    assert_eq!(loose.live.pre[0].setting.to_string(), "X=0x001F");
}

#[test]
fn the_bus_follows_from_the_signals_unless_it_is_given() {
    assert_eq!(program("A=1").bus, Bus::OneByte);
    assert_eq!(program("A=1; MDROCk").bus, Bus::TwoByte);

    let on_two = |text: &str| parse(&Source::new("m", text), Dialect::on(Some(Bus::TwoByte)));
    assert_eq!(on_two("A=1").finish().unwrap().bus, Bus::TwoByte);
    assert_eq!(on_two("MDRMux=1").errors.len(), 1);
}

fn commented_tests(program: &Program) -> Vec<String> {
    let list =
        |it: &[crate::micro::program::Condition]| Setting::list(it.iter().map(|it| it.setting));
    let describe =
        |test: &crate::micro::Test| format!("{} -> {}", list(&test.pre), list(&test.post));
    program.commented.iter().map(describe).collect()
}

#[test]
fn tests_in_comments_are_runs_of_pre_lines_with_the_post_lines_after_them() {
    let program = program(
        "// UnitPost: C=1 / // UnitPre: N=1 / //UnitPre: Z=1 /  / // UnitPost: V=1 / // UnitPost: C=1 \
        / // UnitPre: S=1 // second / // UnitPost: S=1 / UnitPre: N=1 / // UnitPost: N=0 \
        / // UnitPre: sets the state / // UnitPre: V=1",
    );
    assert_eq!(
        commented_tests(&program),
        ["N=1, Z=1 -> V=1, C=1", "S=1 -> S=1"]
    );
}

#[test]
fn a_test_in_comments_with_an_error_is_left_out_with_a_hint() {
    let parsed = parsed("// UnitPre: A=12 / // UnitPost: N=1");
    assert!(parsed.errors.is_empty() && parsed.program.commented.is_empty());
    assert_eq!(parsed.hints().count(), 1);
}

#[test]
fn tests_times_cycles_have_a_limit() {
    let tests = "// UnitPre: N=1\n// UnitPost: N=1\n".repeat(5_001);
    assert_eq!(
        errors(&format!("{tests}{}", "A=1\n".repeat(1_999))),
        [""; 0]
    );
    assert!(errors(&format!("{tests}{}", "A=1\n".repeat(2_000)))[0].contains("too many tests"));
}

#[test]
fn a_stray_cr_cannot_hide_a_cycle() {
    assert!(errors("A=1\n// note\rA=2\nA=3\n")[0].contains("mix kinds of line end"));
    for text in ["A=1\rA=2\r", "A=1\rA=2\r\n", "A=1\r\nA=2"] {
        assert_eq!(program(text).cycles.len(), 2, "{text:?}");
    }
}

#[test]
fn formatting_gives_one_spelling_and_keeps_comments_and_line_ends() {
    let text = "  //  Note \r\nunitpre:x=0x1f,mem[0x2]=0x005,n=1,\r\n\r\n c=1,a=02;loadck,sck//why\r\n9.memread";
    let expected = "//  Note\r\nUnitPre: X=0x001F, Mem[0x0002]=0x0005, N=1\r\n\r\n\
        1. A=2, C=1; SCk, LoadCk  //why\r\n2. MemRead";
    assert_eq!(format("m", text).unwrap(), expected);
    assert_eq!(format("m", "b=1\ra=1\r\n").unwrap(), "B=1\rA=1\r\n");
    assert!(format("m", "A=99").is_err());
}

fn meaning_of(program: &Program) -> String {
    let controls: Vec<_> = program.cycles.iter().map(|it| it.control).collect();
    let conditions = program.live.pre.iter().chain(&program.live.post);
    let live = Setting::list(conditions.map(|it| it.setting));
    format!("{controls:?} {live} {:?}", commented_tests(program))
}

#[track_caller]
fn assert_formatting_keeps(original: &Program) {
    let once = format("m", original.source.text()).unwrap();
    assert_eq!(format("m", &once).unwrap(), once);
    let reread = parse(&Source::new("m", &once), Dialect::default());
    assert_eq!(meaning_of(&reread.finish().unwrap()), meaning_of(original));
}

#[test]
fn formatting_keeps_the_meaning_of_every_case() {
    for program in [fixtures("both", 20), super::right_programs()].concat() {
        assert_formatting_keeps(&program);
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "A=5", "B=10", "C=22", "C=5", "AMux=1", "ALU=1", "ALU=2", "CMux=1", "CSMux=0", "MemRead", "MemWrite", "MDRMux=0",
    "MARMux=0", "LoadCk", "MARCk", "MDRCk", "CCk", ", ", ", ", ", ", "; ", "\n", "\n", "\r", "// ", "UnitPre:",
    "UnitPost:", "Mem[0xFFFF]=0x123", "N=1", "1.", "=", ":", "[", "-", "é", "\u{A0}", "\u{1B}", "goto", " ",
];

proptest! {
    #![proptest_config(crate::properties::seeded())]

    #[test]
    fn any_text_is_checked_and_whatever_is_sound_is_formatted(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..12),
    ) {
        let parsed = parsed(&pieces.concat());
        let shown = check(&parsed, &CheckOptions::default()).unwrap().report.to_string();
        prop_assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");

        let cpu = parsed.program.cpu(parsed.program.live.start(), Quirks::NONE);
        for cycle in &parsed.program.cycles {
            prop_assert!(!CycleView::of(&cpu, &cycle.control).meaning.is_empty());
        }
        if let Ok(program) = parsed.finish() {
            assert_formatting_keeps(&program);
        }
    }
}
