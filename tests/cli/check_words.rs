//! What `run --check` advises is true of the program at hand.

use crate::sandbox::Sandbox;

fn report(program: &str, input: &str) -> String {
    let sandbox = Sandbox::with(program);
    sandbox.feed("run p.pep --check --max-steps 999", input).err
}

#[track_caller]
fn assert_one_finding(program: &str, input: &str, words: &str) {
    let report = report(program, input);
    assert_eq!(report.matches("warning[").count(), 1, "{report}");
    assert!(report.contains(words), "{program}\n{report}");
}

#[test]
fn advice_on_widths_names_the_register_that_is_used() {
    for (program, help) in [
        ("STBX n,d / DECO n,d", "help: store it with STWX\n"),
        ("STBA n,d / LDWX n,d", "with STWA, or read it with LDBX\n"),
        ("STWX c,d", "help: use STBX, or give"),
        ("CPWX c,d", "help: use CPBX, or give"),
        ("DECO c,d", "help: this instruction takes only words"),
        ("LDWX charIn,d", "help: use LDBX\n"),
    ] {
        let data = "STOP / c: .BLOCK 1 / n: .BLOCK 2";
        assert_one_finding(&format!("{program} / {data}"), "x", help);
    }
}

#[test]
fn advice_on_a_string_suits_the_line_that_makes_it() {
    for (data, help) in [
        (".ASCII \"a\"", r"end the string with `\x00`"),
        (".BYTE 'a' / .BYTE 'b'", "end the string with `.BYTE 0`"),
        (".BLOCK 1", "`text` is one byte, but STRO prints on"),
    ] {
        let code = "LDBA 'a',i / STBA text,d / STRO text,d / STOP";
        let program = format!("{code} / text: {data} / n: .WORD 0x4100");
        assert_one_finding(&program, "", help);
    }
}

#[test]
fn a_value_that_was_kept_below_sp_is_not_called_another_routines() {
    let program = "DECI -2,s / CALL f / DECO -2,s / STOP / f: RET";
    assert_one_finding(program, "5", "`-2,s` lies below SP");
}

#[test]
fn offsets_that_disagree_with_the_caller_give_one_finding_that_points_to_both() {
    let caller = "SUBSP 4,i / DECI 0,s / CALL twice / DECO 2,s / ADDSP 4,i / STOP";
    let program = format!("{caller} / twice: LDWA 4,s / ASLA / STWA 6,s / RET");

    assert_one_finding(&program, "5", "lies among the caller's cells");
    assert_one_finding(&program, "5", "called from here");
}

#[test]
fn what_the_bytes_do_rightly_is_no_finding() {
    for program in [
        // A STOP that is run also ends the string before it.
        "STRO text,d / BR end / text: .ASCII \"hi\" / end: STOP",
        // A zero in the high half keeps only the low byte.
        "DECI n,d / LDBA 0,i / STBA n,d / DECO n,d / STOP / n: .BLOCK 2",
    ] {
        assert_eq!(report(program, "1000"), "", "{program}");
    }
}

#[test]
fn an_index_that_was_never_doubled_is_named_whatever_its_value() {
    let table = "t: .ADDRSS a / .ADDRSS a / .ADDRSS b / a: DECO 1,i / b: STOP / n: .BLOCK 2";
    let program = format!("DECI n,d / LDWX n,d / BR t,x / {table}");

    assert_one_finding(&program, "0", "only because X is 0");
    assert_one_finding(&program, "1", "in the middle of an entry");
    assert_one_finding(&program, "2", "with X = 2 this takes entry 1");
    assert_eq!(report(&program.replace("BR t", "ASLX / BR t"), "2"), "");
}

#[test]
fn a_store_that_changes_the_size_of_an_instruction_is_not_taken_as_meant() {
    let program = |opcode: &str| format!("LDBA {opcode},i / STBA sum,d / sum: ADDA 0,i / STOP");

    assert_eq!(report(&program("0x70"), ""), "");
    assert!(report(&program("0x08"), "").starts_with("warning[writes-code]"));
}

#[test]
fn an_address_that_was_counted_wrongly_is_named_once() {
    let program = "LDBA 0xFC15,d / STBA 0x0009,d / LDBA 0x0009,d / STOP / .BLOCK 1";
    assert_one_finding(program, "a", "the nearest data is at 0x000A");
}

#[test]
fn a_routine_that_reads_its_return_address_is_not_blamed_again_for_its_result() {
    let program =
        "SUBSP 4,i / DECI 0,s / CALL f / DECO 2,s / STOP / f: LDWA 0,s / ASLA / STWA 2,s / RET";
    assert_one_finding(program, "3", "is the return address");
}

#[test]
fn a_program_that_changes_itself_is_told_how_to_say_so() {
    // The DECO has already run, so the store may have missed a variable.
    let program = "DECO 0,i / DECI 0x0001,d / STOP";
    assert_one_finding(program, "7", "the operand of `DECO 0,i`");
    assert_one_finding(program, "7", "`;allow writes-code`");

    let allowed = program.replace(",d", ",d ;allow writes-code");
    assert_eq!(report(&allowed, "7"), "");

    let sandbox = Sandbox::with(&allowed);
    sandbox.write("s.toml", "require.clean = true\n[[case]]\ninput = '7'");
    sandbox
        .run("test s.toml p.pep")
        .exits(1)
        .shows("overwrites");
}
